package z80

// instruction adds the next instruction to the draft. It returns false for one that is left to step, and the draft is then spoilt.
func (d *decoder) instruction() bool {
	d.last, d.reach, d.index = d.at, int64(d.at.cycles)+d.waits, nil
	op := d.opcode()
	if op == 0xDD || op == 0xFD {
		d.index = &d.cpu.index[op>>5&1]
		op = d.opcode()
		if op == 0xED || op == 0xEB || op == 0xD9 { // The prefix is lost.
			return false
		}
	}
	switch name := opcodes[op].name; name {
	case "bits":
		return d.bitInstruction()
	case "extended":
		return d.extended()
	default:
		return d.byteLoad(name, op) || d.wordInstruction(name, op) || d.arithmetic(name, op) || d.index == nil && d.control(name, op)
	}
}

func (d *decoder) byteLoad(name string, op uint8) bool {
	switch y, z := op>>3&7, op&7; name {
	case "ld r,r":
		d.emit(doMove, microOp{to: d.register(y), from: d.register(z)})
	case "ld r,n":
		d.emit(doMove, microOp{to: d.register(y), from: d.operand()})
	case "ld r,(hl)":
		d.load(d.memory(8), d.register(y))
	case "ld (hl),r":
		d.store(d.memory(8), d.register(z))
	case "ld (hl),n":
		d.store(d.memory(5), d.operand())
	case "ld a,(rr)":
		d.load(microOp{pair: d.pair(y &^ 1)}, d.register(A))
	case "ld (rr),a":
		d.store(microOp{pair: d.pair(y)}, d.register(A))
	case "ld (nn),a":
		d.store(microOp{pair: &d.cpu.zero, word: d.fixedWord()}, d.register(A))
	case "ld a,(nn)":
		switch address := d.fixedWord(); {
		case address < d.cpu.ramEnd:
			d.emit(doMove, microOp{to: d.register(A), from: &d.cpu.ram[address%RAMSize]})
		case address == d.cpu.Chip.Address:
			d.emit(doPoll, microOp{to: d.register(A)})
		default:
			d.load(microOp{pair: &d.cpu.zero, word: address}, d.register(A))
		}
	default:
		return false
	}
	return true
}

func (d *decoder) load(op microOp, to *uint8) {
	op.to = to
	d.emit(doLoad, op)
}

func (d *decoder) store(op microOp, from *uint8) {
	op.from = from
	d.emit(doStore, op)
}

func (d *decoder) wordInstruction(name string, op uint8) bool {
	high := op >> 3 & 6
	switch isAF := high == F; name {
	case "ld rr,nn":
		d.emit(doMoveWord, microOp{pair: d.pair(high), from: d.operand(), with: d.operand()})
	case "ld hl,(nn)", "ld (nn),hl":
		return d.wordInMemory(op)
	case "ld sp,nn":
		d.emit(doSetSP, microOp{from: d.operand(), with: d.operand()})
	case "ld sp,hl":
		d.emit(doSetSP, microOp{from: d.register(L), with: d.register(H)})
	case "inc rr":
		d.emit(doStepWord, microOp{pair: d.pair(high), word: 1})
	case "dec rr":
		d.emit(doStepWord, microOp{pair: d.pair(high), word: 0xFFFF})
	case "add hl,rr":
		d.emit(doAddWord, microOp{pair: d.pair(H), with: d.register(high), from: d.register(high + 1)})
	case "push rr":
		if isAF {
			d.emit(doPushAF, microOp{})
		} else {
			d.emit(doPush, microOp{pair: d.pair(high)})
		}
	case "pop rr":
		if isAF {
			d.emit(doPopAF, microOp{})
		} else {
			d.emit(doPop, microOp{pair: d.pair(high)})
		}
	case "ex de,hl":
		d.emit(doSwapWords, microOp{})
	case "ex af,af'":
		d.emit(doSwapAF, microOp{})
	case "exx":
		d.at.place ^= otherBank
	default:
		return false
	}
	return true
}

