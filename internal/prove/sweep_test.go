package prove

import (
	"encoding/binary"
	"encoding/json"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"romgraft/internal/cpu/r5900"
	"romgraft/internal/disc"
	"romgraft/internal/image"
	"romgraft/internal/isa"
	"romgraft/internal/notation"
	"romgraft/internal/script"
)

const siteAddress, siteLength = 0x100000, 8

// randomInstruction uses a few registers, and branches a little way forward.
func randomInstruction(random *rand.Rand) uint32 {
	names := strings.Fields(`addiu addu subu or and xor andi lui slt sltiu sll sra movz movn mult div mflo mfhi add
		beq bne beql bltz bgtzl bgezal lw sw paddw`)
	form := r5900.Named(names[random.IntN(len(names))])[0]
	registers := []uint32{r5900.Zero, r5900.V0, r5900.V0 + 1, r5900.A0, r5900.A0 + 1, r5900.A0 + 2, r5900.SP}
	pick := func() uint32 { return registers[random.IntN(len(registers))] }
	low := 1 + random.Uint32N(4)
	if form.Value>>26 == 0 || form.Name == "paddw" {
		low = pick()<<11 | low<<6
	}
	return form.Value | (pick()<<21|pick()<<16|low)&^form.Mask
}

func spaceOf(words []uint32) *image.Space {
	data, _ := binary.Append(nil, binary.LittleEndian, slices.Concat(words, make([]uint32, 8)))
	segments := []image.Segment{{Address: siteAddress, Size: len(data)}}
	return &image.Space{CPU: isa.R5900{}, Data: data, Segments: segments, Order: binary.LittleEndian, Program: &disc.Program{}}
}

func proveWith(t *testing.T, sides Sides, extra string) (*Result, string) {
	t.Helper()
	chunk, err := script.Compile("proof.lua", []byte(`return { entry = "Site", scratch = { "v1", "lo" },
		inputs = { a0 = range(-20, 20), v0 = { 7 }, a1 = range(-2, 4), hi = { 1, 2 } }, `+extra+`}`))
	if err != nil {
		t.Fatal(err)
	}
	reported := int64(0)
	result, err := Proof{Chunk: chunk}.Run(t.Context(), sides, isa.Style{}, io.Discard, func(int64) (func(int64), func()) {
		return func(n int64) { reported += n }, func() {}
	})
	if err != nil {
		t.Fatal(err)
	}
	if reported != int64(result.Cases) {
		t.Errorf("progress came to %d of %d cases", reported, result.Cases)
	}
	text, err := json.Marshal(result)
	if err != nil {
		t.Fatal(err)
	}
	return result, string(text)
}

// A proof with a check has no sweeps.
func TestSweepsChangeNoResult(t *testing.T) {
	random, mixed := rand.New(rand.NewPCG(5, 6)), 0
	for range 600 {
		old := make([]uint32, siteLength)
		for i := range old {
			old[i] = randomInstruction(random)
		}
		next, at := slices.Clone(old), random.IntN(siteLength)
		next[at] = randomInstruction(random)
		sides := Sides{
			Old: spaceOf(old), New: spaceOf(next), Changed: []notation.Range{notation.Span(siteAddress+uint32(at*r5900.Len), r5900.Len)},
			Resolve: func(string) (notation.Range, error) { return notation.Span(siteAddress, siteLength*r5900.Len), nil },
		}
		result, got := proveWith(t, sides, "")
		if _, want := proveWith(t, sides, "check = function() return true end"); got != want {
			t.Fatalf("%08X against %08X:\nwith sweeps %s\nwithout     %s", old, next, got, want)
		}
		if result.Changed > 0 && result.Failed < result.Cases {
			mixed++
		}
	}
	if mixed < 20 {
		t.Errorf("only %d proofs had both changed and unchanged cases", mixed)
	}
}
