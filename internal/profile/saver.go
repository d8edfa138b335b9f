package profile

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/vera-browser/vera-browser/internal/page"
)

const (
	// savePeriod is how often changes between commands are looked for. Chrome announces none to cookies.
	savePeriod = time.Second
	// saveTimeout bounds one save, so that a database that a page keeps busy does not hold up the cookies for long.
	saveTimeout = 10 * time.Second
	// databaseRest is the multiple of a reading's time that passes before databases are read again.
	databaseRest = 10
)

// Saver keeps a profile up to date with a context, in the background.
type Saver struct {
	folder  *Folder
	browser *page.Context
	wake    chan struct{}
	cancel  context.CancelFunc
	done    chan struct{}

	// Only the one who saves uses these: the goroutine, and after it Finish.
	saved        *State
	cookies      []Cookie
	databasesDue time.Time

	mu       sync.Mutex // guards the rest
	writeErr error
	notes    []string
	told     map[string]bool
}

// StartSaver begins to save a context into which the profile has been loaded, and that has not navigated yet.
func StartSaver(folder *Folder, browser *page.Context) *Saver {
	page.State[visits](browser).writesToo.Store(true)
	ctx, cancel := context.WithCancel(context.Background())
	s := &Saver{folder: folder, browser: browser, wake: make(chan struct{}, 1), cancel: cancel, done: make(chan struct{}), told: map[string]bool{}}
	go s.run(ctx)
	return s
}

// Wake has the profile saved now. It does not wait.
func (s *Saver) Wake() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

func (s *Saver) run(ctx context.Context) {
	defer close(s.done)
	ticker := time.NewTicker(savePeriod)
	defer ticker.Stop()
	for {
		// Right after a command another may follow, so the blank tabs wait for the ticker.
		blankTabsToo := false
		select {
		case <-ctx.Done():
			return
		case <-s.browser.Conn().Done():
			return
		case <-s.wake:
		case <-ticker.C:
			blankTabsToo = true
		}
		s.saveChanges(ctx, blankTabsToo)
	}
}

func (s *Saver) saveChanges(ctx context.Context, blankTabsToo bool) {
	ctx, cancel := context.WithTimeout(ctx, saveTimeout)
	defer cancel()
	started, readsDatabases := time.Now(), false
	// What fails stays stale, and is tried again.
	_ = s.save(ctx, func(stale staleness, where presence) staleness {
		if where.frame == nil && !blankTabsToo {
			return 0
		}
		if !where.open {
			return everything(stale, where)
		}
		if started.Before(s.databasesDue) {
			stale &^= databasesChanged
		}
		readsDatabases = readsDatabases || stale&databasesChanged != 0
		return stale &^ visited
	})
	if readsDatabases {
		s.databasesDue = time.Now().Add(min(databaseRest*time.Since(started), saveTimeout))
	}
}

// save writes what it can read, and returns why it could not read the rest.
func (s *Saver) save(ctx context.Context, pick func(staleness, presence) staleness) error {
	m := page.State[mirror](s.browser)
	refreshed := make(chan error, 1)
	go func() { refreshed <- m.refresh(ctx, s.browser, pick) }()
	cookies, cookiesErr := Cookies(ctx, s.browser)
	if cookiesErr == nil {
		s.cookies = page.State[refusedCookies](s.browser).beside(cookies)
	}
	err := cmp.Or(cookiesErr, <-refreshed)
	if s.cookies == nil {
		return err
	}
	origins, notes := m.contents()
	state := &State{Cookies: s.cookies, Origins: origins}
	var writeErr error
	if s.saved == nil || !state.equal(*s.saved) {
		if writeErr = s.folder.Save(*state); writeErr == nil {
			s.saved = state
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.notes, s.writeErr = notes, writeErr
	return err
}

// Stop ends the saving, without a last save.
func (s *Saver) Stop() {
	s.cancel()
	<-s.done
}

// Finish saves for the last time. A browser that no longer answers gives a note; only a file that
// cannot be written is an error.
func (s *Saver) Finish(ctx context.Context) (notes []string, err error) {
	s.Stop()
	page.State[visits](s.browser).awaitPopups(ctx)
	if err := s.save(ctx, everything); err != nil {
		notes = append(notes, fmt.Sprintf("the profile %s may lack the last changes: %v", s.folder.Name, err))
	}
	news, err := s.News()
	return append(notes, news...), err
}

// News returns the notes that it has not returned before, and why the last save was not written.
func (s *Saver) News() (notes []string, err error) {
	more := page.State[visits](s.browser).notes()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, note := range append(more, s.notes...) {
		if !s.told[note] {
			s.told[note] = true
			notes = append(notes, note)
		}
	}
	if s.writeErr != nil {
		err = fmt.Errorf("the profile %s is not saved: %w", s.folder.Name, s.writeErr)
	}
	return notes, err
}
