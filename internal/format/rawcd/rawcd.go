// Package rawcd reads the data track of a CD image that keeps whole sectors, and rewrites sectors with their error codes.
package rawcd

import (
	"fmt"
	"io"

	"romgraft/internal/diag"
	"romgraft/internal/format/part"
)

// The sizes of a sector.
const (
	SectorSize = 2352 // with its sync, address and error codes
	DataSize   = 2048
	subchannel = 96 // which some images keep after each sector
)

const (
	syncMark = "\x00\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x00"
	modeAt   = 15
)

// Track is a data track. It reads as an image of 2,048-byte sectors.
type Track struct {
	raw    *io.SectionReader
	stride int64
	mode   byte
}

// Open returns the track of an image, or nil if the image does not keep whole sectors.
// It goes by sector 16, since the sectors before the volume descriptor may be blank.
func Open(raw *io.SectionReader) *Track {
	for _, stride := range []int64{SectorSize, SectorSize + subchannel} {
		head := make([]byte, modeAt+1)
		if part.Fill(raw, head, 16*stride, "") == nil && isData(head) {
			return &Track{raw, stride, head[modeAt]}
		}
	}
	return nil
}

func isData(sector []byte) bool {
	return string(sector[:len(syncMark)]) == syncMark && (sector[modeAt] == 1 || sector[modeAt] == 2)
}

// dataAt returns where the data lies in a sector of a mode.
func dataAt(mode byte) int64 {
	if mode == 1 {
		return 16
	}
	return 24
}

func (t *Track) String() string { return fmt.Sprintf("raw CD (MODE%d/%d)", t.mode, t.stride) }

// Size returns how many bytes of data the whole sectors hold.
func (t *Track) Size() int64 { return t.raw.Size() / t.stride * DataSize }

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
		for start, skip := dataAt(t.mode), at%DataSize; start < size; start, skip = start+t.stride, 0 {
			done += copy(out[done:], raw[start+skip:start+DataSize])
		}
	}
	return len(out), nil
}

// Rewrite turns edits of the data, which are in order and do not overlap, into edits of the
// image: one for each sector that they touch, with its error codes computed anew.
func (t *Track) Rewrite(edits []part.Edit) ([]part.Edit, error) {
	var sectors []part.Edit
	for _, edit := range edits {
		for at, left := edit.Offset, edit.New; len(left) > 0; {
			if offset := at / DataSize * t.stride; len(sectors) == 0 || sectors[len(sectors)-1].Offset != offset {
				sector, err := part.Read(t.raw, offset, SectorSize, fmt.Sprint("sector ", at/DataSize))
				if err != nil {
					return nil, err
				}
				if !isData(sector) || sector[modeAt] != t.mode {
					return nil, diag.Errorf("sector %d has to change, but is not a data sector of mode %d", at/DataSize, t.mode).Nextf("dump the disc again")
				}
				sectors = append(sectors, part.Edit{Offset: offset, New: sector})
			}
			n := copy(sectors[len(sectors)-1].New[dataAt(t.mode):][at%DataSize:DataSize], left)
			at, left = at+int64(n), left[n:]
		}
	}
	for _, sector := range sectors {
		seal(sector.New)
	}
	return sectors, nil
}

// Build makes a raw image of mode 1, or of mode 2 and form 1, from whole sectors of data.
func Build(data []byte, mode byte) []byte {
	const leadIn, perSecond, dataSubmode = 150, 75, 0x08
	bcd := func(n int) byte { return byte(n/10<<4 | n%10) }
	image := make([]byte, len(data)/DataSize*SectorSize)
	for i := range len(data) / DataSize {
		sector, frame := image[i*SectorSize:][:SectorSize], i+leadIn
		copy(sector, append([]byte(syncMark), bcd(frame/perSecond/60), bcd(frame/perSecond%60), bcd(frame%perSecond), mode, 0, 0, dataSubmode, 0, 0, 0, dataSubmode, 0))
		copy(sector[dataAt(mode):], data[i*DataSize:][:DataSize])
		seal(sector)
	}
	return image
}
