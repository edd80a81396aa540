package report

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"romgraft/internal/base/notation"
	"romgraft/internal/publish/website"
	"romgraft/internal/verify/prove"
)

// Published is a site, and its files.
type Published struct {
	*website.Site
	Folder string `json:"folder"`
	Written
}

// WriteText implements Report.
func (p *Published) WriteText(w io.Writer) {
	for i, d := range p.Dumps {
		fmt.Fprintln(w, Subject{Pack: p.Pack, Release: d.Release, Exact: d.Exact, StandIn: d.StandIn}.PackAndRelease())
		t := Table{Indent: "  "}
		for _, e := range p.Editions {
			for _, b := range e.Builds {
				if b.Dump == i {
					t.Row(e.Name, notation.Count(len(b.Mods), "mod"), evidenceOf(b), "sha1 "+b.SHA1)
				}
			}
		}
		t.Write(w)
	}
	var size int64
	for _, output := range p.Outputs {
		size += output.Size
	}
	fmt.Fprintf(w, "wrote %s (%s, %s)\n", p.Folder, notation.Count(len(p.Outputs), "file"), notation.Count(int(size), "byte"))
	fmt.Fprintf(w, "open %s to try it, and upload the whole folder\n", filepath.Join(p.Folder, website.Index))
}

func evidenceOf(b *website.Build) string {
	parts := []string{"proofs not run"}
	if b.Proofs != nil {
		parts[0] = fmt.Sprintf("%d proved, %d tested", b.Proofs.Count(prove.Proved), b.Proofs.Count(prove.Tested))
	}
	if len(b.Measurements) > 0 {
		parts = append(parts, notation.Count(len(b.Measurements), "experiment"))
	}
	return strings.Join(parts, ", ")
}
