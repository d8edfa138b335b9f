// Package spool holds data on disk that must not outlive the process.
package spool

import (
	"os"

	"github.com/vera-browser/vera-browser/internal/fault"
)

// File is a private temporary file.
type File struct{ *os.File }

// New makes one. Where the system allows, it loses its name at once, so that even a kill leaves nothing.
func New(folder string) (File, error) {
	file, err := os.CreateTemp(folder, "vera-spool-")
	if err != nil {
		return File{}, fault.New(fault.File, "cannot make a temporary file: %w", err).WithHint("point TMPDIR at a folder that you can write to")
	}
	_ = os.Remove(file.Name())
	return File{file}, nil
}

// Discard frees the file.
func (f File) Discard() {
	_ = f.Close()
	_ = os.Remove(f.Name())
}
