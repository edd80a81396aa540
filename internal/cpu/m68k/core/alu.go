package core

import "math/bits"

// width is an operation's size, as the shift that moves its sign to bit 31. With
// operands moved up there, one piece of flag arithmetic serves all three sizes.
type width = uint32

const (
	wByte width = 24
	wWord width = 16
	wLong width = 0
)

// logic sets the flags as a move or a logical operation does.
func (c *CPU) logic(w width, result uint32) uint32 {
	c.n, c.z, c.v, c.c = result<<w, result<<w, 0, 0
	return result
}

// addx and subx only ever clear Z, so that it describes a whole chain of them.
func (c *CPU) addx(w width, src, dst uint32) uint32 {
	src, dst = src<<w, dst<<w
	return c.chain(w, uint64(dst)+uint64(src)+uint64(c.x<<w), ^(src ^ dst), dst)
}

func (c *CPU) subx(w width, src, dst uint32) uint32 {
	src, dst = src<<w, dst<<w
	return c.chain(w, uint64(dst)-uint64(src)-uint64(c.x<<w), src^dst, dst)
}

// chain sets the flags of addx and subx, and returns the result.
func (c *CPU) chain(w width, wide uint64, canOverflow, dst uint32) uint32 {
	r, carry := uint32(wide), uint32(wide>>32)&1
	c.n, c.z, c.v, c.c, c.x = r, c.z|r, canOverflow&(dst^r), carry, carry
	return r >> w
}

// abcd and sbcd add or subtract in binary, and then correct each digit that
// carried. N and V, which the manual leaves undefined, follow from that second step.
func (c *CPU) abcd(src, dst uint32) uint32 {
	src, dst = src&0xFF, dst&0xFF
	sum := src + dst + c.x
	r := sum
	if src&15+dst&15+c.x > 9 {
		r += 0x06
	}
	c.c = 0
	if sum > 0x99 {
		r += 0x60
		c.c = 1
	}
	return c.decimal(r, ^sum&r)
}

func (c *CPU) sbcd(src, dst uint32) uint32 {
	src, dst = src&0xFF, dst&0xFF
	difference := dst - src - c.x
	r := difference
	if dst&15 < src&15+c.x {
		r -= 0x06
	}
	if int32(difference) < 0 {
		r -= 0x60
	}
	c.c = r >> 31
	return c.decimal(r, difference&^r)
}

// decimal sets the flags of abcd and sbcd other than C.
func (c *CPU) decimal(r, overflow uint32) uint32 {
	c.n, c.z, c.v, c.x = r<<wByte, c.z|r<<wByte, overflow<<wByte, c.c
	return r
}

// Multiplication costs two cycles for each 1 in the source (mulu), or each change between 0 and 1 (muls).
func (c *CPU) mulu(src, dst uint32) uint32 {
	c.Cycles += 2 * int64(bits.OnesCount16(uint16(src)))
	return c.logic(wLong, src&0xFFFF*(dst&0xFFFF))
}

func (c *CPU) muls(src, dst uint32) uint32 {
	c.Cycles += 2 * int64(bits.OnesCount16(uint16(src^src<<1)))
	return c.logic(wLong, uint32(int32(int16(src))*int32(int16(dst))))
}

func (c *CPU) divu(src, dst uint32) uint32 {
	divisor := src & 0xFFFF
	switch {
	case divisor == 0:
		c.logic(wLong, dst&0xFFFF0000)
		c.trap(VectorZeroDivide, 34)
		return dst
	case dst>>16 >= divisor:
		return c.overflowed(dst, 6)
	}
	// The chip shifts and subtracts for 15 rounds, and each way through a round has its own cost.
	// A round takes no more if the shift carried, 2 cycles if the divisor fits otherwise, and 4 if it does not. That is worked out
	// without branches, which the host could not predict.
	cycles, shifted := uint64(72), uint64(divisor<<16)
	for rest, round := uint64(dst), 0; round < 15; round++ {
		rest <<= 1
		carried, isSmaller := rest>>32, (rest-shifted)>>63
		cycles += 2 - 2*carried + 2*isSmaller
		rest -= shifted & (isSmaller - 1)
	}
	c.Cycles += int64(cycles)
	return dst%divisor<<16 | c.logic(wWord, dst/divisor)
}

func (c *CPU) divs(src, dst uint32) uint32 {
	divisor, dividend := int64(int16(src)), int64(int32(dst))
	if divisor == 0 {
		c.logic(wLong, 0)
		c.trap(VectorZeroDivide, 34)
		return dst
	}
	if dividend < 0 {
		c.Cycles += 2
	}
	quotient := dividend / divisor
	magnitude := max(quotient, -quotient)
	if magnitude > 0xFFFF {
		return c.overflowed(dst, 12)
	}
	// Each 0 among the upper 15 bits of the magnitude costs two cycles, and so does each sign to restore.
	c.Cycles += 118 + 2*int64(15-bits.OnesCount16(uint16(magnitude)>>1))
	if divisor > 0 && dividend >= 0 {
		c.Cycles -= 2
	} else if divisor > 0 {
		c.Cycles += 2
	}
	if quotient != int64(int16(quotient)) {
		return c.overflowed(dst, 0)
	}
	return uint32(dividend%divisor)<<16 | c.logic(wWord, uint32(quotient)&0xFFFF)
}

// overflowed ends a division whose quotient does not fit. The destination keeps its value.
func (c *CPU) overflowed(dst uint32, cycles int64) uint32 {
	c.Cycles += cycles
	c.setCCR(c.x<<4 | FlagN | FlagV)
	return dst
}
