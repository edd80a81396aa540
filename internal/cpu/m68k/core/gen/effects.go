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
// A key is a row's name, and may narrow it by the mode of one operand.
// Naming dst on the right reads it: clr and scc do so, as the chip does.
var effects = map[string]string{
	"move":  "dst = c.logic(size, src)",
	"moveq": "dst = c.logic(size, src)",
	"movea": "RY = signed(src)",
	"lea":   "RY = addr",
	"pea":   "c.push32(addr)",
	"exg":   "RX, RY = RY, RX",
	"swap":  "RY = c.logic(wLong, RY<<16|RY>>16)",
	"link":  "c.link(&RX, dst)",
	"unlk":  "c.unlk(&RY)",

	"movem RegList,":       "c.storeRegisters(size, mask, addr)",
	"movem RegList,PreDec": "RY = c.pushRegisters(size, mask, RY)",
	"movem ,RegList":       "c.loadRegisters(size, mask, addr)",
	"movem PostInc,":       "RX = c.loadRegisters(size, mask, RX)",
	"movep Disp,":          "dst = c.gather(size, addr)",
	"movep ,Disp":          "c.scatter(size, addr, src)",

	"add addi addq":     "dst = c.add(size, src, dst)",
	"sub subi subq":     "dst = c.sub(size, src, dst)",
	"cmp cmpi cmpm":     "c.cmp(size, src, dst)",
	"adda":              "RY += signed(src)",
	"suba":              "RY -= signed(src)",
	"addq ,AddrReg":     "RY += src",
	"subq ,AddrReg":     "RY -= src",
	"cmpa":              "c.cmp(wLong, signed(src), RY)",
	"addx":              "dst = c.addx(size, src, dst)",
	"subx":              "dst = c.subx(size, src, dst)",
	"neg":               "dst = c.sub(size, dst, 0)",
	"negx":              "dst = c.subx(size, dst, 0)",
	"clr":               "dst = c.logic(size, dst&^dst)",
	"tst":               "c.logic(size, dst)",
	"ext":               "dst = c.logic(size, uint32(int32(dst<<(16+size/2))>>(16+size/2)))",
	"mulu muls":         "RY = c.NAME(src, RY)",
	"divu divs":         "register := &RY; *register = c.NAME(src, *register)",
	"abcd sbcd":         "dst = c.NAME(src, dst)",
	"nbcd":              "dst = c.sbcd(dst, 0)",
	"and andi":          "dst = c.logic(size, dst&src)",
	"or ori":            "dst = c.logic(size, dst|src)",
	"eor eori":          "dst = c.logic(size, dst^src)",
	"not":               "dst = c.logic(size, ^dst)",
	"asl asr lsl lsr":   "dst = c.NAME(size, src, dst)",
	"rol ror roxl roxr": "dst = c.NAME(size, src, dst)",

	"btst": "c.testBit(size, src, dst)",
	"bchg": "dst = dst ^ c.changeBit(size, src, dst)",
	"bclr": "dst = dst &^ c.changeBit(size, src, dst)",
	"bset": "dst = dst | c.changeBit(size, src, dst)",

	"tas":          "if c.logic(size, dst); !c.NoTASWrite { c.write8(addr, dst|0x80) }",
	"tas ,DataReg": "dst = c.logic(size, dst) | 0x80",
	"s*":           "value := dst &^ 0xFF; if cond { value = 0xFF }; dst = value",
	"s* ,DataReg":  "value := uint32(0); if cond { value = 0xFF; c.Cycles += 2 }; dst = value",

	"bra jmp": "c.jump(addr)",
	"bsr jsr": "c.call(addr)",
	"b*":      "if cond { c.Cycles += 10 - CYCLES; c.jump(addr) }",
	"db*":     "if cond { c.Cycles += 2 } else { c.countDown(&RX, addr) }",
	"rts":     "c.jump(c.pop32())",
	"rtr":     "c.setCCR(c.pop16()); c.jump(c.pop32())",
	"rte":     "c.rte()",
	"chk":     "c.chk(src, dst)",
	"trap":    "c.trap(VectorTrap+Vector(dst), 30)",
	"trapv":   "if c.v>>31 != 0 { c.trap(VectorTRAPV, 30) }",
	"illegal": "invalid(c, op)",
	"stop":    "c.SetSR(uint16(dst)); c.stopped = true",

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
func effectOf(v m68k.Variant) (string, bool) {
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
