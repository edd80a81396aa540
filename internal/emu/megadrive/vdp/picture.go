package vdp

import (
	"image"
	"image/color"
	"slices"
)

// A pixel of a layer is a colour number of 6 bits, and its priority.
const (
	priority  = 0x80
	colorMask = 0x3F
	maxWidth  = 320
)

type layer [maxWidth]uint8

func opaque(pixel uint8) bool { return pixel&0x0F != 0 }

// levels is the brightness of the DAC's 15 steps. A normal colour uses the even steps, a shadowed one the lower eight and a
// highlighted one the upper eight.
var levels = [15]uint8{0, 29, 52, 70, 87, 101, 116, 130, 144, 158, 172, 187, 206, 228, 255}

// renderer draws from its own copy of the chip's state.
type renderer struct {
	State
	width      int
	cellHeight int // 16 in the interlaced mode that doubles the lines
	list       spriteList
}

// Picture draws the last complete frame. It undoes the journal to get the memory at the top of the frame, and then redoes it
// line by line. A change made in an interrupt therefore shows from the line at which it was made.
//
// In the interlaced mode that doubles the lines, the picture has two rows for each line. Both come from this frame, so that
// what moves is not torn between two fields.
func (v *VDP) Picture() *image.RGBA {
	p := renderer{State: v.State}
	lines, rowsPerLine := p.height(), p.TileHeight()/8
	picture := image.NewRGBA(image.Rect(0, 0, p.columns()*8, lines*rowsPerLine))
	journal := slices.Clone(v.Journal)
	for i := range slices.Backward(journal) {
		journal[i].Old, p.Memory[journal[i].At] = p.Memory[journal[i].At], journal[i].Old
	}
	for y := range lines {
		for ; len(journal) > 0 && int(journal[0].Line) < y; journal = journal[1:] {
			p.Memory[journal[0].At] = journal[0].Old
		}
		for half := range rowsPerLine {
			p.line(picture, y*rowsPerLine+half, y, half)
		}
	}
	return picture
}

func (s *State) columns() int {
	if s.wide() {
		return 40
	}
	return 32
}

// line draws line y of the even field (half 0) or the odd one (half 1) as a row of the picture.
func (p *renderer) line(picture *image.RGBA, pictureRow, y, half int) {
	var a, b, sprites layer
	shading := false
	p.width = p.columns() * 8
	p.cellHeight = p.TileHeight()
	if p.reg(regMode2)&mode2Display != 0 {
		row := p.row(y, half)
		p.plane(&a, y, row, 0, int(p.reg(regPlaneA)&0x38)<<10)
		p.plane(&b, y, row, 2, int(p.reg(regPlaneB)&0x07)<<13)
		p.window(&a, y, row)
		p.sprites(&sprites, row)
		shading = p.reg(regMode4)&mode4Shadow != 0
	}
	for x := range picture.Rect.Dx() {
		if x < 8 && p.reg(regMode1)&mode1BlankLeft != 0 {
			a[x], b[x], sprites[x] = priority, 0, 0
		}
		picture.SetRGBA(x, pictureRow, p.mix(a[x], b[x], sprites[x], shading))
	}
}

// row returns the row of pixels that a line shows, which depends on the field only if the lines are doubled.
func (s *State) row(line, half int) int {
	if s.doubled() {
		return 2*line + half
	}
	return line
}

// covers reports whether a pixel shows in front of one from a layer further back.
func covers(front, back uint8) bool {
	return opaque(front) && (front&priority != 0 || back&priority == 0 || !opaque(back))
}

func (p *renderer) mix(a, b, sprite uint8, shading bool) color.RGBA {
	const shadow, normal, highlight = 0, 1, 2
	const brightens, darkens = 0x3E, 0x3F
	pixel, light := b, normal
	if covers(a, b) {
		pixel = a
	}
	if shading && (a|b)&priority == 0 {
		light = shadow
	}
	switch {
	case !covers(sprite, pixel):
	case shading && sprite&colorMask == brightens:
		light++
	case shading && sprite&colorMask == darkens:
		light = shadow
	default:
		pixel = sprite
		if sprite&priority != 0 || sprite&0x0F == 0x0E {
			light = normal
		}
	}
	if !opaque(pixel) {
		pixel = p.reg(regBackdrop)
	}
	bgr := p.word(cramOffset + 2*int(pixel&colorMask))
	level := func(shift int) uint8 {
		n := bgr >> shift & 7
		return levels[[...]uint16{shadow: n, normal: 2 * n, highlight: 7 + n}[light]]
	}
	return color.RGBA{level(1), level(5), level(9), 0xFF}
}

