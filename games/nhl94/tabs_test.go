package nhl94_test

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"romgraft/games/nhl94"
	"romgraft/games/nhl94/nhltest"
	"romgraft/games/nhl94/team"
	"romgraft/internal/front/jobs"
	"romgraft/internal/front/ui"
	"romgraft/internal/front/ui/uitest"
	playing "romgraft/internal/mod/play"
)

// keepToLoopback makes sure that the page's update cannot reach the real services, whatever its form holds.
func keepToLoopback(t *testing.T) {
	usual := http.DefaultTransport
	t.Cleanup(func() { http.DefaultTransport = usual })
	http.DefaultTransport = &http.Transport{DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
		if !strings.HasPrefix(address, "127.0.0.1:") {
			t.Errorf("the page has asked for %s", address)
			return nil, net.ErrClosed
		}
		return new(net.Dialer).DialContext(ctx, network, address)
	}}
}

// editing is the roster editor in a browser.
type editing struct{ uitest.Browser }

func openEditor(t *testing.T, rom string) editing {
	keepToLoopback(t)
	e := editing{uitest.Open(t, ui.Start{Image: rom}, nhl94.Game{})}
	e.show()
	return e
}

func (e editing) show() {
	e.Helper()
	e.Click("#tab-rosters")
	e.Until(`$("#roster-editor").checkVisibility()`)
	e.idle()
}

func (e editing) idle() { e.Helper(); e.Until(`$("#rosters").ariaBusy !== "true"`) }

// press types keys, and waits until romgraft has answered them all.
func (e editing) press(keys string) { e.Helper(); e.Press(keys); e.idle() }

// choose picks an option of a list as the mouse would.
func (e editing) choose(selector, value string) {
	e.Helper()
	e.Eval(fmt.Sprintf(`$(%q).focus(), $(%[1]q).value = %q, $(%[1]q).dispatchEvent(new Event("input", {bubbles: true}))`, selector, value))
	e.idle()
}

func (e editing) control(key string) {
	e.Helper()
	e.Eval(fmt.Sprintf(`document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: %q, ctrlKey: true, bubbles: true}))`, key))
	e.idle()
}

func cell(player, field string) string {
	return fmt.Sprintf("#roster-grid [data-player='%s'] [data-field=%s]", player, field)
}

func (e editing) holds(selector, value string) {
	e.Helper()
	e.Until(fmt.Sprintf("$(%q)?.value === %q", selector, value))
}

