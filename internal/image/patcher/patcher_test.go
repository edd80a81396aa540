package patcher

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/outfile"
	"romgraft/internal/format/dump/ciso"
	"romgraft/internal/format/dump/mdrom"
)

// fixture is a folder to run patch jobs in.
type fixture struct {
	*testing.T
	dir  string
	said string // by the last job: its notices, and its error
}

func newFixture(t *testing.T) *fixture { return &fixture{T: t, dir: t.TempDir()} }

func (d *fixture) patcher() Patcher {
	d.said = ""
	return Patcher{
		Notify:     func(messages ...*diag.Message) { d.said += diag.List(messages).Error() + "\n" },
		Progress:   func(string, int64) (func(int64), func()) { return func(int64) {}, func() {} },
		NewOutputs: outfile.NewSet,
		Crash:      func(context.Context, []byte) string { return "" },
	}
}

// commit finishes a job that has staged its files.
func commit(ctx context.Context, files *outfile.Set, err error) error {
	if err != nil {
		return err
	}
	defer files.Discard()
	return files.Commit(ctx)
}

func (d *fixture) file(name string, data []byte) string {
	d.Helper()
	path := filepath.Join(d.dir, name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		d.Fatal(err)
	}
	return path
}

// output returns what a job wrote, and removes it.
func (d *fixture) output(path string, err error) []byte {
	d.Helper()
	data, readErr := os.ReadFile(path)
	d.said += fmt.Sprint(err)
	if (err == nil) != (readErr == nil) {
		d.Errorf("the job ended with %v, and its output with %v", err, readErr)
	}
	_ = os.Remove(path)
	if left, _ := filepath.Glob(filepath.Join(d.dir, ".*")); left != nil {
		d.Errorf("%v was left", left)
	}
	return data
}

func (d *fixture) create(extension string, form Form, old, changed []byte) []byte {
	d.Helper()
	job := CreateRequest{Old: d.file("old", old), New: d.file("new", changed), Output: filepath.Join(d.dir, "made"+extension), Form: form}
	files, err := d.patcher().Create(d.Context(), job)
	return d.output(job.Output, commit(d.Context(), files, err))
}

func (d *fixture) apply(job ApplyRequest, image []byte, patches ...[]byte) []byte {
	d.Helper()
	job.Image, job.Output = d.file("image", image), filepath.Join(d.dir, "result"+job.Output)
	for i, patch := range patches {
		job.Patches = append(job.Patches, d.file(fmt.Sprint("patch", i), patch))
	}
	_, files, err := d.patcher().Apply(d.Context(), job)
	return d.output(job.Output, commit(d.Context(), files, err))
}

// expect checks a job's output, and that it said some things; with none, that it said nothing.
func (d *fixture) expect(got, want []byte, said ...string) {
	d.Helper()
	if !bytes.Equal(got, want) || said == nil && d.said != "<nil>" || slices.ContainsFunc(said, func(s string) bool { return !strings.Contains(d.said, s) }) {
		d.Errorf("got %d bytes for %d (equal: %v); wanted to hear %q, and heard: %s", len(got), len(want), bytes.Equal(got, want), said, d.said)
	}
}

