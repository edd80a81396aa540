package script

import (
	"errors"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"romgraft/internal/base/diag"
	"romgraft/internal/emu"
	"romgraft/internal/emu/megadrive"
)

// ErrExit is how a script ends when it calls client.exit.
var ErrExit = errors.New("the script called client.exit")

// Bot is a sandbox that drives a console.
type Bot struct {
	*Sandbox
	// Before and After, if set, are called around each frame. An error from either stops the script.
	Before, After func() error
	// OnAdvance, if set, is called first thing in emu.frameadvance, where Bookmark may be used.
	OnAdvance func(L *lua.LState)
	// OnFile, if set, is called before the script reads or writes a file.
	OnFile func()
	// AfterLoad, if set, is called once a state file has been loaded. An error stops the script.
	AfterLoad func() error
	// Movie, if set, returns the buttons of a frame in which a movie holds the pads.
	Movie func(frame int) (held [megadrive.MaxPads]megadrive.Buttons, ok bool)

	console     emu.Console
	out         Out
	held        [megadrive.MaxPads]megadrive.Buttons
	breakpoints map[int]func()
	callbacks   map[int]*lua.LFunction // by id
	states      map[int]emu.State
	ownFiles    map[string]emu.StateFile // by path; nil unless KeepOwnStates was called
	nextID      int
	running     *lua.LState // the thread whose frame is under way
	advancing   *lua.LState // the last thread that asked for a frame
	failure     error       // the first error of a callback in the current frame

	frameStart, frameEnd []frameCallback
	inFrameCallback      bool
	callbackIDs          map[string][]int // by name
	outliving            map[int]bool     // the ids of the callbacks that keep a run going; see RunCallbacks
	lastHeld             [megadrive.MaxPads]megadrive.Buttons
	lag                  lag
	drawing              drawing
	memory, mainMemory   memoryModule
}

// Drive adds the modules that control a console, such as emu, memory and joypad. The caller defers Release.
func (s *Sandbox) Drive(console emu.Console, out Out) *Bot {
	b := &Bot{Sandbox: s, console: console, out: out, breakpoints: map[int]func(){}, states: map[int]emu.State{}}
	b.callbacks, b.callbackIDs, b.outliving = map[int]*lua.LFunction{}, map[string][]int{}, map[int]bool{}
	b.openMemory()
	b.openEvents()
	b.openGUI()
	s.Module("joypad", map[string]lua.LGFunction{"set": b.setPad})
	s.Module("emu", map[string]lua.LGFunction{
		"frameadvance": func(L *lua.LState) int {
			if b.OnAdvance != nil {
				b.OnAdvance(L)
			}
			b.Advance(L)
			return 0
		},
		"framecount": func(L *lua.LState) int { return Return(L, lua.LNumber(console.FrameCount())) },
	})
	s.Module("emu", s.registerFunctions(console))
	s.Module("event", map[string]lua.LGFunction{
		"on_bus_exec":    b.watch(megadrive.OnExecute),
		"on_bus_read":    b.watch(megadrive.OnRead),
		"on_bus_write":   b.watch(megadrive.OnWrite),
		"unregisterbyid": b.unwatch,
	})
	s.Module("savestate", map[string]lua.LGFunction{"save": b.saveFile, "load": b.loadFile})
	s.Module("memorysavestate", map[string]lua.LGFunction{"savecorestate": b.saveCore, "loadcorestate": b.loadCore, "removestate": b.removeCore})
	s.Module("client", map[string]lua.LGFunction{
		"screenshot": b.screenshot,
		"exit": func(L *lua.LState) int {
			s.Stop(L, ErrExit)
			return 0
		},
	})
	return b
}

func (s *Sandbox) registerFunctions(console emu.Console) map[string]lua.LGFunction {
	return map[string]lua.LGFunction{
		"getregister": func(L *lua.LState) int {
			value, err := console.Register(L.CheckString(1))
			s.Check(L, err)
			return Return(L, lua.LNumber(value))
		},
		"setregister": func(L *lua.LState) int {
			s.Check(L, console.SetRegister(L.CheckString(1), Bits(L, 2)))
			return 0
		},
	}
}

// Release removes the script's breakpoints from the console.
func (b *Bot) Release() {
	for _, remove := range b.breakpoints {
		remove()
	}
}

// BetweenFrames raises an error if the script is inside a breakpoint's callback.
func (b *Bot) BetweenFrames(L *lua.LState) {
	if b.running != nil {
		b.Check(L, diag.Errorf("this cannot be done in the middle of a frame").Nextf("set a flag in the callback, and act on it after emu.frameadvance()"))
	}
}

