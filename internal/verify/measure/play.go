package measure

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"romgraft/internal/base/diag"
	"romgraft/internal/emu"
	"romgraft/internal/lua/script"
)

// trialSteps is how much Lua may run between two frames. It is well below the
// default because a script that loops without end does so in every trial.
const trialSteps = 20_000_000

// Failure is how a trial went wrong.
type Failure string

// The failures. A trial that ends well has none.
const (
	Crash       Failure = "crash"
	Hang        Failure = "hang"
	ScriptError Failure = "error"
)

// Outcome is the result of one trial on one build.
type Outcome struct {
	Build   string           `json:"build"`
	Failure Failure          `json:"failure,omitempty"`
	Why     *diag.Message    `json:"why,omitempty"`
	Results []script.Field   `json:"results"`
	Events  [][]script.Field `json:"events,omitempty"`
	Frames  int              `json:"frames"`

	printed     string
	fingerprint uint64 // equal for two runs that played out alike
}

// copyFor returns the same outcome for another build.
func (o Outcome) copyFor(build Build) Outcome {
	o.Build, o.Results, o.Events = build.Name, slices.Clone(o.Results), slices.Clone(o.Events)
	if o.Why != nil {
		o.Why = new(*o.Why)
		o.Why.Notes, o.Why.Steps = slices.Clone(o.Why.Notes), slices.Clone(o.Why.Steps)
	}
	return o
}

// trialFailure is the error that ends a script when the game crashes or the trial hangs.
type trialFailure struct {
	failure Failure
	why     *diag.Message
}

func (s *trialFailure) Error() string { return s.why.Error() }

// player is the experiment's script, loaded with fresh globals to drive a console.
type player struct {
	*script.Bot
	progress
	build   Build
	console emu.Console
}

// progress is what a setup or a trial has come to so far. Its lists only grow.
type progress struct {
	function *lua.LFunction // the setup or the trial, once it has been called
	frames   int
	printed  []byte
	events   [][]script.Field
	kept     []Start
}

// Write takes what the script prints.
func (p *progress) Write(text []byte) (int, error) {
	p.printed = append(p.printed, text...)
	return len(text), nil
}

// detached returns a copy whose lists can grow by themselves.
func (p *progress) detached() progress {
	return progress{p.function, p.frames, slices.Clip(p.printed), slices.Clip(p.events), slices.Clip(p.kept)}
}

// newPlayer returns a player that stops at a crash or after maxFrames. If film is not nil, it takes pictures.
// Unless the options name an output, the player keeps what the script prints.
func (j *Job) newPlayer(ctx context.Context, build Build, console emu.Console, options script.Options, maxFrames int, film *Film) *player {
	e, p := j.Experiment, &player{build: build, console: console}
	options.Seed = j.Seed
	if options.Output == nil {
		options.Output = &p.progress
	}
	p.Bot = e.sandbox(ctx, build, options).Drive(console, j.Out)
	p.Before = func() error {
		if p.frames == maxFrames {
			return &trialFailure{Hang, diag.Errorf("the script was still running after %d frames", maxFrames).At(p.Running()).
				Commandf("if it needs longer, raise max_frames in the experiment, or give --max-frames").
				Pagef("if it needs longer, raise max_frames in the experiment")}
		}
		p.frames++
		return nil
	}
	p.After = func() error {
		if what, fatal := console.Crash(); fatal || what != "" && !e.HandlesExceptions {
			return &trialFailure{Crash, diag.Errorf("the game crashed in frame %d: %s", console.FrameCount(), what).
				Commandf("look at that address with `romgraft dis`").Pagef("look at the code at that address")}
		}
		return film.observeFrame(p.frames, console)
	}
	return p
}

// declared loads the script, and returns one of the functions that it declares, or nil.
func (p *player) declared(e *Experiment, name string) (*lua.LFunction, error) {
	spec, err := p.ReadSpec(e.chunk, experimentKeys...)
	if err != nil {
		return nil, err
	}
	function, _ := script.Get[*lua.LFunction](spec, name, "function")
	return function, nil
}

// play runs one trial on one build, by itself and in a new sandbox.
func (j *Job) play(ctx context.Context, t *Trial, build Build, console emu.Console, film *Film) (Outcome, error) {
	p := j.newPlayer(ctx, build, console, script.Options{}, j.Experiment.MaxFrames, film)
	defer p.Release()
	j.prepareForTrials(p)
	outcome, err := p.endTrial(p.beginTrial(j.Experiment, t))
	if err == nil && film != nil {
		err = film.take(p.frames, console)
	}
	j.framesRun.Add(int64(p.frames))
	return outcome, err
}

// prepareForTrials gives a player record, and keeps state files from carrying one build's or trial's play into another.
func (j *Job) prepareForTrials(p *player) {
	p.KeepOwnStates()
	p.AfterLoad = func() error { return j.checkFairnessFor(p) }
	p.Function("record", func(L *lua.LState) int {
		event, err := script.Fields("the event", L.Get(1))
		p.Check(L, err)
		p.events = append(p.events, event)
		return 0
	})
}

// endTrial takes what a trial's function came to. A crash, a hang or a script's error is part of the outcome.
// The error is for an emulator that fails, or a limit of the sandbox that is exceeded.
func (p *player) endTrial(value lua.LValue, err error) (Outcome, error) {
	outcome := Outcome{Events: slices.Clip(p.events), Frames: p.frames, printed: string(p.printed)}
	if err == nil && value != lua.LNil {
		outcome.Results, err = script.Fields("the trial's result", value)
		err = diag.Place(err, script.Place(p.function)).Err()
	}
	if p.OverLimit() {
		return outcome, err
	}
	if stopped, ok := errors.AsType[*trialFailure](err); ok {
		outcome.Failure, outcome.Why = stopped.failure, stopped.why
	} else if err != nil && !errors.Is(err, script.ErrExit) {
		outcome.Failure, outcome.Why = ScriptError, diag.From(err)[0]
		if p.Endless() {
			outcome.Failure = Hang
		}
	}
	played, err := p.console.Fingerprint()
	outcome.fingerprint = played ^ uint64(crc32.ChecksumIEEE(fmt.Append(nil, outcome.Failure, outcome.Results)))
	return outcome, err
}

// beginTrial loads the script and calls its trial.
func (p *player) beginTrial(e *Experiment, t *Trial) (lua.LValue, error) {
	function, err := p.declared(e, "trial")
	if err != nil {
		return nil, err
	}
	if function == nil {
		return nil, diag.Errorf("the experiment has no trial on this build").Nextf("declare it the same way on every build")
	}
	argument := p.L.NewTable()
	argument.RawSetString("state", lua.LString(t.State))
	argument.RawSetString("seed", lua.LNumber(t.Seed))
	argument.RawSetString("repeat", lua.LNumber(t.Repeat))
	for _, factor := range t.Factors {
		argument.RawSetString(factor.Name, factor.Value.Lua())
	}
	p.Seed(uint64(t.Seed))
	p.function = function
	return p.Call(function, argument)
}
