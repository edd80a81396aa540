package core

import (
	"bytes"
	"cmp"
	"encoding/binary"

	"romgraft/internal/cpu/m68k"
)

// The address space is Pages pages of PageSize bytes.
const (
	Pages    = 256
	PageSize = 1 << 16
)

// Page is memory that the CPU reaches without the Bus.
type Page = [PageSize]byte

// Bus serves the addresses that have no page. Addresses have 24 bits.
type Bus interface {
	Read8(address uint32) uint8
	Read16(address uint32) uint16
	Write8(address uint32, value uint8)
	Write16(address uint32, value uint16)
	// Acknowledge tells the hardware that the CPU is taking its interrupt.
	Acknowledge()
}

// Access is a kind of data access.
type Access uint8

// The accesses.
const (
	Read Access = iota
	Write
)

type memory struct {
	limit int64 // Instructions run until this cycle. Lowering it makes Run look at the CPU's state again.

	// direct holds the pages that need nothing more than a load or a store. A
	// watched page is left out of it, so that watching costs other pages nothing.
	direct [2][Pages]*Page
	// isPort is set for the pages that need nothing more than a call to the Bus.
	isPort [2][Pages]bool
	code   [Pages]*Page // never nil
	mapped [2][Pages]*Page
	watchList
	bus    Bus
	poller Poller // the Bus, if it is one

	decoded *decodedCode // nil until the first Run
	changes int          // counts the changes to pages, breakpoints and watches

	// OnExecute is called before an instruction at a breakpoint. It may change any register.
	OnExecute func(address uint32)
	// OnAccess is called after each data access to a watched page.
	OnAccess func(kind Access, address uint32, size m68k.Size, value uint32)
}

// noCode is what the CPU fetches where there is no page: $FFFF raises an exception.
var noCode = (*Page)(bytes.Repeat([]byte{0xFF}, PageSize))

// Map sets the memory behind a page, for reading and for writing. nil leaves that access to the Bus.
// A page that is only for reading must not change.
func (m *memory) Map(page int, read, write *Page) {
	changed := m.mapped[Read][page] != read || m.mapped[Write][page] != write
	m.mapped[Read][page], m.mapped[Write][page] = read, write
	m.MapCode(page, cmp.Or(read, noCode))
	if changed {
		m.forgetCode(page)
		m.openPage(Read, page)
		m.openPage(Write, page)
	}
}

// MapCode sets a page to fetch instructions from, and leaves its data to the Bus.
func (m *memory) MapCode(page int, code *Page) {
	if m.code[page] != code {
		m.code[page] = code
		m.forgetCode(page)
	}
}

// Mapped returns the memory behind an address, or nil.
func (m *memory) Mapped(kind Access, address uint32) *Page { return m.mapped[kind][uint8(address>>16)] }

// Prefetch returns the word after the running instruction, which is what an undriven bus reads as.
func (c *CPU) Prefetch() uint16 {
	page, i := c.code[uint8(c.PC>>16)], c.PC&0xFFFE
	return uint16(page[i])<<8 | uint16(page[i+1])
}

func (c *CPU) fetch16() uint32 {
	word := c.Prefetch()
	c.PC += 2
	return uint32(word)
}

func (c *CPU) fetch32() uint32 {
	if page, i := c.code[uint8(c.PC>>16)], int(c.PC&0xFFFE); i <= PageSize-4 {
		c.PC += 4
		return binary.BigEndian.Uint32(page[i : i+4])
	}
	high := c.fetch16()
	return high<<16 | c.fetch16()
}

// displaced and indexed add an extension word to a base address.
func (c *CPU) displaced(base uint32) uint32 { return base + uint32(int16(c.fetch16())) }

func (c *CPU) indexed(base uint32) uint32 {
	word := c.fetch16()
	by := c.file[word>>12&15]
	if word&0x0800 == 0 {
		by = uint32(int16(by))
	}
	return base + by + uint32(int8(word))
}

func (c *CPU) read8(address uint32) uint32 {
	if page := c.direct[Read][uint8(address>>16)]; page != nil {
		return uint32(page[uint16(address)])
	}
	if c.isPort[Read][uint8(address>>16)] && !c.trial.on {
		return uint32(c.bus.Read8(address & m68k.AddressMask))
	}
	return c.read(address, m68k.Byte)
}

func (c *CPU) read16(address uint32) uint32 {
	switch page := c.direct[Read][uint8(address>>16)]; {
	case address&1 != 0:
	case page != nil:
		i := address & 0xFFFE
		return uint32(uint16(page[i])<<8 | uint16(page[i+1]))
	case c.isPort[Read][uint8(address>>16)] && !c.trial.on:
		return uint32(c.bus.Read16(address & m68k.AddressMask))
	}
	return c.read(address, m68k.Word)
}

func (c *CPU) read32(address uint32) uint32 {
	if page, i := c.direct[Read][uint8(address>>16)], int(uint16(address)); page != nil && i&1 == 0 && i <= PageSize-4 {
		return binary.BigEndian.Uint32(page[i : i+4])
	}
	return c.read(address, m68k.Long)
}

