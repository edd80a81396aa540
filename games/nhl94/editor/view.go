package editor

import (
	"path/filepath"
	"slices"
	"strings"

	"romgraft/games/nhl94/roster"
	"romgraft/games/nhl94/team"
	"romgraft/games/nhl94/teamfile"
	"romgraft/internal/base/diag"
)

// View is all that the page shows.
type View struct {
	Folder   string   `json:"folder"`
	HasFiles bool     `json:"has_files"` // whether a build can use the folder
	Teams    []Team   `json:"teams"`
	Free     []Player `json:"free"`
	// Fields has the keys of Player.Values, by the letter of his position.
	Fields map[string][]string `json:"fields"`
	Clubs  []string            `json:"clubs"` // the codes of the league's
	Room   Room                `json:"room"`

	Unsaved bool     `json:"unsaved"`
	Edits   []string `json:"edits"` // since the last save
	Undo    string   `json:"undo"`
	Redo    string   `json:"redo"`
	Clashes []string `json:"clashes"`
	// Messages are about the folder, and about more than one team.
	Messages diag.List `json:"messages"`
}

// Room is the bytes that the teams take in the ROM, and that it has free.
type Room struct {
	Used int `json:"used"`
	Free int `json:"free"`
}

// Team is one team of a View.
type Team struct {
	Code    string            `json:"code"`
	Name    string            `json:"name"`
	Values  map[string]string `json:"values"` // by the fields that Set takes
	Manual  bool              `json:"manual"`
	InNHL   bool              `json:"in_nhl"` // it has a club without being given one
	Unsaved bool              `json:"unsaved"`
	Players []Player          `json:"players"`
	Lines   []Line            `json:"lines"`
	// KeptStarter says whether updates keep the first goalie.
	KeptStarter bool      `json:"kept_starter"`
	Faults      []Fault   `json:"faults"`
	Unreadable  diag.List `json:"unreadable"`
}

// Player is one player of a View.
type Player struct {
	Label    string   `json:"label"`
	Name     string   `json:"name"`
	Number   int      `json:"number"`
	Position string   `json:"position"`
	Overall  int      `json:"overall"`
	Ratings  string   `json:"ratings"`
	Values   []string `json:"values"`
	Note     string   `json:"note"`
	Kept     []string `json:"kept,omitempty"` // what updates keep of him
}

// Line is one line of a View.
type Line struct {
	Key     string `json:"key"`
	Title   string `json:"title"`
	Players []int  `json:"players"` // indexes, or -1, from left wing to extra
	Kept    bool   `json:"kept"`
}

// Fault is a rule that a team breaks.
type Fault struct {
	Severity diag.Severity `json:"severity"`
	Text     string        `json:"text"`
	Next     string        `json:"next"`
	Allow    string        `json:"allow,omitempty"` // the Value for the action Allow, if the game can live with it
	Player   int           `json:"player"`          // an index, or -1
	Field    string        `json:"field"`
}

// shownFields lists the ratings that the game uses at a position.
func shownFields(position team.Position) []teamfile.Field {
	return slices.DeleteFunc(slices.Clone(teamfile.Fields(position)), func(f teamfile.Field) bool { return f.Unused })
}

// View returns the league with the edits made.
func (s *Session) View() *View {
	d, j, unsaved := s.draft, s.journal, s.unsaved()
	v := &View{
		Folder: s.Dir, Fields: map[string][]string{}, Room: s.room(), Unsaved: len(unsaved) > 0, Messages: s.messages(),
		HasFiles: slices.ContainsFunc(d.squads, func(squad *squad) bool { return s.disk[filepath.Base(squad.Path)].Data != nil }),
	}
	for _, position := range team.Positions {
		for _, field := range shownFields(position) {
			v.Fields[position.Letter()] = append(v.Fields[position.Letter()], field.Key)
		}
	}
	for _, club := range team.Clubs() {
		v.Clubs = append(v.Clubs, club.Code)
	}
	for _, squad := range d.squads {
		t := d.show(squad)
		_, t.Unsaved = unsaved[filepath.Base(squad.Path)]
		v.Teams = append(v.Teams, t)
	}
	if d.overrides != nil {
		agents := d.freeAgents()
		v.Free = playersOf(agents.File, agents.overrides)
	}
	for _, e := range j.Edits[min(j.Saved, j.Done):j.Done] {
		v.Edits = append(v.Edits, e.describe())
	}
	if j.Done > 0 {
		v.Undo = j.Edits[j.Done-1].describe()
	}
	if j.Done < len(j.Edits) {
		v.Redo = j.Edits[j.Done].describe()
	}
	for _, c := range s.clashes {
		now := "it would now be: " + c.now
		if c.err != nil {
			now = "it cannot be made: " + diag.From(c.err)[0].Text
		}
		v.Clashes = append(v.Clashes, j.Edits[c.index].describe()+" ("+now+")")
	}
	return v
}

