package prove

import (
	"fmt"
	"slices"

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
	trace      []uint32
}

// execute runs a case that has been set up. The error is a stub's.
func (m *machine) execute(r *route, traced bool) (end ending, err error) {
	var (
		entered   bool
		last      [2]uint32 // the instructions just run, the later one first
		returnsTo uint32    // of a call that has left the region
	)
	m.jump(r.entry)
	m.deepest = m.stackPointer()
	for steps := 0; end.fault == nil; steps++ {
		pc := m.pc()
		if pc == returnsTo {
			returnsTo = 0
		}
		inside := within(r.region, pc)
		if entered && !inside && returnsTo == 0 && !m.midBranch() {
			returnsTo = m.returnOf(last, pc)
		}
		switch stub := r.stubs[pc]; {
		case m.midBranch():
		case pc == returnAddress, steps > 0 && slices.Contains(r.exits, pc), entered && !inside && returnsTo == 0:
			return end, nil
		case steps >= maxSteps:
			end.fault = fmt.Errorf("it was still running after %d instructions, at $%06X", maxSteps, pc)
			return end, nil
		case stub != nil:
			if err := stub(m); err != nil {
				return end, err
			}
			m.leave()
			continue
		}
		if entered, end.reached = entered || inside, end.reached || within(r.newCode, pc); traced {
			end.trace = append(end.trace, pc)
		}
		misaligned, fault := m.step()
		end.misaligned, end.fault = misaligned, m.explain(fault, last)
		last, m.deepest = [2]uint32{pc, last[0]}, min(m.deepest, m.stackPointer())
	}
	return end, nil
}

// returnOf returns where control comes back to if it has just got to pc by a call, and otherwise 0.
func (m *machine) returnOf(last [2]uint32, pc uint32) uint32 {
	for i, address := range last {
		code, _ := m.memory.space.Around(address)
		for _, in := range code.Run(address, address+1) {
			if back := address + uint32(in.Len)<<i; in.Calls && in.Delayed == (i == 1) && back != pc {
				return back
			}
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
