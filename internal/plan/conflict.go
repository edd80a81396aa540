package plan

import (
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

// Hazards returns the addresses at which a console cannot be moved to another
// build: inside changed code, where the other has no instruction or a different one.
func (e Edit) Hazards() notation.Range {
	hazards := e.Range()
	if !e.HasCode() {
		return notation.Range{}
	} else if e.Kind != Free {
		hazards.Start++
	}
	return hazards
}
