package measure

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/emu"
	"romgraft/internal/emu/megadrive"
)

// Start is a state that trials begin from.
type Start struct {
	Name  string
	State emu.State

	identity string            // equal for states that are the same but for their names
	history  megadrive.History // in place of the state's own, since several builds may use one state as theirs
}

// state returns the state to load.
func (s Start) state() emu.State { return withHistory(s.State, s.history) }

// withHistory returns a state of our own console with another history, and any other state as it is.
func withHistory(state emu.State, history megadrive.History) emu.State {
	ours, ok := state.(*megadrive.State)
	if !ok || slices.Equal(ours.History, history) {
		return state
	}
	copied := *ours
	copied.History = history
	return &copied
}

// savedByAnother reports whether a history ends with another ROM than a console's own does.
func savedByAnother(history, own megadrive.History) bool {
	return len(history) > 0 && history[len(history)-1] != own[len(own)-1]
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
	return Start{Name: name, State: state, history: console.History(), identity: fmt.Sprint(fingerprint, console.FrameCount(), registers)}, err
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
	all, err := j.startsOfEach(ctx)
	if err != nil {
		return nil, err
	}
	for len(all) < len(j.Builds) {
		all = append(all, all[0])
	}
	return all, nil
}

// startsOfEach returns the start states of each build, or only those of the base if all builds are to use them.
func (j *Job) startsOfEach(ctx context.Context) (all [][]Start, err error) {
	if j.States != nil {
		starts, err := j.loadGivenStates(ctx)
		return [][]Start{starts}, err
	}
	setup := j.setupAlone
	if j.OpenGuarded != nil && j.Experiment.SetupEach && len(j.Builds) > 1 {
		setup = j.setupTogether
	}
	for starts, err := range setup(ctx) {
		if err != nil {
			return nil, err
		}
		all = append(all, starts)
		if !slices.Equal(names(starts), names(all[0])) {
			return nil, diag.Errorf("setup keeps other states on %s than on the base", j.Builds[len(all)-1].Name).At(diag.Pos{File: j.Experiment.chunk.Path}).
				Notef("expected %q", names(all[0])).Notef("found    %q", names(starts)).Nextf("keep the same names, in the same order, on every build")
		}
		if !j.Experiment.SetupEach {
			break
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

// firstInRanges returns the first of some addresses that lies in any of the ranges.
func firstInRanges(addresses []uint32, ranges []notation.Range) (uint32, bool) {
	i := slices.IndexFunc(addresses, func(address uint32) bool {
		return slices.ContainsFunc(ranges, func(r notation.Range) bool { return r.Has(address) })
	})
	return addresses[max(i, 0)], i >= 0
}
