package editor

import (
	"fmt"
	"slices"
	"strings"

	"romgraft/games/nhl94/team"
	"romgraft/games/nhl94/teamfile"
	"romgraft/internal/base/diag"
)

// lineTitles are the lines as the game's Line Editor calls them.
var lineTitles = [team.LineCount]string{
	"Starting line", "Scoring 1", "Scoring 2", "Checking", "Power play 1", "Power play 2", "Penalty kill 1", "Penalty kill 2",
}

// titleOf returns the words for a key of teamfile.Overrides.Lines.
func titleOf(key string) string {
	if line := slices.Index(teamfile.LineKeys[:], key); line >= 0 {
		return lineTitles[line]
	}
	return "the starting goalie"
}

// inWords replaces the keys of lines and places in a message, which is written for a file, with their titles.
func inWords() *strings.Replacer {
	var pairs []string
	for line, key := range teamfile.LineKeys {
		for _, slot := range teamfile.Slots {
			pairs = append(pairs, key+"."+teamfile.SlotKeys[slot], placeTitle(line, slot))
		}
		if line != team.Starting && line != team.Checking { // These two are plain words, and one is also a skill.
			pairs = append(pairs, key, lineTitles[line])
		}
	}
	return strings.NewReplacer(pairs...)
}

func placeTitle(line, slot int) string {
	if slot == team.Extra {
		return lineTitles[line] + " extra"
	}
	return lineTitles[line] + " " + strings.ToUpper(teamfile.SlotKeys[slot])
}

// keepLine has updates keep a line, or the starting goalie.
func (d *draft) keepLine(s *squad, key string) {
	if !slices.Contains(d.overrides.Lines[s.Team], key) {
		d.overrides.Lines[s.Team] = append(d.overrides.Lines[s.Team], key)
	}
}

func (d *draft) start(s *squad, index int) (says string, err error) {
	if s.Players[index].Position != team.Goalie {
		return "", diag.Errorf("%s is not a goalie", s.Label(index)).Nextf("choose one of the goalies")
	}
	if index == 0 {
		return "", nil
	}
	says = changed("starting goalie", s.Label(0), s.Label(index))
	d.claim(s, index)
	d.keepLine(s, teamfile.StarterKey)
	members := s.members()
	s.seat(slices.Concat(members[index:index+1], members[:index], members[index+1:]))
	return says, nil
}

// place puts a player into a line. If the rules do not let him keep another place that he has, the two players swap.
func (d *draft) place(s *squad, index int, field string) (says string, err error) {
	lineKey, slotKey, _ := strings.Cut(field, ".")
	line, slot := slices.Index(teamfile.LineKeys[:], lineKey), slices.Index(teamfile.SlotKeys[:], slotKey)
	if line < 0 || slot <= team.InGoal {
		return "", noSuchField(field)
	}
	lines := s.Onto(s.rom).Lines
	displaced := lines[line][slot]
	if displaced == index+1 {
		return "", nil
	}
	s.FillLines()
	s.Lines[line] = lines[line] // A starting line that was a copy is now a line of its own.
	s.Lines[line][team.InGoal] = 0
	from := ""
	if displaced > 0 {
		from = s.Label(displaced - 1)
	}
	says = changed(placeTitle(line, slot), from, s.Label(index))
	if rivals := s.Rivals(line, index+1); len(rivals) > 0 && displaced > 0 {
		swap := rivals[max(slices.IndexFunc(rivals, func(p teamfile.LinePlace) bool { return p.Line == line }), 0)]
		s.Lines[swap.Line][swap.Slot] = displaced
		d.claim(s, displaced-1)
		d.keepLine(s, teamfile.LineKeys[swap.Line])
		says += fmt.Sprintf("; %s moves to %s", from, placeTitle(swap.Line, swap.Slot))
	}
	s.Lines[line][slot] = index + 1
	d.claim(s, index)
	d.keepLine(s, lineKey)
	return says, nil
}
