package z80

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// rig is a CPU with RAM and its mirror, a slow window, and a device between them whose reads depend on the time.
type rig struct {
	*CPU
	ram    [RAMSize]byte
	window []byte
	log    []access // of the device
}

type access struct {
	cycle   int64
	address uint16
	value   uint8
}

func newRig(program []byte, noShortcuts bool) *rig {
	r := &rig{window: make([]byte, 0x100)}
	for i := range r.window {
		r.window[i] = uint8(i * 37)
	}
	copy(r.ram[:], program)
	r.CPU = New(r, &r.ram, 2*RAMSize)
	r.NoShortcuts, r.Window = noShortcuts, Window{Bytes: r.window, Wait: MaxWait}
	r.Chip.Address = 0x4000
	return r
}

func (r *rig) Read(address uint16) uint8 {
	if i := int(address) - WindowStart; i >= 0 && i < len(r.window) {
		r.Cycles += MaxWait
		r.Window.Reads++
		return r.window[i]
	}
	r.Write(address, 0)
	return uint8(r.Cycles >> 6)
}

func (r *rig) Write(address uint16, value uint8) {
	r.log = append(r.log, access{r.Cycles, address, value})
	r.Cycles += int64(address % (MaxWait + 1))
}

func (r *rig) In(port uint16) uint8         { return uint8(port) }
func (r *rig) Out(port uint16, value uint8) { r.log = append(r.log, access{r.Cycles, port, value}) }
func (r *rig) StableUntil() int64           { return 0 }

// compare runs a program with and without shortcuts, in runs of random length, with interrupts and with writes by another CPU.
func compare(t *testing.T, program []byte, random *rand.Rand) (fast *rig) {
	t.Helper()
	fast, plain := newRig(program, false), newRig(program, true)
	start, ram, until := plain.State, plain.ram, int64(0)
	for run := range 24 {
		until += 1 + random.Int64N(4<<random.IntN(10))
		event, address, value := random.IntN(16), uint16(random.IntN(len(program)+1)), uint8(random.Uint32())
		for _, r := range []*rig{fast, plain} {
			switch event {
			case 0:
				r.WriteRAM(address, value)
			case 1:
				r.LoadRAM(&ram)
				start.Cycles = r.Cycles
				r.State = start
			}
			r.log = r.log[:0]
			r.Run(until, event >= 14)
		}
		if fast.State != plain.State || fast.ram != plain.ram || fast.Window.Reads != plain.Window.Reads || !slices.Equal(fast.log, plain.log) {
			t.Fatalf("run %d of % X:\n got %+v %v\nwant %+v %v", run, program, fast.State, fast.log, plain.State, plain.log)
		}
	}
	return fast
}

// author writes random programs whose addresses mostly lead somewhere, and whose jumps mostly stay in them.
type author struct {
	*rand.Rand
	code []byte
}

func (a *author) pick(from ...byte) byte { return from[a.IntN(len(from))] }
func (a *author) add(bytes ...byte)      { a.code = append(a.code, bytes...) }
func (a *author) anyByte() byte {
	return a.pick(0, 1, 0x7F, 0x80, 0xFF, byte(a.Uint32()), byte(a.Uint32()))
}

// addWithAddress adds an instruction that ends with the address of the program itself, of data, of the end of RAM, of its mirror, of
// the device or of the window.
func (a *author) addWithAddress(opcode ...byte) {
	a.add(append(opcode, a.anyByte(), a.pick(0, 0x10, 0x10, 0x10, 0x10, 0x1F, 0x20, 0x40, 0x80))...)
}

// instruction adds one of a kind, of which there are instructionKinds. Most kinds give one kind of micro-operation.
func (a *author) instruction(kind int) {
	register, pair, condition := a.pick(B, C, D, E, H, L, A, A), a.pick(0, 0x10, 0x20), byte(a.IntN(8))<<3
	target := byte(len(a.code) + a.IntN(12) - 4)
	if a.IntN(10) == 0 {
		a.add(a.pick(0xDD, 0xFD, 0xD9))
	}
	switch kind {
	case 0:
		a.add(0x40 | a.pick(B, C, D, E, A)<<3 | register) // ld r,r
	case 1:
		a.addWithAddress(a.pick(0x01, 0x11, 0x21, 0x2A, 0x31)) // ld rr,nn and ld hl,(nn)
	case 2:
		a.add(a.pick(0x0A, 0x1A, 0x7E, 0x46)) // ld r,(rr)
	case 3:
		a.add(a.pick(0x02, 0x12, 0x77, 0x70)) // ld (rr),r
	case 4:
		a.add(0x77, 0x2C) // ld (hl),a; inc l
	case 5:
		a.add(0x0C | pair) // inc c, e or l
	case 6:
		a.add(a.pick(0x03, 0x0B) | pair) // inc rr and dec rr
	case 7:
		a.add(a.pick(0x05, 0x0D, 0x3D, 0x3C, 0x0F, 0xB7)) // dec r, inc a, rrca and or a
	case 8:
		a.add(a.pick(0x17, 0x1F, 0x3F, 0x9F)) // rla, rra, ccf and sbc a
	case 9:
		a.add(0xC6|a.pick(0, 0x10, 0x20, 0x30, 0x38, condition), a.anyByte()) // op a,n
	case 10:
		a.add(0x86 | a.pick(0, condition)) // op a,(hl)
	case 11:
		a.add(0x3A, 0, 0x40) // ld a,(nn) from the device
	case 12:
		a.addWithAddress(a.pick(0x3A, 0x32, 0x22)) // ld a,(nn), ld (nn),a and ld (nn),hl
	case 13:
		a.add(a.pick(0xC1, 0xC1, 0xC5) | a.pick(pair, 0x30)) // pop and push
	case 14:
		a.add(a.pick(0xCD, 0xCD, 0xC3), byte(len(a.code)+3), 0) // call and jp to the next instruction
	case 15:
		a.add(a.pick(0xC2, 0xC4)|condition, target, 0) // jp cc and call cc
	case 16:
		a.add(a.pick(0x10, 0x20|condition&0x18), a.pick(0xFE, 0xFD, 0, 1, 2)) // djnz and jr cc
	case 17:
		a.add(a.pick(0xC9, 0xC0|condition)) // ret
	case 18:
		a.add([][]byte{{0xF3}, {0xFB}, {0xED, 0x47}, {0xED, 0x4F}, {0xED, 0x4F}}[a.IntN(5)]...) // di, ei, ld i,a and ld r,a
	case 19:
		a.add(0xCB, byte(a.Uint32()))
	case 20:
		a.add(a.pick(0xDD, 0xFD), 0xCB, a.anyByte(), byte(a.Uint32())&^7|a.pick(inMemory, inMemory, register))
	case 21:
		a.add(slices.Repeat([]byte{0xED, a.pick(0xA0, 0xA0, 0xB0, byte(a.Uint32()))}, 1+a.IntN(12))...) // mostly ldi and ldir
	case 22:
		a.addWithAddress(0xED, 0x43|condition) // ld (nn),rr and ld rr,(nn)
	case 23:
		a.add(0x3D, 0x20, 0xFD) // dec a; jr nz back
	default:
		a.add(byte(a.Uint32()))
	}
}

