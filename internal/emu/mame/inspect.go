package mame

import (
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/cpu/m68k"
	"romgraft/internal/emu/megadrive"
	"romgraft/internal/emu/megadrive/vdp"
	"romgraft/internal/format/dump/mdrom"
)

const (
	ramStart, workRAM, ramSize = 0xE00000, 0xFF0000, 0x10000
	soundStart, soundEnd       = 0xA00000, 0xA04000
	soundSize                  = 0x2000
	pageSize                   = 256
)

func numbers(list []uint32) string { return strings.Trim(fmt.Sprint(list), "[]") }

// cachePages stores the pages that MAME sent as hex digits.
func (c *Console) cachePages(starts []uint32, text string) error {
	data, err := hex.DecodeString(text)
	if err != nil || len(data) != len(starts)*pageSize {
		return c.fail("it sent memory that cannot be read")
	}
	for i, start := range starts {
		c.pages[start] = data[i*pageSize:][:pageSize]
	}
	return nil
}

func (c *Console) fetch(starts ...uint32) error {
	text, err := c.ask("pages %s", numbers(starts))
	if err != nil {
		return err
	}
	return c.cachePages(starts, text)
}

// memoryAddress maps the mirrors of a byte to one address. It refuses I/O ports, because MAME cannot read one without its side
// effects.
func memoryAddress(function string, address uint32) (uint32, error) {
	address = megadrive.Canonical(address)
	switch {
	case address < mdrom.Window || address >= ramStart:
		return address, nil
	case address >= soundStart && address < soundEnd:
		return soundStart + address%soundSize, nil
	}
	return 0, diag.Errorf("%s cannot reach $%06X in MAME, only the cartridge, work RAM and Z80 RAM", function, address).Commandf("leave out --emulator")
}

// Read implements emu.Console.
func (c *Console) Read(address uint32, size int) (uint32, error) {
	return c.readPages(address, size, func(address uint32) (uint32, error) { return memoryAddress("memory.read_*", address) })
}

// ReadVideo implements emu.Console. relay.lua serves each of these memories as pages beyond the 68000's addresses.
func (c *Console) ReadVideo(memory vdp.Memory, address uint32, size int) (uint32, error) {
	start := map[vdp.Memory]uint32{vdp.VRAM: 1 << 24, vdp.CRAM: 2 << 24, vdp.VSRAM: 3 << 24}[memory]
	return c.readPages(address, size, func(address uint32) (uint32, error) { return start + address, nil })
}

// readPages reads a value from the pages in which locate finds its bytes.
func (c *Console) readPages(address uint32, size int, locate func(uint32) (uint32, error)) (value uint32, err error) {
	for i := range uint32(size) {
		at, err := locate(address + i)
		if err != nil {
			return 0, err
		}
		start := at &^ (pageSize - 1)
		if c.pages[start] == nil {
			if err := c.fetch(start); err != nil {
				return 0, err
			}
		}
		const maxPrefetched = ramSize / pageSize
		if len(c.pagesRead) < maxPrefetched && !slices.Contains(c.pagesRead, start) {
			c.pagesRead = append(c.pagesRead, start)
		}
		value = value<<8 | uint32(c.pages[start][at-start])
	}
	return value, nil
}

// Write implements emu.Console.
func (c *Console) Write(address uint32, size int, value uint32) error {
	for i := range uint32(size) {
		at, err := memoryAddress("memory.write_*", address+i)
		start, b := at&^(pageSize-1), uint8(value>>(8*(uint32(size)-1-i)))
		switch battery := c.header.Battery; {
		case err != nil:
			return err
		case at >= mdrom.Window && c.pages[start] != nil:
			c.pages[start][at-start] = b
		case at >= mdrom.Window:
		case battery != nil && battery.Range.Has(at):
			delete(c.pages, start) // The battery RAM may not be selected, so the page has to be read again.
		default:
			return diag.Errorf("$%06X is not RAM", at).Nextf("work RAM is $FF0000-$FFFFFF; to change the ROM, write a mod")
		}
		c.send("write %d %d", at, b)
	}
	return nil
}

// registerNames is in the order that relay.lua uses. SR comes first, because it decides which stack pointer is A7.
var registerNames = strings.Fields("SR USP SSP PC D0 D1 D2 D3 D4 D5 D6 D7 A0 A1 A2 A3 A4 A5 A6")

