package megadrive

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// spriteScene has the sprite table at $A000 and empty planes. Tiles 1 to 4 are red, and tile 5 is red only in its left half.
const spriteScene = `set 2,$30 | set 4,7 | set 5,$50 | set 13,$24 | command CRAM,2 | put $E
	command VRAM,32 | rept 64 | put $1111 | endr | rept 8 | put $1111,0 | endr | command VRAM,$A000 | `

type testSprite struct{ x, y, cells, attributes int }

// spriteTable returns code that writes a list of sprites, each one cell high.
func spriteTable(sprites ...testSprite) string {
	var code strings.Builder
	for n, s := range sprites {
		fmt.Fprintf(&code, "put %d,%d,%d,%d | ", s.y+128, (s.cells-1)<<10|(n+1)%len(sprites), s.attributes, s.x+128)
	}
	return code.String()
}

func spritesInARow(count, cells, step int) (sprites []testSprite) {
	for n := range count {
		sprites = append(sprites, testSprite{n * step, 50, cells, 1})
	}
	return sprites
}

func TestSpriteFlags(t *testing.T) {
	const afterFrame, flipped = "stop #$2000 | status $60", 0x805
	touching := spriteTable(testSprite{10, 50, 1, 1}, testSprite{17, 57, 1, 1})
	for name, c := range map[string]struct{ code, want string }{
		"side by side":                  {spriteTable(spritesInARow(2, 1, 8)...) + afterFrame, "0000"},
		"one pixel in common":           {touching + afterFrame, "0020"},
		"a read clears the flag":        {touching + afterFrame + " | status $60", "0020 0000"},
		"it stays until then":           {touching + "stop #$2000 | command VRAM,$A000 | put 0 | " + afterFrame, "0020"},
		"it rises on its line":          {touching + "line 56 | status $60 | line 57 | status $60 | line 58 | status $60", "0000 0020 0000"},
		"not while the display is off":  {touching + "set 1,$34 | " + afterFrame, "0000"},
		"tiles count as they were then": {touching + "line 60 | command VRAM,32 | rept 16 | put 0 | endr | " + afterFrame + " | " + afterFrame, "0020 0000"},
		"clear pixels do not collide":   {spriteTable(testSprite{10, 50, 1, 5}, testSprite{10, 50, 1, flipped}) + afterFrame, "0000"},
		"nor those off the picture":     {spriteTable(testSprite{-4, 50, 1, 5}, testSprite{-4, 50, 1, 1}, testSprite{256, 50, 1, 1}, testSprite{249, 50, 1, 1}) + afterFrame, "0000"},
		"nor masked ones":               {spriteTable(testSprite{10, 50, 1, 1}, testSprite{-128, 50, 1, 1}, testSprite{10, 50, 1, 1}) + afterFrame, "0000"},
		"16 sprites fit":                {spriteTable(spritesInARow(16, 1, 8)...) + afterFrame, "0000"},
		"17 do not":                     {spriteTable(spritesInARow(17, 1, 8)...) + afterFrame, "0040"},
		"unless there are 40 columns":   {spriteTable(spritesInARow(20, 1, 8)...) + "set 12,$81 | " + afterFrame, "0000"},
		"256 pixels fit":                {spriteTable(spritesInARow(8, 4, 32)...) + afterFrame, "0000"},
		"what is left out hits nothing": {spriteTable(append(spritesInARow(8, 4, 32), testSprite{0, 50, 1, 1})...) + afterFrame, "0040"},
		"a loop waits for a collision":  {touching + "until 5,beq | move.b 8(a0),d0 | move.w d0,(a2)+", "0039"},
		"or for the blank":              {touching + "line 0 | .w: move.w (a1),d0 | btst #3,d0 | beq.s .w | and.w #$60,d0 | move.w d0,(a2)+", "0000"},
		"or for one outside HBlank": {
			touching + ".w: moveq #$24,d0 | and.w (a1),d0 | cmp.w #$20,d0 | bne.s .w | move.b 8(a0),d0 | move.w d0,(a2)+", "0039"},
	} {
		console, got := videoResults(t, spriteScene+c.code, Options{}, 4)
		if got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
		watched := consoleRunning(t, videoMacros+" "+spriteScene+c.code, Options{})
		withoutShortcuts(watched)
		for range 4 {
			watched.RunFrame()
			watched.Picture()
			watched.Peek(0xC00005)
		}
		if !reflect.DeepEqual(console.Save(), watched.Save()) {
			t.Errorf("%s: the state differs without shortcuts, and with pictures", name)
		}
	}
}

