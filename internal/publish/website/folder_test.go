package website_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"romgraft/internal/base/fuzztest"
	"romgraft/internal/front/ui/uitest"
)

func (b bench) glob(pattern string) []string { return fuzztest.Must(filepath.Glob(b.path(pattern))) }

// namesIn lists the files of a site and of its subfolder.
func (b bench) namesIn(dir string) (names []string) {
	for _, path := range append(b.glob(dir+"/*"), b.glob(dir+"/*/*")...) {
		names = append(names, filepath.Base(path))
	}
	return names
}

func TestPublishingAgainRemovesOnlyWhatWasPublished(t *testing.T) {
	b, usa, _ := coins(t)
	rom := b.write("game.bin", usa)
	publish := func(dir, rate string) {
		b.run("publish", rom, "--pack", b.path("pack"), "--edition", "rich", "--set", "rich.rate="+rate, "--no-proofs", "-o", b.path(dir))
	}
	publish("site", "3")
	edited := filepath.Base(b.glob("site/*/*.bps")[0])
	for _, dir := range []string{"site", "fresh"} {
		for _, name := range []string{"CNAME", "romgraft-files/mine.js", "romgraft-files/mine-0123456789ab.js", "romgraft-files/" + edited} {
			b.write(dir+"/"+name, []byte("the user's own"))
		}
	}
	// Git gives the page other line ends on Windows, which is no edit.
	b.write("site/index.html", bytes.ReplaceAll(uitest.Read(t, b.path("site/index.html")), []byte("\n"), []byte("\r\n")))
	publish("site", "4")
	publish("fresh", "4")
	if diff := cmp.Diff(b.namesIn("fresh"), b.namesIn("site")); diff != "" {
		t.Error(diff)
	}
	if kept, err := os.ReadFile(b.path("site/romgraft-files/" + edited)); string(kept) != "the user's own" {
		t.Errorf("the edited patch has %q: %v", kept, err)
	}
}