func TestRostersInThePage(t *testing.T) {
	m := newModder(t, nhltest.Invented(t), nhltest.Season)
	rom := succeeded(team.Read(succeeded(hackROM())))
	ours, theirs := rom[0], *team.Find(rom, "BOS")
	forward := func(t team.Team, n int) string { return t.Players[t.Count(team.Goalie)+n].Name }
	e := openEditor(t, m.ROM)

	// The grid, by keyboard. The rules appear with each key, and accents go when the cell is left.
	e.TabTo(cell(forward(ours, 0), "name"))
	e.press("Zoë")
	e.Sees("#roster-faults", "has no space with a surname")
	e.Look("roster-rule")
	e.Click("#roster-save")
	e.Sees("#roster-faults", "ANA breaks a rule")
	e.Fill(cell("Zoe", "name"), "Zoë Ørsted"+kb.Enter)
	e.holds(cell("Zoe Orsted", "name"), "Zoe Orsted")
	e.press(kb.ArrowUp + kb.ArrowRight + kb.ArrowRight + "98" + kb.ArrowRight + kb.ArrowRight + "1")
	e.Sees("#roster-faults", "pounds, from 140 to 260")
	e.press("96+" + kb.ArrowRight + "l" + kb.ArrowRight + "6" + kb.ArrowRight + "9")
	e.Sees("#roster-faults", "skills run from 0 to 6")
	e.press(kb.Escape + "05-")
	e.holds(cell("Zoe Orsted", "speed"), "4")
	e.press(kb.ArrowRight + "0")
	e.control("z")
	e.Sees("#roster-said", "Undone: ANA, Zoe Orsted: offensive awareness")
	e.control("y")
	e.holds(cell("Zoe Orsted", "offensive_awareness"), "0")
	e.press(kb.ArrowUp + kb.Enter + kb.Enter) // It sorts by that skill, and then the other way.
	e.Until(`$("#roster-grid th[aria-sort=ascending]") && $("#roster-grid tbody tr").dataset.player === "Zoe Orsted"`)
	e.press(kb.Enter)

	// A player's card, a removal, an addition and a free agent.
	e.Click(cell(forward(ours, 1), "more"))
	e.Fill("#roster-card [data-field=ratings]", "75554532555343")
	e.Sees("#roster-card-overall", "93")
	e.Look("roster-card")
	e.TabTo("#roster-card-remove")
	e.press(kb.Enter)
	e.Click(cell(forward(ours, 2), "more"))
	e.Click("#roster-card-remove")
	e.Sees("#roster-free", forward(ours, 2))
	e.Click("#roster-free button")
	e.holds(cell(forward(ours, 1), "speed"), "5")
	e.TabTo("#roster-add [data-position=F]")
	e.press(kb.Enter)
	// While romgraft is slow to answer, and afterwards, the keys go to the player whom they were meant for.
	e.Eval(`window.usualFetch = fetch, window.gate = new Promise((open) => window.openGate = open), fetch = (...request) => gate.then(() => usualFetch(...request))`)
	e.Press("My Own" + kb.ArrowRight + kb.ArrowRight + kb.ArrowRight + "D" + kb.ArrowLeft + "7")
	e.Eval(`openGate()`)
	e.holds(cell("My Own", "position"), "D")
	e.press("1" + kb.ArrowRight + "F")
	e.holds(cell("My Own", "position"), "F")
	e.holds(cell("My Own", "number"), "71")

	// A trade.
	e.Click("#roster-trade")
	e.choose("#roster-trading [name=with]", "BOS")
	for _, box := range []string{"#roster-give [value='" + forward(ours, 3) + "']", "#roster-get [value='" + forward(theirs, 4) + "']"} {
		e.TabTo(box)
		e.Press(" ")
	}
	e.Sees("#roster-deal", forward(ours, 3)+" for "+forward(theirs, 4))
	e.Look("roster-trade")
	e.press(kb.Enter)
	e.Sees("#roster-said", "trade")
	e.Look("roster-players")

	// Lines. Stepping through a list is one edit, and a player who has a place swaps.
	e.Click("[data-part=lines]")
	centre, wing := "#roster-lines [data-field='scoring1.c']", "#roster-lines [data-field='checking.lw']"
	e.TabTo(centre)
	edits, old := e.Eval(`parseInt($("#roster-state").textContent)`), e.Eval(`document.activeElement.value`)
	e.press(kb.ArrowDown + kb.ArrowDown + kb.ArrowDown)
	e.choose(centre, e.Eval(fmt.Sprintf("$(%q).value", wing)))
	e.Until(`parseInt($("#roster-state").textContent) === 1 + ` + edits)
	e.choose(wing, "My Own")
	e.choose("#roster-lines [data-field=goalie]", ours.Players[1].Name)
	if e.Eval(fmt.Sprintf("$(%q).value", centre)) == old || e.Eval(`$("#roster-faults").textContent`) != "" {
		t.Errorf("the centre is still %s, or a rule is broken", old)
	}
	e.Look("roster-lines")
	e.Click("[data-part=details]")
	e.Fill("#roster-details [data-field=arena]", "The <b>Pond")
	e.Sees("#roster-faults", `"The <b>Pond" has '<'`)
	e.Click("#roster-faults button")
	e.Until(`$("#roster-faults").textContent === ""`)
	e.Click("#roster-where summary")
	e.Sees("#roster-room", "leave 62.")
	e.Look("roster-details")

	// Nothing has been written, and nothing is lost, by a reload or a restart.
	m.Dir = strings.TrimSuffix(strings.TrimPrefix(e.Eval(`$("#roster-kept-in").textContent`), "Saving writes to "), ". The dump is never changed.")
	e.Reload()
	e.show()
	e.holds(cell("Zoe Orsted", "weight"), "204")
	e.Visit(uitest.Serve(t, ui.Start{Image: m.ROM}, nhl94.Game{}))
	e.show()
	e.Fill("#roster-search", "zoë"+kb.ArrowDown)
	e.Until(`$$("#roster-grid tbody tr").length === 1 && document.activeElement.value === "Zoe Orsted"`)
	e.choose("#roster-team", "all")
	e.Look("roster-league")
	if len(m.files()) != 0 {
		t.Error("it has written team files before a save")
	}

	// The page builds what the command does, and plays it.
	e.Click("#roster-build")
	e.Sees("#plan", "rosters")
	e.Click("#mods .go")
	e.Sees("#mods .messages", "Wrote")
	byCommand, teams := m.build()
	if !bytes.Equal(uitest.Read(t, filepath.Join(filepath.Dir(m.ROM), "rom-modded.bin")), uitest.Read(t, byCommand)) || teams[0].Arena != "The <b>Pond" {
		t.Error("the page builds another ROM than the command")
	}
	e.show()
	e.Click("#roster-play")
	e.Sees("#play .with-mods", "rosters")
	e.Until(`!$("#pause").disabled`)

	// A file that is changed outside, in the cell that has been edited here.
	e.show()
	e.choose("#roster-team", "ANA")
	e.Fill(cell("Zoe Orsted", "number"), "97")
	e.idle()
	m.write(filepath.Join(m.Dir, "ANA.json"), []byte(strings.Replace(m.files()["ANA.json"], `"number": 98`, `"number": 96`, 1)))
	e.control("s")
	e.Sees("#roster-faults", "96 → 97")
	e.Look("roster-clash")
	e.Click("#roster-mine")
	e.idle()

	// The update is shown before it is written, and keeps the edits.
	places := map[string]string{"Zoe Orsted": "ANA F97"}
	for _, name := range []string{"My Own", forward(ours, 3), forward(theirs, 4)} {
		places[name] = m.whereIs(name)
	}
	before := m.files()
	e.Click("#roster-update")
	e.Click("#roster-updating summary")
	for name, value := range map[string]string{"api": m.API, "stats_api": m.StatsAPI, "dailyfaceoff": m.DailyFaceoff, "season": nhltest.Season, "rate": "fast"} {
		e.Eval(fmt.Sprintf(`$("#roster-updating [name=%s]").value = %q`, name, value))
	}
	m.server.Handle(rosterPath("WSH"), http.NotFound)
	e.Click("#roster-preview")
	e.Sees("#roster-proposal", "“Requests a second” cannot be")
	e.Fill("#roster-updating [name=rate]", "9999"+kb.Enter)
	e.Sees("#roster-proposal", "31 teams would change")
	e.Sees("#roster-proposal", "check “Season” and “Address for rosters”")
	e.Click("#roster-updating form summary")
	e.TabTo("#roster-proposal summary")
	e.Press(kb.Enter)
	e.Sees("#roster-proposal", "First Cbason, F")
	e.Look("roster-update")
	if !maps.Equal(before, m.files()) {
		t.Error("the preview has written files")
	}
	e.Click("#roster-accept")
	e.Sees("#roster-said", "Updated and saved")
	m.expectAt(places)
	if f := m.file("ANA"); f.Players[0].Name != ours.Players[1].Name || !strings.HasPrefix(m.line("ANA", team.Checking), "Own ") || len(m.files()) != 32 {
		t.Errorf("the update has left %s in goal, and the line %s", f.Players[0].Name, m.line("ANA", team.Checking))
	}
	e.holds(cell("Zoe Orsted", "speed"), "4")

	// Another folder, with a file that cannot be read, becomes the mod's too. Its edits are its own, and can be discarded.
	other := filepath.Join(t.TempDir(), "my teams")
	m.write(filepath.Join(other, "ANA.json"), []byte(`{"goalies": [],}`))
	e.Eval(`$("#roster-where").open = true`)
	e.Fill("#roster-folder", other+kb.Tab)
	e.Sees("#roster-messages", "a trailing comma")
	e.Until(fmt.Sprintf(`chosen.set.includes(%q)`, "rosters.dir="+other))
	e.choose("#roster-team", "BOS")
	e.Click("#roster-add [data-position=G]")
	e.holds(cell("New Player", "position"), "G")
	e.Click("#roster-state")
	e.Sees("#roster-history", "BOS, add a goalie")
	e.Click("#roster-discard")
	e.Sees("#roster-said", "Discarded")
}

