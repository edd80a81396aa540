// Package patchfile is the step that makes a mod of a patch file, such as somebody else's hack.
package patchfile

import (
	"context"
	"errors"
	"io"

	"romgraft/internal/base/diag"
	"romgraft/internal/format/dump/mdrom"
	"romgraft/internal/format/patch"
	"romgraft/internal/format/patch/fault"
	"romgraft/internal/format/patch/stream"
	"romgraft/internal/mod/pack"
	"romgraft/internal/mod/plan"
)

// mostChanged limits the sectors of a disc that a patch may change, since they are kept in memory.
const mostChanged = 256 << 20

// Kind reads patch = "hack.bps".
func Kind() pack.StepKind {
	return pack.StepKind{Key: "patch", Read: func(setting pack.Setting) pack.Step {
		file, ok := setting.File()
		if !ok && setting.IsText() {
			setting.Errorf("patch names no file").Nextf(`write patch = "hack.bps"`)
		}
		return step{file}
	}}
}

type step struct{ file pack.File }

var _ plan.BaseStep = step{}

func (s step) Files() []pack.File { return []pack.File{s.file} }

// Describe implements pack.Describer.
func (s step) Describe() string { return "applies " + s.file.Name }

func (step) Write(*plan.Editor) error { return nil }

func (step) Load(*plan.Linker) (plan.Code, error) { return nil, nil }

// ApplyTo implements plan.BaseStep.
func (s step) ApplyTo(ctx context.Context, clean *plan.Target, sources []*io.SectionReader) (plan.Applied, error) {
	path, file, err := s.file.Stream()
	if err != nil {
		return plan.Applied{}, err
	}
	applied, err := apply(ctx, path, file, clean, sources)
	return applied, diag.Place(err, diag.Pos{File: path}).Err()
}

func apply(ctx context.Context, path string, file *io.SectionReader, clean *plan.Target, sources []*io.SectionReader) (plan.Applied, error) {
	parsed, err := parse(ctx, path, file, clean)
	if err != nil {
		return plan.Applied{}, err
	}
	limit := int64(mostChanged)
	if clean.Image.ROM != nil {
		limit = mdrom.MaxSize
	}
	var refusal error
	for _, source := range sources {
		result := stream.NewOverlay(source, clean.Image.Platform.Rules().Filler, limit)
		warning, err := parsed.Apply(ctx, result, source)
		if _, isForAnother := errors.AsType[fault.Mismatch](err); isForAnother {
			refusal = err
			continue
		}
		if errors.Is(err, stream.ErrFull) {
			err = diag.Errorf("the patch changes, adds or moves more than %d MiB", limit>>20).
				Commandf("apply it with `romgraft patch apply`, and build the other mods on the result").
				Pagef("apply it under “Apply a patch”, and open the result for the other mods")
		}
		applied := plan.Applied{Path: path, Source: source, Result: result, IsVerified: parsed.ChecksResult, Warnings: parsed.Warnings}
		if warning != nil {
			applied.Warnings.Add(warning.At(diag.Pos{File: path}))
		}
		return applied, err
	}
	return plan.Applied{}, diag.From(refusal)[0].Nextf("if the patch is made for another hack, give its mod requires")
}

// parse reads a patch, and refuses it unless something shows that it is for this image.
func parse(ctx context.Context, path string, file *io.SectionReader, clean *plan.Target) (*patch.Patch, error) {
	parsed, err := patch.Parse(ctx, path, file)
	if err != nil {
		return nil, err
	}
	for _, format := range patch.Formats() {
		if format.Name == parsed.Format && format.CreateForMemory != nil {
			return nil, diag.Errorf("a %s changes a running game, not its image", format.Name).Nextf("name it with cheats in place of patch")
		}
	}
	if !parsed.Checked && !clean.Exact {
		return nil, diag.Errorf("this %s patch cannot check what it overwrites, and the image is not the known dump of %s", parsed.Format, clean.Release.Name).
			Nextf("start from a clean dump").Nextf("or, if the patch is made for this image, give the pack a release with its sha1")
	}
	return parsed, nil
}
