package m68k

import "testing"

func TestNoTwoRowsCollide(t *testing.T) {
	owners := map[uint16]*Form{}
	for _, form := range index().forms {
		if len(form.Bits) != len("0000 0000 0000 0000") {
			t.Errorf("%s: %q is not 16 bits", form.Name, form.Bits)
		}
		for word := range form.words() {
			if other := owners[word]; other != nil {
				t.Fatalf("%04X is both %s and %s", word, other.Text, form.Text)
			}
			owners[word] = form
		}
	}
	if len(owners) != 45816 {
		t.Errorf("%d words are valid, want 45816", len(owners))
	}
}
