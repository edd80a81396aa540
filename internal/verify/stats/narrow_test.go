package stats

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// narrowed plays a model until its interval is narrow enough, as an experiment does. With one state, each round is a new one.
func (m model) narrowed(random *rand.Rand, states int, halfWidth float64) (e Estimate, rounds int, last Advice) {
	n := Narrowing{HalfWidth: halfWidth, FixedUnits: states > 1}
	kept, sample := make([]state, states), Sample{UnitSize: 1}
	last.Rounds = FirstStage(n.FixedUnits)
	for ; last.Rounds > 0; last = n.EndStage(&e, 100_000) {
		for ; rounds < last.Rounds; rounds++ {
			for i := range kept {
				if rounds == 0 || !n.FixedUnits {
					kept[i] = state{random.Float64(), random.Float64()}
				}
				unit := rounds
				if n.FixedUnits {
					unit, sample.UnitSize = i, rounds+1
				}
				sample.Counts.Add(unit, 1)
				sample.Values.Add(unit, m.trial(kept[i], random))
			}
			n.EndRound(sample)
		}
		e = m.estimate(sample)
	}
	n.Widen(&e, Interval{math.Inf(-1), math.Inf(1)})
	return e, rounds, last
}

func modelNamed(name string) model {
	return models[slices.IndexFunc(models, func(m model) bool { return m.name == name })]
}

// TestCoverageWithPrecision prints, with -v, how often an interval that was played to a width covers the truth.
func TestCoverageWithPrecision(t *testing.T) {
	for _, c := range []struct {
		model      string
		states     int
		halfWidths []float64
	}{
		{"share, by chance", 1, []float64{0.15, 0.1, 0.05}},
		{"share, rare", 1, []float64{0.05, 0.015}},
		{"change in a share, zero, by chance", 1, []float64{0.22, 0.1}},
		{"change in a share, rare", 1, []float64{0.05, 0.015}},
		{"mean, zero, by chance", 1, []float64{0.36, 0.25, 0.12}},
		{"mean, skewed, by state", 1, []float64{0.36, 0.25, 0.12}},
		{"share, by chance", 10, []float64{0.2, 0.1, 0.06}},
		{"share, rare", 20, []float64{0.03, 0.015}},
		{"change in a share, zero, by chance", 20, []float64{0.2, 0.1}},
		{"change in a share, by state and chance", 20, []float64{0.22, 0.16, 0.1}},
		{"mean, zero, by chance", 10, []float64{0.5, 0.3, 0.15}},
		{"mean, by state and chance", 10, []float64{0.5, 0.3, 0.2}},
		{"mean, by state and chance", 20, []float64{0.3, 0.2, 0.14}},
	} {
		for _, halfWidth := range c.halfWidths {
			t.Run(fmt.Sprintf("%s/%d/%v", c.model, c.states, halfWidth), func(t *testing.T) {
				t.Parallel()
				m, random := modelNamed(c.model), rand.New(rand.NewPCG(1, 2))
				var covered, reached, coveredAndReached, played float64
				for range simulatedRuns {
					e, rounds, last := m.narrowed(random, c.states, halfWidth)
					covers := below(e.Interval.Low, m.truth) * below(m.truth, e.Interval.High)
					covered, played = covered+covers, played+float64(rounds)
					if last.Why == "" {
						reached, coveredAndReached = reached+1, coveredAndReached+covers
						if e.HalfWidth() > halfWidth {
							t.Fatalf("it stops at ±%v", e.HalfWidth())
						}
					}
				}
				coverage := 100 * covered / simulatedRuns
				t.Logf("%5.1f %% cover; reached in %5.1f %% of runs, of which %5.1f %% cover; %4.0f repeats",
					coverage, 100*reached/simulatedRuns, 100*coveredAndReached/reached, played/simulatedRuns)
				if coverage < 94 || c.states == 1 && reached < simulatedRuns { // The simulation itself is off by about half a point.
					t.Fail()
				}
			})
		}
	}
}

func TestNarrowingGivesUp(t *testing.T) {
	constant := model{estimate: Sample.Mean, trial: func(state, *rand.Rand) float64 { return 1e9 }}
	large := model{estimate: Sample.Mean, trial: func(s state, r *rand.Rand) float64 { return 1e9 + 10*s.a + r.NormFloat64() }}
	for name, c := range map[string]struct {
		model
		states     int
		halfWidth  float64
		why        Reason
		mostRounds int
	}{
		"states that differ":      {modelNamed("mean, zero, by state"), 20, 0.05, BetweenUnits, 8},
		"large values":            {large, 20, 0.1, BetweenUnits, 8},
		"no exception in a share": {model{estimate: share, trial: func(state, *rand.Rand) float64 { return 0 }}, 20, 0.05, BetweenUnits, 32},
		"no spread":               {constant, 1, 1, NoSpread, 480},
		"too narrow":              {modelNamed("mean, zero, by chance"), 1, 1e-300, TooMany, 30},
		"too narrow, with states": {modelNamed("mean, zero, by chance"), 20, 1e-4, TooMany, 2},
	} {
		if _, rounds, last := c.narrowed(rand.New(rand.NewPCG(1, 2)), c.states, c.halfWidth); last.Why != c.why || rounds > c.mostRounds {
			t.Errorf("%s: %+v after %d rounds", name, last, rounds)
		}
	}
}
