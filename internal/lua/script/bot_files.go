package script

import (
	"bytes"
	"image/png"
	"io"
	"path/filepath"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/outfile"
	"romgraft/internal/emu"
	"romgraft/internal/format/part"
	"romgraft/internal/lua/overlay"
)

// Out is the one folder in which a script's screenshots and states are kept.
type Out struct {
	Folder string   // empty for the current one
	Inputs []string // files that must not be replaced

	files *outfile.Set // made when the first file is written
}

// path returns where a file lies that the script is about to use.
func (b *Bot) path(L *lua.LState, name string) string {
	if b.OnFile != nil {
		b.OnFile()
	}
	path, err := outfile.Inside(b.out.Folder, name)
	b.Check(L, err)
	return path
}

// write saves a file for the script. It replaces an existing file only if that starts with the same signature, because the
// script may be untrusted and the folder is by default the user's current one.
func (b *Bot) write(L *lua.LState, kind outfile.Kind, name string, data []byte) {
	const signatureLen = 8
	path := b.path(L, name)
	kind.Judge = func(_ string, old *io.SectionReader) outfile.Verdict {
		if part.Has(old, 0, string(data[:signatureLen])) {
			return outfile.Replace
		}
		return outfile.Refuse
	}
	if b.out.files == nil {
		b.out.files = outfile.NewSet(b.out.Inputs...)
	}
	b.Check(L, b.out.files.Save(b.watchdog.Context, kind, path, data))
}

func (b *Bot) screenshot(L *lua.LState) int {
	name := L.CheckString(1)
	if !strings.EqualFold(filepath.Ext(name), ".png") {
		name += ".png"
	}
	var file bytes.Buffer
	picture, err := b.console.Picture()
	b.Check(L, err)
	b.Check(L, png.Encode(&file, overlay.Over(picture, b.Shapes())))
	b.write(L, outfile.Kind{Name: "a PNG picture"}, name, file.Bytes())
	return 0
}

// KeepOwnStates makes savestate.load give back what this script has saved under a name, whatever the file holds by then.
// It is for scripts that run side by side in one folder.
func (b *Bot) KeepOwnStates() { b.ownFiles = map[string]emu.StateFile{} }

func (b *Bot) saveFile(L *lua.LState) int {
	b.BetweenFrames(L)
	state, err := b.console.Save()
	b.Check(L, err)
	data, err := state.Encode()
	b.Check(L, err)
	b.write(L, outfile.Kind{Name: "a state", UserData: true}, L.CheckString(1), data)
	if b.ownFiles != nil {
		path := b.path(L, L.CheckString(1))
		b.ownFiles[path] = emu.StateFile{Path: path, Data: data}
	}
	return 0
}

func (b *Bot) loadFile(L *lua.LState) int {
	b.BetweenFrames(L)
	path := b.path(L, L.CheckString(1))
	state, isOwn := b.ownFiles[path]
	if !isOwn {
		var err error
		state, err = emu.ReadState(path)
		b.Check(L, err)
	}
	b.Check(L, b.console.Load(state))
	b.callHook(L, b.AfterLoad)
	return 0
}

// maxCoreStates limits the states that a script holds in memory. That many take about a gigabyte.
const maxCoreStates = 8000

func (b *Bot) saveCore(L *lua.LState) int {
	b.BetweenFrames(L)
	if len(b.states) == maxCoreStates {
		b.Check(L, diag.Errorf("the script holds %d states", maxCoreStates).Nextf("drop old ones with memorysavestate.removestate"))
	}
	state, err := b.console.Save()
	b.Check(L, err)
	b.nextID++
	b.states[b.nextID] = state
	return Return(L, lua.LNumber(b.nextID))
}

func (b *Bot) loadCore(L *lua.LState) int {
	state := b.states[L.CheckInt(1)]
	b.BetweenFrames(L)
	if state == nil {
		b.Check(L, diag.Errorf("there is no state %v", L.Get(1)).Nextf("give a number that memorysavestate.savecorestate returned"))
	}
	b.Check(L, b.console.Load(state))
	return 0
}

func (b *Bot) removeCore(L *lua.LState) int {
	delete(b.states, L.CheckInt(1))
	return 0
}
