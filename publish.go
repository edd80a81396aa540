package romgraft

import (
	"context"

	"romgraft/internal/base/diag"
	"romgraft/internal/publish"
	"romgraft/internal/publish/website"
)

// Edition is a choice of mods that players can pick on a site. It has a Name and an About text, its Mods, Without and Set
// as in a [Request], and the Experiments whose figures are shown with it.
type Edition = publish.Edition

// PublishOptions says what a site offers. Only Editions is required.
type PublishOptions struct {
	Editions []Edition
	// Title heads the page, in place of the pack's description. Description follows it, with an empty line between paragraphs.
	Title, Description string
	// Release names the release that each image is taken for. If it is empty, their content decides.
	Release string
	// SkipProofs runs no proof, and the page says so.
	SkipProofs bool
	// Effort is as in [ProveOptions], and Repeats as in [MeasureOptions].
	Effort  float64
	Repeats int
}

// Website is what a published site says: its Title, the Dumps that it takes, and its Editions with their Builds.
type Website = website.Site

// Publish writes a static site into a folder, on which players turn their own copy of any of the images into an edition.
// It holds patches, digests and text, and no game. The [Options] of the first image get the messages.
//
// The pack's proofs are run on each build, and one that fails is an error. After any error the folder is as it was. Otherwise the
// files of an earlier site are gone from it, and all others are still there.
func (p *Pack) Publish(ctx context.Context, images []*Image, folder string, options PublishOptions) (*Website, []File, error) {
	if len(images) == 0 {
		return nil, nil, diag.Usage(diag.Errorf("a site needs an image").Nextf("name a dump of each release that it is for"))
	}
	if err := checkEffort(options.Effort); err != nil {
		return nil, nil, err
	}
	job := publish.Job{
		Editions: options.Editions, Title: options.Title, Description: options.Description,
		SkipProofs: options.SkipProofs, Effort: options.Effort, Repeats: options.Repeats, Feedback: images[0].feedback(),
	}
	for _, img := range images {
		target, err := p.target(img, options.Release)
		if err != nil {
			return nil, nil, err
		}
		job.Targets = append(job.Targets, target)
	}
	published, written, err := job.Run(ctx, folder, images[0].newOutputs())
	if err != nil {
		return nil, nil, err
	}
	files := make([]File, len(written))
	for i, file := range written {
		files[i] = File(file)
	}
	return published, files, nil
}

// ModsOf returns the names of the mods that a request gives on an image, in order, without planning them.
func (p *Pack) ModsOf(img *Image, request Request) (names []string, err error) {
	target, err := p.target(img, request.Release)
	if err != nil {
		return nil, err
	}
	// A mistake in the request is reported when it is planned.
	chosen, _ := p.pack.Select(target.Release, target.Exact, request.ofPack())
	for _, mod := range chosen {
		names = append(names, mod.Name)
	}
	return names, nil
}
