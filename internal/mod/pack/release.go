package pack

import (
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/image"
)

// Release is one version of a game.
type Release struct {
	Name     string
	About    string
	Lineage  []string // its own name, and those of the releases that it extends
	Digests  image.Digests
	StandIn  bool
	Free     []notation.Range
	Dead     []*Dead
	RAM      []notation.Range
	Expand   uint32   // the size that the ROM may grow to, or 0
	Segment  *Segment // what expand gives an executable, or nil
	Overlays []*Overlay
	Always   []string
	Outputs  []*Output
	Symbols  map[string]uint32
	// FileOfSymbol has the file of each symbol that names one.
	FileOfSymbol map[string]string
	// Without are mods that are not for this release.
	Without []string
	// SymbolFiles are where more symbols come from, and Imported marks the names that only they give.
	SymbolFiles []File
	Imported    map[string]bool
	sharedNames map[string][]string // the names that they give to several addresses, with a name for each of those
	// SymbolGuards are what some of the symbols have to hold, for a mod to use them.
	SymbolGuards map[string]*Site
	Sites        map[string]*Site
	Assets       map[string]*Asset
	// NoReferences are bytes that look like references to a site, to free space or to RAM, but that the author knows to be data.
	NoReferences []notation.Range
	// An image is a derivative of this release if it has this Size and passes the guards of all the Probes. If neither is given,
	// the release has no derivatives.
	Probes []*Site
	// AssetProbes are probes too: the assets that have a digest, in a release that has nothing else to be recognised by.
	AssetProbes []*Asset
	Size        int64
	Pos         diag.Pos
}

// Dead is code that the game never runs, provided that the guard of the site When holds.
type Dead struct {
	Range notation.Range
	When  *Site // nil if the digest alone shows it
	Guard Guard // what the range itself has to hold; it may be empty
}

// Site is a place in the game, with the guard that has to hold there.
type Site struct {
	Name string
	File string
	// A site lies at the address At. If At is nil, it lies at each of the Count places in the range Within where Find, or else its
	// guard, matches.
	At     *notation.Place
	Find   *notation.Pattern
	Within notation.Range // empty for the whole file
	// InSymbol limits the search to a function, in place of Within.
	InSymbol string
	Count    int
	Align    uint32
	Offset   int64 // from a match of Find to the site
	Guard    Guard
	// ReachedFrom, for a symbol, is a place from which the game's code has to lead to it.
	ReachedFrom *notation.Place
	// Sealed refuses a patch that has a change at or after a place where the game branches into it, even if an instruction starts
	// there.
	Sealed bool
	Pos    diag.Pos
}

// Guard is what a site has to hold: one of some patterns, or bytes with some digests.
type Guard struct {
	Patterns []*notation.Pattern
	Digests  image.Digests
	Size     int
}

// Holds reports whether the guard accepts the Size bytes of a site.
func (g Guard) Holds(data []byte) bool {
	holds := len(g.Patterns) == 0 || slices.ContainsFunc(g.Patterns, func(p *notation.Pattern) bool { return p.Matches(data) })
	if g.Digests != (image.Digests{}) {
		g.Digests.Pairs(image.DigestsOf(data), func(_, want, got string) { holds = holds && want == got })
	}
	return holds && len(data) == g.Size
}

// identityKeys say which dump a release is, so another release never inherits them.
var identityKeys = []string{"sha1", "md5", "crc32", "pcsx2_crc", "about", "standin", "outputs"}

// inheritRelease merges a release's table into those of the releases that it extends, and returns the names of them all.
func (r *reader) inheritRelease(name string, releases *node, lineage []string) (*node, []string) {
	n := releases.get(name)
	lineage = append(lineage, name)
	for _, parent := range r.names(n.get("extends"), "release", releases) {
		if slices.Contains(lineage, parent) {
			r.errorf(n.get("extends"), "the releases extend each other in a circle").Nextf("remove one extends")
			break
		}
		var inherited *node
		inherited, lineage = r.inheritRelease(parent, releases, lineage)
		n = merge(inherited.without(identityKeys...), n)
	}
	return n, lineage
}

