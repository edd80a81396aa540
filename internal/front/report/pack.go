package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"romgraft/internal/lua/script"
	"romgraft/internal/mod/pack"
)

// Pack lists a pack's releases, mods, bundles and scripts.
type Pack struct {
	Name        string            `json:"name"`
	About       string            `json:"about,omitempty"`
	Platform    string            `json:"platform"`
	Releases    []Release         `json:"releases"`
	Mods        []Mod             `json:"mods"`
	Bundles     []Bundle          `json:"bundles"`
	Aliases     map[string]string `json:"aliases,omitempty"` // what each word stands for
	Experiments []string          `json:"experiments"`
	Proofs      []string          `json:"proofs"`
}

// Release is one release of a pack.
type Release struct {
	Name    string   `json:"name"`
	About   string   `json:"about,omitempty"`
	StandIn bool     `json:"stand_in"`
	Always  []string `json:"always,omitempty"`
}

// Mod is one mod of a pack. Evidence has an entry for each release that the mod supports.
type Mod struct {
	Name      string                   `json:"name"`
	About     string                   `json:"about"`
	Exact     bool                     `json:"exact,omitempty"`
	Requires  []string                 `json:"requires,omitempty"`
	Conflicts []string                 `json:"conflicts,omitempty"`
	Steps     []string                 `json:"steps,omitempty"` // those that describe themselves
	Params    []Param                  `json:"params"`
	Evidence  map[string]pack.Evidence `json:"evidence"`
}

// Param is one parameter of a mod.
type Param struct {
	Name    string        `json:"name"`
	Label   string        `json:"label,omitempty"`
	About   string        `json:"about"`
	Type    pack.Kind     `json:"type"`
	Default script.Scalar `json:"default"`
	Min     *int64        `json:"min,omitempty"`
	Max     *int64        `json:"max,omitempty"`
	Choices []string      `json:"choices,omitempty"`

	allowed string
}

// Bundle is one bundle of a pack.
type Bundle struct {
	Name  string                   `json:"name"`
	About string                   `json:"about,omitempty"`
	Mods  []string                 `json:"mods"`
	Set   map[string]script.Scalar `json:"set,omitempty"`
}

// NewPack describes a pack.
func NewPack(p *pack.Pack) *Pack {
	r := &Pack{
		Name: p.Name, About: p.About, Platform: p.Platform.String(), Aliases: map[string]string{},
		Experiments: slices.Sorted(maps.Keys(p.Scripts("experiments"))), Proofs: slices.Sorted(maps.Keys(p.Scripts("proofs"))),
	}
	for _, release := range pack.Sorted(p.Releases) {
		r.Releases = append(r.Releases, Release{release.Name, release.About, release.StandIn, release.Always})
	}
	for _, m := range pack.Sorted(p.Mods) {
		mod := Mod{m.Name, m.About, m.Exact, m.Requires, m.Conflicts, nil, []Param{}, map[string]pack.Evidence{}}
		for _, step := range m.Steps {
			if describer, ok := step.(pack.Describer); ok {
				mod.Steps = append(mod.Steps, describer.Describe())
			}
		}
		for name, release := range p.Releases {
			if m.For(release) {
				mod.Evidence[name] = m.Evidence(release)
			}
		}
		for _, param := range pack.Sorted(m.Params) {
			described := Param{param.Name, param.Label, param.About, param.Kind, param.Default.Scalar(), nil, nil, param.Choices, param.Allowed()}
			if param.Kind == pack.Integer {
				described.Min, described.Max = &param.Min, &param.Max
			}
			mod.Params = append(mod.Params, described)
		}
		r.Mods = append(r.Mods, mod)
	}
	for _, b := range pack.Sorted(p.Bundles) {
		bundle := Bundle{b.Name, b.About, b.Members, map[string]script.Scalar{}}
		for key, value := range b.Values {
			bundle.Set[key] = value.Scalar()
		}
		r.Bundles = append(r.Bundles, bundle)
	}
	for name, alias := range p.Aliases {
		r.Aliases[name] = alias.Meaning()
	}
	return r
}

// WriteText implements Report.
func (p *Pack) WriteText(w io.Writer) {
	fmt.Fprintln(w, strings.TrimSuffix(fmt.Sprintf("%s (%s): %s", p.Name, p.Platform, p.About), ": "))
	section := func(title string, fill func(*Table)) {
		table := Table{Indent: "  "}
		fill(&table)
		if table.rows != nil {
			fmt.Fprintf(w, "\n%s\n", title)
			table.Write(w)
		}
	}
	section("Releases", func(t *Table) {
		for _, release := range p.Releases {
			t.Row(release.Name, release.About)
			listRow(t, "always has", release.Always)
		}
	})
	section("Mods", func(t *Table) {
		for _, mod := range p.Mods {
			mod.addTo(t)
		}
	})
	section("Bundles", func(t *Table) {
		for _, bundle := range p.Bundles {
			t.Row(bundle.Name, cmp.Or(bundle.About, "a bundle"))
			listRow(t, "has", bundle.Mods)
			for _, key := range slices.Sorted(maps.Keys(bundle.Set)) {
				t.Row("", fmt.Sprintf("sets %s=%v", key, bundle.Set[key]))
			}
		}
	})
	section("Option words", func(t *Table) {
		for _, name := range slices.Sorted(maps.Keys(p.Aliases)) {
			meaning := p.Aliases[name]
			if strings.HasSuffix(meaning, "=V") {
				name += "=V"
			}
			t.Row(name, meaning)
		}
	})
	section("Scripts", func(t *Table) {
		for kind, names := range [][]string{p.Experiments, p.Proofs} {
			if len(names) > 0 {
				t.Row([]string{"experiments", "proofs"}[kind], strings.Join(names, ", "))
			}
		}
	})
}

func listRow(t *Table, verb string, names []string) {
	if len(names) > 0 {
		t.Row("", verb+" "+strings.Join(names, ", "))
	}
}

func (m Mod) addTo(t *Table) {
	t.Row(m.Name, m.About)
	var evidence []string
	for _, release := range slices.Sorted(maps.Keys(m.Evidence)) {
		evidence = append(evidence, fmt.Sprintf("%s (%s)", m.Evidence[release], release))
	}
	listRow(t, "evidence:", evidence)
	listRow(t, "requires", m.Requires)
	listRow(t, "conflicts with", m.Conflicts)
	for _, step := range m.Steps {
		t.Row("", step)
	}
	if m.Exact {
		t.Row("", "needs the exact dump")
	}
	for _, param := range m.Params {
		t.Row("", strings.TrimSuffix(fmt.Sprintf("%s=%v (%s): %s", param.Name, param.Default, param.allowed, param.About), ": "))
	}
}
