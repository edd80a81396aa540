package cli

import (
	"context"

	"github.com/spf13/cobra"

	"romgraft/internal/report"
)

func (s *shell) patch() *cobra.Command {
	var output string
	create := s.command(help{"create OLD NEW -o FILE", "Write the patch from one file to another", "romgraft patch create game.bin new.bin -o new.bps"},
		2, 2, func(ctx context.Context, args []string) (report.Report, error) {
			return s.CreatePatch(ctx, args[0], args[1], output)
		})
	outputFlag(create, &output, "the patch `FILE`: .bps, .ips or .xdelta")
	apply := s.command(help{"apply IMAGE FILE... -o OUT", "Apply patches, in order", "romgraft patch apply game.bin new.bps -o new.bin"},
		2, many, func(ctx context.Context, args []string) (report.Report, error) {
			return s.ApplyPatches(ctx, args[0], args[1:], output)
		})
	outputFlag(apply, &output, "write the result to `OUT`")
	require(create, "output")
	require(apply, "output")
	info := s.command(help{"info FILE", "Show what a patch says about itself", "romgraft patch info new.bps"},
		1, 1, func(_ context.Context, args []string) (report.Report, error) { return s.PatchInfo(args[0]) })
	return parent(help{"patch", "Create, apply and inspect patch files", "romgraft patch apply game.bin new.bps -o new.bin"}, create, apply, info)
}
