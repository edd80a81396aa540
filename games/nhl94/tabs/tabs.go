// Package tabs is NHL '94's part of the page: the roster editor and the season's tables.
package tabs

import (
	"embed"
	"path/filepath"

	"github.com/adrg/xdg"

	"romgraft/games/nhl94/season"
	"romgraft/internal/front/ui"
)

//go:embed web
var web embed.FS

// New returns the two tabs.
func New(update Updater) []ui.Tab {
	r := &rosters{update: update}
	return []ui.Tab{
		{Name: "rosters", Title: "Rosters", Files: web, Routes: r.routes()},
		{Name: "season", Title: "Season", Files: web, Routes: map[string]ui.Route{"show": ui.JSON(showSeason), "carry": ui.JSON(carrySeason)}},
	}
}

// dataPath returns a path in this game's part of the user's data folder.
func dataPath(parts ...string) string {
	return filepath.Join(append([]string{xdg.DataHome, "romgraft", "nhl94"}, parts...)...)
}

func archive() season.Archive { return season.Archive(dataPath("leagues")) }
