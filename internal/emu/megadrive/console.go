// Package megadrive is a headless, deterministic Mega Drive. It draws only when it is asked for a picture, and computes sound
// only while someone listens.
//
// The 68000 runs ahead. The video chip and the Z80 catch up whenever it accesses them, and at the end of each time slice.
package megadrive

import (
	"cmp"
	"fmt"
	"image"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/cpu/m68k"
	"romgraft/internal/cpu/m68k/core"
	"romgraft/internal/cpu/z80"
	"romgraft/internal/emu/megadrive/vdp"
	"romgraft/internal/format/dump/mdrom"
)

// Master clocks in a cycle of each CPU.
const (
	mainClocks  = 7
	soundClocks = 15
)

// sliceClocks is the length of a time slice. It limits how far the Z80 falls behind, and so how late the 68000 is charged for
// the bus cycles that the Z80 takes from it.
const sliceClocks = 32 * vdp.LineClocks

// Region is a console's market.
type Region string

// The regions. Europe is PAL; the others are NTSC.
const (
	America Region = "us"
	Japan   Region = "jp"
	Europe  Region = "eu"
)

// Options says which console to build.
type Options struct {
	Region       Region // empty for the first of America, Japan and Europe that the ROM's header allows
	ThreeButtons bool
	Adaptor      Adaptor
	Junk         Junk
	ModLayout    int    // see Console.Layout
	Mods         string // the names of the mods in the cartridge, for its History
}

// ParseRegion reads the value of --region.
func ParseRegion(name string) (Region, error) {
	region, ok := map[string]Region{"": "", "us": America, "ntsc": America, "jp": Japan, "eu": Europe, "pal": Europe}[strings.ToLower(name)]
	if !ok {
		return "", diag.Errorf("there is no region %q", name).Nextf("choose us (or ntsc), jp, or eu (or pal)")
	}
	return region, nil
}

// Console is one Mega Drive with a cartridge in it.
type Console struct {
	board
	cpu      *core.CPU
	z80      *z80.CPU
	vdp      *vdp.VDP
	cart     *Cartridge
	options  Options
	watch    watchList
	guard    *guard // nil unless the console plays for other builds too
	activity z80Activity
	listener *listener // nil while nobody listens
	earlier  History   // that of the state that was last loaded
}

// board is the state of the console apart from the 68000, the Z80 and the video chip. Its JSON names are part of the state
// file.
type board struct {
	RAM       core.Page         `json:"ram"`
	SoundRAM  [z80.RAMSize]byte `json:"sound_ram"`
	Battery   []byte            `json:"battery"` // laid out as the bus sees it
	Region    Region            `json:"region"`
	Frame     int               `json:"frame"`
	Mapper    mapper            `json:"mapper"`
	Sound     soundBus          `json:"sound"`
	FM        fmChip            `json:"fm"`
	Voices    voices            `json:"voices"`
	Ports     [3]port           `json:"ports"`
	Adaptor   adaptorState      `json:"adaptor,omitzero"`
	EEPROM    eepromPort        `json:"eeprom,omitzero"`
	Fault     string            `json:"fault"` // the first sign of a crash
	ModLayout int               `json:"mod_layout,omitempty"`
}

// New returns a console that has just been switched on. RAM holds zeros, except for options.Junk.
func New(cart *Cartridge, options Options) *Console {
	c := &Console{cart: cart, options: options}
	c.Region = cmp.Or(options.Region, regionFor(cart.header))
	c.ModLayout = options.ModLayout
	c.Adaptor.Kind = options.Adaptor
	c.Mapper = newMapper()
	c.Battery = cart.blankBattery()
	c.Sound.Reset = true
	c.Voices.reset()
	c.Voices.Complete = true
	c.cpu = core.New((*mainBus)(c))
	c.cpu.NoTASWrite = true
	c.cpu.OnException = c.onException
	c.cpu.OnExecute = c.onExecute
	c.cpu.OnAccess = c.onAccess
	c.z80 = z80.New((*z80Bus)(c), &c.SoundRAM, fmStart)
	c.z80.Chip = (*z80Bus)(c).newChip()
	c.vdp = vdp.New(c.Region == Europe, c.dmaSource)
	c.vdp.DirectMemory = c.directMemory
	for page := ramStart >> 16; page < core.Pages; page++ {
		c.cpu.Map(page, &c.RAM, &c.RAM)
	}
	for address, value := range options.Junk.Bytes() {
		c.RAM[uint16(address)] = value
	}
	c.mapCartridge()
	c.cpu.Reset()
	return c
}

func regionFor(header mdrom.Header) Region {
	switch japan, america, europe := header.Markets(); {
	case japan && !america:
		return Japan
	case europe && !america:
		return Europe
	}
	return America
}

// RunFrame runs to the start of the next vertical blank. At that point a game has usually finished one update and not begun
// the next, so its variables are consistent.
func (c *Console) RunFrame() {
	for frame := c.vdp.Frames; c.vdp.Frames == frame; {
		until := min(c.vdp.NextEvent(), c.vdp.LineStart+sliceClocks)
		c.cpu.Run(cyclesAt(until))
		// A register write can end the run early, and a DMA can carry the 68000 far past its end.
		until = min(until, c.now())
		c.vdp.Advance(until)
		c.runSound(until)
		c.cpu.SetInterrupt(c.vdp.Interrupt())
	}
	c.Frame++
	if c.listener != nil {
		c.listener.hear(c.listener.Mix(c.vdp.LineStart))
	}
}

// now returns the 68000's time, in master clocks.
func (c *Console) now() int64 { return c.cpu.Cycles * mainClocks }

func cyclesAt(clock int64) int64 { return (clock + mainClocks - 1) / mainClocks }

// FrameCount returns the frames since power-on.
func (c *Console) FrameCount() int { return c.Frame }

// Picture draws the last frame.
func (c *Console) Picture() image.Image { return c.vdp.Picture() }

// Crash describes the first sign that the game has crashed, or returns "". fatal is true if the console has locked up, and
// false after an exception that the game may still handle.
func (c *Console) Crash() (what string, fatal bool) {
	if c.cpu.Halted() {
		return cmp.Or(c.Fault, "the 68000 halted at power-on"), true
	}
	return c.Fault, false
}

func (c *Console) onException(e core.Exception) {
	switch pc := e.PC & m68k.AddressMask; {
	case c.Fault != "" || !e.IsFault():
	case e.Vector == core.VectorLineF && c.batteryByte(pc) != nil && c.batteryByte(pc+1) != nil: // The CPU has fetched $FFFF.
		c.crash(fmt.Sprintf("a jump into battery RAM at $%06X, from which romgraft's console cannot run code", pc))
	default:
		c.crash(e.String())
	}
}
