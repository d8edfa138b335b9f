package page

import (
	"context"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/fault"
)

// Kind says who sees a tab. A popup is of its opener's kind.
type Kind int

// The kinds of tab.
const (
	// Listed tabs have an id and belong to the user.
	Listed Kind = iota
	// Passing tabs serve one command.
	Passing
	// Internal tabs are ours alone: the OnTarget hooks skip them.
	Internal
)

// Tab is a page with its frames.
type Tab struct {
	states
	context   *Context
	kind      Kind
	main      *Frame
	opener    *Tab
	focused   sync.Once
	mouseLost atomic.Bool
	turn      *semaphore.Weighted
	// arrival inspects the page that the last navigation has led to. The turn guards it.
	arrival *Question

	// Guarded by context.mu.
	number   int
	title    string
	target   *Target
	children []*Target
	frames   map[string]*Frame
	// earlyWorlds were announced before their frames, as a restored document's are.
	earlyWorlds []*worldEvent
	emulation   Emulation
	requests    requests
	dialogs     dialogs
	ready       bool // its set-up has been sent
	closing     bool
	err         error

	markedAt                                  time.Time
	windowsAsked, popupsOpened, popupsRefused int
}

func (c *Context) newTab(kind Kind, emulation Emulation) *Tab {
	t := &Tab{context: c, kind: kind, emulation: emulation.withDefaults(), turn: semaphore.NewWeighted(1), frames: map[string]*Frame{}}
	t.main = &Frame{tab: t, url: "about:blank", stage: loaded}
	t.dialogs.policy = c.options.Dialogs
	return t
}

func (t *Tab) start(session *cdpclient.Session) {
	own := &Target{Session: session, ID: t.main.id, Type: TabTarget, Context: t.context, Tab: t}
	t.context.update(func() { t.target, t.main.target = own, own })
	session.OnRaw("Page.windowOpen", t.changing(func() { t.windowsAsked++ }))
	if t.startsEmpty() {
		// Until the first URL is given up, the browser keeps all calls from the renderer.
		session.Go(context.Background(), "Page.stopLoading", nil)
	}
	if t.opener == nil {
		t.keepFocused()
	}
	own.start()
	var unwanted bool
	t.context.update(func() { t.ready, unwanted = true, t.closing })
	if unwanted {
		t.Discard()
	}
}

// ID is t1, t2 and so on. It is empty unless the tab is listed.
func (t *Tab) ID() string {
	if number := read(t.context, func() int { return t.number }); number > 0 {
		return "t" + strconv.Itoa(number)
	}
	return ""
}

// Kind says who sees the tab.
func (t *Tab) Kind() Kind { return t.kind }

// Context returns the tab's context.
func (t *Tab) Context() *Context { return t.context }

// Opener returns the tab that opened this popup, or nil.
func (t *Tab) Opener() *Tab { return t.opener }

// Main returns the top frame.
func (t *Tab) Main() *Frame { return t.main }

// URL is the top frame's.
func (t *Tab) URL() string { return t.main.URL() }

// LastTitle is the title that the browser last announced. It needs no answer from the page, and may lag.
func (t *Tab) LastTitle() string { return read(t.context, func() string { return t.title }) }

// Target returns the tab's own target.
func (t *Tab) Target() *Target { return read(t.context, func() *Target { return t.target }) }

// Session returns the session of the tab's own target, which takes input and screenshots for all frames.
func (t *Tab) Session() *cdpclient.Session { return t.Target().Session }

// Targets returns the tab's own target, then its cross-site frames and workers.
func (t *Tab) Targets() []*Target {
	return read(t.context, func() []*Target { return append([]*Target{t.target}, t.children...) })
}

// Frames returns all frames, each before its children.
func (t *Tab) Frames() []*Frame {
	return read(t.context, func() []*Frame { return t.main.subtree(nil) })
}

// Frame returns the frame with the protocol's id, or nil.
func (t *Tab) Frame(id string) *Frame { return read(t.context, func() *Frame { return t.frames[id] }) }

// Err says why the tab is unusable: it has crashed or closed, or the browser is gone.
func (t *Tab) Err() error {
	if err := t.context.conn.Err(); err != nil {
		return err
	}
	return read(t.context, func() error { return t.err })
}

// Lock waits until no other command has the tab.
func (t *Tab) Lock(ctx context.Context) (unlock func(), err error) {
	if t.turn.Acquire(ctx, 1) != nil {
		return nil, fault.New(fault.Timeout, "another command kept tab %s all the time", t.ID()).
			WithHint("wait for it, or work in another tab or session")
	}
	t.keepFocused()
	t.regainMouse(ctx)
	return func() { t.turn.Release(1) }, nil
}

// BringToFront uncovers a tab that may share its window with a popup. Full Chromium never answers a capture of a covered tab.
func (t *Tab) BringToFront(ctx context.Context) { t.Session().Go(ctx, "Page.bringToFront", nil) }

// Discard closes the tab without waiting and without a beforeunload dialog. The popups of an unlisted tab go with it.
func (t *Tab) Discard() {
	var ids []string
	t.context.update(func() {
		t.closing = true
		for _, other := range t.context.tabs {
			if other == t || t.kind != Listed && other.opener != nil && other.opener.closing {
				other.closing = true
				ids = append(ids, other.main.id)
			}
		}
	})
	for _, id := range ids {
		t.context.conn.Browser().Go(context.Background(), "Target.closeTarget", cdpclient.Params{"targetId": id})
	}
}

// Close is Discard, and waits until the tab is gone.
func (t *Tab) Close(ctx context.Context) error {
	t.Discard()
	return t.context.await(ctx, func() bool { return !slices.Contains(t.context.tabs, t) })
}

func (t *Tab) end(cause error) {
	t.context.update(func() { t.err = cause })
	if own := t.Target(); own != nil {
		own.Session.Abort(cause)
	}
}

// await is the context's await, and also ends when the tab does.
func (t *Tab) await(ctx context.Context, holds func() bool) error {
	var ended error
	if err := t.context.await(ctx, func() bool { ended = t.err; return ended != nil || holds() }); err != nil {
		return err
	}
	return ended
}

// Changed returns a channel that is closed at the next event in the tab's context:
// a request, a frame, a dialog or a tab coming or going.
func (t *Tab) Changed() <-chan struct{} {
	return read(t.context, func() chan struct{} { return t.context.changed })
}
