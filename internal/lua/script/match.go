package script

import (
	"cmp"
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"romgraft/internal/base/diag"
	"romgraft/internal/lua/script/pattern"
)

// This file holds the string functions that take a pattern. gopher-lua's versions cannot be interrupted, and a match can take exponential time.

// maxMatchSteps limits one call to about a second. That is enough to scan a ROM of 4 MiB twenty times.
const maxMatchSteps = 100_000_000

// search is a pattern, and the text in which a script looks for it.
type search struct {
	*pattern.Matcher
	sandbox *Sandbox
	text    string
	steps   int
}

func (s *Sandbox) newSearch(L *lua.LState, function, source string) *search {
	compiled, err := pattern.Compile(source)
	s.Check(L, err)
	return s.searchIn(L.CheckString(1), function, compiled)
}

func (s *Sandbox) searchIn(text, function string, compiled *pattern.Pattern) *search {
	f := &search{sandbox: s, text: text}
	f.Matcher = compiled.In(f.text, func(steps int) error {
		f.steps += steps
		if f.steps > s.matchSteps {
			return limitError{diag.Errorf("string.%s has taken %d million steps on one pattern", function, s.matchSteps/1e6).
				Nextf("use fewer of * + and - in the pattern, or a shorter text")}
		}
		s.watchdog.check()
		return s.watchdog.stopped
	})
	return f
}

// next looks for a match from an offset on.
func (f *search) next(L *lua.LState, from int) bool {
	found, err := f.Find(from)
	if err != nil {
		f.sandbox.Stop(L, err)
	}
	return found
}

// after returns the offset from which to look for the match after this one.
func (f *search) after() int { return max(f.Whole.End, f.Whole.Start+1) }

func (f *search) value(span pattern.Span) lua.LValue {
	if span.IsPosition {
		return lua.LNumber(span.Start + 1)
	}
	return lua.LString(f.text[span.Start:span.End])
}

// results returns the captures, or the whole match if the pattern has none.
func (f *search) results() []pattern.Span {
	if len(f.Captures) == 0 {
		return []pattern.Span{f.Whole}
	}
	return f.Captures
}

func (f *search) push(L *lua.LState, spans []pattern.Span) int {
	for _, span := range spans {
		L.Push(f.value(span))
	}
	return len(spans)
}

// searchStart returns the third argument of find and match as an offset.
func searchStart(L *lua.LState, text string) int {
	return min(max(stringPosition(L, 3, text, 1)-1, 0), len(text))
}

func (s *Sandbox) stringFind(L *lua.LState) int {
	text, sought := L.CheckString(1), L.CheckString(2)
	from := searchStart(L, text)
	if L.ToBool(4) || !strings.ContainsAny(sought, "^$*+?.([%-") {
		at := strings.Index(text[from:], sought)
		if at < 0 {
			return Return(L, lua.LNil)
		}
		return Return(L, lua.LNumber(from+at+1)) + Return(L, lua.LNumber(from+at+len(sought)))
	}
	f := s.newSearch(L, "find", sought)
	if !f.next(L, from) {
		return Return(L, lua.LNil)
	}
	return Return(L, lua.LNumber(f.Whole.Start+1)) + Return(L, lua.LNumber(f.Whole.End)) + f.push(L, f.Captures)
}

func (s *Sandbox) stringMatch(L *lua.LState) int {
	f := s.newSearch(L, "match", L.CheckString(2))
	if !f.next(L, searchStart(L, f.text)) {
		return Return(L, lua.LNil)
	}
	return f.push(L, f.results())
}

func (s *Sandbox) stringGmatch(L *lua.LState) int {
	source := L.CheckString(2)
	if strings.HasPrefix(source, "^") { // here it is an ordinary character
		source = "%" + source
	}
	compiled, err := pattern.Compile(source)
	s.Check(L, err)
	text, from := L.CheckString(1), lua.UpvalueIndex(1) // The offset is an upvalue, so that a bookmark holds it.
	return Return(L, L.NewClosure(func(L *lua.LState) int {
		f := s.searchIn(text, "gmatch", compiled)
		if !f.next(L, L.ToInt(from)) {
			return 0
		}
		L.Replace(from, lua.LNumber(f.after()))
		return f.push(L, f.results())
	}, lua.LNumber(0)))
}

func (s *Sandbox) stringGsub(L *lua.LState) int {
	source := L.CheckString(2)
	f := s.newSearch(L, "gsub", source)
	L.CheckTypes(3, lua.LTString, lua.LTNumber, lua.LTTable, lua.LTFunction)
	most := optionalInteger(L, 4, math.MaxInt)
	if strings.HasPrefix(source, "^") {
		most = min(most, 1)
	}
	var result strings.Builder
	write := func(piece string) {
		checkLength(L, float64(result.Len()+len(piece)))
		result.WriteString(piece)
	}
	count, copied := 0, 0
	for from := 0; count < most && f.next(L, from); from = f.after() {
		write(f.text[copied:f.Whole.Start])
		f.replace(L, L.Get(3), write)
		count++
		copied = f.Whole.End
	}
	write(f.text[copied:])
	return Return(L, lua.LString(result.String())) + Return(L, lua.LNumber(count))
}

// replace writes what gsub puts in place of a match.
func (f *search) replace(L *lua.LState, with lua.LValue, write func(string)) {
	var value lua.LValue
	switch with := with.(type) {
	case *lua.LTable:
		value = L.GetTable(with, f.value(f.results()[0]))
	case *lua.LFunction:
		L.Push(with)
		L.Call(f.push(L, f.results()), 1)
		value = L.Get(-1)
		L.Pop(1)
	default:
		f.expand(L, with.String(), write)
		return
	}
	if lua.LVIsFalse(value) {
		value = f.value(f.Whole)
	}
	if !lua.LVCanConvToString(value) {
		L.RaiseError("invalid replacement value (a %s)", value.Type())
	}
	write(value.String())
}

// expand writes a replacement in which %0 is the match, and %1 to %9 are its captures.
func (f *search) expand(L *lua.LState, template string, write func(string)) {
	f.Spend(len(template))
	for template != "" {
		plain, rest, found := strings.Cut(template, "%")
		write(plain)
		if !found {
			return
		}
		rest = cmp.Or(rest, "%") // a % at the very end stands for itself
		switch number := int(rest[0]) - '0'; {
		case number < 0 || number > 9:
			write(rest[:1])
		case number == 0:
			write(f.value(f.Whole).String())
		case number > len(f.results()):
			L.RaiseError("the pattern has no capture %%%d", number)
		default:
			write(f.value(f.results()[number-1]).String())
		}
		template = rest[1:]
	}
}
