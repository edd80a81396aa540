package game

import (
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/format/srm"
	"romgraft/internal/image"
	"romgraft/internal/mod/pack"
	"romgraft/internal/mod/plan"
	"romgraft/internal/mod/view"
)

// NoPackError says that no game's pack knows an image.
type NoPackError struct{ *diag.Message }

// Unwrap returns the message.
func (e NoPackError) Unwrap() error { return e.Message }

// Packs loads the packs of all the games, in the order of their names.
func Packs(games ...Game) (packs []*pack.Pack, err error) {
	loader := Loader(games...)
	for _, name := range loader.Names() {
		p, err := loader.Load(name)
		if err != nil {
			return nil, err
		}
		packs = append(packs, p)
	}
	return packs, nil
}

// Closest returns the image as the closest release of the first game that knows it. It returns nil if none does.
func Closest(img *image.Image, games ...Game) (*plan.Target, error) {
	packs, err := Packs(games...)
	for _, p := range packs {
		if target, related := plan.Closest(img, p); related {
			return target, nil
		}
	}
	return nil, err
}

// Knows reports whether an image is a pack's game, even if it cannot be built on.
func Knows(p *pack.Pack, img *image.Image) bool {
	_, related := plan.Closest(img, p)
	return related
}

// FindPack returns the pack of the game that knows an image, or a NoPackError.
func FindPack(img *image.Image, games ...Game) (*pack.Pack, error) {
	closest, err := Closest(img, games...)
	if err != nil {
		return nil, err
	}
	if closest != nil {
		return closest.Pack, nil
	}
	m := diag.Errorf("no bundled pack fits this image").At(diag.Pos{File: img.Path})
	found, err := img.Identity()
	if err != nil {
		return nil, NoPackError{diag.From(err)[0]} // A disc without an executable is no game that a pack could know.
	}
	if len(games) > 0 {
		m.Notef("expected a dump for %s", strings.Join(Loader(games...).Names(), " or "))
	}
	return nil, NoPackError{m.Notef("found    sha1 %s", found.SHA1).Commandf("name a pack with --pack, or start one with `romgraft new`").
		Pagef("if you have a pack for it, choose that as “A pack of your own”").
		Commandf("or, if this is another version of a game that a pack knows, get a release's table for it from a dump of that:\n"+
			"        romgraft port KNOWN %s", notation.CommandLine(img.Path))}
}

// View returns an image with the names that a pack gives it. If a release is named or the request builds something, the image
// has to be identified as for a build. Otherwise the closest release will do, so that a modded image has names too.
func View(img *image.Image, p *pack.Pack, release string, request pack.Request) (*view.View, error) {
	v := &view.View{Image: img}
	if release != "" || request.Builds() {
		target, err := plan.Identify(img, p, release)
		if err != nil {
			return nil, err
		}
		v.Target = target
	} else {
		v.Target, _ = plan.Closest(img, p)
	}
	if v.Target != nil {
		v.Symbols = v.Target.PackSymbols()
	}
	return v, nil
}

// Saves returns the games that can recognise their own battery saves.
func Saves(games ...Game) (saves srm.GameSaves) {
	for _, g := range games {
		if save, ok := g.(srm.GameSave); ok {
			saves = append(saves, save)
		}
	}
	return saves
}
