package ui

import (
	"context"
	"encoding/json"
	"net/http"

	"romgraft/internal/base/diag"
	"romgraft/internal/front/jobs"
	"romgraft/internal/front/report"
)

// Route answers one kind of request from the page. The App has the built-in games, and shows nothing.
type Route func(w http.ResponseWriter, r *http.Request, app *jobs.App)

// JSON makes a Route that reads an In and answers with an Out. An error reaches the page as a list of messages.
func JSON[In, Out any](serve func(context.Context, *jobs.App, In) (Out, error)) Route {
	return func(w http.ResponseWriter, r *http.Request, app *jobs.App) {
		in, ok := read[In](w, r)
		if !ok {
			return
		}
		out, err := serve(r.Context(), app, in)
		if err != nil {
			fail(w, err)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(out) // This fails only if the page has been closed.
	}
}

// Streamed makes a Route for long work that is no command. The page follows and cancels it as it does a job, with runJob.
func Streamed[In any](serve func(context.Context, *jobs.App, In) (report.Report, error)) Route {
	return func(w http.ResponseWriter, r *http.Request, app *jobs.App) {
		in, ok := read[In](w, r)
		if !ok {
			return
		}
		events := startStream(w, r)
		app.Progress = events.progress
		app.Notify = func(m *diag.Message) { events.send(event{Message: ForPage(diag.List{m})[0]}) }
		if result, err := serve(r.Context(), app, in); err != nil {
			events.send(event{Errors: ForPage(diag.From(err))})
		} else {
			events.send(event{Result: result})
		}
	}
}

// answer is JSON for a function that needs no App.
func answer[In, Out any](serve func(context.Context, In) (Out, error)) Route {
	return JSON(func(ctx context.Context, _ *jobs.App, in In) (Out, error) { return serve(ctx, in) })
}

// plain makes a Route of a handler that writes its own answer.
func plain(serve http.HandlerFunc) Route {
	return func(w http.ResponseWriter, r *http.Request, _ *jobs.App) { serve(w, r) }
}

func read[In any](w http.ResponseWriter, r *http.Request) (in In, ok bool) {
	const largest = 4 << 20
	decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, largest))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&in); err != nil {
		fail(w, diag.Errorf("the request cannot be read: %v", err).Nextf("reload the page"))
		return in, false
	}
	return in, true
}

func fail(w http.ResponseWriter, err error) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusBadRequest)
	_ = json.NewEncoder(w).Encode(ForPage(diag.From(err))) // This fails only if the page has been closed.
}

// ForPage words messages for the page. Errors that a Route returns and a job's messages go through it already;
// a list that is part of a Route's answer has to be passed through it.
func ForPage(messages diag.List) (shown diag.List) {
	for _, m := range messages {
		shown = append(shown, m.ForPage())
	}
	return shown
}
