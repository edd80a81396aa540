package z80

// A call of the Bus costs as much as several instructions, and a sound driver makes a thousand in each frame. So the Bus can describe
// its two busiest devices, and blocks then use them directly. The plain interpreter always calls the Bus.

// WindowStart is the first address of a Window.
const WindowStart = 0x8000

// Window is plain memory from WindowStart on.
type Window struct {
	Bytes []byte
	Wait  int64 // the cycles that each read adds, at most MaxWait
	Reads int64 // The CPU counts its direct reads here.
}

// Chip is a chip with two ports. A write to the first selects a register, and a write to the second sets it. A read from the first
// gives a status. All times are cycles, and the description holds before Until.
type Chip struct {
	Until    int64
	Address  uint16 // of the first port; it must not change once the CPU has run
	Selected *uint16

	Status, LaterStatus uint8 // before LaterAt, and from then on
	BusyFlag            uint8 // is added to the status before BusyUntil
	LaterAt, BusyUntil  int64

	// A write to the register Plain only stores its byte in PlainValue, and makes the chip busy for BusyCycles.
	Plain      uint16
	PlainValue *uint8
	BusyCycles int64

	// The CPU notes here when it has last read the status, and last written to Plain, directly.
	ReadAt, WrittenAt int64
}
