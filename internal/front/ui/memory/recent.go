package memory

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"romgraft/internal/base/diag"
)

// openedKey is the value that puts a game on the list of recent ones.
const openedKey = "opened"

// Opened says where and when a game was last opened.
type Opened struct {
	Path  string    `json:"path"`
	Title string    `json:"title"`
	Time  time.Time `json:"time"`
}

// Recent is a game that has been opened before.
type Recent struct {
	Opened
	Game    string `json:"game"`
	Missing bool   `json:"missing"` // its file is no longer where it was
}

// Open puts a game first among the recent ones.
func (s Store) Open(ctx context.Context, game, path, title string) error {
	value, err := json.Marshal(Opened{path, title, time.Now()})
	if err != nil {
		return err
	}
	return s.Remember(ctx, game, openedKey, value)
}

// all returns every game that has been opened, the latest first.
func (s Store) all() (games []Recent) {
	folders, _ := os.ReadDir(s.Folder) // There is none before the first game.
	for _, folder := range folders {
		recent := Recent{Game: folder.Name()}
		path, err := s.path(recent.Game, openedKey)
		if err != nil {
			continue
		}
		// Recall tells of a file that cannot be used, once its game is opened.
		if value, err := readValue(path); err == nil && json.Unmarshal(value, &recent.Opened) == nil && recent.Path != "" {
			games = append(games, recent)
		}
	}
	slices.SortFunc(games, func(a, b Recent) int { return b.Time.Compare(a.Time) })
	return games
}

// Recent returns the games that were opened last, the latest first. A file that has held several games is listed once.
func (s Store) Recent() []Recent {
	const most = 8
	listed := []Recent{}
	for _, game := range s.all() {
		if len(listed) < most && !slices.ContainsFunc(listed, func(later Recent) bool { return later.Path == game.Path }) {
			_, err := os.Stat(game.Path)
			game.Missing = errors.Is(err, fs.ErrNotExist)
			listed = append(listed, game)
		}
	}
	return listed
}

// Unlist takes a file off the list of recent games. What was chosen for its game stays, in case that is opened again.
func (s Store) Unlist(gamePath string) error {
	for _, game := range s.all() {
		if path, err := s.path(game.Game, openedKey); err == nil && game.Path == gamePath {
			if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return diag.File("remove", path, err)
			}
		}
	}
	return nil
}
