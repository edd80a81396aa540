package ui_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/adrg/xdg"
	"github.com/chromedp/chromedp/kb"

	"romgraft/internal/format/dump/rawcd"
	"romgraft/internal/front/ui"
	"romgraft/internal/front/ui/uitest"
	"romgraft/internal/mod/game/gametest"
)

func write(t *testing.T, path, text string) string {
	t.Helper()
	uitest.Must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// countingGame makes a ROM that adds 1 to the first byte of its battery RAM at each power-on, and a pack with a mod for it.
func countingGame(t *testing.T) ui.Start { return gameWithPack(t, "counter.s") }

// gameWithPack assembles a ROM, and starts a pack for it, which has the mod hello.
func gameWithPack(t *testing.T, source string) ui.Start {
	dir := t.TempDir()
	start := ui.Start{Image: filepath.Join(dir, "game.bin"), Pack: filepath.Join(dir, "pack")}
	uitest.Command(t, gametest.Tiny{}, "asm", "--cpu", "68000", filepath.Join("testdata", source), "-o", start.Image)
	uitest.Command(t, gametest.Tiny{}, "new", start.Pack, start.Image)
	return start
}

// powerOn presses Switch on or Restart, and pauses the game once it has run, which saves it.
func powerOn(b uitest.Browser) {
	b.Helper()
	turn := b.Eval("play.console?.turn ?? 0")
	b.Eval("display.dataset.frame = 0")
	b.Click("#power")
	b.Until(fmt.Sprintf("play.console?.turn > %s && display.dataset.frame > 0", turn))
	b.Eval("setRunning(false).then(() => window.savedTurn = play.console.turn)")
	b.Until("window.savedTurn === play.console.turn")
}

// expectStarts checks how many power-ons a save of countingGame has seen.
func expectStarts(t *testing.T, path string, want byte) {
	t.Helper()
	if got := uitest.Read(t, path)[0] + 1; got != want { // battery RAM starts as $FF
		t.Errorf("%s has seen %d starts, not %d", path, got, want)
	}
}

func TestAGameIsSavedWithoutANameAndFoundAgain(t *testing.T) {
	start := countingGame(t)
	b := uitest.Open(t, start, gametest.Tiny{})
	b.Click("#tab-play")
	powerOn(b)
	b.Sees("#saved-in", filepath.Join(xdg.DataHome, "romgraft", "saves", "counter-"))
	b.Look("saved")
	save := b.Eval(`$("#saved-in code").textContent`)
	expectStarts(t, save, 1)

	// The same dump under another name, and with a mod.
	moved := filepath.Join(t.TempDir(), "moved.md")
	uitest.Must(t, os.Rename(start.Image, moved))
	b.Click("#tab-dump")
	b.Fill("#dump [name=image]", moved+kb.Enter)
	b.Sees("#subject", "moved.md")
	b.Click("#to-mods")
	b.Click(".tick[value=hello]")
	b.Click("#tab-play")
	powerOn(b)
	expectStarts(t, save, 2)
}

func TestNamingASaveDuringPlay(t *testing.T) {
	start := countingGame(t)
	dir := filepath.Dir(start.Image)
	notes, older, fresh := write(t, filepath.Join(dir, "notes.txt"), "my notes"), write(t, filepath.Join(dir, "older.srm"), "\x04\x00"), filepath.Join(dir, "new.srm")
	b := uitest.Open(t, start, gametest.Tiny{})
	b.Click("#tab-play")
	b.Fill("#battery", notes)
	b.Click("#power")
	b.Sees("#play-messages", "notes.txt is not a save file")
	b.Look("not-a-save")
	b.Fill("#battery", kb.Backspace)
	powerOn(b)

	b.Fill("#battery", fresh+kb.Enter)
	b.Sees("#saved-in", fresh)
	expectStarts(t, fresh, 1)
	b.Fill("#battery", notes+kb.Enter)
	b.Sees("#battery-messages", "notes.txt is not a save file")
	b.Fill("#battery", older+kb.Enter)
	b.Sees("#battery-messages", "holds a save already")
	b.Sees("#saved-in", fresh)
	b.Look("save-is-there")
	expectStarts(t, older, 5)

	powerOn(b)
	b.Sees("#save-messages", "older.srm.bak")
	b.Look("save-copied")
	expectStarts(t, older, 6)
	expectStarts(t, fresh, 1)
	if string(uitest.Read(t, notes)) != "my notes" {
		t.Error("the notes were changed")
	}
}

func TestReplaceHoldsOnlyForTheFilesThatItNamed(t *testing.T) {
	disc := uitest.StandIn(t, gametest.Tiny{}, "tiny-disc", "disc.iso")
	in := func(name string) string { return filepath.Join(filepath.Dir(disc), name) }
	write(t, in("game.bin"), string(rawcd.Build(uitest.Read(t, disc), 2)))
	sheet := write(t, in("game.cue"), "FILE \"game.bin\" BINARY\n  TRACK 01 MODE2/2352\n    INDEX 01 00:00:00\n")
	uitest.Command(t, gametest.Tiny{}, "build", sheet, "--mod", "first")
	uitest.Command(t, gametest.Tiny{}, "build", sheet, "--mod", "first", "-o", in("other.bin"))
	uitest.Must(t, os.Remove(in("other.cue")))
	before := uitest.Read(t, in("other.bin"))

	b := uitest.Open(t, ui.Start{Image: sheet}, gametest.Tiny{})
	b.Click("#to-mods")
	b.Click(".tick[value=second]")
	b.Sees("#plan", "Every guard holds")
	b.Fill("#mods [name=output]", kb.Backspace+kb.Enter)
	b.Sees("#mods .messages", "game-modded.bin and a file "+in("game-modded.cue"))
	b.Look("replace")

	b.Fill("#mods [name=output]", in("other.cue"))
	b.Until(`!$("#mods .replace")`)
	b.Eval(fmt.Sprintf("build.run([%q, %q])", in("game-modded.bin"), in("game-modded.cue")))
	b.Sees("#mods .messages", "There is already a file "+in("other.bin"))
	if !bytes.Equal(uitest.Read(t, in("other.bin")), before) || !bytes.Equal(uitest.Read(t, in("game-modded.bin")), before) {
		t.Error("it has replaced a file without asking")
	}
	b.Click("#mods .replace")
	b.Sees("#mods .messages", "Wrote "+in("other.cue"))
	if bytes.Equal(uitest.Read(t, in("other.bin")), before) {
		t.Error("it has not replaced the file")
	}
}
