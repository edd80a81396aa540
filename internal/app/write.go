package app

import (
	"cmp"
	"context"
	"io"
	"os"

	"romgraft/internal/diag"
	"romgraft/internal/image"
	"romgraft/internal/plan"
)

// writeImage copies the image, in the way that lets the system clone it, and then makes the edits.
func (a *App) writeImage(ctx context.Context, out *os.File, p *plan.Plan) error {
	const chunk = 256 << 20
	if p.Image.Platform == image.MegaDrive {
		_, err := out.Write(p.ROM())
		return err
	}
	if _, err := p.Image.Reader(); err != nil {
		return err
	}
	in, err := os.Open(p.Image.Path)
	if err != nil {
		return diag.File("read", p.Image.Path, err)
	}
	defer in.Close()
	step, done := a.Progress("copying", p.Size)
	defer done()
	for left := p.Size; left > 0 && err == nil; left -= chunk {
		var copied int64
		copied, err = io.CopyN(out, in, min(left, chunk))
		step(copied)
		err = cmp.Or(err, ctx.Err())
	}
	for _, edit := range p.Edits {
		if err == nil {
			_, err = out.WriteAt(edit.New, edit.Offset)
		}
	}
	return err
}
