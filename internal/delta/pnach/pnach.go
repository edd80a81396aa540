// Package pnach writes and checks PCSX2's patch files, which change a game's memory and leave its disc alone.
package pnach

import (
	"encoding/binary"
	"fmt"
	"strings"
	"unicode"

	"romgraft/internal/notation"
)

// When says how often PCSX2 applies a patch.
type When int

// The times, by PCSX2's numbers.
const (
	AtLoad     When = 0
	EveryFrame When = 1
)

// Patch is bytes to put in the Emotion Engine's memory.
type Patch struct {
	Comment string // may have several lines
	When    When
	Address uint32
	Bytes   []byte
	Copy    notation.Range // memory to copy to Address, in place of Bytes
}

// File is a patch file.
type File struct {
	Title   string // of the game
	Comment string
	Patches []Patch
}

// Name returns the name under which PCSX2 looks for a game's patches. crc is that of the
// executable as it is on the disc; serial is empty for an executable that has none.
func Name(serial string, crc uint32) string {
	if serial == "" {
		return fmt.Sprintf("%08X.pnach", crc)
	}
	return fmt.Sprintf("%s_%08X.pnach", serial, crc)
}

// Bytes returns the file's text. Numbers are bare hex: PCSX2 takes no 0x.
func (f File) Bytes() []byte {
	var out []byte
	if f.Title != "" {
		out = fmt.Appendf(out, "gametitle=%s\n", oneLine(f.Title))
	}
	out = appendComment(out, f.Comment)
	for _, p := range f.Patches {
		if p.Comment != "" && len(out) > 0 {
			out = append(out, '\n')
		}
		out = appendComment(out, p.Comment)
		if p.Copy.Len() > 0 { // the cheat devices' code 5, which takes two lines
			out = fmt.Appendf(out, "patch=%d,EE,5%07X,extended,%08X\npatch=%[1]d,EE,%08[4]X,extended,00000000\n", p.When, p.Copy.Start, p.Copy.Len(), p.Address)
		}
		for address, data := p.Address, p.Bytes; len(data) > 0; {
			// Each line is one store, which has to be aligned.
			unit, size, value := "byte", 1, uint32(data[0])
			if address%4 == 0 && len(data) >= 4 {
				unit, size, value = "word", 4, binary.LittleEndian.Uint32(data)
			} else if address%2 == 0 && len(data) >= 2 {
				unit, size, value = "short", 2, uint32(binary.LittleEndian.Uint16(data))
			}
			out = fmt.Appendf(out, "patch=%d,EE,%08X,%s,%08X\n", p.When, address, unit, value)
			address, data = address+uint32(size), data[size:]
		}
	}
	return out
}

func appendComment(out []byte, comment string) []byte {
	for line := range strings.Lines(comment) {
		out = fmt.Appendf(out, "%s\n", strings.TrimSpace("// "+oneLine(line)))
	}
	return out
}

// oneLine keeps text from starting a line of its own, which PCSX2 would obey.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsControl), " ")
}
