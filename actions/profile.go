package actions

import (
	"context"
	"sync"

	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/profile"
)

const unsavedCopy = "the profile %s is in use elsewhere: this is a copy of it, and changes are not saved"

// logins keeps a session's --profile and --state.
type logins struct {
	mu sync.Mutex // guards the rest
	// folder is nil without a profile, and saver also for a copy.
	folder *profile.Folder
	saver  *profile.Saver
	// restored is set once a context of this session has been filled.
	restored bool
}

// onTarget runs in the reader for each new tab, cross-site frame and worker.
func (l *logins) onTarget(target *page.Target) { profile.Follow(target) }

// restore comes before a new context's first navigation, also after the browser was lost.
func (l *logins) restore(ctx context.Context, c *call, browser *page.Context) error {
	again := l.release() || locked(c.s, func() bool { return c.s.orphaned })
	folder, state, err := startingState(c.s.config(), again)
	if err == nil {
		var loaded profile.Loaded
		loaded, err = profile.Load(ctx, browser, state)
		c.noteAll(loaded.Notes)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.restored = again || err == nil; folder == nil {
		return err
	}
	if err != nil {
		folder.Close()
		return err
	}
	if l.folder = folder; folder.Copy {
		c.note(unsavedCopy, folder.Name)
	} else {
		l.saver = profile.StartSaver(folder, browser)
	}
	return nil
}

// startingState opens the profile, where there is one, and lays the state file over it.
// When a session starts again, its own profile is newer than that file.
func startingState(cfg Config, again bool) (folder *profile.Folder, state profile.State, err error) {
	if cfg.Profile != "" {
		root, err := profile.Root(cfg.Home)
		if err != nil {
			return nil, state, err
		}
		if folder, state, err = profile.Open(root, cfg.Profile); err != nil {
			return nil, state, err
		}
	}
	if cfg.State == "" || again && folder != nil && !folder.Copy {
		return folder, state, nil
	}
	given, err := profile.ReadFile(cfg.State)
	return folder, state.Merge(given), err
}

func (l *logins) held() (*profile.Folder, *profile.Saver) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.folder, l.saver
}

// release stops saving and gives the profile up. It reports whether a context had been filled.
func (l *logins) release() (restored bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.saver != nil {
		l.saver.Stop()
	}
	if l.folder != nil {
		l.folder.Close()
	}
	restored, l.folder, l.saver, l.restored = l.restored, nil, nil, false
	return restored
}

// afterCall comes after each operation, also where the session is not running. It must not block.
func (l *logins) afterCall(c *call, readOnly bool) {
	_, saver := l.held()
	if saver == nil || c.s.owner != nil { // a throwaway session is about to save anyway
		return
	}
	notes, err := saver.News()
	if c.noteAll(notes); err != nil {
		c.note("%v", err)
	}
	if !readOnly {
		saver.Wake()
	}
}

// close saves for the last time. The session may never have started, or have lost its browser.
func (l *logins) close(ctx context.Context, c *call) error {
	defer l.release()
	folder, saver := l.held()
	if saver == nil {
		if folder != nil {
			c.note(unsavedCopy, folder.Name)
		}
		return nil
	}
	notes, err := saver.Finish(ctx)
	c.noteAll(notes)
	return err
}

// status is nil where the session has no profile.
func (l *logins) status() *ProfileStatus {
	folder, _ := l.held()
	if folder == nil {
		return nil
	}
	return &ProfileStatus{Name: folder.Name, Dir: folder.Dir, Copy: folder.Copy}
}

func (c *call) noteAll(notes []string) {
	for _, note := range notes {
		c.note("%s", note)
	}
}

// ProfileStatus is the state of a session's profile.
type ProfileStatus struct {
	Name string `json:"name"`
	Dir  string `json:"dir"`
	// Copy is set where the profile is in use elsewhere, so that this session's changes are not saved.
	Copy bool `json:"copy"`
}

func (p ProfileStatus) String() string {
	if p.Copy {
		return p.Name + " (in use elsewhere: this is a copy that is not saved)"
	}
	return p.Name
}
