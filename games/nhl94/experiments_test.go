package nhl94_test

import (
	"testing"

	"romgraft/games/nhl94"
	"romgraft/internal/front/jobs"
	"romgraft/internal/verify/measure"
)

// findings is an experiment's figures, by "result" or "result=value", and then by build.
type findings map[string][]measure.Figure

func experiment(t *testing.T, rom string, job jobs.MeasureJob) (findings, *measure.Result) {
	t.Helper()
	t.Parallel()
	job.Game, job.Seed, job.Out = standIn(t, rom), 1, t.TempDir()
	result, err := jobs.Quiet(nhl94.Game{}).Measure(t.Context(), job)
	must(t, err)
	if result.Failures != nil {
		t.Fatalf("%+v", result.Failures)
	}
	found := findings{}
	for _, metric := range result.Metrics {
		if metric.Value != nil {
			metric.Name += "=" + *metric.Value
		}
		found[metric.Name] = metric.Builds
	}
	return found, result.Result
}

func (f findings) rises(t *testing.T, name string) {
	t.Helper()
	if change := f[name][1].Difference; change.Interval.Low <= 0 {
		t.Errorf("%s changes by %v, within %v", name, change.Value, *change.Interval)
	}
}

func (f findings) becomesCertain(t *testing.T, name string, base float64) {
	t.Helper()
	if was, is := f[name][0].Estimate.Value, f[name][1].Estimate.Value; was != base || is != 1 {
		t.Errorf("%s goes from %v to %v, not from %v to 1", name, was, is, base)
	}
}

func TestMorePassesGoToTheOtherHuman(t *testing.T) {
	found, _ := experiment(t, retail, jobs.MeasureJob{Experiment: "co-op-passes"})
	found.rises(t, "aimed_at_pad_2")
	found.rises(t, "taken_by=the other human")
}

func TestNoGoaliePassIsBlind(t *testing.T) {
	job := jobs.MeasureJob{Experiment: "goalie-passes"}
	job.Set = []string{"positions=10"}
	found, _ := experiment(t, v51w, job)
	for _, name := range []string{"co-op: blind", "solo: blind"} {
		if was, is := found[name][0].Estimate, found[name][1].Estimate; was.Value == 0 || is.Value != 0 || is.N != 90 || found[name][1].Difference.Interval.High >= 0 {
			t.Errorf("%s: %+v, and then %+v", name, was, is)
		}
	}
}

func TestFlaggedShotsMatchBlp(t *testing.T) {
	found, _ := experiment(t, retail, jobs.MeasureJob{Experiment: "blue-line-shots", Sweep: "blue-line.blp=12,15,25"})
	found.rises(t, "shot=goal")
	for i, blp := range []float64{0, 0.12, 0.15, 0.25} {
		if got := found["flagged"][i].Estimate; got.Interval.Low > blp || got.Interval.High < blp {
			t.Errorf("at %v, %v are flagged, within %v", blp, got.Value, *got.Interval)
		}
	}
}

func TestShootoutsStayAboutTheSame(t *testing.T) {
	job := jobs.MeasureJob{Experiment: "shootout"}
	job.Set = []string{"positions=10"}
	found, result := experiment(t, v51w, job)
	if goals := found["goal"]; result.Trials != 900 || goals[0].Estimate.Value == 0 || max(goals[1].Difference.Value, -goals[1].Difference.Value) > 0.03 {
		t.Errorf("in %d trials, %+v changes by %+v", result.Trials, goals[0].Estimate, goals[1].Difference)
	}
}

func TestCPUGamesRecordShotsByPlayer(t *testing.T) {
	job := jobs.MeasureJob{Experiment: "cpu-games"}
	job.Set = []string{"games=2", "seconds=60"}
	if _, result := experiment(t, retail, job); result.Trials != 2 || len(result.EventsByEach[0]) < 3 || result.Builds[1].Events == 0 {
		t.Errorf("%d trials, with %+v", result.Trials, result.EventsByEach)
	}
}

func TestTheFightingSettingOutlastsAGoal(t *testing.T) {
	job := jobs.MeasureJob{Experiment: "fighting"}
	job.Set = []string{"games=2", "seconds=240"}
	found, _ := experiment(t, v51w, job)
	found.becomesCertain(t, "Off: holds", 0)
	if fought := found["Off: fought"]; fought[0].Estimate.Value == 0 || fought[1].Estimate.Value != 0 {
		t.Errorf("with Off, %+v fought, and then %+v", fought[0].Estimate, fought[1].Estimate)
	}
	found.becomesCertain(t, "On: holds", 0)
	found.becomesCertain(t, "On: fought", 1)
}

func TestYTakesTheGoalie(t *testing.T) {
	for rom, passedBefore := range map[string]float64{retail: 0, v51w: 1} {
		t.Run(rom, func(t *testing.T) {
			found, _ := experiment(t, rom, jobs.MeasureJob{Experiment: "y-goalie"})
			found.becomesCertain(t, "without it: takes the goalie", 0)
			found.becomesCertain(t, "with the puck: passes", passedBefore)
		})
	}
}

func TestCPUShootoutsRecordEveryAttempt(t *testing.T) {
	job := jobs.MeasureJob{Experiment: "cpu-shootouts"}
	job.Set = []string{"shootouts=2"}
	if found, result := experiment(t, retail, job); found["attempts"][1].Estimate.Value != 10 || result.Builds[0].Events != 20 {
		t.Errorf("%+v attempts, and %d events", found["attempts"][1].Estimate, result.Builds[0].Events)
	}
}
