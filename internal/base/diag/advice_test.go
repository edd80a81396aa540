package diag_test

import (
	"slices"
	"testing"

	"romgraft/internal/base/diag"
)

func TestTheTerminalAndThePageGetTheirOwnSteps(t *testing.T) {
	original := diag.Errorf("no").Commandf("add --mod %s", "a").Pagef("tick %s", "a").Nextf("or wait").Commandf("or add --force").
		Nextf("or rename %s", "a --b.bin").Pagef("or press “Build”")
	for _, m := range []*diag.Message{original, diag.Errorf("another").TakeSteps(original)} {
		if want := []string{"add --mod a", "or wait", "or add --force", "or rename a --b.bin"}; !slices.Equal(m.Steps, want) {
			t.Errorf("the terminal gets %q", m.Steps)
		}
		if got, want := m.ForPage().Steps, []string{"tick a", "or wait", "or rename a --b.bin", "or press “Build”"}; !slices.Equal(got, want) {
			t.Errorf("the page gets %q", got)
		}
	}
}
