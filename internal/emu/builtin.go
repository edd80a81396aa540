package emu

import (
	"image"

	"romgraft/internal/base/diag"
	"romgraft/internal/emu/megadrive"
	"romgraft/internal/emu/megadrive/vdp"
	"romgraft/internal/format/savestate"
)

// Builtin adapts romgraft's own console to Console.
type Builtin struct{ *megadrive.Console }

// RunFrame implements Console.
func (c Builtin) RunFrame() error {
	c.Console.RunFrame()
	return nil
}

// Read implements Console.
func (c Builtin) Read(address uint32, size int) (uint32, error) {
	return c.Console.Read(address, size), nil
}

// ReadVideo implements Console.
func (c Builtin) ReadVideo(memory vdp.Memory, address uint32, size int) (value uint32, err error) {
	for _, b := range c.VideoMemory(memory)[address:][:size] {
		value = value<<8 | uint32(b)
	}
	return value, nil
}

// Save implements Console.
func (c Builtin) Save() (State, error) { return c.Console.Save(), nil }

// Load implements Console.
func (c Builtin) Load(state State) error {
	decoded, err := DecodeBuiltin(state)
	if err == nil {
		c.Console.Load(decoded)
	}
	return err
}

// DecodeBuiltin returns a state as one of romgraft's own console.
func DecodeBuiltin(state State) (*megadrive.State, error) {
	return Decode(state, func(file []byte) (*megadrive.State, error) {
		if savestate.IsMAME(file) {
			return nil, diag.Errorf("this state is from MAME").Commandf("add --emulator mame, or save it again without that").
				Pagef("keep the position again under “Play”")
		}
		return megadrive.DecodeState(file)
	})
}

// Picture implements Console.
func (c Builtin) Picture() (image.Image, error) { return c.Console.Picture(), nil }

// Listen implements Console.
func (c Builtin) Listen(hear func(samples []int16)) error {
	c.Console.Listen(hear)
	return nil
}

// Fingerprint implements Console.
func (c Builtin) Fingerprint() (uint64, error) { return c.Console.Fingerprint(), nil }

// CodeAddresses implements Console.
func (c Builtin) CodeAddresses() ([]uint32, error) { return c.Console.CodeAddresses(), nil }

// SaveBattery implements Console.
func (c Builtin) SaveBattery() ([]byte, error) {
	return c.Console.SaveBattery(), nil
}

// Close implements Console.
func (Builtin) Close() {}
