// Package battery keeps a cartridge's battery RAM in a save file, without ever losing an earlier save.
package battery

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/infile"
	"romgraft/internal/base/outfile"
	"romgraft/internal/format/dump/mdrom"
	"romgraft/internal/format/part"
	"romgraft/internal/format/patch/stream"
	"romgraft/internal/format/srm"
	"romgraft/internal/image/filekind"
)

// File is a save file that a console reads at power-on, and writes later.
//
// A save does not say which game it is for, and a game erases one that it does not understand. So the original file is kept as
// a copy whenever the new one might not be a later version of the same save.
type File struct {
	path     string
	battery  mdrom.BatteryRAM
	saves    srm.GameSaves
	form     srm.Form
	original []byte // the version that may have to be kept: at first, the file at power-on
	current  []byte // the file as it was last read or written; nil if there is none
}

// Open reads a save file for a ROM, and checks that files can write it later. The file need not exist yet.
func Open(files *outfile.Set, path string, rom []byte, saves srm.GameSaves) (*File, error) {
	if err := files.Check(filekind.UserData(), path); err != nil {
		return nil, err
	}
	battery := mdrom.ReadHeader(rom).Saved()
	if battery == nil {
		return nil, diag.Errorf("this ROM's header declares no battery RAM").At(diag.Pos{File: path}).Commandf("name no save file").
			Pagef("leave “Battery save file” empty")
	}
	f := &File{path: path, battery: *battery, saves: saves}
	data, err := infile.Read(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(data) == 0 {
		return f, nil
	}
	if err != nil {
		return nil, diag.File("read", path, err)
	}
	if err := f.refuseOtherContent(data); err != nil {
		return nil, err.Nextf("give the emulator's .srm or .sav file, or a name that is not taken")
	}
	f.original = data
	f.current = data
	forms := srm.Candidates(data, f.battery)
	f.form = forms[0]
	for _, form := range forms {
		if saves.In(form.Read(data, f.battery.Size())) != nil { // A game's signature is better evidence than the padding.
			f.form = form
			break
		}
	}
	return f, nil
}

func (f *File) refuseOtherContent(data []byte) *diag.Message {
	found := filekind.ContentOf(stream.Of(data), f.saves)
	// A game may save anything, even text, so a file of exactly the RAM's size is accepted unless it is a ROM.
	exact := len(data) == f.battery.Size() || len(data) == f.battery.Range.Len()
	switch {
	case found.IsSaveOf(f.saves), exact && found != filekind.ROMContent:
		return nil
	case found != filekind.BinaryContent:
		return diag.Errorf("%s is not a save file: it is %s", f.path, found)
	case len(data) > max(srm.LargestFile, f.battery.Range.Len()):
		return diag.Errorf("%s is not a save file: it has %d bytes", f.path, len(data))
	case !filekind.HasExtension(f.path, filekind.SaveExtensions+" .bin") && filekind.IsMedia(stream.Of(data)):
		return diag.Errorf("%s is not a save file", f.path)
	}
	return nil
}

// Path returns the file's name.
func (f *File) Path() string { return f.path }

// IsNew reports whether the file holds no save yet.
func (f *File) IsNew() bool { return f.current == nil }

// Another returns a new save file for the same cartridge.
func (f *File) Another(path string) *File {
	return &File{path: path, battery: f.battery, saves: f.saves}
}

// RAM returns the battery RAM that the file holds, packed, or nil if the file is new.
// A file that ends early gets back the blank bytes that it lacks, since the console may hold something else there.
func (f *File) RAM() []byte {
	if f.IsNew() {
		return nil
	}
	ram := f.form.Read(f.current, f.battery.Size())
	return append(ram, bytes.Repeat([]byte{srm.Blank}, f.battery.Size()-len(ram))...)
}

// kind lets the file be replaced only while it is the one that was read. If another program has saved to it since, that save is kept.
func (f *File) kind() outfile.Kind {
	kind := filekind.Save(f.saves)
	kind.Judge = func(_ string, old *io.SectionReader) outfile.Verdict {
		return filekind.VerdictFor(old.Size() == int64(len(f.current)) && part.Has(old, 0, string(f.current)), true)
	}
	return kind
}

// Write saves battery RAM in the form that the file has, and returns the file's size.
func (f *File) Write(ctx context.Context, files *outfile.Set, ram []byte) (size int64, err error) {
	data := f.form.Write(f.current, ram)
	if f.mayLoseData(data) {
		path, made := outfile.FreeCopyName(f.path, func(earlier string) bool {
			kept, err := infile.Read(earlier)
			return err == nil && bytes.Equal(kept, f.original)
		})
		if !made {
			if err := outfile.NewSet().Save(ctx, filekind.UserData(), path, f.original); err != nil {
				return 0, err
			}
		}
		f.original = nil
		if files.Kept != nil {
			files.Kept(f.path, path)
		}
	}
	if err := files.Save(ctx, f.kind(), f.path, data); err != nil {
		return 0, err
	}
	f.current = data
	game := f.saves.In(ram)
	if game != nil && (f.original == nil || !game.HoldsSave(f.form.Read(f.original, len(ram))) || game.ContinuesSave(data, f.original)) {
		f.original = data // If the game erases its save later, this is the version to keep.
	}
	return int64(len(data)), nil
}

// mayLoseData reports whether writing data could destroy something in the file as it was found.
func (f *File) mayLoseData(data []byte) bool {
	if bytes.HasPrefix(data, f.original) {
		return false
	}
	before := f.form.Read(f.original, f.battery.Size())
	if game := f.saves.In(before); game != nil {
		return !game.ContinuesSave(data, f.original)
	}
	if srm.IsFiller(before) {
		return false
	}
	// Nothing is known about this game's saves. The file is kept unless it resembles both its new version and one of its
	// existing copies. That keeps the first version that romgraft changes, and any other save that is later put in its place.
	_, hasCopy := outfile.FreeCopyName(f.path, func(earlier string) bool {
		kept, err := infile.Read(earlier)
		return err == nil && !mostlyDiffer(before, f.form.Read(kept, len(before)))
	})
	return !hasCopy || mostlyDiffer(before, f.form.Read(data, len(before)))
}

// mostlyDiffer reports whether more than half of the data in one battery RAM differs in another. Zeros and $FF do not count as
// data.
func mostlyDiffer(ram, other []byte) bool {
	const minLostBytes = 16 // A high score with its checksum is shorter than this, and may change completely.
	if len(other) < len(ram) {
		return true
	}
	held, lost := 0, 0
	for i, b := range ram {
		if b != 0 && b != srm.Blank {
			held++
			if other[i] != b {
				lost++
			}
		}
	}
	return lost >= minLostBytes && 2*lost > held
}
