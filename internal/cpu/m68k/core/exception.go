package core

import "fmt"

// Vector is the number of an exception.
type Vector uint8

// The vectors.
const (
	VectorAddressError Vector = 3
	VectorIllegal      Vector = 4
	VectorZeroDivide   Vector = 5
	VectorCHK          Vector = 6
	VectorTRAPV        Vector = 7
	VectorPrivilege    Vector = 8
	VectorTrace        Vector = 9
	VectorLineA        Vector = 10
	VectorLineF        Vector = 11
	vectorAuto         Vector = 24 // plus the interrupt's level
	VectorTrap         Vector = 32 // plus the trap's number
)

// Exception is one exception that the CPU took.
type Exception struct {
	Vector  Vector
	PC      uint32 // of the instruction that raised it
	Address uint32 // the odd address, for an address error
}

// IsFault reports whether the exception means that the program went wrong. The others are ones that programs ask for.
func (e Exception) IsFault() bool {
	switch e.Vector {
	case VectorAddressError, VectorIllegal, VectorPrivilege, VectorLineA, VectorLineF:
		return true
	}
	return false
}

// Mishap names an exception that values out of range raise, and from which a handler may return. It returns "" for any other.
func (v Vector) Mishap() string {
	switch v {
	case VectorZeroDivide:
		return "a division by zero"
	case VectorCHK:
		return "a value outside the bounds of chk"
	case VectorTRAPV:
		return "an overflow before trapv"
	}
	return ""
}

func (e Exception) String() string {
	what := fmt.Sprintf("exception %d", e.Vector)
	switch e.Vector {
	case VectorAddressError:
		what = fmt.Sprintf("address error on $%06X", e.Address&0xFFFFFF)
	case VectorIllegal, VectorLineA, VectorLineF:
		what = "illegal instruction"
	case VectorPrivilege:
		what = "privileged instruction in user mode"
	}
	return fmt.Sprintf("%s at $%06X", what, e.PC&0xFFFFFF)
}

// addressError abandons an instruction. It is a panic because it is rare, and
// checking for it after every access would slow every other instruction.
type addressError struct {
	address     uint32
	read, fetch bool
}

func (c *CPU) catchAddressError() {
	switch fault := recover().(type) {
	case nil:
	case addressError:
		c.takeAddressError(fault)
	default:
		panic(fault)
	}
}

// takeAddressError stacks the long frame of an address error, and goes to its handler.
func (c *CPU) takeAddressError(fault addressError) {
	const cycles = 50
	c.notify(Exception{VectorAddressError, c.Start, fault.address})
	c.traced = false
	// The frame's first word tells the kind of access: read or write, and the function code.
	kind := uint32(1) + uint32(c.system&FlagSupervisor)>>11
	if fault.fetch {
		kind++
	}
	if fault.read {
		kind |= 0x10
	}
	_, ssp := c.StackPointers()
	handler := c.read32(uint32(VectorAddressError) * 4)
	if (*ssp|handler)&1 != 0 { // a fault while handling a fault
		c.Halt()
		return
	}
	page, i := c.code[uint8(c.Start>>16)], c.Start&0xFFFE
	op := uint32(page[i])<<8 | uint32(page[i+1])
	c.enter(VectorAddressError, cycles)
	c.R[SP] -= 8
	c.write16(c.R[SP]+6, op)
	c.write32(c.R[SP]+2, fault.address, true)
	c.write16(c.R[SP], op&^0x1F|kind)
}

func (c *CPU) notify(e Exception) {
	if c.OnException != nil {
		c.OnException(e)
	}
}

// enter stacks the program counter and status, and goes to a vector's handler.
func (c *CPU) enter(vector Vector, cycles int64) {
	sr := c.SR()
	c.setSystem(sr&^FlagTrace | FlagSupervisor)
	c.Cycles += cycles
	c.stopped = false
	c.file[SP] -= 6
	c.write32(c.file[SP]+2, c.PC, true)
	c.write16(c.file[SP], uint32(sr))
	c.jump(c.read32(uint32(vector) * 4))
}

// trap takes an exception after its instruction has run.
func (c *CPU) trap(vector Vector, cycles int64) {
	c.notify(Exception{Vector: vector, PC: c.Start})
	c.enter(vector, cycles)
}

// refuse takes an exception instead of running the instruction, whose own address is stacked.
func (c *CPU) refuse(vector Vector) {
	c.PC = c.Start
	c.traced = false
	c.trap(vector, 34)
}

func (c *CPU) interrupt() {
	// An autovector waits for the next edge of the E clock, which has a tenth of the CPU's rate.
	level := c.level
	c.Start = c.PC
	c.bus.Acknowledge()
	c.enter(vectorAuto+Vector(level), 44+9-c.Cycles%10)
	c.system = c.system&^interruptMask | uint16(level)<<8
}

// invalid takes the exception for a word that is no instruction.
func (c *CPU) invalid(op uint32) {
	switch op >> 12 {
	case 0xA:
		c.refuse(VectorLineA)
	case 0xF:
		c.refuse(VectorLineF)
	default:
		c.refuse(VectorIllegal)
	}
}
