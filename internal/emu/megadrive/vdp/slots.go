package vdp

import "slices"

// The chip accesses its memory once in two pixels. The slots that it needs neither for the picture nor for refreshing are free
// for the FIFO and for DMA. A slot moves a byte of VRAM, or a word of CRAM or VSRAM.

const (
	// fifoLatency is how long a word takes through an empty FIFO before a slot can write it.
	fifoLatency = 48
	// stallEnd is how long the 68000 takes to finish a stalled write after the FIFO has made room: two of its cycles.
	stallEnd = 14
	// slotGrain divides the time of every free slot.
	slotGrain = 4
)

// slotTable holds the free slots of a line in one width.
type slotTable struct {
	blank  int64                         // how many a blank line has; they are taken to be evenly spread
	drawn  int64                         // how many a line of the picture has
	at     [32]uint16                    // the clocks into such a line of each, and then of the next line's
	passed [LineClocks / slotGrain]uint8 // how many of them have come by each moment
}

// The free slots during the picture, by their H counter, as Nemesis measured them on the chip's bus. Three of every four pairs
// of columns have one, and the rest lie around the horizontal blank.
var (
	narrowSlots = newSlotTable(&narrowScan, 166, 2, 10, 18, 34, 42, 50, 66, 74, 82, 98, 106, 114, 129, 130, 144, 243)
	wideSlots   = newSlotTable(&wideScan, 204, 2, 10, 18, 34, 42, 50, 66, 74, 82, 98, 106, 114, 130, 138, 146, 161, 162, 232)
)

func newSlotTable(scan *scan, blank int64, counters ...uint16) (t slotTable) {
	t.blank = blank
	previous := scan.hCounter(0)
	for into := int64(0); into < LineClocks; into += slotGrain {
		counter := scan.hCounter(into)
		if counter != previous && slices.Contains(counters, counter) {
			t.at[t.drawn] = uint16(into)
			t.drawn++
		}
		t.passed[into/slotGrain] = uint8(t.drawn)
		previous = counter
	}
	for n := int(t.drawn); n < len(t.at); n++ {
		t.at[n] = t.at[n-int(t.drawn)] + LineClocks
	}
	return t
}

func (s *State) slotTable() *slotTable {
	if s.wide() {
		return &wideSlots
	}
	return &narrowSlots
}

// slotsPerWord returns the slots that a word takes to reach the memory that the code selects.
func (s *State) slotsPerWord() int64 {
	if s.Code&targetMask == writeVRAM {
		return 2
	}
	return 1
}

// enqueue notes when a word that is written now, during the picture, will have left the FIFO.
func (v *VDP) enqueue(now int64) {
	table, from := v.slotTable(), max(now+fifoLatency, v.FIFO[3], v.LineStart)
	into := uint32(from-v.LineStart) % LineClocks
	slot := int64(table.passed[into/slotGrain]) + v.slotsPerWord() - 1
	v.FIFO[0], v.FIFO[1], v.FIFO[2] = v.FIFO[1], v.FIFO[2], v.FIFO[3]
	v.FIFO[3] = from - int64(into) + int64(table.at[slot%32])
}

// left returns how many free slots a line has after some clocks into it.
func (t *slotTable) left(drawn bool, into int64) int64 {
	switch {
	case into >= LineClocks:
		return 0
	case drawn:
		return t.drawn - int64(t.passed[into/slotGrain])
	}
	return (LineClocks - into) * t.blank / LineClocks
}

// afterSlots returns the time at which a number of free slots will have passed, counted from a time in this line or later, and
// whether the chip is then drawing.
func (v *VDP) afterSlots(from, slots int64) (end int64, drawn bool) {
	table, displayed, lines, height := v.slotTable(), v.reg(regMode2)&mode2Display != 0, v.lines(), v.height()
	for line, start := v.Line, v.LineStart; ; line, start = line+1, start+LineClocks {
		if line >= lines {
			line = 0
		}
		drawn = displayed && (line < height || line == lines-1)
		into := max(from-start, 0)
		switch left := table.left(drawn, into); {
		case slots > left:
			slots -= left
		case drawn:
			return start + int64(table.at[table.drawn-left+slots-1]), true
		default:
			return start + into + slots*LineClocks/table.blank, false
		}
	}
}
