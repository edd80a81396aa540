package uitest

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// Player is a browser in which someone uses a site that `romgraft publish` wrote.
// The test fails if the page asks for anything that lies outside the site's folder.
type Player struct {
	Browser
	downloads string

	mutex    sync.Mutex
	folders  []string // the addresses of the sites that have been opened
	requests []string
}

// NewPlayer starts the browser.
func NewPlayer(t *testing.T) *Player {
	t.Helper()
	downloads := t.TempDir()
	p := &Player{Browser: launch(t), downloads: downloads}
	_, err := chromedp.CallBrowser(p.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: downloads})
	Must(t, err)
	Must(t, chromedp.Listen(p.ctx, func(event any) {
		if sent, ok := event.(*network.EventRequestWillBeSent); ok {
			p.mutex.Lock()
			defer p.mutex.Unlock()
			p.requests = append(p.requests, sent.Request.Method+" "+sent.Request.URL)
		}
	}))
	t.Cleanup(p.expectOnlyOwnRequests)
	return p
}

func (p *Player) expectOnlyOwnRequests() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if len(p.requests) == 0 && !p.Failed() {
		p.Error("no request was seen, not even the page's own")
	}
	for _, request := range p.requests {
		isOwn := request == "GET data:,"
		for _, folder := range p.folders {
			isOwn = isOwn || strings.HasPrefix(request, "GET "+folder)
		}
		if !isOwn {
			p.Errorf("the page has made the request %s", request)
		}
	}
}

func (p *Player) open(folder, page string) {
	p.Helper()
	p.folders = append(p.folders, folder)
	p.do(chromedp.Navigate(folder + page))
	p.Until(`!$("#dump").disabled`)
}

// OpenServed serves a site under a sub-path on loopback, and opens it.
func (p *Player) OpenServed(dir string) {
	p.Helper()
	const subPath = "/mods/latest/"
	server := httptest.NewServer(http.StripPrefix(subPath, http.FileServer(http.Dir(dir))))
	p.Cleanup(server.Close)
	p.open(server.URL+subPath, "")
}

// OpenFromDisk opens a site's page as a file.
func (p *Player) OpenFromDisk(dir string) {
	p.Helper()
	p.open((&url.URL{Scheme: "file", Path: filepath.ToSlash(dir) + "/"}).String(), "index.html")
}

// Start gives the page some files through its file chooser.
func (p *Player) Start(paths ...string) {
	p.Helper()
	p.Eval(`$("#finding").replaceChildren()`)
	p.do(chromedp.SetUploadFiles(chromedp.CSS("#dump"), paths))
}

// Choose is like Start, but waits for what the page says about the files, and returns that.
func (p *Player) Choose(paths ...string) string {
	p.Helper()
	p.Start(paths...)
	return p.textOnceThere("#finding")
}

// Drop is like Choose, but drops the files on the page.
func (p *Player) Drop(paths ...string) string {
	p.Helper()
	p.Eval(`$("#finding").replaceChildren()`)
	for _, kind := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		data := &input.DragData{Items: []*input.DragDataItem{}, Files: paths, DragOperationsMask: 1}
		_, err := chromedp.Call(p.ctx, input.DispatchDragEvent, input.DispatchDragEventParams{Type: kind, X: 20, Y: 20, Data: data})
		Must(p.T, err)
	}
	return p.textOnceThere("#finding")
}

func (p *Player) textOnceThere(selector string) string {
	p.Helper()
	p.Until(`$("` + selector + ` .message")`)
	return p.Eval(`$("` + selector + `").innerText`)
}

// Make presses the button that makes the game, and returns what the page then says.
func (p *Player) Make() string {
	p.Helper()
	p.Until(`!$("#make").disabled`)
	p.Eval(`$("#make").focus()`)
	p.Press(kb.Enter)
	return p.textOnceThere("#result")
}

// Save presses Enter on the link that has the focus, and returns the name and the contents of the file that the browser saves.
func (p *Player) Save() (name string, contents []byte) {
	p.Helper()
	name = p.Eval(`document.activeElement.download ?? ""`)
	if name == "" {
		p.Fatalf("no file is offered: %s", p.Eval(`$("#result").innerText`))
	}
	p.Press(kb.Enter)
	path := filepath.Join(p.downloads, name)
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		if contents, _ = os.ReadFile(path); len(contents) > 0 { // The file gets its name when it is whole.
			Must(p.T, os.Remove(path))
			return name, contents
		}
		if time.Now().After(deadline) {
			p.Fatalf("%s has not been saved", name)
		}
	}
}
