// Package web is an HTTP client that is polite to other people's servers: it sends one request at a time, at a limited
// rate, with retries and a cache.
package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/hashicorp/go-retryablehttp"
	"golang.org/x/time/rate"

	"romgraft/internal/base/diag"
)

// Options sets the client's rate, retries and cache.
type Options struct {
	Rate    float64       // requests a second
	Timeout time.Duration // of each try
	Retries int           // after a 429; other failures get at most otherRetries
	Wait    time.Duration // before the first retry; it doubles with each
	Cache   string        // a folder
	Offline bool          // use the cache alone
	Refresh bool          // do not resume an unfinished run
}

// Defaults returns the default options. They stay under the five requests a second at which the NHL is reported to answer
// 429, and retry for two minutes if it does.
func Defaults() Options {
	return Options{Rate: 2, Timeout: 15 * time.Second, Retries: 7, Wait: time.Second}
}

const (
	otherRetries  = 3
	longestWait   = time.Minute
	longestAsked  = 5 * time.Minute // a Retry-After beyond this ends the run instead
	mostFailures  = 5               // in a row, after which a service is taken to be down
	mostRedirects = 5
)

// Client is one run's access to the web. It is not for concurrent use.
type Client struct {
	options Options
	http    *http.Client
	cache   cache
	notify  func(*diag.Message)
	resumed bool
}

// New makes a client, which tells notify of long waits and of trouble with the cache.
func New(options Options, notify func(*diag.Message)) *Client {
	paced := &rateLimiter{rate.NewLimiter(rate.Limit(options.Rate), 1), options.Timeout}
	return &Client{
		options: options, http: &http.Client{Transport: paced, CheckRedirect: withinHost}, cache: cache{dir: options.Cache, notify: notify}, notify: notify,
	}
}

// Finish marks the run as complete, so that the next one asks afresh.
func (c *Client) Finish() {
	if !c.options.Offline {
		c.cache.finish()
	}
}

// Service makes requests under one base URL.
type Service struct {
	*Client
	base     string
	failures int
	stopped  error // why nothing more is asked
}

// Service returns the service at a base URL, which must not end in a slash.
func (c *Client) Service(base string) *Service { return &Service{Client: c, base: base} }

// Get fetches a path and passes the body to read, or nil for a 404. A reply is cached only if read accepts it.
func (s *Service) Get(ctx context.Context, path string, read func(body []byte) error) error {
	address := s.base + path
	if err := ctx.Err(); err != nil {
		return err
	}
	if body, ok := s.cache.load(address, s.options); ok && read(body) == nil {
		if !s.options.Offline && !s.resumed {
			s.resumed = true
			s.notify(diag.Noticef("going on with the replies of an unfinished run").Commandf("to ask for everything again, add --refresh").
				Pagef("for fresh ones, tick “Ask for everything again”"))
		}
		return nil
	}
	if s.options.Offline {
		return diag.Errorf("the cache has no reply from %s", address).Commandf("run the same command once without --offline").
			Pagef("untick “Use only the replies from last time”")
	}
	if s.stopped != nil {
		return s.stopped
	}
	body, err := s.download(ctx, address)
	if err != nil {
		return err
	}
	if err := read(body); err != nil {
		m := diag.From(err)[0]
		m.Text = address + ": " + m.Text
		return m
	}
	s.cache.store(ctx, address, body)
	return nil
}

// errOtherHost stops a redirect. An absolute Location could otherwise lead from a mirror or a test's server to the real one.
var errOtherHost = errors.New("it redirects to another host")

func withinHost(next *http.Request, earlier []*http.Request) error {
	first := earlier[0].URL
	if next.URL.Host != first.Host || next.URL.Scheme != first.Scheme && next.URL.Scheme != "https" {
		return fmt.Errorf("%w, %s://%s", errOtherHost, next.URL.Scheme, next.URL.Host)
	}
	if len(earlier) > mostRedirects {
		return errors.New("it redirects in a circle")
	}
	return nil
}

func (s *Service) download(ctx context.Context, address string) ([]byte, error) {
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "romgraft (NHL '94 roster updater)")
	tries := attempts{Service: s, address: address}
	client := retryablehttp.Client{
		HTTPClient: s.http, RetryMax: s.options.Retries, RetryWaitMin: s.options.Wait, RetryWaitMax: longestWait,
		CheckRetry: tries.again, Backoff: tries.wait, ErrorHandler: retryablehttp.PassthroughErrorHandler,
	}
	response, err := client.Do(request)
	if response != nil {
		defer func() { _ = response.Body.Close() }() // it is in memory
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err == nil && (response.StatusCode == http.StatusOK || response.StatusCode == http.StatusNotFound) {
		s.failures = 0
		return bodyOf(response), nil
	}
	m := tries.explain(response, err)
	s.failures++
	if s.failures >= mostFailures && s.stopped == nil {
		s.stopped = diag.Errorf("%s seems to be down: %d requests in a row failed", s.base, s.failures).Nextf("try again later")
	}
	return nil, m
}
