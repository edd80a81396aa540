package z80

import "math/bits"

// Bits of F.
const (
	flagC  = 0x01
	flagN  = 0x02
	flagPV = 0x04
	flagH  = 0x10
	flagZ  = 0x40
	flagS  = 0x80
	copied = 0x28 // the undocumented bits, copied from a result
)

// signZero and signZeroParity are the flags that follow from a result alone.
var signZero, signZeroParity = func() (sz, szp [256]uint8) {
	for i := range sz {
		sz[i] = uint8(i) & (flagS | copied)
		if i == 0 {
			sz[i] = flagZ
		}
		szp[i] = sz[i] | uint8(^bits.OnesCount8(uint8(i))&1)*flagPV
	}
	return sz, szp
}()

// fromCarries has the flags H, PV and C of an addition or a subtraction. Its index has the carries into bits 0 to 8, which are
// the exclusive or of both operands and the result.
var fromCarries = func() (flags [512]uint8) {
	for i := range flags {
		flags[i] = uint8(i&flagH | (i>>7^i>>8)&1*flagPV | i>>8)
	}
	return flags
}()

func (c *CPU) add(value, carry uint8) {
	a := c.R[A]
	wide := uint16(a) + uint16(value) + uint16(carry)
	r := uint8(wide)
	c.R[A], c.R[F] = r, signZero[r]|uint8(wide>>8)|(a^value^r)&flagH|(a^r)&(value^r)>>7*flagPV
}

func (c *CPU) sub(value, carry uint8) uint8 {
	a := c.R[A]
	wide := uint16(a) - uint16(value) - uint16(carry)
	r := uint8(wide)
	c.R[F] = signZero[r] | flagN | uint8(wide>>8)&flagC | (a^value^r)&flagH | (a^value)&(a^r)>>7*flagPV
	return r
}

func (c *CPU) logic(r, half uint8) { c.R[A], c.R[F] = r, signZeroParity[r]|half }

// arithmetic does the operation that bits 5-3 of op name.
func (c *CPU) arithmetic(op, value uint8) {
	switch op >> 3 & 7 {
	case 0:
		c.add(value, 0)
	case 1:
		c.add(value, c.R[F]&flagC)
	case 2:
		c.R[A] = c.sub(value, 0)
	case 3:
		c.R[A] = c.sub(value, c.R[F]&flagC)
	case 4:
		c.logic(c.R[A]&value, flagH)
	case 5:
		c.logic(c.R[A]^value, 0)
	case 6:
		c.logic(c.R[A]|value, 0)
	default:
		c.sub(value, 0)
		c.R[F] = c.R[F]&^copied | value&copied
	}
}

// afterInc and afterDec are the flags, but for C, that follow from the result of inc and dec.
var afterInc, afterDec = func() (inc, dec [256]uint8) {
	for i := range inc {
		r := uint8(i)
		inc[r] = signZero[r] | (r-1^r)&flagH | r&^(r-1)>>7*flagPV
		dec[r] = signZero[r] | flagN | (r+1^r)&flagH | (r+1)&^r>>7*flagPV
	}
	return inc, dec
}()

// counted sets the flags for the result of inc or dec.
func (c *CPU) counted(flags *[256]uint8, r uint8) uint8 {
	c.R[F] = c.R[F]&flagC | flags[r]
	return r
}

// shift does the shift that bits 5-3 of op name: rlc, rrc, rl, rr, sla, sra, sll, srl.
func (c *CPU) shift(op, value uint8) (result, carry uint8) {
	old := c.R[F] & flagC
	in := [8]uint8{value >> 7, value << 7, old, old << 7, 0, value & 0x80, 1, 0}[op>>3&7]
	if op&8 == 0 {
		return value<<1 | in, value >> 7
	}
	return value>>1 | in, value & 1
}

// withCarryHL is adc hl and sbc hl: the byte operation twice, with Z for both halves.
func (c *CPU) withCarryHL(op uint8, value uint16) {
	a := c.R[A]
	for _, half := range [2]struct{ register, value uint8 }{{L, uint8(value)}, {H, uint8(value >> 8)}} {
		c.R[A] = c.R[half.register]
		c.arithmetic(op, half.value)
		c.R[half.register] = c.R[A]
	}
	c.R[A] = a
	if c.R[L] != 0 {
		c.R[F] &^= flagZ
	}
}

func (c *CPU) daa() {
	a, f := c.R[A], c.R[F]
	correction, carry := uint8(0), f&flagC
	if f&flagH != 0 || a&15 > 9 {
		correction = 0x06
	}
	if carry != 0 || a > 0x99 {
		correction, carry = correction+0x60, flagC
	}
	if f&flagN != 0 {
		correction = -correction
	}
	r := a + correction
	c.R[A], c.R[F] = r, signZeroParity[r]|f&flagN|(a^r)&flagH|carry
}
