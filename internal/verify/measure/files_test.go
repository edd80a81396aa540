package measure

import (
	"strings"
	"testing"
)

func TestATrialLoadsTheStateThatItSaved(t *testing.T) {
	const experiment = `return { repeats = 20, trial = function(t)
		memory.write_u16_be(0xFF0100, t.seed % 60000)
		savestate.save("scratch")
		for _ = 1, 3 do emu.frameadvance() end
		savestate.load("./scratch")
		assert(memory.read_u16_be(0xFF0100) == t.seed % 60000)
	end }`
	for _, shares := range []bool{true, false} {
		j := jobFor(t, experiment, buildsOf(t, []variant{{"A": 2}}))
		if j.Workers = 4; !shares {
			j.OpenGuarded = nil
		}
		if r := run(t, j); r.result == nil || r.result.Failures != nil {
			t.Errorf("with sharing %v: %s %+v", shares, r.err, r.result)
		}
	}
}

func TestATrialCannotGiveTheBaseAModdedState(t *testing.T) {
	// The last build's setup leaves its file.
	const experiment = `return { setup_each = true,
		setup = function() emu.frameadvance() savestate.save("start") end,
		trial = function() pcall(savestate.load, "start") return { played = true } end }`
	shared, _ := runBothWays(t, experiment, buildsOf(t, []variant{{"A": 2}}), 1)
	base, modded := shared.trials[0].Outcomes[0], shared.trials[0].Outcomes[1]
	if base.Failure != ScriptError || !strings.Contains(base.Why.Text, "would count for the base too") || modded.Failure != "" {
		t.Errorf("the base came to %+v, and the modded build to %+v", base, modded)
	}
}
