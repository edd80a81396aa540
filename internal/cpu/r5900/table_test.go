package r5900

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestNoTwoRowsCollide(t *testing.T) {
	forms := slices.Collect(Forms())
	for i, a := range forms {
		if a.Value&^a.Mask != 0 {
			t.Errorf("%s has fixed bits inside an operand", a.Name)
		}
		for _, b := range forms[:i] {
			if (a.Value^b.Value)&a.Mask&b.Mask == 0 {
				t.Errorf("%s and %s both match %08X", a.Name, b.Name, a.Value|b.Value)
			}
		}
		for _, alias := range a.aliases {
			if alias.Mask&a.Mask != a.Mask {
				t.Errorf("%s matches words that are not %s", alias.Name, a.Name)
			}
		}
	}
	t.Logf("%d rows", len(forms))
}

func TestEveryRowDecodesAndEncodes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for form := range Forms() {
		for range 100 {
			word, address := form.Value|random.Uint32()&^form.Mask, random.Uint32()&^3
			if got := Lookup(word); got != form {
				t.Fatalf("%08X is not found as %s", word, form.Name)
			}
			var values []int64
			for _, field := range form.Fields {
				values = append(values, field.Get(word, address))
			}
			if form.Is(Lanes) {
				word &^= 15 * LaneBit(3)
			}
			if got, err := form.Encode(address, values...); got != word || err != nil {
				t.Fatalf("%s %v at %X: got %08X, %v; want %08X", form.Name, values, address, got, err, word)
			}
		}
	}
}

func TestRegisterNames(t *testing.T) {
	for name, want := range map[string]int{"a0": 4, "$A0": 4, "$4": 4, "r4": 4, "t7": 15, "s8": 30, "fp": 30, "$31": 31, "4": -1, "$32": -1, "$": -1, "a4": -1} {
		if got, ok := Register(name); ok != (want >= 0) || ok && got != want {
			t.Errorf("%s: got %d, %t", name, got, ok)
		}
	}
}
