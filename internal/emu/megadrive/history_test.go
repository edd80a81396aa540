package megadrive

import (
	"os"
	"slices"
	"testing"

	"romgraft/internal/base/fuzztest"
)

func TestAStateRecordsEveryBuildThatLedToIt(t *testing.T) {
	plain, modded := NewCartridge(make([]byte, 0x400)), NewCartridge(make([]byte, 0x402))
	playOn := func(cart *Cartridge, mods string, from *State) *State {
		c := New(cart, Options{Mods: mods})
		if from != nil {
			c.Load(from)
		}
		return fuzztest.Must(DecodeState(fuzztest.Must(c.Save().Encode())))
	}
	history := playOn(plain, "", playOn(modded, "fast", playOn(plain, "", nil))).History
	if want := (History{{SHA1: modded.Build().SHA1, Mods: "fast"}, plain.Build()}); !slices.Equal(history, want) || !history.IsComplete() {
		t.Errorf("the history is %#v", history)
	}
	if other, _ := history.Other(plain.Build().SHA1); other.String() != "a build with fast" {
		t.Errorf("the other build is %v", other)
	}

	released := fuzztest.Must(DecodeState(fuzztest.Must(os.ReadFile("testdata/format1.state"))))
	for _, state := range []*State{released, playOn(plain, "", released)} {
		if _, found := state.History.Other(plain.Build().SHA1); found || state.History.IsComplete() {
			t.Errorf("a state that comes from the first release has the history %#v", state.History)
		}
	}
}
