package script

import (
	"errors"
	"maps"
	"regexp"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"romgraft/internal/base/diag"
)

// positionPrefix matches the "file:line: " that gopher-lua puts before an error.
var positionPrefix = regexp.MustCompile(`(?s)^(.+?):(\d+): (.*)$`)

// explain returns why a call of function failed. err is the interpreter's error, which is nil if the
// script was stopped in its last instruction.
func (s *Sandbox) explain(err error, function *lua.LFunction) error {
	m, stopped := s.locate(err, function), s.watchdog.stopped
	if limit, ok := errors.AsType[limitError](stopped); ok {
		m.Text = limit.Text
		m.TakeSteps(limit.Message)
		return m
	}
	switch {
	case errors.Is(stopped, ErrEndless):
		m.Text = stopped.Error()
		m.Nextf("end the loop, or call emu.frameadvance() in it")
	case errors.Is(stopped, errYieldAcross):
		m.Text = stopped.Error()
	case stopped != nil:
		return stopped
	case s.raised != nil && s.raised.Text == m.Text && s.raised.Pos.File != "":
		return s.raised.Notef("reached from %v", m.Pos)
	case s.raised != nil && s.raised.Text == m.Text:
		m.Notes = s.raised.Notes
		m.TakeSteps(s.raised)
	case s.explainUndefined(m):
	case s.missing != "" && strings.Contains(m.Source, s.missing):
		s.explainMissing(m)
	}
	if len(m.Steps) == 0 {
		m.Nextf("correct the script there")
	}
	return m
}

// locate turns the interpreter's error into a message at its line, or else at the function that was called.
func (s *Sandbox) locate(err error, function *lua.LFunction) *diag.Message {
	var text string
	if e, ok := errors.AsType[*lua.ApiError](err); ok {
		text = e.Object.String()
	}
	m := diag.Errorf("%s", text).At(Place(function))
	// An error that passes through a callback or a coroutine gains a place at each. The last is where it began.
	for match := positionPrefix.FindStringSubmatch(text); match != nil && s.chunks[match[1]] != nil; match = positionPrefix.FindStringSubmatch(match[3]) {
		line, _ := strconv.Atoi(match[2])
		m = s.chunks[match[1]].at(line, diag.Errorf("%s", match[3]))
	}
	return m
}

func (s *Sandbox) explainMissing(m *diag.Message) {
	s.noteNames(func(other Names) bool { return other.sameSymbols(s.ownNames()) && other.sameParams(s.ownNames()) })
	table, name, _ := strings.Cut(s.missing, ".")
	known := maps.Keys(s.options.Symbols)
	if table == "param" {
		known = maps.Keys(s.options.Params)
	}
	m.Notef("%s is nil; a mod's labels and parameters exist only in builds that have the mod", s.missing).Suggest(name, known)
}

// Place returns where a function is defined.
func Place(function *lua.LFunction) diag.Pos {
	if function.Proto == nil {
		return diag.Pos{}
	}
	return diag.Pos{File: function.Proto.SourceName, Line: function.Proto.LineDefined}
}

// Endless reports whether the script was stopped because it looped without end.
func (s *Sandbox) Endless() bool { return errors.Is(s.watchdog.stopped, ErrEndless) }

// OverLimit reports whether the script was stopped by the limit on memory or on a pattern match.
// That ends its whole job, and is not the outcome of one trial or case.
func (s *Sandbox) OverLimit() bool {
	_, over := errors.AsType[limitError](s.watchdog.stopped)
	return over
}

// Caller returns the position in the script from which a Go function was called.
func Caller(L *lua.LState) (pos diag.Pos) {
	if match := positionPrefix.FindStringSubmatch(L.Where(1) + " "); match != nil {
		pos.File = match[1]
		pos.Line, _ = strconv.Atoi(match[2])
	}
	return pos
}
