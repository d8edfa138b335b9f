package page

import (
	"context"
	"slices"
	"time"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/fault"
)

// ownersTurn is how long another client has to set up a popup in its opener's process, which the first to say so sets running.
const ownersTurn = 250 * time.Millisecond

type targetInfo struct {
	TargetID, Type, Title, URL, OpenerID, BrowserContextID, Subtype string
	CanAccessOpener                                                 bool
}

type targetEvent struct {
	SessionID, TargetID string
	TargetInfo          targetInfo
	WaitingForDebugger  bool
}

func targetFilter(types ...string) []cdpclient.Params {
	filter := make([]cdpclient.Params, len(types))
	for i, name := range types {
		filter[i] = cdpclient.Params{"type": name}
	}
	return filter
}

// followTargets attaches to the context's pages as they appear, and to nobody else's.
func (c *Context) followTargets(ctx context.Context) []*cdpclient.Call {
	root := c.conn.Browser()
	c.stop = []func(){
		cdpclient.On(root, "Target.targetCreated", c.targetCreated),
		cdpclient.On(root, "Target.attachedToTarget", c.attached),
		c.onTab("Target.targetInfoChanged", func(t *Tab, e *targetEvent) { c.update(func() { t.title = e.TargetInfo.Title }) }),
		c.onTab("Target.targetCrashed", func(t *Tab, _ *targetEvent) { t.crashed() }),
		c.onTab("Target.targetDestroyed", func(t *Tab, _ *targetEvent) { t.closed() }),
		cdpclient.On(root, "Target.detachedFromTarget", c.detached),
	}
	calls := []*cdpclient.Call{root.Go(ctx, "Target.setDiscoverTargets", cdpclient.Params{"discover": true, "filter": targetFilter("page")})}
	if c.options.PauseNewTargets {
		c.autoAttaches.Store(true)
		calls = append(calls, root.Go(ctx, "Target.setAutoAttach", autoAttach("page", "service_worker")))
	}
	return calls
}

// PausePopups does, for popups alone, what Options.PauseNewTargets does, or ends that.
// In a Chrome of our own it never ends: other contexts may need it, and no other client waits.
func (c *Context) PausePopups(pause bool) {
	if c.options.PauseNewTargets || !pause && c.conn.Link().Launched() || c.pausesPopups.Swap(pause) == pause {
		return
	}
	c.autoAttaches.Store(true)
	params := autoAttach("page")
	params["waitForDebuggerOnStart"] = pause
	c.conn.Browser().Go(context.Background(), "Target.setAutoAttach", params)
}

func autoAttach(types ...string) cdpclient.Params {
	return cdpclient.Params{"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": targetFilter(types...)}
}

func (c *Context) onTab(method string, handle func(*Tab, *targetEvent)) (off func()) {
	return cdpclient.On(c.conn.Browser(), method, func(e *targetEvent) {
		if t := read(c, func() *Tab { return c.tabOf(e.TargetID + e.TargetInfo.TargetID) }); t != nil {
			handle(t, e)
		}
	})
}

func (c *Context) tabOf(targetID string) *Tab {
	if i := slices.IndexFunc(c.tabs, func(t *Tab) bool { return t.main.id == targetID }); i >= 0 {
		return c.tabs[i]
	}
	return nil
}

func (c *Context) owns(info targetInfo) bool {
	return info.BrowserContextID != "" && info.BrowserContextID == c.ID() && info.Subtype == ""
}

func (c *Context) targetCreated(e *targetEvent) {
	if !c.owns(e.TargetInfo) {
		return
	}
	c.adopt(e.TargetInfo)
	if !c.autoAttaches.Load() {
		c.conn.Browser().Go(context.Background(), "Target.attachToTarget", cdpclient.Params{"targetId": e.TargetInfo.TargetID, "flatten": true})
	}
}

// adopt returns the tab of a page target: one that we asked for, or else a popup.
func (c *Context) adopt(info targetInfo) (t *Tab) {
	c.update(func() {
		if t = c.tabOf(info.TargetID); t != nil {
			return
		}
		if len(c.expected) > 0 && info.OpenerID == "" {
			t, c.expected = c.expected[0], c.expected[1:]
		} else {
			t = c.newPopup(c.tabOf(info.OpenerID))
		}
		if t.kind == Listed && t.number == 0 && !t.closing {
			c.lastTab++
			t.number = c.lastTab
		}
		t.main.id = info.TargetID
		t.frames[t.main.id] = t.main
		c.tabs = append(c.tabs, t)
	})
	return t
}

