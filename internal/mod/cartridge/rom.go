package cartridge

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/emu"
	"romgraft/internal/emu/megadrive"
	"romgraft/internal/emu/movie"
	"romgraft/internal/lua/script"
	"romgraft/internal/mod/pack"
	"romgraft/internal/mod/plan"
	"romgraft/internal/mod/view"
)

// defaultFrames is the length of a run that has neither a script nor a number of frames.
const defaultFrames = 600

// ROM is one build of a game, ready to be run by itself or by a script.
type ROM struct {
	*Launcher
	Cartridge *megadrive.Cartridge
	Plan      *plan.Plan     // nil without mods
	Script    script.Options // what a script may know about the ROM
	Inputs    []string       // files that no output may replace
}

// Load builds the mods of a request into an image, and prepares it for running. If the request builds anything, the view must have a target.
func Load(ctx context.Context, v *view.View, request pack.Request, options Options) (*ROM, error) {
	if len(request.Words) > 0 && len(request.Mods) == 0 {
		return nil, diag.Usage(diag.Errorf("there is no mod for the word %s to set", request.Words[0]).Commandf("name one with --mod, or leave the word out"))
	}
	if err := CheckPlatform(v.Image); err != nil {
		return nil, err
	}
	main, p, err := v.WithMods(ctx, request, options.Output, options.Notify)
	if err != nil {
		return nil, err
	}
	options.Console.Mods = strings.Join(request.Mods, ", ")
	launcher, err := NewLauncher(ctx, v.Target, options)
	if err != nil {
		return nil, err
	}
	rom := &ROM{
		Launcher: launcher, Cartridge: megadrive.NewCartridge(main.Data), Plan: p, Inputs: v.Inputs(p),
		Script: script.Options{Output: options.Output, Seed: options.Seed, Symbols: v.Symbols, Library: &script.Library{}},
	}
	if v.Target != nil {
		rom.Script.Library.Folders = v.Target.Pack.Folders()
	}
	if p != nil {
		rom.Script.Params = p.Params()
	}
	return rom, nil
}

// Script is a Lua file that plays a ROM.
type Script struct {
	Path string // empty for no script
	Out  string // the folder for its screenshots and states
}

// Run runs a console until the script ends or maxFrames have passed, and returns the number of frames that ran.
// If maxFrames is nil, a script may run for any time, and a console without one runs for defaultFrames.
func (r *ROM) Run(ctx context.Context, console emu.Console, file Script, maxFrames *int) (frames int, err error) {
	if file.Path == "" {
		for frames < *cmp.Or(maxFrames, new(defaultFrames)) && err == nil {
			err = cmp.Or(console.RunFrame(), ctx.Err())
			frames++
		}
		return frames, err
	}
	var bot *script.Bot
	session, inSession := console.(*Session)
	err = r.runScript(ctx, console, file, func(made *script.Bot) {
		bot = made
		if inSession && session.movie != nil {
			bot.Movie = movie.Buttons(session.movie)
		}
		bot.Before = func() error {
			if maxFrames != nil && frames == *maxFrames {
				return script.ErrExit
			}
			frames++
			return nil
		}
	})
	if err != nil {
		return frames, err
	}
	if err = bot.RunCallbacks(*cmp.Or(maxFrames, new(defaultFrames)) - frames); errors.Is(err, script.ErrExit) {
		err = nil
	}
	if inSession {
		session.shapes, session.shapesFrame = bot.Shapes(), console.FrameCount()
	}
	return frames, err
}

// runScript plays a script to its end. prepare adds the caller's own hooks and functions to the bot.
func (r *ROM) runScript(ctx context.Context, console emu.Console, file Script, prepare func(*script.Bot)) error {
	options := r.Script
	options.Library = &script.Library{Folders: slices.Clone(r.Script.Library.Folders)} // The script's folder is added for this run alone.
	chunk, err := options.Library.CompileFile(file.Path)
	if err != nil {
		return err
	}
	bot := script.New(ctx, options).Drive(console, script.Out{Folder: file.Out, Inputs: append(slices.Clone(r.Inputs), file.Path)})
	prepare(bot)
	_, err = bot.Run(chunk)
	if errors.Is(err, script.ErrExit) {
		return nil
	}
	return err
}
