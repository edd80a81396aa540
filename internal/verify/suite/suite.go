// Package suite runs the proofs of a pack on an image. It chooses the proofs, plans both sides of each, and judges their coverage together.
package suite

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/image"
	"romgraft/internal/mod/pack"
	"romgraft/internal/mod/plan"
	"romgraft/internal/verify/compare"
	"romgraft/internal/verify/mutate"
	"romgraft/internal/verify/prove"
)

// Outcome is the results of some proofs, and what they leave unchecked when taken together.
type Outcome struct {
	Proofs []*prove.Result `json:"proofs"`
	prove.Coverage
	// Hooks says what the code of the mods that have no proof can change.
	Hooks []Hook `json:"hooks"`
	// Mutation is set if the mods were broken, to see whether the proofs notice.
	Mutation *mutate.Result `json:"mutation,omitempty"`
	// Required is the least verdict that passes, if more than tested was asked for.
	Required prove.Verdict `json:"required,omitempty"`
}

// Passed reports whether every proof has the verdict that is required, and all new code that needs a proof was reached.
func (o Outcome) Passed() bool {
	if o.Mutation != nil && len(o.Mutation.Unnoticed) > 0 {
		return false
	}
	return len(o.Unreached) == 0 && o.Count(prove.Failed) == 0 && (o.Required != prove.Proved || o.Count(prove.Tested) == 0 && len(o.Proofs) > 0)
}

// Count returns the number of proofs that have a verdict.
func (o Outcome) Count(verdict prove.Verdict) (n int) {
	for _, r := range o.Proofs {
		if r.Verdict == verdict {
			n++
		}
	}
	return n
}

// Suite runs a pack's proofs on one image, and keeps their results so that it can judge coverage across them.
type Suite struct {
	// Effort limits the solver's work on each proof; see prove.Sides.
	Effort float64

	asked compare.Comparison
	// base is the old side of the proofs that have no base_mods. It is nil until the first proof is loaded.
	base    *plan.Plan
	results []*prove.Result
	// notRun maps a mod to the pack's proofs of it that have not been run.
	notRun map[string][]string
	// subjects holds the builds of each proof that has run, if keepsSubjects is set.
	subjects      []mutate.Subject
	keepsSubjects bool
}

// New returns a suite that has run nothing yet.
func New(c compare.Comparison) *Suite {
	c.Shared = true // One list of settings serves all proofs, so it may name mods that a given proof lacks.
	return &Suite{asked: c, notRun: map[string][]string{}}
}

// Names returns the names of all the pack's proofs, in order.
func (s *Suite) Names() []string {
	return slices.Sorted(maps.Keys(s.asked.Target.Pack.Scripts("proofs")))
}

// Run runs the named proofs, or with no names every proof of the pack that applies to the build.
// The error is about proofs that could not be run; the outcome still holds the results of the others.
func (s *Suite) Run(ctx context.Context, names []string) (Outcome, error) {
	run, all := s.run, len(names) == 0
	if all {
		run, names = s.RunIfApplicable, s.Names()
	}
	var problems diag.List
	for _, name := range names {
		_, err := run(ctx, name)
		for _, m := range diag.From(err) {
			// One failed guard may stop several proofs, and is reported once.
			if !slices.ContainsFunc(problems, func(old *diag.Message) bool { return old.Error() == m.Error() }) {
				problems = append(problems, m)
			}
		}
	}
	wanted := s.ModsToProve()
	if !all {
		// A user who names some proofs need not be told about the mods that other proofs cover.
		s.noteRemainingProofs(ctx)
		wanted = slices.DeleteFunc(wanted, func(mod string) bool { return s.notRun[mod] != nil })
	}
	outcome := Outcome{Proofs: append([]*prove.Result{}, s.results...), Coverage: prove.Cover(s.results, wanted, s.notRun), Hooks: []Hook{}}
	if problems != nil || !all {
		return outcome, problems.Err()
	}
	var err error
	outcome.Hooks, err = s.describeHooks(ctx, slices.DeleteFunc(slices.Clone(outcome.Unproved), func(mod string) bool {
		hasFailed := slices.ContainsFunc(s.results, func(r *prove.Result) bool { return r.FailsOn(mod) })
		return hasFailed || s.notRun[mod] != nil || !slices.Contains(wanted, mod)
	}))
	if err == nil && s.results == nil && len(outcome.Hooks) == 0 {
		target := s.asked.Target
		m := diag.Errorf("the pack %s has no proof for these mods on %s", target.Pack.Name, target.Release.Name).Nextf("add one as proofs/NAME.lua")
		if len(wanted) > 0 {
			m.Notef("no proof covers %s", strings.Join(wanted, ", "))
		}
		err = m
	}
	return outcome, err
}

