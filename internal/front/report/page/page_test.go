package page

import (
	"image"
	"math"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

// named returns a page on which every string is name.
func named(name string) *Page {
	return &Page{Title: name, Blocks: []Block{
		Heading(name), Subheading(name), Text(name), Warning(name), Code(name),
		Table{Header: []string{name}, Rows: [][]string{{name}}},
		Row{
			Picture{name, image.NewGray(image.Rect(0, 0, 1, 1))},
			Intervals{name, []Bar{{Label: name, Tip: name}}},
			Curve{name, name, []Point{{Tip: name}}, &Range{}, name, &Crossing{Label: name}},
			Map{Title: name, Right: 1, Top: 1, Shapes: []Shape{{Color: name, Label: name}}, Layers: []Layer{{Label: name}}, Spots: []Spot{{Counts: []int{1}}}},
		},
	}}
}

// outline lists the elements and attributes that a browser would find.
func outline(t *testing.T, p *Page) string {
	t.Helper()
	var file, found strings.Builder
	if err := p.WriteHTML(&file); err != nil {
		t.Fatal(err)
	}
	root, err := html.Parse(strings.NewReader(file.String()))
	if err != nil {
		t.Fatal(err)
	}
	for node := range root.Descendants() {
		if node.Type == html.ElementNode {
			found.WriteString(" <" + node.Data)
		}
		for _, attribute := range node.Attr {
			found.WriteString(" " + attribute.Key)
			if strings.Contains(attribute.Val, "NaN") {
				t.Errorf("%s is %s", attribute.Key, attribute.Val)
			}
		}
	}
	return found.String()
}

func TestNamesStayTextInHTML(t *testing.T) {
	want := outline(t, named("plain"))
	for _, name := range []string{`<b>x</b>`, `" id="x`, `</title></svg><i>`, `<!--`} {
		if got := outline(t, named(name)); got != want {
			t.Errorf("%s changes the page to %s", name, got)
		}
	}
}

func TestNamesStayTextInMarkdown(t *testing.T) {
	for name, want := range map[string]string{
		"<b>a|b</b>": `\<b\>a\|b\</b\>`, "![a](b)": `!\[a\](b)`, "*a* _b_ c_d": `\*a\* \_b\_ c_d`, "a\n# b": `a \# b`,
		"- a": `\- a`, "1. a": `1\. a`, "1.5 a": "1.5 a", "&lt;": `\&lt;`, "https://a www.b": `https\://a www\.b`,
	} {
		if got := Text(name).markdown(); got != want {
			t.Errorf("%q is %s", name, got)
		}
	}
	var file strings.Builder
	if err := named("a|```").WriteMarkdown(&file); err != nil {
		t.Fatal(err)
	}
	if !strings.HasSuffix(file.String(), "````\na|```\n````\n\n| a\\|\\`\\`\\` |\n|---|\n| a\\|\\`\\`\\` |\n\n"+markdownMark) {
		t.Error(file.String())
	}
}

func TestAxesCoverTheirValues(t *testing.T) {
	for _, values := range [][]float64{{0, 0}, {3, 3}, {-0.2, 7}, {1e15, 1e15 + 1}, {0.001, 0.0013}, {0, 100}, {-1e200, 1e200}} {
		a, ticks := newAxis(0, 100, values...), 0
		for range a.ticks {
			ticks++
		}
		if low, high := a.at(values[0]), a.at(values[1]); low < -1e-6 || high > 100+1e-6 || math.IsNaN(low+high) || ticks < 2 || ticks > 7 {
			t.Errorf("%v lie at %v and %v, among %d ticks", values, low, high, ticks)
		}
	}
}

func TestAnInterlacedPictureIsShownAtHalfHeight(t *testing.T) {
	for size, want := range map[image.Point]bool{{256, 240}: false, {320, 448}: true} {
		picture := Picture{"", image.NewGray(image.Rectangle{Max: size})}
		if got := strings.Contains(outline(t, &Page{Blocks: []Block{picture}}), "<img class"); got != want {
			t.Errorf("%v is marked as interlaced: %v", size, got)
		}
	}
}
