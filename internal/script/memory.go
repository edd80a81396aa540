package script

import (
	"maps"

	lua "github.com/yuin/gopher-lua"

	"romgraft/internal/diag"
)

// Memory is an address space. Values are in its own byte order.
type Memory interface {
	Read(address uint32, size int) (uint32, error)
	Write(address uint32, size int, value uint32) error
}

// accessor is one of the memory functions, without its read_ or write_.
type accessor struct {
	name   string
	size   int
	signed bool
}

var accessors = []accessor{{"u8", 1, false}, {"s8", 1, true}, {"u16", 2, false}, {"s16", 2, true}, {"u32", 4, false}, {"s32", 4, true}}

// domains are where BizHawk's memory domains lie on the 68000's bus.
var domains = map[string]uint32{"M68K BUS": 0, "System Bus": 0, "MD CART": 0, "68K RAM": 0xFF0000, "Z80 RAM": 0xA00000}

// address returns the first argument, counted from the domain that a later one may name.
func (s *Sandbox) address(L *lua.LState, domainArg int) uint32 {
	name, named := L.Get(domainArg).(lua.LString)
	base, known := domains[string(name)]
	if named && !known {
		s.Check(L, diag.Errorf("there is no memory domain %q", name).Suggest("", maps.Keys(domains)))
	}
	return base + Bits(L, 1)
}

// MemoryFunctions returns read_u8 and its kin. Those wider than a byte exist
// with and without order, the suffix of the memory's byte order: "_be" or "_le".
func (s *Sandbox) MemoryFunctions(memory Memory, order string) map[string]lua.LGFunction {
	functions := map[string]lua.LGFunction{}
	for _, a := range accessors {
		read := func(L *lua.LState) int {
			value, err := memory.Read(s.address(L, 2), a.size)
			if s.Check(L, err); a.signed {
				unused := 32 - 8*a.size
				return Return(L, lua.LNumber(int32(value<<unused)>>unused))
			}
			return Return(L, lua.LNumber(value))
		}
		write := func(L *lua.LState) int {
			s.Check(L, memory.Write(s.address(L, 3), a.size, Bits(L, 2)))
			return 0
		}
		if functions["read_"+a.name], functions["write_"+a.name] = read, write; a.size > 1 {
			functions["read_"+a.name+order], functions["write_"+a.name+order] = read, write
		}
	}
	return functions
}
