package prove

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"romgraft/internal/base/diag"
	"romgraft/internal/cpu/semantics"
	"romgraft/internal/cpu/term"
	"romgraft/internal/lua/rule"
	"romgraft/internal/verify/explore"
	"romgraft/internal/verify/symbolic"
)

// DefaultEffort is the work that the solver gets for one proof, in seconds of a present-day computer.
const DefaultEffort = 20

// MaxEffort is the most that it can be given: a day.
const MaxEffort = 86_400

// Work that runs out after more than manyForks is blamed on the number of paths.
const manyForks = 24

// strategy is one way to go through all inputs. Each is complete by itself, and they are tried in turn until one gets to the end.
type strategy uint8

const (
	// pathByPath keeps paths apart, so that what the two sides have in common is the same term and costs nothing.
	pathByPath strategy = iota
	// merging joins paths where they meet. It suits code with many branches in a row.
	merging
	// caseByCase takes the listed inputs one combination at a time. It suits rules and products that are hard only while those are unknown.
	caseByCase
)

// obstacle is a kind of reason why a proof is not proved.
type obstacle uint8

const (
	noObstacle obstacle = iota
	tooManyPaths
	tooMuchWork
	untranslatedRule
	unboundedLoop
	beyondSolver
)

// doubt is the first thing that has kept an attempt from covering every input.
type doubt struct {
	obstacle obstacle
	message  *diag.Message
}

var (
	// errStop ends an attempt, because the proof has failed or a limit is reached.
	errStop = errors.New("the attempt is over")
	// errReturns ends an attempt that took the place of the return address for data, and has found that the code returns there.
	errReturns = errors.New("the routine returns")
)

// solver is one attempt to cover every input of a proof.
type solver struct {
	*explore.Explorer
	r         *run
	ctx       context.Context
	strategy  strategy
	work      int64 // that it may do
	addresses *explore.Addresses
	lua       *rule.Evaluator
	old, next *side
	areas     areas
	inputs    termInputs
	pointers  map[*term.Term]*term.Term // see isPointer

	// now is the state that an instruction or a script is working on. finishedOld is the old side's end, while a rule compares the two.
	now, finishedOld *state
	reads            *termReads // what allow has read, while it runs

	// hasReturnAddress says that the case starts with RETURN as its return address. mustReturn says that it does not, and should.
	hasReturnAddress, mustReturn bool

	doubt       doubt
	assumptions assumptions
	isCutShort  bool // by a limit, with paths left to follow
	forks       int
	goals       []*term.Term // conditions that lead to instructions which no witness has run yet
	changes     *term.Term   // the inputs on which the sides differ in a way that is allowed
}

// solve has the solver look for an input that fails. It leaves a failure, or isSolved, or the reason for neither, in the run.
func (r *run) solve(ctx context.Context) error {
	// Work is counted in steps, so that a verdict does not depend on the machine. The clock only guards against work that goes uncounted.
	const slowest, mostCases = 10, 20_000
	effort := cmp.Or(r.sides.Effort, DefaultEffort)
	timed, cancel := context.WithTimeout(ctx, time.Duration((slowest*effort+1)*float64(time.Second)))
	defer cancel()
	if _, ok := r.sides.Old.CPU.(semantics.Provider); !ok {
		r.NotProved = diag.Warnf("the solver does not know the %s", r.sides.Old.CPU.Name())
		return nil
	}
	left := max(int64(effort*symbolic.Second), 1)
	cases, _ := r.inputs.size()
	var reason doubt
	var isCutShort, hasManyForks bool // of the first attempt
	// Most proofs take little work path by path. One that does not gets that strategy again at the end, with all that is left.
	for turn, plan := range []struct {
		how     strategy
		percent int64
		applies func() bool
	}{
		{pathByPath, 12, func() bool { return true }},
		{merging, 60, func() bool { return isCutShort && hasManyForks }},
		{caseByCase, 70, func() bool { return cases > 1 && cases <= mostCases }},
		{pathByPath, 100, func() bool { return isCutShort }},
	} {
		if !plan.applies() || left <= 0 {
			continue
		}
		s, used := r.attempt(timed, plan.how, left/100*plan.percent)
		left -= used
		if ctx.Err() != nil || r.Failure != nil {
			return ctx.Err()
		}
		if s.doubt.obstacle == noObstacle {
			r.isSolved, r.assumptions = true, s.assumptions
			if !r.skipsReport {
				r.Touches = s.touches()
			}
			return ctx.Err()
		}
		if turn == 0 {
			isCutShort, hasManyForks = s.isCutShort, s.forks > manyForks
		}
		// Of the reasons, one that more work would not remove tells the author most.
		if turn == 0 || reason.obstacle <= tooMuchWork && s.doubt.obstacle > tooMuchWork {
			reason, r.assumptions = s.doubt, s.assumptions
		}
	}
	r.NotProved = reason.message
	return nil
}

// attempt tries one strategy. It returns the solver as that has left it, and the work that was done.
func (r *run) attempt(ctx context.Context, how strategy, work int64) (s *solver, used int64) {
	for _, hasReturnAddress := range []bool{r.route.region == nil && r.route.exits == nil, true} {
		s = r.newSolver(ctx, how, work-used, hasReturnAddress)
		var err error
		if how == caseByCase {
			s, err = s.coverEachCase(&used)
		} else {
			err = s.cover(nil)
		}
		used += s.Solver.Work()
		if !errors.Is(err, errReturns) {
			break
		}
	}
	return s, used
}

