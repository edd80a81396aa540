package source

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/cpu/asm"
	"romgraft/internal/format/patch/stream"
	"romgraft/internal/image"
	"romgraft/internal/image/disc"
	"romgraft/internal/mod/pack"
	"romgraft/internal/mod/plan"
)

// This file has the writes that a source places itself, with org. They say nothing of what they replace, so the release's digest is
// their guard.

// output is the writes to one file.
type output struct {
	space  *image.Space // nil for a file that the disc lacks
	file   *asm.File    // as it is first opened; nil if the source only gives addresses of the main program
	writes []*asm.Section
}

// beginWrite is called for each org. Its labels are addresses of the program that it writes to, unless the source has chosen a
// load address for an overlay by giving it a header size.
func (u *unit) beginWrite(s *asm.Statement, section *asm.Section) {
	u.refuseInBlock(s)
	if space := u.spaceOf(section.File); space != nil && (!space.IsOverlay() || section.Offset() == int64(section.Range().Start)) {
		section.MoveTo(u.linker.ModuleOf(space))
	}
}

// Pass implements plan.Code. The writes are declared after the source is read, since a later one may replace an earlier one.
func (u *unit) Pass() (settled bool) {
	settled = u.Unit.Pass()
	u.ofWrites, u.wholeFiles = nil, nil
	for _, o := range u.outputs() {
		if o.isWhole() {
			u.wholeFiles = append(u.wholeFiles, o)
			continue
		}
		for _, section := range o.writes {
			u.tell(u.declareWrite(o.space, section), section.Pos)
		}
	}
	return settled
}

// tell adds a message, unless it is nil or the pass has it already.
func (u *unit) tell(m *diag.Message, pos diag.Pos) {
	if m != nil && !slices.ContainsFunc(u.ofWrites, func(earlier *diag.Message) bool { return earlier.Text == m.Text }) {
		u.ofWrites = append(u.ofWrites, m.At(pos))
	}
}

// outputs groups the writes of the last pass by file.
func (u *unit) outputs() (outputs []*output) {
	for _, section := range u.Writes() {
		file, space := section.File, u.spaceOf(section.File)
		i := slices.IndexFunc(outputs, func(o *output) bool {
			return o.space == space && (space != nil || strings.EqualFold(o.file.Name, file.Name))
		})
		switch {
		case i >= 0:
			outputs[i].writes = append(outputs[i].writes, section)
		case space == nil && namesRelease(file) && serialIn(file.From) != serialIn(u.spaceOf(nil).File):
			u.tell(diag.Errorf("%s is written for another release: it opens %s, and this disc starts %s", u.linker.Mod.Name, file.From, u.spaceOf(nil).File).
				Nextf("build it on that release's disc; if its addresses do suit this one, change the name after .open"), file.Pos)
		case space == nil && file.From != "":
			u.tell(diag.Errorf("the image has no file %s", file.From).Commandf("end the name with a path that `romgraft disc ls` shows").
				Pagef("end the name with the path of a file on the disc"), file.Pos)
		default:
			outputs = append(outputs, &output{space, file, []*asm.Section{section}})
		}
	}
	return outputs
}

// isWhole reports whether the output is a new file, and not edits of the old one. It is if the source creates the file, makes a
// file of data longer, or rewrites the headers that say where a program is loaded.
func (o *output) isWhole() bool {
	if o.file == nil || o.file.From == "" {
		return o.file != nil
	}
	return slices.ContainsFunc(o.writes, func(section *asm.Section) bool {
		_, isLoaded := addressesOf(o.space, section)
		offset := section.Offset()
		return !isLoaded && offset >= 0 && (o.space.Program == nil || len(o.space.Segments) > 0 && offset < int64(o.space.Segments[0].Offset))
	})
}

