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

	"romgraft/internal/diag"
)

// This file mends the places where gopher-lua gives other results than Lua 5.1.

// maxNesting is how deep statements and expressions may lie in each other. Each elseif, and each operator of a sum, is a level.
const maxNesting = 5000

// mendTree rewrites a syntax tree, and returns the first node that lies too deep, or nil.
func mendTree(node reflect.Value, depth int) (tooDeep ast.PositionHolder) {
	switch node.Kind() {
	case reflect.Slice:
		for i := 0; i < node.Len() && tooDeep == nil; i++ {
			tooDeep = mendTree(node.Index(i), depth)
		}
	case reflect.Struct:
		for i := 0; i < node.NumField() && tooDeep == nil; i++ {
			if node.Field(i).CanInterface() {
				tooDeep = mendTree(node.Field(i), depth)
			}
		}
	case reflect.Pointer:
		tooDeep = mendTree(node.Elem(), depth)
	case reflect.Interface:
		place, _ := reflect.TypeAssert[ast.PositionHolder](node)
		if depth > maxNesting {
			return place
		}
		if chain, ok := place.(*ast.StringConcatOpExpr); ok {
			node.Set(reflect.ValueOf(asCall(chain)))
		}
		tooDeep = mendTree(node.Elem(), depth+1)
		if assignment, ok := place.(*ast.AssignStmt); ok && len(assignment.Lhs) > 1 {
			node.Set(reflect.ValueOf(throughLocals(assignment)))
		}
	}
	return tooDeep
}

// throughLocals sends the values of a multiple assignment through new locals.
// The compiler stores into locals one at a time, so that `a, b = b, a` loses a.
func throughLocals(assignment *ast.AssignStmt) ast.Stmt {
	locals := &ast.LocalAssignStmt{Exprs: assignment.Rhs}
	block := &ast.DoBlockStmt{Stmts: []ast.Stmt{locals, assignment}}
	assignment.Rhs = nil
	places := []ast.PositionHolder{locals, block}
	for i := range assignment.Lhs {
		value := &ast.IdentExpr{Value: fmt.Sprintf("(value %d)", i+1)} // no script can spell that
		locals.Names, assignment.Rhs, places = append(locals.Names, value.Value), append(assignment.Rhs, value), append(places, value)
	}
	placeAt(assignment, places...)
	return block
}

// placeAt gives new nodes the lines of an old one.
func placeAt(old ast.PositionHolder, nodes ...ast.PositionHolder) {
	for _, node := range nodes {
		node.SetLine(old.Line())
		node.SetLastLine(old.LastLine())
	}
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
	s.Function("loadstring", func(L *lua.LState) int { return loadText(L, L.CheckString(1)) })
	s.Function("load", func(L *lua.LState) int {
		var pieces []string
		for {
			L.Push(L.CheckFunction(1))
			L.Call(0, 1)
			piece := lua.LVAsString(L.Get(-1))
			if L.Pop(1); piece == "" {
				return loadText(L, join(L, pieces, ""))
			}
			pieces = append(pieces, piece)
		}
	})
	s.Module("string", map[string]lua.LGFunction{"format": stringFormat})
	s.Module("math", nil).RawSetString("huge", lua.LNumber(math.Inf(1)))
}

// loadText ends load and loadstring, whose code needs the same mending as any other.
func loadText(L *lua.LState, text string) int {
	chunk, err := Compile(L.OptString(2, "<string>"), []byte(text))
	if err != nil {
		m := diag.From(err)[0]
		return Return(L, lua.LNil) + Return(L, lua.LString(fmt.Sprintf("%v: %s", m.Pos, m.Text)))
	}
	return Return(L, L.NewFunctionFromProto(chunk.proto))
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
