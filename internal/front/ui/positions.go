package ui

import (
	"bytes"
	"context"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"romgraft/internal/base/diag"
	"romgraft/internal/emu"
	"romgraft/internal/emu/megadrive"
	"romgraft/internal/emu/position"
)

// positionRequest names a folder of positions, or a file in it.
type positionRequest struct {
	Folder string `json:"folder"`
	File   string `json:"file"`
	Name   string `json:"name"` // a new one
	Dump   string `json:"dump"` // the SHA-1 of the open game
}

func (r positionRequest) folder() position.Folder { return position.Folder(Absolute(r.Folder)) }

// positionList is a folder's positions, the latest first.
type positionList struct {
	Positions []positionCard `json:"positions"`
	Removed   []positionFile `json:"removed"`
}

type positionFile struct {
	File string `json:"file"`
	Name string `json:"name"`
}

func fileOf(path string) positionFile {
	return positionFile{filepath.Base(path), emu.StateFile{Path: path}.Name()}
}

type positionCard struct {
	positionFile
	Path string    `json:"path"`
	Kept time.Time `json:"kept"`
	// Problem says why nothing can start from it. Crash says how the game had crashed, if it had.
	Problem string `json:"problem,omitempty"`
	Crash   string `json:"crash,omitempty"`
	// ReachedOn names a build other than the dump that was played up to it. IsRecorded is set if all the builds are known.
	ReachedOn  string `json:"reached_on,omitempty"`
	IsRecorded bool   `json:"recorded"`
}

// positionShelf lists positions. It remembers what it has read, since the list is asked for after every change.
type positionShelf struct {
	mutex sync.Mutex
	read  map[fileVersion]positionFacts
}

type fileVersion struct {
	path          string
	size, changed int64
}

type positionFacts struct {
	history        megadrive.History
	problem, crash string
}

func (s *positionShelf) list(ctx context.Context, r positionRequest) (positionList, error) {
	list := positionList{Positions: []positionCard{}, Removed: []positionFile{}}
	if r.folder() == "" {
		return list, nil
	}
	paths, err := r.folder().Paths()
	if err != nil {
		return list, err
	}
	for _, path := range paths {
		if ctx.Err() != nil {
			return list, ctx.Err()
		}
		list.Positions = append(list.Positions, s.card(path, r.Dump))
	}
	slices.Reverse(list.Positions) // Those of the same moment are numbered.
	slices.SortStableFunc(list.Positions, func(a, b positionCard) int { return b.Kept.Compare(a.Kept) })
	removed, _ := r.folder().Removed().Paths() // If it cannot be read, removing fails and says why.
	for _, path := range removed {
		list.Removed = append(list.Removed, fileOf(path))
	}
	return list, nil
}

func (s *positionShelf) card(path, dump string) positionCard {
	card, version := positionCard{positionFile: fileOf(path), Path: path}, fileVersion{path: path}
	if info, err := os.Stat(path); err == nil {
		card.Kept, version.size, version.changed = info.ModTime(), info.Size(), info.ModTime().UnixNano()
	}
	facts := s.facts(version)
	card.Problem, card.Crash, card.IsRecorded = facts.problem, facts.crash, facts.history.IsComplete()
	if other, found := facts.history.Other(dump); found {
		card.ReachedOn = other.String()
	}
	return card
}

func (s *positionShelf) facts(file fileVersion) positionFacts {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if facts, known := s.read[file]; known {
		return facts
	}
	p, err := position.Read(file.path)
	if err != nil { // This is not remembered, since a file can become readable without changing.
		return positionFacts{problem: diag.From(err)[0].Text}
	}
	if s.read == nil {
		s.read = map[fileVersion]positionFacts{}
	}
	s.read[file] = positionFacts{history: p.History, crash: p.Crash}
	return s.read[file]
}

// positionPicture answers with a PNG file.
func positionPicture(_ context.Context, r positionRequest) ([]byte, error) {
	path, err := r.folder().Path(r.File)
	if err != nil {
		return nil, err
	}
	p, err := position.Read(path)
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, p.Picture())
	return file.Bytes(), err
}

// These three answer with the position's new file.

func renamePosition(_ context.Context, r positionRequest) (string, error) {
	return r.folder().Rename(r.File, r.Name)
}

func removePosition(_ context.Context, r positionRequest) (string, error) {
	return r.folder().Remove(r.File)
}

func restorePosition(_ context.Context, r positionRequest) (string, error) {
	return r.folder().Restore(r.File)
}
