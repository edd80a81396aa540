package prove

import (
	"romgraft/internal/cpu/r5900"
	"romgraft/internal/cpu/r5900/core"
	"romgraft/internal/notation"
)

// Most cases take the way through the code that the one before them took, and end with no difference.
// Where that way only computes in registers, a sweep runs them along it side by side, each with its own
// inputs and junk. The first that turns off or differs ends the sweep, and is run like any other case.

// sweeper keeps what sweeps need.
type sweeper struct {
	ways  [2]way // old and new
	named liveSet
	// due is the case that is next tried as the lead of a sweep, and pause the distance to it, which grows while none pays.
	due, pause int
}

// way is the instructions that one side ran in the lead case.
type way struct {
	core.Lanes
	ops       []core.Op
	addresses []uint32
}

// newSweeper returns nil for a proof in which every case has to be run alone.
func (r *run) newSweeper() *sweeper {
	if _, isR5900 := r.old.cpu.(*ee); !isR5900 || !r.startAlike || r.setup != nil || r.check != nil || len(r.route.stubs) > 0 {
		return nil
	}
	return &sweeper{}
}

func (s *sweeper) wantsLead(n int) bool { return s != nil && n >= s.due }

// sweep follows a traced case, and moves on to the last of those after it that go the same way to no difference.
// It stops after about most cases.
func (r *run) sweep(lead outcome, most int) {
	const worthwhile, longestPause = 16, 4096
	s, start := r.sweeper, r.n
	if s.named = 0; lead.same && !r.aligned && s.learn(&s.ways[0], r.old) && s.learn(&s.ways[1], r.next) {
		// Lane 0 is always a case that has been run, so that the others are held to the way.
		for passed := core.MaxLanes; passed == core.MaxLanes && r.n-start < most; {
			passed = r.runLanes(min(core.MaxLanes, r.Cases-r.n))
			for range passed - 1 {
				r.advance()
			}
		}
	}
	if lead.reached {
		r.Reached += r.n - start
	}
	if s.pause = min(2*s.pause+1, longestPause); r.n-start >= worthwhile {
		s.pause = 0
	}
	s.due = r.n + s.pause
}

// learn takes a way from a machine's trace, if it can be run in lanes.
func (s *sweeper) learn(w *way, m *machine) bool {
	const longest = 1024
	if w.ops, w.addresses = w.ops[:0], m.trace; len(m.trace) > longest {
		return false
	}
	for _, address := range m.trace {
		code, _ := m.memory.space.Read(notation.Span(address, r5900.Len))
		in, ok := r5900.Decode(code)
		if !ok || !core.FitsLanes(in) {
			return false
		}
		w.ops, s.named = append(w.ops, core.Prepare(in)), s.named|namedBy(in)
	}
	return true
}

// runLanes runs some cases from the present one on, and returns how many of them keep to the way and have no difference.
func (r *run) runLanes(count int) int {
	s := r.sweeper
	old, next := &s.ways[0], &s.ways[1]
	columns := s.columns()
	r.fillLanes(&old.Lanes, columns, count)
	for slot := range columns.all {
		*column(&next.Lanes, slot) = *column(&old.Lanes, slot)
	}
	for _, w := range []*way{old, next} {
		w.N = count
		for i := range w.ops {
			w.Step(&w.ops[i], w.addresses[i])
		}
		count = w.N
	}
	for slot := range columns.without(r.scratch).all {
		a, b := column(&old.Lanes, slot), column(&next.Lanes, slot)
		for i := range count {
			if a[i] != b[i] {
				count = i
				break
			}
		}
	}
	return count
}

// columns returns the slots that the ways may use.
func (s *sweeper) columns() slotSet {
	return slotSet{low: uint64(s.named) &^ (1 << r5900.Zero)}.with(slotHI).with(slotLO)
}

func column(l *core.Lanes, slot int) *core.Column {
	switch slot {
	case slotHI:
		return &l.HI
	case slotLO:
		return &l.LO
	}
	return &l.GPR[slot]
}

// fillLanes gives some slots what they hold at the start of each case from the present one on.
func (r *run) fillLanes(l *core.Lanes, slots slotSet, count int) {
	unfed := slots
	for _, f := range r.feeds {
		if slots.has(f.slot) {
			unfed = unfed.without(only(f.slot))
			lanes := column(l, f.slot)[:count]
			position, left, period := r.inputs.stride(r.positions, f.input)
			for i := range lanes {
				if lanes[i], left = uint64(int32(f.values[position])), left-1; left == 0 {
					if position, left = position+1, period; position == len(f.values) {
						position = 0
					}
				}
			}
		}
	}
	var seeds core.Column
	for i := range count {
		seeds[i] = seedOf(uint64(r.n+i) + 1)
	}
	for slot := range unfed.all {
		lanes := column(l, slot)[:count]
		value, isGiven := r.old.cpu.(*ee).given(slot)
		for i := range lanes {
			if lanes[i] = uint64(value); !isGiven {
				lanes[i], _ = newJunk(seeds[i], false).halves(slot)
			}
		}
	}
}
