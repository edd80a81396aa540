package m68k

// Variant is a form with the mode of each operand chosen. The core has one case for each.
type Variant struct {
	Form  *Form
	Modes [2]Mode
}

// ChangesOnlyRegisters reports whether the variant changes nothing but data and address registers, flags and the program counter.
func (v Variant) ChangesOnlyRegisters() bool {
	switch f := v.Form; f.Name {
	case "nop", "tst", "cmp", "cmpa", "cmpi", "cmpm", "btst", "bra", "b*", "jmp":
		return true
	case "chk", "divu", "divs": // They may trap.
		return false
	default:
		return !f.Privileged && len(f.Fields) > 0 && (v.Modes[len(f.Fields)-1] <= AddrReg || v.Modes[len(f.Fields)-1] == CCR)
	}
}

// Variants returns every variant, in the order of its lowest first word, and
// for each first word the position of its variant, or -1.
func Variants() (variants []Variant, byWord []int) {
	positions := make([][USP + 1][USP + 1]uint16, len(index().forms)+1) // from 1; by form and modes
	byWord = make([]int, 1<<16)
	for word := range byWord {
		v := Variant{Form: FormOf(uint16(word))}
		if v.Form == nil {
			byWord[word] = -1
			continue
		}
		for i, field := range v.Form.Fields {
			v.Modes[i], _ = field.Decode(uint16(word))
		}
		position := &positions[words().byWord[word]][v.Modes[0]][v.Modes[1]]
		if *position == 0 {
			variants = append(variants, v)
			*position = uint16(len(variants))
		}
		byWord[word] = int(*position) - 1
	}
	return variants, byWord
}

// IsIndexed reports whether the mode adds an index register to its address.
func (m Mode) IsIndexed() bool { return m == Indexed || m == PCIndexed }

// IsFixed reports whether the mode names an address that no register changes.
func (m Mode) IsFixed() bool { return m == AbsShort || m == AbsLong || m == PCDisp || m == Target }

// IsShift reports whether the form is a shift or a rotation that does not take in the X flag.
func (f *Form) IsShift() bool {
	switch f.Name {
	case "asl", "asr", "lsl", "lsr", "rol", "ror":
		return true
	}
	return false
}
