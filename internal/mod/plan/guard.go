package plan

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/image"
	"romgraft/internal/mod/pack"
)

// Check returns why a site's guard does not hold, or nil.
func (t *Target) Check(site *pack.Site) *diag.Message {
	_, m := t.checkGuard(site)
	return m
}

// checkGuard locates a site, and tests its guard at each of its addresses. The message is a fresh copy, to which the caller may
// add next steps.
func (t *Target) checkGuard(site *pack.Site) (location, *diag.Message) {
	l := t.locate(site)
	if l.err != nil {
		m := *diag.From(l.err)[0]
		m.Notes, m.Steps = slices.Clone(m.Notes), slices.Clone(m.Steps)
		return l, &m
	}
	for _, address := range l.addresses {
		found, ok := l.space.Read(notation.Span(address, site.Guard.Size))
		if !ok {
			return l, diag.Errorf("%s at $%06X lies outside the image, which has %s", describeSite(site), address, l.space.Extent()).At(site.Pos)
		}
		if !site.Guard.Holds(found) {
			return l, mismatch(site, address, found)
		}
		if m := t.checkReached(site, l.space, address); m != nil {
			return l, m
		}
	}
	return l, nil
}

// mismatch describes a guard that does not hold, with the bytes that were expected and those that were found.
func mismatch(site *pack.Site, address uint32, found []byte) *diag.Message {
	const bytesShown = 128
	m := diag.Errorf("%s at $%06X holds something else", describeSite(site), address).At(site.Pos)
	for _, pattern := range site.Guard.Patterns {
		m.Notef("expected %v", pattern)
	}
	site.Guard.Digests.Pairs(image.DigestsOf(found), func(name, want, got string) {
		m.Notef("expected %s %s", name, want).Notef("found    %s %s", name, got)
	})
	if len(found) <= bytesShown {
		m.Notef("found    %v", notation.Hex(found))
	}
	return m
}

// requireGuard checks the guard of a site that a mod is about to change. It reports each failed site once, and adds to that
// message what the user can do about each mod that needs the site.
func (p *planner) requireGuard(site *pack.Site, mod string) (location, bool) {
	l, m := p.checkGuard(site)
	if m == nil {
		return l, true
	}
	key := site.Name + site.Pos.String()
	if blamed := p.blameBase(l, site.Guard.Size, describeSite(site), mod); blamed != nil {
		if p.failedGuards[key+mod] == nil {
			p.failedGuards[key+mod] = blamed.At(site.Pos)
			p.Messages.Add(blamed)
		}
		return l, false
	}
	if p.failedGuards[key] == nil {
		p.failedGuards[key] = m.Nextf("start from a clean dump")
		p.Messages.Add(m)
		p.suggestOtherPlace(m, site, l)
	}
	if !slices.Contains(p.Release.Always, mod) {
		m = p.failedGuards[key]
		// The new step goes in second place, and only once.
		earlier := len(m.Steps)
		p.suggestWithout(m, mod)
		step := m.Steps[earlier]
		if m.Steps = m.Steps[:earlier]; !slices.Contains(m.Steps, step) {
			m.Steps = slices.Insert(m.Steps, 1, step)
		}
	}
	return l, false
}

// suggestWithout adds the step of leaving a mod out of this build.
func (p *planner) suggestWithout(m *diag.Message, mod string) {
	m.Commandf("or build the rest with --without %s", p.withoutList(mod)).Pagef("or untick %s", strings.Join(p.dependents(mod), " and "))
}

// withoutList returns what --without has to name to leave a mod out of this build.
func (p *planner) withoutList(mod string) string { return strings.Join(p.dependents(mod), ",") }

// dependents returns a mod, and the mods of this build that require it, directly or through others.
func (p *planner) dependents(mod string) []string {
	names := []string{mod}
	for i := 0; i < len(names); i++ {
		for _, other := range p.Mods {
			if slices.Contains(other.Requires, names[i]) && !slices.Contains(names, other.Name) {
				names = append(names, other.Name)
			}
		}
	}
	return names
}

