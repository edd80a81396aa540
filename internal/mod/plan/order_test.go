package plan_test

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"romgraft/internal/format/dump/mdrom"
	"romgraft/internal/image"
	"romgraft/internal/mod/pack"
	"romgraft/internal/mod/plan"
)

// randomMod returns the extension and the text of mod number n, which clashes with no other.
func randomMod(random *rand.Rand, n int) (string, string) {
	size := 2 + 2*random.IntN(12)
	switch random.IntN(5) {
	case 0:
		return ".s", digitHook(1+n%8, 1+size%8)
	case 1:
		return ".s", fmt.Sprintf(".ram v,%d | .free | Here: dc.l v,Here | ds.b %d | .endfree", 1+size%2, size)
	case 2:
		return ".s", fmt.Sprintf(".free below=$%X | align 4 | dcb.b %d,%d | .endfree", 0xF100+random.IntN(0x100), size, n)
	case 3:
		return ".s", fmt.Sprintf(".patch %d | .expect 0000 | dc.w %d | .endpatch", 0x2000+2*n, size)
	}
	return ".lua", fmt.Sprintf("memory.write_u16_be(image.alloc(%d), math.random(60000))", size)
}

func TestAnyOrderOfRandomModsGivesOneImage(t *testing.T) {
	for seed := range uint64(30) {
		random, sources := rand.New(rand.NewPCG(seed, 0)), map[string]string{}
		for n := range 2 + random.IntN(7) {
			extension, text := randomMod(random, n)
			sources[fmt.Sprintf("m%d%s", n, extension)] = text
		}
		var mods []string
		for _, name := range slices.Sorted(maps.Keys(sources)) {
			mods = append(mods, strings.Split(name, ".")[0])
		}
		want := newFixture(t, "", sources).build(t, mods...).ROM()
		if mdrom.ReadHeader(want).Checksum != mdrom.Checksum(want) {
			t.Errorf("seed %d: the checksum is wrong", seed)
		}
		for range 4 { // each fixture also has the manifest in another order
			random.Shuffle(len(mods), func(i, j int) { mods[i], mods[j] = mods[j], mods[i] })
			if !bytes.Equal(newFixture(t, "", sources).build(t, mods...).ROM(), want) {
				t.Fatalf("seed %d: the order %v changes the image of %q", seed, mods, sources)
			}
		}
	}
}

func TestTwoModsShareOneChecksum(t *testing.T) {
	p := newFixture(t, "", map[string]string{
		"a.s": ".patch $2000 | .expect 0000 | dc.w $1234 | .endpatch", "b.s": ".patch $3000 | .expect 0000 | dc.w $F000 | .endpatch",
	}).build(t, "a", "b")
	sums := slices.DeleteFunc(slices.Clone(p.Edits), func(e plan.Edit) bool { return e.Address != mdrom.ChecksumAt })
	if len(sums) != 1 || mdrom.ReadHeader(p.ROM()).Checksum != mdrom.Checksum(p.Image.ROM)+0x0234 {
		t.Errorf("the edits of the sum are %+v", sums)
	}
}

func TestA2MiBROMGrowsPastItsBatteryRAM(t *testing.T) {
	f := newFixture(t, "release.one.expand = 0x400000", map[string]string{"a.s": ".free | dcb.b $8000,1 | .endfree"})
	small := image.DigestsOf(f.rom).SHA1
	f.rom = append(f.rom, make([]byte, 2<<20-len(f.rom))...)
	f.files["game/pack.toml"].Data = bytes.Replace(f.files["game/pack.toml"].Data, []byte(small), []byte(image.DigestsOf(f.rom).SHA1), 1)
	p, err := f.plan(t, pack.Request{Mods: []string{"a"}})
	if err != nil {
		t.Fatal(err)
	}
	if at := 2<<20 + bytes.IndexByte(p.ROM()[2<<20:], 1); at != 0x204000 || !strings.Contains(p.Messages.Error(), "must switch banks") {
		t.Errorf("the data is at %x, with the messages: %v", at, p.Messages)
	}
}

func TestNothingNewGoesWhereAnEEPROMAnswers(t *testing.T) {
	f := newFixture(t, "release.one.expand = 0x300000", map[string]string{"a.s": ".free | ds.b $1EFF00 | .endfree", "b.s": ".free | ds.b $400 | .endfree"})
	before := image.DigestsOf(f.rom).SHA1
	copy(f.rom[0x180:], "GM T-50396 -00")
	manifest := f.files["game/pack.toml"]
	manifest.Data = bytes.ReplaceAll(manifest.Data, []byte(before), []byte(image.DigestsOf(f.rom).SHA1))
	f.build(t, "a")
	if p, err := f.plan(t, pack.Request{Mods: []string{"a", "b"}}); err == nil {
		t.Errorf("the ROM has grown to $%X bytes", p.Size)
	}
}
