package isa

import (
	"bufio"
	"fmt"
	"io"
	"iter"

	"romgraft/internal/notation"
)

// Line is one instruction, or a piece of data, in a listing.
type Line struct {
	Address uint32       `json:"address"`
	Bytes   notation.Hex `json:"bytes"`
	Label   string       `json:"label,omitempty"`
	Text    string       `json:"text"`
}

// Lines yields the listing of code, which lies at address.
func Lines(cpu CPU, code []byte, address uint32, style Style) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		for offset := 0; offset < len(code); {
			line := Line{Address: address + uint32(offset)}
			text, length := cpu.AppendText(nil, code[offset:], line.Address, style)
			if line.Bytes, line.Text = code[offset:offset+length], string(text); style.Names != nil {
				line.Label = style.Names(line.Address)
			}
			if offset += length; !yield(line) {
				return
			}
		}
	}
}

// bytesColumn is wide enough for the longest instruction.
const bytesColumn = 26

// String prints the line as WriteListing does.
func (l Line) String() string {
	return string(append(appendPrefix(nil, l.Address, l.Bytes), l.Text...))
}

func appendPrefix(out []byte, address uint32, code []byte) []byte {
	digits := []byte{byte(address >> 24), byte(address >> 16), byte(address >> 8), byte(address)}
	if digits[0] == 0 {
		digits = digits[1:]
	}
	out = append(appendHex(out, digits), ' ')
	end := len(out) + bytesColumn + 1
	for i := 0; i < len(code); i += 2 {
		out = appendHex(append(out, ' '), code[i:min(i+2, len(code))])
	}
	return append(out, "                            "[:max(2, end-len(out))]...)
}

func appendHex(out, data []byte) []byte {
	const digits = "0123456789ABCDEF"
	for _, b := range data {
		out = append(out, digits[b>>4], digits[b&15])
	}
	return out
}

// WriteListing lists all of code. With source, it writes text that assembles to the same bytes.
func WriteListing(w io.Writer, cpu CPU, code []byte, address uint32, source bool) error {
	out := bufio.NewWriterSize(w, 64<<10)
	if source {
		fmt.Fprintf(out, "\t%s\n", cpu.Origin(address))
	}
	var text []byte
	for offset, length := 0, 0; offset < len(code); offset += length {
		here := address + uint32(offset)
		text, length = cpu.AppendText(text[:0], code[offset:], here, Style{Exact: source})
		line := append(out.AvailableBuffer(), '\t')
		if !source {
			line = appendPrefix(line[:0], here, code[offset:offset+length])
		}
		if _, err := out.Write(append(append(line, text...), '\n')); err != nil {
			return err
		}
	}
	return out.Flush()
}
