package nhl94_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"romgraft/games/nhl94"
	"romgraft/internal/front/jobs"
)

// measured runs an experiment, and returns its JSON, what it printed and its files, by name.
func measured(t *testing.T, job jobs.MeasureJob) (outputs map[string]string, framesRun int64) {
	t.Helper()
	job.Seed, job.Workers, job.Out = 1, 1, t.TempDir()
	job.CSV, job.Events = filepath.Join(job.Out, "trials.csv"), filepath.Join(job.Out, "events.csv")
	app, printed := jobs.Quiet(nhl94.Game{}), new(strings.Builder)
	app.Stdout = printed
	result, err := app.Measure(t.Context(), job)
	must(t, err)
	text, err := json.Marshal(result)
	must(t, err)
	outputs = map[string]string{"JSON": string(text), "printed": printed.String()}
	files, err := os.ReadDir(job.Out)
	must(t, err)
	for _, file := range files {
		data, err := os.ReadFile(filepath.Join(job.Out, file.Name()))
		must(t, err)
		outputs[file.Name()] = string(data)
	}
	return outputs, result.FramesRun
}

func TestSharingChangesNoExperiment(t *testing.T) {
	// These settings only make the experiments shorter.
	shorter := map[string]string{
		"blue-line-shots": "positions=2", "co-op-passes": "positions=4", "cpu-games": "games=1 seconds=20", "cpu-shootouts": "shootouts=1",
		"fighting": "games=1 seconds=10", "goalie-passes": "positions=2", "shootout": "positions=1", "smoke": "seconds=5",
	}
	scripts, err := filepath.Glob("pack/experiments/*.lua")
	if err != nil || len(scripts) < len(shorter) {
		t.Fatal(scripts, err)
	}
	for _, script := range scripts {
		name := strings.TrimSuffix(filepath.Base(script), ".lua")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			job := jobs.MeasureJob{Experiment: name, Repeats: 1}
			job.Game, job.Set = standIn(t, v51w), strings.Fields(shorter[name])
			if name == "blue-line-shots" || name == "smoke" {
				job.Mods, job.Sweep = []string{"blue-line"}, "blue-line.blp=5,25,40"
			}
			shared, sharedFrames := measured(t, job)
			job.NoShare = true
			apart, apartFrames := measured(t, job)
			t.Logf("%d frames are run with sharing, and %d without", sharedFrames, apartFrames)
			if !maps.Equal(shared, apart) || strings.Count(shared["trials.csv"], "\n") < 3 {
				t.Errorf("with sharing:\n%q\nwithout:\n%q", shared, apart)
			}
		})
	}
}
