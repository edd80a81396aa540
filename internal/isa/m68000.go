package isa

import (
	"encoding/binary"
	"fmt"
	"math"

	"romgraft/internal/asm"
	"romgraft/internal/asm/motorola"
	"romgraft/internal/cpu/m68k"
	"romgraft/internal/notation"
)

// M68000 is the Mega Drive's main CPU.
type M68000 struct{}

// The lengths of bra.w and jmp (address).l.
const (
	branchLen = 4
	jumpLen   = 6
)

// Name implements CPU.
func (M68000) Name() string { return "68000" }

// Syntax implements CPU.
func (M68000) Syntax() asm.CPU { return motorola.Syntax{} }

// Origin implements CPU.
func (M68000) Origin(address uint32) string { return fmt.Sprintf("org     $%X", address) }

// Nop implements CPU.
func (M68000) Nop() []byte { return []byte{0x4E, 0x71} }

// Relocate implements CPU.
func (M68000) Relocate(code []byte, from, to uint32) ([]byte, error) {
	return m68k.Relocate(code, from, to)
}

// Decode implements CPU.
func (M68000) Decode(code []byte, address uint32) (Instruction, bool) {
	in, ok := m68k.Decode(code, address)
	if !ok {
		return Instruction{}, false
	}
	out := Instruction{Len: in.Len, Calls: in.Form.Flow == m68k.Call}
	if target, ok := in.Destination(); ok {
		out.References[0] = Reference{Use: [...]Use{m68k.Branch: Branches, m68k.Jump: Jumps, m68k.Call: Calls}[in.Form.Flow], Address: target}
		return out, true
	}
	for i, arg := range in.Operands() {
		reference := Reference{Use: Mentions, Address: arg.Value & m68k.AddressMask}
		switch {
		case arg.Mode == m68k.Immediate && in.Form.Size == m68k.Long && in.Len >= 6 && (arg.Value <= m68k.AddressMask || arg.Value>>24 == 0xFF):
		case arg.Mode < m68k.AbsShort || arg.Mode > m68k.PCIndexed:
			continue
		case in.Form.Name != "lea" && in.Form.Name != "pea" && in.Form.Size != m68k.Unsized:
			reference.Use, reference.Size = Accesses, int(in.Form.Size)
		}
		out.References[i] = reference
	}
	return out, true
}

// untilFarBranch counts the bytes, up to about most, before a word that may start a branch, jump or call of more than one word: bcc.w, dbcc, jmp or jsr.
func untilFarBranch(code []byte, most int) (n int) {
	for ; n < most && n+branchLen <= len(code); n += 2 {
		if word := binary.BigEndian.Uint16(code[n:]); word&0xF0FF == 0x6000 || word&0xF0F8 == 0x50C8 || word&0xFF80 == 0x4E80 {
			return n
		}
	}
	return most
}

// AppendText implements CPU.
func (M68000) AppendText(out, code []byte, address uint32, style Style) ([]byte, int) {
	var in m68k.Instruction
	switch ok := in.Decode(code, address); {
	case len(code) == 1 || address&1 != 0:
		return appendHex(append(out, "dc.b    $"...), code[:1]), 1
	case !ok:
		return appendHex(append(out, "dc.w    $"...), code[:2]), 2
	case in.Stray && style.Exact:
		out = appendHex(append(out, "dc.w    $"...), code[:2])
		for i := 2; i < in.Len; i += 2 {
			out = appendHex(append(out, ",$"...), code[i:i+2])
		}
		out = append(out, " ; "...)
	}
	return in.AppendText(out, address, style.Names), in.Len
}

// Reach implements CPU.
func (M68000) Reach(from uint32, room int) (notation.Range, bool) {
	if room >= jumpLen {
		return notation.Range{End: m68k.AddressMask + 1}, true
	}
	return notation.Range{Start: uint32(max(0, int64(from)+2+math.MinInt16)), End: from + 2 + math.MaxInt16}, room >= branchLen
}

// Jump implements CPU.
func (M68000) Jump(from, to uint32, room int) []byte {
	if distance := to - from - 2; room < jumpLen {
		return []byte{0x60, 0x00, byte(distance >> 8), byte(distance)}
	}
	return []byte{0x4E, 0xF9, byte(to >> 24), byte(to >> 16), byte(to >> 8), byte(to)}
}
