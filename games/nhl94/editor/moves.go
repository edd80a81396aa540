package editor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"romgraft/games/nhl94/rating"
	"romgraft/games/nhl94/team"
	"romgraft/games/nhl94/teamfile"
	"romgraft/internal/base/diag"
)

// freeNumber returns the first number from wanted on that none of the members wears.
func freeNumber(members []member, wanted int) int {
	for range teamfile.MaxJersey {
		if !slices.ContainsFunc(members, func(m member) bool { return m.Jersey == wanted }) {
			break
		}
		wanted = wanted%teamfile.MaxJersey + 1
	}
	return wanted
}

// welcome adds newcomers to the members who stay. Each takes the places of a leaver of his position, and a number that is free.
// It returns words for the numbers that have changed.
func (s *squad) welcome(staying, leavers, newcomers []member) (renumbered string) {
	leavers = slices.Clone(leavers)
	for _, m := range newcomers {
		m.inherits, m.override.PlaysFor = 0, s.Team
		if number := freeNumber(staying, m.Jersey); number != m.Jersey {
			m.Jersey, m.override.Number = number, &number
			renumbered += fmt.Sprintf("; %s gets the number %d", m.Name, number)
		}
		at := len(staying)
		if i := slices.IndexFunc(leavers, func(leaver member) bool { return leaver.Position == m.Position }); i >= 0 {
			m.inherits = leavers[i].inherits
			leavers = slices.Delete(leavers, i, i+1)
			if next := slices.IndexFunc(staying, func(other member) bool { return other.inherits > m.inherits }); next >= 0 {
				at = next // So a goalie who comes for the starter starts.
			}
		}
		staying = slices.Insert(staying, at, m)
	}
	s.seat(staying)
	return renumbered
}

func (d *draft) add(s *squad, positionText string) (says string, err error) {
	const name, firstNumber = "New Player", 40
	position, err := teamfile.ParsePosition(positionText)
	if err != nil {
		return "", err
	}
	o := &teamfile.Override{Name: name, Position: &position, Number: new(freeNumber(s.members(), firstNumber)), Ratings: new(d.rookie(position)), Added: true}
	d.overrides.Players = append(d.overrides.Players, o)
	p, _ := o.Player() // He has all three.
	s.welcome(s.members(), nil, []member{{Player: p, override: o}})
	return "add a " + position.String(), nil
}

// remove keeps all about the player in his override, so that he can be signed again.
func (d *draft) remove(s *squad, index int) (says string) {
	label, o := s.Label(index), d.claim(s, index)
	p := s.Players[index]
	says = "remove " + label + replacedOverride(o, p)
	o.Removed, o.Keep, o.PlaysFor, o.Number, o.Ratings = true, false, "", &p.Jersey, &p.Ratings
	o.Position = cmp.Or(o.Position, &p.Position)
	if p.Note != "" && p.Note != o.Note {
		o.Note = strings.TrimSpace(o.Note + " " + p.Note)
	}
	s.seat(slices.Delete(s.members(), index, index+1))
	return says
}

// freeAgents returns the removed players, as a team of their own.
func (d *draft) freeAgents() *squad {
	agents := &squad{File: &teamfile.File{}}
	for _, o := range d.overrides.Players {
		if !o.Removed {
			continue
		}
		p, complete := o.Player()
		if !complete { // The override was written by hand.
			p.Name, p.ID, p.Position, p.Source = o.Name, o.ID, *cmp.Or(o.Position, new(team.Forward)), rating.Rookie
			p.Ratings = d.rookie(p.Position)
			p = o.Onto(p)
		}
		p.Note = o.Note
		agents.Players, agents.overrides = append(agents.Players, p), append(agents.overrides, o)
	}
	return agents
}

func (d *draft) withFreeAgent(s *squad, e Edit) (says string, err error) {
	agents := d.freeAgents()
	index, err := agents.find(e.Player)
	if err != nil {
		return "", diag.Errorf("%s is no longer a free agent", e.Player).Nextf("look for him with the search")
	}
	m := agents.members()[index]
	if e.Do == Forget {
		d.drop(m.override)
		return "forget " + e.Player, nil
	}
	m.override.Removed = false
	return "sign " + e.Player + s.welcome(s.members(), nil, []member{m}), nil
}

func (d *draft) trade(s *squad, e Edit) (says string, err error) {
	other, err := d.edit(e.With)
	if err != nil {
		return "", err
	}
	if other == s || len(e.Give)+len(e.Get) == 0 {
		return "", diag.Errorf("a trade needs two teams and a player").Nextf("choose another team, and tick who moves")
	}
	// Both sides are looked up before either is changed.
	given, err := s.findAll(e.Give)
	if err != nil {
		return "", err
	}
	gotten, err := other.findAll(e.Get)
	if err != nil {
		return "", err
	}
	ours, going := d.split(s, given)
	theirs, coming := d.split(other, gotten)
	list := func(labels []string) string { return cmp.Or(strings.Join(labels, ", "), "nobody") }
	return fmt.Sprintf("trade %s to %s for %s", list(e.Give), other.Team, list(e.Get)) + s.welcome(ours, going, coming) + other.welcome(theirs, coming, going), nil
}

func (s *squad) findAll(labels []string) (indexes []int, err error) {
	for _, label := range labels {
		index, err := s.find(label)
		if err != nil {
			return nil, err
		}
		indexes = append(indexes, index)
	}
	return indexes, nil
}

// split returns the members who stay, and those at some indexes, who leave.
func (d *draft) split(s *squad, indexes []int) (staying, leaving []member) {
	for _, index := range indexes {
		d.claim(s, index)
	}
	for i, m := range s.members() {
		if slices.Contains(indexes, i) {
			leaving = append(leaving, m)
		} else {
			staying = append(staying, m)
		}
	}
	return staying, leaving
}
