// Package atomicfile writes files that appear whole or not at all.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/vera-browser/vera-browser/internal/fault"
)

// Permissions of a file before the umask.
const (
	// Shared is for output that the user passes on.
	Shared fs.FileMode = 0o644
	// Private is for logins. Such a file also reaches the disk before it replaces the old one.
	Private fs.FileMode = 0o600
	// Secret is Private for a file that need not survive a power cut.
	Secret = Private | fs.ModeTemporary
)

// DraftPattern matches the names of drafts, which only a process that is killed leaves behind.
const DraftPattern = draftPrefix + "*"

const draftPrefix = ".vera-"

// Draft returns an unused, hidden path in a folder.
func Draft(folder string) string { return filepath.Join(folder, draftPrefix+rand.Text()) }

// Write streams fill's output to path and makes the missing folders.
// Where fill fails, its error is returned and path is untouched.
func Write(path string, mode fs.FileMode, fill func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return cannotWrite(path, errors.New("it is not a regular file"))
	}
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, mode.Perm()|mode&0o444>>2); err != nil {
		return cannotWrite(path, err)
	}
	draft, err := os.OpenFile(Draft(folder), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode.Perm())
	if err != nil {
		return cannotWrite(path, err)
	}
	defer func() {
		_ = draft.Close()
		_ = os.Remove(draft.Name())
	}()
	if err := fill(draft); err != nil {
		return err
	}
	if mode == Private {
		err = draft.Sync()
	}
	if err = errors.Join(err, draft.Close()); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		return cannotWrite(path, err)
	}
	return nil
}

// WriteBytes is Write for data that is already in memory.
func WriteBytes(path string, mode fs.FileMode, data []byte) error {
	return Write(path, mode, func(w io.Writer) error {
		if _, err := w.Write(data); err != nil {
			return cannotWrite(path, err)
		}
		return nil
	})
}

func cannotWrite(path string, cause error) error {
	return fault.New(fault.File, "cannot write %s: %w", path, cause).WithHint("name a file in a folder that you can write to")
}
