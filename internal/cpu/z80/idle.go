package z80

import "slices"

// A sound driver with nothing to play often waits in an idle loop. At the start of a long run, the CPU steps through
// a few instructions. If they lead back to the same registers, and a second iteration also leaves RAM the same,
// it advances the clock by whole iterations. That changes no result.

const (
	longestLoop       = 48   // instructions
	minCyclesForTrial = 1500 // cycles
	// After a trial that fails, the next waits for some cycles. Each further failure doubles them.
	shortestPause, longestPause = 4000, 500_000
)

// Poller is a Bus that can tell whether the reads from it had no side effects.
type Poller interface {
	// StableUntil returns a cycle before which all reads since the last call would come out the same.
	// It is 0 if there has been a write, or a read with an effect.
	StableUntil() int64
}

// trial is the state of the search for such a loop.
type trial struct {
	at, pause   int64 // the cycle at which the last one ended, and how long the next has to wait
	usedRefresh bool  // The loop has used the refresh register, which the comparison leaves out.

	recording bool
	written   int
	addresses [2 * longestLoop]uint16 // the bytes of RAM that the iteration has written
	before    [2 * longestLoop]uint8  // what they held at its start
}

// isDue reports whether a trial is worth its cost. The clock may have gone back, if a state was loaded.
func (t *trial) isDue(now, until int64) bool {
	return until-now >= minCyclesForTrial && (now > t.at+t.pause || now < t.at)
}

// noteWrite is called before an instruction writes to RAM.
func (t *trial) noteWrite(ram *[RAMSize]byte, address uint16) {
	if t.recording && !slices.Contains(t.addresses[:t.written], address) {
		t.addresses[t.written], t.before[t.written] = address, ram[address]
		t.written++
	}
}

func (t *trial) changedRAM(ram *[RAMSize]byte) bool {
	for i, address := range t.addresses[:t.written] {
		if ram[address] != t.before[i] {
			return true
		}
	}
	return false
}

// skipIdle advances the clock if the CPU is in an idle loop.
func (c *CPU) skipIdle(until int64) {
	c.trial.pause = min(max(2*c.trial.pause, shortestPause), longestPause)
	if poller, ok := c.bus.(Poller); ok && c.runIteration(until) && c.skipIterations(poller, until) {
		c.trial.pause = 0
	}
	c.trial.at = c.Cycles
}

// skipIterations runs one more iteration, and skips those that must be the same. It reports whether that has paid.
func (c *CPU) skipIterations(poller Poller, until int64) bool {
	poller.StableUntil() // This starts a new record of the accesses.
	before := c.State
	c.trial.usedRefresh, c.trial.recording, c.trial.written = false, true, 0
	loops := c.runIteration(until)
	c.trial.recording = false
	if !loops || c.trial.usedRefresh || c.trial.changedRAM(c.ram) {
		return false
	}
	period := c.Cycles - before.Cycles
	iterations := max(0, min(until, poller.StableUntil())-c.Cycles) / period
	c.Cycles += iterations * period
	c.Fetches += uint8(iterations) * (c.Fetches - before.Fetches)
	return iterations*period >= minCyclesForTrial/2
}

// runIteration runs instructions until the registers are back where they began, and reports whether they are.
func (c *CPU) runIteration(until int64) bool {
	first := c.State
	for i := 0; i < longestLoop && c.Cycles < until && !c.Halted; i++ {
		c.Defers = false
		c.step()
		if c.PC == first.PC {
			first.Cycles, first.Fetches = c.Cycles, c.Fetches
			if c.State == first {
				return true
			}
		}
	}
	return false
}

// The simplest idle loop is a jump to itself, which needs no trial.
const (
	jp, jpCycles = 0xC3, 10
	jr, jrCycles = 0x18, 12
)

func (c *CPU) jumpsToItself() bool {
	code := c.ram[c.PC:]
	return code[0] == jp && uint16(code[1])|uint16(code[2])<<8 == c.PC || code[0] == jr && int8(code[1]) == -2
}

func (c *CPU) spinOnJump(until int64) {
	if c.ram[c.PC] == jp {
		c.spin(until, jpCycles)
	} else {
		c.spin(until, jrCycles)
	}
}

// spin repeats an instruction that has no effect, to the end of the run.
func (c *CPU) spin(until, cycles int64) {
	turns := (until - c.Cycles + cycles - 1) / cycles
	c.Cycles += turns * cycles
	c.Fetches += uint8(turns)
}
