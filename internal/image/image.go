// Package image opens a dump, and shows it as files and address spaces.
package image

import (
	"bytes"
	"io"

	"romgraft/internal/diag"
	"romgraft/internal/disc"
	"romgraft/internal/format/mdrom"
)

// Platform is a console.
type Platform string

// The platforms.
const (
	MegaDrive Platform = "megadrive"
	PS2       Platform = "ps2"
)

// Image is one dump. It is never changed.
type Image struct {
	Path     string
	Platform Platform
	Form     string // how the dump is stored
	Size     int64
	ROM      []byte     // of a Mega Drive image
	Tree     *disc.Tree // of a PS2 image

	spaces   map[string]*Space
	identity *Digests
}

// Open opens the dump at path, and tells what it is by its content. The caller defers Close.
func Open(path string) (*Image, error) {
	tree, err := disc.Open(path)
	if err != nil {
		return nil, diag.Place(err, diag.Pos{File: path})
	}
	if tree.Root.Kind() != disc.File {
		return fromTree(path, tree), nil
	}
	defer tree.Close()
	var data []byte
	if tree.Root.Size() <= mdrom.MaxSize {
		if data, err = tree.Root.Bytes(); err != nil {
			return nil, diag.Place(err, diag.Pos{File: path})
		}
	}
	if !mdrom.Is(data) {
		return nil, diag.Errorf("this is not a Mega Drive ROM, a PS2 disc or a file of one").At(diag.Pos{File: path}).
			Notef(`expected "SEGA" at $100, an ISO 9660 volume at $8000, or an ELF header`).
			Nextf("give a plain dump (.bin, .md, .gen or .iso); unpack an archive first")
	}
	return FromROM(path, data), nil
}

func fromTree(path string, tree *disc.Tree) *Image {
	form, ok := map[disc.Kind]string{disc.Volume: "ISO 9660 disc", disc.Folder: "extracted folder", disc.Executable: "bare ELF"}[tree.Root.Kind()]
	if !ok {
		form = "single " + string(tree.Root.Kind()) + " file"
	}
	return &Image{Path: path, Platform: PS2, Form: form, Size: tree.Root.Size(), Tree: tree, spaces: map[string]*Space{}}
}

// FromDisc returns the image of a disc that is in memory.
func FromDisc(path string, data []byte) (*Image, error) {
	tree, err := disc.New(path, bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	return fromTree(path, tree), nil
}

// Close releases the image's file.
func (i *Image) Close() {
	if i.Tree != nil {
		i.Tree.Close()
	}
}

// Reader returns all the bytes of the image. A folder has none.
func (i *Image) Reader() (*io.SectionReader, error) {
	switch {
	case i.Tree == nil:
		return io.NewSectionReader(bytes.NewReader(i.ROM), 0, i.Size), nil
	case i.Tree.Root.IsFolder():
		return nil, diag.Errorf("%s is a folder, which can be read but not built on", i.Path).Nextf("give the disc image, or the bare executable")
	}
	return i.Tree.Root.Reader()
}

// FromROM returns the image of a Mega Drive ROM that is in memory.
func FromROM(path string, rom []byte) *Image {
	return &Image{Path: path, Platform: MegaDrive, Form: "plain ROM", Size: int64(len(rom)), ROM: rom, spaces: map[string]*Space{}}
}
