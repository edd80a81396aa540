package script

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	lua "github.com/yuin/gopher-lua"

	"romgraft/internal/cpu/m68k"
	"romgraft/internal/emu/megadrive/vdp"
)

// This file has BizHawk's memory and mainmemory modules, which differ only in the domain that they use when a call names none.

const (
	mainDomain = "68K RAM"
	busDomain  = "M68K BUS"
)

// memoryModule is one of the two modules.
type memoryModule struct {
	*Bot
	domain string // empty until the script chooses one
	warned bool   // about an address that it could not use
}

func (b *Bot) openMemory() {
	b.memory, b.mainMemory = memoryModule{Bot: b}, memoryModule{Bot: b, domain: mainDomain}
	chosen, main := &b.memory, &b.mainMemory
	current := func(L *lua.LState) int { return Return(L, lua.LString(cmp.Or(chosen.domain, busDomain))) }
	size := func(L *lua.LState) int {
		name := L.OptString(1, cmp.Or(chosen.domain, busDomain))
		b.Check(L, checkDomain(name))
		return Return(L, lua.LNumber(domainSize(name)))
	}
	b.Module("memory", chosen.functions())
	b.Module("memory", map[string]lua.LGFunction{
		"usememorydomain": func(L *lua.LState) int {
			b.Check(L, checkDomain(L.CheckString(1)))
			chosen.domain = L.CheckString(1)
			return Return(L, lua.LTrue)
		},
		"getcurrentmemorydomain": current, "getmemorydomainsize": size, "getcurrentmemorydomainsize": size,
		"getmemorydomainlist": func(L *lua.LState) int {
			list := L.NewTable()
			for i, name := range domainNames() {
				list.RawSetInt(i, lua.LString(name)) // BizHawk counts this list from 0.
			}
			return Return(L, list)
		},
	})
	b.Module("mainmemory", main.functions())
	b.Module("mainmemory", map[string]lua.LGFunction{
		"getname": constant(lua.LString(mainDomain)), "getcurrentmemorydomainsize": constant(lua.LNumber(domainSize(mainDomain))),
	})
}

func domainSize(name string) uint32 {
	return cmp.Or(uint32(vdp.Memory(name).Size()), domains[name].size, m68k.AddressMask+1)
}

func (m *memoryModule) functions() map[string]lua.LGFunction {
	functions := m.MemoryFunctions(m.console, "_be")
	for name, a := range Accessors("_be") {
		functions[name] = m.inDomain(functions[name], a)
	}
	functions["readbyte"], functions["writebyte"] = functions["read_u8"], m.sparingROM(functions["write_u8"])
	bytes := byteAccess{functions["read_u8"], functions["write_u8"]}
	for _, form := range []byteForm{{3, "_be"}, {2, "_le"}, {3, "_le"}, {4, "_le"}} {
		suffix := strconv.Itoa(8*form.size) + form.order
		functions["read_u"+suffix], functions["read_s"+suffix] = bytes.reader(form, false), bytes.reader(form, true)
		functions["write_u"+suffix], functions["write_s"+suffix] = bytes.writer(form), bytes.writer(form)
	}
	functions["readbyterange"], functions["read_bytes_as_array"] = bytes.rangeReader(0), bytes.rangeReader(1)
	functions["write_bytes_as_array"] = bytes.writeArray
	return functions
}

// inDomain makes a memory function use the module's domain when a call names none. Scripts for BizHawk follow a game's
// pointers before the game has set them, and count on an address outside the domain to read as 0. So that is only a warning.
func (m *memoryModule) inDomain(function lua.LGFunction, a Accessor) lua.LGFunction {
	domainArg := 2
	if a.Writes {
		domainArg = 3
	}
	return func(L *lua.LState) int {
		if m.domain == "" || L.Get(domainArg) != lua.LNil {
			return function(L)
		}
		address, last := Word(L, 1), domainSize(m.domain)-uint32(a.Size)
		if d, onBus := domains[m.domain]; address > last && (!onBus || address&m68k.AddressMask-d.base > last) {
			m.warnOnce(L, fmt.Sprintf("$%X lies outside %s; such reads give 0, and such writes do nothing", address, m.domain))
			return Return(L, lua.LNumber(0))
		}
		L.SetTop(domainArg - 1)
		L.Push(lua.LString(m.domain))
		return function(L)
	}
}

