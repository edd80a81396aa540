package prove

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/cpu/interp"
	"romgraft/internal/image"
	"romgraft/internal/lua/script"
)

// Call is one routine, to be run over a grid of inputs. What is not given holds zeros.
type Call struct {
	Space   *image.Space
	Entry   uint32
	Exits   []uint32 // where it ends, apart from its return
	Resolve func(where string) (notation.Range, error)
	// Inputs are REG=VALUES or PLACE:TYPE=VALUES, and Outputs are REG or PLACE:TYPE.
	// A PLACE is an address or a symbol, or a register with an offset. That of an output may also be a range of addresses.
	Inputs, Outputs []string
	Stubs           []string // ROUTINE=VALUES
	// RAM is a dump of the console's main memory, which starts at RAMAt.
	RAM   []byte
	RAMAt uint32
}

// expandRange turns FIRST-LAST:TYPE into one PLACE:TYPE for each value in the range. Any other text stands for itself.
func expandRange(text string) ([]string, error) {
	const limit = 4096
	match := typeName.FindStringSubmatch(text)
	if match == nil {
		return []string{text}, nil
	}
	span, err := notation.ParseRange(match[1])
	if err != nil {
		return []string{text}, nil //nolint:nilerr // it is no range
	}
	kind := notation.ValueType(match[2])
	size := kind.Size()
	if span.Len()%size != 0 || span.Len()/size > limit {
		return nil, diag.Errorf("%s has %s, which are not from 1 to %d whole values of the type %s", match[1], notation.Count(span.Len(), "byte"), limit, kind).
			Nextf("end the range at the last byte of its last value")
	}
	var texts []string
	for address := span.Start; address < span.End; address += uint32(size) {
		texts = append(texts, fmt.Sprintf("0x%X:%s", address, kind))
	}
	return texts, nil
}

// callRun is a Call that has been parsed, with the state of its current case.
type callRun struct {
	*machine
	route           route
	grid            grid
	inputs, outputs []location // the stubs' values follow the inputs' in the grid
	values          []values   // for each list of the grid
	positions       []int
	blocks          []block
}

// block is spare memory that a base register with no given value points to.
type block struct {
	notation.Range
	register string
}

// read parses the inputs, stubs and outputs.
func (c *Call) read() (*callRun, error) {
	var problems diag.List
	r := &callRun{machine: newMachine(c.Space), route: route{entry: c.Entry, exits: c.Exits, stubs: map[uint32]func(*machine) error{}}}
	r.memory.dump, r.memory.dumpStart = c.RAM, c.RAMAt
	r.memory.unset = map[uint32]bool{}
	for i, text := range slices.Concat(c.Inputs, c.Stubs) {
		name, given, _ := strings.Cut(text, "=")
		if i < len(c.Inputs) {
			problems.Add(r.addInput(name, given, c.Resolve))
		} else {
			problems.Add(r.addStub(name, given, c.Resolve))
		}
	}
	for _, text := range c.Outputs {
		texts, err := expandRange(text)
		problems.Add(err)
		for _, text := range texts {
			output, err := parseLocation(r.machine, text, c.Resolve)
			r.outputs = append(r.outputs, output)
			problems.Add(err)
		}
	}
	r.positions = make([]int, len(r.grid))
	if len(c.Outputs) == 0 {
		r.outputs = []location{{name: r.Names()[r.Result()], slots: []int{r.Result()}}}
	}
	return r, problems.Err()
}

// Places returns the names and the addresses that the inputs, the stubs and the outputs have.
func (c *Call) Places() (places []string) {
	lister := *c
	lister.Resolve = func(where string) (notation.Range, error) {
		places = append(places, where)
		return notation.Range{}, nil
	}
	_, _ = lister.read() // Run reports what is wrong with them.
	return places
}

// addList adds a list of values to the grid.
func (r *callRun) addList(name, given string, floats bool, bits int) error {
	list, err := parseValues(given, floats)
	r.grid, r.values = append(r.grid, script.List{Name: name, Values: list.shown}), append(r.values, list)
	return cmp.Or(err, list.checkFit(name, bits))
}

// valueOf returns what a list of the grid stores in the current case.
func (r *callRun) valueOf(list int) int64 { return r.values[list].bits[r.positions[list]] }

// addStub stands in for a routine. If any of its values has a decimal point, it returns them all as floats.
func (r *callRun) addStub(name, given string, resolve resolver) error {
	list, floats, result := len(r.grid), hasFraction(given), r.Result()
	if floats {
		result = r.FloatResult()
	}
	routine, err := resolve(name)
	r.route.stubs[routine.Start] = func(m *machine) error {
		m.Set(result, r.valueOf(list))
		return nil
	}
	return cmp.Or(err, r.addList(name, given, floats, 32))
}

