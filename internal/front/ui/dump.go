package ui

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/adrg/xdg"

	"romgraft/internal/base/diag"
	"romgraft/internal/front/jobs"
	"romgraft/internal/front/ui/memory"
	"romgraft/internal/mod/game"
	"romgraft/internal/mod/pack"
)

// dumpTab is the first view: which game is open, which pack it is seen through, and what is remembered of it.
func (s *Server) dumpTab() Tab {
	m := &recollection{store: memory.Store{Folder: filepath.Join(xdg.DataHome, "romgraft", "page")}, latest: map[[2]string]float64{}}
	return Tab{
		Name: "dump", Title: "Game", Files: web, Jobs: map[string]Job{"info": infoJob, "standin": standInJob},
		Routes: map[string]Route{
			"packs": JSON(packsFor), "watch": JSON(s.watch),
			"recall": answer(m.recall), "remember": answer(m.remember), "recent": answer(m.recent),
		},
	}
}

// resolved returns the start with full paths, since the page reads a relative path from another folder than a command does.
// The pack of the current folder is named, as the commands would use it. A bundled pack is offered without being named.
func (s Start) resolved(games []game.Game) Start {
	if _, err := os.Stat(pack.ManifestName); s.Pack == "" && err == nil {
		s.Pack = "."
	} else if slices.Contains(game.Loader(games...).Names(), s.Pack) {
		s.Pack = ""
	}
	return Start{Image: Absolute(s.Image), Pack: Absolute(s.Pack)}
}

func packsFor(ctx context.Context, app *jobs.App, c Choice) (*jobs.PackOffers, error) {
	offers, err := app.PacksFor(ctx, Absolute(c.Image), Absolute(c.Pack))
	if err == nil {
		offers.OwnProblems, offers.WhyNone = ForPage(offers.OwnProblems), ForPage(offers.WhyNone)
	}
	return offers, err
}

type watchRequest struct {
	Choice
	Seen jobs.Stamps `json:"seen"` // nil at first
}

// watch answers once the files that a build reads differ from what the page has seen. The first request is answered at once.
func (s *Server) watch(ctx context.Context, app *jobs.App, r watchRequest) (jobs.Stamps, error) {
	inputs := app.BuildInputs(r.Game(), r.Request())
	// Authors often keep the game in the pack's folder, and with it all that the page writes beside the game.
	inputs.Ignore = func(path string) bool {
		notInputs := []string{".srm", ".sav", ".state", ".bak", ".html", ".md"}
		return path != Absolute(r.Image) && (s.outputs.has(path) || slices.Contains(notInputs, filepath.Ext(path)))
	}
	if r.Seen == nil {
		return inputs.Stamps(), nil
	}
	return inputs.WaitForChange(ctx, r.Seen), nil
}

// recollection answers the page's requests to remember and to recall.
type recollection struct {
	store memory.Store

	mutex  sync.Mutex
	latest map[[2]string]float64 // by game and key: the order of the last value that was stored
}

type recallRequest struct {
	Game  string `json:"game"`
	Path  string `json:"path"`
	Title string `json:"title"`
}

type recalled struct {
	Values   map[string]json.RawMessage `json:"values"`
	Messages diag.List                  `json:"messages"`
}

// recall returns what is remembered of a game that has just been opened, and puts it first among the recent ones.
func (m *recollection) recall(ctx context.Context, r recallRequest) (answer recalled, _ error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	answer.Values, answer.Messages = m.store.Recall(r.Game)
	for _, problem := range diag.From(m.store.Open(ctx, r.Game, Absolute(r.Path), r.Title)) {
		problem.Severity = diag.Warning // The game is open all the same.
		answer.Messages.Add(problem)
	}
	return answer, nil
}

type rememberRequest struct {
	Game  string          `json:"game"`
	Key   string          `json:"key"`
	Value json.RawMessage `json:"value"`
	// Order grows from one request to the next. They are sent without waiting, so they may overtake each other.
	Order float64 `json:"order"`
}

// remember ignores cancellation, because the page may be reloaded straight after a change.
func (m *recollection) remember(ctx context.Context, r rememberRequest) (stored bool, err error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	key := [2]string{r.Game, r.Key}
	if r.Order < m.latest[key] {
		return false, nil
	}
	m.latest[key] = r.Order
	return true, m.store.Remember(context.WithoutCancel(ctx), r.Game, r.Key, r.Value)
}

type recentRequest struct {
	Unlist string `json:"unlist"` // the path of a game to take off the list first
}

func (m *recollection) recent(_ context.Context, r recentRequest) ([]memory.Recent, error) {
	if r.Unlist != "" {
		if err := m.store.Unlist(r.Unlist); err != nil {
			return nil, err
		}
	}
	return m.store.Recent(), nil
}
