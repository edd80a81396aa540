package discover

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"maps"
	"slices"
	"strings"

	"romgraft/internal/base/notation"
	"romgraft/internal/emu/origin"
	"romgraft/internal/format/codec"
	"romgraft/internal/mod/asset/unpacker"
	"romgraft/internal/mod/pack"
)

// placed is an asset with the origins of its bytes.
type placed struct {
	*Found
	start origin.Origin
	// skew is how many colours of its first line a palette lacks. Such a palette cannot give tiles their colours.
	skew int
}

func (p placed) has(o origin.Origin) bool { return o >= p.start && int(o-p.start) < p.Length }

// gathering holds the state of Result.
type gathering struct {
	*Search
	assets   []placed
	borrowed []notation.Range // bytes outside their own that unpackers have read
}

// Result turns what has been seen into assets. Each packed one is unpacked once more without the game, as its line says.
func (s *Search) Result() (*Result, error) {
	g := gathering{Search: s}
	g.addBlobs()
	g.addPalettes()
	g.addTiles()
	g.addMaps()
	slices.SortStableFunc(g.assets, func(a, b placed) int { return cmp.Compare(a.At, b.At) })
	g.name()
	result := &Result{Assets: []*Found{}, Shown: len(s.shown)}
	for _, a := range g.assets {
		g.link(a)
		if a.Codec == nil && slices.ContainsFunc(g.borrowed, notation.Span(a.At, a.Length).Overlaps) {
			a.InPlace = new(false)
		}
		result.Assets = append(result.Assets, a.Found)
	}
	for _, isTraced := range s.shown {
		if isTraced {
			result.Traced++
		}
	}
	return result, s.ctx.Err()
}

func (g *gathering) find(kind pack.AssetKind, o origin.Origin) (placed, bool) {
	i := slices.IndexFunc(g.assets, func(a placed) bool { return a.Kind == kind && a.has(o) })
	if i < 0 {
		return placed{}, false
	}
	return g.assets[i], true
}

func (g *gathering) addBlobs() {
	usual, listed := map[uint32][]unpacker.Setting{}, map[string]bool{}
	for _, b := range g.blobs {
		if b.frame == 0 {
			continue
		}
		set, result := g.fewestSettings(b, usual[b.job.Routine])
		// A routine that prints a string, or lays out a row of bytes as cells, packs nothing.
		if result == nil || !b.toTiles && (len(set) > 0 || b.job.To.Where == unpacker.ToVideo) && len(result.Data) <= 2*result.Stored+2 {
			continue
		}
		usual[b.job.Routine] = set
		f := &Found{Kind: g.kindOf(b, len(result.Data)), At: b.job.At, Length: len(result.Data), Frame: b.frame, Codec: g.codecOf(b, set, result.Data)}
		if !listed[f.String()] {
			listed[f.String()] = true
			g.assets, g.borrowed = append(g.assets, placed{Found: f, start: b.start}), append(g.borrowed, result.Borrowed)
		}
	}
}

// kindOf returns tiles or palette if all of a blob can be read as that. addMaps finds the tile maps among the others.
func (g *gathering) kindOf(b *blob, size int) pack.AssetKind {
	inStep, outOfStep := 0, 0
	for offset := range size {
		if g.tiles[b.start+origin.Origin(offset)] != nil && offset%tileSize == 0 {
			inStep++
		} else if g.tiles[b.start+origin.Origin(offset)] != nil {
			outOfStep++
		}
	}
	switch {
	case b.toTiles && (inStep > outOfStep || outOfStep == 0 && size%tileSize == 0 && !b.toCells):
		return pack.Tiles
	case b.toColors && size%2 == 0 && size <= lineCount*lineBytes:
		return pack.Palette
	}
	return pack.Bytes
}

// codecOf names a blob's format if one of the codecs gives the same bytes. Such an asset is packed again when it changes.
func (g *gathering) codecOf(b *blob, set []unpacker.Setting, data []byte) *Codec {
	for _, c := range codec.All() {
		if decoded, _, err := c.Decode(g.rom.Data, int(b.job.At), len(data)); err == nil && bytes.Equal(decoded, data) {
			return &Codec{Name: c.Name}
		}
	}
	c := &Codec{Routine: b.job.Routine, From: b.job.From.String(), To: b.job.To.String(), Set: map[string]uint32{}}
	for _, setting := range set {
		c.Set[setting.String()] = setting.Value
	}
	return c
}

// plainKeys returns the keys of a map that lie in the ROM, in order.
func plainKeys[V tile | colorLine | cellMap](seen map[origin.Origin]*V) []origin.Origin {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(seen)), func(o origin.Origin) bool { return o >= origin.FirstFree-lineBytes })
}

