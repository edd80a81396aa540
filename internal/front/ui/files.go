package ui

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"romgraft/internal/base/diag"
)

// folderRequest names a folder, or a file in it. An empty path is the current folder, and ~ is the user's home.
type folderRequest struct {
	Path string `json:"path"`
}

type folder struct {
	Path    string  `json:"path"`
	Parent  string  `json:"parent,omitempty"`
	Entries []entry `json:"entries"`
	More    int     `json:"more,omitempty"` // entries that are left out
}

type entry struct {
	Name   string `json:"name"`
	Path   string `json:"path"`
	Folder bool   `json:"folder"`
	Size   int64  `json:"size"`
}

// listFolder lists folders first, and leaves out hidden names and whatever is neither a folder nor a file.
func listFolder(_ context.Context, request folderRequest) (folder, error) {
	const most = 5000
	path := Absolute(cmp.Or(request.Path, "."))
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		path = filepath.Dir(path)
	}
	found, err := os.ReadDir(path)
	if err != nil {
		return folder{}, diag.File("read", path, err)
	}
	listed := folder{Path: path, Entries: []entry{}}
	if parent := filepath.Dir(path); parent != path {
		listed.Parent = parent
	}
	for _, file := range found {
		at := filepath.Join(path, file.Name())
		if info, err := os.Stat(at); err == nil && !strings.HasPrefix(file.Name(), ".") && (info.IsDir() || info.Mode().IsRegular()) {
			listed.Entries = append(listed.Entries, entry{file.Name(), at, info.IsDir(), info.Size()})
		}
	}
	slices.SortStableFunc(listed.Entries, func(a, b entry) int {
		switch {
		case a.Folder == b.Folder:
			return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
		case a.Folder:
			return -1
		}
		return 1
	})
	listed.More = max(len(listed.Entries)-most, 0)
	listed.Entries = listed.Entries[:len(listed.Entries)-listed.More]
	return listed, nil
}

// Absolute cleans up a path as people paste it, perhaps in quotes or starting with ~. The result never starts with a dash,
// so it cannot be taken for a flag.
func Absolute(path string) string {
	path = strings.Trim(strings.TrimSpace(path), `"`)
	if path == "" {
		return ""
	}
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/")) {
		path = home + path[1:]
	}
	whole, err := filepath.Abs(path)
	if err != nil {
		return "." + string(filepath.Separator) + path
	}
	return whole
}
