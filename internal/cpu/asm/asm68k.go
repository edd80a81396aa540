package asm

import (
	"slices"
	"strings"

	"romgraft/internal/base/diag"
)

// Named is an assembler that the user names, where a source does not show which one it is for.
type Named string

// The assemblers that can be named.
const (
	// Asm68k also makes asm68k's choices where a source leaves a size or a form open.
	Asm68k Named = "asm68k"
	AS     Named = "as"
)

// FollowsAsm68k reports whether sizes and forms are chosen as asm68k does.
func (u *Unit) FollowsAsm68k() bool { return u.options.Dialect == Asm68k }

// ForwardUses counts the uses of symbols before their definition. asm68k reads a source once, so it knows no such value when
// it chooses a size.
func (u *Unit) ForwardUses() int { return u.forwardUses }

// asm68kDirective returns a directive that only Motorola's syntax has, or nil. In the first column these words are labels.
func asm68kDirective(name string) func(*Statement) {
	switch name {
	case "section":
		return enterSection
	case "group":
		return declareGroup
	case "pusho":
		return labelled(save)
	case "popo":
		return labelled(restore)
	}
	return nil
}

// assemblerOptions implements opt. It warns about each option that asks for something other than what is then done.
func assemblerOptions(s *Statement) {
	u := s.Unit
	inEffect := []string{
		"ae-", "an-", "c+", "d-", "e+", "e-", "l.", "l@", "l+", "l-", "m+", "m-", "v+", "v-", "w+", "w-", "ws+", "ws-",
		"o-", "op-", "os-", "ow-", "oz-", "oaq-", "osq-", "omq-",
	}
	for _, option := range s.Args {
		word := strings.ToLower(option.S)
		name, isOn := strings.CutSuffix(word, "+")
		if name = strings.TrimSuffix(name, "-"); slices.Contains([]string{"ae", "os", "ow"}, name) {
			u.settings[name] = isOn
		}
		switch {
		case slices.Contains(inEffect, word), u.IsSet(name) && u.FollowsAsm68k():
		case word == "ae+":
			s.Report(option, diag.Warnf("opt %s has no effect on data: it moves only instructions to even addresses", option.S)).
				Commandf("put `even` before each dc.w and dc.l that gets a warning, or use asm --dialect asm68k").
				Pagef("put `even` before each dc.w and dc.l that gets a warning")
		default:
			s.Report(option, diag.Warnf("opt %s has no effect: what is written is what is encoded", option.S)).
				Nextf("remove it, and write the instructions and the `even` lines that you want")
		}
	}
}

// padIfAsked moves an instruction to an even address if `opt ae+` is in effect. asm68k starts with it on, which the
// `nop 0,8` of many tutorials relies on.
func (s *Statement) padIfAsked() {
	if section := s.Unit.section; section != nil && (int(section.base)+len(section.Bytes))&1 != 0 && s.Unit.dialect.MayBeAS &&
		(s.Unit.IsSet("ae") || s.Name == "nop" && len(s.Args) == 2) {
		s.align(2, 0)
	}
}

// paddedConstants implements dc.
func paddedConstants(s *Statement) {
	if s.Unit.FollowsAsm68k() && s.Suffix != "b" {
		s.padIfAsked()
	}
	s.defineLabel()
	constants(s)
}

// isWanted implements ref(): it reports whether a line before this one has used a name that is not defined yet.
func (u *Unit) isWanted(name string) bool {
	for _, key := range u.namesakes(name) {
		if sym := u.symbols.get(key); sym.usedEarly && sym.pass != u.pass {
			return true
		}
	}
	for missing := range u.missing {
		if strings.EqualFold(missing, name) {
			return true
		}
	}
	return false
}
