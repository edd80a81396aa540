// Package teamfile holds a team as users keep it: a JSON file with named ratings, and lines by player name.
package teamfile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"romgraft/games/nhl94/names"
	"romgraft/games/nhl94/rating"
	"romgraft/games/nhl94/team"
	"romgraft/internal/base/diag"
)

// Format is the version of team files. Every earlier one has to stay readable.
const Format = 1

// File is one team.
type File struct {
	Path   string
	Schema string // for the user's editor
	Note   string
	Team   string // the league code of the ROM's team
	Club   string // whose players an update brings, if not the team's own
	Manual bool
	Texts  [len(textFields)]*string // nil keeps the ROM's
	Allow  []string                 // faults that the user accepts
	// Players are in the order of the ROM.
	Players []Player
	// Lines have 0 in a slot that is left to be filled, and in the goalie's.
	Lines [team.LineCount]team.Line

	teamAt  diag.Pos
	textsAt [len(textFields)]diag.Pos
	slotsAt [team.LineCount][len(team.Line{})]diag.Pos // the goalie's slot has the place of the line
}

// Player is one entry of a file.
type Player struct {
	team.Player
	Unrated bool // he has no ratings here, and gets the ROM's
	ID      int  // the NHL's, or 0
	Source  rating.Source
	Note    string
	Pos     diag.Pos
}

// textFields are a team's strings, with the longest that the game's screens hold.
var textFields = [...]struct {
	key  string
	most int
}{{"city", 17}, {"abbreviation", 3}, {"nickname", 14}, {"arena", 26}}

// TextKeys lists the keys of File.Texts.
func TextKeys() (keys []string) {
	for _, field := range textFields {
		keys = append(keys, field.key)
	}
	return keys
}

func textsOf(t *team.Team) [len(textFields)]*string {
	return [...]*string{&t.City, &t.Abbreviation, &t.Nickname, &t.Arena}
}

// The keys of a file.
var (
	groupKeys = [...]string{team.Goalie: "goalies", team.Forward: "forwards", team.Defence: "defence"}
	// LineKeys name the entries of Lines.
	LineKeys = [...]string{"starting", "scoring1", "scoring2", "checking", "power_play1", "power_play2", "penalty_kill1", "penalty_kill2"}
	// SlotKeys name the slots of a line.
	SlotKeys = [...]string{
		team.LeftWing: "lw", team.Centre: "c", team.RightWing: "rw", team.LeftDefence: "ld", team.RightDefence: "rd", team.Extra: "extra",
	}
	// Slots are the skaters' slots, as a line-up is written.
	Slots = [...]int{team.LeftWing, team.Centre, team.RightWing, team.LeftDefence, team.RightDefence, team.Extra}
)

// PlayersOf returns a file that has only the players of a ROM's team.
func PlayersOf(t team.Team) *File {
	f := &File{Team: t.Code, Players: make([]Player, len(t.Players))}
	for i, p := range t.Players {
		f.Players[i] = (Player{Player: p, Source: rating.ROM})
		if p.Ratings.Placeholder(p.Position) {
			f.Players[i].Source = rating.Placeholder
		}
	}
	return f
}

// From returns the file for a team of a ROM. The file allows whatever rules the ROM's team breaks, so that it builds unchanged.
func From(t team.Team) *File {
	f := PlayersOf(t)
	for i, text := range textsOf(&t) {
		f.Texts[i] = text
	}
	for i, line := range t.Lines {
		for _, slot := range Slots {
			if n := line[slot]; n > t.Count(team.Goalie) && n <= len(t.Players) {
				f.Lines[i][slot] = n
			}
		}
	}
	f.FillLines()
	if f.Lines[team.Starting] == f.Lines[team.Scoring1] {
		f.Lines[team.Starting] = team.Line{}
	}
	f.AllowFaults()
	return f
}

// Onto returns a ROM's team with the file's players, lines and strings. The file has passed Check.
func (f *File) Onto(t team.Team) team.Team {
	for i, text := range textsOf(&t) {
		if f.Texts[i] != nil {
			*text = *f.Texts[i]
		}
	}
	t.Players = make([]team.Player, 0, len(f.Players))
	for _, p := range f.Players {
		t.Players = append(t.Players, p.Player)
	}
	filled := *f
	filled.FillLines()
	t.Lines = filled.Lines
	if t.Lines[team.Starting] == (team.Line{}) {
		t.Lines[team.Starting] = t.Lines[team.Scoring1]
	}
	for i := range t.Lines {
		t.Lines[i][team.InGoal] = 1
	}
	return t
}

// Count returns how many players the file has at a position.
func (f *File) Count(position team.Position) int {
	n := 0
	for _, p := range f.Players {
		if p.Position == position {
			n++
		}
	}
	return n
}

// Entries lists the players for matching.
func (f *File) Entries() []names.Entry {
	entries := make([]names.Entry, 0, len(f.Players))
	for _, p := range f.Players {
		entries = append(entries, names.Entry{Name: p.Name, Position: p.Position, Team: f.Team, Jersey: p.Jersey})
	}
	return entries
}

// Label returns the name by which lines refer to a player. If he shares his name, it has his number too; if he shares
// both, it also has a count.
func (f *File) Label(index int) string {
	p := f.Players[index]
	var namesakes, doubles, turn int
	for i, other := range f.Players {
		if other.Name != p.Name {
			continue
		}
		namesakes++
		if other.Jersey == p.Jersey {
			doubles++
		}
		if i == index {
			turn = doubles
		}
	}
	switch {
	case doubles > 1:
		return fmt.Sprintf("%s #%d (%d)", p.Name, p.Jersey, turn)
	case namesakes > 1:
		return fmt.Sprintf("%s #%d", p.Name, p.Jersey)
	}
	return p.Name
}

// find returns the index of the player whom a line names: by his label, or loosely by name, surname or number.
func (f *File) find(reference string) (int, error) {
	for i, p := range f.Players {
		if strings.HasPrefix(reference, p.Name) && f.Label(i) == reference { // a label starts with the name
			return i, nil
		}
	}
	var labels, fitting []string
	for i := range f.Players {
		labels = append(labels, f.Label(i))
	}
	name, number, numbered := strings.Cut(reference, "#")
	name, found := names.Fold(name), 0
	for i, p := range f.Players {
		named := name == names.Fold(p.Name) || name == names.Fold(names.Split(p.Name).Last) || name == "" && numbered
		if named && (!numbered || strings.TrimSpace(number) == strconv.Itoa(p.Jersey)) {
			found = i
			fitting = append(fitting, strconv.Quote(labels[i]))
		}
	}
	switch len(fitting) {
	case 0:
		m := diag.Errorf("%s: %q is not on the team", f.Team, reference)
		if near := diag.Nearest(reference, slices.Values(labels)); near != "" {
			return 0, m.Nextf("did you mean %s?", near)
		}
		return 0, m.Nextf("name one of the file's forwards or defence")
	case 1:
		return found, nil
	}
	return 0, diag.Errorf("%s: %q fits %d players", f.Team, reference, len(fitting)).Nextf("write %s", strings.Join(fitting, " or "))
}

// Emptied returns a copy of the file without its players and lines.
func (f *File) Emptied() *File {
	return &File{Path: f.Path, Schema: f.Schema, Note: f.Note, Team: f.Team, Club: f.Club, Manual: f.Manual, Texts: f.Texts, Allow: f.Allow}
}
