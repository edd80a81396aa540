package nhl94

import (
	"context"

	"romgraft/games/nhl94/nhlapi"
	"romgraft/games/nhl94/rosterreport"
	"romgraft/games/nhl94/tabs"
	"romgraft/games/nhl94/teamfile"
	"romgraft/internal/base/diag"
	"romgraft/internal/front/jobs"
	"romgraft/internal/front/ui"
)

var _ ui.TabAdder = Game{}

// Tabs returns the roster editor and the season's tables.
func (Game) Tabs() []ui.Tab { return tabs.New(previewUpdate) }

// previewUpdate runs `romgraft nhl94 roster update` for the page, and writes nothing.
func previewUpdate(ctx context.Context, app *jobs.App, u tabs.Update) (result *rosterreport.Update, files []*teamfile.File, err error) {
	job := defaultUpdateJob()
	job.ROM, job.Dir, job.Teams, job.Lines, job.DryRun = u.Image, u.Folder.Dir, u.Teams, u.Lines, true
	job.Web.Offline, job.Web.Refresh = u.Offline, u.Refresh
	var problems diag.List
	read := func(label, text string, parse func(string) error) {
		if text == "" {
			return
		}
		if err := parse(text); err != nil {
			problems.Add(diag.Errorf("“%s” cannot be %q: %s", label, text, diag.From(err)[0].Text).Nextf("correct it, or empty it for the usual one"))
		}
	}
	address := func(into *string) func(string) error {
		return func(text string) (err error) {
			*into, err = serviceAddress(text)
			return err
		}
	}
	read("Address for rosters", u.API, address(&job.API))
	read("Address for statistics", u.StatsAPI, address(&job.StatsAPI))
	read("Address of DailyFaceoff", u.DailyFaceoff, address(&job.DailyFaceoff))
	read("Season", u.Season, func(text string) (err error) {
		job.Season, err = nhlapi.ParseSeason(text)
		return err
	})
	read("Requests a second", u.Rate, func(text string) (err error) {
		job.Web.Rate, err = aboveZero(text)
		return err
	})
	if problems != nil {
		return nil, nil, problems
	}
	result, err = Jobs{app}.updateRosters(ctx, job, u.ROM, u.Folder, func(made []*teamfile.File) error {
		files = made
		return nil
	})
	return result, files, err
}