func (c *Context) lastActedOn() (last *Tab) {
	for _, t := range c.tabs {
		if t.kind != Internal && (last == nil || t.markedAt.After(last.markedAt)) {
			last = t
		}
	}
	return last
}

func (c *Context) newPopup(opener *Tab) *Tab {
	if opener == nil {
		opener = c.lastActedOn() // A link opened with a modifier key names no opener.
	}
	if opener == nil {
		t := c.newTab(Passing, Emulation{})
		t.closing = true
		return t
	}
	t := c.newTab(opener.kind, opener.emulation)
	t.opener = opener
	siblings := 0
	for _, other := range c.tabs {
		if other.kind == t.kind && !other.closing {
			siblings++
		}
	}
	if t.closing = opener.closing || siblings >= MaxTabs; t.closing {
		opener.popupsRefused++
	}
	opener.popupsOpened++
	return t
}

func (c *Context) attached(e *targetEvent) {
	session := c.conn.Session(e.SessionID)
	switch {
	case !c.owns(e.TargetInfo):
		// In a Chrome of our own it is another context's, which follows it on this very session.
		if c.autoAttaches.Load() && !c.conn.Link().Launched() && e.TargetInfo.Type != "browser" {
			c.release(session, e)
		}
	case e.TargetInfo.Type == "page":
		if t := c.adopt(e.TargetInfo); t.Target() == nil {
			t.start(session)
		} else { // It was attached by name as well as automatically.
			t.Target().twin.Store(session)
			t.Target().informTwin(Emulation{}, t.Emulation())
			c.release(session, e)
		}
	default:
		(&Target{Session: session, Type: WorkerTarget, Context: c, ID: e.TargetInfo.TargetID, URL: e.TargetInfo.URL}).start()
	}
}

func (c *Context) detached(e *targetEvent) {
	for _, t := range read(c, func() []*Tab { return slices.Clone(c.tabs) }) {
		if own := t.Target(); own != nil && own.Session.ID() == e.SessionID {
			t.closed()
		}
	}
}

// release lets go of a target that is not ours to hold. A popup waits whatever the event says.
// One that does not wait is not told to run: in Chrome 123 that would free a popup of its process.
func (c *Context) release(session *cdpclient.Session, e *targetEvent) {
	othersPopup := e.TargetInfo.OpenerID != "" && !c.owns(e.TargetInfo)
	letGo := func() {
		if e.WaitingForDebugger || othersPopup {
			session.Go(context.Background(), "Runtime.runIfWaitingForDebugger", nil)
		}
		// A page keeps the idle session: in Chrome 123 any session's end turns off its touch emulation.
		if e.TargetInfo.Type != "page" {
			c.conn.Browser().Go(context.Background(), "Target.detachFromTarget", cdpclient.Params{"sessionId": session.ID()})
		}
	}
	if othersPopup && e.TargetInfo.CanAccessOpener {
		time.AfterFunc(ownersTurn, letGo)
	} else {
		letGo()
	}
}

func (t *Tab) crashed() {
	t.end(fault.New(fault.PageCrashed, "the page crashed, perhaps for want of memory").WithHint("`reload` or `open URL` starts it again"))
}

func (t *Tab) closed() {
	c := t.context
	c.update(func() { c.tabs = slices.DeleteFunc(c.tabs, func(other *Tab) bool { return other == t }) })
	t.end(fault.New(fault.NoTab, "the tab has closed").WithHint("`tabs` lists the open ones; `open URL` makes a new one"))
}

// RefreshTitles brings the listed tabs' LastTitle up to date. It needs no answer from their pages.
func (c *Context) RefreshTitles(ctx context.Context) error {
	var reply struct{ TargetInfos []targetInfo }
	err := c.conn.Browser().Go(ctx, "Target.getTargets", cdpclient.Params{"filter": targetFilter("page")}).Wait(ctx, &reply)
	c.update(func() {
		for _, info := range reply.TargetInfos {
			if t := c.tabOf(info.TargetID); t != nil {
				t.title = info.Title
			}
		}
	})
	return err
}
