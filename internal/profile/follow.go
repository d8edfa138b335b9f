package profile

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/address"
	"github.com/vera-browser/vera-browser/internal/page"
)

const popupWait = 2 * time.Second

// staleness says how what was last read of an origin may differ from what the browser holds.
type staleness uint8

const (
	// visited: a page of the origin has been open since. Chrome reports no writes of a page that is being left.
	visited staleness = 1 << iota
	itemsChanged
	databasesChanged
)

// visits notes which of a context's origins need to be read.
type visits struct {
	// writesToo has the browser report each write to storage, which only a Saver needs.
	writesToo atomic.Bool
	// popups has a channel for each popup whose first origin is not known yet.
	popups sync.Map

	mu    sync.Mutex // guards the rest
	stale map[string]staleness
	// sites has each tab's top-level site.
	sites map[*page.Tab]string
}

// Follow is an OnTarget hook that notes the origins that a context visits.
func Follow(target *page.Target) {
	if target.Type == page.WorkerTarget {
		return
	}
	v, session := page.State[visits](target.Context), target.Session
	tracked := map[string]bool{} // only the reader uses it
	navigated := func(frame gjson.Result) {
		origin, ok := v.visit(target.Tab, frame)
		if ok && v.writesToo.Load() && !tracked[origin] {
			if len(tracked) == 0 {
				v.followWrites(session)
			}
			tracked[origin] = true
			session.Then(context.Background(), "Storage.trackIndexedDBForOrigin", cdpclient.Params{"origin": origin},
				func(json.RawMessage, error) { v.mark(origin, itemsChanged|databasesChanged) }) // for writes that came first
		}
	}
	session.OnRaw("Page.frameNavigated", func(event json.RawMessage) { navigated(gjson.GetBytes(event, "frame")) })
	if target.Tab.Opener() != nil {
		// A popup may have its document before we are attached.
		known := make(chan struct{})
		v.popups.Store(known, nil)
		session.Then(context.Background(), "Page.getFrameTree", nil, func(reply json.RawMessage, _ error) {
			navigated(gjson.GetBytes(reply, "frameTree.frame"))
			v.popups.Delete(known)
			close(known)
		})
	}
}

// awaitPopups gives new popups time to tell their origins. One whose server has not answered cannot, and has none.
func (v *visits) awaitPopups(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, popupWait)
	defer cancel()
	for known := range v.popups.Range {
		select {
		case <-known.(chan struct{}):
		case <-ctx.Done():
		}
	}
}

func (v *visits) followWrites(session *cdpclient.Session) {
	written := func(key gjson.Result, change staleness) {
		// The key of storage that is partitioned under another site goes on after the slash.
		if origin := address.Origin(key.Str); origin != "" && strings.HasSuffix(key.Str, "/") {
			v.mark(origin, change)
		}
	}
	for _, method := range []string{
		"DOMStorage.domStorageItemAdded", "DOMStorage.domStorageItemUpdated", "DOMStorage.domStorageItemRemoved", "DOMStorage.domStorageItemsCleared",
	} {
		session.OnRaw(method, func(event json.RawMessage) {
			if id := gjson.GetBytes(event, "storageId"); id.Get("isLocalStorage").Bool() {
				written(id.Get("storageKey"), itemsChanged)
			}
		})
	}
	for _, method := range []string{"Storage.indexedDBContentUpdated", "Storage.indexedDBListUpdated"} {
		session.OnRaw(method, func(event json.RawMessage) { written(gjson.GetBytes(event, "storageKey"), databasesChanged) })
	}
	session.Go(context.Background(), "DOMStorage.enable", nil)
}

// visit notes a frame's new document, unless it is foreign to its tab's site and so has storage apart.
func (v *visits) visit(tab *page.Tab, frame gjson.Result) (origin string, ok bool) {
	origin = address.Origin(frame.Get("securityOrigin").Str)
	parsed, err := url.Parse(origin)
	shown := tab.Frame(frame.Get("id").Str)
	if origin == "" || err != nil || shown == nil {
		return "", false
	}
	site := parsed.Scheme + " " + cmp.Or(frame.Get("domainAndRegistry").Str, parsed.Hostname())
	v.mu.Lock()
	if !frame.Get("parentId").Exists() {
		if v.sites == nil {
			v.sites = map[*page.Tab]string{}
		}
		maps.DeleteFunc(v.sites, func(other *page.Tab, _ string) bool { return other.Err() != nil })
		v.sites[tab] = site
	}
	otherSite := v.sites[tab] != site
	v.mu.Unlock()
	if ok = !page.State[foreignFrames](tab.Context()).navigated(shown, origin, otherSite); ok {
		v.mark(origin, visited)
	}
	return origin, ok
}

func (v *visits) mark(origin string, change staleness) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.stale == nil {
		v.stale = map[string]staleness{}
	}
	v.stale[origin] |= change
}

// presence is where an origin is open: at the top of tab, or else only in frames.
type presence struct {
	open bool
	tab  *page.Tab
}

// job is an origin that is to be read, with the marks that the reading settles.
type job struct {
	origin  string
	tab     *page.Tab
	settles staleness
}

// take returns the origins for which pick names some marks, and takes those marks off.
func (v *visits) take(pick func(staleness, presence) staleness) (jobs []job) {
	v.mu.Lock()
	defer v.mu.Unlock()
	present := v.present()
	for origin, stale := range v.stale {
		where := present[origin]
		settles := pick(stale, where)
		if settles == 0 {
			continue
		}
		jobs = append(jobs, job{origin, where.tab, settles})
		if v.stale[origin] &^= settles; where.open {
			v.stale[origin] |= visited
		} else if v.stale[origin] == 0 {
			delete(v.stale, origin)
		}
	}
	return jobs
}

func (v *visits) present() map[string]presence {
	present := map[string]presence{}
	for tab := range v.sites {
		if tab.Err() != nil {
			continue
		}
		for _, frame := range tab.Frames() {
			if origin := address.Origin(frame.URL()); origin != "" && frame.Parent() == nil {
				present[origin] = presence{open: true, tab: tab}
			} else if origin != "" && !present[origin].open {
				present[origin] = presence{open: true}
			}
		}
	}
	return present
}
