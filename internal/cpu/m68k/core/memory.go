package core

import (
	"bytes"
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
	// direct holds the pages that need nothing more than a load or a store. A
	// watched page is left out of it, so that watching costs other pages nothing.
	direct      [2][Pages]*Page
	code        [Pages]*Page // never nil
	breakpoints [Pages]*wordSet
	mapped      [2][Pages]*Page
	watched     [2][Pages]bool
	bus         Bus

	// OnExecute is called before an instruction at a breakpoint. It may change any register.
	OnExecute func(address uint32)
	// OnAccess is called after each data access to a watched page.
	OnAccess func(kind Access, address uint32, size m68k.Size, value uint32)
}

// wordSet is a set of the even addresses of a page.
type wordSet [PageSize / 2 / 64]uint64

func (s *wordSet) has(address uint32) bool { return s[uint16(address)>>7]&(1<<(address>>1&63)) != 0 }

// noCode is what the CPU fetches where there is no page: $FFFF raises an exception.
var noCode = (*Page)(bytes.Repeat([]byte{0xFF}, PageSize))

// Map sets the memory behind a page, for reading and for writing. nil leaves that access to the Bus.
func (m *memory) Map(page int, read, write *Page) {
	m.mapped[Read][page], m.mapped[Write][page] = read, write
	if m.code[page] = read; read == nil {
		m.code[page] = noCode
	}
	m.Watch(Read, page, m.watched[Read][page])
	m.Watch(Write, page, m.watched[Write][page])
}

// MapCode sets a page to fetch instructions from, and leaves its data to the Bus.
func (m *memory) MapCode(page int, code *Page) { m.code[page] = code }

// Mapped returns the memory behind an address, or nil.
func (m *memory) Mapped(kind Access, address uint32) *Page { return m.mapped[kind][uint8(address>>16)] }

// Watch turns OnAccess on or off for one kind of access to a page.
func (m *memory) Watch(kind Access, page int, on bool) {
	if m.watched[kind][page], m.direct[kind][page] = on, m.mapped[kind][page]; on {
		m.direct[kind][page] = nil
	}
}

// SetBreakpoint turns OnExecute on or off for an even address.
func (m *memory) SetBreakpoint(address uint32, on bool) {
	set := &m.breakpoints[uint8(address>>16)]
	if *set == nil {
		*set = new(wordSet)
	}
	word, bit := &(*set)[uint16(address)>>7], uint64(1)<<(address>>1&63)
	if *word &^= bit; on {
		*word |= bit
	}
	if **set == (wordSet{}) {
		*set = nil
	}
}

// Prefetch returns the word after the instruction under way, which is what an undriven bus reads as.
func (c *CPU) Prefetch() uint16 {
	page, i := c.code[uint8(c.PC>>16)], c.PC&0xFFFE
	return uint16(page[i])<<8 | uint16(page[i+1])
}

func (c *CPU) fetch16() uint32 {
	word := c.Prefetch()
	c.PC += 2
	return uint32(word)
}

func (c *CPU) fetch32() uint32 { return c.fetch16()<<16 | c.fetch16() }

// displaced and indexed add an extension word to a base address.
func (c *CPU) displaced(base uint32) uint32 { return base + uint32(int16(c.fetch16())) }

func (c *CPU) indexed(base uint32) uint32 {
	word := c.fetch16()
	index := c.R[word>>12&15]
	if word&0x0800 == 0 {
		index = uint32(int16(index))
	}
	return base + index + uint32(int8(word))
}

func (c *CPU) read8(address uint32) uint32 {
	if page := c.direct[Read][uint8(address>>16)]; page != nil {
		return uint32(page[uint16(address)])
	}
	return c.readSlowly(address, m68k.Byte)
}

func (c *CPU) read16(address uint32) uint32 {
	if page := c.direct[Read][uint8(address>>16)]; page != nil && address&1 == 0 {
		i := address & 0xFFFE
		return uint32(uint16(page[i])<<8 | uint16(page[i+1]))
	}
	return c.readSlowly(address, m68k.Word)
}

