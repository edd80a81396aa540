package vdp

import (
	"math/rand/v2"
	"reflect"
	"testing"
)

func TestAdvancingAtOnceIsAdvancingLineByLine(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for _, pal := range []bool{false, true} {
		leaping, stepping, now := New(pal, nil), New(pal, nil), int64(0)
		for range 2000 {
			until := now + random.Int64N(LineClocks<<random.IntN(10))
			for ; now < until; now = min(now+LineClocks, until) {
				stepping.Advance(now)
			}
			word := []uint16{0x8A00 | uint16(random.IntN(1<<random.IntN(9))), 0x8144, 0x814C, 0x8C00, 0x8C02}[random.IntN(5)]
			leaping.WriteControl(now, word)
			stepping.WriteControl(now, word)
			if leaping.Line != stepping.Line || leaping.HCountdown != stepping.HCountdown || leaping.HPending != stepping.HPending {
				t.Fatalf("line %d with %d to go, want line %d with %d", leaping.Line, leaping.HCountdown, stepping.Line, stepping.HCountdown)
			}
			leaping.HPending, stepping.HPending = false, false
		}
		if !reflect.DeepEqual(leaping.State, stepping.State) {
			t.Error("the states differ")
		}
	}
}
