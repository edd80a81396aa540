package vdp

// StatusBits are the bits of the status word that the chip drives. The named ones can change on every line.
const (
	StatusBits = 0x03FF
	HBlank     = 1 << 2
	Collision  = 1 << 5 // opaque pixels of two sprites have met
	Overflow   = 1 << 6 // a line had more sprites, or more of their pixels, than the chip can show
)

// Status returns the status word, without the effect that reading it has.
func (v *VDP) Status(now int64) uint16 {
	v.Advance(now)
	v.settleSpriteFlags()
	return v.status(now)
}

func (v *VDP) status(now int64) uint16 {
	into, scan := now-v.LineStart, v.scan()
	return v.SpriteFlags |
		bit(v.PAL, 0) |
		bit(v.FillArmed, 1) | bit(now < v.BusyUntil, 1) |
		bit(uint64(into-scan.blankOn) < uint64(scan.blankOff-scan.blankOn), 2) |
		bit(!v.drawing(), 3) |
		bit(v.Field == oddField, 4) |
		bit(v.VPending, 7) |
		bit(now < v.FIFO[0], 8) |
		bit(now >= v.FIFO[3], 9)
}

func bit(set bool, number uint) (mask uint16) {
	if set {
		mask = 1
	}
	return mask << number
}

// ReadStatus reads the status word. That clears the sprite flags, and makes the control port forget half a command.
func (v *VDP) ReadStatus(now int64) uint16 {
	status := v.Status(now)
	v.SpriteFlags = 0
	v.HalfCommand = false
	return status
}

// Poll returns the status word, and a time before which only its toggling bits change, however often it is read. It leaves
// those unknown, which saves the search for sprites that touch.
func (v *VDP) Poll(now int64) (status, toggling uint16, until int64) {
	v.Advance(now)
	toggling, until = HBlank|v.SpriteFlags, v.NextEvent()
	if !v.Blanking {
		toggling |= Collision | Overflow
	}
	lastLine := v.LineStart + int64(v.lines()-1-v.Line)*LineClocks
	for _, change := range [...]int64{lastLine, v.BusyUntil, v.FIFO[0], v.FIFO[3]} {
		if change > now {
			until = min(until, change)
		}
	}
	return v.status(now), toggling, until
}

// SkipReads has the effect of reads of the status, of which the last was at now, and whose values nobody needs.
func (v *VDP) SkipReads(now int64) {
	v.Advance(now)
	v.Unexamined, v.SpriteFlags = max(v.Unexamined, v.Line+1), 0
}
