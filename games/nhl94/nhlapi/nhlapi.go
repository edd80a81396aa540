// Package nhlapi reads rosters, prospects and statistics from the NHL's two web services.
package nhlapi

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"romgraft/games/nhl94/names"
	"romgraft/games/nhl94/rating"
	"romgraft/games/nhl94/team"
	"romgraft/games/nhl94/web"
	"romgraft/internal/base/diag"
)

// The base URLs of the two services.
const (
	API      = "https://api-web.nhle.com/v1"
	StatsAPI = "https://api.nhle.com/stats/rest/en"
)

// Season is the year in which a season starts. Requests always give the number, because the services' "current" can still
// mean the last season.
type Season int

func (s Season) String() string { return fmt.Sprintf("%d%d", int(s), int(s)+1) }

// SeasonAt returns the season whose rosters the services have at some time. From July on, that is the coming season.
func SeasonAt(now time.Time) Season {
	if now.Month() < time.July {
		return Season(now.Year() - 1)
	}
	return Season(now.Year())
}

// ParseSeason reads 20262027, 2026-2027 or 2026-27.
func ParseSeason(text string) (Season, error) {
	const first = 1917
	year, _ := strconv.Atoi(text[:min(4, len(text))]) // 0 is refused below
	s := Season(year)
	if digits := strings.NewReplacer("-", "", "/", "").Replace(text); year < first || digits != s.String() && digits != fmt.Sprintf("%d%02d", year, (year+1)%100) {
		return 0, diag.Errorf("%q is not a season", text).Nextf("give two years in a row, such as 20262027")
	}
	return s, nil
}

// Player is a player as the services describe him. His Teams and Names are newest first.
type Player struct {
	names.Person
	ID       int
	Role     string // C, L, R, D or G
	Pounds   int    // 0 if not known
	Right    bool
	Prospect bool
	Career   rating.Career
}

// Rated returns what the ratings model needs to know of the player.
func (p Player) Rated() rating.Player {
	return rating.Player{Position: p.Position, Pounds: p.Pounds, Right: p.Right, Career: p.Career}
}

// decode parses a reply, and explains one that is not the expected JSON.
func decode[T any](body []byte, into *T) error {
	body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\uFEFF")))
	err := json.Unmarshal(body, into)
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return diag.Errorf("the reply has an unexpected %s at %q", e.Value, cmp.Or(e.Field, "top level")).Nextf("check the address; if it is right, the service has changed")
	}
	found := "broken JSON"
	switch {
	case err == nil:
		return nil
	case len(body) == 0:
		found = "nothing"
	case body[0] == '<':
		found = "HTML"
	}
	return diag.Errorf("expected JSON, found %s", found).Nextf("try again later; a network that wants a login also gives this")
}

// spellings holds a name in each language.
type spellings map[string]string

// UnmarshalJSON also takes a plain string.
func (s *spellings) UnmarshalJSON(data []byte) error {
	var plain string
	if json.Unmarshal(data, &plain) == nil {
		*s = spellings{"default": plain}
		return nil
	}
	return json.Unmarshal(data, (*map[string]string)(s))
}

// all returns every spelling, the usual one first.
func (s spellings) all() []string {
	list := []string{s["default"]}
	for _, language := range slices.Sorted(maps.Keys(s)) {
		if !slices.Contains(list, s[language]) {
			list = append(list, s[language])
		}
	}
	return list
}

type listed struct {
	ID                          int
	FirstName, LastName         spellings
	SweaterNumber               *int
	PositionCode, ShootsCatches string
	WeightInPounds              float64
}

func parseRoster(body []byte, code string) (players []Player, err error) {
	var reply struct{ Goalies, Forwards, Defensemen []listed }
	if err := decode(body, &reply); err != nil {
		return nil, err
	}
	for position, group := range [...][]listed{team.Goalie: reply.Goalies, team.Forward: reply.Forwards, team.Defence: reply.Defensemen} {
		for _, l := range group {
			if l.ID <= 0 || strings.TrimSpace(l.LastName["default"]) == "" {
				return nil, diag.Errorf("a player has no id or no name").Nextf("check the address; if it is right, the service has changed")
			}
			p := Player{ID: l.ID, Role: l.PositionCode, Pounds: int(min(max(l.WeightInPounds, 0), 400)), Right: l.ShootsCatches == "R"}
			p.Position = team.Position(position)
			p.Teams = []string{code}
			p.Jersey = names.NoJersey
			if l.SweaterNumber != nil {
				p.Jersey = *l.SweaterNumber
			}
			for _, first := range l.FirstName.all() {
				for _, last := range l.LastName.all() {
					p.Names = append(p.Names, names.Name{First: first, Last: last})
				}
			}
			players = append(players, p)
		}
	}
	return players, nil
}

// Club returns a club's roster and then its prospects, each player once.
func Club(ctx context.Context, api *web.Service, code string, season Season) ([]Player, error) {
	var roster, prospects, players []Player
	err := api.Get(ctx, "/roster/"+code+"/"+season.String(), func(body []byte) (err error) {
		if body == nil {
			return diag.Errorf("there is no such roster (404)").Commandf("check --season and --api").
				Pagef("check “Season” and “Address for rosters”")
		}
		roster, err = parseRoster(body, code)
		if err == nil && len(roster) == 0 {
			err = diag.Errorf("the roster is empty").Commandf("try again later, or give an earlier --season").
				Pagef("try again later, or give an earlier “Season”")
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	err = api.Get(ctx, "/prospects/"+code, func(body []byte) (err error) {
		if body != nil { // A club may have no prospects.
			prospects, err = parseRoster(body, code)
		}
		return err
	})
	for i, p := range slices.Concat(roster, prospects) {
		p.Prospect = i >= len(roster)
		if !slices.ContainsFunc(players, func(other Player) bool { return other.ID == p.ID }) {
			players = append(players, p)
		}
	}
	return players, err
}
