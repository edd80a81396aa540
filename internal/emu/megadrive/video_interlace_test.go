package megadrive

import (
	"image"
	"testing"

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
	if console, _ := videoResults(t, "set 12,2", Options{}, 2); console.Picture().Bounds().Dy() != 224 {
		t.Error("mode 1 shows the same rows in both fields, and has to have 224")
	}
}
