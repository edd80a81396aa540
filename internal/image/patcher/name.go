package patcher

import (
	"context"
	"path/filepath"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/format/dump/mdrom"
	"romgraft/internal/format/patch/stream"
	"romgraft/internal/image"
	"romgraft/internal/image/filekind"
)

// DefaultOutput returns the path that Apply writes to if the request names none.
func (pt Patcher) DefaultOutput(ctx context.Context, request ApplyRequest) (string, error) {
	c := &chain{Patcher: pt, ApplyRequest: request, ctx: ctx}
	patches, err := c.open()
	defer c.close(patches)
	if err != nil {
		return "", err
	}
	return c.defaultOutput(patches), nil
}

// defaultOutput returns a path beside the image, with an extension that suits the form that the result will have.
func (c *chain) defaultOutput(patches []patchFile) string {
	extension := filepath.Ext(c.Image)
	content := filekind.ContentOf(c.in.candidates[0].open(), c.Saves)
	isGame := content == filekind.ROMContent || content == filekind.DiscContent || content == filekind.ProgramContent
	if d := c.in.dump; d != nil && (isGame || d.IsWrapped()) {
		extension = image.PlainExtension(c.Image, d)
		switch {
		case d.ROM != nil && d.ROMForm.Order == mdrom.SMD && len(patches) > 0 && c.keepsForm(patches[0]):
			extension = ".smd"
		case filekind.CheckResultName(extension, c.in.candidates[0].open(), c.Saves) == nil && !strings.EqualFold(extension, ".smd"):
		case content == filekind.DiscContent:
			extension = ".iso"
		case content == filekind.ProgramContent:
			extension = ".elf"
		default:
			extension = ".bin"
		}
	}
	return filekind.WithExtension(c.Image, "-patched"+extension)
}

// keepsForm reports whether a patch will be applied to a ROM in the form that it has.
func (c *chain) keepsForm(p patchFile) bool {
	quiet := *c
	quiet.Notify = func(...*diag.Message) {}
	source := c.in.candidates[0]
	if !p.Checked {
		source = quiet.guessForm(p)
	}
	trial := stream.Memory{Limit: mdrom.MaxSize + mdrom.CopierHeader}
	_, err := p.Apply(c.ctx, &trial, source.open())
	form, _ := mdrom.FormOf(trial.Data)
	return err == nil && form.Order == c.in.dump.ROMForm.Order
}
