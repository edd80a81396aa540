package nhl94_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"romgraft/games/nhl94"
	"romgraft/internal/front/ui"
	"romgraft/internal/front/ui/uitest"
)

// beginSeason presses Start until the running game has begun a season and saved it.
func (e editing) beginSeason() {
	e.Helper()
	e.Until(`isRunning()`)
	e.Eval(`window.hasSeason = false, window.tapper = setInterval(() => {
		if (display.dataset.frame % 32 < 16) play.pads.hold("test", ["Start"]); else play.pads.release("test");
	}, 20), window.looker = setInterval(() => ask("season/show", seasonRequest()).then((reply) => { window.hasSeason ||= !!reply.season; }), 1000)`)
	e.Until(`hasSeason`)
	e.Eval(`clearInterval(tapper), clearInterval(looker)`)
}

func TestRostersPlayAndSeasonAgree(t *testing.T) {
	rom := uitest.StandIn(t, nhl94.Game{}, "nhl94-v51w", "rink.bin")
	in := func(name string) string { return filepath.Join(filepath.Dir(rom), name) }
	manifest := "format = 1\nname = 'mine'\nextends = 'nhl94'\nmod.hack.patch = 'hack.ips'\n"
	uitest.Must(t, os.Mkdir(in("pack"), 0o700))
	uitest.Must(t, os.WriteFile(in("pack/pack.toml"), []byte(manifest), 0o600))
	uitest.Must(t, os.WriteFile(in("pack/hack.ips"), []byte("PATCH\x00\x01\xC8\x00\x04hackEOF"), 0o600)) // the header's notes
	keepToLoopback(t)
	e := editing{uitest.Open(t, ui.Start{Image: rom, Pack: in("pack")}, nhl94.Game{})}

	// Mods says what the rosters lack.
	e.Click("#tab-mods")
	for _, mod := range []string{"hack", "season", "rosters"} {
		e.Click(".tick[value=" + mod + "]")
	}
	e.Sees("#mods .reminders", "has no teams yet")
	e.show()
	e.Fill("#roster-grid tbody [data-field=speed]", "6")
	e.idle()
	e.Click("#tab-mods")
	e.Sees("#mods .reminders", "edits are not saved")
	e.Look("unsaved-rosters")
	e.Click("#mods .reminders button")
	e.idle()
	e.Click("#roster-play")

	// Season reads the save that Play writes, also under a mod's patch file.
	e.beginSeason()
	e.Press("k")
	e.Sees("#play-positions", "position-001")
	save, turn := e.Eval(`play.console.save`), e.Eval(`play.console.turn`)
	e.Click("#tab-season")
	e.Sees("#season-state", "0 of 82 games played")
	e.Until(fmt.Sprintf(`ask("season/show", {...withMods(), save: ""}).then((reply) => { window.usual = reply.save; }) && window.usual === %q`, save))

	// A look at the rosters does not end the game in progress.
	e.show()
	e.Click("#roster-play")
	e.Until(`isRunning()`)
	if e.Eval(`play.console.turn`) != turn || e.Eval(`$("#play .reminders").textContent`) != "" {
		t.Error("the game has been restarted, or a reminder has stayed")
	}

	// Play says that the season has to be carried over, until it has been.
	e.show()
	e.Fill("#roster-grid tbody [data-field=name]", "New Name")
	e.Click("#roster-save")
	e.Sees("#roster-said", "Saved")
	e.Click("#tab-play")
	e.Sees("#play .reminders", "carried over")
	e.Look("season-behind")
	e.Click("#play .reminders button")
	e.Click("#season-carry")
	e.Until(`$("#play .reminders").textContent === ""`)

	// From a position, the game saves in another file, and Season follows.
	e.Click("#tab-play")
	e.Click("#play-positions .play")
	e.Sees("#saved-in", "from-position-001")
	e.Click("#tab-season")
	e.Sees("#season-from", "from-position-001")

	// A save on a stick that has been pulled out is not "no season".
	e.Fill("#season-save", in("stick/season.srm")+kb.Enter)
	e.Sees("#season-messages", "is not there")

	// A game that has been built with the mod is played as it is, and mods that it cannot take do not keep it from being played.
	uitest.Command(t, nhl94.Game{}, "build", rom, "--mod", "season", "-o", in("built.bin"))
	e.Click("#tab-dump")
	e.Fill("#dump [name=image]", in("built.bin")+kb.Enter)
	e.Sees("#subject", "built.bin")
	e.Click("#tab-season")
	e.Sees("#season-built-in", "has been built with that mod")
	e.Click("#season-begin")
	e.Until(`isRunning() && chosen.mods.length === 0`)
	e.Click("#tab-mods")
	e.Click(".tick[value=season]")
	e.Sees("#plan", "already has hooks")
	e.Click("#tab-play")
	e.Click("#power")
	e.Click("#play-messages .without-mods")
	e.Until(`isRunning()`)
}
