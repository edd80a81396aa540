// Package memory keeps what the page remembers about each game, across reloads and restarts.
//
// Each game has a folder, named by the SHA-1 of its dump, with a small JSON file for each value. A file is always written whole
// and never merged, so several romgrafts can share the folder without locks, and one damaged file costs only its own value.
package memory

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/infile"
	"romgraft/internal/base/outfile"
)

const (
	format    = 1
	extension = ".json"
	largest   = 64 << 10 // bytes in a value
)

var (
	gameName = regexp.MustCompile(`^[0-9a-f]{40}$`)
	keyName  = regexp.MustCompile(`^[a-z][a-z0-9._-]{0,63}$`)
)

// Store is the folder that holds the games' folders.
type Store struct{ Folder string }

// file is what a file holds.
type file struct {
	Format int             `json:"format"`
	Value  json.RawMessage `json:"value"`
}

var (
	errDamaged = errors.New("it is damaged")
	errNewer   = errors.New("a newer romgraft wrote it")
)

func parse(data []byte) (json.RawMessage, error) {
	var f file
	switch err := json.Unmarshal(data, &f); {
	case f.Format > format:
		return nil, errNewer
	case err != nil || f.Format != format || f.Value == nil:
		return nil, errDamaged
	}
	return f.Value, nil
}

func (s Store) path(game, key string) (string, error) {
	if !gameName.MatchString(game) || !keyName.MatchString(key) {
		return "", diag.Errorf("%q cannot be remembered for the game %q", key, game).Nextf("reload the page")
	}
	return filepath.Join(s.Folder, game, key+extension), nil
}

func readValue(path string) (json.RawMessage, error) {
	data, err := infile.Read(path)
	if err != nil {
		return nil, err
	}
	return parse(data)
}

// Recall returns a game's values by their keys, and a warning for each file that cannot be used.
func (s Store) Recall(game string) (values map[string]json.RawMessage, warnings diag.List) {
	values = map[string]json.RawMessage{}
	if !gameName.MatchString(game) {
		return values, nil
	}
	files, _ := os.ReadDir(filepath.Join(s.Folder, game)) // Nothing is remembered of a game without a folder.
	for _, entry := range files {
		key, isValue := strings.CutSuffix(entry.Name(), extension)
		path, err := s.path(game, key)
		if !isValue || err != nil {
			continue
		}
		if value, err := readValue(path); err == nil {
			values[key] = value
		} else if !errors.Is(err, fs.ErrNotExist) {
			warnings.Add(diag.Warnf("an earlier choice for this game is not used, since %v", err).Notef("%s", path).
				Nextf("choose it again; the old file is kept"))
		}
	}
	return values, warnings
}

// Remember stores a value. A damaged file that it replaces is kept as a copy, and a newer romgraft's file is left alone.
func (s Store) Remember(ctx context.Context, game, key string, value json.RawMessage) error {
	path, err := s.path(game, key)
	if err != nil {
		return err
	}
	data, err := json.Marshal(file{format, value})
	if err != nil || len(data) > largest {
		return diag.Errorf("the value of %s is too large to be remembered", key).Nextf("choose it again after a restart")
	}
	if _, err := readValue(path); errors.Is(err, errNewer) {
		return diag.Errorf("this choice is not remembered, since a newer romgraft keeps its own in %s", path).Nextf("use the newer romgraft")
	}
	// Paths and the names of games are nobody else's business.
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return diag.File("remember choices in", filepath.Dir(path), err)
	}
	return outfile.NewSet().Save(ctx, outfile.Kind{Name: "a remembered choice", Judge: judge}, path, append(data, '\n'))
}

func judge(_ string, old *io.SectionReader) outfile.Verdict {
	data, err := io.ReadAll(io.LimitReader(old, 2*largest))
	if err == nil {
		_, err = parse(data)
	}
	if err != nil {
		return outfile.KeepCopy
	}
	return outfile.Replace
}
