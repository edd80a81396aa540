package view

import (
	"cmp"
	"slices"

	"romgraft/internal/base/notation"
	"romgraft/internal/cpu/flow"
	"romgraft/internal/cpu/isa"
	"romgraft/internal/format/snr2"
	"romgraft/internal/image"
	"romgraft/internal/image/listing"
)

// Reference is an instruction or a pointer that refers to an address.
type Reference struct {
	File  string     `json:"file,omitempty"`
	Use   isa.Use    `json:"use"`
	In    string     `json:"in,omitempty"` // its function, and how far into that it lies
	Known flow.Known `json:"known"`
	isa.Line
}

// References is what refers to a place.
type References struct {
	// Sure are those that the map or a relocation vouches for.
	Sure []Reference `json:"references"`
	// Doubtful are bytes that would refer to the place if they were an instruction or a pointer, and numbers that equal its address.
	Doubtful []Reference `json:"doubtful"`
}

// Referent resolves a place whose references are wanted. A site or a function stands
// for its first byte. Only a range that is written as one stands for all of its bytes.
func (v *View) Referent(file, where string) (Place, error) {
	at, err := v.Resolve(file, where)
	if err != nil {
		return Place{}, err
	}
	at.Address &= at.Space.CPU.AddressMask()
	if _, err := notation.ParseRange(where); err != nil {
		at.Size = 1
	}
	return at, nil
}

// References finds what refers to a place: instructions, pointers, and the relocations of every program
// on a disc. If some program cannot be read, it returns that error with the references from the place's own file.
func (v *View) References(at Place) (References, error) { return v.references(at, true) }

// SureReferences is like References, but leaves out the doubtful ones. It is far quicker, since it scans no bytes.
func (v *View) SureReferences(at Place) ([]Reference, error) {
	found, err := v.references(at, false)
	return found.Sure, err
}

func (v *View) references(at Place, scan bool) (References, error) {
	spaces, err := v.Programs()
	if !slices.Contains(spaces, at.Space) {
		spaces = append(spaces, at.Space)
	}
	all := References{Sure: []Reference{}, Doubtful: []Reference{}}
	for _, space := range spaces {
		found := relocationsTo(space, at)
		if space != at.Space && len(found) == 0 {
			continue
		}
		d := describer{space, v.Listing(space), v.Style(space)}
		if space == at.Space {
			found = append(found, d.search(notation.Span(at.Address, at.Size), scan)...)
		}
		slices.SortStableFunc(found, func(a, b flow.Reference) int {
			return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.Known, b.Known))
		})
		var sureEnd uint32 // Bytes inside a sure reference are not listed again as a doubtful one.
		for _, r := range slices.CompactFunc(found, func(a, b flow.Reference) bool { return a.From == b.From }) {
			if reference := d.describe(r); r.Known != flow.Doubtful {
				all.Sure = append(all.Sure, reference)
				sureEnd = r.From + uint32(len(reference.Bytes))
			} else if r.From >= sureEnd {
				all.Doubtful = append(all.Doubtful, reference)
			}
		}
	}
	return all, err
}

// describer turns the references of one file into lines.
type describer struct {
	space   *image.Space
	listing *listing.Listing
	style   isa.Style
}

// search returns the map's references to a range, and if it is to scan the bytes, all that this finds as doubtful ones.
func (d describer) search(target notation.Range, scan bool) []flow.Reference {
	found := d.space.Map().Into(target)
	for i, r := range found {
		if !d.listing.IsAddress(r) {
			found[i].Known = flow.Doubtful
		}
	}
	if !scan {
		return found
	}
	for _, r := range scanForReferrers(d.space, target) {
		found = append(found, flow.Reference{Reference: isa.Reference{Use: r.Use}, From: r.Address, Known: flow.Doubtful})
	}
	return found
}

// scanForReferrers searches the bytes of a file. In an overlay every absolute address has a
// relocation, which relocationsTo finds, so only branches and jumps are looked for there.
func scanForReferrers(space *image.Space, target notation.Range) (found []isa.Referrer) {
	// This value is far more often a mask or a -1 than a pointer.
	const allOnes = 0xFFFFFF
	isOverlay, step := space.Program != nil && space.Program.Overlay, uint32(len(space.CPU.Nop()))
	for _, segment := range space.Segments {
		code := space.Code(segment)
		inInstruction := map[uint32]bool{} // An operand of an instruction that was found is not listed again as a pointer.
		for _, r := range code.Referrers(target) {
			in, _ := code.Decode(r.Address)
			inCode := space.Program == nil || slices.ContainsFunc(space.Program.Code, func(c notation.Range) bool { return c.Has(r.Address) })
			if inCode && (!isOverlay || r.Use == isa.Branches || r.Use == isa.Jumps) {
				found = append(found, r)
				for word := r.Address; word < r.Address+uint32(in.Len); word += step {
					inInstruction[word] = true
				}
			}
		}
		for address := code.Address; !isOverlay && code.Range().Covers(notation.Span(address, flow.PointerLen)); address += step {
			pointer := space.CPU.PointerTarget(space.Order.Uint32(code.From(address)))
			if pointer != 0 && pointer != allOnes && target.Has(pointer) && !inInstruction[address] {
				found = append(found, isa.Referrer{Address: address, Use: isa.PointsTo})
			}
		}
	}
	return found
}

// relocationsTo returns the words of a program that the loader points at a place.
func relocationsTo(space *image.Space, at Place) (found []flow.Reference) {
	if space.Program == nil || at.Space.Program == nil {
		return nil
	}
	addresses := map[string]uint32{}
	for _, symbol := range at.Space.Program.Symbols {
		addresses[symbol.Mangled] = symbol.Address
	}
	for _, r := range space.Program.Relocations {
		base, named := addresses[r.Symbol]
		isLocal := r.Symbol == "" && space == at.Space
		if r.Kind == snr2.High || !named && !isLocal || !notation.Span(at.Address, at.Size).Has(base+r.Target) {
			continue
		}
		var use isa.Use
		switch r.Kind {
		case snr2.Word:
			use = isa.PointsTo
		case snr2.Low:
			use = isa.Mentions
		default:
			in, _ := space.CPU.Decode(space.Program.At(r.Site), r.Site)
			use = cmp.Or(in.References[0].Use, isa.Jumps)
		}
		found = append(found, flow.Reference{Reference: isa.Reference{Use: use}, From: r.Site})
	}
	return found
}

// describe adds a reference's line of a listing, and the function that it is in.
func (d describer) describe(r flow.Reference) Reference {
	// On a CPU that builds an address in two halves, the listing starts this many bytes early, so that it sees the first.
	const lookBack = 64
	found := Reference{File: d.space.File, Use: r.Use, Known: r.Known, In: d.listing.Where(r.From)}
	code, _ := d.space.Around(r.From)
	if r.Use == isa.PointsTo {
		data, _ := d.space.Read(notation.Span(r.From, cmp.Or(int(r.Width), flow.PointerLen)))
		found.Line = isa.NewLine(d.space.CPU, r.From, data, "")
		return found
	}
	start := r.From
	if d.space.CPU.HasFixedLength() {
		start -= min(lookBack, start-code.Address)
	}
	for line := range isa.Lines(d.space.CPU, code.From(start), start, d.style) {
		found.Line = line
		if line.Address >= r.From {
			break
		}
	}
	found.Label = ""
	if r.Via == flow.Register {
		found.Comment = "through a register"
	}
	return found
}
