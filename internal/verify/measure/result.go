package measure

import (
	"maps"
	"slices"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/notation"
	"romgraft/internal/lua/script"
	"romgraft/internal/verify/stats"
)

// Result is what an experiment found.
type Result struct {
	Experiment string   `json:"experiment"`
	About      string   `json:"about,omitempty"`
	Emulator   string   `json:"emulator,omitempty"` // empty for our own console
	Seed       uint64   `json:"seed"`
	States     []string `json:"states"`
	// DistinctStates leaves out the states that are copies of others. Unit is what the intervals take as independent.
	DistinctStates int      `json:"distinct_states"`
	Unit           Unit     `json:"unit"`
	Cells          int      `json:"cells"` // states × factors
	Repeats        int      `json:"repeats"`
	Trials         int      `json:"trials"` // on each build
	Builds         []Totals `json:"builds"`
	Metrics        []Metric `json:"metrics"`
	// Groups and Events break the trials and their recorded events down by the names in By.
	By     []Axis       `json:"by,omitempty"`
	Groups []Group      `json:"groups,omitempty"`
	Events []EventGroup `json:"events,omitempty"`
	// EventsByEach has a table for each of several names in By.
	// Unsummed names the events' string fields that had too many values to get a column for each.
	EventsByEach [][]EventGroup `json:"events_by_each,omitempty"`
	Unsummed     []string       `json:"unsummed,omitempty"`
	Failures     []Failed       `json:"failures,omitempty"` // the first trial for each cause
	Sweep        *Sweep         `json:"sweep,omitempty"`
	Target       *Target        `json:"target,omitempty"`
	Precision    *Precision     `json:"precision,omitempty"`
	Maps         []*Map         `json:"maps,omitempty"`
	Example      *Example       `json:"-"`
	// LeftOut has the given states that could not be used. Unrecorded names those that were used without a record of the builds
	// that were played up to them.
	LeftOut    []LeftOut `json:"left_out,omitempty"`
	Unrecorded []string  `json:"unrecorded_states,omitempty"`
	// FramesRun counts the frames that the consoles ran for trials. It is less than the sum over Builds, by what they shared.
	FramesRun int64 `json:"-"`
	// Warnings are about those, and about builds whose effect the trials may be unable to show.
	Warnings diag.List `json:"warnings,omitempty"`
}

// Totals is what is counted for one build.
type Totals struct {
	Name   string `json:"name"`
	SHA1   string `json:"sha1"`
	Frames int    `json:"frames"`
	Events int    `json:"events"`
	Failed int    `json:"failed"`
	// AlikeCells counts the combinations of state and factors whose repeats all played out alike.
	AlikeCells int `json:"alike_cells"`
	// PlayedAsBase is set for a modded build on which every trial played out just as on the base.
	PlayedAsBase bool `json:"played_as_base,omitempty"`
	// UsedOnlyInSetup is the build's changes that the game ran or read in the base's setup, and in no trial.
	UsedOnlyInSetup []notation.Range `json:"used_only_in_setup,omitempty"`
}

// MetricKind says how a result is summed up.
type MetricKind string

// Strings and booleans become shares; numbers become means.
const (
	Share MetricKind = "share"
	Mean  MetricKind = "mean"
)

// Metric is one result, or one value of a result that is a string, on every build.
type Metric struct {
	Name   string     `json:"name"`
	Value  *string    `json:"value,omitempty"`
	Kind   MetricKind `json:"kind"`
	Builds []Figure   `json:"builds"`
}

// Figure is a metric on one build. A part is nil where no trial gave the result.
type Figure struct {
	Build      string          `json:"build"`
	Estimate   *stats.Estimate `json:"estimate"`
	Difference *stats.Estimate `json:"difference,omitempty"` // from the base, trial by trial
}

// Group is the metrics of the trials that share some factors.
type Group struct {
	Key     []script.Scalar `json:"key"`
	Unit    Unit            `json:"unit"`
	Metrics []Metric        `json:"metrics"`

	trials *comparison
}

