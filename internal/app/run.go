package app

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"image/png"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"romgraft/internal/asm"
	"romgraft/internal/diag"
	"romgraft/internal/image"
	"romgraft/internal/infile"
	"romgraft/internal/isa"
	"romgraft/internal/measure"
	"romgraft/internal/megadrive"
	"romgraft/internal/outfile"
	"romgraft/internal/pack"
	"romgraft/internal/report"
	"romgraft/internal/script"
)

// defaultFrames is how long a run lasts that has neither a script nor a number of frames.
const defaultFrames = 600

// RunJob is `romgraft run`.
type RunJob struct {
	Game
	pack.Request
	Console                         megadrive.Options
	Emulator                        Emulator
	Frames                          *int
	Trace                           *Frames
	Script, State, SRAM, Screenshot string
	Out                             string
	Seed                            uint64
}

func needsConsole(img *image.Image) error {
	if img.Platform != image.MegaDrive {
		return diag.Errorf("romgraft has no console for %s images", img.Platform).At(diag.Pos{File: img.Path}).Nextf("use prove or call, which run single routines")
	}
	return nil
}

// cartridge returns the ROM to run, with any mods built in, and what a script may know about it.
func (a *App) cartridge(ctx context.Context, job RunJob) ([]byte, script.Options, error) {
	options := script.Options{Output: a.Stdout, Seed: job.Seed, Library: &script.Library{}}
	if len(job.Words) > 0 && len(job.Mods) == 0 {
		return nil, options, UsageError{diag.Errorf("there is no mod for the word %s to set", job.Words[0]).Nextf("name one with --mod, or leave the word out")}
	}
	v, err := a.openView(ctx, job.Game)
	if err != nil {
		return nil, options, err
	}
	defer v.Close()
	if err := needsConsole(v.Image); err != nil {
		return nil, options, err
	}
	main, p, err := a.withMods(ctx, v, job.Game, job.Request)
	if err != nil {
		return nil, options, err
	}
	if options.Symbols = v.symbols; v.target != nil {
		options.Library.Folders = v.target.Pack.Folders()
	}
	if p != nil {
		options.Params = p.Params()
	}
	return main.Data, options, nil
}

// Run runs a ROM on the console.
func (a *App) Run(ctx context.Context, job RunJob) (*report.Run, error) {
	rom, options, err := a.cartridge(ctx, job)
	if err != nil {
		return nil, err
	}
	inputs := []string{job.Image, job.Script, job.State}
	files := outfile.NewSet(inputs...)
	defer files.Discard()
	if err := files.Check(job.Screenshot, job.SRAM); err != nil {
		return nil, err
	}
	machine, err := job.Emulator.find(ctx, job.Console)
	if err != nil {
		return nil, err
	}
	if job.Trace != nil && machine.mame != nil {
		return nil, UsageError{diag.Errorf("--trace works only on our own console").Nextf("leave out --emulator, or use the trace command of MAME's debugger")}
	}
	console, err := machine.open(ctx, measure.Build{ROM: rom, Cartridge: megadrive.NewCartridge(rom)})
	if err != nil {
		return nil, err
	}
	defer console.Close()
	battery, err := prepare(console, job)
	if err != nil {
		return nil, err
	}
	var printed bytes.Buffer
	if a.Stdout == nil {
		options.Output = &printed
	}
	if job.Trace != nil {
		console = &traced{Builtin: console.(script.Builtin), frames: *job.Trace, out: options.Output, style: isa.Style{Names: report.Namer(options.Symbols)}}
		if job.Frames == nil && job.Script == "" {
			job.Frames = new(max(job.Trace.Last+1-console.FrameCount(), 0))
		}
	}
	result := &report.Run{}
	if job.Script != "" {
		err = runScript(ctx, console, job, options, inputs, &result.Frames)
	} else {
		for ; result.Frames < *cmp.Or(job.Frames, new(defaultFrames)) && err == nil; result.Frames++ {
			err = cmp.Or(console.RunFrame(), ctx.Err())
		}
	}
	if result.Crash, _ = console.Crash(); result.Crash != "" {
		a.notify(diag.Warnf("the game seems to have crashed: %s", result.Crash))
	}
	if err == nil && job.Screenshot != "" {
		err = files.Write(job.Screenshot, func(w io.Writer) error {
			picture, err := console.Picture()
			if err != nil {
				return err
			}
			return png.Encode(w, picture)
		})
	}
	if err == nil && job.SRAM != "" {
		if battery, err = console.SaveBattery(battery); err == nil {
			err = files.Bytes(job.SRAM, battery)
		}
	}
	if result.Printed = printed.String(); err != nil {
		return nil, err
	}
	return result, commit(ctx, files, &result.Written)
}

// prepare loads the state and the save file, and returns the save file's bytes.
func prepare(console script.Console, job RunJob) (battery []byte, err error) {
	if job.State != "" {
		state, err := script.ReadState(job.State)
		if err == nil {
			err = console.Load(state)
		}
		if err != nil {
			return nil, err
		}
	}
	if job.SRAM == "" {
		return nil, nil
	}
	if battery, err = infile.Read(job.SRAM); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, diag.File("read", job.SRAM, err)
	}
	return battery, diag.Place(console.LoadBattery(battery), diag.Pos{File: job.SRAM}).Err()
}

// looseScript compiles a script that is given by its path, and puts its folder first among those that it can require from.
func looseScript(path string, library *script.Library) (*script.Chunk, error) {
	text, err := readFile(path)
	if err != nil {
		return nil, err
	}
	if root, err := os.OpenRoot(filepath.Dir(path)); err == nil {
		prefix := strings.TrimSuffix(path, filepath.Base(path))
		library.Folders = slices.Insert(library.Folders, 0, asm.Folder{FS: infile.FS(root), Prefix: prefix})
	}
	return script.Compile(path, text)
}

func runScript(ctx context.Context, console script.Console, job RunJob, options script.Options, inputs []string, frames *int) error {
	chunk, err := looseScript(job.Script, options.Library)
	if err != nil {
		return err
	}
	bot := script.New(ctx, options).Drive(console, script.Out{Folder: job.Out, Inputs: inputs})
	bot.Before = func() error {
		if job.Frames != nil && *frames == *job.Frames {
			return script.ErrExit
		}
		*frames++
		return nil
	}
	if _, err = bot.Run(chunk); errors.Is(err, script.ErrExit) {
		return nil
	}
	return err
}
