package core

import (
	"math"
	"slices"

	"romgraft/internal/cpu/m68k"
)

// Code is decoded once, into ops that lie in the order in which they run. That spares each later run the fetch, the decoding and
// most of the counting of cycles. A common test and the branch after it run as one case of the loop.
//
// Cycles are charged for a whole block at a time. A block ends with a jump, a branch, or any other op whose cycles depend on
// data. It may be entered at any op, but only if all of it fits before the limit. Otherwise its instructions run one by one, so a
// Run ends, and an interrupt is taken, at the same instruction as without blocks.
//
// An op has no way to fail halfway. If it would use a watched address or an odd one, it changes nothing, and the instruction's
// routine runs instead. The same goes for rare instructions, for breakpoints, and for all but the usual ways of using a port.
//
// In RAM, each op is preceded by one that checks the instruction's bytes. So code there may change at any time, by any means.

const (
	// longestRun is how many instructions are decoded ahead, in case the code goes on to them.
	longestRun = 64
	maxOps     = 1 << 16
	// maxCodePages limits the memory that a program can claim by running wild.
	maxCodePages = 128
	// maxStale is how often instructions in RAM may prove to have changed before all ops are dropped. By then running them
	// one by one has cost as much as decoding all code again.
	maxStale = 20_000

	addressMask = m68k.AddressMask // for the generated code

	// A window is a part of a page. Watching an address closes only its window to the decoded loop.
	windowSize    = 512
	windowsInPage = PageSize / windowSize
)

// decodedCode is all that the decoded loop needs. Op 0 stands for none.
type decodedCode struct {
	ops      [maxOps]op // They come first, so that the address of one takes the least work.
	places   []place    // one for each op in use
	unmarked op         // a copy of a loop's head, to run in its place
	running  uint16     // the op that is running, kept here during a call
	stale    int        // how often a check has failed; above maxStale, the ops have to be dropped

	// The upper half of an address leads to its table of entries, or to none. All 32 bits count, since a program can see them in
	// its return addresses.
	tableOf   [1 << 16]uint8
	entries   [1 << 8]*[PageSize / 2]uint16 // the op at each even address
	codePages []uint16                      // the upper halves that have a table

	windows [2][Pages * windowsInPage]*Page // for reading and writing; nil where a routine has to make the access
	isOpen  [2][Pages]bool                  // Some of the page's windows may be set.
}

// runWithShortcuts runs until something needs the attention of Run, or the next search for an idle loop is due.
func (c *CPU) runWithShortcuts() {
	if c.decoded == nil {
		c.decoded = &decodedCode{places: make([]place, 1)}
		c.openPages(Read)
		c.openPages(Write)
	}
	if c.decoded.stale > maxStale {
		c.decoded.clear()
	}
	c.limit = c.until
	if c.Cycles >= c.idle.nextSearch {
		c.searchIdle()
	}
	for d := c.decoded; c.Cycles < c.limit && c.Cycles < c.idle.nextSearch; {
		at := d.find(c.PC)
		if at == 0 {
			at = c.opAt(c.PC)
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
		case p.jumps && d.ops[at].value[1] == 0 && !d.isFull():
			d.ops[at].value[1] = uint32(c.opAt(p.target))
		}
		c.execute()
	}
}

func (d *decodedCode) find(pc uint32) uint16 {
	if entries := d.entries[d.tableOf[pc>>16]]; entries != nil && pc&1 == 0 {
		return entries[uint16(pc)/2]
	}
	return 0
}

func (m *memory) isCode(pc uint32) bool { return pc&1 == 0 && m.code[uint8(pc>>16)] != noCode }

func (m *memory) isRAM(pc uint32) bool {
	return m.code[uint8(pc>>16)] == m.mapped[Write][uint8(pc>>16)]
}

// opAt returns the op for an address, and decodes it if need be. It returns 0 if no code can be there.
func (m *memory) opAt(pc uint32) uint16 {
	if at := m.decoded.find(pc); at != 0 || !m.isCode(pc) {
		return at
	}
	return m.decodeFrom(pc)
}

