package measure

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"io"
	"sync"

	"romgraft/internal/diag"
	"romgraft/internal/megadrive"
	"romgraft/internal/notation"
	"romgraft/internal/script"
)

// Job is an experiment with all that it runs on.
type Job struct {
	Experiment *Experiment
	Builds     []Build // the base first
	// Hazards is the code that differs between builds, in which no start state may be.
	Hazards []notation.Range
	States  []Start // to use in place of the setup's, or nil
	Console megadrive.Options
	Seed    uint64
	Workers int
	By      []string // what to break the results down by
	Out     script.Out
	Output  io.Writer // for what the script prints
	// Started, if set, is told the number of trials. Observe, if set, sees each of them, in order.
	Started func(trials int)
	Observe func(*Trial) error
}

func (j *Job) count(starts []Start) (int, error) {
	if j.Experiment.cells() == 0 {
		return 0, diag.Errorf("factors and repeats come to over two billion trials").At(diag.Pos{File: j.Experiment.chunk.Path}).Nextf("use fewer")
	}
	return len(starts) * j.Experiment.cells() * j.Experiment.Repeats, nil
}

// Run runs every trial on every build. The result does not depend on Workers.
func (j *Job) Run(ctx context.Context) (*Result, error) {
	starts, err := j.starts(ctx)
	if err != nil {
		return nil, err
	}
	total, err := j.count(starts[0])
	if err != nil {
		return nil, err
	}
	if j.Started != nil {
		j.Started(total)
	}
	// Each trial has a slot in a short queue, so that trials are summed in order, and memory does not grow with their number.
	type slot struct {
		trial *Trial
		done  chan struct{}
	}
	const queuedPerWorker = 32
	workers := min(j.Workers, total)
	work, ordered := make(chan slot), make(chan slot, queuedPerWorker*workers)
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var group sync.WaitGroup
	group.Go(func() {
		defer close(work)
		defer close(ordered)
		for number, states := 1, names(starts[0]); number <= total && ctx.Err() == nil; number++ {
			s := slot{j.Experiment.trial(number, states, j.Seed), make(chan struct{})}
			ordered <- s
			work <- s
		}
	})
	for range workers {
		group.Go(func() {
			consoles := j.consoles()
			for s := range work {
				j.playAll(ctx, s.trial, starts, consoles)
				close(s.done)
			}
		})
	}
	summary := newSummary(j)
	for s := range ordered { // to the end even after an error, so that nothing is left waiting
		if <-s.done; ctx.Err() == nil {
			if err := j.take(s.trial, summary); err != nil {
				cancel(err)
			}
		}
	}
	if group.Wait(); ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return summary.result(names(starts[0]))
}

func (j *Job) consoles() (consoles []*megadrive.Console) {
	for _, build := range j.Builds {
		consoles = append(consoles, megadrive.New(build.Cartridge, j.Console))
	}
	return consoles
}

func (j *Job) playAll(ctx context.Context, t *Trial, starts [][]Start, consoles []*megadrive.Console) {
	for i, build := range j.Builds {
		consoles[i].Load(starts[i][t.start].State)
		t.Outcomes = append(t.Outcomes, j.play(ctx, t, build, consoles[i]))
	}
}

func (j *Job) take(t *Trial, summary *summary) error {
	for _, outcome := range t.Outcomes {
		fmt.Fprint(j.Output, outcome.printed)
	}
	if summary.add(t); j.Observe != nil {
		return j.Observe(t)
	}
	return nil
}

// Replay runs one trial again, and returns it with each build's last picture.
func (j *Job) Replay(ctx context.Context, number int) (*Trial, []image.Image, error) {
	starts, err := j.starts(ctx)
	if err != nil {
		return nil, nil, err
	}
	total, err := j.count(starts[0])
	if err != nil || number < 1 || number > total {
		return nil, nil, cmp.Or(err, error(diag.Errorf("there is no trial %d", number).Nextf("give a number from 1 to %d", total)))
	}
	t, consoles := j.Experiment.trial(number, names(starts[0]), j.Seed), j.consoles()
	j.playAll(ctx, t, starts, consoles)
	var pictures []image.Image
	for i, console := range consoles {
		fmt.Fprint(j.Output, t.Outcomes[i].printed)
		pictures = append(pictures, console.Picture())
	}
	return t, pictures, ctx.Err()
}
