package megadrive

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"romgraft/internal/base/fuzztest"
	"romgraft/internal/base/testenv"
	"romgraft/internal/cpu/z80"
)

// recordInMAME returns what MAME plays in some frames from power-on. Until the frame menus, Start is pressed every 100 frames.
func recordInMAME(t *testing.T, rom string, frames, menus int) recording {
	t.Helper()
	const headerSize = 44
	dir := t.TempDir()
	bot := fmt.Sprintf("for f = 1, %d do joypad.set({Start = f <= %d and f %% 100 >= 90}) emu.frameadvance() end", frames, menus)
	if _, err := testenv.RunMAME(t.Context(), testenv.Peer(t, "mame"), rom, bot, dir, true, "-samplerate", fmt.Sprint(SampleRate), "-wavwrite", "sound.wav"); err != nil {
		t.Fatal(err)
	}
	data := fuzztest.Must(os.ReadFile(filepath.Join(dir, "sound.wav")))[headerSize:]
	r := make(recording, len(data)/2)
	fuzztest.Must(binary.Decode(data, binary.LittleEndian, []int16(r)))
	return r
}

// hastyBus lets the Z80 read the cartridge without waiting, as MAME does. A driver that times its samples by counting cycles then
// plays them as fast as in MAME, which is too fast.
type hastyBus struct{ *z80Bus }

func (b hastyBus) Read(address uint16) uint8 {
	if address >= windowStart {
		b.z80.Cycles -= windowZ80Wait
	}
	value := b.z80Bus.Read(address)
	b.z80.Window.Wait = 0
	return value
}

// recordGame is like recordInMAME, on this console. With a mistake, the chips hear the game through that.
func recordGame(cart *Cartridge, frames, menus int, mistake *wrongNote) (r recording) {
	c := New(cart, Options{ThreeButtons: true})
	c.z80 = z80.New(hastyBus{(*z80Bus)(c)}, &c.SoundRAM, fmStart)
	c.z80.Chip = (*z80Bus)(c).newChip()
	c.Listen(func(samples []int16) { r = append(r, samples...) })
	if mistake != nil {
		mistake.soundChips, mistake.console, c.listener.soundChips = c.listener.soundChips, c, mistake
	}
	play(c, menus)
	c.SetPad(1, 0)
	for c.Frame < frames {
		c.RunFrame()
	}
	return r
}

// wrongNote makes an FM channel a semitone too high, for a third of a second.
type wrongNote struct {
	soundChips
	console    *Console
	register   uint16 // the low half of the channel's pitch
	firstFrame int
}

// setPitch passes on the pitch that the game has given the channel, or the wrong one.
func (w *wrongNote) setPitch(now int64) {
	const frames = 20
	registers, high := &w.console.Voices.FM, w.register+4
	block, number := registers.Bytes[high]&0x38, int(registers.Bytes[high]&7)<<8|int(registers.Bytes[w.register])
	if since := w.console.Frame - w.firstFrame; since >= 0 && since < frames {
		number = min(int(float64(number)*math.Exp2(1.0/12)), 0x7FF)
	}
	w.soundChips.WriteFM(now, high, block|uint8(number>>8))
	w.soundChips.WriteFM(now, w.register, uint8(number))
	w.soundChips.WriteFM(now, high, registers.Latches[0])
}

func (w *wrongNote) WriteFM(now int64, register uint16, value uint8) {
	w.soundChips.WriteFM(now, register, value)
	if register == w.register {
		w.setPitch(now)
	}
}

func (w *wrongNote) Mix(until int64) []int16 {
	w.setPitch(until)
	return w.soundChips.Mix(until)
}

