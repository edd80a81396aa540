package season

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"romgraft/games/nhl94/seasonreport"
	rink "romgraft/games/nhl94/standin"
	"romgraft/games/nhl94/team"
	md "romgraft/internal/emu/megadrive"
)

func TestMigration(t *testing.T) {
	t.Parallel()
	file, from, teams := must(ReadFile(batteryWith(golden(t)))), leagueOf(t, goldenTeams()), goldenTeams()
	montreal, boston := teams[11].Players, teams[1].Players
	montreal[4], boston[19] = team.Player{Name: "Aa Newcomer", Position: team.Forward}, montreal[4] // traded, and now a defenceman
	boston[19].Position = team.Defence
	montreal[0], boston[1] = boston[1], montreal[0]
	montreal[3].Name = "R. Nugent-Hopkins"
	to := leagueOf(t, teams)

	migrated, moves, err := Migrate(file.Save, from, to)
	if diff := cmp.Diff(seasonreport.Moves{
		Played: 12, Carried: 519, Joined: 1,
		Traded: []seasonreport.Move{
			{Name: "Yan OfBOS", From: "BOS", To: "MTL"}, {Name: "Ukko-Pekka Luukkonen", From: "MTL", To: "BOS"}, {Name: "Eighteen Character", From: "MTL", To: "BOS"},
		},
		Renamed: []seasonreport.Move{{Name: "Ryan Nugent-Hopkins", NewName: "R. Nugent-Hopkins", From: "MTL", To: "MTL"}},
		Left:    []seasonreport.Move{{Name: "Gan OfBOS", From: "BOS"}},
	}, moves); err != nil || diff != "" {
		t.Fatal(err, diff)
	}
	before, after := Summary(file.Save, from), Summary(&migrated, to)
	skater := func(t seasonreport.Team, name string) seasonreport.Skater {
		p := t.Skaters[slices.IndexFunc(t.Skaters, func(p seasonreport.Skater) bool { return p.Name == name })]
		p.Team, p.Position = "", ""
		return p
	}
	star, gone := skater(before.Teams[11], "Eighteen Character"), skater(before.Teams[1], "Gan OfBOS")
	if star.Goals == 0 || skater(after.Teams[1], star.Name) != star || !cmp.Equal(after.Teams[1].Goalies[0], before.Teams[11].Goalies[0]) {
		t.Errorf("the figures of %+v have not followed him: %+v", star, after.Teams[1])
	}
	if !cmp.Equal(before.Divisions, after.Divisions) || !cmp.Equal(before.Teams[12:], after.Teams[12:]) ||
		after.Teams[11].RosterMoves != star.Goals || after.Teams[1].RosterMoves != gone.Goals-star.Goals {
		t.Errorf("the teams' totals have changed: %+v", after)
	}

	c := build(t, rink.Retail, withTeams(teams))
	c.battery = file.With(migrated)
	b := c.switchOn(t)
	b.reach("GAME 13 OF")
	b.tap(md.Up, md.Up, md.Up, md.A)
	b.see("(moves +20)")
	b.tap(md.B)
	b.play()
	if b.saved().Played != 13 {
		t.Error("the migrated season does not go on")
	}
}

func TestNamesakesKeepTheirOwnFigures(t *testing.T) {
	teams := invent("A", "B")
	for _, at := range []seat{{0, 4}, {0, 16}, {1, 4}} {
		teams[at.team].Players[at.slot].Name = "Elias Pettersson"
	}
	from, old := leagueOf(t, teams), &Save{Header: Header{Teams: 2}}
	old.Figures[0][2], old.Figures[0][3], old.Figures[1][2] = 1, 2, 3 // his name sorts first
	teams = []team.Team{teams[0], teams[1]}
	for i := range teams {
		teams[i].Players = slices.Clone(teams[i].Players)
		teams[i].Players[5].Name = "Aa Newcomer" + teams[i].Code
		teams[i].Players[4].Jersey += 50
	}
	s, _, err := Migrate(old, from, leagueOf(t, teams))
	if got := []Figures{s.Figures[0][3], s.Figures[0][4], s.Figures[1][3]}; err != nil || !slices.Equal(got, []Figures{1, 2, 3}) {
		t.Error(got, err)
	}
}

func TestMigrationNeedsTheSameSchedule(t *testing.T) {
	from := leagueOf(t, invent("A", "B"))
	for codes, want := range map[string]string{"A B C D": "2 teams cannot go on with 4", "B A": "A is team 0 in the old ROM and team 1", "A C": ""} {
		_, _, err := Migrate(&Save{}, from, leagueOf(t, invent(strings.Fields(codes)...)))
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", codes, err)
		}
	}
}

func FuzzArchive(f *testing.F) {
	f.Add([]byte(`{"format":1,"teams":[{"team":"BOS","players":[{"name":"Al Ash","number":1,"position":"G"}]},{"team":"MTL"}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if l := parseArchived(data); l != nil && len(l.Teams)%2 != 0 {
			t.Errorf("a league of %d teams", len(l.Teams))
		}
	})
}
