package megadrive

import (
	"strings"

	"romgraft/internal/base/diag"
)

// Adaptor is a device that connects four pads. The zero value is none: pads 1 and 2 are in the console's own ports.
type Adaptor string

// The adaptors.
const (
	// FourWayPlay is Electronic Arts'. It takes both ports, and the second chooses which pad the first is connected to.
	FourWayPlay Adaptor = "ea"
	// TeamPlayer is Sega's. It is in the first port, and sends all the pads' buttons in turn. The second port is empty.
	TeamPlayer Adaptor = "sega"
)

// ParseAdaptor reads the value of --adaptor.
func ParseAdaptor(name string) (Adaptor, error) {
	adaptor, ok := map[string]Adaptor{"": "", "none": "", "ea": FourWayPlay, "sega": TeamPlayer}[strings.ToLower(name)]
	if !ok {
		return "", diag.Errorf("there is no adaptor %q", name).Nextf("choose ea (4 Way Play), sega (Team Player) or none")
	}
	return adaptor, nil
}

// Pads returns how many pads are plugged in with this adaptor.
func (a Adaptor) Pads() int {
	if a == "" {
		return 2
	}
	return MaxPads
}

// adaptorState is the adaptor that is plugged in. A state holds it, because games look for one only at power-on.
type adaptorState struct {
	Kind    Adaptor      `json:"kind"`
	Sockets [MaxPads]pad `json:"sockets"`
	// Chosen is the socket that the 4 Way Play has latched. Above 3, the game is asking whether the adaptor is there.
	Chosen uint8 `json:"chosen"`
	// Sent counts the Team Player's steps since the select pin fell.
	Sent uint8 `json:"sent"`
}

// requestPin asks the Team Player for its next four bits, by changing.
const requestPin = 0x20

// chosenSocket returns the pad that the 4 Way Play connects to the first port, or nil.
func (c *Console) chosenSocket() *pad {
	if socket := c.Adaptor.Chosen; socket < MaxPads {
		return &c.Adaptor.Sockets[socket]
	}
	return nil
}

// adaptorPins returns the lines that the adaptor drives in the first port.
func (c *Console) adaptorPins() uint8 {
	first := &c.Ports[0]
	if c.Adaptor.Kind == TeamPlayer {
		// It answers at once, by making the pin below the request pin follow it.
		return selectPin | requestPin | first.levels()&requestPin>>1 | c.teamPlayerNibble()
	}
	if socket := c.chosenSocket(); socket != nil {
		return c.padPins(socket, first.selected())
	}
	return noPins &^ 3
}

// teamPlayerNibble returns the four bits of the present step. The adaptor identifies itself, lists the kind of pad in each
// socket, and then gives each pad's buttons.
func (c *Console) teamPlayerNibble() uint8 {
	const identity, firstKind, firstButtons = "\x03\x0F\x00\x00", 4, 4 + MaxPads
	kind, nibbles := uint8(1), uint8(3)
	if c.options.ThreeButtons {
		kind, nibbles = 0, 2
	}
	switch step := c.Adaptor.Sent; {
	case step < firstKind:
		return identity[step]
	case step < firstButtons:
		return kind
	case step < firstButtons+MaxPads*nibbles:
		step -= firstButtons
		return uint8(^c.Adaptor.Sockets[step/nibbles].Held>>(step%nibbles*4)) & 0x0F
	}
	return 0x0F
}

// driveAdaptor passes on a change in a port's pins, which had the levels before.
func (c *Console) driveAdaptor(p *port, before uint8) {
	const latchPins = 0x03
	first, changed := &c.Ports[0], p.levels()^before
	switch {
	case p == &c.Ports[1] && p.levels()&latchPins == 0:
		c.Adaptor.Chosen = p.levels() >> 4 & 7
	case p != first:
	case c.Adaptor.Kind == FourWayPlay:
		if socket := c.chosenSocket(); socket != nil && first.selected() && changed&selectPin != 0 {
			socket.pulse(c.now())
		}
	case first.selected():
		c.Adaptor.Sent = 0
	case changed&(selectPin|requestPin) != 0:
		c.Adaptor.Sent = min(c.Adaptor.Sent, 0xFE) + 1
	}
}
