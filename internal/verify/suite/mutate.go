package suite

import (
	"context"

	"romgraft/internal/base/diag"
	"romgraft/internal/verify/mutate"
)

// RunAndMutate is like Run. If the proofs pass, it then breaks each instruction of their mods in turn, and runs them again.
func (s *Suite) RunAndMutate(ctx context.Context, names []string) (Outcome, error) {
	if s.asked.Against != "" {
		return Outcome{}, diag.Usage(diag.Errorf("an image that was built by other means has no lines of source to break").Commandf("leave out --mutate or --against"))
	}
	s.keepsSubjects = true
	outcome, err := s.Run(ctx, names)
	if err != nil {
		return outcome, err
	}
	if len(outcome.Proofs) == 0 {
		return outcome, diag.Errorf("there is no proof that could notice a broken instruction").Nextf("add one as proofs/NAME.lua")
	}
	if !outcome.Passed() {
		s.asked.Notify(diag.Noticef("no instruction was broken, since the proofs do not pass as it is"))
		return outcome, nil
	}
	outcome.Mutation, err = mutate.Run(ctx, s.subjects, s.notRun, func(total int64) (func(int64), func()) { return s.asked.Progress("breaking the mods", total) })
	return outcome, err
}
