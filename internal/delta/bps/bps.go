// Package bps writes and applies BPS patches: copies from the source and from
// the output so far, and new bytes, with the size and CRC-32 of both files.
package bps

import (
	"encoding/binary"
	"hash/crc32"

	"romgraft/internal/diag"
)

// Magic starts every BPS patch.
const Magic = "BPS1"

// The actions.
const (
	sourceRead = iota
	targetRead
	sourceCopy
	targetCopy
)

const (
	footerLen = 12
	maxTarget = 2 << 30 // the result is made in memory
)

// Identity is how a patch knows a file.
type Identity struct {
	Size  int64  `json:"size"`
	CRC32 uint32 `json:"crc32"`
}

func identify(data []byte) Identity { return Identity{int64(len(data)), crc32.ChecksumIEEE(data)} }

// Patch is a patch that has been read and found whole.
type Patch struct {
	Source, Target Identity
	Metadata       []byte
	actions        []byte
}

func damaged() error {
	return diag.Errorf("the BPS patch is cut off or damaged").Nextf("get the patch again")
}

// Parse reads a patch.
func Parse(data []byte) (*Patch, error) {
	end := len(data) - footerLen
	if end < len(Magic) || crc32.ChecksumIEEE(data[:end+8]) != binary.LittleEndian.Uint32(data[end+8:]) {
		return nil, damaged()
	}
	r := reader{data: data[len(Magic):end]}
	p := &Patch{
		Source: Identity{r.number(), binary.LittleEndian.Uint32(data[end:])},
		Target: Identity{r.number(), binary.LittleEndian.Uint32(data[end+4:])},
	}
	if p.Metadata = r.bytes(r.number()); r.failed {
		return nil, damaged()
	}
	p.actions = r.data
	return p, nil
}

type reader struct {
	data   []byte
	failed bool
}

func (r *reader) bytes(n int64) []byte {
	if n > int64(len(r.data)) {
		r.failed, r.data = true, nil
		return nil
	}
	taken := r.data[:n]
	r.data = r.data[n:]
	return taken
}

// number reads seven bits a byte, lowest first. Each further byte adds one, so no number has two forms.
func (r *reader) number() (n int64) {
	for shift := 0; shift < 56 && len(r.data) > 0; shift += 7 {
		b := r.bytes(1)[0]
		if n += int64(b&0x7F) << shift; b&0x80 != 0 {
			return n
		}
		n += 0x80 << shift
	}
	r.failed = true
	return 0
}

func (r *reader) signed() int64 {
	n := r.number()
	return (1 - n&1*2) * (n >> 1)
}

// Apply returns the target, after checking that source is the file that the patch was made for.
func (p *Patch) Apply(source []byte) ([]byte, error) {
	switch found := identify(source); found {
	case p.Source:
	case p.Target:
		return nil, diag.Errorf("the file is already patched: it is this patch's result").Nextf("use it as it is, or start from the clean dump")
	default:
		return nil, diag.Errorf("the patch is for another file").
			Notef("expected %d bytes with CRC-32 %08x", p.Source.Size, p.Source.CRC32).
			Notef("found    %d bytes with CRC-32 %08x", found.Size, found.CRC32).
			Nextf("use the dump that the patch's author names")
	}
	if p.Target.Size > maxTarget {
		return nil, diag.Errorf("the patch makes a file of %d bytes; the limit for BPS is %d", p.Target.Size, maxTarget).Nextf("ask its author for an xdelta patch")
	}
	out, ok := p.run(source)
	if !ok || identify(out) != p.Target {
		return nil, damaged()
	}
	return out, nil
}

func (p *Patch) run(source []byte) (out []byte, ok bool) {
	var sourceAt, targetAt int64
	out = make([]byte, 0, min(p.Target.Size, int64(len(source)+len(p.actions))))
	for r := (reader{data: p.actions}); len(r.data) > 0; {
		command := r.number()
		length, at := command>>2+1, int64(len(out))
		if length > p.Target.Size-at {
			return nil, false
		}
		switch command & 3 {
		case targetRead:
			out = append(out, r.bytes(length)...)
		case sourceCopy:
			at = sourceAt + r.signed()
			sourceAt = at + length
			fallthrough
		case sourceRead:
			if at < 0 || at+length > int64(len(source)) {
				return nil, false
			}
			out = append(out, source[at:at+length]...)
		case targetCopy:
			from := targetAt + r.signed()
			if from < 0 || from >= at {
				return nil, false
			}
			for targetAt = from + length; int64(len(out)) < at+length; { // it may overlap what it writes
				out = append(out, out[from:from+min(int64(len(out))-from, at+length-int64(len(out)))]...)
			}
		}
		if r.failed {
			return nil, false
		}
	}
	return out, true
}
