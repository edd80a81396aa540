package megadrive

import (
	"reflect"
	"slices"
	"testing"

	"romgraft/internal/cpu/m68k/core"
)

// z80Running returns 68000 code that starts the Z80 on some bytes. Its window shows the ROM's first 32 KiB.
func z80Running(program string) string {
	return "z80 | lea Driver(pc),a2 | lea $A00000,a3 | moveq #31,d0\nCopy: move.b (a2)+,(a3)+ | dbra d0,Copy" +
		" | move.w #0,$A11100 | bra.s *\nDriver: dc.b " + program + " | even"
}

func TestGuardSeesEveryUse(t *testing.T) {
	const dma = "move.l #$93109400,(a1) | move.l #$95F89607,(a1) | move.w #$9700,(a1) | move.l #$40000080,(a1)" // 16 words from $FF0
	for name, c := range map[string]struct {
		code    string
		changed uint32 // the byte in which the other ROM differs
		used    bool
	}{
		"nothing":               {"nop", 0x1000, false},
		"a byte":                {"move.b $1001,d0", 0x1001, true},
		"the byte beside it":    {"move.b $1000,d0", 0x1001, false},
		"the end of a long":     {"move.l $FFE,d0", 0x1001, true},
		"across pages":          {"move.l $FFFE,d0", 0x10001, true},
		"movem":                 {"movem.l $FF8,d0-d3", 0x1001, true},
		"relative to the PC":    {"move.w $1000(pc),d0", 0x1001, true},
		"in a waiting loop":     {"moveq #1,d0\nWait: cmp.w $1000,d0 | bne.s Wait", 0x1001, true},
		"a copying loop":        {"lea $F00,a2 | lea $FF0000,a3 | move.w #99,d0\nCopy: move.l (a2)+,(a3)+ | dbra d0,Copy", 0x1001, true},
		"a summing loop":        {"lea $F00,a2 | move.w #999,d0\nSum: add.w (a2)+,d1 | dbra d0,Sum", 0x1001, true},
		"a vector":              {"move #$2000,sr", 0x78, true},
		"an unused vector":      {"nop", 0x78, false},
		"an instruction":        {"jmp $1000 | org $1000 | moveq #2,d0", 0x1001, true},
		"its last operand":      {"jmp $FF8 | org $FF8 | move.l #1,$FF0000", 0x1001, true},
		"after a return":        {"jsr $FFE | bra.s * | org $FFE | rts", 0x1000, false},
		"a skipped instruction": {"jmp $FFE | org $FFE | bra.s *+4 | nop", 0x1000, false},
		"DMA":                   {dma, 0x1001, true},
		"beyond a DMA":          {dma, 0x1010, false},
		"the Z80":               {z80Running("$3A,$01,$90,$18,$FE"), 0x1001, true},
		"beside the Z80's read": {z80Running("$3A,$02,$90,$18,$FE"), 0x1001, false},
		// ld hl,$8F00; loop: ld a,(hl); ld ($4001),a; inc hl; jr loop
		"the Z80's samples": {z80Running("$21,$00,$8F,$7E,$32,$01,$40,$23,$18,$F9"), 0x1001, true},
		"the Z80's ldir":    {z80Running("$21,$00,$8F,$11,$00,$10,$01,$00,$02,$ED,$B0,$18,$FE"), 0x1001, true},
		"the Z80's code":    {z80Running("$C3,$00,$90") + " | org $1000 | dc.b $18,$FE", 0x1001, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			plain := consoleRunning(t, c.code, Options{})
			rom := slices.Clone(plain.cart.ROM())
			rom[c.changed] ^= 0x02
			guarded, used := New(plain.cart, Options{}), []bool{false, false}
			guarded.Guard([]*Cartridge{plain.cart, NewCartridge(rom)}, func(other int) { used[other] = true })
			// Breakpoints that come and go leave the guard in place.
			for address := uint32(0xFF8); address <= 0x1000; address += 2 {
				guarded.Break(OnExecute, address, func(Hit) {})()
				guarded.Break(OnRead, address, func(Hit) {})()
			}
			for range 3 {
				plain.RunFrame()
				guarded.RunFrame()
			}
			if used[0] || used[1] != c.used {
				t.Errorf("the same ROM and the changed one are reported as %v", used)
			}
			if !reflect.DeepEqual(plain.Save(), guarded.Save()) {
				t.Error("the guard changed the console's state")
			}
		})
	}
}

func TestGuardSeesWhatIsNoInstruction(t *testing.T) {
	small, large := make([]byte, core.PageSize), make([]byte, 5<<20)
	small[7], large[7] = 0x10, 0x10 // the first instruction's address
	changed := func(rom []byte, at, size int) []byte {
		rom = append(slices.Clone(rom), make([]byte, size-len(rom))...)
		rom[at] = 1
		return rom
	}
	for name, c := range map[string]struct {
		own, other []byte
		use        func(*Console)
	}{
		"a script's read":    {small, changed(small, 0x1001, len(small)), func(c *Console) { c.Read(0x1000, 2) }},
		"a mirror":           {small, changed(small, 0x1001, len(small)), func(c *Console) { c.Read(0x31001, 1) }},
		"a larger ROM":       {small, changed(small, 0x11001, 2*len(small)), func(c *Console) { c.Read(0x11001, 1) }},
		"a mirror in one":    {small, changed(small, 0x11001, 2*len(small)), func(c *Console) { c.Read(0x10007, 1) }},
		"the open bus":       {small, changed(small, 0x10, len(small)), func(c *Console) { c.Read(0xC00004, 2) }},
		"a bank that is new": {large, changed(large, 0x480000, len(large)), func(c *Console) { c.writeMapper(1, 9) }},
	} {
		console, used := New(NewCartridge(c.own), Options{}), false
		console.Guard([]*Cartridge{NewCartridge(c.other)}, func(int) { used = true })
		before := used
		if c.use(console); before || !used {
			t.Errorf("%s: reported before: %v, and after: %v", name, before, used)
		}
	}
}

func TestWiredLike(t *testing.T) {
	cartridge := func(size int, saveMemory string) *Cartridge {
		rom := make([]byte, size)
		copy(rom[0x1B0:], saveMemory)
		return NewCartridge(rom)
	}
	const battery, eeprom = "RA\xF8\x20\x00\x20\x00\x01\x00\x20\x3F\xFF", "RA\xE8\x40\x00\x20\x00\x01\x00\x20\x00\x01"
	for name, c := range map[string]struct {
		a, b *Cartridge
		want bool
	}{
		"a larger ROM":             {cartridge(1<<20, battery), cartridge(2<<20, battery), true},
		"battery RAM in one":       {cartridge(1<<20, battery), cartridge(1<<20, ""), false},
		"ROM under battery RAM":    {cartridge(1<<20, battery), cartridge(3<<20, battery), false},
		"banks in one":             {cartridge(4<<20, ""), cartridge(5<<20, ""), false},
		"an EEPROM in one":         {cartridge(1<<20, eeprom), cartridge(1<<20, ""), false},
		"ROM in an EEPROM's place": {cartridge(1<<20, eeprom), cartridge(3<<20, eeprom), false},
	} {
		if got := c.a.WiredLike(c.b); got != c.want {
			t.Errorf("%s: %v", name, got)
		}
	}
}