// Finish implements plan.Collector. It adds the whole files, once all addresses are final.
func (u *unit) Finish(e *plan.Editor) error {
	for _, o := range u.wholeFiles {
		name, old := strings.ReplaceAll(o.file.Name, `\`, "/"), []byte(nil)
		if o.space != nil {
			name = o.space.File
		}
		if o.file.From != "" {
			old = o.space.Data
		}
		data, err := asm.Apply(old, o.writes)
		if err == nil {
			err = e.ReplaceFile(plan.Replacement{File: name, Source: u.path, Content: stream.Of(data), Pos: o.file.Pos}, nil)
		}
		if err != nil {
			return diag.Place(err, o.file.Pos)
		}
		if old != nil && o.space.Program != nil {
			e.Notify(diag.Noticef("%s rewrites the headers of %s, so it replaces the whole file, and its code is not checked", e.Mod.Name, name).
				At(o.file.Pos).Nextf("to have it checked, and to build it with other mods, give the release an expand and put new code into .free"))
		}
	}
	return nil
}

// declareWrite makes a block of a write, and returns what has to be said about it.
func (u *unit) declareWrite(space *image.Space, section *asm.Section) (m *diag.Message) {
	target := u.linker.Target()
	main := u.spaceOf(nil)
	assurance, err := u.linker.AssuranceOf(space)
	place, isLoaded := addressesOf(space, section)
	old, _ := space.Read(place)
	// The planner moves a block's section to its site, so it gets a copy.
	block := section.Detached()
	switch offset := section.Offset(); {
	case !isLoaded && (space != main || section.File != nil && offset >= 0 && offset < int64(len(space.Data))):
		return diag.Errorf("these bytes go to offset 0x%X of %s, outside the part that is loaded at %s", offset, space.File, space.Extent()).
			Nextf("check the address and the header size; for new code, give the release an expand and use .free")
	case !isLoaded:
		b := u.linker.Begin(plan.Free, block, section.Pos)
		b.Pin(section.Range().Start)
		b.Closed = true
		return nil
	case err != nil:
		return diag.Place(err, section.Pos)[0]
	case assurance == plan.Suspect:
		return diag.Errorf("%s writes with org, which is safe only on the known dump of %s", u.linker.Mod.Name, target.Release.Name).
			Notef("the release's digest is the only guard of such a write, and this image has another").Nextf("start from a clean dump").
			Nextf("or write each as .patch ADDRESS, with the bytes of the clean dump after .expect")
	case space.Program != nil && place != section.Range() && section.File.HeaderSize != 0 && slices.ContainsFunc(block.Spans, isCode):
		m = diag.Warnf("%s has code for other addresses than %s gives to its place", u.linker.Mod.Name, space.File).
			Notef("the code for $%06X lies at $%06X", section.Range().Start, place.Start).
			Nextf("unless the game copies it there, correct the header size: it is 0x%X", int64(place.Start)-offset)
	}
	if assurance == plan.Unchecked {
		u.tell(diag.Noticef("the release's digest covers only %s, so nothing has checked the bytes that %s replaces in %s", main.File, u.linker.Mod.Name, space.File).
			Nextf("to check them, give the release a site for each, and write there with .patch"), section.Pos)
	}
	u.tell(u.doubtRelease(), section.Pos)
	if space != main && space.Program == nil { // Nothing says where the game loads such a file, so the planner cannot follow its code.
		block.Spans = asm.SpansOf(nil, len(block.Bytes))
	}
	b := u.linker.Begin(plan.Patch, block, section.Pos)
	b.SetSite(&pack.Site{
		File: space.File, At: &notation.Place{Offset: int64(place.Start)}, Pos: section.Pos,
		Guard: pack.Guard{Patterns: []*notation.Pattern{new(notation.Exactly(old))}, Size: len(old)},
	})
	b.Closed = true
	return m
}

// doubtRelease returns a notice if nothing says which of a pack's releases a write is meant for. Each of them would pass its own digest.
func (u *unit) doubtRelease() *diag.Message {
	target, releases := u.linker.Target(), 0
	for _, release := range target.Pack.Releases {
		if !release.StandIn {
			releases++
		}
	}
	if releases < 2 || len(u.linker.Mod.Releases) > 0 || slices.ContainsFunc(u.Writes(), func(s *asm.Section) bool { return namesRelease(s.File) }) {
		return nil
	}
	return diag.Noticef("%s writes with org, and does not say that its addresses are those of %s", u.linker.Mod.Name, target.Release.Name).
		Nextf("the pack has %d releases, so give the mod those that it is written for: releases = [%q]", releases, target.Release.Name)
}

// namesRelease reports whether a source opens an executable by a name such as SLES_541.51, which only one release has.
func namesRelease(file *asm.File) bool {
	return file != nil && serialIn(file.From) != ""
}

// serialIn returns the serial that a file's name starts with, as in orig/SLES_541.51.bak, or "".
func serialIn(name string) string {
	name = path.Base(strings.ReplaceAll(name, `\`, "/"))
	return disc.Serial(name[:min(len(name), len("SLES_541.51"))])
}

func isCode(span asm.Span) bool { return span.Code }

// addressesOf returns the addresses that a file gives to the place of a section, and whether one segment has them all.
func addressesOf(space *image.Space, section *asm.Section) (notation.Range, bool) {
	if section.File == nil {
		_, ok := space.Read(section.Range())
		return section.Range(), ok
	}
	for _, segment := range space.Segments {
		if into := section.Offset() - int64(segment.Offset); into >= 0 && into+int64(len(section.Bytes)) <= int64(segment.Size) {
			return notation.Span(segment.Address+uint32(into), len(section.Bytes)), true
		}
	}
	return notation.Range{}, false
}

// spaceOf returns the file of the image that a source has opened, or nil. Without one, that is the main program. A name that the
// disc lacks, such as base.elf, means the main program too if the header size is that one's, unless it is another release's serial.
func (u *unit) spaceOf(file *asm.File) *image.Space {
	img := u.linker.Target().Image
	main, _ := img.Space("") // The planner has opened it.
	if file == nil {
		return main
	}
	space, isKnown := u.spaces[file.Name]
	if !isKnown {
		space = cmp.Or(findFile(img, file.From), findFile(img, file.Name))
	}
	mayBeMain := file.From != "" && (!namesRelease(file) || serialIn(main.File) == "" || serialIn(file.From) == serialIn(main.File))
	for _, segment := range main.Segments {
		if space == nil && mayBeMain && uint32(file.HeaderSize) == segment.Address-uint32(segment.Offset) {
			space = main
		}
	}
	u.spaces[file.Name] = space
	return space
}

// findFile looks for a file of a disc. Sources name files where their authors have extracted them, so it drops folders from the
// front of the name until the disc has the rest.
func findFile(img *image.Image, name string) *image.Space {
	for rest := strings.ReplaceAll(name, `\`, "/"); rest != ""; _, rest, _ = strings.Cut(rest, "/") {
		if space, err := img.Space(rest); err == nil {
			return space
		}
	}
	return nil
}
