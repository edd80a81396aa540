package romgraft

import (
	"maps"
	"slices"

	"romgraft/internal/mod/game"
	"romgraft/internal/mod/pack"
	"romgraft/internal/mod/plan"
	"romgraft/internal/mod/summary"
	"romgraft/internal/verify/compare"
)

// Pack describes the releases of one game, and has mods, proofs and experiments for them.
type Pack struct {
	pack *pack.Pack
}

// LoadPack reads the pack in a folder, or the pack of the game that has this name.
// A pack in a folder may extend the pack of any of the games.
func LoadPack(name string, games ...Game) (*Pack, error) {
	loaded, err := game.Loader(games...).Load(name)
	if err != nil {
		return nil, err
	}
	return &Pack{loaded}, nil
}

// Name returns the name in the pack's manifest.
func (p *Pack) Name() string { return p.pack.Name }

// Mods returns the names of the pack's mods, in order.
func (p *Pack) Mods() []string { return slices.Sorted(maps.Keys(p.pack.Mods)) }

// Bundles returns the names of the pack's bundles of mods, in order.
func (p *Pack) Bundles() []string { return slices.Sorted(maps.Keys(p.pack.Bundles)) }

// Knows reports whether the image is the pack's game. That includes images that cannot be built on, such as modded ones.
func (p *Pack) Knows(img *Image) bool { return game.Knows(p.pack, img.image) }

// Identify finds the release that an image is, or is a derivative of. If release is not empty, it is taken as the answer.
func (p *Pack) Identify(img *Image, release string) (Subject, error) {
	target, err := p.target(img, release)
	if err != nil {
		return Subject{}, err
	}
	return summary.SubjectOf(target), nil
}

// target identifies an image, and gives a notice if it is a derivative.
func (p *Pack) target(img *Image, release string) (*plan.Target, error) {
	target, err := plan.Identify(img.image, p.pack, release)
	if err != nil {
		return nil, err
	}
	img.options.notifyAll(target.Notice())
	return target, nil
}

// Request chooses mods and sets their parameters.
type Request struct {
	// Release names the release that the image is taken for. If it is empty, the image's content decides.
	Release string
	// Mods are names of mods and bundles. Their order makes no difference.
	Mods []string
	// Without leaves out mods that a bundle or the release would bring in.
	Without []string
	// Set holds parameters as "mod.param=value".
	Set []string
	// Words are the pack's aliases for Without and Set.
	Words []string
}

func (r Request) ofPack() pack.Request {
	return pack.Request{Mods: r.Mods, Without: r.Without, Set: r.Set, Words: r.Words}
}

// Comparison says what is on the two sides of a proof or an experiment.
type Comparison struct {
	// Request is for the modded side. If it names no mods, each proof or experiment uses those that it names itself.
	Request
	// BaseMods are built into both sides.
	BaseMods []string
	// Against is the path of an image that was modded by other means, to compare with the base.
	Against string
}

func (p *Pack) comparison(img *Image, c Comparison) (compare.Comparison, error) {
	target, err := p.target(img, c.Release)
	return compare.Comparison{Target: target, Request: c.ofPack(), BaseMods: c.BaseMods, Against: c.Against, Feedback: img.feedback()}, err
}

func (img *Image) feedback() compare.Feedback {
	return compare.Feedback{Output: img.options.Output, Notify: img.options.Notify, Progress: img.options.Progress}
}
