package listing

import (
	"bytes"
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"sort"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/cpu/asm"
	"romgraft/internal/cpu/hexdigits"
	"romgraft/internal/cpu/isa"
	"romgraft/internal/image"
)

// bytesInRow is the most bytes on a line of numbers.
const bytesInRow = 16

// Source returns the whole file as a source. It assembles that, and fails unless the bytes are the file's own.
// title says in the first line what the file is.
func (l *Listing) Source(title string) ([]byte, error) {
	if len(l.space.Data) > asm.MaxOutput {
		return nil, diag.Errorf("%s has more than the %d MiB that a source can hold", title, asm.MaxOutput>>20).Nextf("list its functions one at a time")
	}
	parts := partsOf(l.space)
	w := &sourceWriter{labels: l.findLabels(parts), out: make([]byte, 0, 6*len(l.space.Data))}
	w.opening(title)
	for _, p := range parts {
		w.part(p)
	}
	program, err := asm.Assemble("the listing", w.out, asm.Options{CPU: l.space.CPU.Syntax()}, 0)
	if err != nil || !bytes.Equal(program.Bytes, l.space.Data) {
		m := diag.Errorf("the listing of %s would not assemble to the same bytes, which is a fault in romgraft", title)
		if err != nil {
			m.Notef("%s: %s", diag.From(err)[0].Text, diag.From(err)[0].Source)
		}
		return nil, m.Commandf("please report it; `dis --raw --source` lists the file without labels")
	}
	return w.out, nil
}

// part is a piece of the file that is loaded at one address, or not at all.
type part struct {
	offset    int
	addresses notation.Range // For a part that is not loaded, these are its offsets.
	isLoaded  bool
}

// partsOf divides a file into parts. A segment that shares bytes or addresses with an earlier one counts as not loaded,
// since a byte can have only one line, and an address only one label.
func partsOf(space *image.Space) (parts []part) {
	var loaded []part
	for i, segment := range space.Segments {
		inFile := notation.Span(uint32(segment.Offset), segment.Size)
		isShared := slices.ContainsFunc(space.Segments[:i], func(earlier image.Segment) bool {
			return earlier.Size > 0 && (earlier.Range().Overlaps(segment.Range()) || inFile.Overlaps(notation.Span(uint32(earlier.Offset), earlier.Size)))
		})
		if segment.Size > 0 && !isShared {
			loaded = append(loaded, part{segment.Offset, segment.Range(), true})
		}
	}
	slices.SortFunc(loaded, func(a, b part) int { return cmp.Compare(a.offset, b.offset) })
	end := 0
	for _, p := range append(loaded, part{offset: len(space.Data)}) {
		if end < p.offset {
			parts = append(parts, part{offset: end, addresses: notation.Span(uint32(end), p.offset-end)})
		}
		if p.isLoaded {
			parts = append(parts, p)
		}
		end = p.offset + p.addresses.Len()
	}
	return parts
}

type sourceWriter struct {
	*labels
	out     []byte
	present part
	marks   []mark // They are kept only if this is not nil.
	// These are reused from line to line.
	scratch []byte
	names   []isa.Named
}

func (w *sourceWriter) printf(format string, args ...any) {
	w.out = fmt.Appendf(w.out, format, args...)
}

func (w *sourceWriter) part(p part) {
	w.present = p
	if !p.isLoaded {
		w.printf("\n; These bytes of the file are not loaded. The comments give their offsets.\n")
		w.data(p.addresses)
		return
	}
	isMoved := int64(p.addresses.Start) != int64(p.offset)
	if isMoved {
		w.printf("\n\t%s%s\n", appendDirective(nil, w.notation.Phase), w.hex(p.addresses.Start))
	}
	w.statements(p.addresses)
	if isMoved {
		w.printf("\n\t%s\n", w.notation.Dephase)
	}
}

// statements writes a range of the present part, which is loaded.
func (w *sourceWriter) statements(r notation.Range) {
	for it := range w.items(r) {
		switch it.kind {
		case instruction:
			w.instruction(it)
		case entry:
			w.heading(it.Start)
			text := w.entryText(it, w.named)
			field, _ := w.fieldAt(w.present.offsetOf(it.Start))
			w.line([]byte(text), it.Start, cmp.Or(field.About, w.remark(it, text, w.text)))
		default:
			w.data(it.Range)
		}
	}
}

