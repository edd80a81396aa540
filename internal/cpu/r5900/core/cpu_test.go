package core

import (
	"encoding/binary"
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"romgraft/internal/cpu/r5900"
)

// ram is memory from address 0.
type ram []byte

var errOutside = errors.New("outside RAM")

func (m ram) Fetch(address uint32) (uint32, error) {
	if int(address)+r5900.Len > len(m) {
		return 0, errOutside
	}
	return binary.LittleEndian.Uint32(m[address:]), nil
}

func (m ram) Load(address uint32, size int) (value Quad, err error) {
	if int(address)+size > len(m) {
		return value, errOutside
	}
	for i, b := range m[address:][:size] {
		value[i/8] |= uint64(b) << (i % 8 * 8)
	}
	return value, nil
}

func (m ram) Store(address uint32, size int, value Quad) error {
	if int(address)+size > len(m) {
		return errOutside
	}
	for i := range size {
		m[int(address)+i] = byte(value.lane(8, i))
	}
	return nil
}

func op(name string, operands ...int64) uint32 {
	word, err := r5900.Named(name)[0].Encode(0, operands...)
	if err != nil {
		panic(err)
	}
	return word
}

func withProgram(words ...uint32) *CPU {
	memory := make(ram, 256)
	for i, w := range words {
		_ = memory.Store(uint32(i*r5900.Len), r5900.Len, Quad{uint64(w)})
	}
	return &CPU{Memory: memory}
}

func run(t *testing.T, c *CPU, steps int) {
	t.Helper()
	for range steps {
		if err := c.Step(); err != nil {
			t.Fatal(err)
		}
	}
}

const v0, a0, a1 = r5900.V0, r5900.A0, r5900.A0 + 1

func TestFaultsChangeNothing(t *testing.T) {
	for want, words := range map[string][]uint32{
		"`syscall` at $000000 calls the kernel, which is not simulated":                      {op("syscall", 0)},
		"`break   0,7` at $000000 raises a breakpoint exception":                             {op("break", 0, 7)},
		"`teq     a0,a0` at $000000 raises a trap exception":                                 {op("teq", a0, a0, 0)},
		"`tlti    a1,0` at $000004 raises a trap exception":                                  {op("tlti", a0, 0), op("tlti", a1, 0)},
		"`addi    v0,a0,1` at $000004 raises an overflow exception":                          {op("daddi", v0, a0, 1), op("addi", v0, a0, 1)},
		"`dneg    v0,a1` at $000004 raises an overflow exception":                            {op("sub", v0, 0, a0), op("dsub", v0, 0, a1)},
		"`ei` at $000000 needs the system coprocessor, which is not simulated":               {op("ei")},
		"`lqc2    vf1,0(zero)` at $000000 needs VU0, which is not simulated":                 {op("lqc2", 1, 0, 0)},
		"`lw      v0,2(zero)` at $000000 uses the misaligned address $000002":                {op("lw", v0, 2, 0)},
		"`sb      v0,0(a0)` at $000000 cannot write $7FFFFFFF: outside RAM":                  {op("sb", v0, 0, a0)},
		"`lq      v0,0(a0)` at $000000 cannot read $7FFFFFF0: outside RAM":                   {op("lq", v0, 0, a0)},
		"the word $0000001C at $000000 is not an instruction":                                {0x1C}, // dmult
		"`jr      ra` at $000004 is a branch in a delay slot, which has no defined result":   {op("bne", 0, 0, 0), op("jr", r5900.RA)},
		"the instruction at $001000 cannot be fetched: outside RAM":                          {op("j", 0x1000)},
		"the instruction at $7FFFFFFF cannot be fetched: the address is not a multiple of 4": {op("jr", a0)},
	} {
		c := withProgram(words...)
		c.GPR[a0][0], c.GPR[a1][0] = math.MaxInt32, 1<<63
		before, err := c.State, c.Step()
		for err == nil {
			before = c.State
			err = c.Step()
		}
		if err.Error() != want || c.State != before {
			t.Errorf("got %q, state kept: %t; want %q", err, c.State == before, want)
		}
	}
}

func TestUnalignedPairsMoveWholeValues(t *testing.T) {
	const value = 0x8877665584332211
	for at := int64(128); at < 136; at++ {
		c := withProgram(op("sdl", a0, at+7, 0), op("sdr", a0, at, 0), op("ldr", a1, at, 0), op("ldl", a1, at+7, 0),
			op("lwl", v0, at+3, 0), op("lwr", v0, at, 0), op("swl", a0, at+11, 0), op("swr", a0, at+8, 0))
		c.GPR[a0][0], c.GPR[a1][1] = value, 1
		run(t, c, 8)
		stored, _ := c.Memory.Load(uint32(at-1), 14)
		if c.GPR[a1] != (Quad{value, 1}) || c.GPR[v0][0] != extend(value) || stored != (Quad{0x7766558433221100, 0x8433221188}) {
			t.Errorf("at %d: loaded %x and %x, stored %x", at, c.GPR[a1], c.GPR[v0], stored)
		}
	}
}

func TestFunnelShift(t *testing.T) {
	for by := range int64(16) {
		c := withProgram(op("mtsab", 0, by), op("qfsrv", v0, a1, a0))
		for i := range 16 {
			c.GPR[a0].setLane(8, i, uint64(i))
			c.GPR[a1].setLane(8, i, uint64(16+i))
		}
		run(t, c, 2)
		for i := range 16 {
			if got := c.GPR[v0].lane(8, i); got != uint64(by)+uint64(i) {
				t.Errorf("by %d: byte %d is %d", by, i, got)
			}
		}
	}
}

// The recorded results have few inexact cases, so this bounds the models everywhere else.
func TestFloatsStayWithinOneUnitOfIEEE(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200_000 {
		a, b := float32(random.NormFloat64()*100), float32(random.NormFloat64())
		f, g := float(math.Float32bits(a)), float(math.Float32bits(b))
		check := func(name string, op func(f, g float) (float, uint32), ieee float32) {
			if got, _ := op(f, g); got-float(math.Float32bits(ieee))+1 > 2 {
				t.Fatalf("%08X %s %08X: got %08X, IEEE has %08X", f, name, g, got, math.Float32bits(ieee))
			}
		}
		check("*", float.mul, a*b)
		check("/", float.div, a/b)
		if f.sign() == g.sign() { // cancellation magnifies the missing sticky bit
			check("+", float.add, a+b)
		}
		x, y := random.Int32N(4096), 1+random.Int32N(4095)
		if got, _ := fromInt(x * y).div(fromInt(y)); got != fromInt(x) {
			t.Fatalf("%d / %d is %08X", x*y, y, got)
		}
	}
}

func loop() *CPU {
	return withProgram(op("addiu", a0, a0, 1), op("sw", a0, 128, 0), op("lw", a1, 128, 0), op("mult", v0, a0, a1),
		op("add.s", 1, 2, 3), op("slt", v0, v0, a1), op("j", 0), op("daddu", a1, v0, 0))
}

func TestStepsAllocateNothing(t *testing.T) {
	c := loop()
	if n := testing.AllocsPerRun(10, func() { run(t, c, 8) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkStep(b *testing.B) {
	for c := loop(); b.Loop(); {
		if err := c.Step(); err != nil {
			b.Fatal(err)
		}
	}
}
