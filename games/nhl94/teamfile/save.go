package teamfile

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/infile"
	"romgraft/internal/base/outfile"
	"romgraft/internal/image/filekind"
)

// Earlier is the subfolder that keeps every file which Save replaces. A user's own edit cannot be told from what an update wrote.
const Earlier = "earlier"

// Texts holds the files that are to be written to a folder, by name.
type Texts map[string][]byte

// Add adds a team's file. It refuses a name that two teams would share, as when BOS.json holds another team.
func (t Texts) Add(f *File) error {
	name := filepath.Base(f.Path)
	if _, taken := t[name]; taken {
		return diag.Errorf("%s is named for two outputs", f.Path).Nextf("give each its own name")
	}
	t[name] = f.JSON()
	return nil
}

// Save writes all the files or none, since a trade is in two. seen is the folder as it was read: a file that has changed since then
// is not replaced.
func (t Texts) Save(ctx context.Context, files *outfile.Set, dir string, seen Contents) error {
	defer files.Discard()
	kind, names := filekind.UserData(), slices.Sorted(maps.Keys(t))
	kind.CopyFolder = Earlier
	if err := outfile.Folder(dir); err != nil {
		return err
	}
	for _, name := range names {
		if err := files.Bytes(kind, filepath.Join(dir, name), t[name]); err != nil {
			return err
		}
	}
	for _, name := range names {
		path := filepath.Join(dir, name)
		if now, err := infile.Read(path); !bytes.Equal(now, seen[name].Data) || err != nil && !errors.Is(err, fs.ErrNotExist) {
			return diag.Errorf("%s has been changed meanwhile, so no file was written", path).Nextf("try again")
		}
	}
	err := files.Commit(ctx)
	if err != nil {
		return diag.Join(err, t.takeBack(context.WithoutCancel(ctx), dir, seen))
	}
	return nil
}

// takeBack restores the files that a failed Save has already written.
func (t Texts) takeBack(ctx context.Context, dir string, seen Contents) error {
	var problems diag.List
	kind := outfile.Kind{Judge: outfile.Always(outfile.Replace), UserData: true}
	for name, text := range t {
		path := filepath.Join(dir, name)
		old, existed := seen[name]
		if now, _ := infile.Read(path); !bytes.Equal(now, text) || bytes.Equal(old.Data, text) { // What cannot be read was not written.
			continue
		}
		if existed {
			problems.Add(outfile.NewSet().Save(ctx, kind, path, old.Data))
		} else if err := os.Remove(path); err != nil {
			problems.Add(diag.File("remove", path, err))
		}
	}
	return problems.Err()
}