func (e Edit) describe() string { return e.Team + ", " + e.Says }

// room counts the teams that have a file, or will have one. A build leaves the others where they are.
func (s *Session) room() Room {
	r, unsaved := Room{Free: s.Room}, s.unsaved()
	for _, squad := range s.draft.squads {
		if name := filepath.Base(squad.Path); squad.problem == nil && (s.disk[name].Data != nil || unsaved[name] != nil) {
			t := squad.Onto(squad.rom)
			r.Used += len(t.Block())
		}
	}
	return r
}

func (r Room) check() error {
	if r.Used <= r.Free {
		return nil
	}
	return diag.Errorf("the teams take %d bytes, and this ROM has %d free in one piece", r.Used, r.Free).Nextf("edit fewer teams, or open a clean dump")
}

// messages returns what stops a build, or is worth a warning, and is not among the faults of one team.
func (s *Session) messages() (messages diag.List) {
	d := s.draft
	messages.Add(d.folder.OverridesErr)
	messages.Add(s.room().check())
	for _, broken := range d.folder.Broken {
		if team.Find(d.rom, broken.Team) == nil {
			messages = append(messages, broken.Problems...)
		}
	}
	for _, f := range d.folder.Files {
		if team.Find(d.rom, f.Team) == nil {
			messages.Add(roster.NoSuchTeam("this ROM", f.Team, team.Codes(d.rom)).At(f.Place()).Nextf("or move the file out of the folder"))
		}
	}
	var files []*teamfile.File
	for _, squad := range d.squads {
		files = append(files, squad.File)
	}
	return append(messages, teamfile.OnTwoTeams(files)...)
}

func (d *draft) show(s *squad) Team {
	built := s.Onto(s.rom)
	t := Team{Code: s.Team, Name: built.Name(), Manual: s.Manual, Values: map[string]string{"note": s.Note, "club": s.Club}}
	if s.problem != nil {
		t.Unreadable = diag.From(s.problem)
		return t
	}
	_, t.InNHL = team.ClubOf(s.Team)
	for i, text := range s.texts() {
		t.Values[teamfile.TextKeys()[i]] = text
	}
	var kept []string
	if d.overrides != nil {
		kept = d.overrides.Lines[s.Team]
	}
	t.Players, t.Faults, t.KeptStarter = playersOf(d.rated(s), s.overrides), faultsOf(s), slices.Contains(kept, teamfile.StarterKey)
	for i, numbers := range built.Lines {
		if i == team.Starting && s.Lines[i] == (team.Line{}) {
			continue
		}
		line := Line{Key: teamfile.LineKeys[i], Title: lineTitles[i], Kept: slices.Contains(kept, teamfile.LineKeys[i])}
		for _, slot := range teamfile.Slots {
			line.Players = append(line.Players, numbers[slot]-1)
		}
		t.Lines = append(t.Lines, line)
	}
	return t
}

func playersOf(f *teamfile.File, overrides []*teamfile.Override) (players []Player) {
	for i, p := range f.Players {
		shown := Player{
			Label: f.Label(i), Name: p.Name, Number: p.Jersey, Position: p.Position.Letter(), Overall: p.Overall(), Ratings: p.Ratings.String(),
			Note: p.Note, Kept: keptOf(overrides[i]),
		}
		for _, field := range shownFields(p.Position) {
			shown.Values = append(shown.Values, field.Get(p.Ratings))
		}
		players = append(players, shown)
	}
	return players
}

func keptOf(o *teamfile.Override) (kept []string) {
	if o == nil {
		return nil
	}
	note := func(what string, holds bool) {
		if holds {
			kept = append(kept, what)
		}
	}
	note("name", o.NewName != "" || o.Added)
	note("number", o.Number != nil)
	note("position", o.NewPosition != nil || o.Added)
	note("ratings", o.Ratings != nil)
	note("team", o.PlaysFor != "")
	note("place on the roster", o.Keep && o.PlaysFor == "")
	return kept
}

// faultsOf returns what `roster check` says of a team.
func faultsOf(s *squad) (faults []Fault) {
	for _, f := range s.Faults() {
		words := inWords()
		faults = append(faults, Fault{
			Severity: f.Severity, Text: words.Replace(strings.TrimPrefix(f.Text, s.Team+": ")), Next: words.Replace(strings.Join(f.Steps, "; ")),
			Allow: f.Key, Player: f.Player - 1, Field: f.Field,
		})
	}
	return faults
}
