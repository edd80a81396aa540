package romgraft

import (
	"context"
	"io"

	"romgraft/internal/base/diag"
	"romgraft/internal/mod/game"
	"romgraft/internal/mod/pack"
	"romgraft/internal/mod/plan"
	"romgraft/internal/mod/play"
)

// PlayOptions says which build a person plays, and where its battery RAM is saved.
type PlayOptions struct {
	// Pack supplies the mods. Without one, the image runs as it is.
	Pack *Pack
	Request
	// Save is the battery save file. If it is empty, the game gets a file in SaveFolder that is named after the dump's content.
	Save, SaveFolder string
	// From is the path of a position to start from, in place of power-on.
	From string
	// Machine cannot name another emulator.
	Machine
}

// Player is romgraft's own console, for a front end that lets a person play. Its method Run runs frames with some buttons held,
// Picture draws the last, Sound returns their sound once SetSound has turned it on, SaveBattery writes the save file,
// and Keep writes the position as a start state for experiments.
type Player = play.Player

// Play switches on a console with a build, and with the battery RAM from its save file.
func (img *Image) Play(ctx context.Context, options PlayOptions) (*Player, error) {
	rom, err := img.loadROM(ctx, ConsoleOptions{Pack: options.Pack, Request: options.Request, Machine: options.Machine})
	if err != nil {
		return nil, err
	}
	if !rom.Emulator.IsBuiltin() {
		return nil, diag.Usage(diag.Errorf("only romgraft's own console can be played by a person").Nextf("leave Emulator empty"))
	}
	var base *plan.Plan
	if rom.Plan != nil {
		base, err = rom.Plan.Make(ctx, pack.Request{}, io.Discard)
		if err != nil {
			return nil, err
		}
	}
	return play.Start(ctx, rom, base, play.Options{
		Save: options.Save, SaveFolder: options.SaveFolder, From: options.From, GameSaves: game.Saves(img.options.Games...),
		Outputs: img.newOutputs, Notify: img.options.Notify,
	})
}
