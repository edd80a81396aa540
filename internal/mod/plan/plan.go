// Package plan turns mods into checked edits. Every edit lies in a site whose guard holds, or in free space that was found to
// be filler, and no two edits overlap, except that a mod may change a patch file that it requires.
//
// Target.Make goes through these stages:
//
//  1. base.go applies patch files, on whose result the rest is planned. reserve.go shares out RAM (ram.go) and finds
//     free space (free.go).
//  2. editor.go runs the steps that write at known addresses. link.go runs those that bring code,
//     which place.go puts in free space and hook.go connects to its sites. guard.go checks the guards.
//  3. relocation.go keeps the relocations of executables and overlays right. conflict.go refuses overlaps,
//     entry.go refuses jumps into the middle of an edit, and destination.go refuses calls to places whose contents are not known.
//  4. layout.go has the platform make the new image, with what segment.go and relink.go add to programs.
//     On a disc, copies.go and indexes.go add the edits that keep it consistent.
package plan

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"maps"
	"reflect"
	"slices"
	"sort"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/cpu/asm"
	"romgraft/internal/format/snr2"
	"romgraft/internal/image"
	"romgraft/internal/lua/script"
	"romgraft/internal/mod/pack"
)

// Kind says what an edit is for.
type Kind string

// The kinds of edit.
const (
	Patch  Kind = "patch"  // a site, rewritten in place
	Hook   Kind = "hook"   // a site, made to jump to free space
	Free   Kind = "free"   // code or data in free space
	Script Kind = "script" // bytes that a script or a generator wrote
	Text   Kind = "text"   // messages, in one copy of their file
	Asset  Kind = "asset"  // an asset in place, or a reference to one that has moved
	Base   Kind = "base"   // bytes that a patch file changes
	Cheat  Kind = "cheat"  // bytes that a cheat code changes
	Header Kind = "header" // the ROM's size and checksum
	Index  Kind = "index"  // what repeats the table of an archive that has changed
	Copy   Kind = "copy"   // a change to a file of a disc, carried to another copy of that file
)

// Edit is one run of changed bytes.
type Edit struct {
	Owners   []string // mods; several only for a site with nested hooks
	Kind     Kind
	Site     string // the name of its site, if it has one
	File     string
	Address  uint32
	Offset   int64      // from the start of the file; Output.Offset gives the place in the image
	Old, New []byte     // they may differ in length, if the platform can store that
	Spans    []asm.Span // which parts of New are code, and which are data
	Lines    []asm.Line // the source lines that made New, if it was assembled
	Pos      diag.Pos
	// Added is set for memory that a program gains: a new segment, or the room at the end of an overlay. Its Offset is then the
	// one in the new file, and its Old bytes are zeros.
	Added bool

	sealed bool    // its site is sealed
	linker *Linker // of the code that it comes from; nil for bytes that an Editor or the planner wrote

	replaces    notation.Range    // the site of a patch, of a hook, or of a hook's body
	addresses   []asm.Address     // the words whose source names an address in some program
	moved       []movedWord       // its displaced instructions
	relocations []snr2.Relocation // what the loader is to complete in New
}

// Range returns the addresses that the edit takes.
func (e Edit) Range() notation.Range { return notation.Span(e.Address, len(e.New)) }

func (e Edit) resizes() bool { return len(e.Old) != len(e.New) }

// HasCode reports whether the edit holds any instruction.
func (e Edit) HasCode() bool {
	return slices.ContainsFunc(e.Spans, func(span asm.Span) bool { return span.Code })
}

// posAt returns the source line that made the byte at an address.
func (e Edit) posAt(address uint32) diag.Pos {
	after := sort.Search(len(e.Lines), func(i int) bool { return e.Lines[i].Offset > int(address-e.Address) })
	if after == 0 {
		return e.Pos
	}
	return e.Lines[after-1].Pos
}

// Variable is RAM that a mod has been given.
type Variable struct {
	Owner string         `json:"owner"`
	Name  string         `json:"name"`
	Range notation.Range `json:"range"`
}

// Repacked is new bytes that hold an asset of the game, packed again or unpacked.
type Repacked struct {
	Space *image.Space
	Range notation.Range
	Old   uint32 // the asset's address in the clean file
}

// Plan is everything that a build changes.
type Plan struct {
	*Target
	Mods         []pack.Chosen
	Edits        []Edit        // those of patch files, and then the others in the order of the image
	Replacements []Replacement // the whole files of a disc that are replaced or added
	Output       *image.Output // the new image
	RAM          []Variable
	Size         int64             // of the new image
	Symbols      map[string]uint32 // the pack's, and the labels of these mods
	Overlays     map[string]string // the file of each of the Symbols that lies in an overlay
	Inputs       []string          // the files that the mods have read, apart from their sources
	Repacked     []Repacked        // the edits that hold the game's own data in another packing
	Messages     diag.List         // warnings and notices
	// Limits holds, by mod and parameter, the ranges that the mods have narrowed for this image.
	Limits map[string]map[string]Limit

	patched *image.Image // the image with the mods' patch files, or nil
}

