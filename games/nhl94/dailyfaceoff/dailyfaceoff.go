// Package dailyfaceoff reads a team's line combinations from its page on DailyFaceoff, fetched or saved.
package dailyfaceoff

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"romgraft/games/nhl94/names"
	"romgraft/games/nhl94/team"
	"romgraft/games/nhl94/userfile"
	"romgraft/games/nhl94/web"
	"romgraft/internal/base/diag"
	"romgraft/internal/base/infile"
)

// Host is the address of the site.
const Host = "https://www.dailyfaceoff.com"

// Page is a team's line-up for one game.
type Page struct {
	Team    string // the league's code
	Players []names.Entry
	Slots   []Slot
}

// Slot is a place in the line-up.
type Slot struct {
	Group  string // f1 to f4, d1 to d3, g, pp1, pp2, pk1 or pk2
	Place  string // lw, c, rw, ld, rd, g1, g2, or sk1 to sk5
	Player int    // an index into Players
}

func slug(club team.Club) string {
	return strings.NewReplacer(".", "", " ", "-").Replace(strings.ToLower(club.City + " " + club.Nickname))
}

// embedded returns the JSON inside a page's HTML, from which the site's scripts draw the line-up.
func embedded(page string) string {
	for tokens := html.NewTokenizer(strings.NewReader(page)); tokens.Next() != html.ErrorToken; {
		if tag := tokens.Token(); tag.Data == "script" && slices.Contains(tag.Attr, html.Attribute{Key: "id", Val: "__NEXT_DATA__"}) {
			tokens.Next()
			return string(tokens.Raw())
		}
	}
	return ""
}

type slot struct {
	PlayerID                                                int
	Name                                                    string
	JerseyNumber                                            *int
	CategoryIdentifier, GroupIdentifier, PositionIdentifier string
}

// Parse reads a page, or the JSON from inside one. Out of season it may have no players.
func Parse(data []byte) (*Page, error) {
	text := strings.TrimSpace(userfile.Text(data))
	if !strings.HasPrefix(text, "{") {
		text = embedded(text)
	}
	var document struct {
		Props struct {
			PageProps *struct {
				Slug         string
				Combinations struct {
					TeamSlug, TeamAbbreviation string
					Players                    []slot
				}
			}
		}
	}
	if json.Unmarshal([]byte(text), &document) != nil || document.Props.PageProps == nil {
		return nil, diag.Errorf("this is not a page of line combinations: it has no __NEXT_DATA__ that can be read").
			Commandf("open the team's page in a browser, reload it, save it as HTML only, and give the folder as --lines").
			Pagef("choose “By ice time”, since the site has changed")
	}
	props := document.Props.PageProps
	page := &Page{Team: team.CodeOf(props.Combinations.TeamAbbreviation)}
	for _, club := range team.Clubs() {
		if props.Combinations.TeamSlug == slug(club) || page.Team == "" && props.Slug == slug(club) {
			page.Team = club.Code
		}
	}
	page.add(props.Combinations.Players)
	return page, nil
}

// add records a slot, and lists its player once however many slots he has. Only even-strength slots show his position.
func (p *Page) add(slots []slot) {
	type identity struct {
		id   int
		name string
	}
	indexes := map[identity]int{}
	for _, s := range slots {
		if !slices.Contains([]string{"ev", "pp", "pk"}, s.CategoryIdentifier) { // The page lists injured players too.
			continue
		}
		index, known := indexes[identity{s.PlayerID, s.Name}]
		if !known {
			index = len(p.Players)
			indexes[identity{s.PlayerID, s.Name}] = len(p.Players)
			p.Players = append(p.Players, names.Entry{Name: s.Name, Position: team.Forward, Team: p.Team, Jersey: names.NoJersey})
		}
		if s.JerseyNumber != nil {
			p.Players[index].Jersey = *s.JerseyNumber
		}
		if s.GroupIdentifier == "g" {
			p.Players[index].Position = team.Goalie
		} else if strings.HasPrefix(s.GroupIdentifier, "d") {
			p.Players[index].Position = team.Defence
		}
		p.Slots = append(p.Slots, Slot{s.GroupIdentifier, s.PositionIdentifier, index})
	}
}

// Fetch gets a club's page, or nil if the site has none.
func Fetch(ctx context.Context, site *web.Service, code string) (page *Page, err error) {
	club, _ := team.ClubOf(code)
	err = site.Get(ctx, "/teams/"+slug(club)+"/line-combinations", func(body []byte) (err error) {
		if body == nil {
			return nil
		}
		page, err = Parse(body)
		if err == nil && page.Team != code && len(page.Slots) > 0 {
			err = diag.Errorf("expected the page of %s, found that of %s", code, page.Team).Commandf("check --dailyfaceoff").
				Pagef("check “Address of DailyFaceoff”")
		}
		return err
	})
	return page, err
}

// Saved reads the pages in a folder, whatever they are called, and returns them by team.
func Saved(dir string) (map[string]*Page, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, diag.File("read the folder", dir, err).Commandf("--lines takes icetime, dailyfaceoff, or a folder of saved pages")
	}
	pages, paths := map[string]*Page{}, map[string]string{}
	var problems diag.List
	for _, entry := range entries {
		name, path := strings.ToLower(entry.Name()), filepath.Join(dir, entry.Name())
		if entry.IsDir() || name[0] == '.' || !slices.Contains([]string{".html", ".htm", ".json", ""}, filepath.Ext(name)) {
			continue
		}
		data, err := infile.Read(path)
		if err != nil {
			return nil, diag.File("read", path, err)
		}
		page, err := Parse(data)
		switch {
		case err != nil:
			problems.Add(diag.Place(err, diag.Pos{File: path}))
		case pages[page.Team] != nil:
			problems.Add(diag.Errorf("%s and %s are both pages of %s", paths[page.Team], path, page.Team).Nextf("remove the older"))
		default:
			pages[page.Team], paths[page.Team] = page, path
		}
	}
	if len(pages)+len(problems) == 0 {
		problems.Add(diag.Errorf("%s has no saved pages", dir).Nextf("save each team's page of line combinations there, as HTML"))
	}
	return pages, problems.Err()
}
