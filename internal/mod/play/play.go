// Package play runs a build on the built-in console for a person to play, and looks after what the game saves.
package play

import (
	"context"
	"image"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/base/outfile"
	"romgraft/internal/emu/battery"
	"romgraft/internal/emu/megadrive"
	"romgraft/internal/format/srm"
	"romgraft/internal/mod/cartridge"
	"romgraft/internal/mod/plan"
)

// Options says where a player saves, and how it tells the user about that.
type Options struct {
	// Save is the battery save file. If it is empty, the game has one of its own in SaveFolder.
	Save, SaveFolder string
	GameSaves        srm.GameSaves
	// From is the path of a position to start from, in place of power-on.
	From string
	// Outputs starts a set of files that may not replace any of inputs.
	Outputs func(inputs ...string) *outfile.Set
	Notify  func(*diag.Message)
}

// Player is a console that a person is playing. It is not safe for concurrent use.
type Player struct {
	options Options
	inputs  []string // files that no output may replace
	console *megadrive.Console
	modCode []notation.Range // the mods' code, which the unmodded game lacks
	notice  *diag.Message

	defaultSave string
	save        *battery.File // nil if the cartridge has no battery RAM
	saved       []byte        // battery RAM as it was last read or written
	isLost      bool          // The last try to save has failed, so the file cannot be taken to hold that.
	rescue      *battery.File // takes the save while it is lost; nil until then
	rom         []byte

	soundOn bool
	sound   []int16 // the samples of the last Run
}

// Start switches on a console with a ROM, and with the battery RAM in its save file.
// base is the plan of the same game without mods. It is needed only if the ROM has mods.
func Start(ctx context.Context, rom *cartridge.ROM, base *plan.Plan, options Options) (*Player, error) {
	console, err := rom.OpenBuiltin(ctx, rom.Cartridge)
	if err != nil {
		return nil, err
	}
	p := &Player{options: options, inputs: rom.Inputs, console: console.Console, rom: rom.Cartridge.ROM()}
	unmodded := p.rom
	if rom.Plan != nil {
		p.modCode = plan.Hazards(base, rom.Plan)
		unmodded = rom.Plan.Image.ROM
	}
	p.defaultSave = DefaultSave(options.SaveFolder, unmodded)
	if p.console.SaveBattery() != nil || options.Save != "" {
		p.save, err = p.openSaveOrDefault(options.Save)
		if err == nil {
			err = p.console.LoadBattery(p.save.RAM())
		}
		p.saved = p.console.SaveBattery()
	}
	if err == nil && options.From != "" {
		err = p.resume(ctx, rom, options.From)
	}
	return p, err
}

func (p *Player) outputs() *outfile.Set { return p.options.Outputs(p.inputs...) }

// FramesPerSecond returns the speed of the real console.
func (p *Player) FramesPerSecond() float64 {
	const versionRegister, palBit = 0xA10001, 0x40
	if p.console.Peek(versionRegister)&palBit != 0 {
		return 49.70
	}
	return 59.92
}

// Pads returns the number of pads that are plugged in.
func (p *Player) Pads() int { return p.console.Pads() }

// Run runs some frames with the same buttons held, and returns the frames since power-on, and how the game has crashed, if it has.
func (p *Player) Run(frames int, pads [megadrive.MaxPads]megadrive.Buttons) (count int, crash string) {
	p.sound = nil
	for range frames {
		for i, held := range pads[:p.Pads()] {
			p.console.SetPad(i+1, held)
		}
		p.console.RunFrame()
	}
	crash, _ = p.console.Crash()
	return p.console.FrameCount(), crash
}

// Picture draws the last frame.
func (p *Player) Picture() image.Image { return p.console.Picture() }

// SetSound turns the sound on or off. It is off at first, and is not computed while it is off.
func (p *Player) SetSound(on bool) {
	if on == p.soundOn { // Listening anew would restart the chips' waves, with a click.
		return
	}
	p.soundOn = on
	if on {
		p.console.Listen(func(samples []int16) { p.sound = append(p.sound, samples...) })
	} else {
		p.console.Listen(nil)
	}
}

// Sound returns the sound of all the frames of the last Run: 16-bit samples at 48,000 Hz, left and right in turn.
// It is empty if the sound was off.
func (p *Player) Sound() []int16 { return p.sound }
