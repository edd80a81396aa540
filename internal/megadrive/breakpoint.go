package megadrive

import (
	"slices"

	"romgraft/internal/cpu/m68k"
	"romgraft/internal/cpu/m68k/core"
)

// Trigger is what sets off a breakpoint.
type Trigger uint8

// The triggers. A read or write is one by the 68000 that covers the address.
const (
	OnRead    = Trigger(core.Read)
	OnWrite   = Trigger(core.Write)
	OnExecute = OnWrite + 1
)

// Hit is one access or instruction that set off a breakpoint.
type Hit struct {
	Address uint32 // where the access starts
	Value   uint32 // what was read or written; for an instruction, its first word
	Size    int
}

type breakpoint struct {
	trigger Trigger
	address uint32
	call    func(Hit)
	removed bool
}

type watchList struct {
	points         []*breakpoint
	midInstruction bool
}

// canonical gives the mirrors of work RAM one address.
func canonical(address uint32) uint32 {
	if address &= m68k.AddressMask; address >= ramStart {
		return address | 0xFF0000
	}
	return address
}

// Break has call called before each execution of an address, or after each read or write of it.
func (c *Console) Break(trigger Trigger, address uint32, call func(Hit)) (remove func()) {
	b := &breakpoint{trigger: trigger, address: canonical(address), call: call}
	c.watch.points = append(c.watch.points, b)
	c.arm(b)
	return func() {
		// The list is copied because a callback may be going through it.
		b.removed = true
		c.watch.points = slices.DeleteFunc(slices.Clone(c.watch.points), func(other *breakpoint) bool { return other == b })
		c.arm(b)
	}
}

// arm tells the CPU whether any breakpoint still needs the place of b, in every mirror.
func (c *Console) arm(b *breakpoint) {
	needed := slices.ContainsFunc(c.watch.points, func(other *breakpoint) bool {
		return other.trigger == b.trigger && (other.address == b.address || b.trigger != OnExecute && other.address>>16 == b.address>>16)
	})
	if b.trigger != OnExecute {
		var watched []uint32
		for _, other := range c.watch.points {
			if other.trigger == b.trigger {
				watched = append(watched, other.address)
			}
		}
		c.cpu.Narrow(core.Access(b.trigger), watched)
	}
	for address := b.address; canonical(address) == b.address; address -= core.PageSize {
		if b.trigger == OnExecute {
			c.cpu.SetBreakpoint(address, needed)
		} else {
			c.cpu.Watch(core.Access(b.trigger), int(address>>16), needed)
		}
	}
}

func (c *Console) onExecute(address uint32) {
	c.fire(OnExecute, 1, Hit{address, c.Read(address, 2), 2})
}

func (c *Console) onAccess(kind core.Access, address uint32, size m68k.Size, value uint32) {
	c.watch.midInstruction = true
	c.fire(Trigger(kind), uint32(size), Hit{address, value, int(size)})
	c.watch.midInstruction = false
}

func (c *Console) fire(trigger Trigger, covered uint32, hit Hit) {
	hit.Address = canonical(hit.Address)
	for _, b := range c.watch.points {
		if b.address-hit.Address < covered && b.trigger == trigger && !b.removed {
			b.call(hit)
		}
	}
}
