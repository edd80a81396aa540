package plan

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/cpu/isa"
	"romgraft/internal/image"
	"romgraft/internal/mod/pack"
)

// checkSymbolGuards tests the guard of each guarded symbol that a step's code names.
func (p *planner) checkSymbolGuards(linker *Linker) {
	for _, name := range slices.Sorted(maps.Keys(linker.used)) {
		if guard := p.Release.SymbolGuards[name]; guard != nil {
			p.requireGuard(guard, linker.Mod.Name)
		}
		if _, named := linker.symbols[name]; !named {
			p.Messages.Add(p.Release.SharedName(name).At(diag.Pos{File: linker.code.Path()}))
		}
	}
}

// destination is an address to which a mod's code jumps, branches or calls.
type destination struct {
	space   *image.Space
	address uint32
	linker  *Linker
	pos     diag.Pos
}

// checkDestinations refuses new code that goes to a place in the game whose contents are not known. On the release's own dump,
// the digest shows that every byte is as expected. On a derivative, only guarded bytes are known.
func (p *planner) checkDestinations() {
	guarded, seen := map[*image.Space]rangeSet{}, map[destination]bool{}
	for _, to := range p.destinations() {
		_, inImage := to.space.Around(to.address)
		isMain, place := to.space == p.main, destination{space: to.space, address: to.address}
		isNew := (inImage || to.space.Program != nil) && p.editAt(to.space.File, to.space.Offset(to.address)) != nil
		mod := to.linker.Mod.Name
		if b := p.baseIn(to.space, notation.Span(to.address, 1), mod); b != nil && inImage && !isNew && !p.returnsFromHook(to) {
			p.Messages.Add(b.explain(diag.Errorf("%s goes to $%06X, which %s has changed", mod, to.address, b.mod).At(to.pos), mod))
			continue
		}
		if seen[place] || isNew || isMain && (p.inExpansion(to.address) || p.isRAM(to.address)) {
			continue
		}
		seen[place] = true
		if _, done := guarded[to.space]; !done && !p.Exact {
			guarded[to.space] = p.guardedCode(to.space)
		}
		switch {
		case guarded[to.space].covers(notation.Span(to.address, 1)) || to.linker.fromProgram[place]: // A symbol table moves with its code.
		case !inImage && isMain && p.rules.Overlays && p.Exact: // An overlay may be loaded there.
		case !holdsCode(to.space, to.address):
			p.refuseDestination(to, "where the image has no code").Commandf("check the address with `romgraft dis`").Pagef("check the address")
		case !p.Exact:
			p.refuseUnguarded(to)
		}
	}
}

// destinations returns where the mods' code in the main program and in overlays jumps, branches and calls. A routine also counts if the code
// only loads its address or names its symbol, because the code may then call it through a register.
func (p *planner) destinations() (found []destination) {
	codeMap := p.main.Map()
	for _, edit := range p.Edits {
		if space, _ := p.Image.Space(edit.File); space != p.main && !space.IsOverlay() || edit.linker == nil {
			continue
		}
		for address, in := range instructions(p.main.CPU, edit) {
			space := p.spaceOfTarget(edit, address)
			for _, to := range in.References {
				if space != nil && (to.Transfers() || space == p.main && to.Use == isa.Mentions && !to.MayBeNumber && codeMap.MayBeCode(to.Address)) {
					found = append(found, destination{space, to.Address, edit.linker, edit.posAt(address)})
				}
			}
		}
	}
	var linkers []*Linker
	for _, mod := range p.Mods {
		linkers = append(linkers, p.linkers[mod.Name]...)
	}
	for _, linker := range linkers {
		for _, name := range slices.Sorted(maps.Keys(linker.used)) {
			if address, ok := p.Release.Symbols[name]; ok && linker.used[name] == inBlock && p.Release.FileOfSymbol[name] == "" && codeMap.MayBeCode(address) {
				found = append(found, destination{p.main, address, linker, diag.Pos{File: linker.code.Path()}})
			}
		}
	}
	return found
}

