// Package core executes 68000 code and counts its cycles. It sees only pages of
// memory and a Bus, so it runs the same in a console and on flat RAM.
//
// It runs instructions in two ways, both generated from the table of package m68k and the one-line effects in gen/effects.go. Each
// variant of an instruction has a routine, in routines.go, that can run it in any circumstances. The decoded loop, in
// execute_decoded.go, is faster, but runs only common instructions on plain memory and ports; see decoded.go.
package core

//go:generate go run ./gen

import "romgraft/internal/cpu/m68k"

// Bits of the status register.
const (
	FlagC          = 1 << 0
	FlagV          = 1 << 1
	FlagZ          = 1 << 2
	FlagN          = 1 << 3
	FlagX          = 1 << 4
	interruptMask  = 7 << 8
	FlagSupervisor = 1 << 13
	FlagTrace      = 1 << 15
)

// Positions in CPU.R.
const (
	A0 = 8
	SP = A0 + m68k.SP
)

// CPU is one 68000.
type CPU struct {
	R      *[16]uint32 // d0-d7, then a0-a7
	PC     uint32
	Start  uint32 // the address of the instruction that is running, during a call to the Bus or a hook
	Cycles int64

	// The flags are kept as the values that they come from, which is cheaper than packing them.
	z    uint32 // Z is set if this is zero.
	n, v uint32 // N and V are bit 31 of these.
	c, x uint32 // 0 or 1

	// file begins with R, and the rest of it stays zero. Any byte is an index into it, so the decoded loop has no bounds to
	// check, and an operand without a register can name a zero instead.
	file [256]uint32

	until   int64  // the cycle at which Run ends
	system  uint16 // the upper byte of the status register
	otherSP uint32 // the stack pointer of the mode that the CPU is not in
	level   uint8  // of the pending interrupt, or 0
	defers  bool   // One more instruction runs before that interrupt.
	stopped bool
	halted  bool
	traced  bool // A trace exception follows the running instruction.

	// NoTASWrite drops the write of tas, as a bus without read-modify-write cycles does.
	NoTASWrite bool
	// OnException, if set, is called for every exception other than an interrupt.
	OnException func(Exception)

	// NoShortcuts makes the CPU decode each instruction as it comes, and run every iteration of an idle loop.
	NoShortcuts bool

	idle  idleSearch
	trial trial
	memory
}

// New returns a CPU with no pages mapped.
func New(bus Bus) *CPU {
	c := &CPU{system: FlagSupervisor | interruptMask, z: 1}
	c.R = (*[16]uint32)(c.file[:])
	c.bus = bus
	c.poller, _ = bus.(Poller)
	for page := range Pages {
		c.MapCode(page, noCode)
	}
	c.openPages(Read)
	c.openPages(Write)
	return c
}

// Reset starts the CPU from the first two vectors.
func (c *CPU) Reset() {
	const cycles = 40
	c.SetSR(FlagSupervisor | interruptMask)
	c.stopped, c.halted = false, false
	c.R[SP] = c.read32(0)
	c.PC = c.read32(4)
	c.Cycles += cycles
	if c.PC&1 != 0 {
		c.Halt()
	}
}

// Run executes until Cycles reaches until. It ends on an instruction boundary, so it may run over.
func (c *CPU) Run(until int64) {
	c.until = until
	for c.Cycles < c.until {
		c.runToFault()
	}
}

// EndRunAt makes the present Run end no later than at a cycle.
func (c *CPU) EndRunAt(cycle int64) {
	c.until = min(c.until, cycle)
	c.limit = min(c.limit, cycle)
}

// runToFault runs to the end of the Run, or until an address error unwinds it.
func (c *CPU) runToFault() {
	defer c.catchAddressError()
	for c.Cycles < c.until {
		switch {
		case c.halted:
			c.Cycles = c.until
		case !c.defers && uint16(c.level)<<8 > c.system&interruptMask:
			c.interrupt()
		case c.stopped:
			c.defers = false
			c.Cycles = c.until
		case c.defers || c.system&FlagTrace != 0:
			c.defers = false
			c.traced = c.system&FlagTrace != 0
			for c.limit = c.Cycles + 1; c.Cycles < c.limit; {
				c.execute()
			}
			if c.traced {
				c.trap(VectorTrace, 34)
			}
		case c.NoShortcuts || c.onStep != nil:
			for c.limit = c.until; c.Cycles < c.limit; {
				c.execute()
			}
		default:
			c.runWithShortcuts()
		}
	}
}

