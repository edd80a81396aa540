// Package internal_test holds the direction of imports.
package internal_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers is the table of docs/architecture.md. A package may import those of its own layer and of later ones.
var layers = [][]string{
	{"cli"}, {"ui"}, {"app"}, {"standin"}, {"games"}, {"report"}, {"prove", "measure", "ramsearch"}, {"stats"}, {"plan"}, {"pack"}, {"mame"}, {"script"}, {"megadrive"},
	{"image"}, {"disc"}, {"format", "delta"}, {"isa"}, {"asm"}, {"cpu"}, {"outfile", "infile", "notation", "testenv"}, {"diag"},
}

func layerOf(path string) int {
	name, _, _ := strings.Cut(strings.TrimPrefix(path, "romgraft/internal/"), "/")
	return slices.IndexFunc(layers, func(names []string) bool { return slices.Contains(names, name) })
}

func TestImportsPointDown(t *testing.T) {
	out, err := exec.Command("go", "list", "-f", `{{if .GoFiles}}{{.ImportPath}} {{join .Imports " "}}{{end}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		if layerOf(paths[0]) < 0 {
			t.Errorf("%s is in no layer", paths[0])
		}
		for _, imported := range paths[1:] {
			if strings.HasPrefix(imported, "romgraft/internal/") && layerOf(imported) < layerOf(paths[0]) {
				t.Errorf("%s imports %s", paths[0], imported)
			}
		}
	}
}
