// Package publish builds editions of a pack on some dumps, gathers the evidence for each build, and has package website write them out.
package publish

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/outfile"
	"romgraft/internal/format/container/iso9660"
	"romgraft/internal/format/container/sector"
	"romgraft/internal/format/patch"
	"romgraft/internal/format/patch/bps"
	"romgraft/internal/format/patch/vcdiff"
	"romgraft/internal/mod/export"
	"romgraft/internal/mod/plan"
	"romgraft/internal/publish/website"
	"romgraft/internal/verify/compare"
)

// Job is a site to publish.
type Job struct {
	Targets            []*plan.Target // all of one pack
	Editions           []Edition
	Title, Description string
	SkipProofs         bool
	Effort             float64 // of the solver on each proof, in seconds; 0 for the default
	Repeats            int     // of each experiment; 0 for its own
	compare.Feedback
}

// publisher holds the state of Run.
type publisher struct {
	Job
	site    *website.Site
	folder  *website.Folder
	scratch *outfile.Scratch
}

// Run writes the site into a folder, through a set of outputs. After an error, the folder is as it was.
func (job Job) Run(ctx context.Context, dir string, files *outfile.Set) (*website.Site, []website.Written, error) {
	if err := job.check(dir); err != nil {
		return nil, nil, err
	}
	pack := job.Targets[0].Pack
	p := &publisher{Job: job, site: &website.Site{Title: cmp.Or(job.Title, pack.About, pack.Name), Description: job.Description, Pack: pack.Name}}
	var err error
	if p.scratch, err = outfile.NewScratch(); err != nil {
		return nil, nil, err
	}
	defer p.scratch.Remove()
	if p.folder, err = website.OpenFolder(dir, files); err != nil {
		return nil, nil, err
	}
	defer p.folder.Discard()
	if err := p.addDumps(ctx); err != nil {
		return nil, nil, err
	}
	for _, e := range job.Editions {
		if err := p.addEdition(ctx, e); err != nil {
			return nil, nil, err
		}
	}
	written, err := p.folder.Commit(ctx, p.site, job.Notify)
	return p.site, written, err
}

// check refuses what can be seen to be wrong before any dump is read through.
func (job Job) check(dir string) error {
	if len(job.Targets) == 0 || len(job.Editions) == 0 || dir == "" {
		return diag.Usage(diag.Errorf("a site needs an image, an edition and a folder").
			Commandf("write romgraft publish IMAGE --edition NAME=MOD -o DIR").Pagef("fill in “Write the site into”"))
	}
	for _, t := range job.Targets {
		if _, err := t.Image.Reader(); err != nil {
			return err
		}
		if inside := slices.IndexFunc(t.Image.Files(), func(file string) bool { return holds(dir, file) }); inside >= 0 {
			return diag.Errorf("the folder %s holds the dump %s, which would be uploaded with the site", dir, t.Image.Files()[inside]).
				Nextf("publish into a folder of its own, such as %s", filepath.Join(dir, "site"))
		}
	}
	return job.checkEditions()
}

// holds reports whether a file lies in a folder, or in any folder below it.
func holds(folder, file string) bool {
	wanted, err := os.Stat(folder)
	path, _ := filepath.Abs(file) // Without it, only the folders that the path names are looked at.
	target, _ := filepath.EvalSymlinks(path)
	for _, path := range []string{path, target} {
		for ; err == nil && path != filepath.Dir(path); path = filepath.Dir(path) {
			if parent, err := os.Stat(filepath.Dir(path)); err == nil && os.SameFile(wanted, parent) {
				return true
			}
		}
	}
	return false
}

// addEdition builds an edition on each dump that it is for.
func (p *publisher) addEdition(ctx context.Context, e Edition) error {
	edition := website.Edition{Name: e.Name, About: e.about(p.Targets[0].Pack)}
	for i, t := range p.Targets {
		if why := e.whyNotFor(t); why != "" {
			p.Notify(diag.Noticef("the edition %q is not offered for %s: %s", e.Name, t.Image.Path, why))
			continue
		}
		build, err := p.build(ctx, e, i)
		if err != nil && ctx.Err() == nil {
			problems := diag.From(err)
			problems[0].Notef("in the edition %q, on %s", e.Name, t.Image.Path)
			return problems.Err()
		} else if err != nil {
			return err
		}
		edition.Builds = append(edition.Builds, build)
	}
	p.site.Editions = append(p.site.Editions, edition)
	return nil
}

