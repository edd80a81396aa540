package page

import (
	"fmt"
	"math"
	"slices"
)

// Bars is a chart of amounts from zero, with a bar of each series beside each label. Markdown leaves it out.
type Bars struct {
	Title          string
	Series, Labels []string
	Values         [][]float64 // by series, and then by label; NaN is an amount that is not known
}

func (Bars) markdown() string { return "" }

func (c Bars) view() view {
	const thickness, gap, left, axisHeight = 9, 7, 86, 18
	group := float64(thickness*len(c.Series) + gap)
	bottom := group * float64(len(c.Labels))
	known := slices.DeleteFunc(slices.Concat(c.Values...), math.IsNaN)
	if len(known) == 0 {
		known = []float64{100} // The axis needs some length.
	}
	d, x := &drawing{Title: c.Title, Width: chartWidth, Height: bottom + axisHeight}, newAxis(left, chartWidth-16, append(known, 0)...)
	for at, text := range x.ticks {
		d.stroke("grid", segment(at, 0, at, bottom), "")
		d.label("", at, bottom+axisHeight/2+1, text)
	}
	for i, name := range c.Labels {
		d.label("end note", left-8, group*(float64(i)+0.5), name)
	}
	for series, name := range c.Series {
		d.Legend = append(d.Legend, label{Class: seriesClass(series), Text: name})
		for i, value := range c.Values[series] {
			top := group*float64(i) + gap/2.0 + float64(thickness*series)
			if math.IsNaN(value) {
				d.label("start", x.at(0)+3, top+thickness/2.0, "unknown")
				continue
			}
			d.stroke("pie "+seriesClass(series), box(x.at(0), top, x.at(value), top+thickness-1, 0), fmt.Sprintf("%s, %s: %.3g", c.Labels[i], name, value))
		}
	}
	return d.view()
}
