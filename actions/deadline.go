package actions

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
)

// A browser or page is called unresponsive when it has let a ping wait for this long.
const (
	longestPing  = time.Second
	shortestPing = 200 * time.Millisecond
)

// deadline bounds a call and, where the time runs out, finds out whose fault that is.
// It pings shortly before the end, so that the diagnosis costs no time beyond the timeout.
type deadline struct {
	ctx     context.Context //nolint:containedctx // it lives for one call
	stop    func()
	c       *call
	timeout time.Duration
	pings   atomic.Pointer[pings]
}

type pings struct {
	browser, page *cdpclient.Call
	tab           *page.Tab
}

func (c *call) startDeadline(ctx context.Context, timeout time.Duration) *deadline {
	d := &deadline{c: c, timeout: timeout, ctx: ctx, stop: func() {}}
	if timeout > 0 {
		d.ctx, d.stop = context.WithTimeout(ctx, timeout)
	}
	if end, bounded := d.ctx.Deadline(); bounded {
		d.timeout = time.Until(end)
		if lead := min(longestPing, d.timeout/2); lead >= shortestPing {
			timer, cancel := time.AfterFunc(d.timeout-lead, d.ping), d.stop
			d.stop = func() { timer.Stop(); cancel() }
		}
	}
	return d
}

func (d *deadline) ping() {
	browser := d.c.s.context()
	if browser == nil {
		return
	}
	p := &pings{browser: browser.Conn().Browser().Go(d.ctx, "Browser.getVersion", nil), tab: d.c.lastTab()}
	if p.tab != nil && !p.tab.Navigating() && p.tab.OpenDialog() == nil {
		p.page = p.tab.Ping(d.ctx)
	}
	d.pings.Store(p)
}

func silent(ping *cdpclient.Call) bool {
	if ping == nil {
		return false
	}
	select {
	case <-ping.Done():
		return false
	default:
		return true
	}
}

// explain gives a handler's error its true cause, where that lies with the browser, the tab or the clock.
func (d *deadline) explain(err error) error {
	tab := d.c.lastTab()
	if browser := d.c.s.context(); browser != nil && browser.Conn().Err() != nil && errors.Is(err, browser.Conn().Err()) {
		d.c.s.reportLoss()
		return withoutLibraryWords(err, browser.Conn().Err())
	}
	if tab != nil && tab.Err() != nil && (errors.Is(err, tab.Err()) || errors.Is(err, page.ErrDocumentGone) || errors.Is(err, cdpclient.ErrDetached)) {
		return withoutLibraryWords(err, tab.Err())
	}
	if d.ctx.Err() == nil {
		return err
	}
	// What the handler was doing, such as "the click may have happened", stays in front.
	doing := strings.TrimSuffix(err.Error(), d.ctx.Err().Error())
	if !isContextError(err) {
		doing += "; "
	}
	p := cmp.Or(d.pings.Load(), &pings{})
	switch {
	case errors.Is(d.ctx.Err(), context.Canceled):
		return fault.New(fault.Cancelled, "%scancelled%.0w", doing, context.Canceled)
	case silent(p.browser):
		d.c.s.suspectBrowser()
		return fault.New(fault.BrowserUnresponsive, "%sthe browser does not answer", doing).
			WithHint("it is frozen or overloaded: check it with `vera-browser health`, and restart the sidecar")
	case silent(p.page) && !p.tab.Started():
		return fault.New(fault.BrowserUnresponsive, "%sthe browser does not start the new tab", doing).
			WithHint("it is overloaded, or holds new tabs for another of its clients that is stopped: resume or end that client, or restart the sidecar")
	case silent(p.page) && !p.tab.Navigating() && !errors.Is(err, errScriptStopped):
		return fault.New(fault.PageUnresponsive, "%sa script keeps the page from answering", doing).
			WithHint("`reload` or `open URL` stops it; a longer --timeout gives it time")
	case isContextError(err):
		return fault.New(fault.Timeout, "%stimed out after %s%.0w", doing, d.timeout.Round(10*time.Millisecond), context.DeadlineExceeded).
			WithHint("raise --timeout, or see what the page is doing with `network` and `console`")
	}
	return err
}

// withoutLibraryWords returns cause, behind whatever our own code has said before it in err.
func withoutLibraryWords(err, cause error) error {
	doing, _, found := strings.Cut(err.Error(), cause.Error())
	if !found || strings.Contains(doing, "rpcc: ") {
		return cause
	}
	return err
}
