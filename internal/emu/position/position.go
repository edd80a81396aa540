package position

import (
	"image"

	"romgraft/internal/emu"
	"romgraft/internal/emu/megadrive"
)

// Position is a state file, as far as it can be told without the game.
type Position struct {
	History megadrive.History
	// Crash says how the game had crashed, if it had.
	Crash string

	console *megadrive.Console
}

// Read reads a position of romgraft's own console.
func Read(path string) (*Position, error) {
	file, err := emu.ReadState(path)
	if err != nil {
		return nil, err
	}
	state, err := emu.DecodeBuiltin(file)
	if err != nil {
		return nil, err
	}
	p := &Position{History: state.History, console: megadrive.New(megadrive.NewCartridge(nil), megadrive.Options{})}
	p.console.Load(state)
	p.Crash, _ = p.console.Crash()
	return p, nil
}

// Picture draws the frame that was on the screen. It needs no ROM, since the state has the video chip's memories.
func (p *Position) Picture() image.Image { return p.console.Picture() }
