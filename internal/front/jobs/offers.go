package jobs

import (
	"context"
	"slices"

	"romgraft/internal/base/diag"
	"romgraft/internal/front/report"
	"romgraft/internal/image"
	"romgraft/internal/mod/game"
	"romgraft/internal/mod/pack"
	"romgraft/internal/mod/plan"
	"romgraft/internal/mod/summary"
)

// PackOffers lists the ways in which an image can be built on, for the page to choose from.
type PackOffers struct {
	Offers []PackOffer `json:"offers"` // those of the user's own pack first
	// OwnProblems says why the user's own pack cannot be read, or does not fit.
	OwnProblems diag.List `json:"own_problems"`
	OwnIsBroken bool      `json:"own_is_broken"`
	// WhyNone says why no bundled pack fits.
	WhyNone diag.List `json:"why_none"`
}

// PackOffer is a release of a pack that an image can be taken for.
type PackOffer struct {
	Name string         `json:"name"` // as a command names the pack
	Own  bool           `json:"own"`
	Fit  report.Subject `json:"fit"`
	Pack *report.Pack   `json:"pack"`
	// Forced is set if the image is the pack's game but fits none of its releases, so that it is only on the user's word.
	Forced bool `json:"forced"`
}

// PacksFor tries the user's own pack, if one is named, and the bundled ones on an image.
func (a *App) PacksFor(ctx context.Context, imagePath, own string) (*PackOffers, error) {
	img, err := a.OpenImage(ctx, imagePath)
	if err != nil {
		return nil, err
	}
	defer img.Close()
	found := &PackOffers{Offers: []PackOffer{}}
	if own != "" {
		p, err := a.packLoader().Load(own)
		if found.OwnIsBroken = err != nil; err == nil {
			err = found.add(img, p, own, true)
		}
		found.OwnProblems = diag.From(err)
	}
	p, err := game.FindPack(img, a.Games...)
	if err == nil {
		err = found.add(img, p, p.Name, false)
	}
	found.WhyNone = diag.From(err)
	return found, nil
}

// add offers the releases of a pack that fit an image. If none does, it returns why.
func (o *PackOffers) add(img *image.Image, p *pack.Pack, name string, own bool) (whyNone error) {
	fits, _ := plan.Fits(img, p) // Identify gives the reason below.
	if len(fits) == 0 {
		_, whyNone = plan.Identify(img, p, "")
	}
	if len(fits) == 0 && game.Knows(p, img) {
		for _, release := range pack.Sorted(p.Releases) {
			if target, err := plan.Identify(img, p, release.Name); err == nil {
				fits = append(fits, target)
			}
		}
		// A stand-in is seldom what an unknown dump is.
		slices.SortStableFunc(fits, func(a, b *plan.Target) int { return standInLast(a) - standInLast(b) })
	}
	for _, fit := range fits {
		o.Offers = append(o.Offers, PackOffer{Name: name, Own: own, Fit: summary.SubjectOf(fit), Pack: report.NewPack(p), Forced: whyNone != nil})
	}
	return whyNone
}

func standInLast(t *plan.Target) int {
	if t.Release.StandIn {
		return 1
	}
	return 0
}
