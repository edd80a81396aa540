package measure

import (
	"slices"

	"romgraft/internal/base/notation"
	"romgraft/internal/cpu/m68k"
	"romgraft/internal/format/dump/mdrom"
	"romgraft/internal/image"
	"romgraft/internal/mod/plan"
)

// changedSites returns where a modded plan has rewritten the game itself. What it put in free space is reached only from there.
func changedSites(base, modded *plan.Plan, baseROM []byte) (changes []Change) {
	for _, edit := range plan.Differences(base, modded) {
		change := Change{Range: edit.Range(), Code: true, FirstInstruction: edit.Address}
		if !edit.HasCode() {
			change = changeOfAnyKind(edit.Range(), baseROM)
		}
		if edit.Kind != plan.Free && edit.Kind != plan.Header && !slices.Contains(changes, change) {
			changes = append(changes, change)
		}
	}
	return changes
}

// changedBytes returns where a ROM that has no plan differs from the base, in its vectors or past its header.
func changedBytes(baseROM, rom []byte) (changes []Change) {
	const vectorsEnd = 0x100
	rom = slices.Clone(rom)
	if min(len(baseROM), len(rom)) >= mdrom.HeaderEnd {
		copy(rom[vectorsEnd:], baseROM[vectorsEnd:mdrom.HeaderEnd])
	}
	for _, changed := range image.Changes(baseROM, rom, m68k.MaxLen) {
		if int(changed.End) <= len(baseROM) {
			changes = append(changes, changeOfAnyKind(changed, baseROM))
		}
	}
	return changes
}

// changeOfAnyKind describes changed bytes that may be data, or the operand of an instruction that starts before them.
// It looks back for the earliest instruction that could reach into them, so that a breakpoint can be set there.
func changeOfAnyKind(changed notation.Range, baseROM []byte) Change {
	change := Change{Range: changed, FirstInstruction: changed.Start &^ 1}
	for at := (changed.Start - min(changed.Start, m68k.MaxLen)) &^ 1; at < change.FirstInstruction && int(at) < len(baseROM); at += 2 {
		if instruction, ok := m68k.Decode(baseROM[at:], at); ok && at+uint32(instruction.Len) > changed.Start {
			change.FirstInstruction = at
		}
	}
	return change
}
