package disc

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/format/demangle"
)

// Symbol is a name for an address.
type Symbol struct {
	demangle.Name
	Mangled string // as the file and relocations spell it
	Address uint32
	Size    uint32 // 0 if unknown
}

func (p *Program) addSymbol(name string, address, size uint32) {
	p.Symbols = append(p.Symbols, Symbol{demangle.Parse(name), name, address, size})
}

// sortSymbols sorts by address. Among the names of one address, the one with a size comes first, because the others are usually
// markers that the linker added.
func (p *Program) sortSymbols() {
	slices.SortFunc(p.Symbols, func(a, b Symbol) int {
		if a.Address != b.Address {
			return cmp.Compare(a.Address, b.Address)
		}
		return cmp.Or(cmp.Compare(b.Size, a.Size), strings.Compare(b.Mangled, a.Mangled))
	})
	p.Symbols = slices.CompactFunc(p.Symbols, func(a, b Symbol) bool { return a.Address == b.Address && a.Mangled == b.Mangled })
}

// Lookup returns every symbol that a name may mean. A match of the mangled name or the signature takes precedence over one of
// the qualified name, and that over one of the short name.
func (p *Program) Lookup(name string) []Symbol {
	var exact, qualified, short []Symbol
	for _, s := range p.Symbols {
		switch name {
		case s.Mangled, s.Signature:
			exact = append(exact, s)
		case s.Qualified:
			qualified = append(qualified, s)
		case s.Short:
			short = append(short, s)
		default: // a name that could not be demangled, or one given without its outer scopes
			if rest, ok := strings.CutPrefix(s.Mangled, name); ok && strings.HasPrefix(rest, "__") && s.Short == s.Mangled {
				short = append(short, s)
			} else if rest, ok := strings.CutSuffix(s.Qualified, name); ok && strings.HasSuffix(rest, "::") {
				short = append(short, s)
			}
		}
	}
	switch {
	case exact != nil:
		return exact
	case qualified != nil:
		return qualified
	}
	return short
}

// Resolve returns the one symbol that a name means, or an error that offers the candidates.
func (p *Program) Resolve(name string) (Symbol, error) {
	const mostListed = 20
	found := p.Lookup(name)
	if len(found) == 0 {
		m := diag.Errorf("%v has no symbol %s", p.Node, name)
		names := make([]string, len(p.Symbols))
		for i, s := range p.Symbols {
			names[i] = s.Short
		}
		if near := diag.Nearest(name, slices.Values(names)); near != "" {
			return Symbol{}, m.Nextf("did you mean %s?", near)
		}
		return Symbol{}, m.Commandf("give an address, or search with `romgraft symbols IMAGE PATTERN`").Pagef("give an address")
	}
	if found[0].Address == found[len(found)-1].Address {
		return found[0], nil
	}
	m := diag.Errorf("%s names %d places in %v", name, len(found), p.Node)
	for _, s := range found[:min(len(found), mostListed)] {
		m = m.Notef("0x%06X  %s  %s", s.Address, s.Mangled, s.Signature)
	}
	return Symbol{}, m.Nextf("give the address or the full name of one")
}

// SymbolAt returns the best name for exactly this address.
func (p *Program) SymbolAt(address uint32) (Symbol, bool) {
	i := sort.Search(len(p.Symbols), func(i int) bool { return p.Symbols[i].Address >= address })
	if i == len(p.Symbols) || p.Symbols[i].Address != address {
		return Symbol{}, false
	}
	return p.Symbols[i], true
}

// SymbolBefore returns the nearest symbol at or before an address in the same segment, unless its size ends
// it sooner. Where there are no sizes, the address may belong to a later function that has no name.
func (p *Program) SymbolBefore(address uint32) (Symbol, bool) {
	i := sort.Search(len(p.Symbols), func(i int) bool { return p.Symbols[i].Address > address })
	if i == 0 {
		return Symbol{}, false
	}
	s, _ := p.SymbolAt(p.Symbols[i-1].Address)
	near := s.Size == 0 || address-s.Address < s.Size
	for _, segment := range p.Segments {
		if start := segment.Range.Start; near && s.Address >= start && address-start < segment.MemorySize {
			return s, true
		}
	}
	return Symbol{}, false
}
