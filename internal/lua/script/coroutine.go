package script

import (
	"errors"
	"slices"
	"sync"

	lua "github.com/yuin/gopher-lua"
)

// This file puts the interpreter's coroutines under the watchdog, and makes them behave as Lua 5.1's.

// errYieldAcross stops a script that yields where Lua 5.1 cannot.
var errYieldAcross = errors.New("a coroutine cannot yield inside a metamethod, a for loop's iterator or a function given to sort or gsub")

// coroutines is the coroutine library of one sandbox.
type coroutines struct {
	watchdog                     *watchdog
	create, resume, builtinYield lua.LGFunction // the interpreter's own
	active                       []*lua.LState  // those that are under way; the last one is running
}

// yieldChunk implements coroutine.yield. gopher-lua passes on the values of the next resume without adjusting their number to
// what the caller expects, so a missing value would not be nil. Passing them through a Lua return adjusts them.
var yieldChunk = sync.OnceValue(func() *Chunk {
	chunk, _ := compileText("coroutine.yield", "return values(yield(...))") // This fixed text always compiles.
	return chunk
})

func (s *Sandbox) openCoroutines() {
	c := &coroutines{
		watchdog: s.watchdog, create: s.builtin("coroutine", "create"), resume: s.builtin("coroutine", "resume"), builtinYield: s.builtin("coroutine", "yield"),
	}
	yield := s.L.NewFunctionFromProto(yieldChunk().proto)
	yield.Env = s.L.SetFuncs(s.L.CreateTable(0, 2), map[string]lua.LGFunction{"yield": c.yield, "values": (*lua.LState).GetTop})
	s.Module("coroutine", map[string]lua.LGFunction{
		"create": c.createWatched, "resume": c.resumeChecked, "wrap": c.wrap, "status": c.status, "running": c.running,
	}).RawSetString("yield", yield)
}

// createWatched implements coroutine.create. gopher-lua gives a coroutine its own context, which would bypass the watchdog.
func (c *coroutines) createWatched(L *lua.LState) int {
	if L.CheckFunction(1).IsG {
		L.ArgError(1, "Lua function expected")
	}
	c.create(L)
	L.ToThread(-1).SetContext(c.watchdog)
	return 1
}

func (c *coroutines) resumeChecked(L *lua.LState) int {
	thread := L.CheckThread(1)
	if slices.Contains(c.active, thread) {
		return Return(L, lua.LFalse) + Return(L, lua.LString("cannot resume a coroutine that is not suspended"))
	}
	if len(c.active) == maxCallDepth {
		L.RaiseError("stack overflow")
	}
	c.active = append(c.active, thread)
	defer func() {
		c.active = c.active[:len(c.active)-1]
		c.watchdog.yielding = false
	}()
	return c.resume(L)
}

// yield returns to the resume. If a Go function lies between the two, such as table.sort, gopher-lua ignores the yield and
// runs on. To detect that, the watchdog stops the script if any instruction runs before the resume has returned.
func (c *coroutines) yield(L *lua.LState) int {
	if L.Parent == nil {
		const scriptLevel = 3 // this function, yieldChunk, and then the script
		L.Error(lua.LString("there is no coroutine to yield from, or a pcall lies between"), scriptLevel)
	}
	c.watchdog.yielding = true
	return c.builtinYield(L)
}

func (c *coroutines) wrap(L *lua.LState) int {
	c.createWatched(L)
	return Return(L, L.NewClosure(func(L *lua.LState) int {
		L.Insert(L.Get(lua.UpvalueIndex(1)), 1) // The thread is an upvalue, so that a bookmark finds it.
		results := c.resumeChecked(L)
		if !L.ToBool(-results) {
			L.Error(L.Get(-1), 1)
		}
		return results - 1
	}, L.Get(-1)))
}

func (c *coroutines) status(L *lua.LState) int {
	thread := L.CheckThread(1)
	switch at := slices.Index(c.active, thread); {
	case thread.Dead:
		return Return(L, lua.LString("dead"))
	case at < 0:
		return Return(L, lua.LString("suspended"))
	case at < len(c.active)-1:
		return Return(L, lua.LString("normal"))
	}
	return Return(L, lua.LString("running"))
}

func (c *coroutines) running(L *lua.LState) int {
	if len(c.active) == 0 {
		return Return(L, lua.LNil)
	}
	return Return(L, c.active[len(c.active)-1])
}
