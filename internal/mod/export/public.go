package export

import (
	"context"
	"io"

	"romgraft/internal/format/dump/rawcd"
	"romgraft/internal/format/patch"
	"romgraft/internal/format/patch/match"
	"romgraft/internal/image/dump"
	"romgraft/internal/mod/plan"
)

// Public is a build as a patch for strangers. It takes longer to make than Patch's, since it must carry nothing of the game.
type Public struct{ match.Pair }

// PublicPairs returns a build in the form that its dump has, and as its data alone. The two differ only for a raw CD, whose data is
// the 2,048 bytes of each sector.
func PublicPairs(p *plan.Plan) (plain, data Public, err error) {
	if plain.Pair, err = beforeAndAfter(p); err != nil {
		return plain, data, err
	}
	plain.Thorough, plain.OnlyNearby = true, false
	if plain.Repacked, err = repacked(p); err != nil {
		return plain, data, err
	}
	track := p.Image.Dump.Track
	if track == nil {
		return plain, plain, nil
	}
	data.Pair = match.Pair{Source: p.Image.Dump.Data(), Target: p.Output.Disc.Image.Reader(), Thorough: true, Repacked: plain.Repacked}
	if !p.IsPatched() {
		data.Draft = p.Output.Disc.Image
	}
	plain.Repacked = nil
	for _, r := range data.Repacked {
		// The error codes of the last sector are made from the repacked bytes too.
		at, end := track.RawOffset(r.At), track.RawOffset(r.At+r.Size)+rawcd.SectorSize
		plain.Repacked = append(plain.Repacked, match.Repacked{At: at, Size: end - at, Old: track.RawOffset(r.Old)})
	}
	return plain, data, nil
}

// repacked returns the parts of the new image's data that hold the game's own data in another packing.
func repacked(p *plan.Plan) (parts []match.Repacked, err error) {
	for _, r := range p.Repacked {
		// The new bytes may lie in a segment that only the new file has.
		at := p.Output.Offset(r.Space.File, 0) + p.Changed(r.Space).Offset(r.Range.Start)
		old := r.Space.Offset(r.Old)
		if p.Image.Tree != nil {
			if node, err := p.Image.Tree.Find(r.Space.File); err == nil { // A file that a patch has added has no old place.
				start, _ := node.Offset()
				old += start
			}
		}
		parts = append(parts, match.Repacked{At: at, Size: int64(r.Range.Len()), Old: old})
	}
	if p.Output.Disc == nil {
		return parts, nil
	}
	files, err := p.Output.Disc.Repacked()
	for _, file := range files {
		parts = append(parts, match.Repacked{At: file.New, Size: file.Size, Old: file.Old})
	}
	return parts, err
}

// Write writes the patch in a format that can copy from the source. progress may be nil.
func (p Public) Write(ctx context.Context, w io.Writer, format *patch.Format, progress dump.Progress) error {
	return create(ctx, w, format, p.Pair, progress)
}
