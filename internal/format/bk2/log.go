package bk2

import (
	"fmt"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
)

// An input log names its columns once, and then has a row for each frame, in which a dot is a button that is not held:
//
//	LogKey:#Power|Reset|#P1 Up|P1 Down|P1 Left|P1 Right|P1 A|P1 B|P1 C|P1 Start|
//	|..|...R.B..|

// Frame is the buttons that are held on each pad. Bit n is Buttons()[n].
type Frame [4]uint16

// Buttons lists a pad's buttons in the order of a log's columns.
func Buttons() []string {
	return []string{"Up", "Down", "Left", "Right", "A", "B", "C", "Start", "X", "Y", "Z", "Mode"}
}

const (
	keyPrefix    = "LogKey:"
	threeButtons = 8 // columns
)

// players names the pads that are plugged in.
func (m *Movie) players() []string {
	if m.Adaptor == "" {
		return []string{"P1", "P2"}
	}
	return []string{"P1", "P2", "P3", "P4"}
}

// column is one button of a log. button is 0 if it is not on a pad.
type column struct {
	name   string
	pad    int
	button uint16
}

func (m *Movie) parseKey(key string) (columns []column) {
	for name := range strings.FieldsFuncSeq(key, func(r rune) bool { return r == '|' || r == '#' }) {
		c := column{name: name}
		player, button, _ := strings.Cut(name, " ")
		if pad, bit := slices.Index(m.players(), player), slices.Index(Buttons(), button); pad >= 0 && bit >= 0 {
			c.pad, c.button = pad, 1<<bit
		}
		columns = append(columns, c)
	}
	return columns
}

func (m *Movie) parseLog(log string) error {
	var columns []column
	for line := range strings.Lines(log) {
		line = strings.TrimSpace(line)
		if key, ok := strings.CutPrefix(line, keyPrefix); ok {
			columns = m.parseKey(key)
		} else if strings.HasPrefix(line, "|") {
			if err := m.parseRow(strings.ReplaceAll(line, "|", ""), columns); err != nil {
				return err
			}
		}
	}
	if columns == nil {
		return diag.Errorf("the movie's %s does not name its buttons", logName).Nextf("save it again in BizHawk, which adds the line %s", keyPrefix)
	}
	m.ThreeButtons = !slices.ContainsFunc(columns, func(c column) bool { return c.button>>threeButtons != 0 })
	return nil
}

func (m *Movie) parseRow(marks string, columns []column) error {
	if len(marks) != len(columns) {
		return diag.Errorf("frame %d of the movie has %d marks, and its %s names %d buttons", len(m.Frames), len(marks), keyPrefix, len(columns)).
			Nextf("give each button one mark; a movie that uses a mouse or a light gun cannot be played")
	}
	var frame Frame
	for i, c := range columns {
		switch {
		case marks[i] == '.' || marks[i] == ' ':
		case c.name == "Power" && len(m.Frames) == 0: // The console has only just been switched on.
		case c.button == 0:
			return diag.Errorf("frame %d of the movie presses %q, which romgraft's console lacks", len(m.Frames), c.name).Nextf("cut the movie before that frame")
		default:
			frame[c.pad] |= c.button
		}
	}
	m.Frames = append(m.Frames, frame)
	return nil
}

func (m *Movie) log() string {
	buttons := Buttons()
	if m.ThreeButtons {
		buttons = buttons[:threeButtons]
	}
	var log strings.Builder
	log.WriteString("[Input]\n" + keyPrefix + "#Power|Reset|")
	for _, player := range m.players() {
		log.WriteByte('#')
		for _, button := range buttons {
			fmt.Fprintf(&log, "%s %s|", player, button)
		}
	}
	for _, frame := range m.Frames {
		log.WriteString("\n|..|")
		for _, held := range frame[:len(m.players())] {
			for bit, button := range buttons {
				log.WriteByte([2]byte{'.', button[0]}[held>>bit&1])
			}
			log.WriteByte('|')
		}
	}
	return log.String() + "\n[/Input]\n"
}
