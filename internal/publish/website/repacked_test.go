package website_test

import (
	"bytes"
	"crypto/sha1"
	"fmt"
	"os/exec"
	"slices"
	"testing"

	"romgraft/internal/base/fuzztest"
	"romgraft/internal/base/testenv"
	"romgraft/internal/format/codec"
	"romgraft/internal/front/ui/uitest"
)

// A change to one tile shifts the codes of a Nemesis stream, so the new stream has the game's picture and none of the game's bytes.
func TestARepackedAssetIsCopiedFromTheDump(t *testing.T) {
	b, rom, _ := coins(t)
	nemesis, tiles := codec.Named("nemesis"), noise(5, 64*32)
	copy(rom[0x7000:], fuzztest.Must(nemesis.Encode(tiles, nil)))
	clear(tiles[:3*32])
	repacked := fuzztest.Must(nemesis.Encode(tiles, nil))
	b.write("pack/tiles.bin", tiles)
	b.write("pack/pack.toml", fmt.Appendf(nil, `format = 1
		name = "art"
		platform = "megadrive"
		release.only = { sha1 = "%x", assets.Tiles = { kind = "bytes", at = 0x7000, codec = "nemesis" } }
		mod.art.assets = { Tiles = "tiles.bin" }`, sha1.Sum(rom)))
	dump := b.write("game.bin", rom)
	b.run("build", dump, "--pack", b.path("pack"), "--mod", "art", "--patch", b.path("usual.bps"))
	b.run("publish", dump, "--pack", b.path("pack"), "--edition", "art", "--no-proofs", "-o", b.path("site"))
	built := b.build(dump, "--mod", "art")
	carries := func(path string) bool {
		patch := uitest.Read(t, path)
		return slices.ContainsFunc(slices.Collect(slices.Chunk(repacked[:len(repacked)&^7], 8)), func(run []byte) bool { return bytes.Contains(patch, run) })
	}
	if !carries(b.path("usual.bps")) {
		t.Fatal("even a usual patch has nothing of the new stream")
	}
	xdelta := b.glob("site/*/*.xdelta")[0]
	for _, patch := range []string{b.glob("site/*/*.bps")[0], xdelta} {
		b.run("patch", "apply", dump, patch, "-o", b.path("applied.bin"))
		if carries(patch) || !bytes.Equal(uitest.Read(t, b.path("applied.bin")), built) {
			t.Errorf("%s carries the picture, or does not give the build", patch)
		}
	}
	if theirs, err := exec.Command(testenv.Peer(t, "xdelta3"), "-d", "-c", "-s", dump, xdelta).Output(); !bytes.Equal(theirs, built) {
		t.Errorf("xdelta3 does not give the build: %v", err)
	}
}
