package mdrom

import (
	"strings"

	"romgraft/internal/base/notation"
)

// Board says how a cartridge wires its EEPROM to the console. Each maker had its own way.
type Board string

// The boards.
const (
	SegaBoard        Board = "sega"
	EABoard          Board = "ea"
	AcclaimBoard     Board = "acclaim"
	LateAcclaimBoard Board = "late acclaim" // It switches between the EEPROM and the ROM's third MiB.
	CodemastersBoard Board = "codemasters"
)

// EEPROM is a serial memory chip, in which some cartridges keep their saves without a battery.
type EEPROM struct {
	Board Board `json:"board"`
	Size  int   `json:"size"`
	// Page is how many bytes one write can cover before its address wraps round.
	Page int `json:"-"`
}

// Range returns the addresses at which the board answers in place of ROM.
func (e EEPROM) Range() notation.Range {
	switch e.Board {
	case CodemastersBoard:
		return notation.Range{Start: 0x300000, End: Window}
	case LateAcclaimBoard:
		return notation.Range{Start: 0x200000, End: 0x300000}
	}
	return notation.Range{Start: 0x200000, End: Window}
}

// knownEEPROMs lists cartridges by their serial numbers, since a header does not say which chip or board they have.
var knownEEPROMs = []struct {
	EEPROM
	serials string
}{
	// Rings of Power, NHLPA Hockey '93, two editions of John Madden Football '93, and Bill Walsh College Football
	{EEPROM{EABoard, 128, 4}, "T-50176 T-50396 T-50446 T-50516 T-50606"},
	// The Wily Wars, the two boxing games, Wonder Boy in Monster World, Sports Talk Baseball, and three games sold only in Japan
	{EEPROM{SegaBoard, 128, 4}, "T-12046 T-12053 MK-1215 MK-1228 G-5538 G-4060 00001211 00004076 G-4524 00054503"},
	{EEPROM{AcclaimBoard, 256, 4}, "T-81033 T-081326"},      // NBA Jam
	{EEPROM{LateAcclaimBoard, 256, 8}, "T-081276"},          // NFL Quarterback Club
	{EEPROM{LateAcclaimBoard, 512, 16}, "T-81406"},          // NBA Jam Tournament Edition
	{EEPROM{LateAcclaimBoard, 2048, 16}, "T-081586"},        // NFL Quarterback Club 96
	{EEPROM{LateAcclaimBoard, 8192, 64}, "T-81476 T-81576"}, // Frank Thomas Big Hurt Baseball, College Slam
	{EEPROM{CodemastersBoard, 1024, 16}, "T-120106"},        // Brian Lara Cricket
	{EEPROM{CodemastersBoard, 2048, 16}, "T-120096"},        // Micro Machines 2
	{EEPROM{CodemastersBoard, 8192, 64}, "T-120146"},        // Brian Lara Cricket 96
}

// readSaveMemory returns what a cartridge keeps its saves in, if anything. field is the header's "RA" field.
func readSaveMemory(serial string, field []byte) (*BatteryRAM, *EEPROM) {
	const word, serialAccess = 2, 0x40
	saysEEPROM := string(field[:2]) == "RA" && field[3] == serialAccess
	var ram *BatteryRAM
	if !saysEEPROM {
		ram = readBatteryRAM(field)
	}
	for _, known := range knownEEPROMs {
		// Some of Sega's games have been converted to battery RAM, which their headers then declare.
		converted := known.Board == SegaBoard && ram != nil && ram.Range.Len() > word
		for listed := range strings.FieldsSeq(known.serials) {
			if strings.Contains(serial, listed) && !converted {
				return nil, &known.EEPROM
			}
		}
	}
	if saysEEPROM {
		return nil, &EEPROM{SegaBoard, 128, 4}
	}
	return ram, nil
}

// Saved returns the shape of what the cartridge saves, or nil if it saves nothing. An EEPROM counts as RAM without gaps.
func (h Header) Saved() *BatteryRAM {
	if h.EEPROM != nil {
		return &BatteryRAM{Range: notation.Span(h.EEPROM.Range().Start, h.EEPROM.Size), Lanes: AllBytes}
	}
	return h.Battery
}
