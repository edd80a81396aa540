package megadrive

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"romgraft/internal/base/fuzztest"
	"romgraft/internal/base/testenv"
	"romgraft/internal/emu/megadrive/vdp"
)

func TestInterlacedFields(t *testing.T) {
	const oddFlag = "rept 4 | stop #$2000 | status $10 | endr"
	for name, c := range map[string]struct{ code, want string }{
		"no odd field without interlace": {oddFlag, "0000 0000 0000 0000"},
		"fields alternate":               {"set 12,2 | " + oddFlag, "0010 0000 0010 0000"},
		"until interlace is turned off":  {"set 12,6 | stop #$2000 | set 12,0 | status $10 | stop #$2000 | status $10", "0010 0000"},
		"mode 1 hides the counter's lowest bit": {
			"set 12,2 | line 10 | .w: move.b 8(a0),d0 | cmp.b #10,d0 | beq.s .w | move.w d0,(a2)+", "000C"},
		// Line 224 is row $1C0, and the counter shows bit 8 in place of bit 0.
		"mode 2 counts rows": {"set 12,6 | stop #$2000 | move.b 8(a0),d0 | move.w d0,(a2)+", "00C1"},
	} {
		if _, got := videoResults(t, c.code, Options{}, 5); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
	for region, want := range map[Region]int64{America: 525, Europe: 625} {
		console, _ := videoResults(t, "set 12,6", Options{Region: region}, 1)
		start := console.vdp.LineStart
		console.RunFrame()
		console.RunFrame()
		if got := (console.vdp.LineStart - start) / vdp.LineClocks; got != want {
			t.Errorf("%s: two fields have %d lines, want %d", region, got, want)
		}
	}
}

// redRows returns the rows in which a column of a picture is red.
func redRows(picture image.Image, x int) (rows []int) {
	for y := range picture.Bounds().Dy() {
		if red, _, _, _ := picture.At(x, y).RGBA(); red != 0 {
			rows = append(rows, y)
		}
	}
	return rows
}

func TestInterlaceMode2HasTwiceTheRows(t *testing.T) {
	// Tile 1 has 16 rows, of which only the fourth is red. Plane A has it in its third row of cells, scrolled up by one row, and
	// flipped beside that. A sprite of two cells has it second, from row 301 on.
	const scene = `set 2,$30 | set 4,7 | set 5,$50 | set 13,$24 | command CRAM,2 | put $E | command VRAM,64+12 | put $1111,$1111
		command VRAM,$C000+128 | put 1,$1001 | command VSRAM,0 | put 1 | command VRAM,$A000 | put 256+301,$100,0,128+16 | `
	for _, c := range []struct {
		mode    string
		options Options
		size    image.Point
	}{{"set 12,6", Options{}, image.Pt(256, 448)}, {"set 12,$87 | set 1,$7C", Options{Region: Europe}, image.Pt(320, 480)}} {
		for frames := 2; frames <= 3; frames++ { // Either field gives the whole picture.
			console, _ := videoResults(t, scene+c.mode, c.options, frames)
			picture := console.Picture()
			for x, want := range map[int]int{0: 32 + 3 - 1, 8: 32 + 12 - 1, 16: 301 + 16 + 3} {
				if rows := redRows(picture, x); len(rows) != 1 || rows[0] != want || picture.Bounds().Size() != c.size {
					t.Errorf("%s: column %d is red in rows %v of %v, want %d", c.mode, x, rows, picture.Bounds(), want)
				}
			}
		}
	}
	// A window of 20 cells covers 320 rows, and hides the plane.
	console, _ := videoResults(t, scene+"set 12,6 | set 3,$2C | set 18,20 | command VRAM,$B000+19*64 | put 1,0 | command VRAM,$B000+20*64 | put 1", Options{}, 2)
	if rows := redRows(console.Picture(), 0); len(rows) != 1 || rows[0] != 19*16+3 {
		t.Errorf("the window is red in rows %v", rows)
	}
	if console, _ := videoResults(t, "set 12,2", Options{}, 2); console.Picture().Bounds().Dy() != 224 {
		t.Error("mode 1 shows the same rows in both fields, and has to have 224")
	}
}

// noisyScene fills VRAM, the colours and the scroll values with noise, and shows that with 20 sprites.
// It has no window, which MAME cuts to half its height in this mode.
const noisyScene = `set 12,$87 | set 0,4 | set 2,$30 | set 4,7 | set 5,$50 | set 13,$24 | set 11,3 | set 16,1
noise	macro	; words
	move.w #\1-1,d1
.n\@:	mulu #25173,d0
	add.w #13849,d0
	move.w d0,d2
	ror.w #7,d2
	move.w d2,(a0)
	dbf d1,.n\@
	endm
	set 1,$34 | command VRAM,0 | noise $8000 | command CRAM,0 | noise 64 | command VSRAM,0 | noise 40 | command VRAM,$A000
n = 0
	rept 20
n = n+1
	put 240+n*23,(n&15)<<8|(n%20),n*$0D37&$FBFF,110+n*15
	endr
	set 1,$74`

func TestInterlaceMode2LooksAsInMAME(t *testing.T) {
	mame, dir := testenv.Peer(t, "mame"), t.TempDir()
	console, _ := videoResults(t, noisyScene, Options{}, 40)
	rom := filepath.Join(dir, "scene.bin")
	if err := os.WriteFile(rom, console.cart.ROM()[:0x10000], 0o600); err != nil {
		t.Fatal(err)
	}
	fuzztest.Must(testenv.RunMAME(t.Context(), mame, rom, `for f = 1, 40 do emu.frameadvance() end client.screenshot("scene.png")`, dir, false))
	ours, theirs := console.Picture(), fuzztest.Must(png.Decode(bytes.NewReader(fuzztest.Must(os.ReadFile(filepath.Join(dir, "scene.png"))))))
	if ours.Bounds() != theirs.Bounds() {
		t.Fatalf("the picture is %v, and MAME's %v", ours.Bounds(), theirs.Bounds())
	}
	different := 0
	for i := range 320 * 448 {
		if ours.At(i%320, i/320) != color.RGBAModel.Convert(theirs.At(i%320, i/320)) {
			different++
		}
	}
	if different != 0 {
		t.Errorf("%d pixels differ", different)
	}
}
