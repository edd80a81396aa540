// Package page builds a report from a list of blocks. It writes them as one self-contained HTML file without scripts, or as
// Markdown.
//
// Every string in a block is plain text, and is escaped when it is written.
package page

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"html/template"
	"image"
	"image/png"
	"io"
	"path/filepath"
	"strings"

	"romgraft/internal/base/diag"
)

// Page is one document.
type Page struct {
	Title  string
	Blocks []Block
}

// Block is a part of a page. Only the types in this package implement it.
type Block interface {
	// view returns the name of the block's template, and what to give it.
	view() view
	markdown() string
}

type view struct {
	Template string
	Data     Block
}

// Add appends blocks.
func (p *Page) Add(blocks ...Block) { p.Blocks = append(p.Blocks, blocks...) }

// The blocks that are one piece of text.
type (
	// Heading starts a section.
	Heading string
	// Subheading starts a part of a section.
	Subheading string
	// Text is a paragraph.
	Text string
	// Warning is a paragraph that must not be missed.
	Warning string
	// Code is lines in a fixed-width font.
	Code string
)

// Table is rows under a header. A row may be shorter than the header.
type Table struct {
	// Align has a letter for each column: l for left, r for right, c for code.
	Align  string
	Header []string // nil for a list of facts, whose first column names them
	Rows   [][]string
	// Marked holds the positions of the rows that are to stand out.
	Marked map[int]bool
}

// Row adds a row.
func (t *Table) Row(cells ...string) { t.Rows = append(t.Rows, cells) }

// Mark makes the last row stand out.
func (t *Table) Mark() {
	if t.Marked == nil {
		t.Marked = map[int]bool{}
	}
	t.Marked[len(t.Rows)-1] = true
}

// Class returns the letter in Align for a column.
func (t Table) Class(column int) string {
	if column >= len(t.Align) {
		return "l"
	}
	return t.Align[column : column+1]
}

// Row is blocks side by side, as many as fit.
type Row []Block

// Visual is blocks that Markdown leaves out, such as charts with their heading.
type Visual []Block

// Picture is a screenshot. Markdown leaves it out.
type Picture struct {
	Caption string
	Image   image.Image
}

// Interlaced reports whether the picture has the rows of two fields. A screen shows those at half their height.
func (p Picture) Interlaced() bool { return p.Image.Bounds().Dy() > p.Image.Bounds().Dx() }

// Source returns the picture as a data URL.
func (p Picture) Source() (template.URL, error) {
	var file bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&file, p.Image)
	return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(file.Bytes())), err
}

func (b Heading) view() view    { return view{"heading", b} }
func (b Subheading) view() view { return view{"subheading", b} }
func (b Text) view() view       { return view{"text", b} }
func (b Warning) view() view    { return view{"warning", b} }
func (b Code) view() view       { return view{"code", b} }
func (b Table) view() view      { return view{"table", b} }
func (b Row) view() view        { return view{"row", b} }
func (b Visual) view() view     { return view{"visual", b} }
func (b Picture) view() view    { return view{"picture", b} }

var (
	//go:embed page.html
	templates string
	// Style is the style sheet that Body needs.
	//go:embed page.css
	Style string
)

// Body writes the blocks alone, for a page that has its own frame.
func (p *Page) Body(w io.Writer) error { return p.execute(w, "body", viewOnPage) }

// WriteHTML writes the whole page.
func (p *Page) WriteHTML(w io.Writer) error {
	return p.execute(w, "page", func(b Block) (view, bool) { return b.view(), true })
}

func (p *Page) execute(w io.Writer, name string, viewOf func(Block) (view, bool)) error {
	t := template.New("")
	t.Funcs(template.FuncMap{
		"style": func() template.CSS { return template.CSS(Style) },
		"show": func(b Block) (template.HTML, error) {
			var html strings.Builder
			v, shown := viewOf(b)
			if !shown {
				return "", nil
			}
			err := t.ExecuteTemplate(&html, v.Template, v.Data)
			return template.HTML(html.String()), err // the block's own template has escaped it
		},
	})
	return template.Must(t.Parse(templates)).ExecuteTemplate(w, name, p)
}

// Format is a way to write a page.
type Format func(*Page, io.Writer) error

// FormatOf chooses by a file's extension.
func FormatOf(path string) (Format, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".html", ".htm":
		return (*Page).WriteHTML, nil
	case ".md", ".markdown":
		return (*Page).WriteMarkdown, nil
	}
	return nil, diag.Errorf("cannot tell the form of the report %s from its name", path).Nextf("end it in .html or .md")
}
