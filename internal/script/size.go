package script

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// This file bounds the length of strings. The guard cannot act while one is being copied, and
// a script that keeps doubling one would have many gigabytes before it is stopped.

const maxString = 256 << 20

func init() {
	// The interpreter fills a table with nils up to any key below this. By default that
	// includes the Mega Drive's ports and RAM, and seen[0xFFF712] = true would take 256 MiB.
	lua.MaxArrayIndex = 0xA00000
}

func checkLength(L *lua.LState, length float64) {
	if length > maxString {
		L.RaiseError("the result would be over %d MiB", maxString>>20)
	}
}

func stringRep(L *lua.LState) int {
	text, count := L.CheckString(1), max(L.CheckNumber(2), 0)
	checkLength(L, float64(len(text))*float64(count))
	if text == "" || !(count >= 1) { // NaN too
		return Return(L, lua.LString(""))
	}
	return Return(L, lua.LString(strings.Repeat(text, int(count))))
}

func join(L *lua.LState, pieces []string, separator string) string {
	length := float64(len(pieces)-1) * float64(len(separator))
	for _, piece := range pieces {
		length += float64(len(piece))
	}
	checkLength(L, length)
	return strings.Join(pieces, separator)
}

func tableConcat(L *lua.LState) int {
	table := L.CheckTable(1)
	var pieces []string
	for i, last := L.OptInt(3, 1), L.OptInt(4, table.Len()); i <= last; i++ {
		value := table.RawGet(lua.LNumber(i))
		if !lua.LVCanConvToString(value) {
			L.RaiseError("invalid value (%s) at index %d in table for concat", value.Type(), i)
		}
		pieces = append(pieces, value.String())
	}
	return Return(L, lua.LString(join(L, pieces, L.OptString(2, ""))))
}

// concatName is the string method that does the work of "..". No script can spell it as a name.
const concatName = "(concat)"

// asCall turns a..b..c into a call of concat.
func asCall(chain *ast.StringConcatOpExpr) ast.Expr {
	call := &ast.FuncCallExpr{Receiver: &ast.StringExpr{}, Method: concatName, AdjustRet: true}
	placeAt(chain, call, call.Receiver)
	for next := chain; next != nil; next, _ = next.Rhs.(*ast.StringConcatOpExpr) {
		call.Args, chain = append(call.Args, next.Lhs), next
	}
	switch last := chain.Rhs.(type) { // as a last argument, these would give all their values
	case *ast.FuncCallExpr:
		last.AdjustRet = true
	case *ast.Comma3Expr:
		last.AdjustRet = true
	}
	call.Args = append(call.Args, chain.Rhs)
	return call
}

// concat joins its arguments, after the receiver, as ".." does: from the right.
func concat(L *lua.LState) int {
	for top := L.GetTop(); top > 2; top = L.GetTop() {
		first := top + 1
		for first > 2 && lua.LVCanConvToString(L.Get(first-1)) {
			first--
		}
		if first >= top {
			concatByMetamethod(L)
			continue
		}
		pieces := make([]string, 0, 8)
		for i := first; i <= top; i++ {
			pieces = append(pieces, L.Get(i).String())
		}
		L.SetTop(first - 1)
		L.Push(lua.LString(join(L, pieces, "")))
	}
	return 1
}

// concatByMetamethod replaces the last two values with their result.
func concatByMetamethod(L *lua.LState) {
	left, right := L.Get(-2), L.Get(-1)
	method := L.GetMetaField(left, "__concat")
	if method == lua.LNil {
		method = L.GetMetaField(right, "__concat")
	}
	if method == lua.LNil {
		L.RaiseError("cannot perform concat operation between %v and %v", left.Type(), right.Type())
	}
	L.Insert(method, L.GetTop()-1)
	L.Call(2, 1)
}
