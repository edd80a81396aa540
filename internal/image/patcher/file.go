package patcher

import (
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/format/dump/archive"
	"romgraft/internal/format/patch"
	"romgraft/internal/image/dump"
)

// patchFile is a patch whose file is open.
type patchFile struct {
	*patch.Patch
	*dump.Dump
	path string
}

// openPatch opens a patch, or the one patch in an archive. The caller defers Close.
func (pt Patcher) openPatch(ctx context.Context, path string) (p patchFile, err error) {
	p.Dump, err = dump.OpenStored(path)
	if err != nil {
		return p, err
	}
	p.path = path
	if archive.FormatOf(p.Inner) != "" {
		err = pt.unpackPatch(ctx, &p)
	}
	if err == nil {
		p.Patch, err = patch.Parse(ctx, p.path, p.Inner)
	}
	if err != nil {
		p.Close()
		return p, diag.Place(err, diag.Pos{File: p.path})
	}
	for _, warning := range diag.Place(p.Warnings, diag.Pos{File: p.path}) {
		pt.Notify(warning)
	}
	return p, nil
}

// unpackPatch replaces an archive with the one patch in it.
func (pt Patcher) unpackPatch(ctx context.Context, p *patchFile) error {
	const maxMembers, maxListed = 1000, 10
	members, err := archive.List(p.Inner)
	if err != nil {
		return err
	}
	if len(members) > maxMembers {
		return diag.Errorf("the archive holds %d files, and the limit is %d", len(members), maxMembers).Nextf("unpack the patch that you mean")
	}
	var patches, pages []archive.Member
	var total uint64 // reading a member of a solid archive unpacks all the members before it
	for _, m := range members {
		total += min(m.Size, dump.MaxUnpacked+1)
		if total > dump.MaxUnpacked {
			return diag.Errorf("the archive would unpack to more than the limit of %d GiB", dump.MaxUnpacked>>30).Nextf("unpack the patch that you mean")
		}
		start, err := m.Head(patch.HeadSize)
		if err != nil {
			return err
		}
		if isPatch(m.Name, start) {
			patches = append(patches, m)
		} else if _, err := patch.FormatFor(m.Name); err == nil && notation.IsWebPage(start) {
			pages = append(pages, m)
		}
	}
	if len(patches) == 0 { // parsing a web page with a patch's name tells the user that the download failed
		patches = pages
	}
	switch len(patches) {
	case 0:
		return diag.Errorf("the archive holds no patch that romgraft reads").Commandf("check that the image comes before the patch").
			Pagef("check that the game is “Game file”, and the patch is “Patch file”")
	case 1:
		p.path += "/" + strings.Trim(strconv.QuoteToGraphic(patches[0].Name), `"`)
		return p.Descend(ctx, patches[0], pt.Progress)
	}
	m := diag.Errorf("the archive holds %d patches", len(patches))
	for _, member := range patches[:min(len(patches), maxListed)] {
		m.Notef("%q", member.Name)
	}
	return m.Nextf("unpack the ones that you mean")
}

// isPatch reports whether a member of an archive is a patch. The content decides, but the name is checked too,
// because a readme may start with "PATCH NOTES" or quote the lines of a text patch.
func isPatch(name string, start []byte) bool {
	format, extension := patch.FormatOf(start), strings.ToLower(path.Ext(name))
	if format == nil || format.Text != nil {
		named := patch.FormatByExtension(name)
		return named != nil && named.Text != nil
	}
	return !slices.Contains([]string{".txt", ".md", ".nfo"}, extension)
}

// Info reads what a patch says about itself.
func (pt Patcher) Info(ctx context.Context, path string) (patch.Info, error) {
	p, err := pt.openPatch(ctx, path)
	if err != nil {
		return patch.Info{}, err
	}
	defer p.Close()
	if p.Advice != nil {
		pt.Notify(p.Advice.At(diag.Pos{File: p.path}))
	}
	return p.Info, nil
}
