package ui

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"romgraft/internal/base/diag"
	"romgraft/internal/front/jobs"
	"romgraft/internal/front/report/page"
	"romgraft/internal/image/filekind"
)

// reports keeps the pages of the last few results, so that one can be saved without running its job again.
type reports struct {
	mutex sync.Mutex
	last  int
	pages map[int]*page.Page
}

// add keeps a page, and returns its number.
func (r *reports) add(p *page.Page) int {
	const most = 64
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.pages == nil {
		r.pages = map[int]*page.Page{}
	}
	r.last++
	r.pages[r.last] = p
	delete(r.pages, r.last-most)
	return r.last
}

type saveRequest struct {
	Choice
	Report int `json:"report"`
}

// save writes a report to the chosen output. Like a job, it asks before it replaces a file.
func (r *reports) save(ctx context.Context, app *jobs.App, request saveRequest) (event, error) {
	r.mutex.Lock()
	p := r.pages[request.Report]
	r.mutex.Unlock()
	if p == nil {
		return event{}, diag.Errorf("this report is too old to be saved").Nextf("make it again")
	}
	agreed := newConsent(request.Replace)
	app.Confirm = agreed.confirm
	written, err := app.SaveReport(ctx, p, Absolute(request.Output), Absolute(request.Image))
	if err != nil {
		return agreed.refusal(err), nil
	}
	return event{Result: written}, nil
}

// outputs holds the paths that the page's jobs have been told to write, so that those files do not count as edits of a pack.
type outputs struct {
	mutex sync.Mutex
	paths []string
}

func (o *outputs) add(c Choice) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for _, path := range append(c.patches(), Absolute(c.Output), Absolute(c.Fields["output"])) {
		if path != "" && !slices.Contains(o.paths, path) {
			o.paths = append(o.paths, path)
		}
	}
}

// has reports whether a path is one of the outputs, a file in one, or the cue sheet or the track that goes with one.
func (o *outputs) has(path string) bool {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return slices.ContainsFunc(o.paths, func(output string) bool {
		return path == output || strings.HasPrefix(path, output+string(filepath.Separator)) ||
			path == filekind.WithExtension(output, ".cue") || output == filekind.WithExtension(path, ".cue")
	})
}
