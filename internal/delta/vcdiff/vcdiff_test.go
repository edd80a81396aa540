package vcdiff

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/adler32"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"romgraft/internal/testenv"
)

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(size)}).Read(data) // never fails
	return data
}

func apply(source, patch []byte) ([]byte, error) {
	var out bytes.Buffer
	_, err := Apply(context.Background(), &out, bytes.NewReader(source), bytes.NewReader(patch))
	return out.Bytes(), err
}

// xdelta runs xdelta3 on a source and one more file.
func xdelta(t *testing.T, options string, source, input []byte) []byte {
	t.Helper()
	command := exec.Command(testenv.Peer(t, "xdelta3"), append(strings.Fields(options), "-c", "-s", "a", "b")...)
	command.Dir, command.Stderr = t.TempDir(), t.Output()
	err := errors.Join(os.WriteFile(filepath.Join(command.Dir, "a"), source, 0o644), os.WriteFile(filepath.Join(command.Dir, "b"), input, 0o644))
	out, runErr := command.Output()
	if err := errors.Join(err, runErr); err != nil {
		t.Fatal(err)
	}
	return out
}

func TestAdler(t *testing.T) {
	for _, data := range [][]byte{nil, noise(127), noise(128), noise(5000), bytes.Repeat([]byte{0xFF}, 3<<20+5)} {
		if got, want := adlerStart.add(data[:len(data)/3]).add(data[len(data)/3:]), adler32.Checksum(data); uint32(got) != want {
			t.Errorf("%d bytes: %08x, want %08x", len(data), got, want)
		}
	}
}

func TestPublicVectors(t *testing.T) {
	vectors := os.DirFS(testenv.Vectors(t, "vcdiff"))
	top, _ := fs.Glob(vectors, "*/delta.vcdiff")
	nested, _ := fs.Glob(vectors, "*/*/delta.vcdiff")
	if len(top)+len(nested) < 26 {
		t.Fatalf("found only %v %v", top, nested)
	}
	for _, name := range append(top, nested...) {
		read := func(file string) []byte {
			data, err := fs.ReadFile(vectors, strings.Replace(name, "delta.vcdiff", file, 1))
			if err != nil {
				t.Fatal(err)
			}
			return data
		}
		if got, err := apply(read("source"), read("delta.vcdiff")); err != nil || !bytes.Equal(got, read("target")) {
			t.Errorf("%s differs: %v", name, err)
		}
	}
}

func TestEditsBesideXdelta(t *testing.T) {
	source := noise(2*windowSize + 12345)
	edits := []Edit{
		{0, []byte{1}},
		{5000, slices.Concat([]byte("a shorter message"), source[5019:9000], []byte{0, 0})},
		{chunkSize - 3, []byte("across chunks")},
		{windowSize - 100, make([]byte, 5000)},
		{windowSize + 1<<20, bytes.Repeat([]byte("again and "), 500)},
		{int64(len(source) - 3), []byte("end")},
	}
	target := slices.Clone(source)
	for _, e := range edits {
		copy(target[e.Offset:], e.New)
	}
	var ours bytes.Buffer
	var done int64
	if err := Write(t.Context(), &ours, bytes.NewReader(source), int64(len(source)), edits, func(n int64) { done = n }); err != nil || done != int64(len(source)) {
		t.Fatalf("%v after %d bytes", err, done)
	}
	if !bytes.Equal(xdelta(t, "-d", source, ours.Bytes()), target) {
		t.Error("xdelta3 makes another target from our patch")
	}
	theirs := xdelta(t, "-e -S none", source, target)
	if got, err := apply(source, theirs); err != nil || !bytes.Equal(got, target) {
		t.Errorf("we make another target from xdelta3's patch: %v", err)
	}
	if t.Logf("ours has %d bytes, xdelta3's %d", ours.Len(), len(theirs)); ours.Len() > len(theirs) {
		t.Error("ours is larger")
	}
}

