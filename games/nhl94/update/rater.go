package update

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"romgraft/games/nhl94/lineup"
	"romgraft/games/nhl94/names"
	"romgraft/games/nhl94/nhlapi"
	"romgraft/games/nhl94/rating"
	"romgraft/games/nhl94/team"
	"romgraft/games/nhl94/teamfile"
	"romgraft/internal/base/diag"
)

// rater gives each player his ratings: an override's, the ROM's, or the model's.
type rater struct {
	*Job
	league    nhlapi.League
	model     *rating.Model
	overrides map[int]*teamfile.Override           // by id
	seats     map[*teamfile.Override]teamfile.Seat // where the folder has their players
	inROM     map[int]match
	examples  int
	guessed   []string // players who got the ROM's ratings under another name
	ranked    int
}

// match is a player of the ROM who has been found in the league.
type match struct {
	team.Player
	likeness names.Likeness
}

func byID(league nhlapi.League) (players []nhlapi.Player) {
	for _, id := range slices.Sorted(maps.Keys(league)) {
		players = append(players, *league[id])
	}
	return players
}

// newRater makes a rater. It also adds statistics and other spellings of names to the fetched players.
func (j *Job) newRater(fetched []*teamUpdate, league nhlapi.League) *rater {
	r := &rater{Job: j, league: league, overrides: map[int]*teamfile.Override{}, seats: j.Overrides.Locate(j.present())}
	// The model is trained without the rosters, so that it is the same whichever teams are updated.
	var examples []rating.Example
	var peers []rating.Player
	withStatistics := byID(league)
	known := r.findInROM(withStatistics)
	for _, p := range withStatistics {
		peers = append(peers, p.Rated())
		if m, ok := known[p.ID]; ok {
			example := rating.Example{Player: p.Rated(), Ratings: m.Ratings}
			example.Pounds = team.Pounds(m.Ratings[team.Weight])
			examples = append(examples, example)
		}
	}
	r.model = rating.Train(j.ROM, examples, peers)
	r.examples = len(examples)

	everyone := maps.Clone(league)
	for _, w := range fetched {
		for i := range w.players {
			p := &w.players[i]
			if past := league[p.ID]; past != nil {
				p.Career = past.Career
				p.Names = slices.Concat(p.Names, past.Names)
				p.Teams = slices.Concat(p.Teams, past.Teams)
			}
			everyone[p.ID] = p
		}
	}
	all := byID(everyone)
	r.inROM = r.findInROM(all)
	for _, o := range j.Overrides.Players {
		if !o.Added {
			r.override(o, all)
		}
	}
	return r
}

func people(players []nhlapi.Player) (list []names.Person) {
	for _, p := range players {
		list = append(list, p.Person)
	}
	return list
}

// findInROM returns the ROM's players by their NHL ids. It matches against the whole league, so that a name goes to the
// right player even if only the team of another player with that name is being updated.
func (r *rater) findInROM(players []nhlapi.Player) map[int]match {
	teams := slices.DeleteFunc(slices.Clone(r.ROM), func(t team.Team) bool { return t.AllStars() })
	entries, seats := names.Entries(teams)
	for i := range entries {
		entries[i].Name = r.Overrides.Alias(entries[i].Name)
	}
	found := map[int]match{}
	for _, pair := range names.Match(entries, people(players), names.SameClues) {
		seat := seats[pair.Entry]
		found[players[pair.Person].ID] = match{teams[seat.Team].Players[seat.Index], pair.Likeness}
	}
	return found
}

