package megadrive

import (
	"bytes"
	"math/bits"
	"sync"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/cpu/m68k/core"
	"romgraft/internal/format/dump/mdrom"
	"romgraft/internal/format/srm"
)

const (
	bankSize   = 512 << 10 // what one register of the mapper switches
	upperStart = 0x200000  // battery RAM, when it is selected, hides all ROM from here on
)

// Cartridge is a ROM, ready to be put into any number of consoles.
type Cartridge struct {
	rom    []byte // padded to a power of two, which repeats through the window
	size   int
	header mdrom.Header
	saved  *mdrom.BatteryRAM // battery RAM or an EEPROM

	identify sync.Once
	build    Build
}

// NewCartridge copies a ROM.
func NewCartridge(rom []byte) *Cartridge {
	padded := bytes.Repeat([]byte{0xFF}, 1<<bits.Len(uint(max(len(rom), core.PageSize)-1)))
	copy(padded, rom)
	header := mdrom.ReadHeader(rom)
	return &Cartridge{rom: padded, size: len(rom), header: header, saved: header.Saved()}
}

// ROM returns the ROM without its padding. The caller must not change it.
func (cart *Cartridge) ROM() []byte { return cart.rom[:cart.size:cart.size] }

// banked reports whether battery RAM shares its addresses with ROM, so that the register at $A130F1 selects between them.
func (cart *Cartridge) banked() bool {
	return cart.header.Battery != nil && cart.size > int(cart.header.Battery.Range.Start)
}

// blankBattery returns battery RAM that has never been written. Sega's cartridges were sold with $FF in it, and some games
// need that. RAM beyond their 64 KiB of addresses exists only in flash cartridges and emulators. Programs that are made for
// those, such as MD.Tracker, count on finding zeros.
func (cart *Cartridge) blankBattery() []byte {
	const largestSold = 64 << 10
	switch {
	case cart.saved == nil:
		return nil
	case cart.saved.Range.Len() > largestSold:
		return make([]byte, cart.saved.Range.Len())
	}
	return bytes.Repeat([]byte{srm.Blank}, cart.saved.Range.Len())
}

// mapper is the eight registers at $A130F1-$A130FF. The first controls battery RAM; the others choose banks.
type mapper [8]uint8

// Bits of the first register.
const (
	batterySelected  = 1
	batteryProtected = 2
)

func newMapper() mapper { return mapper{0, 1, 2, 3, 4, 5, 6, 7} }

func (c *Console) writeMapper(register int, value uint8) {
	if register == 0 && c.cart.banked() || register > 0 && c.cart.size > mdrom.Window {
		c.Mapper[register] = value
		c.mapCartridge()
	}
}

func (c *Console) batteryVisible() bool {
	return c.cart.header.Battery != nil && (!c.cart.banked() || c.Mapper[0]&batterySelected != 0)
}

// mapCartridge maps the ROM's pages into the CPU as the mapper selects them. Pages with battery RAM or an EEPROM go through mainBus.
func (c *Console) mapCartridge() {
	c.noteBanks()
	for address := 0; address < mdrom.Window; address += core.PageSize {
		offset := address
		if address >= bankSize {
			offset = int(c.Mapper[address/bankSize])*bankSize + address%bankSize
		}
		page := (*core.Page)(c.cart.rom[offset%len(c.cart.rom):])
		if c.batteryVisible() && (address >= upperStart && c.cart.banked() || c.cart.header.Battery.Range.Overlaps(notation.Span(uint32(address), core.PageSize))) {
			page = nil
		}
		if c.readsEEPROM(uint32(address)) {
			page = nil
		}
		c.cpu.Map(address>>16, page, nil)
	}
}

// batteryByte returns the byte of battery RAM that is visible at an address, or nil.
func (c *Console) batteryByte(address uint32) *uint8 {
	ram := c.cart.header.Battery
	if !c.batteryVisible() || !ram.Range.Has(address) || !onLanes(ram.Lanes, int(address)) {
		return nil
	}
	return &c.Battery[address-ram.Range.Start]
}

func onLanes(lanes mdrom.Lanes, address int) bool {
	return lanes == mdrom.AllBytes || (lanes == mdrom.OddBytes) == (address&1 != 0)
}

// readCartridge reads from a page in which battery RAM or an EEPROM hides the ROM.
func (c *Console) readCartridge(address uint32) (word uint16) {
	if c.readsEEPROM(address) {
		return c.readEEPROM()
	}
	for i := range uint32(2) {
		value := uint8(0xFF)
		if cell := c.batteryByte(address + i); cell != nil {
			value = *cell
		}
		word = word<<8 | uint16(value)
	}
	return word
}

func (c *Console) writeCartridge(address uint32, value uint8) {
	if c.cart.header.EEPROM != nil {
		c.writeEEPROM(address, value, false)
	} else if cell := c.batteryByte(address); cell != nil && c.Mapper[0]&batteryProtected == 0 {
		*cell = value
	}
}

// batteryForm returns the layout of Console.Battery. That has a byte for every address, although the RAM chip may be wired to
// odd or even addresses only.
func (c *Console) batteryForm() srm.Form {
	return map[mdrom.Lanes]srm.Form{mdrom.AllBytes: srm.Packed, mdrom.OddBytes: srm.OddBytes, mdrom.EvenBytes: srm.EvenBytes}[c.cart.saved.Lanes]
}

// LoadBattery fills battery RAM, or the EEPROM, from its start. ram is packed: it has only the bytes that exist.
func (c *Console) LoadBattery(ram []byte) error {
	if c.Battery == nil {
		return diag.Errorf("this ROM's header declares no battery RAM").Commandf("leave out --sram").Pagef("leave “Battery save file” empty")
	}
	if size := c.cart.saved.Size(); len(ram) > size {
		return diag.Errorf("%d bytes do not fit in battery RAM, which has %d", len(ram), size)
	}
	copy(c.Battery, c.batteryForm().Write(c.Battery, ram))
	return nil
}

// SaveBattery returns a packed copy of battery RAM, or nil if there is none.
func (c *Console) SaveBattery() []byte {
	if c.Battery == nil {
		return nil
	}
	return c.batteryForm().Read(c.Battery, len(c.Battery))
}
