package ui

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"romgraft/internal/base/diag"
	"romgraft/internal/front/jobs"
	"romgraft/internal/front/report"
	"romgraft/internal/front/report/page"
)

// event is one line of JSON in the reply to a job. The last event has Exists, Errors or Result.
type event struct {
	Progress *progress     `json:"progress,omitempty"`
	Message  *diag.Message `json:"message,omitempty"`
	Exists   []string      `json:"exists,omitempty"`
	Errors   diag.List     `json:"errors,omitempty"`
	Result   report.Report `json:"result,omitempty"`
	// The result for people: HTML if it has a page, and otherwise as the command prints it.
	HTML string `json:"html,omitempty"`
	Text string `json:"text,omitempty"`
	// Report is the number by which the page can have the HTML saved.
	Report int `json:"report,omitempty"`
	// Assets has the pictures of the assets that a search has found.
	Assets []assetCard `json:"assets,omitempty"`
}

type progress struct {
	Label string `json:"label"`
	Done  int64  `json:"done"`
	Total int64  `json:"total"`
}

// stream sends events as they happen, from any goroutine.
type stream struct {
	mutex sync.Mutex
	w     http.ResponseWriter
}

func startStream(w http.ResponseWriter, r *http.Request) *stream {
	w.Header().Set("Content-Type", "application/x-ndjson")
	_, _ = io.Copy(io.Discard, r.Body) // the server sees a dropped request only once its body has been read
	return &stream{w: w}
}

func (s *stream) send(e event) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if json.NewEncoder(s.w).Encode(e) == nil { // if the page has gone, the request's context ends the job
		_ = http.NewResponseController(s.w).Flush()
	}
}

func (s *stream) progress(label string, total int64) (step func(int64), done func()) {
	const interval = 100 * time.Millisecond
	var mutex sync.Mutex
	var sent time.Time
	at := progress{Label: label, Total: total}
	return func(n int64) {
		mutex.Lock()
		defer mutex.Unlock()
		at.Done += n
		if time.Since(sent) >= interval {
			sent = time.Now()
			s.send(event{Progress: &at})
		}
	}, func() {}
}

// job runs a command, and streams its progress. To cancel it, the page drops the request.
func (s *Server) job(w http.ResponseWriter, r *http.Request) {
	c, ok := read[Choice](w, r)
	if !ok {
		return
	}
	args, err := s.commandLine(c)
	if err != nil {
		fail(w, err)
		return
	}
	events := startStream(w, r)
	agreed := newConsent(c.Replace)
	s.outputs.add(c)
	result, err := s.run(r.Context(), &jobs.App{
		Games:  s.games,
		Stderr: io.Discard, Notify: func(m *diag.Message) { events.send(event{Message: m.ForPage()}) }, Progress: events.progress, Confirm: agreed.confirm,
	}, args)
	if err == nil {
		err = events.finish(r.Context(), result, &s.reports)
	}
	if err != nil {
		events.send(agreed.refusal(err))
	}
}

// consent lets a job replace only the files that the user has agreed to, by name. The job itself names
// its outputs, so those that the page cannot foresee count too, such as a default name or a cue sheet's track.
type consent struct {
	given   []string
	missing map[*diag.Message]string // the path that each of confirm's refusals is about
}

func newConsent(given []string) *consent { return &consent{given, map[*diag.Message]string{}} }

func (c *consent) confirm(path string) error {
	if slices.Contains(c.given, path) {
		return nil
	}
	m := diag.Errorf("there is already a file %s", path)
	c.missing[m] = path
	return m
}

// refusal turns a job's error into a question to the user, if the only problem is files that would be replaced.
func (c *consent) refusal(err error) event {
	var e event
	for _, m := range diag.From(err) {
		if path, asked := c.missing[m]; asked {
			e.Exists = append(e.Exists, path)
		} else {
			e.Errors = append(e.Errors, m)
		}
	}
	if e.Exists != nil && e.Errors.Err() == nil {
		return event{Exists: e.Exists}
	}
	return event{Errors: ForPage(e.Errors)}
}

func (s *stream) finish(ctx context.Context, result report.Report, kept *reports) error {
	var text strings.Builder
	if paged, ok := result.(interface{ Page() *page.Page }); ok {
		p := paged.Page()
		if err := p.Body(&text); err != nil {
			return err
		}
		s.send(event{Result: result, HTML: text.String(), Report: kept.add(p)})
		return nil
	}
	result.WriteText(&text)
	s.send(event{Result: result, Text: text.String(), Assets: foundCards(ctx, result)})
	return nil
}
