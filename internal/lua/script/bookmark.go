package script

import (
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"romgraft/internal/lua/snapshot"
)

// Bookmark is a bot's script at one moment: its Lua values and calls, and what the bot and the sandbox remember for it.
// It does not hold the console, or the breakpoints in it. It serves only the bot that made it.
type Bookmark struct {
	values    *snapshot.Snapshot
	bot       Bot
	sandbox   Sandbox
	stepsLeft int
}

// Size returns the number of Lua values in the bookmark.
func (m *Bookmark) Size() int { return m.values.Size }

// CanResume reports whether a bookmark that OnAdvance makes on L could be resumed.
// It could not if the frame is asked for in a pcall, a coroutine, a metamethod or an iterator.
func CanResume(L *lua.LState) bool { return snapshot.Resumable(L) }

// Bookmark records the script, either between calls for Rewind, or in OnAdvance for Resume.
// It returns nil if the script has more than maxSize values.
func (b *Bot) Bookmark(maxSize int) *Bookmark {
	roots := slices.Collect(maps.Values(b.modules))
	for _, callback := range b.callbacks {
		roots = append(roots, callback)
	}
	values := snapshot.Take(b.L, maxSize, roots...)
	if values == nil {
		return nil
	}
	return &Bookmark{values, b.detached(), b.Sandbox.detached(), b.watchdog.left}
}

// Rewind goes back to a bookmark that was made between calls.
func (b *Bot) Rewind(m *Bookmark) {
	b.restore(m)
	m.values.Restore()
}

// Resume goes back to a bookmark that was made in OnAdvance, and finishes the Call of function that was under way then.
// OnAdvance is called again first.
func (b *Bot) Resume(m *Bookmark, function *lua.LFunction) (lua.LValue, error) {
	b.restore(m)
	result, err := m.values.Resume()
	if err != nil || b.watchdog.stopped != nil {
		return lua.LNil, b.explain(err, function)
	}
	return result, nil
}

// restore puts back what Go holds. The names stay, since the script may go on for another build.
func (b *Bot) restore(m *Bookmark) {
	names := b.ownNames()
	*b.Sandbox = m.sandbox.detached()
	*b = m.bot.detached()
	b.SetNames(names)
	b.watchdog.restart(m.stepsLeft)
}

// detached returns a copy that shares nothing with the bot that a script can change.
func (b *Bot) detached() Bot {
	c := *b
	c.breakpoints, c.callbacks, c.states, c.outliving = maps.Clone(b.breakpoints), maps.Clone(b.callbacks), maps.Clone(b.states), maps.Clone(b.outliving)
	c.ownFiles = maps.Clone(b.ownFiles)
	c.callbackIDs = make(map[string][]int, len(b.callbackIDs))
	for name, ids := range b.callbackIDs {
		c.callbackIDs[name] = slices.Clip(ids)
	}
	// These lists only grow in place, so it is enough that the copy has no room to grow.
	c.frameStart, c.frameEnd = slices.Clip(b.frameStart), slices.Clip(b.frameEnd)
	c.drawing.current = slices.Clip(b.drawing.current)
	return c
}

// detached returns a copy that shares nothing with the sandbox that a script can change, apart from Lua's values and the watchdog.
func (s *Sandbox) detached() Sandbox {
	c := *s
	c.modules, c.chunks, c.requiring = maps.Clone(s.modules), maps.Clone(s.chunks), slices.Clone(s.requiring)
	if s.raised != nil {
		c.raised = new(*s.raised)
		c.raised.Notes, c.raised.Steps = slices.Clip(c.raised.Notes), slices.Clip(c.raised.Steps)
	}
	return c
}
