// Package movie plays and records the buttons of each frame, on any console.
package movie

import (
	"slices"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/infile"
	"romgraft/internal/emu"
	"romgraft/internal/emu/megadrive"
	"romgraft/internal/format/bk2"
)

// Read reads a movie's file.
func Read(path string) (*bk2.Movie, error) {
	file, err := infile.Read(path)
	if err != nil {
		return nil, diag.File("read", path, err)
	}
	movie, err := bk2.Parse(file)
	return movie, diag.Place(err, diag.Pos{File: path}).Err()
}

// columns returns the console's button for each bit of a movie's frame.
func columns() (buttons []megadrive.Buttons) {
	for _, name := range bk2.Buttons() {
		buttons = append(buttons, 1<<slices.Index(megadrive.ButtonNames[:], name))
	}
	return buttons
}

// pads is a console whose SetPad only notes the buttons, so that a player or a recorder can see to them before each frame.
type pads struct {
	emu.Console
	held    [megadrive.MaxPads]megadrive.Buttons
	columns []megadrive.Buttons
}

// SetPad implements emu.Console.
func (p *pads) SetPad(pad int, held megadrive.Buttons) { p.held[pad-1] = held }

func (p *pads) runWith(held [megadrive.MaxPads]megadrive.Buttons) error {
	for i, buttons := range held[:p.Pads()] {
		p.Console.SetPad(i+1, buttons)
	}
	return p.RunFrame()
}

type player struct {
	pads
	frames []bk2.Frame
}

// Play returns a console on which a movie holds the pads for as long as it lasts. The console's count of frames chooses the
// movie's frame, so a state that was saved on the way goes on from its own place.
func Play(console emu.Console, movie *bk2.Movie) emu.Console {
	return &player{pads{Console: console, columns: columns()}, movie.Frames}
}

// RunFrame implements emu.Console.
func (p *player) RunFrame() error {
	if held, ok := heldIn(p.frames, p.FrameCount(), p.columns); ok {
		return p.runWith(held)
	}
	return p.runWith(p.held)
}

// Buttons returns a function that gives the buttons of each frame, for as long as a movie lasts.
func Buttons(movie *bk2.Movie) func(frame int) ([megadrive.MaxPads]megadrive.Buttons, bool) {
	buttons := columns()
	return func(frame int) ([megadrive.MaxPads]megadrive.Buttons, bool) {
		return heldIn(movie.Frames, frame, buttons)
	}
}

func heldIn(frames []bk2.Frame, frame int, buttons []megadrive.Buttons) (held [megadrive.MaxPads]megadrive.Buttons, ok bool) {
	if frame < 0 || frame >= len(frames) {
		return held, false
	}
	for pad, bits := range frames[frame] {
		for bit, button := range buttons {
			held[pad] |= button * megadrive.Buttons(bits>>bit&1)
		}
	}
	return held, true
}

// Recorder is a console that notes the buttons of each frame. It refuses whatever a replay of those would not repeat.
type Recorder struct {
	pads
	frames []bk2.Frame
}

// Record starts recording on a console that has just been switched on.
func Record(console emu.Console) *Recorder {
	return &Recorder{pads: pads{Console: console, columns: columns()}}
}

// Frames returns the input that leads from power-on to the console's present state.
func (r *Recorder) Frames() []bk2.Frame { return slices.Clip(r.frames) }

// RunFrame implements emu.Console.
func (r *Recorder) RunFrame() error {
	var frame bk2.Frame
	for pad := range frame {
		for bit, button := range r.columns {
			if r.held[pad]&button != 0 {
				frame[pad] |= 1 << bit
			}
		}
	}
	r.frames = append(r.frames, frame)
	return r.runWith(r.held)
}

// recordedState is a state with the input that led to it.
type recordedState struct {
	emu.State
	frames []bk2.Frame
}

// Save implements emu.Console.
func (r *Recorder) Save() (emu.State, error) {
	state, err := r.Console.Save()
	return recordedState{state, r.Frames()}, err
}

// Load implements emu.Console. The recording goes back with the console.
func (r *Recorder) Load(state emu.State) error {
	recorded, ok := state.(recordedState)
	if !ok {
		return cannotRecord("a state from a file")
	}
	r.frames = recorded.frames
	return r.Console.Load(recorded.State)
}

// Write implements emu.Console.
func (*Recorder) Write(uint32, int, uint32) error { return cannotRecord("a write to memory") }

// SetRegister implements emu.Console.
func (*Recorder) SetRegister(string, uint32) error { return cannotRecord("a change to a register") }

// LoadBattery implements emu.Console.
func (*Recorder) LoadBattery([]byte) error { return cannotRecord("a battery save") }

func cannotRecord(what string) error {
	return diag.Errorf("a movie holds only the buttons since power-on, so it cannot record %s", what).Commandf("leave that out, or --record")
}
