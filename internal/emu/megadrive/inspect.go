package megadrive

import (
	"encoding/binary"
	"hash/crc32"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/cpu/m68k"
	"romgraft/internal/cpu/m68k/core"
)

// Peek returns a byte of the 68000's address space, without the side effects of a real read.
func (c *Console) Peek(address uint32) uint8 {
	address &= m68k.AddressMask
	if page := c.cpu.Mapped(core.Read, address); page != nil {
		c.noteRead(address, 1)
		return page[uint16(address)]
	}
	word := uint16(0xFFFF)
	switch even := address &^ 1; {
	case address < openBusStart:
		word = c.readCartridge(even)
	case address>>16 == soundPage:
		return c.readSoundChips(uint16(address%windowStart), c.z80.Cycles*soundClocks)
	case address>>16 == ioPage:
		word = c.readIO(even)
	case address&videoMask == videoStart:
		word = c.peekVideo(even)
	}
	return uint8(word >> (^address & 1 * 8))
}

// Read returns a big-endian value of size bytes. Like Peek, it has no side effects.
func (c *Console) Read(address uint32, size int) (value uint32) {
	for i := range uint32(size) {
		value = value<<8 | uint32(c.Peek(address+i))
	}
	return value
}

// Write stores a big-endian value of size bytes in RAM of any kind, or writes it to a port. It fires no breakpoint.
func (c *Console) Write(address uint32, size int, value uint32) error {
	address &= m68k.AddressMask
	if size > 1 && address&videoMask == videoStart {
		for shift := 8*size - 16; shift >= 0; shift -= 16 {
			c.writeVideo(address, uint16(value>>shift))
		}
		return nil
	}
	for i := range uint32(size) {
		at, b := (address+i)&m68k.AddressMask, uint8(value>>(8*(uint32(size)-1-i)))
		switch cell := c.batteryByte(at); {
		case at >= ramStart:
			c.RAM[uint16(at)] = b
		case cell != nil:
			*cell = b
		case at>>16 == soundPage:
			c.writeSoundChips(uint16(at%windowStart), b, c.now())
		case at>>16 == ioPage, at&videoMask == videoStart:
			(*mainBus)(c).Write8(at, b)
		case size == 1 || c.batteryByte(at^1) == nil:
			return diag.Errorf("$%06X is not RAM", at).Nextf("work RAM is $FF0000-$FFFFFF; to change the ROM, write a mod")
		}
	}
	return nil
}

// register finds a 32-bit register.
func (c *Console) register(name string) *uint32 {
	usp, ssp := c.cpu.StackPointers()
	switch {
	case name == "SP":
		return &c.cpu.R[core.SP]
	case name == "USP":
		return usp
	case name == "SSP" || name == "ISP":
		return ssp
	case len(name) == 2 && (name[0] == 'D' || name[0] == 'A') && name[1]-'0' < 8:
		return &c.cpu.R[strings.IndexByte("DA", name[0])*8+int(name[1]-'0')]
	}
	return nil
}

func registerName(name string) string { return strings.TrimPrefix(strings.ToUpper(name), "M68K ") }

func unknownRegister(name string) error {
	return diag.Errorf("there is no register %q", name).Nextf("choose D0-D7, A0-A7, SP, USP, SSP, PC, SR or CCR")
}

// Register returns a register of the 68000. During a read or write breakpoint, PC is the instruction that made the access.
func (c *Console) Register(name string) (uint32, error) {
	switch key := registerName(name); {
	case key == "PC" && c.watch.midInstruction:
		return c.cpu.Start & m68k.AddressMask, nil
	case key == "PC":
		return c.cpu.PC & m68k.AddressMask, nil
	case key == "SR":
		return uint32(c.cpu.SR()), nil
	case key == "CCR":
		return uint32(c.cpu.SR() & 0xFF), nil
	case c.register(key) != nil:
		return *c.register(key), nil
	}
	return 0, unknownRegister(name)
}

// SetRegister sets a register of the 68000.
func (c *Console) SetRegister(name string, value uint32) error {
	switch key := registerName(name); {
	case key == "PC" && (value&1 != 0 || c.watch.midInstruction):
		return diag.Errorf("PC cannot be set to an odd address, or in the middle of an instruction").Nextf("set it from event.on_bus_exec, or between frames")
	case key == "PC":
		c.cpu.PC = value
	case key == "SR":
		c.cpu.SetSR(uint16(value))
	case key == "CCR":
		c.cpu.SetSR(c.cpu.SR()&0xFF00 | uint16(value&0xFF))
	case c.register(key) != nil:
		*c.register(key) = value
	default:
		return unknownRegister(name)
	}
	return nil
}

// CodeAddresses returns the program counter, and every value on either stack that may be a return address.
func (c *Console) CodeAddresses() []uint32 {
	const maxStackBytes = 1 << 10
	addresses := []uint32{c.cpu.PC & m68k.AddressMask}
	usp, ssp := c.cpu.StackPointers()
	for _, sp := range []uint32{*usp & m68k.AddressMask, *ssp & m68k.AddressMask} {
		start, end := int(uint16(sp)), core.PageSize
		if first := int(uint16(c.Read(0, 4))); first >= start { // The reset vector says where the stack starts.
			end = first
		}
		for at := start; sp >= ramStart && at+4 <= min(end, start+maxStackBytes); at += 2 {
			addresses = append(addresses, binary.BigEndian.Uint32(c.RAM[at:])&m68k.AddressMask)
		}
	}
	return addresses
}

// Fingerprint returns a hash of RAM and the cycle count, which shows whether two runs played out the same.
func (c *Console) Fingerprint() uint64 {
	return uint64(crc32.ChecksumIEEE(c.RAM[:]))<<32 | uint64(uint32(c.cpu.Cycles)^crc32.ChecksumIEEE(c.Battery))
}
