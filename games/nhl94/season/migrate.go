package season

import (
	"cmp"
	"slices"

	"romgraft/games/nhl94/names"
	"romgraft/games/nhl94/seasonreport"
	"romgraft/internal/base/diag"
)

// seat is a player's place in a save.
type seat struct{ team, slot int }

func (l *League) entries() (entries []names.Entry, seats []seat) {
	for i, t := range l.Teams {
		for slot := range t.Slots {
			p := t.Player(slot)
			entries = append(entries, names.Entry{Name: p.Name, Position: p.Position, Team: t.Code, Jersey: p.Jersey})
			seats = append(seats, seat{i, slot})
		}
	}
	return entries, seats
}

// sameTeams refuses two leagues that would not have the same schedule. A team may be renamed, but may not take another team's number.
func sameTeams(from, to *League) error {
	const next = "finish the season with the old ROM, or start a new one"
	if len(from.Teams) != len(to.Teams) {
		return diag.Errorf("a season of %d teams cannot go on with %d", len(from.Teams), len(to.Teams)).Nextf(next)
	}
	for i, t := range from.Teams {
		if j := slices.IndexFunc(to.Teams, func(u Team) bool { return u.Code == t.Code }); j >= 0 && j != i {
			return diag.Errorf("%s is team %d in the old ROM and team %d in the new one", t.Code, i, j).Nextf(next)
		}
	}
	return nil
}

// Renamed returns the league with some players under other names, so that Migrate knows them again. Each keeps his slot.
func (l *League) Renamed(newNames map[string]string) *League {
	renamed := *l
	renamed.Teams = slices.Clone(l.Teams)
	for i, t := range l.Teams {
		renamed.Teams[i].Players = slices.Clone(t.Players)
		for j, p := range t.Players {
			renamed.Teams[i].Players[j].Name = cmp.Or(newNames[p.Name], p.Name)
		}
	}
	return &renamed
}

// Migrate converts a save from the league from to the league to. A player's statistics follow him, to another team too,
// and are dropped if he leaves the league. The teams' records stay as they are.
func Migrate(old *Save, from, to *League) (Save, seasonreport.Moves, error) {
	moves := seasonreport.Moves{Played: int(old.Played), Traded: []seasonreport.Move{}, Renamed: []seasonreport.Move{}, Left: []seasonreport.Move{}}
	if err := sameTeams(from, to); err != nil {
		return Save{}, moves, err
	}
	s := Save{Header: old.Header, Records: old.Records}
	s.RosterHash = to.Hash()
	before, oldSeats := from.entries()
	after, newSeats := to.entries()
	successors := successors(before, after)
	for i, was := range oldSeats {
		move := seasonreport.Move{Name: before[i].Name, From: before[i].Team}
		j, stays := successors[i]
		if !stays {
			if old.hasPlayed(was, from) {
				moves.Left = append(moves.Left, move)
			}
			continue
		}
		is := newSeats[j]
		s.Figures[is.team][is.slot] = old.Figures[was.team][was.slot]
		if was.slot < from.Teams[was.team].Goalies {
			s.GoalieGames[is.team][is.slot] = old.GoalieGames[was.team][was.slot]
		}
		moves.Carried++
		move.To = after[j].Team
		if after[j].Name != move.Name {
			move.NewName = after[j].Name
			moves.Renamed = append(moves.Renamed, move)
		}
		if is.team != was.team {
			moves.Traded = append(moves.Traded, move)
		}
	}
	moves.Joined = len(after) - moves.Carried
	return s, moves, nil
}

func (s *Save) hasPlayed(at seat, l *League) bool {
	return s.Figures[at.team][at.slot] != 0 || at.slot < l.Teams[at.team].Goalies && s.GoalieGames[at.team][at.slot] != 0
}

// successors pairs old entries with new ones. Entries that have not changed at all are paired first, because two players
// with the same name would otherwise be ambiguous.
func successors(before, after []names.Entry) map[int]int {
	pairs, taken := map[int]int{}, make([]bool, len(after))
	var entries []names.Entry
	var people []names.Person
	var entryIndexes, personIndexes []int
	for i, entry := range before {
		for j := range after {
			if !taken[j] && after[j] == entry {
				pairs[i], taken[j] = j, true
				break
			}
		}
		if _, paired := pairs[i]; !paired {
			entries = append(entries, entry)
			entryIndexes = append(entryIndexes, i)
		}
	}
	for j, entry := range after {
		if !taken[j] {
			people = append(people, entry.Person())
			personIndexes = append(personIndexes, j)
		}
	}
	for _, pair := range names.Match(entries, people, names.SameStem) {
		pairs[entryIndexes[pair.Entry]] = personIndexes[pair.Person]
	}
	return pairs
}
