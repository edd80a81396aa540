// Package vdp is the Mega Drive's video chip: its ports, DMA, counters and interrupts. It draws nothing as it runs. Instead it
// keeps a journal of the bytes that changed during the last frame, from which Picture draws that frame on demand.
//
// Times are in master clocks. A line starts when the V counter increments.
package vdp

import (
	"encoding/binary"
)

// The chip's memories and registers are one array, so that one journal covers them all.
const (
	cramOffset  = 0x10000
	vsramOffset = cramOffset + 0x80
	regsOffset  = vsramOffset + 0x80
	cacheOffset = regsOffset + 0x20
	memSize     = cacheOffset + cachedBytes*maxSprites
	vsramSize   = 0x50
	regCount    = 24
)

// The registers.
const (
	regMode1 = iota
	regMode2
	regPlaneA
	regWindow
	regPlaneB
	regSprites
	_
	regBackdrop
	_
	_
	regHInterval
	regMode3
	regMode4
	regHScroll
	_
	regIncrement
	regPlaneSize
	regWindowX
	regWindowY
	regDMALength // two bytes, low first
	_
	regDMASource // three bytes
	_
	regDMAMode
)

// Bits of the mode registers.
const (
	mode1LatchCounter = 0x02
	mode1HInterrupt   = 0x10
	mode1BlankLeft    = 0x20
	mode2Mode5        = 0x04 // the Mega Drive's own mode, as opposed to the Master System's
	mode2Tall         = 0x08
	mode2DMA          = 0x10
	mode2VInterrupt   = 0x20
	mode2Display      = 0x40
	mode3ColumnScroll = 0x04
	mode4Wide         = 0x01
	mode4Interlace    = 0x02
	mode4DoubleHeight = 0x06
	mode4Shadow       = 0x08
)

// State is the chip's whole state. Its JSON names are part of the state file.
type State struct {
	Memory   [memSize]byte `json:"memory"`    // VRAM, CRAM, VSRAM, registers, the sprite cache
	HasCache bool          `json:"has_cache"` // false in a state file that lacks the sprite cache
	PAL      bool          `json:"pal"`

	Address     uint16   `json:"address"`
	Code        uint8    `json:"code"`
	HalfCommand bool     `json:"half_command"` // the control port waits for a second word
	FillArmed   bool     `json:"fill_armed"`   // the next data word starts a fill
	Words       uint64   `json:"words"`        // the last four words written, the newest lowest; they stay in the FIFO after they are done
	FIFO        [4]int64 `json:"fifo"`         // when each of them is done, oldest first
	BusyUntil   int64    `json:"busy_until"`   // when a fill or a copy is done
	FillLeft    int      `json:"fill_left"`    // the writes that a running fill has still to make
	FillFrom    int64    `json:"fill_from"`    // the time from which it makes them

	Line       int    `json:"line"`
	LineStart  int64  `json:"line_start"`
	Blanking   bool   `json:"blanking"` // between the last line of one picture and the first of the next
	Frames     int64  `json:"frames"`
	Field      field  `json:"field"`
	HCountdown int    `json:"h_countdown"`
	HPending   bool   `json:"h_pending"`
	VPending   bool   `json:"v_pending"`
	VDue       bool   `json:"v_due"`
	VAt        int64  `json:"v_at"` // when this frame's vertical interrupt is raised
	Latched    uint16 `json:"latched"`

	SpriteFlags uint16 `json:"sprite_flags"` // Collision and Overflow, since the status was last read
	Unexamined  int    `json:"unexamined"`   // the first line whose sprites SpriteFlags does not take in yet

	Journal []Change `json:"journal"`
}

// Change is a byte that was written while the picture was being drawn.
type Change struct {
	At   uint32 `json:"at"`
	Line uint8  `json:"line"`
	Old  uint8  `json:"old"`
}

// maxJournal is well above the number of writes that the chip can accept in a frame.
const maxJournal = 1 << 18

// VDP is one chip.
type VDP struct {
	State
	survey survey                      // follows from State
	source func(address uint32) uint16 // the 68000's bus, for DMA
	// DirectMemory, if set, speeds up DMA. It returns the bytes from an address of the 68000's bus to the end of their 64 KB
	// page, or nil if the page is not ROM or RAM.
	DirectMemory func(address uint32) []byte
	// OnWrite, if set, is told of each write to VRAM or CRAM.
	OnWrite func(Write)
}

// New returns a chip at the start of a vertical blank. It is in mode 5, in which the boot ROM of most consoles leaves it.
func New(pal bool, source func(address uint32) uint16) *VDP {
	v := &VDP{State: State{PAL: pal, HasCache: true, Line: shortHeight, Blanking: true, Unexamined: allExamined, VAt: -LineClocks}, source: source}
	v.Memory[regsOffset+regMode2] = mode2Mode5
	return v
}

// Load puts the chip into a state.
func (v *VDP) Load(s *State) {
	room := v.Journal[:0] // The room that it has grown to is kept.
	v.State = *s
	v.Journal = room
	v.Journal = append(v.Journal, s.Journal...)
	v.survey.current = false
	if !v.HasCache {
		v.fillCache()
	}
}

// Valid reports whether a state read from a file is one that the chip can be in at about the time now.
func (s *State) Valid(now int64) bool {
	const slack = 1 << 28 // longer than any DMA
	for _, change := range s.Journal {
		if change.At >= memSize {
			return false
		}
	}
	for _, t := range append(s.FIFO[:], s.BusyUntil, s.FillFrom, s.VAt, s.LineStart) {
		if t > now+slack {
			return false
		}
	}
	if s.Field > oddField || s.FillLeft < 0 || s.FillLeft > longestDMA || s.Unexamined < 0 || s.SpriteFlags&^(Collision|Overflow) != 0 {
		return false
	}
	return s.Line >= 0 && s.Line < s.lines() && s.LineStart > now-slack && s.HCountdown >= 0 && s.HCountdown <= 0xFF
}

func (s *State) reg(n int) uint8 { return s.Memory[regsOffset+n] }

func (s *State) word(at int) uint16 { return uint16(s.Memory[at])<<8 | uint16(s.Memory[at+1]) }

func (v *VDP) store(at int, value uint8) {
	if old := v.Memory[at]; !v.Blanking && old != value && len(v.Journal) < maxJournal {
		v.Journal = append(v.Journal, Change{uint32(at), uint8(v.Line), old})
	}
	v.Memory[at] = value
}

// storeWord is store for the word at an even address.
func (v *VDP) storeWord(at int, value uint16) {
	word := v.Memory[at : at+2]
	if !v.Blanking && binary.BigEndian.Uint16(word) != value && len(v.Journal) < maxJournal {
		v.Journal = append(v.Journal, Change{uint32(at), uint8(v.Line), word[0]}, Change{uint32(at + 1), uint8(v.Line), word[1]})
	}
	binary.BigEndian.PutUint16(word, value)
}
