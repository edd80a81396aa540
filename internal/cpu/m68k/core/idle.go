package core

// Games spend about half of their time in idle loops, which wait for an interrupt or a status bit. The CPU advances the clock by
// whole iterations of such a loop once a trial (trial.go) has shown that they all do the same. That changes no result.
//
// Now and then it looks whether it is in a loop that may be idle. In ROM it marks the head of that loop, which is from then on
// tried as soon as it is reached.

const (
	// searchInterval is how many cycles pass between two searches for a loop that is not marked.
	searchInterval = 8192
	// minCyclesForTrial is how many cycles of the run must be left for a trial to pay off.
	minCyclesForTrial = 160
	// patience is how many trials of a marked loop may fail in a row before the mark is removed.
	patience = 16
)

// idleSearch is what the CPU remembers from one trial to the next.
type idleSearch struct {
	nextSearch int64
	skippedTo  int64 // Until this cycle, what is left of the last idle loop is too short to skip.
	// known is the last idle loop that depended on nothing but a port. While that reads the same, it needs no new trial.
	known   idleLoop
	changes int // memory.changes when it was tried
}

// searchIdle looks for an idle loop that is not marked.
func (c *CPU) searchIdle() {
	c.idle.nextSearch = c.Cycles + searchInterval
	head, found := c.findLoop()
	if !found {
		return
	}
	if at := c.opAt(head); at != 0 {
		c.decoded.places[at].trials = patience
		c.chooseKinds(at)
		return
	}
	// Code in RAM cannot be marked, so the search is repeated for as long as the wait goes on.
	for i := 0; i < longestLoop && c.PC != head && c.Cycles < c.limit; i++ {
		c.execute()
	}
	if c.Cycles < c.limit && c.skipIdle() {
		c.idle.nextSearch = max(c.idle.skippedTo, c.Cycles+1)
	}
}

// skipMarkedLoop advances the clock if the loop whose head the CPU has reached is idle.
func (c *CPU) skipMarkedLoop(at uint16) {
	head := &c.decoded.places[at]
	switch {
	case c.Cycles < c.idle.skippedTo || c.limit-c.Cycles < minCyclesForTrial:
	case c.skipIdle():
		head.trials = patience
		c.idle.nextSearch = c.Cycles + searchInterval
	default:
		head.trials--
		if head.trials == 0 {
			c.chooseKinds(at)
		}
	}
}

// skipIdle advances the clock if the CPU is at the head of an idle loop, and reports whether it is.
func (c *CPU) skipIdle() bool {
	if until, ok := c.stillIdle(); ok {
		c.skipIterations(&c.idle.known, until)
		return true
	}
	var loop idleLoop
	if !c.tryLoop(&loop) {
		return false
	}
	if loop.port != (portRead{}) && c.trial.otherInputs == 0 {
		c.idle.known, c.idle.changes = loop, c.changes
	}
	c.skipIterations(&loop, c.trial.until)
	return true
}

// stillIdle reports whether the CPU is at the head of the known loop, and until when its port reads as it did.
func (c *CPU) stillIdle() (until int64, ok bool) {
	known, pc := &c.idle.known, c.PC
	if known.period == 0 || c.idle.changes != c.changes || !c.isAtHead(known) {
		return 0, false
	}
	c.PC = known.port.pc // The bits that a port does not drive come from the next instruction.
	poll, ok := c.poller.Poll(known.port.address)
	c.PC = pc
	return min(c.limit, poll.Until), ok && poll.Value&^poll.Toggling == known.port.value && poll.Toggling == known.port.toggling
}

// skipIterations advances the clock through an idle loop. The last whole iteration is really run, so that the registers hold
// what was really read.
func (c *CPU) skipIterations(loop *idleLoop, until int64) {
	c.idle.skippedTo = until
	skipped := (until-c.Cycles)/loop.period - 1
	if skipped <= 0 {
		return
	}
	c.Cycles += skipped * loop.period
	if loop.port != (portRead{}) {
		c.poller.Skipped(c.Cycles - loop.period + loop.port.after)
	}
}
