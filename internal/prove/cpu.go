package prove

import (
	"slices"
	"strings"

	"romgraft/internal/diag"
	"romgraft/internal/image"
	"romgraft/internal/isa"
	"romgraft/internal/notation"
)

// wide is a whole register, low half first.
type wide = [2]uint64

// cpu is a processor, as proofs see any of them. Its registers are numbered slots.
type cpu interface {
	// slots returns the name of each.
	slots() []string
	// named returns the slots that a name stands for, lowest bits first: several for ccr.
	named(name string) []int
	whole(slot int) wide
	// get and set are a slot as scripts see it.
	get(slot int) int64
	set(slot int, value int64)
	// reset fills the registers with junk, and sets up a stack that returns to returnAddress.
	reset(seed uint64, aligned bool)
	pc() uint32
	jump(address uint32)
	// midBranch reports whether the next instruction is a delay slot.
	midBranch() bool
	// step runs one instruction. misaligned tells a fault that junk in a pointer can cause.
	step() (misaligned bool, err error)
	// leave returns from a routine that has just been called.
	leave()
	// result and stack are the slots of a routine's result and of the stack pointer.
	result() int
	stack() int
	// spare returns the start of a megabyte that a game is unlikely to use.
	spare() uint32
	// address gives the mirrors of a place in memory one address.
	address(raw uint32) uint32
}

// returnAddress is where the outermost routine returns to. Neither console has code there.
const returnAddress = 0x00DFFFF0

func newCPU(m *memory) cpu {
	if _, ok := m.space.CPU.(isa.M68000); ok {
		return newM68000(m)
	}
	return newR5900(m)
}

// machine is a CPU with its memory.
type machine struct {
	cpu
	memory  *memory
	deepest uint32 // the lowest that the stack pointer has been in this case
}

func newMachine(space *image.Space) *machine {
	m := &memory{space: space, written: map[uint32]byte{}}
	return &machine{cpu: newCPU(m), memory: m}
}

// begin starts a case.
func (m *machine) begin(seed uint64, aligned bool) {
	clear(m.memory.written)
	m.memory.seed, m.memory.touched = seed, false
	m.reset(seed, aligned)
}

func (m *machine) stackPointer() uint32 { return m.address(uint32(m.get(m.stack()))) }

// deadStack returns what the case has used of the stack and given back, and a little more for code that writes below the pointer.
func (m *machine) deadStack() notation.Range {
	const below, most = 256, 64 << 10
	top := m.stackPointer()
	return notation.Range{Start: top - min(top-min(m.deepest, top)+below, most, top), End: top}
}

// find returns the slots that a user's name for a register stands for.
func (m *machine) find(name string) []int {
	return m.named(strings.ToLower(strings.TrimPrefix(name, "$")))
}

func (m *machine) unknown(name string) *diag.Message {
	e := diag.Errorf("the %s has no register %s", m.memory.space.CPU.Name(), name).Suggest(name, slices.Values(m.slots()))
	if len(e.Steps) == 0 {
		e.Nextf("use a name such as %s", m.slots()[m.result()])
	}
	return e
}

// value reads a register that may be made of one-bit slots.
func (m *machine) value(slots []int) (value int64) {
	for i, slot := range slots {
		value |= m.get(slot) << i
	}
	return value
}

func (m *machine) setValue(slots []int, value int64) {
	for i, slot := range slots {
		m.set(slot, value>>i)
	}
}
