// Package ips writes and applies IPS patches: records of an offset and new
// bytes or a run, and an optional length to cut the file to.
package ips

import (
	"bytes"

	"romgraft/internal/diag"
)

// Magic starts every IPS patch.
const Magic = "PATCH"

const (
	endMark   = "EOF"
	endOffset = 0x454F46 // the offset that reads as endMark
	reach     = 1 << 24
	maxRecord = 0xFFFF
	headerLen = 5 // of a record
	runLen    = headerLen + 3
)

// Create returns a patch that turns source into target.
func Create(source, target []byte) ([]byte, error) {
	// Where the file grows, its last byte has to be written even if it is zero.
	differs := func(i int) bool { return i >= len(source) || source[i] != target[i] }
	patch := []byte(Magic)
	for at := 0; at < len(target); {
		if !differs(at) {
			at++
			continue
		}
		end := at + 1
		for i := end; i < len(target) && i-end <= headerLen; i++ { // a short gap is cheaper than a new record
			if differs(i) {
				end = i + 1
			}
		}
		if end > reach {
			return nil, beyondReach()
		}
		patch, at = appendRecords(patch, target, at, end), end
	}
	patch = append(patch, endMark...)
	if len(target) < len(source) {
		if len(target) >= reach {
			return nil, beyondReach()
		}
		patch = append24(patch, len(target))
	}
	return patch, nil
}

func beyondReach() error {
	return diag.Errorf("an IPS patch cannot reach past 16 MiB, and the files differ there").Nextf("write a BPS patch: name the output .bps")
}

func append24(out []byte, n int) []byte { return append(out, byte(n>>16), byte(n>>8), byte(n)) }

func appendRecords(patch, target []byte, at, end int) []byte {
	for at < end {
		start := at
		if start == endOffset {
			start--
		}
		data := target[start:min(end, start+maxRecord)]
		if run := runLength(data); run > runLen {
			patch, at = append(append24(patch, start), 0, 0, byte(run>>8), byte(run), data[0]), start+run
			continue
		}
		length := at - start + 1
		for length < len(data) && runLength(data[length:min(len(data), length+runLen+headerLen+1)]) <= runLen+headerLen {
			length++
		}
		patch, at = append(append(append24(patch, start), byte(length>>8), byte(length)), data[:length]...), start+length
	}
	return patch
}

func runLength(data []byte) (n int) {
	for n < len(data) && data[n] == data[0] {
		n++
	}
	return n
}

// Record is one write of a patch.
type Record struct {
	Offset int
	Data   []byte // one byte, for a run
	Len    int
}

// Patch is a patch that has been read and found whole.
type Patch struct {
	Records []Record
	Length  int // to cut the result to, or -1
}

// Parse reads a patch.
func Parse(data []byte) (*Patch, error) {
	p := &Patch{Length: -1}
	for rest := bytes.TrimPrefix(data, []byte(Magic)); ; {
		// The end mark is also an offset. It ends the patch only where nothing but a length can follow.
		if tail, ok := bytes.CutPrefix(rest, []byte(endMark)); ok && (len(tail) == 0 || len(tail) == 3) {
			if len(tail) == 3 {
				p.Length = number(tail)
			}
			return p, nil
		}
		record, size := parseRecord(rest)
		if size == 0 {
			return nil, diag.Errorf("the IPS patch is cut off or damaged at byte %d", len(data)-len(rest)).Nextf("get the patch again")
		}
		p.Records, rest = append(p.Records, record), rest[size:]
	}
}

func number(digits []byte) (n int) {
	for _, b := range digits {
		n = n<<8 | int(b)
	}
	return n
}

func parseRecord(data []byte) (record Record, size int) {
	if len(data) < headerLen {
		return Record{}, 0
	}
	switch offset, length := number(data[:3]), number(data[3:headerLen]); {
	case length == 0 && len(data) >= runLen:
		return Record{offset, data[runLen-1 : runLen], number(data[headerLen : runLen-1])}, runLen
	case length > 0 && len(data) >= headerLen+length:
		return Record{offset, data[headerLen : headerLen+length], length}, headerLen + length
	}
	return Record{}, 0
}

// Apply returns the patched copy of source. IPS holds nothing to check the source against.
func (p *Patch) Apply(source []byte) []byte {
	out := bytes.Clone(source)
	for _, r := range p.Records {
		if missing := r.Offset + r.Len - len(out); missing > 0 {
			out = append(out, make([]byte, missing)...)
		}
		span := out[r.Offset : r.Offset+r.Len]
		for filled := copy(span, r.Data); filled < len(span); {
			filled += copy(span[filled:], span[:filled])
		}
	}
	if p.Length >= 0 && p.Length < len(out) {
		out = out[:p.Length]
	}
	return out
}
