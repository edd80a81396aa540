package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"romgraft/internal/base/notation"
	"romgraft/internal/front/report/page"
	"romgraft/internal/lua/script"
	"romgraft/internal/verify/measure"
	"romgraft/internal/verify/stats"
)

// maxCharts limits the charts on a page. A result with a new value in every trial would otherwise get one for each value.
const maxCharts = 24

// Page returns the measurement as a page.
func (m *Measurement) Page() *page.Page {
	p := &page.Page{Title: m.title()}
	p.Add(page.Text(fmt.Sprint(m.Subject)), page.Text(strings.Join(slices.Concat([]string{m.TrialsSummary() + "."}, m.PrecisionNotes(), m.ScopeNotes()), " ")))
	if m.StandIn {
		p.Add(page.Warning(standInWarning))
	}
	for _, note := range m.Caveats() {
		p.Add(page.Warning(note))
	}
	for _, message := range slices.Concat(m.Warnings, m.Unmeasured(), m.Imprecise()) {
		p.Add(page.Message(message))
	}
	charted := m.Metrics[:min(len(m.Metrics), maxCharts)]
	if m.Target != nil && m.Target.Refusal != nil {
		p.Add(page.Heading("Target"), page.Message(m.Target.Refusal))
	} else if metric, ok := m.targetMetric(); ok {
		p.Add(page.Heading("Target"), page.Text(m.targetAnswer()), m.curve(metric))
	}
	if len(m.Metrics) > 0 {
		p.Add(page.Heading("Results"), m.charts(charted, m.intervals), metricsTable(m.Metrics))
	}
	if m.Sweep != nil {
		p.Add(page.Visual{page.Heading("Sweep"), m.charts(charted, m.curve)})
	}
	p.Add(m.mapBlocks())
	for _, group := range m.Groups {
		p.Add(page.Subheading(groupName(m.By, group.Key)), metricsTable(group.Metrics))
	}
	for i, t := range m.eventTables() {
		if i == 0 {
			p.Add(page.Heading("Events"))
		}
		p.Add(t)
	}
	for i, failed := range m.Failures {
		if i == 0 {
			p.Add(page.Heading("Failures"))
		}
		p.Add(page.Advice{Command: page.Code(failureText(failed)), OnPage: page.Code(failureOnPage(failed))})
	}
	hashes := page.Table{Align: "lcr", Header: []string{"ROM", "SHA-1", "frames played"}}
	hashes.Row(m.Image, m.ImageSHA1, "")
	for _, build := range m.Builds {
		hashes.Row(build.Name, build.SHA1, strconv.Itoa(build.Frames))
	}
	p.Add(m.example(), page.Heading("To repeat it"), page.Code(m.Command), hashes)
	return p
}

func (m *Measurement) charts(metrics []measure.Metric, chart func(measure.Metric) page.Block) (row page.Row) {
	for _, metric := range metrics {
		row = append(row, chart(metric))
	}
	return row
}

// chartTitle marks the title of a chart from a stand-in, because charts get copied out of the page without its warning.
func (m *Measurement) chartTitle(title string) string {
	if m.StandIn {
		return title + " (stand-in)"
	}
	return title
}

// chartScale returns the factor by which a chart multiplies a metric, and the title of the chart.
func (m *Measurement) chartScale(metric measure.Metric) (scale float64, title string) {
	scale, title = 1, metric.Title()+", mean"
	if metric.Kind == measure.Share {
		scale, title = 100, metric.Title()+", %"
	}
	// A dot with no bar would look like a very exact figure.
	if slices.ContainsFunc(metric.Builds, func(f measure.Figure) bool { return f.Estimate != nil && f.Estimate.Interval == nil }) {
		title += "; a bare dot has no interval"
	}
	return scale, m.chartTitle(title)
}

func rangeOf(e *stats.Estimate, scale float64) page.Range {
	interval := cmp.Or(e.Interval, &stats.Interval{Low: e.Value, High: e.Value})
	return page.Range{Value: e.Value * scale, Low: interval.Low * scale, High: interval.High * scale}
}

func tooltip(metric measure.Metric, figure measure.Figure) string {
	return figure.Build + ": " + strings.Join(metric.ValueAndInterval(figure.Estimate), "; ")
}

func (m *Measurement) intervals(metric measure.Metric) page.Block {
	scale, title := m.chartScale(metric)
	chart := page.Intervals{Title: title}
	for i, figure := range metric.Builds {
		if figure.Estimate != nil {
			chart.Bars = append(chart.Bars, page.Bar{Label: figure.Build, Range: rangeOf(figure.Estimate, scale), Series: i, Tip: tooltip(metric, figure)})
		}
	}
	return chart
}

