package assets

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/cpu/flow"
	"romgraft/internal/cpu/isa"
	"romgraft/internal/image"
	"romgraft/internal/mod/asset"
	"romgraft/internal/mod/asset/unpacker"
	"romgraft/internal/mod/pack"
	"romgraft/internal/mod/plan"
	"romgraft/internal/mod/step/source"
)

// processor is what differs from one CPU to another.
type processor interface {
	// reach returns the addresses that an instruction's reference can hold, or an empty range for all. canHook is set if a hook can
	// lift that limit.
	reach(space *image.Space, r flow.Reference) (window notation.Range, canHook bool)
	// moveOperands changes the writer's operands, in place or by adding hooks to text.
	moveOperands(w *writer, text *listing) error
	// standIn adds the body of a hook on an unpacker to text, with one .displaced, and then the code that it jumps to.
	standIn(text *listing, supplies []supply) error
}

func (w *writer) processor() processor {
	if w.Main.CPU.HasFixedLength() {
		return r5900Processor{}
	}
	return m68kProcessor{}
}

// listing is assembly source that is being generated.
type listing struct{ bytes.Buffer }

// add adds instructions, which a semicolon separates.
func (l *listing) add(format string, args ...any) {
	for instruction := range strings.SplitSeq(fmt.Sprintf(format, args...), "; ") {
		l.WriteString("\t" + instruction + "\n")
	}
}

func (l *listing) label(name string) { l.WriteString(name + ":\n") }

func (l *listing) beginHook(space *image.Space, site notation.Range) {
	old, _ := space.Read(site)
	l.add(".hook 0x%X; .expect %v", site.Start, notation.Hex(old))
}

// supply is an asset that lies unpacked in free space, for a hook on its unpacker to copy.
type supply struct {
	unpacker.Job
	label   string // of the code that copies it
	data    notation.Range
	effects []unpacker.Effect // counted from Zero, Source or Buffer
}

// supply stores an asset that the game unpacks with a routine of its own. The packed bytes stay, and are no longer read.
func (w *writer) supply(c *asset.Change) error {
	s, job := c.Old, c.Old.Job
	refusal := func(format string, args ...any) *diag.Message {
		return diag.Errorf("%s can be extracted, but not replaced: %s", s.Name, fmt.Sprintf(format, args...))
	}
	switch {
	case s.Space != w.Main:
		return refusal("it lies in %s, so a hook cannot know it by its address", s.Space.File).Nextf("name its codec, or replace the whole file")
	case s.Result.Obstacle != "":
		return refusal("the routine at $%06X %s", job.Routine, s.Result.Obstacle).Nextf("name an inner routine that only unpacks, or the data's codec")
	case len(c.Data) > job.Limit:
		return diag.Errorf("%s has %d bytes, and the console has room for %d", s.Name, len(c.Data), job.Limit).Nextf("shorten it")
	case job.To.Where == unpacker.ToVideo && len(c.Data)%2 != 0:
		return diag.Errorf("%s has an odd number of bytes, and the video chip takes words", s.Name).Nextf("add a byte")
	}
	at, ok := w.store(s, c.Data, 0, notation.Range{})
	if !ok {
		return w.noRoom(s, s.Name+", unpacked,", len(c.Data), notation.Range{})
	}
	added := supply{Job: job, label: fmt.Sprintf("asset_%d_%X", len(w.supplies)+1, job.At), data: notation.Span(at, len(c.Data))}
	for _, effect := range s.Result.Effects {
		added.effects = append(added.effects, effect.For(len(c.Data)))
	}
	w.supplies = append(w.supplies, added)
	w.verify(c, true)
	w.noteRepacked(s, at, c.Data)
	ctx := w.Context()
	w.Afterwards(func(p *plan.Plan) error { return checkStillUnpacks(ctx, p, s) })
	return nil
}

