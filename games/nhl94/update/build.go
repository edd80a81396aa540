package update

import (
	"slices"
	"strconv"
	"strings"

	"romgraft/games/nhl94/lineup"
	"romgraft/games/nhl94/names"
	"romgraft/games/nhl94/team"
	"romgraft/games/nhl94/teamfile"
	"romgraft/internal/base/diag"
)

// build makes a team's new file. It keeps the old file's notes and its settings for the team.
func (j *Job) build(w *teamUpdate, r *rater) (*teamfile.File, error) {
	published := j.published(w)
	old, f := w.before, w.before.Emptied()
	f.Path = j.Folder.PathOf(w.Team)
	stayers := successors(old, w.candidates)
	kept := keptLines{old, j.Overrides.Lines[w.Team], stayers}
	kept.pin()
	picked := lineup.Pick(w.candidates, published)
	kept.chooseStarter(picked)
	if err := j.fillOut(w.Team, picked); err != nil {
		return nil, err
	}
	j.giveNumbers(w.Team, picked, r)
	for _, c := range picked {
		if i := slices.Index(stayers, c); i >= 0 {
			c.Entry.Note = old.Players[i].Note
		}
		r.used(c)
		f.Players = append(f.Players, c.Entry)
	}
	f.Lines = lineup.Lines(picked, published)
	kept.restore(f, picked)
	f.FillLines()
	// The remaining faults are not the user's doing, such as a long surname or a fault of the ROM, so the file allows them.
	// Too few players stays a warning.
	f.AllowFaults()
	f.Allow = slices.DeleteFunc(f.Allow, func(key string) bool { return key == teamfile.ThinKey })
	messages := f.Check()
	if err := messages.Err(); err != nil {
		return nil, err
	}
	for _, m := range messages {
		j.Notify(m)
	}
	return f, nil
}

// published finds the players of a team's page. Places that it cannot fill are left to ice time.
func (j *Job) published(w *teamUpdate) lineup.Published {
	if w.page == nil || len(w.page.Slots) == 0 {
		if j.Page != nil {
			j.Notify(diag.Warnf("%s has no published lines, so they come from ice time", w.Team))
		}
		return lineup.Published{}
	}
	entries := slices.Clone(w.page.Players)
	for i := range entries {
		entries[i].Name = j.Overrides.Alias(entries[i].Name)
	}
	published := lineup.Published{Slots: w.page.Slots, Players: map[int]*lineup.Candidate{}}
	found := map[int]bool{}
	for _, pair := range names.Match(entries, people(w.players), names.SameSurname) {
		found[pair.Entry] = true
		// He is no candidate if the user has removed or traded him.
		if i := slices.IndexFunc(w.candidates, func(c *lineup.Candidate) bool { return c.ID == w.players[pair.Person].ID }); i >= 0 {
			published.Players[pair.Entry] = w.candidates[i]
		}
	}
	for i, entry := range w.page.Players {
		if !found[i] {
			j.Notify(diag.Warnf("%s: the published lines have %q, who cannot be told among the club's players; ice time fills his places", w.Team, entry.Name).
				Nextf(`if the NHL spells him otherwise, add %q: "its spelling" to "aliases" in %s`, entry.Name, teamfile.OverridesName))
		}
	}
	return published
}

// fillOut moves the last forwards to defence if defencemen are missing, and refuses a team that is still too small to play.
func (j *Job) fillOut(code string, picked []*lineup.Candidate) error {
	var count [len(team.Positions)]int
	for _, c := range picked {
		count[c.Position]++
	}
	least := teamfile.Least
	lacking := max(least[team.Defence]-count[team.Defence], 0)
	if count[team.Goalie] < least[team.Goalie] || count[team.Forward]-lacking < least[team.Forward] {
		return diag.Errorf("%s is too small to play: expected at least %d G, %d F and %d D, found %d, %d and %d", code, least[0], least[1], least[2], count[0], count[1], count[2]).
			Commandf("try again nearer the season, or give an earlier --season").
			Pagef("try again nearer the season, or give an earlier “Season”")
	}
	for range lacking {
		count[team.Forward]--
		last := count[team.Goalie] + count[team.Forward]
		c := picked[last]
		c.Position, c.Entry.Position = team.Defence, team.Defence
		copy(picked[last:], picked[last+1:])
		picked[len(picked)-1] = c
		j.Notify(diag.Warnf("%s has too few defencemen for three pairs, so the forward %s plays there", code, c.Entry.Name))
	}
	return nil
}

// giveNumbers resolves shared jersey numbers. The user's numbers have priority over the roster's, those over the prospects',
// and the league's numbers over the ROM's.
func (j *Job) giveNumbers(code string, picked []*lineup.Candidate, r *rater) {
	const firstSpare = 36 // Goalies and veterans tend to wear lower numbers.
	worn, done := map[int]bool{}, map[*lineup.Candidate]bool{}
	give := func(c *lineup.Candidate, number int) {
		if !done[c] && !worn[number] && number >= 0 && number <= teamfile.MaxJersey {
			c.Entry.Jersey, worn[number], done[c] = number, true, true
		}
	}
	for _, c := range picked {
		if c.OwnNumber {
			worn[c.Entry.Jersey], done[c] = true, true
		}
	}
	for _, prospects := range []bool{false, true} {
		for _, c := range picked {
			if c.Prospect == prospects {
				give(c, c.Jersey)
			}
		}
	}
	var given []string
	for _, c := range picked {
		if done[c] {
			continue
		}
		if own, ok := r.inROM[c.ID]; ok {
			give(c, own.Jersey)
		}
		for number := firstSpare; !done[c]; number++ {
			give(c, number)
		}
		given = append(given, c.Entry.Name+" gets "+strconv.Itoa(c.Entry.Jersey))
	}
	if given != nil {
		j.Notify(diag.Noticef("%s: for want of a free number of his own, %s", code, strings.Join(given, ", ")))
	}
}
