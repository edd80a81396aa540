package script

import (
	"cmp"
	"context"
	"errors"
	"time"

	lua "github.com/yuin/gopher-lua"
)

// ErrEndless is why a script that loops without end is stopped.
var ErrEndless = errors.New("the script runs on and on without letting a frame pass")

// maxBusy is how long a script may run without a frame. It ends the loops whose instructions
// are too slow for their count to, such as one that keeps adding to a string.
const maxBusy = 20 * time.Second

// watchdog is the context that the interpreter asks before every instruction.
// It counts instructions, so that a script ends at the same point on any machine.
type watchdog struct {
	context.Context
	limit, left int
	busy        time.Duration // since the last frame
	looked      time.Time     // when busy was last brought up to date; zero just after a frame
	stopped     error
	done        chan struct{} // nil until it stops
}

func newWatchdog(ctx context.Context, limit int) *watchdog {
	return &watchdog{Context: ctx, limit: cmp.Or(limit, DefaultSteps)}
}

func (w *watchdog) feed() { w.left, w.busy, w.looked = w.limit, 0, time.Time{} }

// excuse leaves some waiting out of the time.
func (w *watchdog) excuse(since time.Time) { w.busy -= min(time.Since(since), maxBusy/4) }

func (w *watchdog) stop(err error) {
	if w.stopped == nil && err != nil {
		w.stopped, w.done = err, make(chan struct{})
		close(w.done)
	}
}

func (w *watchdog) Done() <-chan struct{} {
	if w.left--; w.left&0xFF == 0 {
		w.look()
	}
	return w.done
}

func (w *watchdog) look() {
	now := time.Now()
	if !w.looked.IsZero() {
		w.busy += min(now.Sub(w.looked), maxBusy/4) // the program may have been suspended
	}
	w.looked = now
	if w.stop(w.Context.Err()); w.left <= 0 || w.busy > maxBusy {
		w.stop(ErrEndless)
	}
}

func (w *watchdog) Err() error { return w.stopped }

// watchCoroutines puts new coroutines under the watchdog. By themselves they get
// a context of their own, which would never ask it.
func (s *Sandbox) watchCoroutines() {
	library := s.Module("coroutine", nil)
	for _, name := range []string{"create", "wrap"} {
		original, _ := library.RawGetString(name).(*lua.LFunction)
		library.RawSetString(name, s.L.NewFunction(func(L *lua.LState) int {
			results := original.GFunction(L)
			made := L.Get(-1)
			if wrapper, ok := made.(*lua.LFunction); ok {
				made = wrapper.Upvalues[0].Value()
			}
			if thread, ok := made.(*lua.LState); ok {
				thread.SetContext(s.dog)
			}
			return results
		}))
	}
}