func (r *run) newSolver(ctx context.Context, how strategy, work int64, hasReturnAddress bool) *solver {
	limits := symbolic.DefaultLimits()
	limits.Query, limits.Total = work, work
	s := &solver{Explorer: explore.New(ctx, limits), r: r, ctx: ctx, strategy: how, work: work, hasReturnAddress: hasReturnAddress, pointers: map[*term.Term]*term.Term{}}
	s.changes = s.Bool(false)
	s.lua = rule.New(ctx, r.Sandbox, s.Builder, s.Decide)
	s.makeSides()
	return s
}

// coverEachCase covers one combination of the listed inputs after another. When the terms grow many it goes on with a new solver,
// and adds the work of the old one to used. It returns the last.
func (s *solver) coverEachCase(used *int64) (*solver, error) {
	r := s.r
	cases, _ := r.inputs.size()
	positions := make([]int, len(r.inputs))
	for range cases {
		if s.Len() > term.DefaultLimit/2 {
			*used += s.Solver.Work()
			fresh := r.newSolver(s.ctx, s.strategy, s.work-s.Solver.Work(), s.hasReturnAddress)
			fresh.assumptions, fresh.changes = s.assumptions, nil
			s = fresh
		}
		if err := s.cover(slices.Clone(positions)); err != nil || s.doubt.obstacle != noObstacle {
			return s, err
		}
		r.inputs.advance(positions)
	}
	return s, nil
}

// cover goes through every input, or with positions through those that have one value of each listed input.
func (s *solver) cover(positions []int) error {
	if positions != nil || len(s.r.entries) == 1 {
		return s.coverEntry(positions, s.r.entryAt(positions))
	}
	for entry := range s.r.entries {
		if err := s.coverEntry(nil, entry); err != nil {
			return err
		}
	}
	return nil
}

// entryAt returns the index of a case's entry.
func (r *run) entryAt(positions []int) int {
	if len(r.entries) == 1 {
		return 0
	}
	return positions[len(positions)-1]
}

func (s *solver) coverEntry(positions []int, entry int) error {
	path := s.makeInputs(positions, entry)
	address := s.r.entries[entry].Start
	return s.setUp(s.old, path, address, func(oldStart *state) error {
		return s.setUp(s.next, oldStart.path, address, func(newStart *state) error {
			start := s.newBeginning(oldStart, newStart)
			return s.execute(oldStart.on(newStart.path), func(old *state) error {
				begun := newStart.on(old.path)
				begun.pointers = old.pointers
				return s.execute(begun, func(next *state) error { return s.judge(start, old, next) })
			})
		})
	})
}

// Decide implements semantics.Environment, and serves the scripts too.
func (s *solver) Decide(condition *term.Term) bool { return s.Explorer.Decide(&s.now.path, condition) }

// fork does something to a copy of a state, once for each way in which the decisions that it takes can go.
func (s *solver) fork(st *state, action func(*state)) (outcomes []*state, err error) {
	for paths := []explore.Path{st.path}; len(paths) > 0; {
		last := len(paths) - 1
		s.now = st.on(paths[last])
		action(s.now)
		outcomes = append(outcomes, s.now)
		paths = append(paths[:last], s.Others()...)
		s.forks += len(paths) - last
		if err := s.checkLimits(len(outcomes)); err != nil {
			return nil, err
		}
	}
	return outcomes, nil
}

// scaled returns a limit that grows with the effort that the user has asked for.
func (s *solver) scaled(limit int) int {
	return int(float64(limit) * max(1, s.r.sides.Effort/DefaultEffort))
}

// checkLimits counts one step of work, and ends the attempt if it has to. waiting is a number of paths that the caller holds.
func (s *solver) checkLimits(waiting int) error {
	const (
		workPerStep, mostWaiting = 12, 1000
		fewer                    = "stub the routines that it calls, end it sooner with exits, narrow the inputs with given, or allow more work"
	)
	s.Solver.Spend(workPerStep + s.addresses.Looked/4)
	s.addresses.Looked %= 4
	isSpent := s.Solver.Work() > s.work || s.Err() != nil
	switch {
	case s.r.Failure != nil:
	case s.mustReturn:
		return errReturns
	case s.ctx.Err() != nil:
		s.noteDoubt(tooMuchWork, s.r.atEntry(diag.Warnf("the solver ran out of time")).Commandf("give it more with --effort").
			Pagef("give it more with “Effort”"))
	case waiting > s.scaled(mostWaiting) || isSpent && s.forks > manyForks:
		s.noteDoubt(tooManyPaths, s.r.atEntry(diag.Warnf("the code has more paths than the solver can follow")).
			Commandf(fewer+" with --effort").Pagef(fewer+" with “Effort”"))
	case s.Err() != nil:
		s.noteUnsolved(symbolic.ErrTooLarge)
	case isSpent:
		s.noteUnsolved(symbolic.ErrTooHard)
	default:
		return nil
	}
	s.isCutShort = true
	return errStop
}

// atEntry places a message that concerns the whole proof.
func (r *run) atEntry(m *diag.Message) *diag.Message { return m.At(r.entryPlace) }

func (s *solver) noteDoubt(o obstacle, message *diag.Message) {
	if s.doubt.message == nil {
		s.doubt = doubt{o, message}
	}
}

// noteUnsolved records a question that the solver could not answer.
func (s *solver) noteUnsolved(err error) {
	m := s.r.atEntry(diag.Warnf("%v", err))
	switch {
	case errors.Is(err, symbolic.ErrOpaque):
		m.Nextf("list the values that go into that arithmetic")
	case errors.Is(err, symbolic.ErrTooLarge):
		m.Nextf("narrow the inputs with given, or stub the routines that the code calls")
	case s.ctx.Err() != nil:
		m.Text = "the solver ran out of time"
		fallthrough
	default:
		m.Commandf("narrow the inputs with given, or allow more work with --effort").Pagef("narrow the inputs with given, or allow more work with “Effort”")
	}
	s.noteDoubt(tooMuchWork, m)
}
