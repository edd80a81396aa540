package m68k

import (
	"iter"
	"maps"
	"math/bits"
	"slices"
	"strings"
	"sync"
)

// Form is a row of the table with its size and condition chosen.
type Form struct {
	*Row
	Mnemonic string
	Size     Size
	Cond     uint8
	// Text is the mnemonic as it is printed, with a size where it has a choice of them.
	Text        string
	mask, value uint16
}

// formIndex is the table, arranged for look-up.
type formIndex struct {
	forms      []*Form
	byMnemonic map[string][]*Form
}

var index = sync.OnceValue(func() *formIndex {
	x := &formIndex{byMnemonic: map[string][]*Form{}}
	for i := range table {
		x.forms = append(x.forms, table[i].forms()...)
	}
	for _, f := range x.forms {
		x.byMnemonic[f.Mnemonic] = append(x.byMnemonic[f.Mnemonic], f)
	}
	for _, f := range x.forms {
		f.Text = f.Mnemonic + f.suffix(x.byMnemonic[f.Mnemonic])
	}
	return x
})

// wordIndex finds a form by its first word. It is built apart from formIndex because only decoding needs it.
type wordIndex struct {
	forms  []*Form
	byWord [1 << 16]uint16 // 1 + the position in forms; 0 for an invalid word
}

var words = sync.OnceValue(func() *wordIndex {
	x := &wordIndex{forms: index().forms}
	for i, f := range x.forms {
		for word := range f.words() {
			x.byWord[word] = uint16(i + 1)
		}
	}
	return x
})

// FormOf returns the form that a first word belongs to, or nil if the word is invalid.
func FormOf(word uint16) *Form {
	x := words()
	if i := x.byWord[word]; i != 0 {
		return x.forms[i-1]
	}
	return nil
}

// Forms returns the forms of a mnemonic, in the table's order.
func Forms(mnemonic string) []*Form { return index().byMnemonic[mnemonic] }

// Mnemonics yields every mnemonic.
func Mnemonics() iter.Seq[string] { return maps.Keys(index().byMnemonic) }

// bitsOf returns the mask of the bits that a letter marks.
func (r *Row) bitsOf(letter byte) (mask uint16) {
	for _, c := range []byte(r.Bits) {
		if c != ' ' {
			mask <<= 1
		}
		if c == letter {
			mask |= 1
		}
	}
	return mask
}

// forms returns a form for each size and condition of the row.
func (r *Row) forms() []*Form {
	sizeBits, condBits := r.bitsOf('s'), r.bitsOf('c')
	sizes := [][]Size{{r.Size}, {Word, Long}, {Byte, Word, Long}}[bits.OnesCount16(sizeBits)]
	stem, conditional := strings.CutSuffix(r.Name, "*")
	var forms []*Form
	for cond, name := range conditions {
		if !conditional {
			name = ""
		}
		if !conditional && cond > 0 || r.Name == "b*" && cond < 2 {
			continue
		}
		for code, size := range sizes {
			forms = append(forms, &Form{
				Row: r, Mnemonic: stem + name, Size: size, Cond: uint8(cond),
				mask:  r.bitsOf('0') | r.bitsOf('1') | sizeBits | condBits,
				value: r.bitsOf('1') | uint16(code)<<bits.TrailingZeros16(sizeBits) | uint16(cond)<<8,
			})
		}
	}
	return forms
}

// suffix is the size to print. It is left out where the operands settle it.
func (f *Form) suffix(siblings []*Form) string {
	switch {
	case len(siblings) == 2 && f.Flow != Next:
		return map[Size]string{Byte: ".s", Word: ".w"}[f.Size]
	case f.bitsOf('s') != 0, slices.Contains([]string{"move", "movea", "mulu", "muls", "divu", "divs"}, f.Name):
		return f.Size.Suffix()
	}
	return ""
}

// Suffix returns ".b", ".w" or ".l".
func (s Size) Suffix() string { return [...]string{Byte: ".b", Word: ".w", Long: ".l"}[s] }

// words yields every first word of the form.
func (f *Form) words() iter.Seq[uint16] {
	// Only an effective address or a short displacement can make a word illegal. A register or a number in the other bits cannot.
	var deciding uint16
	for _, field := range f.Fields {
		switch {
		case field.Place == InEA:
			deciding |= 0x003F
		case field.Place == InMoveEA:
			deciding |= 0x0FC0
		case field == near:
			deciding |= 0x00FF
		}
	}
	return func(yield func(uint16) bool) {
		for operands := range subsets(deciding &^ f.mask) {
			if !f.has(f.value | operands) {
				continue
			}
			for others := range subsets(^deciding &^ f.mask) {
				if !yield(f.value | operands | others) {
					return
				}
			}
		}
	}
}

// subsets yields every combination of some bits, counting down.
func subsets(mask uint16) iter.Seq[uint16] {
	return func(yield func(uint16) bool) {
		for subset := mask; yield(subset) && subset != 0; {
			subset = (subset - 1) & mask
		}
	}
}

// has reports whether the operands in a first word are legal for the form.
func (f *Form) has(word uint16) bool {
	for i, field := range f.Fields {
		if mode, _ := field.Decode(word); !f.Allows(i, mode) || field == near && uint8(word) == 0 {
			return false
		}
	}
	return true
}

// Allows reports whether operand i may have the mode.
func (f *Form) Allows(i int, mode Mode) bool {
	return f.Fields[i].Modes.Has(mode) && (mode != AddrReg || f.Size != Byte)
}

// noMode is what the three unused effective addresses decode to.
const noMode Mode = 31

// Decode returns the mode and register that a first word gives the field.
func (field Field) Decode(word uint16) (Mode, uint8) {
	mode, reg := Mode(bits.TrailingZeros32(uint32(field.Modes))), uint8(0)
	switch field.Place {
	case InEA:
		return decodeEA(word>>3&7, word&7)
	case InMoveEA:
		return decodeEA(word>>6&7, word>>9&7)
	case InX:
		reg = uint8(word >> 9 & 7)
	case InY:
		reg = uint8(word & 7)
	}
	return mode, reg
}

func decodeEA(mode, reg uint16) (Mode, uint8) {
	switch {
	case mode < 7:
		return Mode(mode), uint8(reg)
	case reg <= 4:
		return AbsShort + Mode(reg), 0
	}
	return noMode, 0
}

// BaseCycles returns the cost of the form with operands of these modes, before what depends on data.
func (f *Form) BaseCycles(modes []Mode) int {
	total, inMemory := 0, false
	for i, mode := range modes {
		inMemory = inMemory || mode.InMemory()
		switch place := f.Fields[i].Place; {
		case place != InEA && place != InMoveEA, mode <= AddrReg:
		case f.Cycles.EA != nil:
			total += f.Cycles.EA[mode]
		default:
			if place == InMoveEA && mode == PreDec {
				mode = Indirect // move hides the decrement behind its prefetch
			}
			total += operandCycles[mode]
			if f.Size == Long {
				total += 4
			}
		}
	}
	short, long := f.Cycles.Reg, f.Cycles.RegLong
	if inMemory {
		short, long = f.Cycles.Mem, f.Cycles.MemLong
	}
	if f.Size == Long {
		return total + long
	}
	return total + short
}
