package vdp

// Memory names one of the chip's memories, as Lua does.
type Memory string

// The memories: tiles and their tables, colours, and vertical scroll values.
const (
	VRAM  Memory = "VRAM"
	CRAM  Memory = "CRAM"
	VSRAM Memory = "VSRAM"
)

// extent returns where a memory lies in State.Memory.
func (m Memory) extent() (offset, size int) {
	switch m {
	case VRAM:
		return 0, cramOffset
	case CRAM:
		return cramOffset, vsramOffset - cramOffset
	case VSRAM:
		return vsramOffset, vsramSize
	}
	return 0, 0
}

// Size returns the number of bytes in a memory, or 0 for any other name.
func (m Memory) Size() int {
	_, size := m.extent()
	return size
}

// Contents returns a memory as the 68000 would write it. The caller must not change it.
func (s *State) Contents(m Memory) []byte {
	offset, size := m.extent()
	return s.Memory[offset:][:size]
}

// Writer says where the words of a Write come from.
type Writer uint8

// The writers.
const (
	ByPort Writer = iota // the data port
	ByDMA                // the 68000's bus
	ByChip               // a fill, or a copy within VRAM; these count bytes, not words
)

// Write is a write to VRAM or CRAM that is about to happen.
type Write struct {
	Memory        Memory
	Address, Step uint16
	Count         int
	By            Writer
	Source        uint32 // for a DMA
}

func (v *VDP) announce(target uint8, by Writer, source uint32, count int) {
	switch step := uint16(v.reg(regIncrement)); target {
	case writeVRAM:
		v.OnWrite(Write{VRAM, v.Address, step, count, by, source})
	case writeCRAM:
		v.OnWrite(Write{CRAM, v.Address, step, count, by, source})
	}
}

// Plane is a table of cells in VRAM.
type Plane struct{ Address, Width, Height int }

// Tables is where the chip finds what it shows.
type Tables struct {
	Planes                 []Plane // A, B, and the window if any of it shows
	Sprites, SpriteCount   int
	HScroll, HScrollLength int
}

// Tables returns false while the display is off.
func (s *State) Tables() (Tables, bool) {
	const planeCells = 4096
	cells := [4]int{32, 64, 32, 128}
	width := cells[s.reg(regPlaneSize)&3]
	height := min(cells[s.reg(regPlaneSize)>>4&3], planeCells/width)
	t := Tables{
		Planes:  []Plane{{int(s.reg(regPlaneA)&0x38) << 10, width, height}, {int(s.reg(regPlaneB)&0x07) << 13, width, height}},
		HScroll: int(s.reg(regHScroll)&0x3F) << 10, HScrollLength: [4]int{4, 32, 4 * s.height(), 4 * s.height()}[s.reg(regMode3)&3],
	}
	t.Sprites, t.SpriteCount = s.spriteTable()
	window := Plane{int(s.reg(regWindow)&0x3E) << 10, 32, s.height() / 8}
	if s.wide() {
		window.Address, window.Width = window.Address&^0x800, 64
	}
	if s.reg(regWindowX)|s.reg(regWindowY) != 0 {
		t.Planes = append(t.Planes, window)
	}
	return t, s.reg(regMode2)&mode2Display != 0
}
