package measure

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"romgraft/internal/lua/script"
	"romgraft/internal/verify/stats"
)

// simulated sums up one run of an experiment with two builds and the factor `far`, as Job.Run does, but with no console.
// A goal's chance depends on the state and, much more, on the factor. The mod adds 10 points to it, and reshuffles the luck.
func simulated(t *testing.T, random *rand.Rand, states, repeats int, by string, goals ...*Goal) (result *Result, stateChances []float64) {
	t.Helper()
	far := script.List{Name: "far", Values: []script.Scalar{{Kind: script.Number}, {Kind: script.Number, Number: 1}}}
	e := &Experiment{Repeats: repeats, Factors: []script.List{far}, chunk: &script.Chunk{}, inRounds: goals != nil}
	job := &Job{Experiment: e, Builds: []Build{{SHA1: "base"}, {SHA1: "modded"}}, By: []Axis{{Name: by}}, Goals: goals, changes: &changeWatch{}}
	starts := make([]Start, states)
	for i := range starts {
		starts[i] = Start{Name: strconv.Itoa(i), identity: strconv.Itoa(i)}
		stateChances = append(stateChances, 0.5+0.4*random.Float64())
	}
	summary, stateNames := newSummary(job, nil, [][]Start{starts, starts}), names(starts)
	for number := 1; number <= summary.Cells*summary.Repeats; number++ {
		trial := e.trial(number, stateNames, 1)
		for build := range job.Builds {
			goal := script.Scalar{Kind: script.Boolean}
			if random.Float64() < stateChances[trial.start]-0.5*trial.Factors[0].Value.Number+0.1*float64(build) {
				goal.Number = 1
			}
			trial.Outcomes = append(trial.Outcomes, Outcome{
				Results: []script.Field{{Name: "goal", Value: goal}, script.Numeric("goals", int64(goal.Number))}, fingerprint: random.Uint64(),
			})
		}
		summary.add(trial)
		if goals != nil && number == summary.Cells*summary.Repeats {
			summary.setRepeats(max(summary.Precision.endStage(summary), summary.Repeats))
		}
	}
	result, err := summary.result(stateNames)
	if err != nil {
		t.Fatal(err)
	}
	return result, stateChances
}

// TestEveryTableCovers checks that trials reach the right units. Package stats simulates many more designs.
func TestEveryTableCovers(t *testing.T) {
	overall := func(r *Result) []Metric { return r.Metrics }
	firstGroup := func(r *Result) []Metric { return r.Groups[0].Metrics }
	ofFirstState := func(chances []float64) float64 { return chances[0] - 0.25 }
	for name, c := range map[string]struct {
		states, repeats int
		by              string
		table           func(*Result) []Metric
		baseLevel       func(stateChances []float64) float64
		goals           []*Goal
	}{
		"many states":    {20, 3, "far", overall, func([]float64) float64 { return 0.45 }, nil},
		"by a factor":    {20, 3, "far", firstGroup, func([]float64) float64 { return 0.7 }, nil},
		"a single state": {1, 40, "far", overall, ofFirstState, nil},
		"by state":       {2, 30, "state", firstGroup, ofFirstState, nil},
		// The share is played to a precision, and the mean, which goes with it, is not.
		"a precision, with many states": {20, 1, "far", overall, func([]float64) float64 { return 0.45 }, []*Goal{{Figure: "goal", HalfWidth: 0.16}}},
		"a precision, with one state":   {1, 1, "far", overall, ofFirstState, []*Goal{{Figure: "goal", HalfWidth: 0.12}}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const runs = 1500
			random, covered := rand.New(rand.NewPCG(1, 2)), map[string]int{}
			count := func(figure string, e *stats.Estimate, truth float64) {
				if e.Interval.Low <= truth && truth <= e.Interval.High {
					covered[figure]++
				}
			}
			for range runs {
				result, chances := simulated(t, random, c.states, c.repeats, c.by, c.goals...)
				for _, metric := range c.table(result) {
					count(metric.Name, metric.Builds[0].Estimate, c.baseLevel(chances))
					count("change in "+metric.Name, metric.Builds[1].Difference, 0.1)
				}
			}
			for _, figure := range []string{"goal", "goals", "change in goal", "change in goals"} {
				coverage := 100 * float64(covered[figure]) / runs
				t.Logf("%s: %.1f %%", figure, coverage)
				if coverage < 93 || coverage > 97.5 { // the simulation itself is off by about half a point
					t.Fail()
				}
			}
		})
	}
}