// RunOnBuild runs every proof whose new side is the very build that was asked for, and says nothing of the others.
// A proof that brings base mods of its own is about another build, unless this one has them too.
func (s *Suite) RunOnBuild(ctx context.Context) (Outcome, error) {
	t := s.asked.Target
	build, _ := t.Pack.Select(t.Release, t.Exact, s.asked.Request)
	for _, name := range s.Names() {
		proof, err := s.load(ctx, name)
		if err != nil {
			return Outcome{}, err
		}
		c := s.comparisonFor(proof)
		newSide, _ := t.Pack.Select(t.Release, t.Exact, c.ModdedRequest(proof.Mods))
		isSame := slices.EqualFunc(build, newSide, func(a, b pack.Chosen) bool { return a.Mod == b.Mod && maps.Equal(a.Values, b.Values) })
		if !isSame || proof.Skip != "" || whyNotInBuild(c, proof.allMods()) != "" {
			s.noteNotRun(proof)
			continue
		}
		result, err := s.runLoaded(ctx, proof)
		if err != nil {
			return Outcome{}, err
		}
		if proof.BaseMods != nil {
			result.Assumes = append(result.Assumes, "the old code is the game with "+strings.Join(proof.BaseMods, ", "))
		}
	}
	return Outcome{Proofs: s.results, Coverage: prove.Cover(s.results, s.ModsToProve(), s.notRun)}, nil
}

// RunIfApplicable runs one proof. It returns no result, and gives a notice, if the proof's mods are not all in the build.
func (s *Suite) RunIfApplicable(ctx context.Context, name string) (*prove.Result, error) {
	proof, err := s.load(ctx, name)
	if err != nil {
		return nil, err
	}
	if reason := cmp.Or(proof.Skip, whyNotInBuild(s.comparisonFor(proof), proof.allMods())); reason != "" {
		s.asked.Notify(diag.Noticef("skipping %s: %s", proof.Name, reason))
		s.noteNotRun(proof)
		return nil, nil
	}
	return s.runLoaded(ctx, proof)
}

func (s *Suite) run(ctx context.Context, name string) (*prove.Result, error) {
	proof, err := s.load(ctx, name)
	if err != nil {
		return nil, err
	}
	return s.runLoaded(ctx, proof)
}

// loadedProof is a proof with the mods that it names.
type loadedProof struct {
	prove.Proof
	prove.Scope
}

func (p loadedProof) allMods() []string { return slices.Concat(p.Mods, p.BaseMods) }

func (s *Suite) load(ctx context.Context, name string) (loadedProof, error) {
	found, err := s.asked.Target.Pack.FindScript("proofs", name)
	if err != nil {
		return loadedProof{}, err
	}
	main, err := s.prepareBase(ctx)
	if err != nil {
		return loadedProof{}, err
	}
	proof := loadedProof{Proof: prove.Proof(found)}
	proof.Scope, err = proof.Proof.Scope(ctx, prove.Sides{Old: main, Symbols: s.base.Symbols, Params: s.base.Params()})
	return proof, err
}

