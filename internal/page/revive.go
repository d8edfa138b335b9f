package page

import (
	"context"
	"time"

	"github.com/vera-browser/vera-browser/cdpclient"
)

const (
	// hungAfter is how long a page that is about to be left may keep silent.
	hungAfter = 2 * time.Second
	// busyAfter is the same for one whose time has run out already.
	busyAfter = 200 * time.Millisecond
)

// Ping asks the page's main thread for a sign of life.
func (t *Tab) Ping(ctx context.Context) *cdpclient.Call {
	return t.Session().Go(ctx, "Runtime.evaluate", cdpclient.Params{"expression": "0"})
}

func (t *Tab) interrupt(ctx context.Context) { t.Session().Go(ctx, "Runtime.terminateExecution", nil) }

// InterruptIfBusy stops the script that keeps the page from answering, and reports whether there was one.
func (t *Tab) InterruptIfBusy(ctx context.Context) bool {
	select {
	case <-t.Ping(ctx).Done():
		return false
	case <-time.After(busyAfter):
		t.interrupt(ctx)
		return true
	}
}

// Revive returns a tab that can navigate: t itself or, where t has crashed or hangs,
// a blank one that takes its id but not its history.
func (t *Tab) Revive(ctx context.Context) (*Tab, error) {
	if t.OpenDialog() != nil {
		_, _ = t.AnswerDialog(ctx, false, nil)
	}
	if t.Navigating() {
		t.Session().Go(ctx, "Page.stopLoading", nil)
	}
	select {
	case <-t.Ping(ctx).Done():
		if t.Err() == nil {
			return t, nil
		}
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(hungAfter):
		if err := t.context.conn.Ping(ctx); err != nil {
			return nil, err
		}
		// This frees the tabs that share its process. It cannot save the tab: a timer may start the loop again.
		t.interrupt(ctx)
	}
	fresh := t.context.newTab(t.kind, t.Emulation())
	fresh.number = read(t.context, func() int { return t.number })
	t.Discard()
	return t.context.open(ctx, fresh)
}

// Started reports whether the tab's page has ever answered.
func (t *Tab) Started() bool {
	return read(t.context, func() bool { return t.main.documents > 0 || t.main.page != nil })
}
