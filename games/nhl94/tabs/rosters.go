package tabs

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"sync"
	"time"

	"romgraft/games/nhl94/editor"
	"romgraft/games/nhl94/rosterreport"
	"romgraft/games/nhl94/season"
	"romgraft/games/nhl94/team"
	"romgraft/games/nhl94/teamfile"
	"romgraft/internal/base/diag"
	"romgraft/internal/front/jobs"
	"romgraft/internal/front/report"
	"romgraft/internal/front/ui"
	"romgraft/internal/mod/plan"
	"romgraft/internal/mod/play"
)

// Source holds the fields of the update's form. Those that are empty have the command's defaults.
type Source struct {
	Teams        []string `json:"teams"`
	Lines        string   `json:"lines"`
	Season       string   `json:"season"`
	API          string   `json:"api"`
	StatsAPI     string   `json:"stats_api"`
	DailyFaceoff string   `json:"dailyfaceoff"`
	Rate         string   `json:"rate"`
	Offline      bool     `json:"offline"`
	Refresh      bool     `json:"refresh"`
}

// Update asks for the league's rosters of today.
type Update struct {
	Source
	Image  string
	ROM    []team.Team
	Folder *teamfile.Folder
}

// Updater fetches an update, and returns the team files that it would write.
type Updater func(context.Context, *jobs.App, Update) (*rosterreport.Update, []*teamfile.File, error)

// rosters answers the editor's requests. The edits are on disk, so it holds only what is slow to make again.
type rosters struct {
	update Updater

	mutex    sync.Mutex // one request at a time reads and writes the edits
	dump     dump
	proposal *editor.Proposal // of the last preview
	previews int              // counts them, so that a page cannot accept the preview of another
}

// dump is what the editor needs of the open game.
type dump struct {
	game     jobs.Game
	modified time.Time
	name     string
	teams    []team.Team
	room     int
	target   *plan.Target // with its image closed
}

type rosterRequest struct {
	ui.Choice
	Dir     string      `json:"dir"` // empty for the game's own
	Edit    editor.Edit `json:"edit"`
	Mine    bool        `json:"mine"`
	Source  Source      `json:"source"`
	Preview int         `json:"preview"`
}

type rosterReply struct {
	*editor.View
	Refused diag.List `json:"refused"` // why the request has changed nothing
}

// action is one request's work on the edits. An error leaves the editor usable.
type action func(context.Context, *jobs.App, *editor.Session, rosterRequest) error

func (r *rosters) routes() map[string]ui.Route {
	routes := map[string]ui.Route{"preview": ui.Streamed(r.preview)}
	for name, act := range map[string]action{
		"view": func(context.Context, *jobs.App, *editor.Session, rosterRequest) error { return nil },
		"edit": func(ctx context.Context, _ *jobs.App, s *editor.Session, in rosterRequest) error {
			return s.Do(ctx, in.Edit)
		},
		"undo": func(ctx context.Context, _ *jobs.App, s *editor.Session, _ rosterRequest) error { return s.Undo(ctx) },
		"redo": func(ctx context.Context, _ *jobs.App, s *editor.Session, _ rosterRequest) error { return s.Redo(ctx) },
		"discard": func(ctx context.Context, _ *jobs.App, s *editor.Session, _ rosterRequest) error {
			return s.Discard(ctx)
		},
		"settle": func(ctx context.Context, _ *jobs.App, s *editor.Session, in rosterRequest) error {
			return s.Settle(ctx, in.Mine)
		},
		"save":   archiving(save),
		"accept": archiving(r.accept),
	} {
		routes[name] = ui.JSON(r.answer(act))
	}
	return routes
}

func (r *rosters) answer(act action) func(context.Context, *jobs.App, rosterRequest) (rosterReply, error) {
	return func(ctx context.Context, app *jobs.App, in rosterRequest) (rosterReply, error) {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		ctx = context.WithoutCancel(ctx) // An edit counts even if the page is closed at once.
		s, err := r.open(ctx, app, in)
		if err != nil {
			return rosterReply{}, err
		}
		refused := act(ctx, app, s, in)
		if refused != nil { // The page must not show an edit that could not be stored.
			if s, err = r.open(ctx, app, in); err != nil {
				return rosterReply{}, diag.Join(refused, err)
			}
		}
		view := s.View()
		view.Messages = ui.ForPage(append(r.dump.packsTeams(in), view.Messages...))
		for i, t := range view.Teams {
			view.Teams[i].Unreadable = ui.ForPage(t.Unreadable)
		}
		return rosterReply{view, ui.ForPage(diag.From(refused))}, nil
	}
}

