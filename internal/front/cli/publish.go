package cli

import (
	"context"

	"github.com/spf13/cobra"

	"romgraft/internal/front/jobs"
	"romgraft/internal/front/report"
	"romgraft/internal/verify/prove"
)

func (s *Shell) publish() *cobra.Command {
	var job jobs.PublishJob
	command := s.Command(Help{
		"publish IMAGE... --edition NAME=MOD,MOD... -o DIR", "Write a static site on which players mod their own dumps",
		"romgraft publish game.bin --pack my-pack --edition Hello=hello -o site",
	}, 1, unlimited, func(ctx context.Context, args []string) (report.Report, error) {
		job.Images = args
		return s.Publish(ctx, job)
	})
	gameFlags(command, &job.Game)
	OutputFlag(command, &job.Output, "write the site into the folder `DIR`")
	flags := command.Flags()
	flags.StringArrayVar(&job.Editions, "edition", nil, "offer some mods and bundles under a name, as `NAME=MOD,MOD`; repeat it for more editions")
	flags.StringArrayVar(&job.Abouts, "about", nil, "describe an edition, as `NAME=TEXT` (default: as the pack describes its one bundle or mod)")
	flags.StringArrayVar(&job.Set, "set", nil, "set a parameter in each edition that has the mod, or in one, as `[NAME:]MOD.PARAM=V`")
	flags.StringArrayVar(&job.Without, "without", nil, "drop mods from the bundles of each edition, or of one, as `[NAME:]MOD,MOD`")
	flags.StringArrayVar(&job.Experiments, "measure", nil, "show an experiment's figures for each edition, or for one, as `[NAME:]EXPERIMENT`")
	NumberFlag(command, &job.Repeats, "repeats", 1, "repeat each trial of the experiments this often (default: their own number)")
	flags.StringVar(&job.Title, "title", "", "the page's heading, as `TEXT` (default: the pack's about)")
	flags.StringVar(&job.Description, "description", "", "the `TEXT` under the heading")
	flags.BoolVar(&job.SkipProofs, "no-proofs", false, "run no proof; the page says so")
	flags.Float64Var(&job.Effort, "effort", prove.DefaultEffort, "give the solver about `SECONDS` of work for each proof")
	Require(command, "edition", "output")
	return command
}
