package megadrive

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

// setFM is Z80 code that sets a register of the FM chip: ld hl,$4000; ld (hl),register; inc l; ld (hl),value.
func setFM(register, value byte) []byte {
	return []byte{0x21, 0, 0x40, 0x36, register, 0x2C, 0x36, value}
}

// driverPieces are what sound drivers' loops are made of.
var driverPieces = [][]byte{
	{0x00}, {0xFB}, {0xF3}, {0xAF}, {0xD9}, {0xDD, 0x7D}, {0xCD, 0x3C, 0}, {0x3A, 0, 0x10}, {0x32, 1, 0x10},
	{0x18, 0xFE},                                           // jr to itself
	{0x06, 200, 0x10, 0xFE},                                // a delay by djnz
	{0x21, 2, 0x10, 0x34},                                  // a count in RAM
	{0x3A, 0, 0x80, 0x82, 0x57},                            // adds a byte of the window to d
	{0x3A, 0, 0x40, 0x82, 0x57},                            // adds the FM status to d
	{0x3A, 2, 0x40, 0x82, 0x57},                            // ... from another port
	{0x3A, 9, 0x7F, 0x82, 0x57},                            // adds the H counter to d, which shows the 68000's clock
	{0x21, 0, 0x40, 0xCB, 0x7E, 0x20, 0xFC},                // waits while the chip is busy
	{0x3A, 0, 0x40, 0x1F, 0x30, 0xFA},                      // waits for timer A
	{0x3E, 0x2A, 0x32, 0, 0x40, 0x1C, 0x7B, 0x32, 1, 0x40}, // plays a sample
	{0x3E, 0x2A, 0x32, 2, 0x40, 0x32, 3, 0x40},             // sets the same register of the other bank
	{0x32, 1, 0x40},                                        // sets whichever register is selected
	{0x32, 0x11, 0x7F},                                     // writes to the tone generator
	{0x1C, 0x7B, 0x0F, 0x32, 0, 0x60},                      // shifts a bit into the bank
	{0x21, 0, 0x80, 0x11, 0, 0x11, 0xED, 0xA0, 0xED, 0xA0}, // copies from the window
	{0xED, 0x5F, 0xFE, 0x55, 0x3E, 0, 0x20, 1, 0x14, 0xAF}, // inc d if the refresh register is $55
	slices.Concat([]byte{0x3A, 0, 0x40, 0x1F, 0x30, 9}, setFM(0x27, 0x1F), []byte{0x1C}), // inc e if timer A has run out
	slices.Concat([]byte{0x3A, 0, 0x40, 0xE6, 2, 0x28, 9}, setFM(0x27, 0x2F), []byte{0x0C}),
	setFM(0x27, 0x33), setFM(0x27, 0x1D), setFM(0x24, 0xFE),
}

// randomDriver starts the timers, and then repeats a few pieces.
func randomDriver(random *rand.Rand) []byte {
	program := make([]byte, 0x40)
	copy(program, []byte{0x31, 0, 0x1F, 0xED, 0x56, 0x18, 0x39}) // ld sp; im 1; jr $40
	copy(program[0x38:], []byte{0x04, 0, 0, 0, 0xC9})            // inc b; ret
	program = slices.Concat(program, setFM(0x24, byte(255-random.IntN(1<<random.IntN(9)))), setFM(0x26, byte(200+random.IntN(56))), setFM(0x27, 0x0F))
	loop := byte(len(program))
	for range random.IntN(7) {
		program = append(program, driverPieces[random.IntN(len(driverPieces))]...)
	}
	return append(program, 0xC3, loop, 0)
}

// chipLog notes what a listener's chips are told, and when.
type chipLog [][3]int64

func (l *chipLog) WriteFM(now int64, register uint16, value uint8) {
	*l = append(*l, [3]int64{now, int64(register), int64(value)})
}
func (l *chipLog) WritePSG(now int64, value uint8) { *l = append(*l, [3]int64{now, -1, int64(value)}) }
func (l *chipLog) ResetFM(now int64)               { *l = append(*l, [3]int64{now}) }
func (*chipLog) Mix(int64) []int16                 { return nil }

func TestSoundDriversRunTheSameWithAndWithoutShortcuts(t *testing.T) {
	// One 68000 only waits. The other stops the Z80 now and then, to change its RAM and its code, and to use the FM chip.
	const meddling = `.l: move.w #900,d1 | .w: dbf d1,.w | move.w #$100,$A11100 | addq.b #1,$A01000 | eori.b #1,$A00038
		add.b $A04000,d0 | move.b d0,$A04001 | clr.w $A11100 | bra.s .l`
	carts := []*Cartridge{consoleRunning(t, "nop", Options{}).cart, consoleRunning(t, meddling, Options{}).cart}
	random := rand.New(rand.NewPCG(5, 6))
	for i := range 400 {
		program, cart := randomDriver(random), carts[i%len(carts)]
		plain, silent, heard := New(cart, Options{}), New(cart, Options{}), New(cart, Options{})
		withoutShortcuts(plain)
		var want, got chipLog
		plain.listener, heard.listener = &listener{&want, func([]int16) {}}, &listener{&got, func([]int16) {}}
		for _, c := range []*Console{plain, silent, heard} {
			copy(c.SoundRAM[:], program)
			c.Sound.Reset = false
		}
		for range 4 {
			for _, c := range []*Console{plain, silent, heard} {
				c.RunFrame()
				if c.z80.State != plain.z80.State || c.FM != plain.FM || c.Voices != plain.Voices || c.Sound != plain.Sound ||
					c.SoundRAM != plain.SoundRAM || !reflect.DeepEqual(c.cpu.State(), plain.cpu.State()) {
					t.Fatalf("% X:\n got %+v %+v\nwant %+v %+v", program[0x40:], c.z80.State, c.FM, plain.z80.State, plain.FM)
				}
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("% X: the chips hear other writes", program[0x40:])
		}
	}
}

func TestALoadedStateRunsItsOwnDriver(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	reused := consoleRunning(t, "nop", Options{})
	for range 20 {
		fresh := New(reused.cart, Options{})
		copy(fresh.SoundRAM[:], randomDriver(random))
		fresh.Sound.Reset = false
		reused.Load(fresh.Save())
		fresh.RunFrame()
		reused.RunFrame()
		if reused.z80.State != fresh.z80.State || reused.FM != fresh.FM {
			t.Fatalf("got %+v\nwant %+v", reused.z80.State, fresh.z80.State)
		}
	}
}

func TestATraceHasEveryReadThroughTheWindow(t *testing.T) {
	const turn = 13 + windowZ80Wait + 12
	c, reads := consoleRunning(t, "nop", Options{}), int64(0)
	copy(c.SoundRAM[:], []byte{0x3A, 0, 0x80, 0x18, 0xFB}) // ld a,($8000); jr back
	c.Sound.Reset = false
	c.RunFrame()
	start := c.z80.Cycles
	c.TraceAccesses(func(a Access) {
		if a.ByOtherChip {
			reads++
		}
	})
	c.RunFrame()
	if turns := (c.z80.Cycles - start) / turn; reads < turns || reads > turns+1 {
		t.Errorf("%d reads in %d turns", reads, turns)
	}
}
