// Package prove runs pieces of a game's code on a bare CPU. A Proof compares the old and the new code over every input,
// and a Call runs one routine for its results.
//
// A case is one combination of inputs, and a side is the old or the new program. Registers and memory that a case does
// not set hold junk: pseudo-random values that are the same on both sides, so that a dependence on them shows as a difference.
// A slot is one register, or one flag, as the CPU's interpreter numbers them.
//
// A proof is run in two ways. Its cases run on the interpreter, which defines what passes and what fails. The files named solve*.go
// then do the same on terms, for all values at once, and hand the interpreter a witness for each path and for each failure that they find.
// They may see a failure where the interpreter sees none, which makes the verdict tested. They must never miss one that it would see.
package prove

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/cpu/interp"
	"romgraft/internal/image"
	"romgraft/internal/lua/script"
)

var proofKeys = []string{"about", "mods", "entry", "call", "inputs", "scratch", "setup", "allow", "check", "exits", "stubs", "ports", "base_mods", "unchecked", "given", "constant", "skip", "overlays"}

// Proof is a proof's script.
type Proof struct {
	Name    string
	Chunk   *script.Chunk
	Library *script.Library
}

// Sides is the old and the new program, and what is known about how they differ.
type Sides struct {
	Old, New *image.Space
	// Changed is all the bytes that differ. Code is the instructions that the mods of either side have added.
	Changed, Code []notation.Range
	// Added is the part of Changed that is no data of the game's: the mods' code, and all that they put in free space.
	Added []notation.Range
	// Effort limits the solver to the work of about so many seconds. 0 stands for DefaultEffort.
	Effort float64
	// Pieces and Variables are those of the new side's mods, and BaseMods the mods that the old side has too.
	Pieces    []Piece
	Variables []Variable
	BaseMods  []string
	Symbols   map[string]uint32
	Params    map[string]script.Scalar
	// Resolve returns the range of a site. For any other name or address it returns an empty range that starts there.
	Resolve func(where string) (notation.Range, error)
}

func (p Proof) newSandbox(ctx context.Context, sides Sides, output io.Writer) *script.Sandbox {
	sandbox := script.New(ctx, script.Options{Library: p.Library, Output: output, Symbols: sides.Symbols, Lookup: sides.Old.Symbol, Params: sides.Params})
	sandbox.Function("range", luaRange)
	sandbox.Function("every", luaEvery)
	sandbox.L.SetGlobal("RETURN", lua.LNumber(interp.ReturnAddress))
	return sandbox
}

// Scope is the build that a proof is about.
type Scope struct {
	Mods, BaseMods []string
	// Skip is the reason, if it has one, why the proof runs only when it is named.
	Skip string
	// Overlays are the files that it asks for, and Places the names of its entries, exits and stubs, which may lie in others.
	Overlays, Places []string
}

// Scope is called before the mods are built, so sides needs only Old, Symbols and Params.
func (p Proof) Scope(ctx context.Context, sides Sides) (Scope, error) {
	spec, err := p.newSandbox(ctx, sides, io.Discard).ReadSpec(p.Chunk, proofKeys...)
	if err != nil {
		return Scope{}, err
	}
	scope := Scope{Mods: spec.Strings("mods"), BaseMods: spec.Strings("base_mods"), Overlays: spec.Strings("overlays"), Places: placesIn(spec)}
	if given, _ := script.Get[lua.LValue](spec, "skip", ""); given != nil && lua.LVAsBool(given) {
		reason, _ := script.Get[lua.LString](spec, "skip", `"the reason"`)
		scope.Skip = string(reason)
	}
	return scope, spec.Problems.Err()
}

// read fills in the run from the table that the proof's script returned.
func (r *run) read(spec *script.Spec) error {
	about, _ := script.Get[lua.LString](spec, "about", `"what it shows"`)
	r.About = string(about)
	r.setup, _ = script.Get[*lua.LFunction](spec, "setup", "function(cpu, case) ... end")
	r.allow, _ = script.Get[*lua.LFunction](spec, "allow", "function(case, old, new) ... end")
	r.check, _ = script.Get[*lua.LFunction](spec, "check", "function(case, new) ... end")
	r.given, _ = script.Get[*lua.LFunction](spec, "given", "function(case) ... end")
	r.hasFunctions = r.setup != nil || r.check != nil
	r.readInputs(spec)
	r.readRoute(spec)
	r.readPorts(spec)
	r.readUnchecked(spec)
	r.readConstants(spec)
	r.scratchNames = spec.Strings("scratch")
	for _, name := range r.scratchNames {
		slots := r.old.registerSlots(name)
		for _, slot := range slots {
			r.scratch = r.scratch.With(slot)
		}
		if span, err := notation.ParseRange(name); err == nil {
			r.scratchRanges = append(r.scratchRanges, notation.Span(r.old.Unmirror(span.Start), span.Len()))
		} else if span, ok := r.sides.labelledData(name); ok && slots == nil {
			r.scratchRanges = append(r.scratchRanges, span)
		} else if slots == nil {
			unknown := r.old.unknownRegister(name)
			spec.Errorf("scratch", "%s", unknown.Text).TakeSteps(unknown)
		}
	}
	r.scratchRanges = subtractRanges(r.scratchRanges, r.sides.modsROM())
	return spec.Problems.Err()
}

