package cli

import (
	"context"

	"github.com/spf13/cobra"

	"romgraft/internal/app"
	"romgraft/internal/report"
)

func (s *shell) measure() *cobra.Command {
	job, replay := app.MeasureJob{Seed: 1}, 0
	command := s.command(help{
		"measure IMAGE EXPERIMENT", "Run an experiment's bots on the base and on each modded build",
		"romgraft measure rink.bin blue-line-shots --repeats 10 --sweep blue-line.blp=12,15,25 --csv shots.csv",
	}, 2, 2, func(ctx context.Context, args []string) (report.Report, error) {
		if job.Image, job.Experiment = args[0], args[1]; replay > 0 {
			return s.Replay(ctx, job, replay)
		}
		return s.Measure(ctx, job)
	})
	comparisonFlags(command, &job.Comparison)
	consoleFlags(command, &job.Console)
	number(command, &job.Repeats, "repeats", 1, "repeats of each combination (default: the experiment's)")
	number(command, &job.MaxFrames, "max-frames", 1, "frames after which a trial counts as hung (default: the experiment's)")
	number(command, &job.Workers, "jobs", 1, "trials to run at once (default: one for each core)")
	number(command, &job.Seed, "seed", 0, "what the trials' seeds are made from")
	number(command, &replay, "replay", 1, "run only this trial, and save its last picture on each build")
	flags := command.Flags()
	flags.StringVar(&job.Sweep, "sweep", "", "make a build for each value, as `MOD.PARAM=A,B,C`")
	flags.StringVar(&job.States, "states", "", "start from the states in `DIR`, in place of the experiment's setup")
	flags.StringSliceVar(&job.By, "by", nil, "break the results down by these `NAMES`: factors, state, or fields of recorded events")
	flags.StringVar(&job.CSV, "csv", "", "write a row for each trial and build to `FILE`")
	flags.StringVar(&job.Events, "events", "", "write the recorded events to `FILE`, as CSV")
	flags.StringVar(&job.Out, "out", "", "the `DIR` for screenshots and states (default: this folder)")
	return command
}

func (s *shell) run() *cobra.Command {
	job, frames := app.RunJob{Seed: 1}, -1
	command := s.command(help{
		"run ROM [--frames N] [--script F.lua]", "Run a Mega Drive ROM on the headless console",
		"romgraft run game.bin --frames 600 --screenshot title.png\nromgraft run game.bin --script bot.lua --out shots",
	}, 1, 1, func(ctx context.Context, args []string) (report.Report, error) {
		if job.Image = args[0]; frames >= 0 {
			job.Frames = &frames
		}
		if s.asJSON {
			s.Stdout = nil // what the script prints becomes part of the report
		}
		return s.Run(ctx, job)
	})
	gameFlags(command, &job.Game)
	modFlags(command, &job.Request)
	consoleFlags(command, &job.Console)
	number(command, &frames, "frames", 0, "stop after this many frames (default: when the script returns; without one, 600)")
	number(command, &job.Seed, "seed", 0, "the seed of math.random")
	flags := command.Flags()
	flags.StringVar(&job.Script, "script", "", "drive the console with the Lua `FILE`")
	flags.StringVar(&job.State, "state", "", "start from the state in `FILE`")
	flags.StringVar(&job.SRAM, "sram", "", "keep battery RAM in `FILE`: read at the start if it is there, and written at the end")
	flags.StringVar(&job.Screenshot, "screenshot", "", "save the last frame to the PNG `FILE`")
	flags.StringVar(&job.Out, "out", "", "the `DIR` for the script's screenshots and states (default: this folder)")
	return command
}

func (s *shell) standIn() *cobra.Command {
	var output string
	command := s.command(help{"standin NAME -o FILE", "Write a stand-in game: nhl94-retail, lmast-pal or lmast-jp", "romgraft standin nhl94-retail -o rink.bin"},
		1, 1, func(ctx context.Context, args []string) (report.Report, error) {
			return s.StandIn(ctx, args[0], output)
		})
	outputFlag(command, &output, "write it to `FILE`")
	require(command, "output")
	return command
}

func (s *shell) prove() *cobra.Command {
	var c app.Comparison
	command := s.command(help{"prove IMAGE [PROOF]...", "Compare old and new code over every input", "romgraft prove game.iso\nromgraft prove game.iso injury-lines --set injury-lines.two_months=3000"},
		1, many, func(ctx context.Context, args []string) (report.Report, error) {
			c.Image = args[0]
			return s.Prove(ctx, c, args[1:])
		})
	comparisonFlags(command, &c)
	return command
}

func (s *shell) call() *cobra.Command {
	var job app.CallJob
	var memory []string
	command := s.reader(help{
		"call IMAGE WHERE --in REG=VALUES... --out REG", "Run one routine over a grid of inputs",
		"romgraft call game.iso calcKegav --in a0=0..8 --stub fcEuroRand_Get0toI=0,1 --out v0\n" +
			"romgraft call game.iso 0x219f90 --mem a0+8:u8=20,35 --mem a0+0x23c:u16=0..1000:250 --csv chance.csv",
	}, 2, 2, func(ctx context.Context, game app.Game, args []string) (report.Report, error) {
		job.Game, job.Where, job.Inputs = game, args[0], append(job.Inputs, memory...)
		return s.Call(ctx, job)
	})
	modFlags(command, &job.Request)
	flags := command.Flags()
	flags.StringArrayVar(&job.Inputs, "in", nil, "give a register some values, as `REG=VALUES`: 7, or 1,2,5, or 0..40, or 0..1000:100")
	flags.StringArrayVar(&memory, "mem", nil, "the same for memory, as `PLACE:TYPE=VALUES`; PLACE is an address, a symbol or a0+0x23c")
	flags.StringSliceVar(&job.Outputs, "out", nil, "the results: `REGS`, or PLACE:TYPE (default: v0 or d0)")
	flags.StringArrayVar(&job.Stubs, "stub", nil, "stand in for a routine that is called, as `ROUTINE=VALUES`")
	flags.StringSliceVar(&job.Exits, "exit", nil, "stop at these `PLACES`, and not only on return")
	flags.StringVar(&job.RAM, "ram", "", "take memory from a `DUMP` of main RAM, or a PCSX2 save state")
	flags.StringVar(&job.CSV, "csv", "", "write the rows to `FILE`, and do not print them")
	return command
}
