package jobs

import (
	"cmp"
	"context"
	"encoding/binary"
	"os"
	"slices"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/cpu/r5900/r5900isa"
	"romgraft/internal/format/dump/ramdump"
	"romgraft/internal/front/report"
	"romgraft/internal/image"
	"romgraft/internal/image/loader"
	"romgraft/internal/image/ps2"
	"romgraft/internal/mod/diff"
	"romgraft/internal/mod/view"
)

// DumpJob is `romgraft dump`.
type DumpJob struct {
	Game
	Memory
	File, Where    string
	As             string
	Columns, Count int
}

// Dump reads data as a table of numbers.
func (a *App) Dump(ctx context.Context, job DumpJob) (*report.Dump, error) {
	const rowBytes, rows = 16, 8
	valueType, err := notation.ParseValueType(job.As, notation.Float32)
	if err != nil {
		return nil, err
	}
	width := valueType.Size()
	at, err := a.placeToDump(ctx, job)
	if err != nil {
		return nil, err
	}
	data, err := at.Code()
	if err != nil {
		return nil, err
	}
	dump := &report.Dump{Address: at.Address, As: job.As, Width: width, Columns: cmp.Or(job.Columns, rowBytes/width)}
	count := cmp.Or(job.Count, at.Size/width, min(dump.Columns, len(data))*rows)
	if count > len(data)/width && job.Count > 0 || len(data) < width {
		a.Tell(diag.Warnf("the data ends after %s", notation.Count(len(data)/width, "value")))
	}
	for value := range slices.Chunk(data[:min(count, len(data)/width)*width], width) {
		number := float64(valueType.Number(at.Space.Value(value)))
		if valueType == notation.Float32 {
			number = notation.Float(at.Space.Value(value))
		}
		dump.Values = append(dump.Values, number)
	}
	return dump, nil
}

// placeToDump resolves a place in the image, in a dump of RAM that goes with it, or in a dump that is given in its place.
func (a *App) placeToDump(ctx context.Context, job DumpJob) (view.Place, error) {
	v, err := a.OpenView(ctx, job.Game)
	if err != nil {
		return placeInBareDump(job, err)
	}
	defer v.Close()
	at, err := v.Resolve(job.File, job.Where)
	switch {
	case err != nil || job.Memory == Memory{}:
		return at, err
	case job.RAM == "":
		return at, diag.Usage(diag.Errorf("--base says where a dump has an overlay").Commandf("add --ram, or leave out --base"))
	case v.Tree != nil && at.Space.Program == nil:
		return at, diag.Errorf("%s is no program, so it has no place in memory", cmp.Or(at.Space.File, job.Image)).Commandf("leave out --ram or --file")
	}
	ram, start, err := ReadRAM(job.RAM, v.Platform)
	if err != nil {
		return at, err
	}
	main, _ := v.Space("") // The place has been resolved in it, or beside it.
	programs := view.Programs{Main: cmp.Or(main, at.Space)}
	if at.Space.IsOverlay() {
		programs.Overlays = []*image.Space{at.Space}
	}
	inDump, err := placeOverlays(v, programs, programs, ram, job.Base)
	if err == nil && slices.Contains(inDump, false) {
		err = diag.Errorf("%s does not have %s loaded", job.RAM, at.Space.File).Commandf("take the dump while the game is in that part, or give its address with --base")
	}
	base, _ := loader.BaseOf(v.Loaded, at.Space.File)
	at.Address += base
	return inRAM(at, job.RAM, ram, start), err
}

// placeInBareDump resolves an address in a dump of a PS2's memory. If the file is none, it returns why it is no image either.
func placeInBareDump(job DumpJob, whyNoImage error) (view.Place, error) {
	if info, err := os.Stat(job.Image); err != nil || info.Size() > 4*ramdump.PS2Size || job.RAM != "" {
		return view.Place{}, whyNoImage
	}
	ram, start, err := ReadRAM(job.Image, ps2.Platform{})
	if err != nil {
		return view.Place{}, whyNoImage
	}
	at := view.Place{Space: &image.Space{CPU: r5900isa.CPU{}, Order: binary.LittleEndian}}
	span, err := notation.ParseRange(job.Where)
	if err != nil {
		span.Start, err = notation.Address(job.Where)
		span.End = span.Start
	}
	if err != nil || job.File != "" {
		return at, diag.Errorf("a dump of memory has only addresses, and no names or files").Commandf("give the game as the image, and the dump with --ram")
	}
	at.Address, at.Size = span.Start, span.Len()
	return inRAM(at, job.Image, ram, start), nil
}

// inRAM returns the same place in a dump of memory, which may be given by any mirror of its address.
func inRAM(at view.Place, path string, ram []byte, start uint32) view.Place {
	at.Address = at.Space.CPU.NewInterpreter(nil).Unmirror(at.Address)
	at.Space = &image.Space{File: path, CPU: at.Space.CPU, Order: at.Space.Order, Data: ram, Segments: []image.Segment{{Address: start, Size: len(ram)}}}
	return at
}

// Search finds bytes. In a program it gives addresses; in any other file, offsets.
func (a *App) Search(ctx context.Context, path, file string, pattern notation.Pattern) (*report.Matches, error) {
	img, err := a.OpenImage(ctx, path)
	if err != nil {
		return nil, err
	}
	defer img.Close()
	matches, err := img.Search(ctx, file, pattern)
	if len(matches) == image.MaxMatches {
		a.Tell(diag.Warnf("only the first %d places are listed", image.MaxMatches).Nextf("search for more bytes"))
	}
	return &report.Matches{Matches: matches}, err
}

// Diff tells what changed from one image to another.
func (a *App) Diff(ctx context.Context, old Game, newPath string) (*report.Diff, error) {
	before, err := a.OpenView(ctx, old)
	if err != nil {
		return nil, err
	}
	defer before.Close()
	after, err := a.OpenImage(ctx, newPath)
	if err != nil {
		return nil, err
	}
	defer after.Close()
	result, err := diff.Images(ctx, before, after)
	return &report.Diff{Result: result}, err
}
