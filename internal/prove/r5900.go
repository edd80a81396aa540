package prove

import (
	"errors"
	"fmt"
	"slices"

	"romgraft/internal/cpu/r5900"
	"romgraft/internal/cpu/r5900/core"
	"romgraft/internal/notation"
)

// After the general registers come those of the FPU, and then the others.
const (
	firstFloat = 32
	slotHI     = iota + 63
	slotLO
	slotSA
	slotACC
	slotFCR

	// The stack and spare memory lie past the console's 32 MiB, so that they hide nothing in a RAM dump.
	pastRAM    = 0x02000000
	r5900Stack = pastRAM + 0x00F00000
)

var r5900Slots = func() (names []string) {
	for n := range firstFloat {
		names = append(names, r5900.RegisterName(n))
	}
	for n := range 32 {
		names = append(names, fmt.Sprintf("f%d", n))
	}
	return append(names, "hi", "lo", "sa", "acc", "fcr31")
}()

type ee struct {
	core.CPU
	memory *memory
	junk   junkStream
	// code has the instructions that have been run, by address.
	code [256]struct {
		address uint32
		r5900.Instruction
	}
}

// junkStream is a stretch of an endless row of junk. Each case takes its registers from one place further
// on, so that every register is new in every case, at the cost of one new value and not of a hundred.
type junkStream struct {
	first uint64
	quads []core.Quad
	words []uint32
}

// from returns the row from a place on, for at least slotSA places.
func (s *junkStream) from(n uint64) ([]core.Quad, []uint32) {
	const stretch = 512
	if s.quads == nil || n-s.first >= stretch {
		s.first, s.quads, s.words = n, s.quads[:0], s.words[:0]
		for i := range uint64(stretch + slotSA) {
			junk := mix(mix(n + i))
			// The low half is a 32-bit value, as in compiled code.
			s.quads, s.words = append(s.quads, core.Quad{uint64(int32(junk)), mix(junk)}), append(s.words, uint32(junk>>32))
		}
	}
	return s.quads[n-s.first:], s.words[n-s.first:]
}

func newR5900(m *memory) *ee {
	c := &ee{memory: m}
	c.Memory = (*eeMemory)(c)
	return c
}

func (*ee) slots() []string { return r5900Slots }

func (*ee) named(name string) []int {
	if n, ok := r5900.Register(name); ok {
		return []int{n}
	}
	if slot := slices.Index(r5900Slots, name); slot >= 0 {
		return []int{slot}
	}
	return nil
}

// register returns a slot, which has either 128 bits or 32.
func (c *ee) register(slot int) (*core.Quad, *uint32) {
	switch {
	case slot < firstFloat:
		return &c.GPR[slot], nil
	case slot < slotHI:
		return nil, &c.FPR[slot-firstFloat]
	case slot <= slotLO:
		return [...]*core.Quad{&c.HI, &c.LO}[slot-slotHI], nil
	}
	return nil, [...]*uint32{&c.SA, &c.ACC, &c.FCR31}[slot-slotSA]
}

func (c *ee) whole(slot int) core.Quad {
	quad, word := c.register(slot)
	if quad == nil {
		return core.Quad{uint64(*word)}
	}
	return *quad
}

func (c *ee) differing(other cpu) (slots slotSet) {
	o := other.(*ee)
	for i := range c.GPR {
		if a, b := &c.GPR[i], &o.GPR[i]; (a[0]^b[0])|(a[1]^b[1]) != 0 {
			slots.add(i)
		}
	}
	if c.HI != o.HI {
		slots.add(slotHI)
	}
	if c.LO != o.LO {
		slots.add(slotLO)
	}
	if c.FPR == o.FPR && c.SA == o.SA && c.ACC == o.ACC && c.FCR31 == o.FCR31 {
		return slots
	}
	for slot := firstFloat; slot <= slotFCR; slot++ {
		if c.whole(slot) != o.whole(slot) {
			slots.add(slot)
		}
	}
	return slots
}

func (c *ee) get(slot int) int64 { return int64(int32(c.whole(slot)[0])) }

func (c *ee) set(slot int, value int64) {
	if quad, word := c.register(slot); word != nil {
		*word = uint32(value)
	} else if slot != 0 {
		quad[0] = uint64(int32(value))
	}
}

func (c *ee) reset(n uint64, aligned bool) {
	if n == 0 {
		c.State = core.State{}
	} else {
		quads, words := c.junk.from(n)
		copy(c.GPR[1:], quads)
		copy(c.FPR[:], words)
		c.HI, c.LO = quads[slotHI], quads[slotLO]
		c.ACC, c.FCR31, c.SA, c.InSlot, c.Target = 0, 0, 0, false, 0
	}
	for slot := 1; aligned && slot < slotSA; slot++ {
		c.set(slot, c.get(slot)&^15)
	}
	c.SetInt32(r5900.SP, r5900Stack)
	c.SetInt32(r5900.RA, returnAddress)
	if program := c.memory.space.Program; program.GP != 0 {
		c.SetInt32(r5900.GP, int32(program.GP))
	}
}

func (c *ee) position() position {
	return position{c.PC, c.address(uint32(c.GPR[r5900.SP][0])), c.InSlot}
}

func (c *ee) jump(address uint32) { c.PC = address }
func (c *ee) leave()              { c.PC = uint32(c.get(r5900.RA)) }
func (*ee) spare() uint32         { return pastRAM }
func (*ee) result() int           { return r5900.V0 }

// address takes the uncached and the kernel views of main memory to the plain one.
func (*ee) address(raw uint32) uint32 {
	const ramSize = 32 << 20
	if view := raw >> 28; raw&0x0FFFFFFF < ramSize && (view == 2 || view == 3 || view == 8 || view == 0xA) {
		return raw % ramSize
	}
	return raw
}

func (c *ee) step() (position, error) {
	known := &c.code[c.PC/r5900.Len%uint32(len(c.code))]
	if known.address != c.PC || known.Form == nil {
		code, _ := c.memory.space.Read(notation.Span(c.PC, r5900.Len))
		in, ok := r5900.Decode(code)
		if !ok || c.memory.dump != nil || c.PC%r5900.Len != 0 {
			err := c.Step()
			return c.position(), err
		}
		known.address, known.Instruction = c.PC, in
	}
	if fault := c.Execute(known.Instruction); fault != nil {
		return position{}, fault
	}
	return c.position(), nil
}

func (*ee) misaligned(err error) bool {
	fault, ok := errors.AsType[*core.Fault](err)
	return ok && fault.Cause == core.Misaligned
}

type eeMemory ee

func (m *eeMemory) Fetch(address uint32) (uint32, error) {
	code, ok := m.memory.space.Read(notation.Span(address, 4))
	if ok && m.memory.dump == nil {
		return m.memory.space.Value(code), nil
	}
	if _, ok := m.memory.given(address); !ok || address == 0 {
		return 0, errors.New("there is no code there")
	}
	return m.memory.read(address, 4), nil
}

func (m *eeMemory) Load(address uint32, size int) (value core.Quad, err error) {
	for i := range size {
		value[i/8] |= uint64(m.memory.load((*ee)(m).address(address)+uint32(i))) << (i % 8 * 8)
	}
	return value, nil
}

func (m *eeMemory) Store(address uint32, size int, value core.Quad) error {
	for i := range size {
		m.memory.store((*ee)(m).address(address)+uint32(i), byte(value[i/8]>>(i%8*8)))
	}
	return nil
}
