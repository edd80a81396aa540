package megadrive

import (
	"bytes"
	"encoding/binary"
	"reflect"
	"slices"
	"sort"

	"romgraft/internal/base/notation"
	"romgraft/internal/cpu/m68k"
	"romgraft/internal/cpu/m68k/core"
	"romgraft/internal/format/dump/mdrom"
)

// Two consoles in the same state stay in the same state until one uses a byte in which their ROMs differ. A guard reports
// that moment, so that one console can play for several builds until then.
//
// Every way of reading the ROM has to pass the guard. The 68000's instructions and reads do so through breakpoints. Anything
// else calls noteRead or openBus, or takes its bytes from directMemory.

// guard compares a console's ROM with others, as they appear on the bus while the mapper is at rest.
type guard struct {
	own       *Cartridge
	others    []*Cartridge
	used      func(other int)
	differing []notation.Range // the words in which any other differs, in order
}

// WiredLike reports whether two cartridges differ in nothing but what their ROMs read as.
func (cart *Cartridge) WiredLike(other *Cartridge) bool {
	a, b := cart.header, other.header
	return reflect.DeepEqual(a.Battery, b.Battery) && reflect.DeepEqual(a.EEPROM, b.EEPROM) &&
		(a.EEPROM == nil || cart.size == other.size) && // An EEPROM answers wherever the ROM has ended.
		cart.banked() == other.banked() && (cart.size > mdrom.Window) == (other.size > mdrom.Window)
}

// Guard makes the console call used whenever it, or a caller of Read, uses a byte that differs in one of some other
// cartridges, which have to be wired like its own. It may report a use that made no difference, but misses none.
// A console takes one guard, which lasts as long as it does and changes no result.
func (c *Console) Guard(others []*Cartridge, used func(other int)) {
	g := &guard{own: c.cart, others: others, used: used}
	g.findDifferences()
	c.guard = g
	var pages [core.Pages]bool
	var offsets [core.PageSize / 2]bool
	for _, words := range g.differing {
		for back := uint32(2); back < m68k.MaxLen; back += 2 { // An earlier instruction may reach into these words.
			if address := (words.Start - back) & m68k.AddressMask; g.needsBreakpoint(address) {
				c.cpu.SetBreakpoint(address, true)
			}
		}
		for address := words.Start; address < words.End; address += 2 {
			c.cpu.SetBreakpoint(address, true)
			pages[address/core.PageSize] = true
			if !offsets[uint16(address)/2] {
				offsets[uint16(address)/2] = true
				c.cpu.Narrow(core.Read, address, true)
			}
		}
	}
	for page, differs := range pages {
		if differs {
			c.watch.watchedBytes[core.Read][page]++
			c.cpu.Watch(core.Read, page, true)
		}
	}
	c.noteBanks()
}

// from returns the ROM from an address of the cartridge's window to the end of its page.
func (cart *Cartridge) from(address uint32) []byte {
	offset := int(address) & (len(cart.rom) - 1)
	return cart.rom[offset : (offset/core.PageSize+1)*core.PageSize]
}

func (g *guard) findDifferences() {
	const block = 256 // Most blocks are the same in all, and are passed over quickly.
	var unlike []*Cartridge
	for start := uint32(0); start < mdrom.Window; start += block {
		own := g.own.from(start)[:block]
		unlike = slices.DeleteFunc(append(unlike[:0], g.others...), func(other *Cartridge) bool { return bytes.Equal(own, other.from(start)[:block]) })
		for at := start; at < start+block && len(unlike) > 0; at += 2 {
			word := binary.BigEndian.Uint16(own[at-start:])
			switch last := len(g.differing) - 1; {
			case !slices.ContainsFunc(unlike, func(other *Cartridge) bool { return binary.BigEndian.Uint16(other.from(at)) != word }):
			case last >= 0 && g.differing[last].End == at:
				g.differing[last].End += 2
			default:
				g.differing = append(g.differing, notation.Span(at, 2))
			}
		}
	}
}

// gap returns how many bytes lie between an address and the next word that differs. Addresses wrap at the end of the bus.
func (g *guard) gap(address uint32) int {
	const busSize = m68k.AddressMask + 1
	switch i := sort.Search(len(g.differing), func(i int) bool { return g.differing[i].End > address }); {
	case i < len(g.differing):
		return int(max(g.differing[i].Start, address) - address)
	case i > 0:
		return int(busSize - address + g.differing[0].Start)
	}
	return busSize
}

// instructionLen returns how many bytes the instruction at an address may have.
func (g *guard) instructionLen(address uint32) int {
	if address < mdrom.Window {
		if instruction, ok := m68k.Decode(g.own.from(address), address); ok {
			return instruction.Len
		}
	}
	return m68k.MaxLen
}

// needsBreakpoint reports whether the guard needs a breakpoint at an address. A nil guard needs none.
func (g *guard) needsBreakpoint(address uint32) bool {
	if g == nil {
		return false
	}
	gap := g.gap(address)
	return gap == 0 || gap < m68k.MaxLen && gap < g.instructionLen(address)
}

// check reports the cartridges that differ in some bytes.
func (g *guard) check(address uint32, size int) {
	if g.gap(address) >= size {
		return
	}
	for i, other := range g.others {
		for n := range uint32(size) {
			if at := (address + n) & m68k.AddressMask; at < mdrom.Window && other.from(at)[0] != g.own.from(at)[0] {
				g.used(i)
				break
			}
		}
	}
}

// noteRead tells the guard of a read from the 68000's address space.
func (c *Console) noteRead(address uint32, size int) {
	if c.guard != nil {
		c.guardRead(address&m68k.AddressMask, size)
	}
}

func (c *Console) guardRead(address uint32, size int) {
	last := address + uint32(size) - 1
	if c.cpu.Mapped(core.Read, address) != nil || c.cpu.Mapped(core.Read, last) != nil { // If not, battery RAM hides the ROM.
		c.guard.check(address, size)
	}
}

// noteInstruction tells the guard of an instruction that is about to run.
func (c *Console) noteInstruction(address uint32) {
	if c.guard.needsBreakpoint(address) {
		c.guard.check(address, c.guard.instructionLen(address))
	}
}

// noteBanks gives up on all other cartridges if the mapper has moved a bank, since the guard knows only where they lie at rest.
func (c *Console) noteBanks() {
	if rest := newMapper(); c.guard != nil && !slices.Equal(c.Mapper[1:], rest[1:]) {
		for i := range c.guard.others {
			c.guard.used(i)
		}
	}
}

// unguarded cuts the bytes at an even address short of the first word that differs. It returns nil if none are left.
func (c *Console) unguarded(address uint32, data []byte) []byte {
	if c.guard == nil {
		return data
	}
	if gap := c.guard.gap(address); gap > 0 {
		return data[:min(gap, len(data))]
	}
	return nil
}

// openBus returns what the bus reads as when nothing drives it, which is the word that the 68000 fetched last.
func (c *Console) openBus() uint16 {
	c.noteRead(c.cpu.PC&^1, 2)
	return c.cpu.Prefetch()
}
