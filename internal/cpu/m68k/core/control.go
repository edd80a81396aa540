package core

func (c *CPU) jump(target uint32) {
	switch {
	case target&1 == 0:
		c.PC = target
	case c.trial.on:
		c.trial.failed = true
	default:
		panic(addressError{address: target, read: true, fetch: true})
	}
}

// link stores the register as it was before the push, also if it is the stack pointer.
func (c *CPU) link(register *uint32, size uint32) {
	c.push32(*register)
	*register = c.R[SP]
	c.R[SP] += uint32(int16(size))
}

func (c *CPU) unlk(register *uint32) {
	saved := c.read32(*register)
	c.R[SP] = *register + 4
	*register = saved
}

func (c *CPU) rte() {
	sr, target := c.pop16(), c.pop32()
	c.SetSR(uint16(sr))
	c.jump(target)
}

func (c *CPU) chk(bound, value uint32) {
	c.logic(wWord, value)
	difference := int32(int16(bound)) - int32(int16(value))
	switch {
	case difference < 0, int16(value) < 0 && int16(difference) < 0:
		c.trap(VectorCHK, 34)
	case int16(value) < 0:
		c.trap(VectorCHK, 36)
	default:
		c.Cycles += 6
	}
}
