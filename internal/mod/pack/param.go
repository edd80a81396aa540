package pack

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/lua/script"
)

// Kind is the type of a parameter.
type Kind string

// The kinds.
const (
	Integer Kind = "integer"
	Boolean Kind = "boolean"
	Choice  Kind = "choice"
	Path    Kind = "path"
)

// Param is a setting of a mod.
type Param struct {
	Name     string
	Label    string // what the page calls it, if not by its name
	About    string
	Kind     Kind
	Default  Value
	Min, Max int64
	Choices  []string
	Pos      diag.Pos
}

// Value is a parameter's value.
type Value struct {
	Kind Kind
	N    int64  // an integer, 0 or 1, or the position of a choice
	Text string // a choice or a path
	// FromUser is set for a path that the user gave, which the mod may read although it lies outside the pack.
	FromUser bool
	// Home is the folder of the pack that gave a path.
	Home string
}

// Scalar returns the value as scripts and reports see it.
func (v Value) Scalar() script.Scalar {
	switch v.Kind {
	case Integer:
		return script.Scalar{Kind: script.Number, Number: float64(v.N)}
	case Boolean:
		return script.Scalar{Kind: script.Boolean, Number: float64(v.N)}
	}
	return script.Scalar{Kind: script.String, Text: v.Text}
}

// Title returns the parameter's label, or else its name.
func (p *Param) Title() string { return cmp.Or(p.Label, p.Name) }

// Allowed describes the values that the parameter takes.
func (p *Param) Allowed() string {
	switch p.Kind {
	case Integer:
		return fmt.Sprintf("%d to %d", p.Min, p.Max)
	case Boolean:
		return "true or false"
	case Choice:
		return strings.Join(p.Choices, ", ")
	}
	return "a path"
}

// Extreme returns the parameter's first or last allowed value. It returns the default for a path, and for a number whose limit
// is so large that the author probably set none.
func (p *Param) Extreme(last bool) Value {
	const reasonable = 1 << 16
	end := func(least, most int64) int64 {
		if last {
			return most
		}
		return least
	}
	value := p.Default
	switch limit := end(p.Min, p.Max); {
	case p.Kind == Integer && max(limit, -limit) <= reasonable:
		value.N = limit
	case p.Kind == Boolean:
		value.N = end(0, 1)
	case p.Kind == Choice && len(p.Choices) > 0:
		value.N = end(0, int64(len(p.Choices)-1))
		value.Text = p.Choices[value.N]
	}
	return value
}

// parse reads a value as a user types it. name is what messages call the parameter.
func (p *Param) parse(name, text string) (Value, error) {
	value, ok := Value{Kind: p.Kind}, text != ""
	switch p.Kind {
	case Integer:
		n, err := notation.Int(text)
		value.N, ok = n, err == nil && n >= p.Min && n <= p.Max
	case Boolean:
		var truth script.Scalar
		truth, ok = script.ParseScalar(script.Boolean, text)
		value.N = int64(truth.Number)
	case Choice:
		value.N, value.Text = int64(slices.Index(p.Choices, text)), text
		ok = value.N >= 0
	default:
		value.Text = text
	}
	if !ok {
		return value, diag.Errorf("%s cannot be %q", name, text).Notef("expected %s, as declared at %v", p.Allowed(), p.Pos).
			Nextf("give one of those values")
	}
	return value, nil
}

func (r *reader) value(p *Param, n *node) Value {
	text := n.text
	if n.kind == unstable.Integer {
		text = strconv.FormatInt(r.number(n), 10)
	}
	value, err := p.parse(n.name, text)
	if err != nil {
		r.report(n, err)
	}
	if p.Kind == Path {
		value.Home = n.source.Dir
	}
	return value
}

func (r *reader) param(name string, n *node) *Param {
	r.table(n, "label", "about", "default", "min", "max", "choices", "type")
	fallback := n.get("default")
	p := &Param{Name: name, Label: r.text(n.get("label")), About: r.text(n.get("about")), Min: math.MinInt32, Max: math.MaxUint32, Pos: n.pos}
	p.Choices = each(n.get("choices"), r.text)
	if n.get("min") != nil {
		p.Min = r.number(n.get("min"))
	}
	if n.get("max") != nil {
		p.Max = r.number(n.get("max"))
	}
	p.Kind = Kind(r.text(n.get("type")))
	switch {
	case p.Kind != "":
	case len(p.Choices) > 0:
		p.Kind = Choice
	case fallback != nil && fallback.kind == unstable.Bool:
		p.Kind = Boolean
	case fallback != nil && fallback.kind == unstable.String && n.get("min") == nil && n.get("max") == nil:
		p.Kind = Path
	default:
		p.Kind = Integer
	}
	switch {
	case !paramName.MatchString(name):
		r.errorf(n, "%q cannot be the name of a parameter", name).Nextf("sources see it as a symbol: use letters, digits and _")
	case !slices.Contains([]Kind{Integer, Boolean, Choice, Path}, p.Kind):
		r.errorf(n.get("type"), "%q is not a type", p.Kind).Nextf(`choose "integer", "boolean", "choice" or "path"`)
	case fallback != nil:
		p.Default = r.value(p, fallback)
	case p.Kind == Path: // the user has to give it
		p.Default.Kind = Path
	case n.kind == unstable.Table:
		r.errorf(n, "%s has no default", n.name).Nextf("add default = ...")
	}
	return p
}
