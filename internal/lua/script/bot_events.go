package script

import (
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"romgraft/internal/base/diag"
	"romgraft/internal/emu/megadrive"
)

// This file has BizHawk's callbacks around each frame, and what a script can ask about the last frame.

// frameCallback is a function given to event.onframestart or event.onframeend.
type frameCallback struct {
	id       int
	function *lua.LFunction
}

// lag counts the frames in which the game read no pad. Counting needs breakpoints, so it begins when a script first asks.
type lag struct {
	counting, polled, lagged bool
	count                    int
}

func (b *Bot) openEvents() {
	outliving := func(trigger megadrive.Trigger) lua.LGFunction {
		return func(L *lua.LState) int {
			results := b.watch(trigger)(L)
			b.outliving[b.nextID] = true
			return results
		}
	}
	b.Module("event", map[string]lua.LGFunction{
		"onframestart": b.onFrame(&b.frameStart), "onframeend": b.onFrame(&b.frameEnd),
		"onmemoryexecute": outliving(megadrive.OnExecute), "onmemoryread": outliving(megadrive.OnRead), "onmemorywrite": outliving(megadrive.OnWrite),
		"unregisterbyname": func(L *lua.LState) int {
			name := L.CheckString(1)
			found := slices.ContainsFunc(b.callbackIDs[name], b.unregister)
			return Return(L, lua.LBool(found))
		},
	})
	b.Module("emu", map[string]lua.LGFunction{
		"getsystemid": constant(lua.LString("GEN")),
		"lagcount":    func(L *lua.LState) int { return Return(L, lua.LNumber(b.countLag().count)) },
		"islagged":    func(L *lua.LState) int { return Return(L, lua.LBool(b.countLag().lagged)) },
		"setlagcount": func(L *lua.LState) int {
			b.countLag().count = integer(L, 1)
			return 0
		},
		"setislagged": func(L *lua.LState) int {
			b.countLag().lagged = L.OptBool(1, true)
			return 0
		},
	})
	b.Module("joypad", map[string]lua.LGFunction{"get": b.getPad, "getimmediate": b.getPad})
	b.Module("console", map[string]lua.LGFunction{"log": b.log, "writeline": b.log, "clear": func(*lua.LState) int { return 0 }})
}

func (b *Bot) onFrame(callbacks *[]frameCallback) lua.LGFunction {
	return func(L *lua.LState) int {
		*callbacks = append(*callbacks, frameCallback{b.nextID + 1, L.CheckFunction(1)})
		id := b.register(L.CheckFunction(1), L.Get(2), func(id int) {
			// The list is copied, because a callback may remove itself while the list is being called.
			*callbacks = slices.DeleteFunc(slices.Clone(*callbacks), func(c frameCallback) bool { return c.id == id })
		})
		b.outliving[id] = true
		return Return(L, lua.LNumber(id))
	}
}

// register gives a callback the next id, and notes its name, if it has one, and how to remove it.
func (b *Bot) register(callback *lua.LFunction, name lua.LValue, remove func(id int)) int {
	b.nextID++
	id := b.nextID
	b.callbacks[id] = callback
	b.breakpoints[id] = func() { remove(id) }
	if text, ok := name.(lua.LString); ok {
		b.callbackIDs[string(text)] = append(b.callbackIDs[string(text)], id)
	}
	return id
}

func (b *Bot) unregister(id int) bool {
	remove, ok := b.breakpoints[id]
	if ok {
		remove()
		delete(b.breakpoints, id)
		delete(b.callbacks, id)
		delete(b.outliving, id)
	}
	return ok
}

func (b *Bot) callAll(L *lua.LState, callbacks []frameCallback) {
	if len(callbacks) == 0 {
		return
	}
	b.inFrameCallback = true
	defer func() { b.inFrameCallback = false }()
	for _, callback := range callbacks {
		if b.breakpoints[callback.id] != nil {
			L.Push(callback.function)
			L.Call(0, 0)
		}
	}
}

func (b *Bot) refuseInFrameCallback(L *lua.LState) {
	if b.inFrameCallback {
		b.Check(L, diag.Errorf("a frame's callback cannot advance frames").Nextf("take emu.frameadvance() out: the callback runs again in the next frame"))
	}
}

// RunCallbacks goes on after a script has returned, as BizHawk does, for as long as the script has callbacks from
// event.onframestart, event.onmemorywrite and their kin. It runs at most so many frames.
func (b *Bot) RunCallbacks(frames int) error {
	if b.watchdog.stopped != nil {
		return nil //nolint:nilerr // The call that stopped the script has reported why.
	}
	_, err := b.Call(b.L.NewFunction(func(L *lua.LState) int {
		for ; frames > 0 && len(b.outliving) > 0; frames-- {
			b.Advance(L)
		}
		return 0
	}))
	return err
}

func (b *Bot) countLag() *lag {
	const pad1, pad2 = 0xA10003, 0xA10005
	if !b.lag.counting {
		b.lag.counting = true
		for _, port := range []uint32{pad1, pad2} {
			// No script has a negative id, so only Release removes these.
			b.breakpoints[-int(port)] = b.console.Break(megadrive.OnRead, port, func(megadrive.Hit) { b.lag.polled = true })
		}
	}
	return &b.lag
}

func (l *lag) endFrame() {
	l.lagged, l.polled = l.counting && !l.polled, false
	if l.lagged {
		l.count++
	}
}

// getPad returns the buttons of the last frame. Without a pad's number it has all pads, under names such as "P1 Start".
func (b *Bot) getPad(L *lua.LState) int {
	held, only := b.lastHeld, optionalInteger(L, 1, 0)
	if L.Get(1) != lua.LNil && (only < 1 || only > b.console.Pads()) {
		b.Check(L, noSuchPad(only))
	}
	table := L.NewTable()
	for i, buttons := range held[:b.console.Pads()] {
		for bit, name := range megadrive.ButtonNames {
			if only == 0 {
				name = fmt.Sprintf("P%d %s", i+1, name)
			}
			if only == 0 || only == i+1 {
				table.RawSetString(name, lua.LBool(buttons>>bit&1 != 0))
			}
		}
	}
	return Return(L, table)
}

// log is like print, but lists a table's entries, one on each line.
func (b *Bot) log(L *lua.LState) int {
	table, isTable := L.Get(1).(*lua.LTable)
	if !isTable || L.GetTop() > 1 || table.Metatable != lua.LNil {
		return b.print(L)
	}
	for key, value := range Pairs(table) {
		callWith(L, b.print, lua.LString(`"`+key.String()+`": "`+value.String()+`"`))
	}
	return 0
}
