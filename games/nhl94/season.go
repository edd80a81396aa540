package nhl94

import (
	"context"
	"io"
	"slices"
	"strings"

	"romgraft/games/nhl94/season"
	"romgraft/games/nhl94/seasonreport"
	"romgraft/games/nhl94/team"
	"romgraft/internal/base/diag"
	"romgraft/internal/base/outfile"
	"romgraft/internal/front/jobs"
	"romgraft/internal/front/report/page"
	"romgraft/internal/image/filekind"
)

// ShowSeasonJob is `romgraft nhl94 season show`.
type ShowSeasonJob struct {
	ROM, Save   string
	Teams       []string // whose players to print: codes or "all"; by default the player's own
	CSV, Report string
}

// ShowSeason reads a season from an emulator's save file.
func (a Jobs) ShowSeason(ctx context.Context, job ShowSeasonJob) (*seasonreport.Season, error) {
	league, standIn, err := a.readLeague(ctx, job.ROM)
	if err != nil {
		return nil, err
	}
	file, err := a.readSeason(job.Save, league, func(misfit *diag.Message) *diag.Message {
		return misfit.Commandf("give the ROM that it was played with; `romgraft nhl94 season migrate` carries it to this one").
			Pagef("choose the game and the mods that it was played with")
	})
	if err != nil {
		return nil, err
	}
	if !file.SumHolds() {
		a.Tell(wrongSum(job.Save).Commandf("keep a copy; `romgraft nhl94 season migrate` with the same ROM twice mends the sum"))
	}
	result := season.Summary(file.Save, league)
	result.ROM, result.Save, result.StandIn = job.ROM, job.Save, standIn
	result.Listed, err = listedTeams(job.Teams, result)
	if err != nil {
		return nil, err
	}
	files := a.NewOutputs(job.ROM, job.Save)
	defer files.Discard()
	if err := diag.Join(files.Check(seasonTableKind(), job.CSV), files.Check(jobs.ReportKind(), job.Report)); err != nil {
		return nil, err
	}
	if job.CSV != "" {
		if err := files.Write(seasonTableKind(), job.CSV, result.WriteCSV); err != nil {
			return nil, err
		}
	}
	if job.Report != "" {
		format, err := page.FormatOf(job.Report)
		if err != nil {
			return nil, diag.Usage(err)
		}
		if err := files.Write(jobs.ReportKind(), job.Report, func(w io.Writer) error { return format(result.Page(), w) }); err != nil {
			return nil, err
		}
	}
	return result, jobs.Commit(ctx, files, &result.Written)
}

// seasonTableKind is the CSV file of a season. It replaces an earlier one, as it would any other table of results.
func seasonTableKind() outfile.Kind {
	kind := jobs.ResultsKind()
	judgeOthers := kind.Judge
	kind.Judge = func(path string, old *io.SectionReader) outfile.Verdict {
		if strings.HasPrefix(filekind.TextOf(old), "kind,team,division,") {
			return outfile.Replace
		}
		return judgeOthers(path, old)
	}
	return kind
}

func listedTeams(wanted []string, r *seasonreport.Season) (listed []string, err error) {
	if len(wanted) == 0 {
		return []string{r.OwnTeam}, nil
	}
	var codes []string
	for _, t := range r.Teams {
		codes = append(codes, t.Team)
	}
	for _, name := range wanted {
		code := strings.ToUpper(name)
		if code == "ALL" {
			return codes, nil
		}
		if !slices.Contains(codes, code) {
			code = team.CodeOf(name)
		}
		if !slices.Contains(codes, code) {
			return nil, diag.Usage(diag.Errorf("this league has no team %s", name).Nextf("give all, or some of %s", strings.Join(codes, " ")))
		}
		listed = append(listed, code)
	}
	return listed, nil
}

// MigrateSeason writes a save file for the rosters of another ROM.
func (a Jobs) MigrateSeason(ctx context.Context, oldROM, newROM, save, output string) (*seasonreport.Moves, error) {
	from, _, err := a.readLeague(ctx, oldROM)
	if err != nil {
		return nil, err
	}
	to, _, err := a.readLeague(ctx, newROM)
	if err != nil {
		return nil, err
	}
	file, err := a.readSeason(save, from, func(misfit *diag.Message) *diag.Message {
		return misfit.Nextf("give first the ROM that it was played with, and then the new one")
	})
	if err != nil {
		return nil, err
	}
	migrated, result, err := season.Migrate(file.Save, from, to)
	if err != nil {
		return nil, err
	}
	if !file.SumHolds() {
		a.Tell(wrongSum(save).Notef("the new file has the right sum, but the game's own records in it may be damaged"))
	} else if from.Hash() == to.Hash() {
		a.Tell(diag.Noticef("both ROMs have the same players, so %s works with either", save))
	}
	files := a.NewOutputs(oldROM, newROM, save)
	defer files.Discard()
	if err := files.Bytes(filekind.Save(a.GameSaves()), output, file.With(migrated)); err != nil {
		return nil, err
	}
	return &result, jobs.Commit(ctx, files, &result.Written)
}

func wrongSum(path string) *diag.Message {
	return diag.Warnf("the game's checksum is wrong, so it would wipe this file at power-on").At(diag.Pos{File: path}).
		Notef("a ROM that this romgraft built with the mod season keeps the season, and wipes only the game's own records")
}

// readLeague reads the league of a ROM, with the season mod or without.
func (a Jobs) readLeague(ctx context.Context, path string) (league *season.League, standIn bool, err error) {
	img, err := a.OpenImage(ctx, path)
	if err != nil {
		return nil, false, err
	}
	defer img.Close()
	league, err = season.ReadLeague(img.ROM)
	if err != nil {
		return nil, false, diag.Place(err, diag.Pos{File: path})
	}
	target, err := a.BundledFor(img)
	return league, target != nil && target.Release.StandIn, err
}

// readSeason reads a save file that has to fit a league. advise adds what to do if it does not.
func (a Jobs) readSeason(path string, league *season.League, advise func(misfit *diag.Message) *diag.Message) (*season.File, error) {
	file, err := season.Open(path)
	if err != nil {
		return nil, err
	}
	if misfit := file.Save.Fits(league); misfit != nil {
		return nil, advise(misfit.At(diag.Pos{File: path}))
	}
	if file.Cut {
		a.Tell(diag.Noticef("%s was cut off while the season was being saved; this is the season that the game will go on with", path))
	}
	return file, nil
}
