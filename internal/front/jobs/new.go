package jobs

import (
	"context"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/front/report"
	"romgraft/internal/mod/starter"
)

// New starts a pack for an image, with one mod that builds at once.
func (a *App) New(ctx context.Context, dir, imagePath string) (written report.Written, err error) {
	img, err := a.OpenImage(ctx, imagePath)
	if err != nil {
		return written, err
	}
	defer img.Close()
	files := a.NewOutputs()
	defer files.Discard()
	if err := starter.Stage(files, img, dir); err != nil {
		return written, err
	}
	err = Commit(ctx, files, &written)
	if err == nil {
		a.Tell(diag.Noticef("the pack is ready").Commandf("romgraft build %s --pack %s --mod hello --dry-run", notation.CommandLine(imagePath), notation.CommandLine(dir)))
	}
	return written, err
}
