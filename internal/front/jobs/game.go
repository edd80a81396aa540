package jobs

import (
	"cmp"
	"context"
	"errors"
	"os"

	"romgraft/internal/format/srm"
	"romgraft/internal/image"
	"romgraft/internal/image/platforms"
	"romgraft/internal/mod/game"
	"romgraft/internal/mod/pack"
	"romgraft/internal/mod/plan"
	"romgraft/internal/mod/view"
)

// OpenImage opens an image, and shows the progress of unpacking it. The caller defers Close.
func (a *App) OpenImage(ctx context.Context, path string) (*image.Image, error) {
	return platforms.Open(ctx, path, a.Progress, game.FileFormats(a.Games...)...)
}

// Game is an image, and the pack to see it through.
type Game struct {
	Image   string
	Pack    string // empty for the current folder's, or else the bundled one that fits
	Release string
}

func (a *App) packLoader() pack.Loader { return game.Loader(a.Games...) }

func hasLocalPack() bool {
	_, err := os.Stat(pack.ManifestName)
	return err == nil
}

// namedPack loads the pack that the user named or is standing in, if there is one.
func (a *App) namedPack(name string) (*pack.Pack, error) {
	if name == "" && !hasLocalPack() {
		return nil, nil
	}
	return a.packLoader().Load(cmp.Or(name, "."))
}

func (a *App) bundledPacks() ([]*pack.Pack, error) { return game.Packs(a.Games...) }

// BundledFor returns the image as a release of the bundled pack that knows it, or nil.
func (a *App) BundledFor(img *image.Image) (*plan.Target, error) {
	return game.Closest(img, a.Games...)
}

// OpenTarget opens an image to build on. The caller defers target.Image.Close.
func (a *App) OpenTarget(ctx context.Context, game Game) (*plan.Target, error) {
	img, err := a.OpenImage(ctx, game.Image)
	if err != nil {
		return nil, err
	}
	target, err := a.identify(img, game)
	if err != nil {
		img.Close()
		return nil, err
	}
	a.Tell(target.Notice())
	return target, nil
}

// packFor returns the pack that the user named or is standing in, or else the bundled one that knows the image.
func (a *App) packFor(img *image.Image, named Game) (*pack.Pack, error) {
	p, err := a.namedPack(named.Pack)
	if p != nil || err != nil {
		return p, err
	}
	return game.FindPack(img, a.Games...)
}

func (a *App) identify(img *image.Image, named Game) (*plan.Target, error) {
	p, err := a.packFor(img, named)
	if err != nil {
		return nil, err
	}
	return plan.Identify(img, p, named.Release)
}

// needsPack reports whether a job cannot do without a pack. Other jobs use one only if it knows the image.
func (g Game) needsPack(request pack.Request) bool {
	return g.Pack != "" || g.Release != "" || request.Builds()
}

func isNoPack(err error) bool {
	_, is := errors.AsType[game.NoPackError](err)
	return is
}

// OpenView opens an image to be read. The caller defers Close.
func (a *App) OpenView(ctx context.Context, named Game) (*view.View, error) {
	img, err := a.OpenImage(ctx, named.Image)
	if err != nil {
		return nil, err
	}
	v, err := a.viewOf(img, named, pack.Request{})
	if err != nil {
		img.Close()
	}
	return v, err
}

// viewOf returns an image with the names that its pack gives it, ready for the mods of a request.
func (a *App) viewOf(img *image.Image, named Game, request pack.Request) (*view.View, error) {
	p, err := a.packFor(img, named)
	if !named.needsPack(request) && (isNoPack(err) || err == nil && !game.Knows(p, img)) {
		return &view.View{Image: img}, nil
	}
	if err != nil {
		return nil, err
	}
	return game.View(img, p, named.Release, request)
}

// WithMods returns the main program of a view as some mods leave it, and adds their labels to the view.
func (a *App) WithMods(ctx context.Context, v *view.View, named Game, request pack.Request) (*image.Space, *plan.Plan, error) {
	if request.Builds() {
		target, err := a.identify(v.Image, named)
		if err != nil {
			return nil, nil, err
		}
		v.Target = target
	}
	return v.WithMods(ctx, request, a.Stderr, a.notifyOne)
}

// GameSaves returns the games that can recognise their own battery saves.
func (a *App) GameSaves() srm.GameSaves { return game.Saves(a.Games...) }