// checkStillUnpacks refuses a build in which the hooked routine no longer works on other data. A copy of the old packed bytes at
// another address is such data, unless they lead the routine elsewhere, which the clean image shows.
func checkStillUnpacks(ctx context.Context, p *plan.Plan, s *asset.Stored) error {
	job := s.Job
	code, _ := s.Space.Around(job.At)
	job.Packed = code.From(job.At)
	clean, err := unpacker.Unpack(ctx, job)
	if err != nil {
		return nil //nolint:nilerr // Then there is nothing to compare with.
	}
	job.Program = p.Changed(s.Space)
	if hooked, err := unpacker.Unpack(ctx, job); err != nil || !bytes.Equal(hooked.Data, clean.Data) {
		return diag.Errorf("in the new image, the routine at $%06X no longer unpacks other data than %s", job.Routine, s.Name).At(s.Pos).
			Nextf("build without the other mods that change it, or name a routine that calls it")
	}
	return nil
}

// addCode changes the instructions that refer to moved assets, and hooks the unpackers.
func (w *writer) addCode(beside pack.File) error {
	var text listing
	if err := w.processor().moveOperands(w, &text); err != nil {
		return err
	}
	for rest := w.supplies; len(rest) > 0; {
		routine := rest[0].Routine
		site, err := entrySite(w.Main, routine)
		if err != nil {
			return err
		}
		text.beginHook(w.Main, site)
		if err := w.processor().standIn(&text, slices.DeleteFunc(slices.Clone(rest), func(s supply) bool { return s.Routine != routine })); err != nil {
			return err
		}
		rest = slices.DeleteFunc(slices.Clone(rest), func(s supply) bool { return s.Routine == routine })
	}
	if text.Len() > 0 {
		path := "(the hooks for the assets of " + w.Mod.Name + ")"
		w.AddCode(func(linker *plan.Linker) plan.Code { return source.New(linker, beside, path, text.Bytes()) })
	}
	return nil
}

// entrySite returns the first instructions of a routine, enough of them for a jump. An unpacker's loop often starts among those.
// The site then takes in the branches that close the loop, so that they move with it.
func entrySite(space *image.Space, routine uint32) (notation.Range, error) {
	code, _ := space.Around(routine)
	transfers := transfersNear(code, routine)
	site := notation.Span(routine, len(space.CPU.Jump(0, 0, isa.AnyRoom)))
	for previous := (notation.Range{}); site != previous; {
		previous = site
		end := routine
		for address, in := range code.Run(site.Start, site.End) {
			end = address + uint32(in.Len)
			if in.Delayed {
				end += uint32(in.Len)
			}
		}
		if end < site.End {
			return site, diag.Errorf("the routine at $%06X cannot be hooked: it has data at $%06X, among the instructions that would have to move", routine, end).
				Nextf("name a routine that calls it")
		}
		site.End = end
		for from, to := range transfers {
			if to > site.Start && to < site.End && from >= site.End {
				site.End = from + 1
			}
		}
	}
	return site, nil
}

// transfersNear returns where the branches, jumps and calls of a routine go, as far as it lies within a short stretch.
func transfersNear(code isa.Code, routine uint32) map[uint32]uint32 {
	const stretch = 2 << 10
	within := notation.Range{Start: routine, End: min(routine+stretch, code.Range().End)}
	transfers, seen := map[uint32]uint32{}, map[uint32]bool{}
	for pending := []uint32{routine}; len(pending) > 0; pending = pending[1:] {
		address := pending[0]
		if seen[address] || !within.Has(address) {
			continue
		}
		seen[address] = true
		in, valid := code.CPU.Decode(code.From(address), address)
		if to, ok := in.Destination(); valid && ok {
			transfers[address], pending = to.Address, append(pending, to.Address)
		}
		// A computed jump, as into an unrolled loop, is taken to go on just after itself.
		if valid && (in.FallsThrough() || in.IsIndirect()) {
			pending = append(pending, address+uint32(in.Len))
		}
	}
	return transfers
}
