package page

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"time"
)

var (
	//go:embed js/announcer.js
	announcerSource string
	//go:embed js/watcher.js
	watcherSource string
)

const (
	// quietWindow is how long after the last request a page's pending work is still waited for.
	quietWindow = 500 * time.Millisecond
	// DefaultSettleLimit is the longest wait for a page that does not settle.
	DefaultSettleLimit = 6 * time.Second

	// mostEarlyRounds is how often a round is sent ahead of the load event: after the document, and after what it names.
	mostEarlyRounds = 2

	// Watcher is the expression that gives a document's watcher, in the page's own world.
	Watcher = `globalThis[Symbol.for('vera-browser')]`
)

// Unsettled says what a page was still busy with when the wait was given up.
type Unsettled struct {
	After time.Duration
	// Request is the URL of one that is still open, where there is one. It is not masked.
	Request string
}

func (u *Unsettled) String() string {
	if u.Request == "" {
		return fmt.Sprintf("the page was still busy after %s, and was taken as it was; --settle waits longer", u.After)
	}
	return fmt.Sprintf("gave up waiting after %s for %.300s , which is still open; --settle waits longer", u.After, u.Request)
}

// Settle waits until nothing that the activity has started is still due to change the tab or
// its new popups. It gives up after limit, or shortly before ctx's deadline, and then says why.
// It then asks the questions, unless the tab is leaving its page.
func (a *Activity) Settle(ctx context.Context, limit time.Duration, questions ...*Question) (*Unsettled, error) {
	unsettled, err := a.settleWithin(ctx, limit, questions)
	if unsettled != nil {
		a.cuesFresh = false
	}
	if err == nil && !a.tab.Navigating() {
		for _, q := range questions {
			if !q.frame.Detached() {
				q.Ask(ctx)
			}
		}
	}
	return unsettled, err
}

func (a *Activity) settleWithin(ctx context.Context, limit time.Duration, questions []*Question) (*Unsettled, error) {
	if deadline, ok := ctx.Deadline(); ok {
		limit = min(limit, time.Until(deadline)*3/4)
	}
	bounded, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	t := a.tab
	t.context.update(func() { t.requests.stirredAt = time.Now() })
	last, err := a.settle(bounded, questions)
	for err == nil && a.pollsBehindSpinner(bounded) {
		last, err = a.settle(bounded, questions)
	}
	if now := a.now(); err == nil && now.windowsAsked == a.before.windowsAsked && now.popupsOpened == a.before.popupsOpened {
		last.arrive(questions)
	} else if err == nil {
		err = a.settlePopups(bounded)
	}
	if !errors.Is(err, context.DeadlineExceeded) || ctx.Err() != nil {
		return nil, err
	}
	unsettled := &Unsettled{After: limit.Round(100 * time.Millisecond)}
	if r := read(t.context, func() *request { return t.requests.firstAwaited() }); r != nil {
		unsettled.Request = read(t.context, func() string { return r.url })
	}
	return unsettled, nil
}

// settle alternates between the network, which Go sees, and the page's own pending work, which
// the watcher sees, until both are quiet with nothing in between. It returns the last round's ride.
func (a *Activity) settle(ctx context.Context, questions []*Question) (ride, error) {
	t, rs := a.tab, &a.tab.requests
	r := a.expected
	if a.expected = nil; r != nil && (r.painted != a.Painted || !r.ride.carries(questions)) {
		r = nil
	}
	for reading, earlyRounds := false, 0; ; reading, r = read(t.context, func() bool { return r.reading }), nil {
		if r == nil {
			cue, err := a.awaitNetwork(ctx, reading, earlyRounds < mostEarlyRounds)
			if err != nil {
				return ride{}, err
			}
			window := quietWindow
			if cue == noCue {
				window -= read(t.context, func() time.Duration { return time.Since(rs.stirredAt) })
			} else {
				earlyRounds++
			}
			r = a.startRound(ctx, cue, window, questions)
		}
		if err := t.await(ctx, func() bool { return r.disturbed() || r.unanswered == 0 }); err != nil {
			return ride{}, err
		}
		hold := read(t.context, func() time.Time {
			if t.main.requested {
				return rs.stirredAt.Add(quietWindow)
			}
			return rs.notBefore
		})
		if time.Now().Before(hold) {
			if err := t.awaitUntil(ctx, hold, r.disturbed); err != nil {
				return ride{}, err
			}
		} else if read(t.context, func() bool { return !r.disturbed() && rs.quiet(r.reading) && a.hasLoaded() }) {
			return r.ride, nil
		}
	}
}

// awaitNetwork waits until no request is open and the page has loaded or, if early, has only to load. It returns the cue for that.
func (a *Activity) awaitNetwork(ctx context.Context, reading, early bool) (cue Cue, err error) {
	t := a.tab
	err = t.await(ctx, func() bool {
		if cue = noCue; !a.hasLoaded() {
			cue = loadCue
		}
		return t.requests.quiet(reading) && (cue == noCue || early && len(t.frames) == 1 && t.main.page != nil && t.main.isolated != nil)
	})
	return cue, err
}

// hasLoaded runs under the lock. A document from before the activity is not waited for.
func (a *Activity) hasLoaded() bool {
	return a.tab.main.stage == loaded || a.tab.main.documents == a.before.documents
}

// pollsBehindSpinner waits for the next request where what looked like a heartbeat is a page that
// shows only a spinner and asks again and again whether its content is ready.
func (a *Activity) pollsBehindSpinner(ctx context.Context) bool {
	t, rs := a.tab, &a.tab.requests
	beatAt := read(t.context, func() time.Time { return rs.beatAt })
	if time.Since(beatAt) > quietWindow {
		return false
	}
	if condition, err := t.Inspect(ctx); err != nil || condition.Problem != "spinner" {
		return false
	}
	_ = t.awaitUntil(ctx, beatAt.Add(quietWindow), func() bool { return rs.beatAt != beatAt || rs.stirredAt.After(beatAt) })
	return true
}

// awaitUntil is await that also ends, with no error, at a time.
func (t *Tab) awaitUntil(ctx context.Context, end time.Time, holds func() bool) error {
	bounded, cancel := context.WithDeadline(ctx, end)
	defer cancel()
	if err := t.await(bounded, holds); bounded.Err() == nil || ctx.Err() != nil {
		return err
	}
	return nil
}

func (a *Activity) settlePopups(ctx context.Context) error {
	t := a.tab
	err := t.awaitUntil(ctx, time.Now().Add(quietWindow), func() bool {
		asked := min(1, t.windowsAsked-a.before.windowsAsked)
		return t.popupsOpened-a.before.popupsOpened >= asked &&
			!slices.ContainsFunc(t.context.tabs, func(popup *Tab) bool { return popup.opener == t && !popup.ready })
	})
	for _, popup := range a.NewTabs() {
		if err == nil {
			// The browser holds back the reply until the popup's first navigation has ended.
			_ = popup.Ping(ctx).Wait(ctx, nil)
			_ = popup.awaitUntil(ctx, time.Now().Add(quietWindow), func() bool { return popup.main.url != "about:blank" })
			if _, err = (&Activity{tab: popup}).settle(ctx, nil); popup.Err() != nil {
				err = nil // It may close itself.
			}
		}
	}
	return err
}
