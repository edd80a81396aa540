package ui

import (
	"crypto/rand"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"strings"

	"romgraft/internal/format/patch"
	"romgraft/internal/front/jobs"
	"romgraft/internal/front/report/page"
	"romgraft/internal/mod/game"
)

// frameText joins some of the files that all the tabs share.
func frameText(names ...string) string {
	frame, _ := fs.Sub(web, "web/frame") // The path is valid.
	return joinFiles(frame, names...)
}

// tabsText joins the files of all the tabs that have an extension.
func (s *Server) tabsText(extension string) string {
	var text strings.Builder
	for _, tab := range s.tabs {
		text.WriteString(tab.text(extension))
	}
	return text.String()
}

// pageData fills in the template index.html.
type pageData struct {
	Nonce, Version         string
	Start                  Start
	StandIns               []game.StandIn
	Places                 places
	PlayerTabs, AuthorTabs []Tab
	Style                  template.CSS
	Script                 template.JS
}

// script joins the page's JavaScript. Each file uses those before it, and start.js uses them all.
func (s *Server) script() string {
	return frameText("common.js", "paths.js", "memory.js", "files.js", "job.js") + s.tabsText(".js") + frameText("start.js")
}

// pageTemplate parses index.html, and gives it the template "panels", which holds the tabs' panels.
func (s *Server) pageTemplate() *template.Template {
	const panel = `<section id="%[1]s" class="%[3]s" role="tabpanel" aria-labelledby="tab-%[1]s" hidden>%[2]s</section>`
	var panels strings.Builder
	for _, tab := range s.tabs {
		fmt.Fprintf(&panels, panel, tab.Name, tab.text(".html"), map[bool]string{false: "for-players", true: "for-authors"}[tab.ForAuthors])
	}
	lists := template.FuncMap{"patchExtensions": patch.BuildExtensions, "patchNames": patch.ApplyNames}
	index := template.Must(template.New("index").Funcs(lists).Parse(frameText("index.html")))
	template.Must(index.New("panels").Parse(panels.String()))
	return index
}

// page sends everything in one file, so that no other request has to carry the token in a link.
func (s *Server) page(w http.ResponseWriter, _ *http.Request) {
	nonce := rand.Text()
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; script-src 'nonce-"+nonce+"'; style-src 'nonce-"+nonce+
		"'; img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
	data := pageData{
		Nonce: nonce, Version: jobs.Version(), Start: s.start, StandIns: game.StandIns(s.games...), Places: placesNow(),
		PlayerTabs: groupOf(s.tabs, false), AuthorTabs: groupOf(s.tabs, true),
		Style: template.CSS(page.Style + frameText("ui.css") + s.tabsText(".css")), Script: template.JS(s.script()),
	}
	_ = s.pageTemplate().Execute(w, data) // This fails only if the browser has gone.
}
