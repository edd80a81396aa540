package ui_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"romgraft/internal/format/dump/mdrom"
	"romgraft/internal/format/dump/rawcd"
	"romgraft/internal/front/jobs"
	"romgraft/internal/front/ui"
	"romgraft/internal/front/ui/uitest"
	"romgraft/internal/image/patcher"
	"romgraft/internal/mod/game/gametest"
)

// ips returns a patch of one record.
func ips(at int, data string) string {
	return fmt.Sprintf("PATCH%s%sEOF", []byte{byte(at >> 16), byte(at >> 8), byte(at), 0, byte(len(data))}, data)
}

const illegal = "\x4A\xFC" // the 68000's instruction that always crashes

func TestWhatIsKnownOfAPatchThatCannotCheck(t *testing.T) {
	rom, disc := countingGame(t).Image, uitest.StandIn(t, gametest.Tiny{}, "tiny-disc", "disc.iso")
	const firstSector = 2048 * 16
	for name, c := range map[string]struct {
		image, patch string
		want         patcher.Fit
	}{
		"new data":            {rom, ips(0x400, "data"), patcher.Unknown},
		"the same data":       {rom, ips(0x150, "COUNTER"), patcher.Unchanged},
		"a crash":             {rom, ips(0x200, illegal), patcher.Doubtful},
		"a wrong checksum":    {rom, ips(mdrom.ChecksumAt, "no"), patcher.Doubtful},
		"a ROM's, on a disc":  {disc, ips(0x200, "code"), patcher.Doubtful},
		"a disc's volume":     {disc, ips(firstSector, "broken"), patcher.Doubtful},
		"a disc's, on a disc": {disc, ips(bytes.Index(uitest.Read(t, disc), []byte("A file in")), "One"), patcher.Unknown},
	} {
		dir := t.TempDir()
		applied, err := jobs.Quiet().ApplyPatches(t.Context(), patcher.ApplyRequest{
			Image: c.image, Patches: []string{write(t, filepath.Join(dir, "a.ips"), c.patch)}, Output: filepath.Join(dir, "new.bin"), Form: patcher.AutoForm,
		})
		uitest.Must(t, err)
		if got := applied.Patches[0].Fit; got != c.want {
			t.Errorf("%s: the fit is %s, not %s", name, got, c.want)
		}
	}
}

func TestApplyFromTheFirstScreen(t *testing.T) {
	rom := countingGame(t).Image
	in := func(name string) string { return filepath.Join(filepath.Dir(rom), name) }
	hack := uitest.Read(t, rom)
	copy(hack[0x400:], "hack")
	uitest.Command(t, gametest.Tiny{}, "patch", "create", rom, write(t, in("hack.bin"), string(hack)), "-o", in("hack.bps"))
	smd := write(t, in("old <i>dump.smd"), string(mdrom.Form{Order: mdrom.SMD, Header: true}.Encode(append(uitest.Read(t, rom), make([]byte, 16<<10-len(hack))...))))
	uitest.Command(t, gametest.Tiny{}, "patch", "apply", smd, write(t, in("data.ips"), ips(0x400, "hack")), "--form", "plain", "-o", in("from-smd.bin"))
	uitest.Command(t, gametest.Tiny{}, "patch", "create", smd, in("from-smd.bin"), "-o", in("plain.bps"))

	// All by keyboard, with no game open, and keeping the suggested name.
	b := uitest.Open(t, ui.Start{}, gametest.Tiny{})
	b.TabTo("#to-apply")
	b.Press(kb.Enter)
	b.TabTo("#apply [name=image]")
	b.Press(`"` + smd + `"`)
	b.TabTo("#apply [name=patch]")
	b.Press(in("plain.bps") + kb.Tab)
	b.Until(fmt.Sprintf("apply.fields.output.value === %q", in("old <i>dump-patched.bin")))
	b.TabTo("#apply .go")
	b.Press(kb.Enter)
	b.Sees("#apply .verdict.done", "has checked")
	b.Look("apply-verified")
	if !bytes.Equal(uitest.Read(t, in("old <i>dump-patched.bin")), uitest.Read(t, in("from-smd.bin"))) {
		t.Error("the page gives another image than the command")
	}

	apply := func(image, patch, output, verdict string) {
		b.Fill("#apply [name=image]", image)
		b.Sees("#apply .stale-note", "Out of date")
		b.Fill("#apply [name=patch]", patch)
		b.Fill("#apply [name=output]", output+kb.Enter)
		b.Sees("#apply .messages > :first-child h2", verdict)
	}
	apply(rom, write(t, in("other.ips"), ips(0x200, illegal)), in("a.bin"), "seems to be for another game")
	b.Sees("#apply .messages", "now it crashes")
	b.Look("apply-doubt")
	apply(smd, in("data.ips"), in("b.bin"), "not verified")
	b.Sees("#apply .messages", "set “The patch is for” to “The plain ROM”")
	b.Look("apply-unknown")

	// A cue sheet's result is a track with a sheet of its own.
	disc := uitest.Read(t, uitest.StandIn(t, gametest.Tiny{}, "tiny-disc", "disc.iso"))
	track := write(t, in("disc.bin"), string(rawcd.Build(disc, 2)))
	uitest.Command(t, gametest.Tiny{}, "build", track, "--mod", "first", "--patch", in("first.xdelta"))
	apply(write(t, in("disc.cue"), "FILE \"disc.bin\" BINARY\n  TRACK 01 MODE2/2352\n    INDEX 01 00:00:00\n"), in("first.xdelta"), kb.Backspace, "Patched")
	b.Sees("#apply .verdict", in("disc-patched.cue"))
}
