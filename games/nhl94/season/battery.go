package season

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"romgraft/internal/base/diag"
)

const (
	batterySize = 0x2000
	sumOffset   = batterySize - 2 // the complement of the game's sum, and then the sum
	// LargestFile is more than any emulator pads battery RAM to.
	LargestFile = 1 << 20
)

// A lane is one way in which a file can hold battery RAM: byte n is at first + n * step.
type lane struct{ first, step int }

// File is an emulator's or a flash cartridge's save file.
type File struct {
	Save *Save
	// Cut is set if the power was cut during a write. Save is then the season that the game would recover.
	Cut  bool
	data []byte
	// lanes lists the lanes that hold the season. There are two if the file has each byte twice.
	lanes []lane
}

// Open reads a save file from the disk.
func Open(path string) (*File, error) {
	data, err := readSave(path)
	if err != nil {
		return nil, diag.File("read", path, err)
	}
	file, err := ReadFile(data)
	return file, diag.Place(err, diag.Pos{File: path}).Err()
}

// ReadFile finds the season in a save file. The file may be packed, or have a byte of
// padding before or after each byte. It may be longer, or lack the $FF bytes at its end.
func ReadFile(data []byte) (*File, error) {
	if len(data) > LargestFile {
		return nil, diag.Errorf("a file this large is not a save file").Nextf("give the emulator's .srm or .sav file, not a state or a ROM")
	}
	f := locate(data)
	if len(f.lanes) == 0 {
		return nil, diag.Errorf("this file holds no season").
			Notef("expected %q at offset $%X of battery RAM, packed or with padding bytes", signature, saveOffset).
			Nextf("give the emulator's .srm or .sav file, which it may write only when it closes; other season mods' saves cannot be read")
	}
	var err error
	f.Save, err = parseSave(f.battery(f.lanes[0])[saveOffset:][:saveRoom])
	if err != nil {
		return nil, err
	}
	return f, nil
}

// locate finds the lanes that have the marks of a season.
func locate(data []byte) *File {
	f := &File{data: data}
	for _, l := range []lane{{0, 1}, {1, 2}, {0, 2}} {
		ram, cut := f.read(l)
		if IsIn(ram) {
			f.lanes = append(f.lanes, l)
			f.Cut = cut
		}
	}
	return f
}

// NotBegun reports whether a save file is missing, or has no trace of a season. A damaged season has begun.
func NotBegun(path string) bool {
	data, err := readSave(path)
	return errors.Is(err, fs.ErrNotExist) || err == nil && len(data) <= LargestFile && len(locate(data).lanes) == 0
}

// IsBuiltInto reports whether a ROM has the mod already. Its code holds the signature that it writes into a save.
func IsBuiltInto(rom []byte) bool { return bytes.Contains(rom, []byte(signature)) }

// readSave stops a little after the largest save, in case the file is a disc.
func readSave(path string) ([]byte, error) {
	in, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	return io.ReadAll(io.LimitReader(in, LargestFile+1))
}

func (f *File) battery(l lane) []byte {
	ram, _ := f.read(l)
	return ram
}

// read returns battery RAM as power-on would leave it, and whether a write had been cut.
func (f *File) read(l lane) (ram []byte, cut bool) {
	ram = bytes.Repeat([]byte{0xFF}, batterySize)
	for i := range ram {
		if at := l.first + i*l.step; at < len(f.data) {
			ram[i] = f.data[at]
		}
	}
	cut = finishWrite(ram)
	return ram, cut
}

// gameSum returns the last two bytes that the game expects of battery RAM.
func gameSum(ram []byte) []byte {
	var sum byte
	for _, b := range ram[:sumOffset] {
		sum += b
	}
	return []byte{^sum, sum}
}

// SumHolds reports whether the game will accept the file's checksum. If not, the game wipes battery RAM at power-on; with
// the season mod, the season is spared.
func (f *File) SumHolds() bool {
	ram := f.battery(f.lanes[0])
	return bytes.Equal(ram[sumOffset:], gameSum(ram))
}

// With returns the file with another season in it, in the same form, and with the game's sum right.
func (f *File) With(s Save) []byte {
	s.Check = s.check()
	ram := f.battery(f.lanes[0])
	copy(ram[saveOffset:], s.stored())
	copy(ram[sumOffset:], gameSum(ram))
	data := slices.Clone(f.data)
	for _, l := range f.lanes {
		missing := max(0, batterySize*l.step-len(data))
		data = append(data, bytes.Repeat([]byte{0xFF}, missing)...)
		for i, b := range ram {
			data[l.first+i*l.step] = b
		}
	}
	return data
}
