package core

import (
	"slices"

	"romgraft/internal/cpu/m68k"
)

// A trial runs a few instructions that write nothing, and then undoes them. Ports are not read, but asked what they would read as.

const longestLoop = 12 // instructions

// Poll describes what a port will read as for some time.
type Poll struct {
	Value    uint16
	Toggling uint16 // the few bits that may have any value meanwhile
	Until    int64  // in cycles
}

// Poller is a Bus with ports that can be read repeatedly, and that only the last of many reads leaves a trace on.
type Poller interface {
	// Poll describes the word at an address, if it is such a port.
	Poll(address uint32) (Poll, bool)
	// Skipped tells of reads of the port that were left out, by the cycle of the last.
	Skipped(cycle int64)
}

// registers is all that an instruction can change without writing to memory.
type registers struct {
	r  [16]uint32
	pc uint32
	sr uint16
}

func (c *CPU) registers() registers { return registers{*c.R, c.PC, c.SR()} }

// portRead is a read of a port that can be polled.
type portRead struct {
	address, pc     uint32
	value, toggling uint16
	after           int64 // cycles into the iteration
}

// idleLoop describes a loop by the registers at its head. If it reads a port, only their live bits count. The others are where a
// loop such as
//
//	wait:	move.w	STATUS,d1
//		btst	#3,d1
//		beq.s	wait
//
// keeps the bits of the port that toggle, and where the program keeps what differs from one frame to the next.
type idleLoop struct {
	registers
	live   bitSet
	period int64    // in cycles
	port   portRead // if it reads one
}

// path is the addresses of an iteration's instructions.
type path struct {
	pcs   [longestLoop]uint32
	count int
}

// trial is the state of a trial.
type trial struct {
	on, failed bool
	level      uint16 // the value to give the bits that toggle
	began      int64
	until      int64
	path       path
	port       portRead // the one of this iteration
	// otherInputs counts what else the instructions depend on, apart from registers: memory, and code in RAM.
	otherInputs int
}

func (c *CPU) beginTrial() { c.trial = trial{on: true, began: c.Cycles, until: c.limit} }

func (c *CPU) endTrial(saved *registers) {
	*c.R, c.PC = saved.r, saved.pc
	c.setCCR(uint32(saved.sr))
	c.trial.on, c.Cycles = false, c.trial.began
}

// findLoop returns the head of the loop that the CPU is in, if its second iteration leaves the same registers as its first.
func (c *CPU) findLoop() (head uint32, found bool) {
	if readsInTrial[variantOf(c.Prefetch())] < 0 {
		return 0, false
	}
	saved := c.registers()
	c.beginTrial()
	if c.tryIteration(0) > 0 {
		first := c.registers()
		found = c.tryIteration(0) > 0 && c.registers() == first
	}
	c.endTrial(&saved)
	if !found {
		return 0, false
	}
	return slices.Min(c.trial.path.pcs[:c.trial.path.count]), true
}

// tryLoop reports whether the CPU is at the head of an idle loop, and describes it. With any value of the bits that toggle, an
// iteration has to run the same instructions in the same time, and lead back to the same registers.
func (c *CPU) tryLoop(loop *idleLoop) bool {
	loop.registers = c.registers()
	c.beginTrial()
	defer c.endTrial(&loop.registers)
	loop.period, loop.port = c.tryIteration(0), c.trial.port
	if loop.period == 0 || loop.port == (portRead{}) {
		return loop.period > 0 && c.registers() == loop.registers
	}
	path, toggling := c.trial.path, loop.port.toggling
	loop.live = c.liveBits(path.pcs[:path.count])
	for level := toggling; level != 0; level = (level - 1) & toggling {
		if !c.isAtHead(loop) || c.tryIteration(level) != loop.period || c.trial.port != loop.port || c.trial.path != path {
			return false
		}
	}
	return c.isAtHead(loop)
}

// isAtHead reports whether the CPU has the registers that the head of a loop with a port has.
func (c *CPU) isAtHead(loop *idleLoop) bool {
	if c.PC != loop.pc {
		return false
	}
	differing := uint32((c.SR() ^ loop.sr) & loop.live.sr)
	for i, live := range &loop.live.r {
		differing |= (c.file[i] ^ loop.r[i]) & live
	}
	return differing == 0
}

// tryIteration runs one iteration, and returns its cycles. It returns 0 if the instructions do not loop back or would have
// a side effect.
func (c *CPU) tryIteration(level uint16) int64 {
	from := c.PC
	c.Cycles, c.trial.level, c.trial.port, c.trial.path = c.trial.began, level, portRead{}, path{}
	for i := range longestLoop {
		reads := int(readsInTrial[variantOf(c.Prefetch())])
		if reads < 0 || c.breaksAt(c.PC) {
			return 0
		}
		c.trial.otherInputs += reads // tryRead takes back that of the port.
		if c.isRAM(c.PC) || c.isRAM(c.PC+m68k.MaxLen) {
			c.trial.otherInputs++
		}
		c.trial.path.pcs[i], c.trial.path.count = c.PC, i+1
		c.executePlainly()
		if c.trial.failed {
			return 0
		}
		if c.PC == from {
			return c.Cycles - c.trial.began
		}
	}
	return 0
}

// tryRead replaces a read during a trial, unless it is from plain, unwatched memory. Anything but one read of a port that can
// be polled fails the trial.
func (c *CPU) tryRead(address uint32, size m68k.Size) uint32 {
	t, now, word := &c.trial, c.Cycles, address&m68k.AddressMask&^1
	isByteOrWord := size == m68k.Byte || size == m68k.Word && address&1 == 0
	if c.poller == nil || !isByteOrWord || t.port != (portRead{}) || c.watches(Read, address, size) {
		t.failed = true
		return 0
	}
	c.Cycles = t.began // The port must not see a time that has not come yet.
	poll, ok := c.poller.Poll(word)
	c.Cycles = now
	t.failed = t.failed || !ok
	t.until = min(t.until, poll.Until)
	t.port = portRead{word, c.PC, poll.Value &^ poll.Toggling, poll.Toggling, now - t.began}
	t.otherInputs--
	value := t.port.value | t.level
	if size == m68k.Byte {
		return uint32(uint8(value >> (^address & 1 * 8)))
	}
	return uint32(value)
}
