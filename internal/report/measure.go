package report

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"romgraft/internal/measure"
	"romgraft/internal/notation"
	"romgraft/internal/script"
	"romgraft/internal/stats"
)

// Measurement is the result of an experiment.
type Measurement struct {
	Subject
	*measure.Result
}

// WriteText implements Report.
func (m *Measurement) WriteText(w io.Writer) {
	fmt.Fprintln(w, strings.TrimSuffix(m.Experiment+": "+m.About, ": "))
	fmt.Fprintln(w, m.Subject)
	fmt.Fprintf(w, "%s on each build: %s × %s × %s, seed %d\n", notation.Count(m.Trials, "trial"), notation.Count(len(m.States), "state"),
		notation.Count(m.Cells/len(m.States), "combination"), notation.Count(m.Repeats, "repeat"), m.Seed)
	writeMetrics(w, m.Metrics)
	for _, group := range m.Groups {
		var key []string
		for i, value := range group.Key {
			key = append(key, m.By[i]+" = "+value.String())
		}
		fmt.Fprintf(w, "\n%s", strings.Join(key, ", "))
		writeMetrics(w, group.Metrics)
	}
	m.writeEvents(w)
	m.writeCaveats(w)
}

func writeMetrics(w io.Writer, metrics []measure.Metric) {
	t := Table{Align: "llrrlrl"}
	t.Row("result", "build", "n", "value", "95 % interval", "difference", "95 % interval")
	for _, metric := range metrics {
		name, style := metric.Name, styleOf(metric)
		if metric.Value != nil {
			name += " = " + *metric.Value
		}
		for _, figure := range metric.Builds {
			n := "0"
			if figure.Estimate != nil {
				n = strconv.Itoa(figure.Estimate.N)
			}
			t.Row(slices.Concat([]string{name, figure.Build, n}, style.cells(figure.Estimate, false), style.cells(figure.Difference, true))...)
			name = ""
		}
	}
	if fmt.Fprintln(w); len(metrics) > 0 {
		t.Write(w)
	}
}

// numberStyle is how the figures of one metric are printed.
type numberStyle struct {
	percent  bool
	decimals int
}

// styleOf gives a mean two digits of its narrowest interval, since more would only show noise.
func styleOf(metric measure.Metric) numberStyle {
	if metric.Kind == measure.Share {
		return numberStyle{true, 1}
	}
	style := numberStyle{}
	for _, figure := range metric.Builds {
		for _, e := range []*stats.Estimate{figure.Estimate, figure.Difference} {
			switch {
			case e == nil:
			case e.Interval != nil && e.Interval.High-e.Interval.Low > 1e-9:
				style.decimals = max(style.decimals, min(1-int(math.Floor(math.Log10(e.Interval.High-e.Interval.Low))), 6))
			case math.Abs(e.Value-math.Round(e.Value)) > 1e-9:
				style.decimals = max(style.decimals, 3)
			}
		}
	}
	return style
}

func (s numberStyle) format(x float64, signed bool) string {
	if s.percent {
		x *= 100
	}
	if text := strconv.FormatFloat(x, 'f', s.decimals, 64); !signed || x <= 0 {
		return text
	}
	return fmt.Sprintf("%+.*f", s.decimals, x)
}

func (s numberStyle) cells(e *stats.Estimate, difference bool) []string {
	if e == nil {
		return []string{"", ""}
	}
	value, interval := s.format(e.Value, difference), "none: one observation"
	if s.percent {
		value += map[bool]string{false: " %", true: " pts"}[difference]
	}
	if e.Interval != nil {
		interval = s.format(e.Interval.Low, difference) + " to " + s.format(e.Interval.High, difference)
	}
	return []string{value, interval}
}

