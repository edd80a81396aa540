// Package editor is the roster editor without its page. It holds a user's edits as a list, and shows and saves what they make
// of a folder of team files. Each edit changes the team's file, for the next build, and the overrides, for the next update.
package editor

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"

	"romgraft/games/nhl94/rating"
	"romgraft/games/nhl94/roster"
	"romgraft/games/nhl94/team"
	"romgraft/games/nhl94/teamfile"
	"romgraft/internal/base/diag"
)

// draft is the league with some edits made.
type draft struct {
	rom    []team.Team
	folder *teamfile.Folder // what the edits start from; its files are changed in place
	squads []*squad         // in the order of the ROM
	// overrides is nil if the folder's cannot be read. overridesText is how they were before the edits.
	overrides     *teamfile.Overrides
	overridesText []byte
}

// squad is one team of a draft.
type squad struct {
	*teamfile.File
	rom       team.Team
	overrides []*teamfile.Override // of each player, or nil
	problem   error                // why the team cannot be edited
	unedited  []byte               // the file as JSON before its first edit; nil if there has been none
}

// member is a player on his way to another place.
type member struct {
	teamfile.Player
	override *teamfile.Override
	inherits int // see teamfile.File.Rearrange
}

func newDraft(rom []team.Team, folder *teamfile.Folder) *draft {
	d := &draft{rom: rom, folder: folder}
	var files []*teamfile.File
	for _, t := range rom {
		s := &squad{File: folder.Find(t.Code), rom: t, problem: folder.Unreadable(t.Code)}
		if s.File == nil {
			s.File = teamfile.From(t)
			s.Path = folder.PathOf(t.Code)
			if _, taken := folder.Contents[filepath.Base(s.Path)]; taken && s.problem == nil {
				s.problem = diag.Errorf("%s holds another team than %s", s.Path, t.Code).Nextf("rename that file")
			}
		}
		s.overrides = make([]*teamfile.Override, len(s.Players))
		d.squads, files = append(d.squads, s), append(files, s.File)
	}
	d.overrides, _ = folder.OverridesOrShipped() // The folder has the error.
	if d.overrides != nil {
		d.overridesText = d.overrides.JSON()
		for o, seat := range d.overrides.Locate(files) {
			d.squads[slices.Index(files, seat.File)].overrides[seat.Index] = o
		}
	}
	return d
}

// edit returns a team that is about to be changed.
func (d *draft) edit(code string) (*squad, error) {
	i := slices.IndexFunc(d.squads, func(s *squad) bool { return s.Team == code })
	if i < 0 {
		return nil, roster.NoSuchTeam("this game", code, team.Codes(d.rom))
	}
	s := d.squads[i]
	if s.problem == nil && s.unedited == nil {
		s.unedited = s.JSON()
	}
	return s, s.problem
}

// find returns the index of the player with a label.
func (s *squad) find(label string) (int, error) {
	for i := range s.Players {
		if s.Label(i) == label {
			return i, nil
		}
	}
	return 0, diag.Errorf("%s is no longer on %s", label, s.Team).Nextf("look for him with the search")
}

// rated returns the team with the ratings that a build gives to players who have none in the file.
func (d *draft) rated(s *squad) *teamfile.File {
	f := *s.File
	f.Players = slices.Clone(f.Players)
	_ = roster.RateFromROM(&f, d.rom) // It only warns of rookies, as the build will.
	return &f
}

// claim returns the override of a player who is about to be changed, and makes one if he has none.
func (d *draft) claim(s *squad, index int) *teamfile.Override {
	s.Players[index] = d.rated(s).Players[index] // The ROM may not know him under another name or on another team.
	p, o := s.Players[index], s.overrides[index]
	if o == nil {
		o = &teamfile.Override{Name: p.Name, Position: &p.Position, Added: s.rom.AllStars()} // An All-Star is a copy of the league's player.
		if club, ok := team.ClubOf(cmp.Or(s.Club, s.Team)); ok {
			o.Team = club.Code
		} else {
			o.PlaysFor = s.Team
		}
		s.overrides[index] = o
		d.overrides.Players = append(d.overrides.Players, o)
	}
	if !o.Added {
		o.ID, o.Keep = cmp.Or(o.ID, p.ID), true
	}
	return o
}

func (s *squad) members() []member {
	members := make([]member, len(s.Players))
	for i, p := range s.Players {
		members[i] = member{p, s.overrides[i], i + 1}
	}
	return members
}

// seat gives the team its players, in the order of the ROM.
func (s *squad) seat(members []member) {
	slices.SortStableFunc(members, func(a, b member) int { return cmp.Compare(a.Position, b.Position) })
	var players []teamfile.Player
	var inherits []int
	s.overrides = nil
	for _, m := range members {
		players, inherits, s.overrides = append(players, m.Player), append(inherits, m.inherits), append(s.overrides, m.override)
	}
	s.Rearrange(players, inherits)
}

// rookie returns the ratings of a new player.
func (d *draft) rookie(position team.Position) team.Ratings {
	ratings, _ := rating.Train(d.rom, nil, nil).Rate(rating.Player{Position: position})
	return ratings
}

// texts returns the files that the edits have touched. One that has come out as it was keeps its bytes, or is nil if it had none.
func (d *draft) texts() teamfile.Texts {
	texts := teamfile.Texts{}
	add := func(path string, before, after []byte) {
		name := filepath.Base(path)
		texts[name] = after
		if bytes.Equal(before, after) {
			texts[name] = d.folder.Contents[name].Data
		}
	}
	for _, s := range d.squads {
		if s.unedited != nil {
			add(s.Path, s.unedited, s.JSON())
		}
	}
	if d.overrides != nil {
		add(d.overrides.Path, d.overridesText, d.overrides.JSON())
	}
	return texts
}

// text returns the draft's version of a file, whether or not the folder has it.
func (d *draft) text(name string) []byte {
	for _, s := range d.squads {
		if filepath.Base(s.Path) == name {
			return s.JSON()
		}
	}
	return d.overrides.JSON()
}

// teams returns the teams as a build would write them. A team whose file cannot be read stays as it is in the ROM.
func (d *draft) teams() []team.Team {
	teams := slices.Clone(d.rom)
	for i, s := range d.squads {
		if s.problem == nil {
			teams[i] = d.rated(s).Onto(s.rom)
		}
	}
	return teams
}
