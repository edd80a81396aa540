package ui

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/adrg/xdg"

	"romgraft/internal/base/diag"
	"romgraft/internal/front/jobs"
)

// folderRequest names a folder, or a file in it. An empty path is the current folder, and ~ is the user's home.
type folderRequest struct {
	Path string `json:"path"`
}

type folder struct {
	Path    string  `json:"path"`
	Parent  string  `json:"parent,omitempty"`
	File    string  `json:"file,omitempty"` // the file that was named, if it was one
	Places  []entry `json:"places"`
	Entries []entry `json:"entries"`
	More    int     `json:"more,omitempty"` // entries that are left out
}

type entry struct {
	Name   string `json:"name"`
	Path   string `json:"path"`
	Folder bool   `json:"folder"`
	Size   int64  `json:"size"`
}

// places is what the page needs to make a path full.
type places struct {
	Start     string `json:"start"` // the folder that romgraft was started in
	Home      string `json:"home"`
	Separator string `json:"separator"`
}

func placesNow() places { return places{Absolute("."), Absolute("~"), string(filepath.Separator)} }

// usualFolders returns those of the places where people keep games that exist, each once.
func usualFolders() []entry {
	candidates := []entry{
		{Name: "Home", Path: xdg.Home}, {Name: "Desktop", Path: xdg.UserDirs.Desktop}, {Name: "Documents", Path: xdg.UserDirs.Documents},
		{Name: "Downloads", Path: xdg.UserDirs.Download},
	}
	if runtime.GOOS == "windows" { // No folder lies above a drive, so the list could not lead to another.
		for letter := 'C'; letter <= 'Z'; letter++ {
			candidates = append(candidates, entry{Name: string(letter) + ":", Path: string(letter) + `:\`})
		}
	}
	found := []entry{}
	for _, place := range candidates {
		if jobs.IsFolder(place.Path) && !slices.ContainsFunc(found, func(e entry) bool { return e.Path == place.Path }) {
			found = append(found, place)
		}
	}
	return found
}

// listFolder lists folders first, and leaves out hidden names and whatever is neither a folder nor a file.
func listFolder(_ context.Context, request folderRequest) (folder, error) {
	const most = 5000
	path := Absolute(cmp.Or(request.Path, "."))
	named := ""
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		named, path = path, filepath.Dir(path)
	}
	found, err := os.ReadDir(path)
	if err != nil {
		return folder{}, diag.File("read", path, err)
	}
	listed := folder{Path: path, File: named, Places: usualFolders(), Entries: []entry{}}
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
