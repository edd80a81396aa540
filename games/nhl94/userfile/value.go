package userfile

import (
	"cmp"
	"slices"
	"strconv"

	"romgraft/internal/base/diag"
)

// Pos is where the value starts.
func (v *Value) Pos() diag.Pos {
	if v == nil {
		return diag.Pos{}
	}
	return v.document.pos(v.offset)
}

// Refuse adds a problem at the value to its document.
func (v *Value) Refuse(problem error) {
	for _, m := range diag.From(problem) {
		added := v.document.report(v.offset, "%s", m.Text)
		added.TakeSteps(m).Notes = m.Notes
	}
}

// is tells whether the value has the expected kind, and adds a problem to the document if it has not.
func (v *Value) is(kind Kind) bool {
	if v == nil || v.Kind == kind {
		return v != nil
	}
	found := cmp.Or(v.Text, string(v.Kind))
	if v.Kind == String {
		found = strconv.Quote(v.Text)
	}
	v.Refuse(diag.Errorf("expected %s, found %s", kind, found).Nextf("write %s as %s", cmp.Or(v.Key, "it"), kind))
	return false
}

// Members returns an object's values, except those that are null. It reports repeated keys.
func (v *Value) Members() (members []*Value) {
	if !v.is(Object) {
		return nil
	}
	members = make([]*Value, 0, len(v.children))
	seen := make(map[string]bool, len(v.children))
	for _, child := range v.children {
		if seen[child.Key] {
			_ = v.document.report(child.keyAt, "%q is given twice", child.Key).Nextf("remove one")
		} else if child.Kind != Null {
			members = append(members, child)
		}
		seen[child.Key] = true
	}
	return members
}

// Fields returns an object's Members by key, and reports those that are not among the known.
func (v *Value) Fields(known ...string) map[string]*Value {
	fields := map[string]*Value{}
	for i, value := range v.InOrder(known) {
		if value != nil {
			fields[known[i]] = value
		}
	}
	return fields
}

// InOrder is Fields as a list, with a value or nil for each known key.
func (v *Value) InOrder(known []string) []*Value {
	values := make([]*Value, len(known))
	for _, member := range v.Members() {
		if i := slices.Index(known, member.Key); i >= 0 {
			values[i] = member
		} else {
			v.document.report(member.keyAt, "unknown field %q", member.Key).Suggest(member.Key, slices.Values(known))
		}
	}
	return values
}

// Items returns a list's values.
func (v *Value) Items() []*Value {
	if !v.is(List) {
		return nil
	}
	return v.children
}

// Str returns a string.
func (v *Value) Str() string {
	if !v.is(String) {
		return ""
	}
	return v.Text
}

// Bool returns true or false.
func (v *Value) Bool() bool { return v.is(Bool) && v.Text == "true" }

// Int returns a whole number, which may be in quotes.
func (v *Value) Int() int {
	if v == nil {
		return 0
	}
	n, ok := Whole(v.Text)
	if !ok && v.is(Number) {
		v.Refuse(diag.Errorf("expected a whole number, found %s", v.Text).Nextf("round it"))
	}
	return n
}

// CheckFormat refuses a file whose "format" is above newest. Call it first, because a newer file may have other fields.
func (d *Document) CheckFormat(newest int) error {
	for _, field := range d.Root.children {
		if field.Key != "format" || field.Kind == Null {
			continue
		}
		if n := field.Int(); n > newest {
			field.Refuse(diag.Errorf("this file is in format %d, and this romgraft reads up to %d", n, newest).Nextf("use a newer romgraft"))
		} else if n < 1 && d.Problems == nil {
			field.Refuse(diag.Errorf("there is no format %d", n).Nextf("write %d", newest))
		}
	}
	return d.Problems.Err()
}