func (d *fixture) zip(files map[string][]byte) []byte {
	d.Helper()
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, data := range files {
		w, err := archive.Create(name)
		if err == nil {
			_, err = w.Write(data)
		}
		if err != nil {
			d.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		d.Fatal(err)
	}
	return out.Bytes()
}

func withBytes(file []byte, at int, data string) []byte {
	file = slices.Clone(file)
	copy(file[at:], data)
	return file
}

func withChecksum(rom []byte) []byte {
	return withBytes(rom, mdrom.ChecksumAt, string(binary.BigEndian.AppendUint16(nil, mdrom.Checksum(rom))))
}

// romAndHack returns two ROMs with right checksums.
func romAndHack() (rom, hack []byte) {
	rom = make([]byte, 64<<10)
	_, _ = rand.NewChaCha8([32]byte{}).Read(rom[mdrom.HeaderEnd:])
	rom = withChecksum(withBytes(rom, 0x100, "SEGA MEGA DRIVE"))
	return rom, withChecksum(withBytes(rom, 0x5000, "a hack"))
}

func autoJob() ApplyRequest { return ApplyRequest{Form: AutoForm} }

func TestAPatchFindsItsFormOfTheROM(t *testing.T) {
	d := newFixture(t)
	rom, hack := romAndHack()
	for _, extension := range []string{".bps", ".ups", ".xdelta"} {
		for _, theirs := range mdrom.Forms() {
			patch := d.create(extension, AutoForm, theirs.Encode(rom), theirs.Encode(hack))
			for _, ours := range mdrom.Forms() {
				var said []string
				if ours != theirs {
					said = []string{fmt.Sprintf("using the %v made from this %v", theirs, ours), "--form stored"}
				}
				d.expect(d.apply(autoJob(), ours.Encode(rom), patch), theirs.Encode(hack), said...)
				d.expect(d.apply(autoJob(), ours.Encode(hack), patch), nil, "already patched")
			}
		}
	}
	blank := make([]byte, mdrom.CopierHeader)
	patch := d.create(".bps", AutoForm, slices.Concat(blank, rom), slices.Concat(blank, hack))
	d.expect(d.apply(autoJob(), rom, patch), slices.Concat(blank, hack), "zeros for the header")
	d.expect(d.apply(ApplyRequest{Form: StoredForm}, rom, patch), nil, "for another file", "found    65536 bytes")
}

func TestIPSOnAnotherFormOfTheROM(t *testing.T) {
	d, smd := newFixture(t), mdrom.Form{Order: mdrom.SMD, Header: true}
	rom, hack := romAndHack()
	d.expect(d.apply(autoJob(), smd.Encode(rom), d.create(".ips", AutoForm, rom, hack)), hack, "using the plain ROM")
	d.expect(d.apply(autoJob(), smd.Encode(rom), d.create(".ips", "smd", rom, hack)), smd.Encode(hack), "patched as it is", "--form plain")
	stale := withBytes(rom, 0x5000, "a hack")
	d.expect(d.apply(ApplyRequest{Form: PlainForm, FixChecksum: true}, smd.Encode(rom), d.create(".ips", AutoForm, rom, stale)), hack, "using the plain ROM")
	own := func(rom []byte) []byte { return withBytes(smd.Encode(rom), 100, "the copier's") }
	d.expect(d.apply(ApplyRequest{Form: StoredForm, FixChecksum: true}, own(rom), d.create(".ips", StoredForm, own(rom), own(stale))), own(hack))
}

func TestAPatchThatRemovesAHeader(t *testing.T) {
	d := newFixture(t)
	rom, _ := romAndHack()
	headered := mdrom.Form{Header: true}.Encode(rom)
	for _, extension := range []string{".ips", ".bps", ".ups", ".xdelta"} {
		patch := d.create(extension, AutoForm, headered, rom)
		d.expect(nil, nil, "comparing this plain ROM with a 512-byte header as it is")
		d.expect(d.create(extension, StoredForm, headered, rom), patch)
		d.expect(d.apply(autoJob(), headered, patch), rom, "<nil>")
		d.expect(d.apply(ApplyRequest{Form: StoredForm}, headered, patch), rom)
	}
}

func TestArchivesOfDumpsAndPatches(t *testing.T) {
	d := newFixture(t)
	rom, hack := romAndHack()
	bps, ips := d.create(".bps", AutoForm, rom, hack), d.create(".ips", AutoForm, rom, hack)
	one := d.zip(map[string][]byte{"game.md": rom, "readme.txt": []byte("hello")})
	two := d.zip(map[string][]byte{"game.md": rom, "hack.md": hack})
	d.expect(d.create(".bps", AutoForm, one, hack), bps, `using "game.md" from the zip`)
	d.expect(d.create(".bps", AutoForm, two, hack), nil, "game.md", "hack.md")
	for _, patch := range [][]byte{bps, ips, d.zip(map[string][]byte{"../v1/hack.dat": bps, "notes.txt": []byte("PATCH NOTES"), "empty": nil})} {
		d.expect(d.apply(autoJob(), one, patch), hack, `using "game.md" from the zip`)
		d.expect(d.apply(autoJob(), two, patch), nil, "game.md", "hack.md")
	}
	d.expect(d.apply(autoJob(), d.zip(map[string][]byte{"game.md": rom[:1024]}), bps), nil, "found    1024 bytes", `that is "game.md" from the zip`)
	d.expect(d.apply(autoJob(), two, d.create(".bps", StoredForm, two, one)), one)
	d.expect(d.apply(autoJob(), rom, d.zip(map[string][]byte{"a.bps": bps, "a.ips": ips})), nil, "holds 2 patches", "a.bps", "a.ips")
	d.expect(d.apply(autoJob(), rom, one), nil, "holds no patch")
	d.expect(d.apply(ApplyRequest{Form: AutoForm, Output: ".zip"}, one, bps), nil, "not a .zip file")
}

func TestAPatchOnACompressedDisc(t *testing.T) {
	d := newFixture(t)
	disc := bytes.Repeat([]byte("a sector of sixteen bytes, twice"), 64*40)
	changed := withBytes(disc, 50_000, "edit")
	file, err := os.Create(filepath.Join(d.dir, "disc.cso"))
	if err == nil {
		err = errors.Join(ciso.CSO.Write(file, bytes.NewReader(disc), int64(len(disc))), file.Close())
	}
	cso := d.output(filepath.Join(d.dir, "disc.cso"), err)
	for _, extension := range []string{".ips", ".xdelta"} {
		d.expect(d.apply(autoJob(), cso, d.create(extension, AutoForm, disc, changed)), changed, "using the disc inside the CSO")
	}
}

func TestSeveralPatches(t *testing.T) {
	d := newFixture(t)
	rom, hack := romAndHack()
	other := withChecksum(withBytes(rom, 0x6000, "another"))
	both := withChecksum(withBytes(hack, 0x6000, "another"))
	for _, extension := range []string{".ips", ".bps", ".ups", ".xdelta"} {
		first, second := d.create(extension, AutoForm, rom, hack), d.create(extension, AutoForm, rom, other)
		// They meet only in the checksum.
		d.expect(d.apply(ApplyRequest{Form: AutoForm, Merge: true, FixChecksum: true}, rom, first, second), both)
		d.expect(d.apply(autoJob(), rom, first, d.create(extension, AutoForm, hack, both)), both)
		longer, over := slices.Concat(rom, []byte{1, 0}), withBytes(rom, 0x5004, "!!!!")
		d.expect(d.apply(ApplyRequest{Form: AutoForm, Merge: true}, rom, d.create(extension, AutoForm, rom, longer), first, d.create(extension, AutoForm, rom, over)),
			slices.Concat(withBytes(hack, 0x5004, "!!!!"), []byte{1, 0}), "patch2: warning: this patch overlaps", "patch1 in 2 bytes", "$005004-$005005")
		d.expect(d.apply(ApplyRequest{Form: AutoForm, Merge: true}, rom, first, d.create(extension, AutoForm, rom, rom[:0x5003])), hack[:0x5003], "in 3 bytes")
	}
}

func TestCtrlCWhilePatchingLeavesNothing(t *testing.T) {
	d := newFixture(t)
	source := bytes.Repeat([]byte("disc"), 1<<20)
	for _, extension := range []string{".ips", ".bps", ".ups", ".xdelta"} {
		patch := d.file("patch", d.create(extension, AutoForm, source, withBytes(source, 3<<20, "edit")))
		ctx, cancel := context.WithCancel(t.Context())
		a := d.patcher()
		a.Progress = func(string, int64) (func(int64), func()) { return func(int64) { cancel() }, func() {} }
		job := ApplyRequest{Image: d.file("image", source), Patches: []string{patch}, Output: filepath.Join(d.dir, "result"), Form: AutoForm}
		_, files, err := a.Apply(ctx, job)
		d.expect(d.output(job.Output, commit(ctx, files, err)), nil, "canceled")
		cancel()
	}
}
