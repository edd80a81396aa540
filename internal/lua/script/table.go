package script

import (
	"iter"
	"math"
	"sort"

	lua "github.com/yuin/gopher-lua"
)

// The interpreter keeps a table's whole-number keys from 1 up to lua.MaxArrayIndex in an array, and all
// others in a map. Its own functions for lists see only the array. Those here see both.

func init() {
	// The interpreter fills the array with nils up to any key that is set. By default that
	// includes the Mega Drive's ports and RAM, and seen[0xFFF712] = true would take 256 MiB.
	lua.MaxArrayIndex = 0xA00000
}

// Item returns table[i]. Use it in place of RawGetInt, which misses the end of a long list.
func Item(table *lua.LTable, i int) lua.LValue {
	if i >= 1 && i < lua.MaxArrayIndex {
		return table.RawGetInt(i)
	}
	return table.RawGet(lua.LNumber(i))
}

// Length returns #table. Use it in place of Len, which does not see the items of a long list that are in the map. It finds
// those by binary search.
func Length(table *lua.LTable) int {
	present := table.Len()
	if present < lua.MaxArrayIndex-1 {
		return present
	}
	absent := present + 1
	for Item(table, absent) != lua.LNil && absent <= maxInteger/2 {
		present, absent = absent, 2*absent
	}
	for absent-present > 1 {
		middle := (present + absent) / 2
		if Item(table, middle) == lua.LNil {
			absent = middle
		} else {
			present = middle
		}
	}
	return present
}

// Pairs yields a table's entries: its list, and then the others in the order in which they were written.
func Pairs(table *lua.LTable) iter.Seq2[lua.LValue, lua.LValue] {
	return func(yield func(lua.LValue, lua.LValue) bool) {
		fillNames(table)
		for key, value := table.Next(lua.LNil); key != lua.LNil && yield(key, value); {
			key, value = table.Next(key)
		}
	}
}

func (s *Sandbox) openTables() {
	s.Module("table", map[string]lua.LGFunction{
		"concat": tableConcat, "insert": tableInsert, "remove": tableRemove, "sort": s.tableSort, "maxn": tableMaxn,
		"getn": func(L *lua.LState) int { return Return(L, lua.LNumber(Length(L.CheckTable(1)))) },
	})
	s.Function("unpack", unpack)
	nextEntry, nextItem := s.L.NewFunction(nextEntry), s.named(NextItem, nextItem)
	s.L.SetGlobal("next", nextEntry)
	s.Function("pairs", func(L *lua.LState) int {
		return Return(L, nextEntry) + Return(L, L.CheckTable(1)) + Return(L, lua.LNil)
	})
	s.Function("ipairs", func(L *lua.LState) int {
		return Return(L, nextItem) + Return(L, L.CheckTable(1)) + Return(L, lua.LNumber(0))
	})
}

// length does the work of #. Its operand comes after the receiver; see helperCall.
func length(L *lua.LState) int {
	operand := L.Get(2)
	if text, ok := operand.(lua.LString); ok {
		return Return(L, lua.LNumber(len(text)))
	}
	if method := L.GetMetaField(operand, "__len"); method != lua.LNil {
		L.Insert(method, 2)
		L.Call(1, 1)
		return 1
	}
	table, ok := operand.(*lua.LTable)
	if !ok {
		L.RaiseError("attempt to get the length of a %s value", operand.Type())
	}
	return Return(L, lua.LNumber(Length(table)))
}

func nextEntry(L *lua.LState) int {
	table, key := L.CheckTable(1), L.Get(2)
	fillNames(table)
	// After table.remove in a loop, the key may lie past the array's end, and Next would skip the map's first entry.
	n, ok := key.(lua.LNumber)
	if ok && n >= 1 && n < lua.LNumber(lua.MaxArrayIndex) && n == lua.LNumber(int(n)) && table.RawGetInt(int(n)) == lua.LNil {
		key = lua.LNil
		if last := table.Len(); last > 0 {
			key = min(n, lua.LNumber(last))
		}
	}
	key, value := table.Next(key)
	if key == lua.LNil {
		return Return(L, key)
	}
	return Return(L, key) + Return(L, value)
}

