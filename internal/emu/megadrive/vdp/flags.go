package vdp

import "math/bits"

// The collision and overflow flags come from drawing, which this chip leaves out. It works them out for the lines that have
// passed only when it must: when the status is read, before the sprites or their tiles change, and at the end of the picture.
// A survey of the sprites' boxes says which lines are worth looking at, and the search stops at the first that raises the flag.

// allExamined is the value of State.Unexamined during the vertical blank.
const allExamined = 1 << 9

// settleSpriteFlags raises the flags of all lines up to this one.
func (v *VDP) settleSpriteFlags() {
	if v.Unexamined <= v.Line {
		v.examineLines()
	}
}

func (v *VDP) examineLines() {
	from, to := v.Unexamined, min(v.Line+1, v.height())
	v.Unexamined = v.Line + 1
	if s := &v.survey; s.current && from >= s.quietFrom && to <= s.quietTo {
		return
	}
	if v.reg(regMode2)&mode2Display != 0 && v.SpriteFlags != Collision|Overflow {
		v.raiseFlags(from, to)
	}
}

// raiseFlags raises the flags of the lines from one up to another.
func (v *VDP) raiseFlags(from, to int) {
	s, half := v.listed(), int(bit(v.Field == oddField, 0))
	for line := s.crowded.next(from); line < to && v.SpriteFlags&Overflow == 0; line = s.crowded.next(line + 1) {
		if s.list.onRow(v.row(line, half), &s.row); s.row.overflow {
			v.SpriteFlags |= Overflow
		}
	}
	if v.SpriteFlags&Collision == 0 && v.anyCollision(from, to, half) {
		v.SpriteFlags |= Collision
	}
	if s.hasOverlaps {
		s.quietFrom, s.quietTo = to, min(s.shared.next(to), s.crowded.next(to))
	}
}

// anyCollision reports whether sprites collide on the lines from one up to another.
func (v *VDP) anyCollision(from, to, half int) bool {
	s := &v.survey
	// Sprites that met in the last frame usually still do, and then the search for overlaps can be left out.
	if line := s.lastCollision; !s.hasOverlaps && line >= from && line < to {
		if s.list.onRow(v.row(line, half), &s.row); v.collide(s.row.shown[:s.row.count], v.row(line, half)) {
			return true
		}
	}
	for line := v.surveyed().shared.next(from); line < to; line = s.shared.next(line + 1) {
		row, sprites := v.row(line, half), s.touching[:s.touchingCount]
		if s.masks || s.crowded.next(line) == line {
			s.list.onRow(row, &s.row)
			sprites = s.row.shown[:s.row.count]
		}
		if v.collide(sprites, row) {
			s.lastCollision = line
			return true
		}
	}
	return false
}

// collide reports whether two sprites have an opaque pixel at the same place in a row of the picture.
func (v *VDP) collide(sprites []sprite, row int) bool {
	// Each word has a bit for each of eight pixels, where spriteCell has their lowest bits. The first word is left of the picture.
	var taken [1 + maxWidth/8 + 1]uint32
	columns := v.columns()
	for i := range sprites {
		s := &sprites[i]
		if !s.crosses(row) {
			continue
		}
		for x := int(s.x); x < min(int(s.x+s.width), columns*8); x += 8 {
			if x <= -8 {
				continue
			}
			pixels := v.spriteCell(s, x-int(s.x), row)
			pixels |= pixels >> 2
			both := uint64((pixels|pixels>>1)&0x11111111) << (32 - x&7*4)
			at, left, right := 1+x>>3, uint32(both>>32), uint32(both)
			if at > 0 && taken[at]&left != 0 || at < columns && taken[at+1]&right != 0 {
				return true
			}
			taken[at] |= left
			taken[at+1] |= right
		}
	}
	return false
}

// lineSet is a set of the picture's lines, with room for a sprite that reaches below the last.
type lineSet [5]uint64

// add adds up to 64 lines.
func (l *lineSet) add(first, count int) {
	lines := uint64(1)<<count - 1
	l[first/64] |= lines << (first % 64)
	l[first/64+1] |= lines >> (64 - first%64)
}

// next returns the first line of the set from a line on, or allExamined.
func (l *lineSet) next(from int) int {
	for word, skipped := uint(from)/64, uint(from)%64; word < uint(len(l)); word, skipped = word+1, 0 {
		if rest := l[word] >> skipped; rest != 0 {
			return int(word*64+skipped) + bits.TrailingZeros64(rest)
		}
	}
	return allExamined
}
