package vram

import (
	"image"
	"image/color"
	"testing"

	"romgraft/internal/emu/megadrive/vdp"
)

const registers = 0x10100 // their place in vdp.State.Memory

// withSpriteCache returns a state whose sprite cache holds what its sprite table does.
func withSpriteCache(state *vdp.State) *vdp.State {
	chip := vdp.New(false, nil)
	chip.Load(state)
	return &chip.State
}

func pointsOf(sheet image.Image, c color.RGBA) (points []image.Point) {
	for y := range sheet.Bounds().Dy() {
		for x := leftWidth + 2*margin; x < sheet.Bounds().Dx(); x++ {
			if sheet.At(x, y) == c {
				points = append(points, image.Pt(x, y))
			}
		}
	}
	return points
}

func TestPlanesAndSpritesShowTheirTiles(t *testing.T) {
	var chip vdp.State
	copy(chip.Memory[registers+2:], []byte{0x30, 0, 0x07, 0x78}) // plane A at $C000, B at $E000, sprites at $F000
	chip.Contents(vdp.CRAM)[2*17+1] = 0x0E                       // Colour 1 of palette 1 is red,
	chip.Contents(vdp.CRAM)[2*33] = 0x0E                         // and that of palette 2 is blue.
	memory := chip.Contents(vdp.VRAM)
	memory[0x20] = 0x10                                     // Tile 1 has one pixel, at its top left.
	copy(memory[0xC002:], []byte{0x28, 1})                  // The second cell of plane A shows it mirrored, in palette 1.
	copy(memory[0xF000:], []byte{0, 0, 0x04, 0, 0x40, 0x0}) // Sprite 0 shows tiles 0 and 1 side by side, in palette 2.

	sheet, left := Draw(withSpriteCache(&chip)), leftWidth+3*margin
	if red := pointsOf(sheet, color.RGBA{R: 0xFF, A: 0xFF}); len(red) != 1 || red[0] != image.Pt(left+15, margin+textHeight) {
		t.Errorf("the plane's pixel is at %v", red)
	}
	if blue := pointsOf(sheet, color.RGBA{B: 0xFF, A: 0xFF}); len(blue) != 1 || blue[0].X != left+8 {
		t.Errorf("the sprite's pixel is at %v", blue)
	}
}

func TestTheLargestTablesFit(t *testing.T) {
	const mode4, planeSize, windowX = 12, 16, 17
	for _, size := range []byte{0x03, 0x30} {
		var chip vdp.State
		chip.Memory[registers+mode4], chip.Memory[registers+planeSize], chip.Memory[registers+windowX] = 0x87, size, 1
		for sprite := range 80 {
			chip.Memory[8*sprite+3] = byte(sprite + 1)
		}
		if bounds := Draw(withSpriteCache(&chip)).Bounds(); bounds.Dx() >= canvasWidth || bounds.Dy() >= canvasHeight {
			t.Errorf("size %02X: the sheet is cut off at %v", size, bounds)
		}
	}
}
