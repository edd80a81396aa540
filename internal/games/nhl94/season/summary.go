package season

import (
	"cmp"
	"slices"

	"romgraft/internal/report"
)

// leaders is how many the screen has too.
const leaders = 30

// Summary unpacks a save that fits a league, in the orders of the mod's screens.
func Summary(s *Save, l *League) *report.Season {
	r := &report.Season{OwnTeam: l.Teams[s.OwnTeam].Code, Played: int(s.Played), Games: Games, Leaders: []report.SeasonSkater{}}
	for i := range l.Teams {
		r.Teams = append(r.Teams, s.team(i, l))
		r.Leaders = append(r.Leaders, r.Teams[i].Skaters...)
	}
	slices.SortStableFunc(r.Leaders, byScoring)
	r.Leaders = slices.DeleteFunc(r.Leaders[:min(leaders, len(r.Leaders))], func(p report.SeasonSkater) bool { return p.Points == 0 })
	for division, name := range l.Divisions {
		var table []report.SeasonRecord
		for i, t := range l.Teams {
			if t.Division == division {
				table = append(table, r.Teams[i].SeasonRecord)
			}
		}
		slices.SortStableFunc(table, byStanding)
		r.Divisions = append(r.Divisions, report.SeasonDivision{Name: name, Standings: table})
	}
	if s.Played < Games {
		for _, game := range Round(len(l.Teams), int(s.Played)) {
			if game.Home == int(s.OwnTeam) || game.Away == int(s.OwnTeam) {
				r.Next = &report.SeasonGame{Home: l.Teams[game.Home].Code, Away: l.Teams[game.Away].Code}
			}
		}
	}
	return r
}

func byScoring(a, b report.SeasonSkater) int { return cmp.Or(b.Points-a.Points, b.Goals-a.Goals) }

func byStanding(a, b report.SeasonRecord) int {
	return cmp.Or(b.Points-a.Points, b.Wins-a.Wins, b.GoalsFor-b.GoalsAgainst-(a.GoalsFor-a.GoalsAgainst))
}

func (s *Save) team(number int, l *League) report.SeasonTeam {
	t, record := &l.Teams[number], s.Records[number]
	r := report.SeasonTeam{
		SeasonRecord: report.SeasonRecord{
			Team: t.Code, Name: t.Name(), Games: record.Games(), Points: record.Points(),
			Wins: int(record.Wins), OvertimeWins: int(record.OvertimeWins), Ties: int(record.Ties),
			Losses: int(record.Losses), OvertimeLosses: int(record.OvertimeLosses),
			GoalsFor: int(record.GoalsFor), GoalsAgainst: int(record.GoalsAgainst),
		},
		Division: l.Divisions[t.Division], RosterMoves: int(record.GoalsFor),
	}
	for slot, figures := range s.Figures[number][:len(t.Slots)] {
		p := t.Player(slot)
		if slot < t.Goalies {
			goalie := report.SeasonGoalie{Name: p.Name, Games: int(s.GoalieGames[number][slot])}
			if goalie.Wins, goalie.GoalsAgainst, goalie.ShotsAgainst = figures.Goalie(); goalie.ShotsAgainst > 0 {
				goalie.SaveShare = new(float64(goalie.ShotsAgainst-goalie.GoalsAgainst) / float64(goalie.ShotsAgainst))
			}
			r.Goalies = append(r.Goalies, goalie)
			continue
		}
		skater := report.SeasonSkater{Name: p.Name, Team: t.Code, Position: p.Position.Letter()}
		skater.Goals, skater.Assists, skater.Shots = figures.Skater()
		skater.Points = skater.Goals + skater.Assists
		r.Skaters, r.RosterMoves = append(r.Skaters, skater), r.RosterMoves-skater.Goals
	}
	slices.SortStableFunc(r.Skaters, byScoring)
	slices.SortStableFunc(r.Goalies, func(a, b report.SeasonGoalie) int { return b.Games - a.Games })
	return r
}
