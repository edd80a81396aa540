package memory

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Error(err)
	}
}

func gameOf(n int) string { return fmt.Sprintf("%040x", n) }

func TestTwoRomgraftsLoseNothingOfEachOther(t *testing.T) {
	const writers, rounds = 4, 5
	folder := t.TempDir()
	var running sync.WaitGroup
	for writer := range writers {
		running.Go(func() {
			store := Store{folder}
			for round := range rounds {
				for _, key := range []string{"shared", fmt.Sprint("own", writer)} {
					must(t, store.Remember(t.Context(), gameOf(1), key, json.RawMessage(fmt.Sprint(round))))
				}
				if _, warnings := store.Recall(gameOf(1)); warnings != nil {
					t.Error(warnings)
				}
			}
		})
	}
	running.Wait()
	values, _ := Store{folder}.Recall(gameOf(1))
	for key, value := range values {
		if string(value) != fmt.Sprint(rounds-1) {
			t.Errorf("%s is %s", key, value)
		}
	}
	if len(values) != writers+1 {
		t.Errorf("it has %d values", len(values))
	}
}

func TestADamagedOrNewerFileIsKept(t *testing.T) {
	for _, c := range []struct{ old, warning, keptAs string }{
		{`{"format": 1, "val`, "damaged", "mods.json.bak"},
		{`[1, 2]`, "damaged", "mods.json.bak"},
		{`{"format": 2, "values": {"a": 1}}`, "newer romgraft", "mods.json"},
	} {
		store := Store{t.TempDir()}
		folder := filepath.Join(store.Folder, gameOf(1))
		must(t, store.Remember(t.Context(), gameOf(1), "other", json.RawMessage("1")))
		must(t, os.WriteFile(filepath.Join(folder, "mods.json"), []byte(c.old), 0o600))
		if values, warnings := store.Recall(gameOf(1)); len(values) != 1 || !strings.Contains(warnings.Error(), c.warning) {
			t.Errorf("%s gives %s and %v", c.old, values, warnings)
		}
		err := store.Remember(t.Context(), gameOf(1), "mods", json.RawMessage("2"))
		if kept, _ := os.ReadFile(filepath.Join(folder, c.keptAs)); string(kept) != c.old || (err != nil) != (c.keptAs == "mods.json") {
			t.Errorf("of %s, %q is left: %v", c.old, kept, err)
		}
	}
}

func TestNamesStayInTheFolder(t *testing.T) {
	store := Store{t.TempDir()}
	for _, c := range [][2]string{{"..", "mods"}, {gameOf(1), "../mods"}, {gameOf(1), ""}, {"", "mods"}} {
		if store.Remember(t.Context(), c[0], c[1], json.RawMessage("1")) == nil {
			t.Errorf("%q is taken", c)
		}
	}
}

func TestRecentGames(t *testing.T) {
	store, here := Store{t.TempDir()}, t.TempDir()
	gone := filepath.Join(here, "gone.bin")
	for n, path := range []string{here, gone, here} { // The first file is replaced by another game.
		must(t, store.Open(t.Context(), gameOf(n), path, "a game"))
	}
	if list := store.Recent(); len(list) != 2 || list[0].Game != gameOf(2) || list[0].Missing || !list[1].Missing {
		t.Errorf("it lists %+v", list)
	}
	must(t, store.Remember(t.Context(), gameOf(2), "mods", json.RawMessage("1")))
	must(t, store.Unlist(here))
	if values, _ := store.Recall(gameOf(2)); len(store.Recent()) != 1 || values["mods"] == nil {
		t.Errorf("it lists %+v, and remembers %s", store.Recent(), values)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(`{"format": 1, "value": {"mods": ["a"]}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if value, err := parse(data); err == nil && !json.Valid(value) {
			t.Errorf("the value %q is not JSON", value)
		}
	})
}
