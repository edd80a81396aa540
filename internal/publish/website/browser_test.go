package website_test

import (
	"archive/zip"
	"bytes"
	"crypto/sha1"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"romgraft/internal/base/testenv"
	"romgraft/internal/format/dump/mdrom"
	"romgraft/internal/format/dump/rawcd"
	"romgraft/internal/front/ui/uitest"
)

// markup is text that would run, or end its element, if any part of a site took it for more than text.
const markup = `</script></title><img src=//example.invalid/x onerror="window.fault=1"><!-- {{.}} "'&amp;`

// coins copies the sample game and its pack, and adds a second release, and a mod for that one only.
func coins(t *testing.T) (b bench, usa, europe []byte) {
	b = bench{t, t.TempDir()}
	uitest.Must(t, os.CopyFS(b.path("pack"), os.DirFS(filepath.Join(testenv.Root(t), "testdata", "coins"))))
	code := uitest.Read(t, filepath.Join(testenv.Root(t), "testdata", "coins.rom"))
	usa = slices.Concat(code, noise(1, 24<<10-len(code)), bytes.Repeat([]byte{0xFF}, 40<<10))
	copy(usa[0x150:], fmt.Sprintf("%-48s%-14s", "COINS", "GM 00000001-00"))
	copy(usa[0x1F0:], "U  ")
	europe = slices.Clone(usa)
	europe[0x1F0] = 'E'
	manifest := strings.Replace(string(uitest.Read(t, b.path("pack/pack.toml"))), fmt.Sprintf(`sha1 = "%x"`, sha1.Sum(code)),
		fmt.Sprintf("sha1 = \"%x\"\nabout = \"Coins (USA)\"\nexpand = 0x20000", sha1.Sum(usa)), 1)
	b.write("pack/pack.toml", fmt.Appendf(nil, `%s
[release.europe]
about = %[2]q
extends = "original"
sha1 = "%[3]x"
standin = true

[mod.long]
about = %[2]q
source = "long.s"
releases = ["europe"]
`, manifest, markup, sha1.Sum(europe)))
	b.write("pack/long.s", []byte("\t.free\nText:\tincbin \"long.bin\"\n\t.endfree\n"))
	b.write("pack/long.bin", slices.Concat(usa[0x1000:0x5000], noise(2, 30<<10), bytes.Repeat([]byte("abc"), 999)))
	return b, usa, europe
}

