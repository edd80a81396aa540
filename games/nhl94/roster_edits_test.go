package nhl94_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"romgraft/games/nhl94/editor"
	"romgraft/games/nhl94/nhltest"
	"romgraft/games/nhl94/team"
	"romgraft/games/nhl94/teamfile"
	"romgraft/internal/base/outfile"
)

// edit makes some edits with the roster editor, and saves them.
func (m *modder) edit(edits ...editor.Edit) {
	m.Helper()
	rom := succeeded(team.Read(succeeded(hackROM())))
	s := succeeded(editor.Open(editor.Workspace{ROM: rom, Room: 1 << 16, Dir: m.Dir, Journal: filepath.Join(m.TempDir(), "edits.json")}))
	for _, e := range edits {
		if err := s.Do(m.Context(), e); err != nil {
			m.Fatal(err)
		}
	}
	if err := s.Save(m.Context(), outfile.NewSet()); err != nil {
		m.Fatal(err)
	}
}

// whereIs lists a name's teams, with his position and number on each.
func (m *modder) whereIs(name string) string {
	var found []string
	for _, f := range succeeded(teamfile.Open(m.Dir)).Files {
		for _, p := range f.Players {
			if p.Name == name {
				found = append(found, fmt.Sprint(f.Team, " ", p.Position.Letter(), p.Jersey))
			}
		}
	}
	return strings.Join(found, ", ")
}

func (m *modder) expectAt(places map[string]string) {
	m.Helper()
	for name, want := range places {
		if got := m.whereIs(name); got != want {
			m.Errorf("%s: expected %q, found %q", name, want, got)
		}
	}
}

func TestEditsSurviveUpdates(t *testing.T) {
	m := newModder(t, nhltest.Invented(t), nhltest.Season)
	m.update()
	set := func(player, field, value string) editor.Edit {
		return editor.Edit{Do: editor.Set, Team: "ANA", Player: player, Field: field, Value: value}
	}
	m.edit(
		set("First Cbason", "ratings", "96666661666666"), set("First Dbason", "number", "1"), set("First Abason", "number", "70"),
		set("First Ebason", "name", "Ed Renamed"), set("First Obason", "position", "D"), set("First Fbason", "note", "Watch him"),
		editor.Edit{Do: editor.Trade, Team: "ANA", With: "BOS", Give: []string{"First Fbason"}, Get: []string{"First Gcason", "First Pcason"}},
		editor.Edit{Do: editor.Remove, Team: "ANA", Player: "First Hbason"},
		editor.Edit{Do: editor.Add, Team: "ANA", Value: "F"}, set("New Player", "name", "My Own"),
		editor.Edit{Do: editor.Place, Team: "ANA", Player: "My Own", Field: "scoring1.c"},
		editor.Edit{Do: editor.Place, Team: "ANA", Player: "First Nbason", Field: "power_play1.lw"},
		editor.Edit{Do: editor.Start, Team: "ANA", Player: "First Bbason"},
	)
	places := map[string]string{"First Hbason": "", "First Ebason": ""}
	for _, name := range []string{"First Dbason", "Ed Renamed", "First Obason", "First Fbason", "First Gcason", "First Pcason", "My Own"} {
		places[name] = m.whereIs(name)
	}
	lines := m.line("ANA", team.Scoring1) + m.line("ANA", team.PowerPlay1)
	survived := func() {
		t.Helper()
		if r := m.update(); !r.Passed() {
			t.Fatal(m.said)
		}
		m.expectAt(places)
		got := fmt.Sprint(m.player("ANA", "First Cbason").Ratings, m.file("ANA").Players[0].Name, m.player("BOS", "First Fbason").Note)
		if got != "96666661666666First BbasonWatch him" || lines != m.line("ANA", team.Scoring1)+m.line("ANA", team.PowerPlay1) {
			t.Errorf("%s; Scoring 1 is %s", got, m.line("ANA", team.Scoring1))
		}
	}
	survived()
	settled := m.files()
	for _, only := range [][]string{{"ANA"}, {"BOS"}, nil} {
		m.Teams = only
		survived()
	}
	if !maps.Equal(settled, m.files()) {
		t.Error("the same replies gave other files")
	}

	// The league moves a player whom the user has traded, and gives Anaheim more players than a team holds.
	anaheim := nhltest.Squad(nhltest.Base("ANA"), nhltest.Roles)
	m.server.Handle(rosterPath("BUF"), nhltest.Roster(append(nhltest.Squad(nhltest.Base("BUF"), nhltest.Roles), anaheim[5], anaheim[7])...))
	m.server.Handle(rosterPath("ANA"), nhltest.Roster(slices.Concat(anaheim[:5], anaheim[6:7], anaheim[8:], nhltest.Squad(9000, "GGCCCLLLRRDDDD"))...))
	places["First Pcason"], places["First Gcason"] = m.whereIs("First Pcason"), m.whereIs("First Gcason")
	survived()
	_, teams := m.build()
	m.holdToTheRules(teams)
}

