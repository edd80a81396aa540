package romgraft

import (
	"cmp"
	"context"
	"image"
	"io"
	"net"
	"slices"

	"romgraft/internal/base/diag"
	"romgraft/internal/emu"
	"romgraft/internal/emu/megadrive"
	"romgraft/internal/emu/trace"
	"romgraft/internal/mod/cartridge"
	"romgraft/internal/mod/game"
	"romgraft/internal/mod/view"
)

// Machine chooses the emulator and the model of Mega Drive. The zero value is romgraft's own console with six-button pads.
type Machine struct {
	// Emulator is "romgraft", "mame", or the path of a MAME.
	Emulator string
	// Region is "us", "jp" or "eu". If it is empty, it is the first of those that the ROM's header allows.
	Region string
	// ThreeButtons plugs in three-button pads.
	ThreeButtons bool
	// Adaptor is "ea" or "sega", for four pads through the 4 Way Play or the Team Player. If it is empty, there are two.
	Adaptor string
	// Seed decides the scripts' random numbers, and the bytes that the mods' RAM holds at power-on.
	Seed uint64
}

func (m Machine) launchOptions(img *Image) (cartridge.Options, error) {
	region, err := megadrive.ParseRegion(m.Region)
	if err != nil {
		return cartridge.Options{}, diag.Usage(err)
	}
	adaptor, err := megadrive.ParseAdaptor(m.Adaptor)
	if err != nil {
		return cartridge.Options{}, diag.Usage(err)
	}
	console := megadrive.Options{Region: region, ThreeButtons: m.ThreeButtons, Adaptor: adaptor}
	return cartridge.Options{Emulator: m.Emulator, Console: console, Seed: m.Seed, Output: img.options.Output, Notify: img.options.Notify}, nil
}

// ConsoleOptions says what a console runs. Every field may be left out.
type ConsoleOptions struct {
	// Pack supplies the mods, the symbols and the modules for scripts. Without one, the image runs as it is.
	Pack *Pack
	// Request chooses the mods that are built into the cartridge. No file is written for them.
	Request
	Machine
	// Output takes the trace and what the console's scripts print, in place of the Output in the image's [Options].
	Output io.Writer
	// Trace lists every instruction of some frames. It needs romgraft's own console.
	Trace *Frames
	// GDB makes the first frame wait until a debugger that speaks GDB's remote protocol connects there. The console closes it.
	// It needs romgraft's own console, and no Trace.
	GDB net.Listener
	// Movie is the path of a BizHawk movie, which holds the pads for as long as it lasts. It chooses the kind of pad, and the
	// region unless the Machine names one.
	Movie string
	// Record notes the buttons of each frame for [Console.WriteMovie]. The console then refuses any other change to the game.
	Record bool
}

// Frames is the frames from First to Last, as [Console.FrameCount] counts them.
type Frames = trace.Frames

// Buttons is a set of buttons on a pad.
type Buttons = megadrive.Buttons

// The buttons, to be combined with |.
const (
	ButtonUp    = megadrive.Up
	ButtonDown  = megadrive.Down
	ButtonLeft  = megadrive.Left
	ButtonRight = megadrive.Right
	ButtonA     = megadrive.A
	ButtonB     = megadrive.B
	ButtonC     = megadrive.C
	ButtonX     = megadrive.X
	ButtonY     = megadrive.Y
	ButtonZ     = megadrive.Z
	ButtonStart = megadrive.Start
	ButtonMode  = megadrive.Mode
)

// Console is a Mega Drive that is switched on. It runs only when it is told to, and the same input always gives the same game.
type Console struct {
	console *cartridge.Session
	rom     *cartridge.ROM
}

