package megadrive

import "romgraft/internal/cpu/m68k"

// Step is the state of the 68000 just before an instruction.
type Step struct {
	Cycles    int64 // since power-on
	PC        uint32
	SR        uint16
	Registers [16]uint32 // d0-d7, then a0-a7
}

// Trace sets a callback that runs before every instruction of the 68000, even in idle loops that are otherwise skipped. nil
// removes it. Tracing changes no result, and costs nothing while it is off.
func (c *Console) Trace(call func(Step)) {
	if call == nil {
		c.cpu.Trace(nil)
		return
	}
	c.cpu.Trace(func() { call(Step{c.cpu.Cycles, c.cpu.PC & m68k.AddressMask, c.cpu.SR(), *c.cpu.R}) })
}

// Access is a read or a write in the 68000's address space. The mirrors of work RAM are given as $FF0000-$FFFFFF.
type Access struct {
	Hit
	IsWrite bool
	// ByOtherChip is set for an access by the video chip's DMA or by the Z80. It has no Value.
	ByOtherChip bool
}

// TraceAccesses sets a callback for every access to data, whichever chip makes it. nil removes it. It changes no result.
func (c *Console) TraceAccesses(call func(Access)) {
	c.watch.onAny = call
	c.cpu.WatchAll(call != nil)
	c.vdp.DirectMemory = nil
	if call == nil {
		c.vdp.DirectMemory = c.directMemory
	}
}

func (c *Console) traceOtherChip(address uint32, size int, isWrite bool) {
	c.noteRead(address, size)
	if c.watch.onAny != nil {
		c.watch.onAny(Access{Hit{Address: Canonical(address), Size: size}, isWrite, true})
	}
}
