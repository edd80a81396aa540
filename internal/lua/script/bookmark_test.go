package script

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

// A bookmark copies these structs whole. A new field that refers to something which changes needs a line in detached too.
func TestBookmarksKnowEveryReference(t *testing.T) {
	const (
		detached = "breakpoints callbacks states ownFiles outliving callbackIDs frameStart frameEnd current modules chunks requiring raised"
		// What these refer to is restored by other means, or does not change while a script runs.
		others = "Sandbox Bot L watchdog random names running advancing failure console previous Inputs files Library Output Symbols Params"
	)
	var check func(fields reflect.Type)
	check = func(fields reflect.Type) {
		for field := range fields.Fields() {
			switch field.Type.Kind() {
			case reflect.Struct:
				check(field.Type)
			case reflect.Map, reflect.Slice, reflect.Pointer, reflect.Interface:
				if !slices.Contains(strings.Fields(detached+" "+others), field.Name) {
					t.Errorf("a bookmark shares %v.%s with the script that goes on", fields, field.Name)
				}
			}
		}
	}
	check(reflect.TypeFor[Bot]())
	check(reflect.TypeFor[Sandbox]())
}
