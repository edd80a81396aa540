package vcdiff

import (
	"context"
	"io"
	"math"

	"romgraft/internal/format/part"
	"romgraft/internal/format/patch/match"
	"romgraft/internal/format/patch/stream"
)

// maxSegment keeps every address below 2³¹, as xdelta3 3.0 and other 32-bit readers need.
const maxSegment = math.MaxInt32 - match.WindowSize

// Create writes a patch that turns the source into the target. It has
// no secondary compression, which not every patcher reads, and no names.
func Create(ctx context.Context, patch io.Writer, pair match.Pair) error {
	if _, err := io.WriteString(patch, Magic+"\x00"); err != nil {
		return err
	}
	return match.Find(ctx, pair, func(w *match.Window) error {
		if segment := segmentOf(w.Pieces); segment.End-segment.Start > maxSegment {
			return writeSplit(patch, w, pair)
		}
		return writeWindow(patch, w)
	})
}

// segmentOf returns the range of the source that some pieces copy from.
func segmentOf(pieces []match.Piece) (segment stream.Span) {
	for _, p := range pieces {
		segment = extendSegment(segment, p)
	}
	return segment
}

func extendSegment(segment stream.Span, p match.Piece) stream.Span {
	if p.Kind != match.Copy {
		return segment
	}
	if segment.End == 0 {
		segment.Start = p.From
	}
	return stream.Span{Start: min(segment.Start, p.From), End: max(segment.End, p.From+int64(p.Len))}
}

// writeSplit writes a window whose copies span more than maxSegment as several windows.
// A short copy that lies out of range becomes literal bytes, since a new window would cost more. That is not so in a thorough patch.
func writeSplit(patch io.Writer, whole *match.Window, pair match.Pair) error {
	const minCopyForNewWindow = 64
	made, err := part.Read(pair.Target, whole.At, whole.Size, "the image")
	if err != nil {
		return err
	}
	w, segment := &match.Window{At: whole.At, Sum: stream.AdlerStart}, stream.Span{}
	for _, p := range whole.Pieces {
		wider := extendSegment(segment, p)
		far := wider.End-wider.Start > maxSegment
		if far && (p.Len >= minCopyForNewWindow || pair.Thorough) {
			if err := writeWindow(patch, w); err != nil {
				return err
			}
			w = &match.Window{At: w.At + w.Size, Sum: stream.AdlerStart}
			segment, far = stream.Span{}, false
		}
		if far || p.Kind == match.New || p.Kind == match.Repeat && p.From < w.At {
			p = match.Piece{Kind: match.New, Len: p.Len}
			w.Data = append(w.Data, made[:p.Len]...)
		}
		w.Pieces = append(w.Pieces, p)
		w.Size += int64(p.Len)
		w.Sum = w.Sum.Add(made[:p.Len])
		segment = extendSegment(segment, p)
		made = made[p.Len:]
	}
	return writeWindow(patch, w)
}
