// Package fuzz_test feeds damaged input to the parsers. None may panic, hang, or allocate what a header merely claims.
package fuzz_test

import (
	"bytes"
	"runtime/metrics"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// frugal fails the test if, by its end, it has allocated far more than an input of a size can account for.
func frugal(t *testing.T, size int) {
	before := allocated()
	t.Cleanup(func() {
		if used := allocated() - before; used > uint64(16<<20+2000*size) {
			t.Errorf("%d bytes of input took %d MiB", size, used>>20)
		}
	})
}

// fuzzFiles checks files that are mutations of some samples.
func fuzzFiles(f *testing.F, check func(*testing.T, []byte), samples ...[]byte) {
	for _, sample := range samples {
		f.Add(sample)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		frugal(t, len(file))
		check(t, file)
	})
}

// fuzzSparse is fuzzFiles for samples that are mostly padding, where few mutations would hit anything.
// The input chooses a sample, how much to cut off, and bytes to change near those that are not zero.
func fuzzSparse(f *testing.F, check func(*testing.T, []byte), samples ...[]byte) {
	places := make([][]int, len(samples))
	for i, sample := range samples {
		for at := range sample {
			if len(bytes.Trim(sample[max(at-4, 0):min(at+4, len(sample))], "\x00 ")) > 0 {
				places[i] = append(places[i], at)
			}
		}
		f.Add(uint8(i), uint16(0), []byte{})
		f.Add(uint8(i), uint16(0), []byte{0, 40, 0xFF, 1, 2, 0x7F, 2, 9, 1})
	}
	f.Fuzz(func(t *testing.T, choice uint8, cut uint16, changes []byte) {
		i := int(choice) % len(samples)
		file := bytes.Clone(samples[i])
		for ; len(changes) >= 3; changes = changes[3:] {
			file[places[i][(int(changes[0])<<8|int(changes[1]))%len(places[i])]] = changes[2]
		}
		frugal(t, len(file))
		check(t, file[:max(len(file)-int(cut), 0)])
	})
}
