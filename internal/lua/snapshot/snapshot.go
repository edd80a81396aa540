// Package snapshot records everything that a Lua state can reach, and later puts it back. A script that was recorded in
// the middle of a call can then go on from there any number of times.
//
// Values are restored in place: each table, function and thread keeps its address, so Go code that holds one stays valid.
// Go's own variables are not recorded. A Go function that has to remember something between calls keeps it in an upvalue.
package snapshot

import (
	"maps"
	"slices"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// Snapshot is the contents of a Lua state at one moment.
type Snapshot struct {
	// Size is the number of values in it, which its memory and the time to take it grow with.
	Size int

	main      *lua.LState
	global    saved[global]
	tables    []saved[table]
	functions []saved[lua.LFunction]
	userdata  []saved[lua.LUserData]
	upvalues  []saved[upvalue]
	registers []saved[registry]
	threads   []savedThread // the main one first
}

// saved is an object, and a copy of what it held.
type saved[T any] struct {
	object *T
	was    T
}

func save[T any](object *T) saved[T] { return saved[T]{object, *object} }

func (s *saved[T]) restore() { *s.object = s.was }

// Take records what a state's main thread and some further values can reach. It returns nil if that is more than maxSize values.
// The state has to have been made with MinimizeStackMemory, no coroutine may be running,
// and none may have a context that ends with it.
func Take(L *lua.LState, maxSize int, roots ...lua.LValue) *Snapshot {
	g := as[thread](L).G
	w := walker{Snapshot: &Snapshot{main: L, global: save(g)}, maxSize: maxSize, seen: map[unsafe.Pointer]bool{}}
	w.global.was.builtinMts = maps.Clone(g.builtinMts)
	w.visitThread(L)
	w.add(roots...)
	w.add(g.Registry, g.Global)
	w.add(slices.Collect(maps.Values(g.builtinMts))...)
	for len(w.pending) > 0 && w.Size <= maxSize {
		last := len(w.pending) - 1
		value := w.pending[last]
		w.pending = w.pending[:last]
		w.visit(value)
	}
	if w.Size > maxSize {
		return nil
	}
	return w.Snapshot
}

// walker finds and copies the objects. It keeps a list in place of recursing, since a linked list may be very long.
type walker struct {
	*Snapshot
	maxSize int
	seen    map[unsafe.Pointer]bool
	pending []lua.LValue
}

// firstSight reports whether an object exists and is new to the walker.
func firstSight[T any](w *walker, object *T) bool {
	if object == nil || w.seen[unsafe.Pointer(object)] {
		return false
	}
	w.seen[unsafe.Pointer(object)] = true
	w.Size++
	return true
}

func (w *walker) add(values ...lua.LValue) {
	for _, value := range values {
		switch v := value.(type) {
		case *lua.LFunction:
			if v != nil && (!v.IsG || len(v.Upvalues) > 0) { // A script cannot change anything else in a Go function.
				w.pending = append(w.pending, v)
			}
		case *lua.LTable, *lua.LState, *lua.LUserData:
			w.pending = append(w.pending, v)
		}
	}
}

func (w *walker) visit(value lua.LValue) {
	switch v := value.(type) {
	case *lua.LTable:
		w.visitTable(as[table](v))
	case *lua.LState:
		w.visitThread(v)
	case *lua.LFunction:
		if firstSight(w, v) {
			w.functions = append(w.functions, save(v))
			w.add(v.Env)
			for _, up := range v.Upvalues {
				w.visitUpvalue(as[upvalue](up))
			}
		}
	case *lua.LUserData:
		if firstSight(w, v) {
			w.userdata = append(w.userdata, save(v))
			w.add(v.Env, v.Metatable)
		}
	}
}

func (w *walker) visitTable(t *table) {
	if !firstSight(w, t) {
		return
	}
	if w.Size += len(t.array) + len(t.keys); w.Size > w.maxSize {
		return
	}
	w.tables = append(w.tables, saved[table]{t, t.clone()})
	w.add(t.Metatable)
	w.add(t.array...)
	for _, value := range t.strdict {
		w.add(value)
	}
	for key, value := range t.dict {
		w.add(key, value)
	}
}

// clone copies all of a table but k2i, which follows from keys.
func (t *table) clone() table {
	return table{t.Metatable, slices.Clone(t.array), maps.Clone(t.dict), maps.Clone(t.strdict), slices.Clip(t.keys), nil}
}

func (w *walker) visitUpvalue(up *upvalue) {
	if firstSight(w, up) {
		w.upvalues = append(w.upvalues, save(up))
		w.add(up.value)
		if !up.closed {
			w.visitRegisters(up.reg)
		}
	}
}

func (w *walker) visitRegisters(r *registry) {
	if !firstSight(w, r) {
		return
	}
	// Registers above the top may be in use too.
	copied := save(r)
	copied.was.array = slices.Clone(r.array)
	w.registers = append(w.registers, copied)
	w.Size += len(r.array)
	w.add(r.array...)
}

// Restore puts every recorded object back as it was. Use it for a snapshot that was taken between calls.
func (s *Snapshot) Restore() {
	s.global.restore()
	s.global.object.builtinMts = maps.Clone(s.global.was.builtinMts)
	for i := range s.tables {
		s.tables[i].object.restore(&s.tables[i].was)
	}
	restoreAll(s.functions)
	restoreAll(s.userdata)
	restoreAll(s.upvalues)
	for _, r := range s.registers {
		array := r.object.array[:0]
		array = append(array, r.was.array...)
		r.restore()
		r.object.array = slices.Clip(array)
	}
	for i := range s.threads {
		s.threads[i].restore()
	}
}

func restoreAll[T any](objects []saved[T]) {
	for i := range objects {
		objects[i].restore()
	}
}

// restore leaves a table alone if it has not changed, as the libraries' have not.
func (t *table) restore(was *table) {
	t.Metatable = was.Metatable
	if !slices.EqualFunc(t.array, was.array, identical) {
		t.array = slices.Clone(was.array)
	}
	if slices.EqualFunc(t.keys, was.keys, identical) && maps.EqualFunc(t.strdict, was.strdict, identical) && maps.EqualFunc(t.dict, was.dict, identical) {
		return
	}
	t.dict, t.strdict, t.keys = maps.Clone(was.dict), maps.Clone(was.strdict), was.keys
	t.k2i = make(map[lua.LValue]int, len(t.keys))
	for i, key := range t.keys {
		t.k2i[key] = i
	}
}
