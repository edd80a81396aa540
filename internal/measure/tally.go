package measure

import (
	"maps"
	"slices"

	"romgraft/internal/script"
	"romgraft/internal/stats"
)

// failureName is the result under which failed trials are counted. No script can return it by chance.
const failureName = "(failure)"

// column is a result's name and type. One name may have values of several types.
type column struct {
	name string
	kind script.Kind
}

// tally sums one column of a series.
type tally struct {
	mean         stats.Mean
	sample       stats.Sample
	gained, lost map[string]float64 // by value; without a base, gained counts the hits
}

// series is one build's outcomes, or their differences from the base's.
type series struct {
	tallies map[column]*tally
	// The present cell's repeats are held back as long as they are all alike.
	held   pair
	copies int
	varied bool
	alike  int // the cells that counted once
}

// pair is an outcome, with the base's for a difference.
type pair struct{ outcome, base *Outcome }

func (p pair) sameAs(other pair) bool {
	return p.outcome.fingerprint == other.outcome.fingerprint && (p.base == nil || p.base.fingerprint == other.base.fingerprint)
}

func (s *series) add(p pair, firstRepeat bool) {
	switch {
	case firstRepeat:
		s.flush()
		s.held, s.copies, s.varied = p, 1, false
	case !s.varied && p.sameAs(s.held):
		s.copies++
	default:
		for ; s.copies > 0; s.copies-- {
			s.count(s.held, 1)
		}
		s.varied = true
		s.count(p, 1)
	}
}

// flush counts repeats that all played out alike as one observation, with the weight of them all.
func (s *series) flush() {
	if s.copies > 0 {
		s.count(s.held, float64(s.copies))
	}
	if s.copies > 1 {
		s.alike++
	}
	s.copies = 0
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

func (s *series) count(p pair, weight float64) {
	for _, field := range p.outcome.fields() {
		var base script.Scalar
		if p.base != nil {
			if base = lookup(p.base.fields(), field.Name); base.Kind != field.Value.Kind {
				continue
			}
		}
		key := column{field.Name, field.Value.Kind}
		if s.tallies[key] == nil {
			s.tallies[key] = &tally{gained: map[string]float64{}, lost: map[string]float64{}}
		}
		t := s.tallies[key]
		if t.sample.Add(weight); key.kind == script.Number {
			t.mean.Add(field.Value.Number-base.Number, weight)
		} else if field.Value != base {
			t.gained[field.Value.String()] += weight
			t.lost[base.String()] += weight
		}
	}
}

// comparison is the series of all builds over some trials.
type comparison struct {
	levels, differences []*series // by build; the base has no difference
	columns             []column  // in the order in which they first came up
	hidden              []string  // results that get no metric
}

func newComparison(builds int, hidden []string) *comparison {
	c := &comparison{hidden: hidden}
	for range builds {
		c.levels = append(c.levels, &series{tallies: map[column]*tally{}})
		c.differences = append(c.differences, &series{tallies: map[column]*tally{}})
	}
	return c
}

func (c *comparison) add(t *Trial) {
	for i := range t.Outcomes {
		outcome := &t.Outcomes[i]
		if c.levels[i].add(pair{outcome, nil}, t.Repeat == 1); i > 0 {
			c.differences[i].add(pair{outcome, &t.Outcomes[0]}, t.Repeat == 1)
		}
		for _, field := range outcome.Results {
			if key := (column{field.Name, field.Value.Kind}); !slices.Contains(c.columns, key) && !slices.Contains(c.hidden, key.name) {
				c.columns = append(c.columns, key)
			}
		}
	}
}

// values returns what a column has shares of. A mean has one nameless value.
func (c *comparison) values(key column) (values []string) {
	if key.kind != script.String {
		return []string{map[script.Kind]string{script.Boolean: "true"}[key.kind]}
	}
	for _, s := range c.levels {
		if t := s.tallies[key]; t != nil {
			values = slices.AppendSeq(values, maps.Keys(t.gained))
		}
	}
	slices.Sort(values)
	return slices.DeleteFunc(slices.Compact(values), func(value string) bool { return key.name == failureName && value == "" })
}

func (c *comparison) metrics(builds []Build) (metrics []Metric) {
	for _, s := range slices.Concat(c.levels, c.differences) {
		s.flush()
	}
	for _, key := range append(c.columns, column{failureName, script.String}) {
		for _, value := range c.values(key) {
			metric := Metric{Name: key.name, Kind: Share}
			switch key.kind {
			case script.Number:
				metric.Kind = Mean
			case script.String:
				metric.Value = &value
			}
			for i, build := range builds {
				figure := Figure{Build: build.Name, Estimate: c.levels[i].estimate(key, value, false), Difference: c.differences[i].estimate(key, value, true)}
				// The same ROM cannot play differently, so here no difference is certain, not just unseen.
				if d := figure.Difference; d != nil && d.Value == 0 && build.SHA1 == builds[0].SHA1 && c.differences[i].unchanged(key) {
					d.Interval = &stats.Interval{}
				}
				metric.Builds = append(metric.Builds, figure)
			}
			metrics = append(metrics, metric)
		}
	}
	return metrics
}

func (s *series) unchanged(key column) bool {
	return key.kind != script.Number && len(s.tallies[key].gained) == 0
}

func (s *series) estimate(key column, value string, paired bool) *stats.Estimate {
	t := s.tallies[key]
	switch {
	case t == nil:
		return nil
	case key.kind == script.Number:
		return new(t.mean.Estimate())
	case paired:
		return new(t.sample.Shift(t.gained[value], t.lost[value]))
	}
	return new(t.sample.Share(t.gained[value]))
}