// wordInMemory adds ld (nn),rr, or ld rr,(nn) if bit 3 of op is set.
func (d *decoder) wordInMemory(op uint8) bool {
	const sp = 6
	high, address := op>>3&6, d.fixedWord()
	switch {
	case address >= RAMSize-1 || high == sp && op&8 == 0:
		return false
	case high == sp:
		d.emit(doSetSP, microOp{from: &d.cpu.ram[address], with: &d.cpu.ram[address+1]})
	case op&8 == 0:
		d.emit(doStoreWord, microOp{pair: d.pair(high), word: address})
	default:
		d.emit(doMoveWord, microOp{pair: d.pair(high), from: &d.cpu.ram[address], with: &d.cpu.ram[address+1]})
	}
	return true
}

func (d *decoder) arithmetic(name string, op uint8) bool {
	y, z := op>>3&7, op&7
	kind := [8]microKind{doAdd, doAdc, doSub, doSbc, doAnd, doXor, doOr, doCompare}[y]
	switch {
	case d.tables.plain[op] != nil:
		d.lookUp(d.tables.plain[op], d.register(A))
	case name == "op a,r":
		d.emit(kind, microOp{from: d.accumulator(), with: d.register(z)})
	case name == "op a,n":
		d.emit(kind, microOp{from: d.accumulator(), with: d.operand()})
	case name == "op a,(hl)" && kind == doAdd:
		op := d.memory(8)
		op.from = d.accumulator()
		d.emit(doAddMemory, op)
	case name == "op a,(hl)":
		a := d.accumulator()
		d.load(d.memory(8), &d.cpu.scratch)
		d.emit(kind, microOp{from: a, with: &d.cpu.scratch})
	case name == "inc r" && y&1 != 0:
		d.incLow(d.pair(y &^ 1))
	case name == "inc r" || name == "dec r":
		d.lookUp(d.tables.plain[op|A<<3], d.register(y))
	case name == "inc (hl)" || name == "dec (hl)":
		d.modify(d.memory(8), d.tables.plain[op|A<<3])
	default:
		return false
	}
	return true
}

// incLow merges with a store through the same pair.
func (d *decoder) incLow(pair *[2]uint8) {
	if store, ok := d.previous(doStore); ok && store.pair == pair && store.word == 0 {
		d.kinds[d.count-1] = doStoreAndInc
		return
	}
	d.emit(doIncLow, microOp{pair: pair})
}

func (d *decoder) lookUp(table *byteTable, register *uint8) {
	kind, op := doLookUp, microOp{to: register, from: register, table: table, keep: table.keep}
	if table.usesCarry {
		kind = doLookUpWithCarry
	}
	if register == d.register(A) {
		op.from = d.accumulator()
	}
	d.emit(kind, op)
}

func (d *decoder) modify(op microOp, table *byteTable) {
	op.table, op.keep = table, table.keep
	d.emit(doModify, op)
}

// bitInstruction adds what follows $CB.
func (d *decoder) bitInstruction() bool {
	indexed := d.index != nil
	memory := d.memory(4)
	if !indexed {
		d.at.fetches++
	}
	op := d.fixed()
	switch table, onlyTests := d.tables.afterCB[op|A], op>>6 == 1; {
	case op&7 != inMemory:
		d.lookUp(table, d.register(op&7))
		return !indexed
	case onlyTests:
		d.at.cycles += 4
		d.load(memory, &d.cpu.scratch)
		d.lookUp(table, &d.cpu.scratch)
	default:
		d.at.cycles += 7
		d.modify(memory, table)
	}
	return true
}

// extended adds what follows $ED.
func (d *decoder) extended() bool {
	const loadI, loadR, ldi, ldir = 0x47, 0x4F, 0xA0, 0xB0
	d.at.fetches++
	switch op := d.fixed(); {
	case op&0xC7 == 0x43:
		d.at.cycles += 12
		return d.wordInMemory(op)
	case op == loadI:
		d.at.cycles++
		d.emit(doMove, microOp{to: &d.cpu.I, from: d.register(A)})
		return true
	case op == loadR: // Drivers use it to wait for 9 cycles. The block's fetches so far are taken off, as they will be added later.
		d.at.cycles++
		d.emit(doSetRefresh, microOp{word: uint16(d.at.fetches)})
		return true
	case op == ldi || op == ldir:
		d.at.cycles += 8
		if run, ok := d.previous(doCopy); ok && op == ldi {
			run.word++
			d.waits += MaxWait
			return true
		}
		d.emit(doCopy, microOp{word: 1})
		return op == ldi || d.loop(d.brancher(), condition{flagPV, flagPV}, d.last.place.address(), repeatTaken)
	}
	return false
}