// readConstants reads the parts of an executable's data that keep the values which they have in the file.
func (r *run) readConstants(spec *script.Spec) {
	r.constantNames = spec.Strings("constant")
	for _, name := range r.constantNames {
		span, err := notation.ParseRange(name)
		if err != nil {
			span, err = r.sides.Resolve(name)
		}
		if err == nil && span.Len() == 0 {
			span, err = r.sides.Old.Function(name)
		}
		addProblems(spec, "constant", err)
		r.constants = append(r.constants, span)
	}
}

func (r *run) readUnchecked(spec *script.Spec) {
	const example = `{ ["screens.s"] = "they wait for the frame interrupt" }`
	unchecked, ok := script.Get[*lua.LTable](spec, "unchecked", example)
	if !ok {
		return
	}
	for where, reason := range script.Pairs(unchecked) {
		if where.Type() != lua.LTString || where.String() == "" || reason.Type() != lua.LTString || strings.TrimSpace(reason.String()) == "" {
			spec.Errorf("unchecked", "unchecked needs a reason for each file, label or site that it names").Nextf("write unchecked = %s", example)
		}
		r.coverage.exemptions = append(r.coverage.exemptions, exemption{where.String(), reason.String()})
	}
}

// addProblems reports an error at the line that sets a key.
func addProblems(spec *script.Spec, key string, err error) {
	for _, m := range diag.From(err) {
		problem := spec.Errorf(key, "%s", m.Text)
		problem.TakeSteps(m).Notes = m.Notes
	}
}

// resolve returns the addresses that a name or a number stands for. An error is reported at the key that holds it.
func (r *run) resolve(spec *script.Spec, key string, where lua.LValue) notation.Range {
	if address, ok := where.(lua.LNumber); ok {
		return notation.Span(uint32(int64(address)), 0)
	}
	span, err := r.sides.Resolve(where.String())
	addProblems(spec, key, err)
	return span
}

func (r *run) readRoute(spec *script.Spec) {
	r.route = route{newCode: r.sides.Changed, stubs: map[uint32]func(*machine) error{}}
	r.route.owners = slices.DeleteFunc(slices.Clone(r.sides.Pieces), func(p Piece) bool { return p.File != "" })
	slices.SortFunc(r.route.owners, func(a, b Piece) int { return cmp.Compare(a.Range.Start, b.Range.Start) })
	r.readEntries(spec)
	if exits, ok := script.Get[*lua.LTable](spec, "exits", `{ "Somewhere", 0x1234 }`); ok {
		for _, where := range script.Pairs(exits) {
			r.route.exits = append(r.route.exits, r.resolve(spec, "exits", where).Start)
		}
	}
	if call, _ := script.Get[lua.LBool](spec, "call", "true"); !bool(call) && r.route.exits == nil {
		r.route.region = slices.Concat(r.sides.Code, r.entries)
	}
	r.readStubs(spec)
}

// readEntries reads the entry. A list of them becomes the last input, named entry.
func (r *run) readEntries(spec *script.Spec) {
	entry, _ := script.Get[lua.LValue](spec, "entry", "")
	r.entryPlace = spec.Place("entry")
	list, isList := entry.(*lua.LTable)
	if entry == lua.LNil || isList && list.Len() == 0 {
		spec.Errorf("entry", "the proof has no entry").Nextf(`add entry = "SiteName", or a symbol or an address`)
		return
	}
	if !isList {
		r.entries = []notation.Range{r.resolve(spec, "entry", entry)}
		return
	}
	if r.inputs.index("entry") >= 0 {
		spec.Errorf("inputs", "an input cannot be named entry in a proof that has a list of entries").Nextf("rename the input")
	}
	input := script.List{Name: "entry"}
	for _, where := range script.Pairs(list) {
		value, _ := script.ScalarOf(where)
		input.Values = append(input.Values, value)
		r.entries = append(r.entries, r.resolve(spec, "entry", where))
	}
	r.inputs = append(r.inputs, input)
	r.open = append(r.open, nil)
	r.usedInputs = append(r.usedInputs, true)
	r.watches = append(r.watches, inputWatch{influence: changesState})
}
