package main

import "romgraft/internal/cpu/macro"

// row is an instruction, or several that differ in the letters of their bits. Its effect is Go, with macros and these names:
//
//	a, f, pc    those registers
//	cycles      the clock
//	op          the byte itself
//	RY, RZ      the registers that the bits yyy and zzz name
//	HIGH, LOW   the halves of the pair that pp names: bc, de, hl or af
//	COND, NEAR  whether the condition ccc, or cc, holds
//	VECTOR      the address that vvv names
//
// A branch taken, and what follows a prefix, add their own cycles. The decoder of blocks knows a row by its name.
type row struct {
	bits, name string
	cycles     int
	effect     string
}

// In table the first row that fits a byte counts.
var table = []row{
	{"00 000 000", "nop", 4, ""},
	{"01 110 110", "halt", 4, "c.Halted = true"},
	{"11 110 011", "di", 4, "c.IFF1, c.IFF2 = false, false"},
	{"11 111 011", "ei", 4, "c.IFF1, c.IFF2, c.Defers = true, true, true"},

	// Loads of a byte
	{"01 yyy 110", "ld r,(hl)", 7, "atHL(); load(); RY = value"},
	{"01 110 zzz", "ld (hl),r", 7, "atHL(); write(at, RZ)"},
	{"01 yyy zzz", "ld r,r", 4, "value := RZ; RY = value"},
	{"00 110 110", "ld (hl),n", 10, "atHL(); fetch(value); write(at, value)"},
	{"00 yyy 110", "ld r,n", 7, "fetch(value); RY = value"},
	{"00 0p1 010", "ld a,(rr)", 7, "join(at, HIGH, LOW); read(at, a)"},
	{"00 0p0 010", "ld (rr),a", 7, "join(at, HIGH, LOW); write(at, a)"},
	{"00 111 010", "ld a,(nn)", 13, "fetch16(at); read(at, a)"},
	{"00 110 010", "ld (nn),a", 13, "fetch16(at); write(at, a)"},
	{"11 011 011", "in a,(n)", 11, "fetch(n); join(port, a, n); a = c.bus.In(port)"},
	{"11 010 011", "out (n),a", 11, "fetch(n); join(port, a, n); c.bus.Out(port, a)"},

	// Loads of a word
	{"00 110 001", "ld sp,nn", 10, "fetch16(word); c.SP = word"},
	{"00 pp0 001", "ld rr,nn", 10, "fetch16(word); split(word, HIGH, LOW)"},
	{"00 101 010", "ld hl,(nn)", 16, "fetch16(at); read16(at, word); split(word, HIGH, LOW)"},
	{"00 100 010", "ld (nn),hl", 16, "fetch16(at); write(at, LOW); at++; write(at, HIGH)"},
	{"11 111 001", "ld sp,hl", 6, "atHL(); c.SP = at"},
	{"11 pp0 101", "push rr", 11, "join(word, HIGH, LOW); push(word)"},
	{"11 pp0 001", "pop rr", 10, "pop(word); split(word, HIGH, LOW)"},
	{"00 001 000", "ex af,af'", 4, "a, f, c.Shadow[A], c.Shadow[F] = c.Shadow[A], c.Shadow[F], a, f"},
	{"11 011 001", "exx", 4, "c.exchangeBanks()"},
	{"11 101 011", "ex de,hl", 4, "c.R[D], c.R[E], c.R[H], c.R[L] = c.R[H], c.R[L], c.R[D], c.R[E]"},
	{"11 100 011", "ex (sp),hl", 19, "pop(word); atHL(); push(at); split(word, HIGH, LOW)"},

	// Arithmetic and logic
	{"10 ooo 110", "op a,(hl)", 7, "atHL(); load(); c.arithmetic(op, value)"},
	{"10 ooo zzz", "op a,r", 4, "value := RZ; c.arithmetic(op, value)"},
	{"11 ooo 110", "op a,n", 7, "fetch(value); c.arithmetic(op, value)"},
	{"00 110 100", "inc (hl)", 11, "atHL(); load(); inc(value); write(at, value)"},
	{"00 110 101", "dec (hl)", 11, "atHL(); load(); dec(value); write(at, value)"},
	{"00 yyy 100", "inc r", 4, "inc(RY)"},
	{"00 yyy 101", "dec r", 4, "dec(RY)"},
	{"00 110 011", "inc sp", 6, "c.SP++"},
	{"00 111 011", "dec sp", 6, "c.SP--"},
	{"00 pp0 011", "inc rr", 6, "join(word, HIGH, LOW); word++; split(word, HIGH, LOW)"},
	{"00 pp1 011", "dec rr", 6, "join(word, HIGH, LOW); word--; split(word, HIGH, LOW)"},
	{"00 111 001", "add hl,sp", 11, "addHL(c.SP)"},
	{"00 pp1 001", "add hl,rr", 11, "join(word, HIGH, LOW); addHL(word)"},
	{"00 000 111", "rlca", 4, "a = a<<1 | a>>7; keepingSZP(a&flagC)"},
	{"00 001 111", "rrca", 4, "a = a>>1 | a<<7; keepingSZP(a>>7)"},
	{"00 010 111", "rla", 4, "out := a >> 7; a = a<<1 | f&flagC; keepingSZP(out)"},
	{"00 011 111", "rra", 4, "out := a & 1; a = a>>1 | f<<7; keepingSZP(out)"},
	{"00 100 111", "daa", 4, "c.daa()"},
	{"00 101 111", "cpl", 4, "a = ^a; keepingSZP(f&flagC | flagH | flagN)"},
	{"00 110 111", "scf", 4, "keepingSZP(flagC)"},
	{"00 111 111", "ccf", 4, "keepingSZP(f&flagC*flagH | ^f&flagC)"},

	// Jumps
	{"00 011 000", "jr", 7, "jumpRelative(true)"},
	{"00 1cc 000", "jr cc", 7, "jumpRelative(NEAR)"},
	{"00 010 000", "djnz", 8, "c.R[B]--; jumpRelative(c.R[B] != 0)"},
	{"11 000 011", "jp", 10, "fetch16(target); pc = target"},
	{"11 ccc 010", "jp cc", 10, "fetch16(target); if COND { pc = target }"},
	{"11 101 001", "jp (hl)", 4, "atHL(); pc = at"},
	{"11 001 101", "call", 10, "fetch16(target); push(pc); pc = target; cycles += 7"},
	{"11 ccc 100", "call cc", 10, "fetch16(target); if COND { push(pc); pc = target; cycles += 7 }"},
	{"11 vvv 111", "rst", 11, "push(pc); pc = VECTOR"},
	{"11 001 001", "ret", 10, "pop(target); pc = target"},
	{"11 ccc 000", "ret cc", 5, "if COND { pop(target); pc = target; cycles += 6 }"},

	// Prefixes
	{"11 001 011", "bits", 8, "c.bitInstruction(c.fetchOpcode())"},
	{"11 101 101", "extended", 8, "c.extended()"},
	{"11 011 101", "ix", 4, "c.indexed(&c.IX)"},
	{"11 111 101", "iy", 4, "c.indexed(&c.IY)"},
}

