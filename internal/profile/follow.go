package profile

import (
	"context"
	"encoding/json"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/cdpclient"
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
	stale map[place]staleness
	open  map[*page.Frame]shown
	// partitions are those that are saved, and leftOut is the first for which there was no room.
	partitions map[place]bool
	leftOut    place
}

// Follow is an OnTarget hook that notes the origins that a context visits.
func Follow(target *page.Target) {
	if target.Type == page.WorkerTarget {
		return
	}
	v, session := page.State[visits](target.Context), target.Session
	tracked := map[string]place{} // by storage key; only the reader uses it
	navigated := func(frame gjson.Result) {
		document, saved := v.visit(target.Tab, frame)
		key := document.storageKey()
		if _, known := tracked[key]; saved && v.writesToo.Load() && !known {
			if len(tracked) == 0 {
				v.followWrites(session, tracked)
			}
			tracked[key] = document.place
			session.Then(context.Background(), "Storage.trackIndexedDBForStorageKey", cdpclient.Params{"storageKey": key},
				func(json.RawMessage, error) { v.mark(document.place, itemsChanged|databasesChanged) }) // for writes that came first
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

func (v *visits) followWrites(session *cdpclient.Session, tracked map[string]place) {
	written := func(key gjson.Result, change staleness) {
		if at, known := tracked[key.Str]; known {
			v.mark(at, change)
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

func (v *visits) mark(at place, change staleness) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.markLocked(at, change)
}

func (v *visits) markLocked(at place, change staleness) {
	if v.stale == nil {
		v.stale = map[place]staleness{}
	}
	v.stale[at] |= change
}

// presence says whether a place is open, and gives a frame in which it can be read, if any.
type presence struct {
	open  bool
	frame *page.Frame
}

// job is a place that is to be read, with the marks that the reading settles.
type job struct {
	place
	frame   *page.Frame
	settles staleness
}

// take returns the places for which pick names some marks, and takes those marks off.
func (v *visits) take(pick func(staleness, presence) staleness) (jobs []job) {
	v.mu.Lock()
	defer v.mu.Unlock()
	present := v.present()
	for at, stale := range v.stale {
		where := present[at]
		settles := pick(stale, where)
		if settles == 0 {
			continue
		}
		jobs = append(jobs, job{at, where.frame, settles})
		if v.stale[at] &^= settles; where.open {
			v.stale[at] |= visited
		} else if v.stale[at] == 0 {
			delete(v.stale, at)
		}
	}
	return jobs
}

func (v *visits) present() map[place]presence {
	present := map[place]presence{}
	for frame, document := range v.open {
		if isGone(frame) {
			continue
		}
		where := present[document.place]
		if where.open = true; frame.Parent() == nil || document.partitioned() {
			where.frame = frame
		}
		present[document.place] = where
	}
	return present
}
