package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"romgraft/internal/front/report/page"
	"romgraft/internal/lua/script"
	"romgraft/internal/verify/measure"
)

func metricsTable(metrics []measure.Metric) page.Table {
	header, rows := measure.Table(metrics)
	return page.Table{Align: "llrrlrl", Header: header, Rows: rows}
}

// axisText returns the label of a value on an axis. If the axis groups values into bands, a band includes its start but not
// its end.
func axisText(axis measure.Axis, value script.Scalar) string {
	if axis.Width == 0 || value.Kind != script.Number {
		return value.String()
	}
	return fmt.Sprintf("%.10g to <%.10g", value.Number, value.Number+axis.Width)
}

func groupName(axes []measure.Axis, key []script.Scalar) string {
	var parts []string
	for i, value := range key {
		parts = append(parts, axes[i].Name+" = "+axisText(axes[i], value))
	}
	return strings.Join(parts, ", ")
}

func eventsTable(axes []measure.Axis, groups []measure.EventGroup, trials int) page.Table {
	var names []string
	for _, group := range groups {
		for _, sum := range group.Sums {
			if !slices.Contains(names, sum.Name) {
				names = append(names, sum.Name)
			}
		}
	}
	slices.Sort(names)
	t := page.Table{Align: strings.Repeat("l", len(axes)+1) + strings.Repeat("r", len(names)+2)}
	for _, axis := range axes {
		t.Header = append(t.Header, axis.Name)
	}
	t.Header = slices.Concat(t.Header, []string{"build", "events", "per trial"}, names)
	for n, group := range groups {
		key, sums := make([]string, len(axes)), make([]string, len(names))
		for i, value := range group.Key {
			if n == 0 || !slices.Equal(group.Key, groups[n-1].Key) {
				key[i] = axisText(axes[i], value)
			}
		}
		for _, sum := range group.Sums {
			text := fmt.Sprintf("mean %.4g", sum.Sum/float64(sum.Count))
			if sum.Kind == measure.Share {
				text = fmt.Sprintf("%.0f (%.1f %%)", sum.Sum, 100*sum.Sum/float64(group.Count))
			}
			sums[slices.Index(names, sum.Name)] = text
		}
		t.Row(slices.Concat(key, []string{group.Build, strconv.Itoa(group.Count), fmt.Sprintf("%.2f", float64(group.Count)/float64(trials))}, sums)...)
	}
	return t
}
