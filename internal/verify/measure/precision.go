package measure

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/lua/script"
	"romgraft/internal/verify/stats"
)

// With goals of precision, trials are played in rounds, of one repeat of every combination, and the rounds in stages.
// After each stage, package stats says for each interval how many rounds it needs.

// maxPreciseTrials is the most trials on each build that a goal may lead to.
const maxPreciseTrials = 1_000_000

// Precision is what was asked of the intervals, and what came of it.
type Precision struct {
	Reached bool    `json:"reached"`
	Stages  []int   `json:"stages"` // the repeats that had been played after each
	Goals   []*Goal `json:"goals"`
}

// Part is one of the two figures that a result has on a modded build.
type Part string

// The parts, as the columns of the table name them.
const (
	Value      Part = "value"
	Difference Part = "difference"
)

// Goal is how narrow the intervals of one result are to be.
type Goal struct {
	Figure    string   `json:"figure"`
	Only      Part     `json:"only,omitempty"` // empty for both
	HalfWidth float64  `json:"half_width"`
	Reached   bool     `json:"reached"`
	Intervals []*Width `json:"intervals"`
	// Refusal says why the goal was not reached.
	Refusal *diag.Message `json:"refusal,omitempty"`

	percent bool // whether the half-width was written with %
	// column and value are what Figure stands for. They are known once some trial has given that result.
	column column
	value  string
}

// Width is how narrow one interval has become.
type Width struct {
	Build     string   `json:"build"`
	Part      Part     `json:"part"`
	HalfWidth *float64 `json:"half_width"` // nil if there is no interval
	// Shortfall says why it is not narrow enough. Needed is about how many repeats or states that would take, if that is known.
	Shortfall stats.Reason `json:"shortfall,omitempty"`
	Needed    float64      `json:"needed,omitempty"`

	position  int // of the build
	narrowing stats.Narrowing
}

// ParseGoal reads FIGURE=HALFWIDTH, with value: or difference: in front or not.
func ParseGoal(text string) (*Goal, *diag.Message) {
	g := &Goal{}
	var ok bool
	g.Figure, g.HalfWidth, g.percent, ok = parseLevel(text)
	if !ok || g.HalfWidth <= 0 {
		return nil, diag.Errorf("the precision %s is not FIGURE=HALFWIDTH, with a half-width above 0", text).
			Nextf("write it as lives=0.1, or as shot.goal=2%%")
	}
	for _, part := range []Part{Value, Difference} {
		if figure, found := strings.CutPrefix(g.Figure, string(part)+":"); found && g.Only == "" {
			g.Figure, g.Only = figure, part
		}
	}
	return g, nil
}

// newPrecision lists the intervals that some goals are about.
func newPrecision(goals []*Goal, builds []Build, unit Unit) *Precision {
	p := &Precision{}
	for _, asked := range goals {
		g := *asked
		for i, build := range builds {
			for _, part := range []Part{Value, Difference} {
				if cmp.Or(g.Only, part) == part && (part == Value || i > 0) {
					narrowing := stats.Narrowing{HalfWidth: g.HalfWidth, FixedUnits: unit == StateUnit}
					g.Intervals = append(g.Intervals, &Width{Build: build.Name, Part: part, position: i, narrowing: narrowing})
				}
			}
		}
		p.Goals = append(p.Goals, &g)
	}
	return p
}

// resolve finds the goal's result among those that the trials have given, and reports whether it is known.
func (g *Goal) resolve(c *comparison) bool {
	if g.column.kind != script.Nothing {
		return true
	}
	for _, key := range c.allColumns() {
		value, isValue := strings.CutPrefix(g.Figure, key.name+".")
		switch {
		case key.kind == script.String && isValue:
			g.column, g.value = key, value
		case key.kind != script.String && key.name == g.Figure:
			g.column, g.value = key, c.values(key)[0]
			return true
		}
	}
	return g.column.kind != script.Nothing
}

func (w *Width) series(c *comparison) *series {
	if w.Part == Difference {
		return c.differences[w.position]
	}
	return c.byBuild[w.position]
}

// estimate returns the figure that the interval belongs to, or nil if no trial has given it.
func (w *Width) estimate(metric *Metric) *stats.Estimate {
	switch {
	case metric == nil:
		return nil
	case w.Part == Difference:
		return metric.Builds[w.position].Difference
	}
	return metric.Builds[w.position].Estimate
}

func (g *Goal) metricIn(metrics []Metric) *Metric {
	i := slices.IndexFunc(metrics, func(m Metric) bool {
		return m.Key() == g.Figure && (m.Kind == Mean) == (g.column.kind == script.Number)
	})
	if i < 0 {
		return nil
	}
	return &metrics[i]
}

