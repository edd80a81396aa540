package prove

import (
	"romgraft/internal/base/diag"
	"romgraft/internal/image"
)

// Construct runs the routine with which an overlay fills its tables when it is loaded, and writes what that leaves in the
// overlay into the space. If the routine cannot be run, the space stays as it is, and the result is a warning.
func Construct(space *image.Space, entry uint32, file string) *diag.Message {
	m := newMachine(space)
	m.begin(0, true)
	end, _ := m.execute(&route{entry: entry}, false) // Only stubs and ports can fail.
	if end.fault != nil {
		return diag.Warnf("the constructors of %s cannot be run, so the tables that they fill hold zeros: %v", file, end.fault).
			Commandf("if the routine needs those, take all memory from a dump with --ram").Pagef("if the routine needs those, give them in the proof")
	}
	overlay, _ := space.Around(entry)
	for address, run := range m.memory.written.Runs() {
		if overlay.Range().Has(address) {
			copy(overlay.From(address), run)
		}
	}
	return nil
}
