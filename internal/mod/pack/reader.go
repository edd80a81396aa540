package pack

import (
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/format/symfile"
	"romgraft/internal/image"
)

// reader turns nodes into typed values, and collects what is wrong with them. A nil node reads as the zero value.
type reader struct {
	stepKinds   []StepKind
	problems    diag.List
	platform    image.Platform
	symbolFiles map[*node][]symfile.Symbol // those that have been read, by the value that names them
}

func (r *reader) errorf(n *node, format string, args ...any) *diag.Message {
	return r.report(n, diag.Errorf(format, args...))
}

const maxProblems = 1000

// report adds a message at a node's position. A value that several releases inherit is read once for each, so a repeated
// message is dropped.
func (r *reader) report(n *node, err error) *diag.Message {
	m := diag.From(err)[0].At(n.pos)
	if len(r.problems) < maxProblems && !slices.ContainsFunc(r.problems, func(old *diag.Message) bool { return old.Pos == m.Pos && old.Text == m.Text }) {
		r.problems = append(r.problems, m)
	}
	return m
}

// hasKind reports whether n is present and of a kind. If it has another kind, that is reported as a problem.
func (r *reader) hasKind(n *node, kind unstable.Kind, wanted string) bool {
	if n != nil && n.kind != kind {
		r.errorf(n, "%s has the wrong type", n.name).Nextf("give %s", wanted)
	}
	return n != nil && n.kind == kind
}

// table returns n if it is a table. If known keys are given, it may have no others.
func (r *reader) table(n *node, known ...string) *node {
	if !r.hasKind(n, unstable.Table, "a table") {
		return nil
	}
	for key, value := range n.entries() {
		if len(known) > 0 && !slices.Contains(known, key) {
			r.errorf(value, "%s is not a setting", value.name).Suggest(key, slices.Values(known))
		}
	}
	return n
}

func (r *reader) text(n *node) string {
	if r.hasKind(n, unstable.String, "text in quotes") {
		return n.text
	}
	return ""
}

func (r *reader) boolean(n *node) bool {
	return r.hasKind(n, unstable.Bool, "true or false") && n.text == "true"
}

// number reads a TOML integer, or a number in quotes, such as "$1A2C".
func (r *reader) number(n *node) int64 {
	var value int64
	var err error
	if n != nil && n.kind == unstable.String {
		value, err = notation.Int(n.text)
	} else if r.hasKind(n, unstable.Integer, "a whole number") {
		value, err = strconv.ParseInt(n.text, 0, 64)
	}
	if err != nil {
		r.report(n, err)
	}
	return value
}

// uint32From reads a number that is at least least and that fits 32 bits.
func (r *reader) uint32From(n *node, least int64) uint32 {
	before := len(r.problems)
	value := r.number(n)
	if n != nil && len(r.problems) == before && (value < least || value > math.MaxUint32) {
		r.errorf(n, "%s is %d", n.name, value).Nextf("give a number from %d to $FFFFFFFF", least)
	}
	return uint32(value)
}

// each reads a list. A lone value counts as a list of one.
func each[T comparable](n *node, read func(*node) T) (list []T) {
	var none T
	if n == nil {
		return nil
	}
	items := n.items
	if n.kind != unstable.Array {
		items = []*node{n}
	}
	for _, item := range items {
		if value := read(item); value != none {
			list = append(list, value)
		}
	}
	return list
}

func (r *reader) addressRange(n *node) notation.Range {
	if !r.hasKind(n, unstable.String, `a range in quotes, such as "$7F000-$7FFFF"`) {
		return notation.Range{}
	}
	span, err := notation.ParseRange(n.text)
	if err != nil {
		r.report(n, err)
	}
	return span
}

func (r *reader) pattern(n *node) *notation.Pattern {
	if !r.hasKind(n, unstable.String, `hex in quotes, such as "4E71"`) {
		return nil
	}
	pattern, err := notation.ParsePattern(n.text)
	if err != nil {
		r.report(n, err)
		return nil
	}
	return &pattern
}

func (r *reader) digest(n *node, digits int) string {
	if n != nil && n.kind == unstable.Integer && digits == 8 {
		return fmt.Sprintf("%08x", r.uint32From(n, 0))
	}
	text := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(r.text(n))), "0x")
	if _, err := hex.DecodeString(text); n != nil && n.kind == unstable.String && (err != nil || len(text) != digits) {
		r.errorf(n, "%s is not %d hex digits", n.name, digits).Commandf("copy it from `romgraft info`").Pagef("copy it from the facts under “Game”")
	}
	return text
}

func (r *reader) digests(table *node) image.Digests {
	return image.Digests{
		CRC32: r.digest(table.get("crc32"), 8), MD5: r.digest(table.get("md5"), 32),
		SHA1: r.digest(table.get("sha1"), 40), PCSX2: strings.ToUpper(r.digest(table.get("pcsx2_crc"), 8)),
	}
}

// names reads a list of names, each of which has to be a key of one of the tables.
func (r *reader) names(n *node, what string, tables ...*node) []string {
	return each(n, func(item *node) string {
		name := r.text(item)
		if item.kind == unstable.String && !slices.ContainsFunc(tables, func(table *node) bool { return table.get(name) != nil }) {
			var known []string
			for _, table := range tables {
				for key := range table.entries() {
					known = append(known, key)
				}
			}
			r.errorf(item, "there is no %s %s", what, name).Suggest(name, slices.Values(known))
			return ""
		}
		return name
	})
}
