// Package rink builds the stand-in for NHL '94 from its assembly sources.
package rink

import (
	"embed"
	"encoding/binary"

	"romgraft/internal/asm"
	"romgraft/internal/asm/motorola"
	"romgraft/internal/format/mdrom"
)

//go:embed src
var sources embed.FS

// The boot check adds up the longs below its own code, but for one, and compares with the long at bootSumAt.
const (
	bootCheckAt = 0xFFAC0
	bootSumAt   = 0xFFADC
	unsummedAt  = mdrom.ChecksumAt &^ 3
)

// Build returns the ROM.
func Build() ([]byte, error) {
	files := asm.Folder{FS: sources, Prefix: "rink:"}
	path, text, err := files.Open("src/rink.s", "")
	if err != nil {
		return nil, err
	}
	program, err := asm.Assemble(path, text, asm.Options{CPU: motorola.Syntax{}, Files: files}, 0xFF)
	if err != nil {
		return nil, err
	}
	rom := program.Bytes
	sum := -binary.BigEndian.Uint32(rom[unsummedAt:])
	for at := 0; at < bootCheckAt; at += 4 {
		sum += binary.BigEndian.Uint32(rom[at:])
	}
	binary.BigEndian.PutUint32(rom[bootSumAt:], sum)
	binary.BigEndian.PutUint16(rom[mdrom.ChecksumAt:], mdrom.Checksum(rom))
	return rom, nil
}