// prepareBase plans the old side, unless that has been done, and returns the main program.
func (s *Suite) prepareBase(ctx context.Context) (*image.Space, error) {
	main, err := s.asked.Target.Image.Space("")
	if err == nil && s.base == nil {
		s.base, err = s.asked.PlanBase(ctx)
	}
	return main, err
}

// comparisonFor adds a proof's own base mods to those that the user asked for.
func (s *Suite) comparisonFor(proof loadedProof) compare.Comparison {
	c := s.asked
	c.BaseMods = slices.Concat(c.BaseMods, proof.BaseMods)
	return c
}

// runLoaded plans both sides of a proof, runs it, and keeps its result.
func (s *Suite) runLoaded(ctx context.Context, proof loadedProof) (*prove.Result, error) {
	c := s.comparisonFor(proof)
	base := s.base
	var err error
	if proof.BaseMods != nil {
		base, err = c.PlanBase(ctx)
		if err != nil {
			return nil, err
		}
	}
	modded, err := c.Plan(ctx, c.ModdedRequest(proof.Mods))
	if err != nil {
		return nil, err
	}
	both, err := loadBuilds(ctx, c, proof, base, modded)
	if err != nil {
		return nil, err
	}
	subject, err := both.runAtEachPlace(ctx, c, proof.Proof, s.Effort)
	if err != nil {
		return nil, err
	}
	s.results = append(s.results, subject.Result)
	if s.keepsSubjects {
		s.subjects = append(s.subjects, subject)
	}
	return subject.Result, nil
}

// noteRemainingProofs notes the pack's proofs that have not been run. A proof that cannot be loaded covers no mod, and is left out.
func (s *Suite) noteRemainingProofs(ctx context.Context) {
	for _, name := range s.Names() {
		if slices.ContainsFunc(s.results, func(r *prove.Result) bool { return r.Name == name }) {
			continue
		}
		if proof, err := s.load(ctx, name); err == nil {
			s.noteNotRun(proof)
		}
	}
}

// noteNotRun notes a proof that has not been run, unless it can never run on this image.
func (s *Suite) noteNotRun(proof loadedProof) {
	t := s.asked.Target
	if proof.Skip != "" || whyNotInBuild(compare.Comparison{Target: t}, proof.allMods()) != "" {
		return
	}
	mods, _ := t.Pack.Select(t.Release, t.Exact, pack.Request{Mods: proof.Mods})
	for _, mod := range mods {
		if !slices.Contains(t.Release.Always, mod.Name) {
			s.notRun[mod.Name] = append(s.notRun[mod.Name], proof.Name)
		}
	}
}

// ModsToProve returns the mods that should have a proof: those that the user asked for, or else all that suit the image.
func (s *Suite) ModsToProve() (mods []string) {
	c, t := s.asked, s.asked.Target
	if c.Against != "" {
		return nil
	}
	if len(c.Mods) > 0 {
		chosen, _ := t.Pack.Select(t.Release, t.Exact, c.Request)
		for _, mod := range chosen {
			mods = append(mods, mod.Name)
		}
		return mods
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(t.Pack.Mods)), func(name string) bool { return whyNotInBuild(c, []string{name}) != "" })
}

// whyNotInBuild says why some mods are not all in the build that the user asked for. It returns "" if they are.
func whyNotInBuild(c compare.Comparison, mods []string) string {
	t := c.Target
	asked, _ := t.Pack.Select(t.Release, t.Exact, c.ModdedRequest(mods))
	absent := ""
	for _, name := range mods {
		mod := t.Pack.Mods[name]
		switch {
		case slices.Contains(c.Without, name):
			return name + " is left out"
		case mod == nil: // Planning reports an unknown name, and expands a bundle.
		case !mod.For(t.Release):
			return name + " is not for " + t.Release.Name
		case mod.Exact && !t.Exact:
			return name + " needs the exact dump"
		case len(c.Mods) > 0 && !slices.ContainsFunc(asked, func(chosen pack.Chosen) bool { return chosen.Name == name }):
			absent = name + " is not in this build"
		}
	}
	return absent
}
