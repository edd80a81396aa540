package diag

import (
	"fmt"
	"slices"
)

// A message is read either in a terminal or in the page of `romgraft ui`, whose users have no flags to type. So a step that
// names a flag or a command is added with Commandf, and the page's wording of it with Pagef. Nextf is for all the others.

// wording is a step that differs between the terminal and the page. One that is empty is left out there.
type wording struct{ terminal, page string }

// Commandf adds a step that names a flag or a command. The page does not show it.
func (m *Message) Commandf(format string, args ...any) *Message {
	m.Nextf(format, args...)
	m.wordings = append(slices.Clip(m.wordings), wording{terminal: m.Steps[len(m.Steps)-1]})
	return m
}

// Pagef adds a step that only the page shows. Straight after Commandf, it takes the place of that step.
// It names a control by its label, in curly quotes: tick “Sound”.
func (m *Message) Pagef(format string, args ...any) *Message {
	step := wording{page: fmt.Sprintf(format, args...)}
	m.wordings = slices.Clone(m.wordings)
	if last := len(m.wordings) - 1; last >= 0 && len(m.Steps) > 0 && m.wordings[last] == (wording{terminal: m.Steps[len(m.Steps)-1]}) {
		m.wordings[last].page = step.page
	} else {
		m.wordings = append(m.wordings, step)
	}
	return m
}

// TakeSteps replaces the steps with those of another message, in both wordings.
func (m *Message) TakeSteps(from *Message) *Message {
	m.Steps, m.wordings = slices.Clone(from.Steps), from.wordings
	return m
}

// ForPage returns a copy of the message with the steps that the page shows.
func (m *Message) ForPage() *Message {
	shown := *m
	shown.Steps, shown.wordings = nil, nil
	for _, step := range m.Steps {
		if i := slices.IndexFunc(m.wordings, func(w wording) bool { return w.terminal == step }); i >= 0 {
			step = m.wordings[i].page
		}
		if step != "" {
			shown.Steps = append(shown.Steps, step)
		}
	}
	for _, w := range m.wordings {
		if w.terminal == "" {
			shown.Steps = append(shown.Steps, w.page)
		}
	}
	return &shown
}
