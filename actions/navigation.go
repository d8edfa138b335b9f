package actions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/vera-browser/vera-browser/internal/address"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
)

// OpenInput is the input of Open.
type OpenInput struct {
	URL string `json:"url" arg:"URL" help:"the page, or the path of an HTML file"`
	Waiting
	Emulation
	Common
}

// MoveInput is the input of Back, Forward and Reload.
type MoveInput struct {
	Waiting
	Common
}

// Dialog is an alert, confirm, prompt or beforeunload question, and how it was answered.
type Dialog = page.Dialog

// PageResult is where a navigation ended.
type PageResult struct {
	Tab   string `json:"tab"`
	Title string `json:"title"`
	URL   string `json:"url"`
	// Status is the HTTP status, or 0 where the page has none.
	Status  int      `json:"status"`
	Dialogs []Dialog `json:"dialogs,omitempty"`
	// Opened lists the tabs that the page opened as it loaded.
	Opened []TabInfo `json:"opened,omitempty"`
	Report

	isNewTab bool
}

func (r PageResult) String() string {
	lines := []string{"title: " + r.Title, "url: " + r.URL}
	if r.isNewTab {
		lines = append([]string{"tab: " + r.Tab}, lines...)
	}
	if r.Status != 0 {
		lines = append(lines, fmt.Sprint("status: ", r.Status))
	}
	for _, dialog := range r.Dialogs {
		lines = append(lines, dialog.String())
	}
	for _, tab := range r.Opened {
		lines = append(lines, "new tab: "+tab.String())
	}
	return strings.Join(lines, "\n")
}

// Open loads a page in the current tab, and starts the session where need be. A 404 is a page, not a failure.
func (s *Session) Open(ctx context.Context, in OpenInput) (PageResult, error) {
	return openOp().call(ctx, s, in)
}

func openOp() declaration[OpenInput, PageResult] {
	return declaration[OpenInput, PageResult]{
		Spec: Spec{
			Name: "open", Aliases: []string{"goto", "navigate", "visit"}, Group: "Navigate", Scope: StartsSession, Timeout: loadTimeout,
			Summary:  "Load a page in the session's tab; print its title, URL and HTTP status",
			Examples: []string{"open localhost:5173", "open example.com --viewport iphone-se"},
		},
		handle: func(ctx context.Context, c *call, in *OpenInput) (PageResult, error) { return c.open(ctx, in, false) },
	}
}

// open starts again where the link turns out to be dead: after a sidecar's restart, only the next write may show that.
func (c *call) open(ctx context.Context, in *OpenInput, inNewTab bool) (PageResult, error) {
	old := c.s.context()
	seemedAlive := old != nil && old.Conn().Err() == nil
	result, err := c.openOnce(ctx, in, inNewTab)
	if hadNoTab := c.lastTab() == nil; err != nil && hadNoTab && seemedAlive && old.Conn().Err() != nil {
		return c.openOnce(ctx, in, inNewTab)
	}
	return result, err
}

func (c *call) openOnce(ctx context.Context, in *OpenInput, inNewTab bool) (PageResult, error) {
	to, err := c.address(in.URL)
	if err != nil {
		return PageResult{}, err
	}
	emulation, err := c.emulation(in.Emulation)
	if err = cmp.Or(err, in.check()); err != nil {
		return PageResult{}, err
	}
	browser, err := c.start(ctx, page.Listed, emulation)
	if err != nil {
		return PageResult{}, err
	}
	hasNoTab := func() bool { return c.Tab == "" && c.currentTab(browser.Tabs()) == nil }
	if hasNoTab() {
		if err := c.s.opening.Acquire(ctx, 1); err != nil {
			return PageResult{}, err
		}
		defer c.s.opening.Release(1)
	}
	var tab *page.Tab
	if inNewTab || hasNoTab() {
		tab, err = c.newTab(ctx, page.Listed, emulation)
		inNewTab = true
	} else {
		tab, err = c.revivedTab(ctx)
	}
	if err != nil {
		return PageResult{}, err
	}
	result, err := c.move(ctx, tab, func(ctx context.Context, tab *page.Tab) error {
		if err := c.emulateSession(ctx, in.Emulation, tab); err != nil {
			return err
		}
		return c.navigate(ctx, tab, to, in.Emulation, in.Waiting)
	})
	if inNewTab && err != nil && (tab.Main().Document() == 0 || tab.LoadErr() != nil) {
		// A tab that never had a page would let later commands succeed on nothing.
		tab.Discard()
	} else if inNewTab {
		c.s.change(func() { c.s.current = tab })
	}
	return result, err
}

