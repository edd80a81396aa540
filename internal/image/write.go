package image

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/base/outfile"
	"romgraft/internal/format/dump/compressed"
	"romgraft/internal/format/dump/mdrom"
	"romgraft/internal/format/srm"
	"romgraft/internal/image/dump"
	"romgraft/internal/image/filekind"
)

const copyBuffer = 1 << 20

// namesAForm reports whether other programs would take a file with this extension for something other than a plain image.
func namesAForm(extension string) bool {
	return dump.IsWrapperExtension(extension) || strings.EqualFold(extension, ".smd")
}

// ModdedPath returns the default path of a modded image: beside the input, with an extension that suits a plain image.
func (i *Image) ModdedPath() string {
	return filekind.WithExtension(i.Path, "-modded"+plainExtension(i.Path, cmp.Or(i.Dump, &dump.Dump{}), i.ROM != nil))
}

// PlainExtension returns the extension that suits the dump at a path once it is out of any archive, cue sheet or compression.
func PlainExtension(path string, d *dump.Dump) string { return plainExtension(path, d, d.ROM != nil) }

func plainExtension(path string, d *dump.Dump, isROM bool) string {
	extension := filepath.Ext(path)
	if d.Archive != "" || d.Sheet != nil {
		extension = filepath.Ext(d.Name)
	}
	// A stranger may have chosen the name inside an archive, so only the usual extensions are taken from there.
	usual := slices.Contains([]string{".bin", ".md", ".gen", ".iso", ".img", ".mdf", ".elf"}, strings.ToLower(extension))
	if namesAForm(extension) || !usual && d.IsWrapped() {
		extension = ".bin"
		if !isROM && d.Track == nil {
			extension = ".iso"
		}
	}
	return extension
}

// destination says where a modded image is written, and in which form.
type destination struct {
	kind  outfile.Kind // which existing files it may replace
	path  string       // of the image, which is the .bin file if a cue sheet was named
	sheet string       // the path of its cue sheet, or "" if it has none

	smd        bool
	compressed *compressed.Format
}

// destination chooses the form that the extension of a path asks for, and refuses one that the image cannot have.
func (i *Image) destination(path string, saves srm.GameSaves) (destination, error) {
	plain, err := i.Reader()
	if err != nil {
		return destination{}, err
	}
	content := filekind.ContentOf(plain, nil)
	d, to := cmp.Or(i.Dump, &dump.Dump{}), destination{path: path, kind: filekind.For(content, saves)}
	extension, own := strings.ToLower(filepath.Ext(path)), filepath.Ext(i.ModdedPath())
	compression := compressed.WriterFor(path)
	switch {
	case extension == ".smd" && i.ROM != nil:
		to.smd = true
	case compression != nil && content == filekind.DiscContent:
		to.compressed = compression
		err = CheckCompression(path, d.Sheet)
	case extension == ".cue" && d.Sheet != nil:
		to.path = filekind.WithExtension(path, ".bin")
	case namesAForm(extension):
		return to, diag.Errorf("cannot write this %s as a %s file", i.Form(), extension).At(diag.Pos{File: path}).
			Nextf("name the output %s", filekind.WithExtension(path, own))
	case !strings.EqualFold(extension, own):
		err = filekind.CheckImageName(path, content, "for a patch, write --patch "+notation.CommandLine(path)+" in place of -o")
	}
	if d.Sheet != nil && to.compressed == nil {
		to.sheet = filekind.WithExtension(path, ".cue")
	}
	return to, err
}

// CheckOutput refuses, before any work is done, the paths that Output.Stage would refuse. An empty path is ignored.
// saves recognizes the games' battery saves, which no image may replace.
func (i *Image) CheckOutput(files *outfile.Set, path string, saves srm.GameSaves) error {
	if path == "" {
		return nil
	}
	to, err := i.destination(path, saves)
	if err != nil {
		return diag.Join(files.Check(filekind.Editable(), path), err) // The name may also be an input's, which matters more.
	}
	err = diag.Join(files.Check(to.kind, to.path), files.Check(filekind.CueSheet(to.path), to.sheet))
	if to.sheet != "" {
		err = diag.Join(err, files.Check(filekind.Editable(), heldTrackPaths(to.path, i.Dump.Sheet)...))
	}
	return err
}

// Stage adds the new image to a set of output files, in the form that the extension of path asks for, with its cue sheet if it has one.
func (o *Output) Stage(ctx context.Context, files *outfile.Set, path string, saves srm.GameSaves, progress dump.Progress, notify func(...*diag.Message)) error {
	to, err := o.Image.destination(path, saves)
	if err != nil {
		return err
	}
	err = files.WriteFile(to.kind, to.path, func(file *os.File) error { return o.write(ctx, file, to, progress) })
	if err != nil || to.sheet == "" {
		return err
	}
	return StageSheet(ctx, files, to.path, o.Image.Dump, notify)
}

// write writes the new image to an empty file, in the form that the destination has. The caller writes any cue sheet.
func (o *Output) write(ctx context.Context, file *os.File, to destination, progress dump.Progress) error {
	switch d := cmp.Or(o.Image.Dump, &dump.Dump{}); {
	case to.smd:
		_, err := file.Write(mdrom.Form{Order: mdrom.SMD, Header: true}.Encode(o.ROM))
		return err
	case to.compressed != nil:
		return Compress(ctx, file, to.compressed, o.Reader(), d.Sheet, progress)
	case o.ROM != nil:
		_, err := file.Write(o.ROM)
		return err
	case d.File() != nil && !o.Image.Tree.Root.Compressed():
		return o.cloneAndEdit(ctx, file, progress)
	}
	return o.stream(ctx, "copying", progress, func(r io.Reader, _ int64) error {
		// The wrapper hides the file's ReadFrom method, which would copy with a small buffer of its own.
		_, err := io.CopyBuffer(struct{ io.Writer }{file}, r, make([]byte, copyBuffer))
		return err
	})
}

// cloneAndEdit has the system copy what stays of the clean file, which some file systems do at once, and writes the rest itself.
func (o *Output) cloneAndEdit(ctx context.Context, file *os.File, progress dump.Progress) error {
	clean, size := o.Image.Dump.File(), o.Plain.Size()
	step, done := startProgress(progress, "copying", size)
	defer done()
	cloned := outfile.Clone(file, clean, size)
	buffer := make([]byte, copyBuffer)
	for _, run := range o.Plain.Runs() {
		var err error
		switch {
		case cloned && run.InPlace():
			step(run.Size)
		case run.Original:
			err = outfile.CopyRange(ctx, file, run.At, clean, run.From, run.Size, step)
		default:
			_, err = io.CopyBuffer(io.NewOffsetWriter(file, run.At), Watch(ctx, io.NewSectionReader(o.Plain, run.At, run.Size), step), buffer)
		}
		if err != nil {
			return err
		}
	}
	return file.Truncate(size) // A clone is too long if the image is a single file that shrinks.
}

// stream calls use with the bytes of the new image, and shows how far it has read.
func (o *Output) stream(ctx context.Context, label string, progress dump.Progress, use func(r io.Reader, size int64) error) error {
	r := o.Reader()
	step, done := startProgress(progress, label, r.Size())
	defer done()
	return use(Watch(ctx, r, step), r.Size())
}
