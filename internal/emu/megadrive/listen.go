package megadrive

import (
	"romgraft/internal/emu/megadrive/mixer"
	"romgraft/internal/emu/megadrive/psg"
	"romgraft/internal/emu/megadrive/ym2612"
)

// SampleRate is the number of samples in a second of sound, for each speaker.
const SampleRate = mixer.Rate

// The master clock's frequency.
const (
	ntscHertz = 53693175
	palHertz  = 53203424
)

// voices is what the game has told the sound chips. It is kept whether or not anyone listens, so a state is the same either way
// and listening can start at any frame. Its JSON names are part of the state file.
type voices struct {
	FM  ym2612.Registers `json:"fm"`
	PSG psg.Registers    `json:"psg"`
	// Complete is false if the game has come through a state that did not record these registers.
	Complete bool `json:"complete"`
}

func (v *voices) reset() {
	v.FM.Reset()
	v.PSG.Reset()
}

// soundChips is what the console asks of a mixer.Mixer.
type soundChips interface {
	WriteFM(now int64, register uint16, value uint8)
	ResetFM(now int64)
	WritePSG(now int64, value uint8)
	Mix(until int64) []int16
}

// listener computes the sound for whoever hears it.
type listener struct {
	soundChips
	hear func(samples []int16)
}

// Listen sets a function that gets each frame's sound at the end of that frame: 16-bit samples at SampleRate, left and right in
// turn, in a slice that the next frame reuses. nil removes it, and then no sound is computed.
func (c *Console) Listen(hear func(samples []int16)) {
	c.listener = nil
	if hear == nil {
		return
	}
	hertz := int64(ntscHertz)
	if c.Region == Europe {
		hertz = palHertz
	}
	c.listener = &listener{mixer.New(c.Voices.FM, c.Voices.PSG, c.vdp.LineStart, hertz), hear}
}

// SoundIsComplete reports whether all that the game has told the sound chips is known. It is not after a state that lacks their
// registers. An instrument is then missing until the game sets it up again.
func (c *Console) SoundIsComplete() bool { return c.Voices.Complete }

// writeFM gives a byte to one of the FM chip's four ports. The even ones select a register, and the odd ones set it.
func (c *Console) writeFM(now int64, port uint16, value uint8) {
	if port&1 == 0 {
		c.FM.choose(port, value)
	} else {
		c.setFMRegister(now, value)
	}
}

func (c *Console) setFMRegister(now int64, value uint8) {
	c.FM.advance(now)
	c.FM.BusyUntil = now + fmBusyClocks
	c.FM.writeTimers(now, value)
	c.Voices.FM.Write(now/fmSampleClocks, c.FM.Register, value)
	if c.listener != nil {
		c.listener.WriteFM(now, c.FM.Register, value)
	}
}

func (c *Console) resetFM() {
	c.FM = fmChip{}
	c.Voices.FM.Reset()
	if c.listener != nil {
		c.listener.ResetFM(c.now())
	}
}

// isPSG reports whether an address is one of the tone generator's, which lie among the video chip's ports.
func isPSG(address uint32) bool { return address&(videoMask|0x18) == videoStart|0x10 }

func (c *Console) writePSG(now int64, value uint8) {
	c.Voices.PSG.Write(value)
	if c.listener != nil {
		c.listener.WritePSG(now, value)
	}
}
