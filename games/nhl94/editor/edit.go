package editor

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"romgraft/games/nhl94/names"
	"romgraft/games/nhl94/rating"
	"romgraft/games/nhl94/team"
	"romgraft/games/nhl94/teamfile"
	"romgraft/games/nhl94/userfile"
	"romgraft/internal/base/diag"
)

// Action is a kind of edit.
type Action string

// The actions, and the fields of Edit that each uses besides Team.
const (
	Set     Action = "set"     // Field of Player, or of the team if there is none, becomes Value
	Add     Action = "add"     // a new player at the position Value
	Remove  Action = "remove"  // Player becomes a free agent
	Sign    Action = "sign"    // the free agent Player joins the team
	Forget  Action = "forget"  // the free agent Player is dropped from the overrides
	Trade   Action = "trade"   // Give goes to the team With, and Get comes from it
	Start   Action = "start"   // the goalie Player starts
	Place   Action = "place"   // Player takes the place Field, such as scoring1.c
	Copy    Action = "copy"    // the starting line becomes a copy of Scoring 1
	Allow   Action = "allow"   // the fault with the key Value is meant
	Release Action = "release" // updates may change Player again, or else the line Field
)

// Edit is one step of the user's work. It names players by their labels, so that it can be made again on files that have changed.
type Edit struct {
	Do     Action   `json:"do"`
	Team   string   `json:"team"`
	Player string   `json:"player,omitempty"`
	Field  string   `json:"field,omitempty"`
	Value  string   `json:"value,omitempty"`
	With   string   `json:"with,omitempty"`
	Give   []string `json:"give,omitempty"`
	Get    []string `json:"get,omitempty"`
	// Typing is the same for all the keystrokes in one cell. Such an edit replaces the one before it.
	Typing string `json:"typing,omitempty"`
	// Says describes what the edit did when it was made, with the values that it replaced.
	Says string `json:"says,omitempty"`
}

// apply makes an edit, and describes it. The description is empty if nothing has changed.
func (d *draft) apply(e Edit) (says string, err error) {
	if d.overrides == nil {
		return "", d.folder.OverridesErr
	}
	s, err := d.edit(e.Team)
	if err != nil {
		return "", err
	}
	switch {
	case e.Do == Set && e.Player == "":
		return s.setTeam(e.Field, e.Value)
	case e.Do == Release && e.Player == "":
		d.overrides.Lines[s.Team] = slices.DeleteFunc(d.overrides.Lines[s.Team], func(key string) bool { return key == e.Field })
		return "updates may change " + titleOf(e.Field), nil
	case e.Do == Add:
		return d.add(s, e.Value)
	case e.Do == Sign, e.Do == Forget:
		return d.withFreeAgent(s, e)
	case e.Do == Trade:
		return d.trade(s, e)
	case e.Do == Copy:
		s.Lines[team.Starting] = team.Line{}
		return titleOf(teamfile.LineKeys[team.Starting]) + " is a copy of " + titleOf(teamfile.LineKeys[team.Scoring1]), nil
	case e.Do == Allow:
		s.Allow = append(slices.DeleteFunc(s.Allow, func(key string) bool { return key == e.Value }), e.Value)
		return "allow " + e.Value, nil
	}
	return d.applyToPlayer(s, e)
}

func (d *draft) applyToPlayer(s *squad, e Edit) (says string, err error) {
	index, err := s.find(e.Player)
	if err != nil {
		return "", err
	}
	switch e.Do {
	case Set:
		return d.setPlayer(s, index, e.Field, e.Value)
	case Remove:
		return d.remove(s, index), nil
	case Start:
		return d.start(s, index)
	case Place:
		return d.place(s, index, e.Field)
	case Release:
		d.drop(s.overrides[index])
		s.overrides[index] = nil
		return "updates may change " + e.Player, nil
	}
	return "", diag.Errorf("the editor has no action %q", e.Do).Nextf("reload the page")
}

func (d *draft) drop(o *teamfile.Override) {
	d.overrides.Players = slices.DeleteFunc(d.overrides.Players, func(other *teamfile.Override) bool { return other == o })
}

// changed describes a new value, or returns "" if it is the old one.
func changed(what, from, to string) string {
	if from == to {
		return ""
	}
	return fmt.Sprintf("%s %s → %s", strings.ReplaceAll(what, "_", " "), cmp.Or(from, "none"), cmp.Or(to, "none"))
}

