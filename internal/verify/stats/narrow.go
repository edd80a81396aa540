package stats

import "math"

// To play on until an interval happens to be narrow enough would favour runs that see too little spread, and their intervals
// miss the truth too often. So the play goes in stages. The spread of one stage forecasts how many rounds are needed, and the
// final interval is never narrower than that forecast, however little spread the later rounds show.
//
// Where each round is a new unit, the forecast is that of the first stage. This is Stein's two-stage rule, which covers 95 %
// of normal means exactly. It goes on doing so if further stages are added because of the spread, and if the interval is widened.
//
// Where each round adds to a fixed set of units, the spread between those stays, and only the chance within them averages out.
// The two are hard to tell apart early on, so each stage makes a new forecast, and the next has to bear it out.

// These reasons say why more rounds would not narrow an interval enough.
const (
	BetweenUnits Reason = "between_states" // the units differ too much
	TooMany      Reason = "too_many"       // it would take more rounds than are allowed
)

// Narrowing decides how many rounds of observations one interval needs.
type Narrowing struct {
	HalfWidth float64 // the most that either end may lie from the value
	// FixedUnits is set if every round observes the same units again, and not new ones.
	FixedUnits bool

	rounds, firstStage int
	sample             Sample
	// These are sums over the rounds of what each added to a unit: its values, less centre for each, and its count.
	centre                          float64
	squares, products, countSquares Sums
	forecast                        *forecast
}

// FirstStage returns the fewest rounds from which to forecast.
func FirstStage(fixedUnits bool) int {
	if fixedUnits {
		return 2
	}
	return 30
}

// forecast says how the variance of a mean will shrink with the rounds.
type forecast struct {
	t               float64 // Student's quantile
	between, within float64
}

func (f forecast) halfWidth(rounds int) float64 {
	return f.t * math.Sqrt(f.between+f.within/float64(rounds))
}

// rounds returns how many rounds give a half-width, which is infinite if none do.
func (f forecast) rounds(halfWidth float64) float64 {
	if room := halfWidth*halfWidth/(f.t*f.t) - f.between; room > 0 {
		return f.within / room
	}
	return math.Inf(1)
}

// HalfWidth returns the distance from the value to the further end of its interval, which has to exist.
func (e Estimate) HalfWidth() float64 { return max(e.Value-e.Interval.Low, e.Interval.High-e.Value) }

// EndRound takes all observations so far, after each round. There may be none yet.
func (n *Narrowing) EndRound(s Sample) {
	n.rounds++
	if n.sample.Counts == nil && s.Counts != nil {
		n.centre = s.Values.total() / s.Counts.total() // This keeps the squares of large values from swamping their spread.
	}
	for batch := 0; n.FixedUnits && batch < len(s.Counts); batch++ {
		count := s.Counts[batch] - n.sample.Counts.at(batch)
		value := s.Values.at(batch) - n.sample.Values.at(batch) - n.centre*count
		n.squares.Add(batch, value*value)
		n.products.Add(batch, value*count)
		n.countSquares.Add(batch, count*count)
	}
	n.sample = Sample{append(n.sample.Counts[:0], s.Counts...), append(n.sample.Values[:0], s.Values...), s.UnitSize}
}

// chance returns the part of a mean's variance that comes from how the rounds of each fixed unit differ. It takes two rounds.
func (n *Narrowing) chance(mean float64) (variance float64) {
	rounds, total, shift := float64(n.rounds), n.sample.Counts.total(), mean-n.centre
	for batch, count := range n.sample.Counts {
		sum := n.sample.Values.at(batch) - mean*count
		squares := n.squares[batch] - 2*shift*n.products[batch] + shift*shift*n.countSquares[batch]
		variance += max(squares-sum*sum/rounds, 0) * rounds / (rounds - 1)
	}
	return variance / (total * total)
}

// Advice is what a stage has shown.
type Advice struct {
	// Rounds is how many rounds there should be after the next stage. It is zero if no more are needed, or if more are of no use.
	Rounds int
	// Why is set if more are of no use. Needed is then about how many rounds it would take for TooMany, or units for BetweenUnits.
	Why    Reason
	Needed float64
}

