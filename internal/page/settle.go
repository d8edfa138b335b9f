package page

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/cdpclient"
)

//go:embed js/watcher.js
var watcherSource string

const (
	// quietWindow is how long after the last request a page's pending work is still waited for.
	quietWindow = 500 * time.Millisecond
	// DefaultSettleLimit is the longest wait for a page that does not settle.
	DefaultSettleLimit = 6 * time.Second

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
func (a *Activity) Settle(ctx context.Context, limit time.Duration) (*Unsettled, error) {
	if deadline, ok := ctx.Deadline(); ok {
		limit = min(limit, time.Until(deadline)*3/4)
	}
	bounded, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	t := a.tab
	t.context.update(t.requests.stir)
	err := a.settle(bounded)
	for err == nil && a.pollsBehindSpinner(bounded) {
		err = a.settle(bounded)
	}
	if err == nil {
		err = a.settlePopups(bounded)
	}
	if !errors.Is(err, context.DeadlineExceeded) || ctx.Err() != nil {
		return nil, err
	}
	unsettled := &Unsettled{After: limit.Round(100 * time.Millisecond)}
	if r := read(t.context, func() *request { return t.requests.awaited(true) }); r != nil {
		unsettled.Request = read(t.context, func() string { return r.url })
	}
	return unsettled, nil
}

// settle alternates between the network, which Go sees, and the page's own pending work, which
// the watcher sees, until both are quiet with nothing in between.
func (a *Activity) settle(ctx context.Context) error {
	t, rs := a.tab, &a.tab.requests
	for reading := false; ; {
		var stirs int
		var windowEnd time.Time
		err := t.await(ctx, func() bool {
			stirs, windowEnd = rs.stirs, rs.stirredAt.Add(quietWindow)
			return rs.awaited(reading) == nil && (t.main.stage == loaded || t.main.documents == a.before.documents)
		})
		if err != nil {
			return err
		}
		disturbed := func() bool { return rs.stirs != stirs || rs.awaited(false) != nil }
		if reading, err = a.askWatchers(ctx, windowEnd, disturbed); err != nil {
			return err
		}
		hold := read(t.context, func() time.Time {
			if t.main.requested {
				return windowEnd
			}
			return rs.notBefore
		})
		if time.Now().Before(hold) {
			if err := t.awaitUntil(ctx, hold, disturbed); err != nil {
				return err
			}
		} else if read(t.context, func() bool { return !disturbed() && rs.awaited(reading) == nil }) {
			return nil
		}
	}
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

// askWatchers waits until each frame has nothing due before windowEnd, or until the tab is disturbed.
// It reports whether a frame is reading the body of a fetch.
func (a *Activity) askWatchers(ctx context.Context, windowEnd time.Time, disturbed func() bool) (reading bool, err error) {
	t := a.tab
	worlds := t.pageWorlds()
	unanswered, bodies := len(worlds), false
	for _, w := range worlds {
		w.session.Then(ctx, "Runtime.callFunctionOn", cdpclient.Params{
			"functionDeclaration": "function (...args) { return " + Watcher + "?.idle(...args) }",
			"arguments":           []cdpclient.Params{{"value": time.Until(windowEnd).Milliseconds()}, {"value": a.Painted}},
			"uniqueContextId":     w.uniqueID, "awaitPromise": true, "silent": true,
		}, func(result json.RawMessage, _ error) {
			t.context.update(func() {
				unanswered--
				switch gjson.GetBytes(result, "result.value").Str {
				case "reading":
					bodies = true
				case "messaged":
					// Another frame may have answered before the message reached it.
					if len(worlds) > 1 {
						t.requests.stirs++
					}
				}
			})
		})
	}
	err = t.await(ctx, func() bool {
		reading = bodies
		if unanswered > 0 && disturbed() {
			t.requests.stirs++ // The round is void even where the disturbance passes.
			return true
		}
		return unanswered == 0
	})
	return reading, err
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
			if err = (&Activity{tab: popup}).settle(ctx); popup.Err() != nil {
				err = nil // It may close itself.
			}
		}
	}
	return err
}
