package main

import "romgraft/internal/cpu/macro"

// micro is a kind of micro-operation. Its effect is Go, with macros and these names:
//
//	OP    its operands, a microOp
//	b     its block
//	f     the flags
//	left  the cycles from the block's start to the end of the run
//
// An effect may give up before it has changed anything. The plain interpreter then runs its instruction.
// One that ends with branch() can have a conditional jump, call or return attached to it.
type micro struct{ name, effect string }

var micros = []micro{
	// Bytes
	{"move", "*OP.to = *OP.from"},
	{"load", "read(); *OP.to = value"},
	{"poll", "var value uint8; if atChip() { status() } else { readBus(chip.Address) }; *OP.to = value"},
	{"store", "address(); write()"},
	{"storeAndInc", "join(at, OP.pair[0], OP.pair[1]); if at < RAMSize && c.isCode[at] == 0 { ram[at] = *OP.from; nextLow(at) } else { writeDevice(); incLow() }"},

	// Operations on one byte
	{"incLow", "incLow()"},
	{"lookUp", "lookUp(0, *OP.from, *OP.to); branch()"},
	{"lookUpWithCarry", "lookUp(f&flagC, *OP.from, *OP.to); branch()"},
	{"modify", "address(); if at >= RAMSize || c.isCode[at] != 0 { giveUp() }; lookUp(f&flagC, ram[at], ram[at]); branch()"},

	// Operations on two bytes
	{"add", "sum(*OP.with, 0); branch()"},
	// Clearing f lets the compiler drop the flags of the micro-operation before.
	{"addMemory", "f = 0; read(); sum(value, 0); branch()"},
	{"adc", "sum(*OP.with, f&flagC); branch()"},
	{"sub", "difference(0); c.R[A] = uint8(wide); branch()"},
	{"sbc", "difference(f&flagC); c.R[A] = uint8(wide); branch()"},
	{"and", "logic(&, flagH); branch()"},
	{"xor", "logic(^, 0); branch()"},
	{"or", "logic(|, 0); branch()"},
	{"compare", "difference(0); c.R[A] = uint8(x); f = f&^copied | uint8(y)&copied; branch()"},

	// Words
	{"moveWord", "join(word, *OP.with, *OP.from); setPair(word)"},
	{"storeWord", "at := uint(OP.word); needData(at); ram[at], ram[at+1] = OP.pair[1], OP.pair[0]"},
	{"stepWord", "address(); setPair(at)"},
	{"addWord", `join(x, OP.pair[0], OP.pair[1]); join(y, *OP.with, *OP.from); wide := uint32(x) + uint32(y); setPair(wide)
		f = f&(flagS|flagZ|flagPV) | uint8(wide>>16) | uint8((x^y^uint16(wide))>>8)&flagH | uint8(wide>>8)&copied`},
	{"swapWords", "bank(); r[D], r[E], r[H], r[L] = r[H], r[L], r[D], r[E]"},
	{"swapAF", "c.R[A], f, c.Shadow[A], c.Shadow[F] = c.Shadow[A], c.Shadow[F], c.R[A], f"},
	// This is ldi, as many times in a row as word says.
	{"copy", `bank(); join(from, r[H], r[L]); join(to, r[D], r[E]); join(count, r[B], r[C])
		size := uint(OP.word); if uint(to)+size > RAMSize { giveUp() }
		for _, isCode := range c.isCode[to:][:size] { if isCode != 0 { giveUp() } }
		var source []byte
		if uint(from)+size <= RAMSize { source = ram[from:][:size]
		} else if inWindow(from) && i+size <= uint(len(window)) { source = window[i:][:size]; reads := int64(size); waitForWindow(reads) } else { giveUp() }
		target := ram[to:][:size]; for i, value := range source { target[i] = value }
		from += OP.word; to += OP.word; count -= OP.word; split(from, r[H], r[L]); split(to, r[D], r[E]); split(count, r[B], r[C])
		f &= flagS | flagZ | flagC; if count != 0 { f |= flagPV }; branch()`},

	// The stack
	{"push", "join(word, OP.pair[0], OP.pair[1]); pushWord(word)"},
	{"pushAF", "join(word, c.R[A], f); pushWord(word)"},
	{"call", "word := OP.word; pushWord(word); caller = OP.target"},
	{"pop", "popWord(); setPair(word)"},
	{"popAF", "popWord(); split(word, c.R[A], f)"},
	{"setSP", "join(word, *OP.with, *OP.from); c.SP = word"},

	// Control
	{"branch", "branch()"},
	{"interrupts", "if c.asked { giveUp() }; c.IFF1 = OP.word != 0; c.IFF2 = c.IFF1"},
	{"setRefresh", "c.Refresh = c.R[A] & 0x80; fetches = int64(c.R[A]) - int64(OP.word)"},
	{"djnz", "*OP.to--; if *OP.to == 0 { exit = &OP; goto taken }"},
	// This stands before the rest of a loop that only counts down to zero, and skips all but the last turn that fits in the run.
	{"hurry", `turns := int64(*OP.to - 1); if room := left - b.reach - 1; turns*b.cycles > room { turns = room / b.cycles }
		*OP.to -= uint8(turns); left -= turns * b.cycles; fetches += turns * b.fetches`},
}

