package actions

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/vera-browser/vera-browser/internal/address"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
)

// tabWork is a handler's work on one tab. Its context also ends when a manual dialog opens.
type tabWork func(context.Context, *page.Tab) error

func (c *call) lastTab() *page.Tab {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.tab
}

// pickTab returns the tab that --tab names, or else the current one. It may have crashed or be behind a dialog.
func (c *call) pickTab(ctx context.Context) (*page.Tab, error) {
	browser, err := c.running(ctx)
	if err != nil {
		return nil, err
	}
	tabs := browser.Tabs()
	if c.Tab != "" {
		return findTab(tabs, c.Tab)
	}
	if tab := c.currentTab(tabs); tab != nil {
		return tab, nil
	}
	return nil, fault.New(fault.NoTab, "the session has no open page").WithHint("start with `open URL`")
}

// currentTab falls back on the opener, or the newest tab, where the current one has closed.
func (c *call) currentTab(tabs []*page.Tab) *page.Tab {
	s := c.s
	current := locked(s, func() *page.Tab { return s.current })
	switch {
	case current == nil || len(tabs) == 0:
		return nil
	case slices.Contains(tabs, current):
		return current
	}
	next := tabs[len(tabs)-1]
	if slices.Contains(tabs, current.Opener()) {
		next = current.Opener()
	}
	s.change(func() { s.current = next })
	c.note("tab %s has closed; the current tab is now %s", current.ID(), next.ID())
	return next
}

func findTab(tabs []*page.Tab, id string) (*page.Tab, error) {
	var open []string
	for _, tab := range tabs {
		if strings.TrimPrefix(tab.ID(), "t") == strings.TrimPrefix(strings.ToLower(id), "t") {
			return tab, nil
		}
		open = append(open, tab.ID())
	}
	return nil, fault.New(fault.NoTab, "there is no tab %q", id).WithHint("the open tabs are: %s", cmp.Or(strings.Join(open, ", "), "none"))
}

// onTab does work on the picked tab, once no other call has it and if it can answer.
func (c *call) onTab(ctx context.Context, work tabWork) error {
	tab, err := c.pickTab(ctx)
	if err != nil {
		return err
	}
	return c.hold(ctx, tab, func(ctx context.Context, tab *page.Tab) error {
		if err := cmp.Or(tab.Err(), tab.DialogErr()); err != nil {
			return err
		}
		if err := tab.LoadErr(); err != nil {
			c.note("the tab shows the browser's error page: %v", c.s.reach.explain(tab, err))
		}
		return work(ctx, tab)
	})
}

// hold does work with the tab's lock and this call's dialog policy. Dialogs that work has not taken become notes.
func (c *call) hold(ctx context.Context, tab *page.Tab, work tabWork) error {
	unlock, err := tab.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	c.mu.Lock()
	c.tab = tab
	c.mu.Unlock()
	guarded, done := tab.GuardDialogs(ctx, page.DialogPolicy(c.Dialog))
	defer done()
	err = work(guarded, tab)
	for _, dialog := range tab.TakeDialogs() {
		c.note("%s", dialog)
	}
	if errors.Is(err, context.Canceled) && dialogOpened(guarded) {
		return context.Cause(guarded)
	}
	return err
}

// dialogOpened reports whether a tabWork's context has ended for a manual dialog.
func dialogOpened(ctx context.Context) bool { return fault.Is(context.Cause(ctx), fault.DialogOpen) }

// observe does work on the page that visit names: in a passing tab where it has a URL, and otherwise
// on the picked tab, under visit's emulation for that time. Calls with URLs may run side by side.
func (c *call) observe(ctx context.Context, visit Visit, work tabWork) error {
	if visit.URL == "" {
		return c.onTab(ctx, func(ctx context.Context, tab *page.Tab) error { return c.observeInPlace(ctx, tab, visit, work) })
	}
	return c.inPassingTab(ctx, visit, func(ctx context.Context, tab *page.Tab, to address.Address) error {
		if err := c.navigate(ctx, tab, to, visit.Emulation, visit.Waiting); err != nil {
			return err
		}
		// Asked now and heard later, the question costs no round trip.
		inspected := tab.Arrival(ctx)
		err := work(ctx, tab)
		if condition, unknown := inspected(); unknown == nil && visit.WaitUntil != string(page.Commit) {
			c.noteCondition(tab, condition)
		}
		if status := tab.Main().Status(); status >= 400 {
			c.note("the server answered HTTP %d", status)
		}
		return err
	})
}

// inPassingTab does work in a blank tab that is closed afterwards.
func (c *call) inPassingTab(ctx context.Context, visit Visit, work func(context.Context, *page.Tab, address.Address) error) error {
	to, err := c.address(visit.URL)
	if err != nil {
		return err
	}
	emulation, err := c.emulation(visit.Emulation)
	if err = cmp.Or(err, visit.check()); err != nil {
		return err
	}
	if c.s.lost() {
		return c.s.lossError(ctx)
	}
	tab, err := c.newTab(ctx, page.Passing, emulation)
	if tab != nil {
		defer c.discard(tab)
	}
	if err != nil {
		return err
	}
	return c.hold(ctx, tab, func(ctx context.Context, tab *page.Tab) error { return work(ctx, tab, to) })
}

// discard closes a passing tab. A throwaway session's stays to the end, so that its storage can be saved.
func (c *call) discard(tab *page.Tab) {
	if c.s.owner == nil {
		tab.Discard()
	}
}

func (c *call) observeInPlace(ctx context.Context, tab *page.Tab, visit Visit, work tabWork) error {
	if !reflect.ValueOf(visit.Emulation).IsZero() {
		emulation, err := c.emulation(visit.Emulation)
		if err != nil {
			return err
		}
		before, x, y := tab.Emulation(), 0.0, 0.0
		if x, y, err = tab.ScrollPosition(ctx); err != nil {
			return err
		}
		defer func() {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), longestPing)
			defer cancel()
			_ = cmp.Or(tab.Emulate(ctx, before), tab.ScrollTo(ctx, x, y))
		}()
		if err := c.reemulate(ctx, tab, emulation); err != nil {
			return err
		}
	}
	if visit.Waiting != (Waiting{}) {
		if err := c.wait(ctx, tab, visit.Waiting, tab.WaitFor); err != nil {
			return err
		}
	}
	return work(ctx, tab)
}
