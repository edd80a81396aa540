// Package files is the step that replaces files of a disc, or adds new ones, with files of the pack.
package files

import (
	"encoding/hex"
	"errors"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/mod/pack"
	"romgraft/internal/mod/plan"
)

// Kind reads files = { "DATA/A.BIN" = "a.bin" }. A value may also be { from = "a.bin", sha1 = "..." }, with the digest of
// the file that it replaces, or a list of them.
func Kind() pack.StepKind {
	return pack.StepKind{Key: "files", Read: func(setting pack.Setting) pack.Step {
		var s step
		for path, value := range setting.Entries() {
			s = append(s, readFile(path, value))
		}
		if len(s) == 0 && setting.IsTable() {
			setting.Errorf("files names no file").Nextf(`write files = { "DATA/A.BIN" = "a.bin" }`)
		}
		return s
	}}
}

// file is one line of the table.
type file struct {
	path string // on the disc
	from pack.File
	sha1 []string
}

func readFile(path string, value pack.Setting) file {
	f := file{path: path}
	if slices.Contains(strings.Split(strings.ReplaceAll(path, `\`, "/"), "/"), "..") || strings.TrimRight(path, `/\`) != path || path == "" {
		value.Errorf("%q is not the path of a file on a disc", path).Commandf("write it as `romgraft disc ls` does, from the root of the disc").
			Pagef("write it from the root of the disc")
	}
	if !value.IsTable() {
		f.from = readName(value)
		return f
	}
	for key, field := range value.Entries() {
		switch key {
		case "from":
			f.from = readName(field)
		case "sha1":
			f.sha1 = readDigests(field)
		default: // TOML takes a key with a dot in it for a table.
			field.Errorf("%s is not a setting of the file %s", key, path).Nextf(`if it is part of the path, put that in quotes: "%s.%s"`, path, key).
				Nextf("or use from and sha1")
			return f
		}
	}
	if f.from.Source == nil {
		value.Errorf("%s has no new contents", path).Nextf(`add from = "FILE"`)
	}
	return f
}

func readName(value pack.Setting) pack.File {
	name, ok := value.File()
	if !ok && value.IsText() {
		value.Errorf("the name of the new file is empty").Nextf("name a file of the pack, which may have no bytes")
	}
	return name
}

func readDigests(value pack.Setting) (digests []string) {
	const sha1Size = 20
	for _, item := range value.Items() {
		digest, err := hex.DecodeString(item.Text())
		if item.IsText() && (err != nil || len(digest) != sha1Size) {
			item.Errorf("this is not a SHA-1").Nextf("give %d hex digits", 2*sha1Size)
		}
		digests = append(digests, hex.EncodeToString(digest))
	}
	return digests
}

type step []file

var _ plan.Step = step{}

func (s step) Files() (files []pack.File) {
	for _, f := range s {
		files = append(files, f.from)
	}
	return files
}

// Describe implements pack.Describer.
func (s step) Describe() string { return "replaces or adds " + notation.Count(len(s), "file") }

func (step) Load(*plan.Linker) (plan.Code, error) { return nil, nil }

func (s step) Write(e *plan.Editor) error {
	var problems diag.List
	for _, f := range s {
		source, content, err := f.from.Stream()
		if err == nil {
			e.Protect(source)
			err = e.ReplaceFile(plan.Replacement{File: f.path, Source: source, Content: content, Pos: f.from.Pos}, f.sha1)
		}
		if errors.Is(err, plan.ErrReported) {
			return err
		}
		problems.Add(diag.Place(err, f.from.Pos).Err())
	}
	return problems.Err()
}
