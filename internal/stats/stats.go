// Package stats gives 95 % intervals for shares, means and paired differences.
//
// An observation may have a weight: it then counts that many times in the
// estimate, but only once as evidence.
package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// upperTail is the quantile that bounds a two-sided 95 % interval.
const upperTail = 0.975

var z = distuv.UnitNormal.Quantile(upperTail)

// Estimate is a figure with its interval.
type Estimate struct {
	Value float64 `json:"value"`
	// Interval is nil where there is too little evidence to give one.
	Interval *Interval `json:"interval"`
	// N counts the observations, and Effective how many independent ones they are worth.
	N         int     `json:"n"`
	Effective float64 `json:"effective_n"`
}

// Interval is a 95 % confidence interval.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Sample adds up the weights of observations.
type Sample struct {
	sum, squares float64
}

// Add counts one observation.
func (s *Sample) Add(weight float64) { s.sum, s.squares = s.sum+weight, s.squares+weight*weight }

// estimate uses Kish's effective sample size.
func (s Sample) estimate(value float64) Estimate {
	return Estimate{Value: value, N: int(s.sum), Effective: s.sum * s.sum / s.squares}
}

// Share returns the share of the sample that hits is, with Wilson's interval, which stays honest near 0 and 1.
func (s Sample) Share(hits float64) Estimate {
	e := s.estimate(hits / s.sum)
	p, n := e.Value, e.Effective
	centre, half := p+z*z/(2*n), z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n))
	e.Interval = &Interval{min(max(0, (centre-half)/(1+z*z/n)), p), max(min(1, (centre+half)/(1+z*z/n)), p)}
	return e
}

// Shift returns the change in a share over a sample of pairs, of which gained
// became hits and lost ceased to be. It has Tango's score interval.
func (s Sample) Shift(gained, lost float64) Estimate {
	e := s.estimate((gained - lost) / s.sum)
	n := e.Effective
	gained, lost = gained*n/s.sum, lost*n/s.sum
	// rejects reports whether the score test rules out a true change of d.
	rejects := func(d float64) bool {
		b := (2*n-gained+lost)*d - gained - lost
		likeliestLoss := (math.Sqrt(max(0, b*b+8*n*lost*d*(1-d))) - b) / (4 * n)
		excess := gained - lost - n*d
		return excess*excess > z*z*n*(2*likeliestLoss+d*(1-d))
	}
	bound := func(outside float64) float64 {
		inside := e.Value
		for range 60 {
			if middle := (inside + outside) / 2; rejects(middle) {
				outside = middle
			} else {
				inside = middle
			}
		}
		return inside
	}
	e.Interval = &Interval{bound(-1), bound(1)}
	return e
}

// Mean is a running mean and variance.
type Mean struct {
	sample        Sample
	mean, scatter float64
}

// Add counts one observation, by Welford's method.
func (m *Mean) Add(x, weight float64) {
	m.sample.Add(weight)
	step := x - m.mean
	m.mean += step * (weight / m.sample.sum)
	m.scatter += weight * step * (x - m.mean)
}

// Estimate returns the mean with Student's interval. One observation gives none.
func (m Mean) Estimate() Estimate {
	e := m.sample.estimate(m.mean)
	if freedom := e.Effective - 1; freedom > 0.5 {
		half := distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(upperTail) * math.Sqrt(m.scatter/m.sample.sum/freedom)
		if !math.IsInf(half, 0) && !math.IsNaN(half) {
			e.Interval = &Interval{m.mean - half, m.mean + half}
		}
	}
	return e
}
