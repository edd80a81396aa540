package dump

import (
	"os"
	"path/filepath"
	"strings"

	"romgraft/internal/diag"
	"romgraft/internal/format/cue"
)

// followSheet opens the data track.
func (d *Dump) followSheet(text []byte) (err error) {
	if d.Sheet, err = cue.Parse(text); err != nil {
		return err
	}
	if path, ok := d.Beside(d.Sheet.Data); ok {
		return d.openFile(path)
	}
	return diag.Errorf("the cue sheet names %q, which is not beside it", cue.Base(d.Sheet.Data)).Nextf("correct its FILE line, or give the .bin itself")
}

// gatherTracks finds the cue sheet of a track that was given by itself, and the other tracks.
func (d *Dump) gatherTracks() {
	if path, ok := d.Beside(strings.TrimSuffix(d.Name, filepath.Ext(d.Name)) + ".cue"); ok && d.Sheet == nil {
		if sheet := readSheet(path); sheet != nil && strings.EqualFold(cue.Base(sheet.Data), d.Name) {
			d.Sheet, d.Files = sheet, append(d.Files, path)
		}
	}
	if d.Sheet != nil {
		for _, name := range d.Sheet.Others {
			if path, ok := d.Beside(name); ok {
				d.Files = append(d.Files, path)
			}
		}
	}
}

// readSheet returns nil for a file that is no cue sheet.
func readSheet(path string) *cue.Sheet {
	var file Dump
	if file.openFile(path) != nil {
		return nil
	}
	defer file.Close()
	sheet, _ := cue.Parse(head(file.Inner))
	return sheet
}

// Beside finds a file that a cue sheet names. It looks only in the folder of the dump, and takes any case of letters.
func (d *Dump) Beside(name string) (path string, ok bool) {
	if len(d.Files) == 0 {
		return "", false
	}
	folder, name := filepath.Dir(d.Files[0]), cue.Base(name)
	entries, _ := os.ReadDir(folder) // then nothing is found
	for _, entry := range entries {
		if entry.Name() == name || !ok && strings.EqualFold(entry.Name(), name) {
			path, ok = filepath.Join(folder, entry.Name()), true
		}
	}
	return path, ok
}
