// Package eeprom is a serial memory chip of the 24C family, which a game drives through two lines, clock and data (I²C).
//
// Data falling while the clock is high starts a transfer, and rising ends it. In between, each byte takes eight clock pulses,
// and its receiver acknowledges it by holding data low for a ninth. Writes take effect at once, so the chip is never busy.
package eeprom

// step says what the byte that is being sent means.
type step uint8

const (
	idle step = iota
	command
	addressHigh
	addressLow
	writing
	reading
)

// The size of a chip decides how it is given an address.
const (
	// The smallest chip, the X24C01, takes the whole address in its command.
	addressInCommand = 128
	// Up to this size the command has the high bits, and one byte follows. Larger chips take two bytes.
	oneAddressByte = 2048
)

// Chip is the state of a chip, apart from its contents. The zero value is at rest, with both lines high.
type Chip struct {
	ClockLow bool   `json:"clock_low"`
	DataLow  bool   `json:"data_low"` // as the game drives it
	Step     step   `json:"step"`
	Next     step   `json:"next"`   // the step after the acknowledgement
	Pulses   uint8  `json:"pulses"` // in this byte so far
	Byte     uint8  `json:"byte"`
	Address  uint16 `json:"address"`
	Drives   bool   `json:"drives"` // whether the chip is sending a bit
	Sends    bool   `json:"sends"`
}

// Data returns the level that the game reads from the data line.
func (c *Chip) Data() bool {
	if c.Drives {
		return c.Sends
	}
	return !c.DataLow
}

// Set sets both lines. memory is the chip's contents, and a write wraps round within page bytes. Both sizes are powers of two.
func (c *Chip) Set(clock, data bool, memory []byte, page int) {
	wasClock, wasData := !c.ClockLow, !c.DataLow
	c.ClockLow, c.DataLow = !clock, !data
	switch {
	case clock && wasClock && data != wasData:
		c.Step, c.Pulses, c.Drives = command, 0, false
		if data {
			c.Step = idle
		}
	case c.Step == idle || clock == wasClock:
	case clock:
		c.sample(data)
	default:
		c.answer(memory, page)
	}
}

// sample takes the game's bit as the clock rises.
func (c *Chip) sample(data bool) {
	c.Pulses++
	if c.Pulses <= 8 {
		c.Byte <<= 1
		if data {
			c.Byte |= 1
		}
	} else if c.Step == reading && data { // The game did not acknowledge the byte, so it wants no more.
		c.Next = idle
	}
}

// answer sets the chip's next bit as the clock falls.
func (c *Chip) answer(memory []byte, page int) {
	switch {
	case c.Pulses == 8 && c.Step == reading:
		c.Address++
		c.Drives = false
		return
	case c.Pulses == 8:
		c.receive(memory, page)
		c.Drives, c.Sends = true, false
		return
	case c.Pulses > 8:
		c.Step, c.Pulses = c.Next, 0
	}
	c.Drives = c.Step == reading
	c.Sends = memory[int(c.Address)%len(memory)]<<c.Pulses&0x80 != 0
}

// receive acts on a whole byte from the game.
func (c *Chip) receive(memory []byte, page int) {
	value := uint16(c.Byte)
	switch c.Step {
	case command:
		switch {
		case len(memory) == addressInCommand:
			c.Address, c.Next = value>>1, writing
		case len(memory) <= oneAddressByte:
			c.Address, c.Next = value>>1&7<<8|c.Address&0xFF, addressLow
		default:
			c.Next = addressHigh
		}
		if value&1 != 0 {
			c.Next = reading
		}
	case addressHigh:
		c.Address, c.Next = value<<8, addressLow
	case addressLow:
		c.Address, c.Next = c.Address&0xFF00|value, writing
	case writing:
		memory[int(c.Address)%len(memory)] = c.Byte
		within := uint16(page - 1)
		c.Address = c.Address&^within | (c.Address+1)&within
	}
}
