package listing

import (
	"bytes"
	"iter"
	"maps"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"romgraft/internal/base/notation"
	"romgraft/internal/image/codemap"
)

// pageBytes is about how much of the program a page lists. That makes several hundred lines of code.
const pageBytes = 2048

// Pages is the source of a program's loaded parts, cut into pages that are written only when they are asked for, with a link
// on each name. It never changes.
type Pages struct {
	labels *labels
	pages  []page // in the order of their addresses
	byName map[string]uint32
}

type page struct {
	notation.Range
	part part
}

// Line is a label, a statement with its comment, or a comment alone. A label and the comments above it have the address
// of the next statement.
type Line struct {
	At        uint32 `json:"at"`
	Label     string `json:"label,omitempty"`
	Statement []Span `json:"statement,omitempty"`
	Comment   []Span `json:"comment,omitempty"`
	// Opens is set on the first line of a function, or of a piece of data that has a heading.
	Opens bool `json:"opens,omitempty"`
}

// Span is a piece of a line's text.
type Span struct {
	Text string `json:"text"`
	// To is the address that the text stands for, if it does. Import is set instead if it is a name in another file.
	To     *uint32 `json:"to,omitempty"`
	Import bool    `json:"import,omitempty"`
}

// Pages names all the program's places, and cuts it into pages.
func (l *Listing) Pages() *Pages {
	p := &Pages{labels: l.findLabels(partsOf(l.space)), byName: map[string]uint32{}}
	for address, label := range p.labels.byAddress {
		p.byName[label.name] = address
	}
	for _, part := range p.labels.parts {
		for at := part.addresses.Start; at < part.addresses.End; {
			end := p.pageEnd(at, part.addresses.End)
			p.pages = append(p.pages, page{notation.Range{Start: at, End: end}, part})
			at = end
		}
	}
	return p
}

// pageEnd chooses where the page that starts at an address ends: before a function if one is near, and never inside a line of code.
func (p *Pages) pageEnd(start, last uint32) uint32 {
	const farthest = 2 * pageBytes
	if last-start <= farthest {
		return last
	}
	end, functions := start+pageBytes, p.labels.codeMap.Functions()
	if i := sort.Search(len(functions), func(i int) bool { return functions[i].At >= end }); i < len(functions) && functions[i].At-start < farthest {
		end = functions[i].At
	} else if r, _ := p.labels.codeMap.RangeAt(end); r.Kind == codemap.Blank { // However long it is, it takes one line.
		end = min(r.End, last)
	} else if next := p.labels.next(end-1, start+farthest); next < start+farthest {
		end = next
	} else {
		end = start + farthest
	}
	if i := sort.Search(len(p.labels.whole), func(i int) bool { return p.labels.whole[i].End > end }); i < len(p.labels.whole) {
		end = min(end, p.labels.whole[i].Start)
	}
	return end
}

// Count returns the number of pages.
func (p *Pages) Count() int { return len(p.pages) }

// Range returns the addresses on a page. Pages are numbered from 0.
func (p *Pages) Range(n int) notation.Range { return p.pages[n].Range }

// Of returns the page that has an address. A variable or a port is on none.
func (p *Pages) Of(address uint32) (n int, found bool) {
	n = sort.Search(len(p.pages), func(i int) bool { return p.pages[i].End > address })
	return n, n < len(p.pages) && p.pages[n].Has(address)
}

// Address returns the address of a name that the source has.
func (p *Pages) Address(name string) (uint32, bool) {
	address, found := p.byName[name]
	return address, found
}

// Names yields all the source's names.
func (p *Pages) Names() iter.Seq[string] { return maps.Keys(p.byName) }

// Start returns the address at which the program starts to run, or else its first.
func (p *Pages) Start() uint32 {
	for _, entry := range p.labels.codeMap.Program().Entries {
		if p.labels.codeMap.IsInstruction(entry.Address) {
			return entry.Address
		}
	}
	if len(p.pages) == 0 {
		return 0
	}
	return p.pages[0].Start
}

