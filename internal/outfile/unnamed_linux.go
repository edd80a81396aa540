package outfile

import (
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/unix"
)

// create makes a file that gets its name only when link is called, so that a kill leaves
// nothing of it behind. On a file system that cannot do that, it has its name at once.
func create(path string) (file *os.File, link func() error, err error) {
	fd, err := unix.Open(filepath.Dir(path), unix.O_TMPFILE|unix.O_RDWR|unix.O_CLOEXEC, 0o666)
	if err != nil {
		return createNamed(path)
	}
	file, handle := os.NewFile(uintptr(fd), path), "/proc/self/fd/"+strconv.Itoa(fd)
	if _, err := os.Stat(handle); err != nil {
		file.Close()
		return createNamed(path)
	}
	return file, func() error {
		if err := unix.Linkat(unix.AT_FDCWD, handle, unix.AT_FDCWD, path, unix.AT_SYMLINK_FOLLOW); err != nil {
			return &os.PathError{Op: "link", Path: path, Err: err}
		}
		return nil
	}, nil
}
