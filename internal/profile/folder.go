package profile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/vera-browser/vera-browser/internal/atomicfile"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/home"
)

// Folder is a profile on disk. One process at a time owns it; the others get a copy.
type Folder struct {
	Name string
	Dir  string
	// Copy means that the profile is in use elsewhere, so Save stores nothing.
	Copy bool

	lock *flock.Flock
	seen fs.FileInfo // the file as it was last read or written
}

// Root returns the folder of all profiles: inside ownHome where that is set, and otherwise among the user's settings.
func Root(ownHome string) (string, error) {
	if ownHome != "" {
		return filepath.Join(ownHome, "profiles"), nil
	}
	settings, err := os.UserConfigDir()
	if err != nil {
		return "", fault.New(fault.File, "there is no folder for profiles: %w", err).WithHint("set VERA_BROWSER_HOME")
	}
	return filepath.Join(settings, "vera-browser", "profiles"), nil
}

// Open takes the named profile under root, making it if it is new, and returns what it holds.
func Open(root, name string) (*Folder, State, error) {
	if err := home.CheckName("profile", name); err != nil {
		return nil, State{}, err
	}
	dir := filepath.Join(root, name)
	f := &Folder{Name: name, Dir: dir, lock: flock.New(filepath.Join(dir, "lock"))}
	owned, err := f.take()
	if err != nil {
		return nil, State{}, fault.New(fault.File, "cannot open the profile %q: %w", name, err).
			WithHint("set VERA_BROWSER_HOME to a folder that you can write to, or use --state")
	}
	if f.Copy = !owned; owned {
		f.sweep()
	}
	state, err := f.read()
	if err != nil {
		f.Close()
		return nil, State{}, err
	}
	return f, state, nil
}

// take tries the lock, which the system lifts when its holder dies and which no copy of the folder carries.
func (f *Folder) take() (bool, error) {
	if err := os.MkdirAll(f.Dir, 0o700); err != nil {
		return false, err
	}
	return f.lock.TryLock()
}

// sweep removes the drafts that an owner that was killed during a save leaves behind.
func (f *Folder) sweep() {
	drafts, _ := fs.Glob(os.DirFS(f.Dir), atomicfile.DraftPattern)
	for _, draft := range drafts {
		_ = os.Remove(filepath.Join(f.Dir, draft))
	}
}

func (f *Folder) file() string { return filepath.Join(f.Dir, "state.json") }

func (f *Folder) read() (State, error) {
	info, err := os.Stat(f.file())
	if errors.Is(err, fs.ErrNotExist) {
		return State{}, nil
	}
	state, err := ReadFile(f.file())
	if err == nil {
		f.seen = info
	}
	return state, err
}

// Save replaces the profile's file, unless someone has made it unreadable since it was opened.
func (f *Folder) Save(state State) error {
	if f.Copy {
		return nil
	}
	if now, err := os.Stat(f.file()); err == nil && !sameContent(f.seen, now) {
		if _, err := f.read(); err != nil {
			return err
		}
	}
	if err := (document{Version: formatVersion, State: state}).write(f.file()); err != nil {
		return err
	}
	f.seen, _ = os.Stat(f.file()) // without it, the next Save reads the file first
	return nil
}

func sameContent(before, now fs.FileInfo) bool {
	return before != nil && before.Size() == now.Size() && before.ModTime().Equal(now.ModTime())
}

// Close lets another process own the profile.
func (f *Folder) Close() {
	_ = f.lock.Close()
}
