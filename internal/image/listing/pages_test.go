package listing_test

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"romgraft/internal/base/fuzztest"
	"romgraft/internal/base/testenv"
	"romgraft/internal/cpu/asm"
	"romgraft/internal/cpu/r5900/mips"
	"romgraft/internal/image"
	"romgraft/internal/image/listing"
	"romgraft/internal/image/platforms"
)

func joined(spans []listing.Span) string {
	var text strings.Builder
	for _, span := range spans {
		text.WriteString(span.Text)
	}
	return text.String()
}

// checkPages checks that the pages of an image cover it in order, that each of the source's labels is on one, and that each
// link leads to the place that it names. It returns the links as TEXT=ADDRESS.
func checkPages(t *testing.T, img *image.Image, source []byte) (links []string) {
	t.Helper()
	space := fuzztest.Must(img.Space(""))
	pages := listing.New(img.Platform, space, nil).Pages()
	labels, covered := 0, 0
	for n := range pages.Count() {
		lines, span := pages.Lines(n), pages.Range(n)
		covered += span.Len()
		if lines[0].At != span.Start || lines[len(lines)-1].Statement == nil || len(lines) > 10_000 {
			t.Fatalf("the page for %v has %d lines, from %X", span, len(lines), lines[0].At)
		}
		for _, line := range lines {
			if on, _ := pages.Of(line.At); on != n {
				t.Fatalf("%+v is on page %d, and is looked for on %d", line, n, on)
			}
			if line.Label != "" {
				labels++
				if address, _ := pages.Address(line.Label); address != line.At {
					t.Fatalf("%s stands at %X, and leads to %X", line.Label, line.At, address)
				}
			}
			for _, piece := range append(line.Statement, line.Comment...) {
				if piece.To != nil {
					links = append(links, fmt.Sprintf("%s=%X", piece.Text, *piece.To))
				}
			}
			if space.Map().IsInstruction(line.At) && line.Statement != nil && len(source) < 100_000 && !bytes.Contains(source, []byte(joined(line.Statement))) {
				t.Fatalf("the source has no line %s", joined(line.Statement))
			}
		}
	}
	if want := bytes.Count(source, []byte(":\n")); labels != want || img.ROM != nil && covered != len(img.ROM) {
		t.Errorf("the pages have %d of %d labels, and %d bytes", labels, want, covered)
	}
	return links
}

func TestPagesLinkNamesAndCallers(t *testing.T) {
	img := executable(t, fuzztest.Must(asm.Assemble("t.s", []byte(program), asm.Options{CPU: mips.Syntax{}, Origin: base}, 0)).Bytes, 0x100)
	links := "\n" + strings.Join(checkPages(t, img, []byte(source(t, img, nil))), "\n") + "\n"
	for _, want := range []string{"\nsub_100018=100018\n", " at 0x100008=100008\n", "\ntext_100100=100100\n", "\nram_118004=118004\n", "\nD_STAT=1000E010\n"} {
		if !strings.Contains(links, want) {
			t.Errorf("want %s among%s", want, links)
		}
	}
}

func TestPagesOfFreeGames(t *testing.T) {
	for _, game := range []testenv.Game{testenv.ProjectMD, testenv.Miniplanets, testenv.Platformer} {
		img := platforms.FromROM("game.bin", fuzztest.Must(os.ReadFile(game.Path(t))))
		checkPages(t, img, []byte(source(t, img, nil)))
	}
}
