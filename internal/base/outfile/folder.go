package outfile

import (
	"cmp"
	"os"
	"path/filepath"

	"romgraft/internal/base/diag"
)

// Folder creates a folder for outputs, unless it exists.
func Folder(path string) error {
	if err := os.MkdirAll(path, 0o777); err != nil {
		return diag.File("make the folder", path, err)
	}
	return nil
}

// Inside returns the path of a file in a folder, and creates the folders on the way. The name may come from an untrusted
// script, so it may not lead out of the folder, even through a link. An empty folder means the current one.
func Inside(folder, name string) (string, error) {
	folder = cmp.Or(folder, ".")
	if !filepath.IsLocal(name) {
		return "", diag.Errorf("%q lies outside the output folder", name).Commandf("give a plain file name, and choose the folder with --out").
			Pagef("give a plain file name")
	}
	if err := Folder(folder); err != nil {
		return "", err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return "", diag.File("open", folder, err)
	}
	defer root.Close()
	err = root.MkdirAll(filepath.Dir(name), 0o777)
	if err == nil {
		_, err = root.Stat(name)
	}
	if err != nil && !os.IsNotExist(err) {
		return "", diag.File("use", filepath.Join(folder, name), err)
	}
	return filepath.Join(folder, name), nil
}