// Name returns the name or the expression that the source has for an address, or "".
func (p *Pages) Name(address uint32) string { return p.labels.text(address) }

// mark says where in a source's text a statement or a list of places stands. Names in other comments are only words.
type mark struct {
	start, end int
	isList     bool
	address    uint32 // of a statement
	remark     string
}

// Lines writes a page.
func (p *Pages) Lines(n int) (lines []Line) {
	w := &sourceWriter{labels: p.labels, present: p.pages[n].part, marks: []mark{}}
	w.statements(p.pages[n].Range)
	marks, offset, opens := w.marks, 0, false
	addressed := 0 // the lines that have their address
	for text := range bytes.Lines(w.out) {
		start := offset
		offset += len(text)
		for len(marks) > 0 && marks[0].end <= start {
			marks = marks[1:]
		}
		isMarked := len(marks) > 0 && marks[0].start < offset
		line, plain := Line{Opens: opens}, strings.TrimSuffix(string(text), "\n")
		switch {
		case plain == "" || string(text) == rule:
			opens = true
			continue
		case isMarked && marks[0].isList:
			from := max(marks[0].start-start, 0)
			line.Comment = p.linked(plain, from, listedPattern)
		case isMarked:
			line.Statement, line.Comment = p.statement(string(w.out[marks[0].start:marks[0].end])), p.remark(marks[0])
		case plain[0] == ';':
			line.Comment = []Span{{Text: plain}}
		default:
			line.Label = strings.TrimSuffix(plain, ":")
		}
		lines, opens = append(lines, line), false
		for ; line.Statement != nil && addressed < len(lines); addressed++ {
			lines[addressed].At = marks[0].address
		}
	}
	return lines
}

func (p *Pages) statement(text string) []Span {
	return p.linked(text, len(strings.Fields(text)[0]), operandPattern)
}

func (p *Pages) remark(m mark) []Span {
	switch {
	case m.remark == "":
		return nil
	case m.remark == p.labels.importAt(m.address):
		return []Span{{Text: "; "}, {Text: m.remark, Import: true}}
	case p.labels.header.Has(m.address): // These remarks describe the header's fields.
		return []Span{{Text: "; " + m.remark}}
	}
	return p.linked("; "+m.remark, 0, operandPattern)
}

// The patterns find the names and addresses in operands, and in lists of places. Strings, numbers and sizes match too, without
// a group, so that no word inside them is taken for a name.
var (
	operandPattern = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[$.\d]\w*|(?P<name>[A-Za-z_]\w*)`)
	listedPattern  = regexp.MustCompile(`and \d+ more|(?:\w+ at )?(?:\$|0x)(?P<address>[0-9A-F]+)|(?P<name>[A-Za-z_]\w*)(?:\+\S*\w)?`)
)

// linked divides a text into spans, with a link for each name and address from an offset on.
func (p *Pages) linked(text string, from int, pattern *regexp.Regexp) (spans []Span) {
	done := 0
	for _, match := range pattern.FindAllStringSubmatchIndex(text[from:], -1) {
		group := func(name string) string {
			if i := 2 * pattern.SubexpIndex(name); i > 0 && match[i] >= 0 {
				return text[from:][match[i]:match[i+1]]
			}
			return ""
		}
		address, isLink := p.byName[group("name")]
		if number, err := strconv.ParseUint(group("address"), 16, 32); err == nil {
			address, isLink = uint32(number), true
		}
		if isLink {
			start, end := from+match[0], from+match[1]
			spans, done = append(spans, Span{Text: text[done:start]}, Span{Text: text[start:end], To: &address}), end
		}
	}
	return slices.DeleteFunc(append(spans, Span{Text: text[done:]}), func(s Span) bool { return s.Text == "" })
}
