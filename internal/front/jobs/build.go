package jobs

import (
	"context"
	"slices"

	"romgraft"
	"romgraft/internal/base/diag"
	"romgraft/internal/front/report"
	"romgraft/internal/image/ps2"
	"romgraft/internal/mod/pack"
)

// BuildJob is `romgraft build`.
type BuildJob struct {
	Game
	pack.Request
	Output  string
	Patches []string
	DryRun  bool
	// Symbols and Listing are files for a debugger.
	Symbols, Listing string
}

// Build plans mods, and writes the image and patches.
func (a *App) Build(ctx context.Context, job BuildJob) (*report.Build, error) {
	outputs := romgraft.Outputs{Image: job.Output, Patches: job.Patches, Symbols: job.Symbols, Listing: job.Listing}
	if err := outputs.Validate(); err != nil {
		return nil, err
	}
	img, p, err := a.openWithPack(ctx, job.Game, true)
	if err != nil {
		return nil, err
	}
	defer img.Close()
	if img.Platform() == (ps2.Platform{}).String() && a.SpareMemory != nil {
		// A disc's build reads megabytes of programs and drops them again. They hold no pointers, so collecting them costs little.
		defer a.SpareMemory()()
	}
	if len(job.Mods) == 0 {
		job.Mods, err = a.onlyMod(img, p, job.Release)
		if err != nil {
			return nil, err
		}
	}
	plan, err := p.Plan(ctx, img, apiRequest(job.Game, job.Request))
	if err != nil {
		return nil, err
	}
	result := &report.Build{Plan: plan.Summary(), DryRun: job.DryRun}
	if job.DryRun {
		result.DefaultOutput = img.ModdedPath()
		return result, nil
	}
	if outputs.Image == "" && len(outputs.Patches) == 0 {
		outputs.Image = img.ModdedPath()
	}
	files, err := plan.Build(ctx, outputs)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		result.Add(file.Path, file.Size)
	}
	return result, nil
}

// onlyMod chooses for a user who has named no mod, if the pack leaves no choice. A wrong image is the first thing to report.
func (a *App) onlyMod(img *romgraft.Image, p *romgraft.Pack, release string) ([]string, error) {
	if _, err := p.Identify(img, release); err != nil {
		return nil, err
	}
	mods := p.Mods()
	if len(mods) != 1 {
		return nil, diag.Usage(diag.Errorf("no mod is named").Commandf("add --mod").Pagef("tick one under “Mods”").Suggest("", slices.Values(append(mods, p.Bundles()...))))
	}
	a.Tell(diag.Noticef("building %s, the pack's only mod", mods[0]))
	return mods, nil
}
