package romgraft

import (
	"context"

	"romgraft/internal/base/diag"
	"romgraft/internal/mod/summary"
	"romgraft/internal/verify/prove"
	"romgraft/internal/verify/suite"
)

// ProveOptions says which proofs to run, and on which builds.
type ProveOptions struct {
	Comparison
	// Proofs are names of the pack's proofs, or paths of .lua files. With none, every proof that applies to the build is run.
	Proofs []string
	// Mutate also breaks each instruction of the mods in turn. The outcome's Mutation lists the changes that no proof
	// notices, and any such change fails it.
	Mutate bool
	// RequireProved makes a proof that is only tested fail the outcome.
	RequireProved bool
	// Effort limits the solver's work on each proof to about so many seconds. 0 stands for 20.
	Effort float64
}

// Proofs is what some proofs found.
type Proofs struct {
	Subject
	ProofOutcome
}

// ProofOutcome holds a [ProofResult] for each proof, in Proofs, and what the proofs leave unchecked, in Coverage.
// Its method Passed reports whether every case held, and all new code that needs a proof was reached.
type ProofOutcome = suite.Outcome

// ProofResult is one proof's Name, its Verdict (proved, tested or failed) with what that Assumes, its counts of Cases, Changed and Failed, and its first Failure.
type ProofResult = prove.Result

func checkEffort(seconds float64) error {
	if seconds >= 0 && seconds <= prove.MaxEffort {
		return nil
	}
	return diag.Usage(diag.Errorf("the effort cannot be %v", seconds).Nextf("give a number of seconds, up to %d", prove.MaxEffort))
}

// Prove compares the old and the new code over every input that each proof admits.
//
// A proof that fails is a result and not an error, so callers must ask Passed. The error is about proofs that could
// not be run. Once the image has been identified, the results of the other proofs are returned along with it.
func (p *Pack) Prove(ctx context.Context, img *Image, options ProveOptions) (*Proofs, error) {
	if err := checkEffort(options.Effort); err != nil {
		return nil, err
	}
	c, err := p.comparison(img, options.Comparison)
	if err != nil {
		return nil, err
	}
	proofs := suite.New(c)
	proofs.Effort = options.Effort
	run := proofs.Run
	if options.Mutate {
		run = proofs.RunAndMutate
	}
	outcome, err := run(ctx, options.Proofs)
	if options.RequireProved {
		outcome.Required = prove.Proved
	}
	return &Proofs{summary.SubjectOf(c.Target), outcome}, err
}