// patterns says which sequences of micro-operations get a case of their own, and so cost one indirect jump. A pattern stands for
// every way to pick one name from each of its parts. Each micro-operation also has a case alone.
var patterns = [][]string{
	{common + tests, common + tests},
	{common, "branch call interrupts djnz storeWord modify"},
	{"call interrupts pop storeWord", "move load store lookUp branch"},
	{"setRefresh", "setRefresh load"},
	// A value is fetched and tested, as in a loop that waits.
	{"poll", bitTests},
	{"call lookUp", "poll", bitTests},
	{"poll", "lookUp", "lookUp call"},
	{"lookUp", "poll", "lookUp", "poll"},
	// A counter in RAM goes up or down.
	{"moveWord", "stepWord", "storeWord"},
	{"lookUp sub", "lookUp", "store"},
	// A loop works through a buffer.
	{"storeAndInc incLow pop load store", "addMemory"},
	{"storeAndInc", "pop", "addMemory"},
	{"load", "addMemory add", "add storeAndInc"},
	{"load", "addMemory", "add", "storeAndInc"},
	{"incLow", "load", "addMemory", "add"},
	{"load", "incLow stepWord", "lookUp store"},
	{"load", "incLow stepWord", "lookUp store", "store"},
	// A chip's register is selected and set.
	{"move", "store", "store"},
	{"store", "store", "lookUp incLow load"},
	// A loop only waits.
	{"hurry", "djnz lookUp"},
}

const (
	common   = "move moveWord load store storeAndInc lookUp incLow stepWord add "
	tests    = "sub and or compare"
	bitTests = "lookUp lookUpWithCarry and"
)

var microMacros = macro.Set{
	"giveUp":  "stop = OP.start; goto leave",
	"branch":  "if f&OP.mask == OP.want { exit = &OP; goto taken }",
	"join":    "$1 := uint16($2)<<8 | uint16($3)",
	"split":   "$2, $3 = uint8($1>>8), uint8($1)",
	"setPair": "pair := OP.pair; split($1, pair[0], pair[1])",
	"address": "join(at, OP.pair[0], OP.pair[1]); at += OP.word",
	"bank":    "r := &c.R; if OP.start.place >= otherBank { r = &c.Shadow }",

	// The whole pair is stored, because the host stalls when it reads a word of which one byte has just been written.
	"incLow":  "join(word, OP.pair[0], OP.pair[1]); nextLow(word)",
	"nextLow": "swapped := ($1<<8 | $1>>8) + 0x100; pair := OP.pair; split(swapped, pair[1], pair[0]); f = f&flagC | afterInc[swapped>>8]",

	"lookUp":     "entry := OP.table.entries[$1][$2]; f = f&OP.keep | uint8(entry); $3 = uint8(entry >> 8)",
	"sum":        "x, y := uint(*OP.from), uint($1); wide := x + y + uint($2); c.R[A], f = uint8(wide), signZero[uint8(wide)]|fromCarries[(x^y^wide)%512]",
	"difference": "x, y := uint(*OP.from), uint(*OP.with); wide := x - y - uint($1); f = signZero[uint8(wide)] | fromCarries[(x^y^wide)%512] | flagN",
	"logic":      "result := *OP.from $1 *OP.with; c.R[A], f = result, signZeroParity[result]|$2",

	// These read value from the address at, or write to it.
	"read": `var value uint8; address()
		if at < RAMSize { value = ram[at] } else if inWindow(at) { value = window[i]; waitForWindow(1)
		} else if atChip() && at == chip.Address { status() } else { readBus(at) }`,
	"readBus": "beforeBus(); value = c.read($1); afterBus()",
	// The busy flag is added without a branch, which the host could not predict.
	"status": `value, chip.ReadAt = chip.Status, now; if now >= chip.LaterAt { value = chip.LaterStatus }
		value |= chip.BusyFlag & uint8((now-chip.BusyUntil)>>63)`,
	"write": "if at < RAMSize && c.isCode[at] == 0 { ram[at] = *OP.from } else { writeDevice() }",
	"writeDevice": `if atChip() && at == chip.Address { *chip.Selected = uint16(*OP.from)
		} else if now < chip.Until && at == chip.Address+1 && *chip.Selected == chip.Plain {
			*chip.PlainValue, chip.WrittenAt, chip.BusyUntil = *OP.from, now, now+chip.BusyCycles
		} else if at >= c.ramEnd { beforeBus(); c.bus.Write(at, *OP.from); afterBus() } else { giveUp() }`,
	"atChip":        "chip, now := &c.Chip, c.until-left+int64(OP.end); now < chip.Until",
	"inWindow":      "window, i := c.Window.Bytes, uint($1)-WindowStart; i < uint(len(window))",
	"waitForWindow": "c.Window.Reads += $1; left -= $1 * c.Window.Wait",
	// The compiler would store the loop's variables in every turn if they had to outlive a call. So they are set aside by hand.
	"beforeBus": "aside[0].b, aside[0].f, aside[0].fetches, c.Cycles = b, f, fetches, now",
	"afterBus":  "b, f, fetches = aside[0].b, aside[0].f, aside[0].fetches; left = c.until - c.Cycles + int64(OP.end); next, caller = b.next, b",

	"needData": "if $1 >= RAMSize-1 || uint16(c.isCode[$1])|uint16(c.isCode[$1+1])<<8 != 0 { giveUp() }",
	"pushWord": "top := uint(c.SP - 2); needData(top); split($1, ram[top+1], ram[top]); c.SP = uint16(top)",
	"popWord": `var word uint16
		if top := uint(c.SP); top < RAMSize-1 { word = uint16(ram[top]) | uint16(ram[top+1])<<8
		} else if inWindow(top) && i+1 < uint(len(window)) { word = uint16(window[i]) | uint16(window[i+1])<<8; waitForWindow(2) } else { giveUp() }
		c.SP += 2`,
}
