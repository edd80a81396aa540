package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"romgraft/internal/base/notation"
	"romgraft/internal/front/report/page"
	"romgraft/internal/verify/measure"
)

// Measurement is the result of an experiment.
type Measurement struct {
	Subject
	ImageSHA1 string `json:"image_sha1"`
	Command   string `json:"command"` // the command line that repeats the measurement
	*measure.Result
	Files Written `json:"-"`
}

const standInWarning = "These figures come from a stand-in. They say nothing about the size of the effect in the real game."

func (m *Measurement) title() string { return strings.TrimSuffix(m.Experiment+": "+m.About, ": ") }

// WriteText implements Report.
func (m *Measurement) WriteText(w io.Writer) {
	fmt.Fprintf(w, "%s\n%v\n%s\n", m.title(), m.Subject, m.TrialsSummary())
	writeTable(w, metricsTable(m.Metrics))
	for _, group := range m.Groups {
		fmt.Fprintf(w, "\n%s", groupName(m.By, group.Key))
		writeTable(w, metricsTable(group.Metrics))
	}
	for _, t := range m.eventTables() {
		writeTable(w, t)
	}
	if answer := m.targetAnswer(); answer != "" {
		fmt.Fprintf(w, "\n%s\n", answer)
	}
	notes := slices.Concat(m.PrecisionNotes(), m.ScopeNotes(), m.Caveats())
	for _, build := range m.Builds {
		if build.Events > 0 && len(m.By) == 0 {
			notes = append(notes, fmt.Sprintf("%s recorded %s; see --by and --events.", build.Name, notation.Count(build.Events, "event")))
		}
	}
	for _, failed := range m.Failures {
		notes = append(notes, "\n"+failureText(failed))
	}
	if m.StandIn {
		notes = append(notes, standInWarning)
	}
	if len(notes) > 0 {
		fmt.Fprintf(w, "\n%s\n", strings.Join(notes, "\n"))
	}
}

// writeTable prints a page's table, on a new line.
func writeTable(w io.Writer, table page.Table) {
	t := Table{Align: table.Align}
	t.Row(table.Header...)
	for _, row := range table.Rows {
		t.Row(row...)
	}
	fmt.Fprintln(w)
	if len(table.Rows) > 0 {
		t.Write(w)
	}
}

// eventTables returns a table of events for each name given to --by, if there are several, and then one for all the names
// together.
func (m *Measurement) eventTables() (tables []page.Table) {
	for i, groups := range m.EventsByEach {
		if len(groups) > 0 {
			tables = append(tables, eventsTable(m.By[i:i+1], groups, m.Trials))
		}
	}
	if len(m.Events) > 0 {
		tables = append(tables, eventsTable(m.By, m.Events, m.Trials))
	}
	return tables
}

// targetMetric returns the metric of a target that has been found.
func (m *Measurement) targetMetric() (metric measure.Metric, ok bool) {
	for _, metric := range m.Metrics {
		if m.Target != nil && m.Target.Found != nil && metric.Key() == m.Target.Metric {
			return metric, true
		}
	}
	return metric, false
}

// targetAnswer says which value of the swept parameter reaches the target, if one was found.
func (m *Measurement) targetAnswer() string {
	metric, ok := m.targetMetric()
	if !ok {
		return ""
	}
	found := m.Target.Found
	decimals := max(measure.DecimalsForTwoDigits(max(found.Interval.High-found.Interval.Low, 0.01)), 1)
	end := func(x float64, open bool, beyond string) string {
		if open {
			return strconv.FormatFloat(x, 'f', -1, 64) + beyond
		}
		return strconv.FormatFloat(x, 'f', decimals, 64)
	}
	text := fmt.Sprintf("%s is %s at %s = %.*f (95 %% interval: %s to %s).", m.Target.Metric, metric.Text(m.Target.Level), m.Sweep.Parameter, decimals, found.Value,
		end(found.Interval.Low, found.OpenLow, " or less"), end(found.Interval.High, found.OpenHigh, " or more"))
	if found.OpenLow || found.OpenHigh {
		text += fmt.Sprintf(" The interval runs past the sweep: widen that, or add %ss.", m.Unit)
	}
	if len(m.Sweep.Steps) == 2 {
		text += " Two values show no bend, so this takes the curve to be straight."
	}
	return text
}

func failureText(failed measure.Failed) string {
	return fmt.Sprintf("Trial %d on %s, %s (run it again with --replay %[1]d):\n%[4]v", failed.Trial, failed.Build, failed.Failure, failed.Why)
}

func failureOnPage(failed measure.Failed) string {
	return fmt.Sprintf("Trial %d on %s, %s:\n%v", failed.Trial, failed.Build, failed.Failure, failed.Why.ForPage())
}
