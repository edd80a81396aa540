package z80

// condition is a test of the flags: those in mask have to be as in want.
type condition struct{ mask, want uint8 }

// conditionOf returns the condition with a number: nz, z, nc, c, po, pe, p or m.
func conditionOf(number uint8) condition {
	mask := [4]uint8{flagZ, flagC, flagPV, flagS}[number>>1]
	return condition{mask, mask * (number & 1)}
}

func (c condition) opposite() condition { return condition{c.mask, c.want ^ c.mask} }

// The cycles that a branch adds when it is taken.
const jrTaken, callTaken, retTaken, repeatTaken = 5, 7, 6, 5

func (d *decoder) control(name string, op uint8) bool {
	switch y := op >> 3 & 7; name {
	case "nop":
		return true
	case "di", "ei":
		// Another instruction has to follow ei within the run, or else the state would have to say that it defers an interrupt.
		d.reach = int64(d.at.cycles) + d.waits
		d.emit(doInterrupts, microOp{word: uint16(y & 1)})
		return true
	case "jr":
		return d.jump(d.relative(), jrTaken)
	case "jp":
		return d.jump(d.fixedWord(), 0)
	case "call":
		return d.call(d.fixedWord(), callTaken)
	case "rst":
		return d.call(uint16(8*y), 0)
	case "ret":
		d.ended = true
		return d.exit(d.brancher(), condition{}, returns, 0, 0)
	case "jr cc":
		return d.jumpIf(d.brancher(), conditionOf(y&3), d.relative(), jrTaken)
	case "jp cc":
		return d.jumpIf(d.brancher(), conditionOf(y), d.fixedWord(), 0)
	case "call cc":
		return d.exit(d.brancher(), conditionOf(y), calls, d.fixedWord(), callTaken)
	case "ret cc":
		return d.exit(d.brancher(), conditionOf(y), returns, 0, retTaken)
	case "djnz":
		d.emit(doDjnz, microOp{to: d.register(B)})
		return d.loop(&d.ops[min(d.count-1, maxOps)], condition{flagZ, 0}, d.relative(), jrTaken)
	}
	return false
}

func (d *decoder) relative() uint16 {
	by := int8(d.fixed())
	return d.at.place.address() + uint16(by)
}

// carryOnAt continues the block at an address, if blocks can be there.
func (d *decoder) carryOnAt(address uint16, cycles uint8) bool {
	d.at.place = d.at.place&otherBank | place(address)
	d.at.cycles += cycles
	return address < codeEnd
}

// jump leaves a jump to itself to Run, which skips all its turns at once.
func (d *decoder) jump(target uint16, cycles uint8) bool {
	return target != d.last.place.address() && d.carryOnAt(target, cycles)
}

func (d *decoder) call(target uint16, cycles uint8) bool {
	d.emit(doCall, microOp{word: d.at.place.address(), branch: branch{target: d.cpu.blockAt(d.at.place)}})
	return d.carryOnAt(target, cycles)
}

// brancher returns the micro-operation that takes the next branch: the last one if it can, or else a new one.
func (d *decoder) brancher() *microOp {
	if kind := d.kinds[max(d.count-1, 0)]; kind.canBranch() {
		if op, ok := d.previous(kind); ok {
			return op
		}
	}
	d.emit(doBranch, microOp{})
	return &d.ops[min(d.count-1, maxOps)]
}

// exit makes op leave the block on a condition.
func (d *decoder) exit(op *microOp, when condition, how ending, target uint16, cycles uint8) bool {
	if target >= codeEnd {
		return false
	}
	op.branch = branch{condition: when, ending: how, cycles: d.at.cycles + cycles, fetches: d.at.fetches, branchAt: d.last}
	if how != returns {
		op.target = d.cpu.blockAt(d.at.place&otherBank | place(target))
	}
	return true
}

// jumpIf lets the block follow the likelier way, since that costs less. A jump is likely if it goes a short way back, or if it is
// taken when there is no overflow.
func (d *decoder) jumpIf(op *microOp, when condition, target uint16, cycles uint8) bool {
	const shortLoop = 32 // bytes
	switch {
	case d.at.place.address()-target-1 < shortLoop:
		return d.loop(op, when, target, cycles)
	case when == condition{flagPV, 0}:
		return d.follow(op, when, target, cycles)
	}
	return d.exit(op, when, jumps, target, cycles)
}

// follow continues the block at the target of a jump, and makes op leave it if the jump is not taken.
func (d *decoder) follow(op *microOp, when condition, target uint16, cycles uint8) bool {
	return d.exit(op, when.opposite(), jumps, d.at.place.address(), 0) && d.carryOnAt(target, cycles)
}

// loop ends the block with a jump that is likely. If the block only counts a register down to zero, it gets a way to skip turns.
func (d *decoder) loop(op *microOp, when condition, target uint16, cycles uint8) bool {
	d.ended = true
	if !d.follow(op, when, target, cycles) {
		return false
	}
	byDec := d.kinds[0] == doLookUp && op.table == d.tables.plain[decA] && op.from == op.to && when == condition{flagZ, 0}
	if d.at.place == d.start && d.count == 1 && (byDec || d.kinds[0] == doDjnz) {
		d.ops[1], d.kinds[1], d.kinds[0], d.count = *op, d.kinds[0], doHurry, 2
	}
	return true
}
