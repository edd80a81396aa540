package core

import (
	"strings"

	"romgraft/internal/cpu/r5900"
)

// MaxLanes is the most CPUs that Lanes holds.
const MaxLanes = 64

// Column is the low half of one register, in each lane.
type Column [MaxLanes]uint64

// Lanes is many CPUs that run the same instructions side by side, and so share the cost of deciding what each one does.
type Lanes struct {
	GPR    [32]Column // the first has to stay zero
	HI, LO Column
	// N is how many lanes still go the way of the first. The others hold nothing of use.
	N       int
	operand Column
	single  CPU
}

// FitsLanes reports whether an instruction uses nothing but what Lanes has.
func FitsLanes(in r5900.Instruction) bool { return rows[in.Form.Index].fitsLanes }

func fitsLanes(form *r5900.Form, isInteger bool) bool {
	switch form.Name {
	case "mfsa", "mtsa", "mtsab", "mtsah":
		return false
	case "mult", "multu", "madd", "maddu", "divu", "mthi", "mtlo":
		return true
	}
	isTransfer := form.Is(r5900.Delayed) && !form.Is(r5900.System|r5900.Vector) && !strings.HasPrefix(form.Name, "bc")
	return isInteger || isTransfer || common[form.Name] != byRoutine
}

// Step runs an instruction that fits lanes, and lies at pc. The lanes end before the first that faults, or branches unlike lane 0.
func (l *Lanes) Step(op *Op, pc uint32) {
	s, t, result := l.GPR[op.s%32][:l.N], l.GPR[op.t%32][:l.N], l.GPR[op.result%32][:l.N]
	switch op.kind {
	case doNothing:
	case doAddiu:
		apply(result, s, l.constant(op.word.signed()), add32)
	case doAddu:
		apply(result, s, t, add32)
	case doDaddu:
		apply(result, s, t, add64)
	case doSubu:
		apply(result, s, t, sub32)
	case doOr:
		apply(result, s, t, or)
	case doAndi:
		apply(result, s, l.constant(op.word.unsigned()), and)
	case doOri:
		apply(result, s, l.constant(op.word.unsigned()), or)
	case doLui:
		copy(result, l.constant(op.word.signed()<<16))
	case doSlt:
		apply(result, s, t, less)
	case doSltu:
		apply(result, s, t, lessUnsigned)
	case doSlti:
		apply(result, s, l.constant(op.word.signed()), less)
	case doSltiu:
		apply(result, s, l.constant(op.word.signed()), lessUnsigned)
	case doSll:
		apply(result, t, l.constant(uint64(op.word.sa())), left32)
	case doSrl:
		apply(result, t, l.constant(uint64(op.word.sa())), right32)
	case doSra:
		apply(result, t, l.constant(uint64(op.word.sa())), arithmetic32)
	case doMovz, doMovn:
		for i := range result {
			if (t[i] == 0) == (op.kind == doMovz) {
				result[i] = s[i]
			}
		}
	case doMfhi:
		copy(result, l.HI[:])
	case doMflo:
		copy(result, l.LO[:])
	case doDiv:
		for i := range s {
			l.LO[i], l.HI[i] = divideSigned(s[i], t[i])
		}
	case doBeq, doBne:
		l.N = agreeing(s, t, equal)
	case doBlez, doBgtz:
		l.N = agreeing(l.GPR[r5900.Zero][:l.N], s, less)
	case doBltz, doBgez:
		l.N = agreeing(s, l.GPR[r5900.Zero][:l.N], less)
	default:
		l.N = l.oneByOne(op, pc)
	}
}

func (l *Lanes) constant(value uint64) []uint64 {
	lanes := l.operand[:l.N]
	for i := range lanes {
		lanes[i] = value
	}
	return lanes
}

func apply(result, a, b []uint64, op operation) {
	for i := range result {
		result[i] = op(a[i], b[i])
	}
}

// agreeing counts the lanes up to the first whose test comes out unlike lane 0's.
func agreeing(a, b []uint64, test operation) int {
	for i := range a {
		if test(a[i], b[i]) != test(a[0], b[0]) {
			return i
		}
	}
	return len(a)
}

// oneByOne runs an instruction's routine for each lane, and returns how many agree.
func (l *Lanes) oneByOne(op *Op, pc uint32) int {
	c := &l.single
	var first [2]uint32
	for i := range l.N {
		for _, n := range [...]uint8{op.s, op.t, op.result} {
			c.GPR[n][0] = l.GPR[n][i]
		}
		c.HI[0], c.LO[0], c.PC, c.Target = l.HI[i], l.LO[i], pc, 0
		fault := op.routine(c, op.word)
		if i == 0 {
			first = [2]uint32{c.PC, c.Target}
		}
		if fault != nil || first != [2]uint32{c.PC, c.Target} {
			return i
		}
		l.GPR[op.result][i], l.HI[i], l.LO[i] = c.GPR[op.result][0], c.HI[0], c.LO[0]
	}
	return l.N
}
