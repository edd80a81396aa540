package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"romgraft/internal/image"
)

// Info describes an image: its form, its digests, and the packs that fit it.
type Info struct {
	Path     string `json:"path"`
	Platform string `json:"platform"`
	Form     string `json:"form"`
	Inner    string `json:"file,omitempty"` // in an archive, or named by a cue sheet
	Size     int64  `json:"size"`
	image.Digests
	image.Details
	Fits []Subject `json:"fits"`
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
		if h.EEPROM != nil {
			t.Row("EEPROM", fmt.Sprintf("%d bytes, on the %s board", h.EEPROM.Size, h.EEPROM.Board))
		}
	}
	if b := i.Boot; b != nil {
		t.Row("boots", strings.TrimSpace(strings.Join([]string{b.File, b.Serial, b.Version}, " ")))
		b.Pairs(b.Digests, func(name, value, _ string) { t.Row("  "+name, value) })
	}
	for _, fit := range i.Fits {
		t.Row("fits", fit.PackAndRelease())
	}
	if len(i.Fits) == 0 {
		t.Row("fits", "no pack; `romgraft new` starts one")
	}
	t.Write(w)
}
