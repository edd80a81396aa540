package core

import (
	"math/rand/v2"
	"testing"

	"romgraft/internal/cpu/r5900"
)

// randomState has many registers that are small or equal, so that branches and traps go both ways.
func randomState(random *rand.Rand) (s State) {
	value := func() uint64 {
		return [...]uint64{random.Uint64(), extend(random.Uint64()), random.Uint64N(3) - 1, 0}[random.IntN(4)]
	}
	for n := 1; n < len(s.GPR); n++ {
		s.GPR[n], s.FPR[n] = Quad{value(), random.Uint64()}, random.Uint32()
	}
	s.HI, s.LO, s.SA, s.PC = Quad{value(), value()}, Quad{value(), value()}, random.Uint32N(16), 0x1000
	s.FCR31 = flagC & random.Uint32()
	return s
}

func TestLanesDoWhatSingleCPUsDo(t *testing.T) {
	const width = 4
	random, fitting := rand.New(rand.NewPCG(3, 4)), 0
	for form := range r5900.Forms() {
		for range 300 {
			in := r5900.Instruction{Form: form, Word: form.Value | random.Uint32()&^form.Mask}
			if !FitsLanes(in) || form.Is(r5900.Conditional) && int16(in.Word) == 1 { // both ways would lead to one place
				continue
			}
			fitting++
			op, lanes := Prepare(in), &Lanes{N: width}
			var before, after [width]State
			agree := width
			for i := range width {
				c := CPU{State: randomState(random)}
				for n := range c.GPR {
					lanes.GPR[n][i] = c.GPR[n][0]
				}
				lanes.HI[i], lanes.LO[i], before[i] = c.HI[0], c.LO[0], c.State
				_, fault := c.Run([]Op{op})
				if after[i] = c.State; fault != nil || c.PC != after[0].PC || c.Target != after[0].Target {
					agree = min(agree, i)
				}
			}
			if lanes.Step(&op, before[0].PC); lanes.N != agree {
				t.Fatalf("%s %08X: %d lanes go on, want %d", form.Name, in.Word, lanes.N, agree)
			}
			for i, got := range before[:agree] {
				for n := range got.GPR {
					got.GPR[n][0] = lanes.GPR[n][i]
				}
				got.HI[0], got.LO[0] = lanes.HI[i], lanes.LO[i]
				if got.PC, got.InSlot, got.Target = after[i].PC, after[i].InSlot, after[i].Target; got != after[i] {
					t.Fatalf("%s %08X, lane %d:\ngot  %v\nwant %v", form.Name, in.Word, i, got, after[i])
				}
			}
		}
	}
	if fitting == 0 {
		t.Error("no instruction fits lanes")
	}
}
