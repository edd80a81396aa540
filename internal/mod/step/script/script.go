// Package script is the step that runs a mod's Lua script, and gives it the planner's Editor as Lua functions.
package script

import (
	"errors"
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/cpu/asm"
	"romgraft/internal/lua/script"
	"romgraft/internal/mod/pack"
	"romgraft/internal/mod/plan"
)

// Module makes the functions of a Lua module that a game adds to the scripts of mods. It is called for each script.
type Module func(*script.Sandbox, *plan.Editor) map[string]lua.LGFunction

// Kind reads script = "FILE.lua". Each script gets the modules under their names.
func Kind(modules map[string]Module) pack.StepKind {
	return pack.StepKind{Key: "script", Extension: ".lua", Read: func(setting pack.Setting) pack.Step {
		if file, ok := setting.File(); ok {
			return step{file, modules}
		}
		return nil
	}}
}

type step struct {
	file    pack.File
	modules map[string]Module
}

var _ plan.Step = step{}

func (s step) Files() []pack.File { return []pack.File{s.file} }

func (step) Load(*plan.Linker) (plan.Code, error) { return nil, nil }

func (s step) Write(e *plan.Editor) error {
	path, text, err := s.file.Read()
	if err != nil {
		return err
	}
	chunk, err := script.Compile(path, text)
	if err != nil {
		return err
	}
	target := e.Target()
	options := script.Options{
		Library: &script.Library{Folders: target.Pack.Folders()}, Output: e.Output(),
		Symbols: target.PackSymbols(), Lookup: e.Main.Symbol, Params: map[string]script.Scalar{},
	}
	for name, value := range e.Mod.Values {
		options.Params[name] = value.Scalar()
	}
	e.Pos = diag.Pos{File: path}
	r := &run{Sandbox: script.New(e.Context(), options), editor: e, files: e.Files(s.file)}
	r.defineFunctions()
	for name, module := range s.modules {
		r.Module(name, module(r.Sandbox, e))
	}
	_, err = r.Run(chunk)
	return err
}

// run is one script being run.
type run struct {
	*script.Sandbox
	editor *plan.Editor
	files  asm.Files
}

func (r *run) defineFunctions() {
	r.Module("memory", r.ExactMemoryFunctions(r, r.editor.Main.OrderSuffix()))
	r.Function("notice", r.notice)
	r.Function("refuse", r.refuse)
	image := r.Module("image", map[string]lua.LGFunction{
		"site": r.site, "expect": r.expect, "alloc": r.alloc, "read": r.readString, "write": r.writeString, "file": r.file,
		"holds": r.holds, "define": r.define, "is": r.isRelease, "limit": r.limit,
	})
	image.RawSetString("size", lua.LNumber(r.editor.Target().Image.Size))
}

// notice is notice(text).
func (r *run) notice(L *lua.LState) int {
	r.editor.Notify(diag.Noticef("%s: %s", r.editor.Mod.Name, L.CheckString(1)))
	return 0
}

// holds is image.holds(name).
func (r *run) holds(L *lua.LState) int {
	return script.Return(L, lua.LBool(r.editor.Holds(L.CheckString(1))))
}

// define is image.define(name, value).
func (r *run) define(L *lua.LState) int {
	r.editor.Define(L.CheckString(1), script.Word(L, 2))
	return 0
}

// limit is image.limit(param, least, most). Like refuse, it stops the build with an error for the mod's user.
func (r *run) limit(L *lua.LState) int {
	const far = 1 << 40 // beyond any parameter's range, so that math.huge can stand for no limit
	end := func(n int, round func(float64) float64) int64 {
		return int64(max(-far, min(far, round(float64(L.CheckNumber(n))))))
	}
	if err := r.editor.Limit(L.CheckString(1), plan.Limit{Min: end(2, math.Ceil), Max: end(3, math.Floor)}); err != nil {
		r.Stop(L, diag.Place(err, script.Caller(L)))
	}
	return 0
}

// isRelease is image.is(release), which is also true for a release that extends the named one.
func (r *run) isRelease(L *lua.LState) int {
	return script.Return(L, lua.LBool(slices.Contains(r.editor.Target().Release.Lineage, L.CheckString(1))))
}

// must ends the script if there is an error. A failed guard ends it in a way that pcall cannot catch.
func (r *run) must(err error) {
	if errors.Is(err, plan.ErrReported) {
		r.Stop(r.L, err)
	}
	r.Check(r.L, err)
}

// Read implements emu.Memory.
func (r *run) Read(address uint32, size int) (uint32, error) {
	data, err := r.editor.Read(address, size)
	if err != nil {
		return 0, err
	}
	return r.editor.Main.Value(data), nil
}

// Write implements emu.Memory.
func (r *run) Write(address uint32, size int, value uint32) error {
	if limit := int64(1) << (8 * size); int64(int32(value)) < -limit/2 || int64(int32(value)) >= limit {
		return diag.Errorf("%d does not fit %s", int32(value), notation.Count(size, "byte")).Nextf("limit the value, or mask it with bit.band")
	}
	r.must(r.editor.Write(address, r.editor.Main.Bytes(value, size)))
	return nil
}

// site is image.site(name), which returns the address and the size once the guard has held.
func (r *run) site(L *lua.LState) int {
	address, err := r.editor.Site(L.CheckString(1))
	r.must(err)
	size, _ := r.editor.Target().SiteAt(L.CheckString(1))
	L.Push(lua.LNumber(address))
	L.Push(lua.LNumber(size))
	return 2
}

// expect is image.expect(address, hex).
func (r *run) expect(L *lua.LState) int {
	r.must(r.editor.ExpectPattern(script.Word(L, 1), L.CheckString(2), script.Caller(L)))
	return 0
}

// alloc is image.alloc(size [, label]).
func (r *run) alloc(L *lua.LState) int {
	address, err := r.editor.Alloc(L.CheckInt(1), L.OptString(2, ""))
	r.must(err)
	return script.Return(L, lua.LNumber(address))
}

// readString is image.read(address, size).
func (r *run) readString(L *lua.LState) int {
	data, err := r.editor.Read(script.Word(L, 1), L.CheckInt(2))
	r.must(err)
	return script.Return(L, lua.LString(data))
}

// writeString is image.write(address, bytes).
func (r *run) writeString(L *lua.LState) int {
	r.must(r.editor.Write(script.Word(L, 1), []byte(L.CheckString(2))))
	return 0
}

// refuse is refuse(what, next). It stops the build with an error that is meant for the mod's user, not for its author.
func (r *run) refuse(L *lua.LState) int {
	mod := r.editor.Mod.Name
	r.Stop(L, diag.Errorf("%s: %s", mod, L.CheckString(1)).At(script.Caller(L)).Nextf("%s", L.OptString(2, "build without "+mod)))
	return 0
}

// file is image.file(name).
func (r *run) file(L *lua.LState) int {
	_, data, err := r.files.Open(L.CheckString(1), r.editor.Pos.File)
	r.must(err)
	return script.Return(L, lua.LString(data))
}
