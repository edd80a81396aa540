package measure

import (
	"maps"
	"slices"

	"romgraft/internal/lua/script"
	"romgraft/internal/verify/stats"
)

// failureName is the result under which failed trials are counted. No script can return it by chance.
const failureName = "(failure)"

// column is a result's name and type. One name may have values of several types.
type column struct {
	name string
	kind script.Kind
}

// tally sums one column of a series, by unit of sampling.
type tally struct {
	counts stats.Sums
	// sums has an entry for each value of a string or a boolean. Numbers are summed under "".
	sums map[string]*stats.Sums
}

func (t *tally) add(unit int, value script.Scalar, sign float64) {
	name, amount := "", value.Number
	if value.Kind != script.Number {
		name, amount = value.String(), 1
	}
	if t.sums[name] == nil {
		t.sums[name] = &stats.Sums{}
	}
	t.sums[name].Add(unit, sign*amount)
}

// series is one build's outcomes, or their differences from the base's.
type series struct {
	tallies map[column]*tally
	failed  int // the trials that gave no results because they failed, on either side of a difference

	// These count the combinations of state and factors whose repeats did not all play out alike.
	unvaried    map[int][2]uint64 // the fingerprints of the first repeat, for each lane whose repeats have all had those
	variedCells int
}

func (o *Outcome) fields() []script.Field {
	return append(slices.Clip(o.Results), script.Text(failureName, string(o.Failure)))
}

func lookup(fields []script.Field, name string) script.Scalar {
	if i := slices.IndexFunc(fields, func(f script.Field) bool { return f.Name == name }); i >= 0 {
		return fields[i].Value
	}
	return script.Scalar{}
}

func (s *series) tally(field script.Field) *tally {
	key := column{field.Name, field.Value.Kind}
	if s.tallies[key] == nil {
		s.tallies[key] = &tally{sums: map[string]*stats.Sums{}}
	}
	return s.tallies[key]
}

func (s *series) addOutcome(unit int, outcome *Outcome) {
	if outcome.Failure != "" {
		s.failed++
	}
	for _, field := range outcome.fields() {
		t := s.tally(field)
		t.counts.Add(unit, 1)
		t.add(unit, field.Value, 1)
	}
}

// addDifference counts the results that both outcomes have.
func (s *series) addDifference(unit int, outcome, base *Outcome) {
	if outcome.Failure != "" || base.Failure != "" {
		s.failed++
	}
	baseFields := base.fields()
	for _, field := range outcome.fields() {
		old := lookup(baseFields, field.Name)
		if old.Kind != field.Value.Kind {
			continue
		}
		t := s.tally(field)
		t.counts.Add(unit, 1)
		switch {
		case old == field.Value:
		case old.Kind == script.Number:
			t.add(unit, script.Scalar{Kind: script.Number, Number: field.Value.Number - old.Number}, 1)
		default:
			t.add(unit, field.Value, 1)
			t.add(unit, old, -1)
		}
	}
}

// compareRepeat notes whether a repeat played out differently from the first repeat of its combination.
func (s *series) compareRepeat(t *Trial, fingerprints [2]uint64) {
	if first, unvaried := s.unvaried[t.lane]; t.Repeat == 1 {
		s.unvaried[t.lane] = fingerprints
	} else if unvaried && fingerprints != first {
		delete(s.unvaried, t.lane)
		s.variedCells++
	}
}

func newSeries() *series { return &series{tallies: map[column]*tally{}, unvaried: map[int][2]uint64{}} }

// comparison is the series of all builds over some trials.
type comparison struct {
	sampling             *sampling
	byBuild, differences []*series // each build's outcomes, and their differences from the base's
	columns              []column  // in the order in which they first came up
	hidden               []string  // results that get no metric
	firstStart           int       // the position of the first trial's state
	combinations         int       // of factors, counted in that state
}

func newComparison(builds int, hidden []string, sampling *sampling) *comparison {
	c := &comparison{hidden: hidden, sampling: sampling}
	for range builds {
		c.byBuild = append(c.byBuild, newSeries())
		c.differences = append(c.differences, newSeries())
	}
	return c
}

func (c *comparison) add(t *Trial) {
	if c.combinations == 0 {
		c.firstStart = t.start
	}
	if t.start == c.firstStart && t.Repeat == 1 {
		c.combinations++
	}
	unit, base := c.sampling.unitOf(t), &t.Outcomes[0]
	for i := range t.Outcomes {
		outcome := &t.Outcomes[i]
		c.byBuild[i].addOutcome(unit, outcome)
		c.byBuild[i].compareRepeat(t, [2]uint64{outcome.fingerprint})
		if i > 0 {
			c.differences[i].addDifference(unit, outcome, base)
			c.differences[i].compareRepeat(t, [2]uint64{outcome.fingerprint, base.fingerprint})
		}
		for _, field := range outcome.Results {
			if key := (column{field.Name, field.Value.Kind}); !slices.Contains(c.columns, key) && !slices.Contains(c.hidden, key.name) {
				c.columns = append(c.columns, key)
			}
		}
	}
}

// values returns the values of a column that each get a metric. A column of numbers has one, which is "".
func (c *comparison) values(key column) (values []string) {
	if key.kind == script.Boolean {
		return []string{"true"}
	}
	if key.kind != script.String {
		return []string{""}
	}
	for _, s := range c.byBuild {
		if t := s.tallies[key]; t != nil {
			values = slices.AppendSeq(values, maps.Keys(t.sums))
		}
	}
	slices.Sort(values)
	return slices.DeleteFunc(slices.Compact(values), func(value string) bool { return key.name == failureName && value == "" })
}
