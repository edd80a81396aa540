package megadrive

import (
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"testing"

	"romgraft/internal/cpu/asm"
	"romgraft/internal/cpu/m68k/motorola"
)

// rig counts vertical interrupts in d6 and horizontal ones in d7. a0 and a1 are the video chip's ports.
const rig = `
	org 0
	dc.l $FFFE00,Start
	dcb.l 26,Start
	dc.l HBlank,0,VBlank
	org $1B0
	dc.b "RA",$F8,$20
	dc.l $200001,$203FFF
	org $200
VBlank:	addq.l #1,d6
	rte
HBlank:	addq.l #1,d7
	rte
z80	macro
	move.w #$100,$A11100
	move.w #$100,$A11200
	endm
pulse	macro
	move.b #\1,$A10003
	lsl.l #8,d0
	move.b $A10003,d0
	endm
Start:	lea $C00000,a0
	lea 4(a0),a1
	move.l #$81748F02,(a1)
	%s
	bra.s *
	org $2FFFFE
	dc.w $1234`

func consoleRunning(t testing.TB, code string, options Options) *Console {
	t.Helper()
	program, err := asm.Assemble("rig.s", fmt.Appendf(nil, rig, strings.ReplaceAll(code, " | ", "\n ")), asm.Options{CPU: motorola.Syntax{}}, 0)
	if err != nil {
		t.Fatal(err)
	}
	return New(NewCartridge(program.Bytes), options)
}

