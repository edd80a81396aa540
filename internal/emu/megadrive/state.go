package megadrive

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"io"
	"reflect"
	"slices"

	"romgraft/internal/base/diag"
	"romgraft/internal/cpu/m68k/core"
	"romgraft/internal/cpu/z80"
	"romgraft/internal/emu/megadrive/vdp"
	"romgraft/internal/format/savestate"
)

// State is a console between two frames. It holds no ROM, so it carries over to another build.
type State struct {
	Board board      `json:"board"`
	CPU   core.State `json:"m68000"`
	Z80   z80.State  `json:"z80"`
	VDP   vdp.State  `json:"vdp"`
	// History has no effect on the console.
	History History `json:"history,omitempty"`
}

// Save returns the console's state.
func (c *Console) Save() *State {
	s := &State{c.board, c.cpu.State(), c.z80.State, c.vdp.State, c.History()}
	s.Board.Battery = slices.Clone(c.Battery)
	s.VDP.Journal = append([]vdp.Change(nil), c.vdp.Journal...) // An empty one is always nil, so that equal states give equal files.
	return s
}

// Load puts the console into a state. Breakpoints stay, and so does a listener.
func (c *Console) Load(s *State) {
	c.z80.LoadRAM(&s.Board.SoundRAM)
	c.board = s.Board
	c.SetHistory(s.History)
	c.Adaptor.Kind = cmp.Or(c.Adaptor.Kind, c.options.Adaptor)
	c.z80.State = s.Z80
	c.vdp.Load(&s.VDP)
	c.Battery = c.cart.blankBattery()
	copy(c.Battery, s.Board.Battery)
	c.cpu.SetState(s.CPU)
	c.mapCartridge()
	if c.listener != nil {
		c.Listen(c.listener.hear)
	}
}

// SameAs reports whether two states are the same in all but their layout numbers and histories, which have no effect on a console.
func (s *State) SameAs(other *State) bool {
	own := *s
	own.Board.ModLayout, own.History = other.Board.ModLayout, other.History
	return reflect.DeepEqual(&own, other)
}

// Clone returns a second console in the same state and without breakpoints or a listener, which can run ahead of this one.
func (c *Console) Clone() *Console {
	clone := New(c.cart, c.options)
	clone.Load(c.Save())
	return clone
}

// Layout returns the layout number, by which a pack says where a build keeps the mods' variables and code. The console does
// not use it. It only stores it in each state, and takes it from each state that it loads.
func (c *Console) Layout() int { return c.ModLayout }

// SetLayout changes the layout number.
func (c *Console) SetLayout(layout int) { c.ModLayout = layout }

// A state file is stateMagic, and then stateFile as JSON in gzip. Fields are
// known by name, so that a later release can add to them and still read this one's.
const (
	stateMagic   = savestate.BuiltinMagic
	stateVersion = 1
	maxStateSize = 32 << 20
)

type stateFile struct {
	Version int    `json:"version"`
	State   *State `json:"state"`
}

// Encode returns the state as a file.
func (s *State) Encode() ([]byte, error) {
	file := bytes.NewBufferString(stateMagic)
	zipped := gzip.NewWriter(file)
	if err := json.NewEncoder(zipped).Encode(stateFile{stateVersion, s}); err != nil {
		return nil, err
	}
	err := zipped.Close()
	return file.Bytes(), err
}

// DecodeState reads a state file.
func DecodeState(file []byte) (*State, error) {
	if !savestate.IsBuiltin(file) {
		return nil, diag.Errorf("this is not a romgraft state").
			Commandf("make one with savestate.save in a script; other emulators' states cannot be used").
			Pagef("press “Keep this position” to make one; other emulators' states cannot be used")
	}
	var text []byte
	var parsed stateFile
	unzipped, err := gzip.NewReader(bytes.NewReader(file[len(stateMagic):]))
	if err == nil {
		text, err = io.ReadAll(io.LimitReader(unzipped, maxStateSize))
	}
	if err == nil {
		err = json.Unmarshal(text, &parsed)
	}
	switch {
	case parsed.Version > stateVersion:
		return nil, diag.Errorf("the state has format %d, and this romgraft reads up to %d", parsed.Version, stateVersion).Nextf("update romgraft")
	case err != nil || parsed.State == nil || !parsed.State.valid():
		return nil, diag.Errorf("the state is cut off or damaged").Nextf("save it again")
	}
	if v := &parsed.State.Board.Voices; *v == (voices{}) { // The file lacks these registers, and zeros would mean full volume.
		v.reset()
	}
	return parsed.State, nil
}

// valid rejects a damaged state in which the chips' clocks are far apart, since catching up could take for ever.
func (s *State) valid() bool {
	const longest, slack = 1 << 56, 1 << 28
	now := s.CPU.Cycles * mainClocks
	behind := now/soundClocks - s.Z80.Cycles
	return s.CPU.Cycles >= 0 && s.CPU.Cycles < longest && behind > -slack && behind < slack && s.VDP.Valid(now)
}
