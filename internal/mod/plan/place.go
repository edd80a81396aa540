package plan

import (
	"cmp"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
)

// placement is one attempt to give an address to every free block and every hook's body.
type placement struct {
	free      rangeSet
	dead      rangeSet
	segment   rangeSet // the memory for a new segment, if this attempt may use it
	addresses map[*Block]uint32
	problems  diag.List
}

// place gives the blocks addresses in the image's own free space or, if they do not all fit there, in an expanded ROM
// or a new segment. It reports whether any address changed, and returns an error for each block that found no room.
func (p *planner) place(blocks []*Block) (moved bool, problems diag.List) {
	moved, problems = p.placeInOverlays(slices.DeleteFunc(slices.Clone(blocks), func(b *Block) bool { return b.Kind == Patch || !b.Section.Module.Moves() }))
	blocks = slices.DeleteFunc(slices.Clone(blocks), func(b *Block) bool { return b.Kind == Patch || b.Section.Module.Moves() })
	for _, b := range blocks {
		if _, site, ok := b.siteRange(); ok && !b.pinned {
			if reach, ok := b.linker.CPU.Reach(site.Start, site.Len()); ok {
				// The site has room only for a short branch, which has to reach the start of the body.
				b.window = notation.Range{Start: reach.Start, End: min(b.window.End, reach.End+uint32(len(b.Section.Bytes))-1)}
			}
		}
	}
	try := p.tryPlacing(blocks, p.free.own, nil)
	if try.problems != nil {
		try = p.tryPlacing(blocks, p.free.expanded, *p.segmentRoom())
	}
	for _, b := range blocks {
		blockMoved := b.Section.Place(try.addresses[b])
		moved = moved || blockMoved
	}
	return moved, append(problems, try.problems...)
}

func (b *Block) alignment() uint32 { return max(b.Section.Alignment, uint32(len(b.linker.CPU.Nop()))) }

// tryPlacing places the pinned blocks first, then those that are limited to a window, lowest limit first, and then the rest.
func (p *planner) tryPlacing(blocks []*Block, own, segment rangeSet) *placement {
	try := &placement{free: own, dead: p.free.dead, segment: segment, addresses: map[*Block]uint32{}}
	free := rangesOf(slices.Concat(own, segment)...)
	var everything notation.Range
	if len(free) > 0 {
		everything = notation.Range{Start: free[0].Start, End: free[len(free)-1].End}
	}
	var constrained []*Block
	var groups [][]*Block
	for _, b := range blocks {
		b.hasNoRoom = false
		switch last := len(groups) - 1; {
		case b.pinned:
			p.pin(try, b, free)
		case !b.window.Covers(everything):
			constrained = append(constrained, b)
		case last >= 0 && groups[last][0].linker == b.linker:
			groups[last] = append(groups[last], b)
		default:
			groups = append(groups, []*Block{b})
		}
	}
	slices.SortStableFunc(constrained, func(a, b *Block) int { return cmp.Compare(a.window.End, b.window.End) })
	for _, b := range constrained {
		p.placeAlone(try, b)
	}
	// A mod's blocks stay together where they can, so that short branches reach between them.
	for _, group := range groups {
		placed := try.placeTogether(group, &try.free, anywhere)
		if !placed {
			placed = try.placeTogether(group, &try.segment, anywhere)
		}
		if !placed {
			for _, b := range group {
				p.placeAlone(try, b)
			}
		}
	}
	return try
}

// placeTogether puts blocks one after another in the lowest room that holds them all, and reports whether there was any.
func (try *placement) placeTogether(blocks []*Block, free *rangeSet, window notation.Range) bool {
	offsets, size, boundary := make([]uint32, len(blocks)), uint32(0), uint32(1)
	for i, b := range blocks {
		offsets[i] = alignUp(size, b.alignment())
		boundary = max(boundary, b.alignment())
		size = offsets[i] + uint32(len(b.Section.Bytes))
	}
	room, ok := free.lowest(int(size), boundary, window)
	for i, b := range blocks {
		try.addresses[b] = room.Start + offsets[i]
	}
	*free = free.without(room)
	return ok || size == 0
}

// placeAlone places one block in free space or, failing that, over dead code or in the new segment.
func (p *planner) placeAlone(try *placement, b *Block) {
	for _, room := range []*rangeSet{&try.free, &try.dead, &try.segment} {
		placed := try.placeTogether([]*Block{b}, room, b.window)
		if placed {
			return
		}
	}
	b.hasNoRoom = true
	// The block still gets an address near the others. Otherwise its short branches would fail too, and hide the real error.
	if len(p.Release.Free) > 0 {
		try.addresses[b] = alignUp(p.Release.Free[0].Start, b.alignment())
	}
	m := diag.Errorf("the code does not fit: this .%s of %s needs %s of free space, and the most that is left in one piece is %d",
		b.Kind, b.linker.Mod.Name, notation.Count(len(b.Section.Bytes), "byte"), max(try.free.largest(b.window), try.segment.largest(b.window))).At(b.Pos)
	if try.free.largest(b.window) < try.free.largest(anywhere) {
		m.Notef("it has to lie in %v, for its below= or because its site has room only for a short branch", b.window)
	}
	if !slices.Contains(p.Release.Always, b.linker.Mod.Name) {
		m.Commandf("build the rest with --without %s", p.withoutList(b.linker.Mod.Name)).
			Pagef("untick %s", strings.Join(p.dependents(b.linker.Mod.Name), " and "))
	}
	try.problems.Add(p.explainFreeSpace(m))
}

// explainFreeSpace adds to an error what free space the release has, and why parts of it could not be used.
func (p *planner) explainFreeSpace(m *diag.Message) *diag.Message {
	m.Notef("the release %s declares %v as free, of which only filler that nothing uses is taken", p.Release.Name, p.Release.Free)
	m.Notes = append(m.Notes, firstFew(p.free.leftOut)...)
	return m.Nextf("build fewer mods, or give the release more room with free or expand, at %v", p.Release.Pos)
}

// pin reserves the room of a block that has a fixed address. If two such blocks overlap, checkOverlaps reports it.
func (p *planner) pin(try *placement, b *Block, free rangeSet) {
	room := notation.Span(b.window.Start, len(b.Section.Bytes))
	try.addresses[b] = room.Start
	try.free, try.segment = try.free.without(room), try.segment.without(room)
	if room.Len() > 0 && (!free.covers(room) || room.End > b.window.End) {
		try.problems.Add(p.explainFreeSpace(diag.Errorf("%v, where this .%s of %s has to go, is not free space", room, b.Kind, b.linker.Mod.Name).At(b.Pos)))
	}
}
