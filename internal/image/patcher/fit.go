package patcher

import (
	"fmt"
	"io"
	"slices"

	"romgraft/internal/base/diag"
	"romgraft/internal/format/dump/mdrom"
	"romgraft/internal/format/patch/stream"
)

// checkFit looks at a patch's result for signs that the patch is damaged or is for another game.
// It is for formats that do not check that themselves.
func (c *chain) checkFit(p patchFile, before, after *io.SectionReader) (Fit, error) {
	if p.Target != nil { // the patch states the size and the CRC of both files
		return Verified, nil
	}
	old, _ := readROM(before)
	if after.Size() == 0 && (old != nil || executableCRC(before) != "") {
		return Doubtful, diag.Errorf("the patch would leave an empty file of this game").Nextf("download it again")
	}
	if p.ChecksResult {
		return Verified, nil
	}
	rom, _ := readROM(after)
	confirmed, sign := c.judgeChecksum(p, old, rom)
	if confirmed {
		return Confirmed, nil
	}
	var err error
	if sign == "" && !statesNewSize(old, rom) {
		sign, err = gapAfterEnd(p, before.Size())
	}
	if sign == "" && err == nil {
		sign, err = c.damage(p, before, after, old, rom)
	}
	switch {
	case sign != "":
		c.Notify(diag.Warnf("the patch may be for another game").Notef("%s", sign).At(diag.Pos{File: p.path}).
			Nextf("check that this is the game, the revision and the form of dump that the patch's author names"))
		return Doubtful, err
	case p.Checked:
		return Verified, err
	}
	return Unknown, err
}

// judgeChecksum looks at the checksum that a patch writes, if any: a right one confirms the game, and a wrong one is a sign
// against it. old and rom are nil unless the files are ROMs.
func (c *chain) judgeChecksum(p patchFile, old, rom []byte) (confirmed bool, sign string) {
	if old == nil || rom == nil {
		return false, ""
	}
	written := mdrom.ReadHeader(rom).Checksum
	base, _ := readROM(c.base)
	switch {
	// A checksum of zero does not count, since hacks write that to switch the check off.
	case slices.Contains([]uint16{0, mdrom.ReadHeader(old).Checksum, mdrom.ReadHeader(base).Checksum}, written):
		return false, ""
	case hasPlausibleChecksum(rom, old) || c.fitsBaseAlone(p, base):
		return true, ""
	}
	return false, fmt.Sprintf("it writes the checksum $%04X, and the result sums to $%04X", written, mdrom.Checksum(rom))
}

// statesNewSize reports whether a patch has expanded a ROM, and says so in its header.
func statesNewSize(old, rom []byte) bool {
	if old == nil || len(rom) <= len(old) {
		return false
	}
	end := mdrom.ReadHeader(rom).End
	return int64(end)+1 == int64(len(rom)) && end != mdrom.ReadHeader(old).End
}

// damage says how a patch has broken a game that worked, or returns "".
func (c *chain) damage(p patchFile, before, after *io.SectionReader, old, rom []byte) (string, error) {
	switch {
	case old != nil && rom == nil:
		return "the result no longer has a Mega Drive ROM's header", nil
	case old != nil:
		if crash := c.Crash(c.ctx, rom); crash != "" && c.Crash(c.ctx, old) == "" {
			return "the game started before, and now it crashes: " + crash, nil
		}
		return "", c.ctx.Err()
	case executableCRC(before) == "":
		return "", nil
	case executableCRC(after) == "":
		return "the result no longer has an executable that can be read", nil
	case p.Writes == nil || !c.isDisc(before):
		return "", nil
	}
	// A disc's first sectors belong to no file. A patch for a ROM or for a single file often writes there.
	const systemArea = 16 * 2048
	spans, err := p.Writes.Spans()
	if early := spans.Shared(stream.Spans{{End: systemArea}}); len(early) > 0 {
		return fmt.Sprintf("it writes at $%06X, before the start of the disc's file system", early[0].Start), err
	}
	return "", err
}

// gapAfterEnd says where a patch writes far past the end of a file, or returns "".
func gapAfterEnd(p patchFile, oldSize int64) (string, error) {
	if p.Writes == nil || p.Reach <= oldSize {
		return "", nil
	}
	// Some patchers leave out the zeros of what they add, so the first record past the end may start a little after it.
	const skippedZeros = 16
	spans, err := p.Writes.Spans()
	added := spans.Shared(stream.Spans{{Start: oldSize, End: p.Reach}})
	if err != nil || len(added) == 0 || added[0].Start < oldSize+skippedZeros {
		return "", err
	}
	return fmt.Sprintf("it writes at $%06X, past the end of the image, which has %d bytes", added[0].Start, oldSize), nil
}

// fitsBaseAlone reports whether a patch, applied without the patches before it, gives a ROM with a right checksum.
func (c *chain) fitsBaseAlone(p patchFile, base []byte) bool {
	if c.current == nil || c.Merge {
		return false
	}
	trial := stream.Memory{Limit: mdrom.MaxSize + mdrom.CopierHeader}
	if _, err := p.Apply(c.ctx, &trial, c.base); err != nil {
		return false
	}
	rom, _ := readROM(stream.Of(trial.Data))
	return rom != nil && hasPlausibleChecksum(rom, base)
}
