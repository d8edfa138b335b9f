package cdpclient

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const scratchPrefix = "vera-chrome-"

// scratch is a local Chrome's temporary folder. Its owner holds a lock on it,
// so one that can be locked was left by a killed process.
type scratch struct {
	folder string
	lock   *flock.Flock
}

func scratchAt(folder string) *scratch {
	return &scratch{folder: folder, lock: flock.New(filepath.Join(folder, "lock"))}
}

func newScratch() (*scratch, error) {
	sweepScratch()
	folder, err := os.MkdirTemp("", scratchPrefix)
	if err != nil {
		return nil, err
	}
	s := scratchAt(folder)
	// The profile comes after the lock: the sweep spares a folder without one.
	if err := errors.Join(s.lock.Lock(), os.Mkdir(s.profile(), 0o700)); err != nil {
		return nil, errors.Join(err, s.remove())
	}
	return s, nil
}

func (s *scratch) profile() string { return filepath.Join(s.folder, "profile") }

func (s *scratch) log() string { return filepath.Join(s.folder, "log") }

// remove tries more than once, because Chrome's dying children may still add a file.
func (s *scratch) remove() error {
	_ = s.lock.Close()
	return Retry(context.Background(), time.Second, func() error { return os.RemoveAll(s.folder) })
}

func sweepScratch() {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), scratchPrefix) {
			continue
		}
		s := scratchAt(filepath.Join(os.TempDir(), entry.Name()))
		if _, err := os.Stat(s.profile()); err != nil {
			continue
		}
		if abandoned, _ := s.lock.TryLock(); abandoned {
			_ = s.remove()
		}
	}
}
