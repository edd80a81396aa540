package patcher

import (
	"context"
	"io"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/outfile"
	"romgraft/internal/format/dump/archive"
	"romgraft/internal/format/patch"
	"romgraft/internal/format/patch/match"
	"romgraft/internal/image/filekind"
)

// CreateRequest names two files, and the patch to make from them. The extension of Output chooses the format.
type CreateRequest struct {
	Old, New, Output string
	Form             Form
}

// Create stages the patch that turns one file into another. The caller commits or discards it.
func (pt Patcher) Create(ctx context.Context, request CreateRequest) (*outfile.Set, error) {
	format, err := patch.FormatFor(request.Output)
	if err != nil {
		return nil, diag.Usage(err)
	}
	files := pt.NewOutputs(request.Old, request.New)
	problems := diag.From(files.Check(filekind.Patch(), request.Output))
	var sides [2]*io.SectionReader
	for i, path := range []string{request.Old, request.New} {
		in, err := pt.openInput(ctx, path, request.Form)
		if err == nil {
			defer in.close()
			files.Protect(in.files()...)
			sides[i], err = pt.bytesToCompare(in)
		}
		problems.Add(err)
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}
	err = files.Write(filekind.Patch(), request.Output, func(w io.Writer) error {
		step, done := pt.Progress("comparing", sides[1].Size())
		defer done()
		return patch.Create(ctx, w, format, match.Pair{Source: sides[0], Target: sides[1], Progress: step})
	})
	if err != nil {
		files.Discard()
		return nil, err
	}
	return files, nil
}

// bytesToCompare returns the form of an input that a patch is made from. It tells the user if that is not the file's own bytes.
func (pt Patcher) bytesToCompare(in *input) (*io.SectionReader, error) {
	if in.unreadable != nil && archive.FormatOf(in.stored.Inner) != "" {
		return nil, in.unreadable
	}
	chosen, place := in.candidates[0], diag.Pos{File: in.path}
	if chosen.name != "" {
		pt.Notify(diag.Noticef("using %s", chosen.name).At(place).Commandf("to compare the file's own bytes, add --form stored"))
	}
	if in.form == AutoForm && in.isNonPlainROM() {
		pt.Notify(diag.Noticef("comparing this %v as it is", in.dump.ROMForm).At(place).Commandf("for a patch that others can use on the plain ROM, add --form plain"))
	}
	return chosen.open(), nil
}
