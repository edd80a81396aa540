package nhl94

import (
	"bytes"
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"romgraft/games/nhl94/roster"
	"romgraft/games/nhl94/rosterreport"
	"romgraft/games/nhl94/sheet"
	"romgraft/games/nhl94/team"
	"romgraft/games/nhl94/teamfile"
	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/base/outfile"
	"romgraft/internal/front/jobs"
	"romgraft/internal/image/filekind"
)

// romTeams reads the teams of any NHL '94 ROM, whether or not a pack knows it.
func (a Jobs) romTeams(ctx context.Context, path string) ([]team.Team, error) {
	if jobs.IsFolder(path) {
		return nil, diag.Errorf("expected a ROM, found the folder %s", path).Nextf("give the ROM first")
	}
	img, err := a.OpenImage(ctx, path)
	if err != nil {
		return nil, err
	}
	defer img.Close()
	teams, err := team.Read(img.ROM)
	return teams, diag.Place(err, diag.Pos{File: path}).Err()
}

// teamFiles returns the teams of a ROM or of a folder.
func (a Jobs) teamFiles(ctx context.Context, source string) (files []*teamfile.File, err error) {
	if jobs.IsFolder(source) {
		folder, err := teamfile.Open(source)
		if err != nil {
			return nil, err
		}
		return folder.Files, folder.Readable()
	}
	teams, err := a.romTeams(ctx, source)
	for _, t := range teams {
		files = append(files, teamfile.From(t))
	}
	return files, err
}

// ShowRosters lists the teams of a ROM or a folder, or the one with a code.
func (a Jobs) ShowRosters(ctx context.Context, source, code string) (*rosterreport.Rosters, error) {
	files, err := a.teamFiles(ctx, source)
	if err != nil {
		return nil, err
	}
	var result rosterreport.Rosters
	var codes []string
	for _, f := range files {
		codes = append(codes, f.Team)
		if code == "" || f.Team == teamfile.Code(code) {
			result.Teams = append(result.Teams, f.Show())
		}
	}
	if result.Teams == nil {
		return nil, roster.NoSuchTeam(source, code, codes)
	}
	return &result, nil
}

// CheckRosters checks a folder of team files against the game's limits and the line rules.
func (a Jobs) CheckRosters(dir string) (*rosterreport.Check, error) {
	folder, err := teamfile.Open(dir)
	if err != nil {
		return nil, err
	}
	result := &rosterreport.Check{Folder: dir, Teams: len(folder.Files) + len(folder.Broken), Messages: append(diag.List{}, folder.Check()...)}
	for _, f := range folder.Files {
		result.Players += len(f.Players)
	}
	a.Tell(result.Messages...)
	return result, nil
}

// ExportRosters writes the teams of a ROM or a folder as team files, as CSV, or both. It spares the files of
// manual teams, and keeps a copy of any other file that differs.
func (a Jobs) ExportRosters(ctx context.Context, source, dir, csv string) (*rosterreport.Export, error) {
	if dir == "" && csv == "" {
		return nil, diag.Usage(diag.Errorf("no output is named").Commandf("add -o DIR for team files, --csv FILE for a spreadsheet, or both"))
	}
	teams, err := a.teamFiles(ctx, source)
	if err != nil {
		return nil, err
	}
	result, files := &rosterreport.Export{Folder: dir, CSV: csv}, a.NewOutputs(source)
	defer files.Discard()
	for _, f := range teams {
		files.Protect(f.Path)
	}
	if dir != "" {
		result.Teams, err = a.stageExport(files, teams, dir)
		if err != nil {
			return nil, err
		}
	}
	if csv != "" {
		for _, f := range teams {
			result.Players += len(f.Players)
		}
		if err := files.Check(playersKind(), csv); err != nil {
			return nil, err
		}
		if err := files.Bytes(playersKind(), csv, sheet.Write(teams)); err != nil {
			return nil, err
		}
	}
	return result, jobs.Commit(ctx, files, &result.Written)
}

func (a Jobs) stageExport(files *outfile.Set, teams []*teamfile.File, dir string) (staged int, err error) {
	if err := outfile.Folder(dir); err != nil {
		return 0, err
	}
	folder, err := teamfile.Open(dir)
	if err != nil {
		return 0, err
	}
	for _, f := range teams {
		if folder.Manual(f.Team) {
			a.Tell(diag.Noticef("%s is a manual team, and was left alone", folder.PathOf(f.Team)).Nextf("to replace it, delete it first"))
			continue
		}
		if err := stageTeam(files, filekind.UserData(), folder.PathOf(f.Team), f); err != nil {
			return 0, err
		}
		staged++
	}
	return staged, nil
}

// stageTeam stages a team's file. The check catches a name that two teams would share, as when BOS.json holds another team.
func stageTeam(files *outfile.Set, kind outfile.Kind, path string, f *teamfile.File) error {
	if err := files.Check(kind, path); err != nil {
		return err
	}
	return files.Bytes(kind, path, f.JSON())
}

// ImportRosters puts the players of a spreadsheet into the team files of a folder: all of them, or none.
func (a Jobs) ImportRosters(ctx context.Context, csv, dir string, dryRun bool) (*rosterreport.Update, error) {
	data, err := jobs.ReadFile(csv)
	if err != nil {
		return nil, err
	}
	folder, err := teamfile.OpenOrEmpty(dir)
	if err != nil {
		return nil, err
	}
	files, messages := sheet.Read(csv, data, folder)
	if err := messages.Err(); err != nil {
		return nil, err
	}
	a.Tell(messages...)
	result := &rosterreport.Update{Folder: dir, DryRun: dryRun}
	files = slices.DeleteFunc(files, func(f *teamfile.File) bool {
		outcome, old := rosterreport.Outcome{Team: f.Team, Status: rosterreport.Unchanged}, folder.Find(f.Team)
		if old == nil {
			old = f.Emptied()
		}
		if !bytes.Equal(old.JSON(), f.JSON()) {
			outcome.Status = rosterreport.Updated
			outcome.Changes = teamfile.Changes(old, f)
		}
		result.Teams = append(result.Teams, outcome)
		return outcome.Status == rosterreport.Unchanged
	})
	if dryRun {
		return result, nil
	}
	return result, a.saveTeams(ctx, folder, files, nil, csv)
}

// saveTeams writes team files, and the overrides if there are any.
func (a Jobs) saveTeams(ctx context.Context, folder *teamfile.Folder, teams []*teamfile.File, overrides []byte, input string) error {
	if len(teams) == 0 {
		return nil
	}
	texts := teamfile.Texts{}
	if overrides != nil {
		texts[teamfile.OverridesName] = overrides
	}
	for _, f := range teams {
		if err := texts.Add(f); err != nil {
			return err
		}
	}
	files, kept := a.NewOutputs(input), 0
	files.Kept = func(string, string) { kept++ }
	err := texts.Save(ctx, files, folder.Dir, folder.Contents)
	if kept > 0 {
		a.Tell(diag.Noticef("the earlier version of %s is kept in %s", notation.Count(kept, "team file"), filepath.Join(folder.Dir, teamfile.Earlier)))
	}
	return err
}

// playersKind is the spreadsheet of players, which is there to be edited, and so is never taken for an earlier output.
func playersKind() outfile.Kind {
	return outfile.Kind{Name: "a table of players", UserData: true, Judge: func(path string, old *io.SectionReader) outfile.Verdict {
		return filekind.VerdictFor(false, filekind.HasExtension(path, ".csv .tsv") || strings.HasPrefix(filekind.TextOf(old), "team,"))
	}}
}
