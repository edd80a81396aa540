package cli

import (
	"context"

	"github.com/spf13/cobra"

	"romgraft/internal/front/jobs"
	"romgraft/internal/front/report"
	"romgraft/internal/verify/prove"
)

func (s *Shell) prove() *cobra.Command {
	var c jobs.Comparison
	command := s.Command(Help{"prove IMAGE [PROOF]...", "Compare old and new code over every input", "romgraft prove game.bin --pack my-pack"},
		1, unlimited, func(ctx context.Context, args []string) (report.Report, error) {
			c.Image = args[0]
			return s.Prove(ctx, c, args[1:])
		})
	comparisonFlags(command, &c)
	command.Flags().StringVar(&c.Require, "require", "tested", "the least `VERDICT` that passes: proved or tested")
	command.Flags().Float64Var(&c.Effort, "effort", prove.DefaultEffort, "give the solver about `SECONDS` of work for each proof")
	command.Flags().StringVar(&c.ProofReport, "report", "", "also write the report to `FILE`: .md or .html")
	command.Flags().BoolVar(&c.Mutate, "mutate", false, "also break each instruction of the mods in turn, and list the changes that no proof notices")
	return command
}

func (s *Shell) check() *cobra.Command {
	var job jobs.CheckJob
	command := s.Command(Help{"check IMAGE", "Try a pack's guards, builds, proofs and smoke runs on your own dump, for a report that is safe to share", "romgraft check game.bin --pack my-pack --report check.md"},
		1, 1, func(ctx context.Context, args []string) (report.Report, error) {
			job.Image = args[0]
			return s.Check(ctx, job)
		})
	gameFlags(command, &job.Game)
	emulatorFlag(command, &job.Emulator)
	command.Flags().StringArrayVar(&job.Set, "set", nil, "set a parameter, as `MOD.PARAM=V`, for a mod that needs a path")
	command.Flags().StringVar(&job.Report, "report", "", "also write the report to `FILE`: .md or .html")
	command.Flags().StringVar(&job.Out, "out", "", "keep the screenshots of failed runs in `DIR`; they are not part of the report")
	return command
}

func (s *Shell) call() *cobra.Command {
	var job jobs.CallJob
	var memory []string
	command := s.ImageCommand(Help{
		"call IMAGE WHERE --in REG=VALUES... --out REG", "Run one routine over a grid of inputs",
		"romgraft call game.bin 0xC408 --in d0=0..8 --out d0 --csv results.csv",
	}, 2, 2, func(ctx context.Context, game jobs.Game, args []string) (report.Report, error) {
		job.Game = game
		job.Where = args[0]
		job.Inputs = append(job.Inputs, memory...)
		return s.Call(ctx, job)
	})
	ModFlags(command, &job.Request)
	flags := command.Flags()
	flags.StringArrayVar(&job.Inputs, "in", nil, "give a register some values, as `REG=VALUES`: 7, or 1,2,5, or 0..40, or 0..1000:100; a float register takes 1.5 or 0..1:0.25")
	flags.StringArrayVar(&memory, "mem", nil, "the same for memory, as `PLACE:TYPE=VALUES`; PLACE is an address, a symbol or a0+0x23c")
	flags.StringSliceVar(&job.Outputs, "out", nil, "the results: `REGS`, or PLACE:TYPE, or FIRST-LAST:TYPE for each value in a range (default: v0 or d0)")
	flags.StringArrayVar(&job.Stubs, "stub", nil, "stand in for a routine that is called, as `ROUTINE=VALUES`")
	flags.StringSliceVar(&job.Exits, "exit", nil, "stop at these `PLACES`, and not only on return")
	flags.StringVar(&job.File, "file", "", "load the overlay at `PATH`; numbers in WHERE and --exit then count from its start")
	memoryFlags(command, &job.Memory)
	flags.StringVar(&job.CSV, "csv", "", "write the rows to `FILE`, and do not print them")
	return command
}

func memoryFlags(command *cobra.Command, memory *jobs.Memory) {
	command.Flags().StringVar(&memory.RAM, "ram", "", "take memory from a `DUMP` of main RAM, or a PCSX2 save state")
	command.Flags().StringVar(&memory.Base, "base", "", "the `ADDRESS` at which the overlay is loaded (default: where the dump has it)")
}
