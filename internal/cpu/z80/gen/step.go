package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const stepFrame = `
// opcodes has the name and the cycles of the row that each first byte belongs to.
var opcodes = [256]struct {
	name   string
	cycles uint8
}{
%s}

// step runs one instruction, wherever it lies.
func (c *CPU) step() {
	op := c.fetchOpcode()
	c.Cycles += int64(opcodes[op].cycles)
	switch op {
	%s}
}
`

// stepSource returns the plain interpreter, which has a case for each first byte.
func stepSource() string {
	var rows, cases strings.Builder
	for op := range 256 {
		r := table[slices.IndexFunc(table, func(r row) bool { return r.fits(op) })]
		fmt.Fprintf(&rows, "0x%02X: {%q, %d},\n", op, r.name, r.cycles)
		fmt.Fprintf(&cases, "case 0x%02X: // %s\n", op, r.name)
		if r.effect != "" {
			fmt.Fprintln(&cases, spellOut(tableMacros.Expand(fields(op).Replace(r.effect))))
		}
	}
	return fmt.Sprintf(stepFrame, &rows, &cases)
}

func (r row) fits(op int) bool {
	for i, bit := range strings.ReplaceAll(r.bits, " ", "") {
		if bit <= '1' && int(bit-'0') != op>>(7-i)&1 {
			return false
		}
	}
	return true
}

// fields gives the names in an effect their meaning for one byte.
func fields(op int) *strings.Replacer {
	registers := [8]string{"c.R[B]", "c.R[C]", "c.R[D]", "c.R[E]", "c.R[H]", "c.R[L]", "f", "a"}
	y, pair := op>>3&7, op>>4&3
	high, low := registers[2*pair], registers[2*pair+1]
	if pair == 3 {
		high, low = low, high
	}
	return strings.NewReplacer("RY", registers[y], "RZ", registers[op&7], "HIGH", high, "LOW", low,
		"COND", conditions[y], "NEAR", conditions[y&3], "VECTOR", fmt.Sprintf("0x%02X", 8*y))
}

var shortName = regexp.MustCompile(`\b(a|f|pc|cycles)\b`)

// spellOut replaces the table's short names with the CPU's fields.
func spellOut(effect string) string {
	long := map[string]string{"a": "c.R[A]", "f": "c.R[F]", "pc": "c.PC", "cycles": "c.Cycles"}
	return shortName.ReplaceAllStringFunc(effect, func(name string) string { return long[name] })
}
