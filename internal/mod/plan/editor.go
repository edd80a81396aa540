package plan

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/base/sparse"
	"romgraft/internal/cpu/asm"
	"romgraft/internal/image"
	"romgraft/internal/mod/pack"
)

// ErrReported stops a step whose failure is already among the plan's messages.
var ErrReported = errors.New("reported")

// Editor is the image as the steps of one mod see it. It takes writes only where a guard has held, and in free space.
type Editor struct {
	Mod  pack.Chosen
	Main *image.Space // the clean main program, to which addresses refer
	// Pos is where messages and reports say that the writes come from. It starts as the mod's place in the manifest.
	Pos diag.Pos

	planner *planner
	guarded rangeSet   // where the mod has shown what it expects
	sites   *siteIndex // made at the first write that is not yet guarded
	written sparse.Bytes
	blocks  rangeSet // what the mod has been given in free space
}

// NoteRepacked records that some of the mod's writes hold the game's own data, which a published patch may not carry.
func (e *Editor) NoteRepacked(r Repacked) { e.planner.Repacked = append(e.planner.Repacked, r) }

// runEditors lets every step make its writes. They come before any code is linked, so that code can use the names that they define.
func (p *planner) runEditors() {
	for _, mod := range p.Mods {
		p.labels[mod.Name] = map[string]uint32{}
		e := &Editor{Mod: mod, Main: p.main, Pos: mod.Pos, planner: p}
		if err := e.runSteps(); err != nil {
			p.failedMods = append(p.failedMods, mod.Mod)
			p.report(err)
		}
	}
	for _, finish := range p.collectors {
		p.report(finish())
	}
}

func (e *Editor) runSteps() error {
	for _, step := range stepsOf(e.Mod) {
		if err := step.Write(e); err != nil {
			return err
		}
	}
	e.record()
	return nil
}

func (p *planner) report(err error) {
	if !errors.Is(err, ErrReported) {
		p.Messages.Add(err)
	}
}

// Target returns the image, the pack and the release of the build.
func (e *Editor) Target() *Target { return e.planner.Target }

// Context returns the context of the build, which a step that may take long has to watch.
func (e *Editor) Context() context.Context { return e.planner.ctx }

// Output returns the writer for what a step prints.
func (e *Editor) Output() io.Writer { return e.planner.output }

// Files opens what the step may read. from is the step's own file.
func (e *Editor) Files(from pack.File) asm.Files { return modFiles{e.planner.Plan, e.Mod, from.Source} }

// Folder returns the folder that a path parameter names. A user may give any folder. One that a pack gives has to lie inside
// that pack, and may hold no symbolic link that leads out of it.
func (e *Editor) Folder(param string) (string, error) {
	value := e.Mod.Values[param]
	if value.FromUser {
		return value.Text, nil
	}
	if value.Home == "" {
		return "", diag.Errorf("%s.%s names the folder %s, and its pack is not a folder on disk", e.Mod.Name, param, value.Text).
			Commandf("unpack the pack, or add --set %s.%s=FOLDER", e.Mod.Name, param).
			Pagef("unpack the pack, or choose a folder for %s under “Mods”", e.Mod.Name)
	}
	root, err := os.OpenRoot(value.Home)
	if err == nil {
		defer root.Close()
		err = fs.WalkDir(root.FS(), path.Clean(filepath.ToSlash(value.Text)), func(name string, _ fs.DirEntry, err error) error {
			if err == nil {
				_, err = root.Stat(name)
			}
			return err
		})
	}
	if err != nil {
		return "", diag.Errorf("%s.%s names %s, which is not a folder inside its pack", e.Mod.Name, param, value.Text).Notef("%v", err).
			Commandf("move it there, or add --set %s.%s=FOLDER", e.Mod.Name, param).Pagef("move it there, or choose a folder for %s under “Mods”", e.Mod.Name)
	}
	return filepath.Join(value.Home, value.Text), nil
}

// ROM returns a cartridge's image with the writes of this mod and of the mods before it. The caller must not change it. Every
// call returns the same buffer, brought up to date.
func (e *Editor) ROM() []byte {
	p := e.planner
	for _, edit := range p.Edits {
		p.updatePreview(edit.Offset, edit.New)
	}
	for address, run := range e.written.Runs() {
		p.updatePreview(int64(address), run)
	}
	return p.updatePreview(0, nil)
}

// Read returns bytes of the clean image, with this mod's writes.
func (e *Editor) Read(address uint32, size int) (data []byte, err error) {
	for i := range uint32(max(size, 0)) {
		if b, ok := e.written.Get(address + i); ok {
			data = append(data, b)
		} else if old, ok := e.Main.Read(notation.Span(address+i, 1)); ok {
			data = append(data, old[0])
		} else {
			return nil, diag.Errorf("$%06X lies outside the image, which has %s", address+i, e.Main.Extent()).Nextf("check the address")
		}
	}
	return data, nil
}

// Write writes bytes where a guard has held. If they lie in a site whose guard has not been checked yet, it checks that first.
func (e *Editor) Write(address uint32, data []byte) error {
	p, span := e.planner, notation.Span(address, len(data))
	if !e.guarded.covers(span) {
		if e.sites == nil {
			e.sites = p.indexSites(e.Main)
		}
		for _, site := range e.sites.overlapping(span) {
			if _, err := e.unlockSite(site); err != nil {
				return err
			}
		}
	}
	if len(data) > 0 && !e.guarded.covers(span) {
		return diag.Errorf("the write to %v is not guarded", span).
			Nextf("write inside a site of the manifest, or first call image.expect(address, hex) or image.alloc(size)")
	}
	e.written.Write(address, data)
	return nil
}

