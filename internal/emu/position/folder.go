// Package position looks after a folder of positions: the states that a person has kept while playing. No position is ever
// replaced or deleted. One that is removed moves to a folder inside, from which it can be put back.
package position

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/outfile"
	"romgraft/internal/emu"
)

// Folder is the path of a folder of positions. It need not exist yet.
type Folder string

// Removed returns the folder that holds the removed positions. Experiments do not look into it.
func (f Folder) Removed() Folder { return Folder(f.join("removed")) }

func (f Folder) join(file string) string { return filepath.Join(string(f), file) }

// Paths lists the positions, in the order of their names.
func (f Folder) Paths() ([]string, error) {
	if _, err := os.Stat(string(f)); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return emu.StatePaths(string(f))
}

// Path returns the path of a position. It refuses a file that is not one of the folder's positions.
func (f Folder) Path(file string) (string, error) {
	paths, err := f.Paths()
	if err == nil && (file != filepath.Base(file) || !slices.Contains(paths, f.join(file))) {
		err = diag.Errorf("there is no position %s in %s", file, f).Nextf("it may have been moved or renamed meanwhile")
	}
	return f.join(file), err
}

// NewPath makes the folder, and returns a numbered name that no position has, whether it is removed or not.
func (f Folder) NewPath() (string, error) {
	if err := outfile.Folder(string(f)); err != nil {
		return "", err
	}
	for n := 1; ; n++ {
		file := fmt.Sprintf("position-%03d%s", n, emu.StateExtension)
		if !exists(f.join(file)) && !exists(f.Removed().join(file)) {
			return f.join(file), nil
		}
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Rename gives a position another name, and returns its new file. It refuses a name that is taken.
func (f Folder) Rename(file, name string) (string, error) {
	name = strings.TrimSuffix(strings.TrimSpace(name), emu.StateExtension)
	from, err := f.Path(file)
	if err = cmp.Or(err, checkName(name)); err != nil {
		return "", err
	}
	renamed := name + emu.StateExtension
	// Names that differ only in capitals are one file on Windows and macOS, where the folder may be copied to.
	paths, _ := f.Paths()
	isTaken := slices.ContainsFunc(paths, func(path string) bool { return path != from && strings.EqualFold(filepath.Base(path), renamed) })
	switch {
	case isTaken:
		err = fs.ErrExist
	case strings.EqualFold(file, renamed): // On those systems the new name exists already, as the file itself.
		err = os.Rename(from, f.join(renamed))
	default:
		err = move(from, f.join(renamed))
	}
	if errors.Is(err, fs.ErrExist) {
		return "", diag.Errorf("there is already a position named %s", name).Nextf("choose another name")
	}
	if err != nil {
		return "", diag.File("rename", from, err)
	}
	return renamed, nil
}

// checkName refuses a name that would lead out of the folder, hide the file, or be no file's name on some system.
func checkName(name string) error {
	const forbidden, longest = `/\:*?"<>|`, 200
	switch {
	case name == "" || len(name) > longest:
		return diag.Errorf("a position's name cannot be empty or longer than %d bytes", longest).Nextf("type a few words")
	case strings.ContainsAny(name, forbidden) || strings.ContainsFunc(name, unicode.IsControl) || name[0] == '.' || !filepath.IsLocal(name):
		return diag.Errorf("%q cannot be the name of a file", name).Nextf("leave out the signs %s and a dot at the start", forbidden)
	}
	return nil
}

// Remove moves a position among the removed ones, and returns its file there.
func (f Folder) Remove(file string) (string, error) { return f.moveTo(f.Removed(), file) }

// Restore puts a removed position back, and returns its file.
func (f Folder) Restore(file string) (string, error) { return f.Removed().moveTo(f, file) }

// moveTo moves a position to another folder. If its name is taken there, it gets a number.
func (f Folder) moveTo(other Folder, file string) (string, error) {
	from, err := f.Path(file)
	if err == nil {
		err = outfile.Folder(string(other))
	}
	if err != nil {
		return "", err
	}
	extension := filepath.Ext(file)
	for n, moved := 2, file; ; n++ {
		err := move(from, other.join(moved))
		if err == nil {
			return moved, nil
		}
		if !errors.Is(err, fs.ErrExist) {
			return "", diag.File("move", from, err)
		}
		moved = fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(file, extension), n, extension)
	}
}

// move renames a file, and fails with fs.ErrExist where os.Rename would replace another. Creating the new name first claims it,
// also against another program, on every file system.
func move(from, to string) error {
	claim, err := os.OpenFile(to, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	claim.Close()
	if err := os.Rename(from, to); err != nil {
		_ = os.Remove(to) // The first error says more.
		return err
	}
	return nil
}