// Failed is a trial that went wrong.
type Failed struct {
	Trial   int           `json:"trial"`
	Build   string        `json:"build"`
	Failure Failure       `json:"failure"`
	Why     *diag.Message `json:"why"`
}

// summary accumulates a Result, trial by trial.
type summary struct {
	Result
	job          *Job
	all          *comparison
	groups       map[string]*comparison
	events       *eventTables
	mapFields    []string        // the fields that the map shows, whose means say nothing
	knownNames   map[string]bool // the names that results can be broken down by
	scriptErrors int
	// example is the first of the trials in which the builds differ most.
	example, exampleDifferences int
}

func newSummary(j *Job, maps []*Map, starts [][]Start) *summary {
	e := j.Experiment
	s := &summary{
		Result: Result{
			Experiment: e.Name, About: e.About, Emulator: j.Emulator, Seed: j.Seed, Repeats: e.Repeats,
			By: j.By, Sweep: j.Sweep, Target: j.Target, Maps: maps,
		},
		job: j, groups: map[string]*comparison{}, knownNames: map[string]bool{},
	}
	if s.By == nil {
		s.By = e.By
	}
	if maps != nil {
		s.mapFields = []string{maps[0].X, maps[0].Y}
	}
	s.all = newComparison(len(j.Builds), s.mapFields, newSampling(starts, e.Repeats))
	s.events = newEventTables(s.By)
	s.Unit, s.DistinctStates = s.all.sampling.unit, len(s.all.sampling.copies)
	s.Cells = len(starts[0]) * int(e.combinations())
	if j.Goals != nil {
		s.Precision = newPrecision(j.Goals, j.Builds, s.Unit)
		s.setRepeats(max(e.Repeats, stats.FirstStage(s.Unit == StateUnit)))
	}
	for i, build := range j.Builds {
		s.Builds = append(s.Builds, Totals{Name: build.Name, SHA1: build.SHA1, PlayedAsBase: i > 0})
	}
	return s
}

// setRepeats says how many repeats there will be when the figures are next summed up.
func (s *summary) setRepeats(repeats int) {
	s.Repeats, s.all.sampling.repeats = repeats, repeats
	for _, group := range s.groups {
		group.sampling.repeats = repeats
	}
}

func (s *summary) add(t *Trial) {
	s.Trials++
	s.all.add(t)
	if s.Precision != nil && s.Trials%s.Cells == 0 {
		s.Precision.endRound(s.all)
	}
	if count := t.countDifferences(); s.example == 0 || count > s.exampleDifferences {
		s.example, s.exampleDifferences = t.Number, count
	}
	conditions := append(slices.Clip(t.Factors), script.Text("state", t.State))
	if key, text, ok := keyOf(s.By, conditions); ok {
		if s.groups[text] == nil {
			sampling := s.all.sampling
			if slices.ContainsFunc(s.By, func(axis Axis) bool { return axis.Name == "state" }) {
				sampling = sampling.forOneState()
			}
			s.groups[text] = newComparison(len(s.Builds), s.mapFields, sampling)
			s.Groups = append(s.Groups, Group{Key: key, Unit: sampling.unit, trials: s.groups[text]})
		}
		s.groups[text].add(t)
	}
	s.noteNames(conditions)
	for i, outcome := range t.Outcomes {
		s.Builds[i].Frames += outcome.Frames
		s.Builds[i].Events += len(outcome.Events)
		if outcome.fingerprint != t.Outcomes[0].fingerprint {
			s.Builds[i].PlayedAsBase = false
		}
		for _, event := range outcome.Events {
			s.noteNames(event)
			s.events.add(i, s.Builds[i].Name, event, conditions, s.mapFields)
		}
		if s.Maps != nil {
			for _, fields := range append(slices.Clip(outcome.Events), outcome.Results) {
				s.Maps[i].add(fields, conditions)
			}
		}
		if outcome.Failure != "" {
			s.addFailure(t, i)
		}
	}
}

