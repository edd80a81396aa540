// Package outfile writes output files whole or not at all, and never over an input.
package outfile

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"romgraft/internal/diag"
)

// Set is the outputs of one job. Each is written under a temporary name beside
// its own, and Commit renames them all.
type Set struct {
	inputs []string
	staged []staged
}

type staged struct {
	name            string // as the user gave it
	path, temporary string
}

// NewSet starts a set that may not replace any of inputs. The caller defers Discard.
func NewSet(inputs ...string) *Set { return &Set{inputs: inputs} }

// Protect adds inputs that have come to light since the set was started.
func (s *Set) Protect(inputs ...string) { s.inputs = append(s.inputs, inputs...) }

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
	file, link, err := create(temporary)
	if err != nil {
		return diag.File("write", path, err)
	}
	s.staged = append(s.staged, staged{path, target, temporary})
	if err = write(file); err == nil {
		err = link()
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok && strings.HasSuffix(e.Path, ".part") {
		return cannotWrite(path, e)
	}
	return err
}

func createNamed(path string) (file *os.File, link func() error, err error) {
	file, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
	return file, func() error { return nil }, err
}

func cannotWrite(path string, err error) error {
	if e, ok := errors.AsType[*os.SyscallError](err); ok { // whose text names the system call
		err = e.Err
	}
	m := diag.File("write", path, err)
	switch {
	case errors.Is(err, syscall.EFBIG):
		m.Steps = []string{"write to a disk that takes a file of this size; FAT32 ends at 4 GiB"}
	case errors.Is(err, syscall.EDQUOT):
		m.Steps = []string{"free some room on that disk"}
	}
	return m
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

// Staged yields the name and the size of each file that Commit will make.
func (s *Set) Staged() iter.Seq2[string, int64] {
	return func(yield func(string, int64) bool) {
		for _, file := range s.staged {
			if info, err := os.Stat(file.temporary); err == nil && !yield(file.name, info.Size()) {
				return
			}
		}
	}
}

// Latest returns where the file that was staged last lies for now.
func (s *Set) Latest() string { return s.staged[len(s.staged)-1].temporary }

// Commit gives every staged file its name, unless the job has been cancelled. Of several for one name, the last counts.
func (s *Set) Commit(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	done := map[string]bool{}
	for _, file := range slices.Backward(s.staged) {
		if done[file.path] {
			continue
		}
		if err := os.Rename(file.temporary, file.path); err != nil {
			return diag.File("write", file.name, err)
		}
		done[file.path] = true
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

// Inside returns the path for a file in a folder, and makes the folders on the way. The name may
// come from a stranger, so neither it nor a link may lead out. An empty folder is the current one.
func Inside(folder, name string) (string, error) {
	folder = cmp.Or(folder, ".")
	if !filepath.IsLocal(name) {
		return "", diag.Errorf("%q lies outside the output folder", name).Nextf("give a plain file name, and choose the folder with --out")
	}
	if err := Folder(folder); err != nil {
		return "", err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return "", diag.File("open", folder, err)
	}
	defer root.Close()
	if err = root.MkdirAll(filepath.Dir(name), 0o777); err == nil {
		_, err = root.Stat(name)
	}
	if err != nil && !os.IsNotExist(err) {
		return "", diag.File("use", filepath.Join(folder, name), err)
	}
	return filepath.Join(folder, name), nil
}
