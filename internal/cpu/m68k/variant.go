package m68k

// Variant is a form with the mode of each operand chosen. The core has one case for each.
type Variant struct {
	Form  *Form
	Modes [2]Mode
}

// Quiet reports whether the variant changes nothing but data and address registers, flags and the program counter.
func (v Variant) Quiet() bool {
	switch f := v.Form; f.Name {
	case "nop", "tst", "cmp", "cmpa", "cmpi", "cmpm", "btst", "bra", "b*", "jmp":
		return true
	case "chk", "divu", "divs": // they may trap
		return false
	default:
		return !f.Privileged && len(f.Fields) > 0 && (v.Modes[len(f.Fields)-1] <= AddrReg || v.Modes[len(f.Fields)-1] == CCR)
	}
}

// Variants returns every variant, in the order of its lowest first word, and
// for each first word the position of its variant, or -1.
func Variants() (variants []Variant, byWord []int) {
	positions := map[Variant]int{}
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
		position, seen := positions[v]
		if !seen {
			position = len(variants)
			positions[v], variants = position, append(variants, v)
		}
		byWord[word] = position
	}
	return variants, byWord
}
