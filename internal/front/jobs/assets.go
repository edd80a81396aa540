package jobs

import (
	"context"
	"image/png"
	"io"

	"romgraft/internal/base/diag"
	"romgraft/internal/front/report"
	"romgraft/internal/image/filekind"
	"romgraft/internal/mod/asset/discover"
	"romgraft/internal/mod/cartridge"
	"romgraft/internal/mod/pack"
)

// AssetsJob is `romgraft assets`.
type AssetsJob struct {
	RunJob
	Sheet string
}

// FindAssets plays a ROM, and traces what it shows.
func (a *App) FindAssets(ctx context.Context, job AssetsJob) (*report.FoundAssets, error) {
	v, err := a.OpenView(ctx, job.Game)
	if err != nil {
		return nil, err
	}
	defer v.Close()
	rom, err := cartridge.Load(ctx, v, pack.Request{}, cartridge.Options{Console: job.Console, Seed: job.Seed, Output: a.Stderr, Notify: a.notifyOne})
	if err != nil {
		return nil, err
	}
	rom.Inputs = append(rom.Inputs, job.State)
	files := a.NewOutputs(append(rom.Inputs, job.Script)...)
	defer files.Discard()
	main, err := v.Space("")
	if err := diag.Join(err, filekind.CheckPictureName(job.Sheet), files.Check(filekind.Picture(), job.Sheet)); err != nil {
		return nil, err
	}
	search := discover.New(ctx, main, v.Platform.Rules())
	if err := rom.FindAssets(ctx, search, cartridge.Script{Path: job.Script, Out: job.Out}, job.State, job.Frames); err != nil {
		return nil, err
	}
	result := &report.FoundAssets{Release: "original", Written: report.Written{Outputs: []report.Output{}}} // `new` gives its release that name.
	if v.Target != nil {
		result.Release = v.Target.Release.Name
	}
	result.Result, err = search.Result()
	if err == nil && len(result.Assets) == 0 {
		a.Tell(diag.Noticef("nothing that was shown could be traced to the ROM").Commandf("play further, with --frames or --script").
			Pagef("play further, with more “Frames” or “From the position”"))
	}
	if err == nil {
		result.Reader = search.Reader(result.Result)
	}
	if err != nil || job.Sheet == "" {
		return result, err
	}
	sheet, err := search.Sheet(result.Result)
	if err == nil {
		err = files.Write(filekind.Picture(), job.Sheet, func(w io.Writer) error { return png.Encode(w, sheet) })
	}
	if err != nil {
		return nil, err
	}
	return result, Commit(ctx, files, &result.Written)
}
