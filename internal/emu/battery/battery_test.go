package battery

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"romgraft/internal/base/outfile"
	"romgraft/internal/emu/megadrive"
)

func TestASaveFromAnotherProgramIsKept(t *testing.T) {
	rom := make([]byte, 0x400)
	copy(rom[0x1B0:], "RA\xF8\x20\x00\x20\x00\x01\x00\x20\x3F\xFF") // The header declares 8 KiB of battery RAM.
	path := filepath.Join(t.TempDir(), "s.srm")
	file, err := Open(outfile.NewSet(), path, rom, nil)
	if err != nil {
		t.Fatal(err)
	}
	theirs := []byte{1, 2, 3}
	if err := os.WriteFile(path, theirs, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := file.Write(t.Context(), outfile.NewSet(), make([]byte, 0x2000)); err != nil {
		t.Fatal(err)
	}
	if kept, err := os.ReadFile(path + ".bak"); err != nil || !bytes.Equal(kept, theirs) {
		t.Errorf("the copy holds %v: %v", kept, err)
	}
}

func TestAFileThatEndsEarlyIsBlankFromThere(t *testing.T) {
	const size = 0x20000 // New RAM of this size holds zeros.
	rom := make([]byte, 0x400)
	copy(rom[0x1B0:], "RA\xE0\x20\x00\x20\x00\x00\x00\x21\xFF\xFF")
	path := filepath.Join(t.TempDir(), "s.srm")
	load := func() []byte {
		file, err := Open(outfile.NewSet(), path, rom, nil)
		if err != nil {
			t.Fatal(err)
		}
		console := megadrive.New(megadrive.NewCartridge(rom), megadrive.Options{})
		if err := console.LoadBattery(file.RAM()); err != nil {
			t.Fatal(err)
		}
		return console.SaveBattery()
	}
	if !bytes.Equal(load(), make([]byte, size)) {
		t.Error("without a file, the RAM does not hold zeros")
	}
	saved := []byte{1, 0, 3}
	if err := os.WriteFile(path, saved, 0o600); err != nil {
		t.Fatal(err)
	}
	if ram := load(); !bytes.Equal(ram, append(saved, bytes.Repeat([]byte{0xFF}, size-len(saved))...)) {
		t.Errorf("the RAM starts with % X", ram[:8])
	}
}