func (c *CPU) read32(address uint32) uint32 {
	if page, i := c.direct[Read][uint8(address>>16)], int(uint16(address)); page != nil && i&1 == 0 && i <= PageSize-4 {
		return binary.BigEndian.Uint32(page[i : i+4])
	}
	return c.readSlowly(address, m68k.Long)
}

func (c *CPU) write8(address, value uint32) {
	if page := c.direct[Write][uint8(address>>16)]; page != nil {
		page[uint16(address)] = uint8(value)
		return
	}
	c.writeSlowly(address, m68k.Byte, value&0xFF, false)
}

func (c *CPU) write16(address, value uint32) {
	if page := c.direct[Write][uint8(address>>16)]; page != nil && address&1 == 0 {
		i := address & 0xFFFE
		page[i], page[i+1] = uint8(value>>8), uint8(value)
		return
	}
	c.writeSlowly(address, m68k.Word, value&0xFFFF, false)
}

// write32 stores a long. Hardware ports see the order of its halves: move to
// -(an) and read-modify-write instructions put the low word first.
func (c *CPU) write32(address, value uint32, lowFirst bool) {
	if page, i := c.direct[Write][uint8(address>>16)], int(uint16(address)); page != nil && i&1 == 0 && i <= PageSize-4 {
		binary.BigEndian.PutUint32(page[i:i+4], value)
		return
	}
	c.writeSlowly(address, m68k.Long, value, lowFirst)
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

func (c *CPU) readSlowly(address uint32, size m68k.Size) (value uint32) {
	if c.trial.on {
		return c.tryRead(address, size)
	}
	if size != m68k.Byte && address&1 != 0 {
		panic(addressError{address: address, read: true})
	}
	address &= m68k.AddressMask
	switch page := c.Mapped(Read, address); {
	case size == m68k.Word:
		value = c.busWord(address)
	case size == m68k.Long:
		value = c.busWord(address)<<16 | c.busWord((address+2)&m68k.AddressMask)
	case page != nil:
		value = uint32(page[uint16(address)])
	default:
		value = uint32(c.bus.Read8(address))
	}
	c.report(Read, address, size, value)
	return value
}

func (c *CPU) busWord(address uint32) uint32 {
	if page := c.Mapped(Read, address); page != nil {
		return uint32(binary.BigEndian.Uint16(page[address&0xFFFE:]))
	}
	return uint32(c.bus.Read16(address))
}

func (c *CPU) writeSlowly(address uint32, size m68k.Size, value uint32, lowFirst bool) {
	if size != m68k.Byte && address&1 != 0 {
		panic(addressError{address: address})
	}
	address &= m68k.AddressMask
	switch page, second := c.Mapped(Write, address), (address+2)&m68k.AddressMask; {
	case size == m68k.Word:
		c.setBusWord(address, value)
	case size == m68k.Long && lowFirst:
		c.setBusWord(second, value)
		c.setBusWord(address, value>>16)
	case size == m68k.Long:
		c.setBusWord(address, value>>16)
		c.setBusWord(second, value)
	case page != nil:
		page[uint16(address)] = uint8(value)
	default:
		c.bus.Write8(address, uint8(value))
	}
	c.report(Write, address, size, value)
}

func (c *CPU) setBusWord(address, value uint32) {
	if page := c.Mapped(Write, address); page != nil {
		binary.BigEndian.PutUint16(page[address&0xFFFE:], uint16(value))
		return
	}
	c.bus.Write16(address, uint16(value))
}

func (c *CPU) report(kind Access, address uint32, size m68k.Size, value uint32) {
	if last := address + uint32(size) - 1; c.watched[kind][uint8(address>>16)] || c.watched[kind][uint8(last>>16)] {
		c.OnAccess(kind, address, size, value)
	}
}
