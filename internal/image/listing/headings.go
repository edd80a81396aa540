package listing

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"romgraft/internal/base/notation"
	"romgraft/internal/cpu/flow"
	"romgraft/internal/cpu/isa"
	"romgraft/internal/image/codemap"
)

const rule = "; ----------------------------------------------------------------------------\n"

// opening writes what comes before the file's bytes: the CPU, and the names of ports and variables.
func (w *sourceWriter) opening(title string) {
	w.printf("; %s, listed by romgraft. `romgraft asm` turns this source back into the same bytes.\n", printable(title))
	w.printf("; Labels stand only for the addresses that are known to be that. Plain numbers may hold more, so take care\n")
	w.printf("; with an edit that moves what follows it.\n\n")
	for _, statement := range w.notation.Opening {
		w.printf("\t%s\n", statement)
	}
	for _, isPort := range []bool{true, false} {
		heading := "\n; Variables, and other addresses outside the file\n"
		if isPort {
			heading = "\n; Hardware\n"
		}
		for _, address := range w.sorted {
			if l := w.byAddress[address]; !l.isPlaced && (w.landmarks.Ports[address] != "") == isPort {
				line := fmt.Sprintf("%-23s equ     %-19s %s", l.name, w.hex(l.value), w.variableComment(address))
				w.printf("%s%s\n", heading, strings.TrimRight(line, " "))
				heading = ""
			}
		}
	}
	w.printf("\n")
}

func (w *sourceWriter) variableComment(address uint32) string {
	const mostUsers = 4
	users := w.users(w.referencesTo(address), mostUsers)
	if users == "" {
		return ""
	}
	return "; " + map[int]string{1: "byte, ", 2: "2 bytes, ", 4: "4 bytes, "}[w.widthAt(address)] + "used by " + users
}

// heading writes what comes before the line at an address: the start of a section, and a label with what is known of it.
func (w *sourceWriter) heading(address uint32) {
	if program := w.space.Program; program != nil {
		for _, section := range program.Sections {
			if section.Range.Start == address && !section.Zeros {
				w.printf("\n; Section %s\n", printable(section.Name))
			}
		}
	}
	l := w.byAddress[address]
	if l == nil {
		if w.codeMap.IsCode(address) {
			return
		}
		if r, _ := w.codeMap.RangeAt(address); r.Start == address && w.isLongUnknown(r) {
			w.printf("\n; Nothing is known to refer to the next %d bytes.\n", r.Len())
		}
		return
	}
	switch function, isFunction := w.codeMap.FunctionAt(address); {
	case isFunction:
		w.printf("\n%s", rule)
		w.functionComments(function)
	case !w.codeMap.IsCode(address):
		w.printf("\n")
		w.comment("Used by ", w.users(w.referencesTo(address), mostListed))
	}
	w.printf("%s:\n", l.name)
}

// isLongUnknown reports whether a range gets a heading as unknown. Padding does not.
func (l *Listing) isLongUnknown(r codemap.Range) bool {
	const shortest = 16
	data, _ := l.space.Read(r.Range)
	return r.Kind == codemap.Unknown && len(data) >= shortest && sameBytesOf(data, data[0]) < len(data)
}

// nextUnknown returns the start of the first such range after an address, or end if that comes first.
func (l *Listing) nextUnknown(address, end uint32) uint32 {
	for r, ok := l.codeMap.RangeAt(address); ok && r.Start < end; r, ok = l.codeMap.RangeAt(r.End) {
		if r.Start > address && l.isLongUnknown(r) {
			return r.Start
		}
	}
	return end
}

// nextSection returns the start of the first section after an address, or end if that comes first.
func (l *Listing) nextSection(address, end uint32) uint32 {
	if l.space.Program != nil {
		for _, section := range l.space.Program.Sections {
			if section.Range.Start > address {
				end = min(end, section.Range.Start)
			}
		}
	}
	return end
}

// mostListed is how many callers or users a comment names.
const mostListed = 24

