package page

import (
	"context"
	"slices"
	"time"
)

// Activity is what a tab does from one moment on.
type Activity struct {
	tab *Tab
	// cuesFresh says that the page has forgotten earlier input, as it does at a mark and once it is idle.
	cuesFresh bool
	before    tally
	// expected is the round that Expect has sent.
	expected *round
	// Painted makes Settle wait for a rendered frame, in which scroll and resize events fire.
	Painted bool
}

// tally is a tab's counters at one moment.
type tally struct {
	documents, moves, abandoned, refusals     int
	windowsAsked, popupsOpened, popupsRefused int
	lastTab                                   int
}

func (t *Tab) tally() tally {
	return tally{
		t.main.documents, t.main.moves, t.requests.abandoned, t.dialogs.refusals,
		t.windowsAsked, t.popupsOpened, t.popupsRefused, t.context.lastTab,
	}
}

// Watch starts an activity: Settle then waits only for what begins from now on. It does not block.
// Input may overtake it, so a round trip to the page must come before any input.
func (t *Tab) Watch(ctx context.Context) *Activity {
	a := t.watchRequests()
	a.markPages(ctx)
	return a
}

func (t *Tab) watchRequests() *Activity {
	a := &Activity{tab: t}
	t.context.update(func() {
		a.before, t.markedAt = t.tally(), time.Now()
		t.requests.mark++
		t.requests.pulses, t.requests.notBefore = nil, time.Time{}
		t.main.requested = false
	})
	return a
}

func (a *Activity) markPages(ctx context.Context) {
	for _, w := range a.tab.pageWorlds() {
		w.call(ctx, "function () { "+Watcher+"?.mark() }")
		a.cuesFresh = true
	}
}

func (t *Tab) pageWorlds() (worlds []*world) {
	t.context.mu.Lock()
	defer t.context.mu.Unlock()
	for _, f := range t.main.subtree(nil) {
		if f.page != nil {
			worlds = append(worlds, f.page)
		}
	}
	return worlds
}

func (a *Activity) now() tally { return read(a.tab.context, a.tab.tally) }

// Navigated reports whether the top frame has moved, also within its document.
func (a *Activity) Navigated() bool { return a.now().moves > a.before.moves }

// NewDocument reports whether the top frame has got a new document.
func (a *Activity) NewDocument() bool { return a.now().documents > a.before.documents }

// RefusedTabs counts the popups that were closed because the session had MaxTabs.
func (a *Activity) RefusedTabs() int { return a.now().popupsRefused - a.before.popupsRefused }

// NewTabs returns the listed popups that the tab has opened.
func (a *Activity) NewTabs() []*Tab {
	return read(a.tab.context, func() []*Tab {
		return slices.DeleteFunc(a.tab.context.listedTabs(), func(t *Tab) bool { return t.opener != a.tab || t.number <= a.before.lastTab })
	})
}

// Navigating reports whether the top frame is waiting for a new document. Until it comes, the page may answer no call.
func (t *Tab) Navigating() bool { return read(t.context, t.navigating) }

func (t *Tab) navigating() bool {
	for _, r := range t.requests.open {
		if t.isMainDocument(r) && r.loaderID != t.main.loaderID {
			return true
		}
	}
	return false
}
