package publish

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/format/container/iso9660"
	"romgraft/internal/format/dump/mdrom"
	"romgraft/internal/format/part"
	"romgraft/internal/image"
	"romgraft/internal/mod/plan"
	"romgraft/internal/publish/website"
)

// addDumps describes each image. One that is another form of an earlier one is dropped, since the page takes every form.
func (p *publisher) addDumps(ctx context.Context) error {
	var kept []*plan.Target
	for _, t := range p.Targets {
		d, err := p.describe(ctx, t)
		if err != nil {
			return err
		}
		if same := slices.IndexFunc(p.site.Dumps, func(other *website.Dump) bool { return other.Data == d.Data }); same >= 0 {
			p.Notify(diag.Noticef("leaving out %s, which is the same dump as %s", t.Image.Path, kept[same].Image.Path))
			continue
		}
		if slices.ContainsFunc(p.site.Dumps, func(other *website.Dump) bool { return other.Title == d.Title }) {
			d.Title += " (CRC-32 " + d.Digests.CRC32 + ")"
		}
		kept, p.site.Dumps = append(kept, t), append(p.site.Dumps, d)
	}
	p.Targets = kept
	return nil
}

func (p *publisher) describe(ctx context.Context, t *plan.Target) (*website.Dump, error) {
	img := t.Image
	d := &website.Dump{Release: t.Release.Name, Exact: t.Exact, StandIn: t.Release.StandIn}
	details, err := img.Platform.Details(img)
	if err != nil {
		return nil, err
	}
	if h := details.Header; h != nil {
		d.Name, d.Serial, d.Region = cmp.Or(h.Overseas, h.Domestic), h.Serial, regionOfROM(h)
	} else if boot := details.Boot; boot != nil {
		d.Name, d.Serial, d.Region = boot.Volume, boot.Serial, regionOfDisc(boot.Serial)
	}
	d.Title = cmp.Or(t.Release.About, cmp.Or(d.Name, t.Pack.Name)+" ("+t.Release.Name+")")
	if !t.Exact {
		d.Title = "A changed version of " + d.Title
	}
	if d.Digests, d.Size, err = img.Digests(ctx, p.Progress); err != nil {
		return nil, err
	}
	switch {
	case img.ROM != nil:
		d.Medium, d.Form = website.ROM, "plain ROM"
	case img.Dump.Track != nil:
		d.Medium, d.Form = website.Disc, img.Dump.Track.String()
	case iso9660.Is(img.Dump.Plain):
		d.Medium, d.Form = website.Disc, "ISO image"
	default:
		d.Medium, d.Form = website.Other, "plain file"
	}
	d.Data, err = p.identify(ctx, img.Dump.Data())
	return d, err
}

func regionOfROM(h *mdrom.Header) string {
	var names []string
	japan, america, europe := h.Markets()
	for i, isFor := range []bool{japan, america, europe} {
		if isFor {
			names = append(names, []string{"Japan", "USA", "Europe"}[i])
		}
	}
	return strings.Join(names, ", ")
}

// regionOfDisc reads the third letter of a serial such as SLES-54151.
func regionOfDisc(serial string) string {
	if len(serial) < 4 || serial[0] != 'S' {
		return ""
	}
	return map[byte]string{'P': "Japan", 'U': "USA", 'E': "Europe", 'K': "Korea", 'A': "Asia"}[serial[2]]
}

// identify reads some bytes through, and returns their size and digests.
func (p *publisher) identify(ctx context.Context, r *io.SectionReader) (website.Content, error) {
	step, done := p.Progress("hashing", r.Size())
	defer done()
	content, err := website.Identify(image.Watch(ctx, io.NewSectionReader(r, 0, r.Size()), step))
	if err != nil {
		return content, cmp.Or(ctx.Err(), part.Failed("the image", err))
	}
	return content, nil
}
