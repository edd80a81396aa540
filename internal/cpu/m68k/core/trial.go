package core

import "romgraft/internal/cpu/m68k"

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

// idleLoop describes a loop by the registers at its head. Those leave out what the loop overwrites before it reads it. That is where
// a loop such as
//
//	wait:	move.w	STATUS,d1
//		btst	#3,d1
//		beq.s	wait
//
// keeps the bits of the port that toggle.
type idleLoop struct {
	registers
	deadBits  [A0]uint32 // of the data registers
	deadFlags uint16
	period    int64    // in cycles
	port      portRead // if it reads one
}

// trial is the state of a trial.
type trial struct {
	on, failed bool
	level      uint16 // the value to give the bits that toggle
	began      int64
	until      int64
	head       uint32   // the lowest address of an instruction
	port       portRead // the one of this iteration
	// otherInputs counts what else the instructions depend on, apart from registers: memory, and code in RAM.
	otherInputs int
}

func (c *CPU) beginTrial() { c.trial = trial{on: true, began: c.Cycles, until: c.limit, head: c.PC} }

func (c *CPU) endTrial(saved *registers) {
	*c.R, c.PC = saved.r, saved.pc
	c.setCCR(uint32(saved.sr))
	c.trial.on, c.Cycles = false, c.trial.began
}

// findLoop returns the head of the loop that the CPU is in, if its second iteration leaves the same registers as its first.
func (c *CPU) findLoop() (head uint32, found bool) {
	if !c.traits[c.variants[c.Prefetch()]].onlyRegisters {
		return 0, false
	}
	saved := c.registers()
	c.beginTrial()
	if c.tryIteration(0) > 0 {
		first := c.registers()
		found = c.tryIteration(0) > 0 && c.registers() == first
	}
	c.endTrial(&saved)
	return c.trial.head, found
}

// tryLoop reports whether the CPU is at the head of an idle loop, and describes it. With any value of the bits that toggle, an
// iteration has to take equally long, make the same read, and lead back to the same registers.
func (c *CPU) tryLoop(loop *idleLoop) bool {
	loop.registers = c.registers()
	c.beginTrial()
	loop.period, loop.port = c.tryIteration(0), c.trial.port
	toggling := loop.port.toggling
	if loop.period > 0 && toggling != 0 {
		c.findDeadBits(loop)
	}
	isIdle := loop.period > 0 && c.isAtHead(loop)
	for level := toggling; isIdle && level != 0; level = (level - 1) & toggling {
		isIdle = c.tryIteration(level) == loop.period && c.trial.port == loop.port && c.isAtHead(loop)
	}
	c.endTrial(&loop.registers)
	return isIdle
}

// findDeadBits finds what the moves at a loop's head overwrite before anything reads it.
func (c *CPU) findDeadBits(loop *idleLoop) {
	var isRead [16]bool
	var in m68k.Instruction
	for pc, count := loop.pc, 0; count < longestLoop; pc, count = pc+uint32(in.Len), count+1 {
		if !in.Decode(c.code[uint8(pc>>16)][uint16(pc):], pc) {
			return
		}
		name, from, to := in.Form.Name, in.Args[0], in.Args[1]
		if name != "move" && name != "moveq" && name != "movea" && name != "lea" || from.Mode > m68k.Immediate {
			return
		}
		switch {
		case from.Mode == m68k.DataReg:
			isRead[from.Reg] = true
		case from.Mode.IsIndexed():
			isRead[from.Index] = true
		}
		switch to.Mode {
		case m68k.DataReg:
			loop.deadFlags |= FlagN | FlagZ | FlagV | FlagC
			if !isRead[to.Reg] {
				loop.deadBits[to.Reg] |= 1<<(8*in.Form.Size) - 1
			}
		case m68k.CCR:
			loop.deadFlags |= FlagN | FlagZ | FlagV | FlagC | FlagX
		}
	}
}

// isAtHead reports whether the CPU has the registers of a loop's head.
func (c *CPU) isAtHead(loop *idleLoop) bool {
	if c.PC != loop.pc || (c.SR()^loop.sr)&^loop.deadFlags != 0 || [A0]uint32(c.R[A0:]) != [A0]uint32(loop.r[A0:]) {
		return false
	}
	var differing uint32
	for i, dead := range &loop.deadBits {
		differing |= (c.file[i] ^ loop.r[i]) &^ dead
	}
	return differing == 0
}

// tryIteration runs one iteration, and returns its cycles. It returns 0 if the instructions do not loop back or would have
// a side effect.
func (c *CPU) tryIteration(level uint16) int64 {
	from := c.PC
	c.Cycles, c.trial.level, c.trial.port = c.trial.began, level, portRead{}
	for range longestLoop {
		traits := c.traits[c.variants[c.Prefetch()]]
		if !traits.onlyRegisters || c.breaksAt(c.PC) {
			return 0
		}
		c.trial.otherInputs += traits.reads // tryRead takes back that of the port.
		if !c.isROM(c.PC) || !c.isROM(c.PC+m68k.MaxLen) {
			c.trial.otherInputs++
		}
		c.trial.head = min(c.trial.head, c.PC)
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
