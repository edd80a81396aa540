package app

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"romgraft/internal/delta"
	"romgraft/internal/delta/pnach"
	"romgraft/internal/delta/vcdiff"
	"romgraft/internal/diag"
	"romgraft/internal/image"
	"romgraft/internal/notation"
	"romgraft/internal/outfile"
	"romgraft/internal/plan"
	"romgraft/internal/report"
)

// writePatch writes a plan as a patch.
func (a *App) writePatch(ctx context.Context, w io.Writer, p *plan.Plan, format delta.Format, path string) error {
	if format == delta.PNACH {
		return a.writePnach(w, p, path)
	}
	source, err := p.Image.Reader()
	if err != nil {
		return err
	}
	if format == delta.XDelta && p.Image.Platform == image.PS2 {
		return a.writeXDelta(ctx, w, p, source)
	}
	old, err := delta.ReadAll(source)
	if err != nil {
		return err
	}
	patch, err := delta.Create(format, old, p.Applied(old))
	if err == nil {
		_, err = w.Write(patch)
	}
	return err
}

func (a *App) writeXDelta(ctx context.Context, w io.Writer, p *plan.Plan, source *io.SectionReader) error {
	var edits []vcdiff.Edit
	for _, edit := range p.Edits {
		edits = append(edits, vcdiff.Edit{Offset: edit.Offset, New: edit.New})
	}
	step, done := a.Progress("checksums", p.Size)
	defer done()
	var shown int64
	return vcdiff.Write(ctx, w, source, p.Size, edits, func(now int64) {
		step(now - shown)
		shown = now
	})
}

// pnachName returns the name under which PCSX2 looks for an image's patches.
func pnachName(img *image.Image) (string, error) {
	main, err := img.Space("")
	if err != nil || main.Program == nil {
		return "", cmp.Or(err, error(diag.Errorf("a pnach is for PS2 games only").Nextf("write a .bps or .ips patch")))
	}
	boot, err := img.Tree.Boot()
	return pnach.Name(boot.Serial, main.Program.CRC()), err
}

func (a *App) writePnach(w io.Writer, p *plan.Plan, path string) error {
	name, err := pnachName(p.Image)
	if err != nil {
		return err
	}
	main, _ := p.Image.Space("")
	file := pnach.File{Title: cmp.Or(p.Release.About, p.Pack.Name)}
	var owners, problems, places []string
	for _, edit := range p.Edits {
		if edit.File != main.File {
			problems, places = append(problems, edit.Owners...), append(places, edit.File)
		}
		owners = append(owners, edit.Owners...)
		file.Patches = append(file.Patches, pnach.Patch{Comment: edit.Owner() + " " + edit.Site, Address: edit.Address, Bytes: edit.New})
	}
	if problems = slices.Compact(slices.Sorted(slices.Values(problems))); len(problems) > 0 {
		return diag.Errorf("a pnach changes only the executable, so it cannot carry %s", strings.Join(problems, ", ")).At(diag.Pos{File: path}).
			Notef("%s outside it, the first in %s", notation.Count(len(places), "edit"), places[0]).
			Nextf("write an .xdelta patch, or add --without %s", strings.Join(problems, ","))
	}
	if file.Comment = strings.Join(slices.Compact(slices.Sorted(slices.Values(owners))), ", "); filepath.Base(path) != name {
		a.notify(diag.Noticef("PCSX2 finds %s only under the name %s, and it is for the unmodded disc", path, name))
	}
	_, err = w.Write(file.Bytes())
	return err
}

// openFile opens any file, whatever it holds. The caller defers the returned function.
func openFile(path string) (*io.SectionReader, func(), error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, diag.File("read", path, err)
	}
	info, err := file.Stat()
	if err == nil && info.IsDir() {
		err = syscall.EISDIR
	}
	if err != nil {
		file.Close()
		return nil, nil, diag.File("read", path, err)
	}
	return io.NewSectionReader(file, 0, info.Size()), func() { file.Close() }, nil
}

func readLimited(path string) ([]byte, error) {
	file, release, err := openFile(path)
	if err != nil {
		return nil, err
	}
	defer release()
	data, err := delta.ReadAll(file)
	return data, diag.Place(err, diag.Pos{File: path}).Err()
}

// save writes one file, and reports it.
func save(ctx context.Context, path string, data []byte, inputs ...string) (report.Written, error) {
	return report.Written{Outputs: []report.Output{{Path: path, Size: int64(len(data))}}}, outfile.Save(ctx, path, data, inputs...)
}

// CreatePatch writes the patch that turns one file into another.
func (a *App) CreatePatch(ctx context.Context, oldPath, newPath, output string) (report.Written, error) {
	format, err := delta.FormatFor(output)
	if err != nil {
		return report.Written{}, UsageError{diag.From(err)[0]}
	}
	source, sourceErr := readLimited(oldPath)
	target, targetErr := readLimited(newPath)
	if err := append(diag.From(sourceErr), diag.From(targetErr)...).Err(); err != nil {
		return report.Written{}, err
	}
	patch, err := delta.Create(format, source, target)
	if err != nil {
		return report.Written{}, err
	}
	return save(ctx, output, patch, oldPath, newPath)
}

func readPatch(path string) (*delta.Patch, error) {
	data, err := readLimited(path)
	if err != nil {
		return nil, err
	}
	patch, err := delta.Parse(data)
	return patch, diag.Place(err, diag.Pos{File: path}).Err()
}

// ApplyPatches applies patches to a file, one after the other.
func (a *App) ApplyPatches(ctx context.Context, input string, patches []string, output string) (written report.Written, err error) {
	source, release, err := openFile(input)
	if err != nil {
		return written, err
	}
	defer release()
	files := outfile.NewSet(append(patches, input)...)
	defer files.Discard()
	for _, path := range patches {
		patch, err := readPatch(path)
		if err != nil {
			return written, err
		}
		// Each result but the last is only staged, and is the next one's source.
		err = files.WriteFile(output, func(file *os.File) error { return patch.Apply(ctx, file, source) })
		if err != nil {
			return written, diag.Place(err, diag.Pos{File: path})
		}
		if source, release, err = openFile(files.Latest()); err != nil {
			return written, err
		}
		defer release()
	}
	written.Add(output, source.Size())
	release()
	return written, files.Commit(ctx)
}

// PatchInfo reads what a patch says about itself.
func (a *App) PatchInfo(path string) (report.PatchInfo, error) {
	patch, err := readPatch(path)
	if err != nil {
		return report.PatchInfo{}, err
	}
	return report.PatchInfo(patch.Info), nil
}
