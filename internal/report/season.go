package report

import (
	"fmt"
	"io"

	"romgraft/internal/notation"
)

// Season is a save of NHL '94's season mode. Teams go by their league codes.
type Season struct {
	ROM     string `json:"rom"`
	Save    string `json:"save"`
	StandIn bool   `json:"stand_in"`

	OwnTeam   string           `json:"own_team"`
	Played    int              `json:"played"`
	Games     int              `json:"games"`
	Next      *SeasonGame      `json:"next"` // nil once the season is over
	Divisions []SeasonDivision `json:"divisions"`
	Leaders   []SeasonSkater   `json:"leaders"`
	Teams     []SeasonTeam     `json:"teams"`
	// Listed names the teams whose players the text has.
	Listed []string `json:"-"`
	Written
}

// SeasonGame is a game of the schedule.
type SeasonGame struct {
	Home string `json:"home"`
	Away string `json:"away"`
}

// SeasonDivision is a division's table, from the top.
type SeasonDivision struct {
	Name      string         `json:"name"`
	Standings []SeasonRecord `json:"standings"`
}

// SeasonRecord is a team's results. Wins and Losses are those in regulation.
type SeasonRecord struct {
	Team           string `json:"team"`
	Name           string `json:"name"`
	Games          int    `json:"gp"`
	Wins           int    `json:"w"`
	OvertimeWins   int    `json:"otw"`
	Losses         int    `json:"l"`
	OvertimeLosses int    `json:"otl"`
	Ties           int    `json:"t"`
	Points         int    `json:"pts"`
	GoalsFor       int    `json:"gf"`
	GoalsAgainst   int    `json:"ga"`
}

// SeasonTeam is a team with its players.
type SeasonTeam struct {
	SeasonRecord
	Division string         `json:"division"`
	Skaters  []SeasonSkater `json:"skaters"`
	Goalies  []SeasonGoalie `json:"goalies"`
	// RosterMoves is GoalsFor less the skaters' goals: those of players who have gone, less those that newcomers brought.
	RosterMoves int `json:"roster_moves"`
}

// SeasonSkater is a skater's figures.
type SeasonSkater struct {
	Name     string `json:"name"`
	Team     string `json:"team"`
	Position string `json:"position"`
	Goals    int    `json:"g"`
	Assists  int    `json:"a"`
	Points   int    `json:"pts"`
	Shots    int    `json:"sog"`
}

// SeasonGoalie is a goalie's figures.
type SeasonGoalie struct {
	Name         string   `json:"name"`
	Games        int      `json:"gp"`
	Wins         int      `json:"w"`
	GoalsAgainst int      `json:"ga"`
	ShotsAgainst int      `json:"sa"`
	SaveShare    *float64 `json:"sv"` // from 0 to 1; nil without a shot
}

// SeasonMoves is what a migration did.
type SeasonMoves struct {
	Played  int          `json:"played"`
	Carried int          `json:"carried"`
	Joined  int          `json:"joined"`
	Traded  []SeasonMove `json:"traded"`
	Renamed []SeasonMove `json:"renamed"`
	Left    []SeasonMove `json:"left"` // only those who had figures
	Written
}

// SeasonMove is one player's.
type SeasonMove struct {
	Name    string `json:"name"`
	NewName string `json:"new_name,omitempty"`
	From    string `json:"from"`
	To      string `json:"to,omitempty"`
}

// WriteText implements Report.
func (r *SeasonMoves) WriteText(w io.Writer) {
	fmt.Fprintf(w, "carried %s over after %s; %d new to the league\n", notation.Count(r.Carried, "player"), notation.Count(r.Played, "game"), r.Joined)
	table := Table{Indent: "  "}
	for _, m := range r.Traded {
		table.Row("traded", m.Name, m.From, "to "+m.To)
	}
	for _, m := range r.Renamed {
		table.Row("renamed", m.Name, m.From, "taken to be "+m.NewName)
	}
	for _, m := range r.Left {
		table.Row("left", m.Name, m.From, "his figures go; the team's stay")
	}
	table.Write(w)
	r.Written.WriteText(w)
}
