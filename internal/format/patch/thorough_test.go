package patch

import (
	"bytes"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"romgraft/internal/base/fuzztest"
	"romgraft/internal/format/patch/match"
	"romgraft/internal/format/patch/stream"
)

func TestAThoroughPatchCarriesNothingOfTheSource(t *testing.T) {
	random := rand.NewChaCha8([32]byte{7})
	fresh := func(size int64) []byte { return fuzztest.Must(io.ReadAll(io.LimitReader(random, size))) }
	// The usual search skips ahead in a long stretch of new data, and so misses short runs of the source there.
	source, target := fresh(1<<20), fresh(200_000)
	var runs [][]byte
	for i := range 50 {
		runs = append(runs, source[500_000+1001*i:][:63])
		target = slices.Concat(target, runs[i], fresh(301))
	}
	repacked := fresh(3000)
	span := match.Repacked{At: int64(len(target)), Size: int64(len(repacked)), Old: 900_000}
	target = slices.Concat(target, repacked, source)
	for piece := range slices.Chunk(repacked, 6) {
		runs = append(runs, piece)
	}
	for _, format := range []*Format{BPS, FormatByExtension(".xdelta")} {
		carried := func(pair match.Pair) (n int) {
			var patch bytes.Buffer
			pair.Source, pair.Target = stream.Of(source), stream.Of(target)
			fuzztest.Must(0, Create(t.Context(), &patch, format, pair))
			gives(t, patch.Bytes(), source, target)
			return len(slices.DeleteFunc(slices.Clone(runs), func(run []byte) bool { return !bytes.Contains(patch.Bytes(), run) }))
		}
		if usual, thorough := carried(match.Pair{}), carried(match.Pair{Thorough: true, Repacked: []match.Repacked{span}}); usual <= len(repacked)/6 || thorough > 0 {
			t.Errorf("of %d runs, a usual %s patch carries %d, and a thorough one %d", len(runs), format, usual, thorough)
		}
	}
}

func FuzzThoroughPatch(f *testing.F) {
	f.Add(prose(1, 500), prose(2, 500), uint16(100), uint16(200), uint16(50))
	f.Fuzz(func(t *testing.T, source, target []byte, at, size, old uint16) {
		target = slices.Concat([]byte{0}, target, source[len(source)/2:])
		pair := match.Pair{Source: stream.Of(source), Target: stream.Of(target), Thorough: true, Repacked: []match.Repacked{{At: int64(at), Size: int64(size), Old: int64(old)}}}
		var patch bytes.Buffer
		fuzztest.Must(0, Create(t.Context(), &patch, FormatByExtension(".xdelta"), pair))
		gives(t, patch.Bytes(), source, target)
	})
}
