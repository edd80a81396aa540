package measure

import "testing"

func TestTwoGoalsAboutOneInterval(t *testing.T) {
	const experiment = `return {
		setup = function() for n = 1, 12 do emu.frameadvance() keep("state " .. n) end end,
		trial = function() return { x = 10 * math.random() } end }`
	reached := 0
	for seed := range uint64(6) {
		j := jobFor(t, experiment, buildsOf(t, nil))
		j.Seed, j.Experiment.inRounds = seed, true
		j.Goals = []*Goal{{Figure: "x", HalfWidth: 1}, {Figure: "x", Only: Value, HalfWidth: 0.3}}
		r := run(t, j)
		if r.result == nil {
			t.Fatal(r.err)
		}
		width := r.result.Metrics[0].Builds[0].Estimate.HalfWidth()
		for _, goal := range r.result.Precision.Goals {
			if !goal.Reached {
				continue
			}
			if reached++; width > goal.HalfWidth {
				t.Errorf("with seed %d, ±%g is reached by an interval of ±%g", seed, goal.HalfWidth, width)
			}
		}
	}
	if reached < 10 {
		t.Errorf("only %d of 12 goals are reached", reached)
	}
}
