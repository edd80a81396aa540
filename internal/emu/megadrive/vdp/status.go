package vdp

// StatusBits are the bits of the status word that the chip drives. The named ones can change on every line.
const (
	StatusBits = 0x03FF
	HBlank     = 1 << 2
	Collision  = 1 << 5 // opaque pixels of two sprites have met
	Overflow   = 1 << 6 // a line had more sprites, or more of their pixels, than the chip can show
)

// Status returns the status word, without the effect that reading it has.
func (v *VDP) Status(now int64) (status uint16) {
	v.Advance(now)
	v.settleSpriteFlags()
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

// StatusStableUntil returns a time before which no bit of the status changes, however often it is read, except the toggling
// ones. The chip must have been advanced to now.
func (v *VDP) StatusStableUntil(now int64) (until int64, toggling uint16) {
	if v.SpriteFlags != 0 {
		return now, HBlank
	}
	until = v.NextEvent()
	lastLine := v.LineStart + int64(v.lines()-1-v.Line)*LineClocks
	for _, change := range [...]int64{lastLine, v.BusyUntil, v.FIFO[0], v.FIFO[3]} {
		if change > now {
			until = min(until, change)
		}
	}
	return min(until, v.nextSuspectLine()), HBlank
}