func TestAROMInABrowser(t *testing.T) {
	p := uitest.NewPlayer(t)
	b, usa, europe := coins(t)
	usaPath, europePath, oddName := b.write("Coins (USA).md", usa), b.write("europe.bin", europe), "../.."+markup
	b.run("publish", usaPath, europePath, "--pack", b.path("pack"), "-o", b.path("site"), "--title", markup, "--description", markup,
		"--edition", "Rich=rich", "--edition", "Richer=rich", "--set", "Richer:rich.rate=5", "--edition", oddName+"=long", "--measure", "Rich:walk")
	rich, richer := b.build(usaPath, "--mod", "rich"), b.build(usaPath, "--mod", "rich", "--set", "rich.rate=5")

	// By keyboard, from a host.
	p.OpenServed(b.path("site"))
	p.Look("site-start")
	p.TabTo("[name=edition]")
	p.Press(kb.ArrowDown)
	p.TabTo("#dump")
	expectText(t, p.Choose(usaPath), "is the right dump", "Coins (USA)")
	p.TabTo("#make")
	if name := expectGame(p, "a served site", richer); name != "Coins (USA) (Richer).md" {
		t.Errorf("the game is called %s", name)
	}
	p.Eval(`$$("details").forEach((each) => each.open = true)`)
	p.Look("site-done")
	expectText(t, p.Eval(`$("#expected").innerText`), "65,536 bytes", "USA", "Europe", fmt.Sprintf("%x", sha1.Sum(usa)), "a stand-in")
	expectText(t, p.Eval(`$("#evidence").textContent`), "proved earn", "coins is 0..99", "rate = 5", "Measured by bots: walk", "come from a stand-in", "no proof that ran covers")

	// Another edition takes the result away, and one that is not for the dump cannot be made.
	p.Click("[name=edition][value='2']")
	p.Sees("#waiting", "is not made for your dump")
	p.Until(`$("#make").disabled && !$("#result a")`)
	expectText(t, p.Drop(europePath), "is the right dump", markup)
	if name := expectGame(p, "a ROM that grows", b.build(europePath, "--mod", "long")); strings.ContainsAny(name, `/<>"`) {
		t.Errorf("the game is called %s", name)
	}
	for _, text := range []string{"document.title", `$("h1").textContent`, `$(".lead").textContent`, `$$(".edition strong")[2].textContent.slice(5)`} {
		if got := p.Eval(text); got != markup {
			t.Errorf("%s is %s", text, got)
		}
	}
	p.Until(`!$("img")`)
	p.Look("site-markup")

	p.OpenFromDisk(b.path("site"))
	other := slices.Concat(usa[:0x150], []byte("OTHER"), usa[0x155:])
	forms := map[string][]byte{
		"padded.bin":  slices.Concat(usa, make([]byte, 1001)),
		"twice.smd":   mdrom.Form{Order: mdrom.SMD, Header: true}.Encode(slices.Concat(usa, usa)),
		"trimmed.bin": usa[:30_001],
		"rom.bin.gz":  gzipOf(usa),
		"stored.zip":  zipOf(member{"a/coins.smd", mdrom.Form{Order: mdrom.SMD, Header: true}.Encode(usa), zip.Store}),
		"several.zip": zipOf(member{"README.txt", noise(3, 99_999), zip.Deflate}, member{"other.bin", other, zip.Deflate}, member{"coins.bin", usa, zip.Deflate}),
		"zip64.zip":   zip64Of(member{"coins.bin", usa, zip.Deflate}),
	}
	for _, form := range mdrom.Forms() {
		forms[form.String()] = form.Encode(usa)
	}
	for name, file := range forms {
		expectText(t, p.Choose(b.write(name, file)), "is the right dump")
		expectGame(p, name, rich)
	}

	zipped := zipOf(member{"coins.bin", usa, zip.Deflate})
	for name, c := range map[string]struct {
		file []byte
		says []string
	}{
		"modded.bin":   {richer, []string{"already modded", "“Richer”"}},
		"other.bin":    {other, []string{"not the dump that is needed", "OTHER", "USA", fmt.Sprintf("%x", sha1.Sum(other))}},
		"cut.bin":      {usa[:1015], []string{"the right game, but not the right dump", "cut off", "1,015 bytes", fmt.Sprintf("%x", sha1.Sum(usa[:1015]))}},
		"noise.bin":    {noise(4, 120), []string{"neither a Mega Drive ROM nor a disc", fmt.Sprintf("%x", sha1.Sum(noise(4, 120)))}},
		"empty.bin":    {nil, []string{"is empty"}},
		"game.7z":      {[]byte("7z\xBC\xAF\x27\x1C and more"), []string{"a 7z archive", "7-Zip"}},
		"game.chd":     {[]byte("MComprHD and more"), []string{"a CHD", "chdman"}},
		"game.cue":     {[]byte(`FILE "game.bin" BINARY`), []string{"Choose the BIN"}},
		"cut.zip":      {zipped[:len(zipped)/2], []string{"damaged or cut off"}},
		"flipped.zip":  {slices.Concat(zipped[:9000], []byte{^zipped[9000]}, zipped[9001:]), []string{"damaged or cut off"}},
		"explorer.zip": {zipOf(member{"coins.bin", usa, 9}), []string{"Deflate64", "Unpack it"}},
	} {
		expectText(t, p.Choose(b.write(name, c.file)), c.says...)
		p.Until(`$("#make").disabled`)
	}
	p.Choose(b.path("other.bin"))
	p.Look("site-wrong")

	// A patch that has been damaged on its way, or that is missing, gives no game.
	p.Choose(usaPath)
	scriptOf := func(edition int) string {
		return "site/" + p.Eval(fmt.Sprintf(`JSON.parse($("#facts").textContent).editions[%d].builds[0].scripts[0]`, edition))
	}
	script := b.write(scriptOf(0), uitest.Read(t, b.path(scriptOf(1))))
	expectText(t, p.Make(), "not the game that the author built")
	uitest.Must(t, os.Remove(script))
	expectText(t, p.Make(), "missing or damaged")
	p.Until(`!$("#result a")`)

	// The policy stops a request even if a script were to make one.
	p.Eval(`addEventListener("securitypolicyviolation", (e) => window.stopped = e.effectiveDirective), void fetch("index.html").catch(() => {})`)
	p.Until(`window.stopped === "connect-src"`)
}

// breakEachByte is a script that has the page identify a file once for each of its first bytes, with that byte inverted.
const breakEachByte = `void (async () => {
	window.survived = false;
	const file = Uint8Array.from(atob("%s"), (c) => c.charCodeAt(0)), task = {signal: new AbortController().signal, start: () => () => {}};
	for (let i = 0; i < Math.min(file.length, file[0] === 0x50 ? 250 : 40); i++) {
		await identify([new File([file.with(i, ~file[i])], "broken")], JSON.parse($("#facts").textContent), task)
			.catch((error) => error instanceof Refusal || Promise.reject("byte " + i + ": " + error.stack));
	}
	window.survived = true;
})()`