// EndStage takes the estimate of the observations so far, or nil if there is none, and says how to go on.
func (n *Narrowing) EndStage(e *Estimate, maxRounds int) Advice {
	if n.firstStage == 0 {
		n.firstStage = n.rounds
	}
	var advice Advice
	switch {
	case e == nil:
		advice = n.lookFurther(Advice{Why: TooFew})
	case e.Interval == nil:
		advice = n.lookFurther(Advice{Why: e.Withheld})
	case n.FixedUnits:
		advice = n.adviseForFixedUnits(*e, maxRounds)
	default:
		advice = n.adviseForNewUnits(*e, maxRounds)
	}
	if advice.Rounds > maxRounds && n.rounds >= maxRounds {
		return Advice{Why: TooMany, Needed: float64(advice.Rounds)}
	}
	advice.Rounds = min(advice.Rounds, maxRounds)
	return advice
}

// lookFurther doubles the rounds a few times, in case something rare turns up that shows a spread. Then it gives up.
func (n *Narrowing) lookFurther(giveUp Advice) Advice {
	const patience = 16
	if n.rounds < patience*n.firstStage {
		return Advice{Rounds: 2 * n.rounds}
	}
	return giveUp
}

// growTo advises a number of rounds, but at least a tenth more than there are, so that the stages are few.
func (n *Narrowing) growTo(rounds float64, maxRounds int) Advice {
	if rounds > float64(maxRounds) {
		return Advice{Why: TooMany, Needed: math.Ceil(min(rounds, math.MaxInt64))}
	}
	return Advice{Rounds: int(math.Ceil(max(rounds, 1.1*float64(n.rounds))))}
}

func (n *Narrowing) adviseForNewUnits(e Estimate, maxRounds int) Advice {
	_, units := n.sample.describe()
	rounds, excess := float64(n.rounds), e.HalfWidth()/n.HalfWidth
	if n.forecast == nil && !units.none {
		n.forecast = &forecast{t: units.quantile(), within: units.variance * rounds}
	}
	var needed float64
	if n.forecast != nil {
		needed = n.forecast.rounds(n.HalfWidth)
	}
	switch {
	case needed > rounds:
		return n.growTo(needed, maxRounds)
	case excess <= 1:
		return Advice{}
	case units.none: // The allowance for exceptions that were not seen shrinks in proportion.
		return n.growTo(rounds*excess, maxRounds)
	}
	// A skewed interval shrinks faster than this root would say, so it takes short steps.
	return n.growTo(rounds*min(excess*excess, 2), maxRounds)
}

func (n *Narrowing) adviseForFixedUnits(e Estimate, maxRounds int) Advice {
	const (
		negligible          = 0.02 // a part of the variance
		fewestToGiveUp      = 8    // rounds; fewer may all agree by chance
		errorsOfDoubt       = 3
		leastStep, mostStep = 1.5, 4
	)
	_, units := n.sample.describe()
	rounds, excess, earlier := float64(n.rounds), e.HalfWidth()/n.HalfWidth, n.forecast
	switch {
	case excess <= 1 && (units.none || earlier == nil || earlier.halfWidth(n.rounds) <= n.HalfWidth):
		return Advice{}
	case units.none:
		return n.lookFurther(Advice{Why: BetweenUnits, Needed: math.Ceil(z * z * (1/n.HalfWidth - 1))})
	}
	chance := n.chance(e.Value)
	f := forecast{units.quantile(), max(units.variance-chance, 0), chance * rounds}
	// This is the standard error of f.between, as an estimate of how these very units differ.
	doubt := math.Sqrt(2 * (2*f.between*chance + chance*chance*rounds/(rounds-1)) / (units.batches - 1))
	allowed := n.HalfWidth * n.HalfWidth / (f.t * f.t)
	switch {
	case excess > 1 && n.rounds >= fewestToGiveUp && (chance < negligible*units.variance || f.between-errorsOfDoubt*doubt > allowed):
		return Advice{Why: BetweenUnits, Needed: math.Ceil(units.batches * max(excess*excess*f.between/units.variance, 1.1))}
	case excess > 1 && f.within/allowed > float64(maxRounds):
		return n.growTo(f.within/allowed, maxRounds)
	}
	n.forecast = &f
	return Advice{Rounds: int(math.Ceil(min(max(f.rounds(n.HalfWidth), leastStep*rounds), mostStep*rounds)))}
}

// Widen makes the final interval at least as wide as was forecast. Its ends stay between the bounds of the values.
func (n *Narrowing) Widen(e *Estimate, bounds Interval) {
	if n.forecast == nil || e == nil || e.Interval == nil {
		return
	}
	half := min(n.forecast.halfWidth(n.rounds), n.HalfWidth*(1-1e-9)) // Rounding must not take an end past what was asked.
	e.Interval = &Interval{min(e.Interval.Low, max(e.Value-half, bounds.Low)), max(e.Interval.High, min(e.Value+half, bounds.High))}
}
