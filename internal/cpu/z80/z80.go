// Package z80 executes Z80 code and counts its cycles. Undocumented
// instructions work; the two undocumented flags are exact only after arithmetic.
//
// There are two ways to run code. step, which is generated from gen/table.go, runs any one instruction and defines what it does.
// Code in RAM is also decoded into blocks, which give the same results in less time; block.go describes them.
package z80

//go:generate go run ./gen

// Bus serves what lies outside the CPU's direct RAM. Read and Write may add up to MaxWait to the CPU's Cycles, and must leave the
// rest of its State alone.
type Bus interface {
	Read(address uint16) uint8
	Write(address uint16, value uint8)
	In(port uint16) uint8
	Out(port uint16, value uint8)
}

// MaxWait is the most cycles by which a Bus may delay an access.
const MaxWait = 3

// Positions in State.R: the order of the instruction encoding, with F in the slot of (hl).
const (
	B = iota
	C
	D
	E
	H
	L
	F
	A
)

// RAMSize is the size of the RAM that the CPU reaches without the Bus.
const RAMSize = 0x2000

// State is all that a CPU remembers between instructions.
type State struct {
	R       [8]uint8 `json:"r"`
	Shadow  [8]uint8 `json:"shadow"`
	IX      uint16   `json:"ix"`
	IY      uint16   `json:"iy"`
	SP      uint16   `json:"sp"`
	PC      uint16   `json:"pc"`
	I       uint8    `json:"i"`
	Fetches uint8    `json:"fetches"` // the refresh register's low 7 bits
	Refresh uint8    `json:"refresh"` // its bit 7
	IFF1    bool     `json:"iff1"`
	IFF2    bool     `json:"iff2"`
	Mode    uint8    `json:"mode"`
	Halted  bool     `json:"halted"`
	Defers  bool     `json:"defers"` // The last instruction was ei, so one more runs before an interrupt.
	Cycles  int64    `json:"cycles"`
}

// CPU is one Z80.
type CPU struct {
	State
	// NoShortcuts makes the CPU run one instruction at a time, through every iteration of an idle loop.
	NoShortcuts bool
	// Window and Chip are for the Bus to set, if it wants to be called less often.
	Window Window
	Chip   Chip

	asked  bool // The interrupt line is held.
	ram    *[RAMSize]byte
	ramEnd uint16
	bus    Bus
	trial  trial
	cache
}

// New returns a CPU whose addresses below ramEnd are ram, mirrored. ramEnd is a multiple of RAMSize.
// Once the CPU has run, others may change ram only through WriteRAM and LoadRAM.
func New(bus Bus, ram *[RAMSize]byte, ramEnd uint16) *CPU {
	c := &CPU{bus: bus, ram: ram, ramEnd: ramEnd}
	c.Reset()
	return c
}

// Reset does what the reset line does.
func (c *CPU) Reset() {
	c.PC, c.SP, c.R[A], c.R[F] = 0, 0xFFFF, 0xFF, 0xFF
	c.I, c.Fetches, c.Refresh, c.Mode = 0, 0, 0, 0
	c.IFF1, c.IFF2, c.Halted, c.Defers = false, false, false, false
}

// Run executes until Cycles reaches until, with the interrupt line held as given.
func (c *CPU) Run(until int64, interrupt bool) {
	c.asked = interrupt
	for c.Cycles < until {
		switch {
		case c.Defers:
			c.Defers = false
			c.step()
		case interrupt && c.IFF1:
			c.interrupt()
		case c.Halted:
			c.spin(until, 4)
		case c.NoShortcuts || c.PC >= min(c.ramEnd, codeEnd):
			c.step()
		case c.jumpsToItself():
			c.spinOnJump(until)
		case !interrupt && c.trial.isDue(c.Cycles, until):
			c.skipIdle(until)
		default:
			c.runFromRAM(until)
		}
	}
}

// interrupt takes the interrupt with $FF on the data bus, which in mode 0 is rst $38.
func (c *CPU) interrupt() {
	c.IFF1, c.IFF2, c.Halted = false, false, false
	c.Fetches++
	c.push(c.PC)
	c.PC = 0x38
	c.Cycles += 13
	if c.Mode == 2 {
		c.PC, c.Cycles = c.read16(uint16(c.I)<<8|0xFF), c.Cycles+6
	}
}

func (c *CPU) read(address uint16) uint8 {
	if address < c.ramEnd {
		return c.ram[address%RAMSize]
	}
	return c.bus.Read(address)
}

func (c *CPU) write(address uint16, value uint8) {
	if address < c.ramEnd {
		c.trial.noteWrite(c.ram, address%RAMSize)
		if address %= RAMSize; c.isCode[address] != 0 && c.ram[address] != value {
			c.forget(address)
		}
		c.ram[address] = value
		return
	}
	c.bus.Write(address, value)
}

func (c *CPU) read16(address uint16) uint16 {
	return uint16(c.read(address)) | uint16(c.read(address+1))<<8
}

func (c *CPU) write16(address, value uint16) {
	c.write(address, uint8(value))
	c.write(address+1, uint8(value>>8))
}

func (c *CPU) fetch() uint8 {
	c.PC++
	return c.read(c.PC - 1)
}

func (c *CPU) fetch16() uint16 {
	c.PC += 2
	return c.read16(c.PC - 2)
}

func (c *CPU) fetchOpcode() uint8 {
	c.Fetches++
	return c.fetch()
}

func (c *CPU) push(value uint16) {
	c.SP -= 2
	c.write(c.SP+1, uint8(value>>8))
	c.write(c.SP, uint8(value))
}

func (c *CPU) pop() uint16 {
	c.SP += 2
	return c.read16(c.SP - 2)
}

// pair returns bc, de or hl, given its high register.
func (c *CPU) pair(high uint8) uint16 { return uint16(c.R[high&6])<<8 | uint16(c.R[high&6+1]) }

func (c *CPU) setPair(high uint8, value uint16) {
	c.R[high&6], c.R[high&6+1] = uint8(value>>8), uint8(value)
}

// exchangeBanks does what exx does.
func (c *CPU) exchangeBanks() {
	main, shadow := (*[F]uint8)(c.R[:]), (*[F]uint8)(c.Shadow[:])
	*main, *shadow = *shadow, *main
}

// wide returns the register that bits 5-4 of op name: bc, de, hl or sp.
func (c *CPU) wide(op uint8) uint16 {
	if op&0x30 == 0x30 {
		return c.SP
	}
	return c.pair(op >> 3)
}

func (c *CPU) setWide(op uint8, value uint16) {
	if op&0x30 == 0x30 {
		c.SP = value
		return
	}
	c.setPair(op>>3, value)
}