// Advance runs one frame for the script on thread L.
func (b *Bot) Advance(L *lua.LState) {
	b.BetweenFrames(L)
	b.refuseInFrameCallback(L)
	b.advancing = L
	b.callHook(L, b.watchdog.Context.Err)
	b.callHook(L, b.Before)
	b.drawing.previous, b.drawing.current = b.drawing.current, nil
	b.callAll(L, b.frameStart)
	b.lastHeld = b.held
	if b.Movie != nil {
		if held, ok := b.Movie(b.console.FrameCount()); ok {
			b.lastHeld = held
		}
	}
	for i, held := range b.held[:b.console.Pads()] {
		b.console.SetPad(i+1, held)
	}
	clear(b.held[:])
	b.running = L
	b.failure = nil
	err := b.console.RunFrame()
	b.running = nil
	if err != nil {
		b.Stop(L, err)
	}
	if e, ok := errors.AsType[*lua.ApiError](b.failure); ok {
		L.Error(e.Object, 0)
	}
	b.watchdog.reset()
	b.lag.endFrame()
	b.callHook(L, b.After)
	b.callAll(L, b.frameEnd)
}

// Running returns, during Before or After, the line that asked for the frame.
func (b *Bot) Running() diag.Pos { return Caller(b.advancing) }

func (b *Bot) callHook(L *lua.LState, check func() error) {
	if check == nil {
		return
	}
	if err := check(); err != nil {
		b.Stop(L, err)
	}
}

func noSuchPad(pad int) error {
	return diag.Errorf("there is no pad %d", pad).Nextf("use pad 1 or 2; an adaptor connects pads 3 and 4")
}

func (b *Bot) setPad(L *lua.LState) int {
	for key, value := range Pairs(L.CheckTable(1)) {
		pad, name := L.OptInt(2, 1), key.String()
		if len(name) > 3 && name[0] == 'P' && name[2] == ' ' { // BizHawk's "P2 Start"
			pad, name = int(name[1]-'0'), name[3:]
		}
		button := slices.IndexFunc(megadrive.ButtonNames[:], func(known string) bool { return strings.EqualFold(known, name) })
		switch {
		case pad < 1 || pad > b.console.Pads():
			b.Check(L, noSuchPad(pad))
		case button < 0:
			b.Check(L, diag.Errorf("there is no button %s", name).Suggest(name, slices.Values(megadrive.ButtonNames[:])))
		case lua.LVAsBool(value) && value != lua.LNumber(0): // as in BizHawk, 0 is not pressed
			b.held[pad-1] |= 1 << button
		default:
			b.held[pad-1] &^= 1 << button
		}
	}
	return 0
}

// bizHawkFlags is the third argument of a callback in BizHawk's Mega Drive, which tells only the kind of access.
var bizHawkFlags = map[megadrive.Trigger]int{megadrive.OnRead: 0x1000, megadrive.OnWrite: 0x2000, megadrive.OnExecute: 0x4000}

// wantsFlags reports whether a callback was written for BizHawk, whose manual calls the third parameter flags.
func wantsFlags(callback *lua.LFunction) bool {
	proto := callback.Proto
	return proto != nil && proto.NumParameters >= 3 && strings.EqualFold(proto.DbgLocals[2].Name, "flags")
}

func (b *Bot) watch(trigger megadrive.Trigger) lua.LGFunction {
	return func(L *lua.LState) int {
		callback, address := L.CheckFunction(1), Word(L, 2)
		if scope := L.OptString(4, "M68K BUS"); scope != "M68K BUS" && scope != "System Bus" { // BizHawk's third argument is a name
			b.Check(L, diag.Errorf("a callback cannot watch %q", scope).Nextf("give an address on the 68000's bus, and leave the scope out"))
		}
		flags := wantsFlags(callback)
		if trigger == megadrive.OnExecute && address&1 != 0 {
			b.Check(L, diag.Errorf("no instruction can start at the odd address $%06X", address).Commandf("check it with `romgraft dis`").
				Pagef("check the address"))
		}
		remove := b.console.Break(trigger, address, func(hit megadrive.Hit) {
			// An error has to wait for the end of the frame, which cannot be abandoned half way.
			if b.running == nil || b.failure != nil {
				return
			}
			third := hit.Size
			if flags {
				third = bizHawkFlags[trigger]
			}
			b.failure = b.running.CallByParam(lua.P{Fn: callback, Protect: true}, lua.LNumber(hit.Address), lua.LNumber(hit.Value), lua.LNumber(third))
		})
		return Return(L, lua.LNumber(b.register(callback, L.Get(3), func(int) { remove() })))
	}
}

func (b *Bot) unwatch(L *lua.LState) int {
	return Return(L, lua.LBool(b.unregister(L.CheckInt(1))))
}
