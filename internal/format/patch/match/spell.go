package match

import (
	"io"

	"romgraft/internal/format/part"
	"romgraft/internal/format/patch/stream"
)

// Repacked is a part of the target that holds data of the source in another packing, so that no search can find it there.
type Repacked struct {
	At, Size int64
	Old      int64 // where the source has the data in its old packing
}

// spell returns a window that has no literal in a repacked part. Each becomes a copy of a few bytes that happen to be the same,
// from around the old data. The patch then has only offsets there, which mean nothing to someone who lacks the source.
// A value that no byte nearby has stays a literal.
func spell(w *Window, span Repacked, source *io.SectionReader) (*Window, error) {
	// A distance this short takes two or three bytes in a patch.
	const reach = 128 << 10
	if span.At >= w.At+w.Size || span.At+span.Size <= w.At {
		return w, nil
	}
	start := min(max(span.Old-reach, 0), source.Size())
	near, err := part.Read(source, start, min(2*reach, source.Size()-start), "the image")
	if err != nil {
		return nil, err
	}
	// These list where each byte and each pair occur. The place in the target chooses among them, so that one value has many spellings.
	var singles [1 << 8][]int32
	pairs := map[[2]byte][]int32{}
	for i, b := range near {
		singles[b] = append(singles[b], int32(i))
		if i+1 < len(near) {
			pairs[[2]byte(near[i:])] = append(pairs[[2]byte(near[i:])], int32(i))
		}
	}
	return w.withLiterals(func(out *Window, at int64, data []byte) {
		offsetOf := func(target int64) int { return int(min(max(target-at, 0), int64(len(data)))) }
		first, end := offsetOf(span.At), offsetOf(span.At+span.Size)
		out.addNew(data[:first])
		for i := first; i < end; {
			places := singles[data[i]]
			if i+1 < end && pairs[[2]byte(data[i:])] != nil {
				places = pairs[[2]byte(data[i:])]
			}
			if places == nil {
				out.addNew(data[i : i+1])
				i++
				continue
			}
			from := int64(places[(at+int64(i))%int64(len(places))])
			length := stream.Common(near[from:], data[i:end])
			out.add(Piece{start + from, int32(length), Copy})
			i += length
		}
		out.addNew(data[end:])
	}), nil
}
