package megadrive

import (
	"math"

	"romgraft/internal/cpu/m68k/core"
	"romgraft/internal/cpu/z80"
	"romgraft/internal/emu/megadrive/ym2612"
)

// z80Bus handles the Z80's accesses to everything but its RAM.
type z80Bus Console

func (*z80Bus) In(uint16) uint8   { return 0xFF }
func (*z80Bus) Out(uint16, uint8) {}

// z80Activity records what the Z80 has done on its bus since the last call of StableUntil. A loop can be skipped only if it has done
// nothing there but read the FM status.
type z80Activity struct {
	readFMStatus, otherAccess bool
	fmStableUntil             int64 // as it was at that call
}

// StableUntil implements z80.Poller.
func (b *z80Bus) StableUntil() int64 {
	b.settleFM()
	activity := b.activity
	b.activity = z80Activity{fmStableUntil: b.FM.stableUntil(b.z80.Cycles * soundClocks)}
	switch {
	case activity.otherAccess:
		return 0
	case activity.readFMStatus:
		return (activity.fmStableUntil - 1) / soundClocks
	}
	return math.MaxInt64
}

// settle brings the 68000's clock and the FM chip up to date with what the Z80 has done without calling its bus.
func (b *z80Bus) settle() {
	b.settleFM()
	b.cpu.Cycles += b.z80.Window.Reads * windowMainWait
	b.z80.Window.Reads = 0
}

// window returns the 68000 address that a Z80 address reaches, and charges both CPUs for it.
func (b *z80Bus) window(address uint16) uint32 {
	b.z80.Cycles += windowZ80Wait
	b.z80.Window.Reads++
	b.settle()
	if address < windowStart {
		return videoStart | uint32(address&0x1F)
	}
	return b.Sound.bankAddress() | uint32(address%windowStart)
}

// openWindow lets the Z80 read the bank directly, as far as that is plain memory which nobody watches.
func (b *z80Bus) openWindow() {
	if b.z80.Window.Bytes == nil && b.watch.onAny == nil {
		bank := (*Console)(b).directMemory(b.Sound.bankAddress())
		b.z80.Window.Bytes, b.z80.Window.Wait = bank[:min(len(bank), windowSize)], windowZ80Wait
	}
}

// newChip returns what never changes in the Z80's description of the FM chip.
func (b *z80Bus) newChip() z80.Chip {
	return z80.Chip{
		Address: fmStart, Selected: &b.FM.Register, BusyFlag: fmBusy, BusyCycles: soundCyclesAt(fmBusyClocks),
		PlainValue: &b.Voices.FM.Bytes[ym2612.DAC],
	}
}

// describeFM tells the Z80 what the FM status will be until timer B sets its flag. Unless someone listens, a sample is only stored.
func (b *z80Bus) describeFM() {
	const timerAFlag, noRegister = 1, 0xFFFF
	chip := &b.z80.Chip
	chip.Status, chip.LaterStatus = b.FM.Flags, b.FM.Flags|timerAFlag
	chip.LaterAt, chip.Until = soundCyclesAt(b.FM.flagTime(0)), soundCyclesAt(b.FM.flagTime(1))
	chip.BusyUntil = soundCyclesAt(b.FM.BusyUntil)
	chip.ReadAt, chip.WrittenAt = 0, 0
	chip.Plain = ym2612.DAC
	if b.listener != nil {
		chip.Plain = noRegister
	}
}

// settleFM does to the FM chip what the Z80's direct accesses would have done. Only the last of each kind leaves a trace.
func (b *z80Bus) settleFM() {
	chip := &b.z80.Chip
	if chip.WrittenAt != 0 {
		b.FM.BusyUntil = chip.WrittenAt*soundClocks + fmBusyClocks
	}
	if last := max(chip.ReadAt, chip.WrittenAt); last != 0 {
		b.FM.advance(last * soundClocks)
	}
	chip.ReadAt, chip.WrittenAt = 0, 0
}

func (b *z80Bus) Read(address uint16) uint8 {
	switch {
	case address < bankStart:
		b.activity.readFMStatus = true
		b.settleFM()
		status := b.FM.status(b.z80.Cycles * soundClocks)
		b.describeFM()
		return status
	case address < z80Video:
		return 0xFF
	}
	b.activity.otherAccess = true
	from := b.window(address)
	(*Console)(b).traceOtherChip(from, 1, false)
	if page := b.cpu.Mapped(core.Read, from); page != nil {
		b.openWindow()
		return page[uint16(from)]
	}
	return (*Console)(b).Peek(from)
}

func (b *z80Bus) Write(address uint16, value uint8) {
	b.activity.otherAccess = true
	switch {
	case address >= z80Video:
		b.writeWindow(address, value)
	case address >= bankStart:
		b.Sound.writeBank(address, value)
		b.z80.Window.Bytes = nil
	case address&1 == 0:
		b.FM.choose(address&3, value)
	case b.onlyClearsFlags(value):
		b.FM.clearFlags(b.z80.Cycles*soundClocks, value)
		b.describeFM()
	default: // A write to a register replaces all that settleFM would do.
		(*Console)(b).setFMRegister(b.z80.Cycles*soundClocks, value)
		b.describeFM()
	}
}

// onlyClearsFlags reports whether a write clears a timer's flag in the same way as the last, and nobody hears it. A driver that times
// its samples does that for each one.
func (b *z80Bus) onlyClearsFlags(value uint8) bool {
	return b.FM.Register == fmTimerControl && value == b.Voices.FM.Bytes[fmTimerControl] && value&fmClearBits != 0 &&
		b.listener == nil && !b.z80.NoShortcuts
}

func (b *z80Bus) writeWindow(address uint16, value uint8) {
	switch to := b.window(address); {
	case to >= ramStart:
		(*Console)(b).traceOtherChip(to, 1, true)
		b.RAM[to%core.PageSize] = value
	case isPSG(to) && to&1 != 0:
		(*Console)(b).writePSG(b.z80.Cycles*soundClocks, value)
	case to < openBusStart, to&videoMask == videoStart, to>>16 == ioPage && to < ioEnd:
		(*mainBus)(b).Write8(to, value)
		b.z80.Window.Bytes = nil // A write to the cartridge can change what is mapped.
	}
}
