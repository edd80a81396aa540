package mame

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"slices"

	"romgraft/internal/base/diag"
	"romgraft/internal/cpu/m68k"
	"romgraft/internal/cpu/m68k/core"
	"romgraft/internal/emu/megadrive"
	"romgraft/internal/format/dump/mdrom"
)

// Console is a Mega Drive in MAME. It implements emu.Console.
type Console struct {
	*process
	version string
	header  mdrom.Header
	// shadow is a built-in console that never runs. MAME's registers and RAM are copied into it, so that register names,
	// checks and file formats are the same in both emulators.
	shadow *megadrive.Console
	frame  int
	fault  string
	held   [2]megadrive.Buttons
	// loadedPicture is the picture saved with the state that was just loaded. MAME shows an older one until a frame has run.
	loadedPicture []byte
	points        megadrive.BreakpointSet

	// These cache what has been fetched since MAME last ran.
	pages     map[uint32][]byte
	registers []uint32
	// pagesRead is the pages that were read since the last frame. MAME sends them again with the next frame, which saves a
	// round trip.
	pagesRead      []uint32
	midInstruction bool
}

// Open switches on a console. The caller defers Close.
func (program *Program) Open(ctx context.Context, rom []byte, options megadrive.Options) (*Console, error) {
	if options.Adaptor != "" {
		return nil, diag.Errorf("romgraft cannot connect a four-player adaptor in MAME").Nextf("leave out --adaptor or --emulator")
	}
	c := &Console{version: program.Version, header: mdrom.ReadHeader(rom), shadow: megadrive.New(megadrive.NewCartridge(rom), options), pages: map[uint32][]byte{}}
	system := map[megadrive.Region]string{megadrive.America: "genesis", megadrive.Japan: "megadrij", megadrive.Europe: "megadriv"}[c.shadow.Region]
	pad := "md6button"
	if options.ThreeButtons {
		pad = "mdpad"
	}
	var err error
	c.process, err = program.start(ctx, system, pad, rom)
	if err != nil {
		return nil, err
	}
	if _, _, err := c.await(); err != nil {
		return nil, err
	}
	for address, value := range options.Junk.Bytes() {
		c.send("write %d %d", address, value)
	}
	return c, nil
}

// SetPad implements emu.Console.
func (c *Console) SetPad(pad int, held megadrive.Buttons) { c.held[pad-1] = held }

// Pads implements emu.Console.
func (c *Console) Pads() int { return len(c.held) }

// FrameCount implements emu.Console.
func (c *Console) FrameCount() int { return c.frame }

// Crash implements emu.Console.
func (c *Console) Crash() (what string, fatal bool) { return c.fault, false }

// clearCache drops the memory and registers that were fetched.
func (c *Console) clearCache() {
	clear(c.pages)
	c.registers = nil
}

// RunFrame implements emu.Console. Without breakpoints, a frame and the reads after it usually take one exchange.
func (c *Console) RunFrame() error {
	for i, held := range c.held {
		c.send("pad %d %d", i+1, held)
	}
	wanted := slices.Clone(c.pagesRead)
	c.send("want %s\ngo", numbers(wanted))
	for {
		kind, rest, err := c.await()
		c.clearCache()
		if err != nil {
			return err
		}
		if kind == "frame" {
			c.frame++
			c.pagesRead = c.pagesRead[:0]
			c.loadedPicture = nil
			return c.cachePages(wanted, rest)
		}
		var x, y, z uint32
		if _, err := fmt.Sscan(rest, &x, &y, &z); err != nil {
			return c.fail("it answered " + kind + " " + rest)
		}
		if kind != "exception" {
			c.fire(kind, x, y, z)
			c.send("go")
		} else if e := (core.Exception{Vector: core.Vector(x), PC: y, Address: z}); c.fault == "" && e.IsFault() {
			c.fault = e.String()
		}
	}
}

// snapshot returns the picture as a PNG file.
func (c *Console) snapshot() ([]byte, error) {
	if c.loadedPicture != nil {
		return c.loadedPicture, nil
	}
	if _, err := c.ask("picture"); err != nil {
		return nil, err
	}
	return c.takeFile("picture.png")
}

// Picture implements emu.Console.
func (c *Console) Picture() (image.Image, error) {
	file, err := c.snapshot()
	if err != nil {
		return nil, err
	}
	return png.Decode(bytes.NewReader(file))
}

// triggerNames is what the relay calls each trigger.
var triggerNames = []string{megadrive.OnRead: "read", megadrive.OnWrite: "write", megadrive.OnExecute: "execute"}

// Break implements emu.Console.
func (c *Console) Break(trigger megadrive.Trigger, address uint32, call func(megadrive.Hit)) (remove func()) {
	address = megadrive.Canonical(address)
	return c.points.Add(trigger, address, call, func(on bool) { c.arm(trigger, address, on) })
}

// arm tells MAME to start or stop watching the word at an address, in every mirror. MAME watches whole words, so nothing
// changes while the word's other byte has a breakpoint.
func (c *Console) arm(trigger megadrive.Trigger, address uint32, on bool) {
	if c.points.Has(trigger, address^1) {
		return
	}
	word, name := address&^1, triggerNames[trigger]
	for mirror := word; megadrive.Canonical(mirror) == word; mirror -= ramSize {
		c.send("watch %s %d %t", name, mirror, on)
	}
	if trigger == megadrive.OnExecute && word >= ramStart { // the debugger sees all 32 bits of a short address
		c.send("watch %s %d %t", name, word|^uint32(m68k.AddressMask), on)
	}
}

// fire calls the breakpoints for one cycle of the 16-bit bus. The mask says which of its bytes are accessed.
func (c *Console) fire(triggerName string, address, data, mask uint32) {
	hit := megadrive.Hit{Address: megadrive.Canonical(address), Value: data, Size: 2}
	switch mask {
	case 0xFF00:
		hit.Value, hit.Size = data>>8, 1
	case 0x00FF:
		hit.Address, hit.Size = hit.Address+1, 1
	}
	trigger := megadrive.Trigger(slices.Index(triggerNames, triggerName))
	c.midInstruction = trigger != megadrive.OnExecute
	c.points.Fire(trigger, uint32(hit.Size), hit)
	c.midInstruction = false
}

// Listen implements emu.Console. MAME runs without sound.
func (*Console) Listen(func(samples []int16)) error {
	return diag.Usage(diag.Errorf("sound comes only from our own console").Commandf("leave out --emulator, or record with MAME's own -wavwrite"))
}

// SoundIsComplete implements emu.Console.
func (*Console) SoundIsComplete() bool { return true }
