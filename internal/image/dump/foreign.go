package dump

import (
	"bytes"
	"encoding/binary"
	"path/filepath"
	"strings"

	"romgraft/internal/diag"
	"romgraft/internal/format/archive"
	"romgraft/internal/format/part"
	"romgraft/internal/notation"
)

const chdMark = "MComprHD"

// refuseForeign names the forms that another program has to undo.
func (d *Dump) refuseForeign() error {
	if part.Has(d.Inner, 0, chdMark) {
		return d.refuseCHD()
	}
	if archive.FormatOf(d.Inner) != "" {
		return diag.Errorf("%q is an archive inside another", d.Name).Nextf("unpack the outer one")
	}
	for _, form := range []struct{ mark, name, step string }{
		{"Rar!\x1A\x07", "a RAR archive", "unpack it with 7-Zip or unrar"},
		{"\x1F\x8B\x08", "compressed with gzip", "unpack it with 7-Zip or `gzip -dk`"},
		{"\xFD7zXZ\x00", "compressed with xz", "unpack it with 7-Zip or `xz -dk`"},
		{"\x28\xB5\x2F\xFD", "compressed with Zstandard", "unpack it with `zstd -d`"},
		{"ECM\x00", "an ECM file", "turn it into a .bin with unecm"},
	} {
		if part.Has(d.Inner, 0, form.mark) {
			return diag.Errorf("%q is %s, which romgraft does not read", d.Name, form.name).Nextf("%s", form.step)
		}
	}
	return nil
}

// refuseCHD tells a CD from a DVD by the tag of the first metadata.
func (d *Dump) refuseCHD() error {
	const metadataAt = 48 // in version 5
	path := d.Name
	m := diag.Errorf("%q is a CHD, which romgraft does not read", d.Name)
	if d.Archive != "" {
		m.Nextf("unpack the archive")
	} else if len(d.Files) > 0 {
		path = d.Files[len(d.Files)-1]
	}
	stem := strings.TrimSuffix(path, filepath.Ext(path))
	var tag []byte
	if place, err := part.Read(d.Inner, metadataAt, 8, ""); err == nil {
		tag, _ = part.Read(d.Inner, int64(binary.BigEndian.Uint64(place)), 4, "") // without one, both commands are given
	}
	if string(tag) != "DVD " {
		m.Nextf(`convert a CD with: chdman extractcd -i %s -o %s -ob %s`, notation.Shell(path), notation.Shell(stem+".cue"), notation.Shell(stem+".bin"))
	}
	if !bytes.HasPrefix(tag, []byte("CHT")) {
		m.Nextf(`convert a DVD with: chdman extractdvd -i %s -o %s`, notation.Shell(path), notation.Shell(stem+".iso"))
	}
	return m.Notef("chdman comes with MAME")
}
