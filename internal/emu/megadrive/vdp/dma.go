package vdp

import "encoding/binary"

// A transfer or a copy changes memory at once, and only its duration is spread over the lines that it takes. A fill runs line
// by line, since a program may write to the data port meanwhile.

const (
	longestDMA = 1 << 16
	// busWordClocks is how long a transfer takes to read a word from the 68000's bus.
	busWordClocks = 32
)

func (v *VDP) dma(now int64) (resume int64) {
	switch v.reg(regDMAMode) >> 6 {
	case 2: // A fill starts with the next word at the data port.
		v.FillArmed = true
	case 3:
		v.copyWithinVRAM(now)
	default:
		return v.transfer(now)
	}
	return now
}

// consumeDMARegisters returns the source and the length, and sets their registers to the values that any kind of DMA leaves.
func (v *VDP) consumeDMARegisters() (source uint16, length int) {
	regs := v.Memory[regsOffset:]
	source = uint16(regs[regDMASource]) | uint16(regs[regDMASource+1])<<8
	count := uint16(regs[regDMALength]) | uint16(regs[regDMALength+1])<<8
	regs[regDMASource], regs[regDMASource+1] = uint8(source+count), uint8((source+count)>>8)
	regs[regDMALength], regs[regDMALength+1] = 0, 0
	return source, int(count-1) + 1 // 0 means longestDMA
}

// transfer moves words from the 68000's bus, and returns when the CPU gets its bus back. The source wraps within 128 KB.
func (v *VDP) transfer(now int64) (resume int64) {
	source, length := v.consumeDMARegisters()
	bank := uint32(v.reg(regDMAMode)) << 17
	if v.OnWrite != nil {
		v.announce(v.Code&targetMask, ByDMA, bank|uint32(source)<<1, length)
	}
	for left := length; left > 0; {
		moved := v.moveWords(bank|uint32(source)<<1, left)
		source += uint16(moved)
		left -= moved
	}
	return v.transferTime(now, int64(length))
}

// transferTime returns when a transfer has put its last word into the FIFO. During the picture, four words are then still
// waiting there. In a blank they take no longer than the transfer does to start, so neither is counted.
func (v *VDP) transferTime(now, words int64) (resume int64) {
	from := max(now, v.FIFO[3])
	end, drawn := v.afterSlots(from, words*v.slotsPerWord())
	if !drawn {
		return end
	}
	queued := min(words, int64(len(v.FIFO)))
	if words > queued {
		v.FIFO[3], _ = v.afterSlots(from, (words-queued)*v.slotsPerWord())
	}
	resume = max(now+queued*busWordClocks, v.FIFO[queued-1])
	for range queued {
		v.enqueue(now + busWordClocks)
	}
	return resume
}

// moveWords moves up to the given number of words from the 68000's bus. It returns how many it moved, which is at least one.
func (v *VDP) moveWords(address uint32, words int) int {
	var from []byte
	if v.DirectMemory != nil {
		from = v.DirectMemory(address)
	}
	if from == nil {
		v.put(v.source(address))
		return 1
	}
	from = from[:min(len(from), 2*words)]
	// Most transfers copy tiles or sprites to consecutive addresses during the vertical blank. They need no journal entries,
	// so one copy does them.
	if v.Blanking && v.Code&targetMask == writeVRAM && v.reg(regIncrement) == 2 && v.Address&1 == 0 {
		size := copy(v.Memory[v.Address:cramOffset], from)
		v.cacheRange(int(v.Address), int(v.Address)+size)
		v.Address += uint16(size)
		for at := max(size-2*len(v.FIFO), 0); at < size; at += 2 {
			v.Words = v.Words<<16 | uint64(binary.BigEndian.Uint16(from[at:]))
		}
		return size / 2
	}
	for at := 0; at < len(from); at += 2 {
		v.put(binary.BigEndian.Uint16(from[at:]))
	}
	return len(from) / 2
}

// copyWithinVRAM takes a slot to read each byte, and one to write it. The code's target does not matter.
func (v *VDP) copyWithinVRAM(now int64) {
	source, length := v.consumeDMARegisters()
	if v.OnWrite != nil {
		v.announce(writeVRAM, ByChip, 0, length)
	}
	for range length {
		v.putByte(v.Memory[source^1])
		source++
	}
	v.BusyUntil, _ = v.afterSlots(max(now, v.FIFO[3]), 2*int64(length))
}

// putByte writes a byte of a fill or a copy. It goes to the other half of the word that the address names.
func (v *VDP) putByte(value uint8) {
	at := int(v.Address ^ 1)
	v.settleSpriteFlags()
	v.store(at, value)
	if v.inSpriteTable(at) {
		v.cacheByte(at)
	}
	v.Address += uint16(v.reg(regIncrement))
}

// fillAfterWord starts a fill, or lets a running one go on, once the word that was just written has left the FIFO.
func (v *VDP) fillAfterWord(now int64) {
	if v.FillArmed {
		v.FillArmed = false
		_, v.FillLeft = v.consumeDMARegisters()
	}
	v.FillFrom = max(now, v.FIFO[3])
	v.BusyUntil, _ = v.afterSlots(v.FillFrom, int64(v.FillLeft))
}

// fillUntil makes the writes of a running fill up to a time, which is no later than the end of this line.
func (v *VDP) fillUntil(now int64) {
	if now >= v.BusyUntil {
		v.fill(v.FillLeft)
	} else if from := max(v.FillFrom, v.LineStart); now > from {
		table, drawn := v.slotTable(), v.drawing()
		v.fill(min(v.FillLeft, int(table.left(drawn, from-v.LineStart)-table.left(drawn, now-v.LineStart))))
		v.FillFrom = now
	}
}

// fill makes some of a fill's writes. Its data is whatever the FIFO holds: for VRAM the high byte of the newest word, and for
// CRAM and VSRAM the oldest word, which was written three words before the one that started the fill.
func (v *VDP) fill(writes int) {
	if v.OnWrite != nil {
		v.announce(v.Code&targetMask, ByChip, 0, writes)
	}
	v.FillLeft -= writes
	for range writes {
		if v.Code&targetMask == writeVRAM {
			v.putByte(uint8(v.Words >> 8))
		} else {
			v.write(v.oldestWord())
		}
	}
}
