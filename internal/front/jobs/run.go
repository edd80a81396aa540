package jobs

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"

	"romgraft"
	"romgraft/internal/base/diag"
	"romgraft/internal/base/outfile"
	"romgraft/internal/emu/battery"
	"romgraft/internal/emu/megadrive"
	"romgraft/internal/format/wav"
	"romgraft/internal/front/report"
	"romgraft/internal/image/filekind"
	"romgraft/internal/mod/pack"
)

// RunJob is `romgraft run`.
type RunJob struct {
	Game
	pack.Request
	Debugging
	Console                         megadrive.Options
	Emulator                        string
	Frames                          *int
	Trace                           *romgraft.Frames
	Script, State, SRAM, Screenshot string
	Audio, Out                      string
	Seed                            uint64
}

// Run runs a ROM on the console.
func (a *App) Run(ctx context.Context, job RunJob) (*report.Run, error) {
	img, p, err := a.openWithPack(ctx, job.Game, job.needsPack(job.Request))
	if err != nil {
		return nil, err
	}
	defer img.Close()
	debugger, err := job.listen()
	if err != nil {
		return nil, err
	}
	if debugger != nil {
		defer func() { _ = debugger.Close() }()
	}
	var printed bytes.Buffer
	console, err := img.Console(ctx, romgraft.ConsoleOptions{
		Pack: p, Request: apiRequest(job.Game, job.Request), Machine: apiMachine(job.Emulator, job.Console, job.Seed),
		Output: cmp.Or[io.Writer](a.Stdout, &printed), Trace: job.Trace, GDB: debugger,
		Movie: job.Movie, Record: job.Record != "",
	})
	if err != nil {
		return nil, err
	}
	defer console.Close()
	files := a.NewOutputs(append(console.Inputs(), job.Script, job.State)...)
	defer files.Discard()
	if err := job.checkOutputs(files); err != nil {
		return nil, err
	}
	if err := job.check(console, files); err != nil {
		return nil, err
	}
	var save *battery.File
	if job.SRAM != "" {
		save, err = battery.Open(files, job.SRAM, console.ROM(), a.GameSaves())
		if err != nil {
			return nil, err
		}
	}
	if job.State != "" {
		if err := console.LoadState(job.State); err != nil {
			return nil, err
		}
	}
	if save != nil {
		if err := console.LoadBattery(save.RAM()); err != nil {
			return nil, diag.Place(err, diag.Pos{File: job.SRAM})
		}
	}
	if debugger != nil {
		a.Tell(diag.Noticef("waiting for GDB").Commandf("in gdb-multiarch, with the file from `build --symbols F.elf`: target remote %v", debugger.Addr()))
	}
	if job.Trace != nil && job.Frames == nil && job.Script == "" {
		job.Frames = new(max(job.Trace.Last+1-console.FrameCount(), 0))
	}
	result := &report.Run{}
	err = a.recordSound(console, files, job.Audio, func() (err error) {
		result.Frames, err = console.Run(ctx, romgraft.RunOptions{Script: job.Script, Frames: job.Frames, Folder: job.Out})
		return err
	})
	result.Crash, result.Stack = console.Crash(), console.CrashStack()
	if result.Crash != "" {
		a.Tell(crashWarning(result.Crash, result.Stack))
	}
	if err == nil {
		err = job.stage(console, files)
	}
	if err == nil && job.Screenshot != "" {
		err = files.Write(filekind.Picture(), job.Screenshot, console.WritePNG)
	}
	if err == nil {
		err = Commit(ctx, files, &result.Written)
	}
	if err != nil {
		return nil, err
	}
	result.Printed = printed.String()
	if save == nil {
		return result, nil
	}
	ram, err := console.Battery()
	if err != nil {
		return nil, err
	}
	size, err := save.Write(ctx, files, ram)
	if err != nil {
		return nil, a.rescueSave(ctx, save, console.ROM(), ram, err)
	}
	result.Add(job.SRAM, size)
	return result, nil
}

// checkOutputs refuses, before any frame runs, the files that could not be written afterwards.
func (job RunJob) checkOutputs(files *outfile.Set) error {
	for _, other := range []string{job.Screenshot, job.SRAM, job.VRAM, job.Record} {
		if job.Audio != "" && other != "" && filepath.Clean(other) == filepath.Clean(job.Audio) {
			return diag.Usage(diag.Errorf("the recording has the same name as another output").At(diag.Pos{File: job.Audio}).Nextf("give each a name of its own"))
		}
	}
	return diag.Join(
		filekind.CheckPictureName(job.Screenshot), files.Check(filekind.Picture(), job.Screenshot),
		filekind.CheckRecordingName(job.Audio), files.Check(filekind.Recording(), job.Audio),
	)
}

// recordSound calls play, and stages the sound of the frames that it runs as a WAV file, unless the path is empty.
func (a *App) recordSound(console *romgraft.Console, files *outfile.Set, path string, play func() error) error {
	if path == "" {
		return play()
	}
	return files.WriteFile(filekind.Recording(), path, func(file *os.File) error {
		recording := wav.NewWriter(file, romgraft.SampleRate)
		if err := console.Listen(recording.Add); err != nil {
			return err
		}
		if err := play(); err != nil {
			return err
		}
		if !console.SoundIsComplete() {
			a.Tell(diag.Warnf("instruments may be missing from the recording: the state comes from a romgraft that did not save them").
				Nextf("play on until the next tune starts, or make the state again from power-on"))
		}
		return recording.Finish()
	})
}
