package megadrive

import (
	"bytes"
	"encoding/binary"
	"testing"

	"romgraft/internal/base/testenv"
)

// TestNemesisPortTests runs the ROM in which Nemesis compares the video chip's ports with what he measured on consoles.
func TestNemesisPortTests(t *testing.T) {
	const tests, passes, failures, frames = 122, 0xFFFF08, 0xFFFF0A, 4000
	cart := cartridgeOf(t, testenv.Game{Name: "the VDP port test", SHA1: "40df0c3b81765a4ef098e3131e20f2fa1d3a3f95"})
	for _, region := range []Region{America, Europe} {
		console := New(cart, Options{Region: region})
		for console.Frame < frames && console.Read(passes, 2)+console.Read(failures, 2) < tests {
			var held Buttons
			if console.Frame/10 == 10 { // A runs all pages.
				held = A
			}
			console.SetPad(1, held)
			console.RunFrame()
		}
		if got := console.Read(passes, 2); got != tests {
			t.Errorf("%s: %d of %d pass", region, got, tests)
			reportPortTests(t, console.RAM[:])
		}
	}
}

// reportPortTests names each failure. From the start of RAM, each test has its height on the screen, the lengths of its name and
// its data, the name, a flag, the expected data and the actual data. $8000 stands between pages.
func reportPortTests(t *testing.T, ram []byte) {
	t.Helper()
	take := func(n int) (part []byte) {
		part, ram = ram[:n], ram[n:]
		return part
	}
	word := func() int { return int(binary.BigEndian.Uint16(take(2))) }
	for height := word(); height != 0; height = word() {
		if height >= 0x8000 {
			continue
		}
		nameLength, length := word(), word()
		name, _, want, got := take(nameLength), word(), take(length), take(length)
		if !bytes.Equal(want, got) {
			t.Logf("%s\nwant %X\ngot  %X", name, want, got)
		}
	}
}