func TestRetailRostersUnderAPackWithItsOwn(t *testing.T) {
	rom := uitest.StandIn(t, nhl94.Game{}, "nhl94-retail", "rink.bin")
	pack := filepath.Dir(rom)
	manifest := "format = 1\nname = \"mine\"\nextends = \"nhl94\"\nbundle.mine = { mods = [\"rosters\"], set = { rosters.dir = \"teams\" } }\n"
	uitest.Must(t, os.WriteFile(filepath.Join(pack, "pack.toml"), []byte(manifest), 0o600))
	uitest.Command(t, nhl94.Game{}, "nhl94", "roster", "export", rom, "-o", filepath.Join(pack, "teams"))
	keepToLoopback(t)
	e := editing{uitest.Open(t, ui.Start{Image: rom, Pack: pack}, nhl94.Game{})}
	e.Click("#tab-mods")
	e.Click(".tick[value=mine]")
	e.show()
	e.Sees("#roster-messages", "bring their own teams")
	e.Sees("#roster-room", "leave 1 MiB")

	e.choose("#roster-team", "HFD")
	e.Click("[data-part=details]")
	e.choose("#roster-details [data-field=club]", "CAR")
	e.Click("#roster-details [data-field=manual]")
	e.Sees("#roster-state", "2 unsaved edits")
	e.Click("#roster-undo")
	e.Until(`!$("#roster-details [data-field=manual]").checked`)
	e.Click("#roster-save")
	e.Sees("#roster-said", "Saved")
	e.Until(`chosen.set.some((value) => value.includes("rosters.dir="))`)
	saved := uitest.Read(t, filepath.Join(e.Eval(`$("#roster-folder").value`), "HFD.json"))
	if !bytes.Contains(saved, []byte(`"club": "CAR",`+"\n"+`  "manual": false`)) {
		t.Errorf("it has saved\n%s", saved)
	}
}

