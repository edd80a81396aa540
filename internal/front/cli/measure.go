package cli

import (
	"context"

	"github.com/spf13/cobra"

	"romgraft/internal/front/jobs"
	"romgraft/internal/front/report"
)

func (s *Shell) measure() *cobra.Command {
	job, replay := jobs.MeasureJob{Seed: 1}, 0
	command := s.Command(Help{
		"measure IMAGE EXPERIMENT [WORD]...", "Run an experiment's bots on the base and on each modded build",
		"romgraft measure game.bin smoke --pack my-pack --repeats 10 --report smoke.html",
	}, 2, unlimited, func(ctx context.Context, args []string) (report.Report, error) {
		job.Image, job.Experiment, job.Words = args[0], args[1], args[2:]
		if replay > 0 {
			return s.Replay(ctx, job, replay)
		}
		return s.Measure(ctx, job)
	})
	command.Long = command.Short + `.

The 95 % intervals rest on how much the start states differ, so they take 10 states or more, and repeats do not make up for states.
With a single state they take 10 repeats, and are about that state alone. Where there is too little evidence, the report says what
would give an interval.`
	comparisonFlags(command, &job.Comparison)
	consoleFlags(command, &job.Console)
	emulatorFlag(command, &job.Emulator)
	NumberFlag(command, &job.Repeats, "repeats", 1, "repeats of each combination of state and factors (default: the experiment's)")
	NumberFlag(command, &job.MaxFrames, "max-frames", 1, "frames after which a trial counts as hung (default: the experiment's)")
	NumberFlag(command, &job.Workers, "jobs", 1, "trials to run at once (default: one for each core)")
	NumberFlag(command, &job.Seed, "seed", 0, "what the trials' seeds are made from")
	NumberFlag(command, &replay, "replay", 1, "run only this trial, and save pictures of it on each build")
	flags := command.Flags()
	flags.StringVar(&job.Sweep, "sweep", "", "make a build for each value, as `MOD.PARAM=A,B,C`")
	flags.StringVar(&job.Target, "target", "", "find the value of the swept parameter that gives `METRIC=VALUE`")
	flags.StringArrayVar(&job.Precision, "precision", nil, "add repeats until a result's intervals are narrow enough, as `FIGURE=HALFWIDTH`: lives=0.1, shot.goal=2%, or difference:lives=0.1")
	flags.StringVar(&job.States, "states", "", "start from the states in `DIR`, in place of the experiment's setup")
	flags.StringSliceVar(&job.By, "by", nil, "break the results down by these `NAMES`: factors, state, or fields of recorded events; NAME:40 makes bands of 40")
	flags.StringVar(&job.CSV, "csv", "", "write a row for each trial and build to `FILE`")
	flags.StringVar(&job.Events, "events", "", "write the recorded events to `FILE`, as CSV")
	flags.StringArrayVar(&job.Reports, "report", nil, "write a page with charts, or the tables alone, to `FILE`: .html or .md")
	flags.BoolVar(&job.NoShare, "no-share", false, "play every frame on every build, even before the builds can differ; slower, with the same results")
	flags.StringVar(&job.Out, "out", "", "the `DIR` for screenshots and states (default: this folder)")
	return command
}
