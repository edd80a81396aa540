// Package emu defines what the rest of romgraft asks of a console, whichever emulator runs it.
package emu

import (
	"image"
	"image/png"
	"io"

	"romgraft/internal/emu/megadrive"
	"romgraft/internal/emu/megadrive/vdp"
)

// Console is a Mega Drive in any emulator. megadrive.Console documents the methods. More of them
// return an error here, because an emulator in another process can fail at any time.
type Console interface {
	RunFrame() error
	FrameCount() int
	Pads() int
	SetPad(pad int, held megadrive.Buttons)
	Memory
	Video
	Register(name string) (uint32, error)
	SetRegister(name string, value uint32) error
	Break(trigger megadrive.Trigger, address uint32, call func(megadrive.Hit)) (remove func())
	Save() (State, error)
	Load(State) error
	Layout() int
	SetLayout(layout int)
	History() megadrive.History
	Picture() (image.Image, error)
	Listen(hear func(samples []int16)) error
	SoundIsComplete() bool
	Crash() (what string, fatal bool)
	Fingerprint() (uint64, error)
	CodeAddresses() ([]uint32, error)
	LoadBattery(ram []byte) error
	SaveBattery() ([]byte, error)
	// Close ends the emulator.
	Close()
}

// Memory is an address space. Values are in its own byte order.
type Memory interface {
	Read(address uint32, size int) (uint32, error)
	Write(address uint32, size int, value uint32) error
}

// Video reads the video chip's memories, as the 68000 would write them. The value has to lie inside the memory.
type Video interface {
	ReadVideo(memory vdp.Memory, address uint32, size int) (uint32, error)
}

// WritePicture writes a console's last frame as a PNG file.
func WritePicture(w io.Writer, console Console) error {
	picture, err := console.Picture()
	if err != nil {
		return err
	}
	return png.Encode(w, picture)
}
