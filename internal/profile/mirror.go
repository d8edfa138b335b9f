package profile

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/vera-browser/vera-browser/internal/page"
)

// mirror is the caller's copy of a context's storage. It lets an origin that is no longer open be
// saved again and again without being read again.
type mirror struct {
	mu      sync.Mutex // guards the rest
	origins map[place]reading
	// turn is held while storage is read or written, so that an older reading cannot replace a newer.
	turn *semaphore.Weighted
}

func (m *mirror) takeTurn(ctx context.Context) (done func(), err error) {
	m.mu.Lock()
	if m.turn == nil {
		m.turn, m.origins = semaphore.NewWeighted(1), map[place]reading{}
	}
	m.mu.Unlock()
	return func() { m.turn.Release(1) }, m.turn.Acquire(ctx, 1)
}

// Loaded tells what Load put into the browser.
type Loaded struct {
	Cookies, Origins int
	Notes            []string
}

// Load adds a state to what the context holds.
func Load(ctx context.Context, browser *page.Context, state State) (loaded Loaded, err error) {
	m := page.State[mirror](browser)
	done, err := m.takeTurn(ctx)
	if err != nil {
		return loaded, err
	}
	defer done()
	group, ctx := errgroup.WithContext(ctx)
	var denied atomic.Bool
	group.SetLimit(1 + blankTabs)
	group.Go(func() (err error) {
		loaded.Cookies, loaded.Notes, err = loadCookies(ctx, browser, state.Cookies)
		return err
	})
	for _, origin := range state.Origins {
		if origin.empty() {
			continue
		}
		loaded.Origins++
		group.Go(func() error {
			if err := writeOrigin(ctx, browser, origin); errors.Is(err, errDenied) {
				denied.Store(true)
			} else if err != nil {
				return err
			}
			page.State[visits](browser).noteHeld(origin.place(), true)
			// All that one file holds is kept, though another program may have put more databases in it than we would.
			m.update(origin.place(), MaxFileBytes, func(held reading, room int64) reading { return held.loaded(origin, room) })
			return nil
		})
	}
	if err = group.Wait(); denied.Load() {
		loaded.Notes = append(loaded.Notes, errDenied.Error()+", so what such frames have saved is not restored")
	}
	return loaded, err
}

func loadCookies(ctx context.Context, browser *page.Context, saved []Cookie) (count int, notes []string, err error) {
	cookies := slices.DeleteFunc(slices.Clone(saved), Cookie.Expired)
	for i, cookie := range cookies {
		// Other browsers' files say None of a cookie that names no policy, which Chrome takes only if it is secure.
		if cookie.SameSite == "None" && !cookie.Secure {
			cookies[i].SameSite = "Lax"
		}
	}
	if len(cookies) == 0 && len(saved) > 0 {
		notes = append(notes, "all of the saved cookies have expired")
	}
	refused, err := SetCookies(ctx, browser, cookies)
	if len(refused) > 0 {
		page.State[refusedCookies](browser).keep(refused)
		notes = append(notes, fmt.Sprintf("the browser refused %d of the saved cookies, first %.80q of %s", len(refused), refused[0].Name, refused[0].Domain))
	}
	return len(cookies) - len(refused), notes, err
}

// Capture returns all that the context holds, with notes on what had to be left out.
func Capture(ctx context.Context, browser *page.Context) (State, []string, error) {
	cookies, err := Cookies(ctx, browser)
	if err != nil {
		return State{}, nil, err
	}
	page.State[visits](browser).awaitPopups(ctx)
	m := page.State[mirror](browser)
	if err := m.refresh(ctx, browser, everything); err != nil {
		return State{}, nil, err
	}
	origins, notes := m.contents()
	return State{Cookies: cookies, Origins: origins}, append(notes, page.State[visits](browser).notes()...), nil
}

func everything(staleness, presence) staleness { return visited | itemsChanged | databasesChanged }

// refresh reads the origins that pick selects. One that cannot be read keeps its last reading, and stays stale.
func (m *mirror) refresh(ctx context.Context, browser *page.Context, pick func(staleness, presence) staleness) error {
	done, err := m.takeTurn(ctx)
	if err != nil {
		return err
	}
	defer done()
	v := page.State[visits](browser)
	var group errgroup.Group
	group.SetLimit(blankTabs)
	for _, j := range v.take(pick) {
		group.Go(func() error {
			withDatabases := j.settles&databasesChanged != 0
			read, err := readOrigin(ctx, browser, j.frame, j.place, withDatabases)
			if errors.Is(err, errDenied) {
				err, withDatabases = nil, false
			} else if err != nil {
				v.mark(j.place, j.settles)
			}
			held := m.update(j.place, maxDatabasesBytes, func(held reading, room int64) reading {
				if withDatabases && err == nil {
					return held.refreshed(read, room)
				}
				if read.LocalStorage != nil {
					held.LocalStorage = read.LocalStorage
				}
				return held
			})
			v.noteHeld(j.place, !held.empty())
			return err
		})
	}
	return group.Wait()
}

// update changes an origin. change is told how much of limit the other origins' databases leave.
func (m *mirror) update(at place, limit int64, change func(held reading, room int64) reading) reading {
	m.mu.Lock()
	defer m.mu.Unlock()
	for name, other := range m.origins {
		if name != at {
			limit -= bytesOf(other.IndexedDB)
		}
	}
	held := change(m.origins[at], limit)
	held.Origin.Origin, held.PartitionKey = at.origin, at.topSite
	m.origins[at] = held
	return held
}

// contents returns the origins that hold something, in order.
func (m *mirror) contents() (origins []Origin, notes []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, name := range slices.SortedFunc(maps.Keys(m.origins), func(a, b place) int { return strings.Compare(a.String(), b.String()) }) {
		held := m.origins[name]
		if notes = append(notes, held.notes()...); !held.empty() {
			origins = append(origins, held.Origin)
		}
	}
	return origins, notes
}
