package ui_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"romgraft/internal/front/ui/uitest"
	"romgraft/internal/mod/game/gametest"
)

// colour is the colour in the middle of the screen.
const colour = `display.getContext("2d").getImageData(100, 100, 1, 1).data.join()`

// pressB presses B in the game of colours.s, and waits until it has changed the screen.
func pressB(b uitest.Browser) {
	b.Helper()
	before := b.Eval(colour)
	b.Press("x")
	b.Until(fmt.Sprintf("%s !== %q", colour, before))
}

// startWith does something that switches the console on, and waits until the game has drawn.
func startWith(b uitest.Browser, start func()) {
	b.Helper()
	turn := b.Eval("play.console?.turn ?? 0")
	start()
	b.Until("play.console?.turn > " + turn + " && " + colour + `.endsWith(",255")`)
	frame := b.Eval("display.dataset.frame")
	b.Until("display.dataset.frame > 2 + " + frame)
}

func pause(b uitest.Browser) {
	b.Helper()
	b.Eval("window.isSaved = false, Promise.resolve(setRunning(false)).then(() => window.isSaved = true)")
	b.Until("isSaved")
}

// card is the selector of a position's card, or of something on it.
func card(tab, name, inside string) string {
	return fmt.Sprintf("#%s .position[data-file='%s.state'] %s", tab, name, inside)
}

func TestPositionsAreKeptPlayedRenamedAndRemoved(t *testing.T) {
	start := gameWithPack(t, "colours.s")
	folder := strings.TrimSuffix(start.Image, ".bin") + "-positions"
	b := uitest.Open(t, start, gametest.Tiny{})
	b.Click("#tab-play")
	b.Sees("#play-positions", "None yet")
	b.Look("play-off")
	b.TabTo("#power")
	startWith(b, func() { b.Press(kb.Enter) })
	pressB(b)
	b.Sees("#saved-notice", "Saved")
	save, first := b.Eval(`$("#saved-in code").textContent`), b.Eval(colour)
	b.Press("k")
	b.Until(fmt.Sprintf("$(%q)?.naturalWidth === 320", card("play", "position-001", "img")))
	pressB(b)
	pressB(b)
	b.Press(kb.ArrowUp)
	b.Until("display.width === 256")
	b.Press("k")
	b.Until(fmt.Sprintf("$(%q)?.naturalWidth === 256", card("play", "position-002", "img")))
	b.Look("play-positions")

	// Going back to a position does not take the save back, and what is saved from there is kept too.
	b.TabTo(card("play", "position-001", ".play"))
	startWith(b, func() { b.Press(kb.Enter) })
	b.Until(fmt.Sprintf("%s === %q && display.width === 320", colour, first))
	b.Sees("#save-messages", "is left as it is")
	pressB(b)
	pause(b)
	expectStarts(t, save, 3)
	expectStarts(t, strings.TrimSuffix(save, ".srm")+"-from-position-001.srm", 2)

	other := uitest.Read(t, filepath.Join(folder, "position-002.state"))
	b.TabTo(card("play", "position-001", ".rename"))
	b.Press(kb.Enter + "position-002" + kb.Enter)
	b.Sees(card("play", "position-001", ""), "there is already a position named position-002")
	b.Look("play-rename")
	b.Fill(card("play", "position-001", "input"), "Zoë & the final"+kb.Enter)
	b.Until(fmt.Sprintf("document.activeElement.matches(%q)", card("play", "Zoë & the final", ".rename")))

	b.Click(card("play", "position-002", ".remove"))
	b.Sees("#play-positions", "Removed position-002")
	b.Until(`$$("#play .position").length === 1`)
	b.Look("play-removed")
	b.Press(kb.Enter) // Undo has the focus.
	b.Click(card("play", "position-002", ".remove"))
	b.Sees("#play-positions", "Removed position-002")
	b.Reload()
	b.Click("#tab-play")
	b.Click("#play .removed summary")
	b.Click("#play .put-back")
	b.Until(`$$("#play .position").length === 2`)
	if !bytes.Equal(uitest.Read(t, filepath.Join(folder, "position-002.state")), other) {
		t.Error("the position has changed")
	}

	// A position of another game is refused.
	write(t, filepath.Join(filepath.Dir(start.Image), "save.lua"), `savestate.save("foreign.state")`)
	uitest.Command(t, gametest.Tiny{}, "run", countingGame(t).Image, "--script", filepath.Join(filepath.Dir(start.Image), "save.lua"), "--out", folder)
	b.Eval(`dispatchEvent(new Event("focus"))`)
	b.Click(card("play", "foreign", ".play"))
	b.Sees("#play-messages", `foreign is a position of another game, "COUNTER"`)
}