var conditions = [8]string{
	"f&flagZ == 0", "f&flagZ != 0", "f&flagC == 0", "f&flagC != 0", "f&flagPV == 0", "f&flagPV != 0", "f&flagS == 0", "f&flagS != 0",
}

// tableMacros are the steps that instructions share. The arguments of read and write are an address and a value.
var tableMacros = macro.Set{
	"fetch":   "$1 := c.fetch()",
	"fetch16": "$1 := c.fetch16()",
	"read":    "$2 = c.read($1)",
	"write":   "c.write($1, $2)",
	"read16":  "$2 := c.read16($1)",
	"load":    "value := c.read(at)",
	"push":    "c.push($1)",
	"pop":     "$1 := c.pop()",

	"join":         "$1 := uint16($2)<<8 | uint16($3)",
	"split":        "$2, $3 = uint8($1>>8), uint8($1)",
	"atHL":         "join(at, c.R[H], c.R[L])",
	"jumpRelative": "if $1 { fetch(by); pc += uint16(int8(by)); cycles += 5 } else { pc++ }",

	"inc":        "$1++; f = f&flagC | afterInc[$1]",
	"dec":        "$1--; f = f&flagC | afterDec[$1]",
	"keepingSZP": "f = f&(flagS|flagZ|flagPV) | a&copied | ($1)",
	"addHL": `atHL(); wide := uint32(at) + uint32($1); split(wide, c.R[H], c.R[L])
		f = f&(flagS|flagZ|flagPV) | uint8(wide>>16) | uint8((at^$1^uint16(wide))>>8)&flagH | c.R[H]&copied`,
}
