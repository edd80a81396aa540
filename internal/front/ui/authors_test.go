package ui_test

import (
	"bytes"
	"crypto/sha1"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"romgraft/internal/front/ui"
	"romgraft/internal/front/ui/uitest"
	"romgraft/internal/mod/game/gametest"
)

const currentLine = "#listing-lines .current"

func TestTheListingLeadsFromCallsToTargetsAndBack(t *testing.T) {
	b := uitest.Open(t, ui.Start{Image: gameWithPack(t, "art.s").Image}, gametest.Tiny{})
	b.Click("#tab-listing")
	b.Until(`$("#listing-lines .current")?.nextSibling.textContent.startsWith("000200")`)
	b.Sees("#listing-lines", `"<b>HELLO</b> THERE"`)
	b.TabTo("#listing-lines")
	b.Press(strings.Repeat(kb.ArrowDown, 9))
	b.Sees(currentLine, "jsr")
	call := b.Eval(`$("#listing-lines .current .address").textContent`)
	b.Press(kb.Enter)
	b.Sees(currentLine, "sub_8000:")
	b.Until(`$$("#listing-references button").length >= 2 && !$("#listing-number").textContent.startsWith("page 1 ")`)
	b.Look("listing")
	b.Press(kb.Escape)
	b.Sees(currentLine, call)
	b.Click("#listing-forward")
	b.Sees(currentLine, "sub_8000:")

	// Back to the callers: by the comment above the function, and by the list.
	b.Press(kb.ArrowUp + kb.ArrowRight + kb.Enter)
	b.Sees(currentLine, call)
	b.Click("#listing-references button:nth-child(2)")
	b.Until(fmt.Sprintf(`/jsr/.test($(%q).textContent) && !$(%[1]q).textContent.includes(%q)`, currentLine, call))

	for _, c := range [][2]string{{"8006", "008006"}, {"$8007", "008006"}, {"0x508", "000500"}, {" sub_8000+6 ", "008006"}} {
		where, want := c[0], c[1]
		b.Click("#listing-functions button")
		b.Until(`$("#listing-lines:focus .current .label")`)
		b.Fill("#listing-where", where+kb.Enter)
		b.Sees(currentLine, want)
	}
	b.Press("g")
	b.Until(`$("#listing-where:focus")`)
	b.Fill("#listing-where", "sub_800"+kb.Enter)
	b.Sees("#listing-messages", "there is no name or address sub_800")
	b.Fill("#listing-where", "FFFF0010"+kb.Enter)
	b.Sees("#listing-references-title", "ram_FF0010")
	b.Until(`document.activeElement.matches("#listing-references button")`)
	b.Press(kb.Enter)
	b.Sees(currentLine, "addq.w")
	b.Click("#listing-next")
	b.Sees("#listing-number", "page 2 ")
	b.Fill("#listing-filter", "8000")
	b.Until(`$$("#listing-functions button").length === 1`)

	b.Click("#tab-dump")
	b.Fill("#dump [name=image]", uitest.StandIn(t, gametest.Tiny{}, "tiny-disc", "disc.iso")+kb.Enter)
	b.Sees("#subject", "disc.iso")
	b.Click("#tab-listing")
	b.Sees("#listing-lines", "First:")
	b.Until(`$("#listing-back").disabled && $("#listing-functions button")`)
	b.Look("listing-disc")
}

// assetCard is the selector of something on an asset's card.
func assetCard(name, inside string) string {
	return fmt.Sprintf(".asset[data-name=%s] %s", name, inside)
}

func TestAssetsAreShownFoundAndBuilt(t *testing.T) {
	start := gameWithPack(t, "art.s")
	release := fmt.Sprintf("format = 1\nname = \"art\"\nplatform = \"megadrive\"\n[release.original]\nsha1 = \"%x\"\n[release.original.assets]\n",
		sha1.Sum(uitest.Read(t, start.Image)))
	manifest := write(t, filepath.Join(start.Pack, "pack.toml"), release+`Words = { kind = "text", at = 0x600 }
Beyond = { kind = "bytes", at = 0x100000, size = 4 }
[mod.translated]
about = "Other words"
assets = { Words = "Words.txt" }
`)
	write(t, filepath.Join(start.Pack, "Words.txt"), "HOLA\n")
	b := uitest.Open(t, start, gametest.Tiny{})
	b.Click("#tab-assets")
	b.Sees(assetCard("Words", ""), "<b>HELLO</b> THERE")
	b.Sees(assetCard("Words", ""), "HOLA")
	b.Sees(assetCard("Beyond", ""), "cannot be read")
	b.Fill("#assets-filter", "TEXT")
	b.Sees("#assets-count", "1 asset")
	b.Press(strings.Repeat(kb.Backspace, 4))

	b.Click("#assets summary")
	b.Fill("#assets [name=frames]", "30"+kb.Enter)
	b.Until(fmt.Sprintf("$(%q)?.naturalWidth === 16", assetCard("Tiles_500", "img")))
	b.Eval(`navigator.clipboard.writeText = async (text) => { window.copied = text; }`)
	b.TabTo(assetCard("Tiles_500", ".copy"))
	b.Press(kb.Enter)
	b.Sees(assetCard("Tiles_500", ""), "Copied")
	b.Look("assets")

	b.Click("#tab-mods")
	b.Click(".tick[value=translated]")
	b.Sees("#plan", "Every guard holds")
	b.Click("#mods .go")
	b.Sees("#mods .messages", "Wrote")
	if built := uitest.Read(t, strings.TrimSuffix(start.Image, ".bin")+"-modded.bin"); !bytes.HasPrefix(built[0x600:], []byte("HOLA\x00")) {
		t.Errorf("the built game has the text %q", built[0x600:0x610])
	}

	// The copied lines are all that a pack needs to show the same picture.
	found := b.Eval(fmt.Sprintf("$(%q).src", assetCard("Tiles_500", "img")))
	write(t, manifest, release+b.Eval("copied"))
	b.Click("#tab-assets")
	b.Until(fmt.Sprintf("$(%q)?.src === %q", "#assets-cards "+assetCard("Tiles_500", "img"), found))
}
