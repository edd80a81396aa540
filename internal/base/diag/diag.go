// Package diag holds errors, warnings and notes as values. Each has a position, says what is wrong, and gives the next step.
package diag

import (
	"errors"
	"fmt"
	"strings"
)

// Pos is a place in a text file. Line and Col count from 1; zero means unknown.
type Pos struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	Col  int    `json:"column,omitempty"`
}

func (p Pos) String() string {
	switch {
	case p.Line == 0:
		return p.File
	case p.Col == 0:
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Col)
}

// Severity says whether a message stops the job.
type Severity string

// The severities, worst first.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Notice  Severity = "note"
)

// Message is one error, warning or note for the user.
type Message struct {
	Severity Severity `json:"severity"`
	Pos      Pos      `json:"place,omitzero"`
	Text     string   `json:"text"`
	Source   string   `json:"source,omitempty"` // the line at Pos
	Notes    []string `json:"notes,omitempty"`
	Steps    []string `json:"next,omitempty"` // as a terminal shows them

	wordings []wording
}

// Errorf starts an error message.
func Errorf(format string, args ...any) *Message {
	return &Message{Severity: Error, Text: fmt.Sprintf(format, args...)}
}

// Warnf starts a warning.
func Warnf(format string, args ...any) *Message {
	return &Message{Severity: Warning, Text: fmt.Sprintf(format, args...)}
}

// Noticef starts a notice.
func Noticef(format string, args ...any) *Message {
	return &Message{Severity: Notice, Text: fmt.Sprintf(format, args...)}
}

// At sets the place.
func (m *Message) At(p Pos) *Message {
	m.Pos = p
	return m
}

// Notef adds a line of detail.
func (m *Message) Notef(format string, args ...any) *Message {
	m.Notes = append(m.Notes, fmt.Sprintf(format, args...))
	return m
}

// Nextf adds a step that the user can take. One that names a flag or a command is added with Commandf.
func (m *Message) Nextf(format string, args ...any) *Message {
	m.Steps = append(m.Steps, fmt.Sprintf(format, args...))
	return m
}

// Error renders the whole message, on several lines if it has notes or steps.
func (m *Message) Error() string {
	var b strings.Builder
	if m.Pos.File != "" {
		b.WriteString(m.Pos.String() + ": ")
	}
	b.WriteString(string(m.Severity) + ": " + m.Text)
	if m.Source != "" {
		b.WriteString("\n  | " + m.Source)
		if m.Pos.Col > 0 && m.Pos.Col <= len(m.Source)+1 {
			b.WriteString("\n  | " + blankOut(m.Source[:m.Pos.Col-1]) + "^")
		}
	}
	for _, note := range m.Notes {
		b.WriteString("\n  " + note)
	}
	for _, step := range m.Steps {
		b.WriteString("\n  next: " + step)
	}
	return b.String()
}

// blankOut replaces all but the tabs with spaces, so that a caret lines up under the source whatever the width of a tab.
func blankOut(s string) string {
	return strings.Map(func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}, s)
}

// List is the messages of one run, in the order they arose.
type List []*Message

// Add appends the messages in err, which may be nil, a Message, a List or any other error.
func (l *List) Add(err error) {
	*l = append(*l, From(err)...)
}

// From returns the messages in err.
func From(err error) List {
	if err == nil {
		return nil
	}
	if list, ok := errors.AsType[List](err); ok {
		return list
	}
	if message, ok := errors.AsType[*Message](err); ok {
		return List{message}
	}
	return List{Errorf("%v", err)}
}

// Join gathers the messages of several checks into one error. It returns nil if none of them failed.
func Join(errs ...error) error {
	var problems List
	for _, err := range errs {
		problems.Add(err)
	}
	return problems.Err()
}

// Place returns the messages in err, and sets pos on those that have no position yet.
func Place(err error, pos Pos) List {
	list := From(err)
	for _, m := range list {
		if m.Pos.File == "" {
			m.Pos = pos
		}
	}
	return list
}

// Err returns the list if it holds an error, and nil if it has only warnings and notices.
func (l List) Err() error {
	for _, m := range l {
		if m.Severity == Error {
			return l
		}
	}
	return nil
}

// maxShown limits how many messages are printed. A macro or a wrong file can repeat one mistake thousands of times.
const maxShown = 50

func (l List) Error() string {
	lines := make([]string, 0, maxShown+1)
	for _, m := range l[:min(len(l), maxShown)] {
		lines = append(lines, m.Error())
	}
	if len(l) > maxShown {
		lines = append(lines, fmt.Sprintf("and %d more", len(l)-maxShown))
	}
	return strings.Join(lines, "\n")
}
