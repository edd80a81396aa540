package measure

import (
	"fmt"
	"slices"
	"strings"

	"romgraft/internal/base/notation"
	"romgraft/internal/verify/stats"
)

// TrialsSummary says how many trials were played, and how they come about.
func (r *Result) TrialsSummary() string {
	text := fmt.Sprintf("%s on each build: %s × %s × %s, seed %d", notation.Count(r.Trials, "trial"), notation.Count(len(r.States), "state"),
		notation.Count(r.Cells/len(r.States), "combination"), notation.Count(r.Repeats, "repeat"), r.Seed)
	if r.Emulator != "" {
		text += ", in " + r.Emulator
	}
	return text
}

// ScopeNotes says which start states a measurement's figures apply to.
func (r *Result) ScopeNotes() []string {
	if r.Unit == RepeatUnit {
		return []string{fmt.Sprintf("There is a single start state, %s. The figures are about that state alone.", r.States[0])}
	}
	notes := []string{fmt.Sprintf("The figures are about start states like these %d. A kind of state that is rarer than 1 in %.0f may be missing from them.",
		r.DistinctStates, 1/stats.Unseen(float64(r.DistinctStates)))}
	if r.DistinctStates < stats.MinUnits {
		notes = []string{fmt.Sprintf("The values are those of these %d start states.", r.DistinctStates)}
	}
	if len(r.Groups) > 0 && r.Groups[0].Unit == RepeatUnit {
		notes = append(notes, "The figures under a state's name are about that state alone.")
	}
	return notes
}

// Caveats returns what a reader needs to know before trusting the figures.
func (r *Result) Caveats() []string {
	notes := r.missingIntervals()
	if r.DistinctStates < len(r.States) {
		notes = append(notes, fmt.Sprintf("Of the %d start states only %d differ. Copies of a state count as one.", len(r.States), r.DistinctStates))
	}
	for i, build := range r.Builds {
		gaveResults := slices.ContainsFunc(r.Metrics, func(metric Metric) bool { return metric.Builds[i].Estimate != nil })
		if gaveResults && build.AlikeCells > r.Cells/2 { // A few may be alike by chance.
			notes = append(notes, fmt.Sprintf("On %s, the repeats all played out alike in %d of %d combinations. There they add no evidence;"+
				" vary them with t.seed or math.random.", build.Name, build.AlikeCells, r.Cells))
		}
		if build.Failed > 0 {
			notes = append(notes, fmt.Sprintf("On %s, %d of %d trials failed, and gave no results.", build.Name, build.Failed, r.Trials))
		}
	}
	if slices.ContainsFunc(r.Builds, func(b Totals) bool { return b.Failed > 0 && b.Failed < r.Trials }) {
		notes = append(notes, "The values leave out the failed trials. The intervals of shares allow for any result in them.")
	}
	if names := r.partlyPaired(); len(names) > 0 {
		notes = append(notes, fmt.Sprintf("Some trials gave %s on one build only. A difference counts just the trials that gave the result on both.", joinFirstFew(names)))
	}
	for _, field := range r.Unsummed {
		notes = append(notes, fmt.Sprintf("The events' field %s has too many values for a column each; group the results by it to see them.", field))
	}
	return notes
}

// missingIntervals returns one note for each reason why a figure has no interval.
func (r *Result) missingIntervals() (notes []string) {
	type gap struct {
		why  stats.Reason
		unit Unit
	}
	var gaps []gap
	results := map[gap][]string{}
	for _, group := range append([]Group{{Unit: r.Unit, Metrics: r.Metrics}}, r.Groups...) {
		for _, metric := range group.Metrics {
			for _, figure := range metric.Builds {
				for _, e := range []*stats.Estimate{figure.Estimate, figure.Difference} {
					if e == nil || e.Interval != nil {
						continue
					}
					g := gap{e.Withheld, group.Unit}
					if results[g] == nil {
						gaps = append(gaps, g)
					}
					if !slices.Contains(results[g], metric.Name) {
						results[g] = append(results[g], metric.Name)
					}
				}
			}
		}
	}
	for _, g := range gaps {
		cause, next := Remedy(g.why, g.unit)
		notes = append(notes, fmt.Sprintf("There is too little evidence for an interval where it says none (%s): %s. To get one, %s.", joinFirstFew(results[g]), cause, next))
	}
	return notes
}

// partlyPaired returns the results that some trials gave on only one build, although they did not fail. A difference leaves
// those trials out.
func (r *Result) partlyPaired() (names []string) {
	for _, metric := range r.Metrics {
		base := metric.Builds[0].Estimate
		for i, figure := range metric.Builds {
			if figure.Difference == nil || slices.Contains(names, metric.Name) {
				continue
			}
			if paired := figure.Difference.N; paired+r.Builds[0].Failed < figure.Estimate.N || paired+r.Builds[i].Failed < base.N {
				names = append(names, metric.Name)
			}
		}
	}
	return names
}

// joinFirstFew joins the first few names, and counts the rest.
func joinFirstFew(names []string) string {
	const most = 4
	if len(names) > most {
		return strings.Join(names[:most], ", ") + " and " + notation.Count(len(names)-most, "other")
	}
	return strings.Join(names, ", ")
}
