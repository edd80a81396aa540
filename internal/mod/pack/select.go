package pack

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
)

// Request is the mods that a user asks for.
type Request struct {
	Mods    []string // and bundles
	Without []string
	Set     []string // mod.param=value
	Words   []string // option words, which stand for entries of Without and Set
	// Shared is set if the same Set is used for several builds, so that it may name mods which this build lacks.
	Shared bool
}

// Builds reports whether the request names a mod or sets a parameter. If it does neither, a command uses the image as it is.
func (r Request) Builds() bool { return len(r.Mods)+len(r.Set) > 0 }

// Chosen is a mod that is part of a build, with a value for each of its parameters.
type Chosen struct {
	*Mod
	Values map[string]Value
}

// WithDefaults returns the mod as it is when nothing is set.
func (m *Mod) WithDefaults() Chosen {
	chosen := Chosen{m, map[string]Value{}}
	for name, param := range m.Params {
		chosen.Values[name] = param.Default
	}
	return chosen
}

// selection holds the state of Select.
type selection struct {
	pack      *Pack
	release   *Release
	exact     bool
	dropped   map[string]bool
	requested map[string]bool // asked for, whether or not it is built
	chosen    map[string]Chosen
	messages  diag.List
}

// Select returns the mods that a request results in on a release, sorted by name. exact is false for a derivative. The order
// within the request makes no difference.
func (p *Pack) Select(release *Release, exact bool, request Request) ([]Chosen, diag.List) {
	s := selection{pack: p, release: release, exact: exact, dropped: map[string]bool{}, requested: map[string]bool{}, chosen: map[string]Chosen{}}
	request = s.expandAliases(request)
	for _, name := range s.knownNames(request.Without) {
		s.visit(name, nil, func(mod *Mod) { s.dropped[mod.Name] = true })
	}
	for _, name := range release.Always {
		if s.dropped[name] {
			s.messages.Add(diag.Errorf("%s always applies to %s", name, release.Name).At(release.Pos).Commandf("remove --without %s", name).
				Pagef("tick %s again", name))
		}
		s.add(p.Mods[name], "")
	}
	names := s.knownNames(request.Mods)
	for _, name := range names {
		s.visit(name, nil, func(mod *Mod) { s.addRequested(mod, name) })
	}
	s.addRequired()
	s.setValues(names, request)
	var mods []Chosen
	for _, name := range slices.Sorted(maps.Keys(s.chosen)) {
		mods = append(mods, s.chosen[name])
		s.checkConflicts(s.chosen[name].Mod)
	}
	return mods, s.messages
}

// knownNames returns, sorted, the names that are mods or bundles of the pack, and reports the others as errors.
func (s *selection) knownNames(names []string) []string {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	return slices.DeleteFunc(names, func(name string) bool {
		if s.pack.Mods[name] != nil || s.pack.Bundles[name] != nil {
			return false
		}
		all := slices.AppendSeq(slices.Collect(maps.Keys(s.pack.Mods)), maps.Keys(s.pack.Bundles))
		m := diag.Errorf("the pack %s has no mod or bundle %q", s.pack.Name, name).At(diag.Pos{File: s.pack.Sources[0].Prefix + ManifestName})
		s.messages.Add(m.Suggest(name, slices.Values(all)).Commandf("`romgraft mods` lists them"))
		return true
	})
}

// visit calls each for a mod, or for every mod of a bundle. seen holds the bundles that have been visited, and is nil at first.
func (s *selection) visit(name string, seen map[string]bool, each func(*Mod)) {
	bundle := s.pack.Bundles[name]
	switch {
	case bundle == nil:
		each(s.pack.Mods[name])
	case seen == nil:
		s.visit(name, map[string]bool{}, each)
	case !seen[name]:
		seen[name] = true
		for _, member := range bundle.Members {
			s.visit(member, seen, each)
		}
	}
}

// whyUnusable says why a mod cannot be built on this image, or returns "".
func (s *selection) whyUnusable(mod *Mod) string { return mod.WhyUnusable(s.release, s.exact) }

// WhyUnusable says why the mod cannot be built on a release, or returns "". exact is false for a derivative.
func (m *Mod) WhyUnusable(release *Release, exact bool) string {
	switch {
	case slices.Contains(release.Without, m.Name):
		return "is not for " + release.Name + ", whose table lists it in without"
	case !m.For(release):
		return "is for " + strings.Join(m.Releases, ", ") + ", not for " + release.Name
	case m.Exact && !exact:
		return "needs the exact dump of " + release.Name + ", not a derivative"
	}
	return ""
}

// addRequested adds a mod that the user asked for by its own name or through a bundle. An unusable mod is an error in the first
// case, and is left out with a notice in the second.
func (s *selection) addRequested(mod *Mod, asked string) {
	switch why := s.whyUnusable(mod); {
	case s.dropped[mod.Name]:
	case why == "" || asked == mod.Name:
		s.add(mod, "")
	case !s.requested[mod.Name]:
		s.messages.Add(diag.Noticef("%s leaves out %s, which %s", asked, mod.Name, why))
	}
	s.requested[mod.Name] = true
}

