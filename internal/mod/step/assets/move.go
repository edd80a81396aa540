package assets

import (
	"math"
	"slices"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/cpu/flow"
	"romgraft/internal/mod/asset"
)

// operandMove is an instruction's reference to an asset, and the address that it has to name now.
type operandMove struct {
	flow.Reference
	asset *asset.Stored
	to    uint32
}

// rearrange writes an asset in which the places that the game refers to change: all of them if it moves to free space, or else
// the starts of its strings. starts has the new offset of each.
func (w *writer) rearrange(c *asset.Change, stored []byte, starts map[uint32]int, moves bool) error {
	s, old := c.Old, c.Old.Pieces[0]
	if s.Space != w.Main && moves {
		return w.noRoom(s, s.Name, len(stored), notation.Range{})
	}
	references, err := w.referencesTo(s, starts)
	if err != nil {
		return err
	}
	at := old.Start
	switch {
	case !moves:
		err = w.overwrite(s, at, stored)
	case !slices.ContainsFunc(references, func(r flow.Reference) bool { return r.Address == old.Start }):
		return diag.Errorf("%s has to move, and nothing was found that refers to $%06X", s.Name, old.Start).
			Notef("it takes %s, and took %d", notation.Count(len(stored), "byte"), old.Len()).Nextf("make it no longer than it was").
			Nextf("or give it the instructions and pointers that hold its address, as references = [...]")
	default:
		at, err = w.storeInReach(s, stored, references)
	}
	for _, r := range references {
		if to := at + uint32(starts[r.Address]); err == nil && to != r.Address {
			err = w.redirect(s, r, to)
		}
	}
	w.verify(c, !moves)
	w.noteRepacked(s, at, stored)
	return err
}

// storeInReach puts an asset where its references can name it without a hook, if there is room there, and else wherever hooks can
// make them do so.
func (w *writer) storeInReach(s *asset.Stored, stored []byte, references []flow.Reference) (uint32, error) {
	var near, needed notation.Range
	for _, r := range references {
		reach, canHook := w.reach(r)
		near = narrowed(near, reach)
		if !canHook {
			needed = narrowed(needed, reach)
		}
	}
	for _, window := range []notation.Range{near, needed} {
		if at, ok := w.store(s, stored, s.Pieces[0].Start, window); ok {
			return at, nil
		}
	}
	return 0, w.noRoom(s, s.Name, len(stored), needed)
}

// narrowed returns what two windows have in common. An empty one allows every address, so the result keeps one byte.
func narrowed(a, b notation.Range) notation.Range {
	if a.Len() == 0 || b.Len() == 0 {
		return notation.Range{Start: a.Start | b.Start, End: a.End | b.End}
	}
	start := max(a.Start, b.Start)
	return notation.Range{Start: start, End: max(min(a.End, b.End), start+1)}
}

// reach returns the addresses that a reference can hold, or an empty range for all. canHook is set if a hook can lift that limit.
func (w *writer) reach(r flow.Reference) (window notation.Range, canHook bool) {
	if r.Via != flow.Entry {
		return w.processor().reach(w.Main, r)
	}
	if r.Width == pointerSize {
		return notation.Range{}, false
	}
	// The game may take an entry as signed or not. Only its present value can tell which.
	half := int64(1) << (8*r.Width - 1)
	least, most := int64(0), half
	if distance := int64(r.Address) - int64(r.Base); distance < 0 {
		least = -half
	} else if distance >= half {
		most = 2 * half
	}
	return notation.Range{Start: uint32(max(int64(r.Base)+least, 0)), End: uint32(min(int64(r.Base)+most, math.MaxUint32))}, false
}

func (w *writer) canFollowAnywhere(r flow.Reference) bool {
	window, canHook := w.reach(r)
	return window.Len() == 0 || canHook
}

// redirect makes a reference name another address. An instruction waits for addCode, since it may name two assets.
func (w *writer) redirect(s *asset.Stored, r flow.Reference, to uint32) error {
	if window, canHook := w.reach(r); window.Len() > 0 && !canHook && !window.Has(to) {
		return diag.Errorf("the reference to %s at $%06X cannot reach $%06X", s.Name, r.From, to).Nextf("keep the asset's lengths as they were")
	}
	if r.Via != flow.Entry {
		w.operands[r.From] = append(w.operands[r.From], operandMove{r, s, to})
		return nil
	}
	old, _ := s.Space.Read(notation.Span(r.From, int(r.Width)))
	return w.overwrite(s, r.From, s.Space.Bytes(s.Space.Value(old)+to-r.Address, int(r.Width)))
}
