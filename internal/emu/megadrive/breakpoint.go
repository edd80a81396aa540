package megadrive

import (
	"romgraft/internal/cpu/m68k"
	"romgraft/internal/cpu/m68k/core"
)

// Trigger is the kind of event that fires a breakpoint.
type Trigger uint8

// The triggers. A read or write is one by the 68000 that covers the address.
const (
	OnRead    = Trigger(core.Read)
	OnWrite   = Trigger(core.Write)
	OnExecute = OnWrite + 1
)

// Hit is one access or instruction that fired a breakpoint.
type Hit struct {
	Address uint32 // where the access starts
	Value   uint32 // what was read or written; for an instruction, its first word
	Size    int
}

type watchList struct {
	points         BreakpointSet
	watchedBytes   [2][core.Pages]int32 // for reads and for writes, how many addresses of each page have a breakpoint
	midInstruction bool
	onAny          func(Access) // see TraceAccesses
	onCrash        []func()
}

// Canonical maps every mirror of work RAM to $FF0000-$FFFFFF, and drops the upper byte of an address.
func Canonical(address uint32) uint32 {
	address &= m68k.AddressMask
	if address >= ramStart {
		return address | 0xFF0000
	}
	return address
}

// Break adds a breakpoint, and returns the function that removes it. The callback runs before each execution of the address,
// or after each read or write of it.
func (c *Console) Break(trigger Trigger, address uint32, call func(Hit)) (remove func()) {
	address = Canonical(address)
	return c.watch.points.Add(trigger, address, call, func(on bool) { c.arm(trigger, address, on) })
}

// arm tells the CPU to start or stop watching an address, in every mirror.
func (c *Console) arm(trigger Trigger, address uint32, on bool) {
	if trigger == OnExecute {
		for mirror := address; Canonical(mirror) == address; mirror -= core.PageSize {
			c.cpu.SetBreakpoint(mirror, on || c.guard.needsBreakpoint(mirror))
		}
		return
	}
	kind := core.Access(trigger)
	c.cpu.Narrow(kind, address, on)
	watched := &c.watch.watchedBytes[kind][address/core.PageSize]
	if on {
		*watched++
	} else {
		*watched--
	}
	for mirror := address; Canonical(mirror) == address; mirror -= core.PageSize {
		c.cpu.Watch(kind, int(mirror/core.PageSize), *watched > 0)
	}
}

func (c *Console) onExecute(address uint32) {
	c.noteInstruction(address)
	c.watch.points.Fire(OnExecute, 1, Hit{Canonical(address), c.Read(address, 2), 2})
}

func (c *Console) onAccess(kind core.Access, address uint32, size m68k.Size, value uint32) {
	if kind == core.Read {
		c.noteRead(address, int(size))
	}
	if c.watch.onAny != nil {
		c.watch.onAny(Access{Hit: Hit{Canonical(address), value, int(size)}, IsWrite: kind == core.Write})
	}
	c.watch.midInstruction = true
	c.watch.points.Fire(Trigger(kind), uint32(size), Hit{Canonical(address), value, int(size)})
	c.watch.midInstruction = false
}
