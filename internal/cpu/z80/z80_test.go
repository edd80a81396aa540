package z80

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"romgraft/internal/base/testenv"
)

// port is one input or output of a case: address, value, and "r" or "w".
type port struct {
	Address uint16
	Value   uint8
}

func (p *port) UnmarshalJSON(data []byte) error {
	var fields [2]uint16 // the third element is dropped
	err := json.Unmarshal(data, &fields)
	*p = port{fields[0], uint8(fields[1])}
	return err
}

type testBus struct {
	ram   map[uint16]uint8
	input uint8
	ports []port
}

func (b *testBus) Read(a uint16) uint8     { return b.ram[a] }
func (b *testBus) Write(a uint16, v uint8) { b.ram[a] = v }
func (b *testBus) Out(a uint16, v uint8)   { b.ports = append(b.ports, port{a, v}) }
func (b *testBus) In(a uint16) uint8 {
	b.Out(a, b.input)
	return b.input
}

type vectorState struct {
	A, B, C, D, E, F, H, L, I, R, IM, IFF1, IFF2 uint8
	PC, SP, IX, IY                               uint16
	AF2                                          uint16 `json:"af_"`
	BC2                                          uint16 `json:"bc_"`
	DE2                                          uint16 `json:"de_"`
	HL2                                          uint16 `json:"hl_"`
	RAM                                          [][2]uint16
}

func (s vectorState) state() State {
	return State{
		R: [8]uint8{s.B, s.C, s.D, s.E, s.H, s.L, s.F, s.A},
		Shadow: [8]uint8{
			uint8(s.BC2 >> 8), uint8(s.BC2), uint8(s.DE2 >> 8), uint8(s.DE2),
			uint8(s.HL2 >> 8), uint8(s.HL2), uint8(s.AF2), uint8(s.AF2 >> 8),
		},
		IX: s.IX, IY: s.IY, SP: s.SP, PC: s.PC, I: s.I, Fetches: s.R & 0x7F, Refresh: s.R & 0x80,
		IFF1: s.IFF1 != 0, IFF2: s.IFF2 != 0, Mode: s.IM,
	}
}

func (s vectorState) memory() map[uint16]uint8 {
	ram := map[uint16]uint8{}
	for _, cell := range s.RAM {
		ram[cell[0]] = uint8(cell[1])
	}
	return ram
}

type vector struct {
	Name           string
	Initial, Final vectorState
	Ports          []port
	Cycles         int64
}

// The manual calls H and PV unknown after inir, indr, otir and otdr.
var repeatedIO = regexp.MustCompile(`^ED B[23AB]`)

// run runs the case on a CPU that is used again, as a new one would take most of the time.
func (v vector) run(c *CPU) (problem string) {
	bus, final := &testBus{ram: v.Initial.memory()}, v.Final.memory()
	// $ED $ED has no micro-operation, so the case's instruction is a block of its own.
	ram := (*[RAMSize]byte)(bytes.Repeat([]byte{0xED}, RAMSize))
	if len(v.Ports) > 0 {
		bus.input = v.Ports[0].Value
	}
	inRAM := map[uint16]uint16{}
	for address := range final {
		if _, mirrored := inRAM[address%RAMSize]; address < c.ramEnd && mirrored {
			return "" // the case needs two bytes that are one here
		} else if address < c.ramEnd {
			inRAM[address%RAMSize], ram[address%RAMSize] = address, bus.ram[address]
		}
	}
	c.LoadRAM(ram)
	c.bus, c.State = bus, v.Initial.state()
	c.Run(1, false)
	if c.Defers && c.Cycles < v.Cycles { // a lost prefix is a step of its own
		c.Run(c.Cycles+1, false)
	}
	for at, address := range inRAM {
		bus.ram[address] = c.ram[at]
	}

	got, want := c.State, v.Final.state()
	undocumented := uint8(copied)
	if repeatedIO.MatchString(v.Name) {
		undocumented |= flagH | flagPV
	}
	got.R[F], want.R[F] = got.R[F]&^undocumented, want.R[F]&^undocumented
	got.Fetches, got.Halted, got.Defers, want.Cycles = got.Fetches&0x7F, false, false, v.Cycles
	if got != want || !maps.Equal(bus.ram, final) || !slices.Equal(bus.ports, v.Ports) {
		return fmt.Sprintf(" got %+v %v %v\nwant %+v %v %v", got, bus.ram, bus.ports, want, final, v.Ports)
	}
	return ""
}

// TestVectors runs SingleStepTests/z80 on all documented state.
func TestVectors(t *testing.T) {
	file, err := os.Open(filepath.Join(testenv.Vectors(t, "z80"), "cases.jsonl.gz"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	// Code in RAM takes another way through the core than code on the bus.
	cpus := []*CPU{New(nil, new([RAMSize]byte), 0), New(nil, new([RAMSize]byte), 7*RAMSize)}
	total, failed := 0, 0
	for cases := json.NewDecoder(unzipped); cases.More() && failed < 20; total++ {
		var v vector
		if err := cases.Decode(&v); err != nil {
			t.Fatal(err)
		}
		for _, c := range cpus {
			if problem := v.run(c); problem != "" {
				failed++
				t.Errorf("%s, with RAM up to %#x:\n%s", v.Name, c.ramEnd, problem)
			}
		}
	}
	t.Logf("%d cases", total)
}

func TestInterruptWaitsOneInstructionAfterEIAndEndsHalt(t *testing.T) {
	ram := &[RAMSize]byte{0x31, 0x00, 0x10, 0xED, 0x56, 0xFB, 0x76, 0x38: 0x18, 0xFE} // ld sp; im 1; ei; halt; $38: jr $38
	c := New(nil, ram, RAMSize)
	c.Run(100, true)
	if back := c.read16(c.SP); c.PC != 0x38 || back != 7 || c.IFF1 || c.Halted {
		t.Errorf("pc %#x, return address %#x, state %+v", c.PC, back, c.State)
	}
}
