package core

import "romgraft/internal/cpu/r5900"

// condition returns the test of a conditional branch, or nil for a jump.
func condition(name string) func(c *CPU, w word) bool {
	switch name {
	case "beql":
		return func(c *CPU, w word) bool { return c.s(w) == c.t(w) }
	case "bnel":
		return func(c *CPU, w word) bool { return c.s(w) != c.t(w) }
	case "blez", "blezl":
		return func(c *CPU, w word) bool { return int64(c.s(w)) <= 0 }
	case "bgtz", "bgtzl":
		return func(c *CPU, w word) bool { return int64(c.s(w)) > 0 }
	case "bltz", "bltzl", "bltzal", "bltzall":
		return func(c *CPU, w word) bool { return int64(c.s(w)) < 0 }
	case "bgez", "bgezl", "bgezal", "bgezall":
		return func(c *CPU, w word) bool { return int64(c.s(w)) >= 0 }
	case "bc1t", "bc1tl":
		return func(c *CPU, _ word) bool { return c.FCR31&flagC != 0 }
	case "bc1f", "bc1fl":
		return func(c *CPU, _ word) bool { return c.FCR31&flagC == 0 }
	}
	return nil
}

// transfer returns the routine of a branch or jump.
func transfer(form *r5900.Form) routine {
	test, last := condition(form.Name), &form.Fields[len(form.Fields)-1]
	if (test != nil) != form.Is(r5900.Conditional) {
		return nil
	}
	return func(c *CPU, w word) *Fault {
		after := c.PC + 2*r5900.Len
		switch {
		case last.Kind == r5900.GPR:
			c.InSlot, c.Target = true, uint32(c.s(w))
		case test == nil || test(c, w):
			c.InSlot, c.Target = true, uint32(last.Get(uint32(w), c.PC))
		case form.Is(r5900.Likely):
			c.PC += r5900.Len
		default:
			c.InSlot, c.Target = true, after
		}
		if form.Is(r5900.Links) { // whether or not the branch is taken
			c.set(uint32(r5900.Instruction{Form: form, Word: uint32(w)}.Written()), uint64(after))
		}
		return nil
	}
}