// fetchRegisters copies MAME's registers into the shadow console, unless they are already there.
func (c *Console) fetchRegisters() error {
	if c.registers != nil {
		return nil
	}
	text, err := c.ask("registers")
	if err != nil {
		return err
	}
	values := strings.Fields(text)
	for i, name := range registerNames[:min(len(values), len(registerNames))] {
		value, err := strconv.ParseUint(values[i], 10, 32)
		if name == "PC" {
			value &= m68k.AddressMask &^ 1
		}
		if err := cmp.Or(err, c.shadow.SetRegister(name, uint32(value))); err != nil {
			break
		}
		c.registers = append(c.registers, uint32(value))
	}
	if len(c.registers) < len(registerNames) {
		return c.fail("it gave the registers as " + text)
	}
	return nil
}

// Register implements emu.Console.
func (c *Console) Register(name string) (uint32, error) {
	if err := c.fetchRegisters(); err != nil {
		return 0, err
	}
	return c.shadow.Register(name)
}

// SetRegister implements emu.Console.
func (c *Console) SetRegister(name string, value uint32) error {
	if c.midInstruction && strings.HasSuffix(strings.ToUpper(name), "PC") {
		return diag.Errorf("PC cannot be set in the middle of an instruction").Nextf("set it from event.on_bus_exec, or between frames")
	}
	if err := c.fetchRegisters(); err != nil {
		return err
	}
	err := c.shadow.SetRegister(name, value)
	for i, name := range registerNames {
		if now, _ := c.shadow.Register(name); now != c.registers[i] { // Only an unknown name is an error.
			c.registers[i] = now
			c.send("set %d %d", i, now)
		}
	}
	return err
}

// ram returns all of work RAM.
func (c *Console) ram() (data []byte, err error) {
	var starts []uint32
	for start := uint32(workRAM); start < workRAM+ramSize; start += pageSize {
		starts = append(starts, start)
	}
	err = c.fetch(starts...)
	for _, start := range starts {
		data = append(data, c.pages[start]...)
	}
	return data, err
}

// CodeAddresses implements emu.Console.
func (c *Console) CodeAddresses() ([]uint32, error) {
	ram, err := c.ram()
	err = cmp.Or(err, c.fetchRegisters())
	if err != nil {
		return nil, err
	}
	copy(c.shadow.RAM[:], ram)
	return c.shadow.CodeAddresses(), nil
}

// Fingerprint implements emu.Console.
func (c *Console) Fingerprint() (uint64, error) {
	ram, err := c.ram()
	clock, clockErr := c.ask("clock")
	hash := fnv.New64a()
	_, _ = hash.Write(append(ram, clock...)) // a hash takes any bytes
	return hash.Sum64(), cmp.Or(err, clockErr)
}

// exchangeBattery stores some bytes at the start of MAME's battery RAM, and copies all of that to the shadow.
func (c *Console) exchangeBattery(data []byte) error {
	if c.header.EEPROM != nil {
		return diag.Errorf("--sram cannot be served: this cartridge saves in an EEPROM, which romgraft cannot reach in MAME").Nextf("leave out --sram or --emulator")
	}
	var words []uint32
	for i := 0; i+1 < len(data); i += 2 {
		words = append(words, uint32(binary.BigEndian.Uint16(data[i:])))
	}
	text, err := c.ask("battery %s", numbers(words))
	c.clearCache()
	if err != nil {
		return err
	}
	found, err := hex.DecodeString(text)
	if err != nil || len(found) == 0 {
		return diag.Errorf("--sram cannot be served: MAME gives this cartridge no battery RAM").Commandf("leave out --sram or --emulator")
	}
	if len(found) < len(c.shadow.Battery) {
		return diag.Errorf("--sram cannot be served: MAME gives this cartridge less battery RAM than its header declares").
			Notef("expected %d addresses", len(c.shadow.Battery)).Notef("found    %d", len(found)).Commandf("leave out --sram or --emulator")
	}
	copy(c.shadow.Battery, found)
	return nil
}

// LoadBattery implements emu.Console.
func (c *Console) LoadBattery(ram []byte) error {
	if c.header.Battery != nil { // a short file leaves the rest as a state had it
		if err := c.exchangeBattery(nil); err != nil {
			return err
		}
	}
	if err := c.shadow.LoadBattery(ram); err != nil {
		return err
	}
	return c.exchangeBattery(c.shadow.Battery)
}

// SaveBattery implements emu.Console.
func (c *Console) SaveBattery() ([]byte, error) {
	err := c.exchangeBattery(nil)
	return c.shadow.SaveBattery(), err
}