// addPalettes joins the lines that the game has loaded together.
func (g *gathering) addPalettes() {
	var last placed
	for _, from := range plainKeys(g.lines) {
		line := g.lines[from]
		start, end := from+origin.Origin(2*line.first), from+origin.Origin(2*line.last+2)
		previous := g.lines[from-lineBytes]
		if last.Found == nil || !last.has(start) && (previous == nil || !previous.isContinued || !last.has(from-2)) {
			last = placed{Found: &Found{Kind: pack.Palette, At: uint32(start), Frame: line.frame}, start: start, skew: line.first}
			g.assets = append(g.assets, last)
		}
		last.Length = max(last.Length, int(end-last.start))
		last.Count, last.Frame = last.Length/2, min(last.Frame, line.frame)
	}
}

func (g *gathering) addMaps() {
	for _, start := range slices.Sorted(maps.Keys(g.maps)) {
		m := g.maps[start]
		set, hasTiles := g.find(pack.Tiles, m.sample)
		// A pack cannot name the tiles of a map that starts deeper in its set than a cell can count.
		if !hasTiles || m.firstOf(set) <= -tileCount {
			continue
		}
		// Cells that lay out one frame of an animation are no picture of their own.
		if set.Codec != nil && len(set.Codec.Set) > 0 && set.Length < 2*m.width*m.height*tileSize {
			continue
		}
		if packed, ok := g.find(pack.Bytes, start); ok && packed.Length%(2*m.stride) == 0 {
			packed.Kind, packed.Width = pack.TileMap, m.stride
		} else if _, overlaps := g.find(pack.TileMap, start); start < origin.FirstFree && m.stride == m.width && !overlaps {
			f := &Found{Kind: pack.TileMap, At: uint32(start), Width: m.width, Height: m.height, Length: 2 * m.width * m.height, Frame: m.frame}
			g.assets = append(g.assets, placed{Found: f, start: start})
		}
	}
}

// firstOf returns the number by which a map calls the first tile of a set.
func (m *cellMap) firstOf(set placed) int { return int((int64(set.start) - m.zero) / tileSize) }

// name calls each asset by its kind and its address. One address can give several, with different arguments.
func (g *gathering) name() {
	uses := map[string]int{}
	for _, a := range g.assets {
		a.Name = fmt.Sprintf("%s%s_%X", strings.ToUpper(string(a.Kind[:1])), a.Kind[1:], a.At)
		uses[a.Name]++
		if n := uses[a.Name]; n > 1 {
			a.Name += fmt.Sprintf("_%d", n)
		}
	}
}

// link gives pictures their colours and their shape, and maps their tiles.
func (g *gathering) link(a placed) {
	switch a.Kind {
	case pack.Tiles:
		var tiles []*tile
		for offset := 0; offset < a.Length; offset += tileSize {
			tiles = append(tiles, g.tiles[a.start+origin.Origin(offset)])
		}
		a.Palette, a.Line = g.paletteAt(colorsOf(tiles))
		a.Sprite = spriteOf(tiles)
	case pack.TileMap:
		m := g.maps[a.start]
		set, _ := g.find(pack.Tiles, m.sample)
		a.Tiles, a.First = set.Name, m.firstOf(set)
		a.Palette, a.Line = g.paletteAt(m.colors)
		if colors, _ := g.find(pack.Palette, m.colors); a.Palette != "" && colors.Length > lineBytes {
			a.Line -= m.line
		}
	default:
	}
}

// paletteAt returns the palette that has a line of colours, and the number of the line in it.
func (g *gathering) paletteAt(from origin.Origin) (name string, line int) {
	colors, ok := g.find(pack.Palette, from)
	if !ok || colors.skew != 0 || (from-colors.start)%lineBytes != 0 {
		return "", 0
	}
	return colors.Name, int(from-colors.start) / lineBytes
}

// colorsOf returns the line in which most of some tiles were shown for longest, or 0. A tile that was never loaded is nil.
func colorsOf(tiles []*tile) origin.Origin {
	votes := map[origin.Origin]int{}
	for _, t := range tiles {
		if t != nil && len(t.colors) > 0 {
			votes[mostCommon(t.colors, cmp.Compare)]++
		}
	}
	if len(votes) == 0 {
		return 0
	}
	return mostCommon(votes, cmp.Compare)
}

// spriteOf returns the size of the sprites that most of the shown ones among some tiles belong to, or nil.
func spriteOf(tiles []*tile) []int {
	covered, shown := map[image.Point]int{}, 0
	for i, t := range tiles {
		if t == nil {
			continue
		}
		if size := t.shape.X * t.shape.Y; t.shape.Y > 1 && i%t.shape.Y == 0 {
			covered[t.shape] += size
		}
		if len(t.colors) > 0 || t.inCells {
			shown++
		}
	}
	if len(covered) == 0 {
		return nil
	}
	shape := mostCommon(covered, func(a, b image.Point) int { return cmp.Or(a.Y-b.Y, a.X-b.X) })
	if 2*covered[shape] <= shown {
		return nil
	}
	return []int{shape.X, shape.Y}
}
