package ui_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"romgraft/internal/front/ui/uitest"
	"romgraft/internal/mod/game/gametest"
)

func TestAPlayersSlipsHaveAWayOut(t *testing.T) {
	start := countingGame(t)
	in := func(name string) string { return filepath.Join(filepath.Dir(start.Image), name) }
	b := uitest.Open(t, start, gametest.Tiny{})

	// A name is typed without an extension.
	b.Click("#to-mods")
	b.Click(".tick[value=hello]")
	b.Sees("#plan", "Every guard holds")
	b.Fill("#mods [name=output]", "my game"+kb.Enter)
	b.Sees("#mods .messages", "Wrote "+in("my game.bin"))

	// The dump is renamed, and its positions are not.
	b.Click("#tab-play")
	startWith(b, func() { b.Click("#power") })
	b.Press("k")
	b.Sees("#play-positions", "position-001")
	pause(b)
	b.Until(`$("#pause").matches(".go") && !$("#power").matches(".go")`)
	uitest.Must(t, os.Rename(start.Image, in("renamed.bin")))
	b.Click("#notices .reopen")
	b.Sees("#browser-list", "renamed.bin")
	b.Press("r" + kb.Enter)
	b.Sees("#subject", "renamed.bin")
	b.Click("#tab-play")
	b.Until(fmt.Sprintf(`$("#states").value === %q`, in("game-positions")))
	b.Sees("#play-positions", "position-001")

	// A folder, and then a patch, is opened as the game.
	b.Click("#tab-dump")
	b.Fill("#dump [name=image]", in("game-positions")+kb.Enter)
	b.Sees("#dump .messages", "is a folder, and not a game")
	patch := write(t, in("hack.IPS"), ips(0x400, "hack"))
	b.Fill("#dump [name=image]", patch+kb.Enter)
	b.Click("#notices .as-patch")
	b.Fill("#apply [name=image]", in("renamed.bin")+kb.Enter)
	b.Sees("#apply .verdict", "Wrote "+in("renamed-patched.bin"))

	// The game is given as the patch.
	b.Fill("#apply [name=patch]", in("my game.bin")+kb.Enter)
	b.Sees("#apply .messages", "the patch is “Patch file”")
}
