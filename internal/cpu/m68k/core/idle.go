package core

import "romgraft/internal/cpu/m68k"

// Games spend about half of their time in idle loops, which wait for an interrupt or a status bit.
// Now and then the CPU runs the next few instructions as a trial, and then undoes them. If they write
// nothing and lead back to the same registers, it advances the clock by whole iterations of that loop.
// That changes no result. A loop in ROM that has once been idle is marked, and is then tried as soon as it is reached.

const (
	// trialInterval is how many cycles pass between two searches for an idle loop that is not marked.
	trialInterval = 8192
	longestLoop   = 12 // instructions
	// minCyclesForTrial is how many cycles of the run must be left for a trial to pay off.
	minCyclesForTrial = 160
	// patience is how many trials of a marked loop may fail in a row before the mark is removed.
	patience = 16
)

// Poll describes what a port will read as for some time.
type Poll struct {
	Value    uint16
	Toggling uint16 // a bit that toggles meanwhile, if there is one
	Until    int64  // in cycles
}

// Poller is a Bus with ports that can be read repeatedly without side effects.
type Poller interface {
	// Poll describes the word at an address, if it is such a port.
	Poll(address uint32) (Poll, bool)
}

// traits is what a trial has to know of an instruction.
type traits struct {
	onlyRegisters bool // see m68k.Variant.ChangesOnlyRegisters
	reads         int  // how often such an instruction reads data
}

func traitsOf(v m68k.Variant) traits {
	t := traits{onlyRegisters: v.ChangesOnlyRegisters()}
	for _, mode := range v.Modes {
		if mode.InMemory() {
			t.reads++
		}
	}
	switch v.Form.Name {
	case "lea", "jmp":
		t.reads = 0
	case "unlk":
		t.reads = 1
	case "movep":
		t.reads = int(v.Form.Size)
	}
	return t
}

// registers is all that an instruction can change without writing to memory, and the rest of the status register.
type registers struct {
	r             [16]uint32
	pc            uint32
	n, z, v, c, x uint32
	system        uint32
}

// portRead is a read of a port that can be polled.
type portRead struct {
	address, pc     uint32
	value, toggling uint16
}

// trial is the state of a trial run.
type trial struct {
	on, failed    bool
	high          bool // the level to give a bit that toggles
	toggles       bool // Some iteration has read such a bit.
	togglingReads int  // how many such bits this iteration has read
	began         int64
	until         int64
	head          uint32   // the lowest address of an instruction
	port          portRead // the last such read
	// otherInputs counts what else the instructions depend on, apart from registers: memory, other ports, and code in RAM.
	otherInputs int
}

// idleSearch is what the CPU remembers from one trial to the next.
type idleSearch struct {
	nextTrial int64
	skippedTo int64 // Until this cycle, what is left of the last idle loop is too short to skip.
	// The rest describes the last idle loop that depended only on a port. While that port reads the same, it needs no new trial.
	period    int64
	low, high registers // what an iteration leaves, by the level of the bit that toggles
	port      portRead
	changes   int // memory.changes at the time
}

func (c *CPU) registers() registers {
	return registers{*c.R, c.PC, c.n, c.z, c.v, c.c, c.x, uint32(c.system)}
}

func (c *CPU) setRegisters(r *registers) {
	*c.R, c.PC, c.n, c.z, c.v, c.c, c.x = r.r, r.pc, r.n, r.z, r.v, r.c, r.x
}

func (c *CPU) hasRegisters(r *registers) bool {
	return c.PC == r.pc && c.z == r.z && c.n == r.n && c.v == r.v && c.c == r.c && c.x == r.x && uint32(c.system) == r.system && *c.R == r.r
}

// searchIdle tries whether the CPU is in an idle loop that is not marked, and marks it.
func (c *CPU) searchIdle() {
	c.idle.nextTrial = c.Cycles + trialInterval
	if c.until-c.Cycles < minCyclesForTrial || !c.skipIdle() {
		return
	}
	head := c.opAt(c.trial.head)
	if head == 0 { // Code in RAM cannot be marked, so it is tried again when the wait goes on.
		c.idle.nextTrial = max(c.trial.until, c.Cycles+1)
		return
	}
	c.decoded.places[head].trials = patience
	c.chooseKinds(head)
	c.idle.nextTrial = c.Cycles + trialInterval
}

// skipMarkedLoop advances the clock if the loop whose head the CPU has reached is idle.
func (c *CPU) skipMarkedLoop(at uint16) {
	head := &c.decoded.places[at]
	switch {
	case c.Cycles < c.idle.skippedTo || c.until-c.Cycles < minCyclesForTrial:
	case c.skipKnownLoop() || c.skipIdle():
		head.trials = patience
		c.idle.nextTrial = c.Cycles + trialInterval
	default:
		head.trials--
		if head.trials == 0 {
			c.chooseKinds(at)
		}
	}
}

