// Package spool holds data on disk that must not outlive the process.
package spool

import (
	"cmp"
	"crypto/rand"
	"os"
	"path/filepath"

	"github.com/vera-browser/vera-browser/internal/fault"
)

// File is a private temporary file.
type File struct{ *os.File }

// New makes one. It loses its name at once or, on Windows, when it is closed, so that even a kill leaves nothing.
func New(folder string) (File, error) {
	path := filepath.Join(cmp.Or(folder, os.TempDir()), "vera-spool-"+rand.Text())
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL|deleteOnClose, 0o600) //nolint:gosec // our own name
	if err != nil {
		return File{}, fault.New(fault.File, "cannot make a temporary file: %w", err).WithHint("point TMPDIR at a folder that you can write to")
	}
	_ = os.Remove(file.Name())
	return File{file}, nil
}

// Discard frees the file.
func (f File) Discard() { _ = f.Close() }
