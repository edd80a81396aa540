// Package assets is the step that replaces a release's assets with a mod's files. Package asset reads both; this one finds room for
// the new bytes, and makes the game use them.
package assets

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/mod/asset"
	"romgraft/internal/mod/pack"
	"romgraft/internal/mod/plan"
)

// Kind reads assets = { NAME = "FILE" }.
func Kind() pack.StepKind {
	return pack.StepKind{Key: "assets", Read: func(setting pack.Setting) pack.Step {
		s := step{}
		for name, value := range setting.Entries() {
			if file, ok := value.File(); ok {
				s[name] = file
			}
		}
		return s
	}}
}

// step has a file for each asset, by the asset's name.
type step map[string]pack.File

var _ plan.DataStep = step{}

// FileOf returns the file with which a mod replaces an asset, if it does.
func FileOf(mod *pack.Mod, name string) (file pack.File, found bool) {
	for _, each := range mod.Steps {
		if s, ok := each.(step); ok {
			file, found = s[name]
		}
	}
	return file, found
}

func (s step) names() []string { return slices.Sorted(maps.Keys(s)) }

func (s step) Files() (files []pack.File) {
	for _, name := range s.names() {
		files = append(files, s[name])
	}
	return files
}

// Describe implements pack.Describer.
func (s step) Describe() string { return "replaces " + strings.Join(s.names(), ", ") }

func (step) Write(*plan.Editor) error { return nil }

func (step) Load(*plan.Linker) (plan.Code, error) { return nil, nil }

// build is what the mods of one build share.
type build struct {
	reader *asset.Reader
	owners map[string]string // the mod that has changed each asset
}

// Finish implements plan.Collector. There is nothing left to write by then.
func (*build) Finish(*plan.Editor) error { return nil }

func (s step) WriteData(e *plan.Editor) error {
	shared := plan.Shared(e, func() *build { return &build{e.Target().Assets(), map[string]string{}} })
	files, err := s.open(e, shared.reader)
	if err != nil {
		return err
	}
	changes, problems := shared.reader.Import(e.Context(), files)
	if err := problems.Err(); err != nil {
		return err
	}
	e.Notify(problems...)
	w := &writer{Editor: e, reader: shared.reader, operands: map[uint32][]operandMove{}}
	problems = nil
	for _, c := range changes {
		pos := cmp.Or(s[c.Old.Name].Pos, e.Mod.Pos)
		if other, taken := shared.owners[c.Old.Name]; taken {
			problems.Add(diag.Errorf("%s and %s both change the asset %s", other, e.Mod.Name, c.Old.Name).At(pos).
				Nextf("build without one of them, or put both changes in one file"))
			continue
		}
		shared.owners[c.Old.Name] = e.Mod.Name
		err := checkGuard(e, c.Old) // The tiles of a map may change without being named.
		if err == nil {
			err = w.write(c)
		}
		problems = append(problems, diag.Place(err, pos)...)
	}
	if problems.Err() == nil && changes != nil {
		w.checkBorrowers(shared.owners)
		problems = append(problems, diag.Place(w.addCode(s.Files()[0]), e.Mod.Pos)...)
	}
	return problems.Err()
}

// open checks the guards of the step's assets, and reads their files.
func (s step) open(e *plan.Editor, reader *asset.Reader) (map[string]asset.File, error) {
	files := map[string]asset.File{}
	var problems diag.List
	for _, name := range s.names() {
		stored, err := reader.Read(e.Context(), name)
		if err == nil {
			err = checkGuard(e, stored)
		}
		var file asset.File
		if err == nil {
			file.Path, file.Data, err = s[name].Read()
		}
		if err == nil && stored.Kind == pack.Bytes {
			err = checkPlainBytes(file, stored)
		}
		problems = append(problems, diag.Place(err, s[name].Pos)...)
		files[name] = file
	}
	return files, problems.Err()
}

// checkPlainBytes refuses a file that is named like those of the other kinds, since any bytes would be accepted.
func checkPlainBytes(file asset.File, stored *asset.Stored) error {
	if extension := strings.ToLower(path.Ext(file.Path)); (extension == ".png" || extension == ".csv") && len(file.Data) != len(stored.Data) {
		return diag.Errorf("%s is plain bytes, and would take %s as it is", stored.Name, file.Path).Nextf("give the asset its kind, or name the file .bin if that is meant")
	}
	return nil
}

// checkGuard refuses an asset that is not known to be what the pack's author saw.
func checkGuard(e *plan.Editor, s *asset.Stored) error {
	release := e.Target().Release.Name
	m := s.Check()
	if m == nil && s.SHA1 == "" && !e.Target().Exact {
		m = diag.Errorf("the asset %s has no guard", s.Name).At(s.Pos).Notef("this is not the known dump of %s, so the asset may have moved or changed", release)
	}
	if m == nil {
		return nil
	}
	guard := fmt.Sprintf("sha1 = %q", s.Digest())
	return m.Nextf("start from a clean dump").Commandf("or, if `romgraft extract` shows the right thing in this image, give the asset %s", guard).
		Pagef("or, if this image has the right thing there, give the asset %s", guard)
}
