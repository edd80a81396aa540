// Package mdrom reads the header of a Mega Drive ROM, computes its checksum, and knows the forms that it is stored in.
package mdrom

import (
	"encoding/binary"
	"strings"

	"romgraft/internal/base/notation"
)

// Offsets and sizes in a ROM.
const (
	ChecksumAt = 0x18E // a word
	EndAt      = 0x1A4 // a long: the ROM's last address
	HeaderEnd  = 0x200
	// Window is how much ROM the console sees without a mapper.
	Window = 4 << 20
	// MaxSize is the most that Sega's bank-switching mapper can address.
	MaxSize = 32 << 20
)

// Header is what a ROM says about itself.
type Header struct {
	System    string      `json:"system"`
	Copyright string      `json:"copyright"`
	Domestic  string      `json:"domestic_title"`
	Overseas  string      `json:"overseas_title"`
	Serial    string      `json:"serial"`
	Checksum  uint16      `json:"checksum"`
	End       uint32      `json:"rom_end"`
	Regions   string      `json:"regions"`
	Battery   *BatteryRAM `json:"battery_ram,omitempty"`
	EEPROM    *EEPROM     `json:"eeprom,omitempty"`
}

// Lanes says which addresses in its range have battery RAM. An 8-bit chip is wired to only one half of the 16-bit bus.
type Lanes string

// The lanes.
const (
	OddBytes  Lanes = "odd"
	EvenBytes Lanes = "even"
	AllBytes  Lanes = "all"
)

// BatteryRAM is the RAM on a cartridge.
type BatteryRAM struct {
	Range notation.Range `json:"range"` // whole words
	Lanes Lanes          `json:"bytes"`
}

// Size returns how many bytes the RAM holds.
func (b BatteryRAM) Size() int {
	if b.Lanes == AllBytes {
		return b.Range.Len()
	}
	return b.Range.Len() / 2
}

// Starts reports whether the reset vector in head is an even address inside a file of the given size.
// That is the only way to recognise a plain ROM whose header lacks "SEGA".
func Starts(head []byte, size int64) bool {
	if len(head) < 8 {
		return false
	}
	start := binary.BigEndian.Uint32(head[4:])
	return start >= 8 && start%2 == 0 && int64(start) < size
}

// Is reports whether data looks like a plain ROM.
func Is(data []byte) bool { return hasSegaMark(data) || Starts(data, int64(len(data))) }

// ReadHeader reads the header. A ROM that is too short for one has an empty header.
func ReadHeader(rom []byte) Header {
	if len(rom) < HeaderEnd {
		return Header{}
	}
	h := Header{
		System: headerText(rom[0x100:0x110]), Copyright: headerText(rom[0x110:0x120]),
		Domestic: headerText(rom[0x120:0x150]), Overseas: headerText(rom[0x150:0x180]), Serial: headerText(rom[0x180:ChecksumAt]),
		Checksum: binary.BigEndian.Uint16(rom[ChecksumAt:]), End: binary.BigEndian.Uint32(rom[EndAt:]),
		Regions: headerText(rom[0x1F0:0x1F3]),
	}
	h.Battery, h.EEPROM = readSaveMemory(h.Serial, rom[0x1B0:0x1BC])
	return h
}

// headerText returns the printable ASCII of a field, with each run of padding reduced to one space.
func headerText(field []byte) string {
	return strings.Join(strings.FieldsFunc(string(field), func(r rune) bool { return r <= ' ' || r > '~' }), " ")
}

// readBatteryRAM reads the header's "RA" field. It returns nil if the cartridge has no RAM.
func readBatteryRAM(field []byte) *BatteryRAM {
	const usual = 64 << 10
	start, last := binary.BigEndian.Uint32(field[4:]), binary.BigEndian.Uint32(field[8:])
	if string(field[:2]) != "RA" || start >= Window || start < HeaderEnd {
		return nil
	}
	ram := &BatteryRAM{Range: notation.Range{Start: start &^ 1, End: last | 1 + 1}, Lanes: AllBytes}
	// Some headers give an impossible end address. Their RAM is taken to end at the next 64 KiB boundary.
	if last < start || last >= Window {
		ram.Range.End = start&^(usual-1) + usual
	}
	switch kind := field[2] >> 3 & 3; {
	case kind == 3 || start&1 != 0:
		ram.Lanes = OddBytes
	case kind == 2:
		ram.Lanes = EvenBytes
	}
	return ram
}

// Checksum adds up the words after the header.
func Checksum(rom []byte) (sum uint16) {
	rest := rom[min(HeaderEnd, len(rom)):]
	for ; len(rest) >= 8; rest = rest[8:] {
		// Add four words at once. The conversion discards whatever lies above the low 16 bits.
		words := binary.BigEndian.Uint64(rest)
		sum += uint16(words + words>>16 + words>>32 + words>>48)
	}
	for i, b := range rest {
		sum += uint16(b) << (8 - 8*(i%2))
	}
	return sum
}

// Summed returns how many bytes of a ROM its checksum covers. That is up to the header's
// end address if those bytes give the stored checksum, and otherwise the whole ROM.
func Summed(rom []byte) int {
	h := ReadHeader(rom)
	if int64(h.End) < int64(len(rom)) && h.End >= HeaderEnd && Checksum(rom[:h.End+1]) == h.Checksum {
		return int(h.End) + 1
	}
	return len(rom)
}

// Markets returns where the ROM is meant to run. The field is letters, or one hex digit of flags.
func (h Header) Markets() (japan, america, europe bool) {
	// "E" is left out of the digits, because on its own it is the letter for Europe.
	if flags := strings.Index("0123456789ABCD.F", h.Regions); len(h.Regions) == 1 && flags >= 0 {
		return flags&1 != 0, flags&4 != 0, flags&8 != 0
	}
	if h.Regions == "EUR" {
		return false, false, true
	}
	return strings.Contains(h.Regions, "J"), strings.Contains(h.Regions, "U"), strings.Contains(h.Regions, "E")
}
