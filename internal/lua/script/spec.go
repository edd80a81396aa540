package script

import (
	"math"
	"regexp"
	"slices"
	"strconv"

	lua "github.com/yuin/gopher-lua"

	"romgraft/internal/base/diag"
)

// Spec reads the table that an experiment or a proof returns, and collects what is wrong with it.
type Spec struct {
	Problems diag.List
	table    *lua.LTable
	chunk    *Chunk
}

// ReadSpec runs a chunk that has to return a table with no other keys than known.
func (s *Sandbox) ReadSpec(chunk *Chunk, known ...string) (*Spec, error) {
	value, err := s.Run(chunk)
	if err != nil {
		return nil, err
	}
	table, ok := value.(*lua.LTable)
	if !ok {
		return nil, diag.Errorf("the script returns no table").At(diag.Pos{File: chunk.Path}).Nextf("end it with return { ... }")
	}
	spec := &Spec{table: table, chunk: chunk}
	for key := range Pairs(table) {
		if !slices.Contains(known, key.String()) {
			spec.Errorf(key.String(), "%s means nothing here", key).Suggest(key.String(), slices.Values(known))
		}
	}
	return spec, nil
}

// Place returns the first line that sets key.
func (s *Spec) Place(key string) diag.Pos {
	sets := regexp.MustCompile(`\b` + regexp.QuoteMeta(key) + `\s*=`)
	return diag.Pos{File: s.chunk.Path, Line: slices.IndexFunc(s.chunk.lines, sets.MatchString) + 1}
}

// Errorf adds a problem, at the first line that sets key.
func (s *Spec) Errorf(key, format string, args ...any) *diag.Message {
	m := s.chunk.at(s.Place(key).Line, diag.Errorf(format, args...))
	s.Problems = append(s.Problems, m)
	return m
}

// Get returns the value of a key if it has the type T. A value of another type, except nil, is recorded as a problem, with
// example as the right way to write it.
func Get[T lua.LValue](s *Spec, key, example string) (value T, ok bool) {
	found := s.table.RawGetString(key)
	value, ok = found.(T)
	if !ok && found != lua.LNil {
		s.Errorf(key, "%s cannot be a %s", key, found.Type()).Nextf("write %s = %s", key, example)
	}
	return value, ok
}

// Strings returns a key's list of strings.
func (s *Spec) Strings(key string) (list []string) {
	if table, ok := Get[*lua.LTable](s, key, `{ "one", "two" }`); ok {
		for _, item := range Pairs(table) {
			list = append(list, item.String())
		}
	}
	return list
}

// List is a name with the values that it takes in turn.
type List struct {
	Name   string
	Values []Scalar
}

// Lists returns a key's table of lists, in the order in which they were written.
func (s *Spec) Lists(key string) (lists []List) {
	table, ok := Get[*lua.LTable](s, key, "{ name = { 1, 2 } }")
	if !ok {
		return nil
	}
	for name, value := range Pairs(table) {
		list := List{Name: name.String()}
		items, valid := value.(*lua.LTable)
		if valid {
			list.Values, valid = scalars(items)
		}
		if !valid || len(list.Values) == 0 || name.Type() != lua.LTString {
			s.Errorf(list.Name, "in %s, %s is not a list of numbers, strings or booleans", key, name).Nextf("write it as name = { 4, 20 }")
		}
		lists = append(lists, list)
	}
	return lists
}

// scalars reads a list. It refuses a table with gaps or other keys, because some of its values would be ignored.
func scalars(table *lua.LTable) (values []Scalar, ok bool) {
	values = make([]Scalar, Length(table))
	for i := range values {
		values[i], ok = ScalarOf(Item(table, i+1))
		if !ok {
			return nil, false
		}
	}
	entries := 0
	for range Pairs(table) {
		entries++
	}
	return values, entries == len(values)
}

// Count returns a key's whole number above zero, or fallback.
func (s *Spec) Count(key string, fallback int) int {
	n, ok := Get[lua.LNumber](s, key, strconv.Itoa(fallback))
	if ok && (n < 1 || n > math.MaxInt32 || float64(n) != math.Trunc(float64(n))) {
		s.Errorf(key, "%s is %v", key, n).Nextf("give a whole number from 1 up")
	} else if ok {
		return int(n)
	}
	return fallback
}
