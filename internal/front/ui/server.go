// Package ui is the local web page. It turns each form into a command line, shows that to the user, and runs it through a
// callback from package cli, so that it takes the same path as a typed command.
package ui

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"time"

	"romgraft/internal/base/diag"
	"romgraft/internal/front/jobs"
	"romgraft/internal/front/report"
	"romgraft/internal/mod/game"
)

// Runner runs a command line, without the program's name, in an App.
type Runner func(ctx context.Context, app *jobs.App, args []string) (report.Report, error)

// Start holds the image and the pack that are chosen when the page opens.
type Start struct {
	Image string `json:"image"`
	Pack  string `json:"pack"`
}

// Server serves the page to whoever has its link.
type Server struct {
	// Notify is given the messages that arise when the page can no longer show them.
	Notify func(*diag.Message)

	run      Runner
	games    []game.Game
	tabs     []Tab
	start    Start
	listener net.Listener
	token    string
	console  console
	reports  reports
	outputs  outputs
}

// Listen opens a port on the loopback interface. Port 0 is any free one.
func Listen(port int, start Start, run Runner, games ...game.Game) (*Server, error) {
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return nil, diag.Errorf("cannot listen on port %d: %v", port, err).Commandf("leave out --port, and a free one is chosen")
	}
	s := &Server{Notify: func(*diag.Message) {}, run: run, games: games, start: start.resolved(games), listener: listener, token: rand.Text()}
	s.tabs = s.allTabs()
	return s, nil
}

// Link returns the page's address, with its token.
func (s *Server) Link() string { return fmt.Sprintf("http://%s/?token=%s", s.listener.Addr(), s.token) }

// Serve answers requests until ctx ends. That also cancels the running jobs, and Serve waits for them, so that none leaves
// a partial file.
func (s *Server) Serve(ctx context.Context) error {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", s.page)
	add := func(path string, route Route) {
		routes.HandleFunc("POST /"+path, func(w http.ResponseWriter, r *http.Request) { route(w, r, jobs.Quiet(s.games...)) })
	}
	add("files", answer(listFolder))
	add("command", answer(s.commandOf))
	add("job", plain(s.job))
	add("report", JSON(s.reports.save))
	for _, tab := range s.tabs {
		for name, route := range tab.Routes {
			add(tab.Name+"/"+name, route)
		}
		for name, socket := range tab.Sockets {
			routes.HandleFunc("GET /"+tab.Name+"/"+name, socket)
		}
		if tab.Close != nil {
			defer tab.Close()
		}
	}
	server := &http.Server{Handler: s.guard(routes), ReadHeaderTimeout: time.Minute, BaseContext: func(net.Listener) context.Context { return ctx }}
	ended := make(chan error, 1)
	context.AfterFunc(ctx, func() {
		// Save before waiting for the jobs, since the system may allow only a moment. An error is reported by the second try, below.
		_ = s.console.switchOff(ctx, s.Notify)
		ended <- server.Shutdown(context.WithoutCancel(ctx))
	})
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return errors.Join(<-ended, s.console.switchOff(ctx, s.Notify))
}

// guard lets through only the page itself. Other sites can make a browser send requests to this port, and by
// DNS rebinding read the answers; other users of this computer can connect to it. None of them has the token.
func (s *Server) guard(next http.Handler) http.Handler {
	_, port, _ := net.SplitHostPort(s.listener.Addr().String()) // a TCP address has both
	hosts := []string{"127.0.0.1:" + port, "localhost:" + port}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{"Cache-Control": "no-store", "Referrer-Policy": "same-origin", "X-Content-Type-Options": "nosniff"} {
			w.Header().Set(name, value)
		}
		switch origin := r.Header.Get("Origin"); {
		case !slices.Contains(hosts, r.Host):
			http.Error(w, "romgraft answers only to the address in the link that `romgraft ui` printed.", http.StatusForbidden)
		case origin != "" && origin != "http://"+r.Host:
			http.Error(w, "romgraft answers only to its own page.", http.StatusForbidden)
		case subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("token")), []byte(s.token)) != 1:
			http.Error(w, "This link has no valid token. Open the whole link that `romgraft ui` printed.", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}
