// Package match is the delta encoder behind BPS and xdelta patches. It describes a target file as copies from
// the source file, copies from earlier in the target, runs of one byte, and literal bytes.
//
// The target is cut into windows, which are encoded in parallel, and each window into blocks. A first pass over a
// block finds long matches, either by continuing the previous match or through a sparse index of the whole source.
// A second pass looks for short matches in the gaps between them, in the nearby source and earlier in the window.
package match

import (
	"context"
	"io"
	"runtime"

	"golang.org/x/sync/errgroup"

	"romgraft/internal/format/part"
	"romgraft/internal/format/patch/stream"
)

const (
	// WindowSize is the most that xdelta3 3.0 accepts.
	WindowSize = 16 << 20
	blockSize  = 512 << 10
	maxWorkers = 4 // more would only make a disk seek
)

// Kind is where a piece comes from.
type Kind uint8

// The kinds of piece.
const (
	New    Kind = iota // the next bytes of the window's Data
	Run                // the byte From, again and again
	Copy               // the source, at From
	Repeat             // the target, at From: earlier in the same window, and perhaps overlapping the piece
)

// Piece says how to make the next Len bytes of the target.
type Piece struct {
	From int64
	Len  int32
	Kind Kind
}

// Window is a range of the target, encoded as pieces. Data holds the literal bytes of its New pieces.
type Window struct {
	At, Size int64
	Pieces   []Piece
	Data     []byte
	Sum      stream.Adler
}

// add appends a piece, or lengthens the last one if this continues it.
func (w *Window) add(p Piece) {
	if len(w.Pieces) > 0 {
		last := &w.Pieces[len(w.Pieces)-1]
		next := last.From
		if p.Kind >= Copy {
			next += int64(last.Len)
		}
		if last.Kind == p.Kind && next == p.From {
			last.Len += p.Len
			return
		}
	}
	w.Pieces = append(stream.Grow(w.Pieces, 1), p)
}

func (w *Window) addNew(data []byte) {
	if len(data) > 0 {
		w.Data = append(stream.Grow(w.Data, len(data)), data...)
		w.add(Piece{Kind: New, Len: int32(len(data))})
	}
}

// Pair is the two files of a patch.
type Pair struct {
	Source, Target *io.SectionReader
	// Draft, if set, says how the target was put together from the source. What it has kept is then copied without a search.
	Draft *part.Draft
	// OnlyNearby is for a source that was edited in place. Matches are then sought only near each edit, which saves reading it twice.
	OnlyNearby bool
	// Thorough is for a patch that must not carry the source's bytes. No 63 literal bytes in a row are then in the source too,
	// and the parts that are Repacked are made of copies.
	Thorough bool
	Repacked []Repacked
	// Progress, if set, is called with the size of each further part of the target that is done.
	Progress func(bytes int64)
}

// Edited pairs a source with a draft that was made from it.
func Edited(source *io.SectionReader, draft *part.Draft) Pair {
	return Pair{Source: source, Target: draft.Reader(), Draft: draft}
}

// kept returns where a byte of the target comes from in the source, and how many bytes from there on do. That is 0 if it is not known.
func (p Pair) kept(offset int64) (from, length int64) {
	if p.Draft == nil {
		return 0, 0
	}
	run := p.Draft.RunAt(offset)
	if !run.Original {
		return 0, 0
	}
	return run.From + offset - run.At, run.End() - offset
}

// Step calls Progress, if it is set.
func (p Pair) Step(bytes int64) {
	if p.Progress != nil {
		p.Progress(bytes)
	}
}

// Find calls emit with each window of the target, in order. An empty target has one.
// They depend only on the two files, and not on the number of processors.
func Find(ctx context.Context, pair Pair, emit func(*Window) error) error {
	if pair.Thorough {
		return findThoroughly(ctx, pair, emit)
	}
	return findQuickly(ctx, pair, emit)
}

func findQuickly(ctx context.Context, pair Pair, emit func(*Window) error) error {
	windows := max(1, (pair.Target.Size()+WindowSize-1)/WindowSize)
	results := make([]chan *Window, min(int64(runtime.GOMAXPROCS(0)), maxWorkers, windows))
	group, ctx := errgroup.WithContext(ctx)
	sourceIndex := newIndex(ctx, pair.Source)
	for worker := range results {
		results[worker] = make(chan *Window)
		group.Go(func() error {
			f := newFinder(pair, sourceIndex)
			for i := int64(worker); i < windows; i += int64(len(results)) {
				window, err := f.window(ctx, i*WindowSize)
				if err != nil {
					return err
				}
				select {
				case results[worker] <- window:
				case <-ctx.Done():
					return ctx.Err()
				}
			}
			return nil
		})
	}
	group.Go(func() error {
		for i := range windows {
			select {
			case window := <-results[i%int64(len(results))]:
				if err := emit(window); err != nil {
					return err
				}
				pair.Step(window.Size)
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return nil
	})
	return group.Wait()
}
