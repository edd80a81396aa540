package cheat

import (
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/format/patch/pnach"
)

const (
	ramSize                    = 32 << 20
	scratchpad, scratchpadSize = 0x70000000, 16 << 10
)

// ReadPnach reads all the groups of a pnach file. crc is the one in its name, or empty.
func ReadPnach(path string, file []byte) (codes []Code, crc string, problems diag.List) {
	info, messages := pnach.Read(path, file)
	if messages.Err() != nil {
		return nil, "", messages // The warnings alone are about how PCSX2 would take the file.
	}
	r := &pnachReader{path: path}
	for _, command := range pnach.Commands(file) {
		pos := diag.Pos{File: path, Line: command.Line}
		switch {
		case len(problems) >= mostProblems:
		case command.Key == "dpatch":
			problems.Add(diag.Errorf("dpatch changes code wherever the emulator meets it, which an image cannot do").At(pos).
				Commandf("find the code with `romgraft find`, and write patch lines for it").Pagef("write patch lines for the code instead"))
		case command.Key != "patch":
			problems.Add(diag.Noticef("%s is a setting of PCSX2, and is left out", command.Key).At(pos))
		case command.Fields[1] != "EE":
			problems.Add(diag.Errorf("%s is for the I/O processor, whose memory no mod can change", strings.Join(command.Fields, ",")).At(pos).
				Nextf("put // before it"))
		default:
			r.lines = append(r.lines, command)
		}
	}
	if problems.Err() == nil {
		problems.Add(r.readAll())
	}
	return r.codes, info.CRC, problems
}

// pnachReader turns patch lines into codes. One line may give several codes, and one code may take several lines.
type pnachReader struct {
	path  string
	lines []pnach.Command
	next  int // the line to read
	codes []Code
}

// span is the lines that an If can skip.
type span struct{ code, firstLine, endLine int }

func (r *pnachReader) readAll() error {
	var spans []span
	codeAt, cheat := map[int]int{}, 0 // the first code of each line that starts one
	for r.next < len(r.lines) {
		line, first := r.lines[r.next], len(r.codes)
		if r.next > 0 && line.Group != r.lines[r.next-1].Group {
			cheat++
		}
		codeAt[r.next] = first
		r.next++
		c := Code{
			Text: strings.Join(line.Fields[2:], ","), Name: line.Group, Pos: diag.Pos{File: r.path, Line: line.Line}, Cheat: cheat,
			EveryFrame: line.Fields[0] == "1" || line.Fields[0] == "2",
		}
		if line.Fields[3] != "extended" {
			r.addWrites(c, uint32(hexOf(line.Fields[2])), bytesOf(line.Fields[3], line.Fields[4]))
		} else if err := r.readExtended(c, line); err != nil {
			return err
		}
		for i := first; i < len(r.codes); i++ {
			if err := r.codes[i].normalize(); err != nil {
				return err
			}
		}
		if c := r.codes[first]; c.Op == If {
			spans = append(spans, span{first, r.next, r.next + int(c.Count)})
		}
	}
	codeAt[len(r.lines)] = len(r.codes)
	return r.closeConditions(spans, codeAt)
}

// closeConditions makes each If count codes instead of lines.
func (r *pnachReader) closeConditions(spans []span, codeAt map[int]int) error {
	for _, s := range spans {
		c := &r.codes[s.code]
		end, isWhole := codeAt[s.endLine]
		if !isWhole || slices.ContainsFunc(r.lines[s.firstLine:s.endLine], func(l pnach.Command) bool { return !continues(l, r.lines[s.firstLine-1]) }) {
			return diag.Errorf("the condition %v is not followed by the %d lines that it covers", c, c.Count).At(c.Pos).
				Nextf("give it whole codes of the type extended, in its own group and with its own first field")
		}
		c.Count = uint32(end - s.code - 1)
		for i := s.code + 1; i < end; i++ {
			r.codes[i].Conditional = true
		}
	}
	return nil
}

// continues reports whether PCSX2 takes a line as a sequel to an extended one.
func continues(line, first pnach.Command) bool {
	return line.Fields[3] == "extended" && line.Fields[0] == first.Fields[0] && line.Group == first.Group
}

// bytesOf returns what a line of a plain type stores.
func bytesOf(unit, value string) []byte {
	if unit == "bytes" {
		data, _ := hex.DecodeString(value) // Read has checked it.
		return data
	}
	unit, isBigEndian := strings.CutPrefix(unit, "be")
	data := binary.LittleEndian.AppendUint64(nil, hexOf(value))[:map[string]int{"byte": 1, "short": 2, "word": 4, "double": 8}[unit]]
	if isBigEndian {
		slices.Reverse(data)
	}
	return data
}

// addWrites adds the aligned stores that write some bytes.
func (r *pnachReader) addWrites(c Code, address uint32, data []byte) {
	for c.Address = address; len(data) > 0; c.Address += uint32(c.Size) {
		c.Size = 4
		for c.Size > len(data) || c.Address%uint32(c.Size) != 0 {
			c.Size /= 2
		}
		var word [4]byte
		copy(word[:], data[:c.Size])
		c.Value, data = binary.LittleEndian.Uint32(word[:]), data[c.Size:]
		r.codes = append(r.codes, c)
	}
}

// normalize gives a code's addresses their usual form, and refuses those that the CPU cannot use.
func (c *Code) normalize() error {
	c.Value &= 1<<(8*c.Size) - 1
	size := uint64(c.Size)
	switch c.Op {
	case Copy:
		size = uint64(c.Count)
	case Fill:
		size += uint64(max(c.Count, 1)-1) * uint64(c.Stride)
	}
	for _, address := range []*uint32{&c.Address, &c.From} {
		if slices.Contains([]uint32{0x2, 0x3, 0x8, 0xA}, *address>>28) { // These choose how RAM is cached.
			*address &= addressMask
		}
		if end := uint64(*address) + size; end > ramSize && (*address < scratchpad || end > scratchpad+scratchpadSize) {
			return diag.Errorf("%v reaches outside the console's RAM", c).At(c.Pos).
				Nextf("if it is an encrypted code of a cheat device, convert it to a raw one; if its first digit is a type, write extended")
		}
	}
	if c.Address%uint32(c.Size) != 0 || c.Op == Pointer && c.Address%4 != 0 {
		return diag.Errorf("%v has the address $%06X, which is not aligned for its size", c, c.Address).At(c.Pos).Nextf("check it for a mistyped digit")
	}
	return nil
}
