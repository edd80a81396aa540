package plan

import (
	"cmp"
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/format/patch/stream"
	"romgraft/internal/image"
	"romgraft/internal/image/disc"
)

// Replacement is a whole file of a disc that a build replaces or adds.
type Replacement struct {
	Owners  []string
	File    string
	Source  string // where the contents come from: a file of the pack, or the file of the disc that this is a copy of
	Content *io.SectionReader
	Old     *disc.Node // nil for a file that is added
	IsCopy  bool       // Source is a file of the disc
	Pos     diag.Pos
}

// Owner names the mods that a replacement belongs to.
func (r Replacement) Owner() string { return strings.Join(r.Owners, ", ") }

// ReplaceFile replaces a file of a disc, or adds it. The caller sets File, Source, Content and Pos.
//
// sha1s is its guard: the digests that the old file may have. The release's own dump needs none, and neither does a new file.
func (e *Editor) ReplaceFile(r Replacement, sha1s []string) error {
	p, tree := e.planner, e.planner.Image.Tree
	switch {
	case tree == nil:
		return diag.Errorf("%s replaces a file, and a ROM has none", e.Mod.Name).Nextf("write the bytes with .patch or .free, and incbin")
	case !tree.Root.Writable():
		return diag.Errorf("%s cannot change %s, which lies in a folder or is a compressed file by itself", e.Mod.Name, r.File).Nextf("build on the disc image")
	}
	node, missing, err := tree.Locate(r.File)
	if err != nil {
		return err
	}
	r.Owners = []string{e.Mod.Name}
	r.File = path.Join(node.Path(), path.Join(missing...))
	switch {
	case len(missing) > 0 && len(sha1s) > 0:
		_, err = tree.Find(r.File)
	case len(missing) > 0:
	case node.IsFolder() || node.Kind() == disc.Volume && node == tree.Root:
		err = diag.Errorf("%v is a folder", node).Nextf("name a file in it")
	default:
		r.Old = node
		err = p.checkFileGuard(r, sha1s)
	}
	if err == nil {
		p.Replacements = append(p.Replacements, r)
	}
	return err
}

// checkFileGuard refuses to replace a file whose contents are not known, since they may be somebody else's mod.
func (p *planner) checkFileGuard(r Replacement, sha1s []string) error {
	if len(sha1s) == 0 {
		assurance, err := p.assuranceOf(p.ctx, r.Old.Path())
		if assurance == Unchecked {
			p.unchecked = append(p.unchecked, fmt.Sprintf("%v, by %s", r.Old, r.Owner()))
		}
		if err != nil || assurance != Suspect {
			return err
		}
	}
	old, err := r.Old.Reader()
	if err != nil {
		return err
	}
	// Nothing is lost if the file already has the new contents.
	if same, err := p.sameBytes(old, r.Content); same || err != nil {
		return err
	}
	hash := sha1.New()
	if _, err := io.Copy(hash, image.Watch(p.ctx, io.NewSectionReader(old, 0, old.Size()), func(int64) {})); err != nil {
		return err
	}
	found := hex.EncodeToString(hash.Sum(nil))
	if slices.Contains(sha1s, found) {
		return nil
	}
	m := diag.Errorf("%v holds something else than %s expects", r.Old, r.Owner())
	if len(sha1s) == 0 {
		m = diag.Errorf("%s replaces %v without a guard, and this is not the known dump of %s", r.Owner(), r.Old, p.Release.Name)
	}
	for _, digest := range sha1s {
		m.Notef("expected sha1 %s", digest)
	}
	return m.Notef("found    sha1 %s", found).Nextf("start from a clean dump").
		Commandf("or build the rest with --without %s", p.withoutList(r.Owners[0])).Pagef("or untick %s", strings.Join(p.dependents(r.Owners[0]), " and ")).
		Nextf("or, if you know that this file may be replaced, give it that digest in the pack: { from = \"FILE\", sha1 = %q }", found)
}

func (p *planner) sameBytes(a, b *io.SectionReader) (bool, error) {
	if a.Size() != b.Size() {
		return false, nil
	}
	return stream.Equal(p.ctx, a, b)
}

// checkReplacements refuses any other change to a file that is replaced whole, or to what lies inside it.
func (p *planner) checkReplacements() {
	if len(p.Replacements) == 0 {
		return
	}
	slices.SortStableFunc(p.Replacements, func(a, b Replacement) int { return cmp.Compare(strings.ToUpper(a.File), strings.ToUpper(b.File)) })
	replaced := map[string]*Replacement{} // by the path in upper case
	// check looks for a replacement of a file, or of anything around it. In the order above, those come before it.
	check := func(file, owner string, pos diag.Pos) {
		for around := strings.ToUpper(file); ; around = around[:max(strings.LastIndex(around, "/"), 0)] {
			if r := replaced[around]; r != nil {
				p.Messages.Add(r.conflict(cmp.Or(file, p.Image.Path), owner, pos))
				return
			}
			if around == "" {
				return
			}
		}
	}
	for i, r := range p.Replacements {
		check(r.File, r.Owner(), r.Pos)
		replaced[strings.ToUpper(r.File)] = &p.Replacements[i]
	}
	reported := map[[2]string]bool{}
	for _, edit := range p.Edits {
		if key := [2]string{edit.File, edit.Owner()}; !reported[key] {
			reported[key] = true
			check(edit.File, edit.Owner(), edit.Pos)
		}
	}
}

// noticeAdditions names the files that are new, since a mistyped path adds a file where its author meant to replace one.
func (p *planner) noticeAdditions() {
	const maxListed = 5
	added := slices.DeleteFunc(slices.Clone(p.Replacements), func(r Replacement) bool { return r.Old != nil })
	if len(added) == 0 {
		return
	}
	m := diag.Noticef("the disc gains %s", notation.Count(len(added), "file"))
	for _, r := range added[:min(len(added), maxListed)] {
		m.Notef("%s, from %s", r.File, r.Owner())
	}
	if len(added) > maxListed {
		m.Notef("and %d more, which the plan lists", len(added)-maxListed)
	}
	p.Messages.Add(m)
}

// conflict returns the error for another change, to the file or to one inside it.
func (r *Replacement) conflict(file, owner string, pos diag.Pos) *diag.Message {
	verb, what := "replaces", file
	if r.Old == nil {
		verb = "adds"
	}
	if r.File == "" || strings.EqualFold(file, r.File) {
		what = "it too"
	}
	m := diag.Errorf("%s %s %s, and %s changes %s", r.Owner(), verb, cmp.Or(r.File, file), owner, what).At(pos).Notef("the new file is %s (%v)", r.Source, r.Pos)
	if owner == r.Owner() {
		return m.Nextf("make that change in the new file")
	}
	return m.Nextf("build without one of them, or make that change in the new file")
}
