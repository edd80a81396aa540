package lineup

import (
	"fmt"
	"slices"

	"romgraft/internal/games/nhl94/team"
)

// unit is a line that is being built.
type unit [len(team.Line{})]*Candidate

var (
	wings  = [2]int{team.LeftWing, team.RightWing}
	points = [2]int{team.LeftDefence, team.RightDefence}
)

// pool is the players who are still free, the best first.
type pool []*Candidate

// take removes the first player who fits, or failing that the first, and returns nil if there is none.
func (p *pool) take(fits func(*Candidate) bool) *Candidate {
	if len(*p) == 0 {
		return nil
	}
	i := max(slices.IndexFunc(*p, fits), 0)
	c := (*p)[i]
	*p = slices.Delete(*p, i, i+1)
	return c
}

func anyone(*Candidate) bool     { return true }
func isCentre(c *Candidate) bool { return c.Role == "C" }

// side is below 0 for a player who belongs on the left, and above for the right.
func side(c *Candidate) int {
	if c == nil {
		return 0
	}
	lean := map[string]int{"L": -4, "R": 4}[c.Role]
	if c.Right {
		return lean + 1
	}
	return lean - 1
}

// pair fills those of a left and a right slot that are empty.
func (u *unit) pair(slots [2]int, from *pool) {
	left, right := &u[slots[0]], &u[slots[1]]
	open := *left == nil && *right == nil
	for _, slot := range []**Candidate{left, right} {
		if *slot == nil {
			*slot = from.take(anyone)
		}
	}
	if open && *right != nil && side(*left) > side(*right) {
		*left, *right = *right, *left
	}
}

// free returns the players of a position who are in none of some units, in the order given.
func free(players []*Candidate, position team.Position, units ...unit) pool {
	return slices.DeleteFunc(slices.Clone(players), func(c *Candidate) bool {
		return c.Position != position || slices.ContainsFunc(units, func(u unit) bool { return slices.Contains(u[:], c) })
	})
}

// Lines builds the lines of a picked team: as published, and where that says nothing by ice time. The starting
// line stays empty, as a copy of Scoring 1, and so do extras for whom a thin team has nobody.
func Lines(picked []*Candidate, published Published) (lines [team.LineCount]team.Line) {
	var units [team.LineCount]unit
	copy(units[team.Scoring1:], evenStrength(picked, published))
	dressed := slices.DeleteFunc(slices.Clone(picked), func(c *Candidate) bool {
		return !slices.ContainsFunc(units[:], func(u unit) bool { return slices.Contains(u[:], c) })
	})
	copy(units[team.PowerPlay1:], special(dressed, published, "pp", (*Candidate).powerPlay))
	copy(units[team.PenaltyKill1:], special(dressed, published, "pk", (*Candidate).penaltyKill))
	for i, u := range units {
		for slot, c := range u {
			lines[i][slot] = slices.Index(picked, c) + 1
		}
	}
	return lines
}

// evenStrength returns three lines, whose extras are the fourth.
func evenStrength(picked []*Candidate, published Published) []unit {
	const fourth = 3
	units := make([]unit, 4)
	open := 3 * len(units) // places for forwards
	for i := range units {
		for slot, place := range [...]string{team.LeftDefence: "ld", team.RightDefence: "rd", team.LeftWing: "lw", team.Centre: "c", team.RightWing: "rw"} {
			forward := slot > team.RightDefence
			c := published.at(fmt.Sprint(map[bool]string{false: "d", true: "f"}[forward], i+1), place)
			if c == nil || i == fourth && !forward || !slices.Contains(free(picked, c.Position, units...), c) || c.Position == team.Goalie {
				continue
			}
			if units[i][slot] = c; forward {
				open--
			}
		}
	}
	forwards, defence := free(picked, team.Forward, units...), free(picked, team.Defence, units...)
	forwards = forwards[:min(len(forwards), open)] // a centre is no reason to dress the thirteenth forward
	for i := range units {                         // the centres first, so that the second best leads a line of his own
		if units[i][team.Centre] == nil && len(forwards) > reserved(units[:i]) {
			units[i][team.Centre] = forwards.take(isCentre)
		}
	}
	for i := range units {
		units[i].pair(wings, &forwards)
		units[i].pair(points, &defence)
	}
	for i, slot := range []int{team.Centre, team.LeftWing, team.RightWing} {
		units[i][team.Extra] = units[fourth][slot]
	}
	return units[:fourth]
}

// reserved counts the empty wings of some lines.
func reserved(units []unit) (n int) {
	for _, u := range units {
		for _, slot := range wings {
			if u[slot] == nil {
				n++
			}
		}
	}
	return n
}

// special returns the two units of the power play or the penalty kill. A short-handed team drops its right wing
// first, so the killers go at centre and left wing, and the other two slots get forwards who can stand in.
func special(dressed []*Candidate, published Published, kind string, by func(*Candidate) float64) []unit {
	order := slices.Concat(ranked(dressed, team.Forward, by), ranked(dressed, team.Defence, by))
	units, killing := make([]unit, 2), kind == "pk"
	for i := range units {
		var named []*Candidate
		for place := range 5 {
			if c := published.at(fmt.Sprint(kind, i+1), fmt.Sprint("sk", place+1)); slices.Contains(dressed, c) && !slices.Contains(named, c) {
				named = append(named, c)
			}
		}
		// Those who are named come first. Of four forwards, the last takes the point.
		forwards, defence, up := free(named, team.Forward), free(named, team.Defence), map[bool]int{false: 3, true: 2}[killing]
		if len(forwards) > up {
			forwards, defence = forwards[:up:up], append(defence, forwards[up:]...)
		}
		var taken unit
		copy(taken[:], named)
		forwards = append(forwards, free(order, team.Forward, units[0], taken)...)
		forwards = forwards[:min(len(forwards), up)]
		defence = append(defence, free(order, team.Defence, units[0], taken)...)
		units[i].pair(points, &defence)
		if units[i][team.Centre] = forwards.take(isCentre); killing {
			units[i][team.LeftWing] = forwards.take(anyone)
		} else {
			units[i].pair(wings, &forwards)
		}
	}
	for i := range units {
		for _, slot := range []int{team.RightWing, team.Extra} {
			if rest := free(order, team.Forward, units[i]); units[i][slot] == nil {
				units[i][slot] = rest.take(anyone)
			}
		}
	}
	return units
}