// open returns the user's work on a game and a folder. The caller holds the mutex.
func (r *rosters) open(ctx context.Context, app *jobs.App, in rosterRequest) (*editor.Session, error) {
	if err := r.readDump(ctx, app, in.Game()); err != nil {
		return nil, err
	}
	dir := cmp.Or(ui.Absolute(in.Dir), dataPath("rosters", r.dump.name))
	journal := dataPath("edits", fmt.Sprintf("%s-%.6x.json", r.dump.name, sha256.Sum256([]byte(dir))))
	return editor.Open(editor.Workspace{ROM: r.dump.teams, Room: r.dump.room, Dir: dir, Journal: journal})
}

func (r *rosters) readDump(ctx context.Context, app *jobs.App, game jobs.Game) error {
	info, err := os.Stat(game.Image)
	if err != nil {
		return diag.File("read", game.Image, err)
	}
	if r.dump.game == game && r.dump.modified.Equal(info.ModTime()) {
		return nil
	}
	target, err := app.OpenTarget(ctx, game)
	if err != nil {
		return err
	}
	defer target.Image.Close()
	teams, err := team.Read(target.Image.ROM)
	if err != nil {
		return err
	}
	main, err := target.Image.Space("")
	if err != nil {
		return err
	}
	r.dump = dump{game, info.ModTime(), play.GameName(target.Image.ROM), teams, target.Room(main).Largest, target}
	return nil
}

// packsTeams warns if the chosen mods bring team files of their own, since a build has only one folder of them.
func (d dump) packsTeams(in rosterRequest) (warnings diag.List) {
	mods, _ := d.target.Pack.Select(d.target.Release, d.target.Exact, in.Request()) // The Mods tab shows the messages.
	for _, mod := range mods {
		if dir := mod.Values["dir"]; mod.Name == "rosters" && dir.Text != "" && !dir.FromUser {
			warnings.Add(diag.Warnf("the chosen mods bring their own teams, which are not these; saving puts these in their place").
				Nextf("to edit theirs, choose the pack's folder %s as “Folder of team files”", dir.Text))
		}
	}
	return warnings
}

func save(ctx context.Context, app *jobs.App, s *editor.Session, _ rosterRequest) error {
	return s.Save(ctx, app.NewOutputs())
}

// archiving keeps the league's names before and after an action that writes team files, since a season may be played with either.
func archiving(write action) action {
	keep := func(ctx context.Context, s *editor.Session) error {
		if league, err := season.NewLeague(s.SavedTeams()); err == nil { // Otherwise these teams cannot play a season.
			return archive().Keep(ctx, league)
		}
		return nil
	}
	return func(ctx context.Context, app *jobs.App, s *editor.Session, in rosterRequest) error {
		if err := keep(ctx, s); err != nil {
			return err
		}
		if err := write(ctx, app, s, in); err != nil {
			return err
		}
		return keep(ctx, s)
	}
}

// updatePreview is an update that waits to be accepted.
type updatePreview struct {
	*rosterreport.Update
	Preview int `json:"preview"`
}

func (r *rosters) preview(ctx context.Context, app *jobs.App, in rosterRequest) (report.Report, error) {
	u, err := r.startUpdate(ctx, app, in)
	if err != nil {
		return nil, err
	}
	result, files, err := r.update(ctx, app, u) // This takes a while, during which the editor goes on answering.
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.proposal = &editor.Proposal{From: u.Folder, Files: files}
	r.previews++
	return updatePreview{result, r.previews}, nil
}

func (r *rosters) startUpdate(ctx context.Context, app *jobs.App, in rosterRequest) (Update, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	s, err := r.open(ctx, app, in)
	if err != nil {
		return Update{}, err
	}
	folder, err := s.Folder()
	return Update{in.Source, in.Game().Image, s.ROM, folder}, err
}

func (r *rosters) accept(ctx context.Context, app *jobs.App, s *editor.Session, in rosterRequest) error {
	if r.proposal == nil || in.Preview != r.previews {
		return diag.Errorf("another update has been previewed since this one, so nothing was written").Nextf("preview the update again")
	}
	return s.Accept(ctx, app.NewOutputs(), *r.proposal)
}
