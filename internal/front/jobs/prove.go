package jobs

import (
	"context"

	"romgraft"
	"romgraft/internal/base/diag"
	"romgraft/internal/front/report"
	"romgraft/internal/mod/pack"
	"romgraft/internal/verify/prove"
)

// Comparison is the two sides of a proof or an experiment, as the command line has them.
type Comparison struct {
	Game
	pack.Request          // Mods, if there are any, replace those that the script names
	BaseMods     []string // on both sides
	Against      string   // an image that was built by other means
	Mutate       bool     // for proofs: also break each instruction of the mods in turn
	Require      string   // for proofs: the least verdict that passes
	Effort       float64  // for proofs: the solver's work on each, in seconds
	ProofReport  string   // for proofs: a file to write the report to
}

func (c Comparison) forAPI() romgraft.Comparison {
	return romgraft.Comparison{Request: apiRequest(c.Game, c.Request), BaseMods: c.BaseMods, Against: c.Against}
}

// Prove runs the named proofs, or else all of the pack's that apply to the build.
func (a *App) Prove(ctx context.Context, c Comparison, names []string) (*report.Proofs, error) {
	if c.Require != "" && c.Require != string(prove.Proved) && c.Require != string(prove.Tested) {
		return nil, diag.Usage(diag.Errorf("%q is no verdict that can be required", c.Require).Commandf("write --require proved, or --require tested"))
	}
	img, p, err := a.openWithPack(ctx, c.Game, true)
	if err != nil {
		return nil, err
	}
	defer img.Close()
	if err := a.CheckReportPath(c.ProofReport, c.Image, c.Against); err != nil {
		return nil, err
	}
	proofs, err := p.Prove(ctx, img, romgraft.ProveOptions{
		Comparison: c.forAPI(), Proofs: names, Mutate: c.Mutate, RequireProved: c.Require == string(prove.Proved), Effort: c.Effort,
	})
	if proofs == nil {
		return nil, err
	}
	result := &report.Proofs{Subject: proofs.Subject, Outcome: proofs.ProofOutcome}
	if err == nil && c.ProofReport != "" {
		_, err = a.SaveReport(ctx, result.Page(), c.ProofReport, c.Image, c.Against)
	}
	return result, err
}
