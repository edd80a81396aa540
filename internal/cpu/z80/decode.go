package z80

import "slices"

const (
	longestBlock = 16 // instructions
	// A block counts its cycles in a byte, which must have room for the slowest instruction.
	mostCycles = 255 - 23
	// A block that has to be decoded again within restlessCycles, maxRestless times in a row, is left to step from then on.
	restlessCycles, maxRestless = 2000, 8
)

// draft is a block while it is decoded.
type draft struct {
	ops   [maxOps + 1]microOp // The last one only takes what does not fit.
	kinds [maxOps + 1]microKind
	count int

	at, last position // of the next instruction, and of the one before it
	reach    int64
	waits    int64 // the most cycles that the bus can have added so far

	ended bool // No instruction may follow.

	code      [longestBlock * longestInstruction]uint16 // the addresses of the bytes that it depends on
	codeBytes int
}

// decode makes b the longest block at its place that runBlocks has a case for.
func (c *CPU) decode(b *block) {
	if since := c.Cycles - b.decodedAt; since < 0 || since >= restlessCycles {
		b.restless = 0
	}
	b.decodedAt = c.Cycles
	b.restless++
	b.shape, b.reach = stepped, 0
	if b.restless > maxRestless {
		return
	}
	d := decoder{cpu: c, tables: tables(), draft: draft{at: position{place: b.place}}, start: b.place}
	var best draft
	for i := 0; i < longestBlock && !d.ended && d.at.place.address() < codeEnd; i++ {
		known := d.codeBytes
		if !d.instruction() || d.count > maxOps || d.at.cycles > mostCycles || i > 0 && d.isRewritten(known) {
			break
		}
		if shapeOf([maxOps]microKind(d.kinds[:])) != undecoded {
			best = d.draft
		}
		// An address in an instruction is often rewritten just before each use. A block of one instruction is the quickest to decode.
		d.ended = d.ended || i == 0 && d.isRewritten(1)
	}
	if best.codeBytes > 0 {
		c.install(b, &best)
	}
}

// isRewritten reports whether any of the draft's bytes, from the first given on, has been changed as code before.
func (d *decoder) isRewritten(first int) bool {
	for _, address := range d.code[first:d.codeBytes] {
		if d.cpu.rewritten[address] {
			return true
		}
	}
	return false
}

func (c *CPU) install(b *block, d *draft) {
	b.shape, b.ops = shapeOf([maxOps]microKind(d.kinds[:])), [maxOps]microOp(d.ops[:])
	b.reach, b.cycles, b.fetches, b.next = d.reach, int64(d.at.cycles), int64(d.at.fetches), c.blockAt(d.at.place)
	code := d.code[:d.codeBytes]
	b.lowest, b.highest = slices.Min(code), slices.Max(code)
	for _, address := range code {
		c.isCode[address] = 1
	}
}

// decoder adds instructions to a draft.
type decoder struct {
	draft
	cpu    *CPU
	tables *byteTables
	start  place
	index  *[2]uint8 // what stands for hl after a prefix
}

// operand takes the next byte, and returns where it lies. The block does not depend on its value.
func (d *decoder) operand() *uint8 {
	d.at.place++
	return &d.cpu.ram[(d.at.place - 1).address()]
}

// fixed takes the next byte, which the block then depends on.
func (d *decoder) fixed() uint8 {
	d.code[d.codeBytes] = d.at.place.address()
	d.codeBytes++
	return *d.operand()
}

func (d *decoder) fixedWord() uint16 { return uint16(d.fixed()) | uint16(d.fixed())<<8 }

// opcode takes a first byte, and counts its time.
func (d *decoder) opcode() uint8 {
	op := d.fixed()
	d.at.fetches++
	d.at.cycles += opcodes[op].cycles
	return op
}

func (d *decoder) bank() *[8]uint8 {
	if d.at.place >= otherBank {
		return &d.cpu.Shadow
	}
	return &d.cpu.R
}

// pair returns bc, de or hl, given its high register.
func (d *decoder) pair(high uint8) *[2]uint8 {
	if high == H && d.index != nil {
		return d.index
	}
	return (*[2]uint8)(d.bank()[high:])
}

func (d *decoder) register(number uint8) *uint8 {
	if number == A {
		return &d.cpu.R[A]
	}
	return &d.pair(number &^ 1)[number&1]
}

// memory returns the operands for (hl), or for (ix+d) with the cycles that this adds. After that, h and l mean themselves.
func (d *decoder) memory(indexCycles uint8) microOp {
	op := microOp{pair: d.pair(H)}
	if d.index != nil {
		op.word, d.index = uint16(int8(d.fixed())), nil
		d.at.cycles += indexCycles
	}
	return op
}

// emit adds a micro-operation. The instruction's cycles must have been counted.
func (d *decoder) emit(kind microKind, op microOp) {
	op.start, op.end, op.want = d.last, d.at.cycles, never
	slot := min(d.count, maxOps)
	d.ops[slot], d.kinds[slot] = op, kind
	d.count++
	switch kind {
	case doLoad, doPoll, doStore, doAddMemory, doCopy:
		d.waits += MaxWait
	case doPop, doPopAF:
		d.waits += 2 * MaxWait
	}
}

// previous returns the last micro-operation, if it is of a kind and has no branch.
func (d *draft) previous(kind microKind) (*microOp, bool) {
	last := max(d.count-1, 0)
	return &d.ops[last], d.kinds[last] == kind && d.ops[last].mask == 0
}

// accumulator returns where an operation that sets A finds A's value. If A has just been loaded, that is the source of the load,
// which is then dropped.
func (d *decoder) accumulator() *uint8 {
	a := d.register(A)
	if move, ok := d.previous(doMove); ok && move.to == a {
		d.count--
		d.kinds[d.count] = 0
		return move.from
	}
	return a
}
