package measure

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/lua/script"
	"romgraft/internal/verify/stats"
)

// This file words what came of the goals of precision.

// plusMinus writes a half-width of the goal's figure.
func (g *Goal) plusMinus(halfWidth float64) string {
	if g.column.kind == script.Number || g.column.kind == script.Nothing && !g.percent {
		return fmt.Sprintf("±%.3g", halfWidth)
	}
	return fmt.Sprintf("±%.3g pts", 100*halfWidth)
}

// subject names the intervals that the goal is about.
func (g *Goal) subject() string {
	if g.Only == "" {
		return g.Figure
	}
	return fmt.Sprintf("the %s of %s", g.Only, g.Figure)
}

func (w *Width) String() string { return fmt.Sprintf("the %s on %s", w.Part, w.Build) }

func unknownFigure(figure string, metrics []Metric) *diag.Message {
	var keys []string
	for _, metric := range metrics {
		keys = append(keys, metric.Key())
	}
	return diag.Errorf("no trial gave the result %s", figure).Suggest(figure, slices.Values(keys))
}

// misfit returns why a goal does not suit the results, or nil.
func (g *Goal) misfit(s *summary) *diag.Message {
	switch isMean := g.column.kind == script.Number; {
	case g.column.kind == script.Nothing:
		return unknownFigure(g.Figure, s.Metrics).Nextf("if it is rare, raise the repeats, so that the first stage sees it")
	case isMean && g.percent:
		return diag.Errorf("%s is a mean, not a share", g.Figure).Nextf("leave out the %%, and give the half-width in the result's own unit")
	case !isMean && g.HalfWidth >= 1:
		return diag.Errorf("%s is a share, which is always within %s", g.Figure, g.plusMinus(g.HalfWidth)).Nextf("write 2%% or 0.02")
	}
	return nil
}

// explainShortfall returns why the goal was not reached, or nil if it was.
func (g *Goal) explainShortfall(r *Result, metric *Metric) *diag.Message {
	short := slices.DeleteFunc(slices.Clone(g.Intervals), func(w *Width) bool { return w.Shortfall == "" || g.excuses(w, w.Shortfall) })
	switch {
	case metric == nil:
		return unknownFigure(g.Figure, r.Metrics)
	case len(short) == 0:
		return nil
	}
	m := diag.Errorf("%s cannot be measured to within %s", g.subject(), g.plusMinus(g.HalfWidth))
	for len(short) > 0 {
		var names []string
		var needed float64
		why := short[0].Shortfall
		short = slices.DeleteFunc(short, func(w *Width) bool {
			if w.Shortfall == why {
				names, needed = append(names, g.describe(w)), max(needed, w.Needed)
			}
			return w.Shortfall == why
		})
		cause, next := shortfallRemedy(why, needed, r.Unit)
		m.Notef("%s: %s", joinFirstFew(names), cause).Nextf("%s", next)
	}
	for _, part := range []Part{Difference, Value} {
		met := func(w *Width) bool { return w.Part != part || w.Shortfall == "" }
		if g.Only == "" && len(r.Builds) > 1 && !slices.ContainsFunc(g.Intervals, func(w *Width) bool { return !met(w) }) {
			m.Nextf("or ask for the %ss alone, which are narrow enough: put %[1]s: before %s", part, g.Figure)
		}
	}
	return m
}

func (g *Goal) describe(w *Width) string {
	if w.HalfWidth == nil {
		return w.String() + " has no interval"
	}
	return fmt.Sprintf("%v is within %s", w, g.plusMinus(*w.HalfWidth))
}

func shortfallRemedy(why stats.Reason, needed float64, unit Unit) (cause, next string) {
	switch why {
	case stats.BetweenUnits:
		return "what is left is how the start states differ, or may differ, which more repeats cannot shrink",
			fmt.Sprintf("keep about %.0f states, or ask for a wider interval", needed)
	case stats.TooMany:
		return fmt.Sprintf("it would take about %.0f repeats, which come to more than a million trials", needed),
			"ask for a wider interval, or set that many repeats yourself"
	case FailedTrials:
		_, next = Remedy(why, unit)
		return "the trials that failed could have moved it further than that", next
	}
	return Remedy(why, unit)
}

// Imprecise returns an error for each goal of precision that was not reached.
func (r *Result) Imprecise() (problems diag.List) {
	if r.Precision == nil {
		return nil
	}
	for _, goal := range r.Precision.Goals {
		if goal.Refusal != nil {
			problems = append(problems, goal.Refusal)
		}
	}
	return problems
}

// PrecisionNotes says what was asked of the intervals, what was played for it, and what came of it.
func (r *Result) PrecisionNotes() (notes []string) {
	p := r.Precision
	if p == nil {
		return nil
	}
	var stages []string
	for _, repeats := range p.Stages {
		stages = append(stages, strconv.Itoa(repeats))
	}
	played := notation.Count(r.Repeats, "repeat")
	if len(stages) > 1 {
		played += " (in stages to " + strings.Join(stages, ", ") + ")"
	}
	for _, g := range p.Goals {
		verdict := "reached with"
		if !g.Reached {
			verdict = "not reached after"
		}
		note := fmt.Sprintf("Asked for %s to within %s: %s %s.", g.subject(), g.plusMinus(g.HalfWidth), verdict, played)
		var constant []string
		for _, w := range g.Intervals {
			if g.excuses(w, w.Shortfall) {
				constant = append(constant, w.Build)
			}
		}
		if constant != nil {
			note += fmt.Sprintf(" That leaves out the difference on %s, which showed no spread and has no interval.", joinFirstFew(constant))
		}
		notes = append(notes, note)
	}
	return notes
}
