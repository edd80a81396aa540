package core

import "romgraft/internal/cpu/r5900"

// The instructions that most code is made of are cases of Execute's switch, as a call
// of a routine costs several times what they do. All others are byRoutine.
const (
	byRoutine = iota
	doAddiu
	doAddu
	doDaddu
	doSubu
	doOr
	doAndi
	doOri
	doLui
	doSlt
	doSltu
	doSlti
	doSltiu
	doSll
	doSrl
	doSra
	doMovz
	doMovn
	doBeq
	doBne
)

var common = map[string]uint8{
	"addiu": doAddiu, "addu": doAddu, "daddu": doDaddu, "subu": doSubu, "or": doOr, "andi": doAndi, "ori": doOri, "lui": doLui,
	"slt": doSlt, "sltu": doSltu, "slti": doSlti, "sltiu": doSltiu, "sll": doSll, "srl": doSrl, "sra": doSra,
	"movz": doMovz, "movn": doMovn, "beq": doBeq, "bne": doBne,
}

// Execute is Step for a caller that has already fetched and decoded the instruction at PC.
func (c *CPU) Execute(in r5900.Instruction) *Fault {
	pc, inSlot, w := c.PC, c.InSlot, word(in.Word)
	if inSlot && in.Form.Is(r5900.Delayed) {
		return &Fault{Cause: BranchInSlot, PC: pc, Word: in.Word}
	}
	switch row, s, t := &rows[in.Form.Index], c.s(w), c.t(w); row.common {
	case doAddiu:
		c.set(w.rt(), add32(s, w.signed()))
	case doAddu:
		c.set(w.rd(), add32(s, t))
	case doDaddu:
		c.set(w.rd(), s+t)
	case doSubu:
		c.set(w.rd(), extend(s-t))
	case doOr:
		c.set(w.rd(), s|t)
	case doAndi:
		c.set(w.rt(), s&w.unsigned())
	case doOri:
		c.set(w.rt(), s|w.unsigned())
	case doLui:
		c.set(w.rt(), w.signed()<<16)
	case doSlt:
		c.set(w.rd(), less(s, t))
	case doSltu:
		c.set(w.rd(), lessUnsigned(s, t))
	case doSlti:
		c.set(w.rt(), less(s, w.signed()))
	case doSltiu:
		c.set(w.rt(), lessUnsigned(s, w.signed()))
	case doSll:
		c.set(w.rd(), left32(t, uint64(w.sa())))
	case doSrl:
		c.set(w.rd(), right32(t, uint64(w.sa())))
	case doSra:
		c.set(w.rd(), arithmetic32(t, uint64(w.sa())))
	case doMovz, doMovn:
		if (t == 0) == (row.common == doMovz) {
			c.set(w.rd(), s)
		}
	case doBeq, doBne:
		if c.InSlot, c.Target = true, pc+2*r5900.Len; (s == t) == (row.common == doBeq) {
			c.Target = pc + r5900.Len + uint32(w.signed())*r5900.Len
		}
	default:
		if fault := row.routine(c, w); fault != nil {
			fault.PC, fault.Word = pc, in.Word
			return fault
		}
	}
	if inSlot {
		c.PC, c.InSlot, c.Target = c.Target, false, 0
	} else {
		c.PC += r5900.Len
	}
	return nil
}
