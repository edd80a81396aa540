// Package vram draws what the video chip's memories hold, as one labelled sheet: palettes, tiles, planes and sprites.
package vram

import (
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/draw"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"romgraft/internal/emu/megadrive/vdp"
)

// The sheet's measures, in pixels.
const (
	margin     = 12
	textHeight = 15
	tileWidth  = 8
	rulerWidth = 40  // for the addresses beside the tiles
	leftWidth  = 552 // of the column with the palettes and tiles
	// The sheet is drawn on a canvas that holds the largest planes, and is then cut to size.
	canvasWidth, canvasHeight = 1700, 5800
)

// cell is a word of a plane or a sprite, which names a tile and says how to show it.
type cell uint16

const tileMask, flipX, flipY cell = 0x07FF, 0x0800, 0x1000

func (c cell) palette() int { return int(c >> 13 & 3) }

type sheet struct {
	*image.RGBA
	used       image.Rectangle
	chip       *vdp.State
	vram       []byte
	tileHeight int
	paletteOf  map[int]int // by a tile's address, the palette of the last cell that showed it
}

// Draw returns the sheet. The palettes and tiles are on the left, and the planes and sprites on the right.
func Draw(chip *vdp.State) image.Image {
	s := &sheet{
		RGBA: image.NewRGBA(image.Rect(0, 0, canvasWidth, canvasHeight)),
		chip: chip, vram: chip.Contents(vdp.VRAM), tileHeight: chip.TileHeight(), paletteOf: map[int]int{},
	}
	draw.Draw(s.RGBA, s.Rect, image.NewUniform(color.RGBA{0x38, 0x3C, 0x48, 0xFF}), image.Point{}, draw.Src)
	tables, _ := chip.Tables() // They count even while the display is off.
	at := image.Pt(leftWidth+3*margin, margin)
	for i, plane := range tables.Planes {
		at.Y = s.plane(at, [...]string{"Plane A", "Plane B", "Window"}[i], plane) + margin
	}
	s.sprites(at, tables)
	at = image.Pt(margin, margin)
	at.Y = s.palettes(at) + margin
	s.tiles(at) // These come last, since the planes and sprites decide their colours.
	return s.SubImage(image.Rectangle{Max: s.used.Max.Add(image.Pt(margin, margin))})
}

// write puts a line of text with its top left corner at a point, and returns the point below it.
func (s *sheet) write(at image.Point, format string, args ...any) image.Point {
	pen := font.Drawer{Dst: s.RGBA, Src: image.White, Face: basicfont.Face7x13, Dot: fixed.P(at.X, at.Y+basicfont.Face7x13.Ascent)}
	pen.DrawString(fmt.Sprintf(format, args...))
	s.used = s.used.Union(image.Rect(at.X, at.Y, pen.Dot.X.Ceil(), at.Y+textHeight))
	return at.Add(image.Pt(0, textHeight))
}

func (s *sheet) fill(at image.Point, width, height int, c color.RGBA) {
	box := image.Rect(at.X, at.Y, at.X+width, at.Y+height)
	s.used = s.used.Union(box)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			s.SetRGBA(x, y, c)
		}
	}
}

func (s *sheet) word(address int) uint16 { return binary.BigEndian.Uint16(s.vram[address&0xFFFE:]) }

func (s *sheet) addressOf(c cell) int { return int(c&tileMask) * s.tileHeight * tileWidth / 2 & 0xFFFF }

// tile draws a cell's tile, in a palette or else in greys. Colour 0 is transparent on the console, and is a dark check here.
func (s *sheet) tile(at image.Point, c cell, scale int) {
	address := s.addressOf(c)
	palette, hasPalette := s.paletteOf[address]
	for i := range tileWidth * s.tileHeight {
		x, y, number := i%tileWidth, i/tileWidth, s.vram[address+i/2]>>(4-i&1*4)&0x0F
		if c&flipX != 0 {
			x = tileWidth - 1 - x
		}
		if c&flipY != 0 {
			y = s.tileHeight - 1 - y
		}
		grey := 0x30 + 13*number
		if number == 0 {
			grey = uint8(0x18 + (x^y)&4*2)
		}
		shade := color.RGBA{grey, grey, grey, 0xFF}
		if number != 0 && hasPalette {
			shade = s.chip.Color(16*palette + int(number))
		}
		s.fill(at.Add(image.Pt(x, y).Mul(scale)), scale, scale, shade)
	}
}

