// Package internal_test checks the rules of the layout that docs/architecture.md describes.
package internal_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "romgraft"

// groups lists the folders from top to bottom. A package may import those of its own group and of later ones.
// The empty name is the module's root, which holds the public API.
var groups = []string{
	"cmd", "bench", "tools", "games", "internal/front", "", "internal/publish", "internal/verify", "internal/mod",
	"internal/lua", "internal/emu", "internal/image", "internal/format", "internal/cpu", "internal/base",
}

// groupOf returns the position of a package's group, or -1.
func groupOf(importPath string) int {
	folder := strings.TrimPrefix(importPath+"/", module+"/")
	return slices.IndexFunc(groups, func(group string) bool {
		if group == "" {
			return folder == ""
		}
		return strings.HasPrefix(folder, group+"/")
	})
}

// gameOf returns the name of the game that a package belongs to, or "".
func gameOf(importPath string) string {
	rest, isInGames := strings.CutPrefix(importPath, module+"/games/")
	if !isInGames {
		return ""
	}
	name, _, _ := strings.Cut(rest, "/")
	return name
}

// importsOf lists each package of the module with those of the module that a template of `go list` names for it.
func importsOf(t *testing.T, template string) map[string][]string {
	t.Helper()
	out, err := exec.Command("go", "list", "-f", "{{.ImportPath}} "+template, module+"/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	imports := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		imports[paths[0]] = slices.DeleteFunc(paths[1:], func(path string) bool { return !strings.HasPrefix(path+"/", module+"/") })
	}
	return imports
}

func TestImportsPointDown(t *testing.T) {
	for importer, imports := range importsOf(t, `{{join .Imports " "}}`) {
		if groupOf(importer) < 0 && importer != module+"/internal" {
			t.Errorf("%s is in no group", importer)
		}
		for _, imported := range imports {
			if groupOf(imported) < groupOf(importer) {
				t.Errorf("%s imports %s, which lies above it", importer, imported)
			}
		}
	}
}

// A game's folder can be deleted only if nothing but the list of games imports it, not even a test.
func TestOnlyTheListOfGamesImportsAGame(t *testing.T) {
	for importer, imports := range importsOf(t, `{{join .Imports " "}} {{join .TestImports " "}} {{join .XTestImports " "}}`) {
		for _, imported := range imports {
			if game := gameOf(imported); game != "" && game != gameOf(importer) && importer != module+"/games" {
				t.Errorf("%s imports %s", importer, imported)
			}
		}
	}
}
