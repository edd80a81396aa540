package season

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"romgraft/games/nhl94/team"
	"romgraft/internal/base/infile"
	"romgraft/internal/base/outfile"
)

// Archive is a folder that has the names of every league that it was given. A save has only their hash, so without the names a
// season could be neither read nor migrated once its rosters have been edited.
type Archive string

// archiveFormat is the version of an archive's files. Every earlier one has to stay readable.
const archiveFormat = 1

type archivedLeague struct {
	Format int            `json:"format"`
	Teams  []archivedTeam `json:"teams"`
}

type archivedTeam struct {
	Code     string           `json:"team"`
	City     string           `json:"city"`
	Nickname string           `json:"nickname"`
	Players  []archivedPlayer `json:"players"`
}

type archivedPlayer struct {
	Name     string `json:"name"`
	Number   int    `json:"number"`
	Position string `json:"position"`
}

func (a Archive) path(hash uint32) string {
	return filepath.Join(string(a), fmt.Sprintf("%08X.json", hash))
}

// Keep adds a league, unless the archive has it already.
func (a Archive) Keep(ctx context.Context, l *League) error {
	path := a.path(l.Hash())
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	kept := archivedLeague{Format: archiveFormat}
	for _, t := range l.Teams {
		entry := archivedTeam{Code: t.Code, City: t.City, Nickname: t.Nickname}
		for _, p := range t.Players {
			entry.Players = append(entry.Players, archivedPlayer{p.Name, p.Jersey, p.Position.Letter()})
		}
		kept.Teams = append(kept.Teams, entry)
	}
	data, _ := json.Marshal(kept) // It has only text and numbers.
	if err := outfile.Folder(string(a)); err != nil {
		return err
	}
	return outfile.NewSet().Save(ctx, outfile.Kind{Judge: outfile.Always(outfile.Replace), UserData: true}, path, data)
}

// Find returns the league that a save was played with, without ratings and lines, or nil.
func (a Archive) Find(s *Save) *League {
	data, err := infile.Read(a.path(s.RosterHash))
	if err != nil {
		return nil
	}
	if l := parseArchived(data); l != nil && s.Fits(l) == nil {
		return l
	}
	return nil
}

func parseArchived(data []byte) *League {
	var kept archivedLeague
	if json.Unmarshal(data, &kept) != nil || kept.Format != archiveFormat {
		return nil
	}
	positions := map[string]team.Position{}
	for _, position := range team.Positions {
		positions[position.Letter()] = position
	}
	var teams []team.Team
	for i, entry := range kept.Teams {
		t := team.Team{Number: i, Code: entry.Code, City: entry.City, Nickname: entry.Nickname}
		for _, p := range entry.Players {
			t.Players = append(t.Players, team.Player{Name: p.Name, Jersey: p.Number, Position: positions[p.Position]})
		}
		teams = append(teams, t)
	}
	if l, err := NewLeague(teams); err == nil {
		return l
	}
	return nil
}
