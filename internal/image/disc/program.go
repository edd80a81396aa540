package disc

import (
	"cmp"
	"encoding/binary"
	"io/fs"
	"slices"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/format/elf"
	"romgraft/internal/format/snr2"
)

// Program is an executable or an overlay, seen by address.
type Program struct {
	Node  *Node
	Bytes []byte // the whole file
	// Overlay is set for a module that is linked at 0 and moved when loaded. Its addresses are
	// its file offsets, it has no Entry, and it runs with the GP of its executable.
	Overlay  bool
	Entry    uint32
	Starts   []uint32 // the routines of an overlay that the loader calls
	GP       uint32   // 0 if unknown
	Segments []elf.Segment
	Sections []elf.Section
	// Code is where instructions may lie, in order. An overlay does not mark its code, so there it is an estimate.
	Code        []notation.Range
	Symbols     []Symbol          // those it defines, by address
	Relocations []snr2.Relocation // by site
	// Links is an overlay's link table, or that of an executable, which lies at LinksAt. It is nil for an executable without one.
	Links   *snr2.Module
	LinksAt uint32
}

// Programs lists the executables and overlays in the tree's folders. It stays out of archives, which may hold gigabytes.
func (t *Tree) Programs() (programs []*Node, err error) {
	err = t.Root.Walk(func(n *Node) error {
		switch kind := n.Kind(); {
		case kind == Executable || kind == Overlay:
			programs = append(programs, n)
		case kind != Folder && n != t.Root:
			return fs.SkipDir
		}
		return nil
	})
	return programs, err
}

// Program reads the node as an executable or an overlay.
func (n *Node) Program() (*Program, error) {
	r, err := n.Reader()
	if err != nil {
		return nil, err
	}
	p := &Program{Node: n, Overlay: n.Kind() == Overlay}
	if !p.Overlay && n.Kind() != Executable {
		if start := head(r); elf.Is(start) {
			return nil, elf.Foreign(n.String(), start)
		}
		return nil, diag.Errorf("%v is not a PlayStation 2 executable or overlay", n).Commandf("`romgraft disc ls` shows what each file is").
			Pagef("check the file's path")
	}
	p.Bytes, err = n.Bytes()
	if err != nil {
		return nil, err
	}
	if p.Overlay {
		err = p.readOverlay()
	} else {
		err = p.readExecutable()
	}
	if err != nil {
		return nil, n.locateError(err)
	}
	p.sortSymbols()
	return p, nil
}

func (p *Program) readExecutable() error {
	file, err := elf.Parse(p.Bytes)
	if err != nil {
		return err
	}
	p.Entry, p.GP, p.Segments, p.Sections = file.Entry, file.GP, file.Segments, file.Sections
	if file.Links != nil {
		p.Links, p.LinksAt, p.Relocations = file.Links, file.LinksAt, file.Links.Relocations
	}
	for _, s := range file.Symbols {
		p.addSymbol(s.Name, s.Address, s.Size)
	}
	for _, s := range file.Sections {
		if s.Code && len(p.At(s.Range.Start)) >= s.Range.Len() {
			p.Code = append(p.Code, s.Range)
		}
	}
	hasCodeSections := p.Code != nil
	for _, s := range file.Segments {
		// A segment that a mod has added has no sections.
		isDescribed := hasCodeSections && slices.ContainsFunc(file.Sections, func(section elf.Section) bool { return section.Range.Overlaps(s.Range) })
		if !isDescribed && s.Range.Len() > 0 && (s.Code || s.Range.Has(p.Entry)) {
			p.Code = append(p.Code, s.Range)
		}
	}
	slices.SortFunc(p.Code, func(a, b notation.Range) int { return cmp.Compare(a.Start, b.Start) })
	return nil
}

func (p *Program) readOverlay() error {
	module, err := snr2.Parse(p.Bytes)
	if err != nil {
		return err
	}
	p.Segments = []elf.Segment{{Range: notation.Range{End: module.End}, MemorySize: module.End, Code: true}}
	p.Links, p.Starts, p.Relocations = module, module.Starts, module.Relocations
	for _, s := range module.Symbols {
		if s.Binding != snr2.Import {
			p.addSymbol(s.Name, s.Value, 0)
		}
	}
	// Data follows the code, which ends with the delay slot of its last return or relocated instruction.
	const jrRA = 0x03E00008
	for end := module.End &^ 3; end > snr2.HeaderSize; end -= 4 {
		r, relocated := p.RelocationAt(end - 4)
		if relocated && r.Kind != snr2.Word || binary.LittleEndian.Uint32(p.Bytes[end-4:]) == jrRA {
			p.Code = []notation.Range{{Start: snr2.HeaderSize, End: min(end+4, module.End&^3)}}
			break
		}
	}
	return nil
}

// HasCodeAt reports whether an address lies where instructions may.
func (p *Program) HasCodeAt(address uint32) bool {
	return slices.ContainsFunc(p.Code, func(r notation.Range) bool { return r.Has(address) })
}

// CRC returns the number by which PCSX2 knows the game that this executable starts.
func (p *Program) CRC() uint32 { return elf.CRC(p.Bytes) }

func (p *Program) segment(address uint32) (elf.Segment, bool) {
	for _, s := range p.Segments {
		if s.Range.Has(address) {
			return s, true
		}
	}
	return elf.Segment{}, false
}

// Offset returns where an address lies in the file.
func (p *Program) Offset(address uint32) (int, bool) {
	s, ok := p.segment(address)
	return int(s.Offset) + int(address-s.Range.Start), ok
}

// Address returns where a byte of the file is loaded.
func (p *Program) Address(offset int) (uint32, bool) {
	for _, s := range p.Segments {
		if inner := offset - int(s.Offset); inner >= 0 && inner < s.Range.Len() {
			return s.Range.Start + uint32(inner), true
		}
	}
	return 0, false
}

// At returns the bytes from an address to the end of its segment, or nil if the file does not hold it.
func (p *Program) At(address uint32) []byte {
	s, ok := p.segment(address)
	if !ok {
		return nil
	}
	return p.Bytes[s.Offset:][address-s.Range.Start : s.Range.Len()]
}

// RelocationAt returns what the loader puts in the word at an address.
func (p *Program) RelocationAt(site uint32) (snr2.Relocation, bool) {
	i, ok := slices.BinarySearchFunc(p.Relocations, site, func(r snr2.Relocation, site uint32) int { return cmp.Compare(r.Site, site) })
	if !ok {
		return snr2.Relocation{}, false
	}
	return p.Relocations[i], true
}
