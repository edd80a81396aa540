package plan

import (
	"errors"
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"romgraft/internal/asm"
	"romgraft/internal/diag"
	"romgraft/internal/image"
	"romgraft/internal/notation"
	"romgraft/internal/pack"
	"romgraft/internal/script"
)

// errReported stops a script whose failure is already among the plan's messages.
var errReported = errors.New("reported")

// scriptRun is one Lua mod being run. It is the memory that the script sees: the image, with its own writes.
type scriptRun struct {
	*script.Sandbox
	planner *planner
	mod     pack.Chosen
	space   *image.Space
	pos     diag.Pos
	guarded ranges // where it has shown what it expects
	written map[uint32]byte
	blocks  []notation.Range // that it has been given in free space
}

// runScripts runs the Lua mods. They come before the sources, which can use the names that they give.
func (p *planner) runScripts() {
	symbols, library := p.PackSymbols(), &script.Library{Folders: p.Pack.Folders()}
	for _, mod := range p.Mods {
		if mod.Script == nil {
			continue
		}
		options := script.Options{Library: library, Output: p.output, Symbols: symbols, Lookup: p.main.Symbol, Params: map[string]script.Scalar{}}
		for name, value := range mod.Values {
			options.Params[name] = value.Scalar()
		}
		if err := p.runScript(mod, options); !errors.Is(err, errReported) {
			p.Messages.Add(err)
		}
	}
}

func (p *planner) runScript(mod pack.Chosen, options script.Options) error {
	path, text, err := mod.Script.Read()
	if err != nil {
		return err
	}
	chunk, err := script.Compile(path, text)
	if err != nil {
		return err
	}
	r := &scriptRun{Sandbox: script.New(p.ctx, options), planner: p, mod: mod, space: p.main, pos: diag.Pos{File: path}, written: map[uint32]byte{}}
	p.labels[mod.Name] = map[string]uint32{}
	r.Module("memory", r.MemoryFunctions(r, r.space.OrderSuffix()))
	r.Module("messages", map[string]lua.LGFunction{"get": r.getText, "replace": r.replaceText})
	r.Function("notice", func(L *lua.LState) int { p.Messages.Add(diag.Noticef("%s: %s", mod.Name, L.CheckString(1))); return 0 })
	r.Function("refuse", r.refuse)
	r.Module("image", map[string]lua.LGFunction{
		"site": r.site, "expect": r.expect, "alloc": r.alloc, "read": r.readString, "write": r.writeString, "file": r.file,
		"is": func(L *lua.LState) int {
			return script.Return(L, lua.LBool(slices.Contains(p.Release.Lineage, L.CheckString(1))))
		},
	}).RawSetString("size", lua.LNumber(p.Image.Size))
	if _, err = r.Run(chunk); err == nil {
		r.record()
	}
	return err
}

func (r *scriptRun) load(address uint32, size int) (data []byte, err error) {
	for i := range uint32(max(size, 0)) {
		if b, ok := r.written[address+i]; ok {
			data = append(data, b)
		} else if old, ok := r.space.Read(notation.Span(address+i, 1)); ok {
			data = append(data, old[0])
		} else {
			return nil, diag.Errorf("$%06X lies outside the image, which has %s", address+i, r.space.Extent()).Nextf("check the address")
		}
	}
	return data, nil
}

// Read implements script.Memory.
func (r *scriptRun) Read(address uint32, size int) (uint32, error) {
	data, err := r.load(address, size)
	if err != nil {
		return 0, err
	}
	return r.space.Value(data), nil
}

// Write implements script.Memory.
func (r *scriptRun) Write(address uint32, size int, value uint32) error {
	if limit := int64(1) << (8 * size); int64(int32(value)) < -limit/2 || int64(int32(value)) >= limit {
		return diag.Errorf("%d does not fit %s", int32(value), notation.Count(size, "byte")).Nextf("limit the value, or mask it with bit.band")
	}
	return r.store(address, r.space.Bytes(value, size))
}

// store writes where a guard has held. It checks the guard of a site that the script has not asked for.
func (r *scriptRun) store(address uint32, data []byte) error {
	span := notation.Span(address, len(data))
	if !r.guarded.covers(span) {
		for _, site := range pack.Sorted(r.planner.Release.Sites) {
			holdsIt := func(at uint32) bool { return notation.Span(at, site.Guard.Size).Overlaps(span) }
			if r.planner.locate(site).space == r.space && slices.ContainsFunc(r.planner.locate(site).addresses, holdsIt) {
				r.claim(site)
			}
		}
	}
	if len(data) > 0 && !r.guarded.covers(span) {
		return diag.Errorf("the write to %v is not guarded", span).
			Nextf("write inside a site of the manifest, or first call image.expect(address, hex) or image.alloc(size)")
	}
	for i, b := range data {
		r.written[address+uint32(i)] = b
	}
	return nil
}

