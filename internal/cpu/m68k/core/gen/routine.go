package main

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"romgraft/internal/cpu/m68k"
)

// routine writes the body for one variant.
type routine struct {
	m68k.Variant
	body strings.Builder
}

var (
	storeStatement = regexp.MustCompile(`(^|; )dst = (.*)$`)
	signedSource   = regexp.MustCompile(`signed\(src\)`)
	identifier     = regexp.MustCompile(`\b[A-Za-z]+\b`)
)

func uses(effect, name string) bool {
	return regexp.MustCompile(`\b` + name + `\b`).MatchString(effect)
}

func (r *routine) line(format string, args ...any) { fmt.Fprintf(&r.body, format+"\n", args...) }

func (r *routine) modes() []m68k.Mode { return r.Modes[:len(r.Form.Fields)] }

func (r *routine) name() string {
	parts := []string{r.Form.Mnemonic, [...]string{"Op", "B", "W", "", "L"}[r.Form.Size]}
	for _, mode := range r.modes() {
		parts = append(parts, modeNames[mode])
	}
	return strings.Join(parts, "")
}

func (r *routine) write(effect string) {
	if r.Form.Privileged {
		r.line("if c.inUserMode() { return }")
	}
	cycles, last := r.Form.BaseCycles(r.modes()), len(r.modes())-1
	r.line("c.Cycles += %d", cycles)
	if uses(effect, "mask") {
		r.line("mask := c.fetch16()")
	}
	stored := ""
	if match := storeStatement.FindStringSubmatch(effect); match != nil {
		effect, stored = strings.TrimSuffix(effect, match[0]), match[2]
	}
	all := effect + " " + stored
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
			r.line("%s := %s", value, r.load(i, address))
		}
	}
	if effect != "" {
		r.line("%s", r.expand(effect, cycles))
	}
	if stored != "" {
		r.store(last, r.expand(stored, cycles), uses(all, "dst"))
	}
}

func (r *routine) expand(effect string, cycles int) string {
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
			return r.register(0)
		case "RY":
			return r.register(len(r.modes()) - 1)
		case "NAME":
			return r.Form.Name
		case "CYCLES":
			return strconv.Itoa(cycles)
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
		return "c.R[" + r.number(i) + "]"
	}
	return "c.R[A0+" + r.number(i) + "]"
}

func (r *routine) address(i int, name string) {
	register, step := r.register(i), strconv.Itoa(int(r.Form.Size))
	if r.Form.Size == m68k.Byte {
		step = "step(" + r.number(i) + ")"
	}
	switch r.Modes[i] {
	case m68k.Indirect:
		r.line("%s := %s", name, register)
	case m68k.PostInc:
		r.line("%s := %s\n%[2]s += %s", name, register, step)
	case m68k.PreDec:
		r.line("%s := %s - %s\n%[2]s = %[1]s", name, register, step)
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

// load is the expression for operand i's value. Bits above the operation's size may be junk.
func (r *routine) load(i int, address string) string {
	switch mode := r.Modes[i]; {
	case mode.InMemory():
		return fmt.Sprintf("c.read%d(%s)", 8*r.Form.Size, address)
	case mode == m68k.Immediate:
		return r.immediate(r.Form.Fields[i].Place)
	case mode == m68k.SR, mode == m68k.CCR:
		return "uint32(c.SR())"
	case mode == m68k.USP:
		return "c.otherSP"
	}
	return r.register(i)
}

func (r *routine) immediate(place m68k.Place) string {
	switch {
	case place == m68k.InCount:
		return "(op>>9-1)&7 + 1"
	case place == m68k.InLowByte:
		return "uint32(int8(op))"
	case place == m68k.InVector:
		return "op & 15"
	case r.Form.Size == m68k.Long && place != m68k.InByte:
		return "c.fetch32()"
	}
	return "c.fetch16()"
}

func (r *routine) store(i int, value string, wasRead bool) {
	switch mode, size := r.Modes[i], r.Form.Size; {
	case mode == m68k.SR:
		r.line("c.SetSR(uint16(%s))", value)
	case mode == m68k.CCR:
		r.line("c.setCCR(%s)", value)
	case mode == m68k.USP:
		r.line("c.otherSP = %s", value)
	case mode.InMemory() && size == m68k.Long:
		r.line("c.write32(addr, %s, %t)", value, wasRead || mode == m68k.PreDec)
	case mode.InMemory():
		r.line("c.write%d(addr, %s)", 8*size, value)
	case size == m68k.Long:
		r.line("%s = %s", r.register(i), value)
	default:
		r.line("result := %s\n%s = %[2]s&^%#[3]x | result&%#[3]x", value, r.register(i), 1<<(8*size)-1)
	}
}
