package delta

import (
	"bytes"
	"context"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func roundTrip(t rapid.TB, format Format, source, target []byte) []byte {
	t.Helper()
	data, err := Create(format, source, target)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := apply(data, source); err != nil || !bytes.Equal(got, target) {
		t.Fatalf("%s gave %d bytes for %d: %v", format, len(got), len(target), err)
	}
	return data
}

func apply(data, source []byte) ([]byte, error) {
	patch, err := Parse(data)
	if err != nil {
		return nil, err
	}
	var target bytes.Buffer
	err = patch.Apply(context.Background(), &target, io.NewSectionReader(bytes.NewReader(source), 0, int64(len(source))))
	return target.Bytes(), err
}

func TestCreateThenApplyIsTheIdentity(t *testing.T) {
	piece := rapid.OneOf(
		rapid.SliceOfN(rapid.Byte(), 0, 40),
		rapid.Custom(func(t *rapid.T) []byte {
			return bytes.Repeat([]byte{rapid.Byte().Draw(t, "byte")}, rapid.IntRange(1, 70000).Draw(t, "run"))
		}),
	)
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOfN(piece, 1, 8).Draw(t, "pieces")
		file := rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 8)
		source, target := slices.Concat(file.Draw(t, "source")...), slices.Concat(file.Draw(t, "target")...)
		roundTrip(t, IPS, source, target)
		roundTrip(t, BPS, source, target)
		roundTrip(t, XDelta, source, target)
	})
}

func TestIPSAvoidsTheOffsetThatSpellsEOF(t *testing.T) {
	const offset = 0x454F46
	source := make([]byte, offset+100)
	for _, change := range [][]byte{{0xDE, 0xAD}, bytes.Repeat([]byte{7}, 50)} {
		target := slices.Clone(source)
		copy(target[offset:], change)
		if patch := roundTrip(t, IPS, source, target); bytes.Count(patch, []byte("EOF")) != 1 {
			t.Errorf("the patch has the offset: % x", patch)
		}
	}
	got, err := apply([]byte("PATCHEOF\x00\x02\xDE\xADEOF"), source)
	if err != nil || got[offset+1] != 0xAD {
		t.Errorf("another tool's record at that offset was not applied: %v", err)
	}
}

func TestIPSRunsLengthsAndReach(t *testing.T) {
	roundTrip(t, IPS, make([]byte, 4), make([]byte, 8))
	roundTrip(t, IPS, make([]byte, 8), make([]byte, 4))
	got, err := apply([]byte("PATCH\x00\x00\x02\x00\x00\x00\x06\xFFEOF"), make([]byte, 4))
	if want := []byte{0, 0, 255, 255, 255, 255, 255, 255}; err != nil || !bytes.Equal(got, want) {
		t.Errorf("a run past the end gave % x, %v", got, err)
	}
	source := make([]byte, 1<<24+1)
	target := slices.Clone(source)
	target[1<<24-1] = 1
	roundTrip(t, IPS, source, target)
	target[1<<24] = 1
	if _, err := Create(IPS, source, target); err == nil || !strings.Contains(err.Error(), "BPS") {
		t.Errorf("a change beyond reach gave %v", err)
	}
}

func TestBPSFindsMovedDataAndKnowsItsFiles(t *testing.T) {
	source := make([]byte, 1<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(source)
	target := slices.Concat(source[700_001:], []byte("new"), source[:700_001], bytes.Repeat([]byte{0xFF}, 1<<20))
	patch := roundTrip(t, BPS, source, target)
	if len(patch) > 64 {
		t.Errorf("the patch has %d bytes", len(patch))
	}
	for want, file := range map[string][]byte{"already patched": target, "expected 1048576 bytes": source[1:]} {
		if _, err := apply(patch, file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCutOffPatchesAreRefused(t *testing.T) {
	source, target := []byte("the quick brown fox"), []byte("the quick red fox, twice")
	for _, format := range []Format{IPS, BPS} {
		patch := roundTrip(t, format, source, target)
		for end := range patch {
			if _, err := apply(patch[:end], source); err == nil {
				t.Errorf("%s cut to %d bytes was applied", format, end)
			}
		}
	}
}
