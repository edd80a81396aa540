package snapshot

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// savedThread is a thread with its calls.
type savedThread struct {
	saved[thread]
	segIdx uint16
	segSp  uint8
	frames []saved[frame] // the outermost first
}

func (w *walker) visitThread(L *lua.LState) {
	t := as[thread](L)
	if !firstSight(w, t) {
		return
	}
	stack := t.stack.value
	copied := savedThread{saved: save(t), segIdx: stack.segIdx, segSp: stack.segSp}
	for i := range stack.depth() {
		copied.frames = append(copied.frames, save(stack.at(i)))
		w.add(stack.at(i).Fn)
	}
	w.threads = append(w.threads, copied)
	w.add(t.Env)
	w.visitRegisters(t.reg)
	for open := t.uvcache; open != nil; open = open.next {
		w.visitUpvalue(open)
	}
}

func (s *savedThread) restore() {
	s.saved.restore()
	stack := s.object.stack.value
	stack.segIdx, stack.segSp = s.segIdx, s.segSp
	clear(stack.segments[s.segIdx+1:])
	for i, existing := range stack.segments[:s.segIdx+1] {
		if existing == nil {
			stack.segments[i] = new(segment)
		}
	}
	// The segments that held the frames may serve another thread by now, so pointers to frames move to the new ones.
	moved := func(old *frame) *frame {
		if i := slices.IndexFunc(s.frames, func(f saved[frame]) bool { return f.object == old }); i >= 0 {
			return stack.at(i)
		}
		return nil
	}
	for i, f := range s.frames {
		*stack.at(i) = f.was
		stack.at(i).Parent = moved(f.was.Parent)
	}
	s.object.currentFrame = moved(s.was.currentFrame)
}

// Resumable reports whether the Go function that is running on L could be resumed from a snapshot. It can if only plain calls
// of Lua functions lie between it and the main thread's outermost function. Anything else, such as a pcall, a coroutine,
// a metamethod or a loop's iterator, keeps part of its state on Go's stack.
func Resumable(L *lua.LState) bool {
	const opcodeShift = 26
	stack := as[thread](L).stack.value
	if L != L.G.MainThread || stack.depth() < 2 {
		return false
	}
	for i := range stack.depth() - 1 {
		if caller := stack.at(i); caller.Fn.IsG || int(caller.Fn.Proto.Code[caller.Pc-1]>>opcodeShift) != lua.OP_CALL {
			return false
		}
	}
	return true
}

// Resume goes on from a snapshot that was taken in a Resumable Go function, under a protected call that wanted one result.
// It calls that Go function again, with the same arguments, and runs until the outermost function returns. No other call may be under way.
func (s *Snapshot) Resume() (lua.LValue, error) {
	L, t, outermost := s.main, as[thread](s.main), s.threads[0].frames[0].was
	// A new call of the outermost function sets up on Go's stack what the first one had there. Its
	// interpreter loop is replaced by one that puts the recorded calls in the place of that call.
	t.mainLoop = func(L *lua.LState, _ *frame) {
		s.Restore()
		base := t.stack.value.at(0)
		t.mainLoop(L, base) // The loop returns after one call if it starts in a Go function.
		t.mainLoop(L, base)
	}
	L.SetTop(outermost.ReturnBase)
	if err := L.CallByParam(lua.P{Fn: outermost.Fn, NRet: 1, Protect: true}); err != nil {
		return lua.LNil, err
	}
	defer L.Pop(1)
	return L.Get(-1), nil
}
