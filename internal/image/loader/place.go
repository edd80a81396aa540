package loader

import (
	"bytes"
	"maps"
	"slices"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/image"
)

// Shift is the distance between the two addresses at which a proof loads an overlay. It turns over bit 15 of every address, so
// each lui pair is tried with a low half of either sign.
const Shift = 0x8000

const (
	// firstBase is in the upper half of the console's memory, and is no round number that a proof would choose for its own data.
	firstBase = 0x1525000
	// PastMemory lies beyond the console's memory and the simulator's stack, so an overlay there hides nothing.
	PastMemory = 0x4005000
	// stackRoom is the end of the console's memory, which games keep for their stacks.
	stackRoom = 1 << 20
	// spacing is left between overlays, for Shift and for what mods add.
	spacing = 0x40000
)

// Place returns load addresses for overlays, one after the other. They lie in the console's memory above the executable if they
// fit there, and otherwise past it. sizes has the most bytes that each needs.
func Place(main *image.Space, memory notation.Range, files []string, sizes []int) []Placement {
	from := uint32(firstBase)
	for _, segment := range main.Program.Segments {
		for memory.Has(segment.Range.Start) && from < min(segment.Range.Start+segment.MemorySize, memory.End) {
			from += spacing
		}
	}
	placements, end := PlaceFrom(from, files, sizes)
	if end > memory.End-stackRoom {
		placements, _ = PlaceFrom(PastMemory, files, sizes)
	}
	return placements
}

// PlaceFrom is Place from a given address. It also returns where the last overlay ends.
func PlaceFrom(base uint32, files []string, sizes []int) (placements []Placement, end uint32) {
	for i, file := range files {
		placements = append(placements, Placement{file, base})
		base += uint32(sizes[i]+Shift)/spacing*spacing + spacing
	}
	return placements, base
}

// Find returns where a dump of memory has an overlay loaded, in any of some versions. It is an error if there are several places.
func Find(ram []byte, versions ...*image.Space) (base uint32, found bool, err error) {
	var bases []uint32
	for _, v := range versions {
		bases = append(bases, v.Program.Links.Bases(v.Data, ram)...)
	}
	bases = slices.Compact(slices.Sorted(slices.Values(bases)))
	if len(bases) > 1 {
		return 0, false, diag.Errorf("the dump holds %s at both $%06X and $%06X, and one of those is left over", versions[0].File, bases[0], bases[1]).
			Commandf("give the one that is in use with --base")
	}
	if len(bases) == 0 {
		return 0, false, nil
	}
	return bases[0], true, nil
}

// ApplyMods writes into a dump of memory what mods change in the loaded programs. A dump that has their changes to the code
// already keeps what they have added, and so the values of their variables. start is the address of the dump's first byte.
func ApplyMods(ram []byte, start uint32, clean, modded *image.Space) {
	changed, added, lacksCode, hasCode := map[uint32]byte{}, map[uint32]byte{}, false, false
	for _, segment := range modded.Segments {
		old, _ := clean.Around(segment.Address)
		for i, b := range modded.Code(segment).Bytes {
			address := segment.Address + uint32(i)
			switch offset := address - start; {
			case int64(offset) >= int64(len(ram)):
			case !old.Range().Has(address):
				added[offset] = b
			case old.Bytes[address-old.Address] != b:
				changed[offset] = b
				if clean.Program.HasCodeAt(address) {
					lacksCode, hasCode = lacksCode || ram[offset] != b, true
				}
			}
		}
	}
	if hasCode && !lacksCode {
		return
	}
	maps.Copy(changed, added)
	for offset, b := range changed {
		ram[offset] = b
	}
}

// FirstOtherCode returns the first instruction of an executable that a dump of memory does not have, leaving out those that the
// loader completes. It needs the executable's sections, since without them variables would count as code.
func FirstOtherCode(ram []byte, start uint32, main *image.Space) (uint32, bool) {
	const wordSize = 4
	if main.Program == nil || len(main.Program.Sections) == 0 {
		return 0, false
	}
	for _, code := range main.Program.Code {
		own := main.Program.At(code.Start)
		for i := 0; i+wordSize <= code.Len() && int64(code.Start-start)+int64(i)+wordSize <= int64(len(ram)); i += wordSize {
			address := code.Start + uint32(i)
			if !bytes.Equal(own[i:][:wordSize], ram[address-start:][:wordSize]) {
				if _, relocated := main.Program.RelocationAt(address); !relocated {
					return address, true
				}
			}
		}
	}
	return 0, false
}