func TestHardware(t *testing.T) {
	const readPad = "move.b #$40,$A10003 | move.b #$40,$A10009 | pulse 0 | pulse $40 | pulse 0 | pulse $40 | pulse 0 | pulse $40 | pulse 0 | pulse $40"
	for name, c := range map[string]struct {
		code        string
		options     Options
		register    string
		least, most uint32 // after three frames
	}{
		"version, America": {"move.b $A10001,d0", Options{}, "D0", 0xA0, 0xA0},
		"version, Europe":  {"move.b $A10001,d0", Options{Region: Europe}, "D0", 0xE0, 0xE0},
		// Three frames have 384,017 cycles, or 458,768 in PAL; a turn takes 18.
		"NTSC speed":                 {".l: addq.l #1,d0 | bra.s .l", Options{}, "D0", 21325, 21335},
		"PAL speed":                  {".l: addq.l #1,d0 | bra.s .l", Options{Region: Europe}, "D0", 25478, 25488},
		"vertical interrupts":        {"move.w #$2000,sr", Options{}, "D6", 2, 2},
		"horizontal interrupts":      {"move.l #$8A078014,(a1) | move.w #$2000,sr", Options{}, "D7", 3 * 28, 3 * 28},
		"masked interrupts":          {"move.l #$8A078014,(a1) | move.w #$2400,sr", Options{}, "D7", 0, 0},
		"V counter in the interrupt": {"stop #$2000 | move.b 8(a0),d0", Options{}, "D0", 0xE0, 0xE0},
		"V counter's jump":           {".a: cmp.b #$EA,8(a0) | bne.s .a | .b: move.b 8(a0),d0 | cmp.b #$EA,d0 | beq.s .b", Options{}, "D0", 0xE5, 0xE5},
		"status":                     {"stop #$2000 | move.w (a1),d0 | and.w #$3FB,d0", Options{Region: Europe}, "D0", 0x209, 0x209},
		"DMA from ROM":               {"move.l #$93019400,(a1) | move.l #$95FF96FF,(a1) | move.w #$9717,(a1) | move.l #$40000080,(a1) | move.l #0,(a1) | move.w (a0),d0", Options{}, "D0", 0x1234, 0x1234},
		// 4096 bytes at 166 a line stall the 68000 for 24.7 of the blank's lines; the counter jumps back by 6 on the way.
		"DMA stalls":                {"move.l #$93009408,(a1) | move.l #$40000080,(a1) | move.b 8(a0),d0", Options{}, "D0", 0xF2, 0xF3},
		"DMA fill":                  {"move.l #$8F019780,(a1) | move.l #$93109400,(a1) | move.l #$40000080,(a1) | move.w #$AB00,(a0) | .w: btst #1,1(a1) | bne.s .w | move.l #$00080000,(a1) | move.w (a0),d0", Options{}, "D0", 0xABAB, 0xABAB},
		"DMA copy":                  {"move.l #$40000000,(a1) | move.w #$1357,(a0) | move.l #$8F0197C0,(a1) | move.l #$93029400,(a1) | move.l #$001000C0,(a1) | move.l #$00100000,(a1) | move.w (a0),d0", Options{}, "D0", 0x1357, 0x1357},
		"six buttons":               {readPad, Options{}, "D0", 0x207D2F7E, 0x207D2F7E},
		"three buttons":             {readPad, Options{ThreeButtons: true}, "D0", 0x227E227E, 0x227E227E},
		"battery RAM hides the ROM": {"move.b #1,$A130F1 | move.b #7,$200001 | move.w $2FFFFE,d0 | move.b $200001,d0", Options{}, "D0", 0xFF07, 0xFF07},
		"and gives it back":         {"move.b #1,$A130F1 | clr.b $A130F1 | move.w $2FFFFE,d0", Options{}, "D0", 0x1234, 0x1234},
		"battery RAM is protected":  {"move.b #3,$A130F1 | move.b #7,$200001 | move.b $200001,d0", Options{}, "D0", 0xFF, 0xFF},
		"tas does not write":        {"tas $FF0000 | move.b $FF0000,d0", Options{}, "D0", 0, 0},
		"no Z80 bus while in reset": {"move.w #$100,$A11100 | moveq #1,d0 | and.b $A11100,d0", Options{}, "D0", 1, 1},
		// The Z80 copies the ROM's last byte through its window: ld a,($FFFF); ld ($0100),a; halt.
		"Z80 and its window": {`z80 | lea $A00000,a2 | lea .c(pc),a3 | moveq #6,d1 | .l: move.b (a3)+,(a2)+ | dbf d1,.l
			moveq #$5F,d2 | moveq #8,d1 | .b: move.b d2,$A06000 | lsr.w #1,d2 | dbf d1,.b | clr.w $A11100 | stop #$2000
			z80 | move.b $A00100,d0 | bra.s * | .c: dc.b $3A,$FF,$FF,$32,0,1,$76,0`, Options{}, "D0", 0x34, 0x34},
		// Timer B at 200 runs out after 56 × 16 × 144 cycles, in turns of 38.
		"FM timer": {`z80 | move.b #$26,$A04000 | move.b #200,$A04001 | move.b #$27,$A04000 | move.b #$0A,$A04001
			.l: addq.l #1,d0 | btst #1,$A04000 | beq.s .l`, Options{}, "D0", 3390, 3397},
		"FM busy": {"z80 | move.b #0,$A04001 | move.b $A04000,d0", Options{}, "D0", 0x80, 0x80},
	} {
		console := consoleRunning(t, c.code, c.options)
		console.SetPad(1, Up|A|Y)
		for range 3 {
			console.RunFrame()
		}
		if got, _ := console.Register(c.register); got < c.least || got > c.most {
			t.Errorf("%s: %s is %#x, want %#x to %#x", name, c.register, got, c.least, c.most)
		}
	}
}

func TestCrashesAreTold(t *testing.T) {
	for code, want := range map[string]string{"tst.w 1": "address error on $000001", "illegal": "illegal instruction", "tst.b $900000": "locked up", "divu #0,d0": ""} {
		console := consoleRunning(t, code, Options{})
		console.RunFrame()
		if want == "" && console.Fault != "" || !strings.Contains(console.Fault, want) {
			t.Errorf("%s: %q", code, console.Fault)
		}
	}
}

func TestCodeInBatteryRAMIsNotCalledIllegal(t *testing.T) {
	rom := make([]byte, 0x200)
	copy(rom, "\x00\xFF\xFE\x00\x00\x20\x00\x00") // The program starts in battery RAM.
	copy(rom[0x1B0:], "RA\xE0\x20\x00\x20\x00\x00\x00\x20\xFF\xFF")
	console := New(NewCartridge(rom), Options{})
	console.RunFrame()
	if !strings.Contains(console.Fault, "battery RAM at $200000") {
		t.Errorf("the crash is %q", console.Fault)
	}
}

