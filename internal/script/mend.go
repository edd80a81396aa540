package script

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// This file mends the places where gopher-lua gives other results than Lua 5.1.

// mendAssignments sends the values of each multiple assignment through new locals.
// The compiler stores into locals one at a time, so that `a, b = b, a` loses a.
func mendAssignments(node reflect.Value) {
	switch node.Kind() {
	case reflect.Slice:
		for i := range node.Len() {
			mendAssignments(node.Index(i))
		}
	case reflect.Struct:
		for i := range node.NumField() {
			if node.Type().Field(i).IsExported() {
				mendAssignments(node.Field(i))
			}
		}
	case reflect.Pointer, reflect.Interface:
		if node.IsNil() {
			return
		}
		mendAssignments(node.Elem())
		if assignment, ok := reflect.TypeAssert[*ast.AssignStmt](node); ok && node.Kind() == reflect.Interface && len(assignment.Lhs) > 1 {
			node.Set(reflect.ValueOf(throughLocals(assignment)))
		}
	}
}

func throughLocals(assignment *ast.AssignStmt) ast.Stmt {
	locals := &ast.LocalAssignStmt{Exprs: assignment.Rhs}
	block := &ast.DoBlockStmt{Stmts: []ast.Stmt{locals, assignment}}
	assignment.Rhs = nil
	places := []ast.PositionHolder{locals, block}
	for i := range assignment.Lhs {
		value := &ast.IdentExpr{Value: fmt.Sprintf("(value %d)", i+1)} // no script can spell that
		locals.Names, assignment.Rhs, places = append(locals.Names, value.Value), append(assignment.Rhs, value), append(places, value)
	}
	for _, place := range places {
		place.SetLine(assignment.Line())
		place.SetLastLine(assignment.LastLine())
	}
	return block
}

func (s *Sandbox) mendLibraries() {
	s.Function("error", func(L *lua.LState) int { // the library's own blames the same line for levels 1 and 2
		level := L.OptInt(2, 1)
		L.Error(L.Get(1), level+min(level, 1))
		return 0
	})
	s.Function("pcall", func(L *lua.LState) int { return s.protect(L, 2, nil) })
	s.Function("xpcall", func(L *lua.LState) int { return s.protect(L, 3, L.CheckFunction(2)) })
	original, _ := s.L.GetGlobal("tonumber").(*lua.LFunction)
	s.Function("tonumber", func(L *lua.LState) int { // the library's own wants a point before an exponent
		if text, ok := L.Get(1).(lua.LString); ok && L.GetTop() == 1 && exponent.MatchString(string(text)) {
			n, _ := strconv.ParseFloat(strings.TrimSpace(string(text)), 64) // too large is infinite, as in Lua
			return Return(L, lua.LNumber(n))
		}
		return original.GFunction(L)
	})
	s.Module("string", map[string]lua.LGFunction{"format": stringFormat})
	s.Module("math", nil).RawSetString("huge", lua.LNumber(math.Inf(1)))
}

// protect is pcall, with the function's arguments from position first on. It runs on a
// thread of its own: an error cuts all closures of its thread off from their locals, even the callers'.
func (s *Sandbox) protect(L *lua.LState, first int, handler *lua.LFunction) int {
	const deepest = 200
	if L.CheckAny(1); s.protected == deepest {
		L.RaiseError("stack overflow")
	}
	thread, cancel := L.NewThread()
	if thread.SetContext(s.dog); cancel != nil {
		defer cancel()
	}
	thread.Push(L.Get(1))
	for i := first; i <= L.GetTop(); i++ {
		thread.Push(L.Get(i))
	}
	s.protected++
	err := thread.PCall(thread.GetTop()-1, lua.MultRet, nil)
	s.protected--
	L.Push(lua.LBool(err == nil))
	if e, ok := errors.AsType[*lua.ApiError](err); ok && handler != nil {
		L.Push(handler)
		L.Push(e.Object)
		L.Call(1, 1)
		return 2
	} else if ok {
		return 1 + Return(L, e.Object)
	}
	for i := range thread.GetTop() {
		L.Push(thread.Get(i + 1))
	}
	return 1 + thread.GetTop()
}

var (
	exponent   = regexp.MustCompile(`^\s*[-+]?\d+[eE][-+]?\d+\s*$`)
	conversion = regexp.MustCompile(`(?s)%[-+ #0]*\d{0,2}(\.\d{0,2})?.?`)
)

// stringFormat is string.format. The library's own passes its text to Go's fmt, whose mistakes are silent.
func stringFormat(L *lua.LState) int {
	arg := 1
	return Return(L, lua.LString(conversion.ReplaceAllStringFunc(L.CheckString(1), func(spec string) string {
		flags, verb := spec[:len(spec)-1], spec[len(spec)-1]
		if spec == "%%" {
			return "%"
		}
		switch arg++; verb {
		case 'd', 'i', 'u':
			return fmt.Sprintf(flags+"d", int64(L.CheckNumber(arg)))
		case 'x', 'X', 'o': // a negative number is shown as the 32 bits that the consoles would have
			n := int64(L.CheckNumber(arg))
			if n < 0 {
				n &= math.MaxUint32
			}
			return fmt.Sprintf(spec, n)
		case 'c':
			return string([]byte{byte(L.CheckInt(arg))})
		case 'e', 'E', 'f', 'g', 'G':
			if !strings.Contains(flags, ".") {
				spec = flags + ".6" + string(verb)
			}
			return fmt.Sprintf(spec, float64(L.CheckNumber(arg)))
		case 's', 'q':
			return fmt.Sprintf(spec, L.ToStringMeta(L.CheckAny(arg)).String())
		}
		L.RaiseError("invalid option '%s' to 'format'", spec)
		return ""
	})))
}
