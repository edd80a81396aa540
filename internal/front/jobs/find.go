package jobs

import (
	"context"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/emu/ramsearch"
	"romgraft/internal/front/report"
	"romgraft/internal/mod/cartridge"
)

// FindJob is `romgraft find`.
type FindJob struct {
	RunJob
	States      string // a folder, in place of those that the script keeps
	As          string
	Equal, Went []string
	Writes      []string // addresses to list, whatever they hold
}

// Find searches work RAM over a series of states, and then plays again to see which instructions write what it found.
func (a *App) Find(ctx context.Context, job FindJob) (*report.Found, error) {
	query, err := ramsearch.Parse(job.Equal, job.Went)
	switch {
	case err != nil:
		return nil, diag.Usage(err)
	case query.Empty() && job.Writes == nil:
		return nil, diag.Usage(diag.Errorf("there is nothing to look for").Commandf("add --equal, --went or --writes"))
	case job.Script == "" && job.States == "":
		return nil, diag.Usage(diag.Errorf("there are no states to search").Commandf("add --script, or --states"))
	}
	valueType, err := notation.ParseValueType(job.As)
	if err != nil {
		return nil, err
	}
	img, err := a.OpenImage(ctx, job.Image)
	if err != nil {
		return nil, err
	}
	defer img.Close()
	v, err := a.viewOf(img, job.Game, job.Request)
	if err != nil {
		return nil, err
	}
	rom, err := cartridge.Load(ctx, v, job.Request, cartridge.Options{Console: job.Console, Seed: job.Seed, Output: a.Stderr, Notify: a.notifyOne})
	if err != nil {
		return nil, err
	}
	rom.Inputs = append(rom.Inputs, job.State)
	found, err := rom.Find(ctx, cartridge.Search{
		Type: valueType, Query: query, Writes: job.Writes,
		Script: cartridge.Script{Path: job.Script, Out: job.Out}, Start: job.State, States: job.States,
	})
	return (*report.Found)(found), err
}
