package website_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"romgraft/internal/base/fuzztest"
	"romgraft/internal/front/ui/uitest"
	"romgraft/internal/mod/game/gametest"
)

// bench is a folder in which an author works.
type bench struct {
	*testing.T
	dir string
}

func (b bench) path(name string) string { return filepath.Join(b.dir, name) }

func (b bench) write(name string, data []byte) string {
	b.Helper()
	uitest.Must(b.T, os.MkdirAll(filepath.Dir(b.path(name)), 0o700))
	uitest.Must(b.T, os.WriteFile(b.path(name), data, 0o600))
	return b.path(name)
}

func (b bench) run(args ...string) {
	b.Helper()
	uitest.Command(b.T, gametest.Tiny{}, args...)
}

// build returns what `romgraft build` makes of a dump.
func (b bench) build(dump string, args ...string) []byte {
	b.Helper()
	out := b.path("built" + filepath.Ext(dump))
	b.run(append([]string{"build", dump, "--pack", b.path("pack"), "-o", out}, args...)...)
	return uitest.Read(b.T, out)
}

type member struct {
	name   string
	data   []byte
	method uint16
}

func zipOf(members ...member) []byte {
	var file bytes.Buffer
	w := zip.NewWriter(&file)
	w.RegisterCompressor(9, func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriter(w), nil })
	for _, m := range members {
		fuzztest.Must(fuzztest.Must(w.CreateHeader(&zip.FileHeader{Name: m.name, Method: m.method})).Write(m.data))
	}
	_ = w.Close() // It writes to memory.
	return file.Bytes()
}

// zip64Of rewrites the directory of a zip with one member, so that each size and offset is in a zip64 field.
func zip64Of(m member) []byte {
	order, file := binary.LittleEndian, zipOf(m)
	start := int(order.Uint32(file[len(file)-6:]))
	entry := slices.Clone(file[start : len(file)-22])
	entry = append(entry, 1, 0, 24, 0)
	order.PutUint16(entry[30:], 28)
	for _, at := range []int{24, 20, 42} {
		entry = order.AppendUint64(entry, uint64(order.Uint32(entry[at:])))
		order.PutUint32(entry[at:], 0xFFFFFFFF)
	}
	end := []byte("PK\x06\x06")
	for _, n := range []int{44, 45 | 45<<16, 1, 1, len(entry), start} { // The second holds the versions and this disk's number.
		end = order.AppendUint64(end, uint64(n))
	}
	end = slices.Insert(end, 20, 0, 0, 0, 0) // the number of the directory's disk
	end = order.AppendUint32(order.AppendUint64(append(end, "PK\x06\x07\x00\x00\x00\x00"...), uint64(start+len(entry))), 1)
	return slices.Concat(file[:start], entry, end, []byte("PK\x05\x06\x00\x00\x00\x00"), bytes.Repeat([]byte{0xFF}, 12), []byte{0, 0})
}

func gzipOf(data []byte) []byte {
	var file bytes.Buffer
	w := gzip.NewWriter(&file)
	fuzztest.Must(w.Write(data))
	_ = w.Close() // It writes to memory.
	return file.Bytes()
}

func noise(seed byte, size int) []byte {
	return fuzztest.Must(io.ReadAll(io.LimitReader(rand.NewChaCha8([32]byte{seed}), int64(size))))
}

func expectText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("expected %q in: %s", part, text)
		}
	}
}

// expectGame makes and saves the game, and compares it with a build.
func expectGame(p *uitest.Player, what string, want []byte) (name string) {
	p.Helper()
	expectText(p.T, p.Make(), "is ready")
	name, got := p.Save()
	if !bytes.Equal(got, want) {
		p.Errorf("%s gives %d bytes that are not the build's %d", what, len(got), len(want))
	}
	return name
}
