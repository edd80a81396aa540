package main

import (
	"maps"

	"romgraft/internal/cpu/macro"
)

// decodedEffects takes the place of effects in the decoded loop, for instructions that jump or find addresses of their own.
//
// A case of that loop may give up with "break loop", and the instruction's routine then runs. So it has to make all of its checks
// before it changes anything. An op that changes left, or jumps, ends its block, and charges its own cycles.
var decodedEffects = map[string]string{
	"bra": "linked(next); leave(next)",
	"bsr": "linked(next); push(o.value[0]); leave(next)",
	"jmp": "find(addr, next); leave(next)",
	"jsr": "find(addr, next); push(o.value[0]); leave(next)",
	"rts": "top := c.file[SP]; peek(top, target); find(target, next); c.file[SP] = top + 4; leave(next)",
	"b*":  "if cond { linked(next); left -= 10; enter(next) }",
	// This is the usual return from an interrupt: to supervisor mode, without a trace or another interrupt to follow.
	"rte": `top := c.file[SP]; open16(Read, top, frame); get16(frame, top, sr); after := top + 2; peek(after, target); find(target, next)
		if c.system&uint16(sr)&FlagSupervisor == 0 || sr&FlagTrace != 0 || uint32(c.level)<<8 > sr&interruptMask { break loop }
		c.system, c.file[SP] = uint16(sr)&(FlagSupervisor|interruptMask), top+6
		c.x, c.n, c.z, c.v, c.c = sr>>4&1, sr&FlagN<<28, ^sr&FlagZ, sr&FlagV<<30, sr&FlagC; leave(next)`,
	"pea":                 "push(addr)",
	"link":                "push(RX); RX = top; c.file[SP] += uint32(int16(dst))",
	"unlk":                "top := RY; peek(top, saved); c.file[SP] = top + 4; RY = saved",
	"mulu muls divu divs": "dst32 = c.NAME(src, RY)",

	"db*": "if cond { left -= 2 } else { linked(next); countDown(RX) }",
	// A dbf to itself is a delay, whose turns are taken all at once.
	"dbf": "linked(next); if next == at { turns := min(int64(uint16(RX)), (left-1)/10); RX -= uint32(turns); left -= 10 * turns }; countDown(RX)",

	// The operand with the mask has the number of bytes as its step. When it loads, the chip reads one word too many.
	"movem RegList,": `base := RY; addr := base + o.value[1]; span(Write, o.step[0])
		for mask := o.value[0]; mask != 0; mask &= mask - 1 {
			value := c.file[bits.TrailingZeros32(mask)]; { page, i := page[i:i+BYTES], 0; storeBITS(value) }; i += BYTES }
		RY = base + uint32(int8(o.step[1]))`,
	"movem ,RegList": `base := RX; addr := base + o.value[0]; span(Read, o.step[1])
		for mask := o.value[1]; mask != 0; mask &= mask - 1 {
			{ page, i := page[i:i+BYTES], 0; src := uint32(bigEndianBITS); c.file[bits.TrailingZeros32(mask)] = signed(src) }
			i += BYTES }
		if o.step[0] != 0 { RX = base + uint32(o.step[0]) }`,
}

// These rows are left to their routines, as are all that name a special register.
const (
	neverDecoded           = "movep tas rtr chk trap trapv illegal reset stop"
	decodedOnlyOnRegisters = "s* abcd sbcd nbcd addx subx negx asl asr lsl lsr rol ror roxl roxr"
)

