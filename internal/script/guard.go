package script

import (
	"context"
	"runtime"
	"runtime/metrics"
	"sync/atomic"
	"time"

	lua "github.com/yuin/gopher-lua"

	"romgraft/internal/diag"
)

// One Lua instruction can take any time or memory, and the interpreter cannot be stopped inside it.
// So these limits are watched from outside, and breaking one ends the program.
const (
	maxMemory    = 1 << 30 // bytes in use by the whole program while a script runs
	maxMatchTime = 5 * time.Second
	maxPattern   = 64 << 10 // bytes; the matcher takes a frame of Go's stack for each bracket
	lookEvery    = 20 * time.Millisecond
)

type abortKey struct{}

// WithAbort returns a context whose scripts are held to the limits on memory and on the time of
// one pattern match. abort is called, on a goroutine of its own, to report one and end the program.
func WithAbort(ctx context.Context, abort func(*diag.Message)) context.Context {
	return context.WithValue(ctx, abortKey{}, abort)
}

// guard watches the program's memory while one sandbox runs.
type guard struct {
	abort  func(*diag.Message) // nil if nothing is watched
	limit  uint64
	script atomic.Pointer[string]
	state  atomic.Int32
}

// The states. A proof makes millions of short calls, so the timer is left running between them.
const (
	asleep = iota
	between
	running
)

func newGuard(ctx context.Context) *guard {
	g := &guard{limit: maxMemory}
	g.abort, _ = ctx.Value(abortKey{}).(func(*diag.Message))
	g.script.Store(new(""))
	return g
}

// enter marks the start of a call, and returns what leave needs.
func (g *guard) enter() (outermost bool) {
	was := g.state.Swap(running)
	if was == asleep && g.abort != nil {
		time.AfterFunc(lookEvery, g.look)
	}
	return was != running
}

func (g *guard) leave(outermost bool) {
	if outermost {
		g.state.Store(between)
	}
}

func (g *guard) look() {
	if g.state.CompareAndSwap(between, asleep) {
		return
	}
	used := heapSize()
	if used > g.limit && used < 2*g.limit { // garbage can account for half
		runtime.GC()
		used = heapSize()
	}
	if used > g.limit {
		g.abort(diag.Errorf("the script needs more than %d MiB of memory", g.limit>>20).At(diag.Pos{File: *g.script.Load()}).
			Nextf("look for a table or a string that grows without end"))
		return
	}
	time.AfterFunc(lookEvery, g.look)
}

func heapSize() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// timeMatches puts the functions that match patterns under a timer.
func (s *Sandbox) timeMatches() {
	library := s.Module("string", nil)
	for _, name := range []string{"find", "match", "gmatch", "gsub"} { // gfind is the same function as gmatch
		function, _ := library.RawGetString(name).(*lua.LFunction)
		original := function.GFunction
		function.GFunction = func(L *lua.LState) int {
			if plain := name == "find" && L.ToBool(4); !plain && len(L.ToString(2)) > maxPattern {
				L.ArgError(2, "the pattern has more than 64 KiB")
			}
			where := L.Where(1)
			timer := time.AfterFunc(maxMatchTime, func() {
				s.guard.abort(diag.Errorf("string.%s has run for %v on one pattern", name, maxMatchTime).At(placeOf(where)).
					Nextf("use fewer of * + and - in the pattern, or a shorter text"))
			})
			defer timer.Stop()
			if replace, ok := L.Get(3).(*lua.LFunction); ok {
				L.Replace(3, untimed(L, replace, timer))
			}
			return original(L)
		}
	}
}

// untimed stops a timer for the calls of gsub's replacement function, which is under the watchdog.
func untimed(L *lua.LState, function *lua.LFunction, timer *time.Timer) *lua.LFunction {
	return L.NewFunction(func(L *lua.LState) int {
		timer.Stop()
		L.Insert(function, 1)
		L.Call(L.GetTop()-1, 1)
		timer.Reset(maxMatchTime)
		return 1
	})
}
