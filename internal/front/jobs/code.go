package jobs

import (
	"bytes"
	"context"
	"io"
	"slices"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/outfile"
	"romgraft/internal/cpu/isa"
	"romgraft/internal/front/report"
	"romgraft/internal/image/filekind"
	"romgraft/internal/mod/view"
)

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
	return report.Write(w, &report.Listing{Blocks: []view.Block{{Where: path, Address: origin, Lines: lines}}}, true)
}

// SaveRawListing writes the listing of a whole file.
func (a *App) SaveRawListing(ctx context.Context, cpu isa.CPU, origin uint32, path string, source bool, output string) (report.Written, error) {
	var text bytes.Buffer
	if err := a.DisassembleRaw(&text, cpu, origin, path, source, false); err != nil {
		return report.Written{}, err
	}
	return a.SaveFile(ctx, sourceKind(), output, text.Bytes(), path)
}

// Source lists a whole program as a source: to a file or, if output is empty, as the result.
func (a *App) Source(ctx context.Context, game Game, file, output string) (report.Report, error) {
	v, err := a.OpenView(ctx, game)
	if err != nil {
		return nil, err
	}
	defer v.Close()
	text, err := v.Source(file)
	if err != nil {
		return nil, err
	}
	if output == "" {
		return &report.Source{Text: string(text)}, nil
	}
	return a.SaveFile(ctx, sourceKind(), output, text, v.Inputs(nil)...)
}

// sourceKind never takes a file for an earlier listing, since people go on to edit those. One that differs is kept as a copy.
func sourceKind() outfile.Kind {
	return filekind.Text("a source", ".s .asm .68k .x68 .src .inc .lst .txt", func(string) bool { return false })
}

// Disassemble lists code at some places. A count of 0 lists a range, a site or a function whole.
func (a *App) Disassemble(ctx context.Context, game Game, file string, wheres []string, count int) (*report.Listing, error) {
	v, err := a.OpenView(ctx, game)
	if err != nil {
		return nil, err
	}
	defer v.Close()
	listing, problems := &report.Listing{}, diag.List{}
	for _, where := range wheres {
		block, err := v.Disassemble(file, where, count)
		problems.Add(err)
		if err == nil {
			listing.Blocks = append(listing.Blocks, block)
		}
	}
	return listing, problems.Err()
}

// Xref lists what refers to a place.
func (a *App) Xref(ctx context.Context, game Game, file, where string, doubtful bool) (*report.References, error) {
	v, err := a.OpenView(ctx, game)
	if err != nil {
		return nil, err
	}
	defer v.Close()
	at, err := v.Referent(file, where)
	if err != nil {
		return nil, err
	}
	references, err := v.References(at)
	return &report.References{Address: at.Address, References: references, ListsDoubtful: doubtful}, err
}

// Symbols lists the names in a program and in its pack that match a pattern.
func (a *App) Symbols(ctx context.Context, game Game, file, pattern string) (*report.Symbols, error) {
	v, err := a.OpenView(ctx, game)
	if err != nil {
		return nil, err
	}
	defer v.Close()
	all, err := v.SymbolsOf(file)
	if err != nil {
		return nil, err
	}
	if len(all) == 0 {
		a.Tell(diag.Noticef("%s has no symbol table, and no pack gives it names", game.Image))
	}
	return &report.Symbols{Symbols: slices.DeleteFunc(all, func(s view.Symbol) bool { return !s.Matches(pattern) })}, nil
}
