// Package motorola reads 68000 instructions in Motorola syntax, as asm68k, AS and vasm users write them.
package motorola

import (
	"encoding/binary"
	"iter"
	"math"
	"strings"
	"sync"

	"romgraft/internal/base/diag"
	"romgraft/internal/cpu/asm"
	"romgraft/internal/cpu/m68k"
	"romgraft/internal/cpu/m68k/m68kobject"
	"romgraft/internal/cpu/z80/zilog"
)

// Syntax is the asm.CPU for the 68000.
type Syntax struct{}

// Dialect implements asm.CPU. Shifts and bit operations bind tighter than arithmetic, unlike in C.
func (Syntax) Dialect() asm.Dialect {
	return asm.Dialect{
		Names: []string{"68000", "m68k", "68k", "m68000"},
		Order: binary.BigEndian, Alignment: 2, True: -1,
		Operators: [][]string{
			{"||"}, {"&&"}, {"=", "==", "<>", "!="}, {"<", "<=", ">", ">="},
			{"+", "-"}, {"*", "/", "%"}, {"|", "!"}, {"^"}, {"&"}, {"<<", ">>"},
		},
		Objects: m68kobject.Machine{},
		MayBeAS: true, Guests: map[string]asm.CPU{"z80": zilog.Syntax{}},
		IsRegister: func(name string) bool { n, ok := registerNumber(name); return ok && n != pc },
	}
}

// synonyms are other names for an instruction.
var synonyms = map[string]string{
	"dbra": "dbf",
	"bhs":  "bcc", "blo": "bcs", "bz": "beq", "bnz": "bne",
	"shs": "scc", "slo": "scs", "sz": "seq", "snz": "sne",
	"dbhs": "dbcc", "dblo": "dbcs", "dbz": "dbeq", "dbnz": "dbne",
}

// relatives are tried where an instruction has no form for its operands: `add d0,a0` is adda.
var relatives = map[string][]string{
	"move": {"movea"},
	"add":  {"adda", "addi"},
	"sub":  {"suba", "subi"},
	"cmp":  {"cmpa", "cmpi", "cmpm"},
	"and":  {"andi"},
	"or":   {"ori"},
	"eor":  {"eori"},
}

// onAddressRegister is what asm68k and AS make of `addi #1,a0` and its like.
var onAddressRegister = map[string]string{"addi": "adda", "subi": "suba", "cmpi": "cmpa"}

// onDataRegister is what asm68k makes of `add #1,d0` and its like.
var onDataRegister = map[string]string{"add": "addi", "sub": "subi", "cmp": "cmpi", "and": "andi", "or": "ori"}

// shiftLine is the top four bits of every shift and rotation.
const shiftLine = "1110"

func sizeOf(suffix string) (m68k.Size, bool) {
	switch suffix {
	case "b", "s":
		return m68k.Byte, true
	case "w":
		return m68k.Word, true
	case "l":
		return m68k.Long, true
	}
	return m68k.Unsized, suffix == ""
}

// mnemonicForms is the forms that a mnemonic can stand for.
type mnemonicForms struct {
	mnemonic string
	forms    []*m68k.Form   // of the mnemonic itself
	others   [][]*m68k.Form // of each of its relatives
}

var encoders = sync.OnceValue(func() map[string]asm.Encoder {
	all := map[string]asm.Encoder{}
	for name := range m68k.Mnemonics() {
		s := &mnemonicForms{mnemonic: name, forms: m68k.Forms(name)}
		for _, relative := range relatives[name] {
			s.others = append(s.others, m68k.Forms(relative))
		}
		all[name] = s.assemble
	}
	for name, usual := range synonyms {
		all[name] = all[usual]
	}
	return all
})

// Encoder implements asm.CPU.
func (Syntax) Encoder(name string) asm.Encoder { return encoders()[name] }

// Mnemonics implements asm.CPU.
func (Syntax) Mnemonics() iter.Seq[string] { return m68k.Mnemonics() }

// parser reads the operands of one instruction.
type parser struct {
	*asm.Statement
	*mnemonicForms
	size    m68k.Size
	in      m68k.Instruction
	count   int  // of operands
	unknown bool // Some value is not known yet.
	// isEmptyBranch marks a short branch to the next instruction, for which AS writes nop.
	isEmptyBranch bool
	forwardUses   int // the unit's, before the present operand
}

func (w *parser) operands() []m68k.Operand { return w.in.Args[:w.count] }

func (sp *mnemonicForms) assemble(out []byte, s *asm.Statement) []byte {
	size, sized := sizeOf(s.Suffix)
	w := parser{Statement: s, mnemonicForms: sp, size: size, count: len(s.Args), unknown: !s.PC().Known}
	in := &w.in
	if w.count == 2 && sp.mnemonic == "nop" {
		s.Report(s.Rest, diag.Warnf("nop ignores its operands, as in asm68k")).Nextf("to align what follows, write cnop %s", s.Rest.S)
		w.count = 0
	}
	switch {
	case !sized:
		s.Errorf(s.Op, ".%s is not a size", s.Suffix).Nextf("use .b, .w or .l; for a branch, .s or .w")
		return out
	case len(s.Args) > len(in.Args):
		s.Errorf(s.Args[len(in.Args)], "no instruction has more than two operands").Nextf("check the commas")
		return out
	}
	for i := range w.operands() {
		w.forwardUses = s.Unit.ForwardUses()
		if !w.parseOperand(i) {
			return out
		}
	}
	w.adapt()
	if sp.mnemonic == "bra" {
		w.checkTable()
	}
	if w.isEmptyBranch {
		w.count, w.mnemonicForms, w.size = 0, &mnemonicForms{forms: m68k.Forms("nop")}, m68k.Unsized
	}
	in.Form = w.match()
	if in.Form == nil {
		w.explain()
		return out
	}
	out, err := in.Append(out, uint32(s.PC().N))
	if err != nil && !w.unknown {
		w.outOfRange(err, in.Form)
	}
	return out
}

