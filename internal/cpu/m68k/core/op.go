package core

import (
	"encoding/binary"
	"math/bits"

	"romgraft/internal/cpu/m68k"
)

// kind is a case of the decoded loop.
type kind uint16

// general is the kind of an op that the instruction's routine has to run.
const general kind = 0

// kindTraits is what decoding has to know of a kind.
type kindTraits struct {
	endsBlock bool // It charges its own cycles.
	// If two kinds in a row have these, their sum is the kind that runs both.
	asFirst, asSecond kind
}

// op is a decoded instruction. Its arrays have the first and the last operand; a lone operand is the last.
//
// An operand is its register plus its value, or the memory there. A constant or an absolute address names a register that is
// zero. After an access, step is added to the register; an indexed operand has its index register there instead. A jump to a fixed
// address has the number of the op there as its last value, or 0 until that is known. A call has its return address as its first.
type op struct {
	kind     kind // It may run the next op too.
	cycles   uint8
	rest     uint8 // the cycles from here to the op that ends the block, without those of that op
	register [2]uint8
	step     [2]uint8
	value    [2]uint32
}

// place is the part of an op that the decoded loop does not need.
type place struct {
	pc     uint32
	target uint32 // of a jump to a fixed address
	single kind   // the kind that runs only this op
	jumps  bool   // It is a jump to a fixed address.
	trials uint8  // At the head of an idle loop, how many more trials may fail; otherwise 0.
}

const (
	zeroRegister = 16   // in CPU.file
	wordIndex    = 0x80 // is added to an index register of which only the low word counts
)

// decode returns the op for the instruction at the start of code, its length, and whether the CPU may go on to the next.
func decode(code []byte, pc uint32) (o op, p place, length uint32, goesOn bool) {
	o.register, p.pc = [2]uint8{zeroRegister, zeroRegister}, pc
	var in m68k.Instruction
	if !in.Decode(code, pc) { // The word is invalid, or the instruction runs into the next page.
		return o, p, 2, false
	}
	if o.setOperands(&in) {
		p.single = kindOfVariant[variantOf(binary.BigEndian.Uint16(code))]
	}
	if _, p.jumps = in.Destination(); p.jumps {
		p.target, o.value[1] = o.value[1], 0
	}
	if in.Form.Flow == m68k.Call {
		o.value[0] = pc + uint32(in.Len)
	}
	return o, p, uint32(in.Len), in.Form.Flow != m68k.Jump && in.Form.Flow != m68k.Return
}

// checkedBytes is the length of the longest instruction that can be checked.
const checkedBytes = 8

// newCheck returns an op that makes sure that RAM still holds the instruction at the start of code. Its values are the bytes
// from there on, its registers their offset in the page, and its steps that page and the number of bits that do not matter.
func newCheck(code []byte, pc, length uint32) op {
	return op{
		register: [2]uint8{uint8(pc), uint8(pc >> 8)},
		step:     [2]uint8{uint8(pc >> 16), uint8(8 * (checkedBytes - length))},
		value:    [2]uint32{binary.LittleEndian.Uint32(code), binary.LittleEndian.Uint32(code[4:])},
	}
}

// setOperands sets the op's operands and cycles. It reports whether an op can express them.
func (o *op) setOperands(in *m68k.Instruction) bool {
	args := in.Operands()
	modes, size := [2]m68k.Mode{in.Args[0].Mode, in.Args[1].Mode}, uint8(in.Form.Size)
	o.cycles = uint8(in.Form.BaseCycles(modes[:len(args)]))
	if in.Form.IsShift() && modes[0] == m68k.Immediate {
		o.cycles += 2 * uint8(args[0].Value)
	}
	for i, arg := range args {
		if arg.Mode == m68k.RegList {
			size *= uint8(bits.OnesCount32(arg.Value))
			o.step[i] = size
			o.cycles += 2 * size
		}
	}
	for i, arg := range args {
		o.setOperand(i+2-len(args), arg, size)
	}
	// Both addresses are worked out before either register steps.
	if modes[0] == m68k.PostInc || modes[0] == m68k.PreDec {
		if modes[1].IsIndexed() && A0+in.Args[0].Reg == in.Args[1].Index {
			return false
		}
		if modes[1].InMemory() && o.register[0] == o.register[1] {
			o.value[1] += uint32(int8(o.step[0]))
		}
	}
	return true
}

func (o *op) setOperand(slot int, arg m68k.Operand, size uint8) {
	o.value[slot] = arg.Value
	switch {
	case arg.Mode == m68k.DataReg:
		o.register[slot] = arg.Reg
	case arg.Mode <= m68k.Indexed:
		o.register[slot] = A0 + arg.Reg
	}
	if size == 1 && arg.Reg == m68k.SP { // The stack pointer stays even.
		size = 2
	}
	switch {
	case arg.Mode == m68k.PostInc:
		o.step[slot] = size
	case arg.Mode == m68k.PreDec:
		o.step[slot], o.value[slot] = -size, -uint32(size)
	case arg.Mode.IsIndexed() && arg.IndexLong:
		o.step[slot] = arg.Index
	case arg.Mode.IsIndexed():
		o.step[slot] = arg.Index + wordIndex
	}
}
