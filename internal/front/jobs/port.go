package jobs

import (
	"context"

	"romgraft"
	"romgraft/internal/base/diag"
	"romgraft/internal/front/report"
	"romgraft/internal/mod/pack"
)

// PortJob is what `port` is asked. Without Places, it ports the pack's release.
type PortJob struct {
	Game
	New    string
	Places []string
	File   string
	Name   string
}

// Port finds places, or a whole release, again in another image.
func (a *App) Port(ctx context.Context, job PortJob) (report.Report, error) {
	old, p, err := a.openWithPack(ctx, job.Game, len(job.Places) == 0 || job.needsPack(pack.Request{}))
	if isNoPack(err) && len(job.Places) == 0 {
		return nil, diag.From(err)[0].Nextf("or give the addresses to find after the two images")
	} else if err != nil {
		return nil, err
	}
	defer old.Close()
	other, err := romgraft.Open(ctx, job.New, romgraft.Options{Games: a.Games, Progress: a.Progress})
	if err != nil {
		return nil, err
	}
	defer other.Close()
	if len(job.Places) > 0 {
		places, err := old.Port(ctx, other, romgraft.PortOptions{Places: job.Places, Pack: p, Release: job.Release, File: job.File})
		return &report.PortedPlaces{Places: places}, err
	}
	release, err := p.Port(ctx, old, other, romgraft.PortReleaseOptions{From: job.Release, Name: job.Name})
	if err != nil {
		return nil, err
	}
	notice := diag.Noticef("%s", report.PortSummary(release))
	if _, isBundled := a.packLoader().Bundled[p.Name()]; isBundled && (job.Pack == p.Name() || job.Pack == "" && !hasLocalPack()) {
		notice.Commandf("save the table as pack.toml in a new folder, below the lines format = 1 and extends = %q, and give that folder as --pack", p.Name())
	} else {
		notice.Nextf("add the table to the end of the pack's pack.toml")
	}
	a.Tell(notice.Commandf("then run `romgraft check` on the new image, which proves the mods and watches the RAM"))
	return &report.PortedRelease{Release: release}, nil
}
