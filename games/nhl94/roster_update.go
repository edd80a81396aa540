package nhl94

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"romgraft/games/nhl94/dailyfaceoff"
	"romgraft/games/nhl94/nhlapi"
	"romgraft/games/nhl94/roster"
	"romgraft/games/nhl94/rosterreport"
	"romgraft/games/nhl94/team"
	"romgraft/games/nhl94/teamfile"
	"romgraft/games/nhl94/update"
	"romgraft/games/nhl94/web"
	"romgraft/internal/base/diag"
)

// Where lines come from, if not from a folder of saved pages.
const (
	LinesByIceTime      = "icetime"
	LinesByDailyFaceoff = "dailyfaceoff"
)

// RosterUpdateJob is `romgraft nhl94 roster update`.
type RosterUpdateJob struct {
	ROM, Dir                    string
	Season                      nhlapi.Season // 0 for today's
	Teams                       []string      // none for all
	Lines                       string
	API, StatsAPI, DailyFaceoff string
	Web                         web.Options
	DryRun                      bool
}

func defaultUpdateJob() RosterUpdateJob {
	return RosterUpdateJob{API: nhlapi.API, StatsAPI: nhlapi.StatsAPI, DailyFaceoff: dailyfaceoff.Host, Web: web.Defaults()}
}

// UpdateRosters brings a folder of team files up to the league's rosters. The report names the teams that were not updated.
func (a Jobs) UpdateRosters(ctx context.Context, job RosterUpdateJob) (*rosterreport.Update, error) {
	teams, err := a.romTeams(ctx, job.ROM)
	if err != nil {
		return nil, err
	}
	folder, err := teamfile.OpenOrEmpty(job.Dir)
	if err != nil {
		return nil, err
	}
	return a.updateRosters(ctx, job, teams, folder, func(files []*teamfile.File) error {
		if job.DryRun {
			return nil
		}
		var overrides []byte
		if folder.Overrides == nil {
			overrides = teamfile.ShippedOverrides
		}
		// Everything has been fetched and built by now, so the files are saved even after an interruption.
		return a.saveTeams(context.WithoutCancel(ctx), folder, files, overrides, job.ROM)
	})
}

// updateRosters fetches the league's rosters, and hands the team files that differ from the folder's to take.
func (a Jobs) updateRosters(ctx context.Context, job RosterUpdateJob, teams []team.Team, folder *teamfile.Folder,
	take func([]*teamfile.File) error,
) (*rosterreport.Update, error) {
	if job.Web.Cache == "" {
		home, err := os.UserCacheDir()
		job.Web.Cache = filepath.Join(home, "romgraft", "nhl")
		if err != nil {
			job.Web.Cache = filepath.Join(job.Dir, ".cache")
		}
	}
	notify := func(m *diag.Message) { a.Tell(m) }
	client := web.New(job.Web, notify)
	run := &update.Job{
		Season: cmp.Or(job.Season, nhlapi.SeasonAt(time.Now())), API: client.Service(job.API), Stats: client.Service(job.StatsAPI),
		ROM: teams, Folder: folder, Notify: notify, Progress: a.Progress,
	}
	if err := job.open(run, client); err != nil {
		return nil, err
	}
	outcomes, files, err := run.Run(ctx)
	if err != nil {
		return nil, diag.Place(err, diag.Pos{File: job.ROM})
	}
	result := &rosterreport.Update{Folder: job.Dir, Season: run.Season.String(), DryRun: job.DryRun, Teams: outcomes}
	if err := take(files); err != nil {
		return nil, err
	}
	result.Interrupted = ctx.Err() != nil && !result.Passed()
	if result.Interrupted {
		a.Tell(diag.Noticef("interrupted").Nextf("run the same command within the hour, and it goes on from what has been fetched"))
	} else if result.Passed() {
		client.Finish()
	}
	return result, nil
}

// open reads all the local inputs first, so that a mistake in them is found before any request is sent.
func (job RosterUpdateJob) open(run *update.Job, client *web.Client) (err error) {
	for _, text := range job.Teams {
		if code := teamfile.Code(text); slices.Contains(team.Codes(run.ROM), code) {
			run.Only = append(run.Only, code)
		} else {
			return roster.NoSuchTeam(job.ROM, text, team.Codes(run.ROM))
		}
	}
	run.Overrides, err = run.Folder.OverridesOrShipped()
	if err != nil {
		return err
	}
	switch job.Lines {
	case "", LinesByIceTime:
	case LinesByDailyFaceoff:
		site := client.Service(job.DailyFaceoff)
		run.Page = func(ctx context.Context, club string) (*dailyfaceoff.Page, error) {
			return dailyfaceoff.Fetch(ctx, site, club)
		}
	default:
		var pages map[string]*dailyfaceoff.Page
		pages, err = dailyfaceoff.Saved(job.Lines)
		run.Page = func(_ context.Context, club string) (*dailyfaceoff.Page, error) { return pages[club], nil }
	}
	return err
}