// revivedTab is pickTab for a call that leaves the page, and so works on a hung or crashed one.
func (c *call) revivedTab(ctx context.Context) (*page.Tab, error) {
	tab, err := c.pickTab(ctx)
	if err != nil {
		return nil, err
	}
	unlock, err := tab.Lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	revived, err := tab.Revive(ctx)
	c.s.change(func() {
		if err == nil && c.s.current == tab {
			c.s.current = revived
		}
	})
	return revived, err
}

// move runs a navigation and describes where it ended.
func (c *call) move(ctx context.Context, tab *page.Tab, navigate tabWork) (result PageResult, err error) {
	err = c.hold(ctx, tab, func(ctx context.Context, tab *page.Tab) error {
		activity := tab.Resume()
		var condition page.Condition
		err := navigate(ctx, tab)
		if err == nil {
			condition, err = tab.Arrival(ctx)()
			for errors.Is(err, page.ErrDocumentGone) && tab.Err() == nil {
				condition, err = tab.Inspect(ctx)
			}
		}
		if err != nil && !dialogOpened(ctx) {
			return err
		}
		if tab.URL() != "about:blank" {
			c.noteCondition(tab, condition)
		}
		result = PageResult{Tab: tab.ID(), Title: condition.Title, URL: c.mask.URL(tab.URL()), Status: tab.Main().Status(), Dialogs: tab.TakeDialogs()}
		for _, popup := range activity.NewTabs() {
			result.Opened = append(result.Opened, c.tabInfo(popup))
		}
		return nil
	})
	return result, err
}

// Back goes to the tab's previous page.
func (s *Session) Back(ctx context.Context, in MoveInput) (PageResult, error) {
	return backOp().call(ctx, s, in)
}

// Forward goes to the tab's next page.
func (s *Session) Forward(ctx context.Context, in MoveInput) (PageResult, error) {
	return forwardOp().call(ctx, s, in)
}

func backOp() declaration[MoveInput, PageResult] {
	return historyOp("back", "Go to the previous page", -1)
}

func forwardOp() declaration[MoveInput, PageResult] {
	return historyOp("forward", "Go to the next page", 1)
}

func historyOp(name, summary string, steps int) declaration[MoveInput, PageResult] {
	return declaration[MoveInput, PageResult]{
		Spec: Spec{Name: name, Aliases: []string{"go-" + name}, Group: "Navigate", Summary: summary, Timeout: loadTimeout},
		handle: func(ctx context.Context, c *call, in *MoveInput) (PageResult, error) {
			tab, err := c.pickTab(ctx)
			if err != nil {
				return PageResult{}, err
			}
			return c.move(ctx, tab, func(ctx context.Context, tab *page.Tab) error {
				if err := cmp.Or(tab.Err(), tab.DialogErr()); err != nil {
					return err
				}
				entry, err := tab.History(ctx, steps)
				if err != nil {
					return err
				}
				c.s.reach.expect(tab, entry.URL)
				return c.wait(ctx, tab, in.Waiting, func(ctx context.Context, wait page.Wait) (*page.Unsettled, error) {
					return tab.Revisit(ctx, entry, wait)
				})
			})
		},
	}
}

// Reload loads the page again, also where it hangs or has crashed.
func (s *Session) Reload(ctx context.Context, in MoveInput) (PageResult, error) {
	return reloadOp().call(ctx, s, in)
}

func reloadOp() declaration[MoveInput, PageResult] {
	return declaration[MoveInput, PageResult]{
		Spec: Spec{Name: "reload", Aliases: []string{"refresh"}, Group: "Navigate", Summary: "Load the page again, also where it hangs or has crashed", Timeout: loadTimeout},
		handle: func(ctx context.Context, c *call, in *MoveInput) (PageResult, error) {
			old, err := c.pickTab(ctx)
			if err != nil {
				return PageResult{}, err
			}
			tab, err := c.revivedTab(ctx)
			if err != nil {
				return PageResult{}, err
			}
			return c.move(ctx, tab, func(ctx context.Context, tab *page.Tab) error {
				if tab == old {
					c.s.reach.expect(tab, tab.URL())
					return c.wait(ctx, tab, in.Waiting, tab.Reload)
				}
				if old.URL() == "about:blank" {
					return fault.New(fault.Navigation, "the tab had no page").WithHint("use `open URL`")
				}
				return c.navigate(ctx, tab, address.Address{URL: old.URL()}, Emulation{}, in.Waiting)
			})
		},
	}
}
