package prove

import (
	"context"
	"io"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"romgraft/internal/diag"
	"romgraft/internal/image"
	"romgraft/internal/notation"
	"romgraft/internal/script"
)

var proofKeys = []string{"about", "mods", "entry", "call", "inputs", "scratch", "setup", "allow", "check", "exits", "stubs", "ports", "base_mods"}

// Proof is a proof's script.
type Proof struct {
	Name    string
	Chunk   *script.Chunk
	Library *script.Library
}

// Sides is the old and the new program, and what is known about how they differ.
type Sides struct {
	Old, New *image.Space
	// Changed is all the bytes that differ, and Code the part of both builds' mods that is code.
	Changed, Code []notation.Range
	RAM           []notation.Range // the mods' own
	Symbols       map[string]uint32
	Params        map[string]script.Scalar
	// Resolve returns the addresses of a site, or the address of any other place with no length.
	Resolve func(where string) (notation.Range, error)
}

func (p Proof) load(ctx context.Context, sides Sides, output io.Writer) (*script.Sandbox, *script.Spec, error) {
	sandbox := script.New(ctx, script.Options{Library: p.Library, Output: output, Symbols: sides.Symbols, Lookup: sides.Old.Symbol, Params: sides.Params})
	sandbox.Function("range", luaRange)
	sandbox.L.SetGlobal("RETURN", lua.LNumber(returnAddress))
	spec, err := sandbox.ReadSpec(p.Chunk, proofKeys...)
	return sandbox, spec, err
}

// Mods returns the mods that the proof is about. Until they are built, sides can have only Old and the pack's symbols.
func (p Proof) Mods(ctx context.Context, sides Sides) ([]string, error) {
	return p.strings(ctx, sides, "mods")
}

// BaseMods returns the mods that the proof wants on both sides.
func (p Proof) BaseMods(ctx context.Context, sides Sides) ([]string, error) {
	return p.strings(ctx, sides, "base_mods")
}

func (p Proof) strings(ctx context.Context, sides Sides, key string) ([]string, error) {
	_, spec, err := p.load(ctx, sides, io.Discard)
	if err != nil {
		return nil, err
	}
	return spec.Strings(key), spec.Problems.Err()
}

// luaRange is range(first, last [, step]), a list that includes both ends.
func luaRange(L *lua.LState) int {
	const longest = 10_000_000 // a Lua list holds little more
	first, last, step := L.CheckInt64(1), L.CheckInt64(2), L.OptInt64(3, 1)
	if step == 0 || (last-first)/step < 0 || (last-first)/step >= longest {
		L.RaiseError("a range must have from 1 to %d values", longest)
	}
	list := L.CreateTable(int((last-first)/step)+1, 0)
	for i := range (last-first)/step + 1 {
		list.Append(lua.LNumber(first + i*step))
	}
	return script.Return(L, list)
}

// read fills the run from the table that its script returned.
func (r *run) read(spec *script.Spec) error {
	about, _ := script.Get[lua.LString](spec, "about", `"what it shows"`)
	r.About = string(about)
	r.setup, _ = script.Get[*lua.LFunction](spec, "setup", "function(cpu, case) ... end")
	r.allow, _ = script.Get[*lua.LFunction](spec, "allow", "function(case, old, new) ... end")
	r.check, _ = script.Get[*lua.LFunction](spec, "check", "function(case, new) ... end")
	r.readRoute(spec)
	r.readPorts(spec)
	for _, list := range spec.Lists("inputs") {
		for i, slot := range r.old.find(list.Name) {
			values := make([]int64, len(list.Values))
			for n, value := range list.Values {
				values[n] = int64(value.Number) >> i
			}
			r.feeds = append(r.feeds, feed{len(r.inputs), slot, values})
		}
		r.inputs = append(r.inputs, list)
	}
	for _, name := range spec.Strings("scratch") {
		slots := r.old.find(name)
		for _, slot := range slots {
			r.scratch = r.scratch.with(slot)
		}
		if span, err := notation.ParseRange(name); err == nil {
			r.sides.RAM = append(slices.Clip(r.sides.RAM), span)
		} else if slots == nil {
			unknown := r.old.unknown(name)
			spec.Errorf("scratch", "%s", unknown.Text).Steps = unknown.Steps
		}
	}
	return spec.Problems.Err()
}

// place resolves a name or an address that stands under a key.
func (r *run) place(spec *script.Spec, key string, where lua.LValue) notation.Range {
	if address, ok := where.(lua.LNumber); ok {
		return notation.Span(uint32(int64(address)), 0)
	}
	span, err := r.sides.Resolve(where.String())
	for _, m := range diag.From(err) {
		problem := spec.Errorf(key, "%s", m.Text)
		problem.Notes, problem.Steps = m.Notes, m.Steps
	}
	return span
}

func (r *run) readRoute(spec *script.Spec) {
	entry, _ := script.Get[lua.LValue](spec, "entry", "")
	if entry == lua.LNil {
		spec.Errorf("entry", "the proof has no entry").Nextf(`add entry = "SiteName", or a symbol or an address`)
		return
	}
	site := r.place(spec, "entry", entry)
	r.route = route{entry: site.Start, newCode: r.sides.Changed, stubs: map[uint32]func(*machine) error{}}
	if exits, ok := script.Get[*lua.LTable](spec, "exits", `{ "Somewhere", 0x1234 }`); ok {
		for _, where := range script.Pairs(exits) {
			r.route.exits = append(r.route.exits, r.place(spec, "exits", where).Start)
		}
	}
	if call, _ := script.Get[lua.LBool](spec, "call", "true"); !bool(call) && r.route.exits == nil {
		r.route.region = append(slices.Clip(r.sides.Code), site)
	}
	if stubs, ok := script.Get[*lua.LTable](spec, "stubs", "{ Random = 7, Other = function(cpu, case) return 1 end }"); ok {
		for where, result := range script.Pairs(stubs) {
			r.route.stubs[r.place(spec, "stubs", where).Start] = r.stub(result)
		}
	}
}

// stub gives a routine a result: a number, the name of an input, or what a function returns.
func (r *run) stub(given lua.LValue) func(*machine) error {
	return func(m *machine) (err error) {
		result := given
		switch v := given.(type) {
		case *lua.LFunction:
			result, err = r.Call(v, m.view, r.present())
		case lua.LString:
			if result = r.present().RawGet(v); result == lua.LNil {
				return diag.Errorf("a stub gives %q, which is not an input", v).At(diag.Pos{File: r.path}).Nextf("give a number, an input's name or a function")
			}
		}
		if n, ok := result.(lua.LNumber); ok {
			m.set(m.result(), int64(n))
		}
		return err
	}
}
