package report

import (
	"fmt"
	"io"
	"strings"

	"romgraft/internal/base/notation"
	"romgraft/internal/front/report/page"
	"romgraft/internal/lua/script"
	"romgraft/internal/verify/prove"
)

const touchesHeading = "the change shows only where"

// tally counts the verdicts. It returns "" where the one proof's own line says it all.
func (p *Proofs) tally() string {
	tested := p.Count(prove.Tested)
	fallsShort := tested > 0 && p.Required == prove.Proved
	if len(p.Proofs) < 2 && !fallsShort {
		return ""
	}
	text := fmt.Sprintf("%s: %d proved, %d tested, %d failed.", notation.Count(len(p.Proofs), "proof"), p.Count(prove.Proved), tested, p.Count(prove.Failed))
	if fallsShort {
		text += " All have to be proved."
	}
	return text
}

// claim says what a proof that has not failed has established.
func claim(r *prove.Result) string {
	text := "it holds for every input"
	if r.Verdict == prove.Tested {
		text = fmt.Sprintf("it holds in these cases, of which the solver made %d", r.SolverCases)
	}
	if len(r.Assumes) > 0 {
		text += ", assuming that"
	}
	return text
}

func writeVerdict(w io.Writer, r *prove.Result) {
	if r.Verdict == prove.Failed {
		return
	}
	if why := r.NotProved; why != nil {
		fmt.Fprintf(w, "  not proved: %v: %s\n", why.Pos, why.Text)
		for _, step := range why.Steps {
			fmt.Fprintln(w, "    next:", step)
		}
	}
	fmt.Fprintln(w, " ", claim(r))
	for _, assumption := range r.Assumes {
		fmt.Fprintln(w, "   ", assumption)
	}
	if len(r.Touches) > 0 {
		fmt.Fprintln(w, " ", touchesHeading)
	}
	for _, touch := range r.Touches {
		fmt.Fprintf(w, "    %s is %s\n", touch.Input, touch.Values())
	}
}

func verdictBlocks(r *prove.Result) (blocks []page.Block) {
	if r.Verdict == prove.Failed {
		return nil
	}
	if why := r.NotProved; why != nil {
		warning := func(steps []string) page.Block {
			return page.Warning(fmt.Sprintf("Not proved: %v: %s. Next: %s.", why.Pos, why.Text, strings.Join(steps, "; ")))
		}
		blocks = append(blocks, page.Advice{Command: warning(why.Steps), OnPage: warning(why.ForPage().Steps)})
	}
	assumes, touches := page.Table{Header: []string{claim(r)}}, page.Table{Header: []string{touchesHeading}}
	for _, assumption := range r.Assumes {
		assumes.Row(assumption)
	}
	for _, touch := range r.Touches {
		touches.Row(touch.Input + " is " + touch.Values())
	}
	blocks = append(blocks, assumes)
	if touches.Rows != nil {
		blocks = append(blocks, touches)
	}
	return blocks
}

// caseText writes a case's values. One that is more likely an address or a pattern of bits than a count is also given in hex.
func caseText(fields []script.Field) string {
	parts := make([]string, len(fields))
	for i, field := range fields {
		parts[i] = script.FieldsText(fields[i : i+1])
		if n := field.Value.Number; field.Value.Kind == script.Number && n >= 1<<12 && n == float64(int64(n)) {
			parts[i] += fmt.Sprintf(" ($%X)", int64(n))
		}
	}
	return strings.Join(parts, " ")
}