// Console switches on a Mega Drive with the image in it. The context lasts as long as the console. The caller closes the console.
func (img *Image) Console(ctx context.Context, options ConsoleOptions) (*Console, error) {
	played, err := options.readMovie()
	if err != nil {
		return nil, err
	}
	rom, err := img.loadROM(ctx, options)
	if err != nil {
		return nil, err
	}
	console, err := rom.SwitchOn(ctx, cartridge.Probes{Trace: options.Trace, GDB: options.GDB})
	if err != nil {
		return nil, err
	}
	c := &Console{console, rom}
	if err := c.startMovies(played, options, img.options.Notify); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (img *Image) loadROM(ctx context.Context, options ConsoleOptions) (*cartridge.ROM, error) {
	launch, err := options.launchOptions(img)
	if err != nil {
		return nil, err
	}
	v := &view.View{Image: img.image}
	if options.Pack != nil {
		v, err = game.View(img.image, options.Pack.pack, options.Release, options.ofPack())
		if err != nil {
			return nil, err
		}
	} else if options.Release != "" || options.ofPack().Builds() {
		return nil, diag.Usage(diag.Errorf("a release or mods are asked for, but no pack is given").Nextf("set ConsoleOptions.Pack"))
	}
	rom, err := cartridge.Load(ctx, v, options.ofPack(), launch)
	if err != nil {
		return nil, err
	}
	rom.Script.Output = cmp.Or(options.Output, img.options.Output)
	return rom, nil
}

// Close switches the console off.
func (c *Console) Close() { c.console.Close() }

// RunFrame runs one frame with the buttons that are held.
func (c *Console) RunFrame() error { return c.console.RunFrame() }

// FrameCount returns the number of frames since power-on.
func (c *Console) FrameCount() int { return c.console.FrameCount() }

// SetPad holds some buttons of a pad until it is called again. Pads are numbered from 1.
func (c *Console) SetPad(pad int, held Buttons) error {
	if pad < 1 || pad > c.console.Pads() {
		return diag.Usage(diag.Errorf("there is no pad %d", pad).Nextf("give a number from 1 to %d; an adaptor connects four", c.console.Pads()))
	}
	c.console.SetPad(pad, held)
	return nil
}

// Read returns the big-endian value of 1, 2 or 4 bytes in the 68000's address space.
func (c *Console) Read(address uint32, size int) (uint32, error) {
	if err := checkSize(size); err != nil {
		return 0, err
	}
	return c.console.Read(address, size)
}

// Write stores a big-endian value in 1, 2 or 4 bytes of RAM, or gives it to a port.
func (c *Console) Write(address uint32, size int, value uint32) error {
	if err := checkSize(size); err != nil {
		return err
	}
	return c.console.Write(address, size, value)
}

func checkSize(size int) error {
	if size != 1 && size != 2 && size != 4 {
		return diag.Usage(diag.Errorf("a value cannot have %d bytes", size).Nextf("give a size of 1, 2 or 4"))
	}
	return nil
}

// Symbol returns the address of one of the pack's symbols or sites, or of a label of a mod.
func (c *Console) Symbol(name string) (address uint32, ok bool) {
	address, ok = c.rom.Script.Symbols[name]
	return address, ok
}

// Picture returns the last frame's picture.
func (c *Console) Picture() (image.Image, error) { return c.console.Picture() }

// WritePNG writes the last frame's picture as a PNG file.
func (c *Console) WritePNG(w io.Writer) error { return emu.WritePicture(w, c.console) }

// SampleRate is the number of samples in a second of sound, for each speaker.
const SampleRate = megadrive.SampleRate

// Listen sets a function that gets each frame's sound at the end of that frame: 16-bit samples at [SampleRate], left and right in
// turn. The next frame reuses the slice. Listening can start at any frame and never changes the game. nil ends it, and then no
// sound is computed. It needs romgraft's own console.
func (c *Console) Listen(hear func(samples []int16)) error { return c.console.Listen(hear) }

// SoundIsComplete is false after a state that lacks the sound chips' registers, as those of the first release do. An instrument is
// then missing until the game sets it up again.
func (c *Console) SoundIsComplete() bool { return c.console.SoundIsComplete() }

// Crash says how the game seems to have crashed. It returns "" if the game has not.
func (c *Console) Crash() string {
	what, _ := c.console.Crash()
	return what
}

// ROM returns a copy of the cartridge's bytes, with the mods built in.
func (c *Console) ROM() []byte { return slices.Clone(c.rom.Cartridge.ROM()) }

// Inputs returns the paths of the files that the console was loaded from, which no output should replace.
func (c *Console) Inputs() []string { return slices.Clone(c.rom.Inputs) }

// SaveState returns the console's state as the contents of a state file.
func (c *Console) SaveState() ([]byte, error) {
	state, err := c.console.Save()
	if err != nil {
		return nil, err
	}
	return state.Encode()
}

// LoadState puts the console into the state in a file. If that is from another build, the pack's migration is applied to it.
func (c *Console) LoadState(path string) error {
	state, err := emu.ReadState(path)
	if err != nil {
		return err
	}
	c.rom.Inputs = append(c.rom.Inputs, path)
	return c.console.Load(state)
}

// LoadBattery fills the cartridge's battery RAM.
func (c *Console) LoadBattery(ram []byte) error { return c.console.LoadBattery(ram) }

// Battery returns the cartridge's battery RAM, or nil if it has none.
func (c *Console) Battery() ([]byte, error) { return c.console.SaveBattery() }

// RunOptions says what plays, and for how long. Every field may be left out.
type RunOptions struct {
	// Script is the path of a Lua script that plays. Without one, the pads stay as they are.
	Script string
	// Frames ends the run after that many frames. If it is nil, a script runs to its end, and a run without one lasts until GDB goes,
	// as long as the movie, or else 600 frames.
	Frames *int
	// Folder is where the script may write screenshots and states. Empty means the current folder.
	Folder string
}

// Run runs many frames, and returns their number.
func (c *Console) Run(ctx context.Context, options RunOptions) (frames int, err error) {
	if options.Frames != nil && *options.Frames < 0 {
		return 0, diag.Usage(diag.Errorf("a run cannot have %d frames", *options.Frames).Nextf("give 0 or more"))
	}
	return c.console.Run(ctx, cartridge.Script{Path: options.Script, Out: options.Folder}, options.Frames)
}
