package plan

import (
	"fmt"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/cpu/isa"
	"romgraft/internal/image"
	"romgraft/internal/mod/pack"
)

// freeSpace is where new code and data may go.
type freeSpace struct {
	own      rangeSet // filler that the image has
	expanded rangeSet // that, and what growing the ROM adds
	dead     rangeSet // code that nothing reaches, for blocks that fit nowhere else
	// segment is the memory for a new segment of the executable, which starts at segmentStart. See segmentRoom.
	segment      rangeSet
	segmentStart uint32
	// leftOut says why parts of the release's free and dead ranges cannot be used.
	leftOut []string
	// onGrowth has the platform's warnings for a build that grows the image.
	onGrowth diag.List
}

func (f *freeSpace) take(r notation.Range) {
	f.own.remove(r)
	f.expanded.remove(r)
	f.dead.remove(r)
	f.segment.remove(r)
}

func (f *freeSpace) leaveOut(r notation.Range, why string) {
	f.leftOut = append(f.leftOut, fmt.Sprintf("%v cannot be used: %s", r, why))
}

// Room is the parts of a release's free, dead and ram that mods would be given in an image.
type Room struct {
	Free, Dead, RAM []notation.Range
	// LeftOut says why other parts cannot be used.
	LeftOut []string
	// Largest is the size of the largest block that has room, if the image may grow.
	Largest int
}

// Room checks the release's free, dead and ram against the image's main program.
func (t *Target) Room(main *image.Space) Room {
	free, ram := t.findFreeSpace(main, pack.Sorted(t.Release.Sites)), t.newRAMLayout(main)
	return Room{free.own, free.dead, ram.free, slices.Concat(free.leftOut, ram.users), free.expanded.largest(anywhere)}
}

// findFreeSpace returns the parts of the release's free and dead ranges that this image does not use.
func (t *Target) findFreeSpace(space *image.Space, sites []*pack.Site) *freeSpace {
	free := &freeSpace{}
	var runs []notation.Range
	for _, declared := range rangesOf(t.Release.Free...) {
		if code, ok := space.Around(declared.Start); ok {
			declared.End = min(declared.End, code.Range().End)
			runs = append(runs, free.paddingIn(code, declared, t.isPristine())...)
		}
	}
	runs = append(runs, t.paddingOfGrownROM(space)...)
	for _, run := range runs {
		free.own = rangesOf(append(free.own, t.unusedParts(space, run, free)...)...)
	}
	free.expanded = rangesOf(free.own...)
	for _, dead := range t.Release.Dead {
		if why := t.whyNotDead(space, dead); why != "" {
			free.leaveOut(dead.Range, why)
		} else {
			free.dead = free.dead.with(dead.Range)
		}
	}
	free.expanded = free.expanded.with(t.Image.Growth(t.Release.Expand))
	free.take(t.rules.Header)
	for _, reserved := range t.Image.Platform.Reserved(t.Image, t.Release.Expand, t.references(space)) {
		free.take(reserved.Range)
		if reserved.OnGrowth != nil {
			free.onGrowth.Add(reserved.OnGrowth)
		}
	}
	for _, site := range sites { // A site's bytes may look like filler.
		if l := t.locate(site); l.space == space {
			for _, address := range l.addresses {
				free.take(notation.Span(address, site.Guard.Size))
			}
		}
	}
	return free
}

// paddingOfGrownROM returns the long runs of filler beyond the release's free ranges, in a ROM that an earlier build has
// expanded.
func (t *Target) paddingOfGrownROM(space *image.Space) (padding []notation.Range) {
	if t.isPristine() || t.rules.MaxSize == 0 || t.Image.Size != int64(t.Release.Expand) {
		return nil
	}
	gained := notation.Range{End: min(t.Release.Expand, t.rules.MaxSize)}
	for _, declared := range t.Release.Free {
		gained.Start = min(max(gained.Start, declared.End), gained.End)
	}
	code, _ := space.Around(0)
	for _, run := range blankRuns(code, gained) {
		if run.Len() >= certainPaddingSize {
			padding = append(padding, withMargins(run, notation.Range{End: gained.End}))
		}
	}
	return padding
}

// unusedParts returns the parts of a run of padding that the game neither refers to nor executes.
func (t *Target) unusedParts(space *image.Space, run notation.Range, free *freeSpace) rangeSet {
	// If code loads an address in the run, a block of any length may start there, so the rest of the run is dropped. A single
	// access, a pointer or an immediate is weaker evidence and may match by chance, so each of those drops only typicalBlockSize
	// bytes.
	references, unused := t.references(space), rangeSet{run}
	if from, isRun := references.RunsInto(run.Start); isRun {
		free.leaveOut(run, fmt.Sprintf("the code at $%06X runs on into it", from))
		return nil
	}
	code, _ := space.Around(run.Start)
	if slot := notation.Span(run.Start, len(space.CPU.Nop())); hasDelaySlot(code, run.Start-uint32(slot.Len())) {
		unused.remove(slot)
	}
	if imports := t.importsInto(space, run); len(imports) > 0 {
		used := notation.Range{Start: imports[0].Address, End: run.End}
		unused.remove(used)
		free.leaveOut(used, imports[0].String())
	}
	for _, r := range references.Into(run) {
		// In a large game, some numbers and graphics happen to equal addresses in any long run of filler. Such a match counts only
		// where a hack is likely to have put a block: in a derivative, and close to other data.
		doubtful := r.Use == isa.PointsTo || r.MayBeNumber
		if doubtful && (t.isPristine() || r.Address >= run.Start+typicalBlockSize && (r.Address+typicalBlockSize < run.End || run.End == code.Range().End)) {
			continue
		}
		used := notation.Range{Start: r.Address, End: run.End}
		if doubtful || r.Use == isa.Accesses {
			used.End = min(used.End, used.Start+typicalBlockSize)
		}
		if unused.overlaps(used) {
			unused.remove(used)
			free.leaveOut(used, space.Describe(r))
		}
	}
	return unused
}

// whyNotDead returns why a dead range cannot be used in this image, or "".
func (t *Target) whyNotDead(space *image.Space, dead *pack.Dead) string {
	held, inside := space.Read(dead.Range)
	if !inside {
		return "it lies outside the image"
	}
	if dead.When != nil {
		if failed := t.Check(dead.When); failed != nil {
			return strings.Join(append([]string{failed.Text}, failed.Notes...), "; ")
		}
	}
	if !dead.Guard.Holds(held) {
		return "it does not have the digest that the pack gives"
	}
	references := t.references(space)
	for _, r := range references.Into(dead.Range) {
		if !dead.Range.Has(r.From) || r.Use == isa.Starts {
			return space.Describe(r)
		}
	}
	// Chance seldom gives the very address of a routine. So any pointer to one counts, even if nothing is seen to read it.
	for _, r := range references.PointersInto(dead.Range) {
		if _, isRoutine := space.Map().FunctionAt(r.Address); (isRoutine || r.Address == dead.Range.Start) && !dead.Range.Has(r.From) {
			return space.Describe(r)
		}
	}
	if from, isRun := references.RunsInto(dead.Range.Start); isRun {
		return fmt.Sprintf("the code at $%06X runs on into it", from)
	}
	if code, _ := space.Around(dead.Range.Start); hasDelaySlot(code, dead.Range.Start-uint32(len(space.CPU.Nop()))) {
		return "it starts with the delay slot of the jump before it"
	}
	if imports := t.importsInto(space, dead.Range); len(imports) > 0 {
		return imports[0].String()
	}
	return ""
}
