package main

import (
	"strings"

	"romgraft/internal/cpu/m68k"
)

// effects says what each instruction does, in Go, with these names:
//
//	src, dst  the values of the first and the last operand; a lone operand is dst
//	dst = x   stores x in the last operand, at the operation's size
//	addr      the address of the operand that is in memory, or a branch's target
//	size      the operation's width
//	cond      whether the condition holds
//	RX, RY    the registers that the first and the last operand name
//
// An effect may use the macros of macros.go, or else call the CPU's methods.
//
// A key is a row's name, and may narrow it by the mode of one operand.
// Naming dst on the right reads it: clr and scc do so, as the chip does.
var effects = map[string]string{
	"move":  "logic(size, src); dst = src",
	"moveq": "logic(size, src); dst = src",
	"movea": "RY = signed(src)",
	"lea":   "RY = addr",
	"pea":   "c.push32(addr)",
	"exg":   "RX, RY = RY, RX",
	"swap":  "r := RY<<16 | RY>>16; logic(wLong, r); RY = r",
	"link":  "c.link(&RX, dst)",
	"unlk":  "c.unlk(&RY)",

	"movem RegList,":       "c.storeRegisters(size, mask, addr)",
	"movem RegList,PreDec": "RY = c.pushRegisters(size, mask, RY)",
	"movem ,RegList":       "c.loadRegisters(size, mask, addr)",
	"movem PostInc,":       "RX = c.loadRegisters(size, mask, RX)",
	"movep Disp,":          "dst = c.gather(size, addr)",
	"movep ,Disp":          "c.scatter(size, addr, src)",

	"add addi addq": "add(size, src, dst); dst = r >> size",
	"sub subi subq": "sub(size, src, dst); dst = r >> size",
	"cmp cmpi cmpm": "cmp(size, src, dst)",
	"adda":          "RY += signed(src)",
	"suba":          "RY -= signed(src)",
	"addq ,AddrReg": "RY += src",
	"subq ,AddrReg": "RY -= src",
	"cmpa":          "long := signed(src); cmp(wLong, long, RY)",
	"addx":          "dst = c.addx(size, src, dst)",
	"subx":          "dst = c.subx(size, src, dst)",
	"neg":           "var zero uint32; sub(size, dst, zero); dst = r >> size",
	"negx":          "dst = c.subx(size, dst, 0)",
	"clr":           "r := dst &^ dst; logic(size, r); dst = r",
	"tst":           "logic(size, dst)",
	"ext":           "r := uint32(int32(dst<<(16+size/2)) >> (16 + size/2)); logic(size, r); dst = r",
	"mulu muls":     "RY = c.NAME(src, RY)",
	"divu divs":     "register := &RY; *register = c.NAME(src, *register)",
	"abcd sbcd":     "dst = c.NAME(src, dst)",
	"nbcd":          "dst = c.sbcd(dst, 0)",
	"and andi":      "r := dst & src; logic(size, r); dst = r",
	"or ori":        "r := dst | src; logic(size, r); dst = r",
	"eor eori":      "r := dst ^ src; logic(size, r); dst = r",
	"not":           "r := ^dst; logic(size, r); dst = r",

	"lsl": "shiftLeft(size); dst = r",
	"lsr": "wide := uint64(dst<<size>>size) << 1; shiftRight(size); dst = r",
	"asr": "wide := int64(int32(dst<<size)>>size) << 1; shiftRight(size); dst = r",
	// V is set if the sign changed at any point, which is when shifting back does not restore the value.
	"asl":       "shiftLeft(size); if int32(r<<size)>>n != int32(dst<<size) { c.v = 1 << 31 }; dst = r",
	"rol":       "repeat(size); r := bits.RotateLeft32(all, int(src)); rotated(size, r&1); dst = r",
	"ror":       "repeat(size); r := bits.RotateLeft32(all, -int(src)); rotated(size, r>>31); dst = r",
	"roxl roxr": "dst = c.NAME(size, src, dst)",

	"btst": "testBit(size)",
	"bchg": "changeBit(size); dst = dst ^ bit",
	"bclr": "changeBit(size); dst = dst &^ bit",
	"bset": "changeBit(size); dst = dst | bit",

	"tas":          "logic(size, dst); if r := dst | 0x80; !c.NoTASWrite { c.write8(addr, r) }",
	"tas ,DataReg": "logic(size, dst); dst = dst | 0x80",
	"s*":           "value := dst &^ 0xFF; if cond { value = 0xFF }; dst = value",
	"s* ,DataReg":  "value := uint32(0); if cond { value = 0xFF; cycles += 2 }; dst = value",

	"bra jmp": "c.jump(addr)",
	"bsr jsr": "c.push32(c.PC); c.jump(addr)",
	"b*":      "if cond { cycles += 10 - CYCLES; c.jump(addr) }",
	"rts":     "c.jump(c.pop32())",
	"rtr":     "c.setCCR(c.pop16()); c.jump(c.pop32())",
	"rte":     "c.rte()",
	"chk":     "c.chk(src, dst)",
	"trap":    "c.trap(VectorTrap+Vector(dst), 30)",
	"trapv":   "if c.v>>31 != 0 { c.trap(VectorTRAPV, 30) }",
	"illegal": "c.invalid(op)",
	"stop":    "c.SetSR(uint16(dst)); c.stopped, c.limit = true, 0",

	// The target is fetched before the count is looked at.
	"db*": `if cond { cycles += 2 } else {
		left := uint16(RX) - 1; RX = RX&0xFFFF0000 | uint32(left)
		if left != 0xFFFF || addr&1 != 0 { c.jump(addr) } else { cycles += 4 } }`,

	"nop reset": "",

	// The status register takes a result as it is: the operation sets no flags of its own.
	"move ,CCR": "dst = src",
	"move ,SR":  "dst = src",
	"move ,USP": "dst = src",
	"move USP,": "RY = src",
	"move SR,":  "_ = dst; dst = src",
	"andi ,CCR": "dst = dst & src",
	"andi ,SR":  "dst = dst & src",
	"ori ,CCR":  "dst = dst | src",
	"ori ,SR":   "dst = dst | src",
	"eori ,CCR": "dst = dst ^ src",
	"eori ,SR":  "dst = dst ^ src",
}

// conditions are Go expressions for the even conditions; an odd one is the opposite of the one before.
var conditions = [8]string{
	"true",
	"c.c == 0 && c.z != 0",
	"c.c == 0",
	"c.z != 0",
	"int32(c.v) >= 0",
	"int32(c.n) >= 0",
	"int32(c.n^c.v) >= 0",
	"int32(c.n^c.v) >= 0 && c.z != 0",
}

var modeNames = [...]string{
	"DataReg", "AddrReg", "Indirect", "PostInc", "PreDec", "Disp", "Indexed", "AbsShort", "AbsLong",
	"PCDisp", "PCIndexed", "Immediate", "Target", "RegList", "CCR", "SR", "USP",
}

// effectOf returns the narrowest effect that fits a variant.
func effectOf(effects map[string]string, v m68k.Variant) (string, bool) {
	name := v.Form.Name
	if n := len(v.Form.Fields); n > 0 {
		first, last := modeNames[v.Modes[0]], modeNames[v.Modes[n-1]]
		for _, modes := range []string{first + "," + last, first + ",", "," + last} {
			if effect, ok := effects[name+" "+modes]; ok {
				return effect, true
			}
		}
	}
	for key, effect := range effects {
		if !strings.Contains(key, ",") && strings.Contains(" "+key+" ", " "+name+" ") {
			return effect, true
		}
	}
	return "", false
}
