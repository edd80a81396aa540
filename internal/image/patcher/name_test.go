package patcher

import (
	"path/filepath"
	"testing"

	"romgraft/internal/format/dump/mdrom"
)

func TestTheDefaultNameSuitsTheResult(t *testing.T) {
	d := newFixture(t)
	rom, hack := romAndHack()
	smd := mdrom.Form{Order: mdrom.SMD, Header: true}
	plain, forSMD := d.create(".bps", AutoForm, rom, hack), d.create(".bps", StoredForm, smd.Encode(rom), smd.Encode(hack))
	for _, c := range []struct {
		name         string
		image, patch []byte
		want         string
	}{
		{"a.md", rom, plain, "a-patched.md"},
		{"b", rom, plain, "b-patched"},
		{"c.iso", rom, plain, "c-patched.bin"},
		{"d.smd", rom, plain, "d-patched.bin"},
		{"e.smd", smd.Encode(rom), plain, "e-patched.bin"},
		{"f.smd", smd.Encode(rom), forSMD, "f-patched.smd"},
		{"g.smd", smd.Encode(rom), d.create(".ips", AutoForm, rom, hack), "g-patched.bin"},
		{"h.zip", d.zip(map[string][]byte{"game.gen": rom}), plain, "h-patched.gen"},
		{"i.zip", d.zip(map[string][]byte{"game.smd": smd.Encode(rom)}), plain, "i-patched.bin"},
		{"j.jpg", []byte("any file"), ipsOf(map[int]string{0: "our"}), "j-patched.jpg"},
	} {
		job := ApplyRequest{Image: d.file(c.name, c.image), Patches: []string{d.file("patch", c.patch)}, Form: AutoForm}
		if got, err := d.patcher().DefaultOutput(t.Context(), job); filepath.Base(got) != c.want {
			t.Errorf("%s gets the name %s, not %s: %v", c.name, got, c.want, err)
		}
		_, files, err := d.patcher().Apply(t.Context(), job)
		if d.output(filepath.Join(d.dir, c.want), commit(t.Context(), files, err)) == nil {
			t.Errorf("%s: %s", c.name, d.said)
		}
	}
}
