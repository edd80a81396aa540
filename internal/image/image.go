// Package image opens a dump, and shows it as files and address spaces.
package image

import (
	"crypto/md5"
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"io"
	"os"

	"romgraft/internal/diag"
	"romgraft/internal/format/mdrom"
	"romgraft/internal/isa"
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
	ROM      []byte // of a Mega Drive image
}

// Open opens the dump at path, and tells what it is by its content.
func Open(path string) (*Image, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, diag.File("read", path, err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, mdrom.MaxSize+1))
	if err != nil {
		return nil, diag.File("read", path, err)
	}
	if len(data) > mdrom.MaxSize || !mdrom.Is(data) {
		return nil, diag.Errorf("this is not a Mega Drive ROM").At(diag.Pos{File: path}).
			Notef(`expected "SEGA" at $100, or a start address inside the file`).
			Nextf("give a plain dump (.bin, .md, .gen); unpack an archive first")
	}
	return FromROM(path, data), nil
}

// FromROM returns the image of a Mega Drive ROM that is in memory.
func FromROM(path string, rom []byte) *Image {
	return &Image{Path: path, Platform: MegaDrive, Form: "plain ROM", Size: int64(len(rom)), ROM: rom}
}

// Digests identify data, in lower-case hex. An empty one is not known.
type Digests struct {
	CRC32 string `json:"crc32,omitempty"`
	MD5   string `json:"md5,omitempty"`
	SHA1  string `json:"sha1,omitempty"`
}

// DigestsOf computes all the digests of data.
func DigestsOf(data []byte) Digests {
	md5Sum, sha1Sum := md5.Sum(data), sha1.Sum(data)
	return Digests{fmt.Sprintf("%08x", crc32.ChecksumIEEE(data)), hex.EncodeToString(md5Sum[:]), hex.EncodeToString(sha1Sum[:])}
}

// Pairs calls visit with the name and both values of each digest that d has, strongest first.
func (d Digests) Pairs(found Digests, visit func(name, want, got string)) {
	for _, pair := range [][3]string{{"sha1", d.SHA1, found.SHA1}, {"md5", d.MD5, found.MD5}, {"crc32", d.CRC32, found.CRC32}} {
		if pair[1] != "" {
			visit(pair[0], pair[1], pair[2])
		}
	}
}

// Identity returns the digests that releases are known by.
func (i *Image) Identity() (Digests, error) { return DigestsOf(i.ROM), nil }

// Space returns the address space of a file of the image. "" is the main one, and the only one of a ROM.
func (i *Image) Space(file string) (*Space, error) {
	if file != "" {
		return nil, diag.Errorf("a ROM has no file %s", file).Nextf("name files only on discs")
	}
	return &Space{CPU: isa.M68000{}, Data: i.ROM, Segments: []Segment{{Size: len(i.ROM)}}}, nil
}
