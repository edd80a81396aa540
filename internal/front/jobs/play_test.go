package jobs_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/adrg/xdg"

	"romgraft/internal/base/fuzztest"
	"romgraft/internal/front/jobs"
)

// remover removes a folder when a script prints.
type remover string

func (r remover) Write(text []byte) (int, error) { return len(text), os.RemoveAll(string(r)) }

func TestRunKeepsASaveWhoseFolderHasGone(t *testing.T) {
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	xdg.Reload()
	dir, stick := t.TempDir(), t.TempDir()
	rom := make([]byte, 0x400)
	copy(rom, "\x00\xFF\xFE\x00\x00\x00\x02\x00")
	copy(rom[0x100:], "SEGA MEGA DRIVE ")
	copy(rom[0x1B0:], "RA\xF8\x20\x00\x20\x00\x01\x00\x20\x3F\xFF")
	copy(rom[0x200:], "\x13\xFC\x00\x2A\x00\x20\x00\x01\x60\xFE") // It saves the number 42, and waits.
	job := jobs.RunJob{Game: jobs.Game{Image: filepath.Join(dir, "game.bin")}, Script: filepath.Join(dir, "play.lua"), SRAM: filepath.Join(stick, "game.srm")}
	for path, data := range map[string][]byte{job.Image: rom, job.Script: []byte("emu.frameadvance(); print()")} {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	app := jobs.Quiet()
	app.Stdout = remover(stick)
	_, err := app.Run(t.Context(), job)
	copies := fuzztest.Must(filepath.Glob(filepath.Join(jobs.SaveFolder(), "*")))
	if err == nil || len(copies) != 1 || !strings.Contains(err.Error(), copies[0]) || fuzztest.Must(os.ReadFile(copies[0]))[0] != 42 {
		t.Errorf("the save is in %v, and the error is %v", copies, err)
	}
}