func TestADiscInABrowser(t *testing.T) {
	p, b := uitest.NewPlayer(t), bench{t, t.TempDir()}
	iso := b.path("game.iso")
	b.run("standin", "tiny-disc", "-o", iso)
	b.write("pack/pack.toml", []byte("format = 1\nextends = \"tiny\"\nmod.grow.files = { \"DATA/NOTE.TXT\" = \"note.bin\" }\n"))
	b.write("pack/note.bin", noise(1, 4<<20)) // so that the patch is in two scripts
	plain := uitest.Read(t, iso)
	mode2 := rawcd.Build(plain, 2)
	var short []byte
	for sector := range slices.Chunk(mode2, rawcd.SectorSize) {
		short = append(short, sector[16:]...)
	}
	sheet := b.write("mode2.cue", []byte("FILE \"MODE2.BIN\" BINARY\n  TRACK 01 MODE2/2352\n    INDEX 01 00:00:00\n"))
	raws := []string{b.write("mode2.bin", mode2), b.write("mode1.bin", rawcd.Build(plain, 1)), b.write("2336.bin", short)}
	withAudio := b.write("audio.bin", slices.Concat(mode2, noise(2, 10*rawcd.SectorSize)))
	b.write("unchanged.ips", []byte("PATCH\x00\x00\x00\x00\x01\x00EOF"))
	for _, name := range []string{"game.cso", "game.zso"} {
		b.run("patch", "apply", iso, b.path("unchanged.ips"), "-o", b.path(name))
	}
	b.run("publish", iso, "--pack", b.path("pack"), "--edition", "first", "--edition", "Grown=first,grow", "-o", b.path("site"))
	first, grown := b.build(iso, "--mod", "first"), b.build(iso, "--mod", "first,grow")

	p.OpenFromDisk(b.path("site"))
	for _, dump := range []string{
		b.path("game.cso"), b.path("game.zso"), b.write("game.zip", zip64Of(member{"game.iso", plain, zip.Deflate})),
		b.write("padded.iso", slices.Concat(plain, make([]byte, 4096))),
	} {
		expectText(t, p.Choose(dump), "is the right dump")
		expectGame(p, dump, first)
	}
	expectText(t, p.Choose(withAudio), "MODE2/2352")
	expectGame(p, "a CD with audio", b.build(withAudio, "--mod", "first"))
	p.Click("[name=edition][value='1']")
	expectGame(p, "a CD that cannot grow", grown)
	p.Sees("#result", "you get an ISO image")
	for _, raw := range raws {
		expectText(t, p.Choose(raw), "raw CD")
		expectGame(p, raw, b.build(raw, "--mod", "first,grow"))
	}
	expectText(t, p.Choose(b.write("grown.iso", grown)), "already modded", "“Grown”")
	expectText(t, p.Choose(b.write("cut.iso", plain[:len(plain)-2048])), "the right game, but not the right dump", "SLES-00001", "Europe")
	long := slices.Concat([]byte{1}, grown[1:], noise(3, 61)) // Its SHA-1 is made from more than one chunk.
	expectText(t, p.Choose(b.write("long.iso", long)), "modded already", fmt.Sprintf("%x", sha1.Sum(long)))

	// Whichever byte of a directory or a header is wrong, the answer is a finding or a refusal, and no script fails.
	small := b.write("small.iso", plain[:64<<10])
	b.run("patch", "apply", small, b.path("unchanged.ips"), "-o", b.path("small.zso"))
	for _, file := range [][]byte{zip64Of(member{"a", []byte("some bytes"), zip.Deflate}), uitest.Read(t, b.path("small.zso"))} {
		p.Eval(fmt.Sprintf(breakEachByte, base64.StdEncoding.EncodeToString(file)))
		p.Until("window.survived")
	}

	// Work stops when it is cancelled, and the page can be used again. The file is large and blank, so it takes time and no room.
	uitest.Must(t, os.Truncate(b.write("huge.iso", long), 8<<30))
	p.Start(b.path("huge.iso"))
	p.Until(`$("progress").max > 2 ** 32 && $("progress").value > 0`)
	p.Look("site-working")
	p.Click("#cancel")
	p.Sees("#finding", "Cancelled")

	// An author who has a raw CD serves those who have an ISO image too.
	b.run("publish", sheet, "--pack", b.path("pack"), "--edition", "Grown=first,grow", "-o", b.path("site"))
	p.OpenServed(b.path("site"))
	p.Eval(`Object.defineProperty(crypto, "subtle", {value: undefined})`) // as on a host without HTTPS
	p.Choose(iso)
	expectGame(p, "an ISO image", grown)
	p.Drop(sheet, raws[0])
	name := expectGame(p, "a BIN with its CUE", b.build(raws[0], "--mod", "first,grow"))
	p.Press(kb.Tab)
	if _, cue := p.Save(); !bytes.HasPrefix(cue, []byte(`FILE "`+name+`" BINARY`+"\n  TRACK 01")) {
		t.Errorf("the cue sheet is %s", cue)
	}
}
