package lmast_test

import (
	"bytes"
	"encoding/base64"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"romgraft/games/lmast"
	"romgraft/internal/base/fuzztest"
	"romgraft/internal/front/ui/uitest"
)

func TestAPublishedDiscIsTheBuild(t *testing.T) {
	p := uitest.NewPlayer(t)
	pal, jp := uitest.StandIn(t, lmast.Game{}, "lmast-pal", "pal.iso"), uitest.StandIn(t, lmast.Game{}, "lmast-jp", "jp.iso")
	pack, site, built := growingPack(t), filepath.Join(t.TempDir(), "site"), filepath.Join(t.TempDir(), "built.iso")

	// Beside the files that grow, a compressed one changes, and one becomes a copy of a part of the executable.
	const packedPath = "DATA.CVM/PARAM/SAMPLE.PAC/packed.txt"
	clean := treeOf(pal)
	manifest := string(uitest.Read(t, filepath.Join(pack, "pack.toml"))) + "\n\"" + packedPath + "\" = \"packed.txt\"\n\"NEW/COPY.BIN\" = \"copy.bin\""
	for name, data := range map[string][]byte{
		"pack.toml":  []byte(manifest),
		"packed.txt": append([]byte("A new start. "), bytes.ToUpper(fuzztest.Must(fuzztest.Must(clean.Find(packedPath)).Bytes()))...),
		"copy.bin":   fuzztest.Must(fuzztest.Must(clean.Find("DLL/SIMPRG.REL")).Bytes())[33:],
	} {
		uitest.Must(t, os.WriteFile(filepath.Join(pack, name), data, 0o600))
	}
	uitest.Command(t, lmast.Game{}, "publish", pal, jp, "--pack", pack, "--edition", "Max=lmaster-max", "--edition", "Grown=lmaster,grow", "-o", site)

	for i, c := range []struct {
		open       func(string)
		dump, mods string
	}{{p.OpenServed, jp, "lmaster-max"}, {p.OpenFromDisk, pal, "lmaster,grow"}} {
		c.open(site)
		p.Click([]string{"[name=edition][value='0']", "[name=edition][value='1']"}[i])
		p.Choose(c.dump)
		p.Make()
		uitest.Command(t, lmast.Game{}, "build", c.dump, "--pack", pack, "--mod", c.mods, "-o", built)
		if _, saved := p.Save(); !bytes.Equal(saved, uitest.Read(t, built)) {
			t.Errorf("%s on %s is not the build", c.mods, c.dump)
		}
	}
	p.Sees("#evidence", "stand-in")
	p.Look("site-disc")

	var patches []byte
	for _, path := range fuzztest.Must(filepath.Glob(filepath.Join(site, "*", "*"))) {
		data := uitest.Read(t, path)
		if strings.HasPrefix(filepath.Base(path), "patch-") {
			data = fuzztest.Must(base64.StdEncoding.DecodeString(strings.Split(string(data), `"`)[1]))
		}
		patches = append(patches, data...)
	}
	runs := map[[64]byte]bool{}
	for at := range len(patches) - 64 {
		runs[[64]byte(patches[at:])] = true
	}
	for run := range slices.Chunk(uitest.Read(t, pal), 64) {
		if runs[[64]byte(run)] {
			t.Fatalf("the site has %q of the disc", run)
		}
	}
	repacked := fuzztest.Must(io.ReadAll(fuzztest.Must(treeOf(built).Find(packedPath)).Stored()))
	if bytes.Contains(patches, repacked[len(repacked)/3:][:8]) {
		t.Error("the site has the compressed file")
	}
}
