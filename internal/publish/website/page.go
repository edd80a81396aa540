package website

import (
	"bytes"
	"embed"
	"html/template"
	"io/fs"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"romgraft/internal/base/notation"
)

//go:embed web
var web embed.FS

// view is what the page's template is given.
type view struct {
	*Site
	Style, Script string // paths within the site
	Facts         facts
}

// facts is what the page's script is given.
type facts struct {
	Dumps    []dumpFacts    `json:"dumps"`
	Editions []editionFacts `json:"editions"`
}

type contentFacts struct {
	Size        int64  `json:"size"`
	SHA1        string `json:"sha1"`
	Fingerprint string `json:"fingerprint"`
}

type dumpFacts struct {
	contentFacts
	Title  string `json:"title"`
	Medium Medium `json:"medium"`
	Name   string `json:"name"`
	Serial string `json:"serial"`
	CRC32  string `json:"crc32"`
}

type editionFacts struct {
	Name   string       `json:"name"`
	Builds []buildFacts `json:"builds"`
}

type buildFacts struct {
	contentFacts
	Dump    int       `json:"dump"`
	Scripts []string  `json:"scripts"`
	Sectors []Sectors `json:"sectors,omitempty"`
}

func factsOf(s *Site) (f facts) {
	for _, d := range s.Dumps {
		f.Dumps = append(f.Dumps, dumpFacts{contentFacts(d.Data), d.Title, d.Medium, d.Name, d.Serial, d.Digests.CRC32})
	}
	for _, e := range s.Editions {
		edition := editionFacts{Name: e.Name}
		for _, b := range e.Builds {
			edition.Builds = append(edition.Builds, buildFacts{contentFacts(b.Data), b.Dump, b.Scripts, b.Sectors})
		}
		f.Editions = append(f.Editions, edition)
	}
	return f
}

// joined returns the embedded files that match a pattern as one, in the order of their names.
func joined(pattern string) (all []byte) {
	names, _ := fs.Glob(web, pattern) // The patterns are well formed, and embedded files can always be read.
	for _, name := range names {
		text, _ := web.ReadFile(name)
		all = append(append(all, text...), '\n')
	}
	return all
}

// page stages the style sheet and the script, and returns the page that uses them.
func (f *Folder) page(s *Site) (page []byte, err error) {
	v := view{Site: s, Facts: factsOf(s)}
	if v.Style, err = f.addBytes("site", ".css", joined("web/*.css")); err != nil {
		return nil, err
	}
	// A page that is opened from a disk cannot import modules, so the files are one script, which starts once all of it has been read.
	if v.Script, err = f.addBytes("site", ".js", []byte("\"use strict\";\n"+string(joined("web/*.js"))+"start();\n")); err != nil {
		return nil, err
	}
	t := template.Must(template.New("").Funcs(template.FuncMap{
		"count":      notation.Count,
		"bytes":      func(size int64) string { return message.NewPrinter(language.English).Sprintf("%d bytes", size) },
		"paragraphs": func(text string) []string { return strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n\n") },
		"dumpOf":     func(b *Build) *Dump { return s.Dumps[b.Dump] },
	}).ParseFS(web, "web/*.html"))
	var out bytes.Buffer
	err = t.ExecuteTemplate(&out, Index, v)
	return bytes.ReplaceAll(out.Bytes(), []byte("\r\n"), []byte("\n")), err
}
