// Package lineup picks a team from a club's players, and builds its lines.
package lineup

import (
	"cmp"
	"slices"

	"romgraft/games/nhl94/dailyfaceoff"
	"romgraft/games/nhl94/nhlapi"
	"romgraft/games/nhl94/team"
	"romgraft/games/nhl94/teamfile"
)

// Candidate is a player who may make the team.
type Candidate struct {
	nhlapi.Player
	Entry teamfile.Player
	// Wanted is set for a player whom the user has named. He makes the team even if he is a prospect.
	Wanted bool
	// Pinned is set for a player whom the user has put on the team. Others make room for him, at any position.
	Pinned bool
	// OwnNumber is set if the user has chosen his number.
	OwnNumber bool
}

// rosterSize is how many players are picked at each position.
var rosterSize = [...]int{team.Goalie: 3, team.Forward: 15, team.Defence: 8}

// depth ranks a player: a goalie by his games, and a skater by his minutes a game. A few invented games are mixed in, at
// the minutes that suit his overall rating, so that players who have played little or not at all get a sensible rank.
func (c *Candidate) depth() float64 {
	const games = 3
	record, overall := c.Career.Recent(), float64(c.Entry.Overall())
	if c.Position == team.Goalie {
		return record.Games + overall/10
	}
	minutes := 2 + overall/6 // 8.7 at 40, 17 at 90
	if c.Position == team.Defence {
		minutes += 5
	}
	return (record.Seconds/60 + games*minutes) / (record.Games + games)
}

func (c *Candidate) perGame(total float64) float64 { return total / (c.Career.Recent().Games + 10) }

func (c *Candidate) powerPlay() float64 {
	return c.perGame(c.Career.Recent().PowerPlayPoints) + c.depth()/100 + float64(c.Entry.Ratings[team.OffensiveAwareness])/50
}

// penaltyKill estimates short-handed ice time, which the statistics lack. It ranks the power play's scorers lower.
func (c *Candidate) penaltyKill() float64 {
	r := c.Career.Recent()
	return c.perGame(20*r.ShortHandedPoints+r.Blocks/2-r.PowerPlayPoints) + c.depth()/40 + float64(c.Entry.Ratings[team.DefensiveAwareness])/10
}

// ranked returns the players of a position, the highest first.
func ranked(players []*Candidate, position team.Position, by func(*Candidate) float64) []*Candidate {
	list := slices.DeleteFunc(slices.Clone(players), func(c *Candidate) bool { return c.Position != position })
	slices.SortFunc(list, func(a, b *Candidate) int { return cmp.Or(cmp.Compare(by(b), by(a)), a.ID-b.ID) })
	return list
}

// Published is a published line-up, matched to the club's players.
type Published struct {
	Slots   []dailyfaceoff.Slot
	Players map[int]*Candidate // by Slot.Player
}

func (p Published) at(group, place string) *Candidate {
	for _, slot := range p.Slots {
		if slot.Group == group && slot.Place == place {
			return p.Players[slot.Player]
		}
	}
	return nil
}

func (p Published) has(c *Candidate) bool {
	return slices.ContainsFunc(p.Slots, func(slot dailyfaceoff.Slot) bool { return p.Players[slot.Player] == c })
}

// Pick returns up to 3 goalies, 15 forwards and 8 defencemen, in the order of the ROM, unless more are pinned. Prospects only fill
// the room that is left.
func Pick(club []*Candidate, published Published) (picked []*Candidate) {
	const tier = 1000 // This is more than any depth.
	claim := func(c *Candidate) float64 {
		switch {
		case c == published.at("g", "g1"):
			return 4*tier + c.depth()
		case published.has(c):
			return 3*tier + c.depth()
		case c.Wanted:
			return 2*tier + c.depth()
		case !c.Prospect:
			return tier + c.depth()
		}
		return c.depth()
	}
	pinnedFirst := func(c *Candidate) float64 {
		if c.Pinned {
			return 5*tier + claim(c)
		}
		return claim(c)
	}
	for position, size := range sizes(club) {
		group := ranked(club, team.Position(position), pinnedFirst)
		// A wanted or pinned player makes the team, but is not ranked above better players.
		picked = append(picked, ranked(group[:size], team.Position(position), func(c *Candidate) float64 {
			if (c.Wanted || c.Pinned) && !published.has(c) {
				return tier + c.depth()
			}
			return claim(c)
		})...)
	}
	return picked
}

// sizes returns how many players to pick at each position. If the pinned players of one position exceed rosterSize, and
// the team would be too large, the position with the most players to spare gives way.
func sizes(club []*Candidate) (size [len(team.Positions)]int) {
	var pinned [len(team.Positions)]int
	for _, c := range club {
		size[c.Position]++
		if c.Pinned {
			pinned[c.Position]++
		}
	}
	total := 0
	for position := range size {
		size[position] = max(min(size[position], rosterSize[position]), pinned[position])
		total += size[position]
	}
	spare := func(position team.Position) int {
		return size[position] - max(pinned[position], teamfile.Least[position])
	}
	for ; total > team.MaxPlayers; total-- {
		richest := slices.MaxFunc(team.Positions[:], func(a, b team.Position) int { return spare(a) - spare(b) })
		if spare(richest) <= 0 {
			break // The check of the team's file reports it.
		}
		size[richest]--
	}
	return size
}
