// Package stats gives 95 % intervals for shares, means and paired differences.
//
// Observations come in units, such as the trials from one start state. Units are
// independent of each other, but the observations of one unit may be as alike as
// copies. So only the spread between units counts as evidence.
package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// MinUnits is the smallest number of units that gives an interval. A smaller sample too often misses a whole kind of unit:
// if a quarter of all units are of one kind, a sample of 5 has none of them in 24 % of runs, and a sample of 10 in 6 %.
// The rule looks at the number of units and not at their values, so it favours no result.
const MinUnits = 10

// batches bounds the memory of a sample. Unit n is summed into batch n % batches, and the batches are as independent
// of each other as the units are. The number is prime, so that kinds of unit that alternate are spread over all batches.
const batches = 127

// upperTail is the quantile that bounds a two-sided 95 % interval.
const upperTail = 0.975

var z = distuv.UnitNormal.Quantile(upperTail)

// Estimate is a figure with its interval.
type Estimate struct {
	Value float64 `json:"value"`
	// Interval is nil where there is too little evidence to give one. Withheld then says why.
	Interval *Interval `json:"interval"`
	Withheld Reason    `json:"withheld,omitempty"`
	// N counts the observations, and Effective is the effective sample size: the equivalent number of independent units of equal size.
	N         int     `json:"n"`
	Effective float64 `json:"effective_n"`
}

// Interval is a 95 % confidence interval.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Reason is why an estimate has no interval.
type Reason string

// These reasons follow from the observations themselves. A caller may add others.
const (
	TooFew   Reason = "too_few"   // fewer than MinUnits units gave a value
	NoSpread Reason = "no_spread" // every unit gave the same mean
	Overflow Reason = "overflow"  // the values are too large to calculate with
)

// Withhold takes the interval away.
func (e *Estimate) Withhold(why Reason) { e.Interval, e.Withheld = nil, why }

// Sums adds up values by unit. Units are numbered from 0.
type Sums []float64

// Add adds a value to a unit's sum.
func (s *Sums) Add(unit int, x float64) {
	batch := unit % batches
	if missing := batch + 1 - len(*s); missing > 0 {
		*s = append(*s, make(Sums, missing)...)
	}
	(*s)[batch] += x
}

func (s Sums) at(batch int) float64 {
	if batch < len(s) {
		return s[batch]
	}
	return 0
}

func (s Sums) total() (total float64) {
	for _, sum := range s {
		total += sum
	}
	return total
}

// Sample is the observations behind one figure. It has at least one.
type Sample struct {
	Counts Sums // how many observations each unit has
	Values Sums // what they add up to
	// UnitSize is the most observations that one unit can have.
	UnitSize int
}

// spread describes how the units of a sample lie around its mean.
type spread struct {
	batches  float64 // the effective number of batches, by Kish's formula
	variance float64 // of the mean
	skew     float64 // the slope of that variance as a function of the true mean
	none     bool    // whether all units have the same mean, but for rounding
}

// describe returns a sample's mean, with no interval yet. Units are weighted by their number of observations,
// so the mean is a ratio estimator. Its variance comes from each unit's residual: its sum, less the mean times its count.
func (s Sample) describe() (Estimate, spread) {
	n := s.Counts.total()
	mean := s.Values.total() / n
	var weights, squares, cubes float64
	for batch, count := range s.Counts {
		residual := (s.Values.at(batch) - mean*count) / n
		weights += count * count
		squares += residual * residual
		cubes += residual * residual * residual
	}
	const rounding = 1e-12
	effectiveBatches := n * n / weights
	return Estimate{Value: mean, N: int(n), Effective: max(effectiveBatches, n/float64(s.UnitSize))}, spread{
		batches: effectiveBatches, variance: squares * effectiveBatches / (effectiveBatches - 1), skew: cubes / squares,
		none: math.Sqrt(squares) <= rounding*math.Abs(mean),
	}
}

func (s spread) quantile() float64 {
	return distuv.StudentsT{Sigma: 1, Nu: s.batches - 1}.Quantile(upperTail)
}

// interval returns Student's t interval around a mean, extended on the side of the sample's longer tail.
//
// Where a few units lie far out, as with rare events, a run that happens to see too few of them
// also sees too little variance. So that end is where the mean would be rejected with the
// variance that it would have there, as in Wilson's interval. The other end stays Student's.
func (s spread) interval(mean float64) *Interval {
	t := s.quantile()
	halfWidth := func(skew float64) float64 {
		shift := z * z * max(skew, 0) / 2
		return shift + math.Sqrt(shift*shift+t*t*s.variance)
	}
	return &Interval{mean - halfWidth(-s.skew), mean + halfWidth(s.skew)}
}

// Mean returns the mean of a sample. If all units agree there is no interval,
// since nothing shows how far off an exception would be.
func (s Sample) Mean() Estimate {
	e, units := s.describe()
	switch {
	case math.Round(units.batches) < MinUnits:
		e.Withhold(TooFew)
	case units.none:
		e.Withhold(NoSpread)
	case math.IsInf(units.skew, 0) || math.IsNaN(units.skew):
		e.Withhold(Overflow)
	default:
		e.Interval = units.interval(e.Value)
	}
	return e
}

// Share returns the mean of values that lie between minimum and 1. The minimum is 0 for a share, and -1 for a difference of shares.
func (s Sample) Share(minimum float64) Estimate {
	e := s.Mean()
	switch {
	case e.Withheld == NoSpread:
		// The values are bounded, which limits how far exceptions that were not seen could move the mean.
		unseen := Unseen(e.Effective)
		e.Interval = &Interval{e.Value - unseen*(e.Value-minimum), e.Value + unseen*(1-e.Value)}
		e.Withheld = ""
	case e.Interval == nil:
		return e
	case minimum == 0 && s.allOrNone():
		e.Interval.adoptLongerEnd(e.Value, wilson(e.Value, e.Effective))
	}
	e.Interval = &Interval{max(e.Interval.Low, minimum), min(e.Interval.High, 1)}
	return e
}

// allOrNone reports whether each unit's values are either all 0 or all 1. Such
// units are plain hits and misses, whose variance is known for every share.
func (s Sample) allOrNone() bool {
	for batch, count := range s.Counts {
		if sum := s.Values.at(batch); sum != 0 && sum != count {
			return false
		}
	}
	return true
}

// adoptLongerEnd copies the end of another interval that lies further from the value. If that interval is symmetric, it copies both.
func (i *Interval) adoptLongerEnd(value float64, other Interval) {
	const rounding = 1e-9
	asymmetry := (other.High - value) - (value - other.Low)
	if asymmetry > -rounding {
		i.High = other.High
	}
	if asymmetry < rounding {
		i.Low = other.Low
	}
}

// Unseen returns the largest share that a kind of unit may have, if a sample of this many units has none of that kind.
func Unseen(units float64) float64 { return wilson(0, units).High }

// wilson returns Wilson's interval for a share p of n independent hits and misses.
func wilson(p, n float64) Interval {
	centre, half := p+z*z/(2*n), z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n))
	return Interval{(centre - half) / (1 + z*z/n), (centre + half) / (1 + z*z/n)}
}
