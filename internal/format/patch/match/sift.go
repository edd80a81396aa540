package match

import (
	"cmp"
	"context"
	"hash/maphash"
	"math/bits"

	"romgraft/internal/format/part"
	"romgraft/internal/format/patch/stream"
)

const (
	// grain is the size of the blocks that a sieve cuts the source into. Any run of 2×grain-1 bytes holds a whole block.
	grain = 32
	// batchSize is how many literal bytes a sieve gathers before it reads the source, which bounds its memory.
	batchSize = 8 << 20
)

// sieve takes the source's bytes out of the literals of windows. The usual search samples a large source thinly, and so misses
// short runs that come from far away. The sieve turns that round: it samples the few literals at every offset, and then reads all
// of the source.
type sieve struct {
	ctx      context.Context
	pair     Pair
	emit     func(*Window) error
	seed     maphash.Seed
	source   *stream.Cache
	waiting  []*Window
	literals int
}

// findThoroughly is Find for a pair that is Thorough.
func findThoroughly(ctx context.Context, pair Pair, emit func(*Window) error) error {
	s := &sieve{ctx: ctx, pair: pair, emit: emit, seed: maphash.MakeSeed(), source: stream.NewCache(pair.Source)}
	if err := findQuickly(ctx, pair, s.add); err != nil {
		return err
	}
	return s.flush()
}

func (s *sieve) add(w *Window) error {
	s.waiting = append(s.waiting, w)
	s.literals += len(w.Data) + len(w.Pieces)
	if s.literals < batchSize {
		return nil
	}
	return s.flush()
}

// flush sifts the windows that are waiting, and passes them on.
func (s *sieve) flush() error {
	blocks, err := s.blocksInSource()
	if err != nil {
		return err
	}
	for _, w := range s.waiting {
		w = w.withLiterals(func(out *Window, _ int64, data []byte) { s.sift(out, data, blocks) })
		for _, span := range s.pair.Repacked {
			if w, err = spell(w, span, s.pair.Source); err != nil {
				return err
			}
		}
		if err := cmp.Or(s.source.Err, s.emit(w)); err != nil {
			return err
		}
	}
	s.waiting, s.literals = nil, 0
	return nil
}

// blocksInSource returns the offset of each block of the source that may be among the literals, by its hash.
func (s *sieve) blocksInSource() (map[uint64]int64, error) {
	// The filter is a Bloom filter with four bits for each hash, all in one word.
	filter, isEmpty := make([]uint64, 1<<bits.Len(uint(s.literals/4+1<<12))), true
	place := func(hash uint64) (word *uint64, mask uint64) {
		return &filter[hash>>32&uint64(len(filter)-1)], 1<<(hash&63) | 1<<(hash>>6&63) | 1<<(hash>>12&63) | 1<<(hash>>18&63)
	}
	for _, w := range s.waiting {
		for at := 0; at+grain <= len(w.Data); at++ {
			word, mask := place(maphash.Bytes(s.seed, w.Data[at:at+grain]))
			*word |= mask
			isEmpty = false
		}
	}
	blocks, buffer := map[uint64]int64{}, make([]byte, blockSize)
	for start := int64(0); start < s.source.Size() && !isEmpty; start += blockSize {
		data := buffer[:min(blockSize, s.source.Size()-start)]
		if err := cmp.Or(s.ctx.Err(), part.Fill(s.pair.Source, data, start, "the image")); err != nil {
			return nil, err
		}
		for at := 0; at+grain <= len(data); at += grain {
			hash := maphash.Bytes(s.seed, data[at:at+grain])
			if word, mask := place(hash); *word&mask == mask {
				blocks[hash] = start + int64(at)
			}
		}
	}
	return blocks, nil
}

// sift adds literal bytes to a window, with copies in place of those that the source has.
func (s *sieve) sift(out *Window, data []byte, blocks map[uint64]int64) {
	for at := 0; at+grain <= len(data); at++ {
		from, found := blocks[maphash.Bytes(s.seed, data[at:at+grain])]
		if !found {
			continue
		}
		if after := s.source.Common(from, data[at:]); after >= grain {
			before := s.source.CommonBefore(from, data[:at])
			out.addNew(data[:at-before])
			out.add(Piece{from - int64(before), int32(before + after), Copy})
			data, at = data[at+after:], -1
		}
	}
	out.addNew(data)
}

// withLiterals returns a window that makes the same bytes. encode adds the pieces for each run of literals, at its offset in the target.
func (w *Window) withLiterals(encode func(out *Window, at int64, data []byte)) *Window {
	out, at, data := &Window{At: w.At, Size: w.Size, Sum: w.Sum}, w.At, w.Data
	for _, p := range w.Pieces {
		if p.Kind == New {
			encode(out, at, data[:p.Len])
			data = data[p.Len:]
		} else {
			out.add(p)
		}
		at += int64(p.Len)
	}
	return out
}
