package patcher

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/outfile"
	"romgraft/internal/format/dump/compressed"
	"romgraft/internal/format/dump/mdrom"
	"romgraft/internal/format/patch/fault"
	"romgraft/internal/format/patch/stream"
	"romgraft/internal/image"
	"romgraft/internal/image/dump"
	"romgraft/internal/image/filekind"
)

// ApplyRequest names an image, the patches to apply to it in order, and the output, which may be left to DefaultOutput.
type ApplyRequest struct {
	Image, Output string
	Patches       []string
	Form          Form
	// Merge applies every patch to the unpatched image, and combines their changes.
	Merge       bool
	FixChecksum bool
}

// chain holds the state of one Apply, as the patches are applied one after the other.
type chain struct {
	Patcher
	ApplyRequest
	ctx     context.Context
	in      *input
	base    *io.SectionReader // the unpatched image, in the form that the first patch fits
	current *draft            // the result of the patches so far
	touched []stream.Spans    // the bytes that each patch so far has changed, if there are several patches
	result  Result
}

// Apply applies patches to an image, and stages the result. The caller commits or discards it.
func (pt Patcher) Apply(ctx context.Context, request ApplyRequest) (Result, *outfile.Set, error) {
	c := &chain{Patcher: pt, ApplyRequest: request, ctx: ctx}
	patches, err := c.open()
	defer c.close(patches)
	if c.in != nil {
		if c.Output == "" {
			c.Output = c.defaultOutput(patches)
		}
		err = diag.Join(err, c.checkOutput())
	}
	if err != nil {
		return Result{}, nil, err
	}
	if err := c.applyAll(patches); err != nil {
		c.current.discard()
		return Result{}, nil, err
	}
	c.current.Close()
	return c.result, c.current.files, nil
}

// open opens the patches and the image, and reports all that fail. The caller defers close, even then.
func (c *chain) open() (patches []patchFile, err error) {
	var problems diag.List
	for _, path := range c.Patches {
		p, err := c.openPatch(c.ctx, path)
		problems.Add(err)
		if err == nil {
			patches = append(patches, p)
		}
	}
	c.in, err = c.openInput(c.ctx, c.Image, c.Form)
	return patches, diag.Join(problems.Err(), err)
}

func (c *chain) close(patches []patchFile) {
	for _, p := range patches {
		p.Close()
	}
	if c.in != nil {
		c.in.close()
	}
}

func (c *chain) applyAll(patches []patchFile) error {
	for _, p := range patches {
		if err := c.apply(p); err != nil {
			return err
		}
	}
	if err := c.settleChecksum(); err != nil {
		return err
	}
	if crc := executableCRC(c.current.Inner); crc != "" && crc != executableCRC(c.base) {
		c.result.PCSX2 = crc
	}
	if format := compressed.WriterFor(c.Output); format != nil && compressed.FormatOf(c.current.Inner) == nil && c.isDisc(c.current.Inner) {
		return c.compress(format)
	}
	if err := c.checkResultName(); err != nil {
		return err
	}
	return c.stageCueSheet()
}

func (c *chain) isDisc(file *io.SectionReader) bool {
	return filekind.ContentOf(file, c.Saves) == filekind.DiscContent
}

// compress turns the result, which patches can only make as a plain image, into the format that the output's name asks for.
func (c *chain) compress(format *compressed.Format) error {
	made, err := c.stage(func(file *os.File) error {
		return image.Compress(c.ctx, file, format, c.current.Inner, c.in.sheet(), c.Progress)
	})
	if err == nil {
		c.keep(made)
	}
	return err
}

// stageCueSheet gives a patched track a cue sheet, if the image was given as a sheet, or as an archive or a CHD with one.
// Without it, the result would not load, or would have no audio tracks.
func (c *chain) stageCueSheet() error {
	d, sheet := c.in.dump, c.in.sheet()
	switch {
	case sheet == nil:
		return nil
	case sheet.Held != nil && c.base != d.Plain:
		return nil
	case sheet.Held == nil && (c.base != d.Inner || d.Archive == "" && filepath.Base(c.Image) == d.Name):
		return nil
	}
	return image.StageSheet(c.ctx, c.current.files, c.Output, d, c.Notify)
}

// checkOutput refuses a bad output before any work is done. The result is a plain image or a compressed disc, even if the input
// came out of an archive or a cue sheet, so it may not have the extension of one.
func (c *chain) checkOutput() error {
	extension := strings.ToLower(filepath.Ext(c.Output))
	if compressed.WriterFor(c.Output) != nil && c.isDisc(c.in.candidates[0].open()) {
		if err := image.CheckCompression(c.Output, c.in.sheet()); err != nil {
			return err
		}
	} else if c.in.isWrapped() && dump.IsWrapperExtension(extension) {
		return diag.Errorf("the result is a plain image, and not a %s file", extension).At(diag.Pos{File: c.Output}).
			Commandf("end its name in .bin or .iso; or, if the patch is for this very file, add --form stored").
			Pagef("end its name in .bin or .iso; or, if the patch is for this very file, set “The patch is for” to “This very file”")
	}
	return c.outputs().Check(c.outputKind(), c.Output)
}

