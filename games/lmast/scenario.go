package lmast

import (
	_ "embed"
	"fmt"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/cpu/asm"
	"romgraft/internal/cpu/isa"
	"romgraft/internal/cpu/r5900/r5900isa"
	"romgraft/internal/format/patch/pnach"
)

// The serial and the CRC by which PCSX2 knows the unmodded PAL disc.
const (
	Serial = "SLES-54151"
	CRC    = 0x3CB245D5
)

const (
	// conditionRoutine is WP::CDetailManager::ConvertPlayer_Condition.
	conditionRoutine = 0x285728
	// scenarioAt is below the executable, in memory that the kernel reserves and does not use.
	scenarioAt = 0x0FF000
)

// ScenarioGroup is the name of every scenario in PCSX2's list of cheats, so that a new scenario stays enabled if the last one was.
const ScenarioGroup = "romgraft scenario"

//go:embed scenario.mips
var scenarioSource []byte

// Unchanged leaves a figure of a Scenario as the career has it.
const Unchanged = -1

// Scenario is a state to put one player of the squad into.
type Scenario struct {
	Slot, Age, Fatigue, Kind, Value int
}

// Pnach returns the patch. Finding a player takes adding two pointers, which a pnach cannot do, so the patch installs a
// few instructions and has the game run them.
func (s Scenario) Pnach() ([]byte, error) {
	flags := flagNew | flagHeavy
	switch {
	case s.Kind == neverHeals:
		s.Value = 0xFFFF
	case (s.Kind == Unchanged) != (s.Value == Unchanged):
		return nil, diag.Errorf("an injury needs both a kind and a value").Commandf("give --kind with --value")
	case s.Kind == Unchanged && s.Age == Unchanged && s.Fatigue == Unchanged:
		return nil, diag.Errorf("the scenario changes nothing").Commandf("give --age, --fatigue, or --kind with --value")
	case s.Kind < firstHeavy:
		flags = flagNew | flagLight
	}
	constants := map[string]asm.Value{}
	for name, n := range map[string]int{
		"ROUTINE": conditionRoutine, "CAREER": careerPointer, "CAREER_BASE": careerBase, "CLUB_OFFSET": clubOffset, "PLAYER": squadAt + s.Slot*playerSize,
		"AGE": s.Age, "FATIGUE": s.Fatigue, "KIND": s.Kind, "VALUE": s.Value, "OLD_FLAGS": flagHeavy | flagLight, "NEW_FLAGS": flags,
		"AGE_AT": ageAt, "FATIGUE_AT": fatigueAt, "KIND_AT": kindAt, "VALUE_AT": valueAt, "FLAGS_AT": flagsAt,
	} {
		constants[name] = asm.Number(int64(n))
	}
	cpu := r5900isa.CPU{}
	code, err := asm.Assemble("scenario.mips", scenarioSource, asm.Options{CPU: cpu.Syntax(), Constants: constants, Origin: scenarioAt}, 0)
	if err != nil {
		return nil, err
	}
	jump := cpu.Jump(conditionRoutine, scenarioAt, isa.AnyRoom)
	return pnach.File{
		Title:       "Let's Make a Soccer Team!",
		Group:       ScenarioGroup,
		Description: fmt.Sprintf("Scenario for squad slot %d: %s. It takes hold when a player's condition is first shown.", s.Slot, s),
		Patches: []pnach.Patch{
			{Comment: "The code that sets the player's state", Address: scenarioAt, Bytes: code.Bytes},
			{Comment: "Keep the first two words of the routine that shows a condition", Address: code.Labels()["Displaced"], Copy: notation.Span(conditionRoutine, len(jump))},
			{Comment: "Make that routine jump to the code", Address: conditionRoutine, Bytes: jump},
		},
	}.Bytes(), nil
}

func (s Scenario) String() string {
	var parts []string
	for i, n := range []int{s.Age, s.Fatigue, s.Kind, s.Value} {
		if n != Unchanged {
			parts = append(parts, fmt.Sprintf("%s %d", []string{"age", "fatigue", "kind", "value"}[i], n))
		}
	}
	return strings.Join(parts, ", ")
}
