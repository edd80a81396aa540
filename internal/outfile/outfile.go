// Package outfile writes output files whole or not at all, and never over an input.
package outfile

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"romgraft/internal/diag"
)

// Set is the outputs of one job. Each is written under a temporary name beside
// its own, and Commit renames them all.
type Set struct {
	inputs []string
	staged []staged
}

type staged struct{ path, temporary string }

// NewSet starts a set that may not replace any of inputs. The caller defers Discard.
func NewSet(inputs ...string) *Set { return &Set{inputs: inputs} }

// Check refuses, before any work is done, paths that Write would refuse. Empty ones are ignored.
func (s *Set) Check(paths ...string) error {
	var problems diag.List
	for i, path := range paths {
		if path == "" {
			continue
		}
		problems.Add(s.check(path))
		for _, earlier := range paths[:i] {
			if earlier != "" && resolve(earlier) == resolve(path) {
				problems.Add(diag.Errorf("%s is named for two outputs", path).Nextf("give each its own name"))
			}
		}
	}
	return problems.Err()
}

func (s *Set) check(path string) error {
	existing, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(filepath.Dir(path)); err != nil {
			return diag.Errorf("cannot write %s: there is no folder %s", path, filepath.Dir(path)).Nextf("make that folder first")
		}
		return nil
	}
	if err != nil {
		return diag.File("write", path, err)
	}
	if !existing.Mode().IsRegular() {
		return diag.Errorf("cannot write %s: it is a folder or a device", path).Nextf("give the name of a file")
	}
	for _, input := range s.inputs {
		if info, err := os.Stat(input); err == nil && os.SameFile(info, existing) {
			return diag.Errorf("the output %s is the input %s", path, input).Nextf("choose another name; an input is never changed")
		}
	}
	return nil
}

// resolve follows links, so that an output that is a link is written through it.
func resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	} else if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		path = filepath.Join(folder, filepath.Base(path))
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

// WriteFile stages a file whose contents write puts straight into it.
func (s *Set) WriteFile(path string, write func(*os.File) error) error {
	if err := s.check(path); err != nil {
		return err
	}
	target := resolve(path)
	temporary := filepath.Join(filepath.Dir(target), fmt.Sprintf(".romgraft-%016x.part", rand.Uint64()))
	file, err := os.OpenFile(temporary, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return diag.File("write", path, err)
	}
	s.staged = append(s.staged, staged{target, temporary})
	err = write(file)
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok && strings.HasSuffix(e.Path, ".part") {
		return diag.File("write", path, err)
	}
	return err
}

// Write stages a file whose contents write supplies.
func (s *Set) Write(path string, write func(io.Writer) error) error {
	return s.WriteFile(path, func(file *os.File) error {
		buffered := bufio.NewWriterSize(file, 256<<10)
		if err := write(buffered); err != nil {
			return err
		}
		return buffered.Flush()
	})
}

// Bytes stages a file that holds data.
func (s *Set) Bytes(path string, data []byte) error {
	return s.WriteFile(path, func(file *os.File) error {
		_, err := file.Write(data)
		return err
	})
}

// Commit gives every staged file its name, unless the job has been cancelled.
func (s *Set) Commit(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	for ; len(s.staged) > 0; s.staged = s.staged[1:] {
		if err := os.Rename(s.staged[0].temporary, s.staged[0].path); err != nil {
			return diag.File("write", s.staged[0].path, err)
		}
	}
	return nil
}

// Discard removes what has not been committed.
func (s *Set) Discard() {
	for _, file := range s.staged {
		_ = os.Remove(file.temporary) // it has no name that a user would take for the output
	}
	s.staged = nil
}

// Save writes one file.
func Save(ctx context.Context, path string, data []byte, inputs ...string) error {
	set := NewSet(inputs...)
	defer set.Discard()
	if err := set.Bytes(path, data); err != nil {
		return err
	}
	return set.Commit(ctx)
}

// Folder makes a folder for outputs, if it is not there.
func Folder(path string) error {
	if err := os.MkdirAll(path, 0o777); err != nil {
		return diag.File("make the folder", path, err)
	}
	return nil
}
