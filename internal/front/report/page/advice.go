package page

import "romgraft/internal/base/diag"

// Advice is a block that names a flag or a command. A report that is written to a file has Command. The page of `romgraft ui`,
// whose users type no commands, has OnPage instead, or nothing if that is nil.
type Advice struct{ Command, OnPage Block }

func (a Advice) view() view       { return a.Command.view() }
func (a Advice) markdown() string { return a.Command.markdown() }

// Message returns a block that shows a message, with the steps that suit its reader.
func Message(m *diag.Message) Block { return Advice{Code(m.Error()), Code(m.ForPage().Error())} }

// viewOnPage is how Body shows a block. It returns false for one that is left out.
func viewOnPage(b Block) (view, bool) {
	if advice, is := b.(Advice); is {
		b = advice.OnPage
	}
	if b == nil {
		return view{}, false
	}
	return b.view(), true
}
