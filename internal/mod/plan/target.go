package plan

import (
	"maps"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/image"
	"romgraft/internal/mod/pack"
)

// Target is an image together with the pack and the release that it has been identified as.
type Target struct {
	Image   *image.Image
	Pack    *pack.Pack
	Release *pack.Release
	// Exact is false for a derivative, such as a hack: an image that passes the release's probes but has other digests.
	Exact bool

	unpatched  *Target     // set if the image has the mods' patch files
	rules      image.Rules // the platform's
	located    map[*pack.Site]location
	imports    map[*image.Space][]image.Import
	otherFiles Assurance // of the files beside the main program; zero until it is needed
}

func newTarget(img *image.Image, p *pack.Pack, release *pack.Release, found image.Digests) *Target {
	t := &Target{Image: img, Pack: p, Release: release, rules: img.Platform.Rules(), located: map[*pack.Site]location{}, imports: map[*image.Space][]image.Import{}}
	release.Digests.Pairs(found, func(_, want, got string) { t.Exact = t.Exact || want == got })
	return t
}

// AsDerivative returns an image as a derivative of a release that belongs to no pack. It can tell its Room, and plan nothing.
func AsDerivative(img *image.Image, release *pack.Release) *Target {
	return newTarget(img, nil, release, image.Digests{})
}

// Fits returns the releases whose digests the image has. If there are none, it returns those whose probes the image passes.
func Fits(img *image.Image, p *pack.Pack) ([]*Target, error) {
	if p.Platform != img.Platform {
		return nil, nil
	}
	found, err := img.Identity()
	if err != nil {
		return nil, err
	}
	var exact, derived []*Target
	for _, release := range pack.Sorted(p.Releases) {
		if t := newTarget(img, p, release, found); t.Exact {
			exact = append(exact, t)
		} else if failed, total := t.checkProbes(); total > 0 && len(failed) == 0 {
			derived = append(derived, t)
		}
	}
	if len(exact) > 0 {
		return exact, nil
	}
	// A stand-in is made to pass the probes of its game. If it also passes probes of its own, the image is the stand-in.
	if standIns := slices.DeleteFunc(slices.Clone(derived), func(t *Target) bool { return !t.Release.StandIn }); len(standIns) > 0 {
		return standIns, nil
	}
	return derived, nil
}

// Closest returns the release with the most sites whose guards hold, and whether enough hold to call it the same game. It
// supplies names for an image that cannot be built on, such as one that is already modded.
func Closest(img *image.Image, p *pack.Pack) (closest *Target, related bool) {
	if fits, _ := Fits(img, p); len(fits) > 0 {
		return fits[0], true
	}
	if p.Platform != img.Platform {
		return nil, false
	}
	most := -1
	for _, release := range pack.Sorted(p.Releases) {
		t, holding := newTarget(img, p, release, image.Digests{}), 0
		for _, site := range slices.Concat(pack.Sorted(release.Sites), release.Probes) {
			if _, failed := t.checkGuard(site); failed == nil {
				holding++
			}
		}
		if holding > most {
			closest = t
			most = holding
		}
	}
	return closest, most > 0 && 2*most >= len(closest.Release.Sites) || closest.checkNotHooked(pack.Sorted(closest.Release.Sites)) != nil
}

// checkProbes returns the release's probes that the image fails, and how many probes there are.
func (t *Target) checkProbes() (failed diag.List, total int) {
	failed, total = t.checkAssetProbes(), len(t.Release.Probes)+len(t.Release.AssetProbes)
	if t.Release.Size != 0 {
		total++
		if t.Release.Size != t.Image.Size {
			failed.Add(diag.Errorf("the size is %d bytes, not %d", t.Image.Size, t.Release.Size))
		}
	}
	for _, site := range t.Release.Probes {
		if _, err := t.checkGuard(site); err != nil {
			failed.Add(err)
		}
	}
	return failed, total
}

