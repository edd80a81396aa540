package script

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// This file keeps one step of a script from asking for more memory than a system has,
// which would end the program before the guard could say why.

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

// splitChain makes a long a..b..c.. join a few values at a time, by writing its tail as ({ tail })[1].
func splitChain(chain *ast.StringConcatOpExpr) {
	const links = 6
	for range links {
		next, ok := chain.Rhs.(*ast.StringConcatOpExpr)
		if !ok {
			return
		}
		chain = next
	}
	if tail, ok := chain.Rhs.(*ast.StringConcatOpExpr); ok {
		list, first := &ast.TableExpr{Fields: []*ast.Field{{Value: tail}}}, &ast.NumberExpr{Value: "1"}
		chain.Rhs = &ast.AttrGetExpr{Object: list, Key: first}
		placeAt(tail, list, first, chain.Rhs)
	}
}