// sparingROM makes a write to the cartridge a warning, if no domain was named. Older scripts for BizHawk give writebyte an
// offset in RAM, which on the bus is an address in ROM.
func (m *memoryModule) sparingROM(write lua.LGFunction) lua.LGFunction {
	return func(L *lua.LState) int {
		if m.domain != "" || L.Get(3) != lua.LNil || Word(L, 1) >= domainSize(mainDomain) {
			return write(L)
		}
		m.warnOnce(L, fmt.Sprintf("$%X is in ROM, so such writes do nothing; for RAM, call memory.usememorydomain(%q) first", Word(L, 1), mainDomain))
		return 0
	}
}

func (m *memoryModule) warnOnce(L *lua.LState, text string) {
	if !m.warned {
		m.warned = true
		fmt.Fprintf(m.options.Output, "%v: warning: %s\n", Caller(L), text)
	}
}

// byteAccess builds the less common functions on a module's read_u8 and write_u8.
type byteAccess struct{ read, write lua.LGFunction }

// byteForm is the size of a number in bytes, and its order, which is "_be" or "_le".
type byteForm struct {
	size  int
	order string
}

// shifts returns the place of each byte in the number.
func (f byteForm) shifts() []int {
	shifts := []int{0, 8, 16, 24}[:f.size]
	if f.order == "_be" {
		slices.Reverse(shifts)
	}
	return shifts
}

// callWith calls a function with other arguments in place of the caller's own, and returns the value that it leaves on top.
func callWith(L *lua.LState, function lua.LGFunction, args ...lua.LValue) lua.LValue {
	L.SetTop(0)
	for _, arg := range args {
		L.Push(arg)
	}
	function(L)
	return L.Get(-1)
}

func (b byteAccess) reader(form byteForm, signed bool) lua.LGFunction {
	return func(L *lua.LState) int {
		address, domain, value := Word(L, 1), L.Get(2), int64(0)
		for i, shift := range form.shifts() {
			value |= int64(lua.LVAsNumber(callWith(L, b.read, lua.LNumber(address+uint32(i)), domain))) << shift
		}
		if unused := 64 - 8*form.size; signed {
			value = value << unused >> unused
		}
		return Return(L, lua.LNumber(value))
	}
}

func (b byteAccess) writer(form byteForm) lua.LGFunction {
	return func(L *lua.LState) int {
		address, value, domain := Word(L, 1), Bits(L, 2), L.Get(3)
		for i, shift := range form.shifts() {
			callWith(L, b.write, lua.LNumber(address+uint32(i)), lua.LNumber(uint8(value>>shift)), domain)
		}
		return 0
	}
}

// rangeReader returns a function that reads bytes into a table, from the index first on.
func (b byteAccess) rangeReader(first int) lua.LGFunction {
	return func(L *lua.LState) int {
		address, length, domain, table := Word(L, 1), integer(L, 2), L.Get(3), L.NewTable()
		if length > int(domainSize(busDomain)) {
			L.ArgError(2, "no domain has that many bytes")
		}
		for i := range length {
			table.RawSetInt(first+i, callWith(L, b.read, lua.LNumber(address+uint32(i)), domain))
		}
		return Return(L, table)
	}
}

func (b byteAccess) writeArray(L *lua.LState) int {
	address, table, domain := Word(L, 1), L.CheckTable(2), L.Get(3)
	for i := range table.Len() {
		callWith(L, b.write, lua.LNumber(address+uint32(i)), table.RawGetInt(i+1), domain)
	}
	return 0
}
