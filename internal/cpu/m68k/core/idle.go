package core

// Games spend about half of their time in idle loops, which wait for an interrupt or a status bit. The CPU advances the clock by
// whole iterations of such a loop once a trial (trial.go) has shown that they all do the same. That changes no result.
//
// Now and then it looks whether it is in a loop that may be idle. It marks the head of that loop, which is from then on
// tried as soon as it is reached.

const (
	// searchInterval is how many cycles are really run between two searches for a loop that is not marked.
	searchInterval = 16384
	// minCyclesForTrial is how many cycles of the run must be left for a trial to pay off.
	minCyclesForTrial = 160
	// patience is how many trials of a marked loop may fail in a row before the mark is removed.
	patience = 16
)

// idleSearch is what the CPU remembers from one trial to the next.
type idleSearch struct {
	nextSearch int64
	skippedTo  int64 // Until this cycle, what is left of the last idle loop is too short to skip.
	// known has the last few idle loops that depended on nothing but a port. While that reads the same, they need no new trial.
	known   [4]idleLoop
	oldest  int // in known
	changes int // memory.changes when they were tried
}

// searchIdle looks for an idle loop that is not marked.
func (c *CPU) searchIdle() {
	c.idle.nextSearch = c.Cycles + searchInterval
	if head, found := c.findLoop(); found {
		at := c.opAt(head)
		c.decoded.places[at].trials = patience
		c.chooseKinds(at)
	}
}

// skipMarkedLoop advances the clock if the loop whose head the CPU has reached is idle.
func (c *CPU) skipMarkedLoop(at uint16) {
	head := &c.decoded.places[at]
	switch {
	case c.Cycles < c.idle.skippedTo || c.limit-c.Cycles < minCyclesForTrial:
	case c.skipIdle():
		head.trials = patience
	default:
		head.trials--
		if head.trials == 0 {
			c.chooseKinds(at)
		}
	}
}

// skipIdle advances the clock if the CPU is at the head of an idle loop, and reports whether it is.
func (c *CPU) skipIdle() bool {
	if c.idle.changes != c.changes {
		c.idle.known, c.idle.changes = [len(c.idle.known)]idleLoop{}, c.changes
	}
	if known, until := c.knownLoop(); known != nil {
		c.skipIterations(known, until)
		return true
	}
	var loop idleLoop
	if !c.tryLoop(&loop) {
		return false
	}
	if loop.port != (portRead{}) && c.trial.otherInputs == 0 {
		c.idle.known[c.idle.oldest] = loop
		c.idle.oldest = (c.idle.oldest + 1) % len(c.idle.known)
	}
	c.skipIterations(&loop, c.trial.until)
	return true
}

// knownLoop returns the known loop whose head the CPU is at and whose port reads as it did, or nil, and until when that holds.
func (c *CPU) knownLoop() (loop *idleLoop, until int64) {
	for i := range c.idle.known {
		loop := &c.idle.known[i]
		if loop.period == 0 || !c.isAtHead(loop) {
			continue
		}
		c.PC = loop.port.pc // The bits that a port does not drive come from the next instruction.
		poll, ok := c.poller.Poll(loop.port.address)
		c.PC = loop.pc
		if ok && poll.Value&^poll.Toggling == loop.port.value && poll.Toggling == loop.port.toggling {
			return loop, min(c.limit, poll.Until)
		}
	}
	return nil, 0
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
	c.idle.nextSearch += skipped * loop.period
	if loop.port != (portRead{}) {
		c.poller.Skipped(c.Cycles - loop.period + loop.port.after)
	}
}
