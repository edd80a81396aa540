package script

import (
	"errors"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"

	lua "github.com/yuin/gopher-lua"

	"romgraft/internal/base/diag"
	"romgraft/internal/cpu/asm"
)

// Library finds the modules that scripts require. It may be used by many sandboxes at once.
type Library struct {
	Folders []asm.Folder // in the order of search; lib/ in each comes before its top

	mutex    sync.Mutex
	compiled map[string]*Chunk
}

// moduleName is compiled on first use, since its classes of letters would slow every start.
var moduleName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL\pN_-]+([./][\pL\pN_-]+)*$`) })

func (l *Library) find(name string) (*Chunk, error) {
	if l == nil || !moduleName().MatchString(name) {
		return nil, diag.Errorf("%q is not the name of a module", name).Nextf(`write require("name") for lib/name.lua; a script cannot read outside its folder`)
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.compiled == nil {
		l.compiled = map[string]*Chunk{}
	}
	var err error
	if l.compiled[name] == nil {
		l.compiled[name], err = l.compile(strings.ReplaceAll(name, ".", "/") + ".lua")
	}
	return l.compiled[name], err
}

func (l *Library) compile(file string) (*Chunk, error) {
	for _, folder := range l.Folders {
		for _, path := range []string{"lib/" + file, file} {
			if data, err := fs.ReadFile(folder.FS, path); err == nil {
				return Compile(folder.Prefix+path, data)
			} else if !errors.Is(err, fs.ErrNotExist) {
				return nil, diag.File("read", folder.Prefix+path, err)
			}
		}
	}
	return nil, diag.Errorf("there is no module %s", file).Nextf("put it in the pack's lib folder, or beside the script given to run")
}

// Loaded returns what require gives for a module that needs no loading, or nil for any other.
func (s *Sandbox) Loaded(name string) lua.LValue {
	if name == "bit" {
		return s.L.GetGlobal(name)
	}
	return s.modules[name]
}

func (s *Sandbox) require(L *lua.LState) int {
	name := L.CheckString(1)
	if s.Loaded(name) == nil {
		chunk, err := s.options.Library.find(name)
		s.Check(L, err)
		if slices.Contains(s.requiring, name) {
			s.Check(L, diag.Errorf("the module %s is required while it loads", name).Nextf("move what the modules share into one of its own"))
		}
		s.requiring = append(s.requiring, name)
		defer func() { s.requiring = s.requiring[:len(s.requiring)-1] }()
		L.Push(s.load(chunk))
		L.Call(0, 1)
		s.modules[name] = L.Get(-1)
		if s.modules[name] == lua.LNil {
			s.modules[name] = lua.LTrue
		}
	}
	return Return(L, s.Loaded(name))
}
