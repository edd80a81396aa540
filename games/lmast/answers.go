package lmast

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"romgraft/internal/front/report"
	"romgraft/internal/front/report/page"
)

// section is one answer of the report, as both the text and the page show it.
type section struct {
	title  string
	rows   [][]string
	notes  []string
	recipe string // a last note that gives a command
}

func newSection(title string, a Answer) section {
	from := map[Origin]string{RealDisc: "from the real disc", ChangedDisc: "from this modded disc", StandIn: "from a stand-in, so the figures are invented"}
	s := section{title: fmt.Sprintf("%s (%s)", title, from[a.From])}
	if a.NotKnown != "" {
		s.notes = []string{"Not known: " + a.NotKnown + "."}
	}
	return s
}

func (s section) align() string {
	columns := 1
	for _, row := range s.rows {
		columns = max(columns, len(row))
	}
	return "l" + strings.Repeat("r", columns-1)
}

func (s section) write(w io.Writer) {
	fmt.Fprintf(w, "\n%s\n", s.title)
	t := report.Table{Align: s.align(), Indent: "  "}
	for _, row := range s.rows {
		t.Row(row...)
	}
	t.Write(w)
	notes := s.notes
	if s.recipe != "" {
		notes = append(slices.Clone(notes), s.recipe)
	}
	for _, note := range notes {
		fmt.Fprintln(w, " ", note)
	}
}

func (s section) blocks() []page.Block {
	blocks := []page.Block{page.Heading(s.title)}
	if s.rows != nil {
		table := page.Table{Align: s.align()}
		for _, row := range s.rows {
			table.Row(append(slices.Clone(row), make([]string, len(table.Align)-len(row))...)...)
		}
		table.Header, table.Rows = table.Rows[0], table.Rows[1:]
		blocks = append(blocks, table)
	}
	for _, note := range s.notes {
		blocks = append(blocks, page.Text(note))
	}
	if s.recipe != "" {
		blocks = append(blocks, page.Advice{Command: page.Text(s.recipe)})
	}
	return blocks
}

// answers returns what running the game's routines has shown. Where the mods change one of those, both versions are there.
func (r *Injuries) answers() (sections []section) {
	for _, describe := range []func(*Build) section{r.chanceSection, lighteningSection} {
		before := describe(&r.Before)
		sections = append(sections, before)
		if r.After == nil {
			continue
		}
		if after := describe(r.After); fmt.Sprint(after) != fmt.Sprint(before) {
			after.title = "With the mods: " + after.title
			sections = append(sections, after)
		}
	}
	return append(sections, r.durationsSection())
}

func numbersRow(title string, numbers []int) []string {
	return append([]string{title}, strings.Split(joined(numbers), ",")...)
}

func (r *Injuries) chanceSection(b *Build) section {
	c, q := b.Chance, r.Question
	s := newSection("The chance of an injury in one slot of practice, out of 10,000", c.Answer)
	if c.NotKnown != "" {
		return s
	}
	for _, series := range c.By {
		s.rows = append(s.rows, numbersRow(series.Figure, series.Values), numbersRow("  chance by "+series.Figure, series.Chances))
	}
	s.notes = []string{fmt.Sprintf("It is %d at age %d, resistance %d, fatigue %d, power %d and motivation %d. Each row above varies one of those.",
		c.Player, q.Age, q.Resistance, q.Fatigue, q.Power, q.Motivation)}
	if c.Zeros != "" {
		s.notes = append(s.notes, "Besides those, "+c.Zeros+".")
	}
	if recipe := c.Recipe(); recipe != "" {
		s.recipe = "For every combination: " + recipe
	}
	return s
}

func lighteningSection(b *Build) section {
	l := b.Lightening
	s := newSection("The chance that a heavy injury turns light after a slot, per cent, by the value that is left", l.Answer)
	var starts []int
	for _, kind := range l.Kinds {
		for _, r := range kind.Ranges {
			starts = append(starts, r.Min)
		}
	}
	starts = slices.Compact(slices.Sorted(slices.Values(starts)))
	for i, kind := range l.Kinds {
		if i == 0 {
			s.rows = append(s.rows, numbersRow("from value", starts))
		}
		row := []string{"kind " + strconv.Itoa(kind.Kind)}
		for _, value := range starts {
			if last := len(kind.Ranges) - 1; last >= 0 && value <= kind.Ranges[last].Max {
				row = append(row, strconv.FormatFloat(100*l.chanceAt(kind.Kind, value), 'g', 4, 64))
			}
		}
		s.rows = append(s.rows, row)
	}
	if l.FirstRow != nil {
		s.notes = append(s.notes, fmt.Sprintf("The game's table of these starts with kind %d.", *l.FirstRow))
		return s
	}
	s.notes = append(s.notes, fmt.Sprint("The game's table of percentages, with what follows it: ", l.Table))
	if l.Ranges != nil {
		s.notes = append(s.notes, fmt.Sprint("Its ranges, as bytes: ", l.Ranges))
	}
	return s
}

func (r *Injuries) durationsSection() section {
	d := r.Before.Durations
	s := newSection("How many slots each line shows for a new injury, on average", d.Answer)
	if d.NotKnown != "" {
		return s
	}
	s.rows = [][]string{{"kind", "0", "1", "2", "3", "4", "5", "6", "7"}}
	for line, says := range Lines {
		row := []string{`reads "` + says + `"`}
		for kind := range d.Slots {
			row = append(row, r.change(func(b *Build) string {
				if b.Durations.NotKnown != "" {
					return "?"
				}
				return strings.TrimSuffix(strconv.FormatFloat(b.Durations.Slots[kind][line], 'f', 1, 64), ".0")
			}))
		}
		s.rows = append(s.rows, row)
	}
	s.notes = []string{fmt.Sprintf("Each slot is %s, which by the published formula heals %d at age %d with no staff or coaches.", d.Therapy, d.PerSlot, r.Question.Age),
		"Kind 8 never heals, so it has no column."}
	return s
}
