package image

import (
	"romgraft/internal/isa"
	"romgraft/internal/notation"
)

// Space is one file of an image, as its CPU addresses it.
type Space struct {
	File     string // empty for a ROM
	CPU      isa.CPU
	Data     []byte
	Segments []Segment
	Base     int64 // of Data in the image
}

// Segment is a stretch of a file that lies at an address.
type Segment struct {
	Address      uint32
	Offset, Size int
}

// Range returns the addresses that the segment takes.
func (s Segment) Range() notation.Range { return notation.Span(s.Address, s.Size) }

func (s *Space) segment(address uint32) (Segment, bool) {
	for _, segment := range s.Segments {
		if segment.Range().Has(address) {
			return segment, true
		}
	}
	return Segment{}, false
}

// Code returns the bytes of a segment.
func (s *Space) Code(segment Segment) isa.Code {
	return isa.Code{CPU: s.CPU, Bytes: s.Data[segment.Offset:][:segment.Size], Address: segment.Address}
}

// Around returns the whole segment that an address lies in.
func (s *Space) Around(address uint32) (isa.Code, bool) {
	segment, ok := s.segment(address)
	return s.Code(segment), ok
}

// Read returns the bytes at some addresses, if the file has them all.
func (s *Space) Read(r notation.Range) ([]byte, bool) {
	if code, ok := s.Around(r.Start); ok && code.Range().Covers(r) {
		return code.From(r.Start)[:r.Len():r.Len()], true
	}
	return nil, false
}

// Offset returns where an address lies in the image. Past the end of a ROM, that is where it would lie.
func (s *Space) Offset(address uint32) int64 {
	segment, _ := s.segment(address)
	return s.Base + int64(segment.Offset) + int64(address-segment.Address)
}

// Extent describes the addresses that the file has, for messages.
func (s *Space) Extent() (text string) {
	for i, segment := range s.Segments {
		if i > 0 {
			text += ", "
		}
		text += segment.Range().String()
	}
	return text
}

// Changes returns the ranges of offsets in which two files differ, joined across gaps of at most gap bytes.
func Changes(before, after []byte, gap int) (changes []notation.Range) {
	add := func(start, end int) {
		if last := len(changes) - 1; last >= 0 && start-int(changes[last].End) <= gap {
			changes[last].End = uint32(end)
		} else {
			changes = append(changes, notation.Range{Start: uint32(start), End: uint32(end)})
		}
	}
	shared := min(len(before), len(after))
	for i := range shared {
		if before[i] != after[i] {
			add(i, i+1)
		}
	}
	if len(before) != len(after) {
		changes = append(changes, notation.Range{Start: uint32(shared), End: uint32(max(len(before), len(after)))})
	}
	return changes
}
