package megadrive

// Buttons is a set of pressed buttons.
type Buttons uint16

// The buttons, in the order in which a pad sends them.
const (
	Up Buttons = 1 << iota
	Down
	Left
	Right
	B
	C
	A
	Start
	Z
	Y
	X
	Mode
)

// ButtonNames has the name of each bit of Buttons.
var ButtonNames = [...]string{"Up", "Down", "Left", "Right", "B", "C", "A", "Start", "Z", "Y", "X", "Mode"}

// MaxPads is how many pads an adaptor connects.
const MaxPads = 4

const (
	selectPin = 0x40
	noPins    = 0x7F // what an empty port reads
	// padTimeout is how long a six-button pad keeps counting pulses: 1.5 ms.
	padTimeout = 80_000
)

type pad struct {
	Pulses    uint8   `json:"pulses"` // rising edges of the select pin
	LastPulse int64   `json:"last_pulse"`
	Held      Buttons `json:"held"`
}

// port is one of the three connectors, with the pad that is in it unless an adaptor is.
type port struct {
	Data    uint8    `json:"data"`
	Outputs uint8    `json:"outputs"` // the pins that the console drives
	Serial  [3]uint8 `json:"serial"`
	pad
}

// Pads returns how many pads are plugged in.
func (c *Console) Pads() int { return c.Adaptor.Kind.Pads() }

// SetPad sets the buttons that are held on a pad, counted from 1. A pad that is not plugged in does nothing.
func (c *Console) SetPad(pad int, held Buttons) {
	if c.Adaptor.Kind != "" {
		c.Adaptor.Sockets[pad-1].Held = held
	} else if pad <= c.Pads() {
		c.Ports[pad-1].Held = held
	}
}

// levels returns the pins as a device sees them. Those that are inputs are pulled high.
func (p *port) levels() uint8 { return p.Data | ^p.Outputs }

func (p *port) selected() bool { return p.levels()&selectPin != 0 }

func (p *pad) pulses(now int64) uint8 {
	if now-p.LastPulse > padTimeout {
		return 0
	}
	return p.Pulses
}

func (p *pad) pulse(now int64) { p.Pulses, p.LastPulse = min(p.pulses(now)+1, 4), now }

func (c *Console) padPins(p *pad, selected bool) uint8 {
	if c.options.ThreeButtons {
		return p.pins(selected, 0)
	}
	return p.pins(selected, p.pulses(c.now()))
}

// pins returns the six lines that the pad drives. A pressed button pulls its line low. The select pin chooses which buttons
// are shown, and a six-button pad shows its extra ones after the third pulse on that pin.
func (p *pad) pins(selected bool, pulses uint8) uint8 {
	low := p.Held & 0x3F
	switch startAndA := p.Held >> 2 & 0x30; {
	case selected && pulses == 3:
		low = low&0x30 | p.Held>>8&0x0F
	case selected:
	case pulses == 2: // A six-button pad identifies itself by pressing all four directions.
		low = startAndA | 0x0F
	case pulses == 3:
		low = startAndA
	default:
		low = startAndA | Left | Right | low&(Up|Down)
	}
	return ^uint8(low) & 0x7F
}

// The registers at $A10001-$A1001F, by bits 4-1 of the address. Each kind has one, or three, for each port.
const (
	ioVersion = 0
	ioData    = 1
	ioOutputs = 4
	ioSerial  = 7
)

// version returns the version register of a first model, with no Mega-CD and no TMSS. Some games read it in every frame.
func (r Region) version() uint8 {
	switch r {
	case Japan:
		return 0x20
	case Europe:
		return 0xE0
	}
	return 0xA0
}

func (c *Console) readPorts(address uint32) uint8 {
	switch n := int(address >> 1 & 15); {
	case n == ioVersion:
		return c.Region.version()
	case n < ioOutputs:
		p, pins := &c.Ports[n-ioData], uint8(noPins)
		switch {
		case c.Adaptor.Kind != "" && p == &c.Ports[0]:
			pins = c.adaptorPins()
		case c.Adaptor.Kind == "" && p != &c.Ports[2]: // Nothing is plugged into the third port.
			pins = c.padPins(&p.pad, p.selected())
		}
		return p.Data&(p.Outputs|0x80) | pins&^p.Outputs
	case n < ioSerial:
		return c.Ports[n-ioOutputs].Outputs
	default:
		return c.Ports[(n-ioSerial)/3].Serial[(n-ioSerial)%3]
	}
}

func (c *Console) writePorts(address uint32, value uint8) {
	switch n := int(address >> 1 & 15); {
	case n == ioVersion:
	case n < ioSerial:
		p := &c.Ports[(n-ioData)%len(c.Ports)]
		before := p.levels()
		if n < ioOutputs {
			p.Data = value
		} else {
			p.Outputs = value
		}
		if c.Adaptor.Kind != "" {
			c.driveAdaptor(p, before)
		} else if p.selected() && before&selectPin == 0 {
			p.pulse(c.now())
		}
	default: // nothing is ever received, and the control register's status bits stay clear
		c.Ports[(n-ioSerial)/3].Serial[(n-ioSerial)%3] = value & [3]uint8{0xFF, 0, 0xF8}[(n-ioSerial)%3]
	}
}
