package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"romgraft/internal/app"
	"romgraft/internal/diag"
	"romgraft/internal/report"
)

// optional returns argument i, or a fallback.
func optional(args []string, i int, fallback string) string {
	if i < len(args) {
		return args[i]
	}
	return fallback
}

func (s *shell) demo() *cobra.Command {
	return s.command(help{"demo [DIR]", "Build and measure a mod on the stand-in rink", "romgraft demo"},
		0, 1, func(ctx context.Context, args []string) (report.Report, error) {
			return s.Demo(ctx, optional(args, 0, "romgraft-demo"))
		})
}

func (s *shell) info() *cobra.Command {
	var game app.Game
	command := s.command(help{"info IMAGE", "Show an image's hashes and header, and the packs that fit it", "romgraft info game.bin"},
		1, 1, func(ctx context.Context, args []string) (report.Report, error) {
			game.Image = args[0]
			return s.Info(ctx, game)
		})
	command.Flags().StringVar(&game.Pack, "pack", "", "also try the pack in this `FOLDER`")
	return command
}

func (s *shell) mods() *cobra.Command {
	var name string
	command := s.command(help{"mods [PACK]", "List a pack's mods, bundles, parameters and evidence", "romgraft mods nhl94"},
		0, 1, func(_ context.Context, args []string) (report.Report, error) { return s.Mods(optional(args, 0, name)) })
	command.Flags().StringVar(&name, "pack", "", "the `PACK`, as other commands name it")
	return command
}

func (s *shell) newPack() *cobra.Command {
	return s.command(help{"new DIR IMAGE", "Start a pack for an image", "romgraft new my-pack game.bin"},
		2, 2, func(ctx context.Context, args []string) (report.Report, error) { return s.New(ctx, args[0], args[1]) })
}

func (s *shell) build() *cobra.Command {
	var job app.BuildJob
	var watch bool
	command := s.command(help{
		"build IMAGE --mod M... [WORD]... [-o OUT] [--patch FILE]...", "Graft mods onto an image",
		"romgraft build nhl94.bin --mod blue-line --set blue-line.blp=12 -o new.bin --patch new.bps\nromgraft build nhl94.bin --mod gameplay nosel r=24 blp=12\nromgraft build game.bin --pack my-pack --mod hello --dry-run",
	}, 1, many, func(ctx context.Context, args []string) (report.Report, error) {
		job.Image, job.Words = args[0], args[1:]
		if watch {
			return nil, s.Watch(ctx, job, func(built *report.Build, err error) {
				if err == nil {
					err = report.Write(os.Stdout, built, s.asJSON)
				}
				if err != nil {
					fmt.Fprintln(os.Stderr, diag.From(err))
				}
				fmt.Fprintln(os.Stderr, "watching for changes; Ctrl-C ends it")
			})
		}
		return s.Build(ctx, job)
	})
	gameFlags(command, &job.Game)
	modFlags(command, &job.Request)
	outputFlag(command, &job.Output, "write the new image to `OUT` (default, without --patch: NAME-modded beside the image)")
	command.Flags().StringArrayVar(&job.Patches, "patch", nil, "write a patch `FILE`: .bps, .ips, .ups, .xdelta or .pnach")
	command.Flags().StringVar(&job.Symbols, "symbols", "", "write the names of addresses to `FILE`: .sym for PCSX2, .cmd for MAME, and otherwise as nm lists them")
	command.Flags().StringVar(&job.Listing, "listing", "", "write each source line with its address and bytes to `FILE`")
	command.Flags().BoolVar(&watch, "watch", false, "build again whenever a file of the pack, or the image, changes")
	command.Flags().BoolVar(&job.DryRun, "dry-run", false, "list every edit, and write nothing")
	return command
}
