package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"romgraft/internal/cpu/m68k"
)

// decodedRoutine writes the Go code that runs one op of the decoded loop. Many variants get the same code, and so share a kind.
type decodedRoutine struct {
	routine
	effect, stored string // see cutStore
}

// simplest returns a variant that does the same on the same op, so that there are fewer kinds. An operand that the op lacks is
// the constant 0.
func simplest(v m68k.Variant) m68k.Variant {
	as := func(mnemonic string, size m68k.Size, modes ...m68k.Mode) m68k.Variant {
		forms := m68k.Forms(mnemonic)
		simple := m68k.Variant{Form: forms[slices.IndexFunc(forms, func(f *m68k.Form) bool { return f.Size == size })]}
		copy(simple.Modes[:], modes)
		return simple
	}
	switch name, first := v.Form.Name, v.Modes[0]; {
	case name == "tst":
		return as("cmpi", v.Form.Size, m68k.Immediate, first)
	case name == "clr" && first == m68k.DataReg:
		return as("move", v.Form.Size, m68k.Immediate, first)
	case name == "addq" && v.Modes[1] == m68k.AddrReg:
		return as("adda", m68k.Long, m68k.Immediate, m68k.AddrReg)
	case name == "subq" && v.Modes[1] == m68k.AddrReg:
		return as("suba", m68k.Long, m68k.Immediate, m68k.AddrReg)
	case name == "jmp" && first.IsFixed():
		return as("bra", m68k.Word, m68k.Target)
	case name == "jsr" && first.IsFixed():
		return as("bsr", m68k.Word, m68k.Target)
	}
	return v
}

// decodedEffect returns the effect of a variant in the decoded loop, if it has one there.
func decodedEffect(v m68k.Variant) (string, bool) {
	name := v.Form.Name
	switch {
	case slices.Max(v.Modes[:]) > m68k.RegList, slices.Contains(strings.Fields(neverDecoded), name),
		slices.Contains(strings.Fields(decodedOnlyOnRegisters), name) && slices.ContainsFunc(v.Modes[:], m68k.Mode.InMemory),
		name == "movem" && slices.ContainsFunc(v.Modes[:], m68k.Mode.IsIndexed):
		return "", false
	case v.Form.Mnemonic == "dbf":
		return decodedEffects["dbf"], true
	}
	if effect, ok := effectOf(decodedEffects, v); ok {
		return effect, true
	}
	return effectOf(effects, v)
}

// kindOf returns the kind that runs a variant. It has no code if only the variant's routine can.
func kindOf(v m68k.Variant) kind {
	r := decodedRoutine{routine: routine{Variant: simplest(v)}}
	effect, ok := decodedEffect(r.Variant)
	if !ok {
		return kind{}
	}
	set := decodedMacros()
	if r.Form.IsShift() && r.Modes[0] == m68k.Immediate { // The count is never 0, and its cycles are among the op's.
		set["shifted"] = "c.n, c.z, c.v, c.c, c.x = r<<$1, r<<$1, 0, carry, carry"
		set["rotated"] = "logic($1, r); c.c = $2"
	}
	expand := func(code string) string { return strings.NewReplacer(spelling...).Replace(set.Expand(code)) }
	r.effect, r.stored = cutStore(strings.NewReplacer("BITS", r.width(), "BYTES", strconv.Itoa(int(r.Form.Size))).Replace(effect))
	endsBlock := uses(expand(r.effect), "left") || methodCall.MatchString(effect)

	r.writeOperands()
	r.writeEffect("put" + r.width() + "(to, dstAt, result)")
	switch {
	case strings.HasSuffix(effect, "leave(next)"):
	case endsBlock:
		r.line("leave(at+1)")
	default:
		r.line("at++; o = &code.ops[at]; continue")
	}
	body := r.body.String()
	for slot, name := range []string{"x", "y"} {
		if strings.Contains(body, "["+name+"]") {
			body = fmt.Sprintf("%s := o.register[%d]\n%s", name, slot, body)
		}
	}
	return kind{r.name(), expand(body), endsBlock}
}

func (r *decodedRoutine) width() string { return strconv.Itoa(8 * int(r.Form.Size)) }

// slot returns where an op keeps operand i. A lone operand is the second.
func (r *decodedRoutine) slot(i int) int { return i + 2 - len(r.modes()) }

func (r *decodedRoutine) register(i int) string {
	return [...]string{"c.file[x]", "c.file[y]"}[r.slot(i)]
}

