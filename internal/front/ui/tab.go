package ui

import (
	"embed"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"strings"

	"romgraft/internal/mod/game"
)

// TabAdder is implemented by a game that adds tabs to the page.
type TabAdder interface {
	Tabs() []Tab
}

// Tab is one view of the page, with all that it needs from the server.
type Tab struct {
	Name       string // the id of its panel, and the name of its folder in Files
	Title      string // the text on its button
	ForAuthors bool   // whether it is listed with the authors' tabs, after the players'
	// Files has a folder web/NAME. NAME.html is a template for the panel. The .css and .js files are added to the page in the
	// order of their names, except that NAME.js comes last. They share one scope with the scripts in web/frame.
	Files fs.FS
	// Jobs are the commands that its forms run, by the name in the form's data-job.
	Jobs map[string]Job
	// Routes answer its other requests. The route "list" of the tab "teams" is at teams/list.
	Routes map[string]Route
	// Sockets accept its WebSockets, under paths like those of Routes.
	Sockets map[string]http.HandlerFunc
	// Close, if it is set, is called when the server has ended.
	Close func()
}

//go:embed web
var web embed.FS

// allTabs lists the tabs in the page's order. The games' tabs come after Play.
func (s *Server) allTabs() []Tab {
	tabs := []Tab{
		s.dumpTab(),
		{Name: "mods", Title: "Mods", Files: web, Jobs: map[string]Job{"plan": planJob, "build": buildJob}},
		s.console.tab(),
	}
	tabs = append(tabs, tabsOf(s.games)...)
	tabs = append(tabs,
		applyTab(),
		Tab{Name: "prove", Title: "Prove", ForAuthors: true, Files: web, Jobs: map[string]Job{"prove": proveJob}},
		Tab{Name: "measure", Title: "Measure", ForAuthors: true, Files: web, Jobs: map[string]Job{"measure": measureJob}},
		Tab{Name: "check", Title: "Check", ForAuthors: true, Files: web, Jobs: map[string]Job{"check": checkJob}},
		listingTab(),
		assetsTab(),
		Tab{Name: "publish", Title: "Publish", ForAuthors: true, Files: web, Jobs: map[string]Job{"publish": publishJob}},
	)
	return slices.Concat(groupOf(tabs, false), groupOf(tabs, true))
}

func groupOf(tabs []Tab, forAuthors bool) []Tab {
	return slices.DeleteFunc(slices.Clone(tabs), func(t Tab) bool { return t.ForAuthors != forAuthors })
}

// tabsOf returns the tabs of all the games.
func tabsOf(games []game.Game) (tabs []Tab) {
	for _, g := range games {
		if adder, ok := g.(TabAdder); ok {
			tabs = append(tabs, adder.Tabs()...)
		}
	}
	return tabs
}

// text joins the tab's files that have an extension. The one that is named after the tab comes last.
func (t Tab) text(extension string) string {
	folder := path.Join("web", t.Name)
	names, _ := fs.Glob(t.Files, path.Join(folder, "*"+extension)) // The pattern is well formed.
	main := path.Join(folder, t.Name+extension)
	if i := slices.Index(names, main); i >= 0 {
		names = append(slices.Delete(names, i, i+1), main)
	}
	return joinFiles(t.Files, names...)
}

func joinFiles(files fs.FS, names ...string) string {
	var text strings.Builder
	for _, name := range names {
		data, _ := fs.ReadFile(files, name) // Any test of the page shows a wrong name.
		text.Write(data)
	}
	return text.String()
}