// build plans an edition on one dump, gathers its evidence and stages its patches.
func (p *publisher) build(ctx context.Context, e Edition, dump int) (*website.Build, error) {
	c := compare.Comparison{Target: p.Targets[dump], Request: e.request(), Feedback: p.Feedback}
	planned, err := c.Plan(ctx, c.Request)
	if err != nil {
		return nil, err
	}
	p.folder.Protect(planned.InputFiles(planned.Inputs...)...)
	plain, data, err := export.PublicPairs(planned)
	if err != nil {
		return nil, err
	}
	build := &website.Build{Dump: dump, Mods: modsOf(planned), Sectors: writtenSectors(planned)}
	if build.Content, err = p.identify(ctx, plain.Target); err != nil {
		return nil, err
	}
	build.Data = build.Content
	if data.Target != plain.Target {
		if build.Data, err = p.identify(ctx, data.Target); err != nil {
			return nil, err
		}
	}
	if build.Data == p.site.Dumps[dump].Data {
		return nil, diag.Errorf("the mods change nothing").Nextf("name other mods, or set their parameters")
	}
	if err := p.addEvidence(ctx, build, c, e.Experiments); err != nil {
		return nil, err
	}
	return build, p.addPatches(ctx, build, e.Name+" "+c.Target.Release.Name, plain, data)
}

// writtenSectors returns the sectors of a disc that a build does not leave in place.
func writtenSectors(p *plan.Plan) (spans []website.Sectors) {
	if p.Output.Disc == nil {
		return nil
	}
	for _, run := range p.Output.Disc.Image.Runs() {
		span := website.Sectors{Start: run.At / iso9660.SectorSize, End: sector.Count(run.End())}
		switch last := len(spans) - 1; {
		case run.InPlace():
		case last >= 0 && span.Start <= spans[last].End:
			spans[last].End = span.End
		default:
			spans = append(spans, span)
		}
	}
	return spans
}

// addPatches stages the patches to download, and the one that the page applies. That is the xdelta patch itself, unless the dump is a raw CD.
// IPS and UPS are not offered, since they cannot copy data that has moved.
func (p *publisher) addPatches(ctx context.Context, build *website.Build, name string, plain, data export.Public) error {
	formats := []*patch.Format{vcdiff.Format()}
	if p.site.Dumps[build.Dump].Medium != website.Disc {
		formats = []*patch.Format{bps.Format(), vcdiff.Format()}
	}
	file, err := os.CreateTemp(p.scratch.Path, "")
	if err != nil {
		return diag.File("write in", p.scratch.Path, err)
	}
	defer file.Close()
	var last *io.SectionReader
	for _, format := range formats {
		if last, err = p.appendPatch(ctx, file, plain, format); err != nil {
			return err
		}
		path, err := p.folder.Add(name, format.Extensions[0], last)
		if err != nil {
			return err
		}
		build.Patches = append(build.Patches, website.File{Format: format.Name, Path: path, Size: last.Size()})
	}
	if data.Target != plain.Target {
		if last, err = p.appendPatch(ctx, file, data, vcdiff.Format()); err != nil {
			return err
		}
	}
	build.Scripts, err = p.folder.AddScripts(last)
	return err
}

// appendPatch writes a patch at the end of a scratch file, and returns that part of it. A file of the site is named after its
// contents, so those have to be known first.
func (p *publisher) appendPatch(ctx context.Context, file *os.File, pair export.Public, format *patch.Format) (*io.SectionReader, error) {
	start, err := file.Seek(0, io.SeekEnd)
	if err == nil {
		err = pair.Write(ctx, file, format, p.Progress)
	}
	if err != nil {
		return nil, err
	}
	end, err := file.Seek(0, io.SeekEnd)
	return io.NewSectionReader(file, start, end-start), err
}