// noteNames notes names that results can be broken down by.
func (s *summary) noteNames(fields []script.Field) {
	for _, field := range fields {
		s.knownNames[field.Name] = true
	}
}

func (s *summary) addFailure(t *Trial, build int) {
	const listed = 10
	failed := Failed{t.Number, s.Builds[build].Name, t.Outcomes[build].Failure, t.Outcomes[build].Why}
	s.Builds[build].Failed++
	if failed.Failure == ScriptError {
		s.scriptErrors++
	}
	sameCause := func(f Failed) bool {
		return f.Build == failed.Build && f.Failure == failed.Failure && f.Why.Pos == failed.Why.Pos
	}
	if len(s.Failures) < listed && !slices.ContainsFunc(s.Failures, sameCause) {
		s.Failures = append(s.Failures, failed)
	}
}

// sumUp brings the overall figures up to date.
func (s *summary) sumUp() {
	for i, build := range s.job.Builds {
		if s.Repeats > 1 {
			s.Builds[i].AlikeCells = s.Cells - s.all.byBuild[i].variedCells
		}
		s.Builds[i].UsedOnlyInSetup = s.job.changes.usedOnlyInSetup(build)
	}
	s.Metrics = s.all.metrics(s.job.Builds, s.Builds)
}

func (s *summary) result(states []string) (*Result, error) {
	if s.scriptErrors == s.Trials*len(s.Builds) { // nothing was measured
		return nil, s.Failures[0].Why.Notef("every trial ended in an error")
	}
	// Only the user's names are checked. The experiment's own may be fields of events that did not occur in this run.
	for _, axis := range s.job.By {
		if name := axis.Name; !s.knownNames[name] {
			return nil, diag.Errorf("the results cannot be grouped by %s, which is neither a factor nor a field of a recorded event", name).Suggest(name, maps.Keys(s.knownNames))
		}
	}
	s.States = states
	s.LeftOut, s.Unrecorded, s.Warnings = s.job.doubts.leftOut, s.job.doubts.unrecorded, s.job.StateWarnings()
	s.sumUp()
	for i, build := range s.job.Builds {
		if warning := s.job.warnOfChangesInSetup(build, s.Builds[i]); warning != nil {
			s.Warnings = append(s.Warnings, warning)
		}
	}
	if s.Precision != nil {
		s.Precision.finish(&s.Result)
	}
	for i, group := range s.Groups {
		s.Groups[i].Metrics = group.trials.metrics(s.job.Builds, s.Builds)
	}
	s.events.finish(&s.Result)
	if s.Target != nil {
		s.Target.Found, s.Target.Refusal = s.Target.find(&s.Result)
	}
	return &s.Result, nil
}

// Unmeasured returns an error for each build on which every trial failed.
func (r *Result) Unmeasured() (problems diag.List) {
	for _, build := range r.Builds {
		if build.Failed == r.Trials {
			problems = append(problems, diag.Errorf("every trial failed on %s, so nothing was measured there", build.Name).
				Commandf("mend the cause that the report names; --replay 1 saves pictures of the first trial").Pagef("mend the cause that the report names"))
		}
	}
	return problems
}

// Messages returns what the user has to be told besides the figures: warnings, builds that were not measured,
// a target that has no answer, and a precision that was not reached.
func (r *Result) Messages() diag.List {
	messages := slices.Concat(r.Warnings, r.Unmeasured(), r.Imprecise())
	if r.Target != nil && r.Target.Refusal != nil {
		messages = append(messages, r.Target.Refusal)
	}
	return messages
}

// Passed reports whether every build was measured, any target has an answer, and any precision was reached.
// The figures that there are stand either way.
func (r *Result) Passed() bool {
	return len(r.Unmeasured()) == 0 && (r.Target == nil || r.Target.Found != nil) && (r.Precision == nil || r.Precision.Reached)
}
