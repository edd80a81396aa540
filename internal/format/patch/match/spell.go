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
		for len(data) > 0 {
			places, length := singles[data[0]], 1
			if len(data) > 1 && pairs[[2]byte(data)] != nil {
				places = pairs[[2]byte(data)]
			}
			if at < span.At || at >= span.At+span.Size || places == nil {
				out.addNew(data[:1])
			} else {
				from := int64(places[at%int64(len(places))])
				length = stream.Common(near[from:], data)
				out.add(Piece{start + from, int32(length), Copy})
			}
			at, data = at+int64(length), data[length:]
		}
	}), nil
}
