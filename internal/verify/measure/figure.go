package measure

import (
	"fmt"
	"maps"
	"slices"

	"romgraft/internal/lua/script"
	"romgraft/internal/verify/stats"
)

// These are the reasons for withholding an interval that depend on how the trials went. Package stats has the others.
const (
	AlikeRepeats stats.Reason = "alike_repeats"  // from a single state, the repeats all played out alike
	FailedTrials stats.Reason = "failed_trials"  // some values of a mean are unknown, and could be anything
	ActedInSetup stats.Reason = "acted_in_setup" // the build's changes were used before the shared states, and no trial showed them
)

// metrics returns the figures of every result. totals has an entry for each of builds.
func (c *comparison) metrics(builds []Build, totals []Totals) (metrics []Metric) {
	for _, key := range c.allColumns() {
		for _, value := range c.values(key) {
			metric := Metric{Name: key.name, Kind: Share}
			switch key.kind {
			case script.Number:
				metric.Kind = Mean
			case script.String:
				metric.Value = &value
			}
			for i, build := range builds {
				figure := Figure{Build: build.Name, Estimate: c.estimate(c.byBuild[i], key, value, 0), Difference: c.estimate(c.differences[i], key, value, -1)}
				switch d := figure.Difference; {
				case d == nil:
				case build.sameAs(builds[0]) && len(c.differences[i].tallies[key].sums) == 0:
					// The same ROM cannot play differently, so here no difference is certain, not just unseen.
					d.Interval, d.Withheld = &stats.Interval{}, ""
				case totals[i].PlayedAsBase && len(totals[i].UsedOnlyInSetup) > 0:
					d.Withhold(ActedInSetup)
				}
				metric.Builds = append(metric.Builds, figure)
			}
			metrics = append(metrics, metric)
		}
	}
	return metrics
}

// allColumns returns the columns of the results, and then that of the failures.
func (c *comparison) allColumns() []column {
	return append(slices.Clip(c.columns), column{failureName, script.String})
}

// sameAs reports whether neither a console nor a script can tell two builds apart.
func (b Build) sameAs(other Build) bool {
	return b.SHA1 == other.SHA1 && maps.Equal(b.Params, other.Params)
}

// sample returns the observations behind one figure of a series. It is empty if no trial gave the result.
func (c *comparison) sample(s *series, key column, value string) (sample stats.Sample) {
	if t := s.tallies[key]; t != nil {
		sample = stats.Sample{Counts: t.counts, UnitSize: c.combinations * c.sampling.trialsPerCombination()}
		if sums := t.sums[value]; sums != nil {
			sample.Values = *sums
		}
	}
	return sample
}

// estimate returns one figure of a series, or nil if no trial gave it. If it is a share, it lies between minimum and 1.
func (c *comparison) estimate(s *series, key column, value string, minimum float64) *stats.Estimate {
	sample := c.sample(s, key, value)
	if sample.Counts == nil {
		return nil
	}
	var e stats.Estimate
	if key.kind == script.Number {
		e = sample.Mean()
	} else {
		e = sample.Share(minimum)
	}
	// Failed trials are not a random sample: one that hangs may be just the one that would have scored.
	// So they widen the interval of a share, and leave a mean without one.
	unknown := s.failed
	if key.name == failureName {
		unknown = 0
	}
	switch {
	case c.sampling.unit == RepeatUnit && c.sampling.repeats > 1 && s.variedCells == 0:
		e.Withhold(AlikeRepeats)
	case e.Interval == nil || unknown == 0:
	case key.kind == script.Number:
		e.Withhold(FailedTrials)
	default:
		// The ends are what the share would be if all the failed trials had gone one way, or all the other.
		part := float64(unknown) / float64(unknown+e.N)
		e.Interval.Low -= part * (e.Interval.Low - minimum)
		e.Interval.High += part * (1 - e.Interval.High)
	}
	return &e
}

// Remedy says why the figures of some unit have no interval, and what would give one.
func Remedy(why stats.Reason, unit Unit) (cause, next string) {
	switch {
	case why == stats.TooFew && unit == StateUnit:
		return fmt.Sprintf("it takes results from %d different start states, and repeats do not make up for states", stats.MinUnits),
			fmt.Sprintf("keep more states; or group the results by state, with %d repeats, for figures about each state alone", stats.MinUnits)
	case why == stats.TooFew:
		return fmt.Sprintf("from a single start state it takes %d repeats that give the result", stats.MinUnits),
			"raise the repeats, and vary them with t.seed or math.random"
	case why == stats.NoSpread:
		return fmt.Sprintf("every %s gave the same mean, so nothing shows how far off a rare exception would be", unit),
			fmt.Sprintf("add %ss until some differ, or return a boolean, whose share has an interval even then", unit)
	case why == AlikeRepeats:
		return "the repeats of a single start state all played out alike", "vary them with t.seed or math.random, or keep more states"
	case why == FailedTrials:
		return "the trials that failed could have moved a mean by any amount", "mend their cause, or raise max_frames if they only need longer"
	case why == ActedInSetup:
		return "the build's changes were used in setup, and no trial showed them", "give the experiment setup_each = true"
	}
	return "the values are too large to calculate with", "return them in a larger unit"
}
