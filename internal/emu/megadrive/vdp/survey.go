package vdp

import "math/bits"

// survey is what the sprites' boxes say about the flags. It is taken again after the sprite table has changed.
type survey struct {
	current       bool
	hasOverlaps   bool // whether shared, masks and touching have been worked out too
	lastCollision int  // the line that last raised the flag
	list          spriteList
	shared        lineSet // the lines on which two boxes overlap
	crowded       lineSet // the lines that may have too many sprites or pixels
	masks         bool    // whether a sprite at X = 0 may hide others
	touching      [maxSprites]sprite
	touchingCount int
	// The lines from quietFrom up to quietTo raise no flag. That serves programs that read the status on every line.
	quietFrom, quietTo int
	row                spriteRow // room to work in
}

// listed returns the survey, perhaps without its overlaps, which take longest to find.
func (v *VDP) listed() *survey {
	if !v.survey.current {
		v.survey.take(&v.State)
	}
	return &v.survey
}

// surveyed returns the whole survey.
func (v *VDP) surveyed() *survey {
	if !v.listed().hasOverlaps {
		v.survey.findOverlaps()
	}
	return &v.survey
}

func (s *survey) take(state *State) {
	s.current, s.hasOverlaps, s.crowded, s.quietTo = true, false, lineSet{}, 0
	s.list.read(state)
	s.findCrowds()
}

// spriteSet is a set of places in the list.
type spriteSet struct{ low, high uint64 }

func (a spriteSet) or(b spriteSet) spriteSet { return spriteSet{a.low | b.low, a.high | b.high} }

func only(place int) spriteSet { return spriteSet{1 << uint(place), 1 << uint(place-64)} }

// findOverlaps cuts the picture into strips as wide as the largest sprite, across and down. A sprite lies in at most two strips
// each way, and is compared only with the earlier ones that share a strip with it both ways.
func (s *survey) findOverlaps() {
	const strips, stripBits = 16, 5
	s.hasOverlaps, s.shared, s.masks, s.touchingCount = true, lineSet{}, false, 0
	if s.list.count < 2 {
		return
	}
	var across, down [strips]spriteSet
	var touching spriteSet
	sprites, downBits := s.list.sprites[:s.list.count], stripBits+s.list.doubling
	for i := range sprites {
		a := &sprites[i]
		if a.x+a.width <= 0 || int(a.x) >= s.list.width {
			s.masks = s.masks || a.x == -spriteOrigin
			continue
		}
		left, right := &across[a.x>>stripBits&(strips-1)], &across[(a.x+a.width-1)>>stripBits&(strips-1)]
		top, bottom := &down[a.y>>downBits&(strips-1)], &down[(a.y+a.height-1)>>downBits&(strips-1)]
		byX, byY, this := left.or(*right), top.or(*bottom), only(i)
		*left, *right, *top, *bottom = left.or(this), right.or(this), top.or(this), bottom.or(this)
		for word, near := range [2]uint64{byX.low & byY.low, byX.high & byY.high} {
			for ; near != 0; near &= near - 1 {
				j := word*64 + bits.TrailingZeros64(near)
				// All four differences are negative if the boxes overlap. One test of their signs is quicker than four.
				if b := &sprites[j]; (a.x-b.x-b.width)&(b.x-a.x-a.width)&(a.y-b.y-b.height)&(b.y-a.y-a.height) < 0 {
					touching = touching.or(this).or(only(j))
					s.addRows(&s.shared, int(max(a.y, b.y, 0)), int(min(a.y+a.height, b.y+b.height)))
				}
			}
		}
	}
	for word, places := range [2]uint64{touching.low, touching.high} {
		for ; places != 0; places &= places - 1 {
			s.touching[s.touchingCount] = sprites[word*64+bits.TrailingZeros64(places)]
			s.touchingCount++
		}
	}
}

// addRows adds the lines that show the rows from one up to another.
func (s *survey) addRows(set *lineSet, from, to int) {
	first, last := from>>s.list.doubling, (to-1)>>s.list.doubling
	set.add(first, last+1-first)
}

// findCrowds finds the bands of eight rows that more sprites or pixels cross than a row can have.
func (s *survey) findCrowds() {
	const band = 8
	if s.list.count <= s.list.width/largestSprite {
		return
	}
	var changes [2*(tallHeight+largestSprite)/band + 1]struct{ sprites, pixels int16 }
	for i := range s.list.sprites[:s.list.count] {
		sprite := &s.list.sprites[i]
		first, after := &changes[uint(max(sprite.y, 0))/band], &changes[uint(sprite.y+sprite.height+band-1)/band]
		first.sprites, first.pixels = first.sprites+1, first.pixels+sprite.width
		after.sprites, after.pixels = after.sprites-1, after.pixels-sprite.width
	}
	sprites, pixels := 0, 0
	for n, change := range changes[:tallHeight/band<<s.list.doubling] {
		sprites, pixels = sprites+int(change.sprites), pixels+int(change.pixels)
		if sprites > s.list.limit() || pixels > s.list.width {
			s.addRows(&s.crowded, n*band, (n+1)*band)
		}
	}
}
