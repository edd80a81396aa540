package nhl94_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"romgraft/games/nhl94"
	"romgraft/internal/front/ui"
	"romgraft/internal/front/ui/uitest"
)

func TestFromAStandInToTheCommandsImage(t *testing.T) {
	rom := uitest.StandIn(t, nhl94.Game{}, "nhl94-v51w", "rink <b>é.bin")
	dir := filepath.Dir(rom)
	b := uitest.Open(t, ui.Start{}, nhl94.Game{})
	b.Look("start")
	b.Click("#dump .browse")
	b.Sees("#browser-list", "the folder above")
	b.Fill("#browser-path", dir+kb.Enter)
	b.Sees("#browser-list", "rink <b>é.bin")
	b.Look("browse")
	b.Press(kb.ArrowDown + kb.Enter)
	b.Sees("#dump .result", "a stand-in, not the real game")
	b.Look("game")

	b.Click("#to-mods")
	b.Click(".tick[value=gameplay]")
	b.Click(".tick[value=pass-target]")
	b.Fill("[name='blue-line.blp']", "120")
	b.Sees("#plan", "Build waits for “Chance of a miss, %” of blue-line. Give a whole number: 0 to 100.")
	b.Look("range")
	b.Press(kb.Backspace)
	b.Sees("#plan", "Every guard holds")
	b.Click("#mods .as-command summary")
	b.Sees("#mods .command", "--mod gameplay --without pass-target --set blue-line.blp=12 -o")
	b.Click("#mods .go")
	b.Sees("#mods .messages", "Wrote")
	b.Click("#plan details:nth-of-type(1) summary")
	b.Look("mods")
	byHand, built := filepath.Join(dir, "by hand.bin"), filepath.Join(dir, "rink <b>é-modded.bin")
	uitest.Command(t, nhl94.Game{}, "build", rom, "--mod", "gameplay", "--without", "pass-target", "--set", "blue-line.blp=12", "-o", byHand, "--patch", byHand+".bps")
	if !bytes.Equal(uitest.Read(t, built), uitest.Read(t, byHand)) {
		t.Error("the page builds another image than the command")
	}

	b.Click(".tick[value=pass-assist]")
	b.Sees("#plan", "pass-assist")
	b.Click("#mods .go")
	b.Sees("#mods .messages", "There is already a file")
	if !bytes.Equal(uitest.Read(t, built), uitest.Read(t, byHand)) {
		t.Error("it has replaced a file without asking")
	}
	b.Press(kb.Enter)
	b.Sees("#mods .messages", "Wrote")

	b.Click("#tab-apply")
	b.Fill("#apply [name=patch]", byHand+".bps"+kb.Enter)
	b.Sees("#apply .messages", "Wrote")
	b.Look("apply")
	if !bytes.Equal(uitest.Read(t, filepath.Join(dir, "rink <b>é-patched.bin")), uitest.Read(t, byHand)) {
		t.Error("the patch gives another image")
	}

	b.Click("#tab-prove")
	b.Eval(`prove.fields.name.value = "blue-line-reach"`)
	b.Click("#prove .go")
	b.Sees("#prove .result", "proved")
	for _, answer := range []string{"Wrote", "There is already a file"} {
		b.TabTo("#prove .save-report")
		b.Press(kb.Enter)
		b.Until(`document.activeElement.id === "browser-name" && browser.folder`)
		b.Press(kb.Enter)
		b.Sees("#prove .saved", answer)
	}
	b.Press(kb.Enter)
	b.Sees("#prove .saved", "Wrote")
	b.Look("prove")
	uitest.Command(t, nhl94.Game{}, "prove", rom, "blue-line-reach", "--mod", "gameplay,pass-assist", "--without", "pass-target",
		"--set", "blue-line.blp=12", "--report", byHand+".html")
	if !bytes.Equal(uitest.Read(t, filepath.Join(dir, "rink <b>é-prove.html")), uitest.Read(t, byHand+".html")) {
		t.Error("the page saves another report than the command")
	}
}

