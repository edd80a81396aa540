package teamfile

import (
	"slices"

	"romgraft/games/nhl94/team"
)

// Three lines and their extras need this many players, if no player is to be in two of them.
var full = [...]int{team.Forward: 12, team.Defence: 6}

// unknown marks a slot whose name has been refused.
const unknown = -1

func evenStrength(line int) bool { return line >= team.Scoring1 && line <= team.Checking }

// optional says whether a file may leave a slot out: its player is on the ice only now and then.
func optional(line, slot int) bool {
	return slot == team.Extra || slot == team.RightWing && line >= team.PenaltyKill1
}

// FillLines gives each empty slot the first player of its position who is free for it. A starting line that is
// empty stays so, and is then a copy of Scoring 1.
func (f *File) FillLines() {
	for _, extras := range []bool{false, true} { // The extras get the players who are left over.
		for line := range f.Lines {
			for _, slot := range Slots {
				if f.Lines[line][slot] == 0 && (slot == team.Extra) == extras && (line != team.Starting || f.Lines[line] != team.Line{}) {
					f.Lines[line][slot] = f.pickForSlot(line, slot)
				}
			}
		}
	}
}

// pickForSlot picks a player for a slot. It prefers the slot's position and, for an even-strength line, the player who is in
// the fewest other such lines. The second preference has priority, unless the team is too small to keep the lines apart
// anyway.
func (f *File) pickForSlot(line, slot int) (number int) {
	position, least := team.Forward, 0
	if slot == team.LeftDefence || slot == team.RightDefence {
		position = team.Defence
	}
	outOfPosition := 1
	if f.Count(position) < full[position] {
		outOfPosition = 2 * team.LineCount
	}
	for i, p := range f.Players {
		if p.Position == team.Goalie || slices.Contains(f.Lines[line][:], i+1) {
			continue
		}
		cost := 0
		if evenStrength(line) {
			cost = 2 * len(f.evenStrengthLines(i+1))
		}
		if p.Position != position {
			cost += outOfPosition
		}
		if number == 0 || cost < least {
			number, least = i+1, cost
		}
	}
	return number
}

// evenStrengthLines lists the even-strength lines that have a roster number in them.
func (f *File) evenStrengthLines(number int) (lines []int) {
	for line := team.Scoring1; line <= team.Checking; line++ {
		if slices.Contains(f.Lines[line][:], number) {
			lines = append(lines, line)
		}
	}
	return lines
}

func (c *checker) lines() {
	for line, numbers := range c.Lines {
		at := c.slotsAt[line]
		c.subject = Subject{Field: LineKeys[line]}
		if numbers == (team.Line{}) {
			if line != team.Starting {
				c.refuse(at[0], "the line %s is missing", LineKeys[line]).Nextf(`add it to "lines", with lw, c, rw, ld and rd`)
			}
			continue
		}
		for i, slot := range Slots {
			number, place := numbers[slot], LineKeys[line]+"."+SlotKeys[slot]
			c.subject.Field = place
			repeated := slices.ContainsFunc(Slots[:i], func(earlier int) bool { return numbers[earlier] == number })
			switch {
			case number == 0 && !optional(line, slot):
				c.refuse(at[0], "%s is missing", place).Nextf("name a skater for it")
			case number <= 0:
			case c.Players[number-1].Position == team.Goalie:
				c.refuse(at[slot], "%s is a goalie, and cannot be %s", c.Label(number-1), place).Nextf("name a skater; the first of the goalies starts")
			case repeated:
				c.refuseUnlessAllowed("twice: "+place, at[slot], "%s is in %s twice", c.Label(number-1), LineKeys[line]).Nextf("name another skater for %s", place)
			}
		}
	}
	for i := range c.Players {
		c.checkOneLineEach(i)
	}
	c.subject = Subject{Field: LineKeys[team.Starting]}
	if filled := c.Onto(team.Team{}).Lines; filled[team.Starting] != filled[team.Scoring1] {
		c.refuseUnlessAllowed("starting-line", c.slotsAt[team.Starting][0], "the starting line is not a copy of scoring1").Nextf("remove it, and it will be one")
	}
}

// checkOneLineEach checks the rule that no skater is in two even-strength lines.
func (c *checker) checkOneLineEach(index int) {
	lines := c.evenStrengthLines(index + 1)
	if len(lines) < 2 {
		return
	}
	var places []string
	var slot int
	for _, line := range lines[:2] {
		slot = slices.Index(c.Lines[line][:], index+1)
		places = append(places, LineKeys[line]+"."+SlotKeys[slot])
	}
	c.subject = Subject{Field: places[1]}
	label, report := c.Label(index), c.refuseUnlessAllowed
	if position := c.Players[index].Position; c.Count(position) < full[position] {
		report = c.warn
	}
	report("two-lines: "+label, c.slotsAt[lines[1]][slot], "%s is in two even-strength lines: %s and %s", label, places[0], places[1]).
		Nextf("give one of the places to a skater who is in neither; the extras are the fourth line")
}
