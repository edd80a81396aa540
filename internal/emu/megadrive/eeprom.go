package megadrive

import (
	"romgraft/internal/cpu/m68k/core"
	"romgraft/internal/emu/megadrive/eeprom"
	"romgraft/internal/format/dump/mdrom"
)

// eepromPort is a cartridge's EEPROM, whose contents are in board.Battery.
type eepromPort struct {
	eeprom.Chip
	// Selected is set while Acclaim's later board shows the EEPROM in place of ROM.
	Selected bool `json:"selected"`
}

// eepromWiring has the bit of the data bus for each of the chip's lines.
type eepromWiring struct{ clock, dataIn, dataOut uint8 }

func wiringOf(board mdrom.Board) eepromWiring {
	switch board {
	case mdrom.EABoard:
		return eepromWiring{0x40, 0x80, 0x80}
	case mdrom.AcclaimBoard:
		return eepromWiring{0x02, 0x01, 0x02}
	case mdrom.LateAcclaimBoard:
		return eepromWiring{0x01, 0x01, 0x01}
	case mdrom.CodemastersBoard:
		return eepromWiring{0x02, 0x01, 0x80}
	}
	return eepromWiring{0x02, 0x01, 0x01}
}

// Codemasters' board takes writes below this address. From here on it is read, together with the cartridge's two pad sockets.
const codemastersReadStart = 0x380000

// readsEEPROM reports whether a read of an address gives the EEPROM's data line, and not ROM.
func (c *Console) readsEEPROM(address uint32) bool {
	chip := c.cart.header.EEPROM
	switch {
	case chip == nil || !chip.Range().Has(address):
		return false
	case chip.Board == mdrom.LateAcclaimBoard:
		return c.EEPROM.Selected
	case chip.Board == mdrom.CodemastersBoard:
		return address >= codemastersReadStart
	}
	// A hack that has outgrown the board loses only the page that games use.
	return int(address) >= c.cart.size || address < chip.Range().Start+core.PageSize
}

func (c *Console) readEEPROM() (word uint16) {
	board := c.cart.header.EEPROM.Board
	if board == mdrom.CodemastersBoard {
		word = 0x3F3F // No button is pressed in the sockets.
	}
	if c.EEPROM.Data() {
		word |= uint16(wiringOf(board).dataOut)
	}
	return word
}

// writeEEPROM takes a write of one byte, or the low byte of a word, to a cartridge that has an EEPROM.
func (c *Console) writeEEPROM(address uint32, value uint8, isWord bool) {
	chip := c.cart.header.EEPROM
	if !chip.Range().Has(address) {
		return
	}
	wiring, odd := wiringOf(chip.Board), isWord || address&1 != 0
	clock, data := value&wiring.clock != 0, value&wiring.dataIn != 0
	switch chip.Board {
	case mdrom.SegaBoard, mdrom.EABoard:
		if !odd {
			return
		}
	case mdrom.CodemastersBoard:
		if address >= codemastersReadStart {
			return
		}
	case mdrom.LateAcclaimBoard: // Each line has a byte of its own, and a word switches banks.
		switch {
		case isWord:
			c.EEPROM.Selected = value&1 == 0
			c.mapCartridge()
			return
		case odd:
			clock = !c.EEPROM.ClockLow
		default:
			data = !c.EEPROM.DataLow
		}
	}
	c.EEPROM.Set(clock, data, c.Battery, chip.Page)
}
