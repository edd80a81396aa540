package lmast

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"romgraft/internal/front/report"
)

// Question describes the player whose odds are wanted.
type Question struct {
	Age        int  `json:"age"`
	Fatigue    int  `json:"fatigue"`
	Resistance int  `json:"resistance"`
	Power      int  `json:"power"`
	Motivation int  `json:"motivation"`
	Kind       int  `json:"present_kind"` // or Healthy
	Value      int  `json:"value"`        // to heal
	Practice   *int `json:"practice,omitempty"`
}

// Injuries is the report on a disc's injury system.
type Injuries struct {
	report.Subject
	Question Question  `json:"player"`
	Before   Build     `json:"before"`
	After    *Build    `json:"after,omitempty"`
	Recovery []Therapy `json:"recovery"`
	Unknown  []string  `json:"unknown"`
}

// Build holds the tables, the odds and the audit of either the original disc or the modded one.
type Build struct {
	*Model
	Odds      []Odds    `json:"odds"`
	Audit     []string  `json:"audit"`
	Durations Durations `json:"durations"`
}

func (q Question) ask(m *Model) *Build {
	b := &Build{Model: m, Audit: m.Audit(), Durations: m.Durations(q)}
	for _, cause := range []Cause{InPractice, LightKnock, HeavyKnock} {
		b.Odds = append(b.Odds, m.Odds(cause, q.Age, q.Fatigue, q.Kind))
	}
	return b
}

// Report answers the question for a disc, and for its modded build if there is one.
func (q Question) Report(subject report.Subject, before, after *Model) *Injuries {
	r := &Injuries{Subject: subject, Question: q, Before: *q.ask(before), Recovery: Recovery(q.Value, q.Age, q.Practice), Unknown: []string{
		"The chance of an injury in a match, and what makes it light or heavy. The odds of each kind are for when a player is injured.",
		"How the game draws from a row that does not sum to 100.",
		"Whether a kind's ranges are equally likely. The lines assume so.",
		"The line shown for kind 8.",
		"How recovery is rounded, what staff add, and which practice an injured player is given. A turn probably has 8 slots, and a month has 8 turns.",
		"In practice, a kind of 3 or more is dropped unless another of your players is fit; that is not counted here.",
	}}
	if after != nil {
		r.After = q.ask(after)
	}
	return r
}

// change formats a figure, as "before > after" if the mods change it.
func (r *Injuries) change(figure func(*Build) string) string {
	if before := figure(&r.Before); r.After == nil || figure(r.After) == before {
		return before
	}
	return figure(&r.Before) + " > " + figure(r.After)
}

// WriteText implements report.Report.
func (r *Injuries) WriteText(w io.Writer) {
	fmt.Fprintln(w, r.Subject)
	if r.After != nil {
		fmt.Fprintln(w, "Where the mods change a figure, it is shown as before > after.")
	}
	r.writeTable(w, "Practice", func(b *Build, row int) []int { return b.Practice[row][:] })
	r.writeTable(w, "Match", func(b *Build, row int) []int { return b.Match[row][:] })
	r.writeOdds(w)

	fmt.Fprintf(w, "\nSlots to heal a value of %d at age %d, with no staff or coaches\n", r.Question.Value, r.Question.Age)
	t := report.Table{Align: "lr", Indent: "  "}
	for _, therapy := range r.Recovery {
		remark := ""
		if therapy.AtBest {
			remark = "at best"
		}
		t.Row(therapy.Name, strconv.Itoa(therapy.Slots), remark)
	}
	t.Write(w)

	for _, a := range r.answers() {
		a.write(w)
	}
	fmt.Fprintln(w, "\nAudit")
	for _, finding := range r.Before.Audit {
		if r.After != nil && !slices.ContainsFunc(r.After.Audit, func(other string) bool { return sameFinding(other, finding) }) {
			finding += " (fixed by the mods)"
		}
		fmt.Fprintln(w, " ", finding)
	}
	fmt.Fprintln(w, "\nNot known")
	for _, line := range r.Unknown {
		fmt.Fprintln(w, " ", line)
	}
}

// sameFinding compares two findings, and ignores the bytes that they quote, which other mods may change.
func sameFinding(a, b string) bool {
	a, _, _ = strings.Cut(a, ":")
	return strings.HasPrefix(b, a)
}

func (r *Injuries) writeTable(w io.Writer, title string, row func(*Build, int) []int) {
	fmt.Fprintf(w, "\n%s: the chance of each kind, per cent, by row\n", title)
	t := report.Table{Align: strings.Repeat("r", Kinds+2), Indent: "  "}
	t.Row("row", "0", "1", "2", "3", "4", "5", "6", "7", "8", "long")
	for n := range Rows {
		cells := []string{strconv.Itoa(n)}
		for kind := range Kinds {
			cells = append(cells, r.change(func(b *Build) string { return strconv.Itoa(row(b, n)[kind]) }))
		}
		t.Row(append(cells, r.change(func(b *Build) string { return strconv.Itoa(sum(row(b, n)[firstLong:])) }))...)
	}
	t.Write(w)
}

func (r *Injuries) writeOdds(w io.Writer) {
	q, state := r.Question, "healthy"
	if q.Kind != Healthy {
		state = fmt.Sprintf("already injured with kind %d", q.Kind)
	}
	fmt.Fprintf(w, "\nA new injury, per cent, at age %d and fatigue %d (row %s), %s\n", q.Age, q.Fatigue, r.change(func(b *Build) string { return strconv.Itoa(b.Odds[0].Row) }), state)
	t := report.Table{Align: "lrrr", Indent: "  "}
	lines := lineOutcomes()
	for i := range lines {
		lines[i].name = `reads "` + lines[i].name + `"`
	}
	format := func(percent float64) string { return strconv.FormatFloat(math.Round(percent*1e3)/1e3, 'f', -1, 64) }
	for _, row := range r.oddsRows("", append(kindOutcomes(), lines...), format) {
		t.Row(row...)
	}
	t.Write(w)
}
