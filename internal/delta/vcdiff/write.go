package vcdiff

import (
	"bytes"
	"context"
	"io"
	"runtime"
	"sort"

	"golang.org/x/sync/errgroup"

	"romgraft/internal/diag"
	"romgraft/internal/format/part"
)

const (
	windowSize = 16 << 20  // the most that xdelta3 3.0 accepts
	chunkSize  = 256 << 10 // small enough to be summed while it is still in the processor's cache
	maxWorkers = 4         // more would only make a disk seek
)

// Edit is bytes that replace as many of the source.
type Edit struct {
	Offset int64
	New    []byte
}

func (e Edit) end() int64 { return e.Offset + int64(len(e.New)) }

// Write writes the patch that makes edits to a source of the given size. They must be in order and must not overlap.
// All of the source is read, for the checksums. progress, if not nil, is told how many bytes are done.
func Write(ctx context.Context, patch io.Writer, source io.ReaderAt, size int64, edits []Edit, progress func(done int64)) error {
	var end int64
	for _, e := range edits {
		if e.Offset < end || e.end() > size {
			return diag.Errorf("the edit at byte %#x overlaps the one before it, or lies outside the image", e.Offset).
				Nextf("give edits in order, within the image's %d bytes", size)
		}
		end = e.end()
	}
	edited := func(offset int64, old, scratch []byte) []byte {
		first := sort.Search(len(edits), func(i int) bool { return edits[i].end() > offset })
		changed := old
		for i, e := range edits[first:] {
			if e.Offset >= offset+int64(len(old)) {
				break
			}
			if i == 0 {
				changed = scratch[:copy(scratch, old)]
			}
			copy(changed[max(e.Offset-offset, 0):], e.New[max(offset-e.Offset, 0):])
		}
		return changed
	}
	return job{source, size, size, edited}.write(ctx, patch, progress)
}

// Create returns a patch that turns source into target. It finds data that has moved only a short way.
func Create(source, target []byte) []byte {
	var patch bytes.Buffer
	piece := func(offset int64, _, scratch []byte) []byte { return target[offset:][:len(scratch)] }
	// Memory neither fails to be read nor to be written.
	_ = job{bytes.NewReader(source), int64(len(source)), int64(len(target)), piece}.write(context.Background(), &patch, nil)
	return patch.Bytes()
}

// job is a patch to be written.
type job struct {
	source                 io.ReaderAt
	sourceSize, targetSize int64
	// target returns len(scratch) bytes of the target from an offset, at which the source has old.
	target func(offset int64, old, scratch []byte) []byte
}

func (j job) write(ctx context.Context, patch io.Writer, progress func(done int64)) error {
	if _, err := io.WriteString(patch, Magic+"\x00"); err != nil {
		return err
	}
	// xdelta3 wants a window even for an empty target.
	windows := max(1, (j.targetSize+windowSize-1)/windowSize)
	results := make([]chan []byte, min(int64(runtime.GOMAXPROCS(0)), maxWorkers, windows))
	group, ctx := errgroup.WithContext(ctx)
	for worker := range results {
		results[worker] = make(chan []byte, 1)
		group.Go(func() error {
			e := newEncoder()
			for i := int64(worker); i < windows; i += int64(len(results)) {
				window, err := j.window(ctx, e, i*windowSize)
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
				if _, err := patch.Write(window); err != nil {
					return err
				}
			case <-ctx.Done():
				return ctx.Err()
			}
			if progress != nil {
				progress(min((i+1)*windowSize, j.targetSize))
			}
		}
		return nil
	})
	return group.Wait()
}

// window encodes the target from start, against the same stretch of the source.
func (j job) window(ctx context.Context, e *encoder, start int64) ([]byte, error) {
	end := min(start+windowSize, j.targetSize)
	e.begin(max(min(end, j.sourceSize)-start, 0))
	sum := adlerStart
	for at := start; at < end; at += chunkSize {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		length := min(chunkSize, end-at)
		old := e.old[:max(min(length, j.sourceSize-at), 0)]
		if err := part.Fill(j.source, old, at, "the image"); err != nil {
			return nil, err
		}
		changed := j.target(at, old, e.scratch[:length])
		sum = sum.add(changed)
		e.compare(at-start, old, changed)
	}
	return e.finish(start, sum), nil
}
