package measure

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"romgraft/internal/verify/stats"
)

// Title names the metric, with its value if it is one value of a string.
func (m Metric) Title() string {
	if m.Value == nil {
		return m.Name
	}
	return m.Name + " = " + *m.Value
}

// Table returns the figures of some metrics as text, with a row for each metric on each build.
func Table(metrics []Metric) (header []string, rows [][]string) {
	header = []string{"result", "build", "n", "value", "95 % interval", "difference", "95 % interval"}
	for _, metric := range metrics {
		name, style := metric.Title(), styleOf(metric)
		for _, figure := range metric.Builds {
			n := "0"
			if figure.Estimate != nil {
				n = strconv.Itoa(figure.Estimate.N)
			}
			rows = append(rows, slices.Concat([]string{name, figure.Build, n}, style.cells(figure.Estimate, false), style.cells(figure.Difference, true)))
			name = ""
		}
	}
	return header, rows
}

// ValueAndInterval returns an estimate of the metric as the table has it.
func (m Metric) ValueAndInterval(e *stats.Estimate) []string { return styleOf(m).cells(e, false) }

// numberStyle is how the figures of one metric are printed.
type numberStyle struct {
	percent  bool
	decimals int
}

// styleOf chooses the decimals for a metric. A share has one. A mean has enough to show two digits of its narrowest interval,
// since more would be noise, and at least two digits of the mean itself.
func styleOf(metric Metric) numberStyle {
	if metric.Kind == Share {
		return numberStyle{true, 1}
	}
	style := numberStyle{}
	for _, figure := range metric.Builds {
		for _, e := range []*stats.Estimate{figure.Estimate, figure.Difference} {
			if e == nil {
				continue
			}
			switch whole := math.Abs(e.Value-math.Round(e.Value)) < 1e-9; {
			case e.Interval != nil && e.Interval.High-e.Interval.Low > 1e-9:
				style.decimals = max(style.decimals, DecimalsForTwoDigits(e.Interval.High-e.Interval.Low))
				if !whole {
					style.decimals = max(style.decimals, DecimalsForTwoDigits(e.Value))
				}
			case !whole:
				style.decimals = max(style.decimals, 3)
			}
		}
	}
	return style
}

// DecimalsForTwoDigits returns how many decimals are needed to show two significant digits of x.
func DecimalsForTwoDigits(x float64) int {
	return min(max(1-int(math.Floor(math.Log10(math.Abs(x)))), 0), 6)
}

func (s numberStyle) format(x float64, signed bool) string {
	if s.percent {
		x *= 100
	}
	if math.Abs(x) < 1e-9 { // A rounding error could otherwise print as -0.
		x = 0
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
	value, interval := s.format(e.Value, difference), "none"
	if s.percent && difference {
		value += " pts"
	} else if s.percent {
		value += " %"
	}
	if e.Interval != nil {
		interval = s.format(e.Interval.Low, difference) + " to " + s.format(e.Interval.High, difference)
	}
	return []string{value, interval}
}
