package asm

import (
	"regexp"
	"slices"
	"strings"
)

// origin implements org.
func origin(s *Statement) {
	if options := &s.Unit.options; options.Directives != nil && options.BeginWrite == nil {
		s.Errorf(s.Op, "org cannot be used here").Nextf("%s", options.Outside)
		return
	}
	s.beginWrite(s.address(s.Rest), 0)
	s.defineLabel()
}

// phase implements obj and phase. What follows is assembled for another address, but stays where it is in the output. Where
// no section is open, it can only give addresses to names.
func phase(s *Statement) {
	if address := s.address(s.Rest); s.Unit.section == nil || s.Unit.section.isUnwritten && s.Unit.named == nil {
		s.Unit.beginUnwritten(address)
	} else {
		s.runAt(address)
	}
}

// runAt gives the next byte of the open section another address.
func (s *Statement) runAt(address Value) {
	section := s.Unit.section
	if s.Unit.options.Directives == nil && !section.isUnwritten {
		s.beginWrite(address, address.N-int64(section.stored().End))
		return
	}
	section.phase = address.N - section.At(len(section.Bytes)).N
	section.isPhased, section.phaseIsKnown = section.phase != 0 || !section.placed, address.Known
}

// InPhase reports whether obj or phase has given another address to the present place in one of the caller's sections.
func (s *Statement) InPhase() bool { return s.Unit.section != nil && s.Unit.section.isPhased }

// dephase implements objend and dephase.
func dephase(s *Statement) {
	switch u, section := s.Unit, s.Unit.section; {
	case section == nil:
	case section.isUnwritten && u.named == nil && len(u.open) == 0:
		u.section = nil
	case u.options.Directives != nil || section.isUnwritten:
		section.isPhased, section.phase = false, 0
	default:
		s.beginWrite(Number(int64(section.stored().End)+u.headerSize), u.headerSize)
	}
}

// declareCPU implements cpu, which only checks that the source is assembled for the CPU that it names.
func declareCPU(s *Statement) {
	s.Unit.settings["cpu"] = s.Unit.dialect.MayBeAS
	if s.Unit.dialect.Guests[strings.TrimSuffix(strings.ToLower(s.Rest.S), "undoc")] != nil && s.turnsToAS(s.Rest) {
		return
	}
	if names := s.Unit.dialect.Names; !slices.Contains(names, strings.ToLower(s.Rest.S)) {
		s.Errorf(s.Rest, "this is for the CPU %q, but is being assembled for the %s", s.Rest.S, names[0]).
			Commandf("check --cpu; assemble code for any other CPU by itself, and bring it in with incbin").
			Pagef("assemble code for any other CPU by itself, and bring it in with incbin")
		s.Unit.ended = true
	}
}

var cpuStatement = regexp.MustCompile(`^\s*(?i:\.?cpu\s+(\w+)|\.(ps2))\s*($|[;#/])`)

// DeclaredCPU returns the CPU that a source names with `cpu NAME` or `.ps2`, or "".
func DeclaredCPU(text []byte) string {
	const mostRead = 64 << 10
	for _, l := range splitLines("", text[:min(len(text), mostRead)]) {
		if found := cpuStatement.FindStringSubmatch(l.text); found != nil && found[2] != "" {
			return "r5900"
		} else if found != nil {
			return strings.ToLower(found[1])
		}
	}
	return ""
}
