package tabs

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"

	"romgraft/games/nhl94/season"
	"romgraft/games/nhl94/seasonreport"
	"romgraft/games/nhl94/team"
	"romgraft/games/nhl94/teamfile"
	"romgraft/internal/base/diag"
	"romgraft/internal/front/jobs"
	"romgraft/internal/front/ui"
	"romgraft/internal/image/filekind"
	"romgraft/internal/mod/play"
)

type seasonRequest struct {
	ui.Choice
	Save string `json:"save"` // empty for the one that Play keeps for this game
}

type seasonReply struct {
	Save   string               `json:"save"`
	Season *seasonreport.Season `json:"season"` // nil if none has begun
	// BuiltIn is set if the open game has the mod already, so that it must not be chosen again.
	BuiltIn bool `json:"built_in"`
	// Moves is set if the chosen mods have other players than the season. It says what carrying the season over would do.
	Moves    *seasonreport.Moves `json:"moves"`
	Messages diag.List           `json:"messages"`

	carried []byte // the save file for the chosen mods' players
}

// leagues are those that a season of the open game may have been played with.
type leagues struct {
	dump, built *season.League // built is nil if the chosen mods cannot be built
	dir         string         // of the built league's team files, if it has any
}

func showSeason(ctx context.Context, app *jobs.App, in seasonRequest) (*seasonReply, error) {
	target, err := app.OpenTarget(ctx, in.Game())
	if err != nil {
		return nil, err
	}
	defer target.Image.Close()
	reply := &seasonReply{Save: cmp.Or(ui.Absolute(in.Save), play.DefaultSave(jobs.SaveFolder(), target.Image.ROM))}
	reply.BuiltIn = season.IsBuiltInto(target.Image.ROM)
	if _, err := os.Stat(filepath.Dir(reply.Save)); err != nil && in.Save != "" {
		return nil, diag.Errorf("the folder of the save %s is not there, so the season cannot be read", reply.Save).
			Nextf("put the folder back, or choose the save as “Read another save file”")
	}
	if season.NotBegun(reply.Save) {
		return reply, nil
	}
	file, err := season.Open(reply.Save)
	if err != nil {
		return nil, err
	}
	var known leagues
	known.dump, _ = season.ReadLeague(target.Image.ROM)                       // Its teams may be fit for a season only with the mods.
	if built, err := target.Make(ctx, in.Request(), io.Discard); err == nil { // The Mods tab shows the error.
		known.built, _ = season.ReadLeague(built.ROM())
		known.dir = built.Params()["rosters.dir"].Text
	}
	league := known.of(file.Save)
	if league == nil {
		return nil, diag.Errorf("the season in %s was played with other players than this game has", reply.Save).
			Nextf("open the game that it was played with, or choose its rosters under “Mods”")
	}
	reply.Season = season.Summary(file.Save, league)
	reply.Season.StandIn = target.Release.StandIn
	if !file.SumHolds() {
		reply.Messages.Add(diag.Warnf("the game's checksum in this file is wrong; with the mod season the game keeps the season, and wipes its own records"))
	}
	if file.Cut {
		reply.Messages.Add(diag.Noticef("the file was cut off while it was being saved; this is the season that the game will go on with"))
	}
	if known.built != nil && league != known.built {
		migrated, moves, err := season.Migrate(file.Save, league.Renamed(newNames(league, known.dir)), known.built)
		reply.Messages.Add(err)
		if err == nil {
			reply.Moves, reply.carried = &moves, file.With(migrated)
		}
	}
	reply.Messages = ui.ForPage(reply.Messages)
	return reply, nil
}

// of returns the league that a save was played with, or nil.
func (l leagues) of(save *season.Save) *season.League {
	fits := func(league *season.League) bool { return league != nil && save.Fits(league) == nil }
	candidates := []*season.League{l.built, l.dump}
	if i := slices.IndexFunc(candidates, fits); i >= 0 {
		return candidates[i]
	}
	return archive().Find(save)
}

// newNames returns the names that the user has given to players of an earlier league, by their names in it. A player who was
// renamed before that league too is known by his team, number and position.
func newNames(earlier *season.League, dir string) map[string]string {
	folder, err := teamfile.Open(dir)
	if err != nil || folder.Overrides == nil {
		return nil
	}
	renamed := map[string]string{}
	for o, seat := range folder.Overrides.Locate(folder.Files) {
		if o.NewName == "" {
			continue
		}
		now := seat.Player()
		isHe := func(p team.Player) bool { return p.Name == o.Name || p.Name == now.Name }
		if slices.ContainsFunc(earlier.Teams, func(t season.Team) bool { return slices.ContainsFunc(t.Players, isHe) }) {
			renamed[o.Name] = now.Name
			continue
		}
		for _, t := range earlier.Teams {
			for _, p := range t.Players {
				if t.Code == seat.File.Team && p.Jersey == now.Jersey && p.Position == now.Position {
					renamed[p.Name] = now.Name
				}
			}
		}
	}
	return renamed
}

// carrySeason migrates a save to the chosen mods' players. The old file is kept as a copy.
func carrySeason(ctx context.Context, app *jobs.App, in seasonRequest) (*seasonReply, error) {
	before, err := showSeason(ctx, app, in)
	if err != nil || before.carried == nil {
		return before, err
	}
	files, copyPath := app.NewOutputs(), ""
	files.Kept = func(_, path string) { copyPath = path }
	if err := files.Save(ctx, filekind.Save(app.GameSaves()), before.Save, before.carried); err != nil {
		return nil, err
	}
	after, err := showSeason(ctx, app, in)
	if err != nil {
		return nil, err
	}
	after.Messages.Add(diag.Noticef("the season has been carried over, and the save as it was is kept as %s", copyPath).
		Nextf("if the game is running, restart it under “Play”"))
	return after, nil
}
