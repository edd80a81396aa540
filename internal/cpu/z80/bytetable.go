package z80

import "sync"

// byteTable has the outcomes of an operation on one byte, such as dec, rra or bit 3.
type byteTable struct {
	entries   [2][256]uint16 // by the carry and the byte; each has the result above the flags
	keep      uint8          // the flags that stay as they were, which are 0 in the entries
	usesCarry bool           // The halves of entries differ.
}

// byteTables has a table for each instruction that works on A alone, by its opcode.
type byteTables struct{ plain, afterCB [256]*byteTable }

// The opcodes of two such instructions.
const incA, decA = 0x3C, 0x3D

// tables are filled in by running each instruction on each byte, so they cannot disagree with step.
var tables = sync.OnceValue(func() *byteTables {
	all, c := new(byteTables), New(nil, new([RAMSize]byte), RAMSize)
	for op := range 256 {
		switch name := opcodes[op].name; name {
		case "rlca", "rrca", "rla", "rra", "cpl", "scf", "ccf":
			all.plain[op] = c.tabulate(uint8(op))
		case "op a,r", "inc r", "dec r":
			if op == incA || op == decA || op&7 == A {
				all.plain[op] = c.tabulate(uint8(op))
			}
		}
		if op&7 == A {
			all.afterCB[op] = c.tabulate(0xCB, uint8(op))
		}
	}
	return all
})

func (c *CPU) tabulate(instruction ...uint8) *byteTable {
	copy(c.ram[:], instruction)
	run := func(a, f uint8) uint16 {
		c.PC, c.R[A], c.R[F] = 0, a, f
		c.step()
		return uint16(c.R[A])<<8 | uint16(c.R[F])
	}
	t := &byteTable{keep: uint8(run(0, 0) ^ run(0, ^uint8(flagC)))}
	keepsCarry := true
	for a := range 256 {
		without, with := run(uint8(a), 0), run(uint8(a), flagC)
		t.entries[0][a], t.entries[1][a] = without, with
		keepsCarry = keepsCarry && without&flagC == 0 && with == without|flagC
	}
	if keepsCarry {
		t.keep |= flagC
		t.entries[1] = t.entries[0]
	}
	t.usesCarry = t.entries[0] != t.entries[1]
	return t
}