// execute runs one instruction, unless a hook at a breakpoint moves the program counter.
func (c *CPU) execute() {
	if c.onStep == nil && !c.breaksAt(c.PC) || c.callHooks() {
		c.executePlainly()
	}
}

// callHooks calls those that precede an instruction, and reports whether it is still the next.
func (c *CPU) callHooks() bool {
	pc := c.PC
	c.Start = pc
	if c.breaksAt(pc) {
		c.OnExecute(pc & m68k.AddressMask)
		if c.PC != pc {
			return false
		}
	}
	if c.onStep != nil {
		c.onStep()
	}
	return true
}

// executePlainly runs one instruction, and ignores breakpoints and traces.
func (c *CPU) executePlainly() {
	c.Start = c.PC
	op := c.fetch16()
	if routine := routines[variantOf(uint16(op))]; routine != nil {
		routine(c, op)
	} else {
		c.invalid(op)
	}
}

// Step executes exactly one instruction, with no breakpoint, interrupt or trace.
func (c *CPU) Step() {
	defer c.catchAddressError()
	c.executePlainly()
}

// SetInterrupt sets the level of the pending interrupt; 0 is none. Level 7 is treated as maskable.
func (c *CPU) SetInterrupt(level uint8) {
	if level > c.level {
		c.limit = 0
	}
	c.level = level
}

// DeferInterrupt lets one more instruction run first. The CPU samples its
// interrupt lines before an instruction's last write can change them.
func (c *CPU) DeferInterrupt() {
	c.defers = true
	c.limit = 0
}

// Halt stops the CPU until the next reset.
func (c *CPU) Halt() {
	c.halted = true
	c.limit = 0
}

// Halted reports whether the CPU has stopped for good.
func (c *CPU) Halted() bool { return c.halted }

// SR returns the status register.
func (c *CPU) SR() uint16 {
	sr := c.system | uint16(c.x<<4|c.n>>31<<3|c.v>>31<<1|c.c)
	if c.z == 0 {
		sr |= FlagZ
	}
	return sr
}

// SetSR sets the status register, and changes stacks if the mode changes.
func (c *CPU) SetSR(sr uint16) {
	c.setSystem(sr)
	c.setCCR(uint32(sr))
	if sr&FlagTrace != 0 || uint16(c.level)<<8 > sr&interruptMask {
		c.limit = 0
	}
}

// setSystem sets the upper byte of the status register.
func (c *CPU) setSystem(sr uint16) {
	if (sr^c.system)&FlagSupervisor != 0 {
		c.file[SP], c.otherSP = c.otherSP, c.file[SP]
	}
	c.system = sr & (FlagTrace | FlagSupervisor | interruptMask)
}

func (c *CPU) setCCR(ccr uint32) {
	c.x, c.n, c.z, c.v, c.c = ccr>>4&1, ccr&FlagN<<28, ^ccr&FlagZ, ccr&FlagV<<30, ccr&FlagC
}

// StackPointers returns where the user's and the supervisor's stack pointer are kept at present.
func (c *CPU) StackPointers() (usp, ssp *uint32) {
	if c.system&FlagSupervisor != 0 {
		return &c.otherSP, &c.R[SP]
	}
	return &c.R[SP], &c.otherSP
}

// State is all that a CPU remembers between instructions.
type State struct {
	R       [16]uint32 `json:"r"`
	OtherSP uint32     `json:"other_sp"`
	PC      uint32     `json:"pc"`
	SR      uint16     `json:"sr"`
	Cycles  int64      `json:"cycles"`
	Level   uint8      `json:"level"`
	Defers  bool       `json:"defers"`
	Stopped bool       `json:"stopped"`
	Halted  bool       `json:"halted"`
}

// State returns a copy of the CPU's state.
func (c *CPU) State() State {
	return State{*c.R, c.otherSP, c.PC, c.SR(), c.Cycles, c.level, c.defers, c.stopped, c.halted}
}

// SetState replaces the CPU's state. Pages and breakpoints stay.
func (c *CPU) SetState(s State) {
	c.SetSR(s.SR)
	c.limit, c.idle.nextSearch, c.idle.skippedTo = 0, 0, 0
	*c.R, c.otherSP, c.PC, c.Start, c.Cycles = s.R, s.OtherSP, s.PC, s.PC, s.Cycles
	c.level, c.defers, c.stopped, c.halted = s.Level&7, s.Defers, s.Stopped, s.Halted
}
