package measure

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/lua/script"
	"romgraft/internal/verify/stats"
)

// Sweep is a parameter whose values are numbers, with the build that has each.
type Sweep struct {
	Parameter string `json:"parameter"`
	Steps     []Step `json:"steps"` // from the least value up
}

// Step is one value of a Sweep.
type Step struct {
	Value float64 `json:"value"`
	Build int     `json:"build"` // a position in Builds
}

// NewSweep returns the sweep of a parameter over the builds that are named after it, or nil unless it has two or more numeric values.
func NewSweep(parameter string, builds []Build) *Sweep {
	s := &Sweep{Parameter: parameter}
	for i, build := range builds {
		if value := build.Params[parameter]; strings.HasPrefix(build.Name, parameter+"=") && value.Kind == script.Number {
			s.Steps = append(s.Steps, Step{value.Number, i})
		}
	}
	slices.SortStableFunc(s.Steps, func(a, b Step) int { return cmp.Compare(a.Value, b.Value) })
	s.Steps = slices.CompactFunc(s.Steps, func(a, b Step) bool { return a.Value == b.Value })
	if len(s.Steps) < 2 {
		return nil
	}
	return s
}

// Target is a level that a metric should reach, and the value of the swept parameter at which it does.
type Target struct {
	Metric string  `json:"metric"`
	Level  float64 `json:"level"`
	// One of these two is set once the trials have run.
	Found   *stats.Crossing `json:"found,omitempty"`
	Refusal *diag.Message   `json:"refusal,omitempty"`

	percent bool // whether the level was written with %
}

// ParseTarget reads METRIC=VALUE.
func ParseTarget(text string) (*Target, *diag.Message) {
	metric, level, percent, ok := parseLevel(text)
	if !ok {
		return nil, diag.Errorf("the target %s is not METRIC=VALUE", text).Commandf("write it as --target lives=4, or --target shot.goal=3%%").
			Pagef("write “Find the one that gives” as lives=4, or as shot.goal=3%%")
	}
	return &Target{Metric: metric, Level: level, percent: percent}, nil
}

// parseLevel reads NAME=NUMBER, where the number may be in per cent.
func parseLevel(text string) (name string, level float64, percent, ok bool) {
	i := strings.LastIndex(text, "=")
	number, percent := strings.CutSuffix(strings.TrimSpace(text[i+1:]), "%")
	value, ok := script.ParseScalar(script.Number, strings.TrimSpace(number))
	if percent {
		value.Number /= 100
	}
	return strings.TrimSpace(text[:max(i, 0)]), value.Number, percent, ok && i > 0
}

// Key returns the name of the metric as --target takes it.
func (m Metric) Key() string {
	if m.Value == nil {
		return m.Name
	}
	return m.Name + "." + *m.Value
}

// Text writes a value of the metric in a few digits.
func (m Metric) Text(x float64) string {
	if m.Kind == Share {
		return fmt.Sprintf("%.3g %%", 100*x)
	}
	return fmt.Sprintf("%.6g", x)
}

func (t *Target) find(r *Result) (*stats.Crossing, *diag.Message) {
	i := slices.IndexFunc(r.Metrics, func(m Metric) bool { return m.Key() == t.Metric })
	if i < 0 {
		return nil, unknownFigure(t.Metric, r.Metrics)
	}
	metric := r.Metrics[i]
	switch {
	case metric.Kind == Share && (t.Level < 0 || t.Level > 1):
		return nil, diag.Errorf("%s is a share, which cannot be %s", t.Metric, metric.Text(t.Level)).Nextf("write 3%% or 0.03")
	case metric.Kind == Mean && t.percent:
		return nil, diag.Errorf("%s is a mean, not a share", t.Metric).Nextf("leave out the %%")
	}
	var points []stats.Point
	var found []string
	for _, step := range r.Sweep.Steps {
		figure := metric.Builds[step.Build]
		if figure.Estimate == nil {
			return nil, diag.Errorf("no trial gave the result %s on %s", t.Metric, figure.Build).Commandf("leave that value out of --sweep").
				Pagef("leave that value out of “Try several values”")
		}
		if figure.Estimate.Interval == nil {
			cause, next := Remedy(figure.Estimate.Withheld, r.Unit)
			return nil, diag.Errorf("there is too little evidence for an interval of %s on %s", t.Metric, figure.Build).Notef("%s", cause).Nextf("%s", next)
		}
		points = append(points, stats.Point{X: step.Value, Estimate: *figure.Estimate})
		found = append(found, fmt.Sprintf("%s at %v", metric.Text(figure.Estimate.Value), step.Value))
	}
	crossing, err := stats.Cross(points, t.Level)
	var m *diag.Message
	switch name := r.Sweep.Parameter; {
	case err == nil:
		return &crossing, nil
	case errors.Is(err, stats.ErrFlat):
		m = diag.Errorf("%s does not clearly change with %s", t.Metric, name).Nextf("sweep a wider range, or add %ss", r.Unit)
	case errors.Is(err, stats.ErrTurns):
		m = diag.Errorf("%s both rises and falls with %s", t.Metric, name).Nextf("sweep only a part in which it goes one way")
	default:
		side := "lower"
		if rises := points[len(points)-1].Value > points[0].Value; rises == (t.Level > points[0].Value) {
			side = "higher"
		}
		m = diag.Errorf("%s does not reach %s within the sweep", t.Metric, metric.Text(t.Level)).Commandf("add %s values of %s to --sweep", side, name).
			Pagef("add %s values of %s to “Try several values”", side, name)
	}
	return nil, m.Notef("found %s", strings.Join(found, ", "))
}