func (r *callRun) addInput(name, given string, resolve resolver) error {
	input, err := parseLocation(r.machine, name, resolve)
	if err != nil {
		return err
	}
	for _, earlier := range r.inputs {
		sharesBytes := notation.Span(r.Unmirror(earlier.address), earlier.size).Overlaps(notation.Span(r.Unmirror(input.address), input.size))
		if slices.Equal(earlier.slots, input.slots) && (sharesBytes || earlier.size+input.size == 0) {
			return diag.Errorf("%s would overwrite the input %s", name, earlier.name).Nextf("give each place once, with its values as a list: 1,2,5")
		}
	}
	r.inputs = append(r.inputs, input)
	if input.size == 0 {
		return r.addList(name, given, input.float, min(input.width(), r.Width(input.slots)))
	}
	return r.addList(name, given, input.float, input.width())
}

// prepare sets up a case. A base register that has been given no value gets a block of zeros to point to.
func (r *callRun) prepare() {
	const blockSize = 0x10000
	r.begin(0, true)
	r.blocks = r.blocks[:0]
	given := map[int]bool{}
	for i, input := range r.inputs {
		if input.size == 0 {
			r.setValue(input.slots, r.valueOf(i))
			given[input.slots[0]] = true
		}
	}
	for _, c := range slices.Concat(r.inputs, r.outputs) {
		if c.size > 0 && c.slots != nil && !given[c.slots[0]] && r.value(c.slots) == 0 {
			room := notation.Span(r.SpareMemory()+uint32(len(r.blocks))*blockSize, blockSize)
			r.blocks = append(r.blocks, block{room, r.Names()[c.slots[0]]})
			r.setValue(c.slots, int64(room.Start))
		}
	}
	for i, input := range r.inputs {
		if input.size > 0 {
			r.memory.Poke(input.addressIn(r.machine), input.size, uint32(r.valueOf(i)))
		}
	}
}

// Run calls row with the inputs and the outputs of each case. It returns a warning if the routine read memory that nothing set.
func (c *Call) Run(ctx context.Context, row func([]script.Field) error) (*diag.Message, error) {
	r, err := c.read()
	if err != nil {
		return nil, err
	}
	cases, err := r.grid.size()
	unset := map[string]bool{}
	for n := 0; n < cases && err == nil; n++ {
		var fields []script.Field
		fields, err = r.runCase()
		if err == nil {
			err = cmp.Or(row(fields), ctx.Err())
		}
		r.noteUnset(unset)
		r.grid.advance(r.positions)
	}
	if len(unset) == 0 {
		return nil, err
	}
	names := slices.Sorted(maps.Keys(unset))
	return diag.Warnf("the routine read memory that nothing set, and found zeros: %s", strings.Join(names[:min(len(names), 12)], ", ")).
		Commandf("give those values with --mem, or all memory with --ram"), err
}

func (r *callRun) runCase() ([]script.Field, error) {
	r.prepare()
	// An output's address is computed first, since the routine may change its base register.
	places := make([]uint32, len(r.outputs))
	for i, output := range r.outputs {
		places[i] = output.addressIn(r.machine)
	}
	fields := r.grid.fields(r.positions)
	end, _ := r.execute(&r.route, false) // A call's stubs cannot fail, and it has no ports.
	// An overlay may lie over the address that stands for the caller. A routine that gets there with its frame open has not returned.
	if at := r.Position(); at.PC == interp.ReturnAddress && at.Stack < r.entryStack && r.memory.Program(at.PC) != nil {
		return nil, diag.Errorf("the routine runs through $%06X, which romgraft uses as its return address", at.PC).
			Commandf("load the overlay elsewhere with --base, or stop before that place with --exit")
	}
	if end.fault != nil {
		return nil, diag.Errorf("the routine cannot be run with %s: %v", script.FieldsText(fields), end.fault).
			Commandf("give it what it needs with --in, --mem or --ram, stand in for what it calls with --stub, or load an overlay with --file")
	}
	for i, output := range r.outputs {
		fields = append(fields, script.Field{Name: output.name, Value: shownValue(output.read(r.machine, places[i]), output.float)})
	}
	return fields, nil
}

// noteUnset adds to names the start of each run of bytes that the last case read although nothing had set them.
func (r *callRun) noteUnset(names map[string]bool) {
	const limit = 100
	for address := range r.memory.unset {
		if r.memory.unset[address-1] || len(names) == limit {
			continue
		}
		name := fmt.Sprintf("0x%X", address)
		for _, b := range r.blocks {
			if b.Has(address) {
				name = fmt.Sprintf("%s+0x%X", b.register, address-b.Start)
			}
		}
		names[name] = true
	}
	clear(r.memory.unset)
}
