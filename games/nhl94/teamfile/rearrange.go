package teamfile

import (
	"slices"

	"romgraft/games/nhl94/team"
)

// LinePlace is a slot of a line.
type LinePlace struct{ Line, Slot int }

// Rivals lists the places that a player has, and by the line rules has to give up if he gets another place in a line.
func (f *File) Rivals(line, number int) (places []LinePlace) {
	for other, numbers := range f.Lines {
		for _, slot := range Slots {
			if numbers[slot] == number && (other == line || evenStrength(line) && evenStrength(other)) {
				places = append(places, LinePlace{other, slot})
			}
		}
	}
	return places
}

// Rearrange gives the team other players. inherits has, for each of them, the old roster number whose places in the lines he
// takes, or 0. The places that nobody takes are filled.
func (f *File) Rearrange(players []Player, inherits []int) {
	before := *f
	f.Players = players
	changed := false
	for line := range f.Lines {
		for slot, number := range f.Lines[line] {
			heir := slices.Index(inherits, number)
			if number == 0 || heir < 0 || players[heir].Position == team.Goalie {
				f.Lines[line][slot] = 0
				changed = changed || number != 0
			} else {
				f.Lines[line][slot] = heir + 1
			}
		}
	}
	for _, position := range []team.Position{team.Forward, team.Defence} {
		if was, is := before.Count(position), f.Count(position); was != is && min(was, is) < full[position] {
			f.loosen(position)
			changed = true
		}
	}
	if changed {
		f.FillLines()
	}
}

// loosen empties the places that a team which is short at a position has to share out anew: the extras, and each second place
// of a player in the even-strength lines.
func (f *File) loosen(position team.Position) {
	seen := map[int]bool{}
	for line := team.Scoring1; line <= team.Checking; line++ {
		for _, slot := range Slots {
			number := f.Lines[line][slot]
			if number == 0 || f.Players[number-1].Position != position {
				continue
			}
			if slot == team.Extra || seen[number] {
				f.Lines[line][slot] = 0
			} else {
				seen[number] = true
			}
		}
	}
}
