package ui

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"sync"

	"romgraft"
	"romgraft/internal/base/diag"
	"romgraft/internal/emu/megadrive"
	"romgraft/internal/front/jobs"
)

// console is the one console of the Play tab. A browser tab that switches it on takes it from any other.
type console struct {
	mutex    sync.Mutex
	player   *romgraft.Player // nil while it is off
	turn     int              // counts power-ons, so that requests from before the last one can be refused
	messages diag.List        // the player's, since the page last asked
}

func (c *console) tab() Tab {
	shelf := &positionShelf{}
	return Tab{
		Name: "play", Title: "Play", Files: web, Sockets: map[string]http.HandlerFunc{"frames": c.streamFrames},
		Routes: map[string]Route{
			"on": JSON(c.switchOn), "keep": answer(c.keep), "save": answer(c.save), "move": answer(c.moveSave),
			"positions": answer(shelf.list), "picture": answer(positionPicture),
			"rename": answer(renamePosition), "remove": answer(removePosition), "restore": answer(restorePosition),
		},
	}
}

type powerRequest struct {
	Choice
	Battery string `json:"battery"`
	From    string `json:"from"` // a position
	Adaptor string `json:"adaptor"`
}

// running describes a console that has been switched on.
type running struct {
	saving
	Turn            int      `json:"turn"`
	FramesPerSecond float64  `json:"frames_per_second"`
	Pads            int      `json:"pads"`
	Buttons         []string `json:"buttons"` // by bit
}

// switchOn saves the running game and starts a new one. If the save or the start fails, the running game is left as it is.
func (c *console) switchOn(ctx context.Context, app *jobs.App, r powerRequest) (running, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.player != nil {
		if err := c.player.SaveOrRescue(context.WithoutCancel(ctx)); err != nil {
			return running{}, err
		}
	}
	player, err := app.Play(ctx, jobs.PlayJob{Game: r.Game(), Request: r.Request(), Save: Absolute(r.Battery), From: Absolute(r.From), Adaptor: r.Adaptor})
	if err != nil {
		return running{}, slices.Concat(c.takeMessages(), diag.From(err))
	}
	// The Mods tab already shows the build's messages. From here on, messages are about the save file.
	app.Notify = func(m *diag.Message) { c.messages = append(c.messages, m) }
	app.Tell(player.Notice())
	c.player = player
	c.turn++
	return running{c.saving(), c.turn, player.FramesPerSecond(), player.Pads(), megadrive.ButtonNames[:]}, nil
}

// switchOff saves the running game when romgraft ends. The page has no way to show the messages by then.
func (c *console) switchOff(ctx context.Context, notify func(*diag.Message)) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.player == nil {
		return nil
	}
	err := c.player.SaveOrRescue(context.WithoutCancel(ctx))
	for _, m := range c.takeMessages() {
		notify(m)
	}
	if err == nil {
		c.player = nil
	}
	return err
}

func (c *console) takeMessages() diag.List {
	messages := c.messages
	c.messages = nil
	return messages
}

// withPlayer calls use with the console to itself, if it is still the same turn.
func withPlayer[Out any](c *console, turn int, use func(*romgraft.Player) (Out, error)) (out Out, err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.player == nil || turn != c.turn {
		return out, diag.Errorf("the console has been switched off, or taken by another tab").Nextf("press “Switch on”")
	}
	return use(c.player)
}

// playRequest is a request to the running game.
type playRequest struct {
	Turn int    `json:"turn"`
	Path string `json:"path"` // the folder for a position, or the new save file
}

type kept struct {
	Path     string `json:"path"`
	Portable bool   `json:"portable"`
}

func (c *console) keep(ctx context.Context, r playRequest) (kept, error) {
	if Absolute(r.Path) == "" {
		return kept{}, diag.Errorf("no folder is named for the position").Nextf("choose one as “Keep positions in”")
	}
	return withPlayer(c, r.Turn, func(p *romgraft.Player) (k kept, err error) {
		k.Path, k.Portable, err = p.Keep(ctx, Absolute(r.Path))
		return k, err
	})
}

// saving says where battery RAM is saved, and what the user has to know about that.
type saving struct {
	Save     string    `json:"save"` // empty if the cartridge has no battery RAM
	Wrote    bool      `json:"wrote"`
	Lost     *lostSave `json:"lost,omitempty"`
	Messages diag.List `json:"messages,omitempty"`
}

// lostSave is a save file that cannot be written.
type lostSave struct {
	Why        string `json:"why"`
	Rescue     string `json:"rescue"`     // where a copy is meanwhile; empty if that has failed too
	Suggestion string `json:"suggestion"` // another place
}

// saving hands over the player's messages so far. The caller holds the mutex.
func (c *console) saving() saving {
	return saving{Save: c.player.SavePath(), Messages: ForPage(c.takeMessages())}
}

// save writes the save file. It ignores cancellation, because the page also asks for it while it is being closed.
func (c *console) save(ctx context.Context, r playRequest) (saving, error) {
	return withPlayer(c, r.Turn, func(p *romgraft.Player) (saving, error) {
		wrote, lost := saveOrCopy(context.WithoutCancel(ctx), p)
		result := c.saving()
		result.Wrote, result.Lost = wrote, lost
		return result, nil
	})
}

// saveOrCopy writes the save file. If that fails it makes a copy at once, since the user may take long to answer.
func saveOrCopy(ctx context.Context, p *romgraft.Player) (wrote bool, lost *lostSave) {
	wrote, failure := p.SaveBattery(ctx)
	if failure == nil {
		return wrote, nil
	}
	lost = &lostSave{Why: diag.From(failure)[0].Text, Suggestion: p.FreeSavePath()}
	if path, err := p.Rescue(ctx); err == nil {
		lost.Rescue = path
	}
	return false, lost
}

// moveSave switches to a save file that the user names while the game is running.
func (c *console) moveSave(ctx context.Context, r playRequest) (saving, error) {
	return withPlayer(c, r.Turn, func(p *romgraft.Player) (saving, error) {
		moved, err := p.MoveSave(context.WithoutCancel(ctx), Absolute(r.Path))
		if err != nil {
			return saving{}, err
		}
		if !moved {
			return saving{}, diag.Warnf("%s holds a save already, so it is left alone", cmp.Or(Absolute(r.Path), "the default file")).
				Nextf("give a name that is not taken, or press “Restart” to play from that save")
		}
		result := c.saving()
		result.Wrote = true
		return result, nil
	})
}
