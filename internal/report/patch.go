package report

import (
	"fmt"
	"io"
	"strconv"

	"romgraft/internal/delta"
	"romgraft/internal/notation"
)

// PatchInfo is what a patch file says about itself.
type PatchInfo delta.Info

// WriteText implements Report.
func (p PatchInfo) WriteText(w io.Writer) {
	var t Table
	if t.Row("format", string(p.Format)); p.Source != nil {
		t.Row("source", fmt.Sprintf("%d bytes, CRC-32 %08x", p.Source.Size, p.Source.CRC32))
		t.Row("target", fmt.Sprintf("%d bytes, CRC-32 %08x", p.Target.Size, p.Target.CRC32))
	} else if x := p.XDelta; x != nil {
		t.Row("source", fmt.Sprintf("at least %d bytes", x.SourceSize))
		t.Row("target", fmt.Sprintf("%d bytes in %s", x.TargetSize, notation.Count(x.Windows, "window")))
		t.Row("checksums", strconv.FormatBool(x.Checksums))
	} else {
		t.Row("records", strconv.Itoa(p.Records))
	}
	t.Write(w)
}
