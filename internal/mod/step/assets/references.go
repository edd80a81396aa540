package assets

import (
	"fmt"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/cpu/flow"
	"romgraft/internal/cpu/isa"
	"romgraft/internal/image"
	"romgraft/internal/image/codemap"
	"romgraft/internal/mod/asset"
)

const pointerSize = 4

// isDismissed reports whether the pack says that some bytes only look like a reference.
func (w *writer) isDismissed(from uint32) bool {
	return slices.ContainsFunc(w.reader.Release.NoReferences, func(r notation.Range) bool { return r.Has(from) })
}

// heldReferences returns the references to a range that the map knows of or finds plausible, and that hold the address themselves.
func (w *writer) heldReferences(s *asset.Stored, to notation.Range) []flow.Reference {
	if s.Space != w.Main || to.Len() == 0 {
		return nil
	}
	return slices.DeleteFunc(codemap.Cautious{Map: s.Space.Map(), Ignored: w.reader.Release.NoReferences}.Into(to), func(r flow.Reference) bool {
		return r.Via == flow.Register || r.Via == flow.Header || r.Transfers() || !to.Has(r.Address) || to.Has(r.From)
	})
}

// isSure reports whether a reference can be neither a number nor a chance reading of data.
func isSure(r flow.Reference) bool { return !r.MayBeNumber && r.Known != flow.Doubtful }

// lookalikes returns the aligned longs of data that equal an address in a range, apart from those of the held references.
// A long whose top byte the CPU ignores may hold flags there. Those are returned apart.
func (w *writer) lookalikes(s *asset.Stored, to notation.Range, held []flow.Reference) (found, flagged []flow.Reference) {
	space, step := s.Space, len(s.Space.CPU.Nop())
	for _, segment := range space.Segments {
		code := space.Code(segment)
		for offset := 0; offset+pointerSize <= len(code.Bytes); offset += step {
			value, from := space.Order.Uint32(code.Bytes[offset:]), code.Address+uint32(offset)
			address := value & space.CPU.AddressMask()
			if !to.Has(address) || to.Has(from) || space.Map().IsCode(from) || space.Map().IsCode(from+pointerSize-1) || w.isDismissed(from) ||
				slices.ContainsFunc(held, func(r flow.Reference) bool { return r.Address == address && extentOf(space, r).Has(from) }) {
				continue
			}
			if value == address {
				found = append(found, pointerAt(from, address))
			} else {
				flagged = append(flagged, pointerAt(from, address))
			}
		}
	}
	return found, flagged
}

// extentOf returns the bytes of the instruction or the entry that makes a reference.
func extentOf(space *image.Space, r flow.Reference) notation.Range {
	if r.Via == flow.Entry {
		return notation.Span(r.From, int(r.Width))
	}
	in, _ := space.Map().Decode(r.From)
	return notation.Span(r.From, in.Len)
}

func pointerAt(from, address uint32) flow.Reference {
	return flow.Reference{Reference: isa.Reference{Use: isa.PointsTo, Address: address}, From: from, Via: flow.Entry, Width: pointerSize}
}

// referencesTo returns what has to follow when some addresses of an asset change. It refuses if it cannot tell.
//
// A long that equals such an address is a pointer or chance. The other addresses inside the asset show how often chance happens,
// since nothing points to them. Round numbers turn up in data far more often than that.
func (w *writer) referencesTo(s *asset.Stored, starts map[uint32]int) ([]flow.Reference, error) {
	const fewestSamples, rareChance, round = 32, 100, 0x100
	if s.References != nil {
		return w.declaredReferences(s, starts)
	}
	old := s.Pieces[0]
	isInside := func(r flow.Reference) bool { _, isStart := starts[r.Address]; return !isStart }
	held := w.heldReferences(s, old)
	mapped := slices.DeleteFunc(slices.Clone(held), func(r flow.Reference) bool { return !isSure(r) })
	if i := slices.IndexFunc(mapped, isInside); i >= 0 && !s.IsPacked() {
		return nil, diag.Errorf("%s cannot move: %s refers to $%06X, inside it", s.Name, describe(mapped[i:i+1]), mapped[i].Address).
			Nextf("keep its length, or make an asset of each part that the game refers to").Nextf("or list the references that have to follow, as references = [...]")
	}
	all, flagged := w.lookalikes(s, old, held)
	all = append(all, slices.DeleteFunc(held, isSure)...)
	sure, likely := slices.DeleteFunc(mapped, isInside), slices.DeleteFunc(slices.Clone(all), isInside)
	flagged = slices.DeleteFunc(flagged, isInside)
	samples := old.Len() - len(starts)
	byChance := samples < fewestSamples || (len(all)-len(likely))*rareChance > samples ||
		slices.ContainsFunc(likely, func(r flow.Reference) bool { return r.Address%round == 0 })
	switch found := len(sure) + len(likely); {
	case len(likely) > 0 && found > 1 && byChance, found == 0 && len(flagged) > 0:
		m := diag.Errorf("%s has to move, and it is not clear what refers to it", s.Name).Notef("these hold its address, which may be chance: %s", describe(append(likely, flagged...)))
		if len(sure) > 0 {
			m.Notef("these refer to it: %s", describe(sure))
		}
		return nil, m.Commandf("look at them with `romgraft dis` and `dump`, and give the asset the real ones, as references = [0x%X]", slices.Concat(sure, likely, flagged)[0].From).
			Pagef("look at them, and list the real ones as the asset's references")
	case len(flagged) > 0:
		w.Notify(diag.Warnf("%s moves, and these longs, whose low three bytes are its old address, do not follow: %s", s.Name, describe(flagged)).At(s.Pos).
			Nextf("if the game uses them, give the asset all its references, which are otherwise [%s]", strings.ReplaceAll(describe(append(sure, likely...)), "$", "0x")))
	}
	return append(sure, likely...), nil
}

// declaredReferences returns those that the manifest lists: each the address of an instruction, or of a pointer.
func (w *writer) declaredReferences(s *asset.Stored, starts map[uint32]int) (found []flow.Reference, err error) {
	for _, from := range s.References {
		candidates := s.Space.Map().From(notation.Span(from, 1))
		if data, ok := s.Space.Read(notation.Span(from, pointerSize)); ok {
			candidates = append(candidates, pointerAt(from, s.Space.Value(data)&s.Space.CPU.AddressMask()))
		}
		if in, ok := s.Space.Map().Decode(from); ok {
			for i, r := range in.References {
				candidates = append(candidates, flow.Reference{Reference: r, From: from, Via: flow.Operand, Operand: uint8(i)})
			}
		}
		i := slices.IndexFunc(candidates, func(r flow.Reference) bool { _, isStart := starts[r.Address]; return isStart && r.Via != flow.Register })
		if i < 0 {
			return nil, diag.Errorf("there is no instruction or pointer at $%06X that holds the address of %s", from, s.Name).At(s.Pos).Commandf("correct its references; `romgraft xref` lists them").
				Pagef("correct its references")
		}
		found = append(found, candidates[i])
	}
	return found, nil
}

// describe lists where some references are.
func describe(references []flow.Reference) string {
	const mostListed = 12
	var places []string
	for _, r := range references[:min(len(references), mostListed)] {
		places = append(places, fmt.Sprintf("$%06X", r.From))
	}
	if len(references) > mostListed {
		places = append(places, fmt.Sprintf("and %d more", len(references)-mostListed))
	}
	return strings.Join(places, ", ")
}
