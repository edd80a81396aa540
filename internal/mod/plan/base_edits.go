package plan

import (
	"io/fs"
	"math"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/cpu/asm"
	"romgraft/internal/cpu/isa"
	"romgraft/internal/format/part"
	"romgraft/internal/format/patch/stream"
	"romgraft/internal/image"
	"romgraft/internal/image/disc"
)

// describeBase finds out what a patch has changed, and expresses that as edits and whole files.
func (p *planner) describeBase(b *base) (err error) {
	if size := b.Result.Reader().Size(); size < b.Source.Size() {
		return diag.Errorf("the patch of %s cuts the image from %d to %d bytes, which no edit can", b.mod, b.Source.Size(), size).
			Commandf("apply it with `romgraft patch apply`, and build the other mods on the result").
			Pagef("apply it under “Apply a patch”, and open the result for the other mods")
	}
	if b.changes, err = b.Result.Changes(sameGap); err != nil {
		return err
	}
	b.touched = b.changes
	if p.Image.Tree != nil {
		return p.describeDisc(b)
	}
	if b.touched, err = b.withoutPadding(); err != nil {
		return err
	}
	for _, span := range b.touched {
		edit := b.newEdit("", span.Start, span.End-span.Start)
		if _, err := b.Result.ReadAt(edit.New, span.Start); err != nil {
			return err
		}
		if err := b.Result.ReadSource(edit.Old, span.Start); err != nil {
			return err
		}
		b.edits = append(b.edits, edit)
	}
	return nil
}

// withoutPadding returns the changes to a ROM, apart from the very long blank runs in what the patch has added to it.
func (b *base) withoutPadding() (stream.Spans, error) {
	result := b.Result.Reader()
	rom, err := part.Read(result, 0, result.Size(), "the ROM")
	if err != nil {
		return nil, err
	}
	var rest stream.Spans
	start := int64(0)
	for _, run := range blankRuns(isa.Code{Bytes: rom}, notation.Range{Start: uint32(b.Source.Size()), End: uint32(len(rom))}) {
		if run.Len() >= certainPaddingSize {
			rest.Add(stream.Span{Start: start, End: int64(run.Start)})
			start = int64(run.End)
		}
	}
	rest.Add(stream.Span{Start: start, End: result.Size()})
	return b.changes.Shared(rest), nil
}

func (b *base) newEdit(file string, offset, size int64) Edit {
	return Edit{
		Owners: []string{b.mod}, Kind: Base, File: file, Address: uint32(offset), Offset: offset,
		Old: make([]byte, size), New: make([]byte, size), Spans: []asm.Span{{Len: int(size)}}, Pos: diag.Pos{File: b.Path},
	}
}

// describeDisc lists the changes by file. Those to the disc's own tables are part of the new image, but are not listed.
func (p *planner) describeDisc(b *base) error {
	before, err := p.Image.With(b.Source)
	if err != nil {
		return err
	}
	after, err := p.Image.With(b.Result.Reader())
	if err != nil {
		return diag.Errorf("with the patch of %s, the image cannot be read: %s", b.mod, diag.From(err)[0].Text).
			Nextf("check that the patch is for this game, and for this form of dump")
	}
	if d := after.Dump; d != nil && d.Track != nil {
		if b.touched, err = stream.Changes(p.ctx, before.Dump.Data(), d.Data()); err != nil {
			return err
		}
	}
	return after.Tree.Root.Walk(func(node *disc.Node) error {
		if node.IsFolder() || node == after.Tree.Root && node.Kind() == disc.Volume {
			return nil
		}
		old, _ := before.Tree.Find(node.Path()) // The file may be new.
		if err := b.describeFile(old, node, after); err != nil {
			return err
		}
		return fs.SkipDir
	})
}

// extentOf returns where a file is stored in its image or, if it has no such place, where the container around it is.
func extentOf(node *disc.Node) (extent stream.Span, isPlain bool) {
	for holder := node; holder != nil; holder = holder.Parent() {
		if start, ok := holder.Offset(); ok && !holder.IsFolder() {
			return stream.Span{Start: start, End: start + holder.Stored().Size()}, holder == node && !node.Compressed()
		}
	}
	return stream.Span{End: math.MaxInt64}, false
}

func (b *base) describeFile(old, node *disc.Node, after *image.Image) error {
	extent, isPlain := extentOf(node)
	var oldExtent stream.Span
	if old != nil {
		oldExtent, _ = extentOf(old)
	}
	spans := b.touched.Shared(stream.Spans{extent})
	if oldExtent == extent && len(spans) == 0 {
		return nil
	}
	if oldExtent != extent || !isPlain {
		content, err := node.Reader()
		b.vacated = append(b.vacated, oldExtent).Sorted()
		b.files = append(b.files, Replacement{Owners: []string{b.mod}, File: node.Path(), Source: b.Path, Content: content, Old: old, Pos: diag.Pos{File: b.Path}})
		return err
	}
	file, segments := node.Path(), []image.Segment(nil)
	if kind := node.Kind(); kind == disc.Executable || kind == disc.Overlay {
		space, err := after.SpaceOf(node)
		if err != nil {
			return err
		}
		file, segments = space.File, space.Segments
	}
	for _, span := range spans {
		edit := b.newEdit(file, span.Start-extent.Start, span.End-span.Start)
		for _, s := range segments {
			if within := edit.Offset - int64(s.Offset); within >= 0 && within < int64(s.Size) {
				edit.Address = s.Address + uint32(within)
			}
		}
		if _, err := old.Stored().ReadAt(edit.Old, edit.Offset); err != nil {
			return err
		}
		if _, err := node.Stored().ReadAt(edit.New, edit.Offset); err != nil {
			return err
		}
		b.edits = append(b.edits, edit)
	}
	return nil
}