// show draws a cell of a plane or a sprite at a column and row from a corner.
func (s *sheet) show(corner image.Point, column, row int, c cell) {
	s.paletteOf[s.addressOf(c)] = c.palette()
	s.tile(corner.Add(image.Pt(column*tileWidth, row*s.tileHeight)), c, 1)
}

// palettes draws each colour above its value, and returns the bottom edge.
func (s *sheet) palettes(at image.Point) (bottom int) {
	const width, height = 32, 16
	at = s.write(at, "Palettes, with blue, green and red in hex")
	cram := s.chip.Contents(vdp.CRAM)
	for palette := range 4 {
		s.write(at, "%d", palette)
		for i := range 16 {
			number, corner := 16*palette+i, at.Add(image.Pt(rulerWidth+i*width, 0))
			s.fill(corner, width-2, height, s.chip.Color(number))
			s.write(corner.Add(image.Pt(4, height)), "%03X", binary.BigEndian.Uint16(cram[2*number:]))
		}
		at.Y += height + textHeight
	}
	return at.Y
}

// tiles draws all of VRAM at twice its size.
func (s *sheet) tiles(at image.Point) {
	const columns, scale = 32, 2
	at = s.write(at, "Tiles, by address; grey where no plane or sprite shows them")
	for n := range len(s.vram) * 2 / (tileWidth * s.tileHeight) {
		top := at.Y + n/columns*s.tileHeight*scale
		if n%columns == 0 {
			s.write(image.Pt(at.X, top), "$%04X", s.addressOf(cell(n)))
		}
		s.tile(image.Pt(at.X+rulerWidth+n%columns*tileWidth*scale, top), cell(n), scale)
	}
}

// plane draws a whole plane, unscrolled, and returns the bottom edge.
func (s *sheet) plane(at image.Point, name string, plane vdp.Plane) (bottom int) {
	at = s.write(at, "%s at $%04X, %d by %d cells", name, plane.Address, plane.Width, plane.Height)
	for i := range plane.Width * plane.Height {
		s.show(at, i%plane.Width, i/plane.Width, cell(s.word(plane.Address+2*i)))
	}
	return at.Y + plane.Height*s.tileHeight
}

// sprites draws the sprites in the order of their links, each above its number, its place on the screen and its tiles' address.
func (s *sheet) sprites(at image.Point, tables vdp.Tables) {
	const columns, boxWidth, origin, entrySize, mostCells = 8, 72, 128, 8, 4
	at = s.write(at, "Sprites at $%04X: number, tile address, x and y", tables.Sprites)
	seen := map[int]bool{}
	for number := 0; number < tables.SpriteCount && !seen[number]; {
		corner := at.Add(image.Pt(len(seen)%columns*boxWidth, len(seen)/columns*(mostCells*s.tileHeight+2*textHeight+4)))
		entry := tables.Sprites + number*entrySize
		top, sizeAndLink := s.chip.CachedSprite(number)
		first := cell(s.word(entry + 4))
		s.sprite(corner, first, int(sizeAndLink>>10&3+1), int(sizeAndLink>>8&3+1))
		x, y := int(s.word(entry+6)&0x1FF)-origin, int(top)&(64*s.tileHeight-1)-origin*s.tileHeight/8
		below := s.write(corner.Add(image.Pt(0, mostCells*s.tileHeight)), "%d $%04X", number, s.addressOf(first))
		s.write(below, "%d,%d", x, y)
		seen[number], number = true, int(sizeAndLink&0x7F)
	}
}

// sprite draws a sprite of so many cells. Its tiles run down its columns.
func (s *sheet) sprite(corner image.Point, first cell, width, height int) {
	for i := range width * height {
		column, row := i/height, i%height
		if first&flipX != 0 {
			column = width - 1 - column
		}
		if first&flipY != 0 {
			row = height - 1 - row
		}
		s.show(corner, column, row, first&^tileMask|(first+cell(i))&tileMask)
	}
}
