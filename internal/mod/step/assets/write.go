package assets

import (
	"bytes"
	"cmp"
	"slices"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/mod/asset"
	"romgraft/internal/mod/pack"
	"romgraft/internal/mod/plan"
)

// dmaBank is the span within which the Mega Drive's video chip can read by itself. Its address wraps at a multiple of this.
const dmaBank = 128 << 10

// writer makes the edits of one mod.
type writer struct {
	*plan.Editor
	reader *asset.Reader
	// These wait for addCode: the instructions that have to name other addresses, and the assets that a hook has to supply.
	operands map[uint32][]operandMove
	supplies []supply
}

func (w *writer) write(c *asset.Change) error {
	s, stored := c.Old, c.Data
	w.Pos = diag.Pos{File: c.Path}
	switch {
	case s.Routine != nil:
		return w.supply(c)
	case s.Pointing != nil:
		return w.writeStrings(c)
	case s.Codec != nil:
		var err error
		if stored, err = repack(c); err != nil {
			return err
		}
	}
	if len(s.Pieces) > 1 {
		return w.writePieces(c)
	}
	old := s.Pieces[0]
	starts := map[uint32]int{old.Start: 0} // the new offset of each address that the game may refer to
	if !s.IsPacked() {
		for i, offset := range c.Offsets {
			starts[s.Strings[i].At] = offset
		}
	}
	shifts := !s.IsPacked() && slices.ContainsFunc(s.Strings, func(text asset.String) bool { return starts[text.At] != int(text.At-old.Start) })
	moves := len(stored) > old.Len() || s.AlwaysMoves || s.Codec != nil && s.Codec.ReadsEarlier
	if moves || shifts {
		return w.rearrange(c, stored, starts, moves)
	}
	w.verify(c, true)
	w.noteRepacked(s, old.Start, stored)
	return w.overwrite(s, old.Start, stored)
}

// noteRepacked tells the plan where the new form of a packed asset lies.
func (w *writer) noteRepacked(s *asset.Stored, at uint32, stored []byte) {
	if s.IsPacked() {
		w.NoteRepacked(plan.Repacked{Space: s.Space, Range: notation.Span(at, len(stored)), Old: s.Address()})
	}
}

// repack compresses an asset, and checks that the stream gives the same bytes back.
func repack(c *asset.Change) ([]byte, error) {
	s := c.Old
	old, _ := s.Space.Read(s.Pieces[0])
	packed, err := s.Codec.Encode(c.Data, old)
	if err != nil {
		m := diag.From(err)[0]
		m.Text = s.Name + " cannot be packed as " + s.Codec.Name + ": " + m.Text
		return nil, m
	}
	if back, _, err := s.Codec.Decode(packed, 0, len(c.Data)); err != nil || !bytes.Equal(back, c.Data) {
		return nil, diag.Errorf("romgraft has a bug: %s does not unpack as it was packed", s.Name).Nextf("please report it, with %s", c.Path)
	}
	return packed, nil
}

// writePieces writes an asset that repeats. Two of its pieces may be the same bytes, as when two teams share their colours.
func (w *writer) writePieces(c *asset.Change) error {
	s, written := c.Old, map[uint32][]byte{}
	for i, piece := range s.Pieces {
		data := c.Data[i*piece.Len():][:piece.Len()]
		if other, shared := written[piece.Start]; shared && !bytes.Equal(other, data) {
			return diag.Errorf("piece %d of %s is the same bytes as an earlier one, at %v, and the file makes them differ", i, s.Name, piece).Nextf("change both alike")
		} else if !shared {
			if err := w.overwrite(s, piece.Start, data); err != nil {
				return err
			}
		}
		written[piece.Start] = data
	}
	w.verify(c, true)
	return nil
}

// overwrite adds an edit in the asset's file for each run of bytes that differ. Runs with a short gap between them are one edit.
func (w *writer) overwrite(s *asset.Stored, address uint32, data []byte) error {
	const shortGap = 8
	old, _ := s.Space.Read(notation.Span(address, len(data)))
	for start := 0; start < len(data); start++ {
		if data[start] == old[start] {
			continue
		}
		end := start + 1
		if len(data) <= shortGap { // A pointer or an instruction reads better whole.
			start, end = 0, len(data)
		}
		for i := end; i < min(len(data), end+shortGap); i++ {
			if data[i] != old[i] {
				end = i + 1
			}
		}
		edit := plan.Edit{Kind: plan.Asset, Site: s.Name, File: s.File, Address: address + uint32(start), Old: old[start:end], New: data[start:end]}
		if err := w.Replace(edit); err != nil {
			return err
		}
		start = end
	}
	return nil
}

// store puts bytes of an asset in free space. They keep as much of their old alignment as the CPU can need.
func (w *writer) store(s *asset.Stored, data []byte, old uint32, window notation.Range) (uint32, bool) {
	if s.Space != w.Main {
		return 0, false
	}
	widest := uint32(max(w.reader.Rules.RAMAlignment, s.Align))
	boundary, bank := min(cmp.Or(old&-old, widest), widest), uint32(0)
	if s.Kind == pack.Strings && s.Pointing != nil {
		boundary = max(min(boundary, 4), uint32(s.Align))
	} else if w.reader.Rules.Emulated && !s.IsPacked() && len(data) <= dmaBank {
		bank = dmaBank
	}
	return w.Store(plan.Edit{Site: s.Name, New: data, Pos: w.Pos}, boundary, bank, window)
}

// noRoom returns the error for bytes that store has refused.
func (w *writer) noRoom(s *asset.Stored, what string, size int, window notation.Range) *diag.Message {
	if s.Space != w.Main {
		return diag.Errorf("%s does not fit where it is, and %s has no free space", what, s.Space.File).Nextf("shorten it")
	}
	m := diag.Errorf("%s needs %s of free space, and there is not that much in one piece", what, notation.Count(size, "byte"))
	if window.Len() > 0 {
		m.Text = what + " needs " + notation.Count(size, "byte") + " of free space in " + window.String() + ", where its 16-bit pointers can reach"
	}
	return w.ExplainFreeSpace(m.Nextf("shorten it"))
}
