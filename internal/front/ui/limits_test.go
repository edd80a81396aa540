package ui_test

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"romgraft/internal/front/cli"
	"romgraft/internal/front/ui"
	"romgraft/internal/front/ui/uitest"
	"romgraft/internal/lua/script"
	"romgraft/internal/mod/game/gametest"
)

func TestAScriptsLimitFailsOnlyItsJob(t *testing.T) {
	image, pack := uitest.StandIn(t, gametest.Tiny{}, "tiny-disc", "game.iso"), t.TempDir()
	for name, text := range map[string]string{
		"pack.toml":   "format = 1\nextends = 'tiny'\nmod.pattern.script = 'pattern.lua'\nmod.memory.script = 'memory.lua'\nmod.sound.script = 'sound.lua'\n",
		"pattern.lua": `string.find(("a"):rep(200), ("a*"):rep(12) .. "b")`,
		"memory.lua":  `local t = {}; while true do t[#t + 1] = ("x"):rep(1e6) end`,
		"sound.lua":   `for _ = 1, 1e6 do end; memory.write_u16(image.alloc(2), 1)`,
	} {
		uitest.Must(t, os.WriteFile(filepath.Join(pack, name), []byte(text), 0o600))
	}
	uitest.OwnFolders(t)
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	server, err := ui.Listen(0, ui.Start{}, cli.Run, gametest.Tiny{})
	uitest.Must(t, err)
	ended := make(chan error)
	go func() { ended <- server.Serve(script.WithMemoryLimit(t.Context(), memory.HeapAlloc+128<<20)) }()
	t.Cleanup(func() { uitest.Must(t, <-ended) })

	link := strings.Replace(server.Link(), "/?", "/job?", 1)
	for _, c := range []struct{ mod, want string }{
		{"pattern", "million steps on one pattern"}, {"memory", "MiB of memory"}, {"sound", `"result"`},
	} {
		output := filepath.Join(pack, c.mod+".bin")
		body, err := json.Marshal(struct {
			Job, Image, Pack, Output string
			Mods                     []string
		}{"build", image, pack, output, []string{c.mod}})
		uitest.Must(t, err)
		_, answer := send(t.Context(), t, http.MethodPost, link, string(body), func(*http.Request) {})
		if _, err := os.Stat(output); !strings.Contains(answer, c.want) || (err == nil) != (c.mod == "sound") {
			t.Errorf("%s: %s; its output: %v", c.mod, answer, err)
		}
	}
	stacks := make([]byte, 1<<20)
	if text := string(stacks[:runtime.Stack(stacks, true)]); strings.Contains(text, "internal/lua/script") {
		t.Errorf("a script is still running:\n%s", text)
	}
}