// everyFeature plays each thing that the chips can do, one at a time.
func everyFeature() *tune {
	song := new(tune).psg(0x9F, 0xBF, 0xDF, 0xFF).wait(30)
	for algorithm := range 8 { // with more and more feedback, on each channel in turn
		channel := algorithm%6/3<<8 + algorithm%3
		song.organ(channel, algorithm|algorithm*3/4<<3).note(channel, 12)
	}
	song.organ(0, 4).fm(0xB4, 0x80).note(0, 12).fm(0xB4, 0x40).note(0, 12)              // left, and right
	song.organ(0, 7).fm(0x3C, 0x30, 0x30, 0x7F, 0x40, 4, 0x34, 0x2B).note(0, 12)        // detuning, and extreme multiples
	song.organ(0, 0).fm(0x5C, 0x4B, 0x6C, 12, 0x7C, 6, 0x8C, 0x35).note(0, 40).wait(15) // a slow envelope
	song.organ(0, 0).fm(0x22, 0x09, 0xB4, 0xC7).note(0, 24)                             // vibrato
	song.fm(0xB4, 0xF0, 0x6C, 0x80).note(0, 24).fm(0x22, 0)                             // tremolo
	for shape := 8; shape < 16; shape++ {                                               // SSG-EG
		song.organ(0, 0).fm(0x6C, 13, 0x7C, 13, 0x9C, shape).note(0, 20)
	}
	song.organ(0, 0).organ(2, 7).fm(0x27, 0x40, 0xAC, 0x22, 0xA8, 0x80, 0xAD, 0x23, 0xA9, 0x10, 0xAE, 0x1D, 0xAA, 0).
		fm(0x42, 6, 0x46, 10, 0x4A, 14).note(2, 16).fm(0x27, 0) // channel 3's special mode
	song.fm(0x2B, 0x80, 0x2A, 0x40) // a square wave from the DAC
	song.lines = append(song.lines, "moveq #$40,d0 | move.w #300,d1 | .wave: not.b d0 | move.b d0,$A04001 | move.w #600,d2 | .half: dbf d2,.half | dbf d1,.wave")
	song.fm(0x2B, 0).psg(0x8E, 0x0F, 0x90).wait(12).psg(0x9F, 0xA5, 0x08, 0xB3).wait(12).psg(0xBF, 0xC0, 0x02, 0xD1).wait(12)
	for _, noise := range []int{0xE0, 0xE1, 0xE3, 0xE5, 0xE6} {
		song.psg(0xDF, noise, 0xF0).wait(14)
	}
	return song.psg(0xFF)
}

func TestEveryFeatureSoundsAsInMAME(t *testing.T) {
	const frames = 640
	c := everyFeature().console(t, Options{})
	rom, path := slices.Clone(c.cart.ROM()[:1<<16]), filepath.Join(t.TempDir(), "tune.bin")
	copy(rom[0x100:], "SEGA")
	if err := os.WriteFile(path, rom, 0o600); err != nil {
		t.Fatal(err)
	}
	theirs, ours := recordInMAME(t, path, frames+90, 0), record(c, frames)
	start, end := SampleRate/3, ours.length()
	d := ours.compare(theirs, start, end, ours.lagBehind(theirs, start, end), solo())
	t.Log(d)
	if !d.matches() || d.heard < d.windows*3/4 {
		t.Fail()
	}
}

// The pad test has no music.
func TestMusicOfFreeGamesSoundsAsInMAME(t *testing.T) {
	for _, c := range []struct {
		game          testenv.Game
		menus, second int
		mistake       wrongNote
		foreign       float64
	}{
		{testenv.Miniplanets, 700, 15, wrongNote{register: 0xA0, firstFrame: 940}, 0.12},
		{testenv.ProjectMD, 700, 15, wrongNote{register: 0x1A1, firstFrame: 1300}, 0.12},
		{testenv.Platformer, 0, 12, wrongNote{register: 0xA0, firstFrame: 760}, 0.16},
	} {
		t.Run(c.game.Name, func(t *testing.T) {
			cart, frames, start, end := cartridgeOf(t, c.game), (c.second+11)*60, c.second*SampleRate, (c.second+10)*SampleRate
			theirs, ours := recordInMAME(t, c.game.Path(t), frames+30, c.menus), recordGame(cart, frames, c.menus, nil)
			lag := ours.lagBehind(theirs, start, end)
			right := ours.compare(theirs, start, end, lag, ensemble(c.foreign))
			wrong := recordGame(cart, frames, c.menus, &c.mistake).compare(theirs, start, end, lag, ensemble(c.foreign))
			t.Logf("%v\nwith a wrong note, %v", right, wrong)
			if !right.matches() || right.heard < right.windows || wrong.inTune() {
				t.Fail()
			}
		})
	}
}
