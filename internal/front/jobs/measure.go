package jobs

import (
	"cmp"
	"context"
	"fmt"
	"image/png"
	"io"
	"strconv"
	"strings"

	"romgraft"
	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/base/outfile"
	"romgraft/internal/emu/megadrive"
	"romgraft/internal/front/report"
	"romgraft/internal/front/report/page"
	"romgraft/internal/image/filekind"
)

// MeasureJob is `romgraft measure`.
type MeasureJob struct {
	Comparison
	Experiment                  string
	Sweep                       string   // mod.param=A,B,C
	Target                      string   // metric=value
	Precision                   []string // each is figure=halfwidth
	Repeats, MaxFrames, Workers int      // 0 for the experiment's own, or all cores
	NoShare                     bool
	States                      string
	Console                     megadrive.Options
	Emulator                    string
	Seed                        uint64
	By                          []string
	CSV, Events, Out            string
	Reports                     []string
}

func (job MeasureJob) forAPI() romgraft.MeasureOptions {
	return romgraft.MeasureOptions{
		Comparison: job.Comparison.forAPI(), Machine: apiMachine(job.Emulator, job.Console, job.Seed),
		Experiment: job.Experiment, Sweep: job.Sweep, Target: job.Target, Precision: job.Precision, By: job.By, Repeats: job.Repeats, MaxFrames: job.MaxFrames,
		States: job.States, Workers: job.Workers, NoShare: job.NoShare, Folder: job.Out, Illustrate: len(job.Reports) > 0,
	}
}

// Measure runs an experiment on the base and on each modded build.
func (a *App) Measure(ctx context.Context, job MeasureJob) (*report.Measurement, error) {
	var formats []page.Format
	for _, path := range job.Reports {
		format, err := page.FormatOf(path)
		if err != nil {
			return nil, diag.Usage(err)
		}
		formats = append(formats, format)
	}
	img, p, err := a.openWithPack(ctx, job.Game, true)
	if err != nil {
		return nil, err
	}
	defer img.Close()
	files := a.NewOutputs()
	defer files.Discard()
	rows, events := report.NewSheet(job.CSV != ""), report.NewSheet(job.Events != "")
	defer rows.Close()
	defer events.Close()
	options := job.forAPI()
	options.BeforeTrials = func(inputs []string) error {
		files.Protect(inputs...)
		return diag.Join(files.Check(ResultsKind(), job.CSV, job.Events), files.Check(ReportKind(), job.Reports...))
	}
	options.OnTrial = func(t *romgraft.Trial) error { return cmp.Or(rows.AddResults(t), events.AddEvents(t)) }
	results, err := p.Measure(ctx, img, options)
	if err == nil && rows != nil {
		err = files.Write(ResultsKind(), job.CSV, rows.WriteCSV)
	}
	if err == nil && events != nil {
		err = files.Write(ResultsKind(), job.Events, events.WriteCSV)
	}
	if err != nil {
		return nil, err
	}
	found := &report.Measurement{Subject: results.Subject, ImageSHA1: results.ImageSHA1, Command: job.command(), Result: results.Figures}
	for i, path := range job.Reports {
		if err := files.Write(ReportKind(), path, func(w io.Writer) error { return formats[i](found.Page(), w) }); err != nil {
			return nil, err
		}
	}
	return found, Commit(ctx, files, &found.Files)
}

// command returns a command line with all that the figures depend on.
func (job MeasureJob) command() string {
	words := append([]string{"romgraft", "measure", job.Image, job.Experiment}, job.Words...)
	flag := func(name string, values ...string) {
		for _, value := range values {
			if value != "" {
				words = append(words, "--"+name, value)
			}
		}
	}
	flag("pack", job.Pack)
	flag("release", job.Release)
	flag("mod", strings.Join(job.Mods, ","))
	flag("without", strings.Join(job.Without, ","))
	flag("base-mod", strings.Join(job.BaseMods, ","))
	flag("against", job.Against)
	flag("set", job.Set...)
	flag("sweep", job.Sweep)
	flag("target", job.Target)
	flag("precision", job.Precision...)
	flag("states", job.States)
	flag("by", strings.Join(job.By, ","))
	flag("emulator", job.Emulator)
	flag("region", string(job.Console.Region))
	flag("adaptor", string(job.Console.Adaptor))
	if job.Console.ThreeButtons {
		flag("pad", "3")
	}
	if job.Repeats > 0 {
		flag("repeats", strconv.Itoa(job.Repeats))
	}
	if job.MaxFrames > 0 {
		flag("max-frames", strconv.Itoa(job.MaxFrames))
	}
	flag("seed", strconv.FormatUint(job.Seed, 10))
	return notation.CommandLine(words...)
}

// Replay runs one trial again, and saves pictures of it on each build.
func (a *App) Replay(ctx context.Context, job MeasureJob, number int) (*report.Replay, error) {
	img, p, err := a.openWithPack(ctx, job.Game, true)
	if err != nil {
		return nil, err
	}
	defer img.Close()
	files := a.NewOutputs()
	defer files.Discard()
	options := job.forAPI()
	options.BeforeTrials = func(inputs []string) error {
		files.Protect(inputs...)
		return nil
	}
	replay, err := p.Replay(ctx, img, options, number)
	if err != nil {
		return nil, err
	}
	for _, film := range replay.Films {
		if err := stageFilm(files, job.Out, number, film); err != nil {
			return nil, err
		}
	}
	t := replay.Trial
	result := &report.Replay{Subject: replay.Subject, Trial: number, State: t.State, Factors: t.Factors, Repeat: t.Repeat, Seed: t.Seed, Builds: t.Outcomes}
	return result, Commit(ctx, files, &result.Written)
}

// stageFilm stages a picture for each still of a film. All but the last have their frame in their name.
func stageFilm(files *outfile.Set, folder string, trial int, film romgraft.Film) error {
	for i, still := range film.Stills {
		name := fmt.Sprintf("trial-%d-%s", trial, strings.NewReplacer("/", "_", `\`, "_").Replace(film.Build))
		if i < len(film.Stills)-1 {
			name += fmt.Sprintf("-%05d", still.Frame)
		}
		path, err := outfile.Inside(folder, name+".png")
		if err != nil {
			return err
		}
		if err := files.Write(filekind.Picture(), path, func(w io.Writer) error { return png.Encode(w, still.Image) }); err != nil {
			return err
		}
	}
	return nil
}
