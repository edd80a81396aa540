package page

import (
	"fmt"
	"math"
	"strings"
)

// Shape is a line between two corners, or the box that they span, with round corners.
type Shape struct {
	Line           bool
	X1, Y1, X2, Y2 float64
	Radius         float64
	Color          string // as CSS writes it; empty for grey
	Label          string
	// Fill shades the inside, and Outside all the rest of the map.
	Fill, Outside bool
}

// Spot is some number of things at one place.
type Spot struct {
	X, Y  float64
	Count int
}

// Layer is the spots of one colour.
type Layer struct {
	Label  string
	Series int
	Spots  []Spot
}

// Map is a plan with spots on it, which grow with their count. +y is up. Markdown leaves it out.
type Map struct {
	Title                    string
	Left, Bottom, Right, Top float64
	Shapes                   []Shape
	Layers                   []Layer // later ones lie on top
	// Most is the count that gets the largest spot. Maps that are to be compared share it.
	Most int
}

func (Map) markdown() string { return "" }

func (m Map) view() view {
	const tallest, margin, sizes = 440, 6, 4
	scale := min((chartWidth-2*margin)/(m.Right-m.Left), tallest/(m.Top-m.Bottom))
	d := &drawing{Title: m.Title, Width: chartWidth, Height: float64(int((m.Top-m.Bottom)*scale) + 2*margin)}
	x := func(x float64) float64 { return chartWidth/2 + (x-(m.Left+m.Right)/2)*scale }
	y := func(y float64) float64 { return margin + (m.Top-y)*scale }
	frame := box(0, 0, d.Width, d.Height, 0)
	d.Clip.X, d.Clip.Y = int(math.Floor(x(m.Left)))-1, margin-1 // with room for an outline on the edge
	d.Clip.Width, d.Clip.Height = chartWidth-2*d.Clip.X, int(d.Height)-2*d.Clip.Y+1
	for _, s := range m.Shapes {
		outline := box(x(s.X1), y(s.Y1), x(s.X2), y(s.Y2), s.Radius*scale)
		if s.Line {
			outline = segment(x(s.X1), y(s.Y1), x(s.X2), y(s.Y2))
		}
		if s.Fill {
			d.Ground = append(d.Ground, path{Class: "area", Data: outline, Color: s.Color})
		}
		if s.Outside {
			d.Ground = append(d.Ground, path{Class: "area", Data: frame + outline, Color: s.Color})
		}
		if d.Ground = append(d.Ground, path{Data: outline, Color: s.Color}); s.Label != "" {
			edge := min(s.Y1, s.Y2) // the lower one, unless that is off the map
			if s.Line {
				edge = (s.Y1 + s.Y2) / 2
			} else if edge < m.Bottom {
				edge = max(s.Y1, s.Y2)
			}
			d.label("note", x((s.X1+s.X2)/2), min(y(edge)+9, d.Height-margin), s.Label)
		}
	}
	for _, layer := range m.Layers {
		var bySize [sizes]strings.Builder
		for _, spot := range layer.Spots {
			size := 0 // a disc has about twice the area of the last
			for limit := max(m.Most>>(sizes-1), 1); spot.Count > limit && size < sizes-1; limit *= 2 {
				size++
			}
			fmt.Fprintf(&bySize[size], "M%.0f %.0fh0", x(spot.X), y(spot.Y))
		}
		for size := range bySize {
			if bySize[size].Len() > 0 {
				d.stroke(fmt.Sprintf("spot size%d %s", size+1, seriesClass(layer.Series)), bySize[size].String(), "")
			}
		}
		d.Legend = append(d.Legend, label{Class: seriesClass(layer.Series), Text: layer.Label})
	}
	return d.view()
}