// unlockSite checks a site's guard, allows the mod to write there, and returns the site's first address.
func (e *Editor) unlockSite(site *pack.Site) (uint32, error) {
	l, ok := e.planner.requireGuard(site, e.Mod.Name)
	if !ok {
		return 0, ErrReported
	}
	if l.space != e.Main {
		return 0, diag.Errorf("%s lies in %s, and a script sees only the main executable", describeSite(site), site.File).Nextf("change it from a source, with .patch")
	}
	for _, address := range l.addresses {
		e.guarded = e.guarded.with(notation.Span(address, site.Guard.Size))
		e.planner.expected = append(e.planner.expected, notation.Span(address, site.Guard.Size))
	}
	return l.addresses[0], nil
}

// Holds reports whether the release has a site or a guarded symbol of this name, and whether its guard holds.
func (e *Editor) Holds(name string) bool {
	site := cmp.Or(e.planner.siteNamed(name), e.planner.Release.SymbolGuards[name])
	return site != nil && e.planner.Check(site) == nil
}

// Site returns the address of a site, or an error if its guard fails.
func (e *Editor) Site(name string) (uint32, error) {
	site := e.planner.siteNamed(name)
	if site == nil {
		return 0, diag.Errorf("there is no site %s", name).Suggest(name, maps.Keys(e.planner.Release.Sites))
	}
	return e.unlockSite(site)
}

// Expect checks that the image has some bytes at an address, which lets the mod write there.
func (e *Editor) Expect(address uint32, old []byte) error {
	return e.ExpectPattern(address, notation.Hex(old).String(), e.Pos)
}

// ExpectPattern is Expect for hex that may have ?? in it. A failure is reported at pos.
func (e *Editor) ExpectPattern(address uint32, hex string, pos diag.Pos) error {
	pattern, err := notation.ParsePattern(hex)
	if err != nil {
		return err
	}
	_, err = e.unlockSite(&pack.Site{
		At: &notation.Place{Offset: int64(address)}, Pos: pos, Guard: pack.Guard{Patterns: []*notation.Pattern{&pattern}, Size: pattern.Len()},
	})
	return err
}

// Alloc returns the address of size zeroed bytes in free space, and defines the label for them unless it is empty. It takes
// them from the top, because code that has to lie below some address needs the bottom.
func (e *Editor) Alloc(size int, label string) (uint32, error) {
	p, boundary := e.planner, uint32(len(e.Main.CPU.Nop()))
	room, ok := p.free.own.highest(size, boundary)
	if !ok {
		room, ok = p.free.expanded.highest(size, boundary)
	}
	if !ok {
		room, ok = p.segmentRoom().lowest(size, boundary, anywhere) // A segment reaches only as far as its last block.
	}
	if !ok || size < 1 {
		return 0, p.explainFreeSpace(diag.Errorf("there is no free space for %s; the most that is left in one piece is %d",
			notation.Count(size, "byte"), max(p.free.expanded.largest(anywhere), p.segmentRoom().largest(anywhere))))
	}
	p.free.take(room)
	e.blocks = e.blocks.with(room)
	e.guarded = e.guarded.with(room)
	if label != "" {
		e.Define(label, room.Start)
	}
	return room.Start, e.Write(room.Start, make([]byte, size))
}

// Define adds a symbol that the mod's code can use.
func (e *Editor) Define(name string, value uint32) { e.planner.labels[e.Mod.Name][name] = value }

// Notify adds warnings and notices to the plan.
func (e *Editor) Notify(messages ...*diag.Message) {
	e.planner.Messages = append(e.planner.Messages, messages...)
}

// Protect names files that the mod has read, so that no output replaces them.
func (e *Editor) Protect(paths ...string) { e.planner.Inputs = append(e.planner.Inputs, paths...) }

// record makes an edit of each run of written bytes.
func (e *Editor) record() {
	for address, run := range e.written.Runs() {
		edit := Edit{Owners: []string{e.Mod.Name}, Kind: Script, Address: address, New: run, Spans: []asm.Span{{Len: len(run)}}, Pos: e.Pos}
		if e.blocks.covers(edit.Range()) {
			edit.Kind = Free
		}
		e.planner.record(edit)
	}
}

// updatePreview writes to the planner's copy of the ROM, which grows as far as it has to, and returns that copy.
func (p *planner) updatePreview(offset int64, data []byte) []byte {
	if p.preview == nil {
		p.preview = append(make([]byte, 0, max(len(p.Image.ROM), int(p.Release.Expand))), p.Image.ROM...)
	}
	if lacking := int(offset) + len(data) - len(p.preview); lacking > 0 {
		padding := bytes.Repeat([]byte{p.rules.Filler}, min(lacking, 4096))
		for ; lacking > 0; lacking -= len(padding) {
			p.preview = append(p.preview, padding[:min(lacking, len(padding))]...)
		}
	}
	copy(p.preview[offset:], data)
	return p.preview
}
