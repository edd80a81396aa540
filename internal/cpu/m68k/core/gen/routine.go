package main

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"romgraft/internal/cpu/m68k"
)

// routine writes the body of one variant's function.
type routine struct {
	m68k.Variant
	body strings.Builder
}

var (
	storeStatement = regexp.MustCompile(`(^|; )dst = (.*)$`)
	methodCall     = regexp.MustCompile(`\bc\.\w+\(`)
	signedSource   = regexp.MustCompile(`signed\(src\)`)
	identifier     = regexp.MustCompile(`\b[A-Za-z]+\b`)
)

func uses(effect, name string) bool {
	return regexp.MustCompile(`\b` + name + `\b`).MatchString(effect)
}

// cutStore splits an effect into its statements and the value, if any, that it stores in the last operand.
func cutStore(effect string) (statements, stored string) {
	if match := storeStatement.FindStringSubmatch(effect); match != nil {
		return strings.TrimSuffix(effect, match[0]), match[2]
	}
	return effect, ""
}

func (r *routine) line(format string, args ...any) { fmt.Fprintf(&r.body, format+"\n", args...) }

func (r *routine) modes() []m68k.Mode { return r.Modes[:len(r.Form.Fields)] }

func (r *routine) name() string {
	var operands []string
	for _, mode := range r.modes() {
		operands = append(operands, modeNames[mode])
	}
	return r.Form.Mnemonic + [...]string{" ", ".b ", ".w ", "", ".l "}[r.Form.Size] + strings.Join(operands, ",")
}

// write emits the privilege check, the cycles, the operands that the effect uses, the effect, and the store of its result.
func (r *routine) write(effect string) {
	if r.Form.Privileged {
		r.line("if c.system&FlagSupervisor == 0 { c.refuse(VectorPrivilege); return }")
	}
	cycles, last := r.Form.BaseCycles(r.modes()), len(r.modes())-1
	r.line("cycles += %d", cycles)
	if uses(effect, "mask") {
		r.line("mask := c.fetch16()")
	}
	effect, stored := cutStore(effect)
	all := macros.Expand(effect) + " " + stored
	if last == 0 && uses(all, "src") {
		r.line("const src = 1") // a shift of memory has no count
	}
	for i, mode := range r.modes() {
		value, address := "src", "from"
		if i == last {
			value = "dst"
		}
		if i == last || !uses(all, "src") {
			address = "addr"
		}
		needed := uses(all, value) || uses(all, address) || i == last && stored != ""
		if needed && (mode.InMemory() || mode == m68k.Target) {
			r.address(i, address)
		}
		if uses(all, value) {
			r.load(i, address, value)
		}
	}
	if stored != "" {
		effect += "\nresult := " + stored
	}
	if effect != "" {
		r.line("%s", strings.ReplaceAll(strings.TrimSpace(r.expand(effect, r.register)), "; \n", "; "))
	}
	if stored != "" {
		r.store(last, uses(all, "dst"))
	}
}

// expand puts Go in the place of an effect's names. register gives the expression for the register of an operand.
func (r *routine) expand(effect string, register func(operand int) string) string {
	extended := "src"
	if r.Form.Size == m68k.Word {
		extended = "uint32(int16(src))"
	}
	return identifier.ReplaceAllStringFunc(signedSource.ReplaceAllLiteralString(effect, extended), func(word string) string {
		switch word {
		case "size":
			return [...]string{m68k.Byte: "wByte", m68k.Word: "wWord", m68k.Long: "wLong"}[r.Form.Size]
		case "cond":
			if r.Form.Cond&1 != 0 {
				return "!(" + conditions[r.Form.Cond/2] + ")"
			}
			return conditions[r.Form.Cond/2]
		case "RX":
			return register(0)
		case "RY":
			return register(len(r.modes()) - 1)
		case "NAME":
			return r.Form.Name
		case "CYCLES":
			return strconv.Itoa(r.Form.BaseCycles(r.modes()))
		}
		return word
	})
}

// number is the expression for the three bits of operand i's register.
func (r *routine) number(i int) string {
	if place := r.Form.Fields[i].Place; place == m68k.InX || place == m68k.InMoveEA {
		return "op>>9&7"
	}
	return "op&7"
}

func (r *routine) register(i int) string {
	if r.Modes[i] == m68k.DataReg {
		return "c.file[" + r.number(i) + "]"
	}
	return "c.file[A0+" + r.number(i) + "]"
}

func (r *routine) address(i int, name string) {
	register, step := r.register(i), strconv.Itoa(int(r.Form.Size))
	if r.Form.Size == m68k.Byte {
		step = "1 + (" + r.number(i) + "+1)>>3" // the stack pointer stays even
	}
	switch r.Modes[i] {
	case m68k.Indirect:
		r.line("%s := %s", name, register)
	case m68k.PostInc:
		r.line("%s := %s\n%[2]s += %s", name, register, step)
	case m68k.PreDec:
		r.line("%s := %s - (%s)\n%[2]s = %[1]s", name, register, step)
	case m68k.Disp:
		r.line("%s := c.displaced(%s)", name, register)
	case m68k.Indexed:
		r.line("%s := c.indexed(%s)", name, register)
	case m68k.AbsShort:
		r.line("%s := c.displaced(0)", name)
	case m68k.AbsLong:
		r.line("%s := c.fetch32()", name)
	case m68k.PCIndexed:
		r.line("%s := c.indexed(c.PC)", name)
	default:
		if r.Form.Fields[i].Place == m68k.InLowByte {
			r.line("%s := c.PC + uint32(int8(op))", name)
		} else {
			r.line("%s := c.displaced(c.PC)", name)
		}
	}
}

// load declares a variable with operand i's value. Bits above the operation's size may be junk.
func (r *routine) load(i int, address, name string) {
	switch mode, place := r.Modes[i], r.Form.Fields[i].Place; {
	case mode.InMemory():
		r.line("%s := c.read%d(%s)", name, 8*r.Form.Size, address)
	case mode == m68k.SR, mode == m68k.CCR:
		r.line("%s := uint32(c.SR())", name)
	case mode == m68k.USP:
		r.line("%s := c.otherSP", name)
	case mode != m68k.Immediate:
		r.line("%s := %s", name, r.register(i))
	case place == m68k.InCount:
		r.line("%s := (op>>9-1)&7 + 1", name)
	case place == m68k.InLowByte:
		r.line("%s := uint32(int8(op))", name)
	case place == m68k.InVector:
		r.line("%s := op & 15", name)
	case r.Form.Size == m68k.Long && place != m68k.InByte:
		r.line("%s := c.fetch32()", name)
	default:
		r.line("%s := c.fetch16()", name)
	}
}

// store puts result in operand i.
func (r *routine) store(i int, wasRead bool) {
	switch mode, size := r.Modes[i], r.Form.Size; {
	case mode == m68k.SR:
		r.line("c.SetSR(uint16(result))")
	case mode == m68k.CCR:
		r.line("c.setCCR(result)")
	case mode == m68k.USP:
		r.line("c.otherSP = result")
	case mode.InMemory() && size == m68k.Long:
		r.line("c.write32(addr, result, %t)", wasRead || mode == m68k.PreDec)
	case mode.InMemory():
		r.line("c.write%d(addr, result)", 8*size)
	case size == m68k.Long:
		r.line("%s = result", r.register(i))
	default:
		r.line("%s = %[1]s&^%#[2]x | result&%#[2]x", r.register(i), 1<<(8*size)-1)
	}
}