// writeOperands emits the checks and the loads of the operands that the effect uses, and then the steps of their registers.
func (r *decodedRoutine) writeOperands() {
	if r.Form.Name == "movem" {
		return
	}
	all, last := macros.Expand(r.effect)+" "+r.stored, len(r.modes())-1
	for i, mode := range r.modes() {
		value := [...]string{"src", "dst"}[r.slot(i)]
		isRead, isWritten := uses(all, value), i == last && r.stored != ""
		switch {
		case mode.InMemory() && !isRead && !isWritten:
			r.address(i, "addr")
		case mode.InMemory():
			r.address(i, value+"At")
			if r.mayUsePort(i) {
				r.writePortAccess(value, isWritten)
			}
			if isWritten {
				r.line("open%s(Write, dstAt, to)", r.width())
			}
			if isRead {
				r.line("open%s(Read, %sAt, %[2]sPage); get%[1]s(%[2]sPage, %[2]sAt, %[2]s)", r.width(), value)
			}
		case isRead && mode == m68k.Immediate:
			r.line("%s := o.value[%d]", value, r.slot(i))
		case isRead:
			r.line("%s := %s", value, r.register(i))
		}
	}
	if strings.HasPrefix(r.Form.Name, "div") {
		r.line("if uint16(src) == 0 { break loop }")
	}
	r.writeSteps()
}

func (r *decodedRoutine) address(i int, name string) {
	if r.Modes[i].IsFixed() {
		r.line("%s := o.value[%d]", name, r.slot(i))
		return
	}
	r.line("%s := %s + o.value[%d]", name, r.register(i), r.slot(i))
	if r.Modes[i].IsIndexed() {
		r.line("index(%s, o.step[%d])", name, r.slot(i))
	}
}

func (r *decodedRoutine) writeSteps() {
	for i, mode := range r.modes() {
		if mode == m68k.PostInc || mode == m68k.PreDec {
			r.line("%s += uint32(int8(o.step[%d]))", r.register(i), r.slot(i))
		}
	}
}

// mayUsePort reports whether operand i is one through which programs commonly use ports. It is then the instruction's last
// access, and all of the instruction has been fetched.
func (r *decodedRoutine) mayUsePort(i int) bool {
	switch mode := r.Modes[i]; {
	case mode.IsIndexed() || mode == m68k.PostInc || mode == m68k.PreDec:
		return false
	case r.Form.Name == "move" && i == 1:
		return true
	case r.Form.Name == "move":
		return r.Modes[1] == m68k.DataReg && r.Form.Size != m68k.Long
	}
	return (r.Form.Name == "btst" || r.Form.Name == "cmpi") && r.Modes[0] == m68k.Immediate && r.Form.Size != m68k.Long
}

// writePortAccess emits the rest of the instruction for an operand that turns out to be a port.
func (r *decodedRoutine) writePortAccess(value string, isWritten bool) {
	access := "Read"
	if isWritten {
		access = "Write"
	}
	r.line("if code.windows[%s][%sAt&addressMask/windowSize] == nil {\nport%s(%[1]s, %[2]sAt)", access, value, r.width())
	r.writeSteps()
	if !isWritten {
		r.line("%s := uint32(c.bus.Read%s(%[1]sAt & addressMask)); resume()", value, r.width())
	}
	r.writeEffect("send" + r.width() + "(dstAt, result); resume()")
	r.line("enter(at+1) }")
}

// writeEffect emits the effect, and the store of its result. toMemory is the code that stores it in memory.
func (r *decodedRoutine) writeEffect(toMemory string) {
	effect, stored, size, last := r.effect, r.stored, r.Form.Size, len(r.modes())-1
	if whole, ok := strings.CutPrefix(effect, "dst32 = "); ok {
		effect, stored, size = "", whole, m68k.Long
	}
	if stored != "" {
		effect += "\nresult := " + stored
	}
	calls := methodCall.MatchString(effect)
	if calls {
		effect = "save(); " + effect + "; reload()"
	}
	r.line("%s", strings.TrimSpace(strings.ReplaceAll(r.expand(effect, r.register), "; \n", "; ")))
	switch mask := 1<<(8*size) - 1; {
	case stored == "":
	case r.Modes[last].InMemory():
		r.line("%s", toMemory)
	case size == m68k.Long:
		r.line("%s = result", r.register(last))
	case uses(r.body.String(), "dst") && !calls:
		r.line("%s = dst&^%#[2]x | result&%#[2]x", r.register(last), mask)
	default:
		r.line("%s = %[1]s&^%#[2]x | result&%#[2]x", r.register(last), mask)
	}
}
