package position

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"romgraft/internal/base/fuzztest"
)

func folderWith(t *testing.T, files ...string) Folder {
	f := Folder(t.TempDir())
	for _, file := range files {
		put(t, f, file, file)
	}
	return f
}

func put(t *testing.T, f Folder, file, text string) {
	t.Helper()
	if err := os.WriteFile(f.join(file), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// expect checks a folder's positions, which are written FILE=CONTENTS.
func expect(t *testing.T, f Folder, want string) {
	t.Helper()
	var found []string
	for _, path := range fuzztest.Must(f.Paths()) {
		found = append(found, filepath.Base(path)+"="+string(fuzztest.Must(os.ReadFile(path))))
	}
	if got := strings.Join(found, " "); got != want {
		t.Errorf("%s holds %s, not %s", f, got, want)
	}
}

func TestARenameReplacesNothing(t *testing.T) {
	f := folderWith(t, "a.state", "b.state", "notes.txt")
	for _, name := range []string{"b", "B", " b.state ", "", "../a", `x\y`, "x/y", ".a", "a\nb", "what?", strings.Repeat("a", 300)} {
		if _, err := f.Rename("a.state", name); err == nil {
			t.Errorf("the name %q is accepted", name)
		}
	}
	for _, file := range []string{"notes.txt", "gone.state", "../" + filepath.Base(string(f)) + "/a.state"} {
		if _, err := f.Rename(file, "c"); err == nil {
			t.Errorf("%s is taken for a position", file)
		}
	}
	file := "a.state"
	for _, name := range []string{"a", "A", " é 2.5 "} {
		file = fuzztest.Must(f.Rename(file, name))
	}
	expect(t, f, "b.state=b.state é 2.5.state=a.state")
}

func TestARemovalCanBeUndone(t *testing.T) {
	f := folderWith(t)
	for _, text := range []string{"first", "second"} {
		put(t, f, "position-001.state", text)
		fuzztest.Must(f.Remove("position-001.state"))
	}
	expect(t, f, "")
	expect(t, f.Removed(), "position-001 (2).state=second position-001.state=first")
	if path := fuzztest.Must(f.NewPath()); path != f.join("position-002.state") {
		t.Errorf("the next position would be %s", path)
	}
	put(t, f, "position-001.state", "third")
	fuzztest.Must(f.Restore("position-001.state"))
	expect(t, f, "position-001 (2).state=first position-001.state=third")
}

func TestAReleasedStateHasAPicture(t *testing.T) {
	p := fuzztest.Must(Read("../megadrive/testdata/format1.state"))
	if p.Picture().Bounds().Dy() != 224 || p.History.IsComplete() || p.Crash != "" {
		t.Errorf("it is read as %+v", p)
	}
}