func (w *sourceWriter) instruction(it item) {
	w.heading(it.Start)
	w.names = w.appendOperands(w.names[:0], it)
	w.scratch = w.writer.AppendSource(w.scratch[:0], w.bytesFrom(it.Start), it.Start, w.names)
	w.line(w.scratch, it.Start, w.remark(it, string(w.scratch), w.text))
}

func (w *sourceWriter) bytesFrom(address uint32) []byte {
	p := w.present
	return w.space.Data[p.offset:][address-p.addresses.Start : p.addresses.Len()]
}

func (p part) offsetOf(address uint32) int { return p.offset + int(address-p.addresses.Start) }

// fieldAt returns the field of a header that holds an offset of the file, and how many of its bytes are left. If none
// does, the field is empty, and rest counts up to the next.
func (w *sourceWriter) fieldAt(offset int) (field image.HeaderField, rest int) {
	fields := w.landmarks.Fields
	i := sort.Search(len(fields), func(i int) bool { return fields[i].Offset+fields[i].Size > offset })
	switch {
	case i == len(fields):
		return image.HeaderField{}, len(w.space.Data)
	case fields[i].Offset > offset:
		return image.HeaderField{}, fields[i].Offset - offset
	}
	return fields[i], fields[i].Offset + fields[i].Size - offset
}

// data writes bytes that are neither instructions nor entries.
func (w *sourceWriter) data(span notation.Range) {
	for at := span.Start; at < span.End; {
		field, rest := w.fieldAt(w.present.offsetOf(at))
		r := run{address: at, data: w.bytesFrom(at)[:min(int(span.End-at), rest)], perRow: bytesInRow}
		if w.present.isLoaded {
			w.heading(at)
			r = w.loadedRun(r)
		}
		if field.Size > 0 {
			r.width, r.isText = field.Width, field.Width == 0 && printableRun(r.data) > 0
		}
		w.rows(r, func(offset, _ int, text []byte) {
			about := field.About
			if w.present.isLoaded && about == "" {
				about = w.importAt(at + uint32(offset))
			}
			w.line(text, at+uint32(offset), about)
			field.About = ""
		})
		at += uint32(len(r.data))
	}
}

// loadedRun cuts a run at the next place that needs a heading, and adds what is known of its form.
func (w *sourceWriter) loadedRun(r run) run {
	end := w.next(r.address, r.address+uint32(len(r.data)))
	end = w.nextUnknown(r.address, w.nextSection(r.address, end))
	relocations := w.codeMap.Program().Relocations
	if i := sort.Search(len(relocations), func(i int) bool { return relocations[i].Site > r.address }); i < len(relocations) {
		end = min(end, relocations[i].Site)
	}
	r.data, r.isPointedAt = r.data[:end-r.address], w.byAddress[r.address] != nil
	if r.isPointedAt && w.textAt(r.address) == "" {
		r.width = w.widthAt(r.address)
	}
	return w.withForm(r)
}

// widthAt returns the size in which the program reads or writes an address, or 0 if it does not, or in several sizes.
func (l *Listing) widthAt(address uint32) (width int) {
	for _, r := range l.codeMap.Into(notation.Span(address, 1)) {
		switch {
		case r.Use != isa.Accesses || r.Address != address:
		case width != 0 && width != r.Size || l.notation.Data[r.Size] == "":
			return 0
		default:
			width = r.Size
		}
	}
	return width
}

// line writes a statement, with its address and a remark as its comment.
func (w *sourceWriter) line(text []byte, address uint32, remark string) {
	const column = "                                            "
	if w.marks != nil {
		w.marks = append(w.marks, mark{start: len(w.out) + 1, end: len(w.out) + 1 + len(text), address: address, remark: remark})
	}
	w.out = append(append(append(w.out, '\t'), text...), column[min(len(text), len(column)-1):]...)
	w.out = hexdigits.Append(append(w.out, "; "...), address, max(6, (bits.Len32(address)+3)/4))
	if remark != "" {
		w.out = append(append(w.out, ' '), remark...)
	}
	w.out = append(w.out, '\n')
}