func noSuchField(field string) error {
	return diag.Errorf("the editor has no field %q", field).Nextf("reload the page")
}

func (s *squad) texts() []string {
	t := s.Onto(s.rom)
	return []string{t.City, t.Abbreviation, t.Nickname, t.Arena}
}

func (s *squad) setTeam(field, value string) (says string, err error) {
	if i := slices.Index(teamfile.TextKeys(), field); i >= 0 {
		value = names.Unaccent(value)
		if says = changed(field, s.texts()[i], value); says != "" {
			s.Texts[i] = &value
		}
		return says, nil
	}
	switch field {
	case "note":
		says, s.Note = changed(field, s.Note, value), value
	case "manual":
		manual := value == "true"
		says, s.Manual = changed("left alone by updates", strconv.FormatBool(s.Manual), strconv.FormatBool(manual)), manual
	case "club":
		club, ok := team.ClubOf(value)
		if !ok && value != "" {
			return "", diag.Errorf("the league has no club %q", value).Nextf("choose one from the list")
		}
		says, s.Club = changed(field, s.Club, club.Code), club.Code
	default:
		err = noSuchField(field)
	}
	return says, err
}

func (d *draft) setPlayer(s *squad, index int, field, value string) (says string, err error) {
	label, old := s.Label(index), d.rated(s).Players[index]
	p := old
	if err := setField(&p, field, value); err != nil {
		return "", err
	}
	if says = changed(field, fieldOf(old, field), fieldOf(p, field)); says == "" {
		return "", nil
	}
	if field == "note" { // An update keeps a note without an override.
		s.Players[index].Note = p.Note
		return label + ": " + says, nil
	}
	o := d.claim(s, index)
	if p.Ratings != old.Ratings || (p.Position == team.Goalie) != (old.Position == team.Goalie) {
		says += replacedOverride(o, old)
		o.Ratings, p.Source = new(p.Ratings), rating.Override
	}
	switch {
	case field == "name" && o.Added:
		o.Name, o.NewName = p.Name, ""
	case field == "name":
		o.NewName = p.Name
	case field == "number":
		o.Number = &p.Jersey
	case field == "position":
		o.NewPosition = &p.Position
	}
	s.Players[index] = p
	if field == "position" { // He comes last at his new position, and so a new goalie does not start.
		members := s.members()
		moved := members[index]
		s.seat(append(slices.Delete(members, index, index+1), moved))
	}
	return label + ": " + says, nil
}

// replacedOverride returns words for an override's ratings that are about to go, if the team file does not have them yet. They
// are then the user's own writing.
func replacedOverride(o *teamfile.Override, p teamfile.Player) string {
	if o.Ratings == nil || *o.Ratings == p.Ratings {
		return ""
	}
	return "; this replaces his override " + o.Ratings.String()
}

// fieldOf returns a field of a player as the editor shows it.
func fieldOf(p teamfile.Player, field string) string {
	for _, f := range teamfile.Fields(p.Position) {
		if f.Key == field {
			return f.Get(p.Ratings)
		}
	}
	return map[string]string{
		"name": p.Name, "number": strconv.Itoa(p.Jersey), "position": p.Position.Letter(), "note": p.Note, "ratings": p.Ratings.String(),
	}[field]
}

// setField reads a value as the user has typed it. It refuses only what a team file cannot hold, and leaves the rest to the rules.
func setField(p *teamfile.Player, field, value string) (err error) {
	for _, f := range teamfile.Fields(p.Position) {
		if f.Key == field {
			return f.Set(&p.Ratings, value)
		}
	}
	switch field {
	case "name":
		p.Name = names.Unaccent(value)
		if names.Fold(p.Name) == "" {
			err = diag.Errorf("a player needs a name").Nextf("give a first name or an initial, and a surname")
		}
	case "number":
		var whole bool
		if p.Jersey, whole = userfile.Whole(value); !whole {
			err = diag.Errorf("number cannot be %q", value).Nextf("give one from 0 to %d", teamfile.MaxJersey)
		}
	case "position":
		p.Position, err = teamfile.ParsePosition(value)
		for _, f := range teamfile.Fields(p.Position) {
			if f.Unused && err == nil {
				err = f.Set(&p.Ratings, "0")
			}
		}
	case "note":
		p.Note = value
	case "ratings":
		p.Ratings, err = team.ParseRatings(strings.TrimSpace(value))
	default:
		err = noSuchField(field)
	}
	return err
}
