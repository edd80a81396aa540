package prove

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"romgraft/internal/diag"
	"romgraft/internal/script"
)

// difference is a register, a byte of memory, or else the exit.
type difference struct {
	slot    int // or -1
	memory  bool
	address uint32
}

func (r *run) differences() []difference {
	list := r.found[:0]
	for slot := range r.old.differing(r.next.cpu).without(r.scratch).all {
		list = append(list, difference{slot: slot})
	}
	if r.old.pc() != r.next.pc() {
		list = append(list, difference{slot: -1})
	}
	others := len(list)
	for _, m := range []*machine{r.old, r.next} {
		if len(m.memory.written.dirty) == 0 {
			continue
		}
		dead := m.deadStack()
		for address := range m.memory.written.addresses() {
			if !dead.Has(address) && r.old.memory.peek(address) != r.next.memory.peek(address) && !within(r.sides.RAM, address) {
				list = append(list, difference{-1, true, address})
			}
		}
	}
	if len(list) > others {
		slices.SortFunc(list[others:], func(a, b difference) int { return cmp.Compare(a.address, b.address) })
		list = slices.Compact(list)
	}
	r.found = list
	return list
}

// judge returns why a case fails, or nil.
func (r *run) judge(differences []difference) (*diag.Message, error) {
	old, next := r.old.view, r.next.view
	if len(differences) > 0 && r.allow == nil {
		return diag.Errorf("the new code differs: %s", r.describe(differences)).Nextf("correct the mod; if that is meant, say so with allow or scratch"), nil
	}
	if len(differences) > 0 {
		clear(r.seen.addresses)
		r.seen.slots, r.seen.pc = slotSet{}, false
		allowed, err := r.Call(r.allow, r.present(), old, next)
		if err != nil || lua.LVIsFalse(allowed) {
			return diag.Errorf("allow does not accept this: %s", r.describe(differences)).At(script.Place(r.allow)).Nextf("correct the mod, or the rule"), err
		}
		if rest := slices.DeleteFunc(differences, r.seen.covers); len(rest) > 0 {
			return diag.Errorf("the new code also differs in what allow does not read: %s", r.describe(rest)).At(script.Place(r.allow)).
				Nextf("correct the mod; if that is meant, test it in allow or list it in scratch"), nil
		}
	}
	if r.check != nil {
		if holds, err := r.Call(r.check, r.present(), next, old); err != nil || lua.LVIsFalse(holds) {
			return diag.Errorf("check returns %v", holds).At(script.Place(r.check)).Nextf("correct the mod, or the rule"), err
		}
	}
	return nil, nil
}

func (s *seen) covers(d difference) bool {
	return d.memory && s.addresses[d.address] || d.slot >= 0 && s.slots.has(d.slot) || !d.memory && d.slot < 0 && s.pc
}

func (r *run) describe(differences []difference) string {
	const longest = 6
	var parts []string
	for _, d := range differences[:min(len(differences), longest)] {
		switch {
		case d.memory:
			parts = append(parts, fmt.Sprintf("byte $%06X $%02X -> $%02X", d.address, r.old.memory.peek(d.address), r.next.memory.peek(d.address)))
		case d.slot < 0:
			parts = append(parts, fmt.Sprintf("exit $%06X -> $%06X", r.old.pc(), r.next.pc()))
		case r.old.get(d.slot) == r.next.get(d.slot):
			parts = append(parts, r.old.slots()[d.slot]+" in its upper bits")
		default:
			parts = append(parts, fmt.Sprintf("%s %s -> %s", r.old.slots()[d.slot], number(r.old.get(d.slot)), number(r.next.get(d.slot))))
		}
	}
	if len(differences) > longest {
		parts = append(parts, fmt.Sprintf("%d more", len(differences)-longest))
	}
	return strings.Join(parts, ", ")
}

// number writes what may be a count in decimal, and what is more likely an address or junk in hex.
func number(n int64) string {
	if n > -1<<16 && n < 1<<16 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("$%X", uint32(n))
}
