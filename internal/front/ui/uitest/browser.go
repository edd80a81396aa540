package uitest

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"romgraft/internal/base/testenv"
	"romgraft/internal/front/ui"
	"romgraft/internal/mod/game"
)

// patience is how long anything on the page may take before a test gives up on it.
const patience = time.Minute

// recordFaults keeps a script's last error, from before the page's own script starts.
const recordFaults = `addEventListener("error", (e) => window.fault = e.message);
addEventListener("unhandledrejection", (e) => window.fault = JSON.stringify(e.reason) + e.reason)`

// Browser is the page, open in headless Chromium.
type Browser struct {
	*testing.T
	ctx context.Context
}

// Open serves the page with some games built in, and opens it.
func Open(t *testing.T, start ui.Start, games ...game.Game) Browser {
	t.Helper()
	testenv.Peer(t, "chromium")
	link := Serve(t, start, games...)
	b := launch(t)
	b.Visit(link)
	return b
}

// launch starts a browser that can reach no host but this one.
func launch(t *testing.T) Browser {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(testenv.Peer(t, "chromium")), chromedp.DisableGPU,
		chromedp.WSURLReadTimeout(patience), chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	allocator, end := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	ctx, closeTab := chromedp.NewContext(allocator)
	t.Cleanup(func() { closeTab(); end() })
	b := Browser{t, ctx}
	b.do(chromedp.EmulateViewport(Laptop, 800))
	_, err := chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: recordFaults})
	Must(t, err)
	return b
}

func (b Browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	Must(b.T, chromedp.Do(b.ctx, steps...))
}

// Eval runs JavaScript, and returns its value as text.
func (b Browser) Eval(code string) string {
	b.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String((() => { return "+code+" })())"))
	Must(b.T, err)
	return value
}

// Until waits for an expression to hold. A script's error ends the test.
func (b Browser) Until(expression string) {
	b.Helper()
	b.Wait(expression, func() bool { return b.Eval("!!("+expression+")") == "true" })
}

// Wait waits for something outside the page, such as a file.
func (b Browser) Wait(what string, holds func() bool) {
	b.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(50 * time.Millisecond) {
		if fault := b.Eval(`window.fault ?? ""`); fault != "" || time.Now().After(deadline) {
			b.Fatalf("waiting for %s: %s\n%s", what, fault, b.Eval("document.body.innerText"))
		}
	}
}

// Sees waits for an element to show some text.
func (b Browser) Sees(selector, text string) {
	b.Helper()
	b.Until(fmt.Sprintf("$(%q)?.checkVisibility() && $(%[1]q).innerText.includes(%q)", selector, text))
}

// Click waits until an element can be clicked, and clicks it.
func (b Browser) Click(selector string) {
	b.Helper()
	b.Until(fmt.Sprintf("$(%q)?.checkVisibility() && !$(%[1]q).matches(':disabled, [aria-disabled=true]')", selector))
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// Press types keys.
func (b Browser) Press(keys string) {
	b.Helper()
	b.do(chromedp.KeyEvent(keys))
}

// Fill types over what an input holds.
func (b Browser) Fill(selector, text string) {
	b.Helper()
	b.Eval(fmt.Sprintf("$(%q).focus(), $(%[1]q).select()", selector))
	b.Press(text)
}

// Laptop and Phone are the widths, in CSS pixels, at which Look checks a view.
const (
	Laptop = 1200
	Phone  = 360
)

// Resize gives the window a width.
func (b Browser) Resize(width int64) {
	b.Helper()
	b.do(chromedp.EmulateViewport(width, 800))
	b.Until(fmt.Sprint("innerWidth === ", width))
}

// unlabelled is a script that lists the visible controls that have no name for a screen reader.
const unlabelled = `$$("input, select, textarea, button").filter((c) => c.checkVisibility() &&
	!(c.labels[0]?.textContent.trim() || c.ariaLabel || c.getAttribute("aria-labelledby") || c.matches("button") && c.textContent.trim())).map((c) => c.outerHTML)`

// Look checks the present view at a phone's and a laptop's width: the page must not scroll sideways, each control must have a
// label, no message may name a flag, and no script may have failed.
// If ROMGRAFT_TEST_SCREENSHOTS names a folder, it saves both there, light and dark.
func (b Browser) Look(name string) {
	b.Helper()
	for _, screen := range []struct {
		name  string
		width int64
	}{{"phone", Phone}, {"laptop", Laptop}} {
		b.Resize(screen.width)
		if b.Eval("document.documentElement.scrollWidth > innerWidth") == "true" {
			b.Errorf("%s scrolls sideways on a %s: %s", name, screen.name, b.Eval(
				`$$("body *").filter((e) => e.getBoundingClientRect().right > innerWidth).slice(0, 5).map((e) => e.cloneNode().outerHTML)`))
		}
		if controls := b.Eval(unlabelled); controls != "" {
			b.Errorf("%s has controls without a label: %s", name, controls)
		}
		b.photograph(name + "-" + screen.name)
	}
	// Only a whole command line, such as the one that repeats a report, may name flags.
	if text := b.Eval(`$$(".message, .result").filter((e) => e.checkVisibility()).map((e) => e.innerText).join("\n").replace(/^romgraft .*/gm, "")`); NamesACommand(text) {
		b.Errorf("%s names a flag or a command:\n%s", name, text)
	}
	b.expectNoFault()
}

func (b Browser) photograph(name string) {
	b.Helper()
	dir := os.Getenv("ROMGRAFT_TEST_SCREENSHOTS")
	if dir == "" {
		return
	}
	b.Eval("scrollTo(0, 0)") // What sticks to the window's edge is then where a reader first sees it.
	for _, scheme := range []string{"dark", "light"} {
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
		Must(b.T, err)
		picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
		Must(b.T, err)
		Must(b.T, os.WriteFile(filepath.Join(dir, name+"-"+scheme+".png"), picture, 0o600))
	}
}

func (b Browser) expectNoFault() {
	b.Helper()
	if fault := b.Eval(`window.fault ?? ""`); fault != "" {
		b.Errorf("a script has failed: %s", fault)
	}
}

// Reload loads the page again, as the browser's button does.
func (b Browser) Reload() {
	b.Helper()
	b.expectNoFault()
	b.do(chromedp.Reload())
}

// Visit loads the page of another server, as after a restart of romgraft.
func (b Browser) Visit(link *url.URL) {
	b.Helper()
	b.do(chromedp.Navigate(link.String()))
}

// TabTo presses Tab until an element has the focus, which shows that the keyboard reaches it.
func (b Browser) TabTo(selector string) {
	b.Helper()
	const most = 200
	b.Until(fmt.Sprintf("$(%q)?.checkVisibility()", selector))
	for range most {
		if b.Eval(fmt.Sprintf("document.activeElement.matches(%q)", selector)) == "true" {
			return
		}
		b.Press(kb.Tab)
	}
	b.Fatalf("Tab does not lead to %s", selector)
}
