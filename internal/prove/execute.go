package prove

import (
	"fmt"
	"slices"

	"romgraft/internal/cpu/r5900"
	"romgraft/internal/isa"
	"romgraft/internal/notation"
)

// maxSteps is when a case counts as endless.
const maxSteps = 2_000_000

// route says how far a case runs.
type route struct {
	entry uint32
	// It ends when the outermost routine returns, at any of exits, or on leaving region if there is one.
	exits  []uint32
	region []notation.Range
	// newCode is what a proof has to reach.
	newCode []notation.Range
	// stubs stand in for routines. One may set the result and write memory.
	stubs map[uint32]func(*machine) error
}

// ending is how a case ended.
type ending struct {
	fault      error
	misaligned bool
	reached    bool // it ran new code
}

// landmark is what the route and the program say about an address. A machine keeps those that it has met.
type landmark struct {
	address                      uint32
	known, inside, newCode, exit bool
	stub                         func(*machine) error
	// returnsTo is where a call at this address comes back to, or 0.
	returnsTo uint32
	delayed   bool
	decoded   r5900.Instruction // on that CPU, once it has been run
}

func (m *machine) landmark(r *route, address uint32) *landmark {
	l := &m.landmarks[address/2%uint32(len(m.landmarks))]
	if l.address != address || !l.known {
		m.survey(r, l, address)
	}
	return l
}

func (m *machine) survey(r *route, l *landmark, address uint32) {
	*l = landmark{
		address: address, known: true, stub: r.stubs[address],
		inside: within(r.region, address), newCode: within(r.newCode, address), exit: slices.Contains(r.exits, address),
	}
	if code, ok := m.memory.space.Around(address); ok && r.region != nil {
		if in, ok := code.CPU.Decode(code.From(address), address); ok && in.Calls {
			if l.returnsTo, l.delayed = address+uint32(in.Len), in.Delayed; in.Delayed {
				l.returnsTo += uint32(in.Len)
			}
		}
	}
}

// execute runs a case that has been set up, always on the same route. The error is a stub's or a port's.
func (m *machine) execute(r *route, traced bool) (end ending, err error) {
	m.trace = m.trace[:0]
	var (
		entered   bool
		last      [2]uint32 // the instructions just run, the later one first
		returnsTo uint32    // of a call that has left the region
	)
	m.jump(r.entry)
	at := m.position()
	m.deepest = at.stack
	for first := m.steps; ; m.steps++ {
		steps := m.steps - first
		if at.pc == returnsTo {
			returnsTo = 0
		}
		here := m.landmark(r, at.pc)
		if entered && !here.inside && returnsTo == 0 && !at.midBranch {
			if returnsTo = m.returnOf(r, last, at.pc); returnsTo == 0 {
				return end, nil
			}
			here = m.landmark(r, at.pc)
		}
		switch {
		case at.midBranch:
		case at.pc == returnAddress, steps > 0 && here.exit:
			return end, nil
		case steps >= maxSteps:
			end.fault = fmt.Errorf("it was still running after %d instructions, at $%06X", maxSteps, at.pc)
			return end, nil
		case here.stub != nil:
			if err := here.stub(m); err != nil {
				return end, err
			}
			m.leave()
			at = m.position()
			continue
		}
		if entered, end.reached = entered || here.inside, end.reached || here.newCode; traced {
			m.trace = append(m.trace, at.pc)
		}
		next, fault := m.step(here)
		if fault != nil || m.memory.portErr != nil {
			end.misaligned, end.fault = m.misaligned(fault), m.explain(fault, last)
			return end, m.memory.portErr
		}
		last, at, m.deepest = [2]uint32{at.pc, last[0]}, next, min(m.deepest, next.stack)
	}
}

// returnOf returns where control comes back to if it has just got to pc by a call, and otherwise 0.
func (m *machine) returnOf(r *route, last [2]uint32, pc uint32) uint32 {
	for i, address := range last {
		if call := m.landmark(r, address); call.returnsTo != 0 && call.delayed == (i == 1) && call.returnsTo != pc {
			return call.returnsTo
		}
	}
	return 0
}

// explain names the routine where a fault comes from a call that only the game's loader fills in.
func (m *machine) explain(fault error, last [2]uint32) error {
	if program := m.memory.space.Program; fault != nil && program != nil {
		if r, ok := program.RelocationAt(last[1]); ok && r.Symbol != "" {
			return fmt.Errorf("the call at $%06X goes to %s, in an overlay that is not loaded", last[1], r.Symbol)
		}
	}
	return fault
}

// listing returns the instructions of a trace.
func (m *machine) listing(trace []uint32, style isa.Style) (lines []isa.Line) {
	for _, address := range trace {
		line := isa.Line{Address: address}
		if code, ok := m.memory.space.Around(address); ok {
			for line = range isa.Lines(code.CPU, code.From(address), address, style) {
				break
			}
		}
		lines = append(lines, line)
	}
	return lines
}