// fitting returns the players whom an override may mean.
func (r *rater) fitting(o *teamfile.Override, everyone []nhlapi.Player) []nhlapi.Player {
	id := o.ID
	if seat, ok := r.seats[o]; ok && id == 0 && o.Stays() {
		id = seat.Player().ID
	}
	name := names.Fold(r.Overrides.Alias(o.Name))
	fitting := slices.DeleteFunc(slices.Clone(everyone), func(p nhlapi.Player) bool {
		if id != 0 {
			return p.ID != id
		}
		return o.Position != nil && *o.Position != p.Position ||
			!slices.ContainsFunc(p.Names, func(n names.Name) bool { return names.Fold(n.String()) == name || names.Fold(n.Fit()) == name })
	})
	// The team only tells namesakes apart, so that an override follows a player who is traded.
	if there := slices.DeleteFunc(slices.Clone(fitting), func(p nhlapi.Player) bool { return !slices.Contains(p.Teams, o.Team) }); len(there) > 0 {
		fitting = there
	}
	if len(fitting) == 1 || id != 0 || !o.Stays() && !o.Removed {
		return fitting
	}
	// The roster editor names a player as the ROM does, which may be Zack for Zachary.
	asInROM := slices.DeleteFunc(slices.Clone(everyone), func(p nhlapi.Player) bool {
		own := r.inROM[p.ID]
		return own.Name != o.Name || o.Position != nil && *o.Position != own.Position
	})
	if len(asInROM) == 1 {
		return asInROM
	}
	return fitting
}

func (r *rater) override(o *teamfile.Override, everyone []nhlapi.Player) {
	switch fitting := r.fitting(o, everyone); len(fitting) {
	case 0:
		if !o.Stays() && !o.Removed && (len(r.Only) == 0 || o.Team == "" || slices.Contains(r.Only, o.Team)) {
			r.Notify(unused(o, everyone))
		}
	case 1:
		if _, twice := r.overrides[fitting[0].ID]; twice {
			r.Notify(diag.Warnf("%s has an earlier override, which this one replaces", o.Name).At(o.Pos).Nextf("remove one"))
		}
		r.overrides[fitting[0].ID] = o
	default:
		m := diag.Warnf("%d players are called %s, so the override is not used", len(fitting), o.Name).At(o.Pos)
		for _, p := range fitting {
			m.Nextf(`add "id": %d for the %s of %s`, p.ID, p.Position, strings.Join(p.Teams[:min(1, len(p.Teams))], ""))
		}
		r.Notify(m)
	}
}

func unused(o *teamfile.Override, everyone []nhlapi.Player) *diag.Message {
	m := diag.Noticef("%q is on none of the rosters and lists of prospects, so his override is not used", o.Name).At(o.Pos)
	var known []string
	for _, p := range everyone {
		known = append(known, p.Names[0].String())
	}
	if near := diag.Nearest(o.Name, slices.Values(known)); near != "" {
		m.Nextf("did you mean %s?", near)
	}
	return m
}

func (r *rater) candidate(p nhlapi.Player) *lineup.Candidate {
	c := &lineup.Candidate{Player: p}
	entry, own := &c.Entry, r.inROM[p.ID]
	entry.ID = p.ID
	entry.Name = p.Names[0].Fit()
	entry.Position = p.Position
	entry.Jersey = p.Jersey
	if own.Name != "" && !own.Ratings.Placeholder(own.Position) {
		entry.Ratings, entry.Source = own.Ratings, rating.ROM
	} else {
		entry.Ratings, entry.Source = r.model.Rate(p.Rated())
	}
	if o := r.overrides[p.ID]; o != nil {
		r.apply(o, c)
	}
	return c
}

// used records what the user should be told about the ratings of a player who has made a team.
func (r *rater) used(c *lineup.Candidate) {
	if c.Names == nil { // No club lists him, and he is as his file had him.
		return
	}
	if own := r.inROM[c.ID]; c.Entry.Source == rating.ROM && own.likeness < names.OtherPosition && own.Name != c.Names[0].Fit() {
		r.guessed = append(r.guessed, fmt.Sprintf("%s is the ROM's %s", c.Names[0], own.Name))
	}
	if c.Entry.Source == rating.Rank {
		r.ranked++
	}
}

func (r *rater) finish() {
	if r.guessed != nil {
		m := diag.Noticef("some players keep the ratings that the ROM has under another name")
		m.Notes = r.guessed
		r.Notify(m.Nextf("if one is someone else, give him an override"))
	}
	if r.ranked > 0 {
		r.Notify(diag.Noticef("players rated by their rank in the league, not by neighbours: %d", r.ranked).
			Notef("neighbours need %d players of a position who have both ratings in the ROM and recent statistics; in all there are %d", rating.LeastExamples, r.examples))
	}
}
