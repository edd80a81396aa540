package userfile

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"romgraft/internal/diag"
)

// Kind is a type of JSON, named as messages name it.
type Kind string

// The kinds.
const (
	Object Kind = "an object in { }"
	List   Kind = "a list in [ ]"
	String Kind = "text in quotes"
	Number Kind = "a number"
	Bool   Kind = "true or false"
	Null   Kind = "null"
)

// Document is a JSON file that is being read. It gathers what is wrong with it.
type Document struct {
	Root     *Value
	Problems diag.List

	path, text string
	lineStarts []int
	spare      []Value  // made many at a time
	open       []*Value // the children so far of the lists and objects that are being read
}

// Value is a value in a Document. The methods of a nil Value, which stands for a missing one, return zero.
type Value struct {
	Kind Kind
	Key  string // in its object
	Text string // of a string, a number or a bool

	document      *Document
	offset, keyAt int
	children      []*Value
}

// ParseJSON reads strict JSON in any encoding that Text knows.
func ParseJSON(path string, data []byte) (*Document, error) {
	d := &Document{path: path, text: Text(data)}
	if !json.Valid([]byte(d.text)) {
		// The space tells a file that ends early from one whose last character is wrong.
		fault, _ := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(d.text+" "), new(json.RawMessage)))
		return nil, d.explain(fault)
	}
	d.Root, _ = d.read(0)
	return d, nil
}

// skip returns the offset of the next value or closing bracket.
func (d *Document) skip(at int) int {
	for c := d.text[at]; c <= ' ' || c == ',' || c == ':'; c = d.text[at] {
		at++
	}
	return at
}

// read builds the next value of text that is known to be valid, and returns where it ends. The
// standard decoder could give the same tokens, but would take a third of the time of a whole build.
func (d *Document) read(at int) (v *Value, end int) {
	const batch = 128
	if len(d.spare) == 0 {
		d.spare = make([]Value, batch)
	}
	at = d.skip(at)
	v, d.spare, end = &d.spare[0], d.spare[1:], at+1
	v.document, v.offset = d, at
	switch d.text[at] {
	case '{':
		v.Kind = Object
		return v, d.readChildren(v)
	case '[':
		v.Kind = List
		return v, d.readChildren(v)
	case '"':
		v.Kind = String
		v.Text, end = d.readString(at)
		return v, end
	}
	for end < len(d.text) && strings.IndexByte(" \t\r\n,]}", d.text[end]) < 0 {
		end++
	}
	switch word := d.text[at:end]; word {
	case "null":
		v.Kind = Null
	case "true", "false":
		v.Kind, v.Text = Bool, word
	default:
		v.Kind, v.Text = Number, word
	}
	return v, end
}

func (d *Document) readChildren(v *Value) (end int) {
	first := len(d.open)
	for end = d.skip(v.offset + 1); d.text[end] != '}' && d.text[end] != ']'; end = d.skip(end) {
		key, keyAt := "", 0
		if v.Kind == Object {
			keyAt = end
			key, end = d.readString(end)
		}
		var child *Value
		child, end = d.read(end)
		child.Key, child.keyAt, d.open = key, keyAt, append(d.open, child)
	}
	v.children, d.open = append(v.children, d.open[first:]...), d.open[:first]
	return end + 1
}

func (d *Document) readString(at int) (text string, end int) {
	plain := true
	for end = at + 1; d.text[end] != '"'; end++ {
		if plain = plain && d.text[end] != '\\' && d.text[end] < utf8.RuneSelf; d.text[end] == '\\' {
			end++
		}
	}
	if plain {
		return d.text[at+1 : end], end + 1
	}
	var decoded string
	_ = json.Unmarshal([]byte(d.text[at:end+1]), &decoded) // it is valid
	return decoded, end + 1
}

// explain names the slips that people make, since the decoder only says which character it did not expect.
func (d *Document) explain(fault *json.SyntaxError) *diag.Message {
	at := min(max(int(fault.Offset)-1, 0), len(d.text))
	before, rest := strings.TrimRight(d.text[:at], " \t\n"), d.text[at:]
	found, _ := utf8.DecodeRuneInString(rest)
	afterValue := strings.Contains(fault.Error(), "after object key:value") || strings.Contains(fault.Error(), "after array element")
	switch {
	case strings.TrimSpace(d.text) == "":
		return d.message(0, "the file is empty").Nextf("restore it, or delete it")
	case rest == "":
		return d.message(len(before), "the file ends too early").Nextf("close each \", [ and { that is open")
	case (found == '}' || found == ']') && strings.HasSuffix(before, ","):
		return d.message(len(before)-1, "a trailing comma, with nothing between it and the %c", found).Nextf("remove the comma")
	case found == '/' || found == '#':
		return d.message(at, "JSON has no comments").Nextf(`remove it, or put it in a "note" field`)
	case strings.ContainsRune("'‘’“”„", found):
		return d.message(at, "expected a straight double quote, found %c", found).Nextf(`write "`)
	case afterValue && strings.ContainsRune(`"{[`, found):
		return d.message(len(before), "a comma is missing").Nextf("put one here")
	case found == '\n' && strings.Contains(fault.Error(), "in string"):
		return d.message(at, "the line ends inside quotes").Nextf(`add the missing "`)
	case found >= '0' && found <= '9' && strings.HasSuffix(d.text[:at], "0"):
		return d.message(at-1, "a number cannot start with 0").Nextf("remove the 0")
	}
	return d.message(at, "this is not JSON: %q cannot stand here", found).Nextf("check the quotes, commas and brackets up to this place")
}

func (d *Document) pos(offset int) diag.Pos {
	if d.lineStarts == nil {
		d.lineStarts = append(make([]int, 0, strings.Count(d.text, "\n")+1), 0)
		for line := range strings.Lines(d.text[:strings.LastIndexByte(d.text, '\n')+1]) {
			d.lineStarts = append(d.lineStarts, d.lineStarts[len(d.lineStarts)-1]+len(line))
		}
	}
	line, _ := slices.BinarySearch(d.lineStarts, offset+1)
	return diag.Pos{File: d.path, Line: line, Col: utf8.RuneCountInString(d.text[d.lineStarts[line-1]:offset]) + 1}
}

func (d *Document) message(offset int, format string, args ...any) *diag.Message {
	const widest = 200 // a file on one line is not worth showing
	m := diag.Errorf(format, args...).At(d.pos(offset))
	if line, _, _ := strings.Cut(d.text[strings.LastIndexByte(d.text[:offset], '\n')+1:], "\n"); len(line) <= widest {
		m.Source = line
	}
	return m
}

func (d *Document) report(offset int, format string, args ...any) *diag.Message {
	m := d.message(offset, format, args...)
	d.Problems = append(d.Problems, m)
	return m
}
