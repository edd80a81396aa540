package cli

import (
	"context"

	"github.com/spf13/cobra"

	"romgraft/internal/format/patch"
	"romgraft/internal/front/report"
	"romgraft/internal/image/patcher"
)

func (s *Shell) patch() *cobra.Command {
	info := s.Command(Help{"info FILE", "Show what a patch says about itself, or check a pnach", "romgraft patch info new.bps"},
		1, 1, func(ctx context.Context, args []string) (report.Report, error) { return s.PatchInfo(ctx, args[0]) })
	return Parent(Help{"patch", "Create, apply and inspect patch files", "romgraft patch apply game.bin new.bps -o new.bin"},
		s.patchCreate(), s.patchApply(), info)
}

func (s *Shell) patchCreate() *cobra.Command {
	var job patcher.CreateRequest
	command := s.Command(Help{"create OLD NEW -o FILE", "Write the patch from one file to another", "romgraft patch create game.bin new.bin -o new.bps"},
		2, 2, func(ctx context.Context, args []string) (report.Report, error) {
			job.Old, job.New = args[0], args[1]
			return s.CreatePatch(ctx, job)
		})
	OutputFlag(command, &job.Output, "the patch `FILE`: "+patch.CreateExtensions())
	formFlag(command, &job.Form, "compare the files in this `FORM`")
	Require(command, "output")
	return command
}

func (s *Shell) patchApply() *cobra.Command {
	var job patcher.ApplyRequest
	command := s.Command(Help{
		"apply IMAGE FILE... [-o OUT]", "Apply " + patch.ApplyNames() + " patches, in order",
		"romgraft patch apply game.bin new.bps -o new.bin\nromgraft patch apply game.zip teams.ips rules.ips --fix-checksum -o new.bin",
	}, 2, unlimited, func(ctx context.Context, args []string) (report.Report, error) {
		job.Image, job.Patches = args[0], args[1:]
		return s.ApplyPatches(ctx, job)
	})
	OutputFlag(command, &job.Output, "write the result to `OUT` (default: beside the image, as NAME-patched)")
	formFlag(command, &job.Form, "patch the image in this `FORM`")
	command.Flags().BoolVar(&job.Merge, "merge", false, "apply each patch to the image itself, and combine their changes")
	command.Flags().BoolVar(&job.FixChecksum, "fix-checksum", false, "correct the checksum in a Mega Drive ROM's header afterwards")
	return command
}

func formFlag(command *cobra.Command, into *patcher.Form, usage string) {
	*into = patcher.AutoForm
	command.Flags().Var(&ParsedFlag{Kind: "FORM", Text: string(*into), Parse: func(text string) (err error) {
		*into, err = patcher.ParseForm(text)
		return err
	}}, "form", usage+": auto, stored (the file's own bytes), plain, smd, swapped or headered")
}