// Bits of a cell's or a sprite's attribute word.
const (
	tileMask = 0x07FF
	flipX    = 0x0800
	flipY    = 0x1000
)

// pixel returns one pixel of a cell.
func (p *renderer) pixel(attributes uint16, x, y int) uint8 {
	x, y = x&7, y&(p.cellHeight-1)
	if attributes&flipX != 0 {
		x ^= 7
	}
	if attributes&flipY != 0 {
		y ^= p.cellHeight - 1
	}
	pair := p.Memory[uint16((int(attributes&tileMask)*p.cellHeight+y)*4+x/2)]
	return uint8(attributes>>8)&priority | uint8(attributes>>9)&0x30 | pair>>(4-x&1*4)&0x0F
}

// plane draws a line of a plane. scrollOffset is where the plane has its word in each pair of scroll values: 0 for A, 2 for B.
func (p *renderer) plane(out *layer, y, row, scrollOffset, table int) {
	entry := y & [4]int{0, 7, ^7, ^0}[p.reg(regMode3)&3]
	scrollX := int(p.word((int(p.reg(regHScroll)&0x3F)<<10 + entry*4 + scrollOffset) & 0xFFFF))
	cells := [4]int{32, 64, 32, 128}
	width, height := cells[p.reg(regPlaneSize)&3], cells[p.reg(regPlaneSize)>>4&3]
	for x := range p.width {
		scrollY := p.word(vsramOffset + scrollOffset)
		if column := (x - scrollX&15) >> 4; p.reg(regMode3)&mode3ColumnScroll != 0 {
			if column >= 0 {
				scrollY = p.word(vsramOffset + column*4 + scrollOffset)
			} else {
				scrollY = p.leftEdgeScroll()
			}
		}
		planeX, planeY := x-scrollX, row+int(scrollY)
		cell := planeY/p.cellHeight&(height-1)*width + planeX>>3&(width-1)
		out[x] = p.pixel(p.word(table+cell*2&0x1FFF), planeX, planeY)
	}
}

// leftEdgeScroll returns the vertical scroll of the partial column at the left edge, which has no entry of its own in VSRAM.
func (p *renderer) leftEdgeScroll() uint16 {
	if !p.wide() {
		return 0
	}
	return p.word(vsramOffset+vsramSize-4) & p.word(vsramOffset+vsramSize-2)
}

// window draws the window over plane A.
func (p *renderer) window(out *layer, y, row int) {
	const rightOrBelow = 0x80
	across, down := p.reg(regWindowX), p.reg(regWindowY)
	wholeLine := y >= int(down&0x1F)*8 == (down&rightOrBelow != 0)
	table, width := int(p.reg(regWindow)&0x3E)<<10, 32
	if p.wide() {
		table, width = table&^0x800, 64
	}
	for x := range p.width {
		if wholeLine || x >= int(across&0x1F)*16 == (across&rightOrBelow != 0) {
			out[x] = p.pixel(p.word((table+(y/8*width+x/8)*2)&0xFFFF), x, row)
		}
	}
}

// sprites draws a row of the sprites. Where they overlap, the first in the list shows.
func (p *renderer) sprites(out *layer, row int) {
	var onRow spriteRow
	p.list.read(&p.State)
	p.list.onRow(row, &onRow)
	for _, s := range onRow.shown[:onRow.count] {
		attributes := p.word(int(s.entry) + 4)
		colors := uint8(attributes>>8)&priority | uint8(attributes>>9)&0x30
		for x := int(s.x); x < int(s.x+s.width); x += 8 {
			pixels := p.spriteCell(&s, x-int(s.x), row)
			for to := x; pixels != 0; to, pixels = to+1, pixels<<4 {
				if to >= 0 && to < p.width && !opaque(out[to]) {
					out[to] = colors | uint8(pixels>>28)
				}
			}
		}
	}
}
