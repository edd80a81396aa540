package patcher

import (
	"encoding/binary"
	"io"

	"romgraft/internal/base/diag"
	"romgraft/internal/format/dump/mdrom"
	"romgraft/internal/format/part"
	"romgraft/internal/format/patch/stream"
)

// readROM returns the plain ROM in a file, and the form in which the file stores it.
// The ROM is nil unless the file is a Mega Drive ROM with a header.
func readROM(file *io.SectionReader) (rom []byte, form mdrom.Form) {
	if file.Size() > mdrom.MaxSize+mdrom.CopierHeader {
		return nil, form
	}
	data, _ := part.Read(file, 0, file.Size(), "") // a file that cannot be read is not a ROM
	form, hasSegaMark := mdrom.FormOf(data)
	rom, _ = form.Decode(data)
	if len(rom) < mdrom.HeaderEnd || !hasSegaMark && !mdrom.Is(rom) {
		return nil, form
	}
	return rom, form
}

// hasRightChecksum reports whether the checksum in a ROM's header is Sega's standard sum of its contents.
func hasRightChecksum(rom []byte) bool {
	return len(rom) >= mdrom.HeaderEnd && mdrom.Checksum(rom[:mdrom.Summed(rom)]) == mdrom.ReadHeader(rom).Checksum
}

// hasSGDKChecksum reports whether the XOR of all words is zero, which is how the SGDK toolkit chooses the checksum.
func hasSGDKChecksum(rom []byte) bool {
	var xor uint16
	for ; len(rom) >= 2; rom = rom[2:] {
		xor ^= binary.BigEndian.Uint16(rom)
	}
	return xor == 0
}

// hasPlausibleChecksum reports whether a patched ROM's checksum is right in any of the ways in which games compute it.
// A game that was expanded may still sum only as many bytes as it did before.
func hasPlausibleChecksum(rom, unpatched []byte) bool {
	oldLength := min(mdrom.Summed(unpatched), len(rom))
	return hasRightChecksum(rom) || hasSGDKChecksum(rom) || mdrom.Checksum(rom[:oldLength]) == mdrom.ReadHeader(rom).Checksum
}

// settleChecksum corrects the result's checksum if that was requested. Otherwise it gives a notice if the patches have made it wrong.
func (c *chain) settleChecksum() error {
	rom, form := readROM(c.current.Inner)
	if rom == nil && c.FixChecksum {
		return diag.Errorf("only a Mega Drive ROM has a checksum to correct, and the result is not one").At(diag.Pos{File: c.Image}).Commandf("leave out --fix-checksum").
			Pagef("untick “Correct the checksum”")
	}
	if rom == nil || hasRightChecksum(rom) {
		return nil
	}
	header, summed := mdrom.ReadHeader(rom), len(rom)
	old, _ := readROM(c.base)
	if mdrom.Summed(old) < len(old) && header.End >= mdrom.HeaderEnd { // this game sums only up to the end address in its header
		summed = int(min(int64(header.End)+1, int64(summed)))
	}
	sum := mdrom.Checksum(rom[:summed])
	if !c.FixChecksum {
		// After a patch for another game, the advice would only hide the mistake.
		if hasRightChecksum(old) && !c.result.IsInDoubt() && !hasSGDKChecksum(rom) {
			c.Notify(diag.Noticef("the result's header has the checksum $%04X, and its contents sum to $%04X", header.Checksum, sum).
				Commandf("if the game stops at a red screen, add --fix-checksum").
				Pagef("if the game stops at a red screen, apply it again with “Correct the checksum”"))
		}
		return nil
	}
	binary.BigEndian.PutUint16(rom[mdrom.ChecksumAt:], sum)
	file := form.Encode(rom)
	if form.Header { // keep the file's own copier header
		if err := part.Fill(c.current.Inner, file[:mdrom.CopierHeader], 0, "the result"); err != nil {
			return err
		}
	}
	fixed, err := c.newDraft(0, func(out stream.File) error {
		_, err := out.WriteAt(file, 0)
		return err
	})
	if err != nil {
		return err
	}
	c.keep(fixed)
	c.result.Checksum = &FixedChecksum{Old: header.Checksum, New: sum}
	return nil
}
