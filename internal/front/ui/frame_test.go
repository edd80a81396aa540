package ui_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/adrg/xdg"
	"github.com/chromedp/chromedp/kb"

	"romgraft/internal/front/ui"
	"romgraft/internal/front/ui/uitest"
	"romgraft/internal/mod/game/gametest"
)

const version = "[name='hello.version']"

// settled waits until romgraft has stored a text among the open game's mods.
func settled(b uitest.Browser, text string) {
	b.Helper()
	path := filepath.Join(xdg.DataHome, "romgraft", "page", b.Eval("memory.game"), "mods.json")
	b.Wait("the file "+path, func() bool {
		stored, _ := os.ReadFile(path)
		return bytes.Contains(stored, []byte(text))
	})
}

func TestThePageRemembers(t *testing.T) {
	start := countingGame(t)
	expectChoices := func(b uitest.Browser) {
		b.Helper()
		b.Until(fmt.Sprintf(`chosen.packName === %q && chosen.mods + chosen.set === "hellohello.version=7" && $("#battery").value.endsWith("mine.srm")`, start.Pack))
	}
	b := uitest.Open(t, start, gametest.Tiny{})
	b.Click("#to-play")
	b.Eval(`$("#battery").closest("details")?.toggleAttribute("open", true)`)
	b.Fill("#battery", "mine.srm"+kb.Tab)
	b.Click("#tab-mods")
	b.TabTo(".tick[value=hello]")
	b.Press(" ")
	b.TabTo(version)
	b.Press("7")
	b.Reload()
	expectChoices(b)
	b.Sees("#plan", "Every guard holds") // It is back on the same tab.

	// A restart names neither the game nor the pack.
	b.Visit(uitest.Serve(t, ui.Start{}, gametest.Tiny{}))
	expectChoices(b)
	disc := uitest.StandIn(t, gametest.Tiny{}, "tiny-disc", "disc <b>.iso")
	b.Fill("#dump [name=image]", disc+kb.Enter)
	b.Sees("#recent li:first-child", "disc <b>.iso")
	b.Until("chosen.mods.length === 0")
	b.Click("#recent li:last-child .open")
	expectChoices(b)
	b.Sees("#recent li:first-child", "game.bin")

	moved := filepath.Join(filepath.Dir(start.Image), "moved.bin")
	uitest.Must(t, os.Rename(start.Image, moved))
	b.Sees("#notices", "game.bin has been moved or removed")
	b.Visit(uitest.Serve(t, ui.Start{}, gametest.Tiny{}))
	b.Sees("#recent li:first-child", "has been moved")
	b.Look("recent")
	b.TabTo("#recent .open")
	b.Press(kb.Enter)
	b.Sees("#browser-list", "moved.bin")
	b.Press("m" + kb.Enter)
	expectChoices(b)
	b.Sees("#recent li:first-child", "moved.bin")
	b.Click("#recent li:last-child .unlist")
	b.Until(`$$("#recent li").length === 1`)

	// A damaged file costs its own value, and is kept.
	mods := write(t, filepath.Join(xdg.DataHome, "romgraft", "page", b.Eval("memory.game"), "mods.json"), `{"format": 1, "val`)
	b.Reload()
	b.Sees("#notices", "it is damaged")
	b.Click("#to-mods")
	b.Click(".tick[value=hello]")
	b.Look("damaged")
	settled(b, "hello")
	if string(uitest.Read(t, mods+".bak")) != `{"format": 1, "val` {
		t.Error("the damaged file is lost")
	}
}

func TestAPackOfYourOwn(t *testing.T) {
	start := countingGame(t)
	manifest := filepath.Join(start.Pack, "pack.toml")
	original := string(uitest.Read(t, manifest))
	b := uitest.Open(t, start, gametest.Tiny{})
	b.Click("#to-mods")
	b.Click(".tick[value=hello]")
	b.Fill(version, "3")

	// A build into the pack's folder is no edit of it.
	b.Fill("#mods [name=output]", filepath.Join("pack", "built.bin"))
	b.Click("#mods .go")
	b.Sees("#mods .messages", "Wrote "+filepath.Join(start.Pack, "built.bin"))

	write(t, manifest, original+"\nparams.more = { label = 'More <i>', default = true }\n[mod.second]\nsource = 'second.s'\n")
	write(t, filepath.Join(start.Pack, "second.s"), "")
	b.Sees("#choices", "More <i>")
	b.Sees("#mods .stale-note", "Out of date")
	b.Click(".tick[value=second]")
	b.Sees("#plan", "Every guard holds")

	// While the pack is broken, the choices stay.
	write(t, manifest, original+"\n[mod.")
	b.Sees("#plan", "pack.toml:")
	b.Look("broken-pack")
	write(t, manifest, original)
	b.Sees("#mods-messages", "You had chosen second")
	b.Sees("#plan", "Every guard holds")
	b.Until(`chosen.mods + chosen.set === "hellohello.version=3"`)

	// A bundled game is seen through its own pack.
	b.Click("#tab-dump")
	b.Fill("#dump [name=image]", uitest.StandIn(t, gametest.Tiny{}, "tiny-disc", "disc.iso")+kb.Enter)
	b.Sees("#dump .result", "is not for this game, so the pack tiny is used")
	b.Look("bundled")
	b.Click("#to-mods")
	b.Click(".tick[value=first]")
	b.Sees("#plan", "Every guard holds")
}