// guardedCode returns the addresses that are known to be as expected in this image: the sites and symbols whose guards hold,
// the instruction after each, and the targets of their instructions.
func (p *planner) guardedCode(space *image.Space) rangeSet {
	sites := slices.Concat(pack.Sorted(p.Release.Sites), pack.Sorted(p.Release.SymbolGuards), p.Release.Probes)
	var spans []notation.Range
	for _, site := range sites {
		if l, failed := p.checkGuard(site); failed == nil && l.space == space {
			for _, address := range l.addresses {
				spans = append(spans, notation.Span(address, site.Guard.Size))
			}
		}
	}
	if space == p.main {
		spans = append(spans, p.expected...)
	}
	for _, edit := range p.Edits {
		if edit.File == space.File && (edit.Kind == Hook || edit.Kind == Patch) {
			spans = append(spans, edit.Range())
		}
	}
	var guarded []notation.Range
	for _, span := range spans {
		guarded = append(guarded, notation.Span(span.Start, span.Len()+1))
		code, _ := space.Around(span.Start)
		for _, in := range code.Run(span.Start, span.End) {
			for _, to := range in.References {
				if to.Use != "" {
					guarded = append(guarded, notation.Span(to.Address, 1))
				}
			}
		}
	}
	return rangesOf(guarded...)
}

// inExpansion reports whether an address lies in a block that was placed beyond the end of the clean ROM.
func (p *planner) inExpansion(address uint32) bool {
	return p.Image.Growth(p.Release.Expand).Has(address) && p.editAt(p.main.File, p.main.Offset(address)) != nil
}

// isRAM reports whether an address lies in memory that the image does not fill, so that no guard can tell what it holds.
func (p *planner) isRAM(address uint32) bool {
	return p.rules.OnlyRAM.Has(address) || rangesOf(p.Release.RAM...).covers(notation.Span(address, 1))
}

// holdsCode reports whether there is a valid instruction at an address. A long run of zeros decodes as instructions, but is
// filler.
func holdsCode(space *image.Space, address uint32) bool {
	const longBlank = 256
	code, ok := space.Around(address)
	if !ok || address%uint32(len(space.CPU.Nop())) != 0 {
		return false
	}
	_, valid := space.CPU.Decode(code.From(address), address)
	return valid && !bytes.HasPrefix(code.From(address), make([]byte, longBlank))
}

func (p *planner) refuseDestination(to destination, why string) *diag.Message {
	m := diag.Errorf("%s goes to %s, %s", to.linker.Mod.Name, p.nameOf(to), why).At(to.pos)
	p.Messages.Add(m)
	return m
}

func (p *planner) refuseUnguarded(to destination) {
	name, file := cmp.Or(p.symbolAt(to), "Routine"), ""
	if to.space != p.main {
		file = fmt.Sprintf(", file = %q", to.space.File)
	}
	m := p.refuseDestination(to, "which has no guard").
		Notef("this is not the known dump of %s, so the code there may have moved or changed", p.Release.Name).Nextf("start from a clean dump")
	if mod := to.linker.Mod.Name; !slices.Contains(p.Release.Always, mod) {
		p.suggestWithout(m, mod)
	}
	m.Nextf("or guard it in the pack, with the first bytes that the clean dump has there:\n"+
		"        [release.%s.symbols]\n        %s = { at = 0x%X%s, bytes = \"...\" }", tomlKey(p.Release.Name), name, to.address, file)
}

// symbolAt returns the first of the release's symbols for an address, or "".
func (p *planner) symbolAt(to destination) string {
	for _, name := range slices.Sorted(maps.Keys(p.Release.Symbols)) {
		if space, _ := p.Image.Space(p.Release.FileOfSymbol[name]); p.Release.Symbols[name] == to.address && space == to.space {
			return name
		}
	}
	return ""
}

func (p *planner) nameOf(to destination) string {
	text := fmt.Sprintf("$%06X", to.address)
	if name := p.symbolAt(to); name != "" {
		text = name + " at " + text
	}
	if to.space != p.main {
		text += " of " + to.space.File
	}
	return text
}
