package teamfile

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"

	"romgraft/games/nhl94/names"
	"romgraft/games/nhl94/rating"
	"romgraft/games/nhl94/team"
	"romgraft/games/nhl94/userfile"
	"romgraft/internal/base/diag"
)

// OverridesName is the name of the overrides file. It lies among the team files, and updates leave it alone.
const OverridesName = "overrides.json"

// ShippedOverrides is the overrides file that is given to a folder which has none.
//
//go:embed overrides.json
var ShippedOverrides []byte

// OverridesFormat is the newest version of the overrides. Format 1 has only ratings and aliases.
const OverridesFormat = 2

// Overrides holds the user's corrections to the ROM, to the league's rosters and to the ratings model.
type Overrides struct {
	Path    string
	Players []*Override
	// Lines lists, by team, what an update takes from the team's file: some of LineKeys, and StarterKey.
	Lines map[string][]string

	schema, note string
	aliases      [][2]string       // as the file has them
	aliasOf      map[string]string // by folded name
}

// StarterKey stands for the starting goalie in Overrides.Lines.
const StarterKey = "goalie"

// Override is what an update keeps of the user's changes to one player.
type Override struct {
	Name string
	ID   int // if given, it alone counts
	// These tell players of one name apart.
	Team     string
	Position *team.Position

	Ratings     *team.Ratings
	NewName     string
	NewPosition *team.Position
	Number      *int
	PlaysFor    string // a team of the ROM, whatever the league says
	Keep        bool   // he has a place on his team, and stays there if no club lists him
	Added       bool   // he is the user's own player, and not the league's of that name
	Removed     bool   // he is on no team

	Note string
	Pos  diag.Pos
}

// Stays says whether an update may not drop the player.
func (o *Override) Stays() bool { return !o.Removed && (o.Keep || o.Added || o.PlaysFor != "") }

// Onto returns a player with the override's changes.
func (o *Override) Onto(p Player) Player {
	p.Name = cmp.Or(o.NewName, p.Name)
	p.Position = *cmp.Or(o.NewPosition, &p.Position)
	p.Jersey = *cmp.Or(o.Number, &p.Jersey)
	if o.Ratings != nil {
		p.Ratings, p.Unrated, p.Source = *o.Ratings, false, rating.Override
	}
	return p
}

// Player returns the player whom the override describes by itself. ok is false if it leaves out his position, number or ratings.
func (o *Override) Player() (p Player, ok bool) {
	position := cmp.Or(o.NewPosition, o.Position)
	if position == nil || o.Number == nil || o.Ratings == nil {
		return p, false
	}
	p.Name, p.ID, p.Position = o.Name, o.ID, *position
	return o.Onto(p), true
}

// Alias returns what the NHL calls a player whom a ROM or a page calls name.
func (o *Overrides) Alias(name string) string {
	if alias, ok := o.aliasOf[names.Fold(name)]; ok {
		return alias
	}
	return name
}

// ParsePosition reads G, F or D, and the other ways in which people write them.
func ParsePosition(text string) (team.Position, error) {
	for position, spellings := range [...]string{
		team.Goalie:  "g goalie goalies goaltender",
		team.Forward: "f forward forwards c l r w lw rw centre center",
		team.Defence: "d defence defense defenceman defenseman ld rd",
	} {
		if slices.Contains(strings.Fields(spellings), names.Fold(text)) {
			return team.Position(position), nil
		}
	}
	return 0, diag.Errorf("there is no position %q", text).Nextf("give G, F or D")
}

// ParseOverrides reads the overrides.
func ParseOverrides(path string, data []byte) (*Overrides, error) {
	document, err := userfile.ParseJSON(path, data)
	if err == nil {
		err = document.CheckFormat(OverridesFormat)
	}
	if err != nil {
		return nil, err
	}
	fields := document.Root.Fields("$schema", "format", "note", "players", "kept_lines", "aliases")
	o := &Overrides{Path: path, Lines: map[string][]string{}, schema: fields["$schema"].Str(), note: fields["note"].Str(), aliasOf: map[string]string{}}
	for _, entry := range fields["players"].Items() {
		o.parsePlayer(entry)
	}
	for _, kept := range fields["kept_lines"].Members() {
		o.parseLines(kept)
	}
	for _, alias := range fields["aliases"].Members() {
		name := alias.Str()
		o.aliases = append(o.aliases, [2]string{alias.Key, name})
		o.aliasOf[names.Fold(alias.Key)] = name
	}
	if err := document.Problems.Err(); err != nil {
		return nil, err
	}
	return o, nil
}

func (o *Overrides) parseLines(kept *userfile.Value) {
	known, code := append([]string{StarterKey}, LineKeys[:]...), Code(kept.Key)
	for _, item := range kept.Items() {
		if key := item.Str(); slices.Contains(known, key) {
			o.Lines[code] = append(o.Lines[code], key)
		} else if item.Kind == userfile.String {
			item.Refuse(diag.Errorf("there is no line %q", key).Suggest(key, slices.Values(known)))
		}
	}
}

func (o *Overrides) parsePlayer(entry *userfile.Value) {
	fields := entry.Fields("name", "id", "team", "position", "note", "ratings", "new_name", "new_position", "number", "plays_for", "keep", "added", "removed")
	p := &Override{
		Name: fields["name"].Str(), ID: fields["id"].Int(), Team: team.CodeOf(fields["team"].Str()), Position: positionIn(fields["position"]),
		NewName: fields["new_name"].Str(), NewPosition: positionIn(fields["new_position"]), PlaysFor: Code(fields["plays_for"].Str()),
		Keep: fields["keep"].Bool(), Added: fields["added"].Bool(), Removed: fields["removed"].Bool(), Note: fields["note"].Str(), Pos: entry.Pos(),
	}
	if value := fields["number"]; value != nil {
		p.Number = new(value.Int())
		if *p.Number < 0 || *p.Number > MaxJersey {
			value.Refuse(diag.Errorf("%s cannot have the number %d", p.Name, *p.Number).Nextf("give one from 0 to %d", MaxJersey))
		}
	}
	if names.Fold(p.Name) == "" || fields["ratings"] == nil && !p.needsFormat2() {
		if entry.Kind == userfile.Object {
			entry.Refuse(diag.Errorf(`an override needs "name" and "ratings"`).Nextf(`write it like {"name": "Anton Frondell", "ratings": "75554532555343"}`))
		}
		return
	}
	if value := fields["ratings"]; value != nil {
		ratings, err := team.ParseRatings(strings.TrimSpace(value.Text))
		value.Refuse(err)
		p.Ratings = &ratings
	}
	if _, ok := team.ClubOf(p.Team); !ok && p.Team != "" {
		fields["team"].Refuse(diag.Errorf("the league has no club %q", fields["team"].Text).Nextf("give its code, such as CHI"))
	}
	o.Players = append(o.Players, p)
}

func positionIn(value *userfile.Value) *team.Position {
	if value == nil {
		return nil
	}
	position, err := ParsePosition(value.Text)
	value.Refuse(err)
	return &position
}

func (o *Override) needsFormat2() bool {
	return o.NewName != "" || o.NewPosition != nil || o.Number != nil || o.Removed || o.Stays()
}
