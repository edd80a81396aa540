package plan

import (
	"cmp"
	"slices"
	"sort"

	"romgraft/internal/format/mdrom"
	"romgraft/internal/image"
	"romgraft/internal/notation"
	"romgraft/internal/pack"
)

const (
	// longRun is the least filler that counts as free where a range also holds other bytes.
	longRun = 64
	// runMargin is left alone next to those bytes: a table may well end, or begin, with zeros.
	runMargin = 16
)

// ranges is a set of addresses, as sorted ranges that do not touch.
type ranges []notation.Range

func rangesOf(list ...notation.Range) (set ranges) {
	for _, r := range slices.SortedFunc(slices.Values(list), func(a, b notation.Range) int { return cmp.Compare(a.Start, b.Start) }) {
		if last := len(set) - 1; last >= 0 && r.Start <= set[last].End {
			set[last].End = max(set[last].End, r.End)
		} else if r.Len() > 0 {
			set = append(set, r)
		}
	}
	return set
}

func (set ranges) without(taken notation.Range) (rest ranges) {
	for _, r := range set {
		if !r.Overlaps(taken) {
			rest = append(rest, r)
			continue
		}
		if r.Start < taken.Start {
			rest = append(rest, notation.Range{Start: r.Start, End: taken.Start})
		}
		if r.End > taken.End {
			rest = append(rest, notation.Range{Start: taken.End, End: r.End})
		}
	}
	return rest
}

// reaching returns the position of the first range that ends at an address or later.
func (set ranges) reaching(address uint32) int {
	return sort.Search(len(set), func(i int) bool { return set[i].End >= address })
}

// with adds a range, in place as append does.
func (set ranges) with(added notation.Range) ranges {
	if added.Len() <= 0 {
		return set
	}
	first := set.reaching(added.Start)
	end := first
	for ; end < len(set) && set[end].Start <= added.End; end++ {
		added = notation.Range{Start: min(added.Start, set[end].Start), End: max(added.End, set[end].End)}
	}
	return slices.Replace(set, first, end, added)
}

func (set ranges) covers(wanted notation.Range) bool {
	i := set.reaching(wanted.End)
	return i < len(set) && set[i].Covers(wanted)
}

// anywhere is a window that rules nothing out.
var anywhere = notation.Range{End: 1<<32 - 1}

func alignUp(n, boundary uint32) uint32 { return (n + boundary - 1) / boundary * boundary }

// lowest returns the first room for size bytes inside a window.
func (set ranges) lowest(size int, boundary uint32, window notation.Range) (notation.Range, bool) {
	for _, r := range set {
		if room := notation.Span(alignUp(max(r.Start, window.Start), boundary), size); r.Covers(room) && window.Covers(room) {
			return room, true
		}
	}
	return notation.Range{}, false
}

// highest returns the last room for size bytes.
func (set ranges) highest(size int, boundary uint32) (notation.Range, bool) {
	for _, r := range slices.Backward(set) {
		if room := notation.Span((r.End-uint32(size))/boundary*boundary, size); size <= r.Len() && r.Covers(room) {
			return room, true
		}
	}
	return notation.Range{}, false
}

// largest returns the size of the most room in one piece inside a window.
func (set ranges) largest(window notation.Range) (size int) {
	for _, r := range set {
		size = max(size, int(min(r.End, window.End))-int(max(r.Start, window.Start)))
	}
	return size
}

// freeSpace is where new code and data may go.
type freeSpace struct {
	own      ranges // filler that the image has
	expanded ranges // that, and what growing the ROM adds
	dead     ranges // code that nothing reaches, for blocks that fit nowhere else
}

func (f *freeSpace) take(r notation.Range) {
	f.own, f.expanded, f.dead = f.own.without(r), f.expanded.without(r), f.dead.without(r)
}

// findFreeSpace keeps clear of sites, whose bytes may look like filler.
func (t *Target) findFreeSpace(space *image.Space, sites []*pack.Site) *freeSpace {
	var runs []notation.Range
	for _, declared := range rangesOf(t.Release.Free...) {
		if code, ok := space.Around(declared.Start); ok {
			declared.End = min(declared.End, code.Range().End)
			runs = append(runs, fillerRuns(code.From(declared.Start)[:declared.Len()], declared.Start)...)
		}
	}
	free := &freeSpace{own: rangesOf(runs...)}
	free.expanded = free.own
	for _, dead := range t.Release.Dead {
		if _, inside := space.Read(dead.Range); inside && t.Check(dead.When) == nil {
			free.dead = rangesOf(append(free.dead, dead.Range)...)
		}
	}
	if t.Image.Platform == image.MegaDrive {
		free.expanded = rangesOf(append(runs, notation.Range{Start: uint32(t.Image.Size), End: min(t.Release.Expand, mdrom.Window)})...)
		free.take(notation.Range{End: mdrom.HeaderEnd})
		if battery := mdrom.ReadHeader(t.Image.ROM).Battery; battery != nil {
			free.take(battery.Range)
		}
	}
	for _, site := range sites {
		for _, address := range t.locate(site).addresses {
			if t.locate(site).space == space {
				free.take(notation.Span(address, site.Guard.Size))
			}
		}
	}
	return free
}

func fillerRuns(data []byte, address uint32) (runs []notation.Range) {
	for start, end := 0, 0; start < len(data); start = end {
		for end < len(data) && data[end] == data[start] {
			end++
		}
		if data[start] != 0x00 && data[start] != 0xFF || end-start < min(longRun, len(data)) {
			continue
		}
		run := notation.Span(address+uint32(start), end-start)
		if start > 0 {
			run.Start += runMargin
		}
		if end < len(data) {
			run.End -= runMargin
		}
		runs = append(runs, run)
	}
	return runs
}