// decodedMacros are those of the decoded loop. It is at the op o, whose number is at, and counts its cycles down in left.
func decodedMacros() macro.Set {
	set := maps.Clone(macros)
	maps.Copy(set, macro.Set{
		"save":   "code.running, c.Cycles = at, c.limit-left",
		"reload": "resume(); o = &code.ops[at]",
		"resume": "at, left = code.running, c.limit-c.Cycles",

		// The arguments are the kind of access, the address, and the name to give its page.
		"open8":  "$3 := code.windows[$1][$2&addressMask/windowSize]; if $3 == nil { break loop }",
		"open16": "$3 := code.windows[$1][$2&addressMask/windowSize]; if $3 == nil || $2&1 != 0 { break loop }",
		"open32": "$3 := code.windows[$1][$2&addressMask/windowSize]; if $3 == nil || $2&1 != 0 || int($2&0xFFFE) > PageSize-4 { break loop }",
		// span opens addr, and the word that lies a number of bytes further on.
		"span": `open16($1, addr, page); i, end := int(addr&0xFFFE), addr+uint32($2)
			if code.windows[$1][end&addressMask/windowSize] == nil || uint16(end) < uint16(addr) { break loop }`,

		// These make sure that an address is a port, and give the CPU the state that the Bus expects during the instruction.
		"port8": `if !c.isPort[$1][uint8($2>>16)] { break loop }
			c.Start, c.PC, c.Cycles = code.places[at].pc, code.places[at+1].pc, c.limit-left-int64(code.ops[at+1].rest); code.running = at`,
		"port16": "if $2&1 != 0 { break loop }; port8($1, $2)",
		"port32": "if uint16($2) > PageSize-4 { break loop }; port16($1, $2)",
		"send8":  "c.bus.Write8($1&addressMask, uint8($2))",
		"send16": "c.bus.Write16($1&addressMask, uint16($2))",
		"send32": "send16($1, $2>>16); c.bus.Write16($1&addressMask+2, uint16($2))",

		// The arguments are an open page, the address, and the value.
		"get8":    "$3 := uint32($1[uint16($2)])",
		"get16":   "var $3 uint32; { page, i := $1, int($2&0xFFFE); $3 = uint32(bigEndian16) }",
		"get32":   "var $3 uint32; { page, i := $1, int($2&0xFFFE); $3 = bigEndian32 }",
		"put8":    "$1[uint16($2)] = uint8($3)",
		"put16":   "{ page, i := $1, int($2&0xFFFE); store16($3) }",
		"put32":   "{ page, i := $1, int($2&0xFFFE); store32($3) }",
		"store16": "page[i], page[i+1] = uint8($1>>8), uint8($1)",
		"store32": "page[i], page[i+1], page[i+2], page[i+3] = uint8($1>>24), uint8($1>>16), uint8($1>>8), uint8($1)",

		// index adds an index register to an address. It has no branch, which the host would mispredict.
		"index": "{ by, isWord := c.file[$2&15], uint32(int8($2)>>7); $1 += by ^ (by^uint32(int16(by)))&isWord }",

		"push": "top, value := c.file[SP]-4, $1; open32(Write, top, stack); c.file[SP] = top; put32(stack, top, value)",
		"peek": "open32(Read, $1, stack); get32(stack, $1, $2)",

		// linked and find give the op at a fixed and at a computed address, if it is known.
		"linked": "$1 := uint16(o.value[1]); if $1 == 0 { break loop }",
		"find": `entries := code.entries[code.tableOf[$1>>16]]; if entries == nil || $1&1 != 0 { break loop }
			$2 := entries[uint16($1)/2]; if $2 == 0 { break loop }`,
		"enter":     "at = $1; o = &code.ops[at]; if left -= int64(o.rest); left <= 0 { break loop }; continue",
		"leave":     "left -= int64(o.cycles); enter($1)",
		"countDown": "count := $1; if uint16(count) != 0 { $1 = count - 1; leave(next) }; $1 = count | 0xFFFF; left -= 4",
	})
	return set
}

// spelling has pairs of a placeholder and its Go text. The compiler turns each of the expressions into a single load.
var spelling = []string{
	"bigEndian16", "uint16(page[i])<<8 | uint16(page[i+1])",
	"bigEndian32", "uint32(page[i])<<24 | uint32(page[i+1])<<16 | uint32(page[i+2])<<8 | uint32(page[i+3])",
	"cycles += ", "left -= ",
}
