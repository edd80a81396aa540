package measure

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"romgraft/internal/diag"
	"romgraft/internal/script"
	"romgraft/internal/stats"
)

// Result is what an experiment found.
type Result struct {
	Experiment string   `json:"experiment"`
	About      string   `json:"about,omitempty"`
	Seed       uint64   `json:"seed"`
	States     []string `json:"states"`
	Cells      int      `json:"cells"` // states × factors
	Repeats    int      `json:"repeats"`
	Trials     int      `json:"trials"` // on each build
	Builds     []Totals `json:"builds"`
	Metrics    []Metric `json:"metrics"`
	// Groups and Events break the trials and their recorded events down by the names in By.
	By       []string     `json:"by,omitempty"`
	Groups   []Group      `json:"groups,omitempty"`
	Events   []EventGroup `json:"events,omitempty"`
	Failures []Failed     `json:"failures,omitempty"` // the first trial for each cause
}

// Totals is what is counted for one build.
type Totals struct {
	Name   string `json:"name"`
	SHA1   string `json:"sha1"`
	Frames int    `json:"frames"`
	Events int    `json:"events"`
	Failed int    `json:"failed"`
	// AlikeCells had repeats that all played out alike, and count once in the intervals.
	AlikeCells int `json:"alike_cells"`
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
	Metrics []Metric        `json:"metrics"`

	trials *comparison
}

// EventGroup is the events of one build that share some fields.
type EventGroup struct {
	Key   []script.Scalar `json:"key"`
	Build string          `json:"build"`
	Count int             `json:"count"`
	Sums  []EventSum      `json:"fields"`

	position int // of the build
}

// EventSum adds up a field of events. A boolean, and each value of a string, counts 1 where it holds.
type EventSum struct {
	Name  string     `json:"name"`
	Kind  MetricKind `json:"kind"`
	Sum   float64    `json:"sum"`
	Count int        `json:"count"` // of the events that have the field
}

// Failed is a trial that went wrong.
type Failed struct {
	Trial   int           `json:"trial"`
	Build   string        `json:"build"`
	Failure Failure       `json:"failure"`
	Why     *diag.Message `json:"why"`
}

// summary is a Result being added up.
type summary struct {
	Result
	job          *Job
	all          *comparison
	groups       map[string]*comparison
	events       map[string]*EventGroup
	known        map[string]bool
	scriptErrors int
}

func newSummary(j *Job) *summary {
	e := j.Experiment
	s := &summary{
		Result: Result{Experiment: e.Name, About: e.About, Seed: j.Seed, Repeats: e.Repeats, By: j.By}, job: j,
		all: newComparison(len(j.Builds)), groups: map[string]*comparison{}, events: map[string]*EventGroup{}, known: map[string]bool{},
	}
	for _, build := range j.Builds {
		s.Builds = append(s.Builds, Totals{Name: build.Name, SHA1: build.SHA1})
	}
	return s
}

// key returns the values of the names in By, if fields has them all, and a text that stands for them.
func (s *summary) key(fields []script.Field) (key []script.Scalar, text string, ok bool) {
	for _, name := range s.By {
		value := lookup(fields, name)
		if value.Kind == script.Nothing {
			return nil, "", false
		}
		key, text = append(key, value), text+value.String()+"\x00"
	}
	return key, text, len(key) > 0
}

func (s *summary) add(t *Trial) {
	s.Trials++
	s.all.add(t)
	design := append(slices.Clip(t.Factors), script.Text("state", t.State))
	if key, text, ok := s.key(design); ok {
		if s.groups[text] == nil {
			s.groups[text] = newComparison(len(s.Builds))
			s.Groups = append(s.Groups, Group{Key: key, trials: s.groups[text]})
		}
		s.groups[text].add(t)
	}
	for _, field := range design {
		s.known[field.Name] = true
	}
	for i, outcome := range t.Outcomes {
		s.Builds[i].Frames += outcome.Frames
		s.Builds[i].Events += len(outcome.Events)
		for _, event := range outcome.Events {
			s.addEvent(i, event, design)
		}
		if outcome.Failure != "" {
			s.addFailure(t, i)
		}
	}
}

func (s *summary) addFailure(t *Trial, build int) {
	const listed = 10
	failed := Failed{t.Number, s.Builds[build].Name, t.Outcomes[build].Failure, t.Outcomes[build].Why}
	if s.Builds[build].Failed++; failed.Failure == ScriptError {
		s.scriptErrors++
	}
	sameCause := func(f Failed) bool {
		return f.Build == failed.Build && f.Failure == failed.Failure && f.Why.Pos == failed.Why.Pos
	}
	if len(s.Failures) < listed && !slices.ContainsFunc(s.Failures, sameCause) {
		s.Failures = append(s.Failures, failed)
	}
}

func (s *summary) addEvent(build int, event, design []script.Field) {
	for _, field := range event {
		s.known[field.Name] = true
	}
	key, text, ok := s.key(slices.Concat(event, design))
	if text += s.Builds[build].Name; !ok {
		return
	}
	if s.events[text] == nil {
		s.events[text] = &EventGroup{Key: key, Build: s.Builds[build].Name, position: build}
	}
	group := s.events[text]
	group.Count++
	for _, field := range event {
		sum := EventSum{field.Name, Share, field.Value.Number, 1}
		switch field.Value.Kind {
		case script.Number:
			sum.Kind = Mean
		case script.String:
			sum.Name, sum.Sum = field.Name+"="+field.Value.Text, 1
		}
		if i := slices.IndexFunc(group.Sums, func(old EventSum) bool { return old.Name == sum.Name }); i >= 0 {
			group.Sums[i].Sum, group.Sums[i].Count = group.Sums[i].Sum+sum.Sum, group.Sums[i].Count+1
		} else if !slices.Contains(s.By, field.Name) {
			group.Sums = append(group.Sums, sum)
		}
	}
}

func compareKeys(a, b []script.Scalar) int {
	return slices.CompareFunc(a, b, func(a, b script.Scalar) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Number, b.Number), strings.Compare(a.Text, b.Text))
	})
}

func (s *summary) result(states []string) (*Result, error) {
	if s.scriptErrors == s.Trials*len(s.Builds) { // nothing was measured
		return nil, s.Failures[0].Why.Notef("every trial ended in an error")
	}
	for _, name := range s.By {
		if !s.known[name] {
			return nil, diag.Errorf("--by %s is neither a factor nor a field of a recorded event", name).Suggest(name, maps.Keys(s.known))
		}
	}
	s.States, s.Cells, s.Metrics = states, s.Trials/s.Repeats, s.all.metrics(s.job.Builds)
	for i := range s.Builds {
		s.Builds[i].AlikeCells = s.all.levels[i].alike
	}
	for i, group := range s.Groups {
		s.Groups[i].Metrics = group.trials.metrics(s.job.Builds)
	}
	for _, group := range s.events {
		s.Events = append(s.Events, *group)
	}
	slices.SortFunc(s.Events, func(a, b EventGroup) int { return cmp.Or(compareKeys(a.Key, b.Key), a.position-b.position) })
	return &s.Result, nil
}
