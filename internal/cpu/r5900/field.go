package r5900

import (
	"fmt"
	"math/bits"
)

// Kind is what an operand means.
type Kind uint8

// The kinds: registers first, then numbers.
const (
	GPR          Kind = iota // a0
	Base                     // (a0), written right after an Offset
	FPR                      // f12
	FloatControl             // fcr31
	SystemReg                // Status
	VF                       // vf1
	VFLane                   // vf1x; the value is the register + 32 × the lane
	VFBroadcast              // vf1x, where the mnemonic decides the lane
	VI                       // vi1
	Fixed                    // ACC, Q, I or R: it takes no bits
	Signed
	Unsigned
	Offset       // signed, from a Base
	MicroAddress // in VU0's program memory, whose instructions take 8 bytes
	BranchTarget
	JumpTarget
)

// LaneNames are the four lanes of a vector register, in the order of their numbers.
const LaneNames = "xyzw"

// LaneBit returns the bit that chooses a lane in an instruction that has Lanes.
func LaneBit(lane int) uint32 { return 1 << (24 - lane) }

// Field is where an operand lies in the word.
type Field struct {
	Kind          Kind
	Shift, Width  uint8
	Before, After string // text that belongs to the operand, as in (vi1++)

	laneShift uint8
}

// fields are the operands that the table may name.
var fields = map[string]Field{
	"rd": {Kind: GPR, Shift: 11, Width: 5},
	"rt": {Kind: GPR, Shift: 16, Width: 5},
	"rs": {Kind: GPR, Shift: 21, Width: 5},
	"fd": {Kind: FPR, Shift: 6, Width: 5},
	"fs": {Kind: FPR, Shift: 11, Width: 5},
	"ft": {Kind: FPR, Shift: 16, Width: 5},

	"fcr":     {Kind: FloatControl, Shift: 11, Width: 5},
	"system":  {Kind: SystemReg, Shift: 11, Width: 5},
	"counter": {Kind: Unsigned, Shift: 1, Width: 1},
	"zero":    {Kind: Unsigned}, // there is one event specifier, number 0

	"sa":       {Kind: Unsigned, Shift: 6, Width: 5},
	"signed":   {Kind: Signed, Width: 16},
	"unsigned": {Kind: Unsigned, Width: 16},
	"offset":   {Kind: Offset, Width: 16},
	"base":     {Kind: Base, Shift: 21, Width: 5, Before: "(", After: ")"},
	"near":     {Kind: BranchTarget, Width: 16},
	"far":      {Kind: JumpTarget, Width: 26},
	"hint":     {Kind: Unsigned, Shift: 16, Width: 5},
	"code":     {Kind: Unsigned, Shift: 6, Width: 10},
	"highcode": {Kind: Unsigned, Shift: 16, Width: 10},
	"longcode": {Kind: Unsigned, Shift: 6, Width: 20},

	"vfd":     {Kind: VF, Shift: 6, Width: 5},
	"vfs":     {Kind: VF, Shift: 11, Width: 5},
	"vft":     {Kind: VF, Shift: 16, Width: 5},
	"vfs.fsf": {Kind: VFLane, Shift: 11, Width: 5, laneShift: 21},
	"vft.ftf": {Kind: VFLane, Shift: 16, Width: 5, laneShift: 23},
	"vft.bc":  {Kind: VFBroadcast, Shift: 16, Width: 5},
	"vid":     {Kind: VI, Shift: 6, Width: 5},
	"vis":     {Kind: VI, Shift: 11, Width: 5},
	"vit":     {Kind: VI, Shift: 16, Width: 5},
	"(vis)":   {Kind: VI, Shift: 11, Width: 5, Before: "(", After: ")"},
	"(vis++)": {Kind: VI, Shift: 11, Width: 5, Before: "(", After: "++)"},
	"(vit++)": {Kind: VI, Shift: 16, Width: 5, Before: "(", After: "++)"},
	"(--vis)": {Kind: VI, Shift: 11, Width: 5, Before: "(--", After: ")"},
	"(--vit)": {Kind: VI, Shift: 16, Width: 5, Before: "(--", After: ")"},
	"small":   {Kind: Signed, Shift: 6, Width: 5},
	"micro":   {Kind: MicroAddress, Shift: 6, Width: 15},
	"ACC":     {Kind: Fixed, Before: "ACC"},
	"Q":       {Kind: Fixed, Before: "Q"},
	"I":       {Kind: Fixed, Before: "I"},
	"R":       {Kind: Fixed, Before: "R"},
}