// checkResultName lets a file of a form that romgraft does not know, such as a JPEG, keep its extension.
func (c *chain) checkResultName() error {
	if c.result.Form == "" && strings.EqualFold(filepath.Ext(c.Output), filepath.Ext(c.Image)) {
		return nil
	}
	return filekind.CheckResultName(c.Output, c.current.Inner, c.Saves)
}

// applyTo applies one patch to one source.
func (c *chain) applyTo(p patchFile, source *io.SectionReader) (*draft, error) {
	return c.newDraft(max(source.Size(), p.ResultSize), func(file stream.File) error {
		warning, err := p.Apply(c.ctx, file, source)
		if m, ok := errors.AsType[*diag.Message](err); ok && m.Pos.File != c.Image {
			m.Pos.File = p.path
		} else if err == nil && warning != nil {
			c.Notify(warning.At(diag.Pos{File: p.path}))
		}
		return err
	})
}

// apply applies the next patch, reviews what it did, and makes that the current result.
func (c *chain) apply(p patchFile) (err error) {
	var made *draft
	source := c.base
	switch {
	case c.base == nil:
		made, err = c.applyFirst(p)
		source = c.base
	case c.Merge:
		made, err = c.applyTo(p, source)
	default:
		source = c.current.Inner
		made, err = c.applyTo(p, source)
		if mismatch, ok := errors.AsType[fault.Mismatch](err); ok && !mismatch.Patched {
			mismatch.Notef("that is the result of %s", c.result.Patches[len(c.result.Patches)-1].Path).
				Commandf("or, if the patches were each made for the clean dump, add --merge")
		}
	}
	if err != nil {
		return err
	}
	applied := AppliedPatch{Path: p.path, Format: p.Format, Checked: p.Checked}
	err = c.review(p, &applied, source, made.Inner)
	if err == nil && c.Merge && c.current != nil {
		alone := made
		defer alone.discard()
		made, err = c.merge(alone.Inner)
	}
	if err != nil {
		made.discard()
		return err
	}
	c.keep(made)
	c.result.Patches = append(c.result.Patches, applied)
	return nil
}

// applyFirst applies the first patch. It tries each form of the image until the patch accepts one, which becomes the base.
func (c *chain) applyFirst(p patchFile) (*draft, error) {
	forms, refusal := c.in.candidates, c.in.unreadable
	if !p.Checked && refusal != nil {
		return nil, refusal
	}
	if !p.Checked {
		forms = []candidate{c.guessForm(p)}
	}
	for _, form := range forms {
		source := form.open()
		made, err := c.applyTo(p, source)
		mismatch, wrong := errors.AsType[fault.Mismatch](err)
		switch {
		case err == nil && form.name != "":
			c.Notify(diag.Noticef("using %s, and writing the result in that form", form.name).At(diag.Pos{File: c.Image}).
				Commandf("to patch the file's own bytes, add --form stored").Pagef("to patch the file's own bytes, set “The patch is for” to “This very file”"))
			fallthrough
		case !wrong || mismatch.Patched:
			c.base, c.result.Form = source, form.name
			return made, err
		case refusal == nil:
			refusal = err
			if form.name != "" {
				mismatch.Notef("that is %s", form.name)
			}
		}
	}
	return nil, refusal
}

// guessForm chooses the form for a patch that cannot check its source. Nearly all such patches are for the plain ROM.
// That guess is used only if a trial confirms it: on the plain ROM, the patch must write a new checksum that is right.
func (c *chain) guessForm(p patchFile) candidate {
	if c.Form != AutoForm || !c.in.isNonPlainROM() {
		return c.in.candidates[0]
	}
	plain, trial := c.in.rom(mdrom.Form{}), stream.Memory{Limit: mdrom.MaxSize}
	_, err := p.Apply(c.ctx, &trial, plain.open())
	if err == nil && hasRightChecksum(trial.Data) && mdrom.ReadHeader(trial.Data).Checksum != mdrom.ReadHeader(c.in.dump.ROM).Checksum {
		return plain
	}
	c.Notify(diag.Warnf("this %v is patched as it is, since %s does not say which form it is for", c.in.dump.ROMForm, p.path).At(diag.Pos{File: c.Image}).
		Commandf("most patches are for the plain ROM: if the result does not work, add --form plain").
		Pagef("most patches are for the plain ROM: if the result does not work, set “The patch is for” to “The plain ROM”"))
	return c.in.candidates[0]
}
