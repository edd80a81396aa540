package megadrive

import (
	"encoding/binary"
	"fmt"

	"romgraft/internal/cpu/m68k/core"
	"romgraft/internal/emu/megadrive/vdp"
)

// The 68000's address map, apart from the cartridge.
const (
	openBusStart = 0x400000 // Accesses complete, and a read gives the 68000's last prefetched word.
	noAckStart   = 0x800000 // Nothing acknowledges an access, so the console locks up.
	soundPage    = 0xA0
	ioPage       = 0xA1
	ioEnd        = 0xA10020
	busRequest   = 0xA11100
	soundReset   = 0xA11200
	mapperStart  = 0xA130F0
	ramStart     = 0xE00000

	videoMask  = 0xE700E0 // the address bits that select the video chip
	videoStart = 0xC00000
)

// The video chip's ports, by bits 4-2 of the address.
const (
	videoData = iota
	videoControl
	videoCounter
	videoCounterMirror
	videoPSG
	videoPSGMirror
)

// mainBus handles the 68000's accesses to everything that is not mapped directly as ROM or RAM.
type mainBus Console

func (b *mainBus) Acknowledge() {
	b.vdp.Acknowledge()
	b.cpu.SetInterrupt(b.vdp.Interrupt())
}

func isVideoPort(address, port uint32) bool { return address&(videoMask|7<<2) == videoStart|port<<2 }

// Poll implements core.Poller. It lets the CPU skip a loop that only polls the video chip's status.
func (b *mainBus) Poll(address uint32) (core.Poll, bool) {
	if !isVideoPort(address, videoControl) || b.vdp.HalfCommand {
		return core.Poll{}, false
	}
	c := (*Console)(b)
	status, toggling, until := c.vdp.Poll(c.now())
	return core.Poll{Value: status | c.openBus()&^vdp.StatusBits, Toggling: toggling, Until: until / mainClocks}, true
}

// Skipped implements core.Poller.
func (b *mainBus) Skipped(cycle int64) { b.vdp.SkipReads(cycle * mainClocks) }

func (b *mainBus) Read8(address uint32) uint8 {
	if address>>16 == soundPage {
		return (*Console)(b).readSoundArea(uint16(address))
	}
	return uint8(b.Read16(address&^1) >> (^address & 1 * 8))
}

func (b *mainBus) Read16(address uint32) uint16 {
	switch c := (*Console)(b); {
	case isVideoPort(address, videoControl) && c.guard == nil: // Some programs read it a thousand times in a frame.
		return c.vdp.ReadStatus(c.now()) | c.cpu.Prefetch()&^vdp.StatusBits
	case address&videoMask == videoStart:
		return c.readVideo(address)
	case address < openBusStart:
		return c.readCartridge(address)
	case address>>16 == soundPage: // The Z80's bus is 8 bits wide, so the byte appears in both halves.
		return uint16(c.readSoundArea(uint16(address))) * 0x0101
	case address>>16 == ioPage:
		return c.readIO(address)
	case address >= noAckStart:
		c.lockUp(address)
	}
	return (*Console)(b).openBus()
}

func (b *mainBus) Write8(address uint32, value uint8) {
	switch c := (*Console)(b); {
	case isPSG(address) && address&1 == 0: // The tone generator is on the low half of the bus.
	case address&videoMask == videoStart: // the 68000 puts a byte on both halves of the bus
		c.writeVideo(address, uint16(value)*0x0101)
	case address < openBusStart:
		c.writeCartridge(address, value)
	case address>>16 == soundPage:
		c.writeSoundArea(uint16(address), value)
	case address>>16 == ioPage:
		c.writeIO(address, value)
	case address >= noAckStart:
		c.lockUp(address)
	}
}

func (b *mainBus) Write16(address uint32, value uint16) {
	switch {
	case isVideoPort(address, videoData): // This one is the busiest, and is spared a call.
		(*Console)(b).stallUntil(b.vdp.WriteData((*Console)(b).now(), value))
	case address&videoMask == videoStart:
		(*Console)(b).writeVideo(address, value)
	case address>>16 == soundPage:
		b.Write8(address, uint8(value>>8))
	case address < openBusStart && b.cart.header.EEPROM != nil:
		(*Console)(b).writeEEPROM(address, uint8(value), true)
	default:
		b.Write8(address, uint8(value>>8))
		b.Write8(address+1, uint8(value))
	}
}

