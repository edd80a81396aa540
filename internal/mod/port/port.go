// Package port finds places again in another revision, region or hack of a game, and writes the table of a release for it.
// Package match does the comparing.
package port

import (
	"context"
	"fmt"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/image"
	"romgraft/internal/mod/port/match"
	"romgraft/internal/mod/view"
)

// Place is where one place of the old image is in the new one.
type Place struct {
	Where string `json:"where"` // as it was asked for
	File  string `json:"file,omitempty"`
	Old   uint32 `json:"old"`
	// New is nil if the place was not found. A site or a range counts as found only if nothing but addresses has changed in it.
	New *uint32 `json:"new"`
	// Changed is set if the instruction or the data at a single address was found, but differs by more than addresses.
	Changed bool `json:"changed,omitempty"`
	// Reason says why the place was not found, or what has changed.
	Reason string `json:"reason,omitempty"`
}

// Porter compares two images, one file at a time.
type Porter struct {
	old, new *image.Image
	matches  map[*image.Space]*match.Match
}

// New returns a Porter for two images of one platform.
func New(before, after *image.Image) (*Porter, error) {
	if before.Platform != after.Platform {
		return nil, diag.Errorf("%s is a %s image, and %s is a %s one", before.Path, before.Platform, after.Path, after.Platform).
			Nextf("give two versions of one game")
	}
	return &Porter{before, after, map[*image.Space]*match.Match{}}, nil
}

// counterpart returns the file of the new image that stands for one of the old. Boot executables correspond whatever their names.
func (p *Porter) counterpart(space *image.Space) (*image.Space, error) {
	if main, _ := p.old.Space(""); main == space { // If there is no main program, the space is another.
		return p.new.Space("")
	}
	return p.new.Space(space.File)
}

// match compares a file of the old image with its counterpart. The result is cached.
func (p *Porter) match(ctx context.Context, space *image.Space) (*match.Match, error) {
	if m := p.matches[space]; m != nil {
		return m, nil
	}
	other, err := p.counterpart(space)
	if err != nil {
		return nil, err
	}
	if !match.CanMatch(space.CPU) {
		return nil, diag.Errorf("romgraft cannot compare code for the %s", space.CPU.Name()).Commandf("look for the places with `romgraft search`")
	}
	m, err := match.New(ctx, space, other, p.old.Platform.Rules())
	p.matches[space] = m
	return m, err
}

// Find finds addresses, ranges and names of a view of the old image. file is the program that plain addresses are in.
func (p *Porter) Find(ctx context.Context, v *view.View, file string, wheres []string) ([]Place, error) {
	var resolved []view.Place
	var problems diag.List
	for _, where := range wheres {
		at, err := v.Resolve(file, where)
		problems.Add(err)
		resolved = append(resolved, at)
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}
	places := make([]Place, len(wheres))
	for i, at := range resolved {
		m, err := p.match(ctx, at.Space)
		if err != nil {
			return nil, err
		}
		answer := p.answer(m, v, wheres[i], at)
		places[i] = Place{Where: wheres[i], Old: at.Address, Changed: answer.Changed, Reason: answer.Reason}
		if main, _ := p.old.Space(""); main != at.Space {
			places[i].File = at.Space.File
		}
		if answer.Found {
			places[i].New = &answer.Address
		}
	}
	return places, nil
}

func (p *Porter) answer(m *match.Match, v *view.View, where string, at view.Place) match.Answer {
	if rules := p.old.Platform.Rules(); rules.OnlyRAM.Has(at.Address & rules.AddressMask) {
		at.Address &= rules.AddressMask // Listings show the 68000's short addresses as $FFFFxxxx.
	}
	_, notRange := notation.ParseRange(where)
	parsed, _ := notation.ParsePlace(where) // The view has read it, unless it is a range.
	_, isPacks := v.Symbols[parsed.Name]
	switch {
	case at.Size > 0 && (notRange == nil || isPacks):
		return unchanged(m.Range(notation.Span(at.Address, at.Size)))
	case parsed.Name != "" && parsed.Offset == 0:
		return m.Label(at.Address)
	}
	return m.Address(at.Address)
}

// unchanged turns the answer for a place that has changed into one for a place that was not found.
func unchanged(answer match.Answer) match.Answer {
	if answer.Changed {
		return match.Answer{Reason: fmt.Sprintf("it is at $%06X, but %s", answer.Address, answer.Reason)}
	}
	return answer
}