func (c *CPU) write8(address, value uint32) {
	switch page := c.direct[Write][uint8(address>>16)]; {
	case page != nil:
		page[uint16(address)] = uint8(value)
	case c.isPort[Write][uint8(address>>16)]:
		c.bus.Write8(address&m68k.AddressMask, uint8(value))
	default:
		c.write(address, m68k.Byte, value, false)
	}
}

func (c *CPU) write16(address, value uint32) {
	switch page := c.direct[Write][uint8(address>>16)]; {
	case page != nil && address&1 == 0:
		i := address & 0xFFFE
		page[i], page[i+1] = uint8(value>>8), uint8(value)
	case c.isPort[Write][uint8(address>>16)] && address&1 == 0:
		c.bus.Write16(address&m68k.AddressMask, uint16(value))
	default:
		c.write(address, m68k.Word, value, false)
	}
}

// write32 stores a long. Hardware ports see the order of its halves: move to
// -(an) and read-modify-write instructions put the low word first.
func (c *CPU) write32(address, value uint32, lowFirst bool) {
	switch page, i := c.direct[Write][uint8(address>>16)], int(uint16(address)); {
	case page != nil && i&1 == 0 && i <= PageSize-4:
		binary.BigEndian.PutUint32(page[i:i+4], value)
	case c.isPort[Write][uint8(address>>16)] && i&1 == 0 && i <= PageSize-4 && !lowFirst:
		c.bus.Write16(address&m68k.AddressMask, uint16(value>>16))
		c.bus.Write16(address&m68k.AddressMask+2, uint16(value))
	default:
		c.write(address, m68k.Long, value, lowFirst)
	}
}

func (c *CPU) push32(value uint32) {
	c.R[SP] -= 4
	c.write32(c.R[SP], value, false)
}

func (c *CPU) pop32() uint32 {
	value := c.read32(c.R[SP])
	c.R[SP] += 4
	return value
}

func (c *CPU) pop16() uint32 {
	value := c.read16(c.R[SP])
	c.R[SP] += 2
	return value
}

// read is the slow path of a read. It handles the Bus, watched pages, odd addresses and the ends of pages.
func (c *CPU) read(address uint32, size m68k.Size) (value uint32) {
	page, i := c.Mapped(Read, address), int(uint16(address))
	watched := c.watches(Read, address, size)
	switch plain := page != nil && !watched; {
	case plain && size == m68k.Byte:
		return uint32(page[i])
	case plain && size == m68k.Word && i&1 == 0:
		return uint32(binary.BigEndian.Uint16(page[i:]))
	case plain && i&1 == 0 && i <= PageSize-4:
		return binary.BigEndian.Uint32(page[i:])
	case c.trial.on:
		return c.tryRead(address, size)
	case size != m68k.Byte && i&1 != 0:
		panic(addressError{address: address, read: true})
	}
	address &= m68k.AddressMask
	switch {
	case size == m68k.Word:
		value = c.busWord(address)
	case size == m68k.Long:
		value = c.busWord(address)<<16 | c.busWord((address+2)&m68k.AddressMask)
	case page != nil:
		value = uint32(page[i])
	default:
		value = uint32(c.bus.Read8(address))
	}
	if watched {
		c.OnAccess(Read, address, size, value)
	}
	return value
}

func (c *CPU) busWord(address uint32) uint32 {
	if page := c.Mapped(Read, address); page != nil {
		return uint32(binary.BigEndian.Uint16(page[address&0xFFFE:]))
	}
	return uint32(c.bus.Read16(address))
}

// write is the slow path of a write, like read.
func (c *CPU) write(address uint32, size m68k.Size, value uint32, lowFirst bool) {
	if size != m68k.Byte && address&1 != 0 {
		panic(addressError{address: address})
	}
	address &= m68k.AddressMask
	switch page, i, second := c.Mapped(Write, address), int(uint16(address)), (address+2)&m68k.AddressMask; {
	case size == m68k.Word && page != nil:
		binary.BigEndian.PutUint16(page[i:], uint16(value))
	case size == m68k.Long && page != nil && i <= PageSize-4:
		binary.BigEndian.PutUint32(page[i:], value)
	case size == m68k.Word:
		c.setBusWord(address, value)
	case size == m68k.Long && lowFirst:
		c.setBusWord(second, value)
		c.setBusWord(address, value>>16)
	case size == m68k.Long:
		c.setBusWord(address, value>>16)
		c.setBusWord(second, value)
	case page != nil:
		page[i] = uint8(value)
	default:
		c.bus.Write8(address, uint8(value))
	}
	if c.watches(Write, address, size) {
		c.OnAccess(Write, address, size, value&(1<<(8*size)-1))
	}
}

func (c *CPU) setBusWord(address, value uint32) {
	if page := c.Mapped(Write, address); page != nil {
		binary.BigEndian.PutUint16(page[address&0xFFFE:], uint16(value))
		return
	}
	c.bus.Write16(address, uint16(value))
}
