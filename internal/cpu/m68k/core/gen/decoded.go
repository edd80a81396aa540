package main

import (
	"fmt"
	"go/format"
	"math/bits"
	"slices"
	"strings"

	"romgraft/internal/cpu/m68k"
)

// kind is one case of the decoded loop.
type kind struct {
	name, code string
	endsBlock  bool
}

// decodedLoop has a case for each kind of op, and for each pair of a test and a branch.
func decodedLoop() ([]byte, error) {
	kinds := []kind{{endsBlock: true}, {name: "a check of code in RAM", code: check}}
	byName, byVariant := map[string]int{}, []int{0}
	variants, _ := m68k.Variants()
	for _, v := range variants {
		own := kindOf(v)
		number := slices.IndexFunc(kinds, func(k kind) bool { return k.code == own.code })
		if number < 0 {
			number = len(kinds)
			kinds = append(kinds, own)
		}
		byName[(&routine{Variant: v}).name()] = number
		byVariant = append(byVariant, number)
	}

	var traits, cases strings.Builder
	for number, k := range kinds {
		if k.endsBlock {
			fmt.Fprintf(&traits, "%d: {endsBlock: true", number)
			if i := slices.IndexFunc(pairedBranches, func(name string) bool { return byName[name] == number }); i >= 0 {
				fmt.Fprintf(&traits, ", asSecond: %d", i+1)
			}
			fmt.Fprintf(&traits, "}, // %s\n", k.name)
		}
	}
	singles := len(kinds)
	for _, name := range pairedTests {
		test := kinds[byName[name]]
		if test.endsBlock {
			return nil, fmt.Errorf("%s cannot be the first of a pair", name)
		}
		fmt.Fprintf(&traits, "%d: {asFirst: %d}, // %s\n", byName[name], len(kinds)-1, name)
		for _, second := range pairedBranches {
			code := fmt.Sprintf("{\n%s\n}\n%s", strings.TrimSuffix(test.code, "; continue\n"), kinds[byName[second]].code)
			kinds = append(kinds, kind{name: name + "; " + second, code: code})
		}
	}
	for number, k := range kinds[1:] {
		fmt.Fprintf(&cases, "case %d: // %s\n%s", number+1, k.name, k.code)
	}
	last := 1<<bits.Len(uint(len(kinds))) - 1
	code := fmt.Sprintf(decodedFrame, byName["bra.w Target"], last, list(byVariant), singles, traits.String(), cases.String())
	return format.Source([]byte(header + importBits + code))
}

// list returns numbers as the elements of an array, in lines of a readable length.
func list(numbers []int) string {
	var text strings.Builder
	for line := range slices.Chunk(numbers, 24) {
		for _, n := range line {
			fmt.Fprintf(&text, "%d, ", n)
		}
		text.WriteString("\n")
	}
	return text.String()
}

// check is the code of checkKind. The compiler makes single loads of the long expressions.
const check = `i := int(uint16(o.register[0]) | uint16(o.register[1])<<8)
b := c.code[o.step[0]][i : i+checkedBytes]
found := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
	uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
if (found^(uint64(o.value[0])|uint64(o.value[1])<<32))<<(o.step[1]&63) != 0 { code.stale++; break loop }
at++; o = &code.ops[at]
`

const decodedFrame = `const (
	checkKind kind = 1 // see newCheck
	jumpKind kind = %d // a jump to a fixed address
	headKind kind = %d // the head of a loop that has been idle
)

// kindOfVariant has the kind of op for each variant, by its number.
var kindOfVariant = [...]kind{
%s}

// singleKinds describes the kinds that run one op.
var singleKinds = [%d]kindTraits{
%s}

// executeDecoded runs ops from one whose block fits before limit. It returns the first op that it cannot run, or whose block
// does not fit.
func (c *CPU) executeDecoded(code *decodedCode, at uint16) uint16 {
	o := &code.ops[at]
	left := c.limit - c.Cycles - int64(o.rest)
loop:
	for {
		switch o.kind & headKind { // With this mask, and a case at each end of its range, the jump needs no bounds check.
		case general:
			break loop
		case headKind:
			if left >= minCyclesForTrial && c.limit-left >= c.idle.skippedTo {
				break loop
			}
			code.unmarked = *o
			o = &code.unmarked
			o.kind = code.places[at].single
			continue
		%s}
	}
	c.PC, c.Cycles = code.places[at].pc, c.limit-left-int64(code.ops[at].rest)
	return at
}
`