func TestThePictureShowsChangesMadeWhileItWasDrawn(t *testing.T) {
	console := consoleRunning(t, ".w: cmp.b #100,8(a0) | bne.s .w | move.l #$C0000000,(a1) | move.w #$00E,(a0)", Options{})
	console.RunFrame()
	picture := console.Picture()
	above, _, _, _ := picture.At(0, 100).RGBA()
	below, _, _, _ := picture.At(0, 101).RGBA()
	if above != 0 || below != 0xFFFF || picture.Bounds().Dx() != 256 {
		t.Errorf("red is %x, then %x, in %v", above, below, picture.Bounds())
	}
}

func TestBatteryRAMIsLoadedAndSavedPacked(t *testing.T) {
	console := consoleRunning(t, "move.b #1,$A130F1 | addq.b #1,$200003", Options{})
	if err := console.LoadBattery([]byte{7, 41}); err != nil {
		t.Fatal(err)
	}
	console.RunFrame()
	if ram := console.SaveBattery(); len(ram) != 0x2000 || ram[0] != 7 || ram[1] != 42 || ram[2] != 0xFF {
		t.Errorf("battery RAM has %d bytes, and starts with % X", len(ram), ram[:3])
	}
}

func TestOnlyBatteryRAMOfAFlashCartridgesSizeStartsWithZeros(t *testing.T) {
	for last, want := range map[string]uint8{"\x00\x38\xFF\xFF": 0xFF, "\x00\x39\xFF\xFF": 0, "\x00\x3F\xFF\xFF": 0} {
		rom := make([]byte, 0x200)
		copy(rom[0x1B0:], "RA\xE0\x20\x00\x38\x00\x00"+last)
		if got := New(NewCartridge(rom), Options{}).Peek(0x381234); got != want {
			t.Errorf("RAM up to $%X holds %#x, want %#x", last, got, want)
		}
	}
}

// TestAStateOfFormat1Opens holds the promise that stored states stay readable. Its file is never made again.
func TestAStateOfFormat1Opens(t *testing.T) {
	file, err := os.ReadFile("testdata/format1.state")
	if err != nil {
		t.Fatal(err)
	}
	state, err := DecodeState(file)
	if err != nil {
		t.Fatal(err)
	}
	const code = "move.w #$2000,sr | move.b #1,$A130F1 | .l: addq.b #1,$200001 | addq.l #1,$FF0000 | move.l #$40000000,(a1) | move.w d6,(a0) | bra.s .l"
	resumed, straight := consoleRunning(t, code, Options{}), consoleRunning(t, code, Options{})
	resumed.Load(state)
	resumed.RunFrame()
	for straight.Frame < 4 {
		straight.RunFrame()
	}
	if resumed.Frame != 4 || resumed.Fingerprint() != straight.Fingerprint() || resumed.vdp.Memory != straight.vdp.Memory {
		t.Error("the state does not go on as the console that it was saved from")
	}
}

// TestJunkCodeRunsTheSameWithAndWithoutSkipping lets random code loose on the hardware's ports.
func TestJunkCodeRunsTheSameWithAndWithoutSkipping(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 30 {
		var code strings.Builder
		code.WriteString("z80 | .l:")
		for range 40 {
			port := []string{"(a1)", "(a1)", "(a1)", "(a0)", "$A11100", "$A11200", "$A130F0", "$A10008", "$A06000", fmt.Sprint(0xA00000 + 2*random.IntN(16))}[random.IntN(10)]
			value := []int{random.IntN(0x10000), 0x8000 + random.IntN(0x1800), 0x0100, 0x0080}[random.IntN(4)]
			fmt.Fprintf(&code, " | move.w #%d,%s", value, port)
			if random.IntN(20) == 0 {
				fmt.Fprintf(&code, " | move.w #$2000,sr | move.w (a1),d0 | btst #%d,d0 | %s *-6", random.IntN(10), []string{"beq.s", "bne.s"}[random.IntN(2)])
			}
		}
		code.WriteString(" | bra .l")
		skipping, plain := consoleRunning(t, code.String(), Options{}), consoleRunning(t, code.String(), Options{})
		withoutShortcuts(plain)
		for range 6 {
			skipping.RunFrame()
			plain.RunFrame()
		}
		if a, b := skipping.Save(), plain.Save(); !reflect.DeepEqual(a, b) || !a.valid() || skipping.Picture().Bounds().Empty() {
			t.Fatalf("%s:\n%+v\n%+v", code.String(), a.CPU, b.CPU)
		}
	}
}
