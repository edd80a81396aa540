package plan

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"romgraft/internal/diag"
	"romgraft/internal/format/mdrom"
	"romgraft/internal/image"
	"romgraft/internal/isa"
	"romgraft/internal/notation"
)

// Owner names the mods that an edit belongs to.
func (e Edit) Owner() string { return strings.Join(e.Owners, ", ") }

func (p *planner) checkOverlaps() {
	slices.SortStableFunc(p.Edits, func(a, b Edit) int { return cmp.Compare(a.Offset, b.Offset) })
	var reaching Edit // the one that reaches furthest so far
	for _, edit := range p.Edits {
		end, reach := edit.Offset+int64(len(edit.New)), reaching.Offset+int64(len(reaching.New))
		onlyChecksum := p.Image.Platform == image.MegaDrive && edit.Offset >= mdrom.ChecksumAt && min(end, reach) <= mdrom.ChecksumAt+2
		if edit.Offset < reach && !onlyChecksum {
			p.Messages.Add(diag.Errorf("the edits of %s and %s overlap at $%06X", reaching.Owner(), edit.Owner(), edit.Address).At(edit.Pos).
				Notef("%s changes %v (%v)", reaching.Owner(), reaching.Range(), reaching.Pos).
				Notef("%s changes %v (%v)", edit.Owner(), edit.Range(), edit.Pos).
				Nextf("build without one of them, or make both hooks of the very same site, which nest"))
		}
		if end > reach {
			reaching = edit
		}
	}
}

// checkEntries refuses a hook if the game's code, or a mod's, can arrive inside its site.
func (p *planner) checkEntries() {
	hooks := slices.DeleteFunc(slices.Clone(p.Edits), func(e Edit) bool { return e.Kind != Hook })
	for _, hook := range hooks {
		space, _ := p.Image.Space(hook.File)
		code, _ := space.Around(hook.Address)
		for _, address := range code.Entries(hook.Range()) {
			// A branch that a patch replaces is gone. One that a hook moves is found below, if it still runs.
			if edit := p.editAt(space.Offset(address)); edit == nil {
				p.Messages.Add(landsInside("the game's", lineAt(code, address), hook).At(hook.Pos).
					Nextf("end the site where that branch lands, or start it there"))
			}
		}
	}
	for _, edit := range p.Edits {
		space, _ := p.Image.Space(edit.File)
		for address, in := range instructions(space.CPU, edit) {
			to, goes := in.Destination()
			if hook := p.editAt(space.Offset(to.Address)); goes && hook != nil && hook.Kind == Hook && to.Address != hook.Address {
				line := lineAt(isa.Code{CPU: space.CPU, Bytes: edit.New, Address: edit.Address}, address)
				p.Messages.Add(landsInside(edit.Owner()+"'s", line, *hook).At(edit.Pos).
					Nextf("go to the site's start or end, or build without one of the mods"))
			}
		}
	}
}

// checkSealed refuses a patch if a branch from outside lands inside it, unless it leaves all from there on as it was.
func (p *planner) checkSealed(edit Edit, l location) {
	for _, start := range l.addresses {
		code, _ := l.space.Around(start)
		for _, address := range code.Entries(notation.Span(start, len(edit.New))) {
			branch, _ := code.CPU.Decode(code.From(address), address)
			to, _ := branch.Destination()
			if !bytes.HasPrefix(code.From(to.Address), edit.New[to.Address-start:]) {
				p.Messages.Add(diag.Errorf("the game's branch at $%06X lands on code that %s changes", address, edit.Owner()).At(edit.Pos).
					Notef("%v", lineAt(code, address)).Nextf("build with --without %s, and tell the pack's author", edit.Owner()))
			}
		}
	}
}

// checkRelocations refuses to change a word that the loader fills in afterwards.
func (p *planner) checkRelocations(edit Edit, l location) {
	const word = 4
	for _, start := range l.addresses {
		old, _ := l.space.Read(notation.Span(start, len(edit.New)))
		for i := 0; l.space.Program != nil && i < len(old); i++ {
			if r, ok := l.space.Program.RelocationAt((start + uint32(i)) &^ (word - 1)); ok && (old[i] != edit.New[i] || edit.Kind == Hook) {
				p.Messages.Add(diag.Errorf("%s changes the word at $%06X, which the loader relocates", edit.Owner(), r.Site).At(edit.Pos).
					Nextf("leave that word as it is, and change those around it"))
				return
			}
		}
	}
}

func landsInside(whose string, branch isa.Line, hook Edit) *diag.Message {
	return diag.Errorf("%s branch at $%06X lands inside %v, which %s hooks", whose, branch.Address, hook.Range(), hook.Owner()).Notef("%v", branch)
}

// editAt returns the edit that covers an offset, once the edits are sorted.
func (p *Plan) editAt(offset int64) *Edit {
	i, _ := slices.BinarySearchFunc(p.Edits, offset+1, func(e Edit, offset int64) int { return cmp.Compare(e.Offset, offset) })
	if i > 0 && offset < p.Edits[i-1].Offset+int64(len(p.Edits[i-1].New)) {
		return &p.Edits[i-1]
	}
	return nil
}

// Differences returns the edits that only one of two plans has.
func Differences(a, b *Plan) (edits []Edit) {
	for _, sides := range [][2]*Plan{{a, b}, {b, a}} {
		for _, edit := range sides[0].Edits {
			if other := sides[1].editAt(edit.Offset); other == nil || other.Offset != edit.Offset || !bytes.Equal(other.New, edit.New) {
				edits = append(edits, edit)
			}
		}
	}
	return edits
}

// Hazards returns the addresses at which a console cannot be moved from one
// build to the other: inside code that differs. The start of a site is safe.
func Hazards(a, b *Plan) (hazards []notation.Range) {
	for _, edit := range Differences(a, b) {
		inside := edit.Range()
		if edit.Kind != Free {
			inside.Start++
		}
		if edit.HasCode() {
			hazards = append(hazards, inside)
		}
	}
	return hazards
}
