package measure

import (
	"fmt"
	"slices"
	"strings"
)

// Unit is what counts as one independent piece of evidence.
type Unit string

// The trials from one start state may all depend on something in that state, so together they count as one unit,
// and the figures apply to states like the given ones. With a single state the figures apply to that state alone.
// The unit is then a repeat, which is one trial of each combination of factors: factors are fixed, not sampled at random.
const (
	StateUnit  Unit = "state"
	RepeatUnit Unit = "repeat"
)

// sampling says which unit each trial belongs to.
type sampling struct {
	unit    Unit
	repeats int
	// distinct holds a number for each start state. States that are the same but for their names share a number.
	distinct []int
	copies   []int // how many states have each number
}

// newSampling takes the start states of each build.
func newSampling(starts [][]Start, repeats int) *sampling {
	s := &sampling{unit: StateUnit, repeats: repeats}
	numbers := map[string]int{}
	for position := range starts[0] {
		var identity strings.Builder
		for _, ofBuild := range starts {
			fmt.Fprintln(&identity, ofBuild[position].identity)
		}
		number, seen := numbers[identity.String()]
		if !seen {
			number = len(numbers)
			numbers[identity.String()] = number
			s.copies = append(s.copies, 0)
		}
		s.distinct = append(s.distinct, number)
		s.copies[number]++
	}
	if len(numbers) == 1 {
		s.unit = RepeatUnit
	}
	return s
}

// forOneState returns the sampling for figures that are about one of the states.
func (s *sampling) forOneState() *sampling { return &sampling{unit: RepeatUnit, repeats: s.repeats} }

func (s *sampling) unitOf(t *Trial) int {
	if s.unit == StateUnit {
		return s.distinct[t.start]
	}
	if s.distinct == nil {
		return t.Repeat - 1
	}
	// A copy of the single state has seeds of its own, so it adds repeats.
	return (t.Repeat-1)*len(s.distinct) + t.start
}

// trialsPerCombination is the most trials that one unit has of each combination of factors.
func (s *sampling) trialsPerCombination() int {
	if s.unit == StateUnit {
		return s.repeats * slices.Max(s.copies)
	}
	return 1
}
