package battery

import (
	"context"
	"os"
	"path/filepath"

	"romgraft/internal/base/diag"
	"romgraft/internal/base/outfile"
)

// HasLostFolder reports whether the file held a save and its whole folder has gone since, as with a stick that has been pulled
// out. A file that has gone by itself does not count, because deleting it is how a player starts afresh.
func (f *File) HasLostFolder() bool {
	info, err := os.Stat(filepath.Dir(f.path))
	return !f.IsNew() && (err != nil || !info.IsDir())
}

// Spare returns a new save file for the same cartridge, under an unused backup name of some other path.
func (f *File) Spare(beside string) *File {
	path, _ := outfile.FreeCopyName(beside, func(string) bool { return false })
	return f.Another(path)
}

// WriteWithFolder is Write for a file whose folder may have to be made first.
func (f *File) WriteWithFolder(ctx context.Context, files *outfile.Set, ram []byte) error {
	if err := outfile.Folder(filepath.Dir(f.path)); err != nil {
		return err
	}
	_, err := f.Write(ctx, files, ram)
	return err
}

// Rescued tells the user that a save which could not be written has gone to a spare file.
func Rescued(failure error, spare string) *diag.Message {
	return diag.Warnf("%s; what the game saved is in %s instead", diag.From(failure)[0].Text, spare).
		Nextf("to go on from there, name that file as the battery save")
}
