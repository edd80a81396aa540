package core

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	"romgraft/internal/cpu/m68k"
)

// event is a call from the CPU, with all that the callee can see of it.
type event struct {
	what           string
	address, value uint32
	start          uint32
	state          State
}

// rig is a CPU whose pages are ROM, RAM and ports in turn, so that any address leads somewhere. Its ports have moods.
type rig struct {
	*CPU
	ram    Page
	roms   *[2]Page
	events []event
}

func newRig(roms *[2]Page, noShortcuts bool) *rig {
	r := &rig{roms: roms}
	r.CPU, r.ram = New(r), roms[0]
	r.NoShortcuts = noShortcuts
	r.OnExecute = func(address uint32) { r.note("breakpoint", address, 0) }
	r.OnAccess = func(kind Access, address uint32, size m68k.Size, value uint32) {
		if wanted := uint32(watchedOffset) - address&0xFFFF; wanted < uint32(size) {
			r.note([...]string{"watched read", "watched write"}[kind], address, value)
		}
	}
	r.OnException = func(e Exception) { r.note("exception", e.Address, uint32(e.Vector)) }
	for page := range Pages {
		switch {
		case page < 2:
			r.Map(page, &roms[0], nil)
		case page%4 != 2:
			r.Map(page, &r.ram, &r.ram)
		}
	}
	return r
}

const watchedOffset = 0x101

func (r *rig) note(what string, address, value uint32) {
	r.events = append(r.events, event{what, address, value, r.Start, r.State()})
	switch address >> 1 % 64 {
	case 1:
		r.Cycles += 100
	case 2:
		r.SetInterrupt(7)
	case 3:
		r.EndRunAt(r.Cycles + 10)
	}
}

func (r *rig) Acknowledge()               { r.SetInterrupt(0) }
func (r *rig) Read8(address uint32) uint8 { return uint8(r.Read16(address)) }
func (r *rig) Write8(a uint32, v uint8)   { r.note("write8", a, uint32(v)) }
func (r *rig) Write16(a uint32, v uint16) { r.note("write16", a, uint32(v)) }

func (r *rig) Read16(address uint32) uint16 {
	r.note("read", address, 0)
	return uint16(r.Cycles * 0x9E37)
}

// randomROM has every variant of every instruction in turn, and then in any order, with some of them followed by a branch.
// It returns the addresses of the instructions.
func randomROM(random *rand.Rand, rom *Page) (starts []uint32) {
	variants, byWord := m68k.Variants()
	words := make([][]uint16, len(variants))
	for word, variant := range byWord {
		if variant >= 0 {
			words[variant] = append(words[variant], uint16(word))
		}
	}
	const first = 0x400
	for at, count := first, 0; at < PageSize-m68k.MaxLen-2; count++ {
		variant := count
		if count >= len(variants) {
			variant = random.IntN(len(variants))
		}
		binary.BigEndian.PutUint16(rom[at:], words[variant][random.IntN(len(words[variant]))])
		for i := 2; i < m68k.MaxLen; i += 2 {
			binary.BigEndian.PutUint16(rom[at+i:], uint16(randomValue(random)))
		}
		in, _ := m68k.Decode(rom[at:], 0)
		starts, at = append(starts, uint32(at)), at+in.Len
		if random.IntN(3) == 0 {
			binary.BigEndian.PutUint16(rom[at:], uint16(0x6202+random.IntN(14)<<8+random.IntN(126)*2))
			at += 2
		}
	}
	for at := 0; at < first; at += 4 {
		binary.BigEndian.PutUint32(rom[at:], starts[random.IntN(len(starts))])
	}
	return starts
}

// randomValue is mostly even, and often near the end of a page, a window or a watched address.
func randomValue(random *rand.Rand) uint32 {
	value := random.Uint32()
	switch random.IntN(8) {
	case 0:
		return value
	case 1:
		return uint32(random.IntN(40) - 4)
	case 2:
		return value&0xFFFF0000 | uint32(uint16(random.IntN(3)*windowSize+2*random.IntN(8)-8))
	case 3:
		return value & 0x1FFFE
	}
	return value &^ 1
}

func TestDecodedCodeRunsAsItsRoutinesDo(t *testing.T) {
	random, roms := rand.New(rand.NewPCG(1, 2)), new([2]Page)
	randomROM(random, &roms[1])
	starts := randomROM(random, &roms[0])
	fast, plain := newRig(roms, false), newRig(roms, true)
	for round := range 150_000 {
		state := State{PC: starts[round%len(starts)], SR: uint16(random.Uint32()) &^ FlagTrace, OtherSP: 0xFF8000, Cycles: fast.Cycles}
		for i := range state.R {
			state.R[i] = randomValue(random)
		}
		if round%5 == 0 { // RAM starts with the same code, and the code goes on to overwrite it.
			state.PC |= 0xE0FF0000
		}
		until, hasBreakpoint := state.Cycles+1+random.Int64N(500), round%7 == 0
		breakpoint := state.PC&0xFF0000 + starts[(round+random.IntN(4))%len(starts)] + uint32(random.IntN(2)*2)
		for _, r := range []*rig{fast, plain} {
			r.events = r.events[:0]
			r.SetState(state)
			if round%10_000 == 0 {
				r.ram = roms[round/10_000%2]
				r.Map(1, &roms[round/10_000%2], nil)
				r.watch(round%30_000 == 0)
			}
			r.SetBreakpoint(breakpoint, hasBreakpoint)
			r.Run(until)
			r.SetBreakpoint(breakpoint, false)
		}
		if fast.State() != plain.State() || fast.ram != plain.ram || !slices.Equal(fast.events, plain.events) {
			t.Fatalf("round %d, % X from %v:\n%v\n%v", round, roms[0][uint16(state.PC):][:8], state,
				append(fast.events, event{state: fast.State()}), append(plain.events, event{state: plain.State()}))
		}
	}
}

func (r *rig) watch(on bool) {
	for _, kind := range []Access{Read, Write} {
		if r.watched[kind][0] != on {
			r.Narrow(kind, watchedOffset, on)
		}
		for page := 0; page < Pages; page += 3 {
			r.Watch(kind, page, on)
		}
	}
}

// TestMoreCodeThanOpsRuns goes through ROM that needs several times as many ops as there are, in blocks of every length.
func TestMoreCodeThanOpsRuns(t *testing.T) {
	const pages, addq, branch = 6, 0x5280, 0x6602 // addq.l #1,d0; bne.s over one word
	rom, want := new(Page), uint32(0)
	for at := 0; at < PageSize; at += 2 {
		binary.BigEndian.PutUint16(rom[at:], addq)
		if at%1000 == 500 {
			binary.BigEndian.PutUint16(rom[at:], branch)
		} else if at%1000 != 502 {
			want += pages
		}
	}
	c := New(sparseRAM{})
	for page := range pages {
		c.Map(page, rom, nil)
	}
	c.OnException = func(Exception) { c.Halt() }
	for range 2 {
		c.SetState(State{SR: FlagSupervisor})
		c.Run(1 << 30)
		if c.R[0] != want {
			t.Errorf("d0 is %d, not %d", c.R[0], want)
		}
	}
}