func (w *sourceWriter) functionComments(function codemap.Function) {
	if program := w.space.Program; program != nil {
		if symbol, ok := program.SymbolAt(function.At); ok && symbol.Signature != w.byAddress[function.At].name {
			w.printf("; %s\n", printable(symbol.Signature))
		}
	}
	callers := make([]string, min(len(function.Callers), mostListed))
	for i := range callers {
		callers[i] = strings.TrimPrefix(w.owner(function.Callers[i])+" at ", " at ") + w.hex(function.Callers[i])
	}
	w.comment("Called by ", listed(callers, len(function.Callers)))
	var vectors []string
	var others []flow.Reference
	for _, r := range w.referencesTo(function.At) {
		switch {
		case w.codeMap.Program().Vectors.Has(r.From) && r.Via == flow.Entry:
			field, _ := w.fieldAt(int(w.space.Offset(r.From)))
			vectors = append(vectors, field.About)
		case r.Via == flow.Header && w.space.Program != nil:
			w.printf("; The program starts here.\n")
		case !r.Transfers():
			others = append(others, r)
		}
	}
	w.comment("Runs on ", strings.Join(slices.Compact(vectors), ", "))
	takers := w.users(others, mostListed)
	w.comment("Its address is used by ", takers)
	if _, runsInto := w.codeMap.RunsInto(function.At); runsInto {
		w.printf("; The code above runs on into it.\n")
	} else if function.Known == flow.Inferred && len(callers)+len(vectors) == 0 && takers == "" {
		w.printf("; Nothing is known to call it, but it reads as code.\n")
	}
}

// referencesTo returns the references that mean exactly an address, in order of their sources.
func (l *Listing) referencesTo(address uint32) []flow.Reference {
	references := slices.DeleteFunc(l.codeMap.Into(notation.Span(address, 1)), func(r flow.Reference) bool {
		return r.Address != address || !l.IsAddress(r)
	})
	slices.SortFunc(references, func(a, b flow.Reference) int { return cmp.Compare(a.From, b.From) })
	return references
}

// users lists the functions and tables that references come from.
func (w *sourceWriter) users(references []flow.Reference, most int) string {
	var names []string
	for _, r := range references {
		if r.Use != isa.Starts {
			names = append(names, cmp.Or(w.owner(r.From), w.hex(r.From)))
		}
	}
	names = slices.Compact(names)
	return listed(names[:min(len(names), most)], len(names))
}

// owner returns the label of the function or the table that a byte belongs to, or "".
func (w *sourceWriter) owner(address uint32) string {
	if function, ok := w.codeMap.FunctionAround(address); ok {
		return w.text(function.At)
	}
	if table, ok := w.codeMap.DataAt(address); ok && w.text(table.Start) != "" {
		return w.text(table.Start)
	}
	// A pointer that stands in other data goes by the label before it.
	i, found := slices.BinarySearch(w.sorted, address)
	if !found {
		i--
	}
	if i < 0 || w.codeMap.IsCode(address) || w.codeMap.IsCode(w.sorted[i]) || !w.byAddress[w.sorted[i]].isPlaced {
		return ""
	}
	return w.byAddress[w.sorted[i]].name
}

// listed joins the first names of a list that has count in all.
func listed(names []string, count int) string {
	if count > len(names) {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), count-len(names))
	}
	return strings.Join(names, ", ")
}

// comment writes a list after its opening words, on as many lines as it needs. It writes nothing for an empty list.
func (w *sourceWriter) comment(opening, list string) {
	const width = 110
	if list == "" {
		return
	}
	line := "; " + opening
	start := len(w.out) + len(line)
	for name := range strings.SplitAfterSeq(list, ", ") {
		if len(line)+len(name) > width && strings.HasSuffix(line, ", ") {
			w.printf("%s\n", strings.TrimRight(line, " "))
			line = ";   "
		}
		line += name
	}
	w.printf("%s\n", line)
	if w.marks != nil {
		w.marks = append(w.marks, mark{start: start, end: len(w.out), isList: true})
	}
}