func TestLengthsBesideXdelta(t *testing.T) {
	data := noise(3 * chunkSize)
	for _, sizes := range [][2]int{{0, 0}, {0, 100}, {100, 0}, {100, len(data)}, {len(data), 100}, {chunkSize, chunkSize + 1}} {
		source, target := data[:sizes[0]], data[:sizes[1]]
		if !bytes.Equal(xdelta(t, "-d", source, Create(source, target)), target) {
			t.Errorf("%v differs", sizes)
		}
	}
	source, doubled := data[:1000], bytes.Repeat(data[:1000], 3)
	if !bytes.Equal(xdelta(t, "-d", source, Create(source, doubled)), doubled) {
		t.Error("a target that repeats its source differs")
	}
}

func TestRoundTripAndDamage(t *testing.T) {
	text := rapid.SliceOfN(rapid.ByteMax(1), 0, 300)
	rapid.Check(t, func(t *rapid.T) {
		source, target := text.Draw(t, "source"), text.Draw(t, "target")
		patch := Create(source, target)
		if got, err := apply(source, patch); err != nil || !bytes.Equal(got, target) {
			t.Fatal("differs:", err)
		}
		patch[rapid.IntRange(5, len(patch)-1).Draw(t, "at")] = rapid.Byte().Draw(t, "value")
		if got, err := apply(source, patch); err == nil && !bytes.Equal(got, target) {
			t.Fatal("a damaged patch gave another target")
		}
	})
}

func TestRefusals(t *testing.T) {
	source := noise(4096)
	target := slices.Concat([]byte("new"), source[3:])
	patch := Create(source, target)
	var prose []byte
	for i := range 5000 {
		prose = fmt.Appendf(prose, "%d ", i*i)
	}
	for _, c := range []struct {
		want          string
		source, patch []byte
	}{
		{"not for this image", make([]byte, len(source)), patch},
		{"image is too short", source[:100], patch},
		{"cut off", source, patch[:len(patch)-1]},
		{"cut off", source, patch[:7]},
		{"not an xdelta", source, []byte("PATCH")},
		{"secondary compression", source, xdelta(t, "-e -S djw", source, prose)},
	} {
		if _, err := apply(c.source, c.patch); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("want %q, got %v", c.want, err)
		}
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	r := bytes.NewReader(source)
	for want, err := range map[string]error{
		"canceled": Write(cancelled, io.Discard, r, 4096, nil, nil),
		"cut off":  Write(t.Context(), io.Discard, r, 4097, nil, nil),
		"overlaps": Write(t.Context(), io.Discard, r, 4096, []Edit{{0, []byte("ab")}, {1, []byte("c")}}, nil),
	} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

// zeros is an endless empty image.
type zeros struct{}

func (zeros) ReadAt(out []byte, _ int64) (int, error) {
	clear(out)
	return len(out), nil
}

// tail keeps the last thing written.
type tail struct{ last []byte }

func (t *tail) Write(data []byte) (int, error) {
	t.last = data
	return len(data), nil
}

func TestPast4GiB(t *testing.T) {
	const size = 1<<32 + 4096
	var patch bytes.Buffer
	if err := Write(t.Context(), &patch, zeros{}, size, []Edit{{1<<32 + 100, []byte("far")}}, nil); err != nil || patch.Len() > 10<<10 {
		t.Fatalf("%d bytes, %v", patch.Len(), err)
	}
	var out tail
	info, err := Apply(t.Context(), &out, zeros{}, &patch)
	if err != nil || info != (Info{Windows: 257, TargetSize: size, SourceSize: size, Checksums: true}) || bytes.Index(out.last, []byte("far")) != 100 {
		t.Errorf("%+v, %v", info, err)
	}
}

func BenchmarkAdler(b *testing.B) {
	data := noise(chunkSize)
	for name, sum := range map[string]func(){"ours": func() { adlerStart.add(data) }, "standard": func() { adler32.Checksum(data) }} {
		b.Run(name, func(b *testing.B) {
			for b.SetBytes(chunkSize); b.Loop(); {
				sum()
			}
		})
	}
}

func BenchmarkWrite(b *testing.B) {
	source := bytes.NewReader(noise(16 * windowSize))
	b.ReportAllocs()
	for b.SetBytes(source.Size()); b.Loop(); {
		if err := Write(b.Context(), io.Discard, source, source.Size(), []Edit{{1 << 20, []byte("edit")}}, nil); err != nil {
			b.Fatal(err)
		}
	}
}