// endRound is called when every combination has had one more repeat.
func (p *Precision) endRound(c *comparison) {
	for _, g := range p.Goals {
		g.resolve(c)
		for _, w := range g.Intervals {
			w.narrowing.EndRound(c.sample(w.series(c), g.column, g.value))
		}
	}
}

// endStage returns how many repeats there are to be after the next stage, or 0 if this was the last.
func (p *Precision) endStage(s *summary) (repeats int) {
	p.Stages = append(p.Stages, s.Repeats)
	s.sumUp()
	for _, g := range p.Goals {
		metric := g.metricIn(s.Metrics)
		if g.Refusal = g.misfit(s); g.Refusal != nil {
			continue
		}
		for _, w := range g.Intervals {
			advice := g.advise(w, metric, s)
			w.Shortfall, w.Needed = advice.Why, advice.Needed
			repeats = max(repeats, advice.Rounds)
		}
	}
	return repeats
}

func (g *Goal) advise(w *Width, metric *Metric, s *summary) stats.Advice {
	e, failed := w.estimate(metric), float64(w.series(s.all).failed)
	switch {
	case s.Unit == StateUnit && s.DistinctStates < stats.MinUnits && (e == nil || e.Interval == nil):
		return stats.Advice{Why: stats.TooFew}
	case e == nil && int(failed) == s.Trials:
		return stats.Advice{Why: FailedTrials}
	case e == nil:
	case e.Interval == nil && !slices.Contains([]stats.Reason{stats.TooFew, stats.NoSpread, AlikeRepeats}, e.Withheld):
		// Only those three can end when something rare turns up.
		return stats.Advice{Why: e.Withheld}
	case g.excuses(w, e.Withheld):
		return stats.Advice{Why: stats.NoSpread}
	case e.Interval != nil && e.HalfWidth() > g.HalfWidth && g.column.name != failureName:
		// The failed trials widen a share's interval by as much, however many trials there are.
		if widest := max(e.Value-w.bounds(metric).Low, 1-e.Value); failed/(failed+float64(e.N))*widest >= g.HalfWidth {
			return stats.Advice{Why: FailedTrials}
		}
	}
	return w.narrowing.EndStage(e, max(maxPreciseTrials/s.Cells, s.Repeats))
}

// excuses reports whether an interval is missing for a reason that does not count against the goal.
// A difference that was the same in every trial has nothing to narrow, so only a goal that asks for it by name waits for it.
func (g *Goal) excuses(w *Width, why stats.Reason) bool {
	return why == stats.NoSpread && w.Part == Difference && g.Only == ""
}

// bounds returns what a figure can be at the least and at the most.
func (w *Width) bounds(metric *Metric) stats.Interval {
	switch {
	case metric.Kind == Mean:
		return stats.Interval{Low: math.Inf(-1), High: math.Inf(1)}
	case w.Part == Difference:
		return stats.Interval{Low: -1, High: 1}
	}
	return stats.Interval{High: 1}
}

// meetsNarrower reports whether one of a goal's intervals has met another goal that asks for more. Only that one's forecast
// then counts. The wider goal's is from an earlier stage, and could take the interval beyond what the narrower one claims.
func (p *Precision) meetsNarrower(g *Goal, w *Width) bool {
	isMet := func(same *Width) bool {
		return same.position == w.position && same.Part == w.Part && same.Shortfall == ""
	}
	return slices.ContainsFunc(p.Goals, func(other *Goal) bool {
		return other.Figure == g.Figure && other.HalfWidth < g.HalfWidth && other.Refusal == nil && slices.ContainsFunc(other.Intervals, isMet)
	})
}

// finish widens the result's intervals as the rule asks, and says which goals were reached.
func (p *Precision) finish(r *Result) {
	p.Reached = true
	for _, g := range p.Goals {
		metric := g.metricIn(r.Metrics)
		for _, w := range g.Intervals {
			if e := w.estimate(metric); e != nil && e.Interval != nil && !p.meetsNarrower(g, w) {
				w.narrowing.Widen(e, w.bounds(metric))
			}
		}
	}
	for _, g := range p.Goals { // Two goals may be about one interval, so widths are read only now.
		metric := g.metricIn(r.Metrics)
		for _, w := range g.Intervals {
			if e := w.estimate(metric); e != nil && e.Interval != nil {
				w.HalfWidth = new(e.HalfWidth())
			}
			if w.HalfWidth != nil && *w.HalfWidth <= g.HalfWidth {
				w.Shortfall, w.Needed = "", 0
			}
		}
		if g.Refusal == nil {
			g.Refusal = g.explainShortfall(r, metric)
		}
		g.Reached = g.Refusal == nil
		p.Reached = p.Reached && g.Reached
	}
}