func TestPlayKeepAndMeasure(t *testing.T) {
	rom := uitest.StandIn(t, nhl94.Game{}, "nhl94-retail", "rink.bin")
	b := uitest.Open(t, ui.Start{Image: rom}, nhl94.Game{})
	b.Click("#to-mods")
	b.Click(".tick[value=blue-line]")
	b.Click("#tab-play")
	b.Click("#use-mods")
	b.Fill("#battery", rom+".srm")
	b.Click("#power")
	frames := func(n int) {
		b.Until(fmt.Sprintf("display.dataset.frame > %d + %s", n, b.Eval("display.dataset.frame ?? 0")))
	}
	frames(120)
	title := b.Eval("display.toDataURL()")
	for range 3 { // the opening screens, by keyboard
		b.Press(kb.Enter)
		frames(20)
	}
	frames(100)
	if b.Eval("display.toDataURL()") == title {
		t.Fatal("Enter does not lead to the menu")
	}
	// The rest by gamepad. The screens are 320 pixels wide, and the rink is 256.
	for screen := 0; b.Eval("display.width") == "320"; screen++ {
		if screen > 20 {
			t.Fatal("Start does not lead to the rink")
		}
		b.Eval(`navigator.getGamepads = () => [{ axes: [], buttons: Array.from({ length: 10 }, (_, i) => ({ pressed: i === 9 })) }]`)
		frames(20)
		b.Eval("navigator.getGamepads = () => []")
		frames(20)
	}
	frames(60)
	b.Press("k")
	b.Sees("#play-messages", "Kept position-001")
	t.Log(b.Eval(`$("#speed").textContent`))
	b.Look("play")

	b.Click("#tab-measure")
	b.Click("#use-kept")
	b.Eval(`measure.fields.name.value = "blue-line-shots", nameReport()`)
	b.Sees("#measure .command", "--states "+strings.TrimSuffix(rom, ".bin")+"-positions")
	b.Fill("#measure [name=repeats]", "100000"+kb.Enter)
	b.Sees("#measure .progress", "trials")
	b.Click("#measure .cancel")
	b.Sees("#measure .messages", "Cancelled")
	b.Fill("#measure [name=repeats]", "1"+kb.Enter)
	b.Sees("#measure .result", "24 trials on each build: 1 state")
	b.Look("measure")
	if len(uitest.Read(t, rom+".srm")) == 0 || !bytes.Contains(uitest.Read(t, strings.TrimSuffix(rom, ".bin")+"-blue-line-shots.html"), []byte("24 trials")) {
		t.Error("the save or the report is wrong")
	}
}

func TestAWrongROM(t *testing.T) {
	rom := uitest.StandIn(t, nhl94.Game{}, "nhl94-retail", "rink.bin")
	data := uitest.Read(t, rom)
	data[0xC408]++
	uitest.Must(t, os.WriteFile(rom, data, 0o600))
	b := uitest.Open(t, ui.Start{Image: rom}, nhl94.Game{})
	b.Click("#to-mods")
	b.Click(".tick[value=gameplay]")
	b.Sees("#plan", "found    3700 0838")
	b.Look("guard")
	if b.Eval(`$("#mods .go").disabled`) != "true" {
		t.Error("it offers to build")
	}
	b.Click(".tick[value=blue-line]")
	b.Sees("#plan", "Every guard holds")

	reopen := func() {
		uitest.Must(t, os.WriteFile(rom, data, 0o600))
		b.Sees("#notices", "has been changed")
		b.Click("#notices button")
	}
	data[0xB258]++ // Without this probe it fits no release, but the user can name one.
	reopen()
	b.Sees("#dump .result", "in “Treat it as”")
	b.Look("hack")
	b.TabTo("#treat-as")
	b.Press(kb.End + kb.ArrowUp) // the stand-in of the retail game
	b.Sees("#dump .result", "only the mods whose own guards hold")
	b.Click("#to-mods")
	b.Click(".tick[value=goalie-pass]")
	b.Sees("#plan", "Every guard holds")

	clear(data[0x200:])
	reopen()
	b.Sees("#dump .result", "no bundled pack fits")
	b.Look("wrong")
	if got := b.Eval(`tabs.filter((tab) => !tab.hidden).map((tab) => tab.textContent)`); got != "Game,Play,Apply a patch,Listing,Assets" {
		t.Errorf("it offers %s", got)
	}
	b.Fill("#dump [name=image]", rom+".missing"+kb.Enter)
	b.Sees("#dump .messages", "cannot read")
}
