package prove

import (
	"math"
	"math/bits"

	"romgraft/internal/cpu/r5900"
	"romgraft/internal/cpu/r5900/core"
)

// Filling and comparing a hundred registers would take longer than a short case does. So a register
// is given its junk, and compared, only once it is live: once an instruction or a script has named it.

// liveSet has a bit for each general register, and one for all of the FPU's.
type liveSet uint64

const (
	liveFloats liveSet = 1 << firstFloat
	allLive            = liveFloats<<1 - 1
)

// namedBy returns all registers that an instruction may use, and perhaps more.
func namedBy(in r5900.Instruction) liveSet {
	const cop1, lwc1, swc1 = 0x11, 0x31, 0x39
	set := liveSet(1)<<in.RS() | 1<<in.RT() | 1<<(in.Word>>11&31) | 1<<in.Written()
	if op := in.Word >> 26; op == cop1 || op == lwc1 || op == swc1 {
		set |= liveFloats
	}
	return set
}

// junk is what the registers of one case start with.
type junk struct {
	seed uint64 // 0 for zeros
	mask uint64 // of the low bits that may be set
}

// quad's low half is a 32-bit value, as in compiled code.
func (j junk) quad(slot int) core.Quad {
	value := mix(j.seed * uint64(slot+1))
	return core.Quad{uint64(int32(value & j.mask)), bits.RotateLeft64(value, 32) * j.seed}
}

func (c *ee) reset(aligned bool) {
	if c.junk = (junk{c.memory.seed, math.MaxUint64}); aligned {
		c.junk.mask &^= 15
	}
	c.HI, c.LO = c.junk.quad(slotHI), c.junk.quad(slotLO)
	c.ACC, c.FCR31, c.SA, c.InSlot, c.Target = 0, 0, 0, false, 0
	c.fill(c.live)
}

// enliven makes sure that some registers are live. One that was not is still untouched in this case.
func (c *ee) enliven(set liveSet) {
	if set&^c.live != 0 {
		c.fill(set &^ c.live)
		c.live |= set
	}
}

func (c *ee) fill(set liveSet) {
	for rest := uint32(set) &^ (1 << r5900.Zero); rest != 0; rest &= rest - 1 {
		n := bits.TrailingZeros32(rest) % len(c.GPR)
		c.GPR[n] = c.junk.quad(n)
	}
	if set&liveFloats != 0 {
		for n := range c.FPR {
			c.FPR[n] = uint32(c.junk.quad(firstFloat + n)[0])
		}
	}
	if set&(1<<r5900.SP) != 0 {
		c.SetInt32(r5900.SP, r5900Stack)
	}
	if set&(1<<r5900.RA) != 0 {
		c.SetInt32(r5900.RA, returnAddress)
	}
	if set&(1<<r5900.GP) != 0 && c.memory.space.Program.GP != 0 {
		c.SetInt32(r5900.GP, int32(c.memory.space.Program.GP))
	}
}

func (c *ee) differing(other cpu) (slots slotSet) {
	o := other.(*ee)
	c.enliven(o.live)
	o.enliven(c.live)
	for rest := uint32(c.live); rest != 0; rest &= rest - 1 {
		if n := bits.TrailingZeros32(rest) % len(c.GPR); c.GPR[n] != o.GPR[n] {
			slots.add(n)
		}
	}
	if c.HI != o.HI {
		slots.add(slotHI)
	}
	if c.LO != o.LO {
		slots.add(slotLO)
	}
	if (c.live&liveFloats == 0 || c.FPR == o.FPR) && c.SA == o.SA && c.ACC == o.ACC && c.FCR31 == o.FCR31 {
		return slots
	}
	for slot := firstFloat; slot <= slotFCR; slot++ {
		if c.whole(slot) != o.whole(slot) {
			slots.add(slot)
		}
	}
	return slots
}
