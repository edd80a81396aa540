package view

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/cpu/isa"
	"romgraft/internal/image"
	"romgraft/internal/image/listing"
)

// Listing returns the listings of a file, with the names that the pack gives to its addresses.
func (v *View) Listing(space *image.Space) *listing.Listing {
	own := maps.Clone(v.Symbols)
	maps.DeleteFunc(own, func(name string, _ uint32) bool {
		_, file := v.Target.SiteAt(name)
		in, err := v.Space(file)
		return err != nil || in != space
	})
	return listing.New(v.Platform, space, namesByAddress(own))
}

// Source returns a whole program as a source that assembles to the same bytes.
func (v *View) Source(file string) ([]byte, error) {
	space, err := v.Space(file)
	if err != nil {
		return nil, err
	}
	if v.ROM == nil && space.Program == nil {
		return nil, diag.Errorf("%s is neither an executable nor an overlay", space.File).
			Commandf("`romgraft disc ls` shows what each file is; for plain code, extract the file and use --raw").Pagef("choose a file that is a program")
	}
	return v.Listing(space).Source(filepath.Base(cmp.Or(strings.Trim(space.File, "/"), v.Path)))
}

// Block is the code at one place.
type Block struct {
	Where   string `json:"where"`
	Address uint32 `json:"address"` // of the place
	// Function is set if the lines are the whole function around the place.
	Function *listing.Function `json:"function,omitempty"`
	Lines    []isa.Line        `json:"lines"`
}

// Disassemble lists count lines of code from a place. With a count of 0 it lists the whole of a range, of a site, or of the
// function around any other place; where there is no function, a screenful.
func (v *View) Disassemble(file, where string, count int) (Block, error) {
	at, err := v.Resolve(file, where)
	if err != nil {
		return Block{}, err
	}
	code, err := at.Code()
	if err != nil {
		return Block{}, err
	}
	block := Block{Where: where, Address: at.Address}
	_, notRange := notation.ParseRange(where)
	_, isPacks := v.Symbols[where]
	if count == 0 && notRange != nil && (!isPacks || at.Size == 0) && (v.ROM != nil || at.Space.Program != nil) {
		block.Function, block.Lines = v.Listing(at.Space).FunctionAround(at.Address, v.Style(at.Space))
	}
	if block.Function == nil {
		block.Lines = v.linesFrom(at, code, count, notRange == nil)
	}
	return block, nil
}

// linesFrom reads the bytes at a place as instructions, whatever the map says of them.
func (v *View) linesFrom(at Place, code []byte, count int, isRange bool) (lines []isa.Line) {
	const screenful, longestFunction = 20, 2000 // in lines
	limit, whole := cmp.Or(count, screenful), count == 0 && at.Size > 0
	if whole && isRange {
		limit = at.Size
	} else if whole {
		limit = longestFunction
	}
	for line := range isa.Lines(at.Space.CPU, code, at.Address, v.Style(at.Space)) {
		if len(lines) == limit || whole && int(line.Address-at.Address) >= at.Size {
			break
		}
		lines = append(lines, line)
	}
	if whole && at.Space.Program != nil {
		lines = withoutPadding(lines)
	}
	return lines
}

// withoutPadding drops the zero words after a function. It keeps the first, which may be a delay slot.
func withoutPadding(lines []isa.Line) []isa.Line {
	isZero := func(line isa.Line) bool { return !slices.ContainsFunc(line.Bytes, func(b byte) bool { return b != 0 }) }
	for len(lines) > 2 && isZero(lines[len(lines)-1]) && isZero(lines[len(lines)-2]) {
		lines = lines[:len(lines)-1]
	}
	return lines
}
