package script

import (
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// This file has the global tables sym and param, which are all that a script knows of its build apart from the console.

// Names is the contents of sym and param.
type Names struct {
	Symbols map[string]uint32
	Params  map[string]Scalar
}

func (n Names) sameSymbols(other Names) bool { return maps.Equal(n.Symbols, other.Symbols) }
func (n Names) sameParams(other Names) bool  { return maps.Equal(n.Params, other.Params) }

func (s *Sandbox) ownNames() Names { return Names{s.options.Symbols, s.options.Params} }

// SetNames replaces the names of a sandbox that has OnNames. What the script has learnt so far has to hold for the new ones.
func (s *Sandbox) SetNames(names Names) {
	s.options.Symbols, s.options.Params = names.Symbols, names.Params
}

func (s *Sandbox) noteNames(same func(other Names) bool) {
	if s.options.OnNames != nil {
		s.options.OnNames(same)
	}
}

// nameTable describes sym or param.
type nameTable struct {
	global string
	keys   func(Names) []string                  // in order
	value  func(n Names, name string) lua.LValue // nil for a name that it lacks
	same   func(a, b Names) bool
}

func (s *Sandbox) defineSymAndParam() {
	s.defineNames(nameTable{
		global: "sym", same: Names.sameSymbols,
		keys: func(n Names) []string { return slices.Sorted(maps.Keys(n.Symbols)) },
		value: func(n Names, name string) lua.LValue {
			if address, ok := n.Symbols[name]; ok {
				return lua.LNumber(address)
			}
			return lua.LNil
		},
	})
	s.defineNames(nameTable{
		global: "param", same: Names.sameParams,
		keys:  func(n Names) []string { return slices.Sorted(maps.Keys(n.Params)) },
		value: func(n Names, name string) lua.LValue { return n.Params[name].Lua() },
	})
	if s.options.OnNames == nil {
		return
	}
	// These functions, like Pairs and next, see past a metatable.
	for _, name := range []string{"rawget", "rawset", "getmetatable", "setmetatable"} {
		function := s.builtin("_G", name)
		s.Function(name, func(L *lua.LState) int {
			fillNames(L.ToTable(1))
			fillNames(L.ToTable(2))
			return function(L)
		})
	}
}

// defineNames creates one of the two tables. A missing name gives nil, so that a script can test for a mod's label.
// The name is remembered, to explain the error that may follow.
func (s *Sandbox) defineNames(n nameTable) {
	missing := s.named(MissingName, func(L *lua.LState) int {
		if n.global == "sym" && s.options.Lookup != nil {
			if address, ok := s.options.Lookup(L.Get(2).String()); ok {
				return Return(L, lua.LNumber(address))
			}
		}
		s.missing = n.global + "." + L.Get(2).String()
		return 0
	})
	table := s.L.NewTable()
	fill := func() {
		for _, name := range n.keys(s.ownNames()) {
			table.RawSetString(name, n.value(s.ownNames(), name))
		}
		table.Metatable = s.indexing(missing)
	}
	if s.options.OnNames == nil {
		fill()
	} else {
		s.watchNames(n, table, fill, missing.GFunction)
	}
	s.L.SetGlobal(n.global, table)
}

// indexing returns a metatable with an __index.
func (s *Sandbox) indexing(index lua.LValue) *lua.LTable {
	meta := s.L.CreateTable(0, 1)
	meta.RawSetString("__index", index)
	return meta
}

// fillKey is where the metatable of a table that is still empty keeps the function that fills it.
const fillKey = "(fill)"

// watchNames leaves a table empty, so that the first reading of each name goes through its metatable and can be reported.
// If the script does anything else with the table, it is filled, and the script counts as having seen all of it.
func (s *Sandbox) watchNames(n nameTable, table *lua.LTable, fill func(), missing lua.LGFunction) {
	known := s.L.NewTable()
	known.Metatable = s.indexing(s.L.NewFunction(func(L *lua.LState) int {
		name, isText := L.Get(2).(lua.LString)
		if !isText {
			return missing(L)
		}
		value := n.value(s.ownNames(), string(name))
		s.noteNames(func(other Names) bool { return n.value(other, string(name)) == value })
		if value == lua.LNil {
			return missing(L)
		}
		known.RawSetString(string(name), value)
		return Return(L, value)
	}))
	filler := s.L.NewUserData()
	filler.Value = func() {
		s.noteNames(func(other Names) bool { return n.same(other, s.ownNames()) })
		fill()
	}
	meta := s.indexing(known)
	meta.RawSetString(fillKey, filler)
	meta.RawSetString("__newindex", s.L.NewFunction(func(L *lua.LState) int {
		fillNames(table)
		L.RawSet(table, L.Get(2), L.Get(3))
		return 0
	}))
	table.Metatable = meta
}

// fillNames gives a table its contents, if it is a sym or a param that watchNames left empty. The table may be nil.
func fillNames(table *lua.LTable) {
	if table == nil {
		return
	}
	if meta, ok := table.Metatable.(*lua.LTable); ok {
		if filler, ok := meta.RawGetString(fillKey).(*lua.LUserData); ok {
			if fill, ok := filler.Value.(func()); ok {
				fill()
			}
		}
	}
}
