package ui

import (
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"image"
	"image/draw"
	"net/http"
	"path/filepath"
	"slices"

	"github.com/adrg/xdg"

	"romgraft"
	"romgraft/internal/base/diag"
	"romgraft/internal/emu/megadrive"
	"romgraft/internal/front/jobs"
	"romgraft/internal/mod/pack"
)

// playRequest is any request from the page to the console. There is only one console, so a browser tab that switches it on
// takes it from any other.
type playRequest struct {
	Choice
	Battery string `json:"battery"`

	Turn   int                                  `json:"turn"`
	Frames int                                  `json:"frames"`
	Pads   [megadrive.MaxPads]megadrive.Buttons `json:"pads"`
	Sound  bool                                 `json:"sound"`
}

func (s *Server) playTab() Tab {
	return Tab{Name: "play", Title: "Play", Files: web, Routes: map[string]Route{
		"on": answer(s.switchOn), "frames": plain(s.frames), "keep": answer(s.keep), "save": answer(s.saveBattery), "move": answer(s.moveSave),
	}}
}

type console struct {
	saving
	Turn            int      `json:"turn"`
	FramesPerSecond float64  `json:"frames_per_second"`
	Buttons         []string `json:"buttons"` // by bit
}

// saving says where battery RAM is saved, and what the user has to know about that.
type saving struct {
	Save     string    `json:"save"` // empty if the cartridge has no battery RAM
	Messages diag.List `json:"messages,omitempty"`
}

// SaveFolder is where a game is saved if no file is named.
func SaveFolder() string { return filepath.Join(xdg.DataHome, "romgraft", "saves") }

// saving hands over the player's messages so far. The caller holds s.playing.
func (s *Server) saving() saving {
	messages := s.pendingMessages
	s.pendingMessages = nil
	return saving{s.player.SavePath(), messages}
}

// switchOn saves the running game and starts a new one. If the save or the start fails, the running game is left as it is.
func (s *Server) switchOn(ctx context.Context, r playRequest) (console, error) {
	s.playing.Lock()
	defer s.playing.Unlock()
	if s.player != nil {
		if err := s.player.SaveOrRescue(context.WithoutCancel(ctx)); err != nil {
			return console{}, err
		}
	}
	app := jobs.Quiet(s.games...)
	player, err := app.Play(ctx, jobs.PlayJob{
		Game:    jobs.Game{Image: Absolute(r.Image), Pack: r.Pack, Release: r.Release},
		Request: pack.Request{Mods: r.Mods, Without: r.Without, Set: r.Set}, Save: Absolute(r.Battery), SaveFolder: SaveFolder(),
	})
	if err != nil {
		messages := slices.Concat(s.pendingMessages, diag.From(err))
		s.pendingMessages = nil
		return console{}, messages
	}
	// The Mods tab already shows the build's messages. From here on, messages are about the save file.
	app.Notify = func(m *diag.Message) { s.pendingMessages = append(s.pendingMessages, m) }
	s.player = player
	s.turn++
	return console{s.saving(), s.turn, player.FramesPerSecond(), megadrive.ButtonNames[:]}, nil
}

// lastSave saves the running game when romgraft ends. The page has no way to show the messages by then.
func (s *Server) lastSave(ctx context.Context) error {
	s.playing.Lock()
	defer s.playing.Unlock()
	if s.player == nil {
		return nil
	}
	err := s.player.SaveOrRescue(context.WithoutCancel(ctx))
	for _, m := range s.saving().Messages {
		s.Notify(m)
	}
	return err
}

func (s *Server) withPlayer(r playRequest, use func(*romgraft.Player) error) error {
	s.playing.Lock()
	defer s.playing.Unlock()
	if s.player == nil || r.Turn != s.turn {
		return diag.Errorf("the console has been switched off, or taken by another tab").Nextf("switch it on again")
	}
	return use(s.player)
}

// frames runs a few frames, and answers with the pixels of the last, followed by the sound of them all if the page asks for it.
// The page does the timing, so a hidden tab simply stops asking.
func (s *Server) frames(w http.ResponseWriter, r *http.Request) {
	const most = 60
	request, ok := read[playRequest](w, r)
	if !ok {
		return
	}
	var picture image.Image
	var sound []int16
	var about struct {
		Width   int    `json:"width"`
		Count   int    `json:"count"`
		Samples int    `json:"samples"` // of both channels together
		Crash   string `json:"crash,omitempty"`
	}
	err := s.withPlayer(request, func(p *romgraft.Player) error {
		p.SetSound(request.Sound)
		picture, about.Count, about.Crash = p.Run(min(request.Frames, most), request.Pads)
		sound = p.Sound()
		return nil
	})
	if err != nil {
		fail(w, err)
		return
	}
	pixels := image.NewRGBA(picture.Bounds())
	draw.Draw(pixels, pixels.Rect, picture, image.Point{}, draw.Src)
	about.Width, about.Samples = pixels.Rect.Dx(), len(sound)
	header, _ := json.Marshal(about) // Numbers and a string cannot fail to encode.
	w.Header().Set("Frame", string(header))
	w.Header().Set("Content-Type", "application/octet-stream")
	// These fail only if the page has been closed.
	_, _ = w.Write(pixels.Pix)
	_ = binary.Write(w, binary.LittleEndian, sound)
}

type kept struct {
	Path     string `json:"path"`
	Portable bool   `json:"portable"`
}

func (s *Server) keep(ctx context.Context, r playRequest) (k kept, err error) {
	if r.States == "" {
		return k, diag.Errorf("no folder is named for the position").Nextf("fill in the folder")
	}
	err = s.withPlayer(r, func(p *romgraft.Player) (err error) {
		k.Path, k.Portable, err = p.Keep(ctx, Absolute(r.States))
		return err
	})
	return k, err
}

// saveBattery writes the save file. It ignores cancellation, because the page also asks for it while it is being closed.
func (s *Server) saveBattery(ctx context.Context, r playRequest) (result saving, err error) {
	err = s.withPlayer(r, func(p *romgraft.Player) error {
		if err := p.SaveBattery(context.WithoutCancel(ctx)); err != nil {
			return err
		}
		result = s.saving()
		return nil
	})
	return result, err
}

// moveSave switches to a save file that the user names while the game is running.
func (s *Server) moveSave(ctx context.Context, r playRequest) (result saving, err error) {
	err = s.withPlayer(r, func(p *romgraft.Player) error {
		moved, err := p.MoveSave(context.WithoutCancel(ctx), Absolute(r.Battery))
		if err != nil {
			return err
		}
		result = s.saving()
		if !moved {
			result.Messages.Add(diag.Warnf("%s holds a save already, so this game goes on saving where it did", cmp.Or(Absolute(r.Battery), "The default file")).
				Nextf("Restart to play from that save, or give a name that is not taken"))
		}
		return nil
	})
	return result, err
}