const instructionKinds = 28

// program sets up the pointers, and then repeats some instructions for ever.
func (a *author) program(kinds []int) []byte {
	a.code = []byte{0x31, 0x80, 0x10, 0xC3, 0x40, 0, 0x38: 0xFB, 0xC9, 0x3F: 0} // ld sp; jp $40; the interrupt: ei; ret
	for _, load := range [][]byte{{0x01}, {0x11}, {0x21}, {0xD9, 0x01}, {0x11}, {0x21}, {0xDD, 0x21}, {0xFD, 0x21}} {
		a.addWithAddress(load...)
	}
	loop := a.pick(0, byte(len(a.code)))
	a.add(0xED, 0x00) // This does nothing, and has no micro-operation. So a block starts after it.
	for _, kind := range kinds {
		a.instruction(kind)
	}
	a.add(0xC3, loop, 0)
	return a.code
}

func TestBlocksDoWhatThePlainInterpreterDoes(t *testing.T) {
	a := author{Rand: rand.New(rand.NewPCG(1, 2))}
	seen := map[shape]bool{}
	for range 3000 {
		kinds := make([]int, 1+a.IntN(30))
		for i := range kinds {
			kinds[i] = a.IntN([]int{10, 19, instructionKinds}[a.IntN(3)])
		}
		for _, chunk := range compare(t, a.program(kinds), a.Rand).chunks {
			for i := range chunk {
				seen[chunk[i].shape] = true
			}
		}
	}
	if len(seen) < int(shapes)*9/10 {
		t.Errorf("the programs have had only %d of %d shapes", len(seen), shapes)
	}
}

func TestCodeThatRewritesItself(t *testing.T) {
	for name, program := range map[string][]byte{
		"an immediate operand": {0x3E, 0, 0x3C, 0x32, 1, 0, 0x18, 0xF8},                                // ld a,0; inc a; ld (1),a; jr 0
		"the next opcode":      {0x21, 7, 0, 0x7E, 0xEE, 1, 0x77, 0x04, 0x18, 0xF9},                    // turns inc b into dec b and back
		"an address":           {0x23, 0x22, 5, 0, 0x3A, 0, 0, 0x80, 0x47, 0x18, 0xF5},                 // inc hl; ld (5),hl; ld a,(0); add b; ld b,a
		"through the mirror":   {0x21, 7, 0x20, 0x7E, 0xEE, 1, 0x77, 0x04, 0x18, 0xF9},                 // as the second
		"by the stack":         {0x31, 10, 0, 0x79, 0xEE, 1, 0x4F, 0xC5, 0, 0, 0x14, 0x14, 0x18, 0xF2}, // pushes nop or ld bc,nn ahead of itself
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(20) {
				compare(t, program, rand.New(rand.NewPCG(seed, 0)))
			}
		})
	}
}

func TestCodeAtTheEndOfRAMRunsOnIntoItsMirror(t *testing.T) {
	program := make([]byte, RAMSize)
	copy(program, []byte{0x14, 0x14, 0xC3, 0xF0, 0x1F}) // inc d; inc d; jp $1FF0
	for last := RAMSize - 6; last < RAMSize; last++ {
		clear(program[0x1FF0:])
		copy(program[last:], []byte{0xDD, 0x21, 1, 2}) // ld ix,nn
		compare(t, program, rand.New(rand.NewPCG(3, 4)))
	}
}

func FuzzBlocks(f *testing.F) {
	a := author{Rand: rand.New(rand.NewPCG(5, 6))}
	for seed := range uint64(8) {
		f.Add(a.program(a.Perm(instructionKinds)), seed)
	}
	f.Fuzz(func(t *testing.T, program []byte, seed uint64) { compare(t, program, rand.New(rand.NewPCG(seed, 0))) })
}