func TestSeasonInThePage(t *testing.T) {
	rom := uitest.StandIn(t, nhl94.Game{}, "nhl94-v51w", "rink.bin")
	e := openEditor(t, rom)
	e.Click("#tab-season")
	e.Sees("#season-none", "No season yet")
	e.Look("season-none")
	e.Click("#season-begin")
	e.Sees("#play .with-mods", "season")
	e.Until(`!$("#pause").disabled`)
	e.Reload()
	e.Click("#tab-season")
	e.Sees("#season-none", "No season yet")

	// The tab follows the save that Play keeps.
	save, built := playing.DefaultSave(jobs.SaveFolder(), uitest.Read(t, rom)), rom+".season.bin"
	uitest.Must(t, os.MkdirAll(filepath.Dir(save), 0o700))
	uitest.Command(t, nhl94.Game{}, "build", rom, "--mod", "season", "-o", built)
	uitest.Command(t, nhl94.Game{}, "run", built, "--script", "testdata/season-begin.lua", "--sram", save)
	e.Eval(`announce("saved")`)
	e.Sees("#season-state", "1 of 82 games played")
	report := succeeded(nhl94.Jobs{App: jobs.Quiet(nhl94.Game{})}.ShowSeason(t.Context(), nhl94.ShowSeasonJob{ROM: rom, Save: save}))
	leader := report.Leaders[0]
	e.Sees("#season-players tbody tr", fmt.Sprintf("%s %s\t%d\t%d\t%d\t%d", leader.Name, leader.Team, leader.Goals, leader.Assists, leader.Points, leader.Shots))
	e.Sees("#season-standings .marked", "Edmonton Oilers\t1")
	e.TabTo("#season-Goalies-sv")
	e.Press(kb.Enter)
	e.Until(`$("#season-players th.of-sv").ariaSort`)
	e.Look("season")
	e.choose("#season-of", leader.Team)
	e.Until(`$$("#season-players tbody tr").length <= 26`)

	// Two rounds of edits take the players from under the season, and each time it is carried over.
	var earlier string
	for _, name := range []string{"New Name", "Second Name"} {
		e.show()
		e.choose("#roster-team", leader.Team)
		e.Fill(cell(leader.Name, "name"), name)
		e.Click("#roster-play")
		e.Click("#roster-to-season")
		e.Sees("#season-messages", "carried over")
		e.Look("season-carry")
		e.Click("#season-carry")
		e.Sees("#season-messages", "is kept as")
		e.Sees("#season-players tbody tr", fmt.Sprintf("%s %s\t%d", name, leader.Position, leader.Goals))
		earlier = cmp.Or(earlier, e.Eval(`$("#season-messages").innerText.match(/is kept as (.*)/)[1]`))
		leader.Name = name
	}

	e.Fill("#season-save", rom+kb.Enter)
	e.Sees("#season-messages", "not a save file")
	e.Fill("#season-save", earlier+kb.Enter)
	e.Sees("#season-players", report.Leaders[0].Name)
}
