package ui_test

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"

	"romgraft/internal/front/ui"
	"romgraft/internal/front/ui/uitest"
	"romgraft/internal/mod/game/gametest"
)

func send(ctx context.Context, t *testing.T, method, link, body string, change func(*http.Request)) (int, string) {
	t.Helper()
	request, err := http.NewRequestWithContext(ctx, method, link, strings.NewReader(body))
	uitest.Must(t, err)
	change(request)
	response, err := http.DefaultClient.Do(request)
	uitest.Must(t, err)
	defer func() { uitest.Must(t, response.Body.Close()) }()
	text, err := io.ReadAll(response.Body)
	uitest.Must(t, err)
	return response.StatusCode, string(text)
}

func TestOnlyThePageItselfIsServed(t *testing.T) {
	link := uitest.Serve(t, ui.Start{}, gametest.Tiny{})
	if link.Hostname() != "127.0.0.1" {
		t.Errorf("it listens on %s", link.Host)
	}
	for name, c := range map[string]struct {
		change func(*http.Request)
		served bool
	}{
		"the link":         {func(*http.Request) {}, true},
		"its own origin":   {func(r *http.Request) { r.Header.Set("Origin", "http://"+link.Host) }, true},
		"localhost":        {func(r *http.Request) { r.Host = "localhost:" + link.Port() }, true},
		"no token":         {func(r *http.Request) { r.URL.RawQuery = "" }, false},
		"a wrong token":    {func(r *http.Request) { r.URL.RawQuery += "A" }, false},
		"another origin":   {func(r *http.Request) { r.Header.Set("Origin", "http://other.example") }, false},
		"another port":     {func(r *http.Request) { r.Header.Set("Origin", "http://127.0.0.1:1") }, false},
		"a sandboxed page": {func(r *http.Request) { r.Header.Set("Origin", "null") }, false},
		"another host":     {func(r *http.Request) { r.Host = "other.example:" + link.Port() }, false},
	} {
		for path, method := range map[string]string{"": http.MethodGet, "files": http.MethodPost, "job": http.MethodPost, "play/on": http.MethodPost, "play/frames": http.MethodGet} {
			if status, _ := send(t.Context(), t, method, link.JoinPath(path).String(), "{}", c.change); (status != http.StatusForbidden) != c.served {
				t.Errorf("%s, /%s: status %d", name, path, status)
			}
		}
	}
}

func TestBadRequestsGetAMessage(t *testing.T) {
	link := uitest.Serve(t, ui.Start{}, gametest.Tiny{})
	for _, c := range []struct{ path, body, want string }{
		{"job", `{"job": "asm"}`, "has no job"},
		{"job", `{"job": "measure", "name": "--emulator=/bin/sh"}`, "looks like a flag"},
		{"job", `{"job": "info", "emulator": "x"}`, "cannot be read"},
		{"job", `{"job": "info", "image": "--help"}`, "cannot read"},
		{"files", `{"path": "no such folder"}`, "cannot read"},
		{"play/save", `{"turn": 1}`, "switched off"},
		{"play/remove", `{"folder": "testdata", "file": "tone.s"}`, "no position"},
		{"listing/page", `{"image": "no such file"}`, "cannot read"},
	} {
		if _, text := send(t.Context(), t, http.MethodPost, link.JoinPath(c.path).String(), c.body, func(*http.Request) {}); !strings.Contains(text, c.want) {
			t.Errorf("%s: %s", c.body, text)
		}
	}
}
