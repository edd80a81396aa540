package measure

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sync/atomic"

	"romgraft/internal/base/notation"
	"romgraft/internal/emu"
	"romgraft/internal/emu/megadrive"
	"romgraft/internal/lua/script"
)

// Job is an experiment with its builds and settings, ready to run.
type Job struct {
	Experiment *Experiment
	Builds     []Build // the base first
	// Hazards is the code that differs between builds. A start state that is running it cannot be shared by them.
	Hazards []notation.Range
	States  []string // the paths of states to use in place of the setup's, or nil
	// DumpSHA1 is that of the image without any mod. A state that was played on it is as fair a start as one from the base.
	DumpSHA1 string
	// Open switches on a console with a build in it.
	Open func(context.Context, Build) (emu.Console, error)
	// OpenGuarded is like Open, but the console calls used when it uses a byte that differs in another cartridge.
	// If it is nil, every build plays every trial by itself.
	OpenGuarded func(ctx context.Context, b Build, others []*megadrive.Cartridge, used func(other int)) (emu.Console, error)
	Emulator    string // its name, for the result
	Seed        uint64
	Workers     int
	By          []Axis // what to break the results down by
	Sweep       *Sweep
	Target      *Target // needs Sweep
	Goals       []*Goal // how narrow some intervals are to be; the experiment's repeats are then only the first stage
	Illustrate  bool    // whether the result is to have an Example
	Out         script.Out
	Output      io.Writer // for what the script prints
	// Progress, if set, is told how many trials there are and how many are done.
	Progress func(label string, total int64) (step func(int64), done func())
	// Observe, if set, is given each finished trial, in order.
	Observe func(*Trial) error

	changes   *changeWatch
	framesRun atomic.Int64
	doubts    stateDoubts
}

// Run runs every trial on every build. The result does not depend on Workers.
func (j *Job) Run(ctx context.Context) (*Result, error) {
	maps, err := j.readMaps(ctx)
	if err != nil {
		return nil, err
	}
	starts, err := j.starts(ctx)
	if err != nil {
		return nil, err
	}
	summary := newSummary(j, maps, starts)
	if err := j.playStages(ctx, j.newCrew(starts), summary); err != nil {
		return nil, err
	}
	summary.FramesRun = j.framesRun.Load()
	result, err := summary.result(names(starts[0]))
	if err == nil && j.Illustrate {
		result.Example = &Example{Trial: j.Experiment.trial(summary.example, result.States, j.Seed)}
		result.Example.Films, err = j.film(ctx, result.Example.Trial, starts, slices.Compact([]int{0, len(j.Builds) - 1})...)
	}
	return result, err
}

// playStages plays the experiment's repeats, and then as many more as the goals of precision need.
func (j *Job) playStages(ctx context.Context, crew *crew, s *summary) error {
	if _, err := j.Experiment.countTrials(len(crew.starts[0])); err != nil {
		return err
	}
	for {
		if err := j.playStage(ctx, crew, s); err != nil || s.Precision == nil {
			return err
		}
		repeats := s.Precision.endStage(s)
		if repeats == 0 {
			return nil
		}
		s.setRepeats(repeats)
	}
}

// playStage plays the trials that the summary's repeats come to and that it does not have yet.
func (j *Job) playStage(ctx context.Context, crew *crew, s *summary) error {
	first, last := s.Trials+1, s.Cells*s.Repeats
	step, done := func(int64) {}, func() {}
	if j.Progress != nil {
		step, done = j.Progress("trials", int64(last-s.Trials))
	}
	defer done()
	return crew.play(ctx, first, last, func(t *Trial) error {
		step(1)
		return j.addTrial(t, s)
	})
}

func (j *Job) addTrial(t *Trial, summary *summary) error {
	for _, outcome := range t.Outcomes {
		fmt.Fprint(j.Output, outcome.printed)
	}
	summary.add(t)
	if j.Observe != nil {
		return j.Observe(t)
	}
	return nil
}
