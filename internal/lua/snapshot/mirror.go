package snapshot

import (
	"context"
	"os"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// gopher-lua does not export the contents of its tables, threads and call stacks. The types here have the same fields, so that a
// pointer to one of its values can be used as a pointer to one of these. TestMirrors compares them field by field, and
// fails on a version of gopher-lua that has changed any.

// as converts a pointer to gopher-lua's type into a pointer to its mirror.
func as[Mirror, Original any](value *Original) *Mirror { return (*Mirror)(unsafe.Pointer(value)) }

type table struct {
	Metatable lua.LValue
	array     []lua.LValue
	dict      map[lua.LValue]lua.LValue
	strdict   map[string]lua.LValue
	keys      []lua.LValue // every key that the maps have ever had, in the order that next follows; it only grows
	k2i       map[lua.LValue]int
}

//nolint:unused // The fields give the layout.
type global struct {
	MainThread, CurrentThread *lua.LState
	Registry, Global          *lua.LTable
	builtinMts                map[int]lua.LValue
	tempFiles                 []*os.File
	gccount                   int32
}

//nolint:unused // The fields give the layout.
type thread struct {
	G            *global
	Parent       *lua.LState
	Env          *lua.LTable
	Panic        func(*lua.LState)
	Dead         bool
	Options      lua.Options
	stop         int32
	reg          *registry
	stack        boxed[callStack]
	alloc        unsafe.Pointer
	currentFrame *frame
	wrapped      bool
	uvcache      *upvalue
	hasErrorFunc bool
	mainLoop     func(L *lua.LState, base *frame)
	ctx          context.Context
	ctxCancelFn  context.CancelFunc
}

// boxed mirrors an interface that holds a *T.
//
//nolint:unused // The fields give the layout.
type boxed[T any] struct {
	kind  unsafe.Pointer
	value *T
}

// registry holds a thread's registers.
//
//nolint:unused // The fields give the layout.
type registry struct {
	array           []lua.LValue
	top             int
	growBy, maxSize int
	alloc           unsafe.Pointer
	handler         boxed[thread]
}

//nolint:unused // The fields give the layout.
type upvalue struct {
	next   *upvalue
	reg    *registry // the registers that hold it while it is open
	index  int
	value  lua.LValue
	closed bool
}

const framesPerSegment = lua.FramesPerSegment

// callStack is the kind that lua.Options.MinimizeStackMemory chooses. Its segments, but for the first, go to a pool that
// all threads share as soon as they are empty.
type callStack struct {
	segments []*segment
	segIdx   uint16
	segSp    uint8
}

type segment struct{ array [framesPerSegment]frame }

type frame struct {
	Idx                         int
	Fn                          *lua.LFunction
	Parent                      *frame
	Pc                          int
	Base, LocalBase, ReturnBase int
	NArgs, NRet, TailCall       int
}

func (s *callStack) depth() int { return int(s.segIdx)*framesPerSegment + int(s.segSp) }

func (s *callStack) at(i int) *frame {
	return &s.segments[i/framesPerSegment].array[i%framesPerSegment]
}

// identical reports whether two values are the same in memory. Unlike ==, it tells 0 from -0, and finds NaN equal to itself.
func identical(a, b lua.LValue) bool { return *as[boxed[byte]](&a) == *as[boxed[byte]](&b) }
