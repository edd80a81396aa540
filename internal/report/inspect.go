package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"romgraft/internal/format/mdrom"
	"romgraft/internal/image"
	"romgraft/internal/isa"
	"romgraft/internal/notation"
)

// Info is what an image is.
type Info struct {
	Path     string         `json:"path"`
	Platform image.Platform `json:"platform"`
	Form     string         `json:"form"`
	Inner    string         `json:"file,omitempty"` // in an archive, or named by a cue sheet
	Size     int64          `json:"size"`
	image.Digests
	Header *mdrom.Header `json:"header,omitempty"`
	// Checksum is what the header's checksum should be.
	Checksum uint16    `json:"computed_checksum,omitempty"`
	Boot     *Boot     `json:"boot,omitempty"`
	Fits     []Subject `json:"fits"`
}

// Boot is the executable that a disc starts.
type Boot struct {
	Volume  string `json:"volume,omitempty"`
	File    string `json:"file"`
	Serial  string `json:"serial,omitempty"`
	Version string `json:"version,omitempty"`
	image.Digests
}

// WriteText implements Report.
func (i *Info) WriteText(w io.Writer) {
	var t Table
	t.Row("platform", fmt.Sprintf("%s, %s, %d bytes", i.Platform, i.Form, i.Size))
	if i.Inner != "" {
		t.Row("file", i.Inner)
	}
	i.Pairs(i.Digests, func(name, value, _ string) { t.Row(name, value) })
	if h := i.Header; h != nil {
		t.Row("title", cmp.Or(h.Overseas, h.Domestic))
		t.Row("serial", h.Serial)
		t.Row("system", h.System+" "+h.Copyright)
		t.Row("regions", h.Regions)
		verdict := "right"
		if h.Checksum != i.Checksum {
			verdict = fmt.Sprintf("but the words add up to $%04X", i.Checksum)
		}
		t.Row("checksum", fmt.Sprintf("$%04X, %s", h.Checksum, verdict))
		t.Row("ROM end", fmt.Sprintf("$%06X", h.End))
		if h.Battery != nil {
			t.Row("battery RAM", fmt.Sprintf("%v, %s bytes", h.Battery.Range, h.Battery.Lanes))
		}
	}
	if b := i.Boot; b != nil {
		t.Row("boots", strings.TrimSpace(strings.Join([]string{b.File, b.Serial, b.Version}, " ")))
		b.Pairs(b.Digests, func(name, value, _ string) { t.Row("  "+name, value) })
	}
	for _, fit := range i.Fits {
		t.Row("fits", fit.release())
	}
	if len(i.Fits) == 0 {
		t.Row("fits", "no pack; `romgraft new` starts one")
	}
	t.Write(w)
}

// Listing is disassembled code.
type Listing struct {
	Blocks []Block `json:"blocks"`
}

// Block is the code at one place.
type Block struct {
	Where string     `json:"where"`
	Lines []isa.Line `json:"lines"`
}

// WriteText implements Report.
func (l *Listing) WriteText(w io.Writer) {
	for i, block := range l.Blocks {
		if i > 0 {
			fmt.Fprintln(w)
		}
		for _, line := range block.Lines {
			if line.Label != "" {
				fmt.Fprintf(w, "%s:\n", line.Label)
			}
			fmt.Fprintln(w, line)
		}
	}
}

// Diff is how two images differ.
type Diff struct {
	OldSize int64    `json:"old_size"`
	NewSize int64    `json:"new_size"`
	Changes []Change `json:"changes"`
	// Files is what differs between two discs apart from the bytes listed.
	Files []FileChange `json:"files,omitempty"`
}

// FileChange is a file that was added, removed or resized, or a message that was changed.
type FileChange struct {
	File string `json:"file"`
	What string `json:"what"`
}

// WriteText implements Report.
func (d *Diff) WriteText(w io.Writer) {
	for _, change := range d.Changes {
		fmt.Fprintln(w, change.place())
		change.writeLines(w)
	}
	for _, file := range d.Files {
		fmt.Fprintf(w, "%s: %s\n", file.File, file.What)
	}
	if d.OldSize != d.NewSize {
		fmt.Fprintf(w, "the size goes from %d to %d bytes\n", d.OldSize, d.NewSize)
	}
	if len(d.Changes) == 0 && len(d.Files) == 0 && d.OldSize == d.NewSize {
		fmt.Fprintln(w, "the images are the same")
	}
}

// References is the places that refer to an address.
type References struct {
	Address    uint32      `json:"address"`
	References []Reference `json:"references"`
}

// Reference is one such place.
type Reference struct {
	File string  `json:"file,omitempty"`
	Use  isa.Use `json:"use"`
	In   string  `json:"in,omitempty"` // the nearest symbol before it
	isa.Line
}

// WriteText implements Report.
func (r *References) WriteText(w io.Writer) {
	var t Table
	for _, reference := range r.References {
		t.Row(string(reference.Use), strings.TrimSpace(reference.File+" "+reference.In), reference.String())
	}
	if t.Write(w); len(r.References) == 0 {
		fmt.Fprintf(w, "nothing refers to $%06X by its address\n", r.Address)
	}
}

// Dump is data, read as numbers.
type Dump struct {
	Address uint32  `json:"address"`
	As      string  `json:"as"`
	Width   int     `json:"width"` // of a value, in bytes
	Columns int     `json:"columns"`
	Values  []int64 `json:"values"`
}

// WriteText implements Report.
func (d *Dump) WriteText(w io.Writer) {
	t, address := Table{Align: "l" + strings.Repeat("r", min(d.Columns, len(d.Values)))}, d.Address
	for values := range slices.Chunk(d.Values, d.Columns) {
		row := []string{fmt.Sprintf("%06X", address)}
		for _, value := range values {
			if row = append(row, strconv.FormatInt(value, 10)); d.As[0] == 'x' {
				row[len(row)-1] = fmt.Sprintf("%0*X", 2*d.Width, value)
			}
		}
		t.Row(append(row, "")...)
		address += uint32(len(values) * d.Width)
	}
	t.Write(w)
}

// Matches is where bytes occur.
type Matches struct {
	Matches []Match `json:"matches"`
}

// Match is one such place, with the bytes from there on.
type Match struct {
	File    string       `json:"file,omitempty"`
	Address uint32       `json:"address"`
	Bytes   notation.Hex `json:"bytes"`
}

// WriteText implements Report.
func (m *Matches) WriteText(w io.Writer) {
	for _, match := range m.Matches {
		text := slices.Clone(match.Bytes)
		for i, b := range text {
			if b < ' ' || b > '~' {
				text[i] = '.'
			}
		}
		fmt.Fprintln(w, strings.TrimSpace(fmt.Sprintf("%s $%06X  %v  %s", match.File, match.Address, match.Bytes, []byte(text))))
	}
	if len(m.Matches) == 0 {
		fmt.Fprintln(w, "not found")
	}
}
