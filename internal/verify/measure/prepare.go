package measure

import (
	"cmp"
	"context"
	"runtime"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/emu"
	"romgraft/internal/emu/megadrive"
	"romgraft/internal/image"
	"romgraft/internal/lua/script"
	"romgraft/internal/mod/cartridge"
	"romgraft/internal/verify/compare"
)

// Options says which experiment to run, and what to ask of it.
type Options struct {
	Experiment         string   // one of the pack's, or the path of a .lua file
	Sweep              string   // mod.param=A,B,C
	Target             string   // metric=value
	Precision          []string // each is figure=halfwidth
	By                 []string // what to break the results down by
	Repeats, MaxFrames int      // 0 for the experiment's own
	Workers            int      // 0 for one on each core
	States             string   // a folder of start states, in place of the experiment's setup
	Folder             string   // for the files that trials write
	Consoles           cartridge.Options
	// NoShare makes every build play every frame by itself. The results are the same.
	NoShare bool
	// BaseOnly makes no modded build, whatever mods the experiment names.
	BaseOnly bool
}

// Prepare loads an experiment, and makes the builds that it compares.
func Prepare(ctx context.Context, c compare.Comparison, options Options) (*Job, error) {
	if min(options.Repeats, options.MaxFrames, options.Workers) < 0 {
		return nil, diag.Usage(diag.Errorf("the numbers of repeats, frames and workers cannot be negative").Nextf("give 0 for the default"))
	}
	target := c.Target
	if err := cartridge.CheckPlatform(target.Image); err != nil {
		return nil, err
	}
	launcher, err := cartridge.NewLauncher(ctx, target, options.Consoles)
	if err != nil {
		return nil, err
	}
	found, err := target.Pack.FindScript("experiments", options.Experiment)
	if err != nil {
		return nil, err
	}
	e, err := Load(ctx, found.Name, found.Chunk, found.Library, Build{Cartridge: megadrive.NewCartridge(target.Image.ROM), Symbols: target.PackSymbols()})
	if err != nil {
		return nil, err
	}
	e.Repeats = cmp.Or(options.Repeats, e.Repeats)
	e.MaxFrames = cmp.Or(options.MaxFrames, e.MaxFrames)
	c.Set, err = e.Set(c.Set)
	if err != nil {
		return nil, err
	}
	j := &Job{
		Experiment: e, Seed: options.Consoles.Seed, Emulator: launcher.Emulator.Name(), Output: c.Output, DumpSHA1: image.DigestsOf(target.Image.ROM).SHA1,
		Open: func(ctx context.Context, b Build) (emu.Console, error) { return launcher.Open(ctx, b.Cartridge) },
		Out:  script.Out{Folder: options.Folder, Inputs: target.InputFiles(c.Against, found.Chunk.Path)},
	}
	if launcher.Emulator.IsBuiltin() && !options.NoShare {
		j.OpenGuarded = func(ctx context.Context, b Build, others []*megadrive.Cartridge, used func(int)) (emu.Console, error) {
			console, err := launcher.OpenBuiltin(ctx, b.Cartridge)
			if err != nil {
				return nil, err
			}
			console.Guard(others, used)
			return launcher.Migrating(ctx, console), nil
		}
	}
	if options.States != "" {
		j.States, err = emu.FindStates(options.States)
		if err != nil {
			return nil, err
		}
		j.Out.Inputs = append(j.Out.Inputs, j.States...)
	}
	if err := j.addBuilds(ctx, c, options); err != nil {
		return nil, err
	}
	j.Workers = cmp.Or(options.Workers, launcher.Emulator.Workers(runtime.GOMAXPROCS(0), len(j.Builds)))
	if problem := j.addQuestions(options); problem != nil {
		return nil, diag.Usage(problem)
	}
	return j, nil
}

// addQuestions reads what is asked for beyond the usual tables: a sweep, a precision, a breakdown and a target.
func (j *Job) addQuestions(options Options) (problem *diag.Message) {
	if parameter, _, ok := strings.Cut(options.Sweep, "="); ok {
		j.Sweep = NewSweep(parameter, j.Builds)
	}
	for _, text := range options.Precision {
		goal, problem := ParseGoal(text)
		if problem != nil {
			return problem
		}
		if goal.Only == Difference && len(j.Builds) == 1 {
			return diag.Errorf("the precision %s is about a difference, and there is only the base", text).Nextf("choose a mod, or leave out difference:")
		}
		j.Goals, j.Experiment.inRounds = append(j.Goals, goal), true
	}
	j.By, problem = ParseAxes(options.By)
	if problem != nil || options.Target == "" {
		return problem
	}
	if j.Sweep == nil {
		return diag.Errorf("a target needs a sweep over two or more numbers").Commandf("add --sweep MOD.PARAM=A,B,C").
			Pagef("fill in “Try several values”, as MOD.PARAM=A,B,C")
	}
	j.Target, problem = ParseTarget(options.Target)
	return problem
}
