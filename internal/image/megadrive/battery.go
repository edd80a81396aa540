package megadrive

import (
	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/cpu/isa"
	"romgraft/internal/format/dump/mdrom"
	"romgraft/internal/image"
	"romgraft/internal/image/codemap"
)

// lowestBattery is the address at which cartridges usually map battery RAM.
const lowestBattery = 0x200000

// Reserved implements image.Platform. It returns the addresses of an EEPROM, and battery RAM: the range that the header declares, and
// any that the game's code uses beyond the end of its ROM, where nothing else can answer.
func (Platform) Reserved(img *image.Image, grownSize uint32, references codemap.Cautious) (reserved []image.Reservation) {
	var declared image.Reservation
	header := mdrom.ReadHeader(img.ROM)
	if header.EEPROM != nil {
		// The board answers in place of ROM, so nothing new can go there. ROM that the game already has there is reached by switching banks.
		declared.Range = header.EEPROM.Range()
		reserved = append(reserved, declared)
	}
	if battery := header.Battery; battery != nil {
		declared.Range = battery.Range
		if img.Size <= int64(battery.Range.Start) && grownSize > battery.Range.Start {
			declared.OnGrowth = overlapWarning(battery.Range)
		}
		reserved = append(reserved, declared)
	}
	beyond := img.Growth(grownSize)
	beyond.Start = max(beyond.Start, lowestBattery)
	warned := false
	for _, r := range references.Into(beyond) {
		// A number or a pointer may match by chance, so it counts only if it is the usual address itself.
		doubtful := (r.MayBeNumber || r.Use == isa.PointsTo) && r.Address&^1 != lowestBattery
		undeclared := image.Reservation{Range: batteryBank(r.Address)}
		if doubtful || r.Transfers() || declared.Range.Overlaps(undeclared.Range) {
			continue
		}
		if !warned {
			main, _ := img.Space("") // A ROM always has one.
			undeclared.OnGrowth = overlapWarning(undeclared.Range).Notef("the header declares none there, but %s", main.Describe(r))
			warned = true
		}
		reserved = append(reserved, undeclared)
	}
	return reserved
}

// batteryBank returns the 64 KiB around an address, which is as much as most cartridges give to battery RAM.
func batteryBank(address uint32) notation.Range {
	const size = 64 << 10
	return notation.Span(address&^(size-1), size)
}

func overlapWarning(battery notation.Range) *diag.Message {
	return diag.Warnf("the ROM now overlaps battery RAM at %v, so the game must switch banks to reach it", battery).
		Nextf("add a mod that sets bit 0 of $A130F1 around each access, or expand to $%X at most", battery.Start)
}
