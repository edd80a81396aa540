// Package export writes a planned build as a patch that others can apply to their own dump.
package export

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/format/patch"
	"romgraft/internal/format/patch/match"
	"romgraft/internal/format/patch/spec"
	"romgraft/internal/format/patch/stream"
	"romgraft/internal/image"
	"romgraft/internal/image/dump"
	"romgraft/internal/mod/plan"
)

// Patch writes a plan to w in a patch format. path is the name that the file will have, and progress may be nil.
// The notice, if there is one, tells the user how to install the file.
func Patch(ctx context.Context, w io.Writer, p *plan.Plan, format *patch.Format, path string, progress dump.Progress) (notice *diag.Message, err error) {
	if format.CreateForMemory != nil {
		changes, err := memoryChanges(p, format, path)
		if err != nil {
			return nil, err
		}
		return format.CreateForMemory(w, path, changes)
	}
	pair, err := beforeAndAfter(p)
	if err != nil {
		return nil, err
	}
	return nil, create(ctx, w, format, pair, progress)
}

func create(ctx context.Context, w io.Writer, format *patch.Format, pair match.Pair, progress dump.Progress) error {
	if progress != nil {
		step, done := progress("comparing", pair.Target.Size())
		defer done()
		pair.Progress = step
	}
	return patch.Create(ctx, w, format, pair)
}

// beforeAndAfter returns the image without and with the plan's edits.
func beforeAndAfter(p *plan.Plan) (match.Pair, error) {
	source, err := p.Image.Reader()
	if err != nil {
		return match.Pair{}, err
	}
	if p.Output.ROM != nil {
		return match.Pair{Source: source, Target: stream.Of(p.Output.ROM)}, nil
	}
	if p.IsPatched() {
		return match.Pair{Source: source, Target: p.Output.Reader()}, nil
	}
	pair := match.Edited(source, p.Output.Plain)
	pair.OnlyNearby = p.Output.Disc.InPlace
	return pair, nil
}

// Identity returns the serial and the CRC by which PCSX2 finds an image's patches. The format is for the error message.
func Identity(img *image.Image, format *patch.Format) (serial string, crc uint32, err error) {
	executable, err := img.Space("")
	if err != nil {
		return "", 0, err
	}
	if executable.Program == nil {
		return "", 0, diag.Errorf("a %s is for PS2 games only", format.Name).Nextf("write a .bps or .ips patch")
	}
	boot, err := img.Tree.Boot()
	return boot.Serial, executable.Program.CRC(), err
}

// memoryChanges expresses a plan as writes to memory. It refuses a plan that edits any file but the executable.
func memoryChanges(p *plan.Plan, format *patch.Format, path string) (spec.MemoryChanges, error) {
	serial, crc, err := Identity(p.Image, format)
	if err != nil {
		return spec.MemoryChanges{}, err
	}
	executable, _ := p.Image.Space("") // Identity has opened it
	changes := spec.MemoryChanges{Title: cmp.Or(p.Release.About, p.Pack.Name), Serial: serial, CRC: crc}
	built := p.Changed(executable)
	var mods, modsOutside, filesOutside []string
	for _, edit := range p.Edits {
		data := edit.New
		_, isLoaded := executable.Read(edit.Range())
		if edit.Kind == plan.Base && edit.File == executable.File {
			isLoaded = isLoaded && executable.Offset(edit.Address) == edit.Offset
			data, _ = built.Read(edit.Range()) // Another mod may have changed these bytes again.
		}
		if edit.File == executable.File && (!isLoaded && !edit.Added || len(edit.Old) != len(edit.New)) {
			return changes, diag.Errorf("a %s writes only to memory that the executable fills, so it cannot carry %s", format.Name, edit.Owner()).At(diag.Pos{File: path}).
				Notef("it changes the executable's size or its headers").Nextf("write an .xdelta patch")
		}
		if edit.File != executable.File {
			modsOutside = append(modsOutside, edit.Owners...)
			filesOutside = append(filesOutside, edit.File)
		}
		mods = append(mods, edit.Owners...)
		changes.Writes = append(changes.Writes, spec.MemoryWrite{Comment: edit.Owner() + " " + edit.Site, Address: edit.Address, Bytes: data})
	}
	for _, r := range p.Replacements {
		if r.File == executable.File {
			return changes, diag.Errorf("a %s writes only to memory, so it cannot carry %s, which replaces the executable", format.Name, r.Owner()).At(diag.Pos{File: path}).
				Nextf("write an .xdelta patch")
		}
		modsOutside = append(modsOutside, r.Owners...)
		filesOutside = append(filesOutside, r.File)
	}
	modsOutside = sortedSet(modsOutside)
	if len(modsOutside) > 0 {
		return changes, diag.Errorf("a %s changes only the executable, so it cannot carry %s", format.Name, strings.Join(modsOutside, ", ")).At(diag.Pos{File: path}).
			Notef("%s outside it, the first in %s", notation.Count(len(filesOutside), "edit"), filesOutside[0]).
			Commandf("write an .xdelta patch, or add --without %s", strings.Join(modsOutside, ",")).
			Pagef("end the patch's name in .xdelta, or untick %s", strings.Join(modsOutside, " and "))
	}
	// The mods share one label, because they were planned together and may not work apart.
	changes.Label = fmt.Sprintf("%s: %s", p.Pack.Name, cmp.Or(strings.Join(sortedSet(mods), ", "), "no changes"))
	return changes, nil
}

func sortedSet(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
