// Package report holds what the commands find, as values that print as text and as JSON.
package report

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"romgraft/internal/notation"
	"romgraft/internal/plan"
)

// Report is a command's result. Its exported fields are its JSON.
type Report interface {
	WriteText(w io.Writer)
}

// Verdict is a Report that can be a failure.
type Verdict interface {
	Passed() bool
}

// Write prints a report, as text or as JSON.
func Write(w io.Writer, r Report, asJSON bool) error {
	if asJSON {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(r)
	}
	buffered := bufio.NewWriter(w)
	r.WriteText(buffered)
	return buffered.Flush()
}

// Table is rows of text in columns.
type Table struct {
	// Align has an r for each column that is set to the right.
	Align  string
	Indent string
	rows   [][]string
}

// Row adds a row. Control characters, which could come from a pack or a ROM, are kept off the terminal.
func (t *Table) Row(cells ...string) {
	for i, cell := range cells {
		cells[i] = strings.Map(func(r rune) rune {
			if unicode.IsControl(r) {
				return ' '
			}
			return r
		}, cell)
	}
	t.rows = append(t.rows, cells)
}

// Write prints the table. The last cell of a row that is shorter than the others runs on across the rest.
func (t *Table) Write(w io.Writer) {
	var widths []int
	for _, row := range t.rows {
		widths = append(widths, make([]int, max(0, len(row)-len(widths)))...)
	}
	for _, row := range t.rows {
		for i, cell := range row {
			if i < len(row)-1 || len(row) == len(widths) {
				widths[i] = max(widths[i], utf8.RuneCountInString(cell))
			}
		}
	}
	for _, row := range t.rows {
		var line strings.Builder
		for i, cell := range row {
			padding := strings.Repeat(" ", max(0, widths[i]-utf8.RuneCountInString(cell)))
			if i < len(t.Align) && t.Align[i] == 'r' {
				line.WriteString(padding + cell + "  ")
			} else {
				line.WriteString(cell + padding + "  ")
			}
		}
		fmt.Fprintln(w, strings.TrimRight(t.Indent+line.String(), " "))
	}
}

// Subject says which game a report is about.
type Subject struct {
	Image   string `json:"image"`
	Pack    string `json:"pack"`
	Release string `json:"release"`
	Exact   bool   `json:"exact"` // false for a derivative
	StandIn bool   `json:"stand_in"`
}

// SubjectOf describes a target.
func SubjectOf(t *plan.Target) Subject {
	return Subject{t.Image.Path, t.Pack.Name, t.Release.Name, t.Exact, t.Release.StandIn}
}

func (s Subject) release() string {
	text := "pack " + s.Pack + ", release " + s.Release
	if !s.Exact {
		text += " (a derivative)"
	}
	if s.StandIn {
		text += ": a stand-in, not the real game"
	}
	return text
}

func (s Subject) String() string { return s.Image + ", " + s.release() }

// Output is a file that a command wrote.
type Output struct {
	Path string `json:"path"`
	Size int64  `json:"size"`
}

// Written is the files that a command wrote.
type Written struct {
	Outputs []Output `json:"outputs"`
}

// Add notes one more file.
func (r *Written) Add(path string, size int64) { r.Outputs = append(r.Outputs, Output{path, size}) }

// WriteText implements Report.
func (r Written) WriteText(w io.Writer) {
	for _, output := range r.Outputs {
		fmt.Fprintf(w, "wrote %s (%s)\n", output.Path, notation.Count(int(output.Size), "byte"))
	}
}
