package teamfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"romgraft/games/nhl94/names"
	"romgraft/games/nhl94/team"
	"romgraft/internal/base/diag"
)

// Least is the smallest team that the game is known to play with, by position.
var Least = [...]int{team.Goalie: 2, team.Forward: 9, team.Defence: 6}

// Most is the most players that a block can count at each position.
var Most = [...]int{team.Goalie: 4, team.Forward: 15, team.Defence: 15}

const (
	// MaxJersey is the most that two decimal digits hold.
	MaxJersey = 99
	// longestText is longer than any real name, and short enough that the block can be read back.
	longestText = 40
)

// ThinKey allows a team to have too few forwards for four lines.
const ThinKey = "thin"

// Fault is a broken rule. A fault with a key does not crash the game, and a file can allow it by that key.
type Fault struct {
	*diag.Message
	Key string
	Subject
}

// Subject is the part of a team that a fault is about. It is zero for the team as a whole.
type Subject struct {
	Player int    // a roster number, counted from 1
	Field  string // a key of the team or of that player, or a place in the lines such as scoring1.c
}

type checker struct {
	*File
	faults  []Fault
	subject Subject // of the rules that are being checked
}

func (f *File) faults() []Fault {
	c := checker{File: f}
	c.counts()
	for i, text := range f.Texts {
		if text != nil {
			field := textFields[i]
			c.subject = Subject{Field: field.key}
			c.text(f.textsAt[i], field.key, *text, field.key, field.most, func() string {
				return fmt.Sprintf("keep to %d of A-Z, a-z, space and . ' -", field.most)
			})
		}
	}
	for i := range f.Players {
		c.player(i)
	}
	c.lines()
	return c.faults
}

// Faults returns the faults that the file does not allow.
func (f *File) Faults() []Fault {
	return slices.DeleteFunc(f.faults(), func(fault Fault) bool { return fault.Key != "" && slices.Contains(f.Allow, fault.Key) })
}

// Check returns all that is wrong with the team, and the warnings.
func (f *File) Check() (messages diag.List) {
	for _, fault := range f.Faults() {
		if fault.Key != "" {
			fault.Nextf(`or, if it is meant, add %q to "allow"`, fault.Key)
		}
		messages = append(messages, fault.Message)
	}
	return messages
}

// AllowFaults sets Allow to the team's present faults, leaving out those that cannot be allowed.
func (f *File) AllowFaults() {
	f.Allow = nil
	for _, fault := range f.faults() {
		if fault.Key != "" && !slices.Contains(f.Allow, fault.Key) {
			f.Allow = append(f.Allow, fault.Key)
		}
	}
}

// refuseUnlessAllowed reports a fault that stops a build unless the file allows it.
func (c *checker) refuseUnlessAllowed(key string, at diag.Pos, format string, args ...any) *diag.Message {
	m := diag.Errorf("%s: %s", c.Team, fmt.Sprintf(format, args...)).At(cmp.Or(at, diag.Pos{File: c.Path}))
	c.faults = append(c.faults, Fault{m, key, c.subject})
	return m
}

// refuse reports a fault that the game cannot run with.
func (c *checker) refuse(at diag.Pos, format string, args ...any) *diag.Message {
	return c.refuseUnlessAllowed("", at, format, args...)
}

func (c *checker) warn(key string, at diag.Pos, format string, args ...any) *diag.Message {
	m := c.refuseUnlessAllowed(key, at, format, args...)
	m.Severity = diag.Warning
	return m
}

