package measure

import (
	"context"
	"sync"

	lua "github.com/yuin/gopher-lua"
)

// crew is the workers that play a job's trials.
type crew struct {
	job    *Job
	starts [][]Start
	// groups has, for each start state, the builds that set out together. It is nil if builds share nothing.
	groups [][][]int
	// tasks is the work in order. spare takes builds from a worker that is busy, but only while another is idle.
	tasks, spare chan task
}

// slot is a trial's place in the queue of results.
type slot struct {
	trial   *Trial
	playing sync.WaitGroup // counts its tasks
}

// task is some groups of builds to play a trial on.
type task struct {
	*slot
	groups [][]int
}

func (j *Job) newCrew(starts [][]Start) *crew {
	c := &crew{job: j, starts: starts}
	if j.OpenGuarded == nil {
		return c
	}
	for position := range starts[0] {
		var ofEach []Start
		for _, ofBuild := range starts {
			ofEach = append(ofEach, ofBuild[position])
		}
		c.groups = append(c.groups, j.groupsAt(ofEach))
	}
	return c
}

// play plays the trials from first to last, and gives each to add, in order.
func (c *crew) play(ctx context.Context, first, last int, add func(*Trial) error) error {
	// Each trial gets a slot in a bounded queue. That way trials are summed in order, whichever finishes first,
	// and memory does not grow with their number.
	const queuedPerWorker = 32
	j := c.job
	workers := min(j.Workers, (last-first+1)*len(j.Builds))
	ordered := make(chan *slot, queuedPerWorker*workers)
	c.tasks, c.spare = make(chan task, queuedPerWorker*workers), make(chan task)
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var group sync.WaitGroup
	group.Go(func() {
		defer close(ordered)
		for number, states := first, names(c.starts[0]); number <= last && ctx.Err() == nil; number++ {
			s := &slot{trial: j.Experiment.trial(number, states, j.Seed)}
			s.trial.Outcomes = make([]Outcome, len(j.Builds))
			tasks := c.tasksOf(s)
			s.playing.Add(len(tasks))
			ordered <- s
			for _, t := range tasks {
				c.tasks <- t
			}
		}
	})
	for range workers {
		group.Go(func() { c.work(ctx, cancel) })
	}
	for s := range ordered { // The queue is drained even after an error, so that no goroutine is left waiting.
		s.playing.Wait()
		if ctx.Err() == nil {
			if err := add(s.trial); err != nil {
				cancel(err)
			}
		}
	}
	close(c.tasks)
	group.Wait()
	return context.Cause(ctx)
}

// tasksOf divides a trial's work. Builds that share nothing are given out one by one, which keeps the workers busy when trials are few and long.
func (c *crew) tasksOf(s *slot) (tasks []task) {
	if c.groups != nil {
		return []task{{s, c.groups[s.trial.start]}}
	}
	for build := range c.job.Builds {
		tasks = append(tasks, task{s, [][]int{{build}}})
	}
	return tasks
}

// work is one worker.
func (c *crew) work(ctx context.Context, fail func(error)) {
	s := c.job.newSharer(ctx, c.job.Experiment.MaxFrames, c.job.prepareForTrials)
	defer s.consoles.close()
	defer func() { c.job.framesRun.Add(s.framesRun) }()
	for {
		t, more := task{}, true
		select {
		case t, more = <-c.tasks:
		case t = <-c.spare:
		}
		if !more {
			return
		}
		var err error
		switch build := t.groups[0][0]; {
		case ctx.Err() != nil:
		case c.groups == nil:
			t.trial.Outcomes[build], err = s.consoles.playAlone(ctx, t.trial, build, c.starts, nil)
		default:
			err = c.playShared(ctx, s, t)
		}
		if err != nil {
			fail(err)
		}
		t.playing.Done()
	}
}

func (c *crew) playShared(ctx context.Context, s *sharer, t task) error {
	s.handOver = func(builds []int) bool {
		t.playing.Add(1)
		select {
		case c.spare <- task{t.slot, [][]int{builds}}:
			return true
		default:
			t.playing.Done()
			return false
		}
	}
	begin := func() (lua.LValue, error) { return s.player.beginTrial(c.job.Experiment, t.trial) }
	for s.plan(t.groups); len(s.waiting) > 0 && ctx.Err() == nil; {
		start := c.starts[s.waiting[0].builds[0]][t.trial.start]
		if err := s.startLeg(ctx, start); err != nil {
			return err
		}
		outcome, err := s.player.endTrial(s.playLeg(begin))
		if err != nil {
			return err
		}
		for _, build := range s.endLeg() {
			t.trial.Outcomes[build] = outcome.copyFor(c.job.Builds[build])
		}
	}
	return nil
}