func nextItem(L *lua.LState) int {
	i := integer(L, 2) + 1
	value := Item(L.CheckTable(1), i)
	if value == lua.LNil {
		return 0
	}
	return Return(L, lua.LNumber(i)) + Return(L, value)
}

func unpack(L *lua.LState) int {
	table := L.CheckTable(1)
	first, last := optionalInteger(L, 2, 1), optionalInteger(L, 3, Length(table))
	if last-first >= maxValues {
		L.RaiseError("too many results to unpack")
	}
	for i := first; i <= last; i++ {
		L.Push(Item(table, i))
	}
	return max(last-first+1, 0)
}

func tableConcat(L *lua.LState) int {
	table := L.CheckTable(1)
	var pieces []string
	for i, last := optionalInteger(L, 3, 1), optionalInteger(L, 4, Length(table)); i <= last; i++ {
		value := Item(table, i)
		if !lua.LVCanConvToString(value) {
			L.RaiseError("invalid value (%s) at index %d in table for concat", value.Type(), i)
		}
		pieces = append(pieces, value.String())
	}
	return Return(L, lua.LString(join(L, pieces, optionalString(L, 2))))
}

func tableInsert(L *lua.LState) int {
	table := L.CheckTable(1)
	end := Length(table) + 1
	at := end
	switch L.GetTop() {
	case 2:
	case 3:
		at = integer(L, 2)
	default:
		L.RaiseError("wrong number of arguments to 'insert'")
	}
	if at < 0 {
		L.ArgError(2, "position out of bounds")
	}
	if at >= 1 && at < end && end < lua.MaxArrayIndex-1 {
		table.Remove(end) // Drop a trailing nil, which Insert could push past the array's limit.
		table.Insert(at, L.Get(-1))
		return 0
	}
	for i := end; i > at; i-- {
		table.RawSetInt(i, Item(table, i-1))
	}
	table.RawSetInt(at, L.Get(-1))
	return 0
}

func tableRemove(L *lua.LState) int {
	table := L.CheckTable(1)
	last := Length(table)
	at := optionalInteger(L, 2, last)
	if at < 1 || at > last {
		return 0
	}
	if last < lua.MaxArrayIndex {
		return Return(L, table.Remove(at))
	}
	L.Push(Item(table, at))
	for i := at; i < last; i++ {
		table.RawSetInt(i, Item(table, i+1))
	}
	table.RawSetInt(last, lua.LNil)
	return 1
}

func (s *Sandbox) tableSort(L *lua.LState) int {
	table, less := L.CheckTable(1), L.OptFunction(2, nil)
	items := make([]lua.LValue, Length(table))
	for i := range items {
		items[i] = Item(table, i+1)
	}
	before := func(a, b lua.LValue) bool {
		if s.watchdog.Done() != nil {
			s.Stop(L, s.watchdog.stopped)
		}
		if less == nil {
			return L.LessThan(a, b)
		}
		L.Push(less)
		L.Push(a)
		L.Push(b)
		L.Call(2, 1)
		defer L.Pop(1)
		return L.ToBool(-1)
	}
	sort.Slice(items, func(i, j int) bool { return before(items[i], items[j]) })
	for i, item := range items {
		table.RawSetInt(i+1, item)
	}
	return 0
}

func tableMaxn(L *lua.LState) int {
	var largest float64
	L.CheckTable(1).ForEach(func(key, _ lua.LValue) {
		if n, ok := key.(lua.LNumber); ok {
			largest = math.Max(largest, float64(n))
		}
	})
	return Return(L, lua.LNumber(largest))
}

// mergeParts builds the table of a constructor that was split; see splitConstructor. After the receiver comes
// a list that has, for each part, the number to add to its numeric keys and then its table.
func mergeParts(L *lua.LState) int {
	parts, table := L.CheckTable(2), L.NewTable()
	for i := 1; i < parts.Len(); i += 2 {
		offset, _ := parts.RawGetInt(i).(lua.LNumber)
		part, _ := parts.RawGetInt(i + 1).(*lua.LTable)
		for key, value := range Pairs(part) {
			if n, ok := key.(lua.LNumber); ok {
				key = n + offset
			}
			table.RawSet(key, value)
		}
	}
	return Return(L, table)
}
