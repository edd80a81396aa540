package report

import (
	"fmt"
	"io"
	"strings"

	"romgraft/internal/format/patch"
	"romgraft/internal/image/patcher"
)

// Applied is the result of `patch apply`.
type Applied struct {
	patcher.Result
	Written
}

// WriteText implements Report.
func (a *Applied) WriteText(w io.Writer) {
	for _, p := range a.Patches {
		check := "which cannot check the image"
		if p.Checked {
			check = "checked"
		}
		if p.Fit == patcher.Doubtful {
			fmt.Fprintf(w, "the result may not work: %s may be for another game\n", p.Path)
		}
		fmt.Fprintf(w, "applied %s (%s, %s)\n", p.Path, p.Format, check)
	}
	if a.Checksum != nil {
		fmt.Fprintf(w, "fixed the checksum, from $%04X to $%04X\n", a.Checksum.Old, a.Checksum.New)
	}
	if a.PCSX2 != "" {
		fmt.Fprintf(w, "the new PCSX2 CRC is %s\n", a.PCSX2)
	}
	a.Written.WriteText(w)
}

// PatchInfo is what a patch file says about itself.
type PatchInfo struct{ patch.Info }

// WriteText implements Report.
func (p PatchInfo) WriteText(w io.Writer) {
	const maxLines = 40
	var t Table
	row := func(name, value string) {
		if value != "" {
			t.Row(name, strings.ToValidUTF8(value, "?"))
		}
	}
	for _, r := range p.Rows() {
		row(r.Name, r.Value)
	}
	name, lines := "description", strings.Split(p.Description, "\n")
	for _, line := range lines[:min(len(lines), maxLines)] {
		row(name, line)
		name = ""
	}
	t.Write(w)
}
