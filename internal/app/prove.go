package app

import (
	"context"
	"maps"
	"slices"

	"romgraft/internal/diag"
	"romgraft/internal/image"
	"romgraft/internal/notation"
	"romgraft/internal/pack"
	"romgraft/internal/plan"
	"romgraft/internal/prove"
	"romgraft/internal/report"
)

// Prove runs proofs: those that are named, or else all of the pack's that are about this build.
func (a *App) Prove(ctx context.Context, c Comparison, names []string) (*report.Proofs, error) {
	target, err := a.openTarget(ctx, c.Game)
	if err != nil {
		return nil, err
	}
	defer target.Image.Close()
	all := len(names) == 0
	if c.Shared = true; all {
		names = slices.Sorted(maps.Keys(target.Pack.Scripts("proofs")))
	}
	result := &report.Proofs{Subject: report.SubjectOf(target)}
	var problems diag.List
	for _, name := range names {
		proved, err := a.proveOne(ctx, target, c, name, all)
		if proved != nil {
			result.Proofs = append(result.Proofs, proved)
		}
		for _, m := range diag.From(err) { // several proofs may trip over one guard
			if !slices.ContainsFunc(problems, func(old *diag.Message) bool { return old.Error() == m.Error() }) {
				problems = append(problems, m)
			}
		}
	}
	if problems == nil && result.Proofs == nil {
		problems.Add(diag.Errorf("the pack %s has no proof for these mods on %s", target.Pack.Name, target.Release.Name).Nextf("add one as proofs/NAME.lua"))
	}
	return result, problems.Err()
}

// proveOne returns nil for a proof that is optional, and not about this build.
func (a *App) proveOne(ctx context.Context, target *plan.Target, c Comparison, name string, optional bool) (*prove.Result, error) {
	var proof prove.Proof
	var err error
	if proof.Name, proof.Chunk, proof.Library, err = findScript(target.Pack, "proofs", name); err != nil {
		return nil, err
	}
	main, err := target.Image.Space("")
	if err != nil {
		return nil, err
	}
	var base *plan.Plan
	var sides prove.Sides
	planBase := func() (err error) {
		if base, err = a.basePlan(ctx, target, c); err == nil {
			sides = prove.Sides{Old: base.Changed(main), Symbols: base.Symbols, Params: base.Params()}
		}
		return err
	}
	if err := planBase(); err != nil {
		return nil, err
	}
	mods, err := proof.Mods(ctx, sides)
	if err != nil {
		return nil, err
	}
	baseMods, err := proof.BaseMods(ctx, sides)
	if err != nil {
		return nil, err
	}
	c.BaseMods = slices.Concat(c.BaseMods, baseMods)
	if why := unfit(target, c, slices.Concat(mods, baseMods)); optional && why != "" {
		a.notify(diag.Noticef("skipping %s: %s", proof.Name, why))
		return nil, nil
	}
	if baseMods != nil {
		if err := planBase(); err != nil {
			return nil, err
		}
	}
	modded, err := a.plan(ctx, target, c.request(mods))
	if err != nil {
		return nil, err
	}
	sides.New, sides.Symbols, sides.Params = modded.Changed(main), modded.Symbols, modded.Params()
	for _, edit := range plan.Differences(base, modded) {
		if edit.File == main.File && edit.Kind != plan.Header {
			sides.Changed = append(sides.Changed, edit.Range())
		}
	}
	for _, edit := range slices.Concat(base.Edits, modded.Edits) {
		if edit.File == main.File && edit.HasCode() {
			sides.Code = append(sides.Code, edit.Range())
		}
	}
	for _, variable := range modded.RAM {
		sides.RAM = append(sides.RAM, variable.Range)
	}
	if c.Against != "" {
		if err := a.against(ctx, &sides, c.Against); err != nil {
			return nil, err
		}
	}
	v := &view{Image: target.Image, target: target, symbols: modded.Symbols}
	sides.Resolve = v.span
	return proof.Run(ctx, sides, v.style(main), a.Stderr, func(total int64) (func(int64), func()) { return a.Progress(proof.Name, total) })
}

// unfit says why a proof's mods are not all in the build that the user asks for, or returns "".
func unfit(target *plan.Target, c Comparison, mods []string) string {
	asked, _ := target.Pack.Select(target.Release, target.Exact, c.request(mods))
	absent := ""
	for _, name := range mods {
		switch mod := target.Pack.Mods[name]; {
		case slices.Contains(c.Without, name):
			return name + " is left out"
		case mod == nil:
		case !mod.For(target.Release):
			return name + " is not for " + target.Release.Name
		case mod.Exact && !target.Exact:
			return name + " needs the exact dump"
		case len(c.Mods) > 0 && !slices.ContainsFunc(asked, func(chosen pack.Chosen) bool { return chosen.Name == name }):
			absent = name + " is not in this build"
		}
	}
	return absent
}

// against puts an image that was built by other means on the new side. All that differs in it counts as its code.
func (a *App) against(ctx context.Context, sides *prove.Sides, path string) error {
	const gap = 32 // unchanged bytes, such as zeros, that may lie within new code
	other, err := a.open(ctx, path)
	if err != nil {
		return err
	}
	defer other.Close()
	if sides.New, err = other.Space(""); err != nil {
		return err
	}
	if sides.New.CPU.Name() != sides.Old.CPU.Name() {
		return diag.Errorf("%s is for another console", path).Nextf("give a build of the same game")
	}
	sides.Changed = nil
	for _, segment := range sides.Old.Segments {
		code, ok := sides.New.Around(segment.Address)
		if !ok {
			return diag.Errorf("%s has nothing at $%06X", path, segment.Address).Nextf("give a build of the same game")
		}
		for _, change := range image.Changes(sides.Old.Code(segment).Bytes, code.From(segment.Address), gap) {
			step := uint32(len(code.CPU.Nop()))
			sides.Changed = append(sides.Changed, notation.Range{Start: (segment.Address + change.Start) / step * step, End: segment.Address + change.End})
		}
	}
	sides.Code = slices.Concat(sides.Code, sides.Changed)
	return nil
}