// skipKnownLoop advances the clock if the CPU is in the loop that idleSearch describes, and its port still reads the same.
func (c *CPU) skipKnownLoop() bool {
	known := &c.idle
	if known.period == 0 || known.changes != c.changes || !c.hasRegisters(&known.low) && !c.hasRegisters(&known.high) {
		return false
	}
	pc := c.PC
	c.PC = known.port.pc // The bits that a port does not drive come from the next instruction.
	poll, ok := c.poller.Poll(known.port.address)
	c.PC = pc
	if !ok || poll.Value&^poll.Toggling != known.port.value || poll.Toggling != known.port.toggling {
		return false
	}
	c.skipIterations(known.period, min(c.until, poll.Until))
	return true
}

// skipIterations advances the clock through an idle loop. The last whole iteration is really run, so that the registers hold
// what was really read.
func (c *CPU) skipIterations(period, until int64) {
	c.Cycles += max(0, (until-c.Cycles)/period-1) * period
	c.idle.skippedTo = until
}

// skipIdle runs a trial, and advances the clock if the CPU is in an idle loop.
func (c *CPU) skipIdle() bool {
	if !c.traits[c.variants[c.Prefetch()]].onlyRegisters {
		return false
	}
	saved, start := c.registers(), c.Start
	c.trial = trial{on: true, began: c.Cycles, until: c.until, head: c.PC}
	var low, high registers
	period := c.idlePeriod(&saved, &low, &high)
	c.setRegisters(&saved)
	c.trial.on = false
	c.Start = start
	c.Cycles = c.trial.began
	if period == 0 {
		return false
	}
	if known := &c.idle; c.trial.port != (portRead{}) && c.trial.otherInputs == 0 {
		known.period, known.low, known.high, known.port, known.changes = period, low, high, c.trial.port, c.changes
	}
	c.skipIterations(period, c.trial.until)
	return true
}

// idlePeriod returns the cycles of one iteration of the idle loop that the CPU is in, or 0 if it is in none.
//
// The loop may read a bit that toggles meanwhile, such as the horizontal blank flag. It is then tried with the bit low and
// high, in every order. Each iteration must take equally long, and leave registers that depend only on the level that it read.
// Those are stored in low and high.
func (c *CPU) idlePeriod(first, low, high *registers) int64 {
	period := c.tryIteration(false)
	if period == 0 {
		return 0
	}
	*low = c.registers()
	*high = *low
	settled := c.hasRegisters(first)
	leaves := func(level bool, want *registers) bool { return c.tryIteration(level) == period && c.hasRegisters(want) }
	if !settled && !leaves(false, low) {
		return 0
	}
	if !c.trial.toggles {
		return period
	}
	if c.tryIteration(true) != period {
		return 0
	}
	*high = c.registers()
	if !leaves(true, high) || !leaves(false, low) {
		return 0
	}
	c.setRegisters(first)
	if !settled && !leaves(true, high) {
		return 0
	}
	return period
}

// tryIteration runs one iteration as a trial, and returns its cycles. It returns 0 if the instructions do not loop back or would have
// a side effect.
func (c *CPU) tryIteration(high bool) int64 {
	from := c.PC
	c.Cycles = c.trial.began
	c.trial.high = high
	c.trial.togglingReads = 0
	for range longestLoop {
		traits := c.traits[c.variants[c.Prefetch()]]
		if !traits.onlyRegisters || c.breaksAt(c.PC) {
			return 0
		}
		c.trial.otherInputs += traits.reads // tryRead takes back those of the port.
		if !c.isROM(c.PC) || !c.isROM(c.PC+m68k.MaxLen) {
			c.trial.otherInputs++
		}
		c.trial.head = min(c.trial.head, c.PC)
		c.executePlainly()
		if c.trial.failed || c.trial.togglingReads > 1 {
			return 0
		}
		if c.PC == from {
			return c.Cycles - c.trial.began
		}
	}
	return 0
}

// tryRead replaces a read during a trial, unless it is from plain, unwatched memory. Anything but a pollable port fails the
// trial.
func (c *CPU) tryRead(address uint32, size m68k.Size) uint32 {
	var poll Poll
	word := address & m68k.AddressMask &^ 1
	ok := c.poller != nil && !c.watches(Read, address, size) && (size == m68k.Byte || size == m68k.Word && address&1 == 0)
	if ok {
		now := c.Cycles
		c.Cycles = c.trial.began // The port must not see a time that has not come yet.
		poll, ok = c.poller.Poll(word)
		c.Cycles = now
	}
	c.trial.failed = c.trial.failed || !ok
	c.trial.until = min(c.trial.until, poll.Until)
	poll.Value &^= poll.Toggling
	if read := (portRead{word, c.PC, poll.Value, poll.Toggling}); c.trial.port == read || c.trial.port == (portRead{}) {
		c.trial.port = read
		c.trial.otherInputs--
	}
	if poll.Toggling != 0 {
		c.trial.togglingReads++
		c.trial.toggles = true
	}
	if c.trial.high {
		poll.Value |= poll.Toggling
	}
	if size == m68k.Byte {
		return uint32(uint8(poll.Value >> (^address & 1 * 8)))
	}
	return uint32(poll.Value)
}
