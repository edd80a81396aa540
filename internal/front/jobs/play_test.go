package jobs_test

import (
	"crypto/sha1"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/adrg/xdg"

	"romgraft/internal/base/fuzztest"
	"romgraft/internal/emu/megadrive"
	"romgraft/internal/front/jobs"
	"romgraft/internal/mod/pack"
)

// romWith returns a ROM with battery RAM that runs some code from $200.
func romWith(code string) string {
	rom := make([]byte, 0x400)
	copy(rom, "\x00\xFF\xFE\x00\x00\x00\x02\x00")
	copy(rom[0x100:], "SEGA MEGA DRIVE ")
	copy(rom[0x1B0:], "RA\xF8\x20\x00\x20\x00\x01\x00\x20\x3F\xFF")
	copy(rom[0x200:], code)
	return string(rom)
}

func writeAll(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAPositionInsideWhatAModReplacesCanBePlayedWithIt(t *testing.T) {
	dir, rom := t.TempDir(), romWith("\x4E\x71\x4E\x71\x60\xFE")
	writeAll(t, dir, map[string]string{
		"game.bin": rom, "keep.lua": `emu.setregister("PC", 0x202); savestate.save("inside.state")`,
		"mod.s": " .patch Nops\n move.w #$4AFC,d0 ; Its second word is an illegal instruction.\n .endpatch\n",
		"pack.toml": fmt.Sprintf(`format = 1
name = "p"
platform = "megadrive"
release.only = { sha1 = "%x", sites.Nops = { at = 0x200, bytes = "4E71 4E71" } }
mod.longer = { about = "test", source = "mod.s" }
`, sha1.Sum([]byte(rom))),
	})
	game := jobs.Game{Image: filepath.Join(dir, "game.bin"), Pack: dir}
	fuzztest.Must(jobs.Quiet().Run(t.Context(), jobs.RunJob{Game: game, Script: filepath.Join(dir, "keep.lua"), Out: dir}))
	player := fuzztest.Must(jobs.Quiet().Play(t.Context(), jobs.PlayJob{
		Game: game, Request: pack.Request{Mods: []string{"longer"}}, Save: filepath.Join(dir, "game.srm"), From: filepath.Join(dir, "inside.state"),
	}))
	if _, crash := player.Run(2, [megadrive.MaxPads]megadrive.Buttons{}); crash != "" {
		t.Errorf("the game has crashed: %s", crash)
	}
}

// remover removes a folder when a script prints.
type remover string

func (r remover) Write(text []byte) (int, error) { return len(text), os.RemoveAll(string(r)) }

func TestRunKeepsASaveWhoseFolderHasGone(t *testing.T) {
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	xdg.Reload()
	dir, stick := t.TempDir(), t.TempDir()
	rom := romWith("\x13\xFC\x00\x2A\x00\x20\x00\x01\x60\xFE") // It saves the number 42, and waits.
	job := jobs.RunJob{Game: jobs.Game{Image: filepath.Join(dir, "game.bin")}, Script: filepath.Join(dir, "play.lua"), SRAM: filepath.Join(stick, "game.srm")}
	writeAll(t, dir, map[string]string{"game.bin": rom, "play.lua": "emu.frameadvance(); print()"})
	app := jobs.Quiet()
	app.Stdout = remover(stick)
	_, err := app.Run(t.Context(), job)
	copies := fuzztest.Must(filepath.Glob(filepath.Join(jobs.SaveFolder(), "*")))
	if err == nil || len(copies) != 1 || !strings.Contains(err.Error(), copies[0]) || fuzztest.Must(os.ReadFile(copies[0]))[0] != 42 {
		t.Errorf("the save is in %v, and the error is %v", copies, err)
	}
}
