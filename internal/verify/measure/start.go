package measure

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/emu"
	"romgraft/internal/lua/script"
)

// Start is a state that trials begin from.
type Start struct {
	Name  string
	State emu.State

	identity string // equal for states that are the same but for their names
}

// capture returns the present state of a console as a start state.
func capture(name string, console emu.Console) (Start, error) {
	fingerprint, err := console.Fingerprint()
	if err != nil {
		return Start{}, err
	}
	var registers []uint32
	for register := range strings.FieldsSeq("D0 D1 D2 D3 D4 D5 D6 D7 A0 A1 A2 A3 A4 A5 A6 SP PC SR") {
		value, err := console.Register(register)
		if err != nil {
			return Start{}, err
		}
		registers = append(registers, value)
	}
	state, err := console.Save()
	return Start{Name: name, State: state, identity: fmt.Sprint(fingerprint, console.FrameCount(), registers)}, err
}

const (
	// setupFrames is how long a setup may run, unless max_frames is longer. It is an hour of play.
	setupFrames = 216_000
	// maxWaitFrames is how long keep waits for the game to leave the code that differs between builds.
	maxWaitFrames = 600
	maxStarts     = 10_000
)

// starts returns the start states of each build.
func (j *Job) starts(ctx context.Context) ([][]Start, error) {
	// An experiment that is too large even with one state is refused before its setup takes any time.
	if _, err := j.Experiment.countTrials(max(len(j.States), 1)); err != nil {
		return nil, err
	}
	j.changes = newChangeWatch(j.Builds)
	var all [][]Start
	for i, build := range j.Builds {
		var starts []Start
		var err error
		switch {
		case i > 0 && (j.States != nil || !j.Experiment.SetupEach):
			starts = all[0]
		case j.States != nil:
			starts, err = j.loadGivenStates(ctx)
		default:
			starts, err = j.setup(ctx, build)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, starts)
		if !slices.Equal(names(starts), names(all[0])) {
			return nil, diag.Errorf("setup keeps other states on %s than on the base", build.Name).At(diag.Pos{File: j.Experiment.chunk.Path}).
				Notef("expected %q", names(all[0])).Notef("found    %q", names(starts)).Nextf("keep the same names, in the same order, on every build")
		}
	}
	return all, nil
}

func names(starts []Start) (list []string) {
	for _, start := range starts {
		list = append(list, start.Name)
	}
	return list
}

// runToSharedCode runs frames until the game is outside all code that differs between the builds, and will not return into it.
// Every build can then start from the console's state.
func (j *Job) runToSharedCode(console emu.Console, frame func() error) error {
	for waited := 0; ; waited++ {
		addresses, err := console.CodeAddresses()
		if err != nil {
			return err
		}
		address, inside := firstInRanges(addresses, j.Hazards)
		if !inside {
			return nil
		}
		if waited == maxWaitFrames {
			return diag.Errorf("after %d frames the game is still in, or will return to, $%06X, which differs between the builds", maxWaitFrames, address).
				Nextf("keep the state at another point, or give the experiment setup_each = true")
		}
		if err := frame(); err != nil {
			return err
		}
	}
}

// setup runs the experiment's setup on one build, and returns the states that it keeps.
func (j *Job) setup(ctx context.Context, build Build) (starts []Start, err error) {
	console, err := j.Open(ctx, build)
	if err != nil {
		return nil, err
	}
	defer console.Close()
	p := j.newPlayer(ctx, build, console, j.Output, max(setupFrames, j.Experiment.MaxFrames), nil)
	keep := func(L *lua.LState) int {
		name := L.OptString(1, "start")
		p.BetweenFrames(L)
		if slices.Contains(names(starts), name) || len(starts) == maxStarts {
			p.Check(L, diag.Errorf("the state %q is kept twice, or is more than the %dth", name, maxStarts).Nextf("give each keep its own name"))
		}
		if build.sameAs(j.Builds[0]) {
			p.Check(L, j.checkFairness(console))
		}
		if !j.Experiment.SetupEach {
			p.Check(L, j.runToSharedCode(console, func() error {
				p.Advance(L)
				return nil
			}))
		}
		start, err := capture(name, console)
		p.Check(L, err)
		starts = append(starts, start)
		_, err = j.Experiment.countTrials(len(starts))
		p.Check(L, err)
		return 0
	}
	p.Function("keep", keep)
	function, err := p.function(j.Experiment, "setup")
	if err == nil && function == nil {
		// Without a setup, trials start at power-on. That state holds the reset vector, so each build needs its own.
		j.Experiment.SetupEach = true
		start, err := capture("power-on", console)
		return []Start{start}, err
	}
	if !j.Experiment.SetupEach {
		j.changes.watchSetup(console)
	}
	if err == nil {
		_, err = p.Call(function)
	}
	if err == nil && starts == nil {
		// A setup that keeps no state ends where the trials are to begin.
		_, err = p.Call(p.L.NewFunction(keep))
	}
	if stopped, ok := errors.AsType[*trialFailure](err); ok {
		err = stopped.why
	}
	if err != nil && ctx.Err() == nil && (starts == nil || !errors.Is(err, script.ErrExit)) {
		return nil, diag.Place(err, diag.Pos{File: j.Experiment.chunk.Path})[0].Notef("in setup, on %s", build.Name)
	}
	return starts, ctx.Err()
}

// firstInRanges returns the first of some addresses that lies in any of the ranges.
func firstInRanges(addresses []uint32, ranges []notation.Range) (uint32, bool) {
	i := slices.IndexFunc(addresses, func(address uint32) bool {
		return slices.ContainsFunc(ranges, func(r notation.Range) bool { return r.Has(address) })
	})
	return addresses[max(i, 0)], i >= 0
}
