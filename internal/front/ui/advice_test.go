package ui_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"romgraft/internal/front/ui/uitest"
)

// terminalOnly lists the code that no tab of the page reaches, by the starts of its paths. Its texts may name flags freely.
func terminalOnly() []string {
	return strings.Fields(`bench/ cmd/ examples/ tools/ port.go internal/front/cli/
		games/lmast/chance.go games/lmast/commands.go games/lmast/mbb/ games/lmast/scenario.go games/lmast/text.go
		games/nhl94/commands.go games/nhl94/roster_commands.go games/nhl94/season_commands.go
		internal/cpu/asm/unit.go internal/cpu/cpu.go internal/cpu/r5900/
		internal/emu/mame/ internal/emu/movie/ internal/emu/ramsearch/ internal/format/bk2/ internal/format/patch/patch.go
		internal/front/jobs/assemble.go internal/front/jobs/call.go internal/front/jobs/data.go internal/front/jobs/find.go
		internal/front/jobs/memory.go internal/front/jobs/new.go internal/front/jobs/port.go internal/front/jobs/run
		internal/front/report/code.go internal/front/report/find.go internal/front/report/info.go
		internal/image/listing/ internal/image/loader/ internal/image/patcher/create.go
		internal/mod/cartridge/ internal/mod/pack/alias.go internal/mod/port/ internal/mod/starter/ internal/verify/prove/call.go
		internal/publish/website/web/`)
}

// commandOnly lists the functions and the fields whose texts go only to a terminal, or to a report that a command writes.
func commandOnly() []string {
	return strings.Fields("Commandf Command WriteText writeUnreached failureText portStep CheckImageName")
}

// eachSource calls visit with the text of each file of the program that has one of some extensions.
func eachSource(t *testing.T, visit func(path string, text []byte), extensions ...string) {
	t.Helper()
	module := os.DirFS(filepath.Join("..", "..", ".."))
	uitest.Must(t, fs.WalkDir(module, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", "testdata", "docs", "uitest"}, entry.Name()):
			return fs.SkipDir
		case entry.IsDir() || !slices.Contains(extensions, filepath.Ext(path)) || strings.HasSuffix(path, "_test.go"),
			slices.ContainsFunc(terminalOnly(), func(start string) bool { return strings.HasPrefix(path, start) }):
			return nil
		}
		text, err := fs.ReadFile(module, path)
		visit(path, text)
		return err
	}))
}

// nameOf returns the name of the function that a node calls or declares, or of the field that it sets.
func nameOf(node ast.Node) string {
	switch n := node.(type) {
	case *ast.CallExpr:
		return nameOf(n.Fun)
	case *ast.KeyValueExpr:
		return nameOf(n.Key)
	case *ast.FuncDecl:
		return n.Name.Name
	case *ast.SelectorExpr:
		return n.Sel.Name
	case *ast.Ident:
		return n.Name
	}
	return ""
}

// eachPageText calls visit with each string in the Go code that the page could show.
func eachPageText(t *testing.T, visit func(place, text string)) {
	t.Helper()
	eachSource(t, func(path string, source []byte) {
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, path, source, parser.SkipObjectResolution)
		uitest.Must(t, err)
		var look func(ast.Node) bool
		look = func(node ast.Node) bool {
			if literal, is := node.(*ast.BasicLit); is && literal.Kind == token.STRING {
				text, err := strconv.Unquote(literal.Value)
				uitest.Must(t, err)
				visit(files.Position(literal.Pos()).String(), text)
			}
			if _, is := node.(*ast.SelectorExpr); is || !slices.Contains(commandOnly(), nameOf(node)) {
				return true
			}
			if call, is := node.(*ast.CallExpr); is {
				ast.Inspect(call.Fun, look) // the message that the step is added to
			}
			return false
		}
		ast.Inspect(file, look)
	}, ".go")
}

func TestNoTextThatThePageCanShowNamesAFlagOrACommand(t *testing.T) {
	loneFlag := regexp.MustCompile(`^"?--?[a-z-]+ ?"?$`) // a word of a command line that is being built, or a variable of CSS
	eachPageText(t, func(place, text string) {
		if uitest.NamesACommand(text) && !loneFlag.MatchString(text) {
			t.Errorf("%s: %q\n\tgive this step with Commandf, and the page's with Pagef; or list the file in terminalOnly", place, text)
		}
	})
	// The bundled packs speak to the page's users too.
	comment, quoted := regexp.MustCompile(`(?m)^\s*(--|#|//).*`), regexp.MustCompile(`"[^"\n]*"`)
	eachSource(t, func(path string, source []byte) {
		for _, text := range quoted.FindAllString(comment.ReplaceAllString(string(source), ""), -1) {
			if uitest.NamesACommand(text) && !loneFlag.MatchString(text) {
				t.Errorf("%s: %s", path, text)
			}
		}
	}, ".lua", ".toml", ".js")
}

func TestAdviceNamesControlsThatExist(t *testing.T) {
	var page strings.Builder
	eachSource(t, func(_ string, source []byte) { page.Write(source) }, ".html", ".js")
	eachPageText(t, func(_, text string) { page.WriteString(`"` + text + `"`) }) // the tabs' titles
	control := regexp.MustCompile(`“([^”%$]+)”`)
	expectControls := func(place, text string) {
		for _, found := range control.FindAllStringSubmatch(text, -1) {
			if !regexp.MustCompile(`[>"]\s*` + regexp.QuoteMeta(found[1]) + `\s*[<"]`).MatchString(page.String()) {
				t.Errorf("%s names %s, and the page has no such label", place, found[0])
			}
		}
	}
	eachPageText(t, expectControls)
	eachSource(t, func(path string, source []byte) { expectControls(path, string(source)) }, ".html", ".js")
}