// suggestOtherPlace says where a site's code has gone in a derivative, and how to make the pack fit that image.
func (p *planner) suggestOtherPlace(m *diag.Message, site *pack.Site, l location) {
	note, address, isLikely := p.whereItWent(site)
	if note != "" {
		m.Notef("%s", note)
	}
	if !p.Exact {
		m.Commandf("%s", portStep(p.Image, p.Pack, "the known dump of "+p.Release.Name))
	}
	if isLikely { // To accept the bytes at the old address would be to patch other code.
		l.addresses = []uint32{address}
	}
	p.suggestOverride(m, site, l)
}

// suggestOverride adds a next step that shows how to change the guard so that it accepts this image at a location.
func (p *planner) suggestOverride(m *diag.Message, site *pack.Site, l location) {
	const longest = 64
	if len(l.addresses) != 1 {
		return
	}
	if site.ReachedFrom != nil && p.checkReached(site, l.space, l.addresses[0]) != nil {
		m.Nextf("or, if you know where it is, give %s its at and reached_from in the pack, or in one that extends it", site.Name)
		return
	}
	found, ok := l.space.Read(notation.Span(l.addresses[0], site.Guard.Size))
	guard := fmt.Sprintf("bytes = %q", notation.Hex(found))
	if len(found) > longest {
		guard = fmt.Sprintf("size = %d, sha1 = %q", len(found), image.DigestsOf(found).SHA1)
	}
	switch {
	case !ok:
	case site.Name == "" && !slices.Equal(l.addresses, p.locate(site).addresses):
		m.Nextf("or, if you know that the mod suits these bytes, give it the address $%X and write .expect %v", l.addresses[0], notation.Hex(found))
	case site.Name == "":
		m.Nextf("or, if you know that the mod suits these bytes, write .expect %v", notation.Hex(found))
	default:
		table := "sites"
		if p.Release.SymbolGuards[site.Name] == site {
			table = "symbols"
		}
		m.Nextf("or, if you know that the mod suits these bytes, put this in the pack, or in one that extends it:\n"+
			"        [release.%s.%s]\n        %s = { at = 0x%X, %s }", tomlKey(p.Release.Name), table, site.Name, l.addresses[0], guard)
	}
}

func tomlKey(name string) string {
	if strings.ContainsAny(name, ". ") {
		return strconv.Quote(name)
	}
	return name
}

// mayHoldOurCode reports whether an earlier build may have put a hook at an address: in a free or dead range or, if the ROM has
// already been expanded, anywhere beyond the free ranges.
func (t *Target) mayHoldOurCode(address uint32) bool {
	if segment := t.Release.Segment; segment != nil && segment.Range.Has(address) {
		return true
	}
	gained := address < t.Release.Expand && t.Image.Size == int64(t.Release.Expand)
	for _, r := range t.Release.Free {
		if r.Has(address) {
			return true
		}
		gained = gained && address >= r.End
	}
	return gained || slices.ContainsFunc(t.Release.Dead, func(dead *pack.Dead) bool { return dead.Range.Has(address) })
}

// checkNotHooked refuses an image in which a site already jumps to the pack's free space. Mods built on top of such an image
// would be given the RAM and the space that the earlier mods use.
func (t *Target) checkNotHooked(sites []*pack.Site) error {
	for _, site := range sites {
		l, failed := t.checkGuard(site)
		if failed == nil || len(l.addresses) != 1 {
			continue
		}
		found, _ := l.space.Read(notation.Span(l.addresses[0], site.Guard.Size))
		in, _ := l.space.CPU.Decode(found, l.addresses[0])
		to, goes := in.Destination()
		if goes && t.mayHoldOurCode(to.Address) && bytes.Equal(found, hookEntry(l.space.CPU, notation.Span(l.addresses[0], len(found)), to.Address)) {
			return diag.Errorf("the image already has hooks of the pack %s", t.Pack.Name).At(diag.Pos{File: t.Image.Path}).
				Notef("%s at $%06X jumps to $%06X, in the pack's free space", describeSite(site), l.addresses[0], to.Address).
				Nextf("start from the clean dump, and name all the mods that you want in one build")
		}
	}
	return nil
}

// Locate returns the addresses of a site whose guard holds, or else why it does not.
func (t *Target) Locate(site *pack.Site) ([]uint32, error) {
	l, failed := t.checkGuard(site)
	if failed != nil {
		return nil, failed
	}
	return l.addresses, nil
}
