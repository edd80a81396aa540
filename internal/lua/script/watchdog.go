package script

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"runtime/metrics"
	"sync/atomic"
	"time"

	"romgraft/internal/base/diag"
)

// ErrEndless is the error for a script that runs too long without advancing a frame.
var ErrEndless = errors.New("the script runs on and on without letting a frame pass")

// limitError stops a script that is over its limit on memory or on the steps of a match.
// The sandbox gives the message its place.
type limitError struct{ *diag.Message }

// maxBusy is how long a script may run without a frame. It stops loops whose instructions are so slow that the limit on their
// number would take too long to reach, such as one that keeps appending to a string.
const maxBusy = 20 * time.Second

// checkInterval is how often the watchdog checks the clock and the memory while a script runs.
const checkInterval = 20 * time.Millisecond

type memoryLimitKey struct{}

// WithMemoryLimit returns a context whose scripts fail when the heap holds more than so many bytes.
// Go cannot tell one script's memory from the rest, so this counts the whole process. It is for a
// program that owns its process; without it, a script's memory has no limit.
func WithMemoryLimit(ctx context.Context, bytes uint64) context.Context {
	return context.WithValue(ctx, memoryLimitKey{}, bytes)
}

// watchdog stops a script that exceeds its limits. It is a context.Context, because gopher-lua calls the context's Done before
// every instruction. Counting those calls makes a script stop at the same point on any machine.
type watchdog struct {
	context.Context
	limit, left int
	memoryLimit uint64        // 0 for none
	busy        time.Duration // since the last frame
	lastCheck   time.Time     // when busy was last brought up to date; zero just after a frame
	// One instruction can take a lot of time and memory, so a timer triggers the checks of those. Only a check restarts the
	// timer, so it stays off once the script has ended.
	timer    *time.Timer
	due      *atomic.Bool
	yielding bool // see coroutines.yield
	stopped  error
	done     chan struct{} // nil until it stops
}

func newWatchdog(ctx context.Context, limit int) *watchdog {
	due := new(atomic.Bool)
	w := &watchdog{Context: ctx, limit: cmp.Or(limit, DefaultSteps), due: due}
	w.memoryLimit, _ = ctx.Value(memoryLimitKey{}).(uint64)
	w.timer = time.AfterFunc(checkInterval, func() { due.Store(true) })
	return w
}

// reset restarts the counts of instructions and time, as after each frame.
func (w *watchdog) reset() {
	w.left = w.limit
	w.busy = 0
	w.lastCheck = time.Time{}
}

// restart lets a script go on that may have been stopped, with so many instructions left until its next frame.
func (w *watchdog) restart(left int) {
	w.reset()
	w.left = left
	w.stopped, w.done, w.yielding = nil, nil, false
}

// subtractWaitTime keeps the time since a moment from counting as the script's own.
func (w *watchdog) subtractWaitTime(since time.Time) { w.busy -= min(time.Since(since), maxBusy/4) }

func (w *watchdog) stop(err error) {
	if w.stopped == nil && err != nil {
		w.stopped = err
		w.done = make(chan struct{})
		close(w.done)
	}
}

// Done implements context.Context.
func (w *watchdog) Done() <-chan struct{} {
	w.left--
	if w.left <= 0 || w.yielding || w.due.Load() {
		w.check()
	}
	return w.done
}

// Err implements context.Context.
func (w *watchdog) Err() error { return w.stopped }

// check stops the script if it is over a limit, or if its job has been cancelled.
func (w *watchdog) check() {
	now := time.Now()
	if !w.lastCheck.IsZero() {
		w.busy += min(now.Sub(w.lastCheck), maxBusy/4) // the program may have been suspended
	}
	w.lastCheck = now
	w.stop(w.Context.Err())
	switch {
	case w.stopped != nil:
	case w.yielding:
		w.stop(errYieldAcross)
	case w.left <= 0 || w.busy > maxBusy:
		w.stop(ErrEndless)
	case w.due.Swap(false):
		w.checkMemory()
		w.timer.Reset(checkInterval)
	}
}

func (w *watchdog) checkMemory() {
	if w.memoryLimit == 0 || heapSize() <= w.memoryLimit {
		return
	}
	runtime.GC() // garbage does not count, such as that of an earlier job
	if heapSize() > w.memoryLimit {
		w.stop(limitError{diag.Errorf("the script needs more than %d MiB of memory", w.memoryLimit>>20).
			Nextf("look for a table or a string that grows without end")})
	}
}

func heapSize() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
