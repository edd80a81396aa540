package teamfile

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"romgraft/games/nhl94/team"
)

// members are the parts of a JSON object or list, each already written.
type members []string

func (m *members) add(key, value string) { *m = append(*m, quote(key)+": "+value) }

// text adds a string, unless it is empty.
func (m *members) text(key, value string) {
	if value != "" {
		m.add(key, quote(value))
	}
}

// flag adds true, and leaves false out.
func (m *members) flag(key string, on bool) {
	if on {
		m.add(key, "true")
	}
}

func (m *members) position(key string, position *team.Position) {
	if position != nil {
		m.text(key, position.Letter())
	}
}

func (m members) inline() string { return strings.Join(m, ", ") }

// block puts each member on a line of its own, between a pair of brackets.
func (m members) block(brackets string) string {
	if len(m) == 0 {
		return brackets
	}
	return brackets[:1] + strings.ReplaceAll("\n"+strings.Join(m, ",\n"), "\n", "\n  ") + "\n" + brackets[1:]
}

func quote(s string) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // any string can be written to memory
	return strings.TrimSuffix(b.String(), "\n")
}

// JSON writes the file, with a few lines to a player and one to each line.
func (f *File) JSON() []byte {
	var top, lines, allow members
	top.text("$schema", f.Schema)
	top.add("format", strconv.Itoa(Format))
	top.text("team", f.Team)
	top.text("club", f.Club)
	top.add("manual", strconv.FormatBool(f.Manual))
	top.text("note", f.Note)
	for i, text := range f.Texts {
		if text != nil {
			top.add(textFields[i].key, quote(*text))
		}
	}
	for line, numbers := range f.Lines {
		var slots members
		for _, slot := range Slots {
			if numbers[slot] > 0 {
				slots.add(SlotKeys[slot], quote(f.Label(numbers[slot]-1)))
			}
		}
		if slots != nil {
			lines.add(LineKeys[line], "{"+slots.inline()+"}")
		}
	}
	top.add("lines", lines.block("{}"))
	for _, position := range team.Positions {
		var group members
		for _, p := range f.Players {
			if p.Position == position {
				group = append(group, p.json())
			}
		}
		top.add(groupKeys[position], group.block("[]"))
	}
	for _, key := range f.Allow {
		allow = append(allow, quote(key))
	}
	if allow != nil {
		top.add("allow", allow.block("[]"))
	}
	return []byte(top.block("{}") + "\n")
}

func (p Player) json() string {
	const width = 110 // of a row of ratings
	var head members
	head.add("name", quote(p.Name))
	head.add("number", strconv.Itoa(p.Jersey))
	if p.ID != 0 {
		head.add("id", strconv.Itoa(p.ID))
	}
	head.text("source", string(p.Source))
	head.text("note", p.Note)
	if p.Unrated {
		return "{" + head.inline() + "}"
	}
	var rows, row members
	for _, field := range Fields(p.Position) {
		if len(row.inline())+len(field.Key) > width {
			rows = append(rows, row.inline())
			row = nil
		}
		if value := field.Get(p.Ratings); field.Key == handKey {
			row.text(field.Key, value)
		} else if value != "" {
			row.add(field.Key, value)
		}
	}
	if row != nil {
		rows = append(rows, row.inline())
	}
	head.add("ratings", rows.block("{}"))
	return "{" + head.inline() + "}"
}

// JSON writes the overrides, with a line to a player, in the earliest format that holds them.
func (o *Overrides) JSON() []byte {
	var top, players, lines, aliases members
	for _, p := range o.Players {
		players = append(players, p.json())
	}
	for _, code := range slices.Sorted(maps.Keys(o.Lines)) {
		var keys members
		for _, key := range o.Lines[code] {
			keys = append(keys, quote(key))
		}
		if keys != nil {
			lines.add(code, "["+keys.inline()+"]")
		}
	}
	for _, alias := range o.aliases {
		aliases.add(alias[0], quote(alias[1]))
	}
	format := 1
	if lines != nil || slices.ContainsFunc(o.Players, (*Override).needsFormat2) {
		format = OverridesFormat
	}
	top.text("$schema", o.schema)
	top.add("format", strconv.Itoa(format))
	top.text("note", o.note)
	top.add("players", players.block("[]"))
	if lines != nil {
		top.add("kept_lines", lines.block("{}"))
	}
	top.add("aliases", aliases.block("{}"))
	return []byte(top.block("{}") + "\n")
}

func (o *Override) json() string {
	var m members
	m.add("name", quote(o.Name))
	if o.ID != 0 {
		m.add("id", strconv.Itoa(o.ID))
	}
	m.text("team", o.Team)
	m.position("position", o.Position)
	m.flag("keep", o.Keep)
	m.flag("added", o.Added)
	m.flag("removed", o.Removed)
	m.text("plays_for", o.PlaysFor)
	m.text("new_name", o.NewName)
	m.position("new_position", o.NewPosition)
	if o.Number != nil {
		m.add("number", strconv.Itoa(*o.Number))
	}
	if o.Ratings != nil {
		m.text("ratings", o.Ratings.String())
	}
	m.text("note", o.Note)
	return "{" + m.inline() + "}"
}
