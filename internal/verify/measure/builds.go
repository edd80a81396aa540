package measure

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/cpu/m68k"
	"romgraft/internal/emu/megadrive"
	"romgraft/internal/image"
	"romgraft/internal/mod/cartridge"
	"romgraft/internal/mod/plan"
	"romgraft/internal/verify/compare"
)

// newBuild describes a ROM. The plan supplies the symbols and parameters that scripts see on it.
func newBuild(name string, rom []byte, p *plan.Plan) Build {
	return Build{Name: name, SHA1: image.DigestsOf(rom).SHA1, Cartridge: megadrive.NewCartridge(rom), Symbols: p.Symbols, Params: p.Params()}
}

// addBuilds makes the base, then the modded builds, and then the build for an image that was modded by other means.
func (j *Job) addBuilds(ctx context.Context, c compare.Comparison, options Options) error {
	base, err := c.PlanBase(ctx)
	if err != nil {
		return err
	}
	j.Builds = []Build{newBuild("base", base.ROM(), base)}
	settings, err := sweepSettings(options.Sweep)
	if err != nil {
		return err
	}
	// The experiment's own mods are the default, which another image to compare with replaces.
	wantsMods := len(c.Mods) > 0 || options.Sweep != "" || c.Against == "" && len(j.Experiment.Mods) > 0
	if wantsMods && !options.BaseOnly {
		for _, setting := range settings {
			if err := j.addModdedBuild(ctx, c, base, setting); err != nil {
				return err
			}
		}
	}
	if c.Against != "" {
		return j.addOtherImage(ctx, c, base)
	}
	return nil
}

// addModdedBuild makes one modded build. The setting is its value in a sweep, or is empty.
func (j *Job) addModdedBuild(ctx context.Context, c compare.Comparison, base *plan.Plan, setting string) error {
	request := c.ModdedRequest(j.Experiment.Mods)
	ownMods := slices.DeleteFunc(slices.Clone(request.Mods), func(mod string) bool { return slices.Contains(c.BaseMods, mod) })
	if setting != "" {
		key, _, _ := strings.Cut(setting, "=")
		request.Set = slices.DeleteFunc(slices.Clone(request.Set), func(other string) bool { return strings.HasPrefix(other, key+"=") })
		request.Set = append(request.Set, setting)
	}
	modded, err := c.Plan(ctx, request)
	if err != nil {
		return err
	}
	build := newBuild(cmp.Or(setting, strings.Join(ownMods, "+"), "modded"), modded.ROM(), modded)
	build.Changes = changedSites(base, modded, base.ROM())
	j.Builds = append(j.Builds, build)
	j.Hazards = append(j.Hazards, plan.Hazards(base, modded)...)
	j.Out.Inputs = append(j.Out.Inputs, modded.Inputs...)
	return nil
}

func (j *Job) addOtherImage(ctx context.Context, c compare.Comparison, base *plan.Plan) error {
	other, err := c.OpenAgainst(ctx)
	if err != nil {
		return err
	}
	defer other.Close()
	if err := cartridge.CheckPlatform(other); err != nil {
		return err
	}
	build := newBuild(filepath.Base(c.Against), other.ROM, base)
	build.Changes = changedBytes(base.ROM(), other.ROM)
	j.Builds = append(j.Builds, build)
	// Changes that are closer than the longest instruction count as one, since they may be parts of the same instruction.
	for _, change := range image.Changes(base.ROM(), other.ROM, m68k.MaxLen) {
		j.Hazards = append(j.Hazards, notation.Range{Start: change.Start + 1, End: change.End})
	}
	return nil
}

// sweepSettings returns the setting that each modded build adds. Without a sweep there is one build, which adds none.
func sweepSettings(sweep string) (settings []string, err error) {
	if sweep == "" {
		return []string{""}, nil
	}
	key, values, _ := strings.Cut(sweep, "=")
	if values == "" {
		return nil, diag.Usage(diag.Errorf("the sweep %s has no values", sweep).Commandf("write --sweep MOD.PARAM=A,B,C").
			Pagef("write “Try several values” as MOD.PARAM=A,B,C"))
	}
	for value := range strings.SplitSeq(values, ",") {
		setting := key + "=" + strings.TrimSpace(value)
		if !slices.Contains(settings, setting) {
			settings = append(settings, setting)
		}
	}
	return settings, nil
}
