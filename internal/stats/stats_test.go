package stats

import (
	"math"
	"math/rand/v2"
	"testing"
)

// covers runs a seeded simulation many times, and checks how often the interval holds the truth.
func covers(t *testing.T, name string, truth float64, simulate func(*rand.Rand) Estimate) {
	t.Helper()
	const runs = 4000
	random, hits := rand.New(rand.NewPCG(1, 2)), 0
	for range runs {
		if e := simulate(random); e.Interval.Low <= truth && truth <= e.Interval.High {
			hits++
		}
	}
	share := float64(hits) / runs
	if t.Logf("%s: %.1f %%", name, 100*share); share < 0.93 || share > 0.975 {
		t.Errorf("%s: the interval covers in %.1f %% of runs", name, 100*share)
	}
}

func TestSharesCoverAKnownRate(t *testing.T) {
	for _, c := range []struct {
		name      string
		rate      float64
		n, copies int
	}{
		{"3 % of 288", 0.03, 288, 1}, {"15 % of 288", 0.15, 288, 1}, {"50 % of 40", 0.5, 40, 1}, {"30 % of 60, each ten times over", 0.3, 60, 10},
	} {
		covers(t, c.name, c.rate, func(random *rand.Rand) Estimate {
			var sample Sample
			hits := 0
			for range c.n {
				if sample.Add(float64(c.copies)); random.Float64() < c.rate {
					hits += c.copies
				}
			}
			return sample.Share(float64(hits))
		})
	}
}

func TestShiftsCoverAKnownChange(t *testing.T) {
	for _, c := range []struct {
		name       string
		gain, loss float64
		n          int
	}{
		{"+2.5 points in 288", 0.03, 0.005, 288}, {"no change in 100", 0.1, 0.1, 100}, {"-20 points in 40", 0.1, 0.3, 40},
	} {
		covers(t, c.name, c.gain-c.loss, func(random *rand.Rand) Estimate {
			var sample Sample
			var gained, lost float64
			for range c.n {
				sample.Add(1)
				if x := random.Float64(); x < c.gain {
					gained++
				} else if x < c.gain+c.loss {
					lost++
				}
			}
			return sample.Shift(gained, lost)
		})
	}
}

func TestMeansCoverAKnownMean(t *testing.T) {
	for name, c := range map[string]struct {
		n    int
		draw func(*rand.Rand) float64
	}{
		"5 normal":   {5, func(r *rand.Rand) float64 { return 1 + r.NormFloat64() }},
		"200 skewed": {200, (*rand.Rand).ExpFloat64},
	} {
		covers(t, name, 1, func(random *rand.Rand) Estimate {
			var mean Mean
			for range c.n {
				mean.Add(c.draw(random), 1)
			}
			return mean.Estimate()
		})
	}
}

func TestWorkedExamples(t *testing.T) {
	var sample Sample
	for range 100 {
		sample.Add(1)
	}
	// With no hits, and with no pair that differs, both intervals reach z²/(n+z²).
	want := 3.841459 / 103.841459
	if share, shift := sample.Share(0), sample.Shift(0, 0); share.Interval.Low != 0 || shift.Value != 0 ||
		math.Abs(share.Interval.High-want)+math.Abs(shift.Interval.High-want)+math.Abs(shift.Interval.Low+want) > 1e-6 {
		t.Errorf("share %+v, shift %+v", share.Interval, shift.Interval)
	}
	var mean Mean
	if mean.Add(7, 50); mean.Estimate().Interval != nil {
		t.Error("fifty copies of one observation gave an interval")
	}
}
