package teamfile

import (
	"cmp"
	"slices"

	"romgraft/games/nhl94/names"
	"romgraft/games/nhl94/team"
)

// Seat is a player of a team file.
type Seat struct {
	File  *File
	Index int
}

// Player returns the file's entry.
func (s Seat) Player() *Player { return &s.File.Players[s.Index] }

// Locate finds the overrides' players in team files. No player gets two overrides: as in an update, the later one counts.
func (o *Overrides) Locate(files []*File) map[*Override]Seat {
	var free []Seat
	folded := map[Seat]string{}
	for _, f := range files {
		for i, p := range f.Players {
			free = append(free, Seat{f, i})
			folded[Seat{f, i}] = names.Fold(p.Name)
		}
	}
	found := map[*Override]Seat{}
	take := func(override *Override, seat Seat) {
		found[override] = seat
		free = slices.DeleteFunc(free, func(s Seat) bool { return s == seat })
	}
	order := slices.DeleteFunc(slices.Clone(o.Players), func(p *Override) bool { return p.Removed })
	slices.Reverse(order)
	// An override that gives a number goes first, since that can tell namesakes on one team apart.
	slices.SortStableFunc(order, func(a, b *Override) int { return count(b.Number != nil) - count(a.Number != nil) })
	for _, override := range order {
		spellings := o.spellings(override)
		fitting := slices.DeleteFunc(override.within(free), func(s Seat) bool {
			p := s.Player()
			if override.ID != 0 && p.ID != 0 {
				return override.ID != p.ID
			}
			return !slices.Contains(spellings, folded[s]) || *cmp.Or(override.NewPosition, override.Position, &p.Position) != p.Position
		})
		if len(fitting) > 0 {
			take(override, slices.MaxFunc(fitting, func(a, b Seat) int { return override.clues(a) - override.clues(b) }))
		}
	}
	for _, override := range order {
		if _, ok := found[override]; !ok {
			if seat, ok := override.respelled(free); ok {
				take(override, seat)
			}
		}
	}
	return found
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// spellings lists the folded names that a team file may have for an override's player.
func (o *Overrides) spellings(override *Override) []string {
	if override.NewName != "" {
		return []string{names.Fold(override.NewName)}
	}
	alias := o.Alias(override.Name)
	return []string{names.Fold(override.Name), names.Fold(alias), names.Fold(names.Split(alias).Fit())}
}

// within returns the seats on the teams that the player can be on. The All-Stars are copies, which only PlaysFor can mean.
func (o *Override) within(seats []Seat) []Seat {
	return slices.DeleteFunc(slices.Clone(seats), func(s Seat) bool {
		if o.PlaysFor != "" {
			return s.File.Team != o.PlaysFor
		}
		return (&team.Team{Code: s.File.Team}).AllStars()
	})
}

// clues scores how well a seat fits the override, among those that fit its name.
func (o *Override) clues(s Seat) int {
	p := s.Player()
	return 4*count(o.ID != 0 && o.ID == p.ID) + 2*count(o.Team == cmp.Or(s.File.Club, s.File.Team)) + count(o.Number != nil && *o.Number == p.Jersey)
}

// respelled finds a player whom the override names as the ROM does, after an update has given him the league's spelling.
func (o *Override) respelled(free []Seat) (seat Seat, ok bool) {
	if !o.Stays() || o.Added || o.ID != 0 || o.Position == nil {
		return seat, false
	}
	seats := o.within(free)
	people := make([]names.Person, len(seats))
	for i, s := range seats {
		p := s.Player()
		people[i] = names.Entry{Name: p.Name, Position: p.Position, Team: cmp.Or(s.File.Club, s.File.Team), Jersey: p.Jersey}.Person()
	}
	entry := names.Entry{Name: o.Name, Position: *cmp.Or(o.NewPosition, o.Position), Team: cmp.Or(o.PlaysFor, o.Team), Jersey: *cmp.Or(o.Number, new(names.NoJersey))}
	for _, pair := range names.Match([]names.Entry{entry}, people, names.SameClues) {
		return seats[pair.Person], true
	}
	return seat, false
}
