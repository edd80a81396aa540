package nhlapi

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"romgraft/games/nhl94/names"
	"romgraft/games/nhl94/rating"
	"romgraft/games/nhl94/team"
	"romgraft/games/nhl94/web"
	"romgraft/internal/base/diag"
)

// The reports that together give a season's statistics.
const (
	skaters  = "skater/summary"
	realtime = "skater/realtime"
	goalies  = "goalie/summary"
)

// StatsSteps is how many reports Stats reads, if the season has begun.
const StatsSteps = 3 * rating.Seasons

// row is a row of any report. A null is read as 0.
type row struct {
	PlayerID                                          int
	SkaterFullName, GoalieFullName, LastName          string
	PositionCode, TeamAbbrevs                         string
	GamesPlayed, TimeOnIcePerGame, TimeOnIce          float64
	Goals, Assists, Shots, PlusMinus, PenaltyMinutes  float64
	PPPoints, SHPoints, Hits, BlockedShots, Takeaways float64
	Wins, ShotsAgainst, GoalsAgainst, Saves           float64
}

func (r row) record(report string) rating.Record {
	switch report {
	case realtime:
		return rating.Record{Hits: r.Hits, Blocks: r.BlockedShots, Takeaways: r.Takeaways}
	case goalies:
		conceded := cmp.Or(r.GoalsAgainst, r.ShotsAgainst-r.Saves)
		return rating.Record{Games: r.GamesPlayed, Seconds: r.TimeOnIce, Wins: r.Wins, ShotsAgainst: r.ShotsAgainst, GoalsAgainst: conceded}
	}
	return rating.Record{
		Games: r.GamesPlayed, Seconds: r.GamesPlayed * r.TimeOnIcePerGame, Goals: r.Goals, Assists: r.Assists, Shots: r.Shots,
		PlusMinus: r.PlusMinus, PenaltyMinutes: r.PenaltyMinutes, PowerPlayPoints: r.PPPoints, ShortHandedPoints: r.SHPoints,
	}
}

func (r row) name() names.Name {
	full := cmp.Or(r.SkaterFullName, r.GoalieFullName)
	if first, ok := strings.CutSuffix(full, " "+r.LastName); ok {
		return names.Name{First: first, Last: r.LastName}
	}
	return names.Split(full)
}

// table is a report's rows by player. A traded player has one row with all his teams, or else one for each.
type table map[int][]row

// add adds a row unless it has been seen before, since pages can overlap.
func (t table) add(r row) {
	rows := t[r.PlayerID]
	repeated := slices.ContainsFunc(rows, func(other row) bool {
		return other == r || r.TeamAbbrevs != "" && other.TeamAbbrevs == r.TeamAbbrevs
	})
	if !repeated {
		t[r.PlayerID] = append(rows, r)
	}
}

func (t table) size() (n int) {
	for _, rows := range t {
		n += len(rows)
	}
	return n
}

type page struct {
	Data  *[]row
	Total int
}

func parsePage(body []byte) (p page, err error) {
	if err := decode(body, &p); err != nil {
		return page{}, err
	}
	if p.Data == nil || slices.ContainsFunc(*p.Data, func(r row) bool { return r.PlayerID <= 0 }) {
		return page{}, diag.Errorf("the reply is not a table of players").Commandf("check --stats-api; if it is right, the service has changed").
			Pagef("check “Address for statistics”; if it is right, the service has changed")
	}
	return p, nil
}

// League holds every player who has statistics, by id.
type League map[int]*Player

// Statistics reads the statistics service.
type Statistics struct {
	Service *web.Service
	Step    func() // after each report
	Notify  func(*diag.Message)
}

// read asks for all rows at once, and asks for further pages if it gets fewer. It sorts by id. With a sort key that has
// ties, the pages repeat some players and lose others, and the number of rows does not show it.
func (s Statistics) read(ctx context.Context, report string, season Season) (table, error) {
	const pageSize, mostRows = 100, 10_000
	rows := table{}
	for start, limit := 0, -1; ; limit = pageSize {
		query := url.Values{
			"cayenneExp": {"seasonId=" + season.String() + " and gameTypeId=2"}, "sort": {`[{"property":"playerId","direction":"ASC"}]`},
			"start": {fmt.Sprint(start)}, "limit": {fmt.Sprint(limit)},
		}
		p := page{Data: &[]row{}} // for a 404, which a season that is not published gets
		err := s.Service.Get(ctx, "/"+report+"?"+strings.ReplaceAll(query.Encode(), "+", "%20"), func(body []byte) (err error) {
			if body != nil {
				p, err = parsePage(body)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		before := rows.size()
		for _, r := range *p.Data {
			rows.add(r)
		}
		start += len(*p.Data)
		if start < min(p.Total, mostRows) && rows.size() > before {
			continue
		}
		if rows.size() < p.Total {
			s.Notify(diag.Warnf("%s for %s has %d rows, but only %d different ones came", report, season, p.Total, rows.size()).
				Notef("the players who are missing are rated and ranked without that season"))
		}
		return rows, nil
	}
}

// League reads the last three regular seasons. The newest is the given season, if that has begun.
func (s Statistics) League(ctx context.Context, season Season) (League, error) {
	league := League{}
	for age, year := 0, season; age < rating.Seasons; year-- {
		for _, report := range []string{skaters, goalies, realtime} {
			rows, err := s.read(ctx, report, year)
			if err != nil {
				return nil, err
			}
			league.add(rows, report, age)
			s.Step()
		}
		if year < season || len(league) > 0 {
			age++
		}
	}
	if len(league) == 0 {
		s.Notify(diag.Warnf("there are no statistics for the seasons up to %s, so players whom the ROM does not rate count as rookies", season).
			Commandf("check --season and --stats-api").
			Pagef("check “Season” and “Address for statistics”"))
	}
	return league, nil
}

func (l League) add(rows table, report string, age int) {
	for id, list := range rows {
		if whole := slices.IndexFunc(list, func(r row) bool { return strings.Contains(r.TeamAbbrevs, ",") }); whole >= 0 {
			list = list[whole : whole+1]
		}
		p := l[id]
		if p == nil {
			p = &Player{ID: id, Role: list[0].PositionCode, Person: names.Person{Position: team.Forward, Jersey: names.NoJersey}}
			l[id] = p
			if report == goalies {
				p.Position = team.Goalie
			} else if p.Role == "D" {
				p.Position = team.Defence
			}
		}
		for _, r := range list {
			p.Career[age].Add(r.record(report), 1)
			if !slices.Contains(p.Names, r.name()) {
				p.Names = append(p.Names, r.name())
			}
			for _, code := range slices.Backward(strings.Split(r.TeamAbbrevs, ",")) {
				code = strings.TrimSpace(code)
				if code != "" && !slices.Contains(p.Teams, code) {
					p.Teams = append(p.Teams, code)
				}
			}
		}
	}
}