// TestStatusLoopsRunTheSameWithAndWithoutSkipping waits for random mixtures of the status bits that change during the picture,
// and logs what it last read, and when.
func TestStatusLoopsRunTheSameWithAndWithoutSkipping(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 12))
	sprites := append(spritesInARow(17, 1, 8), testSprite{9, 54, 1, 1}, testSprite{9, 150, 1, 1}, testSprite{9, 150, 1, 1}, testSprite{0, 216, 1, 1}, testSprite{0, 216, 1, 1})
	for range 20 {
		code := spriteScene + spriteTable(sprites...) + "moveq #99,d5 | Again: nop"
		for n := range 6 {
			mask := random.IntN(0x80)&0x64 | 8
			code += fmt.Sprintf(` | .w%d: move.w (a1),d0 | dcb.w %d,$4E71 | moveq #%d,d1 | and.w d0,d1 | cmp.w #%d,d1 | %s .w%[1]d
				move.w d0,(a2)+ | move.w 8(a0),(a2)+`, n, random.IntN(5), mask, mask&random.IntN(0x80)&^(n%2*0x60), []string{"bne.s", "beq.s"}[random.IntN(2)])
		}
		code += " | dbf d5,Again"
		skipping, _ := videoResults(t, code, Options{}, 0)
		plain, _ := videoResults(t, code, Options{}, 0)
		withoutShortcuts(plain)
		for range 6 {
			skipping.RunFrame()
			plain.RunFrame()
			if !reflect.DeepEqual(skipping.Save(), plain.Save()) {
				t.Fatalf("frame %d differs: %s", plain.Frame, code)
			}
		}
	}
}

func TestTheSpriteCache(t *testing.T) {
	// The table at $A000 has a sprite at (16, 50), and the one at $B000 has one at (32, 100).
	tables := spriteScene + spriteTable(testSprite{16, 50, 1, 1}) + "command VRAM,$B000 | " + spriteTable(testSprite{32, 100, 1, 1})
	for name, c := range map[string]struct {
		code string
		x, y int
	}{
		"the first table":           {"nop", 16, 50},
		"moving it keeps Y":         {"set 5,$58", 32, 50},
		"until that is written":     {"set 5,$58 | command VRAM,$B000 | put 228", 32, 100},
		"or transferred":            {"set 5,$58 | move.l #200<<16,$FF8000 | length 1 | source $FF8000 | command VRAM+DMA,$B000", 32, 72},
		"or copied":                 {"set 5,$58 | set 15,1 | length 2 | source $B000*2&$1FFFF | set 23,$C0 | command COPY,$B000", 32, 100},
		"a change shows from there": {"stop #$2000 | line 60 | command VRAM,$A000 | put 128+55", 16, 50},
	} {
		console, _ := videoResults(t, tables+c.code, Options{}, 2)
		if rows := redRows(console.Picture(), c.x); len(rows) < 8 || !slices.Equal(rows[:2], []int{c.y, c.y + 1}) {
			t.Errorf("%s: column %d is red in rows %v, want from %d on", name, c.x, rows, c.y)
		}
	}
}

func TestAStateWithoutTheSpriteCacheGetsItFromTheTable(t *testing.T) {
	console, _ := videoResults(t, spriteScene+spriteTable(testSprite{16, 50, 1, 1}, testSprite{20, 54, 1, 1}), Options{}, 2)
	want, state := console.Picture(), console.Save()
	const withoutCache = 0x10120 // the length of the chip's memory in such a file
	clear(state.VDP.Memory[withoutCache:])
	state.VDP.HasCache = false
	console.Load(state)
	if !reflect.DeepEqual(console.Picture(), want) {
		t.Error("the sprites are gone")
	}
}
