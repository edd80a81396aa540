package script

import (
	"errors"
	"io/fs"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/parse"

	"romgraft/internal/asm"
	"romgraft/internal/diag"
	"romgraft/internal/notation"
)

// Chunk is a compiled script, which any number of sandboxes can run.
type Chunk struct {
	Path  string
	lines []string
	proto *lua.FunctionProto
}

const maxSource = 16 << 20

// Compile compiles the text of the file at path.
func Compile(path string, data []byte) (*Chunk, error) {
	if len(data) > maxSource {
		return nil, diag.Errorf("the script has more than %d MiB", maxSource>>20).At(diag.Pos{File: path}).Nextf("keep data in a file of its own, and read it with image.file")
	}
	text := strings.ReplaceAll(string(notation.Text(data)), "\r\n", "\n")
	chunk := &Chunk{Path: path, lines: strings.Split(strings.TrimRight(text, "\n"), "\n")}
	tree, err := parse.Parse(strings.NewReader(text), path)
	if err == nil {
		if node := mendTree(reflect.ValueOf(tree), 0); node != nil {
			return nil, diag.Errorf("the script is nested more than %d deep", maxNesting).At(diag.Pos{File: path, Line: node.Line()}).Nextf("split it into steps, or use a table")
		}
		chunk.proto, err = lua.Compile(tree, path)
	}
	if e, ok := errors.AsType[*parse.Error](err); ok {
		return nil, chunk.syntaxError(e)
	}
	if e, ok := errors.AsType[*lua.CompileError](err); ok {
		return nil, chunk.at(e.Line, diag.Errorf("%s", e.Message)).Nextf("correct the script")
	}
	return chunk, err
}

func (c *Chunk) syntaxError(e *parse.Error) error {
	if e.Pos.Line == parse.EOF {
		return c.at(len(c.lines), diag.Errorf("the script ends too soon")).Nextf("look for a missing end, }, ) or quote")
	}
	m := c.at(e.Pos.Line, diag.Errorf("%s near %q", strings.TrimSpace(e.Message), e.Token))
	if m.Pos.Col = e.Pos.Column; strings.ContainsAny(e.Token, "&|~<>$") {
		return m.Nextf("this is Lua 5.1: write hex as 0xFF, and use bit.band, bit.bor and bit.lshift for bits")
	}
	return m.Nextf("correct the script; it is read as Lua 5.1")
}

func (c *Chunk) at(line int, m *diag.Message) *diag.Message {
	if m.Pos = (diag.Pos{File: c.Path, Line: line}); line >= 1 && line <= len(c.lines) {
		m.Source = c.lines[line-1]
	}
	return m
}

var placed = regexp.MustCompile(`(?s)^(.+?):(\d+): (.*)$`)

// explain turns the interpreter's error from a call of function into a message.
func (s *Sandbox) explain(err error, function *lua.LFunction) *diag.Message {
	text := err.Error()
	if e, ok := errors.AsType[*lua.ApiError](err); ok {
		text = e.Object.String()
	}
	m := diag.Errorf("%s", text).At(Place(function))
	// An error that passes through a callback or a coroutine gains a place at each. The last is where it began.
	for match := placed.FindStringSubmatch(text); match != nil && s.chunks[match[1]] != nil; match = placed.FindStringSubmatch(match[3]) {
		line, _ := strconv.Atoi(match[2])
		m = s.chunks[match[1]].at(line, diag.Errorf("%s", match[3]))
	}
	switch {
	case errors.Is(s.dog.stopped, ErrEndless):
		m.Nextf("end the loop, or call emu.frameadvance() in it")
	case s.raised != nil && s.raised.Text == m.Text && s.raised.Pos.File != "":
		return s.raised.Notef("reached from %v", m.Pos)
	case s.raised != nil && s.raised.Text == m.Text:
		m.Notes, m.Steps = s.raised.Notes, s.raised.Steps
	case s.missing != "" && strings.Contains(m.Source, s.missing):
		s.explainMissing(m)
	}
	if len(m.Steps) == 0 {
		m.Nextf("correct the script there")
	}
	return m
}

func (s *Sandbox) explainMissing(m *diag.Message) {
	table, name, _ := strings.Cut(s.missing, ".")
	known := maps.Keys(s.options.Symbols)
	if table == "param" {
		known = maps.Keys(s.options.Params)
	}
	m.Notef("%s is nil; a mod's labels and parameters exist only in builds that have the mod", s.missing).Suggest(name, known)
}

// Place returns where a function is defined.
func Place(function *lua.LFunction) diag.Pos {
	if function.Proto == nil {
		return diag.Pos{}
	}
	return diag.Pos{File: function.Proto.SourceName, Line: function.Proto.LineDefined}
}

// Endless reports whether the script was stopped because it looped without end.
func (s *Sandbox) Endless() bool { return errors.Is(s.dog.stopped, ErrEndless) }

// Library finds the modules that scripts require. It may be used by many sandboxes at once.
type Library struct {
	Folders []asm.Folder // in the order of search; lib/ in each comes before its top

	mutex    sync.Mutex
	compiled map[string]*Chunk
}

var moduleName = regexp.MustCompile(`^[\pL\pN_-]+([./][\pL\pN_-]+)*$`)

func (l *Library) find(name string) (*Chunk, error) {
	if l == nil || !moduleName.MatchString(name) {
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

func (s *Sandbox) require(L *lua.LState) int {
	name := L.CheckString(1)
	if name == "bit" {
		return Return(L, L.GetGlobal(name))
	}
	if s.modules[name] == nil {
		chunk, err := s.options.Library.find(name)
		s.Check(L, err)
		if slices.Contains(s.requiring, name) {
			s.Check(L, diag.Errorf("the module %s is required while it loads", name).Nextf("move what the modules share into one of its own"))
		}
		s.requiring = append(s.requiring, name)
		defer func() { s.requiring = s.requiring[:len(s.requiring)-1] }()
		L.Push(s.load(chunk))
		L.Call(0, 1)
		if s.modules[name] = L.Get(-1); s.modules[name] == lua.LNil {
			s.modules[name] = lua.LTrue
		}
	}
	return Return(L, s.modules[name])
}

// Caller returns the place from which a bound function was called.
func Caller(L *lua.LState) diag.Pos { return placeOf(L.Where(1)) }

func placeOf(where string) (pos diag.Pos) {
	if match := placed.FindStringSubmatch(where + " "); match != nil {
		pos.File = match[1]
		pos.Line, _ = strconv.Atoi(match[2])
	}
	return pos
}