// isFull reports whether there may be no room for another run. Decoding would then drop all ops.
func (d *decodedCode) isFull() bool {
	return d.count() >= maxOps-3*longestRun-2 || len(d.codePages) >= maxCodePages
}

// count returns the number of the op that is added next.
func (d *decodedCode) count() uint16 { return uint16(len(d.places)) }

func (d *decodedCode) add(o op, p place) {
	d.ops[d.count()], d.places = o, append(d.places, p)
}

// enter makes the op that is added next the one for an address.
func (d *decodedCode) enter(pc uint32) {
	table := &d.tableOf[pc>>16]
	if *table == 0 {
		d.codePages = append(d.codePages, uint16(pc>>16))
		*table = uint8(len(d.codePages))
		d.entries[*table] = new([PageSize / 2]uint16)
	}
	d.entries[*table][uint16(pc)/2] = d.count()
}

// endBlock adds a jump that is no instruction and takes no time.
func (d *decodedCode) endBlock(pc uint32, next uint16) {
	d.add(op{value: [2]uint32{1: uint32(next)}}, place{pc: pc, target: pc, jumps: true, single: jumpKind})
}

// decodeFrom decodes up to a jump, or up to code that has been decoded before. It returns the first op.
func (m *memory) decodeFrom(pc uint32) uint16 {
	d := m.decoded
	if d.isFull() {
		d.clear()
	}
	first, blockCycles := d.count(), 0
	for count := 0; ; count++ {
		if next := d.find(pc); next != 0 || count == longestRun || !m.isCode(pc) {
			d.endBlock(pc, next)
			break
		}
		code := m.code[uint8(pc>>16)][uint16(pc):]
		o, p, length, goesOn := decode(code, pc)
		isChecked := m.isRAM(pc) && length <= checkedBytes && len(code) >= checkedBytes
		if m.isRAM(pc) && !isChecked {
			o, p = op{}, place{pc: pc}
		}
		switch blockCycles += int(o.cycles); {
		case singleKinds[p.single].endsBlock:
			blockCycles = 0
		case blockCycles > math.MaxUint8:
			d.endBlock(pc, d.count()+1)
			blockCycles = int(o.cycles)
		}
		d.enter(pc)
		if isChecked {
			d.add(newCheck(code, pc, length), place{pc: pc, single: checkKind})
		}
		d.add(o, p)
		if !goesOn {
			break
		}
		pc += length
	}
	for at := d.count() - 1; at >= first; at-- {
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
	switch {
	case m.breaksAt(p.pc) && d.find(p.pc) == at:
		o.kind = general
	case p.trials > 0:
		o.kind = headKind
	default:
		o.kind = p.single
		// An op that can be the first of a pair does not end its block, so another follows it.
		if first := singleKinds[p.single].asFirst; first != 0 {
			if next := d.places[at+1].single; singleKinds[next].asSecond != 0 && d.ops[at+1].kind == next {
				o.kind = first + singleKinds[next].asSecond
			}
		}
	}
}

// chooseKinds brings an op, and the one before it, up to date with its breakpoint and its mark.
func (m *memory) chooseKinds(at uint16) {
	if at != 0 {
		m.chooseKind(at)
		m.chooseKind(at - 1)
	}
}

// forgetCode drops all ops if any of them are from a page. One of them may be running, so that waits until the decoded loop has
// returned.
func (m *memory) forgetCode(page int) {
	m.changes++
	if m.decoded != nil && slices.ContainsFunc(m.decoded.codePages, func(high uint16) bool { return int(uint8(high)) == page }) {
		m.decoded.stale, m.limit = maxStale+1, 0
	}
}

func (d *decodedCode) clear() {
	for _, high := range d.codePages {
		d.tableOf[high] = 0
	}
	clear(d.entries[:])
	d.codePages, d.places, d.stale = d.codePages[:0], d.places[:1], 0
}
