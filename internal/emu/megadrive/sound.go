package megadrive

import "romgraft/internal/cpu/z80"

// The Z80's address map, after its RAM.
const (
	fmStart     = 0x4000
	bankStart   = 0x6000
	bankEnd     = 0x6100
	z80Video    = 0x7F00
	windowStart = z80.WindowStart
	windowSize  = 0x8000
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

// writeBank takes a write above the FM chip. The bank number is shifted in one bit at a time, lowest first.
func (s *soundBus) writeBank(address uint16, value uint8) {
	if address < bankEnd {
		s.Bank = s.Bank>>1&0xFF | uint16(value&1)<<8
	}
}

// bankAddress returns the 68000 address at which the window starts.
func (s *soundBus) bankAddress() uint32 { return uint32(s.Bank&0x1FF) * windowSize }

// soundCyclesAt returns the first cycle of the Z80 that is not before a time.
func soundCyclesAt(clock int64) int64 { return int64(uint64(clock+soundClocks-1) / soundClocks) }

// runSound brings the Z80 up to a time.
func (c *Console) runSound(now int64) {
	until := now / soundClocks
	if c.Sound.Requested || c.Sound.Reset {
		c.z80.Cycles = max(c.z80.Cycles, until)
		return
	}
	// The 68000 may have used the FM chip or the mapper since the last run.
	c.z80.Chip.Until, c.z80.Window.Bytes = 0, nil
	if from, to := c.vdp.VAt/soundClocks, (c.vdp.VAt+interruptClocks)/soundClocks; c.z80.Cycles < to && from < until {
		c.z80.Run(from, false)
		c.z80.Run(min(until, to), true)
	}
	c.z80.Run(until, false)
	(*z80Bus)(c).settle()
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
		c.z80.WriteRAM(address, value)
	case address < bankStart:
		c.writeFM(now, address&3, value)
	default:
		c.Sound.writeBank(address, value)
	}
}
