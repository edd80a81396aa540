package report

import (
	"fmt"
	"io"
	"strings"

	"romgraft/internal/base/notation"
	"romgraft/internal/cpu/isa"
	"romgraft/internal/front/report/page"
	"romgraft/internal/image/loader"
	"romgraft/internal/verify/prove"
	"romgraft/internal/verify/suite"
)

// Proofs is the results of some proofs.
type Proofs struct {
	Subject
	suite.Outcome
}

// WriteText implements Report.
func (p *Proofs) WriteText(w io.Writer) {
	fmt.Fprintln(w, p.Subject)
	for _, r := range p.Proofs {
		fmt.Fprintf(w, "\n%s %s: %s, %d changed, %d failed\n", r.Name, verdict(r), notation.Count(r.Cases, "case"), r.Changed, r.Failed)
		if r.About != "" {
			fmt.Fprintln(w, " ", r.About)
		}
		writeVerdict(w, r)
		writeRanges(w, r)
		if r.Failure != nil {
			writeFailure(w, r.Failure)
		}
	}
	writeHooks(w, p.Hooks)
	writeCoverage(w, p.Coverage)
	if tally := p.tally(); tally != "" {
		fmt.Fprintf(w, "\n%s\n", tally)
	}
	writeMutation(w, p.Mutation)
}

// Page returns the report as a page.
func (p *Proofs) Page() *page.Page {
	out, summary := &page.Page{Title: "Proofs"}, page.Table{Align: "llrrr", Header: []string{"proof", "verdict", "cases", "changed", "failed"}}
	var details []page.Block
	for _, r := range p.Proofs {
		summary.Row(r.Name, verdict(r), fmt.Sprint(r.Cases), fmt.Sprint(r.Changed), fmt.Sprint(r.Failed))
		details = append(details, page.Heading(r.Name), page.Text(r.About))
		details = append(details, verdictBlocks(r)...)
		if rows := rangeRows(r); rows != nil {
			details = append(details, page.Table{Header: rows[0], Rows: rows[1:]})
		}
		if r.Omitted > 0 {
			details = append(details, page.Text(fmt.Sprintf("and %d more", r.Omitted)))
		}
		if r.Failure != nil {
			var text strings.Builder
			writeFailure(&text, r.Failure)
			summary.Mark()
			details = append(details, page.Code(text.String()))
		}
	}
	out.Add(page.Text(p.String()), page.Text(p.tally()), summary)
	out.Add(coverageBlocks(p.Coverage)...)
	out.Add(hookBlocks(p.Hooks)...)
	out.Add(details...)
	if p.Mutation != nil {
		var text strings.Builder
		writeMutation(&text, p.Mutation)
		out.Add(page.Heading("Broken on purpose"), page.Code(strings.TrimSpace(text.String())))
	}
	return out
}

func verdict(r *prove.Result) string {
	if r.Verdict == prove.Failed {
		return "FAILS"
	}
	return string(r.Verdict)
}

// rangeRows returns a header and a row for each group of changed cases, or nil.
func rangeRows(r *prove.Result) (rows [][]string) {
	for i, group := range r.Ranges {
		var names, values []string
		for _, input := range group.Inputs {
			names = append(names, input.Name)
			values = append(values, input.Value.Text)
		}
		if i == 0 {
			rows = append(rows, append(names, "changed", "in the first"))
		}
		rows = append(rows, append(values, fmt.Sprint(group.Cases), group.Example))
	}
	return rows
}

func writeRanges(w io.Writer, r *prove.Result) {
	t := Table{Indent: "  "}
	for _, row := range rangeRows(r) {
		t.Row(row...)
	}
	t.Write(w)
	if r.Omitted > 0 {
		fmt.Fprintf(w, "  and %d more\n", r.Omitted)
	}
}

func writeFailure(w io.Writer, f *prove.Failure) {
	if f.Inputs != nil {
		fmt.Fprintf(w, "\nThe first case that fails has %s\n", caseText(f.Inputs))
	}
	fmt.Fprintln(w, f.Why)
	t := Table{Indent: "  "}
	for i := range max(len(f.OldTrace), len(f.NewTrace)) {
		if i == 0 {
			t.Row("old", "new")
		}
		cells := make([]string, 2)
		for side, trace := range [][]isa.Line{f.OldTrace, f.NewTrace} {
			if i < len(trace) {
				cells[side] = fmt.Sprintf("%06X  %s", trace[i].Address, trace[i].Text)
			}
		}
		t.Row(cells...)
	}
	t.Write(w)
}

// Calls is a routine's results over a grid of inputs.
type Calls struct {
	StandIn bool        `json:"stand_in"`
	Cases   int         `json:"cases"`
	Columns []string    `json:"columns"`
	Rows    [][]float64 `json:"rows"` // none if they went to a file
	// Overlays says where each overlay was loaded.
	Overlays []loader.Placement `json:"overlays,omitempty"`
	Written
}

// WriteText implements Report.
func (c *Calls) WriteText(w io.Writer) {
	if c.Rows != nil {
		t := Table{Align: strings.Repeat("r", len(c.Columns))}
		t.Row(c.Columns...)
		for _, row := range c.Rows {
			cells := make([]string, len(row))
			for i, value := range row {
				cells[i] = notation.FormatNumber(value)
			}
			t.Row(cells...)
		}
		t.Write(w)
	}
	c.Written.WriteText(w)
}