func (c *checker) counts() {
	// Below this a line cannot be filled.
	playable := [...]int{team.Goalie: 1, team.Forward: 4, team.Defence: 2}
	if n := len(c.Players); n > team.MaxPlayers {
		c.refuse(c.Players[team.MaxPlayers].Pos, "expected at most %d players, found %d", team.MaxPlayers, n).Nextf("remove %d", n-team.MaxPlayers)
	}
	for _, position := range team.Positions {
		n, group, key := c.Count(position), groupKeys[position], ""
		if n >= playable[position] {
			key = "few: " + group
		}
		if n > Most[position] {
			first := slices.IndexFunc(c.Players, func(p Player) bool { return p.Position == position })
			c.refuse(c.Players[first+Most[position]].Pos, "expected at most %d %s, found %d", Most[position], group, n).Nextf("remove %d", n-Most[position])
		} else if n < Least[position] {
			c.refuseUnlessAllowed(key, diag.Pos{}, "expected at least %d %s, found %d", Least[position], group, n).Nextf("add %d", Least[position]-n)
		}
	}
	if forwards := c.Count(team.Forward); forwards >= Least[team.Forward] && forwards < full[team.Forward] {
		c.warn(ThinKey, diag.Pos{}, "%d forwards are too few to keep the even-strength lines apart, so some are also extras", forwards).
			Nextf("add %d", full[team.Forward]-forwards)
	}
}

// text checks a string that the game prints, and returns false if it cannot. key names it in Allow.
func (c *checker) text(at diag.Pos, what, text, key string, most int, advice func() string) (printable bool) {
	if len(text) <= most && !strings.ContainsFunc(text, func(r rune) bool { return !names.Safe(r) }) {
		return true
	}
	subject, next := fmt.Sprintf("the %s %q", what, text), advice()
	if i := strings.IndexFunc(text, func(r rune) bool { return r < ' ' || r > '~' }); i >= 0 {
		c.refuse(at, "%s has %q, which the game cannot print", subject, []rune(text[i:])[0]).Nextf("%s", next)
		return false
	}
	if i := strings.IndexFunc(text, func(r rune) bool { return !names.Safe(r) }); i >= 0 {
		c.refuseUnlessAllowed("characters: "+key, at, "%s has %q, which the game's font may lack", subject, text[i]).Nextf("%s", next)
	}
	key = "long: " + key
	if len(text) > longestText {
		key = ""
	}
	if len(text) > most {
		c.refuseUnlessAllowed(key, at, "%s has %d characters, and %d fit", subject, len(text), most).Nextf("%s", next)
	}
	return true
}

func (c *checker) player(index int) {
	p, label := c.Players[index], c.Label(index)
	next := func() string {
		if fit := names.Split(names.Unaccent(p.Name)).Fit(); !strings.HasPrefix(fit, names.NoFirstName) {
			return fmt.Sprintf("write %q", fit)
		}
		return "write it in the letters A to Z"
	}
	c.subject = Subject{index + 1, "name"}
	switch _, surname, _ := strings.Cut(p.Name, " "); {
	case !c.text(p.Pos, "name", p.Name, p.Name, names.MaxLength, next):
	case surname == "":
		c.refuse(p.Pos, "the name %q has no space with a surname after it, which would crash the game", p.Name).Nextf("give a first name or an initial too")
	case len(surname) > names.MaxSurname:
		c.warn("long-surname: "+p.Name, p.Pos, "the surname of %s has over %d characters, and overlaps the next column of the Line Editor", label, names.MaxSurname).
			Nextf("shorten it")
	}
	c.subject.Field = "number"
	if p.Jersey < 0 || p.Jersey > MaxJersey {
		c.refuse(p.Pos, "%s has the number %d", label, p.Jersey).Nextf("give one from 0 to %d", MaxJersey)
	} else if other := slices.IndexFunc(c.Players[:index], func(o Player) bool { return o.Jersey == p.Jersey }); other >= 0 {
		c.warn(fmt.Sprintf("same-number: %d", p.Jersey), p.Pos, "%s and %s both wear %d", c.Label(other), label, p.Jersey).Nextf("change one")
	}
	for _, field := range Fields(p.Position) {
		c.subject.Field = field.Key
		if value := p.Ratings[field.digit]; value > team.MaxSkill && slices.Contains(team.Skills(p.Position), field.digit) {
			c.refuseUnlessAllowed("high-skills", p.Pos, "%s has %s %d, and skills run from 0 to %d", label, field.Key, value, team.MaxSkill).Nextf("lower it")
		}
	}
}
