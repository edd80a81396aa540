package pack

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"romgraft/internal/base/diag"
)

// Evidence is how a mod is known to work on a release.
type Evidence string

// The kinds of evidence, strongest first.
const (
	Played    Evidence = "played"   // seen working in the real game
	OnStandIn Evidence = "stand-in" // proved and run on a stand-in only
	Unproven  Evidence = "none"
)

// Mod is one change to a game.
type Mod struct {
	Name      string
	About     string
	Steps     []Step // in the order in which they run
	Releases  []string
	Exact     bool
	Requires  []string
	Conflicts []string
	Params    map[string]*Param
	// Layer is 0 for a mod of the base pack, 1 for a mod that is first defined by a pack which extends that one, and so on.
	Layer    int
	Pos      diag.Pos
	evidence map[string]Evidence
}

// For reports whether the mod is meant for a release.
func (m *Mod) For(release *Release) bool {
	if slices.Contains(release.Without, m.Name) {
		return false
	}
	return len(m.Releases) == 0 || slices.ContainsFunc(release.Lineage, func(name string) bool { return slices.Contains(m.Releases, name) })
}

// Evidence returns how the mod is known to work on a release. Evidence is not inherited, because playing one release shows
// nothing about another. The one exception is a stand-in, which shares the evidence "stand-in" with the release that it
// extends.
func (m *Mod) Evidence(release *Release) Evidence {
	if release.StandIn && len(release.Lineage) > 1 && m.evidence[release.Lineage[1]] == OnStandIn {
		return OnStandIn
	}
	return cmp.Or(m.evidence[release.Name], m.evidence[""], Unproven)
}

// Bundle is a set of mods and other bundles, with values for their parameters.
type Bundle struct {
	Name    string
	About   string
	Members []string
	Values  map[string]Value // by "mod.param"
	Pos     diag.Pos
}

var (
	modName   = regexp.MustCompile(`^[\pL\pN_][\pL\pN_-]*$`)
	paramName = regexp.MustCompile(`^[A-Za-z_]\w*$`)
)

func (r *reader) mod(name string, n, root *node) *Mod {
	r.table(n, append(r.stepKeys(), "about", "releases", "exact", "requires", "conflicts", "params", "evidence")...)
	mods, releases := root.get("mod"), root.get("release")
	m := &Mod{
		Name: name, About: r.text(n.get("about")),
		Releases: r.names(n.get("releases"), "release", releases), Exact: r.boolean(n.get("exact")),
		Requires: r.names(n.get("requires"), "mod", mods), Conflicts: r.names(n.get("conflicts"), "mod", mods),
		Params: map[string]*Param{}, Pos: n.pos, evidence: map[string]Evidence{},
	}
	if !modName.MatchString(name) {
		r.errorf(n, "%q cannot be the name of a mod", name).Nextf("use letters, digits, - and _")
	}
	m.Steps = r.steps(name, n)
	for key, value := range r.table(n.get("params")).entries() {
		m.Params[key] = r.param(key, value)
	}
	if evidence := n.get("evidence"); evidence != nil && evidence.kind == unstable.String {
		m.evidence[""] = r.evidence(evidence)
	} else {
		for release, value := range r.table(evidence, slices.Collect(maps.Keys(cmp.Or(releases, n).fields))...).entries() {
			m.evidence[release] = r.evidence(value)
		}
	}
	return m
}

func (r *reader) evidence(n *node) Evidence {
	evidence := Evidence(r.text(n))
	if evidence != Played && evidence != OnStandIn && evidence != Unproven {
		r.errorf(n, "%q is not a kind of evidence", evidence).Nextf(`choose "played", "stand-in" or "none"`)
	}
	return evidence
}

func (r *reader) bundle(name string, n, root *node, mods map[string]*Mod) *Bundle {
	r.table(n, "about", "mods", "bundles", "set")
	b := &Bundle{Name: name, About: r.text(n.get("about")), Values: map[string]Value{}, Pos: n.pos}
	b.Members = append(r.names(n.get("mods"), "mod or bundle", root.get("mod"), root.get("bundle")), r.names(n.get("bundles"), "bundle", root.get("bundle"))...)
	if mods[name] != nil {
		r.errorf(n, "%s is both a mod and a bundle", name).Nextf("rename one of them")
	}
	set := func(key string, value *node) {
		param, err := findParam(mods, key)
		if err != nil {
			r.report(value, err)
			return
		}
		b.Values[key] = r.value(param, value)
	}
	for key, value := range r.table(n.get("set")).entries() { // mod.param = 1, with or without quotes around the key
		if value.kind != unstable.Table {
			set(key, value)
		}
		for param, inner := range value.entries() {
			set(key+"."+param, inner)
		}
	}
	return b
}

// findParam returns the parameter that "mod.param" names.
func findParam(mods map[string]*Mod, key string) (*Param, error) {
	name, param, dotted := strings.Cut(key, ".")
	if mod := mods[name]; dotted && mod != nil && mod.Params[param] != nil {
		return mod.Params[param], nil
	}
	var known []string
	for _, mod := range Sorted(mods) {
		for _, p := range Sorted(mod.Params) {
			if !dotted && p.Name == key {
				return nil, diag.Errorf("the parameter %s needs its mod's name", key).Nextf("write %s.%s", mod.Name, key)
			}
			known = append(known, mod.Name+"."+p.Name)
		}
	}
	m := diag.Errorf("there is no parameter %s", key).Suggest(key, slices.Values(known))
	if len(m.Steps) == 0 {
		m.Commandf("`romgraft mods` lists the parameters").Pagef("“Mods” lists the parameters")
	}
	return nil, m
}