func (m *Measurement) writeEvents(w io.Writer) {
	var names []string
	for _, group := range m.Events {
		for _, sum := range group.Sums {
			if !slices.Contains(names, sum.Name) {
				names = append(names, sum.Name)
			}
		}
	}
	t := Table{Align: strings.Repeat("l", len(m.By)+1) + strings.Repeat("r", len(names)+1)}
	t.Row(slices.Concat(m.By, []string{"build", "events"}, names)...)
	for _, group := range m.Events {
		row := append(texts(group.Key), group.Build, strconv.Itoa(group.Count))
		row = append(row, make([]string, len(names))...)
		for _, sum := range group.Sums {
			text := fmt.Sprintf("mean %.4g", sum.Sum/float64(sum.Count))
			if sum.Kind == measure.Share {
				text = fmt.Sprintf("%.0f (%.1f %%)", sum.Sum, 100*sum.Sum/float64(group.Count))
			}
			row[len(m.By)+2+slices.Index(names, sum.Name)] = text
		}
		t.Row(row...)
	}
	if len(m.Events) > 0 {
		fmt.Fprintln(w)
		t.Write(w)
	}
}

func texts(values []script.Scalar) (list []string) {
	for _, value := range values {
		list = append(list, value.String())
	}
	return list
}

func (m *Measurement) writeCaveats(w io.Writer) {
	var notes []string
	for _, build := range m.Builds {
		if build.AlikeCells > 0 {
			notes = append(notes, fmt.Sprintf("On %s, the repeats all played out alike in %d of %d combinations. They are not evidence, and count once in the intervals;"+
				" vary them with t.seed or math.random.", build.Name, build.AlikeCells, m.Cells))
		}
		if build.Failed > 0 {
			notes = append(notes, fmt.Sprintf("On %s, %d of %d trials failed, and gave no results.", build.Name, build.Failed, m.Trials))
		}
		if build.Events > 0 && len(m.By) == 0 {
			notes = append(notes, fmt.Sprintf("%s recorded %s; see --by and --events.", build.Name, notation.Count(build.Events, "event")))
		}
	}
	for _, failed := range m.Failures {
		notes = append(notes, fmt.Sprintf("\nTrial %d on %s, %s (run it again with --replay %[1]d):\n%[4]v", failed.Trial, failed.Build, failed.Failure, failed.Why))
	}
	if m.StandIn {
		notes = append(notes, "These figures come from a stand-in. They say nothing about the size of the effect in the real game.")
	}
	if len(notes) > 0 {
		fmt.Fprintf(w, "\n%s\n", strings.Join(notes, "\n"))
	}
}

// Replay is one trial, run again.
type Replay struct {
	Subject
	Trial   int            `json:"trial"`
	State   string         `json:"state"`
	Factors []script.Field `json:"factors"`
	Repeat  int            `json:"repeat"`
	Seed    uint32         `json:"seed"`
	Builds  []Replayed     `json:"builds"`
	Written
}

// Replayed is what came of it on one build.
type Replayed struct {
	Build string `json:"build"`
	measure.Outcome
}

// WriteText implements Report.
func (r *Replay) WriteText(w io.Writer) {
	fmt.Fprintln(w, r.Subject)
	fmt.Fprintf(w, "trial %d: state=%s %s repeat=%d seed=%d\n", r.Trial, r.State, script.FieldsText(r.Factors), r.Repeat, r.Seed)
	for _, build := range r.Builds {
		fmt.Fprintf(w, "%s, %s: %s%s\n", build.Build, notation.Count(build.Frames, "frame"), build.Failure, script.FieldsText(build.Results))
		for _, event := range build.Events {
			fmt.Fprintln(w, "  event:", script.FieldsText(event))
		}
		if build.Why != nil {
			fmt.Fprintln(w, build.Why)
		}
	}
	r.Written.WriteText(w)
}

// Run is what came of running a ROM. As text it has nothing to add to what the script printed.
type Run struct {
	Frames  int    `json:"frames"`
	Crash   string `json:"crash,omitempty"`
	Printed string `json:"printed,omitempty"`
	Written
}

// WriteText implements Report.
func (*Run) WriteText(io.Writer) {}

// Demo is a build, and the experiment that measures it.
type Demo struct {
	Build       *Build       `json:"build"`
	Measurement *Measurement `json:"measurement"`
	Written
}

// WriteText implements Report.
func (d *Demo) WriteText(w io.Writer) {
	for _, part := range []Report{d.Build, d.Measurement} {
		part.WriteText(w)
		fmt.Fprintln(w)
	}
	d.Written.WriteText(w)
}