func (r *reader) release(name string, root *node) *Release {
	releases := root.get("release")
	n, lineage := r.inheritRelease(name, releases, nil)
	r.table(n, slices.Concat(identityKeys, []string{"extends", "free", "dead", "ram", "expand", "overlays", "always", "without", "probes", "symbols", "symbols_from", "sites", "assets", "no_references"})...)
	release := &Release{
		Name: name, About: r.text(n.get("about")), Lineage: lineage, Digests: r.digests(n), StandIn: r.boolean(n.get("standin")),
		Free: each(n.get("free"), r.addressRange), RAM: each(n.get("ram"), r.addressRange), Overlays: each(n.get("overlays"), r.overlay),
		Always:  r.names(n.get("always"), "mod", root.get("mod")),
		Symbols: map[string]uint32{}, SymbolGuards: map[string]*Site{}, Sites: map[string]*Site{}, Pos: n.pos,
		Without: r.names(n.get("without"), "mod", root.get("mod")), Imported: map[string]bool{},
		NoReferences: each(n.get("no_references"), r.addressRange), FileOfSymbol: map[string]string{},
	}
	r.expand(n.get("expand"), root.get("platform"), release)
	for symbol, value := range r.table(n.get("symbols")).entries() {
		r.symbol(symbol, value, release)
	}
	for site, value := range r.table(n.get("sites")).entries() {
		release.Sites[site] = r.site(site, value)
		if n.get("symbols").get(site) != nil {
			r.errorf(value, "%s is both a site and a symbol", site).Nextf("remove the symbol: a site's name already stands for its address")
		}
	}
	r.importSymbols(release, n, releases)
	r.assets(release, n.get("assets"))
	release.Outputs = each(n.get("outputs"), func(output *node) *Output { return r.output(output, root) })
	release.Dead = each(n.get("dead"), func(dead *node) *Dead { return r.dead(dead, release) })
	realReleases := 0
	for _, other := range releases.entries() {
		if !r.boolean(other.get("standin")) {
			realReleases++
		}
	}
	switch {
	case release.StandIn && releases.get(name).get("probes") == nil: // With inherited probes, the real game would pass for the stand-in.
	case n.get("probes") != nil:
		release.Probes = each(n.get("probes"), func(probe *node) *Site { return r.probe(probe, release) })
	case realReleases == 1:
		release.Probes = Sorted(release.Sites)
		if release.Probes == nil {
			release.AssetProbes = slices.DeleteFunc(Sorted(release.Assets), func(a *Asset) bool { return a.SHA1 == "" })
		}
	}
	return release
}

// symbol reads an address, or a table with an address and a guard, a file or both.
func (r *reader) symbol(name string, n *node, release *Release) {
	if n.kind != unstable.Table {
		release.Symbols[name] = r.uint32From(n, 0)
		return
	}
	before := len(r.problems)
	r.table(n, "at", "bytes", "size", "sha1", "md5", "crc32", "reached_from", "file", "about")
	release.Symbols[name] = r.uint32From(n.get("at"), 0)
	if n.get("at") == nil {
		r.errorf(n, "%s has no address", n.name).Nextf(`write { at = 0x1234, bytes = "4E75" }`)
	}
	file := r.text(n.get("file"))
	if file != "" {
		release.FileOfSymbol[name] = file
	}
	if hasNoGuard := len(n.without("at", "file", "about").fields) == 0; len(r.problems) > before || hasNoGuard && file != "" {
		return
	}
	guard := &Site{Name: name, File: file, At: r.place(n.get("at")), Count: 1, Pos: n.pos}
	if n.get("reached_from") == nil || n.get("bytes") != nil || n.get("size") != nil {
		guard = r.site(name, n.without("reached_from"))
	}
	guard.ReachedFrom = r.place(n.get("reached_from"))
	release.SymbolGuards[name] = guard
}

