package listing_test

import (
	"encoding/binary"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"romgraft/internal/base/notation"
	"romgraft/internal/base/testenv"
	"romgraft/internal/cpu/asm"
	"romgraft/internal/cpu/flow"
	"romgraft/internal/cpu/r5900/mips"
	"romgraft/internal/format/elf"
	"romgraft/internal/image"
	"romgraft/internal/image/listing"
	"romgraft/internal/image/platforms"
)

const base = 0x100000

// source lists an image, and checks that the text gives its bytes back without a warning.
func source(t *testing.T, img *image.Image, names map[uint32]string, entries ...uint32) string {
	t.Helper()
	space, err := img.Space("")
	if err != nil {
		t.Fatal(err)
	}
	platformSeeds := space.AddSeeds
	space.AddSeeds = func(space *image.Space, program *flow.Program) {
		platformSeeds(space, program)
		for _, address := range entries {
			program.Entries = append(program.Entries, flow.Seed{Address: address})
		}
	}
	text, err := listing.New(img.Platform, space, names).Source("a\n nop")
	if err != nil {
		t.Fatal(err)
	}
	program, err := asm.Assemble("listing.s", text, asm.Options{CPU: space.CPU.Syntax()}, 0)
	if err != nil || string(program.Bytes) != string(space.Data) || len(program.Warnings) > 0 {
		t.Fatalf("the listing gives other bytes, or messages: %v %v", err, program.Warnings)
	}
	return string(text)
}

func executable(t *testing.T, memory []byte, codeSize int) *image.Image {
	t.Helper()
	sections := []elf.Section{
		{Name: ".text", Range: notation.Span(base, codeSize), Code: true},
		{Name: ".data\n nop", Range: notation.Span(base+uint32(codeSize), len(memory)-codeSize)},
		{Name: ".bss", Range: notation.Span(base+uint32(len(memory)), 0x20000), Zeros: true},
	}
	img, err := platforms.FromDisc("game.elf", elf.Build(base, memory, sections))
	if err != nil {
		t.Fatal(err)
	}
	return img
}

// listAsCode lists bytes on both platforms, with entries all over them, so that the map takes much of them for code.
func listAsCode(t *testing.T, data []byte) {
	t.Helper()
	data = append(make([]byte, 4), data...)
	var inROM, inExecutable []uint32
	for offset := uint32(0); int(offset) < len(data); offset += 12 {
		inROM, inExecutable = append(inROM, offset), append(inExecutable, base+offset)
	}
	rom, program := platforms.FromROM("game.bin", data), executable(t, data, len(data)/4*4)
	checkPages(t, rom, []byte(source(t, rom, nil, inROM...)))
	checkPages(t, program, []byte(source(t, program, nil, inExecutable...)))
}

func FuzzAnyBytesComeBack(f *testing.F) {
	f.Add([]byte("\"quoted\\\" /* text */ ; # :: \\#x 'it' \n\x00"))
	f.Fuzz(listAsCode)
}

func TestRandomBytesComeBack(t *testing.T) {
	for seed := range byte(4) {
		data := make([]byte, 40_000+int(seed))
		_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
		for at := 0; seed%2 == 1 && at+4 < len(data); at += 10 { // Addresses of the file itself make labels everywhere.
			binary.BigEndian.PutUint32(data[at:], binary.BigEndian.Uint32(data[at:])%uint32(len(data)))
		}
		listAsCode(t, data)
	}
}

func TestFreeGamesComeBack(t *testing.T) {
	for _, game := range []testenv.Game{testenv.ProjectMD, testenv.Miniplanets, testenv.Platformer, testenv.PadTest} {
		rom, err := os.ReadFile(game.Path(t))
		if err != nil {
			t.Fatal(err)
		}
		source(t, platforms.FromROM(filepath.Base(game.Name), rom), nil)
	}
}

const program = `
Start:	la    gp,Small+0x7FF0
	jal   Work
	nop
	b     Start
	nop
Work:	lui   a0,%hi(Message)
	addiu a0,a0,%lo(Message)
	lui   v0,%hi(0x118004)
	lw    v1,%lo(0x118004)(v0)
	lui   v0,0x1000
	ori   v0,v0,0xE010
	sw    v1,0(v0)
	lw    v1,-0x7FF0(gp)
Loop:	bnez  v1,Loop
	addiu v1,v1,-1
	jr    ra
	nop
	.balign 0x100
Message: .asciiz "He said \"go\" /* now */ \\ # twice\n"
	.balign 0x100
Small:	.word 7
`

func TestAnExecutableReadsAsItWasWritten(t *testing.T) {
	p, err := asm.Assemble("t.s", []byte(program), asm.Options{CPU: mips.Syntax{}, Origin: base}, 0)
	if err != nil {
		t.Fatal(err)
	}
	text := source(t, executable(t, p.Bytes, 0x100), nil)
	for _, want := range []string{
		`.word +0x00100000 +; 000018 entry point`, `.phase +0x100000`, `; Section .data\\n nop`,
		`lui +a0,%hi\(text_100100\)`, `addiu +a0,a0,%lo\(text_100100\) +; 10001C "He said`,
		`ram_118004 +equ +0x118004`, `lui +v0,%hi\(ram_118004\)`, `lw +v1,%lo\(ram_118004\)\(v0\)`,
		`lui +v0,\(D_STAT\)>>16`, `ori +v0,v0,%lo\(D_STAT\)`, `lw +v1,%gp_rel\(data_100200\)\(gp\)`,
		regexp.QuoteMeta(`.ascii  "He said \"go\" /* now */ \\ # twice\n",0`),
	} {
		if !regexp.MustCompile(want).MatchString(text) {
			t.Errorf("want %s", want)
		}
	}
	if t.Failed() {
		t.Log(text)
	}
}

func TestAnyNameBecomesALabelOfItsOwn(t *testing.T) {
	names := []string{"sp", "a0", "At", "_gp", "nop", "equ", "x.w", "A::f", "A_f", "~A", "9", "é", "two\n fail", "data_100003", "__RS", "hi"}
	inROM, inExecutable := map[uint32]string{}, map[uint32]string{}
	for i, name := range names {
		inROM[0x300+uint32(i)], inROM[0xFF0000+uint32(i)] = name, name
		inExecutable[base+0x10+uint32(i)], inExecutable[base+0x1000+uint32(i)] = name, name
	}
	const jrRA = 0x03E00008
	memory := append(binary.LittleEndian.AppendUint32(nil, jrRA), make([]byte, 0xFC)...)
	for _, text := range []string{
		source(t, platforms.FromROM("game.bin", make([]byte, 0x400)), inROM), source(t, executable(t, memory, 8), inExecutable),
	} {
		if labels := strings.Count(text, ":\n"); labels < len(names) || !strings.Contains(text, "\ndestroy_A:") {
			t.Errorf("%d labels for %d names:\n%s", labels, len(names), text)
		}
	}
}
