package vcdiff

import (
	"bytes"
	"encoding/binary"
	"slices"
)

const (
	// minMatch is the shortest copy or run that costs less than adding its bytes.
	minMatch = 6
	hashBits = 17
)

// encoder builds one window at a time.
type encoder struct {
	old, scratch []byte // a chunk each
	// Where in the chunk each hash was last seen. Entries of earlier chunks are harmless, since every match is checked.
	inOld, inNew []int32

	sections
}

// sections is the window so far.
type sections struct {
	data, instructions, addresses []byte
	cache                         addressCache
	sourceSize, made              int64
	// A copy is held back, since the next chunk may continue it.
	copyFrom, copySize int64
}

func newEncoder() *encoder {
	return &encoder{
		old: make([]byte, chunkSize), scratch: make([]byte, chunkSize),
		inOld: make([]int32, 1<<hashBits), inNew: make([]int32, 1<<hashBits),
	}
}

// begin forgets everything, so that a patch does not depend on which worker had which window.
func (e *encoder) begin(sourceSize int64) {
	e.sections = sections{sourceSize: sourceSize}
	clear(e.inOld)
	clear(e.inNew)
}

func hash(data []byte) uint64 {
	return binary.LittleEndian.Uint64(data) << (64 - 8*minMatch) * 0x9E3779B97F4A7C15 >> (64 - hashBits)
}

// common counts the equal bytes at the start of a[from:] and b.
func common(a []byte, from int, b []byte) (n int) {
	a = a[min(from, len(a)):]
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// compare encodes one chunk, which starts at base in the window. Besides bytes that stayed, it finds those
// that moved within the chunk, as the records after a shortened message do, and those that repeat.
func (e *encoder) compare(base int64, old, changed []byte) {
	if bytes.Equal(old, changed) {
		e.copy(base, len(old))
		return
	}
	// Backwards, so that the first occurrence, which has the most after it, is the one kept.
	for at := len(old) - 8; at >= 0; at-- {
		e.inOld[hash(old[at:])] = int32(at)
	}
	added := 0 // the start of the bytes that nothing has matched
	for at := 0; at < len(changed); {
		rest := changed[at:]
		from, length := base+int64(at), common(old, at, rest)
		if len(rest) >= 8 {
			key := hash(rest)
			if moved := int(e.inOld[key]); moved != at {
				if n := common(old, moved, rest); n > length {
					from, length = base+int64(moved), n
				}
			}
			if earlier := int(e.inNew[key]); earlier < at {
				if n := common(changed, earlier, rest); n > length {
					from, length = e.sourceSize+base+int64(earlier), n
				}
			}
			e.inNew[key] = int32(at)
		}
		run := 1 + common(rest, 1, rest)
		if max(run, length) < minMatch {
			at++
			continue
		}
		e.add(changed[added:at])
		if run > length {
			e.run(rest[0], run)
		} else {
			e.copy(from, length)
		}
		at += max(run, length)
		added = at
	}
	e.add(changed[added:])
}

func (s *sections) add(data []byte) {
	if len(data) == 0 {
		return
	}
	s.flushCopy()
	if len(data) < codeCopy-codeAdd {
		s.instructions = append(s.instructions, byte(codeAdd+len(data)))
	} else {
		s.instructions = appendInt(append(s.instructions, codeAdd), int64(len(data)))
	}
	s.data, s.made = append(s.data, data...), s.made+int64(len(data))
}

func (s *sections) run(value byte, size int) {
	s.flushCopy()
	s.instructions = appendInt(append(s.instructions, codeRun), int64(size))
	s.data, s.made = append(s.data, value), s.made+int64(size)
}

func (s *sections) copy(from int64, size int) {
	// One copy may not run from the source on into the target.
	if s.copySize == 0 || from != s.copyFrom+s.copySize || from == s.sourceSize {
		s.flushCopy()
		s.copyFrom = from
	}
	s.copySize += int64(size)
}

func (s *sections) flushCopy() {
	if s.copySize == 0 {
		return
	}
	mode, value := modeSelf, s.copyFrom
	if back := s.sourceSize + s.made - s.copyFrom; back < value {
		mode, value = modeHere, back
	}
	for i, near := range s.cache.near {
		if ahead := s.copyFrom - near; ahead >= 0 && ahead < value {
			mode, value = modeNear+i, ahead
		}
	}
	s.cache.remember(s.copyFrom)
	s.addresses = appendInt(s.addresses, value)
	if code := byte(codeCopy + 16*mode); s.copySize >= 4 && s.copySize <= 18 {
		s.instructions = append(s.instructions, code+byte(s.copySize-3))
	} else {
		s.instructions = appendInt(append(s.instructions, code), s.copySize)
	}
	s.made, s.copySize = s.made+s.copySize, 0
}

// finish returns the window, whose stretch of the source begins at start.
func (s *sections) finish(start int64, sum adler) []byte {
	s.flushCopy()
	head := []byte{hasChecksum}
	if s.sourceSize > 0 {
		head = appendInt(appendInt([]byte{hasChecksum | fromSource}, s.sourceSize), start)
	}
	sizes := append(appendInt(nil, s.made), 0) // no section is compressed
	length := 0
	for _, section := range [][]byte{s.data, s.instructions, s.addresses} {
		sizes, length = appendInt(sizes, int64(len(section))), length+len(section)
	}
	sizes = binary.BigEndian.AppendUint32(sizes, uint32(sum))
	return slices.Concat(appendInt(head, int64(len(sizes)+length)), sizes, s.data, s.instructions, s.addresses)
}
