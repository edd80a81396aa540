package vdp

import (
	"math/rand/v2"
	"testing"
)

// randomScene returns a chip with thinly drawn tiles, and sprites that gather in a part of the picture.
func randomScene(random *rand.Rand) *VDP {
	v := New(false, nil)
	write := func(control ...uint16) {
		for _, word := range control {
			v.WriteControl(0, word)
		}
	}
	write(0x8144, 0x8F02, 0x8578, 0x8C00|[]uint16{0, 0x81, 0x06, 0x87}[random.IntN(4)])
	for range 1 << random.IntN(13) {
		v.Memory[random.IntN(0x1000)] |= 1 << random.IntN(8)
	}
	write(0x7000, 3)
	count, across, down := 1+random.IntN(maxSprites), 1+random.IntN(400), 1+random.IntN(300)
	for n := range count {
		x := 90 + random.IntN(across)
		if random.IntN(60) == 0 {
			x = 0
		}
		y := (100 + random.IntN(down)) * v.TileHeight() / 8
		for _, word := range []int{y, random.IntN(16)<<8 | (n+1)%count, random.IntN(4)<<11 | random.IntN(48), x} {
			v.WriteData(0, uint16(word))
		}
	}
	return v
}

// flagsByDrawing draws the sprites of this line one pixel at a time.
func flagsByDrawing(v *VDP) (flags uint16) {
	var list spriteList
	var onRow spriteRow
	row := v.row(v.Line, int(bit(v.Field == oddField, 0)))
	list.read(&v.State)
	list.onRow(row, &onRow)
	drawn := map[int]bool{}
	for _, s := range onRow.shown[:onRow.count] {
		for x := range int(s.width) {
			if to := int(s.x) + x; to >= 0 && to < list.width && v.spriteCell(&s, x&^7, row)<<(x&7*4)>>28 != 0 {
				flags |= bit(drawn[to], 5)
				drawn[to] = true
			}
		}
	}
	return flags | bit(onRow.overflow, 6)
}

func TestTheFlagsAreThoseOfDrawingEveryLine(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	seen := map[uint16]int{}
	for scene := range 300 {
		v, want, readEvery := randomScene(random), uint16(0), 1<<random.IntN(9)
		for now := int64(0); v.Frames < 2; now += LineClocks {
			if v.Advance(now); !v.Blanking {
				want |= flagsByDrawing(v)
			}
			if random.IntN(50) == 0 { // A tile or a sprite changes.
				v.WriteControl(now, []uint16{0x4000, 0x7000}[scene%2]|uint16(random.IntN(0x100)))
				v.WriteControl(now, uint16(scene%2*3))
				v.WriteData(now, uint16(random.IntN(0x200)))
			}
			if random.IntN(readEvery) == 0 {
				if got := v.ReadStatus(now) & (Collision | Overflow); got != want {
					t.Fatalf("scene %d, line %d: the flags are %#x, want %#x", scene, v.Line, got, want)
				}
				seen[want]++
				want = 0
			}
		}
	}
	if len(seen) != 4 {
		t.Errorf("the scenes gave only the flags %v", seen)
	}
}
