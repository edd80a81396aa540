package vdp

import "math/bits"

// The access codes that the control port selects. With any other, a write takes its turn in the FIFO and changes nothing.
const (
	readVRAM   = 0x00
	writeVRAM  = 0x01
	writeCRAM  = 0x03
	readVSRAM  = 0x04
	writeVSRAM = 0x05
	readCRAM   = 0x08
	readByte   = 0x0C
	targetMask = 0x0F
)

// startDMA is the bit of a command's second word that starts a DMA.
const startDMA = 0x80

// lastMode4Register is the last register that can be written in the Master System's mode.
const lastMode4Register = regHInterval

// MaySetInterrupts reports whether a control word may be a write to one of the two registers on which Interrupt and NextEvent
// depend.
func MaySetInterrupts(word uint16) bool { return word&0xDE00 == 0x8000 }

// WriteControl writes a word to the control port, and returns the time at which the CPU can continue.
func (v *VDP) WriteControl(now int64, word uint16) (resume int64) {
	v.Advance(now)
	if v.FillLeft != 0 {
		v.fill(v.FillLeft)
	}
	if v.HalfCommand {
		v.HalfCommand = false
		v.Address = v.Address&0x3FFF | word<<14
		v.Code = v.Code&3 | uint8(word>>2)&0x0C
		if v.reg(regMode2)&mode2DMA == 0 { // The DMA bit keeps its value, so a fill that waits for its data goes on waiting.
			return now
		}
		v.FillArmed = false
		if word&startDMA != 0 {
			return v.dma(now)
		}
		return now
	}
	// A register write goes through the same latches, and so overwrites the address and the code.
	v.Address = v.Address&0xC000 | word&0x3FFF
	v.Code = v.Code&0x0C | uint8(word>>14)
	v.HalfCommand = word&0xC000 != 0x8000
	if !v.HalfCommand {
		v.setRegister(now, int(word>>8&0x1F), uint8(word))
	}
	return now
}

func (v *VDP) setRegister(now int64, n int, value uint8) {
	if n >= regCount || value == v.reg(n) || n > lastMode4Register && v.reg(regMode2)&mode2Mode5 == 0 {
		return
	}
	switch n {
	case regMode1:
		v.Latched = v.Counter(now)
	case regMode2:
		v.settleSpriteFlags()
	case regSprites, regMode4:
		v.settleSpriteFlags()
		v.survey.current = false
	}
	v.store(regsOffset+n, value)
}

// WriteData writes a word to the data port, and returns the time at which the CPU can continue. The word changes memory at
// once. Nothing can tell, because a read waits until the FIFO is empty.
func (v *VDP) WriteData(now int64, word uint16) (resume int64) {
	// A program that uploads tiles itself writes thousands of words in a frame, and nearly all of them only have to be stored.
	at := int(v.Address)
	if v.Code&targetMask != writeVRAM || at&1 != 0 || !v.isAtRest(now) || v.drawing() || v.inSpriteTable(at) ||
		v.Unexamined <= v.Line || v.OnWrite != nil {
		return v.writeAnyData(now, word)
	}
	v.HalfCommand, v.Words = false, v.Words<<16|uint64(word)
	v.Address += uint16(v.reg(regIncrement))
	v.storeWord(at, word)
	return now
}

// isAtRest reports whether the chip has nothing to catch up on, and no fill to begin or finish.
func (v *VDP) isAtRest(now int64) bool {
	return !v.VDue && now < v.LineStart+LineClocks && v.FillLeft == 0 && !v.FillArmed
}

func (v *VDP) writeAnyData(now int64, word uint16) (resume int64) {
	v.Advance(now)
	v.HalfCommand = false
	if v.FillLeft != 0 {
		v.fillUntil(now)
	}
	resume = now
	if v.drawing() { // Drawing leaves few access slots, so writes queue in a FIFO of four. A fifth stalls the CPU.
		resume = max(now, v.FIFO[0]+stallEnd)
		v.enqueue(now)
	}
	if v.OnWrite != nil {
		v.announce(v.Code&targetMask, ByPort, 0, 1)
	}
	v.put(word)
	if v.FillArmed || v.FillLeft != 0 {
		v.fillAfterWord(now)
	}
	return resume
}

// put passes a word through the FIFO to memory.
func (v *VDP) put(word uint16) {
	v.Words = v.Words<<16 | uint64(word)
	v.write(word)
}

// write writes a word to the memory that the code selects, and moves the address on.
func (v *VDP) write(word uint16) {
	address := v.Address
	v.Address += uint16(v.reg(regIncrement))
	switch at := int(address &^ 1); v.Code & targetMask {
	case writeVRAM:
		v.settleSpriteFlags()
		v.storeWord(at, bits.RotateLeft16(word, int(address&1)*8)) // At an odd address the bytes swap.
		if v.inSpriteTable(at) {
			v.cacheWord(at)
		}
	case writeCRAM:
		v.storeWord(cramOffset+at&0x7E, word&cramBits)
	case writeVSRAM:
		v.storeWord(vsramOffset+at&0x7E, word&vsramBits)
	}
}

// The bits that a word of CRAM and of VSRAM has.
const (
	cramBits  = 0x0EEE
	vsramBits = 0x07FF
)

// oldestWord returns the word in the FIFO's entry that the next write will take.
func (s *State) oldestWord() uint16 { return uint16(s.Words >> 48) }

// ReadData reads a word from the data port, and returns the time at which the CPU can continue. Where a read is narrower than
// 16 bits, the missing ones come from the FIFO's oldest word.
func (v *VDP) ReadData(now int64) (word uint16, resume int64) {
	v.Advance(now)
	v.HalfCommand = false
	switch at := int(v.Address); v.Code & targetMask {
	case readVRAM:
		word = v.word(at &^ 1)
	case readCRAM:
		word = v.word(cramOffset+at&0x7E) | v.oldestWord()&^cramBits
	case readVSRAM:
		at &= 0x7E
		if at >= vsramSize { // Nothing answers, so the read gives a scroll value that the chip fetched for the picture.
			at = 0
		}
		word = v.word(vsramOffset+at) | v.oldestWord()&^vsramBits
	case readByte:
		word = uint16(v.Memory[at^1]) | v.oldestWord()&0xFF00
	}
	v.Address += uint16(v.reg(regIncrement))
	return word, max(now, v.FIFO[3])
}
