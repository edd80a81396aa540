package measure

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"romgraft/internal/emu"
	"romgraft/internal/emu/megadrive"
)

// consoles is one worker's consoles. Each is switched on when it is first needed.
type consoles struct {
	job     *Job
	plain   map[int]emu.Console    // by build
	guarded map[string]emu.Console // by the builds that it plays for
	used    func(build int)        // is told when a guarded console uses a byte that differs in one of those
}

func (j *Job) newConsoles(used func(build int)) *consoles {
	return &consoles{j, map[int]emu.Console{}, map[string]emu.Console{}, used}
}

func (c *consoles) close() {
	for _, console := range c.plain {
		console.Close()
	}
}

// open returns a console that has the first of some builds in it, and guards against what differs in the others.
// A guard takes time to set up, so each set of builds keeps its own console.
func (c *consoles) open(ctx context.Context, builds []int) (console emu.Console, err error) {
	leader, followers := c.job.Builds[builds[0]], slices.Clone(builds[1:])
	if len(followers) == 0 {
		return cached(c.plain, builds[0], c.job.changes, func() (emu.Console, error) { return c.job.Open(ctx, leader) })
	}
	// Builds that part in every order would come to very many sets. Our own consoles need no Close.
	const setsPerBuild = 4
	if len(c.guarded) > setsPerBuild*len(c.job.Builds) {
		clear(c.guarded)
	}
	return cached(c.guarded, fmt.Sprint(builds), c.job.changes, func() (emu.Console, error) {
		var others []*megadrive.Cartridge
		for _, build := range followers {
			others = append(others, c.job.Builds[build].Cartridge)
		}
		return c.job.OpenGuarded(ctx, leader, others, func(other int) { c.used(followers[other]) })
	})
}

func cached[Key comparable](known map[Key]emu.Console, key Key, changes *changeWatch, open func() (emu.Console, error)) (emu.Console, error) {
	if known[key] == nil {
		console, err := open()
		if err != nil {
			return nil, err
		}
		changes.watchTrials(console)
		known[key] = console
	}
	return known[key], nil
}

// playAlone plays a trial on one build, which shares nothing with any other.
func (c *consoles) playAlone(ctx context.Context, t *Trial, build int, starts [][]Start, film *Film) (Outcome, error) {
	console, err := c.open(ctx, []int{build})
	if err == nil {
		err = console.Load(starts[build][t.start].state())
	}
	if err != nil {
		return Outcome{}, err
	}
	outcome, err := c.job.play(ctx, t, c.job.Builds[build], console, film)
	outcome.Build = c.job.Builds[build].Name
	return outcome, err
}

// relay is the console that a script sees while it moves from one real console to another. It takes the script's breakpoints along.
type relay struct {
	emu.Console
	breakpoints map[int]breakpoint // by number, which is their order
	removers    map[int]func()     // take them out of the present console
	added       int
	history     megadrive.History // that of the present build's start state
}

// Load implements emu.Console. A state that an earlier leader has saved gets the history that it would have had if the present
// build had played alone. That shows in the state files that a script writes.
func (r *relay) Load(state emu.State) error {
	if ours, ok := state.(*megadrive.State); ok && savedByAnother(ours.History, r.History()) {
		state = withHistory(state, r.history)
	}
	return r.Console.Load(state)
}

type breakpoint struct {
	trigger megadrive.Trigger
	address uint32
	call    func(megadrive.Hit)
}

// Break implements emu.Console.
func (r *relay) Break(trigger megadrive.Trigger, address uint32, call func(megadrive.Hit)) (remove func()) {
	r.added++
	number := r.added
	r.breakpoints[number] = breakpoint{trigger, address, call}
	r.removers[number] = r.Console.Break(trigger, address, call)
	return func() {
		if remove := r.removers[number]; remove != nil {
			remove()
			delete(r.removers, number)
			delete(r.breakpoints, number)
		}
	}
}

// moveTo goes on in another console, from a state and with some breakpoints.
func (r *relay) moveTo(console emu.Console, state emu.State, breakpoints map[int]breakpoint) error {
	for _, remove := range r.removers {
		remove()
	}
	r.Console, r.breakpoints, r.removers = console, map[int]breakpoint{}, map[int]func(){}
	for _, number := range slices.Sorted(maps.Keys(breakpoints)) {
		point := breakpoints[number]
		r.breakpoints[number], r.removers[number] = point, console.Break(point.trigger, point.address, point.call)
	}
	return r.Load(state)
}
