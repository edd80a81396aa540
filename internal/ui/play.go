package ui

import (
	"context"
	"encoding/json"
	"image"
	"image/draw"
	"net/http"

	"romgraft/internal/app"
	"romgraft/internal/diag"
	"romgraft/internal/megadrive"
	"romgraft/internal/pack"
)

// playRequest is anything that the page asks of the console. There is one console, so a tab that switches it on takes it from any other.
type playRequest struct {
	choice
	Battery string `json:"battery"`

	Turn   int                               `json:"turn"`
	Frames int                               `json:"frames"`
	Pads   [megadrive.Pads]megadrive.Buttons `json:"pads"`
}

type console struct {
	Turn            int      `json:"turn"`
	FramesPerSecond float64  `json:"frames_per_second"`
	Buttons         []string `json:"buttons"` // by bit
}

func (s *Server) switchOn(ctx context.Context, r playRequest) (console, error) {
	if err := s.switchOff(ctx); err != nil {
		return console{}, err
	}
	player, err := app.Quiet().Play(ctx, app.RunJob{
		Game:    app.Game{Image: absolute(r.Image), Pack: r.Pack, Release: r.Release},
		Request: pack.Request{Mods: r.Mods, Without: r.Without, Set: r.Set}, SRAM: absolute(r.Battery),
	})
	if err != nil {
		return console{}, err
	}
	s.playing.Lock()
	defer s.playing.Unlock()
	s.player = player
	s.turn++
	return console{s.turn, player.FramesPerSecond(), megadrive.ButtonNames[:]}, nil
}

// switchOff leaves the console on if its save cannot be written.
func (s *Server) switchOff(ctx context.Context) error {
	s.playing.Lock()
	defer s.playing.Unlock()
	if s.player != nil {
		if err := s.player.SaveBattery(ctx); err != nil {
			return err
		}
	}
	s.player = nil
	return nil
}

func (s *Server) withPlayer(r playRequest, use func(*app.Player) error) error {
	s.playing.Lock()
	defer s.playing.Unlock()
	if s.player == nil || r.Turn != s.turn {
		return diag.Errorf("the console has been switched off, or taken by another tab").Nextf("switch it on again")
	}
	return use(s.player)
}

// frames runs a few, and answers with the last one's pixels. The page keeps the time, so a hidden tab simply stops asking.
func (s *Server) frames(w http.ResponseWriter, r *http.Request) {
	const most = 60
	request, ok := read[playRequest](w, r)
	if !ok {
		return
	}
	var picture image.Image
	var about struct {
		Width int    `json:"width"`
		Count int    `json:"count"`
		Crash string `json:"crash,omitempty"`
	}
	err := s.withPlayer(request, func(p *app.Player) error {
		picture, about.Count, about.Crash = p.Run(min(request.Frames, most), request.Pads)
		return nil
	})
	if err != nil {
		fail(w, err)
		return
	}
	pixels := image.NewRGBA(picture.Bounds())
	draw.Draw(pixels, pixels.Rect, picture, image.Point{}, draw.Src)
	about.Width = pixels.Rect.Dx()
	header, _ := json.Marshal(about) // numbers and a string
	w.Header().Set("Frame", string(header))
	w.Header().Set("Content-Type", "application/octet-stream")
	_, _ = w.Write(pixels.Pix) // the page has gone
}

type kept struct {
	Path     string `json:"path"`
	Portable bool   `json:"portable"`
}

func (s *Server) keep(ctx context.Context, r playRequest) (k kept, err error) {
	if r.States == "" {
		return k, diag.Errorf("no folder is named for the position").Nextf("fill in the folder")
	}
	err = s.withPlayer(r, func(p *app.Player) (err error) {
		k.Path, k.Portable, err = p.Keep(ctx, absolute(r.States))
		return err
	})
	return k, err
}

func (s *Server) saveBattery(ctx context.Context, r playRequest) (struct{}, error) {
	return struct{}{}, s.withPlayer(r, func(p *app.Player) error { return p.SaveBattery(ctx) })
}
