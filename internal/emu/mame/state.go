package mame

import (
	"bytes"
	"encoding/json"

	"github.com/klauspost/compress/s2"

	"romgraft/internal/base/diag"
	"romgraft/internal/emu"
	"romgraft/internal/emu/megadrive"
	"romgraft/internal/format/savestate"
)

// A state file is stateMagic, and then State as JSON.
const (
	stateMagic   = savestate.MAMEMagic
	stateVersion = 1
	maxStateSize = 64 << 20
)

// State is MAME's own save state, together with what romgraft tracks beside it.
type State struct {
	Version   int    `json:"version"`
	MAME      string `json:"mame"`
	Frame     int    `json:"frame"`
	Fault     string `json:"fault"`
	Machine   []byte `json:"machine"` // as an S2 block
	Picture   []byte `json:"picture"` // as a PNG file
	ModLayout int    `json:"mod_layout,omitempty"`

	History megadrive.History `json:"history,omitempty"`
}

// Encode implements emu.State.
func (s *State) Encode() ([]byte, error) {
	text, err := json.Marshal(s)
	return append([]byte(stateMagic), text...), err
}

func damaged() error { return diag.Errorf("the state is cut off or damaged").Nextf("save it again") }

func decodeState(file []byte) (*State, error) {
	if savestate.IsBuiltin(file) {
		return nil, diag.Errorf("this state is from romgraft's own console, and MAME cannot load it").Commandf("save it again with --emulator mame")
	} else if !savestate.IsMAME(file) {
		return nil, diag.Errorf("this is not a romgraft state").Nextf("make one with savestate.save in a script")
	}
	s := &State{}
	err := json.Unmarshal(file[len(stateMagic):], s)
	if s.Version > stateVersion {
		return nil, diag.Errorf("the state has format %d, and this romgraft reads up to %d", s.Version, stateVersion).Nextf("update romgraft")
	}
	if size, sizeErr := s2.DecodedLen(s.Machine); err != nil || sizeErr != nil || size > maxStateSize {
		return nil, damaged()
	}
	return s, nil
}

// Save implements emu.Console.
func (c *Console) Save() (emu.State, error) {
	picture, err := c.snapshot()
	if err != nil {
		return nil, err
	}
	if _, err := c.ask("save"); err != nil {
		return nil, err
	}
	machine, err := c.takeFile("state")
	return &State{stateVersion, c.version, c.frame, c.fault, bytes.Clone(s2.Encode(nil, machine)), picture, c.Layout(), c.History()}, err
}

// Load implements emu.Console.
func (c *Console) Load(state emu.State) error {
	s, err := emu.Decode(state, decodeState)
	if err != nil {
		return err
	}
	machine, err := s2.Decode(nil, s.Machine)
	if err != nil {
		return damaged()
	}
	if err := c.putFile("state", machine); err != nil {
		return c.fail(err.Error())
	}
	loaded, err := c.ask("load")
	c.clearCache()
	if err != nil {
		return err
	} else if loaded != "1" {
		return diag.Errorf("MAME %s cannot load this state, which is from MAME %s", c.version, s.MAME).
			Commandf("save it again with this MAME, and the same --region, --pad and kind of cartridge")
	}
	c.frame = s.Frame
	c.fault = s.Fault
	c.loadedPicture = s.Picture
	c.SetLayout(s.ModLayout)
	c.shadow.SetHistory(s.History)
	return nil
}

// Layout implements emu.Console.
func (c *Console) Layout() int { return c.shadow.Layout() }

// SetLayout implements emu.Console.
func (c *Console) SetLayout(layout int) { c.shadow.SetLayout(layout) }

// History implements emu.Console.
func (c *Console) History() megadrive.History { return c.shadow.History() }
