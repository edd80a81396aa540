package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"romgraft/internal/notation"
)

// RosterUpdate is what an update or an import did to a folder of team files.
type RosterUpdate struct {
	Folder      string          `json:"folder"`
	Season      string          `json:"season,omitempty"`
	DryRun      bool            `json:"dry_run"`
	Interrupted bool            `json:"interrupted"`
	Teams       []RosterOutcome `json:"teams"`
}

// RosterStatus is what became of a team's file.
type RosterStatus string

// The statuses.
const (
	RosterUpdated   RosterStatus = "updated"
	RosterUnchanged RosterStatus = "unchanged"
	RosterManual    RosterStatus = "manual"
	RosterNoClub    RosterStatus = "not in the league"
	RosterFailed    RosterStatus = "not updated"
)

// RosterOutcome is one team's part of it.
type RosterOutcome struct {
	Team   string       `json:"team"`
	Status RosterStatus `json:"status"`
	Reason string       `json:"reason,omitempty"` // why it was not updated
	RosterChanges
}

// RosterChanges is the difference between two rosters of a team.
type RosterChanges struct {
	Joined  []RosterPlayer `json:"joined,omitempty"`
	Left    []RosterPlayer `json:"left,omitempty"`
	Changed []RosterChange `json:"changed,omitempty"`
	Starter string         `json:"new_starter,omitempty"`
	Lines   []string       `json:"new_lines,omitempty"`
}

// RosterChange is what is different about a player who stays.
type RosterChange struct {
	Name string   `json:"name"`
	What []string `json:"what"`
}

// Passed implements Verdict.
func (r *RosterUpdate) Passed() bool {
	return !r.Interrupted && !slices.ContainsFunc(r.Teams, func(t RosterOutcome) bool { return t.Status == RosterFailed })
}

// WriteText implements Report.
func (r *RosterUpdate) WriteText(w io.Writer) {
	teams := map[RosterStatus][]string{}
	for _, t := range r.Teams {
		if teams[t.Status] = append(teams[t.Status], t.Team); t.Status == RosterUpdated {
			fmt.Fprintln(w, t.Team)
			t.write(w)
		}
	}
	verb, season := "updated", ""
	if r.DryRun {
		verb = "would update"
	}
	if r.Season != "" {
		season = " for the season " + r.Season
	}
	fmt.Fprintf(w, "%s %s in %s%s\n", verb, notation.Count(len(teams[RosterUpdated]), "team"), r.Folder, season)
	for _, status := range []RosterStatus{RosterUnchanged, RosterManual, RosterNoClub, RosterFailed} {
		if teams[status] != nil {
			fmt.Fprintf(w, "%s: %s\n", status, strings.Join(teams[status], ", "))
		}
	}
}

func (c RosterChanges) write(w io.Writer) {
	t := Table{Indent: "  ", Align: "llrlr"}
	for _, p := range c.Joined {
		t.Row("joined", p.Position, strconv.Itoa(p.Number), p.Name, p.overall(), p.Source)
	}
	for _, p := range c.Left {
		t.Row("left", p.Position, strconv.Itoa(p.Number), p.Name, p.overall(), "")
	}
	for _, change := range c.Changed {
		t.Row("changed", change.Name+": "+strings.Join(change.What, ", "))
	}
	if c.Starter != "" {
		t.Row("in goal", c.Starter)
	}
	if c.Lines != nil {
		t.Row("lines", strings.Join(c.Lines, ", "))
	}
	t.Write(w)
}
