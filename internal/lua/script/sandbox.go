// Package script is the Lua sandbox, built on gopher-lua. A script has no access to files, programs or the network. It has
// only the libraries here, and the functions that its caller adds.
//
// sandbox.go and watchdog.go run a script within limits. bot*.go let it drive a console, and bookmark.go go back to an earlier point.
// rewrite*.go and the library files
// (base, string, table and so on) correct the places where gopher-lua differs from Lua 5.1. operators.go adds Lua 5.3's operators.
package script

import (
	"context"
	"io"
	"math/rand/v2"

	lua "github.com/yuin/gopher-lua"

	"romgraft/internal/base/diag"
)

// Options says what a script may reach.
type Options struct {
	Library *Library  // for require; may be nil
	Output  io.Writer // for print
	Seed    uint64    // of math.random
	Symbols map[string]uint32
	Lookup  func(name string) (uint32, bool) // if set, for the names that Symbols lacks
	Params  map[string]Scalar
	// OnNames, if set, is called whenever the script learns something from sym or param. It gets a
	// function that tells whether the script would have learnt the same from other names.
	OnNames func(same func(other Names) bool)
	// Steps is how many Lua instructions may run without a frame passing. Zero means DefaultSteps.
	Steps int
}

// DefaultSteps is the default for Options.Steps. That many instructions take a few seconds.
const DefaultSteps = 200_000_000

const (
	maxCallDepth = 200     // of functions, of pcalls and of coroutines
	maxValues    = 1 << 22 // on the stack of one thread
)

// Sandbox is one set of Lua globals.
type Sandbox struct {
	L          *lua.LState
	options    Options
	watchdog   *watchdog
	source     rand.PCG
	random     *rand.Rand
	modules    map[string]lua.LValue
	names      map[*lua.LFunction]string
	requiring  []string          // the modules that are being loaded
	chunks     map[string]*Chunk // by path, to show the line of an error
	raised     *diag.Message     // the last error that Go code raised
	protected  int               // how many pcalls are under way
	missing    string            // the last name that sym or param did not have
	matchSteps int               // the limit for one pattern match
}

// New returns a sandbox with fresh globals. It ends its script when ctx does.
func New(ctx context.Context, options Options) *Sandbox {
	const registry, growth = 1 << 8, 1 << 14
	s := &Sandbox{
		L: lua.NewState(lua.Options{
			SkipOpenLibs: true, CallStackSize: maxCallDepth, MinimizeStackMemory: true,
			RegistrySize: registry, RegistryMaxSize: maxValues, RegistryGrowStep: growth,
		}),
		options: options, watchdog: newWatchdog(ctx, options.Steps), matchSteps: maxMatchSteps,
		modules: map[string]lua.LValue{}, chunks: map[string]*Chunk{}, names: map[*lua.LFunction]string{},
	}
	s.random = rand.New(&s.source)
	s.Seed(options.Seed)
	s.openLibraries()
	s.L.SetContext(s.watchdog)
	s.defineSymAndParam()
	return s
}

// Seed restarts math.random from a seed.
func (s *Sandbox) Seed(seed uint64) { s.source.Seed(seed, 0x726f6d6772616674) }

func (s *Sandbox) openLibraries() {
	for _, open := range []lua.LGFunction{lua.OpenBase, lua.OpenTable, lua.OpenString, lua.OpenMath, lua.OpenCoroutine} {
		open(s.L)
		s.L.SetTop(0)
	}
	s.openBase()
	s.openTables()
	s.openStrings()
	s.openMath()
	s.openCoroutines()
	s.Module("bit", bitLibrary)
	s.Module("string", operatorHelpers)
	s.nameLibraries()
}

// builtin returns one of the interpreter's own functions, before it is replaced.
func (s *Sandbox) builtin(module, name string) lua.LGFunction {
	function, _ := s.Module(module, nil).RawGetString(name).(*lua.LFunction)
	return function.GFunction
}

// Function sets a global function.
func (s *Sandbox) Function(name string, function lua.LGFunction) {
	s.L.SetGlobal(name, s.named(name, function))
}

// Module adds functions to a global table, which it makes if need be.
func (s *Sandbox) Module(name string, functions map[string]lua.LGFunction) *lua.LTable {
	table, ok := s.L.GetGlobal(name).(*lua.LTable)
	if !ok {
		table = s.L.CreateTable(0, len(functions))
		s.L.SetGlobal(name, table)
	}
	return s.L.SetFuncs(table, functions)
}

// Return pushes one result and returns 1, so that a Go function for Lua can end with "return Return(L, value)". For several
// results, add the calls together.
func Return(L *lua.LState, value lua.LValue) int {
	L.Push(value)
	return 1
}

// Run executes a chunk, and returns what it returns.
func (s *Sandbox) Run(chunk *Chunk) (lua.LValue, error) {
	return s.Call(s.load(chunk))
}

func (s *Sandbox) load(chunk *Chunk) *lua.LFunction {
	s.chunks[chunk.Path] = chunk
	return s.L.NewFunctionFromProto(chunk.proto)
}

// Call calls a function, and returns its first result. The error is a diag
// message, or whatever Stop was given.
func (s *Sandbox) Call(function *lua.LFunction, args ...lua.LValue) (lua.LValue, error) {
	s.watchdog.reset()
	err := s.L.CallByParam(lua.P{Fn: function, NRet: 1, Protect: true}, args...)
	if err != nil || s.watchdog.stopped != nil {
		return lua.LNil, s.explain(err, function)
	}
	result := s.L.Get(-1)
	s.L.Pop(1)
	return result, nil
}

// CallForAll is like Call, but returns all the results.
func (s *Sandbox) CallForAll(function *lua.LFunction, args ...lua.LValue) ([]lua.LValue, error) {
	s.watchdog.reset()
	base := s.L.GetTop()
	defer s.L.SetTop(base)
	err := s.L.CallByParam(lua.P{Fn: function, NRet: lua.MultRet, Protect: true}, args...)
	if err != nil || s.watchdog.stopped != nil {
		return nil, s.explain(err, function)
	}
	results := make([]lua.LValue, s.L.GetTop()-base)
	for i := range results {
		results[i] = s.L.Get(base + i + 1)
	}
	return results, nil
}

// Stop ends the script with an error that pcall cannot catch.
func (s *Sandbox) Stop(L *lua.LState, err error) {
	s.watchdog.stop(err)
	L.RaiseError("%v", err)
}

// Check raises err, if there is one, as a Lua error that keeps its notes and next steps.
func (s *Sandbox) Check(L *lua.LState, err error) {
	if err != nil {
		s.raised = diag.From(err)[0]
		L.RaiseError("%s", s.raised.Text)
	}
}