// Identify finds out which release of a pack an image is. If release is not empty, that one is used whatever the image holds.
func Identify(img *image.Image, p *pack.Pack, release string) (*Target, error) {
	if p.Platform != img.Platform {
		return nil, diag.Errorf("this is a %s image, and the pack %s is for %s", img.Platform, p.Name, p.Platform).
			At(diag.Pos{File: img.Path}).Commandf("check the image and --pack").Pagef("open another game, or change “A pack of your own”")
	}
	found, err := img.Identity()
	if err != nil {
		return nil, err
	}
	if release != "" && p.Releases[release] == nil {
		return nil, diag.Errorf("the pack %s has no release %s", p.Name, release).Suggest(release, maps.Keys(p.Releases))
	} else if release != "" {
		return newTarget(img, p, p.Releases[release], found), nil
	}
	fits, err := Fits(img, p)
	switch {
	case err != nil:
		return nil, err
	case len(fits) == 0:
		return nil, wrongImage(img, p, found)
	case len(fits) > 1:
		var names []string
		for _, t := range fits {
			names = append(names, t.Release.Name)
		}
		return nil, diag.Errorf("the image fits several releases of %s: %s", p.Name, strings.Join(names, ", ")).
			At(diag.Pos{File: img.Path}).Commandf("choose one with --release").Pagef("choose one in “Treat it as”")
	}
	return fits[0], nil
}

// wrongImage returns the error for an image that fits no release. It lists, for each release, what was expected and what was
// found.
func wrongImage(img *image.Image, p *pack.Pack, found image.Digests) error {
	const probesShown = 3
	m := diag.Errorf("this is not a dump that the pack %s knows", p.Name).At(diag.Pos{File: img.Path}).Nextf("use a clean dump of the game")
	for _, release := range pack.Sorted(p.Releases) {
		t, shown := newTarget(img, p, release, found), false
		if err := t.checkNotHooked(pack.Sorted(release.Sites)); err != nil {
			return err
		}
		release.Digests.Pairs(found, func(name, want, got string) {
			if !shown {
				m.Notef("%s: expected %s %s, found %s", release.Name, name, want, got)
			}
			shown = true
		})
		failed, total := t.checkProbes()
		for _, probe := range failed[:min(len(failed), probesShown)] {
			m.Notef("%s: %s", release.Name, strings.Join(append([]string{probe.Text}, probe.Notes...), "; "))
		}
		t.noteMovedProbes(m, probesShown)
		if len(failed) < total {
			m.Commandf("if it is a hack of %s, add --release %[1]s: mods whose own guards hold will build, and --without drops the others", release.Name).
				Pagef("if it is a hack, choose the release that it was made from in “Treat it as”: mods whose own guards hold will build")
		}
	}
	return m.Commandf("%s", portStep(img, p, "a dump that the pack knows"))
}

// SiteAt returns the size and the file of a site, or the file of a symbol that has one. For any other name it returns zero values.
func (t *Target) SiteAt(name string) (size int, file string) {
	if site := t.siteNamed(name); site != nil {
		return site.Guard.Size, site.File
	}
	return 0, t.Release.FileOfSymbol[name]
}

// Notice returns a message that the image is a derivative, or nil if it is the release's known dump.
func (t *Target) Notice() *diag.Message {
	if t.Exact {
		return nil
	}
	return diag.Noticef("%s is not the known dump of %s; it is treated as a derivative, and every guard still applies", t.Image.Path, t.Release.Name)
}

// PackSymbols returns the release's symbols and the addresses of its sites. A site with several matches gives Name_1, Name_2
// and so on.
func (t *Target) PackSymbols() map[string]uint32 {
	symbols := maps.Clone(t.Release.Symbols)
	for name, site := range t.Release.Sites {
		if addresses := t.locate(site).addresses; len(addresses) == 1 {
			symbols[name] = addresses[0]
		} else {
			for i, address := range addresses {
				symbols[numberedName(name, i)] = address
			}
		}
	}
	return symbols
}
