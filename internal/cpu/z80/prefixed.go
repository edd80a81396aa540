package z80

// inMemory is the register number that stands for (hl).
const inMemory = 6

// bitInstruction runs what follows $CB.
func (c *CPU) bitInstruction(op uint8) {
	if op&7 == inMemory {
		c.bitsInMemory(op, c.pair(H))
	} else if result, changes := c.bits(op, c.R[op&7]); changes {
		c.R[op&7] = result
	}
}

func (c *CPU) bitsInMemory(op uint8, address uint16) {
	c.Cycles += 4
	if result, changes := c.bits(op, c.read(address)); changes {
		c.Cycles += 3
		c.write(address, result)
		if op&7 != inMemory {
			c.R[op&7] = result // only with an index register
		}
	}
}

func (c *CPU) bits(op, value uint8) (result uint8, changes bool) {
	mask := uint8(1) << (op >> 3 & 7)
	switch op >> 6 {
	case 0:
		r, carry := c.shift(op, value)
		c.R[F] = signZeroParity[r] | carry
		return r, true
	case 1: // bit
		c.R[F] = c.R[F]&flagC | flagH | signZeroParity[value&mask]&^copied | value&copied
		return value, false
	case 2: // res
		return value &^ mask, true
	}
	return value | mask, true
}

// indexed runs what follows $DD or $FD: the next instruction with index in the place of hl.
func (c *CPU) indexed(index *uint16) {
	op := c.read(c.PC)
	y, z := op>>3&7, op&7
	switch {
	case op == 0xDD || op == 0xFD || op == 0xED || op == 0xEB || op == 0xD9: // the prefix is lost
		c.Defers = true
	case op == 0xCB:
		address := c.indexedAddress(index, 12)
		c.bitsInMemory(c.fetch(), address)
	case op == 0x34:
		address := c.indexedAddress(index, 19)
		c.write(address, c.counted(&afterInc, c.read(address)+1))
	case op == 0x35:
		address := c.indexedAddress(index, 19)
		c.write(address, c.counted(&afterDec, c.read(address)-1))
	case op == 0x36:
		c.write(c.indexedAddress(index, 15), c.fetch())
	case op>>6 == 1 && z == inMemory && y != inMemory:
		c.R[y] = c.read(c.indexedAddress(index, 15))
	case op>>6 == 1 && y == inMemory && z != inMemory:
		c.write(c.indexedAddress(index, 15), c.R[z])
	case op>>6 == 2 && z == inMemory:
		c.arithmetic(op, c.read(c.indexedAddress(index, 15)))
	default:
		hl := c.pair(H)
		c.setPair(H, *index)
		c.step()
		*index = c.pair(H)
		c.setPair(H, hl)
	}
}

// indexedAddress takes the opcode and the displacement after a prefix.
func (c *CPU) indexedAddress(index *uint16, cycles int64) uint16 {
	c.Fetches++
	c.PC++
	c.Cycles += cycles
	return *index + uint16(int8(c.fetch()))
}

// extended runs what follows $ED. Bytes with no meaning do nothing.
func (c *CPU) extended() {
	op := c.fetchOpcode()
	if op&0xE4 == 0xA0 {
		c.repeatable(op)
	}
	if op>>6 != 1 {
		return
	}
	c.Cycles += [8]int64{4, 4, 7, 12, 0, 6, 0, 0}[op&7]
	switch y := op >> 3 & 7; op & 7 {
	case 0: // in r,(c)
		value := c.bus.In(c.pair(B))
		c.R[F] = c.R[F]&flagC | signZeroParity[value]
		if y != inMemory {
			c.R[y] = value
		}
	case 1: // out (c),r
		value := c.R[y]
		if y == inMemory {
			value = 0
		}
		c.bus.Out(c.pair(B), value)
	case 2:
		const adc, sbc = 0x88, 0x98
		c.withCarryHL([2]uint8{sbc, adc}[y&1], c.wide(op))
	case 3: // ld (nn),rr and back
		if address := c.fetch16(); y&1 == 0 {
			c.write16(address, c.wide(op))
		} else {
			c.setWide(op, c.read16(address))
		}
	case 4: // neg
		value := c.R[A]
		c.R[A] = 0
		c.R[A] = c.sub(value, 0)
	case 5: // retn, reti
		c.PC, c.IFF1 = c.pop(), c.IFF2
	case 6: // im
		c.Mode = [4]uint8{0, 0, 1, 2}[y&3]
	default:
		c.special(y)
	}
}

func (c *CPU) special(y uint8) {
	c.Cycles += [8]int64{1, 1, 1, 1, 10, 10}[y&7]
	c.trial.usedRefresh = c.trial.usedRefresh || y == 1 || y == 3
	switch a := c.R[A]; y {
	case 0: // ld i,a
		c.I = a
	case 1: // ld r,a
		c.Fetches, c.Refresh = a, a&0x80
	case 2, 3: // ld a,i and ld a,r
		c.R[A] = [2]uint8{c.I, c.Fetches&0x7F | c.Refresh}[y&1]
		c.R[F] = c.R[F]&flagC | signZero[c.R[A]]
		if c.IFF2 {
			c.R[F] |= flagPV
		}
	case 4, 5: // rrd, rld
		old := c.read(c.pair(H))
		c.write(c.pair(H), [2]uint8{a<<4 | old>>4, old<<4 | a&15}[y&1])
		c.R[A] = a&0xF0 | [2]uint8{old & 15, old >> 4}[y&1]
		c.R[F] = c.R[F]&flagC | signZeroParity[c.R[A]]
	}
}

// repeatable runs one round of ldi, cpi, ini or outi. Bit 3 of op counts down, and bit 4 repeats.
func (c *CPU) repeatable(op uint8) {
	step, hl := 1-uint16(op&8>>2), c.pair(H)
	c.setPair(H, hl+step)
	c.Cycles += 8
	var more bool
	switch op & 3 {
	case 0:
		c.write(c.pair(D), c.read(hl))
		c.setPair(D, c.pair(D)+step)
		more = c.countDown(c.R[F] & (flagS | flagZ | flagC))
	case 1:
		carry := c.R[F] & flagC
		differs := c.sub(c.read(hl), 0) != 0
		more = c.countDown(c.R[F]&^(flagC|flagPV)|carry) && differs
	case 2:
		value := c.bus.In(c.pair(B))
		c.write(hl, value)
		c.R[B]--
		more = c.transferred(value, c.R[C]+uint8(step))
	default:
		value := c.read(hl)
		c.R[B]--
		c.bus.Out(c.pair(B), value)
		more = c.transferred(value, c.R[L])
	}
	if more && op&0x10 != 0 {
		c.PC, c.Cycles = c.PC-2, c.Cycles+5
	}
}

func (c *CPU) countDown(flags uint8) (more bool) {
	c.setPair(B, c.pair(B)-1)
	c.R[F] = flags
	if c.pair(B) == 0 {
		return false
	}
	c.R[F] |= flagPV
	return true
}

// transferred sets the flags after a block input or output, which come from an inner addition.
func (c *CPU) transferred(value, addend uint8) (more bool) {
	sum := uint16(value) + uint16(addend)
	c.R[F] = signZero[c.R[B]] | value>>7*flagN | uint8(sum>>8)*(flagH|flagC) | signZeroParity[uint8(sum)&7^c.R[B]]&flagPV
	return c.R[B] != 0
}