func (r *scriptRun) claim(site *pack.Site) []uint32 {
	l, ok := r.planner.guard(site, r.mod.Name)
	if !ok {
		r.Stop(r.L, errReported)
	}
	if l.space != r.space {
		r.Check(r.L, diag.Errorf("%s lies in %s, and a script sees only the main executable", describe(site), site.File).Nextf("change it from a source, with .patch"))
	}
	for _, address := range l.addresses {
		r.guarded = rangesOf(append(r.guarded, notation.Span(address, site.Guard.Size))...)
	}
	return l.addresses
}

// site is image.site(name), which returns the address and the size once the guard has held.
func (r *scriptRun) site(L *lua.LState) int {
	name := L.CheckString(1)
	site := r.planner.namedSite(name)
	if site == nil {
		r.Check(L, diag.Errorf("there is no site %s", name).Suggest(name, maps.Keys(r.planner.Release.Sites)))
		return 0
	}
	L.Push(lua.LNumber(r.claim(site)[0]))
	L.Push(lua.LNumber(site.Guard.Size))
	return 2
}

// expect is image.expect(address, hex): a site written in place.
func (r *scriptRun) expect(L *lua.LState) int {
	pattern, err := notation.ParsePattern(L.CheckString(2))
	r.Check(L, err)
	r.claim(&pack.Site{
		At: &notation.Place{Offset: int64(script.Bits(L, 1))}, Pos: script.Caller(L),
		Guard: pack.Guard{Patterns: []*notation.Pattern{&pattern}, Size: pattern.Len()},
	})
	return 0
}

// alloc is image.alloc(size [, label]). It takes from the top of free space, and leaves the bottom to code with below=.
func (r *scriptRun) alloc(L *lua.LState) int {
	p, size, boundary := r.planner, L.CheckInt(1), uint32(len(r.space.CPU.Nop()))
	room, ok := p.free.own.highest(size, boundary)
	if !ok {
		room, ok = p.free.expanded.highest(size, boundary)
	}
	if !ok || size < 1 {
		r.Check(L, p.explainFreeSpace(diag.Errorf("there is no free space for %s; the most that is left in one piece is %d",
			notation.Count(size, "byte"), p.free.expanded.largest(anywhere))))
	}
	p.free.take(room)
	r.blocks, r.guarded = append(r.blocks, room), rangesOf(append(r.guarded, room)...)
	r.Check(L, r.store(room.Start, make([]byte, size)))
	if label := L.OptString(2, ""); label != "" {
		p.labels[r.mod.Name][label] = room.Start
	}
	return script.Return(L, lua.LNumber(room.Start))
}

func (r *scriptRun) readString(L *lua.LState) int {
	data, err := r.load(script.Bits(L, 1), L.CheckInt(2))
	r.Check(L, err)
	return script.Return(L, lua.LString(data))
}

func (r *scriptRun) writeString(L *lua.LState) int {
	r.Check(L, r.store(script.Bits(L, 1), []byte(L.CheckString(2))))
	return 0
}

// refuse is refuse(what, next): an error for the user of the mod, not for its author.
func (r *scriptRun) refuse(L *lua.LState) int {
	r.Stop(L, diag.Errorf("%s: %s", r.mod.Name, L.CheckString(1)).At(script.Caller(L)).Nextf("%s", L.OptString(2, "build without "+r.mod.Name)))
	return 0
}

func (r *scriptRun) file(L *lua.LState) int {
	_, data, err := modFiles{r.planner.Plan, r.mod}.Open(L.CheckString(1), r.pos.File)
	r.Check(L, err)
	return script.Return(L, lua.LString(data))
}

// record makes an edit of each run of written bytes.
func (r *scriptRun) record() {
	var runs []notation.Range
	for address := range r.written {
		runs = append(runs, notation.Span(address, 1))
	}
	for _, run := range rangesOf(runs...) {
		edit := Edit{Owners: []string{r.mod.Name}, Kind: Script, Address: run.Start, Spans: []asm.Span{{Len: run.Len()}}, Pos: r.pos}
		if rangesOf(r.blocks...).covers(run) {
			edit.Kind = Free
		}
		for address := run.Start; address < run.End; address++ {
			edit.New = append(edit.New, r.written[address])
		}
		r.planner.record(edit)
	}
}
