// Package update makes team files from the league's rosters of today.
package update

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"romgraft/games/nhl94/dailyfaceoff"
	"romgraft/games/nhl94/lineup"
	"romgraft/games/nhl94/nhlapi"
	"romgraft/games/nhl94/rating"
	"romgraft/games/nhl94/rosterreport"
	"romgraft/games/nhl94/team"
	"romgraft/games/nhl94/teamfile"
	"romgraft/games/nhl94/web"
	"romgraft/internal/base/diag"
)

// Job is one update. It returns the new files, and writes nothing itself.
type Job struct {
	ROM       []team.Team
	Folder    *teamfile.Folder
	Overrides *teamfile.Overrides
	Only      []string // teams of the ROM; none means all
	Season    nhlapi.Season

	API, Stats *web.Service
	// Page returns a club's published lines, or nil if there are none. Without it, lines come from ice time.
	Page func(ctx context.Context, club string) (*dailyfaceoff.Page, error)

	Notify   func(*diag.Message)
	Progress func(label string, total int64) (step func(int64), done func())
}

// teamUpdate holds one team's state during the job.
type teamUpdate struct {
	*rosterreport.Outcome
	before  *teamfile.File // its file, or else the ROM's team
	hasFile bool
	club    string
	players []nhlapi.Player
	page    *dailyfaceoff.Page
	// candidates are the players with the overrides applied, and so with the user's trades.
	candidates []*lineup.Candidate
}

// Run returns what became of each team, and the files that differ from the folder's. A team that fails does not stop
// the others. After an interruption there are no files.
func (j *Job) Run(ctx context.Context) (outcomes []rosterreport.Outcome, files []*teamfile.File, err error) {
	if err := rating.CheckScale(j.ROM); err != nil {
		return nil, nil, err
	}
	outcomes, queue := j.choose()
	if len(queue) == 0 {
		return outcomes, nil, nil
	}
	league, fetched := j.fetch(ctx, queue)
	if ctx.Err() != nil {
		for _, w := range queue {
			w.Status = rosterreport.Failed
			w.Reason = cmp.Or(w.Reason, "interrupted")
		}
		return outcomes, nil, nil
	}
	if len(fetched) == 0 {
		return outcomes, nil, nil
	}
	j.settleTrades(fetched, league)
	rater := j.newRater(fetched, league)
	rater.shareOut(fetched)
	for _, w := range fetched {
		f, err := j.build(w, rater)
		switch {
		case err != nil:
			j.fail(err, w)
		case w.hasFile && bytes.Equal(f.JSON(), w.before.JSON()):
			w.Status = rosterreport.Unchanged
		default:
			w.Status = rosterreport.Updated
			w.Changes = teamfile.Changes(w.before, f)
			files = append(files, f)
		}
	}
	rater.finish()
	return outcomes, files, nil
}

// choose gives every team that is asked for an outcome, and queues those that are to be fetched.
func (j *Job) choose() (outcomes []rosterreport.Outcome, queue []*teamUpdate) {
	outcomes = make([]rosterreport.Outcome, 0, len(j.ROM)) // The queue points into this slice, so it must never be reallocated.
	for _, t := range j.ROM {
		if len(j.Only) > 0 && !slices.Contains(j.Only, t.Code) {
			continue
		}
		outcomes = append(outcomes, rosterreport.Outcome{Team: t.Code})
		w := &teamUpdate{Outcome: &outcomes[len(outcomes)-1], before: j.Folder.Find(t.Code)}
		w.hasFile = w.before != nil
		if !w.hasFile {
			w.before = teamfile.From(t)
		}
		club, inLeague := team.ClubOf(cmp.Or(w.before.Club, t.Code))
		switch err := j.Folder.Unreadable(t.Code); {
		case err != nil: // The file may be the user's own work with a mistake in it, so it is not replaced.
			j.fail(err, w)
		case w.before.Manual:
			w.Status = rosterreport.Manual
		case !inLeague:
			w.Status = rosterreport.NoClub
		default:
			w.club = club.Code
			queue = append(queue, w)
		}
	}
	return outcomes, queue
}

func (j *Job) fail(err error, teams ...*teamUpdate) {
	for _, w := range teams {
		w.Status = rosterreport.Failed
		w.Reason = diag.From(err)[0].Text
	}
	for _, m := range diag.From(err) {
		j.Notify(m)
	}
}

// fetch returns the statistics, and the teams for which everything came.
func (j *Job) fetch(ctx context.Context, queue []*teamUpdate) (league nhlapi.League, fetched []*teamUpdate) {
	step, done := j.Progress("fetching", int64(nhlapi.StatsSteps+len(queue)))
	defer done()
	steps := 0
	league, err := nhlapi.Statistics{Service: j.Stats, Notify: j.Notify, Step: func() {
		steps++
		if steps <= nhlapi.StatsSteps { // a season that has not begun adds some
			step(1)
		}
	}}.League(ctx, j.Season)
	if err != nil {
		if ctx.Err() == nil { // Without statistics, every team would get wrong ratings and lines.
			j.fail(err, queue...)
		}
		return nil, nil
	}
	for _, w := range queue {
		w.players, err = nhlapi.Club(ctx, j.API, w.club, j.Season)
		if err == nil && j.Page != nil {
			w.page, err = j.Page(ctx, w.club)
		}
		if ctx.Err() != nil {
			break
		}
		step(1)
		if err != nil {
			j.fail(err, w)
		} else {
			fetched = append(fetched, w)
		}
	}
	return league, fetched
}

// settleTrades gives a player whom two clubs list to one of them. A roster has priority over a list of prospects, and
// after that the club of his last game wins.
func (j *Job) settleTrades(fetched []*teamUpdate, league nhlapi.League) {
	type claim struct {
		club     string
		prospect bool
	}
	owners := map[int]claim{}
	for _, w := range fetched {
		for _, p := range w.players {
			owner, claimed := owners[p.ID]
			known := league[p.ID]
			latest := known != nil && slices.Index(known.Teams, w.club) == 0
			if !claimed || owner.prospect && !p.Prospect || owner.prospect == p.Prospect && latest {
				owners[p.ID] = claim{w.club, p.Prospect}
			}
		}
	}
	for _, w := range fetched {
		w.players = slices.DeleteFunc(w.players, func(p nhlapi.Player) bool {
			owner := owners[p.ID].club
			if owner != w.club && !p.Prospect {
				j.Notify(diag.Warnf("%s is on the rosters of both %s and %s, and was put on %s", p.Names[0], w.club, owner, owner).
					Nextf("update again when the trade has gone through"))
			}
			return owner != w.club
		})
	}
}
