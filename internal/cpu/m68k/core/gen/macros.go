package main

import "romgraft/internal/cpu/macro"

// macros are the steps of arithmetic that many instructions share. They cannot be functions, since the compiler inlines almost
// nothing into a function as long as the decoded loop.
var macros = macro.Set{
	// Operands are moved up by a width, so that one piece of flag arithmetic serves all three sizes.
	// logic is for a value that was moved or made by logic.
	"logic": "c.n, c.z, c.v, c.c = uint32(int32($2<<$1)>>$1), uint32(int32($2<<$1)>>$1), 0, 0",
	"add": `a, b := $2<<$1, $3<<$1; wide := uint64(b) + uint64(a); r := uint32(wide)
		c.n, c.z, c.v, c.c, c.x = r, r, (a^r)&(b^r), uint32(wide>>32), uint32(wide>>32)`,
	"cmp": `a, b := $2<<$1, $3<<$1; wide := uint64(b) - uint64(a); r := uint32(wide)
		c.n, c.z, c.v, c.c = r, r, (a^b)&(b^r), uint32(wide>>63)`,
	"sub": "cmp($1, $2, $3); c.x = uint32(wide >> 63)",
	// A shift by n places leaves its result in r. One by 0 places leaves X alone, and so does any rotation.
	"shiftLeft":  "n := uint32(src) & 63; wide := uint64(dst<<$1) << n; r, carry := uint32(wide)>>$1, uint32(wide>>32)&1; shifted($1)",
	"shiftRight": "n := uint32(src) & 63; wide >>= n; r, carry := uint32(wide>>1), uint32(wide)&1; shifted($1)",
	"shifted":    "cycles += 2 * int64(n); c.n, c.z, c.v, c.c = r<<$1, r<<$1, 0, carry; if n != 0 { c.x = carry }",
	// repeat fills 32 bits with copies of the value, so that rotating the long rotates the value.
	"repeat":  "const ones = 0xFFFFFFFF >> $1; all := dst & ones * (0xFFFFFFFF / ones)",
	"rotated": "n := uint32(src) & 63; cycles += 2 * int64(n); logic($1, r); if n != 0 { c.c = $2 }",
	// A bit's number is taken modulo the width. Changing a register's upper word takes longer.
	"testBit":   "bit := uint32(1) << (src & (31 - $1)); c.z = dst & bit",
	"changeBit": "testBit($1); if bit > 0xFFFF { cycles += 2 }",
}
