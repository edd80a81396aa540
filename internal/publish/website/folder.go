package website

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/outfile"
	"romgraft/internal/format/part"
)

const (
	// Index is the name of the site's page.
	Index = "index.html"
	// subfolder holds all other files.
	subfolder = "romgraft-files"
	// pieceSize is how much of a patch one script holds, and so how much of it a browser needs in memory.
	pieceSize = 3 << 20
)

var (
	// signedName is the end of the name of each file in the subfolder.
	signedName = regexp.MustCompile(`-([0-9a-f]{12})\.\w+$`)
	// signedPage is the last line of the page.
	signedPage = regexp.MustCompile(`<!-- written by romgraft publish: ([0-9a-f]{12}) -->`)
)

// signature returns a digest that no other program would give some bytes.
//
// Each file of a site has its own signature in its name, and the page has it in its last line. That shows which files romgraft has
// written and nobody has edited, without a list that could be lost. It also means that a new site overwrites no file of the old one
// but the page, so renaming the page switches from one whole site to the other, and no cache can mix the two.
func signature(r io.Reader) (string, error) {
	hash := sha256.New()
	_, err := io.Copy(hash, io.MultiReader(strings.NewReader("romgraft publish\n"), r))
	return fmt.Sprintf("%.6x", hash.Sum(nil)), err
}

// Folder is a site that is being written.
type Folder struct {
	dir    string
	files  *outfile.Set
	inputs []string
	made   []string        // the folders that were not there before, innermost first
	staged map[string]bool // the paths within the site
}

// OpenFolder starts a site in a folder, which need not exist. It refuses one that has a page of somebody else's.
// The caller defers Discard.
func OpenFolder(dir string, files *outfile.Set) (*Folder, error) {
	f := &Folder{dir: dir, files: files, staged: map[string]bool{}}
	for folder := filepath.Join(dir, subfolder); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Lstat(folder); !os.IsNotExist(err) {
			break
		}
		f.made = append(f.made, folder)
	}
	err := outfile.Folder(dir)
	if err == nil {
		err = files.Check(pageKind(), filepath.Join(dir, Index))
	}
	if err == nil {
		err = outfile.Folder(filepath.Join(dir, subfolder))
	}
	if err != nil {
		f.Discard()
		return nil, err
	}
	return f, nil
}

// pageKind replaces a page that is as romgraft wrote it, keeps a copy of one that has been edited, and refuses any other.
func pageKind() outfile.Kind {
	return outfile.Kind{Name: "a page that romgraft has published", Judge: func(_ string, old *io.SectionReader) outfile.Verdict {
		const largest = 64 << 20
		page, _ := part.Read(old, 0, min(old.Size(), largest), Index) // A page that cannot be read is refused.
		page = bytes.ReplaceAll(page, []byte("\r\n"), []byte("\n"))   // Git does this to it on Windows.
		at := signedPage.FindIndex(page)
		switch {
		case at == nil:
			return outfile.Refuse
		case bytes.Equal(page, signPage(page[:at[0]])):
			return outfile.Replace
		}
		return outfile.KeepCopy
	}}
}

func signPage(page []byte) []byte {
	sum, _ := signature(bytes.NewReader(page)) // Memory can always be read.
	return fmt.Appendf(slices.Clone(page), "<!-- written by romgraft publish: %s -->\n", sum)
}

// Protect names files that the site is made from. They are neither replaced nor removed.
func (f *Folder) Protect(inputs ...string) {
	f.files.Protect(inputs...)
	f.inputs = append(f.inputs, inputs...)
}

// Add stages a file, and returns its path within the site. The name may be any text, and only suggests the file's own.
func (f *Folder) Add(name, extension string, content *io.SectionReader) (string, error) {
	sum, err := signature(io.NewSectionReader(content, 0, content.Size()))
	if err != nil {
		return "", diag.File("read", name+extension, err)
	}
	inSite := path.Join(subfolder, slug(name)+"-"+sum+extension)
	if f.staged[inSite] {
		return inSite, nil
	}
	f.staged[inSite] = true
	// A file of this name that differs has been edited.
	return inSite, f.files.Write(outfile.Kind{Judge: outfile.Always(outfile.KeepCopy)}, filepath.Join(f.dir, inSite), func(w io.Writer) error {
		_, err := io.Copy(w, io.NewSectionReader(content, 0, content.Size()))
		return err
	})
}

func (f *Folder) addBytes(name, extension string, content []byte) (string, error) {
	return f.Add(name, extension, io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content))))
}

// AddScripts stages a patch as scripts, which are the only data that a page can load when it has been opened from a disk.
func (f *Folder) AddScripts(patch *io.SectionReader) (paths []string, err error) {
	for at := int64(0); at < patch.Size(); at += pieceSize {
		piece, err := part.Read(patch, at, min(pieceSize, patch.Size()-at), "the patch")
		if err != nil {
			return nil, err
		}
		script := fmt.Appendf(nil, `document.currentScript.piece = "%s";`, base64.StdEncoding.EncodeToString(piece))
		inSite, err := f.addBytes("patch", ".js", script)
		if err != nil {
			return nil, err
		}
		paths = append(paths, inSite)
	}
	return paths, nil
}

// slug returns the ASCII letters and digits of a text, in lower case and with hyphens between the words. They are safe in any path or link.
func slug(text string) string {
	const longest = 60
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	if len(words) == 0 {
		return "patch"
	}
	joined := strings.Join(words, "-")
	return joined[:min(len(joined), longest)]
}

// Written is a file of a site.
type Written struct {
	Path string
	Size int64
}

// Commit adds the page, gives all files their names with the page last, and then removes the files of earlier sites.
func (f *Folder) Commit(ctx context.Context, s *Site, notify func(*diag.Message)) (written []Written, err error) {
	page, err := f.page(s)
	if err == nil {
		err = f.files.Bytes(pageKind(), filepath.Join(f.dir, Index), signPage(page))
	}
	if err != nil {
		return nil, err
	}
	for name, size := range f.files.Staged() {
		written = append(written, Written{name, size})
	}
	if err := f.files.Commit(ctx); err != nil {
		return nil, err
	}
	entries, _ := os.ReadDir(filepath.Join(f.dir, subfolder)) // The new site is whole, whatever else the folder has.
	for _, entry := range entries {
		name := filepath.Join(f.dir, subfolder, entry.Name())
		if entry.Type().IsRegular() && !f.staged[path.Join(subfolder, entry.Name())] && f.isEarlierOutput(name) {
			if err := os.Remove(name); err != nil {
				m := diag.File("remove the earlier site's file", name, err)
				m.Severity = diag.Warning
				notify(m)
			}
		}
	}
	return written, nil
}

// isEarlierOutput reports whether a file is as romgraft wrote it, and has not become an input of this site.
func (f *Folder) isEarlierOutput(name string) bool {
	signed := signedName.FindStringSubmatch(name)
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	info, err := file.Stat()
	isInput := func(input string) bool {
		other, err := os.Stat(input)
		return err == nil && os.SameFile(info, other)
	}
	if signed == nil || err != nil || slices.ContainsFunc(f.inputs, isInput) {
		return false
	}
	sum, err := signature(file)
	return err == nil && sum == signed[1]
}

// Discard removes what has not been committed, with the folders that were made for it.
func (f *Folder) Discard() {
	f.files.Discard()
	for _, folder := range f.made {
		_ = os.Remove(folder) // This fails for a folder that holds the site.
	}
}
