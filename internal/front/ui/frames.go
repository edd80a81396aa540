package ui

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"image"
	"image/draw"
	"net/http"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"romgraft"
	"romgraft/internal/base/diag"
	"romgraft/internal/emu/megadrive"
)

// framesRequest asks for some frames to be run. The page does the timing, so a hidden tab simply stops asking.
type framesRequest struct {
	Turn    int                                  `json:"turn"`
	Frames  int                                  `json:"frames"`
	Pads    [megadrive.MaxPads]megadrive.Buttons `json:"pads"`
	Sound   bool                                 `json:"sound"`
	Picture bool                                 `json:"picture"` // The page leaves it out while the screen cannot keep up.
}

// framesHeader starts the answer, as a line of JSON. The RGBA pixels of the last frame follow, unless they were not asked for or
// have not changed, and then the sound of all the frames as 16-bit samples.
type framesHeader struct {
	Width   int       `json:"width"`
	Height  int       `json:"height"`
	Count   int       `json:"count"`
	Crash   string    `json:"crash,omitempty"`
	Unsaved bool      `json:"unsaved"`
	Errors  diag.List `json:"errors,omitempty"`
}

// streamFrames answers each request on a WebSocket with one message. The page need not wait for an answer before it asks again.
func (c *console) streamFrames(w http.ResponseWriter, r *http.Request) {
	socket, err := websocket.Accept(w, r, nil)
	if err != nil { // Accept has answered.
		return
	}
	defer func() { _ = socket.CloseNow() }()
	var request framesRequest
	var encoder frameEncoder
	for wsjson.Read(r.Context(), socket, &request) == nil {
		message, err := withPlayer(c, request.Turn, func(p *romgraft.Player) ([]byte, error) { return encoder.run(p, request), nil })
		if err != nil {
			message = encoder.encode(framesHeader{Errors: ForPage(diag.From(err))}, nil, nil)
		}
		if socket.Write(r.Context(), websocket.MessageBinary, message) != nil {
			break
		}
	}
	// The page may have been closed, or have crashed, in the middle of a game.
	_, _ = withPlayer(c, request.Turn, func(p *romgraft.Player) (bool, error) {
		wrote, _ := saveOrCopy(context.WithoutCancel(r.Context()), p)
		return wrote, nil
	})
}

// frameEncoder makes the answers on one socket.
type frameEncoder struct {
	shown   *image.RGBA // the picture that the page has
	message []byte      // reused for each answer
}

func (e *frameEncoder) run(p *romgraft.Player, request framesRequest) []byte {
	const most = 60
	var header framesHeader
	var pixels []byte
	p.SetSound(request.Sound)
	header.Count, header.Crash = p.Run(min(request.Frames, most), request.Pads)
	header.Unsaved = p.HasUnsaved()
	if request.Picture {
		if picture := asRGBA(p.Picture()); e.shown == nil || picture.Rect != e.shown.Rect || !bytes.Equal(picture.Pix, e.shown.Pix) {
			e.shown, pixels = picture, picture.Pix
			header.Width, header.Height = picture.Rect.Dx(), picture.Rect.Dy()
		}
	}
	return e.encode(header, pixels, p.Sound())
}

func (e *frameEncoder) encode(header framesHeader, pixels []byte, sound []int16) []byte {
	line, _ := json.Marshal(header) // Numbers and strings cannot fail to encode.
	e.message = append(append(append(e.message[:0], line...), '\n'), pixels...)
	e.message, _ = binary.Append(e.message, binary.LittleEndian, sound)
	return e.message
}

func asRGBA(picture image.Image) *image.RGBA {
	if rgba, ok := picture.(*image.RGBA); ok {
		return rgba
	}
	rgba := image.NewRGBA(picture.Bounds())
	draw.Draw(rgba, rgba.Rect, picture, picture.Bounds().Min, draw.Src)
	return rgba
}
