package lmast

import (
	"fmt"
	"math"
	"slices"

	"romgraft/internal/front/report/page"
)

// outcome is one row of a table or a chart of odds.
type outcome struct {
	name   string
	chance func(Odds) float64
}

// percent returns the outcome's chance, or NaN where nothing is known of the draw.
func (o outcome) percent(odds Odds) float64 {
	if odds.Unknown == 1 {
		return math.NaN()
	}
	return 100 * o.chance(odds)
}

func kindOutcomes() (outcomes []outcome) {
	for kind := range Kinds {
		outcomes = append(outcomes, outcome{fmt.Sprint("kind ", kind), func(o Odds) float64 { return o.Kinds[kind] }})
	}
	return outcomes
}

func lineOutcomes() (outcomes []outcome) {
	for line, says := range Lines {
		outcomes = append(outcomes, outcome{says, func(o Odds) float64 { return o.Lines[line] }})
	}
	return outcomes
}

// percentText writes a chance with a format, and one that is not known as that.
func percentText(percent float64, format func(float64) string) string {
	if math.IsNaN(percent) {
		return "unknown"
	}
	return format(percent)
}

// Page returns the odds as charts and tables: for each cause, the chance of each length and kind, before the mods and after.
func (r *Injuries) Page() *page.Page {
	p := &page.Page{Title: "Injury odds"}
	p.Add(page.Text(r.String()), page.Text(fmt.Sprintf(
		"When a player of age %d with fatigue %d is injured, the chance of each line on his screen, per cent.", r.Question.Age, r.Question.Fatigue)))
	if r.After != nil {
		p.Add(page.Text("Where the mods change a figure, it is shown as before > after."))
	}
	sides := []*Build{&r.Before, r.After}
	if slices.ContainsFunc(sides, func(b *Build) bool { return b != nil && b.Odds[len(b.Odds)-1].Unknown == 1 }) {
		p.Add(page.Warning("For this player the game reads past the end of its match table, and what it then draws is unknown. The mod injury-row mends that."))
	}
	// Kind 8 has no line, but without it the chances would not add up.
	lengths := append(lineOutcomes(), outcome{"never heals", func(o Odds) float64 { return o.Kinds[neverHeals] }})
	p.Add(r.charts(lengths), r.oddsTable("length", lengths))
	p.Add(page.Heading("By kind"), page.Text("Kinds 0 to 2 start light, and 3 to 8 heavy. Kind 8 never heals."), r.oddsTable("kind", kindOutcomes()))
	for _, a := range r.answers() {
		p.Add(a.blocks()...)
	}
	p.Add(page.Heading("Not known"))
	for _, line := range r.Unknown {
		p.Add(page.Text(line))
	}
	return p
}

func (r *Injuries) charts(outcomes []outcome) (charts page.Row) {
	sides, names := []*Build{&r.Before}, []string{"before"}
	if r.After != nil {
		sides = append(sides, r.After)
		names = append(names, "after")
	}
	for cause, odds := range r.Before.Odds {
		chart := page.Bars{Title: string(odds.Cause), Series: names, Values: make([][]float64, len(sides))}
		for _, o := range outcomes {
			chart.Labels = append(chart.Labels, o.name)
			for i, side := range sides {
				chart.Values[i] = append(chart.Values[i], o.percent(side.Odds[cause]))
			}
		}
		charts = append(charts, chart)
	}
	return charts
}

func (r *Injuries) oddsTable(heading string, outcomes []outcome) page.Table {
	rows := r.oddsRows(heading, outcomes, func(percent float64) string { return fmt.Sprintf("%.1f", percent) })
	return page.Table{Align: "lrrr", Header: rows[0], Rows: rows[1:]}
}

// oddsRows returns a header, a row for each outcome, and one for the share of the draws that is not known.
func (r *Injuries) oddsRows(heading string, outcomes []outcome, format func(float64) string) [][]string {
	row := func(name string, cell func(Odds) string) []string {
		cells := []string{name}
		for cause := range r.Before.Odds {
			cells = append(cells, r.change(func(b *Build) string { return cell(b.Odds[cause]) }))
		}
		return cells
	}
	rows := [][]string{row(heading, func(o Odds) string { return string(o.Cause) })}
	for _, each := range outcomes {
		rows = append(rows, row(each.name, func(o Odds) string { return percentText(each.percent(o), format) }))
	}
	return append(rows, row("not known", func(o Odds) string { return format(100 * o.Unknown) }))
}