// adapt rewrites operands whose meaning depends on the instruction. For example, d0 is a register list to movem.
func (w *parser) adapt() {
	first := w.forms[0]
	for i := range w.operands() {
		switch operand := &w.in.Args[i]; {
		case w.mnemonic == "movem" && operand.Mode <= m68k.AddrReg:
			*operand = m68k.Operand{Mode: m68k.RegList, Value: 1 << (8*uint8(operand.Mode) + operand.Reg)}
		case w.mnemonic == "movem" && operand.Mode == m68k.Immediate:
			operand.Mode = m68k.RegList
		case w.mnemonic == "movep" && operand.Mode == m68k.Indirect:
			operand.Mode = m68k.Disp
		case (operand.Mode == m68k.AbsShort || operand.Mode == m68k.AbsLong) && i < len(first.Fields) && first.Allows(i, m68k.Target):
			w.branch(operand, first)
		}
	}
	switch a := w.operands(); {
	case len(a) == 2 && w.mnemonic == "exg" && a[0].Mode > a[1].Mode:
		a[0], a[1] = a[1], a[0]
	case len(a) == 1 && a[0].Mode == m68k.DataReg && strings.HasPrefix(first.Bits, shiftLine):
		w.in.Args = [2]m68k.Operand{{Mode: m68k.Immediate, Value: 1}, a[0]} // `lsl d0` shifts by one.
		w.count = 2
	case len(a) == 2 && a[0].Mode == m68k.Immediate && a[1].Mode == m68k.AddrReg && w.size != m68k.Long && m68k.ShortAddress(a[0].Value):
		a[0].Value = uint32(int16(a[0].Value)) // movea.w #$FFB04A,a0
	}
}

// branch makes an address a branch's target, and chooses the size if none is written.
func (w *parser) branch(operand *m68k.Operand, first *m68k.Form) {
	const asBranch = 2 // Wide uses 0 and 1 for the operands' own widths.
	operand.Mode = m68k.Target
	if w.size == m68k.Unsized && first.Size == m68k.Byte && w.staysLong("os") {
		w.size = m68k.Word
	}
	if w.unknown {
		return
	}
	distance := m68k.Distance(uint32(w.PC().N)+2, operand.Value)
	if w.Unit.IsAS() && w.size == m68k.Unsized && distance == math.MaxInt8+1 && w.WasWide(asBranch) {
		distance -= 2 // It fits once it is short itself.
	}
	isEmpty := distance == 0 && w.Unit.IsAS() && w.mnemonic != "bsr"
	if w.size == m68k.Unsized && first.Size == m68k.Byte && w.Wide(asBranch, distance == 0 && !isEmpty || distance != int32(int8(distance))) {
		w.size = m68k.Word
	}
	w.isEmptyBranch = isEmpty && first.Size == m68k.Byte && w.size != m68k.Word && w.count == 1
	if operand.Value&1 != 0 && !w.Eval(w.Args[len(w.Args)-1]).Bare {
		w.Report(w.Rest, diag.Warnf("the branch goes to the odd address $%X", operand.Value)).Nextf("put `even` before that label")
	}
}

// staysLong reports whether asm68k is followed, and would not shorten the operand that has just been read. It shortens only
// if an option asks for that, and only what is defined before the line.
func (w *parser) staysLong(option string) bool {
	return w.Unit.FollowsAsm68k() && (!w.Unit.IsSet(option) || w.Unit.ForwardUses() != w.forwardUses)
}

// checkTable warns of a short bra that follows another with no label between them. That is a table of branches, whose user
// counts on entries of one size, and asm68k would have made them all four bytes long.
func (w *parser) checkTable() {
	if w.Suffix == "" && w.size == m68k.Unsized && !w.Unit.IsAS() && w.PlaceInRow() == 2 {
		w.Report(w.Op, diag.Warnf("this bra is an entry of a table, and takes two bytes where asm68k gives it four")).
			Commandf("write bra.w or bra.s in the whole table, or use asm --dialect asm68k").Pagef("write bra.w or bra.s in the whole table")
	}
}

// match returns the form that takes the size and the operands, or nil.
func (w *parser) match() *m68k.Form {
	size, forms := w.size, w.forms
	switch {
	case size == m68k.Unsized && forms[0].Flow != m68k.Next && len(forms) == 2:
		size = m68k.Byte // a branch that has not needed more
	case size == m68k.Byte && w.count == 2 && w.in.Args[1].Mode == m68k.CCR && w.mnemonic == "move":
		size = m68k.Word // It reads a word, though only a byte of it counts.
	case size == m68k.Word && w.count == 2 && w.in.Args[1].Mode == m68k.CCR && w.mnemonic != "move":
		size = m68k.Byte
	}
	if w.Unit.FollowsAsm68k() && w.count == 2 && w.in.Args[0].Mode == m68k.Immediate && w.in.Args[1].Mode == m68k.DataReg && onDataRegister[w.mnemonic] != "" {
		forms = m68k.Forms(onDataRegister[w.mnemonic])
	}
	form := m68k.Match(forms, size, w.operands())
	if form != nil {
		return form
	}
	for _, relative := range w.others {
		if form := m68k.Match(relative, size, w.operands()); form != nil {
			return form
		}
	}
	if name := onAddressRegister[w.mnemonic]; name != "" && w.in.Args[0].Mode == m68k.Immediate {
		return m68k.Match(m68k.Forms(name), size, w.operands())
	}
	return nil
}
