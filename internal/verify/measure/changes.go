package measure

import (
	"slices"
	"sync/atomic"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/emu"
	"romgraft/internal/emu/megadrive"
)

// Change is a place in the base that a build has rewritten.
type Change struct {
	notation.Range
	Code bool // whether it is known to hold instructions; if not, it may hold data
	// FirstInstruction is the lowest address at which an instruction that reaches into the range may start.
	FirstInstruction uint32
}

// maxBreakpoints bounds the addresses at which one build's changes are watched, since each slows the console a little.
const maxBreakpoints = 512

// changeWatch finds the changes that the game uses in setup and in no trial. Where setup runs
// on the base alone, such a change cannot show in any figure, however much it matters to a player.
type changeWatch struct {
	watched []*watchedChange
}

type watchedChange struct {
	Change
	stride           uint32 // between the addresses that are watched
	inSetup, inTrial atomic.Bool
}

func newChangeWatch(builds []Build) *changeWatch {
	w := &changeWatch{}
	for _, build := range builds {
		// A build with very many changes has only an evenly spaced sample of them watched.
		step := len(build.Changes)/maxBreakpoints + 1
		for i := 0; i < len(build.Changes); i += step {
			change, allowed := build.Changes[i], max(maxBreakpoints/len(build.Changes), 1)
			if w.find(change) == nil {
				w.watched = append(w.watched, &watchedChange{Change: change, stride: uint32((change.Len()-1)/allowed + 1)})
			}
		}
	}
	return w
}

func (w *changeWatch) find(change Change) *watchedChange {
	if i := slices.IndexFunc(w.watched, func(c *watchedChange) bool { return c.Change == change }); i >= 0 {
		return w.watched[i]
	}
	return nil
}

// setBreakpoints makes a console set used when it first runs or reads the change. The breakpoints then remove themselves.
func (c *watchedChange) setBreakpoints(console emu.Console, used *atomic.Bool) {
	var removers []func()
	hit := func(megadrive.Hit) {
		used.Store(true)
		for _, remove := range removers {
			remove()
		}
	}
	for address := c.FirstInstruction; address < c.End; address += 2 * c.stride {
		removers = append(removers, console.Break(megadrive.OnExecute, address, hit))
	}
	for address := c.Start; address < c.End && !c.Code; address += c.stride {
		removers = append(removers, console.Break(megadrive.OnRead, address, hit))
	}
}

// watchSetup watches the console on which the base runs the setup that all builds share.
func (w *changeWatch) watchSetup(console emu.Console) {
	const resetVectorsEnd = 8
	for _, change := range w.watched {
		change.inSetup.Store(change.Start < resetVectorsEnd) // The console has read those as it was switched on.
		change.setBreakpoints(console, &change.inSetup)
	}
}

// watchTrials watches a console for the changes that only setup has used so far.
func (w *changeWatch) watchTrials(console emu.Console) {
	for _, change := range w.watched {
		if change.usedOnlyInSetup() {
			change.setBreakpoints(console, &change.inTrial)
		}
	}
}

func (c *watchedChange) usedOnlyInSetup() bool { return c.inSetup.Load() && !c.inTrial.Load() }

// usedOnlyInSetup returns those of a build's changes that the game used in setup and in no trial.
func (w *changeWatch) usedOnlyInSetup(build Build) (ranges []notation.Range) {
	for _, change := range w.watched {
		if change.usedOnlyInSetup() && slices.Contains(build.Changes, change.Change) {
			ranges = append(ranges, change.Range)
		}
	}
	return ranges
}

// warnOfChangesInSetup returns a warning if a build seems to take effect before the start states. Those come from the base,
// so the trials cannot show that effect.
func (j *Job) warnOfChangesInSetup(build Build, totals Totals) *diag.Message {
	here := diag.Pos{File: j.Experiment.chunk.Path}
	switch places := totals.UsedOnlyInSetup; {
	case len(places) > 0:
		where := places[0].String()
		if len(places) > 1 {
			where += " and " + notation.Count(len(places)-1, "other place")
		}
		return diag.Warnf("%s changes %s, which the game used in setup and in no trial", build.Name, where).At(here).
			Notef("setup ran on the base alone, so the figures leave out what that does").Nextf("give the experiment setup_each = true")
	case j.States != nil && totals.PlayedAsBase && !build.sameAs(j.Builds[0]):
		return diag.Warnf("every trial played out on %s just as on the base", build.Name).At(here).
			Notef("if it acts before the given states, they cannot show that").Commandf("then leave out --states, and give the experiment a setup and setup_each = true").
			Pagef("then leave “Start from the positions in” empty, and give the experiment a setup and setup_each = true")
	}
	return nil
}
