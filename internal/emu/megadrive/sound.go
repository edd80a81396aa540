package megadrive

import (
	"math"

	"romgraft/internal/cpu/m68k/core"
)

// The Z80's address map, after its RAM.
const (
	fmStart     = 0x4000
	bankStart   = 0x6000
	bankEnd     = 0x6100
	z80Video    = 0x7F00
	windowStart = 0x8000
)

const (
	// interruptClocks is how long the Z80's interrupt line is held each frame.
	interruptClocks = 171 * soundClocks
	// An access through the window delays both CPUs, on average by this many of their own cycles.
	windowZ80Wait, windowMainWait = 3, 11
)

// soundBus holds the Z80's bus request and reset lines, and the bank of the 68000's memory that its window shows.
type soundBus struct {
	Requested bool   `json:"requested"`
	Reset     bool   `json:"reset"`
	Bank      uint16 `json:"bank"` // address bits 23-15
}

// granted reports whether the 68000 has the bus. A Z80 that is held in reset does not hand it over.
func (s *soundBus) granted() bool { return s.Requested && !s.Reset }

// runSound brings the Z80 up to a time.
func (c *Console) runSound(now int64) {
	until := now / soundClocks
	if c.Sound.Requested || c.Sound.Reset {
		c.z80.Cycles = max(c.z80.Cycles, until)
		return
	}
	c.z80.Run(min(until, c.vdp.VAt/soundClocks), false)
	c.z80.Run(min(until, (c.vdp.VAt+interruptClocks)/soundClocks), true)
	c.z80.Run(until, false)
}

func (c *Console) readSoundArea(address uint16) uint8 {
	if !c.Sound.granted() {
		return uint8(c.openBus() >> (^address & 1 * 8))
	}
	return c.readSoundChips(address%windowStart, c.now())
}

func (c *Console) writeSoundArea(address uint16, value uint8) {
	if c.Sound.granted() {
		c.writeSoundChips(address%windowStart, value, c.now())
	}
}

func (c *Console) readSoundChips(address uint16, now int64) uint8 {
	switch {
	case address < fmStart:
		return c.SoundRAM[int(address)%len(c.SoundRAM)]
	case address < bankStart:
		return c.FM.status(now)
	}
	return 0xFF
}

func (c *Console) writeSoundChips(address uint16, value uint8, now int64) {
	switch {
	case address < fmStart:
		c.SoundRAM[int(address)%len(c.SoundRAM)] = value
	case address < bankStart:
		c.writeFM(now, address&3, value)
	case address < bankEnd: // The bank number is shifted in one bit at a time, lowest first.
		c.Sound.Bank = c.Sound.Bank>>1&0xFF | uint16(value&1)<<8
	}
}

// z80Bus handles the Z80's accesses to everything but its RAM.
type z80Bus Console

func (*z80Bus) In(uint16) uint8   { return 0xFF }
func (*z80Bus) Out(uint16, uint8) {}

// z80Activity records what the Z80 has done on its bus since the last call of StableUntil. A loop can be skipped only if it has done
// nothing there but read the FM status.
type z80Activity struct {
	readFMStatus, otherAccess bool
	fmStableUntil             int64 // as it was at that call
}

// StableUntil implements z80.Poller.
func (b *z80Bus) StableUntil() int64 {
	activity := b.activity
	b.activity = z80Activity{fmStableUntil: b.FM.stableUntil(b.z80.Cycles * soundClocks)}
	switch {
	case activity.otherAccess:
		return 0
	case activity.readFMStatus:
		return (activity.fmStableUntil - 1) / soundClocks
	}
	return math.MaxInt64
}

// window returns the 68000 address that a Z80 address reaches, and charges both CPUs for it.
func (b *z80Bus) window(address uint16) uint32 {
	b.z80.Cycles += windowZ80Wait
	b.cpu.Cycles += windowMainWait
	if address < windowStart {
		return videoStart | uint32(address&0x1F)
	}
	return uint32(b.Sound.Bank&0x1FF)<<15 | uint32(address%windowStart)
}

func (b *z80Bus) Read(address uint16) uint8 {
	switch {
	case address < bankStart:
		b.activity.readFMStatus = true
		return b.FM.status(b.z80.Cycles * soundClocks)
	case address < z80Video:
		return 0xFF
	}
	b.activity.otherAccess = true
	from := b.window(address)
	(*Console)(b).traceOtherChip(from, 1, false)
	if page := b.cpu.Mapped(core.Read, from); page != nil {
		return page[uint16(from)]
	}
	return (*Console)(b).Peek(from)
}

func (b *z80Bus) Write(address uint16, value uint8) {
	b.activity.otherAccess = true
	if address < z80Video {
		(*Console)(b).writeSoundChips(address, value, b.z80.Cycles*soundClocks)
		return
	}
	switch to := b.window(address); {
	case to >= ramStart:
		(*Console)(b).traceOtherChip(to, 1, true)
		b.RAM[to%core.PageSize] = value
	case isPSG(to) && to&1 != 0:
		(*Console)(b).writePSG(b.z80.Cycles*soundClocks, value)
	case to < openBusStart, to&videoMask == videoStart, to>>16 == ioPage && to < ioEnd:
		(*mainBus)(b).Write8(to, value)
	}
}
