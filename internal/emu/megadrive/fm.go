package megadrive

import (
	"math"

	"romgraft/internal/emu/megadrive/ym2612"
)

// fmChip is what a program can read back from the YM2612: a busy flag and two timers.
type fmChip struct {
	Register  uint16     `json:"register"` // the selected register; those of the second bank start at $100
	BusyUntil int64      `json:"busy_until"`
	Timers    [2]fmTimer `json:"timers"`
	Flags     uint8      `json:"flags"`
}

type fmTimer struct {
	Value   uint16 `json:"value"`
	Running bool   `json:"running"`
	Flags   bool   `json:"flags"` // whether an overflow sets its status flag
	Due     int64  `json:"due"`
}

const (
	fmSampleClocks = ym2612.SampleCycles * mainClocks
	fmBusyClocks   = 32 * 6 * mainClocks
	fmClearBits    = 0x30 // of fmTimerControl, one for each timer
	fmBusy         = 0x80
)

// The registers of the timers.
const (
	fmTimerAHigh = 0x24 + iota
	fmTimerALow
	fmTimerB
	fmTimerControl
)

// period returns the time between overflows of a timer, in master clocks. Timer A counts samples up to 1024. Timer B counts
// once every 16 samples, up to 256.
func (f *fmChip) period(timer int) int64 {
	if timer == 0 {
		return int64(1024-f.Timers[0].Value&1023) * fmSampleClocks
	}
	return int64(256-f.Timers[1].Value&255) * 16 * fmSampleClocks
}

// advance reloads the timers that are due, and sets their flags.
func (f *fmChip) advance(now int64) {
	if a := &f.Timers[0]; a.Running && now >= a.Due {
		f.Flags |= a.overflow(now, f.period(0))
	}
	if b := &f.Timers[1]; b.Running && now >= b.Due {
		f.Flags |= b.overflow(now, f.period(1)) << 1
	}
}

// overflow reloads a timer that is due. It returns 1 if that sets the timer's flag.
func (t *fmTimer) overflow(now, period int64) uint8 {
	t.Due += period
	if now >= t.Due {
		t.Due += period * ((now-t.Due)/period + 1)
	}
	if t.Flags {
		return 1
	}
	return 0
}

func (f *fmChip) status(now int64) uint8 {
	f.advance(now)
	if now < f.BusyUntil {
		return f.Flags | fmBusy
	}
	return f.Flags
}

// never is a time that no game reaches.
const never = math.MaxInt64 / 2

// flagTime returns when a timer will set its flag, unless the chip is written to.
func (f *fmChip) flagTime(timer int) int64 {
	if t := &f.Timers[timer]; t.Running && t.Flags && f.Flags>>timer&1 == 0 {
		return t.Due
	}
	return never
}

// stableUntil returns a time before which a read of the status changes nothing and gives the same, unless the chip is written to.
func (f *fmChip) stableUntil(now int64) int64 {
	until := int64(never)
	if now < f.BusyUntil {
		until = f.BusyUntil
	}
	for i := range f.Timers {
		if t := &f.Timers[i]; t.Running {
			until = min(until, t.Due)
		}
	}
	return until
}

// choose selects a register through port 0 or 2.
func (f *fmChip) choose(port uint16, register uint8) { f.Register = port<<7 | uint16(register) }

// writeTimers sets the selected register, if it is one of the timers'.
func (f *fmChip) writeTimers(now int64, value uint8) {
	switch a := &f.Timers[0].Value; f.Register {
	case fmTimerAHigh:
		*a = *a&3 | uint16(value)<<2
	case fmTimerALow:
		*a = *a&^3 | uint16(value&3)
	case fmTimerB:
		f.Timers[1].Value = uint16(value)
	case fmTimerControl:
		f.Timers[0].control(now, f.period(0), value)
		f.Timers[1].control(now, f.period(1), value>>1)
		f.Flags &^= value & fmClearBits >> 4
	}
}

// clearFlags is a write to fmTimerControl that leaves the timers as they are.
func (f *fmChip) clearFlags(now int64, value uint8) {
	f.advance(now)
	f.BusyUntil = now + fmBusyClocks
	f.Flags &^= value & fmClearBits >> 4
}

// control starts or stops a timer by bit 0. Bit 2 lets it set its flag.
func (t *fmTimer) control(now, period int64, bits uint8) {
	if bits&1 != 0 && !t.Running {
		t.Due = now - now%fmSampleClocks + period
	}
	t.Running, t.Flags = bits&1 != 0, bits&4 != 0
}