// planner holds the state of a Plan while it is being made.
type planner struct {
	*Plan
	ctx          context.Context
	output       io.Writer // for what steps print
	clean        *Target
	bases        []*base
	main         *image.Space
	preview      []byte         // the main program with the edits so far, once an Editor has asked for it
	collectors   []func() error // to call once every mod has written
	lastChecks   []func(*Plan) error
	generated    map[string][]Step // by mod: code that its steps have made
	shared       map[reflect.Type]Collector
	free         *freeSpace
	ram          *ramLayout
	overlays     []*image.Space // those that the mods name, in the order of their modules
	allOverlays  []*image.Space // nil until a name is looked for in them
	relinkings   []*relinking
	programEdits []image.Edit // what a new segment and new relocations change in the programs' files
	withSymbols  map[string]int64
	linkers      map[string][]*Linker         // by mod
	failedMods   []*pack.Mod                  // those with a step that failed to write
	labels       map[string]map[string]uint32 // by mod
	failedGuards map[string]*diag.Message     // the failed guards that have been reported, by site
	unchecked    []string                     // a line for each replaced file that has no guard at all
	expected     []notation.Range             // where the guards of Editors have held
}

// Make plans the mods that a request asks for. What their steps print goes to output.
func (t *Target) Make(ctx context.Context, request pack.Request, output io.Writer) (*Plan, error) {
	mods, messages := t.Pack.Select(t.Release, t.Exact, request)
	if err := messages.Err(); err != nil {
		return nil, err
	}
	main, err := t.Image.Space("")
	if err != nil {
		return nil, err
	}
	p := &planner{
		clean: t, main: main, withSymbols: withSymbols(t.Pack, mods), shared: map[reflect.Type]Collector{},
		Plan: &Plan{Target: t, Mods: mods, Size: t.Image.Size, Messages: messages}, ctx: ctx, output: output,
		labels: map[string]map[string]uint32{}, failedGuards: map[string]*diag.Message{},
	}
	// All the functions of a phase run, so that one build reports many errors. An error then stops the later phases, which rely on
	// the earlier ones.
	for _, phase := range [][]func(){
		{p.applyBases},
		{p.reserveRAMAndSpace, p.keepAssets},
		{p.writeData, p.runEditors, p.link},
		{p.relocate},
		{p.checkOverlaps, p.checkReplacements, p.checkEntries, p.checkDestinations},
		{p.layOut, p.gatherSymbols},
		{p.checkAgainstBases, p.runLastChecks},
		{p.recordBases},
	} {
		for _, run := range phase {
			run()
		}
		if err := cmp.Or(ctx.Err(), p.Messages.Err()); err != nil {
			return nil, err
		}
	}
	return p.Plan, nil
}

// gatherSymbols adds each label to the symbols as mod.Label. It also adds the plain name, unless two mods define it.
func (p *planner) gatherSymbols() {
	p.Symbols = p.PackSymbols()
	bare, shared := map[string]uint32{}, map[string]bool{}
	for mod, labels := range p.labels {
		for name, address := range labels {
			_, taken := bare[name]
			shared[name] = taken
			bare[name] = address
			p.Symbols[mod+"."+name] = address
		}
	}
	maps.DeleteFunc(bare, func(name string, _ uint32) bool { return shared[name] })
	maps.Copy(p.Symbols, bare)
	p.gatherOverlays(bare)
}

// Params returns the parameters as scripts see them: as mod.name, and also by their plain name unless two mods have it.
func (p *Plan) Params() map[string]script.Scalar {
	params, uses := map[string]script.Scalar{}, map[string]int{}
	for _, mod := range p.Mods {
		for name, value := range mod.Values {
			params[mod.Name+"."+name] = value.Scalar()
			params[name] = value.Scalar()
			uses[name]++
		}
	}
	maps.DeleteFunc(params, func(name string, _ script.Scalar) bool { return uses[name] > 1 })
	return params
}

// ROM returns the new image of a cartridge. All callers share it, so none may change it.
func (p *Plan) ROM() []byte { return p.Output.ROM }

// Digests identifies the build: by the digests of a new ROM, or by the PCSX2 CRC of a new disc.
func (p *Plan) Digests() image.Digests { return p.Image.Platform.Fingerprint(p.Output) }

// ImageOffset returns where an edit lies in the new image.
func (p *Plan) ImageOffset(edit Edit) int64 {
	if edit.Added {
		return p.Output.Offset(edit.File, 0) + edit.Offset
	}
	return p.Output.Offset(edit.File, edit.Offset)
}

// Changed returns a file of the image as the plan leaves it.
func (p *Plan) Changed(space *image.Space) *image.Space {
	if p.patched != nil {
		if patched, err := p.patched.Space(space.File); err == nil {
			space = patched
		}
	}
	return p.Output.Space(space)
}

// record adds an edit, and fills in its offset. Unless the edit says what it replaces, that is as many bytes as it writes.
func (p *planner) record(edit Edit) {
	space, err := p.Image.Space(edit.File)
	p.Messages.Add(err)
	if err != nil || len(edit.Old)+len(edit.New) == 0 {
		return
	}
	if space.ReadOnly {
		p.Messages.Add(diag.Errorf("%s cannot change %s, which lies in a folder or is a compressed file by itself", edit.Owner(), cmp.Or(space.File, p.Image.Path)).
			At(edit.Pos).Nextf("build on the disc image"))
		return
	}
	edit.File = space.File
	edit.Offset = space.Offset(edit.Address)
	if edit.Old == nil {
		_, isHeld := space.Around(edit.Address)
		edit.Added = !isHeld && space.Program != nil
		edit.Old = bytes.Repeat([]byte{p.rules.Filler}, len(edit.New))
		if code, ok := space.Around(edit.Address); ok {
			copy(edit.Old, code.From(edit.Address))
		}
	}
	p.Edits = append(p.Edits, edit)
}
