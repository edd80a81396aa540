package vdp

// LineClocks is the length of a line, in either width.
const LineClocks = 3420

const (
	shortHeight = 224
	tallHeight  = 240
)

// scan describes how the H counter, in pixels, runs through a line.
type scan struct {
	first             int64 // its value where the line starts
	last, resume      int64 // it jumps from last to resume
	pixel             int64 // clocks in a pixel
	slow              int64 // pixels after the jump that take two clocks more
	blankOn, blankOff int64 // clocks into the line
	vInterrupt        int64
}

var (
	narrowScan = scan{first: 0x10A, last: 0x127, resume: 0x1D2, pixel: 10, blankOn: 280, blankOff: 860, vInterrupt: 770}
	wideScan   = scan{first: 0x14A, last: 0x16C, resume: 0x1C9, pixel: 8, slow: 30, blankOn: 228, blankOff: 872, vInterrupt: 788}
)

func (s *State) wide() bool { return s.reg(regMode4)&mode4Wide != 0 }

func (s *State) scan() *scan {
	if s.wide() {
		return &wideScan
	}
	return &narrowScan
}

// field says which half of an interlaced picture a frame is. It changes where the vertical blank begins.
type field uint8

const (
	notInterlaced field = iota
	evenField
	oddField
)

// lines returns the length of this frame. An interlaced picture has 525 or 625 lines, of which the odd field gets one more than
// the even one.
func (s *State) lines() int {
	switch {
	case s.PAL && s.Field == evenField:
		return 312
	case s.PAL:
		return 313
	case s.Field == oddField:
		return 263
	}
	return 262
}

func (s *State) nextField() field {
	switch {
	case s.reg(regMode4)&mode4Interlace == 0:
		return notInterlaced
	case s.Field == oddField:
		return evenField
	}
	return oddField
}

func (s *State) height() int {
	if s.reg(regMode2)&mode2Tall != 0 {
		return tallHeight
	}
	return shortHeight
}

// doubled reports whether the chip is in the interlaced mode that gives each field rows of its own.
func (s *State) doubled() bool { return s.reg(regMode4)&mode4DoubleHeight == mode4DoubleHeight }

// drawing reports whether the chip is busy with the picture. It starts a line ahead.
func (v *VDP) drawing() bool {
	return v.reg(regMode2)&mode2Display != 0 && (!v.Blanking || v.Line == v.lines()-1)
}

// Advance brings the chip up to now.
func (v *VDP) Advance(now int64) {
	if v.VDue || now >= v.LineStart+LineClocks {
		v.advance(now)
	}
}

func (v *VDP) advance(now int64) {
	for {
		if v.VDue && now >= v.VAt {
			v.VDue = false
			v.VPending = true
		}
		if now < v.LineStart+LineClocks {
			return
		}
		if now >= v.LineStart+2*LineClocks && v.FillLeft == 0 {
			v.skipLines(int((now - v.LineStart) / LineClocks))
		}
		v.nextLine()
	}
}

// skipLines does at once what nextLine would do for all but the last of some lines. It stops short of the line on which the
// picture begins or ends.
func (v *VDP) skipLines(lines int) {
	boundary := v.height()
	if v.Blanking {
		boundary = v.lines()
	}
	lines = max(min(lines, boundary-v.Line)-1, 0)
	v.Line += lines
	v.LineStart += int64(lines) * LineClocks
	if v.Blanking {
		return
	}
	v.HCountdown -= lines
	if v.HCountdown < 0 {
		interval := uint32(v.reg(regHInterval))
		v.HCountdown = int(interval - uint32(-v.HCountdown-1)%(interval+1))
		v.HPending = true
	}
}

func (v *VDP) nextLine() {
	if v.FillLeft != 0 {
		v.fillUntil(v.LineStart + LineClocks)
	}
	v.LineStart += LineClocks
	v.Line++
	if v.Line >= v.lines() {
		v.Line = 0
		v.Blanking = false
		v.Journal = v.Journal[:0]
		v.Unexamined = 0
		v.HCountdown = int(v.reg(regHInterval))
	}
	if v.Blanking {
		return
	}
	// The countdown runs on every line of the picture, and on the one after it.
	v.HCountdown--
	if v.HCountdown < 0 {
		v.HCountdown = int(v.reg(regHInterval))
		v.HPending = true
	}
	if v.Line >= v.height() {
		v.Blanking = true
		v.VDue = true
		v.VAt = v.LineStart + v.scan().vInterrupt
		v.Frames++
		v.settleSpriteFlags()
		v.Unexamined = allExamined
		v.Field = v.nextField()
	}
}

// NextEvent returns a time before which no interrupt is raised and the frame does not end.
func (v *VDP) NextEvent() int64 {
	lines := v.height() - v.Line
	switch {
	case v.VDue:
		return v.VAt
	case v.Blanking:
		lines = v.lines() - v.Line
	case v.reg(regMode1)&mode1HInterrupt != 0:
		lines = min(lines, v.HCountdown+1)
	}
	return v.LineStart + int64(max(lines, 1))*LineClocks
}

// Interrupt returns the interrupt level that the chip is requesting from the 68000.
func (v *VDP) Interrupt() uint8 {
	switch {
	case v.VPending && v.reg(regMode2)&mode2VInterrupt != 0:
		return 6
	case v.HPending && v.reg(regMode1)&mode1HInterrupt != 0:
		return 4
	}
	return 0
}

// Acknowledge clears the highest interrupt. The chip is not told which one the CPU is taking.
func (v *VDP) Acknowledge() {
	if v.Interrupt() == 6 {
		v.VPending = false
	} else {
		v.HPending = false
	}
}

// Counter returns the HV counter.
func (v *VDP) Counter(now int64) uint16 {
	if v.reg(regMode1)&mode1LatchCounter != 0 {
		return v.Latched
	}
	v.Advance(now)
	return v.vCounter()<<8 | v.scan().hCounter(max(0, now-v.LineStart))
}

func (s *scan) hCounter(into int64) uint16 {
	beforeJump := (s.last + 1 - s.first) * s.pixel
	if into < beforeJump {
		return uint16(s.first+into/s.pixel) >> 1
	}
	into -= beforeJump
	pixels := max(min(into/(s.pixel+2), s.slow), (into-2*s.slow)/s.pixel)
	return uint16(s.resume+pixels) >> 1 & 0xFF
}

// vCounter returns the V counter. It counts lines, but jumps back during the vertical blank so that the last line is $1FF.
func (v *VDP) vCounter() uint16 {
	last := 0xEA
	switch tall := v.height() == tallHeight; {
	case v.PAL && tall:
		last = 0x10A
	case v.PAL:
		last = 0x102
	case tall:
		last = 0x1FF
	}
	if v.PAL && v.Field != notInterlaced {
		last--
	}
	count := uint16(v.Line)
	if v.Line > last {
		count -= uint16(v.lines())
	}
	if v.doubled() {
		count <<= 1
	}
	if v.reg(regMode4)&mode4Interlace != 0 {
		count = count&^1 | count>>8&1
	}
	return count & 0xFF
}
