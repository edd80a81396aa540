package view

import (
	"cmp"
	"maps"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/cpu/isa"
	"romgraft/internal/format/demangle"
	"romgraft/internal/image"
	"romgraft/internal/image/loader"
)

// Place is an address that a user has given as a number, a range or a name.
type Place struct {
	Space   *image.Space
	Address uint32
	Size    int // of a site, a range or a function; 0 if it has none
}

// Resolve reads an address, a range, or a name with an offset. On a disc, a name
// that the boot executable lacks is looked for in the other programs, and FILE:PLACE is a place in that file.
func (v *View) Resolve(file, where string) (Place, error) {
	if path, rest, ok := strings.Cut(where, ":"); ok && v.Tree != nil && strings.Contains(path, ".") && !strings.HasPrefix(rest, ":") {
		file, where = path, rest
	}
	space, err := v.Space(file)
	if err != nil {
		return Place{}, err
	}
	if span, err := notation.ParseRange(where); err == nil {
		return Place{space, span.Start, span.Len()}, nil
	}
	parsed, err := notation.ParsePlace(where)
	if err != nil || parsed.Name == "" {
		return Place{Space: space, Address: uint32(parsed.Offset)}, err
	}
	found, err := v.named(space, parsed.Name)
	if err != nil && file == "" && (space.Program == nil || space.Program.Lookup(parsed.Name) == nil) {
		others, _ := v.Programs() // the first error says more
		for _, other := range others {
			if _, ok := other.Symbol(parsed.Name); ok {
				found, err = v.named(other, parsed.Name)
				break
			}
		}
	}
	found.Address += uint32(parsed.Offset)
	if parsed.Offset != 0 {
		found.Size = 0
	}
	return found, err
}

func (v *View) named(space *image.Space, name string) (Place, error) {
	if _, ok := v.Symbols[name]; !ok && v.Target != nil {
		if shared := v.Target.Release.SharedName(name); shared != nil {
			return Place{}, shared
		}
		name = v.Target.Release.SymbolName(name)
	}
	if address, ok := v.Symbols[name]; ok {
		size, file := v.Target.SiteAt(name)
		space, err := v.Space(cmp.Or(v.LabelFiles[name], file))
		return Place{space, address, size}, err
	}
	if space.Program != nil {
		function, err := space.Function(name)
		return Place{space, function.Start, function.Len()}, err
	}
	m := diag.Errorf("there is no symbol or site %s", name).Suggest(name, maps.Keys(v.Symbols))
	return Place{}, m.Commandf("give an address as 0x1A2C, or name the pack with --pack").Pagef("give an address, such as 0x1A2C")
}

// Style returns a style for listings of a space that shows names in place of addresses.
func (v *View) Style(space *image.Space) isa.Style {
	return isa.Style{Names: SpaceNamer(space, Namer(v.Symbols)), Relocated: Imports(space)}
}

// Imports returns the name that the loader looks up for a word of a program, or "". It is nil for any other file.
func Imports(space *image.Space) func(address uint32) string {
	if space.Program == nil {
		return nil
	}
	return func(address uint32) string {
		if r, ok := space.Program.RelocationAt(address); ok && r.Symbol != "" {
			return demangle.Parse(r.Symbol).Qualified
		}
		return ""
	}
}

// Code returns the bytes from a place to the end of its segment.
func (p Place) Code() ([]byte, error) {
	code, ok := p.Space.Around(p.Address)
	if !ok {
		return nil, diag.Errorf("$%06X lies outside %s, which has %s", p.Address, cmp.Or(p.Space.File, "the image"), p.Space.Extent()).Nextf("check the address")
	}
	return code.From(p.Address), nil
}

// Runnable resolves one address of the main program or of an overlay. Only a site has a length.
func (v *View) Runnable(file, where string) (Place, error) {
	if span, err := notation.ParseRange(where); err == nil {
		return Place{}, diag.Errorf("%s is a range, where one address is needed", where).Nextf("give one, such as 0x%X", span.Start)
	}
	at, err := v.Resolve(file, where)
	if main, _ := v.Space(""); err == nil && at.Space != main && !at.Space.IsOverlay() {
		err = diag.Errorf("%s lies in %s, and only the boot executable and overlays can be run", where, at.Space.File).Nextf("choose a routine of one of those")
	}
	if _, isPacks := v.Symbols[where]; !isPacks {
		at.Size = 0
	}
	return at, err
}

// Span is Runnable for a place in memory. A place in an overlay needs the overlay to be loaded.
func (v *View) Span(where string) (notation.Range, error) { return v.SpanIn("", where) }

// SpanIn is Span for a place whose number counts in a file.
func (v *View) SpanIn(file, where string) (notation.Range, error) {
	at, err := v.Runnable(file, where)
	if main, _ := v.Space(""); err != nil || at.Space == main {
		return notation.Span(at.Address, at.Size), err
	}
	base, isLoaded := loader.BaseOf(v.Loaded, at.Space.File)
	if !isLoaded {
		err = diag.Errorf("%s lies in %s, which is not loaded", where, at.Space.File).Nextf("add overlays = { %q } to the proof", at.Space.File)
	}
	return notation.Span(base+at.Address, at.Size), err
}
