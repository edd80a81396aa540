// Package rawcd reads the data track of a raw CD image, which stores each sector with its header and error codes.
// It also rewrites sectors, and computes their new error codes.
package rawcd

import (
	"fmt"
	"io"

	"romgraft/internal/base/diag"
	"romgraft/internal/format/container/iso9660"
	"romgraft/internal/format/part"
)

// The sizes of a sector.
const (
	SectorSize  = 2352 // with its sync, address and error codes
	DataSize    = 2048
	headerSize  = 16 // the sync mark, the address and the mode, which MODE2/2336 leaves out
	subchannel  = 96 // all the subchannel data, which some images store after each sector
	subchannelQ = 16 // only subchannel Q, which other images store instead
)

const (
	syncMark = "\x00\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x00"
	modeAt   = 15
	// pregap is the two seconds of sectors before sector 0, which some images keep.
	pregap = 150
	// descriptorSector holds the volume descriptor. The sectors before it may be blank.
	descriptorSector = 16
)

// layout is how an image keeps each sector.
type layout struct {
	mode    byte
	stride  int64 // from one sector to the next in the image
	omitted int64 // bytes at the start of a sector that the image leaves out
}

func layouts() []layout {
	all := []layout{{mode: 2, stride: SectorSize - headerSize, omitted: headerSize}, {mode: 1, stride: DataSize, omitted: headerSize}}
	for _, stride := range []int64{SectorSize, SectorSize + subchannel, SectorSize + subchannelQ} {
		all = append(all, layout{mode: 1, stride: stride}, layout{mode: 2, stride: stride})
	}
	return all
}

// dataAt returns where the data lies in a sector as the image keeps it.
func (l layout) dataAt() int64 { return dataAt(l.mode) - l.omitted }

// dataAt returns where the data lies in a whole sector of a mode.
func dataAt(mode byte) int64 {
	if mode == 1 {
		return 16
	}
	return 24
}

// Track is a data track. It reads as an image of 2,048-byte sectors.
type Track struct {
	layout
	whole *io.SectionReader
	raw   *io.SectionReader // the image from sector 0 on
	first int64             // how many sectors the image keeps before sector 0
}

// Open returns the track of an image, or nil if the image is a plain one or no disc. The track starts where
// its volume descriptor is found: at the start of the image, after the usual pregap, or at the sector
// that a cue sheet gives as its index 1. Without a sheet, index1 is 0.
func Open(raw *io.SectionReader, index1 int64) *Track {
	if iso9660.Is(raw) {
		return nil
	}
	var withoutVolume *Track // the answer if no layout reveals a file system
	for _, first := range []int64{0, index1, pregap} {
		for _, l := range layouts() {
			start := first * l.stride
			if start >= raw.Size() {
				continue
			}
			t := &Track{layout: l, whole: raw, raw: io.NewSectionReader(raw, start, raw.Size()-start), first: first}
			if err := t.checkSector(descriptorSector); err != nil {
				continue
			}
			if iso9660.Is(t) {
				return t
			}
			// A sync mark is enough to tell a CD, even one that has no file system.
			if l.omitted == 0 && first == 0 {
				withoutVolume = t
			}
		}
	}
	return withoutVolume
}

func (t *Track) String() string {
	if t.first > 0 {
		return fmt.Sprintf("raw CD (MODE%d/%d, after a pregap of %d sectors)", t.mode, t.stride, t.first)
	}
	return fmt.Sprintf("raw CD (MODE%d/%d)", t.mode, t.stride)
}

// Size returns how many bytes of data the whole sectors hold.
func (t *Track) Size() int64 { return t.raw.Size() / t.stride * DataSize }

// RawOffset returns where a byte of the data lies in the raw image.
func (t *Track) RawOffset(offset int64) int64 {
	return (t.first+offset/DataSize)*t.stride + t.dataAt() + offset%DataSize
}

// ReadAt implements io.ReaderAt.
func (t *Track) ReadAt(out []byte, offset int64) (int, error) {
	const batch = 64 // sectors
	var raw []byte
	for done := 0; done < len(out); {
		at := offset + int64(done)
		if at < 0 || at >= t.Size() {
			return done, io.EOF
		}
		first, last := at/DataSize, (min(offset+int64(len(out)), t.Size())-1)/DataSize
		size := min(last-first+1, batch) * t.stride
		if raw == nil {
			raw = make([]byte, size)
		}
		if n, err := t.raw.ReadAt(raw[:size], first*t.stride); int64(n) < size {
			return done, err
		}
		for start, skip := t.dataAt(), at%DataSize; start < size; start, skip = start+t.stride, 0 {
			done += copy(out[done:], raw[start+skip:start+DataSize])
		}
	}
	return len(out), nil
}

// storedPart returns the part of a whole sector that the image stores.
func (t *Track) storedPart(sector []byte) []byte {
	return sector[t.omitted:min(t.omitted+t.stride, SectorSize)]
}

// checkSector fails unless the sector is a data sector of the track's mode.
func (t *Track) checkSector(number int64) error {
	sector := make([]byte, SectorSize)
	copy(sector, syncMark)
	sector[modeAt] = t.mode
	if err := part.Fill(t.raw, t.storedPart(sector), number*t.stride, fmt.Sprint("sector ", number)); err != nil {
		return err
	}
	if string(sector[:len(syncMark)]) != syncMark || sector[modeAt] != t.mode {
		return diag.Errorf("sector %d has to change, but is not a data sector of mode %d", number, t.mode).Nextf("dump the disc again")
	}
	return nil
}
