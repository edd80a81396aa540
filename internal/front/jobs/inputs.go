package jobs

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"romgraft/internal/mod/pack"
)

// Stamps holds the size and the modification time of some files, by their full paths.
type Stamps map[string]string

// Inputs is the files and folders that a build reads.
type Inputs struct {
	roots map[string]bool
	// Ignore says which files among them do not count, such as the build's own outputs.
	Ignore func(path string) bool
}

// BuildInputs returns the image, the path parameters, and the folders of a pack and of those that it extends.
// If the manifest is broken, it has just the pack's own folder.
func (a *App) BuildInputs(game Game, request pack.Request) Inputs {
	in := Inputs{roots: map[string]bool{game.Image: true}, Ignore: func(string) bool { return false }}
	for _, setting := range request.Set { // A value that is not a path matches no file, so it does no harm.
		_, value, _ := strings.Cut(setting, "=")
		in.roots[value] = true
	}
	p, err := a.namedPack(game.Pack)
	if err != nil {
		folder := filepath.Clean(strings.TrimSuffix(game.Pack, pack.ManifestName))
		manifest := filepath.Join(folder, pack.ManifestName)
		if _, err := os.Stat(manifest); err != nil && IsFolder(folder) {
			folder = manifest // It may be any folder at all, so the rest of it does not count.
		}
		in.roots[folder] = true
	} else if p != nil {
		for _, source := range p.Sources {
			in.roots[cmp.Or(source.Dir, source.Zip)] = true
		}
	}
	delete(in.roots, "")
	return in
}

// walk visits the files and the folders under the roots. It skips hidden ones, such as those of Git and of editors.
func (in Inputs) walk(visit func(path string, isFolder bool)) {
	const maxEntries = 10_000
	for root := range in.roots {
		root, _ = filepath.Abs(root) // Without a current folder, nothing is found.
		if IsFolder(root) {
			root += string(filepath.Separator) // This follows a link to a folder.
		}
		entries := 0
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error { // What cannot be read is not visited.
			switch hidden := path != root && strings.HasPrefix(filepath.Base(path), "."); {
			case entries == maxEntries:
				return fs.SkipAll
			case entry == nil || hidden && !entry.IsDir():
			case hidden:
				return fs.SkipDir
			default:
				visit(path, entry.IsDir())
				entries++
			}
			return nil
		})
	}
}

// Stamps returns the stamps of the files as they are now.
func (in Inputs) Stamps() Stamps {
	found := Stamps{}
	in.walk(func(path string, isFolder bool) {
		if info, err := os.Stat(path); !isFolder && err == nil && !in.Ignore(path) {
			found[path] = fmt.Sprint(info.Size(), info.ModTime().UnixNano())
		}
	})
	return found
}

// WaitForChange returns the stamps once they differ from those seen, or when ctx ends. They also have to stay the same for a
// moment, so that a file is not read while it is being saved.
func (in Inputs) WaitForChange(ctx context.Context, seen Stamps) Stamps {
	// The system's notices only say when to look. It gives none for some folders, such as those on a network, so it looks at
	// intervals too.
	const settle, interval = 150 * time.Millisecond, 2 * time.Second
	notices, stop := in.listen()
	defer stop()
	seen, previous := maps.Clone(seen), seen
	for {
		current := in.Stamps()
		maps.DeleteFunc(seen, func(path, _ string) bool { return in.Ignore(path) })
		changed := !maps.Equal(current, seen)
		if ctx.Err() != nil || changed && maps.Equal(current, previous) {
			return current
		}
		previous = current
		if !changed {
			select {
			case <-ctx.Done():
			case <-notices:
			case <-time.After(interval):
			}
		}
		select {
		case <-ctx.Done():
		case <-time.After(settle):
		}
	}
}

// listen asks the system for notices of changes. It listens to folders and not to files, since editors save by renaming.
func (in Inputs) listen() (notices <-chan fsnotify.Event, stop func()) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, func() {}
	}
	in.walk(func(path string, isFolder bool) {
		if isFolder {
			_ = watcher.Add(path) // A folder that cannot be listened to is still looked at.
		}
	})
	return watcher.Events, func() { _ = watcher.Close() }
}
