package app

import (
	"cmp"
	"context"
	"io"
	"maps"
	"path/filepath"
	"slices"

	"romgraft/internal/asm"
	"romgraft/internal/diag"
	"romgraft/internal/format/demangle"
	"romgraft/internal/image"
	"romgraft/internal/isa"
	"romgraft/internal/notation"
	"romgraft/internal/report"
)

// Assemble assembles a source to plain bytes.
func (a *App) Assemble(ctx context.Context, cpu isa.CPU, origin uint32, input, output string) (report.Written, error) {
	text, err := readFile(input)
	if err != nil {
		return report.Written{}, err
	}
	files := includes{asm.Disk(filepath.Dir(input)), map[string]bool{input: true}}
	program, err := asm.Assemble(input, text, asm.Options{CPU: cpu.Syntax(), Files: files, Origin: origin}, 0)
	if err != nil {
		return report.Written{}, err
	}
	a.notify(program.Warnings[:min(len(program.Warnings), 50)]...)
	return save(ctx, output, program.Bytes, slices.Collect(maps.Keys(files.read))...)
}

// includes notes the files that a source reads, which the output may not replace.
type includes struct {
	asm.Disk
	read map[string]bool
}

// Open implements asm.Files.
func (i includes) Open(name, from string) (string, []byte, error) {
	path, data, err := i.Disk.Open(name, from)
	i.read[path] = true
	return path, data, err
}

// DisassembleRaw lists a whole file. Text is written as it is made, since there may be megabytes of it.
func (a *App) DisassembleRaw(w io.Writer, cpu isa.CPU, origin uint32, path string, source, asJSON bool) error {
	code, err := readLimited(path)
	if err != nil {
		return err
	}
	if !asJSON {
		return isa.WriteListing(w, cpu, code, origin, source)
	}
	lines := slices.Collect(isa.Lines(cpu, code, origin, isa.Style{Exact: source}))
	return report.Write(w, &report.Listing{Blocks: []report.Block{{Where: path, Lines: lines}}}, true)
}

// place is where a user's WHERE points.
type place struct {
	space   *image.Space
	address uint32
	size    int // of a site, a range or a function; 0 if it has none
}

// resolve reads an address, a range, or a name with an offset. On a disc, a name
// that the boot executable lacks is looked for in the other programs.
func (v *view) resolve(file, where string) (place, error) {
	space, err := v.Space(file)
	if err != nil {
		return place{}, err
	}
	if span, err := notation.ParseRange(where); err == nil {
		return place{space, span.Start, span.Len()}, nil
	}
	parsed, err := notation.ParsePlace(where)
	if err != nil || parsed.Name == "" {
		return place{space: space, address: uint32(parsed.Offset)}, err
	}
	found, err := v.named(space, parsed.Name)
	if err != nil && file == "" && v.Tree != nil && (space.Program == nil || space.Program.Lookup(parsed.Name) == nil) {
		others, _ := v.programs() // the first error says more
		for _, other := range others {
			if _, ok := other.Symbol(parsed.Name); ok {
				found, err = v.named(other, parsed.Name)
				break
			}
		}
	}
	if found.address += uint32(parsed.Offset); parsed.Offset != 0 {
		found.size = 0
	}
	return found, err
}

func (v *view) named(space *image.Space, name string) (place, error) {
	if address, ok := v.symbols[name]; ok {
		size, file := v.target.SiteAt(name)
		space, err := v.Space(file)
		return place{space, address, size}, err
	}
	if space.Program != nil {
		function, err := space.Function(name)
		return place{space, function.Start, function.Len()}, err
	}
	m := diag.Errorf("there is no symbol or site %s", name).Suggest(name, maps.Keys(v.symbols))
	return place{}, m.Nextf("give an address as 0x1A2C, or name the pack with --pack")
}

// programs returns all the code of an image.
func (v *view) programs() (spaces []*image.Space, err error) {
	if v.Tree == nil {
		space, err := v.Space("")
		return []*image.Space{space}, err
	}
	nodes, err := v.Tree.Programs()
	for _, node := range nodes {
		space, err := v.SpaceOf(node)
		if err != nil {
			return nil, err
		}
		spaces = append(spaces, space)
	}
	return spaces, err
}

func (v *view) style(space *image.Space) isa.Style {
	style := isa.Style{Names: report.SpaceNamer(space, report.Namer(v.symbols))}
	if space.Program != nil {
		style.Relocated = func(address uint32) string {
			if r, ok := space.Program.RelocationAt(address); ok && r.Symbol != "" {
				return demangle.Parse(r.Symbol).Qualified
			}
			return ""
		}
	}
	return style
}

// code returns the bytes from a place to the end of its segment.
func (p place) code() ([]byte, error) {
	code, ok := p.space.Around(p.address)
	if !ok {
		return nil, diag.Errorf("$%06X lies outside %s, which has %s", p.address, cmp.Or(p.space.File, "the image"), p.space.Extent()).Nextf("check the address")
	}
	return code.From(p.address), nil
}

// Disassemble lists code at some places. A count of 0 lists a site or a function whole, and otherwise a screenful.
func (a *App) Disassemble(ctx context.Context, game Game, file string, wheres []string, count int) (*report.Listing, error) {
	const screenful, longest = 20, 2000
	v, err := a.openView(ctx, game)
	if err != nil {
		return nil, err
	}
	defer v.Close()
	listing, problems := &report.Listing{}, diag.List{}
	for _, where := range wheres {
		at, err := v.resolve(file, where)
		var code []byte
		if err == nil {
			code, err = at.code()
		}
		if problems.Add(err); err != nil {
			continue
		}
		block, most := report.Block{Where: where}, cmp.Or(count, screenful)
		if _, notRange := notation.ParseRange(where); count == 0 && at.size > 0 {
			most = map[bool]int{true: longest, false: at.size}[notRange != nil]
		}
		for line := range isa.Lines(at.space.CPU, code, at.address, v.style(at.space)) {
			if len(block.Lines) == most || count == 0 && at.size > 0 && int(line.Address-at.address) >= at.size {
				break
			}
			block.Lines = append(block.Lines, line)
		}
		if count == 0 && at.size > 0 && at.space.Program != nil {
			block.Lines = withoutPadding(block.Lines)
		}
		listing.Blocks = append(listing.Blocks, block)
	}
	return listing, problems.Err()
}

// withoutPadding drops the zeros after a function, all but the one that may be a delay slot.
func withoutPadding(lines []isa.Line) []isa.Line {
	zero := func(line isa.Line) bool { return !slices.ContainsFunc(line.Bytes, func(b byte) bool { return b != 0 }) }
	for len(lines) > 2 && zero(lines[len(lines)-1]) && zero(lines[len(lines)-2]) {
		lines = lines[:len(lines)-1]
	}
	return lines
}
