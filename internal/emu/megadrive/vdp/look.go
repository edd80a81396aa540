package vdp

import (
	"encoding/binary"
	"image/color"
)

// Color returns one of the 64 colours, as it shows without shadow or highlight.
func (s *State) Color(number int) color.RGBA {
	bgr := s.word(cramOffset + 2*(number&colorMask))
	return color.RGBA{levels[bgr&0xE], levels[bgr>>4&0xE], levels[bgr>>8&0xE], 0xFF}
}

// CachedSprite returns the first two words of a sprite's entry as the chip uses them. They differ from those in VRAM if the
// table has moved since they were written.
func (s *State) CachedSprite(number int) (y, sizeAndLink uint16) {
	cached := binary.BigEndian.Uint32(s.Memory[cacheOffset+number*cachedBytes:])
	return uint16(cached >> 16), uint16(cached)
}

// TileHeight returns the rows of a tile: 16 in the interlaced mode that doubles the lines, and otherwise 8.
func (s *State) TileHeight() int {
	if s.doubled() {
		return 16
	}
	return 8
}