func (r *reader) dead(n *node, release *Release) *Dead {
	if r.table(n, "range", "when", "sha1", "md5", "crc32") == nil {
		return nil
	}
	when := release.Sites[r.text(n.get("when"))]
	digests := r.digests(n)
	if when == nil && (n.get("when") != nil || digests == image.Digests{}) || n.get("range") == nil {
		r.errorf(n, "dead code needs a range, and its digest or the site that shows it to be dead").
			Nextf(`write { range = "$1000-$10FF", when = "SiteName" }, or { range = "$1000-$10FF", crc32 = "1A2B3C4D" }`)
		return nil
	}
	span := r.addressRange(n.get("range"))
	return &Dead{Range: span, When: when, Guard: Guard{Digests: digests, Size: span.Len()}}
}

// probe reads the name of a site, a site of its own, or { size = N } for the image's size.
func (r *reader) probe(n *node, release *Release) *Site {
	switch {
	case n.kind == unstable.String && release.Sites[n.text] == nil:
		r.errorf(n, "there is no site %s", n.text).Suggest(n.text, maps.Keys(release.Sites))
	case n.kind == unstable.String:
		return release.Sites[n.text]
	case len(n.fields) == 1 && n.get("size") != nil:
		release.Size = r.number(n.get("size"))
	default:
		return r.site("", n)
	}
	return nil
}

func (r *reader) site(name string, n *node) *Site {
	before := len(r.problems)
	r.table(n, "at", "find", "within", "count", "align", "offset", "bytes", "size", "sha1", "md5", "crc32", "file", "sealed", "about")
	site := &Site{
		Name: name, File: r.text(n.get("file")), At: r.place(n.get("at")), Find: r.pattern(n.get("find")),
		Count: int(max(r.uint32From(n.get("count"), 1), 1)), Align: max(r.uint32From(n.get("align"), 1), 1), Offset: r.number(n.get("offset")),
		Guard:  Guard{Patterns: each(n.get("bytes"), r.pattern), Digests: r.digests(n), Size: int(r.uint32From(n.get("size"), 1))},
		Sealed: r.boolean(n.get("sealed")), Pos: n.pos,
	}
	if within := n.get("within"); within != nil && within.kind == unstable.String && paramName.MatchString(strings.ReplaceAll(within.text, "::", "_")) {
		site.InSymbol = within.text
	} else {
		site.Within = r.addressRange(within)
	}
	guard := &site.Guard
	if len(guard.Patterns) == 0 && guard.Size == 0 && site.Find != nil && site.Offset == 0 {
		guard.Patterns = append(guard.Patterns, site.Find)
	}
	if len(guard.Patterns) > 0 && guard.Size == 0 {
		guard.Size = guard.Patterns[0].Len()
	}
	switch {
	case len(r.problems) > before:
	case site.At != nil && (site.Find != nil || n.get("within") != nil):
		r.errorf(n, "%s has both an address and a search", n.name).Nextf("keep either at, or find and within")
	case site.At == nil && site.Find == nil && n.get("within") == nil:
		r.errorf(n, "%s has no place", n.name).Nextf("give at, or find with within and count")
	case guard.Size == 0 || len(guard.Patterns) == 0 && guard.Digests == (image.Digests{}):
		r.errorf(n, "%s has no guard", n.name).Commandf("give bytes, or size with sha1 or crc32; `romgraft dis` shows the bytes").
			Pagef("give bytes, or size with sha1 or crc32")
	case slices.ContainsFunc(guard.Patterns, func(p *notation.Pattern) bool { return p.Len() != guard.Size }):
		r.errorf(n.get("bytes"), "the guard of %s has more than one length", n.name).Nextf("make each alternative %d bytes, with ?? where any will do", guard.Size)
	}
	return site
}

func (r *reader) place(n *node) *notation.Place {
	if n == nil {
		return nil
	}
	if n.kind != unstable.String {
		return &notation.Place{Offset: int64(r.uint32From(n, 0))}
	}
	place, err := notation.ParsePlace(n.text)
	if err != nil {
		r.report(n, err)
	}
	return &place
}
