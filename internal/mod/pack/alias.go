package pack

import (
	"maps"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
)

// Alias is an option word: a word on the command line that stands for --without MOD or, with a value, for --set
// MOD.PARAM=VALUE.
type Alias struct {
	Name    string
	Without string
	Set     string // mod.param
}

// Meaning returns the flag that the word stands for.
func (a *Alias) Meaning() string {
	if a.Set != "" {
		return "--set " + a.Set + "=V"
	}
	return "--without " + a.Without
}

func (r *reader) alias(name string, n, root *node, mods map[string]*Mod) *Alias {
	if r.table(n, "without", "set") == nil {
		return &Alias{Name: name}
	}
	a := &Alias{Name: name, Set: r.text(n.get("set"))}
	dropped := r.names(n.get("without"), "mod or bundle", root.get("mod"), root.get("bundle"))
	_, err := findParam(mods, a.Set)
	switch {
	case (n.get("set") == nil) == (n.get("without") == nil) || len(dropped) > 1:
		r.errorf(n, "the alias %s has to mean one thing", name).Nextf(`give either without = "MOD" or set = "MOD.PARAM"`)
	case a.Set != "" && err != nil:
		r.report(n.get("set"), err)
	case len(dropped) == 1:
		a.Without = dropped[0]
	}
	return a
}

// expandAliases returns a request in which each option word has been replaced by the flag that it stands for.
func (s *selection) expandAliases(request Request) Request {
	request.Without, request.Set = slices.Clone(request.Without), slices.Clone(request.Set)
	for _, word := range request.Words {
		name, value, hasValue := strings.Cut(word, "=")
		switch alias := s.pack.Aliases[name]; {
		case alias == nil && (s.pack.Mods[word] != nil || s.pack.Bundles[word] != nil):
			s.messages.Add(diag.Errorf("%s is not an option word", word).Commandf("to build it, write --mod %s", word))
		case alias == nil:
			s.messages.Add(diag.Errorf("the pack %s has no option word %q", s.pack.Name, name).Suggest(name, maps.Keys(s.pack.Aliases)).Commandf("`romgraft mods` lists them"))
		case alias.Set != "" && !hasValue:
			s.messages.Add(diag.Errorf("the option word %s has no value", name).Nextf("write %s=VALUE", name))
		case alias.Set != "":
			request.Set = append(request.Set, alias.Set+"="+value)
		case hasValue:
			s.messages.Add(diag.Errorf("the option word %s takes no value", name).Nextf("write just %s, which stands for %s", name, alias.Meaning()))
		default:
			request.Without = append(request.Without, alias.Without)
		}
	}
	return request
}
