package update

import (
	"cmp"
	"slices"
	"strings"

	"romgraft/games/nhl94/lineup"
	"romgraft/games/nhl94/names"
	"romgraft/games/nhl94/team"
	"romgraft/games/nhl94/teamfile"
	"romgraft/internal/base/diag"
)

// present returns every team as it is before the update: its file, or else the ROM's players.
func (j *Job) present() (files []*teamfile.File) {
	for _, t := range j.ROM {
		files = append(files, cmp.Or(j.Folder.Find(t.Code), teamfile.PlayersOf(t)))
	}
	return files
}

// apply gives a candidate the user's changes.
func (r *rater) apply(o *teamfile.Override, c *lineup.Candidate) {
	c.Entry = o.Onto(c.Entry)
	c.Position = c.Entry.Position
	c.Wanted, c.Pinned, c.OwnNumber = o.Ratings != nil, o.Stays(), o.Number != nil
	if seat, ok := r.seats[o]; ok {
		c.Entry.Note = seat.Player().Note
	}
}

// shareOut gives each fetched team its candidates: the club's players, without those whom the user has removed or traded
// away, and with those whom the user has traded to it, added or kept.
func (r *rater) shareOut(fetched []*teamUpdate) {
	teams, listed := map[string]*teamUpdate{}, map[*teamfile.Override]bool{}
	for _, w := range fetched {
		teams[w.Team] = w
	}
	for _, w := range fetched {
		for _, p := range w.players {
			o, to := r.overrides[p.ID], w
			if o != nil && o.PlaysFor != "" && team.Find(r.ROM, o.PlaysFor) != nil {
				to = teams[o.PlaysFor]
			}
			listed[o] = true
			if to != nil && (o == nil || !o.Removed) {
				to.candidates = append(to.candidates, r.candidate(p))
			}
		}
	}
	var unlisted []string
	for i, o := range r.Overrides.Players {
		if o.PlaysFor != "" && team.Find(r.ROM, o.PlaysFor) == nil {
			r.Notify(diag.Warnf("this ROM has no team %s, so %s does not go there", o.PlaysFor, o.Name).At(o.Pos).Nextf(`correct "plays_for"`))
		}
		if listed[o] || !o.Stays() {
			continue
		}
		c, code := r.unlisted(o, -1-i)
		if w := teams[code]; w != nil && c == nil {
			r.Notify(diag.Warnf("%s is neither on a roster that was fetched nor in the file of %s, so he is left out", o.Name, code).At(o.Pos).
				Nextf(`update his club too, or give his override "position", "number" and "ratings"`))
		} else if w != nil {
			w.take(c, o)
			if !o.Added && o.PlaysFor == "" {
				unlisted = append(unlisted, code+": "+c.Entry.Name)
			}
		}
	}
	if unlisted != nil {
		r.Notify(diag.Noticef("some players whom you have edited are on none of the rosters that were fetched, and stay where they are").
			Notef("%s", strings.Join(unlisted, ", ")))
	}
}

// unlisted makes a candidate of a player whom no fetched club has, from his entry in a team file or else from his override
// alone, and returns his team. id stands in for the NHL's if he has none.
func (r *rater) unlisted(o *teamfile.Override, id int) (c *lineup.Candidate, code string) {
	entry, complete := o.Player()
	if seat, ok := r.seats[o]; ok {
		entry, code = *seat.Player(), seat.File.Team
	} else if code = o.PlaysFor; !complete {
		return nil, code
	}
	c = &lineup.Candidate{Entry: entry}
	r.apply(o, c)
	c.ID, c.Jersey, c.Right = cmp.Or(entry.ID, id), c.Entry.Jersey, c.Entry.Ratings[team.Hand]&1 != 0
	if known := r.league[entry.ID]; known != nil {
		c.Career, c.Role = known.Career, known.Role
	}
	return c, code
}

// take adds a candidate whom the club does not list. If the user added him before he joined the club, he takes the place of the
// club's player of his name.
func (w *teamUpdate) take(c *lineup.Candidate, o *teamfile.Override) {
	isNamesake := func(p teamfile.Player) bool { return names.Fold(p.Name) == names.Fold(c.Entry.Name) }
	if first := slices.IndexFunc(w.before.Players, isNamesake); o.Added && !slices.ContainsFunc(w.before.Players[first+1:], isNamesake) {
		w.candidates = slices.DeleteFunc(w.candidates, func(other *lineup.Candidate) bool { return !other.Pinned && isNamesake(other.Entry) })
	}
	w.candidates = append(w.candidates, c)
}

// successors returns, for each player of a team's old file, the candidate who is the same player, or nil.
func successors(old *teamfile.File, candidates []*lineup.Candidate) []*lineup.Candidate {
	club, same := old.Emptied(), make([]*lineup.Candidate, len(old.Players))
	for _, c := range candidates {
		club.Players = append(club.Players, c.Entry)
	}
	for i, was := range teamfile.Correspond(old, club) {
		if was >= 0 {
			same[was] = candidates[i]
		}
	}
	return same
}

// keptLines carries the lines that the user has set from a team's old file to its new one.
type keptLines struct {
	old        *teamfile.File
	keys       []string
	successors []*lineup.Candidate
}

// each visits the places of the kept lines whose players are still with the club.
func (k keptLines) each(visit func(line, slot int, c *lineup.Candidate)) {
	for line, numbers := range k.old.Lines {
		for slot, number := range numbers {
			if number > 0 && slices.Contains(k.keys, teamfile.LineKeys[line]) {
				if c := k.successors[number-1]; c != nil && c.Position != team.Goalie {
					visit(line, slot, c)
				}
			}
		}
	}
}

// starter returns the starting goalie that the user has chosen, or nil.
func (k keptLines) starter() *lineup.Candidate {
	if slices.Contains(k.keys, teamfile.StarterKey) && len(k.successors) > 0 && k.successors[0] != nil && k.successors[0].Position == team.Goalie {
		return k.successors[0]
	}
	return nil
}

// pin makes sure that the players of the kept lines make the team.
func (k keptLines) pin() {
	k.each(func(_, _ int, c *lineup.Candidate) { c.Pinned = true })
	if starter := k.starter(); starter != nil {
		starter.Pinned = true
	}
}

func (k keptLines) chooseStarter(picked []*lineup.Candidate) {
	if i := slices.Index(picked, k.starter()); i > 0 {
		copy(picked[1:], picked[:i])
		picked[0] = k.starter()
	}
}

// restore puts the kept lines into the new file. It empties the other places that their players may not also have.
func (k keptLines) restore(f *teamfile.File, picked []*lineup.Candidate) {
	k.each(func(line, _ int, c *lineup.Candidate) {
		for _, place := range f.Rivals(line, slices.Index(picked, c)+1) {
			f.Lines[place.Line][place.Slot] = 0
		}
	})
	k.each(func(line, slot int, c *lineup.Candidate) { f.Lines[line][slot] = slices.Index(picked, c) + 1 })
}
