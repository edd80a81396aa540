// Package summary describes a plan for people and debuggers: its mods, its edits as instructions, its symbols and its listing.
package summary

import (
	"fmt"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/cpu/asm"
	"romgraft/internal/cpu/isa"
	"romgraft/internal/format/demangle"
	"romgraft/internal/image"
	"romgraft/internal/lua/script"
	"romgraft/internal/mod/pack"
	"romgraft/internal/mod/plan"
	"romgraft/internal/mod/view"
)

// Plan is what a build changes.
type Plan struct {
	Subject
	Mods    []Mod           `json:"mods"`
	Edits   []Edit          `json:"edits"`
	Files   []File          `json:"files,omitempty"`
	RAM     []plan.Variable `json:"ram"`
	Size    int64           `json:"size"`
	Digests image.Digests   `json:"digests"`
}

// Mod is one mod of a build.
type Mod struct {
	Name     string                   `json:"name"`
	Params   map[string]script.Scalar `json:"params"`
	Evidence pack.Evidence            `json:"evidence"`
	// Limits holds the ranges of the parameters that the mod has narrowed for this image.
	Limits map[string]plan.Limit `json:"limits,omitempty"`
}

// Change is bytes that differ, with both sides listed.
type Change struct {
	File     string       `json:"file,omitempty"`
	Address  uint32       `json:"address"`
	Old      notation.Hex `json:"old"`
	New      notation.Hex `json:"new"`
	OldLines []isa.Line   `json:"old_lines,omitempty"`
	NewLines []isa.Line   `json:"new_lines,omitempty"`
}

// Edit is one edit of a plan.
type Edit struct {
	Owner  string    `json:"owner"`
	Kind   plan.Kind `json:"kind"`
	Site   string    `json:"site,omitempty"`
	Offset int64     `json:"offset"`
	Source diag.Pos  `json:"source,omitzero"`
	Change
}

// Of describes a plan.
func Of(p *plan.Plan) Plan {
	b := Plan{Subject: SubjectOf(p.Target), Edits: []Edit{}, Files: filesOf(p), RAM: p.RAM, Size: p.Size, Digests: p.Digests()}
	for _, mod := range p.Mods {
		built := Mod{mod.Name, map[string]script.Scalar{}, mod.Evidence(p.Release), p.Limits[mod.Name]}
		for name, value := range mod.Values {
			built.Params[name] = value.Scalar()
		}
		b.Mods = append(b.Mods, built)
	}
	names := view.Namer(p.Symbols)
	for _, e := range p.Edits {
		edit := Edit{e.Owner(), e.Kind, e.Site, p.ImageOffset(e), e.Pos, Change{File: e.File, Address: e.Address, Old: e.Old, New: e.New}}
		if space, err := p.Image.Space(e.File); err == nil && e.Kind != plan.Text {
			style := isa.Style{Names: view.SpaceNamer(space, names)}
			style.Relocated = func(address uint32) string { return demangle.Parse(e.ImportAt(address)).Qualified }
			edit.NewLines = Lines(space.CPU, e.New, e.Address, e.Spans, style)
			style.Relocated = view.Imports(space)
			if e.Kind != plan.Free {
				edit.OldLines = Lines(space.CPU, e.Old, e.Address, []asm.Span{{Len: len(e.Old), Code: e.HasCode()}}, style)
			}
		}
		b.Edits = append(b.Edits, edit)
	}
	return b
}

// Lines lists bytes: their code as instructions, and the start of each run of data.
func Lines(cpu isa.CPU, data []byte, address uint32, spans []asm.Span, style isa.Style) (lines []isa.Line) {
	const perLine, dataShown = 8, 128
	for _, span := range spans {
		part, at := data[span.Offset:][:span.Len], address+uint32(span.Offset)
		if span.Code {
			lines = slices.AppendSeq(lines, isa.Lines(cpu, part, at, style))
			continue
		}
		for row := range slices.Chunk(part[:min(len(part), dataShown)], perLine) {
			lines, at = append(lines, isa.Line{Address: at, Bytes: row}), at+uint32(len(row))
		}
		if len(part) > dataShown {
			lines = append(lines, isa.Line{Address: at, Text: fmt.Sprintf("; and %d more bytes", len(part)-dataShown)})
		}
	}
	return lines
}

// Place names the file and the addresses of the change.
func (c Change) Place() string {
	return strings.TrimSpace(fmt.Sprintf("%s %v", c.File, notation.Span(c.Address, max(len(c.Old), len(c.New)))))
}

// Title says in one line where the edit is, whose it is, and which source made it.
func (e Edit) Title() string {
	return strings.TrimSpace(fmt.Sprintf("%s  %s: %s  %s", e.Place(), e.Owner, strings.TrimSpace(string(e.Kind)+" "+e.Site), e.Source))
}
