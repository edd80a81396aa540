package core

import "romgraft/internal/cpu/m68k"

// bitSet is a set of the bits of the registers and of the status register.
type bitSet struct {
	r  [16]uint32
	sr uint16
}

func allBits() bitSet {
	all := bitSet{sr: 0xFFFF}
	for i := range all.r {
		all.r[i] = 0xFFFFFFFF
	}
	return all
}

// liveness finds the bits that a row of instructions may read before it has overwritten them. What the instructions do, and how
// long they take, depends on no others. It knows the few instructions that idle loops are made of, and takes any other to read
// all bits.
type liveness struct{ live, overwritten bitSet }

// liveBits returns the bits that the instructions at some addresses depend on.
func (m *memory) liveBits(path []uint32) bitSet {
	var l liveness
	var in m68k.Instruction
	for _, pc := range path {
		if !in.Decode(m.code[uint8(pc>>16)][uint16(pc):], pc) || !l.add(&in) {
			return allBits()
		}
	}
	return l.live
}

// add adds an instruction, and reports whether it is a known one.
func (l *liveness) add(in *m68k.Instruction) bool {
	const conditions, notEqual, equal = FlagN | FlagZ | FlagV | FlagC, 6, 7
	from, to, bits := in.Args[0], in.Args[1], uint32(1)<<(8*in.Form.Size)-1
	if from.Mode == m68k.PostInc || from.Mode == m68k.PreDec || to.Mode == m68k.PostInc || to.Mode == m68k.PreDec {
		return false
	}
	if in.Form.Name == "move" && to.Mode == m68k.CCR {
		l.read(from, bits)
		l.overwritten.sr |= conditions | FlagX
		return true
	}
	if max(from.Mode, to.Mode) > m68k.Target {
		return false
	}
	switch in.Form.Name {
	case "nop", "bra":
	case "b*":
		if in.Form.Cond == equal || in.Form.Cond == notEqual {
			l.live.sr |= FlagZ &^ l.overwritten.sr
		} else {
			l.live.sr |= conditions &^ l.overwritten.sr
		}
	case "movea", "lea":
		l.read(from, bits)
		l.overwritten.r[A0+to.Reg] = 0xFFFFFFFF
	case "move", "moveq":
		l.read(from, bits)
		l.overwritten.r[to.Reg] |= bits
		l.overwritten.sr |= conditions
	case "tst", "cmp", "cmpi", "and", "andi":
		for _, arg := range in.Operands() {
			l.read(arg, bits)
		}
		l.overwritten.sr |= conditions
	case "btst":
		if from.Mode == m68k.Immediate {
			bits = 1 << (from.Value & 31)
		}
		l.read(from, 31)
		l.read(to, bits)
		l.overwritten.sr |= FlagZ
	default:
		return false
	}
	return true
}

// read notes the registers of an operand. If it is a register itself, only some of its bits count.
func (l *liveness) read(arg m68k.Operand, bits uint32) {
	note := func(register uint8, bits uint32) { l.live.r[register] |= bits &^ l.overwritten.r[register] }
	switch {
	case arg.Mode == m68k.DataReg:
		note(arg.Reg, bits)
	case arg.Mode <= m68k.Indexed:
		note(A0+arg.Reg, 0xFFFFFFFF)
	}
	if arg.Mode.IsIndexed() {
		note(arg.Index, 0xFFFFFFFF)
	}
}
