package core

import (
	"math"

	"romgraft/internal/cpu/m68k"
)

// Code in ROM is decoded once, into ops that lie in the order in which they run. That spares each later run the fetch, the decoding and most of
// the counting of cycles. Operands are decoded into so few forms that a few dozen kinds of op make up most of any program, and two
// of those in a row run as one case of the loop.
//
// Cycles are charged for a whole block at a time. A block ends with a jump, a branch, or any other op whose cycles depend on
// data. It may be entered at any op, but only if all of it fits before the limit. Otherwise its instructions run one by one, so a
// Run ends, and an interrupt is taken, at the same instruction as without blocks.
//
// An op has no way to fail halfway. If it would use the Bus, a watched address or an odd one, it changes nothing, and the
// instruction's routine runs instead. The same goes for rare instructions, for breakpoints, and for all code in RAM, which
// may thus change at any time.

const (
	// longestRun is how many instructions are decoded ahead, in case the code goes on to them.
	longestRun  = 64
	maxOps      = 1 << 16
	addressMask = m68k.AddressMask
	// notCode has the bits that are clear in the address of every op that is decoded.
	notCode = 0xFF000001

	// A window is a part of a page. Watching an address closes only its window to the decoded loop.
	windowSize    = 256
	windowsInPage = PageSize / windowSize
)

// decodedCode is all that the decoded loop needs. Op 0 stands for none.
type decodedCode struct {
	ops      [maxOps]op // They come first, so that the address of one takes the least work.
	places   [maxOps]place
	unmarked op     // a copy of a loop's head, to run in its place
	count    uint16 // of the ops in use
	running  uint16 // the op that is running, kept here during a call

	entries [Pages]*[PageSize / 2]uint16    // the op at each even address
	windows [2][Pages * windowsInPage]*Page // for reading and writing; nil where a routine has to make the access
	isOpen  [2][Pages]bool                  // Some of the page's windows may be set.
}

// runWithShortcuts runs until something needs the attention of Run, or the next search for an idle loop is due.
func (c *CPU) runWithShortcuts() {
	if c.decoded == nil {
		c.decoded = &decodedCode{count: 1}
		c.openPages(Read)
		c.openPages(Write)
	}
	c.limit = c.until
	if c.Cycles >= c.idle.nextSearch {
		c.searchIdle()
	}
	for d := c.decoded; c.Cycles < c.limit && c.Cycles < c.idle.nextSearch; {
		at := d.find(c.PC)
		if at == 0 && !c.isROM(c.PC) {
			c.execute()
			continue
		}
		if at == 0 {
			at = c.decodeFrom(c.PC)
		}
		if o := &d.ops[at]; o.kind != general && int64(o.rest) < c.limit-c.Cycles {
			at = c.executeDecoded(d, at)
			if c.Cycles >= c.limit {
				return
			}
		}
		switch p := &d.places[at]; {
		case p.trials > 0:
			c.skipMarkedLoop(at)
		case p.target&notCode == 0 && d.ops[at].value[1] == 0 && !d.isFull():
			d.ops[at].value[1] = uint32(c.opAt(p.target))
		}
		c.execute()
	}
}

func (d *decodedCode) find(pc uint32) uint16 {
	if entries := d.entries[uint8(pc>>16)]; entries != nil && pc&notCode == 0 {
		return entries[uint16(pc)/2]
	}
	return 0
}

func (m *memory) isROM(pc uint32) bool {
	page := uint8(pc >> 16)
	return pc&notCode == 0 && m.code[page] != m.mapped[Write][page] && m.code[page] != noCode
}

// opAt returns the op for an address, and decodes it if need be. It returns 0 if the address is not in ROM.
func (m *memory) opAt(pc uint32) uint16 {
	if at := m.decoded.find(pc); at != 0 || !m.isROM(pc) {
		return at
	}
	return m.decodeFrom(pc)
}

// isFull reports whether there may be no room for another run. Decoding would then drop all ops.
func (d *decodedCode) isFull() bool { return d.count >= maxOps-2*longestRun-2 }

func (d *decodedCode) add(o op, p place) {
	d.ops[d.count], d.places[d.count] = o, p
	d.count++
}

// endBlock adds a jump that is no instruction and takes no time.
func (d *decodedCode) endBlock(pc uint32, next uint16) {
	d.add(op{value: [2]uint32{1: uint32(next)}}, place{pc: pc, target: pc, single: jumpKind})
}

// decodeFrom decodes up to a jump, or up to code that has been decoded before. It returns the first op.
func (m *memory) decodeFrom(pc uint32) uint16 {
	d := m.decoded
	if d.isFull() {
		d.clear()
	}
	first, blockCycles := d.count, 0
	for count := 0; ; count++ {
		if next := d.find(pc); next != 0 || count == longestRun || !m.isROM(pc) {
			d.endBlock(pc, next)
			break
		}
		page := uint8(pc >> 16)
		o, p, length := decode(m.code[page][uint16(pc):], pc)
		switch blockCycles += int(o.cycles); {
		case singleKinds[p.single].endsBlock:
			blockCycles = 0
		case blockCycles > math.MaxUint8:
			d.endBlock(pc, d.count+1)
			blockCycles = int(o.cycles)
		}
		if d.entries[page] == nil {
			d.entries[page] = new([PageSize / 2]uint16)
		}
		d.entries[page][uint16(pc)/2] = d.count
		d.add(o, p)
		if length == 0 {
			break
		}
		pc += length
	}
	for at := d.count - 1; at >= first; at-- {
		if !singleKinds[d.places[at].single].endsBlock {
			d.ops[at].rest = d.ops[at].cycles + d.ops[at+1].rest
		}
		m.chooseKind(at)
	}
	return first
}

// chooseKind makes the decoded loop stop at an op that has a breakpoint or a mark, and otherwise pairs it with the next if it can.
func (m *memory) chooseKind(at uint16) {
	d := m.decoded
	o, p := &d.ops[at], &d.places[at]
	first, second := singleKinds[p.single].asFirst, singleKinds[d.places[at+1].single].asSecond
	switch {
	case m.breaksAt(p.pc) && d.find(p.pc) == at:
		o.kind = general
	case p.trials > 0:
		o.kind = headKind
	case first != 0 && second != 0 && d.ops[at+1].kind == d.places[at+1].single:
		o.kind = first + second
	default:
		o.kind = p.single
	}
}

// chooseKinds brings an op, and the one before it, up to date with its breakpoint and its mark.
func (m *memory) chooseKinds(at uint16) {
	if at != 0 {
		m.chooseKind(at)
		m.chooseKind(at - 1)
	}
}

// forgetCode drops all ops if any of them are from a page.
func (m *memory) forgetCode(page int) {
	m.changes++
	if m.decoded != nil && m.decoded.entries[page] != nil {
		m.decoded.clear()
		m.limit = 0
	}
}

func (d *decodedCode) clear() {
	clear(d.entries[:])
	d.count = 1
}
