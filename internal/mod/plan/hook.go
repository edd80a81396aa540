package plan

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/cpu/asm"
	"romgraft/internal/cpu/isa"
	"romgraft/internal/image"
)

// nesting connects a hook to the other hooks on its site. Zero means that there is no hook on that side.
//
// With the hooks a and b on one site, the site jumps to a. Where a has .displaced, it jumps to b. b runs the displaced
// instructions, and at its end jumps back to just after the .displaced of a, whose own end returns to the game.
type nesting struct {
	inner uint32 // where its .displaced goes: the body of the next
	outer uint32 // where its end goes: just past the .displaced of the one before
}

// chainsOf groups hooks by their site. Blocks come in the order of their mods' names, so each chain starts with the outermost
// hook.
func chainsOf(blocks []*Block) (chains [][]*Block) {
	type place struct {
		module asm.Module
		notation.Range
	}
	positions := map[place]int{}
	for _, b := range blocks {
		_, span, ok := b.siteRange()
		site := place{b.Section.Module, span}
		if !ok || b.Kind != Hook {
			continue
		}
		if _, seen := positions[site]; !seen {
			positions[site] = len(chains)
			chains = append(chains, nil)
		}
		chains[positions[site]] = append(chains[positions[site]], b)
	}
	return chains
}

// nestHooks nests the hooks that share a site, and reports whether that changed anything.
func nestHooks(linkers []*Linker) (changed bool) {
	nestings := map[*Block]nesting{}
	for _, chain := range chainsOf(blocksOf(linkers)) {
		for i, b := range chain[1:] {
			if outer := chain[i]; len(outer.displaced) > 0 {
				nestings[outer] = nesting{inner: b.Section.Range().Start, outer: nestings[outer].outer}
				nestings[b] = nesting{outer: outer.Section.Range().Start + uint32(outer.displaced[0])}
			}
		}
	}
	for _, linker := range linkers {
		old := linker.nesting
		linker.nesting = nil
		for _, b := range linker.blocks {
			linker.nesting = append(linker.nesting, nestings[b])
		}
		changed = changed || !slices.Equal(old, linker.nesting)
	}
	return changed
}

// hookEntry returns what a hooked site holds: a jump to body, padded with nop.
func hookEntry(cpu isa.CPU, site notation.Range, body uint32) []byte {
	jump := cpu.Jump(site.Start, body, site.Len())
	return append(jump, bytes.Repeat(cpu.Nop(), max(0, site.Len()-len(jump))/len(cpu.Nop()))...)
}

// checkWholeInstructions returns why a site cannot be moved out of the code around it, or nil. The caller puts the subject
// before the text.
func checkWholeInstructions(code isa.Code, site notation.Range) *diag.Message {
	if site.Start%uint32(len(code.CPU.Nop())) != 0 {
		return diag.Errorf("starts at $%06X, where no instruction can", site.Start).Commandf("check its address with `romgraft dis`").Pagef("check its address")
	}
	last, end, delayed := site.Start, site.Start, false
	for address, in := range code.Run(site.Start, site.End) {
		last, end, delayed = address, address+uint32(in.Len), in.Delayed
	}
	switch before := site.Start - uint32(len(code.CPU.Nop())); {
	case hasDelaySlot(code, before):
		return diag.Errorf("starts in the delay slot of a branch").Notef("%v", image.LineAt(code, before)).Nextf("start it at that branch, or after the slot")
	case delayed && end == site.End:
		return diag.Errorf("splits a branch from its delay slot").Notef("%v", image.LineAt(code, last)).Nextf("take in the next instruction too")
	case end < site.End:
		return diag.Errorf("holds no valid instruction at $%06X", end).Commandf("check its address with `romgraft dis`; for data, use .patch").
			Pagef("check its address; for data, use .patch")
	case end > site.End:
		return diag.Errorf("ends inside an instruction").Notef("%v", image.LineAt(code, last)).
			Nextf("make its guard %d bytes long", end-site.Start)
	}
	return nil
}

func hasDelaySlot(code isa.Code, address uint32) bool {
	for _, in := range code.Run(address, address+1) {
		return in.Delayed
	}
	return false
}

// checkHookSite reports whether a jump can replace the block's site. If not, it adds an error to the plan.
func (p *planner) checkHookSite(b *Block, l location) bool {
	code, site, _ := b.siteRange()
	m := cmp.Or(p.startsInsideInstruction(l.space, site.Start), checkWholeInstructions(code, site))
	_, jumpFits := code.CPU.Reach(site.Start, site.Len())
	switch {
	case m != nil:
	case l.space != p.main && !l.space.IsOverlay():
		m = diag.Errorf("lies in %s, and only the main executable and overlays have room for code", l.space.File).Nextf("use .patch")
	case len(l.addresses) > 1:
		m = diag.Errorf("has %d places", len(l.addresses)).Nextf("hook %s, %s and so on one by one", numberedName(b.site.Name, 0), numberedName(b.site.Name, 1))
	case !jumpFits:
		m = diag.Errorf("has %s, too few for a jump", notation.Count(site.Len(), "byte")).
			Nextf("take in the next instructions, up to at least %d bytes", len(code.CPU.Jump(0, 0, isa.AnyRoom)))
	default:
		return true
	}
	m.Text = fmt.Sprintf("%s cannot hook %s at %v: it %s", b.linker.Mod.Name, describeSite(b.site), site, m.Text)
	p.Messages.Add(m.At(b.Pos))
	return false
}

// recordChain adds the edit that makes a site jump to the outermost of its hooks.
func (p *planner) recordChain(chain []*Block) {
	first := chain[0]
	_, site, _ := first.siteRange()
	edit := Edit{
		Kind: Hook, Site: first.site.Name, File: first.site.File, Address: site.Start, Pos: first.Pos,
		New: hookEntry(first.linker.CPU, site, first.Section.Range().Start), Spans: []asm.Span{{Len: site.Len(), Code: true}},
	}
	edit.replaces, edit.addresses = site, []asm.Address{first.jumpAt(0, first.Section.Range().Start)}
	for _, b := range chain {
		edit.Owners = append(edit.Owners, b.linker.Mod.Name)
	}
	for _, b := range chain {
		if len(chain) > 1 && len(b.displaced) != 1 {
			p.Messages.Add(diag.Errorf("%s share %s at $%06X, and the hook of %s has %d .displaced",
				strings.Join(edit.Owners, " and "), describeSite(b.site), site.Start, b.linker.Mod.Name, len(b.displaced)).At(b.Pos).
				Nextf("give it exactly one, which is where the next hook runs; or build without one of the mods"))
		}
	}
	p.record(edit)
}
