package messages

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"romgraft/games/lmast/mbb"
	"romgraft/internal/base/diag"
	"romgraft/internal/image"
	"romgraft/internal/image/disc"
	"romgraft/internal/lua/script"
	"romgraft/internal/mod/plan"
)

// textFile is one category of a disc's messages, in one language.
type textFile struct {
	category int
	language mbb.Language
}

// textEdit is a new text for one message.
type textEdit struct {
	text, owner string
	pos         diag.Pos
}

// textChanges collects the texts that all the mods of a build replace, because a message file is encoded as a whole.
type textChanges map[textFile]map[uint16]textEdit

// messagesModule is the Lua module messages, for the script of one mod.
type messagesModule struct {
	*script.Sandbox
	editor  *plan.Editor
	changes textChanges
	// parsed has the files that the script has asked about, since a translation asks about each of thousands of messages.
	parsed map[textFile]*mbb.File
}

// Module returns the functions of the Lua module messages, with which a mod's script reads and replaces the game's texts.
func Module(sandbox *script.Sandbox, e *plan.Editor) map[string]lua.LGFunction {
	m := &messagesModule{sandbox, e, plan.Shared(e, func() textChanges { return textChanges{} }), map[textFile]*mbb.File{}}
	return map[string]lua.LGFunction{"get": m.getText, "replace": m.replaceText}
}

func originalOf(img *image.Image, file textFile) (*disc.Node, error) {
	if img.Tree == nil {
		return nil, diag.Errorf("a ROM has no message files").Nextf("write its text as data, with .patch")
	}
	return Find(img.Tree, file.category, file.language)
}

// message reads the first three arguments, and returns the message that they name.
func (m *messagesModule) message(L *lua.LState) (file textFile, id uint16, text lua.LValue) {
	file = textFile{L.CheckInt(1), mbb.Language(L.CheckInt(2))}
	id = uint16(L.CheckInt(3))
	if lua.LNumber(id) != L.Get(3) {
		L.ArgError(3, "an id is a whole number from 0 to 65535")
	}
	if m.parsed[file] == nil {
		original, err := originalOf(m.editor.Target().Image, file)
		m.Check(L, err)
		m.parsed[file], err = Read(original)
		m.Check(L, err)
	}
	if found, ok := m.parsed[file].Text(id); ok {
		return file, id, lua.LString(found)
	}
	return file, id, lua.LNil
}

// getText is messages.get(category, language, id). On a bare executable, which has no messages, it gives nil.
func (m *messagesModule) getText(L *lua.LState) int {
	if tree := m.editor.Target().Image.Tree; tree != nil && tree.Root.Kind() == disc.Executable {
		return script.Return(L, lua.LNil)
	}
	_, _, text := m.message(L)
	return script.Return(L, text)
}

// replaceText is messages.replace(category, language, id, old, new). The old text is its guard.
func (m *messagesModule) replaceText(L *lua.LState) int {
	file, id, found := m.message(L)
	if expected := lua.LString(L.CheckString(4)); found != expected {
		m.Check(L, diag.Errorf("message %d of category %d in %v holds something else", id, file.category, file.language).
			Notef("expected %q", expected).Notef("found    %q", found.String()).Commandf("start from a clean dump, or build with --without %s", m.editor.Mod.Name).
			Pagef("start from a clean dump, or untick %s", m.editor.Mod.Name))
	}
	edits := m.changes[file]
	if other, taken := edits[id]; taken {
		m.Check(L, diag.Errorf("%s and %s both change message %d of category %d in %v", other.owner, m.editor.Mod.Name, id, file.category, file.language).
			Nextf("build without one of them"))
	} else if edits == nil {
		m.changes[file] = map[uint16]textEdit{}
	}
	m.changes[file][id] = textEdit{L.CheckString(5), m.editor.Mod.Name, script.Caller(L)}
	return 0
}

// Finish implements plan.Collector. It rewrites each changed message file once, for all mods. The planner then finds its copies.
func (changes textChanges) Finish(e *plan.Editor) error {
	var problems diag.List
	for _, file := range slices.SortedFunc(maps.Keys(changes), func(a, b textFile) int { return cmp.Or(a.category-b.category, int(a.language-b.language)) }) {
		edit, texts := plan.Edit{Kind: plan.Text}, map[uint16]string{}
		for _, id := range slices.Sorted(maps.Keys(changes[file])) {
			change := changes[file][id]
			texts[id] = change.text
			edit.Pos = change.pos
			edit.Site += fmt.Sprintf(", %d = %q", id, change.text)
			if !slices.Contains(edit.Owners, change.owner) {
				edit.Owners = append(edit.Owners, change.owner)
			}
		}
		edit.Site = edit.Site[len(", "):]
		problems.Add(diag.Place(rewriteTexts(e, file, texts, edit), edit.Pos).Err())
	}
	return problems.Err()
}

func rewriteTexts(e *plan.Editor, file textFile, texts map[uint16]string, edit plan.Edit) error {
	original, err := originalOf(e.Target().Image, file)
	if err != nil {
		return err
	}
	old, err := original.Bytes()
	if err != nil {
		return err
	}
	changed, err := mbb.Edit(old, texts)
	if err != nil {
		return err
	}
	spans := image.Changes(old, changed, len(old))
	if len(spans) == 0 {
		return nil
	}
	start, end := spans[0].Start, int(spans[len(spans)-1].End)
	edit.File, edit.Address, edit.Old, edit.New = original.Path(), start, old[start:min(end, len(old))], changed[start:end]
	return e.Replace(edit)
}
