package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"romgraft/internal/base/diag"
)

// attempts holds the state of the tries for one URL.
type attempts struct {
	*Service
	address      string
	made, others int
}

// retryAfter returns the wait that Retry-After asks for, in seconds or as a date. Without that header it is negative.
func retryAfter(response *http.Response) time.Duration {
	if response == nil {
		return -1
	}
	// The library reads that header only on some statuses, and without it returns the least wait.
	return retryablehttp.DefaultBackoff(-1, -1, 0, &http.Response{StatusCode: http.StatusTooManyRequests, Header: response.Header})
}

func (a *attempts) again(ctx context.Context, response *http.Response, err error) (bool, error) {
	a.made++
	if errors.Is(err, errOtherHost) || retryAfter(response) > longestAsked {
		return false, nil
	}
	if response == nil || response.StatusCode != http.StatusTooManyRequests {
		a.others++
	}
	retry, err := retryablehttp.DefaultRetryPolicy(ctx, response, err)
	return retry && a.others <= otherRetries, err
}

func (a *attempts) wait(least, most time.Duration, attempt int, response *http.Response) time.Duration {
	const worthSaying = 5 * time.Second
	wait := retryablehttp.DefaultBackoff(least, most, attempt, nil)
	if named := retryAfter(response); named >= 0 {
		wait = named
	}
	if wait >= worthSaying {
		a.notify(diag.Noticef("waiting %v before asking %s again", wait.Round(time.Second), a.address))
	}
	return wait
}

// explain describes the last failure, and stops using the service if it has told us to.
func (a *attempts) explain(response *http.Response, err error) *diag.Message {
	const later = "try again later; what has been fetched is kept"
	times := ""
	if a.made > 1 {
		times = fmt.Sprintf(" (%d tries)", a.made)
	}
	if e, ok := errors.AsType[*url.Error](err); ok {
		err = e.Err
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return diag.Errorf("%s timed out after %v%s", a.address, a.options.Timeout, times).Commandf("raise --timeout, or " + later).
			Pagef(later)
	case errors.Is(err, errOtherHost):
		return diag.Errorf("cannot get %s: %v", a.address, err).Nextf("if you trust that host, give its address as the option")
	case err != nil:
		return diag.Errorf("cannot get %s: %v%s", a.address, err, times).Commandf("check the address and your connection, or use --offline").
			Pagef("check your connection, or tick “Use only the replies from last time”")
	}
	m := diag.Errorf("%s answered %d %s%s", a.address, response.StatusCode, http.StatusText(response.StatusCode), times)
	switch wait := retryAfter(response); {
	case response.StatusCode == http.StatusForbidden:
		a.stopped = m.Notef("the site refuses this program, so it was asked nothing more").
			Commandf("try it in a browser; pages of lines that are saved from there can be given as --lines FOLDER").
			Pagef("if this is DailyFaceoff, choose “By ice time”")
	case wait > longestAsked:
		a.stopped = m.Nextf("try again in %v, as it asks; what has been fetched is kept", wait.Round(time.Minute))
	case response.StatusCode == http.StatusTooManyRequests:
		m.Commandf("try again later, with a lower --rate; what has been fetched is kept").
			Pagef("try again later, with fewer “Requests a second”; what has been fetched is kept")
	default:
		m.Nextf(later)
	}
	return m
}