func (m *Measurement) curve(metric measure.Metric) page.Block {
	scale, title := m.chartScale(metric)
	chart := page.Curve{Title: title, XLabel: m.Sweep.Parameter, BaseLabel: metric.Builds[0].Build}
	if base := metric.Builds[0].Estimate; base != nil {
		chart.Base = new(rangeOf(base, scale))
	}
	for _, step := range m.Sweep.Steps {
		if figure := metric.Builds[step.Build]; figure.Estimate != nil {
			chart.Points = append(chart.Points, page.Point{X: step.Value, Range: rangeOf(figure.Estimate, scale), Tip: tooltip(metric, figure)})
		}
	}
	if target, ok := m.targetMetric(); ok && target.Key() == metric.Key() {
		found := m.Target.Found
		chart.Crossing = &page.Crossing{
			Level: m.Target.Level * scale, Label: "target " + metric.Text(m.Target.Level),
			X: page.Range{Value: found.Value, Low: found.Interval.Low, High: found.Interval.High},
		}
	}
	return chart
}

// mapBlocks draws a map of positions for each build. A value has the same colour on every map, and the most common value is
// grey.
func (m *Measurement) mapBlocks() page.Visual {
	totals, most := map[string]int{}, 0
	for _, eventMap := range m.Maps {
		for _, layer := range eventMap.Layers {
			totals[layer.Value] += layer.Count
		}
		for _, spot := range eventMap.Spots {
			most = max(most, spot.Count)
		}
	}
	if m.Maps == nil {
		return nil
	} else if len(totals) == 0 {
		return page.Visual{page.Heading("Map"), page.Warning(fmt.Sprintf("No result or event had numbers %s and %s within the map's bounds.", m.Maps[0].X, m.Maps[0].Y))}
	}
	order := slices.SortedFunc(maps.Keys(totals), func(a, b string) int { return cmp.Or(totals[b]-totals[a], strings.Compare(a, b)) })
	var row page.Row
	for _, eventMap := range m.Maps {
		chart := page.Map{Title: m.chartTitle(eventMap.Build), Left: eventMap.Bounds[0], Bottom: eventMap.Bounds[1], Right: eventMap.Bounds[2], Top: eventMap.Bounds[3], Most: most}
		if eventMap.Beyond > 0 {
			chart.Title += fmt.Sprintf("; %d more beyond the edge", eventMap.Beyond)
		}
		for _, shape := range eventMap.Shapes {
			chart.Shapes = append(chart.Shapes, page.Shape(shape))
		}
		for _, spot := range eventMap.Spots {
			chart.Spots = append(chart.Spots, page.Spot{X: spot.X, Y: spot.Y})
		}
		for series, value := range order {
			layer := slices.IndexFunc(eventMap.Layers, func(l measure.Layer) bool { return l.Value == value })
			if layer < 0 {
				continue
			} else if len(order) == 1 {
				series = 1
			}
			chart.Layers = append(chart.Layers, page.Layer{Label: fmt.Sprintf("%s (%d)", layerName(eventMap.By, value), eventMap.Layers[layer].Count), Series: series})
			for i, spot := range eventMap.Spots {
				chart.Spots[i].Counts = append(chart.Spots[i].Counts, spot.ByLayer[layer])
			}
		}
		row = append(row, chart)
	}
	return page.Visual{page.Heading("Map"), row, page.Text("Positions that lie close together share a spot. The largest has " + strconv.Itoa(most) + ".")}
}

func layerName(by, value string) string {
	switch value {
	case "":
		return "positions"
	case "true", "false":
		return by + " = " + value
	}
	return value
}

// example shows a few pictures of one trial.
func (m *Measurement) example() page.Visual {
	const shown = 3
	e := m.Example
	if e == nil {
		return nil
	}
	trial := fmt.Sprintf("state=%s %s repeat=%d.", e.State, script.FieldsText(e.Factors), e.Repeat)
	blocks := page.Visual{
		page.Heading("Trial " + strconv.Itoa(e.Number)),
		page.Advice{Command: page.Text(fmt.Sprintf("%s For more pictures, add --replay %d.", trial, e.Number)), OnPage: page.Text(trial)},
	}
	for i, film := range e.Films {
		var row page.Row
		count, outcome := min(shown, len(film.Stills)), e.Outcomes[i]
		for n := range count {
			still := film.Stills[(n+1)*len(film.Stills)/count-1]
			row = append(row, page.Picture{Caption: m.chartTitle("after " + notation.Count(still.Frame, "frame")), Image: still.Image})
		}
		blocks = append(blocks, page.Subheading(film.Build+": "+string(outcome.Failure)+script.FieldsText(outcome.Results)), row)
	}
	return blocks
}