func (s *selection) add(mod *Mod, requiredBy string) {
	if why := s.whyUnusable(mod); why != "" {
		s.messages.Add(diag.Errorf("the mod %s %s", mod.Name, why).At(mod.Pos).Nextf("build without %s, or use that dump", cmp.Or(requiredBy, mod.Name)))
	}
	s.chosen[mod.Name] = mod.WithDefaults()
}

func (s *selection) addRequired() {
	for queue := slices.Sorted(maps.Keys(s.chosen)); len(queue) > 0; queue = queue[1:] {
		mod := s.pack.Mods[queue[0]]
		for _, name := range mod.Requires {
			switch _, have := s.chosen[name]; {
			case have:
			case s.dropped[name]:
				s.messages.Add(diag.Errorf("%s requires %s", mod.Name, name).At(mod.Pos).Commandf("keep %s, or add --without %s", name, mod.Name).
					Pagef("tick %s, or untick %s", name, mod.Name))
			default:
				s.messages.Add(diag.Noticef("adding %s, which %s requires", name, mod.Name))
				s.add(s.pack.Mods[name], mod.Name)
				queue = append(queue, name)
			}
		}
	}
}

func (s *selection) checkConflicts(mod *Mod) {
	for _, name := range mod.Conflicts {
		if other, ok := s.chosen[name]; ok && (mod.Name < name || !slices.Contains(other.Conflicts, mod.Name)) {
			s.messages.Add(diag.Errorf("%s conflicts with %s", mod.Name, name).At(mod.Pos).Commandf("drop one of them, with --without if it is in a bundle").
				Pagef("untick one of them"))
		}
	}
}

// candidates maps each value that was given to one parameter to a bundle or flag that gave it. More than one is a conflict.
type candidates map[Value]string

// bundleValues returns what some bundles set. A bundle's own values replace those of its members.
func (s *selection) bundleValues(names []string, done map[string]map[string]candidates) map[string]candidates {
	all := map[string]candidates{}
	for _, name := range names {
		bundle := s.pack.Bundles[name]
		if _, seen := done[name]; bundle != nil && !seen {
			done[name] = nil
			done[name] = s.bundleValues(bundle.Members, done)
			for key, value := range bundle.Values {
				done[name][key] = candidates{value: name}
			}
		}
		for key, values := range done[name] {
			if all[key] == nil {
				all[key] = candidates{}
			}
			maps.Copy(all[key], values)
		}
	}
	return all
}

// setValues gives the chosen mods the values from bundles, and then those from the user, which take precedence.
func (s *selection) setValues(names []string, request Request) {
	values := s.bundleValues(names, map[string]map[string]candidates{})
	maps.Copy(values, s.userValues(request))
	for _, key := range slices.Sorted(maps.Keys(values)) {
		name, param, _ := strings.Cut(key, ".")
		if mod, ok := s.chosen[name]; ok && len(values[key]) > 1 {
			s.messages.Add(diag.Errorf("%s give %s different values", strings.Join(slices.Sorted(maps.Values(values[key])), " and "), key).
				Commandf("choose one, with a single --set %s=VALUE", key).Pagef("set it yourself under %s, or untick one of the bundles", name))
		} else if ok {
			mod.Values[param] = slices.Collect(maps.Keys(values[key]))[0]
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.chosen)) {
		for _, param := range Sorted(s.chosen[name].Params) {
			if value := s.chosen[name].Values[param.Name]; value.Kind == Path && value.Text == "" {
				s.messages.Add(diag.Errorf("%s needs a path for %s", name, param.Name).At(param.Pos).Commandf("add --set %s.%s=PATH", name, param.Name).
					Pagef("choose it as “%s”, under %s", param.Title(), name))
			}
		}
	}
}

func (s *selection) userValues(request Request) map[string]candidates {
	values := map[string]candidates{}
	for _, setting := range request.Set {
		key, text, hasValue := strings.Cut(setting, "=")
		param, err := findParam(s.pack.Mods, key)
		var value Value
		if err == nil && !hasValue {
			err = diag.Errorf("%s is set without a value", key).Commandf("write --set %s=VALUE", key).Pagef("fill it in")
		} else if err == nil {
			value, err = param.parse(key, text)
			for _, wrong := range diag.From(err) {
				wrong.Pagef("it is “%s”, under “Mods”", param.Title())
			}
		}
		name, _, _ := strings.Cut(key, ".")
		if _, built := s.chosen[name]; err == nil && !built && !request.Shared && !s.requested[name] && s.messages.Err() == nil {
			err = diag.Errorf("the setting %s is for %s, which is not in this build", setting, name).Commandf("add --mod %s", name).Pagef("tick %s", name)
		}
		s.messages.Add(err)
		if err != nil {
			continue
		}
		value.FromUser = value.Kind == Path
		if values[key] == nil {
			values[key] = candidates{}
		}
		values[key][value] = "--set " + setting
	}
	return values
}
