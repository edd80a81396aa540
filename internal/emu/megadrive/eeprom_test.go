package megadrive

import (
	"bytes"
	"testing"

	"romgraft/internal/format/dump/mdrom"
)

// eepromGame does what a game's save routines do, through the 68000's bus.
type eepromGame struct {
	t *testing.T
	*Console
	set func(bus *mainBus, clock, data uint8)
	get func(bus *mainBus) uint8
}

// lines sets the clock and the data line in turn, as each pair of digits says.
func (g eepromGame) lines(pairs ...uint8) {
	for _, pair := range pairs {
		g.set((*mainBus)(g.Console), pair>>1, pair&1)
	}
}

func (g eepromGame) start() { g.lines(0b01, 0b11, 0b10, 0b00) }
func (g eepromGame) stop()  { g.lines(0b00, 0b10, 0b11) }

// pulse sends a bit, and returns the bit that is on the line meanwhile.
func (g eepromGame) pulse(bit uint8) uint8 {
	g.lines(bit, 0b10|bit)
	defer g.lines(bit)
	return g.get((*mainBus)(g.Console)) & 1
}

func (g eepromGame) send(data ...byte) {
	g.t.Helper()
	for _, b := range data {
		for i := range 8 {
			g.pulse(b >> (7 - i) & 1)
		}
		if g.pulse(1) != 0 {
			g.t.Fatalf("$%02X was not acknowledged", b)
		}
	}
}

func (g eepromGame) receive(count int) []byte {
	data := make([]byte, count)
	for i := range data {
		for range 8 {
			data[i] = data[i]<<1 | g.pulse(1)
		}
		g.pulse(uint8((i + 1) / count)) // The last byte is not acknowledged.
	}
	return data
}

func romWithSerial(serial, saveField string, size int) []byte {
	rom := bytes.Repeat([]byte{0x4E}, size)
	copy(rom[0x180:], "GM "+serial+"-00   ")
	copy(rom[0x1B0:], saveField)
	return rom
}

func TestEEPROMsKeepSaves(t *testing.T) {
	segaSet := func(b *mainBus, clock, data uint8) { b.Write8(0x200001, clock<<1|data) }
	segaGet := func(b *mainBus) uint8 { return b.Read8(0x200001) }
	lateSet := func(b *mainBus, clock, data uint8) {
		b.Write16(0x200000, 0)
		b.Write8(0x200000, clock)
		b.Write8(0x200001, data)
	}
	for name, c := range map[string]struct {
		rom         []byte
		set         func(bus *mainBus, clock, data uint8)
		get         func(bus *mainBus) uint8
		size, page  int
		at          int // two bytes before the end of a page
		write, read []byte
	}{
		"EA": {
			romWithSerial("T-50396 ", "", 512<<10),
			func(b *mainBus, clock, data uint8) { b.Write16(0x200000, uint16(data<<7|clock<<6)) },
			func(b *mainBus) uint8 { return uint8(b.Read16(0x200000) >> 7) },
			128, 4, 0x52, []byte{0x52 << 1}, []byte{0x52<<1 | 1},
		},
		"Sega, by its header": {
			romWithSerial("T-99999 ", "RA\xE8\x40\x00\x20\x00\x01\x00\x20\x00\x01", 2<<20), segaSet, segaGet,
			128, 4, 0x0A, []byte{0x0A << 1}, []byte{0x0A<<1 | 1},
		},
		"Acclaim": {
			romWithSerial("T-081326", "", 2<<20), segaSet, func(b *mainBus) uint8 { return segaGet(b) >> 1 },
			256, 4, 0xE2, []byte{0xA0, 0xE2}, []byte{0xA1},
		},
		"late Acclaim": {romWithSerial("T-81406 ", "", 3<<20), lateSet, segaGet, 512, 16, 0x12E, []byte{0xA2, 0x2E}, []byte{0xA3}},
		"Codemasters": {
			romWithSerial("T-120146", "", 1<<20),
			func(b *mainBus, clock, data uint8) { b.Write8(0x300000, clock<<1|data) },
			func(b *mainBus) uint8 { return b.Read8(0x380001) >> 7 },
			8192, 64, 0x1A7E, []byte{0xA0, 0x1A, 0x7E}, []byte{0xA1},
		},
	} {
		t.Run(name, func(t *testing.T) {
			cart := NewCartridge(c.rom)
			game := eepromGame{t, New(cart, Options{}), c.set, c.get}
			game.start()
			game.send(c.write...)
			game.send(0x12)
			file, err := game.Save().Encode() // A state may be taken in the middle of a transfer.
			if err != nil {
				t.Fatal(err)
			}
			state, err := DecodeState(file)
			if err != nil {
				t.Fatal(err)
			}
			game.Console = New(cart, Options{})
			game.Load(state)
			game.send(0x34, 0x56)
			game.stop()
			want := bytes.Repeat([]byte{0xFF}, c.size)
			want[c.at], want[c.at+1], want[c.at+2-c.page] = 0x12, 0x34, 0x56
			if got := game.SaveBattery(); !bytes.Equal(got, want) {
				t.Fatalf("the save is % X", got)
			}

			want[c.at+2] = 0x78 // Reading goes on into the next page.
			game.Console = New(cart, Options{})
			if err := game.LoadBattery(want); err != nil {
				t.Fatal(err)
			}
			if len(c.write) > 1 {
				game.start()
				game.send(c.write...)
			}
			game.start()
			game.send(c.read...)
			if got := game.receive(3); !bytes.Equal(got, []byte{0x12, 0x34, 0x78}) {
				t.Errorf("the game reads % X", got)
			}
		})
	}
}

func TestAcclaimsLaterBoardSwitchesBetweenROMAndEEPROM(t *testing.T) {
	console := New(NewCartridge(romWithSerial("T-81406 ", "", 3<<20)), Options{})
	for _, step := range []struct {
		write uint16
		read  uint32
	}{{0, 1}, {1, 0x4E4E}} {
		(*mainBus)(console).Write16(0x200000, step.write)
		if got := console.Read(0x200000, 2); got != step.read {
			t.Errorf("after writing %d, it reads $%04X", step.write, got)
		}
	}
}

func TestAGameConvertedToBatteryRAMKeepsIt(t *testing.T) {
	header := mdrom.ReadHeader(romWithSerial("T-12046 ", "RA\xF8\x20\x00\x20\x00\x01\x00\x20\x3F\xFF", 2<<20))
	if header.EEPROM != nil || header.Saved().Size() != 0x2000 {
		t.Errorf("it has %+v and %+v", header.EEPROM, header.Battery)
	}
}
