package publish

import (
	"maps"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/mod/pack"
	"romgraft/internal/mod/plan"
	"romgraft/internal/publish/website"
)

// Edition is a choice of mods that players can pick.
type Edition struct {
	// Name is what players see. It may be any text.
	Name string
	// About describes the edition. If it is empty and Mods has one name, the description of that bundle or mod is used.
	About string
	// Mods are names of mods and bundles, and Without leaves some of a bundle's out.
	Mods, Without []string
	// Set holds parameters of the edition's mods, as "mod.param=value".
	Set []string
	// Experiments are measured on each build of the edition, and their figures are shown with it.
	Experiments []string
}

func (e Edition) request() pack.Request {
	// A mod that has parameters may be in the build for one release, and not for another.
	return pack.Request{Mods: e.Mods, Without: e.Without, Set: e.Set, Shared: true}
}

func (e Edition) about(p *pack.Pack) string {
	// A bundle's description may promise a mod that has been left out.
	if e.About != "" || len(e.Mods) != 1 || len(e.Without) > 0 {
		return e.About
	}
	if bundle := p.Bundles[e.Mods[0]]; bundle != nil {
		return bundle.About
	}
	return p.Mods[e.Mods[0]].About
}

// modsOn returns the names of the mods that the edition has on any of some images.
func (e Edition) modsOn(targets []*plan.Target) (names []string) {
	for _, t := range targets {
		chosen, _ := t.Pack.Select(t.Release, t.Exact, pack.Request{Mods: e.Mods, Without: e.Without})
		for _, mod := range chosen {
			names = append(names, mod.Name)
		}
	}
	return names
}

// whyNotFor says why the edition cannot be offered for an image. It returns "" if it can, or if planning has a mistake to report.
func (e Edition) whyNotFor(t *plan.Target) string {
	chosen, messages := t.Pack.Select(t.Release, t.Exact, e.request())
	for _, mod := range chosen {
		if why := mod.WhyUnusable(t.Release, t.Exact); why != "" {
			return mod.Name + " " + why
		}
	}
	isAskedFor := func(mod pack.Chosen) bool {
		return !slices.Contains(t.Release.Always, mod.Name) || slices.Contains(e.Mods, mod.Name)
	}
	if messages.Err() == nil && !slices.ContainsFunc(chosen, isAskedFor) {
		return "none of its mods is left for " + t.Release.Name
	}
	return ""
}

// checkEditions refuses an edition that has a mistake or fits no image, and an image that no edition fits.
func (job Job) checkEditions() error {
	used := map[*plan.Target]bool{}
	for i, e := range job.Editions {
		switch name := strings.TrimSpace(e.Name); {
		case name == "" || len(e.Mods) == 0:
			return diag.Usage(diag.Errorf("the edition %q lacks a name or mods", e.Name).
				Commandf("write --edition NAME=MOD,MOD").Pagef("fill in “The edition's name”, and tick its mods"))
		case slices.ContainsFunc(job.Editions[:i], func(other Edition) bool { return strings.EqualFold(strings.TrimSpace(other.Name), name) }):
			return diag.Usage(diag.Errorf("two editions are called %q", e.Name).Nextf("give each its own name, and its mods with commas between them"))
		}
		misfit := diag.Errorf("the edition %q fits none of the images", e.Name).Nextf("add an image of the release that it is for, or leave it out")
		for _, t := range job.Targets {
			if why := e.whyNotFor(t); why != "" {
				misfit.Notef("%s: %s", t.Image.Path, why)
				continue
			}
			if _, messages := t.Pack.Select(t.Release, t.Exact, e.request()); messages.Err() != nil {
				return messages.Err()
			}
			used[t] = true
		}
		if len(misfit.Notes) == len(job.Targets) {
			return misfit
		}
		for _, setting := range e.Set {
			if mod, _, _ := strings.Cut(setting, "."); !slices.Contains(e.modsOn(job.Targets), mod) {
				return diag.Errorf("the setting %s is for %s, which is not in the edition %q", setting, mod, e.Name).Nextf("add %s to its mods", mod)
			}
		}
	}
	for _, t := range job.Targets {
		if !used[t] {
			return diag.Errorf("no edition fits %s", t.Image.Path).Notef("%s", job.Editions[0].whyNotFor(t)).Nextf("add an edition for it, or leave it out")
		}
	}
	return nil
}

// modsOf describes the mods of a build.
func modsOf(p *plan.Plan) (mods []website.Mod) {
	for _, chosen := range p.Mods {
		mod := website.Mod{Name: chosen.Name, About: chosen.About, Evidence: chosen.Evidence(p.Release)}
		if !p.Exact && mod.Evidence == pack.Played { // It was played on the release itself.
			mod.Evidence = pack.Unproven
		}
		for _, name := range slices.Sorted(maps.Keys(chosen.Values)) {
			// A path tells players nothing, and would show them the author's folders.
			if value := chosen.Values[name]; value.Kind != pack.Path {
				mod.Params = append(mod.Params, website.Param{Name: name, About: chosen.Params[name].About, Value: value.Scalar().String()})
			}
		}
		mods = append(mods, mod)
	}
	return mods
}
