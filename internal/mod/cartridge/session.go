package cartridge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"net"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/cpu/isa"
	"romgraft/internal/emu"
	"romgraft/internal/emu/gdb"
	"romgraft/internal/emu/megadrive"
	"romgraft/internal/emu/movie"
	"romgraft/internal/emu/trace"
	"romgraft/internal/emu/vram"
	"romgraft/internal/format/bk2"
	"romgraft/internal/lua/overlay"
	"romgraft/internal/mod/sourcemap"
	"romgraft/internal/mod/view"
)

// Probes is what watches a console's instructions. At most one may be set, and it needs romgraft's own console.
type Probes struct {
	Trace *trace.Frames // the frames to list
	GDB   net.Listener  // where GDB will connect
}

// Session is a console with a ROM in it, and the means to debug it.
type Session struct {
	emu.Console
	rom        *ROM
	builtin    *megadrive.Console // nil in another emulator
	debugger   *gdb.Server        // nil without GDB
	movie      *bk2.Movie         // nil unless one plays
	recorder   *movie.Recorder
	crashStack []StackFrame

	shapes      []overlay.Shape // what the last script drew
	shapesFrame int             // the frame that it drew on
}

// SwitchOn opens a console with the ROM in it. The caller defers Close.
func (r *ROM) SwitchOn(ctx context.Context, probes Probes) (*Session, error) {
	switch {
	case probes.Trace != nil && probes.GDB != nil:
		return nil, diag.Usage(diag.Errorf("--trace and --gdb cannot watch the same run").Nextf("leave out one of them"))
	case r.Emulator.IsBuiltin():
		return r.switchOnBuiltin(ctx, probes)
	case probes.Trace != nil:
		return nil, diag.Usage(diag.Errorf("--trace works only on our own console").Commandf("leave out --emulator, or use the trace command of MAME's debugger"))
	case probes.GDB != nil:
		return nil, diag.Usage(diag.Errorf("--gdb works only on our own console").Commandf("leave out --emulator"))
	}
	console, err := r.Open(ctx, r.Cartridge)
	if err != nil {
		return nil, err
	}
	return &Session{Console: console, rom: r}, nil
}

func (r *ROM) switchOnBuiltin(ctx context.Context, probes Probes) (*Session, error) {
	builtin, err := r.OpenBuiltin(ctx, r.Cartridge)
	if err != nil {
		return nil, err
	}
	s := &Session{Console: builtin, rom: r, builtin: builtin.Console}
	builtin.OnCrash(func() {
		s.crashStack = nil
		for _, address := range emu.CallStack(s.builtin) {
			s.crashStack = append(s.crashStack, s.frameAt(address))
		}
	})
	if probes.Trace != nil {
		s.Console = trace.New(builtin, *probes.Trace, r.Script.Output, s.style())
	}
	if probes.GDB != nil {
		s.debugger = gdb.New(ctx, builtin, probes.GDB, func(address uint32) string { return s.frameAt(address).String() })
		s.Console = s.debugger
	}
	s.Console = r.Migrating(ctx, s.Console)
	return s, nil
}

func (s *Session) style() isa.Style { return isa.Style{Names: view.Namer(s.rom.Script.Symbols)} }

// Run is ROM.Run on this console. But if neither a script nor maxFrames ends the run, it lasts until GDB goes, or else as long as the movie.
func (s *Session) Run(ctx context.Context, file Script, maxFrames *int) (frames int, err error) {
	s.shapes = nil
	switch hasNoEnd := file.Path == "" && maxFrames == nil; {
	case hasNoEnd && s.debugger != nil:
		for ; err == nil && !s.debugger.Detached(); frames++ {
			err = cmp.Or(s.RunFrame(), ctx.Err())
		}
	case hasNoEnd && s.movie != nil:
		frames, err = s.rom.Run(ctx, s, file, new(len(s.movie.Frames)-s.FrameCount()))
	default:
		frames, err = s.rom.Run(ctx, s, file, maxFrames)
	}
	if errors.Is(err, gdb.ErrKilled) {
		return frames, nil
	}
	return frames, err
}

// Load implements emu.Console. A state does not hold the stack of its crash.
func (s *Session) Load(state emu.State) error {
	s.crashStack, s.shapes = nil, nil
	return s.Console.Load(state)
}

// Picture implements emu.Console. Until the next frame, the picture has what the last script drew on it.
func (s *Session) Picture() (image.Image, error) {
	picture, err := s.Console.Picture()
	if err != nil || s.FrameCount() != s.shapesFrame {
		return picture, err
	}
	return overlay.Over(picture, s.shapes), nil
}

// VideoSheet draws the video chip's memories.
func (s *Session) VideoSheet() (image.Image, error) {
	if s.builtin == nil {
		return nil, diag.Usage(diag.Errorf("--vram works only on our own console").Commandf("leave out --emulator"))
	}
	return vram.Draw(s.builtin.VideoState()), nil
}

// StackFrame is one instruction of a call stack.
type StackFrame struct {
	Address     uint32 `json:"address"`
	Instruction string `json:"instruction"`
	// Mod is the mod that wrote the instruction, or empty for the game's own. File and Line are its source, if it has one.
	Mod  string `json:"mod,omitempty"`
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

func (f StackFrame) String() string {
	origin := f.Mod
	if f.File != "" {
		origin = fmt.Sprintf("%s, %s:%d", f.Mod, f.File, f.Line)
	}
	return strings.TrimSpace(fmt.Sprintf("$%06X  %-32s  %s", f.Address, f.Instruction, origin))
}

func (s *Session) frameAt(address uint32) StackFrame {
	frame := StackFrame{Address: address, Instruction: emu.InstructionAt(s.builtin, address, s.style()).Text}
	if s.rom.Plan != nil {
		mod, pos := sourcemap.Source(s.rom.Plan, address)
		frame.Mod, frame.File, frame.Line = mod, pos.File, pos.Line
	}
	return frame
}

// CrashStack returns the instruction that crashed and the calls that led to it, innermost first. It is empty without a crash, in
// another emulator, and for a crash that came with a state.
func (s *Session) CrashStack() []StackFrame { return s.crashStack }
