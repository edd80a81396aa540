package emu

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/infile"
	"romgraft/internal/format/savestate"
)

// State is a console between two frames. Only the emulator that saved it can load it.
type State interface {
	// Encode returns the state as a file.
	Encode() ([]byte, error)
}

// StateFile is a State that has not been decoded.
type StateFile struct {
	Path string
	Data []byte
}

// Encode implements State.
func (f StateFile) Encode() ([]byte, error) { return f.Data, nil }

// Decode returns a state as the type S of one emulator.
func Decode[S State](state State, decode func([]byte) (S, error)) (S, error) {
	if decoded, ok := state.(S); ok {
		return decoded, nil
	}
	file, _ := state.(StateFile) // A job uses one emulator, so a state that is not decoded is a file.
	decoded, err := decode(file.Data)
	return decoded, diag.Place(err, diag.Pos{File: file.Path}).Err()
}

// Name returns the file's name without its folder and without ".state".
func (f StateFile) Name() string { return strings.TrimSuffix(filepath.Base(f.Path), StateExtension) }

// ReadState reads a state file.
func ReadState(path string) (StateFile, error) {
	data, err := infile.Read(path)
	if err != nil {
		return StateFile{}, diag.File("read", path, err)
	}
	return StateFile{path, data}, nil
}

// LoadState puts a console into the state in a file. It does nothing if path is empty.
func LoadState(console Console, path string) error {
	if path == "" {
		return nil
	}
	state, err := ReadState(path)
	if err != nil {
		return err
	}
	return console.Load(state)
}

// StateExtension ends the names that romgraft gives to state files.
const StateExtension = ".state"

// StatePaths lists the states in a folder, and skips its other files. A file that is named like a state counts as one even if it is
// damaged or cannot be read, so that it is not passed over in silence.
func StatePaths(dir string) (paths []string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, diag.File("read", dir, err)
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		// macOS puts a file ._NAME beside each file that it copies to a stick or into a zip.
		if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() || strings.HasPrefix(entry.Name(), "._") {
			continue
		}
		if filepath.Ext(path) == StateExtension || mayBeState(path) {
			paths = append(paths, path)
		}
	}
	return paths, nil
}

func mayBeState(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return errors.Is(err, fs.ErrPermission)
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, int64(len(savestate.BuiltinMagic)+len(savestate.MAMEMagic))))
	return savestate.Is(start)
}

// FindStates is StatePaths for a folder that has to hold a state.
func FindStates(dir string) ([]string, error) {
	paths, err := StatePaths(dir)
	if err == nil && paths == nil {
		err = diag.Errorf("the folder %s holds no states", dir).Commandf("save some with savestate.save in `romgraft run --script F --out %s`", dir).
			Pagef("press “Keep this position” under “Play”, or choose another folder")
	}
	return paths, err
}

// ReadStates reads all the states in a folder, which has to hold one.
func ReadStates(dir string) (states []StateFile, err error) {
	paths, err := FindStates(dir)
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		state, err := ReadState(path)
		if err != nil {
			return nil, err
		}
		states = append(states, state)
	}
	return states, nil
}