func TestEditsOfTheROMsPlayersSurviveTheFirstUpdate(t *testing.T) {
	m := newModder(t, nhltest.Invented(t), nhltest.Season)
	rom := team.Find(succeeded(team.Read(succeeded(hackROM()))), "ANA")
	known, unknown, removed := rom.Players[4].Name, rom.Players[5].Name, rom.Players[6].Name
	// The league has two of them, under longer first names.
	listed := func(id int, name string) nhltest.Listed {
		first, last, _ := strings.Cut(name, " ")
		return nhltest.Listed{ID: id, First: first + "us", Last: last, Role: "C", Number: id % 100}
	}
	m.server.Handle(rosterPath("ANA"), nhltest.Roster(append(nhltest.Squad(nhltest.Base("ANA"), nhltest.Roles), listed(9050, known), listed(9051, removed))...))
	m.edit(
		editor.Edit{Do: editor.Set, Team: "ANA", Player: known, Field: "number", Value: "88"},
		editor.Edit{Do: editor.Set, Team: "ANA", Player: unknown, Field: "number", Value: "89"},
		editor.Edit{Do: editor.Remove, Team: "ANA", Player: removed},
	)
	m.update()
	m.heard("stay where they are", unknown)
	respelled := strings.Replace(known, " ", "us ", 1)
	m.expectAt(map[string]string{known: "", respelled: "ANA F88", unknown: "ANA F89", strings.Replace(removed, " ", "us ", 1): ""})

	// A second edit finds his override under the old spelling. The other is given back to the league, which does not have him.
	m.edit(
		editor.Edit{Do: editor.Trade, Team: "ANA", With: "BOS", Give: []string{respelled}},
		editor.Edit{Do: editor.Release, Team: "ANA", Player: unknown},
	)
	m.update()
	m.expectAt(map[string]string{respelled: "BOS F88", unknown: ""})
}

func TestAddedPlayersComeBackFromTheOverridesAlone(t *testing.T) {
	m := newModder(t, nhltest.Invented(t), nhltest.Season)
	added := `{"name": "%s", "added": true, "plays_for": "ANA", "position": "%s", "number": %d, "ratings": "75554532555343"}`
	players := []string{fmt.Sprintf(added, "First Cbason", "F", 80), fmt.Sprintf(added, "First Ccason", "F", 81)}
	for i := range 4 {
		players = append(players, fmt.Sprintf(added, fmt.Sprintf("Goalie Son%c", 'a'+i), "G", 90+i))
	}
	m.write(filepath.Join(m.Dir, "overrides.json"), []byte(`{"format": 2, "players": [`+strings.Join(players, ",")+`]}`))
	m.server.Handle("/v1/prospects/ANA", nhltest.Roster(nhltest.Squad(9000, "CCCCDDD")...))
	m.update()
	// The first takes the place of his namesake on the same club. The second leaves his on Boston alone.
	m.expectAt(map[string]string{"First Cbason": "ANA F80", "First Ccason": "ANA F81, BOS F3", "Goalie Sond": "ANA G93"})
	if f := m.file("ANA"); len(f.Players) != team.MaxPlayers || f.Count(team.Goalie) != 4 {
		t.Errorf("Anaheim has %d players", len(f.Players))
	}
}

func TestEditsSurviveARecordedOffSeason(t *testing.T) {
	m := newModder(t, nhltest.Recorded(t, "20242025-march"), "20242025")
	m.update()
	m.edit(
		editor.Edit{Do: editor.Trade, Team: "VAN", With: "EDM", Give: []string{"Elias Pettersson"}, Get: []string{"Connor McDavid"}},
		editor.Edit{Do: editor.Set, Team: "TOR", Player: "Mitch Marner", Field: "ratings", Value: "46666601666666"},
		editor.Edit{Do: editor.Set, Team: "OTT", Player: "Tim Stutzle", Field: "name", Value: "Jimmy Stutzle"},
		editor.Edit{Do: editor.Remove, Team: "PIT", Player: "Sidney Crosby"},
	)
	next := newModder(t, nhltest.Recorded(t, "20252026"), "20252026")
	next.Dir = m.Dir
	if !next.update().Passed() {
		t.Fatal(next.said)
	}
	m.expectAt(map[string]string{
		"Elias Pettersson": "EDM F40, VAN D25", "Connor McDavid": "VAN F97", "Jimmy Stutzle": "OTT F18", "Tim Stutzle": "", "Sidney Crosby": "",
	})
	if got := m.player("VGK", "Mitch Marner").Ratings.String(); got != "46666601666666" {
		t.Errorf("Marner has gone to Vegas with the ratings %s", got)
	}
	_, teams := next.build()
	next.holdToTheRules(teams)
}
