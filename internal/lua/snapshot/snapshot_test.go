package snapshot

import (
	"reflect"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

func newState() *lua.LState {
	return lua.NewState(lua.Options{MinimizeStackMemory: true, RegistrySize: 256, RegistryMaxSize: 1 << 20})
}

func TestMirrors(t *testing.T) {
	state := reflect.ValueOf(newState()).Elem()
	stack := state.FieldByName("stack").Elem().Type().Elem()
	for mirror, original := range map[reflect.Type]reflect.Type{
		reflect.TypeFor[table]():     reflect.TypeFor[lua.LTable](),
		reflect.TypeFor[global]():    reflect.TypeFor[lua.Global](),
		reflect.TypeFor[thread]():    reflect.TypeFor[lua.LState](),
		reflect.TypeFor[upvalue]():   reflect.TypeFor[lua.Upvalue](),
		reflect.TypeFor[registry]():  state.FieldByName("reg").Type().Elem(),
		reflect.TypeFor[frame]():     state.FieldByName("currentFrame").Type().Elem(),
		reflect.TypeFor[callStack](): stack,
		reflect.TypeFor[segment]():   stack.Field(0).Type.Elem().Elem(),
	} {
		if mirror.NumField() != original.NumField() || mirror.Size() != original.Size() {
			t.Errorf("%v has other fields than %v", mirror, original)
			continue
		}
		for i := range mirror.NumField() {
			ours, theirs := mirror.Field(i), original.Field(i)
			sameKind := ours.Type.Kind() == theirs.Type.Kind() || theirs.Type.Kind() == reflect.Interface || ours.Type.Kind() == reflect.UnsafePointer
			if ours.Name != theirs.Name || ours.Offset != theirs.Offset || ours.Type.Size() != theirs.Type.Size() || !sameKind {
				t.Errorf("%v has %s %v, and %v has %s %v", mirror, ours.Name, ours.Type, original, theirs.Name, theirs.Type)
			}
		}
	}
}

// Each script is recorded at every call of here(), and has to return the same when it is resumed from each, in any order.
func TestResumeGivesTheSameResult(t *testing.T) {
	for name, c := range map[string]struct{ script, want string }{
		"locals":  {`local n = 0 for i = 1, 3 do here() n = n + i end return n`, "6"},
		"globals": {`n = 0 for i = 1, 3 do here() n = n + 1 _G["g" .. i] = (_G["g" .. i] or 0) + 1 end return n + g1 + g3`, "5"},
		"upvalues": {`local function counter() local n = 0 return function() n = n + 1 here() return n end end
			local a, open = counter(), 0 local function b() open = open + 10 end a() b() a() b() return a() + open`, "23"},
		"the order of keys": {`local t, s = { a = 1, b = 2 }, "" here() t.a = nil here() t.c = 3 t[true] = 4 here() t.a = 1
			for k in pairs(t) do here() s = s .. tostring(k) end return s`, "abctrue"},
		"lists":          {`local t = { 1, 2 } here() table.insert(t, 1, 0) here() table.remove(t) t[1] = t[1] + 5 return table.concat(t)`, "51"},
		"tables as keys": {`local t = { [{ n = 1 }] = true } here() local key = next(t) key.n = key.n + 1 return key.n`, "2"},
		"minus zero":     {`local t, minus = { z = 0 }, -1 here() local before = 1 / t.z t.z = 0 * minus return before > 0`, "true"},
		"metatables":     {`local t = {} here() local before = t.x setmetatable(t, { __index = { x = 1 } }) here() return tostring(before) .. t.x`, "nil1"},
		"libraries":      {`here() local was = ("a"):upper() string.upper = string.lower return was`, "A"},
		"environments":   {`x = 1 local function f() return x end here() local was = f() setfenv(f, { x = 2 }) here() return was .. f()`, "12"},
		"userdata":       {`local p = newproxy(true) here() local m = getmetatable(p) m.n = (m.n or 0) + 1 return m.n`, "1"},
		"deep calls":     {`local function f(n, ...) if n == 0 then here() return select("#", ...) end local r = f(n - 1, n, ...) here() return r + 1 end return (f(40))`, "80"},
		"tail calls":     {`local function f(n) here() if n == 0 then return "end" end return f(n - 1) end return f(3)`, "end"},
		"an error":       {`here() here() error("late", 0)`, "late"},
		"many registers": {`here() local n = select("#", unpack({}, 1, 2000)) here() return n`, "2000"},
		"coroutines": {`local function deep(n) if n == 0 then for i = 1, 3 do coroutine.yield(i) end return 0 end return deep(n - 1) + 1 end
			local co, s = coroutine.create(function() local n = deep(20) return n end), ""
			repeat here() local _, n = coroutine.resume(co) s = s .. n until coroutine.status(co) == "dead" here() return s`, "12320"},
		"a lost coroutine's local": {`local add coroutine.wrap(function() local n = 0 add = function() n = n + 1 return n end coroutine.yield() end)()
			here() add() here() return add()`, "2"},
	} {
		t.Run(name, func(t *testing.T) {
			L, recording := newState(), true
			var snapshots []*Snapshot
			L.Register("here", func(L *lua.LState) int {
				if recording && Resumable(L) {
					snapshots = append(snapshots, Take(L, 1<<20))
				}
				return 0
			})
			check := func(from int, value lua.LValue, err error) {
				if failure, ok := err.(*lua.ApiError); ok { //nolint:errorlint // gopher-lua does not wrap it.
					value = failure.Object
				}
				if value.String() != c.want {
					t.Errorf("from snapshot %d it returns %v", from, value)
				}
			}
			err := L.DoString(c.script)
			check(-1, L.Get(-1), err)
			recording = false
			if snapshots == nil {
				t.Fatal("no call could be resumed")
			}
			for i := range 2 * len(snapshots) {
				from := max(len(snapshots)-1-i, i-len(snapshots))
				value, err := snapshots[from].Resume()
				check(from, value, err)
			}
		})
	}
}

func TestWhatCannotBeResumed(t *testing.T) {
	for _, script := range []string{
		`pcall(function() here() end)`,
		`coroutine.wrap(function() here() end)()`,
		`local _ = setmetatable({}, { __index = function() here() end }).x`,
		`for _ in function() here() end do end`,
		`table.sort({ 1, 2 }, function() here() end)`,
		`local function f() return here() end f()`,
	} {
		L, calls := newState(), 0
		L.Register("here", func(L *lua.LState) int {
			if calls++; Resumable(L) {
				t.Errorf("%s counts as resumable", script)
			}
			return 0
		})
		if err := L.DoString(script); err != nil || calls == 0 {
			t.Errorf("%s: %v, after %d calls", script, err, calls)
		}
	}
}

func TestTakeKeepsToItsLimit(t *testing.T) {
	L := newState()
	if err := L.DoString(`big = {} for i = 1, 5000 do big[i] = i end`); err != nil {
		t.Fatal(err)
	}
	if small, large := Take(L, 5000), Take(L, 10000); small != nil || large == nil || large.Size < 5000 {
		t.Errorf("with limits of 5,000 and 10,000 values, there are snapshots: %v and %v", small != nil, large != nil)
	}
}
