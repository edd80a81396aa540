package main

import (
	"fmt"
	"slices"
	"strings"
)

const runFrame = `
// The kinds of micro-operation.
const (
	_ microKind = iota
	%s)

// shapes is the number of cases in runBlocks.
const shapes = firstShape + %d

// shapeOf returns the case of runBlocks for a sequence of micro-operations, or undecoded if there is none.
func shapeOf(kinds [maxOps]microKind) shape {
	switch uint32(kinds[0]) | uint32(kinds[1])<<8 | uint32(kinds[2])<<16 | uint32(kinds[3])<<24 {
	%s}
	return undecoded
}

// canBranch reports whether a kind of micro-operation takes the branch in its operands.
func (k microKind) canBranch() bool {
	switch k {
	case %s:
		return true
	}
	return false
}

// runBlocks runs b and the blocks that follow it. It returns the place at which it has stopped, and why.
func (c *CPU) runBlocks(b *block) (place, outcome) {
	ram, f, left, fetches := c.ram, c.R[F], c.until-c.Cycles, int64(c.Fetches)
	_ = ram[0]
	var aside [2]struct { // An array of two stays in memory.
		b       *block
		fetches int64
		f       uint8
	}
	var stop position
	var exit *microOp
	// This is the block that the last call will return to. Trying it first lets the host run ahead before it has read the stack.
	caller := b
	why := needsStep
	for left > b.reach {
		next := b.next // If this followed the stores, the host would wait for their addresses.
		switch b.shape {
		case undecoded:
			stop, why = position{place: b.place}, needsDecoding
			goto leave
		case stepped:
			stop = position{place: b.place}
			goto leave
		%s
		default:
			panic("z80: a block has no shape")
		}
	taken:
		b = exit.target
		switch exit.ending {
		case jumps:
		case calls:
			word := exit.branchAt.place.address() + callSize
			pushWord(word)
		case returns:
			top := uint(c.SP)
			if top >= RAMSize-1 { giveUp() }
			join(target, ram[top+1], ram[top])
			if target >= codeEnd { giveUp() }
			b = caller
			if at := exit.branchAt.place&otherBank | place(target); at != b.place {
				b = c.blocks[at%%places]
				if b == nil { giveUp() }
			}
			c.SP += 2
		}
		left, fetches = left-int64(exit.cycles), fetches+int64(exit.fetches)
	}
	stop, why = position{place: b.place}, outOfTime
leave:
	c.R[F], c.Cycles, c.Fetches = f, c.until-left+int64(stop.cycles), uint8(fetches)+stop.fetches
	return stop.place, why
}
`

// toNextBlock ends each case. It is repeated because a jump to a shared copy would cost as much.
const toNextBlock = "left, fetches, b = left-b.cycles, fetches+b.fetches, next\ncontinue\n"

// runSource returns the loop that runs blocks, which has a case for each sequence of micro-operations.
func runSource() string {
	var kinds, shapes, cases strings.Builder
	var branching []string
	for _, m := range micros {
		kind := "do" + strings.ToUpper(m.name[:1]) + m.name[1:]
		fmt.Fprintln(&kinds, kind)
		if strings.HasSuffix(m.effect, "branch()") {
			branching = append(branching, kind)
		}
	}
	for i, sequence := range sequences() {
		names, key := strings.Join(sequence, ", "), 0
		fmt.Fprintf(&cases, "case firstShape + %d: // %s\n", i, names)
		for slot, name := range sequence {
			kind := slices.IndexFunc(micros, func(m micro) bool { return m.name == name })
			key |= (kind + 1) << (8 * slot)
			effect := strings.ReplaceAll(microMacros.Expand(micros[kind].effect), "OP", fmt.Sprintf("b.ops[%d]", slot))
			fmt.Fprintf(&cases, "{\n%s\n}\n", effect)
		}
		cases.WriteString(toNextBlock)
		fmt.Fprintf(&shapes, "case 0x%08X: // %s\nreturn firstShape + %d\n", key, names, i)
	}
	// In the frame, it is the branch that gives up.
	frame := strings.ReplaceAll(microMacros.Expand(runFrame), "OP.start", "exit.branchAt")
	return fmt.Sprintf(frame, &kinds, len(sequences()), &shapes, strings.Join(branching, ", "), &cases)
}

// sequences returns the empty sequence, each micro-operation alone, and all that the patterns stand for.
func sequences() [][]string {
	all := [][]string{nil}
	for _, m := range micros {
		all = append(all, []string{m.name})
	}
	for _, pattern := range patterns {
		for _, sequence := range choices(pattern) {
			if !slices.ContainsFunc(all, func(s []string) bool { return slices.Equal(s, sequence) }) {
				all = append(all, sequence)
			}
		}
	}
	return all
}

func choices(pattern []string) (all [][]string) {
	if len(pattern) == 0 {
		return [][]string{nil}
	}
	for name := range strings.FieldsSeq(pattern[0]) {
		for _, rest := range choices(pattern[1:]) {
			all = append(all, append([]string{name}, rest...))
		}
	}
	return all
}
