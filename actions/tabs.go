package actions

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/vera-browser/vera-browser/internal/page"
)

// TabInfo describes a tab.
type TabInfo struct {
	ID      string `json:"id"`
	Title   string `json:"title"`
	URL     string `json:"url"`
	Current bool   `json:"current"`
	// Problem says why the tab cannot be used, where it has crashed or waits behind a dialog.
	Problem string `json:"problem,omitempty"`
}

func (t TabInfo) String() string {
	line := fmt.Sprintf("%s %s %q", t.ID, t.URL, t.Title)
	if t.Current {
		line += " (current)"
	}
	if t.Problem != "" {
		line += ": " + t.Problem
	}
	return line
}

// tabInfo needs no answer from the page.
func (c *call) tabInfo(tab *page.Tab) TabInfo {
	info := TabInfo{ID: tab.ID(), Title: tab.LastTitle(), URL: c.mask.URL(tab.URL()), Current: locked(c.s, func() bool { return c.s.current == tab })}
	if strings.HasSuffix(strings.TrimSuffix(tab.URL(), "/"), strings.TrimSuffix(info.Title, "/")) && strings.ContainsAny(info.Title, ".:/") {
		info.Title = "" // Chrome's stand-in for a missing title is the URL, unmasked.
	}
	if err := cmp.Or(tab.Err(), tab.DialogErr()); err != nil {
		info.Problem = err.Error()
	}
	return info
}

// TabsInput is the input of Tabs.
type TabsInput struct{ Common }

// TabsResult lists the session's tabs.
type TabsResult struct {
	Tabs []TabInfo `json:"tabs"`
	Report
}

func (r TabsResult) String() string {
	lines := make([]string, len(r.Tabs))
	for i, tab := range r.Tabs {
		lines[i] = tab.String()
	}
	return cmp.Or(strings.Join(lines, "\n"), "no tabs")
}

func (c *call) listTabs(ctx context.Context) (TabsResult, error) {
	browser, err := c.running(ctx)
	if err != nil {
		return TabsResult{}, err
	}
	if err := browser.RefreshTitles(ctx); err != nil {
		return TabsResult{}, err
	}
	return TabsResult{Tabs: c.tabInfos(browser)}, nil
}

func (c *call) tabInfos(browser *page.Context) []TabInfo {
	tabs, infos := browser.Tabs(), []TabInfo{}
	c.currentTab(tabs)
	for _, tab := range tabs {
		if locked(c.s, func() bool { return tab != c.s.spare }) {
			infos = append(infos, c.tabInfo(tab))
		}
	}
	return infos
}

// Tabs lists the session's tabs.
func (s *Session) Tabs(ctx context.Context, in TabsInput) (TabsResult, error) {
	return tabsOp().call(ctx, s, in)
}

func tabsOp() declaration[TabsInput, TabsResult] {
	return declaration[TabsInput, TabsResult]{
		Spec:   Spec{Name: "tabs", Aliases: []string{"tab list", "tabs list"}, Group: "Session", Summary: "List the session's tabs", Timeout: actTimeout, ReadOnly: true},
		handle: func(ctx context.Context, c *call, _ *TabsInput) (TabsResult, error) { return c.listTabs(ctx) },
	}
}

// NewTabInput is the input of NewTab.
type NewTabInput struct {
	URL string `json:"url,omitempty" arg:"URL" help:"the page; by default a blank one"`
	Waiting
	Emulation
	Common
}

// NewTab opens a tab and makes it the current one.
func (s *Session) NewTab(ctx context.Context, in NewTabInput) (PageResult, error) {
	return tabNewOp().call(ctx, s, in)
}

func tabNewOp() declaration[NewTabInput, PageResult] {
	return declaration[NewTabInput, PageResult]{
		Spec: Spec{
			Name: "tab new", Aliases: []string{"tab open"}, Group: "Session", Scope: StartsSession, Timeout: loadTimeout,
			Summary: "Open a tab and make it the current one; a session has at most 12", Examples: []string{"tab new localhost:5173/settings"},
		},
		handle: func(ctx context.Context, c *call, in *NewTabInput) (PageResult, error) {
			open := OpenInput(*in)
			open.URL = cmp.Or(open.URL, "about:blank")
			result, err := c.open(ctx, &open, true)
			result.isNewTab = true
			return result, err
		},
	}
}

// SelectTabInput is the input of SelectTab.
type SelectTabInput struct {
	ID string `json:"id" arg:"ID" help:"the tab, such as t2"`
	Common
}

// SelectTab makes a tab the current one.
func (s *Session) SelectTab(ctx context.Context, in SelectTabInput) (TabsResult, error) {
	return tabSelectOp().call(ctx, s, in)
}

func tabSelectOp() declaration[SelectTabInput, TabsResult] {
	return declaration[SelectTabInput, TabsResult]{
		Spec: Spec{
			Name: "tab select", Aliases: []string{"tab switch"}, Group: "Session", Timeout: actTimeout,
			Summary: "Make a tab the current one", Examples: []string{"tab select t2"},
		},
		handle: func(ctx context.Context, c *call, in *SelectTabInput) (TabsResult, error) {
			c.Tab = in.ID
			tab, err := c.pickTab(ctx)
			if err != nil {
				return TabsResult{}, err
			}
			c.s.change(func() { c.s.current = tab })
			return c.listTabs(ctx)
		},
	}
}

// CloseTabInput is the input of CloseTab.
type CloseTabInput struct {
	ID string `json:"id,omitempty" arg:"ID" help:"the tab; by default the current one"`
	Common
}

// CloseTab closes a tab, also one that hangs, and lists those that are left.
func (s *Session) CloseTab(ctx context.Context, in CloseTabInput) (TabsResult, error) {
	return tabCloseOp().call(ctx, s, in)
}

func tabCloseOp() declaration[CloseTabInput, TabsResult] {
	return declaration[CloseTabInput, TabsResult]{
		Spec: Spec{Name: "tab close", Group: "Session", Summary: "Close a tab and list those that are left", Timeout: actTimeout},
		handle: func(ctx context.Context, c *call, in *CloseTabInput) (TabsResult, error) {
			c.Tab = cmp.Or(in.ID, c.Tab)
			tab, err := c.pickTab(ctx)
			if err == nil {
				err = tab.Close(ctx)
			}
			if err != nil {
				return TabsResult{}, err
			}
			return c.listTabs(ctx)
		},
	}
}