func TestMeasureTakesOnlyFairPositions(t *testing.T) {
	start := gameWithPack(t, "colours.s")
	folder := strings.TrimSuffix(start.Image, ".bin") + "-positions"
	write(t, filepath.Join(start.Pack, "experiments", "smoke.lua"), `return { mods = {"hello"}, trial = function() emu.frameadvance(); return { n = 1 } end }`)
	b := uitest.Open(t, start, gametest.Tiny{})
	b.Click("#tab-mods")
	b.Click(".tick[value=hello]")
	b.Click("#tab-play")
	startWith(b, func() { b.Click("#power") })
	b.Press("k")
	b.Sees("#play-messages", "Measure will leave it out")
	b.Sees(card("play", "position-001", ""), "Reached on a build with hello")

	b.Click("#tab-measure")
	b.Click("#use-kept")
	b.Sees("#measure-starts", "1 position, of which 1 will be left out")
	b.Click("#measure .go")
	b.Sees("#measure .messages", "position-001.state cannot be used: the position was reached on a build with hello")
	b.Look("measure-refused")

	b.Click("#tab-play")
	startWith(b, func() { b.Click("#play .without-mods") })
	b.Press("k")
	b.Sees("#play-messages", "Kept position-002")
	write(t, filepath.Join(folder, "cut.state"), string(uitest.Read(t, filepath.Join(folder, "position-002.state"))[:99]))
	write(t, filepath.Join(folder, "released.state"), string(uitest.Read(t, "../../emu/megadrive/testdata/format1.state")))
	b.Eval(`dispatchEvent(new Event("focus"))`)
	b.Sees(card("play", "cut", ""), "cut off or damaged")
	b.Look("play-bad-position")

	b.Click("#tab-measure")
	b.Sees("#measure-starts", "4 positions, of which 2 will be left out")
	b.Sees(card("measure", "released", ""), "not known whether mods")
	b.Click("#measure .go")
	b.Sees("#measure .result", "2 states")
	b.Sees("#measure .result", "cut.state had to be left out")
	b.Sees("#measure .result", "it is not known which build was played up to released")
	b.Look("measure-left-out")
	b.TabTo(card("measure", "cut", ".remove"))
	b.Press(kb.Enter)
	b.Sees("#measure-starts", "3 positions, of which 1 will be left out")
	b.Sees("#measure .stale-note", "Out of date")
}

func TestPlayAsksForAnotherPlaceWhenTheSavesFolderGoes(t *testing.T) {
	start := gameWithPack(t, "colours.s")
	stick, away := filepath.Join(t.TempDir(), "stick"), filepath.Join(t.TempDir(), "away")
	uitest.Must(t, os.Mkdir(stick, 0o700))
	b := uitest.Open(t, start, gametest.Tiny{})
	b.Click("#tab-play")
	b.Fill("#battery", filepath.Join(stick, "game.srm")+kb.Enter)
	startWith(b, func() { b.Click("#power") })
	pressB(b)
	b.Sees("#saved-notice", "Saved")

	// The stick is pulled out, with the only file. The game has saved nothing since.
	uitest.Must(t, os.Rename(stick, away))
	b.Eval("saves.askedAt = -Infinity")
	b.Sees("#save-lost", "Nothing is lost")
	b.Until(`!isRunning() && document.activeElement.id === "save-lost"`)
	rescue := b.Eval(`$("#save-lost code").textContent`)
	expectStarts(t, rescue, 1)
	b.Click("#pause")
	b.Click("#save-again")
	b.Sees("#save-lost", "still cannot be saved there")
	b.Look("save-lost")
	uitest.Must(t, os.Rename(away, stick))
	b.Click("#save-again")
	b.Until("isRunning() && !isSaveLost()")

	// Now it goes for good, and the game saves again. Another save is not replaced.
	uitest.Must(t, os.RemoveAll(stick))
	pressB(b)
	b.Eval("saves.askedAt = -Infinity")
	b.Sees("#save-lost", "Nothing is lost")
	expectStarts(t, rescue, 2)
	suggestion, taken := b.Eval(`$("#new-save").value`), write(t, filepath.Join(t.TempDir(), "taken.srm"), "\x08\x00")
	b.TabTo("#new-save")
	b.Press(taken + kb.Enter)
	b.Sees("#save-lost", "holds a save already")
	b.Fill("#new-save", suggestion+kb.Enter)
	b.Until("isRunning() && !isSaveLost()")
	expectStarts(t, taken, 9)
	expectStarts(t, suggestion, 2)

	// The new place is remembered, and a page that goes away in the middle of a game loses nothing.
	b.Reload()
	b.Click("#tab-play")
	startWith(b, func() { b.Click("#power") })
	b.Eval("saveIfDue = () => {}, saveBattery = () => {}")
	pressB(b)
	b.Reload()
	b.Wait("the save", func() bool { return uitest.Read(t, suggestion)[0]+1 == 3 })
}

func TestPadsOnTheScreenAndOnAnAdaptor(t *testing.T) {
	b := uitest.Open(t, gameWithPack(t, "colours.s"), gametest.Tiny{})
	b.Click("#tab-play")
	startWith(b, func() { b.Click("#screen") })
	before := b.Eval(colour)
	b.Eval(`$("#touch-pad").style.display = "flex"`)
	b.Click("#touch-pad [data-button=B]")
	b.Until(fmt.Sprintf("%s !== %q && document.activeElement === display", colour, before))
	b.Click("#touch-pad [data-button=Up]")
	b.Until("display.width === 256")

	// An interlaced picture has twice the lines, on the same screen.
	pause(b)
	height := b.Eval("display.clientHeight")
	b.Eval("showFrame({ picture: new ImageData(320, 448), sound: [] })")
	b.Until("display.height === 448 && display.clientHeight === " + height)

	b.TabTo("#adaptor")
	b.Press(kb.ArrowDown)
	startWith(b, func() { b.Click("#play .restart") })
	b.Eval(`navigator.getGamepads = () => [0, 1, 2, 9].map((held) => ({ buttons: Array.from({ length: 10 }, (_, i) => ({ pressed: i === held })) }))`)
	if got := b.Eval(`play.pads.read(play.console).map((bits) => play.console.buttons[Math.log2(bits)])`); got != "B,C,A,Start" {
		t.Errorf("the four pads hold %s", got)
	}
}
