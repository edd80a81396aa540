package port

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/image"
	"romgraft/internal/mod/pack"
	"romgraft/internal/mod/plan"
	"romgraft/internal/mod/port/match"
)

// Release is a pack's release, ported to a new image.
type Release struct {
	Name    string `json:"name"`
	From    string `json:"from"` // the release that it was ported from
	StandIn bool   `json:"standin,omitempty"`
	// Table is the text to add to the manifest. Its comments repeat the lists below.
	Table  string  `json:"table"`
	Places []Place `json:"places"` // the sites, symbols and assets
	// Missing has the sites, symbols and ranges that the table lacks, and LeftOut the mods that cannot be built with it.
	Missing []Omission `json:"missing"`
	LeftOut []Omission `json:"left_out"`
	// Builds are the mods that were built with the table, and Untried those that do not build on the old image by themselves.
	Builds  []string `json:"builds"`
	Untried []string `json:"untried,omitempty"`
}

// Omission is something that a ported release lacks.
type Omission struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// porting holds the state of a Release while it is being made.
type porting struct {
	*Porter
	*Release
	ctx  context.Context
	from *plan.Target
	to   *pack.Release
	main *match.Match
}

// NewRelease makes the table of a release for the new image, from the release that the old image is. If name is empty, it comes from
// the new image's file.
//
// The table does not extend the old one. It would then inherit the old address of whatever was not found, and of whatever
// is added to the old release later, and on a dump that is known by its digest nothing would check those.
func (p *Porter) NewRelease(ctx context.Context, from *plan.Target, name string) (*Release, error) {
	if from.Pack.Releases[name] != nil {
		return nil, diag.Errorf("the pack %s already has a release %s", from.Pack.Name, name).Commandf("choose another with --name")
	} else if name == "" {
		name = releaseName(p.new.Path, from.Pack)
	}
	main, err := p.old.Space("")
	if err != nil {
		return nil, err
	}
	m, err := p.match(ctx, main)
	if err != nil {
		return nil, err
	}
	if !m.Related() {
		return nil, diag.Errorf("%s and %s share too little code to be versions of one game", p.old.Path, p.new.Path).Nextf("check the two images")
	}
	digests, err := p.new.Identity()
	if err != nil {
		return nil, err
	}
	w := &porting{Porter: p, ctx: ctx, from: from, main: m}
	w.Release = &Release{Name: name, From: from.Release.Name, StandIn: from.Release.StandIn, Places: []Place{}, Missing: []Omission{}, LeftOut: []Omission{}, Builds: []string{}}
	w.to = &pack.Release{
		Name: name, Lineage: []string{name}, Digests: image.Digests{SHA1: digests.SHA1, PCSX2: digests.PCSX2}, StandIn: from.Release.StandIn,
		About:   fmt.Sprintf("%s, ported from %s", filepath.Base(p.new.Path), from.Release.Name),
		Symbols: map[string]uint32{}, SymbolGuards: map[string]*pack.Site{}, Sites: map[string]*pack.Site{}, Always: from.Release.Always,
		Assets: map[string]*pack.Asset{}, FileOfSymbol: map[string]string{},
	}
	w.portSites()
	w.portSymbols()
	w.portReachedFrom()
	w.portAssets()
	w.portProbes()
	if err := w.portRoom(); err != nil {
		return nil, err
	}
	w.tryMods()
	w.Table = w.table()
	return w.Release, ctx.Err()
}

var notInKey = regexp.MustCompile(`[^a-z0-9]+`)

// releaseName makes a name from that of a file, which no release of the pack has.
func releaseName(path string, p *pack.Pack) string {
	stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	name := strings.Trim(notInKey.ReplaceAllString(strings.ToLower(stem), "-"), "-")
	for name == "" || p.Releases[name] != nil {
		name = strings.TrimPrefix(name+"-ported", "-")
	}
	return name
}

// target returns the new image as a release, in a copy of the pack that has it.
func (w *porting) target(release *pack.Release) (*plan.Target, error) {
	return withRelease(w.new, w.from.Pack, release)
}

func withRelease(img *image.Image, p *pack.Pack, release *pack.Release) (*plan.Target, error) {
	extended := *p
	extended.Releases = maps.Clone(p.Releases)
	extended.Releases[release.Name] = release
	return plan.Identify(img, &extended, release.Name)
}

func (w *porting) miss(name, reason string) { w.Missing = append(w.Missing, Omission{name, reason}) }

// record adds a place to the result, and reports whether it was found.
func (w *porting) record(name, file string, old uint32, answer match.Answer) bool {
	place := Place{Where: name, File: file, Old: old, Changed: answer.Changed, Reason: answer.Reason}
	if answer.Found {
		place.New = &answer.Address
	} else {
		w.miss(name, answer.Reason)
	}
	w.Places = append(w.Places, place)
	return answer.Found
}

func firstText(err error) string { return diag.From(err)[0].Text }
