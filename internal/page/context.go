// Package page follows one browser context: its tabs, frames and workers, their emulation and
// dialogs, navigation, and knowing when a page has settled.
package page

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/mafredri/cdp/protocol/browser"
	"github.com/mafredri/cdp/protocol/target"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/fault"
)

// MaxTabs is how many listed tabs a context holds. Further popups are closed.
const MaxTabs = 12

// Options are fixed for a context's life.
type Options struct {
	// ProxyServer carries all of the context's traffic, loopback included.
	ProxyServer string
	// ProxyBypass lists the hosts that skip it.
	ProxyBypass []string
	// EmptyURL answers 204 No Content. Where there is one, passing tabs start with no document.
	EmptyURL string
	// OnTarget hooks run in the reader for each new tab, cross-site frame and worker, before it runs.
	OnTarget []func(*Target)
	// PauseNewTargets holds popups and service workers until the hooks have run.
	// Without it a popup's first request may leave before they do. The price is that Chrome then
	// makes every client's new tab wait for us.
	PauseNewTargets bool
	// Dialogs is how dialogs are answered between commands.
	Dialogs DialogPolicy
}

// Context is a browser context. It ends with its connection, and leaves nothing in the browser.
type Context struct {
	states
	conn    *cdpclient.Conn
	options Options
	version browser.GetVersionReply
	stop    []func()
	// autoAttaches is set for good by PauseNewTargets or PausePopups, as turning it off would detach our tabs.
	autoAttaches, pausesPopups atomic.Bool
	// hasNoMouse says that SeekMouse has been tried in vain.
	hasNoMouse atomic.Bool

	// mu guards the rest, and all that changes in the context's tabs and frames.
	mu       sync.Mutex
	changed  chan struct{} // closed and replaced at each change
	id       string
	tabs     []*Tab // by age, of every kind
	expected []*Tab // asked for, in order, but not yet announced
	lastTab  int
}

// NewContext makes a context with no tabs.
func NewContext(ctx context.Context, conn *cdpclient.Conn, options Options) (*Context, error) {
	c := &Context{conn: conn, options: options, changed: make(chan struct{})}
	root := conn.Browser()
	args := target.NewCreateBrowserContextArgs().SetDisposeOnDetach(true)
	if options.ProxyServer != "" {
		args.SetProxyServer(options.ProxyServer).SetProxyBypassList(strings.Join(append(slices.Clip(options.ProxyBypass), "<-loopback>"), ";"))
	}
	create := root.Go(ctx, "Target.createBrowserContext", args)
	version := root.Go(ctx, "Browser.getVersion", nil)
	following := c.followTargets(ctx)
	var created target.CreateBrowserContextReply
	if err := create.Wait(ctx, &created); err != nil {
		return nil, fmt.Errorf("making a browser context: %w", err)
	}
	c.update(func() { c.id = string(created.BrowserContextID) })
	if err := version.Wait(ctx, &c.version); err != nil {
		return nil, err
	}
	return c, cdpclient.WaitAll(ctx, following...)
}

// ID is the protocol's browserContextId.
func (c *Context) ID() string { return read(c, func() string { return c.id }) }

// Conn returns the context's connection.
func (c *Context) Conn() *cdpclient.Conn { return c.conn }

// Product is the browser's name and version, such as HeadlessChrome/124.0.6367.78.
func (c *Context) Product() string { return c.version.Product }

func (c *Context) chromeVersion() (major, full string) {
	_, full, _ = strings.Cut(c.version.Product, "/")
	major, _, _ = strings.Cut(full, ".")
	return major, full
}

// Discard disposes of the context, without waiting, but keeps the connection. Closing the connection does both.
func (c *Context) Discard() {
	c.conn.Browser().Then(context.Background(), "Target.disposeBrowserContext", cdpclient.Params{"browserContextId": c.ID()},
		func(json.RawMessage, error) {
			for _, off := range c.stop {
				off()
			}
			for _, t := range read(c, func() []*Tab { return slices.Clone(c.tabs) }) {
				t.closed()
			}
		})
}

// Tabs returns the listed tabs, oldest first.
func (c *Context) Tabs() []*Tab { return read(c, c.listedTabs) }

func (c *Context) listedTabs() []*Tab {
	tabs := slices.DeleteFunc(slices.Clone(c.tabs), func(t *Tab) bool { return t.kind != Listed || t.target == nil || t.closing })
	slices.SortStableFunc(tabs, func(a, b *Tab) int { return a.number - b.number })
	return tabs
}

// NewTab opens a blank tab. Its set-up is under way but not awaited: later calls queue behind it.
func (c *Context) NewTab(ctx context.Context, kind Kind, emulation Emulation) (*Tab, error) {
	if kind == Listed && len(c.Tabs()) >= MaxTabs {
		return nil, fault.New(fault.TooLarge, "the session has %d tabs, which is the most", MaxTabs).
			WithHint("close one with `tab close ID`")
	}
	return c.open(ctx, c.newTab(kind, emulation))
}

func (c *Context) open(ctx context.Context, t *Tab) (*Tab, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	var create *cdpclient.Call
	c.update(func() {
		// Sent under the lock and whatever becomes of ctx, so that expected keeps the order of the wire.
		c.expected = append(c.expected, t)
		create = c.conn.Browser().Go(context.WithoutCancel(ctx), "Target.createTarget", t.creation())
	})
	err := create.Wait(ctx, nil)
	if err != nil && ctx.Err() == nil {
		c.update(func() { c.expected = slices.DeleteFunc(c.expected, func(other *Tab) bool { return other == t }) })
	}
	if err == nil {
		err = t.await(ctx, func() bool { return t.ready })
	}
	if err != nil {
		t.Discard()
		return nil, fmt.Errorf("opening a tab: %w", err)
	}
	return t, nil
}

// update changes state under the lock and wakes whoever waits.
func (c *Context) update(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
	close(c.changed)
	c.changed = make(chan struct{})
}

func read[T any](c *Context, get func() T) T {
	c.mu.Lock()
	defer c.mu.Unlock()
	return get()
}

// await returns once holds, which runs under the lock, is true.
func (c *Context) await(ctx context.Context, holds func() bool) error {
	for {
		c.mu.Lock()
		done, changed := holds(), c.changed
		c.mu.Unlock()
		if done {
			return nil
		}
		select {
		case <-changed:
		case <-c.conn.Done():
			return c.conn.Err()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
