package measure

import (
	"context"
	"errors"
	"iter"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"romgraft/internal/base/diag"
	"romgraft/internal/emu/megadrive"
	"romgraft/internal/lua/script"
)

// setupAlone runs the experiment's setup on each build in turn, and yields the states that it keeps.
func (j *Job) setupAlone(ctx context.Context) iter.Seq2[[]Start, error] {
	run := func(build Build) ([]Start, error) {
		console, err := j.Open(ctx, build)
		if err != nil {
			return nil, err
		}
		defer console.Close()
		p := j.newPlayer(ctx, build, console, script.Options{Output: j.Output}, j.maxSetupFrames(), nil)
		j.defineKeep(p)
		_, err = j.beginSetup(p)
		return j.endSetup(ctx, p, err)
	}
	return func(yield func([]Start, error) bool) {
		for _, build := range j.Builds {
			if !yield(run(build)) {
				return
			}
		}
	}
}

// setupTogether does what setupAlone does, but builds share their setup for as long as it goes alike.
func (j *Job) setupTogether(ctx context.Context) iter.Seq2[[]Start, error] {
	type result struct {
		starts  []Start
		printed []byte
		err     error
	}
	return func(yield func([]Start, error) bool) {
		s := j.newSharer(ctx, j.maxSetupFrames(), j.defineKeep)
		defer s.consoles.close()
		powerOn := make([]Start, len(j.Builds))
		for build := range j.Builds {
			console, err := s.consoles.open(ctx, []int{build})
			if err == nil {
				powerOn[build], err = capture("", console)
			}
			if err != nil {
				yield(nil, err)
				return
			}
		}
		results := make([]*result, len(j.Builds))
		s.plan(j.groupsAt(powerOn))
		for build := range j.Builds {
			if results[build] == nil { // It leads the next leg, since all earlier builds are done.
				err := s.startLeg(ctx, powerOn[build])
				if err == nil {
					_, err = s.playLeg(func() (lua.LValue, error) { return j.beginSetup(s.player) })
				}
				starts, err := j.endSetup(ctx, s.player, err)
				for _, member := range s.endLeg() {
					results[member] = &result{adopted(starts, powerOn[member].history), s.player.printed, err}
				}
			}
			_, _ = j.Output.Write(results[build].printed) // As with print, a failure to show it does not end the job.
			if !yield(results[build].starts, results[build].err) {
				return
			}
		}
	}
}

// adopted returns the states that a shared setup has kept, as one build's own. The history is that build's at power-on.
func adopted(starts []Start, history megadrive.History) []Start {
	starts = slices.Clone(starts)
	for i, start := range starts {
		if savedByAnother(start.history, history) {
			starts[i].history = history
		}
	}
	return starts
}

func (j *Job) maxSetupFrames() int { return max(setupFrames, j.Experiment.MaxFrames) }

func (j *Job) defineKeep(p *player) { p.Function("keep", j.keepFunction(p)) }

func (j *Job) keepFunction(p *player) lua.LGFunction {
	return func(L *lua.LState) int {
		name := L.OptString(1, "start")
		p.BetweenFrames(L)
		if slices.ContainsFunc(p.kept, func(s Start) bool { return s.Name == name }) || len(p.kept) == maxStarts {
			p.Check(L, diag.Errorf("the state %q is kept twice, or is more than the %dth", name, maxStarts).Nextf("give each keep its own name"))
		}
		p.Check(L, j.checkFairnessFor(p))
		if !j.Experiment.SetupEach {
			p.Check(L, j.runToSharedCode(p.console, func() error {
				p.Advance(L)
				return nil
			}))
		}
		p.Check(L, p.keep(name))
		_, err := j.Experiment.countTrials(len(p.kept))
		p.Check(L, err)
		return 0
	}
}

func (p *player) keep(name string) error {
	start, err := capture(name, p.console)
	if err == nil {
		p.kept = append(p.kept, start)
	}
	return err
}

// beginSetup loads the script and calls its setup.
func (j *Job) beginSetup(p *player) (lua.LValue, error) {
	function, err := p.declared(j.Experiment, "setup")
	switch {
	case err != nil:
		return nil, err
	case function == nil:
		// Without a setup, trials start at power-on. That state holds the reset vector, so each build needs its own.
		j.Experiment.SetupEach = true
		p.kept = nil
		return nil, p.keep("power-on")
	case !j.Experiment.SetupEach:
		j.changes.watchSetup(p.console)
	}
	p.function = function
	return p.Call(function)
}

// endSetup takes the error with which a setup ended, and returns the states that it kept.
func (j *Job) endSetup(ctx context.Context, p *player, err error) ([]Start, error) {
	if err == nil && p.kept == nil {
		// A setup that keeps no state ends where the trials are to begin.
		_, err = p.Call(p.L.NewFunction(j.keepFunction(p)))
	}
	if stopped, ok := errors.AsType[*trialFailure](err); ok {
		err = stopped.why
	}
	if err != nil && ctx.Err() == nil && (p.kept == nil || !errors.Is(err, script.ErrExit)) {
		return nil, diag.Place(err, diag.Pos{File: j.Experiment.chunk.Path})[0].Notef("in setup, on %s", p.build.Name)
	}
	return p.kept, ctx.Err()
}
