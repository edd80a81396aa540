package nhl94

import (
	"context"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"romgraft/games/nhl94/nhlapi"
	"romgraft/internal/base/diag"
	"romgraft/internal/front/cli"
	"romgraft/internal/front/report"
)

func rosterCommand(s *cli.Shell) *cobra.Command {
	show := s.Command(cli.Help{
		Use:     "show ROM|DIR [TEAM]",
		Short:   "List players with their overall ratings, and lines",
		Example: "romgraft nhl94 roster show rosters EDM",
	},
		1, 2, func(ctx context.Context, args []string) (report.Report, error) {
			return Jobs{s.App}.ShowRosters(ctx, args[0], cli.Optional(args, 1, ""))
		})
	check := s.Command(cli.Help{
		Use:     "check DIR",
		Short:   "Hold team files to the game's limits and the line rules",
		Example: "romgraft nhl94 roster check rosters",
	},
		1, 1, func(_ context.Context, args []string) (report.Report, error) {
			return Jobs{s.App}.CheckRosters(args[0])
		})
	return cli.Parent(cli.Help{
		Use:     "roster",
		Short:   "Export, edit and update the teams, for the rosters mod",
		Example: "romgraft nhl94 roster update rom.bin rosters",
	},
		rosterUpdateCommand(s), rosterExportCommand(s), rosterImportCommand(s), show, check)
}

func rosterExportCommand(s *cli.Shell) *cobra.Command {
	var dir, csv string
	command := s.Command(cli.Help{
		Use:     "export ROM|DIR [-o DIR] [--csv FILE]",
		Short:   "Write a file for each team, or all players for a spreadsheet",
		Example: "romgraft nhl94 roster export rom.bin -o rosters\nromgraft nhl94 roster export rosters --csv players.csv",
	}, 1, 1, func(ctx context.Context, args []string) (report.Report, error) {
		return Jobs{s.App}.ExportRosters(ctx, args[0], dir, csv)
	})
	cli.OutputFlag(command, &dir, "write the team files into `DIR`")
	command.Flags().StringVar(&csv, "csv", "", "write all players to `FILE`")
	return command
}

func rosterImportCommand(s *cli.Shell) *cobra.Command {
	var dryRun bool
	command := s.Command(cli.Help{
		Use:     "import FILE DIR",
		Short:   "Take a spreadsheet's players back into team files",
		Example: "romgraft nhl94 roster import players.csv rosters",
	},
		2, 2, func(ctx context.Context, args []string) (report.Report, error) {
			return Jobs{s.App}.ImportRosters(ctx, args[0], args[1], dryRun)
		})
	command.Flags().BoolVar(&dryRun, "dry-run", false, "say what would change, and write nothing")
	return command
}

func rosterUpdateCommand(s *cli.Shell) *cobra.Command {
	const mostRetries = 20
	job := defaultUpdateJob()
	command := s.Command(cli.Help{
		Use:     "update ROM DIR",
		Short:   "Rebuild team files from the NHL's rosters and statistics",
		Example: "romgraft nhl94 roster update rom.bin rosters\nromgraft nhl94 roster update rom.bin rosters --team BOS,MTL --lines dailyfaceoff --dry-run",
	}, 2, 2, func(ctx context.Context, args []string) (report.Report, error) {
		job.ROM, job.Dir = args[0], args[1]
		return Jobs{s.App}.UpdateRosters(ctx, job)
	})
	flags := command.Flags()
	flags.Var(&cli.ParsedFlag{Kind: "SEASON", Parse: func(text string) (err error) {
		job.Season, err = nhlapi.ParseSeason(text)
		return err
	}}, "season", "such as 20262027 (default: the present one, and from July the next)")
	flags.StringSliceVar(&job.Teams, "team", nil, "only these `TEAMS`, repeated or with commas")
	flags.StringVar(&job.Lines, "lines", LinesByIceTime, "the `SOURCE` of lines: icetime, dailyfaceoff, or a folder of pages saved from that site")
	flags.BoolVar(&job.DryRun, "dry-run", false, "say what would change, and write no team file")
	addressFlag(command, &job.API, "api", "the service for rosters")
	addressFlag(command, &job.StatsAPI, "stats-api", "the service for statistics")
	addressFlag(command, &job.DailyFaceoff, "dailyfaceoff", "the site for --lines dailyfaceoff")
	flags.Var(&cli.ParsedFlag{Kind: "N", Text: strconv.FormatFloat(job.Web.Rate, 'g', -1, 64), Parse: func(text string) (err error) {
		job.Web.Rate, err = aboveZero(text)
		return err
	}}, "rate", "requests a second")
	flags.Var(&cli.ParsedFlag{Kind: "SECONDS", Text: strconv.Itoa(int(job.Web.Timeout.Seconds())), Parse: func(text string) error {
		seconds, err := aboveZero(strings.TrimSuffix(text, "s"))
		job.Web.Timeout = time.Duration(seconds * float64(time.Second))
		return err
	}}, "timeout", "how long to wait for a reply")
	cli.RangeFlag(command, &job.Web.Retries, "retries", 0, mostRetries, "how often to ask again after a 429; other failures get at most 3")
	flags.StringVar(&job.Web.Cache, "cache", "", "keep replies in `DIR` (default: romgraft/nhl in the user's cache folder)")
	flags.BoolVar(&job.Web.Offline, "offline", false, "use the replies that were kept, and ask for none")
	flags.BoolVar(&job.Web.Refresh, "refresh", false, "ask for everything again, instead of going on with an unfinished run")
	return command
}

func aboveZero(text string) (float64, error) {
	const most = 1e6
	if n, err := strconv.ParseFloat(text, 64); err == nil && n > 0 && n <= most {
		return n, nil
	}
	return 0, diag.Errorf("it must be a number above 0, and at most %d", int(most))
}

func addressFlag(command *cobra.Command, into *string, name, usage string) {
	command.Flags().Var(&cli.ParsedFlag{Kind: "URL", Text: *into, Parse: func(text string) (err error) {
		*into, err = serviceAddress(text)
		return err
	}}, name, usage)
}

func serviceAddress(text string) (string, error) {
	if u, err := url.Parse(text); err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || strings.ContainsAny(text, "?#") {
		return "", diag.Errorf("it must start with http:// or https://, and have no query")
	}
	return strings.TrimRight(text, "/"), nil
}
