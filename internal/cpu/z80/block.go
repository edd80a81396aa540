package z80

// A block is a few instructions in RAM that have been decoded into up to four micro-operations. runBlocks reaches a whole block
// through one indirect jump, and counts its cycles once.
//
// Many instructions need no micro-operation of their own. A block simply carries on at the target of a jump. After exx it uses the
// other bank of registers, and the banks are exchanged only when runBlocks stops. A load of A merges with the operation that follows
// it, and so does a conditional branch with the operation before it. So
//
//	ld (hl),a; inc l; ld a,d; add a,(hl); jp c,clip
//
// is one block of two micro-operations: storeAndInc, and addMemory with a branch.
//
// The state is exact between any two micro-operations. So one that meets something rare, such as a write to code, stops
// and leaves its instruction to step. A block whose last instruction might start after the end of the run is left to step too.
type block struct {
	reach           int64 // Its last instruction starts at most this many cycles after its first.
	cycles, fetches int64 // if no branch is taken
	next            *block
	shape           shape
	place           place

	lowest, highest uint16 // The bytes that it depends on lie between these addresses.
	decodedAt       int64  // the cycle
	restless        int    // how many times in a row it has been decoded again at once

	ops [maxOps]microOp
}

const maxOps = 4

// shape is a case of runBlocks. Those from firstShape on are sequences of micro-operations.
type shape uint16

const (
	undecoded shape = iota
	stepped         // The first instruction has no micro-operations, and is left to step.
	firstShape
)

// ending is what a branch does when it is taken.
type ending uint8

const (
	jumps ending = iota
	calls
	returns
)

// place is an address in RAM. It has otherBank set if runBlocks has passed an odd number of exx.
type place uint16

const (
	otherBank place = RAMSize
	places          = 2 * RAMSize
	// An instruction that starts below codeEnd has all its bytes in RAM, and so has the start of the next.
	codeEnd = RAMSize - longestInstruction

	longestInstruction, callSize = 4, 3 // bytes
)

func (p place) address() uint16 { return uint16(p % RAMSize) }

// position is the start of an instruction, with the cycles and the fetches of those before it in its block.
type position struct {
	place           place
	cycles, fetches uint8
}

// microKind is a row of the table in gen/micro.go, which says what each does with its operands.
type microKind uint8

// microOp holds the operands of a micro-operation. A byte can be a register, a variable in RAM, or the operand of an instruction
// where it lies in RAM. So a program that changes such an operand needs no new block.
type microOp struct {
	to, from *uint8
	with     *uint8    // the second operand, or the high byte of a word whose low byte is from
	pair     *[2]uint8 // high byte first
	table    *byteTable
	word     uint16 // an address, or what is added to pair
	keep     uint8  // the flags that table leaves alone
	end      uint8  // the cycles from the start of the block to the end of the instruction, when the bus sees its access
	start    position
	branch
}

// branch is a way out of a block.
type branch struct {
	condition
	ending          ending
	cycles, fetches uint8 // from the start of the block to the target
	branchAt        position
	target          *block // for the micro-operation call, the block that the routine returns to
}

// never is the want of a micro-operation that has no branch. Its mask is 0.
const never = 1

// outcome says why runBlocks has stopped.
type outcome uint8

const (
	needsStep outcome = iota
	needsDecoding
	outOfTime
)

// runFromRAM runs at least one instruction, and as many more as blocks can.
func (c *CPU) runFromRAM(until int64) {
	c.until = until
	c.index = [2][2]uint8{{uint8(c.IX >> 8), uint8(c.IX)}, {uint8(c.IY >> 8), uint8(c.IY)}}
	at, why := c.runBlocks(c.blockAt(place(c.PC)))
	for why == needsDecoding {
		c.decode(c.blockAt(at))
		at, why = c.runBlocks(c.blockAt(at))
	}
	c.PC = at.address()
	c.IX = uint16(c.index[0][0])<<8 | uint16(c.index[0][1])
	c.IY = uint16(c.index[1][0])<<8 | uint16(c.index[1][1])
	if at >= otherBank {
		c.exchangeBanks()
	}
	for c.Cycles < until {
		c.step()
		if why != outOfTime || c.asked || c.Defers || c.Halted {
			return
		}
	}
}
