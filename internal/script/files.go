package script

import (
	"bytes"
	"image/png"
	"os"
	"path/filepath"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"romgraft/internal/diag"
	"romgraft/internal/infile"
	"romgraft/internal/outfile"
)

// Out is the one folder in which a script's screenshots and states are kept.
type Out struct {
	Folder string   // empty for the current one
	Inputs []string // files that must not be replaced
}

// write saves a file for the script. It replaces only a file of the same kind,
// since the folder is by default the user's own and the script may be a stranger's.
func (b *Bot) write(L *lua.LState, name string, data []byte) {
	const magicLen = 8
	path, err := outfile.Inside(b.out.Folder, name)
	b.Check(L, err)
	if info, err := os.Stat(path); err == nil && info.Size() > 0 && !startsWith(path, data[:magicLen]) {
		b.Check(L, diag.Errorf("%s is already there, and is another kind of file", path).Nextf("choose another name, or another folder with --out"))
	}
	b.Check(L, outfile.Save(b.dog.Context, path, data, b.out.Inputs...))
}

func startsWith(path string, magic []byte) bool {
	old, err := infile.Read(path)
	return err == nil && bytes.HasPrefix(old, magic)
}

func (b *Bot) screenshot(L *lua.LState) int {
	name := L.CheckString(1)
	if !strings.EqualFold(filepath.Ext(name), ".png") {
		name += ".png"
	}
	picture, err := b.console.Picture()
	b.Check(L, err)
	var file bytes.Buffer
	b.Check(L, png.Encode(&file, picture))
	b.write(L, name, file.Bytes())
	return 0
}

func (b *Bot) saveFile(L *lua.LState) int {
	b.BetweenFrames(L)
	state, err := b.console.Save()
	b.Check(L, err)
	data, err := state.Encode()
	b.Check(L, err)
	b.write(L, L.CheckString(1), data)
	return 0
}

// ReadState reads a state file.
func ReadState(path string) (StateFile, error) {
	data, err := infile.Read(path)
	if err != nil {
		return StateFile{}, diag.File("read", path, err)
	}
	return StateFile{path, data}, nil
}

func (b *Bot) loadFile(L *lua.LState) int {
	b.BetweenFrames(L)
	path, err := outfile.Inside(b.out.Folder, L.CheckString(1))
	b.Check(L, err)
	state, err := ReadState(path)
	b.Check(L, err)
	b.Check(L, b.console.Load(state))
	return 0
}

// maxCoreStates is about a gigabyte of them.
const maxCoreStates = 8000

func (b *Bot) saveCore(L *lua.LState) int {
	if b.BetweenFrames(L); len(b.states) == maxCoreStates {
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
	if b.BetweenFrames(L); state == nil {
		b.Check(L, diag.Errorf("there is no state %v", L.Get(1)).Nextf("give a number that memorysavestate.savecorestate returned"))
	}
	b.Check(L, b.console.Load(state))
	return 0
}

func (b *Bot) removeCore(L *lua.LState) int {
	delete(b.states, L.CheckInt(1))
	return 0
}
