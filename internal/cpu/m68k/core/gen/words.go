package main

import (
	"fmt"
	"go/format"
	"slices"
	"strings"

	"romgraft/internal/cpu/m68k"
)

// words has the tables that lead from an instruction's first word to its variant. Working them out at run time would add some
// milliseconds to every start.
func words() ([]byte, error) {
	variants, byWord := m68k.Variants()
	numbers := make([]int, len(byWord))
	for word, position := range byWord {
		numbers[word] = position + 1
	}
	var rows [][]int
	var rowOf []int
	var rowText strings.Builder
	for row := range slices.Chunk(numbers, 64) {
		i := slices.IndexFunc(rows, func(other []int) bool { return slices.Equal(row, other) })
		if i < 0 {
			i, rows = len(rows), append(rows, row)
			fmt.Fprintf(&rowText, "{\n%s},\n", list(row))
		}
		rowOf = append(rowOf, i)
	}
	reads := []int{-1}
	for _, v := range variants {
		reads = append(reads, readsInTrial(v))
	}
	return format.Source(fmt.Appendf(nil, header+wordsFrame, list(rowOf), rowText.String(), list(reads)))
}

// readsInTrial returns how often a variant reads data, or -1 if it may change more than registers.
func readsInTrial(v m68k.Variant) (reads int) {
	switch name := v.Form.Name; {
	case !v.ChangesOnlyRegisters():
		return -1
	case name == "lea", name == "jmp":
		return 0
	case name == "unlk":
		return 1
	case name == "movep":
		return int(v.Form.Size)
	}
	for _, mode := range v.Modes {
		if mode.InMemory() {
			reads++
		}
	}
	return reads
}

const wordsFrame = `// variantOf returns the number of a first word's variant, counted from 1 in the order of m68k.Variants, or 0 if it is invalid.
func variantOf(word uint16) uint16 { return variantRows[rowOfWord[word/64]][word%%64] }

var rowOfWord = [...]uint16{
%s}

var variantRows = [...][64]uint16{
%s}

// readsInTrial tells, by a variant's number, how often it reads data. It has -1 if the variant may change more than registers.
var readsInTrial = [...]int8{
%s}
`