// lockUp halts the console after an access that no device acknowledges. A real 68000 would wait for ever.
func (c *Console) lockUp(address uint32) {
	if !c.cpu.Halted() {
		c.crash(fmt.Sprintf("the console locked up: the instruction at $%06X used $%06X, where nothing answers", c.cpu.Start&0xFFFFFF, address))
	}
	c.cpu.Halt()
}

func (c *Console) readIO(address uint32) uint16 {
	switch {
	case address < ioEnd:
		return uint16(c.readPorts(address)) * 0x0101
	case address&^0xFF == busRequest && c.Sound.granted():
		return c.openBus() &^ 0x0100
	case address&^0xFF == busRequest:
		return c.openBus() | 0x0100
	}
	return c.openBus()
}

func (c *Console) writeIO(address uint32, value uint8) {
	switch even := address&1 == 0; {
	case address < ioEnd && !even:
		c.writePorts(address, value)
	case address&^0xFF == busRequest && even:
		c.runSound(c.now())
		c.Sound.Requested = value&1 != 0
	case address&^0xFF == soundReset && even:
		c.runSound(c.now())
		c.Sound.Reset = value&1 == 0
		if c.Sound.Reset {
			c.z80.Reset()
			c.resetFM()
		}
	case address&^0x0F == mapperStart && !even:
		c.writeMapper(int(address>>1&7), value)
	}
}

func (c *Console) readVideo(address uint32) uint16 {
	switch address >> 2 & 7 {
	case videoData:
		word, resume := c.vdp.ReadData(c.now())
		c.stallUntil(resume)
		return word
	case videoControl:
		return c.vdp.ReadStatus(c.now()) | c.openBus()&^vdp.StatusBits
	}
	return c.peekVideo(address)
}

// peekVideo reads the ports that can be read without changing anything.
func (c *Console) peekVideo(address uint32) uint16 {
	switch address >> 2 & 7 {
	case videoControl:
		return c.vdp.Status(c.now()) | c.openBus()&^vdp.StatusBits
	case videoCounter, videoCounterMirror:
		return c.vdp.Counter(c.now())
	}
	return c.openBus()
}

func (c *Console) writeVideo(address uint32, word uint16) {
	switch address >> 2 & 7 {
	case videoData:
		c.stallUntil(c.vdp.WriteData(c.now(), word))
	case videoControl:
		if vdp.MaySetInterrupts(word) {
			c.writeVideoMode(word)
		} else {
			c.stallUntil(c.vdp.WriteControl(c.now(), word))
		}
	case videoPSG, videoPSGMirror:
		c.writePSG(c.now(), uint8(word))
	}
}

// writeVideoMode writes a control word that may change which interrupt is requested, or when the next one comes.
func (c *Console) writeVideoMode(word uint16) {
	c.vdp.Advance(c.now())
	before := c.vdp.Interrupt()
	c.stallUntil(c.vdp.WriteControl(c.now(), word))
	if c.vdp.Interrupt() > before { // Sesame Street Counting Cafe enables an interrupt that is already pending
		c.cpu.DeferInterrupt()
	}
	c.cpu.SetInterrupt(c.vdp.Interrupt())
	c.cpu.EndRunAt(cyclesAt(c.vdp.NextEvent()))
}

// stallUntil makes the 68000 wait for the video chip. Most accesses do not wait, and are spared a division.
func (c *Console) stallUntil(resume int64) {
	if resume > c.now() {
		c.cpu.Cycles = cyclesAt(resume)
	}
}

// directMemory returns the bytes from an even address to the end of its page, or nil if the page is not mapped directly.
// Under a guard they end before the first word that it watches, and may be nil for that reason.
func (c *Console) directMemory(address uint32) []byte {
	if page := c.cpu.Mapped(core.Read, address); page != nil {
		return c.unguarded(address&^1, page[address&0xFFFE:])
	}
	return nil
}

func (c *Console) dmaSource(address uint32) uint16 {
	c.traceOtherChip(address, 2, false)
	if page := c.cpu.Mapped(core.Read, address); page != nil {
		return binary.BigEndian.Uint16(page[address&0xFFFE:])
	}
	if address < openBusStart {
		return c.readCartridge(address)
	}
	return c.openBus()
}