const microLen = 8

func (f *Field) ones() uint32 { return 1<<f.Width - 1 }

// bits returns the bits of the word that the operand takes.
func (f *Field) bits() uint32 {
	if f.Kind == VFLane {
		return f.ones()<<f.Shift | 3<<f.laneShift
	}
	return f.ones() << f.Shift
}

// Get returns the operand of a word at address. A target is the address that is meant.
func (f *Field) Get(word, address uint32) int64 {
	raw := word >> f.Shift & f.ones()
	switch f.Kind {
	case Signed, Offset:
		return int64(int32(raw<<(32-f.Width)) >> (32 - f.Width))
	case VFLane, VFBroadcast:
		raw |= word >> f.laneShift & 3 << 5
	case MicroAddress:
		raw *= microLen
	case BranchTarget:
		raw = address + Len + uint32(int16(raw))*Len
	case JumpTarget:
		raw = (address+Len)&^(RegionSize-1) | raw*Len
	}
	return int64(raw)
}

// RangeError says that an operand does not fit its field.
type RangeError struct {
	Kind     Kind
	Value    int64
	Min, Max int64
	Multiple int64 // if not 0, the value is in range but no multiple of this
}

func (e *RangeError) Error() string {
	switch {
	case e.Multiple != 0:
		return fmt.Sprintf("%#x is not a multiple of %d", e.Value, e.Multiple)
	case e.Kind == BranchTarget || e.Kind == JumpTarget:
		return fmt.Sprintf("%#x is out of reach, which is %#x to %#x from here", e.Value, max(e.Min, 0), e.Max)
	}
	return fmt.Sprintf("%d is out of range, which is %d to %d", e.Value, e.Min, e.Max)
}

// Put returns the bits that stand for an operand in a word at address.
func (f *Field) Put(value int64, address uint32) (uint32, *RangeError) {
	// The field holds (value-origin)/unit, which has to lie in low..high. The unit is a power of two.
	origin, unit, low, high := int64(0), int64(1), int64(0), int64(f.ones())
	var lane uint32
	switch f.Kind {
	case VFLane:
		lane, value = uint32(value>>5&3)<<f.laneShift, value&31
	case VFBroadcast:
		value &= 31
	case Signed, Offset:
		low, high = -high/2-1, high/2
	case MicroAddress:
		unit = microLen
	case BranchTarget:
		origin, unit, low, high = int64(address+Len), Len, -high/2-1, high/2
		if value == int64(uint32(value)) { // the program counter wraps around
			origin = value - int64(int32(value-origin))
		}
	case JumpTarget:
		origin, unit = int64((address+Len)&^(RegionSize-1)), Len
	}
	low, high = origin+low*unit, origin+high*unit
	switch {
	case value < low || value > high:
		return 0, &RangeError{Kind: f.Kind, Value: value, Min: low, Max: high}
	case (value-origin)&(unit-1) != 0:
		return 0, &RangeError{Kind: f.Kind, Value: value, Multiple: unit}
	}
	return uint32((value-origin)>>bits.TrailingZeros64(uint64(unit)))&f.ones()<<f.Shift | lane, nil
}

// Encode returns the word at address, given a value for each field.
func (f *Form) Encode(address uint32, values ...int64) (uint32, *RangeError) {
	word := f.Value
	for i := range f.Fields {
		bits, err := f.Fields[i].Put(values[i], address)
		if err != nil {
			return f.Value, err
		}
		word |= bits
	}
	return word, nil
}