// holdBuilds makes each build's request wait for window.release().
const holdBuilds = `(() => {
	const realFetch = fetch;
	window.fetch = async (path, request) => {
		if (path.startsWith("job") && JSON.parse(request.body).job === "build") await new Promise((go) => { window.release = go; });
		return realFetch(path, request);
	};
})()`

func TestBuildWaitsForItsValuesAndOutlastsChanges(t *testing.T) {
	start := countingGame(t)
	in := func(name string) string { return filepath.Join(filepath.Dir(start.Image), name) }
	uitest.Command(t, gametest.Tiny{}, "build", start.Image, "--pack", start.Pack, "--mod", "hello", "--set", "hello.version=4", "-o", in("by-hand.bin"))
	b := uitest.Open(t, start, gametest.Tiny{})
	b.Click("#to-mods")
	b.Click(".tick[value=hello]")
	b.Sees(".param .range", "0 to 9")
	for _, wrong := range []string{"10", "-1", "1.5", "e", kb.Backspace} {
		b.Fill(version, "4")
		b.Sees("#plan", "Every guard holds")
		b.Fill(version, wrong)
		b.Sees("#plan", "Build waits")
		b.Until(`$("#mods .go").disabled && $(".param .problem").textContent === "Give a whole number: 0 to 9."`)
	}
	b.Fill(version, "4")

	// The output is named in the dialog, by keyboard.
	b.TabTo("#mods [name=output] + .browse")
	b.Press(kb.Enter)
	b.Until(`document.activeElement.id === "browser-name" && browser.folder`)
	b.Look("name-a-file")
	b.Press("named" + kb.Enter)
	b.Until(fmt.Sprintf("build.fields.output.value === %q", in("named.bin")))

	b.Eval(holdBuilds)
	b.Click("#mods .go")
	b.Until("window.release")
	b.Click(".tick[value=hello]")
	b.Eval("release(), window.release = null")
	b.Sees("#mods .messages", "Wrote "+in("named.bin"))
	b.Sees("#mods .stale-note", "Out of date")
	b.Look("out-of-date")
	if !bytes.Equal(uitest.Read(t, in("named.bin")), uitest.Read(t, in("by-hand.bin"))) {
		t.Error("the build does not have the mods that it was started with")
	}
	b.Click(".tick[value=hello]")
	b.Until(`!$("#mods .stale-note")`)

	// It outlasts another game too, and says so on whichever tab is shown.
	b.Fill("#mods [name=output]", "second.bin")
	b.Click("#mods .go")
	b.Until("window.release")
	b.Click("#tab-dump")
	b.Fill("#dump [name=image]", "named.bin"+kb.Enter)
	b.Sees("#subject", "named.bin")
	b.Eval("release()")
	b.Sees("#notices", "Wrote "+in("second.bin"))
	b.Look("elsewhere")
}

func TestTheAuthorsTabsAndPublish(t *testing.T) {
	disc := uitest.StandIn(t, gametest.Tiny{}, "tiny-disc", "disc.iso")
	b := uitest.Open(t, ui.Start{Image: disc}, gametest.Tiny{})
	b.Click("#to-mods")
	b.Click(".tick[value=first]")

	// On a phone, they are folded away.
	b.Resize(uitest.Phone)
	b.Until(`!$("#tab-publish").checkVisibility()`)
	b.Click("#tab-mods")
	b.Press(kb.Tab + kb.Enter + kb.Tab + kb.End)
	b.TabTo("#publish [name=edition]")
	b.Press("The <b>first" + kb.Enter)
	b.Sees("#publish .messages", "The site is written")
	b.Look("publish")
	byHand := filepath.Join(t.TempDir(), "site")
	uitest.Command(t, gametest.Tiny{}, "publish", disc, "--edition", "The <b>first=first", "-o", byHand)
	if !bytes.Equal(uitest.Read(t, filepath.Join(filepath.Dir(disc), "disc-site", "index.html")), uitest.Read(t, filepath.Join(byHand, "index.html"))) {
		t.Error("the page publishes another site than the command")
	}
}
