package publish

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/mod/cartridge"
	"romgraft/internal/mod/pack"
	"romgraft/internal/publish/website"
	"romgraft/internal/verify/check"
	"romgraft/internal/verify/compare"
	"romgraft/internal/verify/measure"
	"romgraft/internal/verify/prove"
	"romgraft/internal/verify/suite"
)

// addEvidence runs the proofs and the experiments on a build.
func (p *publisher) addEvidence(ctx context.Context, build *website.Build, c compare.Comparison, experiments []string) (err error) {
	if !p.SkipProofs {
		if build.Proofs, err = p.prove(ctx, c); err != nil {
			return err
		}
	}
	for _, name := range experiments {
		measurement, err := p.measure(ctx, c, name, build.SHA1)
		if err != nil {
			return err
		}
		build.Measurements = append(build.Measurements, measurement)
	}
	return nil
}

// prove runs the proofs that are about this very build. It refuses a build that they fail.
func (p *publisher) prove(ctx context.Context, c compare.Comparison) (*website.Proofs, error) {
	all := suite.New(c)
	all.Effort = p.Effort
	outcome, err := all.RunOnBuild(ctx)
	if err != nil {
		return nil, err
	}
	if !outcome.Passed() {
		return nil, failure(c, outcome)
	}
	public := withoutFolders(c.Target.Pack)
	proofs := &website.Proofs{Proofs: []website.Proof{}, Unchecked: []website.Unchecked{}}
	for _, r := range outcome.Proofs {
		proof := website.Proof{Name: r.Name, About: r.About, Verdict: r.Verdict, Cases: r.Cases, Assumes: []string{}}
		for _, assumption := range r.Assumes {
			proof.Assumes = append(proof.Assumes, public.Replace(assumption))
		}
		if r.NotProved != nil {
			proof.NotProved = public.Replace(r.NotProved.Text)
		}
		proofs.Proofs = append(proofs.Proofs, proof)
	}
	for _, finding := range check.UncheckedFindings(outcome.Coverage) {
		proofs.Unchecked = append(proofs.Unchecked, website.Unchecked{Name: finding.Name, Reason: public.Replace(finding.Detail)})
	}
	return proofs, nil
}

func failure(c compare.Comparison, outcome suite.Outcome) error {
	m := diag.Errorf("the proofs fail, so nothing is published")
	for _, r := range outcome.Proofs {
		if r.Verdict == prove.Failed {
			m.Notef("%s fails in %d of %d cases", r.Name, r.Failed, r.Cases)
		}
	}
	if len(outcome.Unreached) > 0 {
		m.Notef("%s, the first at %v", check.Unreached, outcome.Unreached[0].Pos)
	}
	return m.Commandf("run `romgraft prove` with --mod %s and the same settings, and mend what it shows", strings.Join(c.Mods, ",")).
		Pagef("press “Prove” with the same mods, and mend what it shows")
}

// withoutFolders takes the folders of a pack out of texts, since they are paths on the author's machine.
func withoutFolders(p *pack.Pack) *strings.Replacer {
	var pairs []string
	for _, source := range p.Sources {
		if !source.IsBundled() && strings.Trim(source.Prefix, "./") != "" {
			pairs = append(pairs, source.Prefix, "")
		}
	}
	return strings.NewReplacer(pairs...)
}

// measure plays an experiment on the dump and on the build that has some digest.
func (p *publisher) measure(ctx context.Context, c compare.Comparison, name, sha1 string) (website.Measurement, error) {
	consoles := cartridge.Options{Seed: 1, Output: p.Output, Notify: p.Notify}
	job, err := measure.Prepare(ctx, c, measure.Options{Experiment: name, Repeats: p.Repeats, Folder: filepath.Join(p.scratch.Path, "measure"), Consoles: consoles})
	if err != nil {
		return website.Measurement{}, err
	}
	job.Progress = p.Progress
	job.Builds[0].Name, job.Builds[1].Name = "without", "with"
	result, err := job.Run(ctx)
	if err != nil {
		return website.Measurement{}, err
	}
	if err := result.Unmeasured().Err(); err != nil {
		return website.Measurement{}, err
	}
	if result.Builds[1].SHA1 != sha1 {
		return website.Measurement{}, diag.Errorf("the experiment %s has played another build than the edition", name).
			Nextf("rename any parameter that it shares with a mod, or leave it out")
	}
	m := website.Measurement{Experiment: result.Experiment, About: result.About}
	m.Header, m.Rows = measure.Table(result.Metrics)
	m.Notes = slices.Concat([]string{result.TrialsSummary() + "."}, result.ScopeNotes(), result.Caveats())
	for _, warning := range result.Warnings {
		p.Notify(warning)
		m.Notes = append(m.Notes, "Warning: "+withoutFolders(c.Target.Pack).Replace(warning.Text)+".")
	}
	return m, nil
}
