package measure

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sync"

	"romgraft/internal/base/notation"
	"romgraft/internal/emu"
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
	Open       func(context.Context, Build) (emu.Console, error)
	Emulator   string // its name, for the result
	Seed       uint64
	Workers    int
	By         []Axis // what to break the results down by
	Sweep      *Sweep
	Target     *Target // needs Sweep
	Illustrate bool    // whether the result is to have an Example
	Out        script.Out
	Output     io.Writer // for what the script prints
	// Progress, if set, is told how many trials there are and how many are done.
	Progress func(label string, total int64) (step func(int64), done func())
	// Observe, if set, is given each finished trial, in order.
	Observe func(*Trial) error

	changes *changeWatch
	doubts  stateDoubts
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
	total, err := j.Experiment.countTrials(len(starts[0]))
	if err != nil {
		return nil, err
	}
	step, done := func(int64) {}, func() {}
	if j.Progress != nil {
		step, done = j.Progress("trials", int64(total))
	}
	defer done()
	summary := newSummary(j, maps, starts)
	if err := j.playAll(ctx, total, starts, summary, step); err != nil {
		return nil, err
	}
	result, err := summary.result(names(starts[0]))
	if err == nil && j.Illustrate {
		result.Example = &Example{Trial: j.Experiment.trial(summary.example, result.States, j.Seed)}
		result.Example.Films, err = j.film(ctx, result.Example.Trial, starts, slices.Compact([]int{0, len(j.Builds) - 1})...)
	}
	return result, err
}

func (j *Job) playAll(ctx context.Context, total int, starts [][]Start, summary *summary, step func(int64)) error {
	// Each trial gets a slot in a bounded queue. That way trials are summed in order, whichever finishes first,
	// and memory does not grow with their number.
	type slot struct {
		trial   *Trial
		playing sync.WaitGroup
	}
	// A trial's builds are shared out one by one, which keeps the workers busy when trials are few and long.
	type task struct {
		*slot
		build int
	}
	const queuedPerWorker = 32
	workers := min(j.Workers, total*len(j.Builds))
	work, ordered := make(chan task, queuedPerWorker*workers), make(chan *slot, queuedPerWorker*workers)
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var group sync.WaitGroup
	group.Go(func() {
		defer close(work)
		defer close(ordered)
		for number, states := 1, names(starts[0]); number <= total && ctx.Err() == nil; number++ {
			s := &slot{trial: j.Experiment.trial(number, states, j.Seed)}
			s.trial.Outcomes = make([]Outcome, len(j.Builds))
			s.playing.Add(len(j.Builds))
			ordered <- s
			for build := range j.Builds {
				work <- task{s, build}
			}
		}
	})
	for range workers {
		group.Go(func() {
			consoles := j.newConsoles()
			defer consoles.close()
			for t := range work {
				err := ctx.Err()
				if err == nil {
					t.trial.Outcomes[t.build], err = consoles.play(ctx, t.trial, t.build, starts, nil)
				}
				if err != nil {
					cancel(err)
				}
				t.playing.Done()
			}
		})
	}
	for s := range ordered { // The queue is drained even after an error, so that no goroutine is left waiting.
		s.playing.Wait()
		if ctx.Err() == nil {
			step(1)
			if err := j.addTrial(s.trial, summary); err != nil {
				cancel(err)
			}
		}
	}
	group.Wait()
	return context.Cause(ctx)
}

// consoles is one worker's console for each build. Each is switched on when it is first needed.
type consoles struct {
	job     *Job
	byBuild map[int]emu.Console
}

func (j *Job) newConsoles() consoles { return consoles{j, map[int]emu.Console{}} }

func (c consoles) close() {
	for _, console := range c.byBuild {
		console.Close()
	}
}

func (c consoles) play(ctx context.Context, t *Trial, build int, starts [][]Start, film *Film) (Outcome, error) {
	if c.byBuild[build] == nil {
		console, err := c.job.openForTrials(ctx, c.job.Builds[build])
		if err != nil {
			return Outcome{}, err
		}
		c.byBuild[build] = console
	}
	if err := c.byBuild[build].Load(starts[build][t.start].State); err != nil {
		return Outcome{}, err
	}
	outcome, err := c.job.play(ctx, t, c.job.Builds[build], c.byBuild[build], film)
	outcome.Build = c.job.Builds[build].Name
	return outcome, err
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
