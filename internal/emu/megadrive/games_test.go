package megadrive

import (
	"os"
	"reflect"
	"testing"

	"romgraft/internal/base/testenv"
)

var freeGames = []testenv.Game{testenv.Miniplanets, testenv.ProjectMD, testenv.Platformer, testenv.PadTest}

func cartridgeOf(t testing.TB, game testenv.Game) *Cartridge {
	t.Helper()
	rom, err := os.ReadFile(game.Path(t))
	if err != nil {
		t.Fatal(err)
	}
	return NewCartridge(rom)
}

func withoutShortcuts(c *Console) {
	c.cpu.NoShortcuts, c.z80.NoShortcuts, c.vdp.DirectMemory = true, true, nil
}

// play gets into a level, and then runs and jumps.
func play(c *Console, until int) {
	for c.Frame < until {
		var held Buttons
		switch frame := c.Frame + 1; {
		case frame <= 700 && frame%100 >= 90:
			held = Start
		case frame > 700 && frame%60 < 20:
			held = Right | B
		case frame > 700:
			held = Right
		}
		c.SetPad(1, held)
		c.RunFrame()
	}
}

func TestStatesBreakpointsAndShortcutsChangeNothing(t *testing.T) {
	for _, game := range freeGames {
		t.Run(game.Name, func(t *testing.T) {
			cart := cartridgeOf(t, game)
			straight, resumed := New(cart, Options{}), New(cart, Options{})
			withoutShortcuts(straight)
			play(straight, 800)
			file, err := straight.Save().Encode()
			if err != nil {
				t.Fatal(err)
			}
			state, err := DecodeState(file)
			if err != nil {
				t.Fatal(err)
			}
			resumed.Load(state)
			hits := 0
			resumed.Break(OnRead, 0xA10003, func(Hit) { hits++ })
			resumed.Break(OnWrite, 0xFF0000, func(Hit) {})
			for _, address := range resumed.CodeAddresses() {
				resumed.Break(OnExecute, address&^1, func(Hit) {})
			}
			resumed.Break(OnRead, 0xFF0100, func(Hit) {})
			play(straight, 1400)
			play(resumed, 1400)
			if crash, _ := straight.Crash(); crash != "" || hits < 300 {
				t.Errorf("%d reads of the pad in 600 frames; crash %q", hits, crash)
			}
			skipping := New(cart, Options{})
			play(skipping, 1400)
			if allocated := testing.AllocsPerRun(100, New(cart, Options{}).RunFrame); allocated > 0 {
				t.Errorf("%v allocations in a frame", allocated)
			}
			for name, other := range map[string]*Console{"resumed": resumed, "skipping": skipping} {
				a, b := straight.Save(), other.Save()
				a.VDP.Journal, b.VDP.Journal = nil, nil
				if !reflect.DeepEqual(a, b) || !reflect.DeepEqual(straight.Picture(), other.Picture()) {
					t.Errorf("the %s console differs", name)
				}
			}
		})
	}
}

// BenchmarkGames is for profiling. bench compares with MAME.
func BenchmarkGames(b *testing.B) {
	const frames = 3000
	for _, game := range freeGames[:3] {
		b.Run(game.Name, func(b *testing.B) {
			cart := cartridgeOf(b, game)
			for b.Loop() {
				play(New(cart, Options{}), frames)
			}
			b.ReportMetric(float64(frames*b.N)/b.Elapsed().Seconds(), "frames/s")
		})
	}
}
