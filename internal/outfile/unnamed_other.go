//go:build !linux

package outfile

import "os"

func create(path string) (file *os.File, link func() error, err error) { return createNamed(path) }
