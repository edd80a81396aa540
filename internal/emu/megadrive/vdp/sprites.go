package vdp

import (
	"encoding/binary"
	"math/bits"
)

// The chip keeps the first half of each entry of the sprite table, with the sprite's Y, size and link, in a cache. Only writes to
// the table fill it. So after a program has moved the table, its sprites have those values from the old table, and their X and
// tiles from the new one.
const (
	entryBytes    = 8
	cachedBytes   = 4
	maxSprites    = 80
	largestSprite = 32 // pixels each way
	maxOnRow      = maxSprites / 4
)

// spriteTable returns the table's address, and how many entries it has.
func (s *State) spriteTable() (address, count int) {
	wide := int(s.reg(regMode4) & mode4Wide) // The larger table ignores the register's lowest bit.
	return int(s.reg(regSprites)) & 0x7F &^ wide << 9, 64 + 16*wide
}

func (s *State) inSpriteTable(at int) bool {
	table, count := s.spriteTable()
	return uint(at-table) < uint(count*entryBytes)
}

// cacheByte follows a write to a byte of the sprite table.
func (v *VDP) cacheByte(at int) {
	table, _ := v.spriteTable()
	if entry, part := (at-table)/entryBytes, at%entryBytes; part < cachedBytes {
		v.store(cacheOffset+entry*cachedBytes+part, v.Memory[at])
	}
	v.survey.current = false
}

func (v *VDP) cacheWord(at int) {
	v.cacheByte(at)
	v.cacheByte(at + 1)
}

// cacheRange follows a write to the words of VRAM between two addresses. It adds nothing to the journal.
func (v *VDP) cacheRange(from, to int) {
	table, count := v.spriteTable()
	from, to = max(from, table)-table, min(to, table+count*entryBytes)-table
	if from >= to {
		return
	}
	entries, cache := v.Memory[table:][:to], v.Memory[cacheOffset:]
	for at := from &^ (entryBytes - 1); at < to; at += entryBytes {
		if at >= from && at+cachedBytes <= to {
			*(*[cachedBytes]byte)(cache[at/2:]) = [cachedBytes]byte(entries[at:])
		} else if first := max(at, from); first < at+cachedBytes {
			copy(cache[at/2+first-at:], entries[first:min(at+cachedBytes, to)])
		}
	}
	v.survey.current = false
}

// fillCache gives the cache the contents that it has if the table has not moved since it was written.
func (v *VDP) fillCache() {
	v.cacheRange(0, cramOffset)
	v.HasCache = true
}

// sprite is an entry of the table. Its place and size are in pixels of the picture.
type sprite struct {
	x, y, width, height int16
	entry               uint16 // its address
	cells               uint8  // its whole width, whereas width may be cut short on a row
}

// spriteOrigin is the X and the Y of a sprite in the picture's top left corner, unless the lines are doubled.
const spriteOrigin = 128

// spriteList holds the sprites in the order of their links, without those above or below the picture.
type spriteList struct {
	sprites  [maxSprites]sprite
	count    int
	width    int   // the picture's, which is also how many pixels of sprites a row can have
	doubling uint8 // 1 if each line has two rows, and otherwise 0
}

func (l *spriteList) read(s *State) {
	table, total := s.spriteTable()
	cell := s.TileHeight()
	l.count, l.width, l.doubling = 0, s.columns()*8, uint8(cell/16)
	for link, visited := 0, 0; visited < total && link < total; visited++ {
		cached, entry := binary.BigEndian.Uint32(s.Memory[cacheOffset+link*cachedBytes:]), table+link*entryBytes
		y, cells, height := int(cached>>16)&(64*cell-1)-spriteOrigin/8*cell, cached>>10&3+1, int(cached>>8&3+1)*cell
		if y+height > 0 && y < tallHeight/8*cell {
			l.sprites[l.count] = sprite{
				x: int16(s.word(entry+6)&0x1FF) - spriteOrigin, y: int16(y), width: int16(cells * 8), height: int16(height),
				entry: uint16(entry), cells: uint8(cells),
			}
			l.count++
		}
		link = int(cached & 0x7F)
		if link == 0 {
			break
		}
	}
}

// limit returns how many sprites a row can have.
func (l *spriteList) limit() int { return l.width / 16 }

func (s *sprite) crosses(row int) bool { return uint(row-int(s.y)) < uint(s.height) }

// spriteRow is what the chip shows of the sprites on a row.
type spriteRow struct {
	shown    [maxOnRow]sprite
	count    int
	overflow bool // a sprite, or a part of one, was left out for lack of time
}

// onRow applies the chip's limits of sprites and pixels for a row, and masking: a sprite at X = 0 hides all after it. That
// works only after a sprite with another X on the same row, or if the line before used up all pixels.
func (l *spriteList) onRow(row int, r *spriteRow) {
	r.count, r.overflow = 0, false
	found, pixels, masked, canMask := 0, int16(l.width), false, false
	for i := range l.sprites[:l.count] {
		s := &l.sprites[i]
		if !s.crosses(row) {
			continue
		}
		if found == l.limit() || pixels <= 0 {
			r.overflow = true
			return
		}
		isMask := s.x == -spriteOrigin
		masked = masked || isMask && (canMask || found == 0 && l.usesAllPixels(row-1<<l.doubling))
		canMask = !isMask
		if !masked {
			r.shown[r.count] = *s
			r.shown[r.count].width = min(s.width, pixels)
			r.count++
		}
		found++
		pixels -= s.width
	}
	r.overflow = pixels < 0
}

func (l *spriteList) usesAllPixels(row int) bool {
	found, pixels := 0, 0
	for i := range l.sprites[:l.count] {
		if s := &l.sprites[i]; s.crosses(row) && found < l.limit() {
			found++
			pixels += int(s.width)
		}
	}
	return row >= 0 && pixels >= l.width
}

// spriteCell returns eight pixels of a sprite on a row of the picture, from a multiple of eight pixels into the sprite. The
// leftmost is the highest four bits. A sprite's cells run down its columns.
func (s *State) spriteCell(of *sprite, x, row int) uint32 {
	attributes, column, y := s.word(int(of.entry)+4), x/8, row-int(of.y)
	if attributes&flipX != 0 {
		column = int(of.cells) - 1 - column
	}
	if attributes&flipY != 0 {
		y = int(of.height) - 1 - y
	}
	at := uint16(int(attributes&tileMask)*s.TileHeight()+column*int(of.height)+y) * 4
	pixels := binary.BigEndian.Uint32(s.Memory[at:])
	if attributes&flipX != 0 {
		pixels = bits.ReverseBytes32(pixels&0x0F0F0F0F<<4 | pixels>>4&0x0F0F0F0F)
	}
	return pixels
}
