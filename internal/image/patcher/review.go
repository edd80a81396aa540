package patcher

import (
	"fmt"
	"io"
	"math"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/format/dump/mdrom"
	"romgraft/internal/format/dump/rawcd"
	"romgraft/internal/format/patch/stream"
	"romgraft/internal/image/disc"
)

// review warns of a patch that did nothing, that does not fit the file, or that changed what an earlier one had.
// It records what is known of the fit.
func (c *chain) review(p patchFile, applied *AppliedPatch, before, after *io.SectionReader) (err error) {
	place := diag.Pos{File: p.path}
	if applied.Fit, err = c.checkFit(p, before, after); err != nil {
		return diag.Place(err, place)
	}
	if !p.Checked || p.Writes != nil {
		same, err := stream.Equal(c.ctx, before, after)
		if err != nil {
			return err
		}
		if same && (p.Writes == nil || p.Records > 0) {
			applied.Fit = Unchanged
			c.Notify(diag.Warnf("the file is already patched: this patch changes nothing in it").At(place))
		}
	}
	if len(c.Patches) == 1 {
		return nil
	}
	var touched stream.Spans
	if p.Writes == nil {
		touched, err = stream.Changes(c.ctx, before, after)
	} else {
		touched, err = p.Writes.Spans()
		if after.Size() < before.Size() { // the bytes that are cut off count as changed
			touched = append(touched, stream.Span{Start: after.Size(), End: before.Size()}).Sorted()
		}
	}
	// Any two patches of a ROM may both write its checksum, so that is no overlap. settleChecksum deals with it.
	if rom, form := readROM(c.base); rom != nil && form == (mdrom.Form{}) {
		touched = touched.Shared(stream.Spans{{End: mdrom.ChecksumAt}, {Start: mdrom.ChecksumAt + 2, End: math.MaxInt64}})
	}
	for i, earlier := range c.touched {
		c.warnOfOverlap(c.result.Patches[i].Path, p.path, earlier.Shared(touched))
	}
	c.touched = append(c.touched, touched)
	return err
}

func (c *chain) warnOfOverlap(earlier, later string, shared stream.Spans) {
	const shown = 4
	if len(shared) == 0 {
		return
	}
	var places []string
	for _, span := range shared[:min(len(shared), shown)] {
		places = append(places, fmt.Sprintf("$%06X-$%06X", span.Start, span.End-1))
	}
	if len(shared) > shown {
		places = append(places, "and "+notation.Count(len(shared)-shown, "more place"))
	}
	c.Notify(diag.Warnf("this patch overlaps %s in %s, and takes precedence", earlier, notation.Count(int(shared.Size()), "byte")).At(diag.Pos{File: later}).
		Notef("at %s", strings.Join(places, ", ")).Nextf("unless they were made to go together, leave one out"))
	c.result.Overlaps = append(c.result.Overlaps, Overlap{Earlier: earlier, Later: later, Bytes: shared.Size(), First: shared[0].Start})
}

// merge returns the current result plus the changes of one more patch. alone is the base with only that patch applied.
func (c *chain) merge(alone *io.SectionReader) (*draft, error) {
	changes := stream.Records(func(visit func(int64, []byte) error) error {
		return stream.Pairs(c.ctx, c.base, alone, alone.Size(), func(at int64, old, changed []byte) (err error) {
			shared := max(0, min(int64(len(old)), c.base.Size()-at))
			stream.Differences(old[:shared], changed[:shared], func(start, end int) {
				if err == nil {
					err = visit(at+int64(start), changed[start:end])
				}
			})
			if err != nil {
				return err
			}
			return visit(at+shared, changed[shared:])
		})
	})
	return c.newDraft(c.current.Inner.Size(), func(file stream.File) error {
		err := changes.Apply(c.ctx, file, c.current.Inner)
		if err == nil && alone.Size() < min(c.base.Size(), c.current.Inner.Size()) {
			return file.Truncate(alone.Size())
		}
		return err
	})
}

// executableCRC returns the number by which PCSX2 knows a disc or an executable, or "" for any other file.
func executableCRC(file *io.SectionReader) string {
	if track := rawcd.Open(file, 0); track != nil {
		file = io.NewSectionReader(track, 0, track.Size())
	}
	tree, err := disc.New("", file, file.Size())
	if err != nil {
		return ""
	}
	boot, err := tree.Boot()
	if err != nil {
		return ""
	}
	program, err := boot.File.Program()
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%08X", program.CRC())
}
