package page

import (
	"context"
	"encoding/json"
	"slices"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/cdpclient"
)

// TargetType is what a target runs.
type TargetType int

// The types of target.
const (
	TabTarget    TargetType = iota
	FrameTarget             // a frame in another process than its parent
	WorkerTarget            // dedicated, shared or service
)

// Target is a tab, a cross-site frame or a worker, with its session.
// Its Runtime and Network domains are enabled, and Page too unless it is a worker.
type Target struct {
	Session *cdpclient.Session
	ID      string
	Type    TargetType
	Context *Context
	// URL is the one that it started with. For a worker that is its script's.
	URL string
	// Tab is nil for a service worker under PauseNewTargets.
	Tab *Tab
	// RequestsAwaitSetup is an OnTarget hook's promise to keep a tab's first document from loading until Tab.AwaitSetup has returned.
	RequestsAwaitSetup bool

	setup []*cdpclient.Call
	// twin is a second, idle session of ours.
	twin atomic.Pointer[cdpclient.Session]
}

// Setup sends a call that must reach the target before it runs. Only an OnTarget hook may use it.
// Where a tab's set-up call fails, so does its first navigation.
func (t *Target) Setup(method string, params any) {
	t.setup = append(t.setup, t.Session.Go(context.Background(), method, params))
}

// Bind gives the isolated world of each of the target's documents a function, whose calls reach
// handle in the reader. Only an OnTarget hook may use it.
func (t *Target) Bind(name string, handle func(payload string)) {
	onBinding(t.Session, name, handle)
	t.Setup("Runtime.addBinding", cdpclient.Params{"name": name, "executionContextName": worldName})
}

// onBinding leaves the payloads of other bindings undecoded, since they can be long.
func onBinding(session *cdpclient.Session, name string, handle func(payload string)) (off func()) {
	return session.OnRaw("Runtime.bindingCalled", func(call json.RawMessage) {
		if gjson.GetBytes(call, "name").Str == name {
			handle(gjson.GetBytes(call, "payload").Str)
		}
	})
}

// Bodies are kept in the browser for `network --show`, within these bounds.
const (
	bodyBufferBytes   = 32 << 20
	oneBodyBytes      = 8 << 20
	inlinePostedBytes = 64 << 10
)

// start runs in the reader. All of its calls share one round trip.
func (t *Target) start() {
	c, tab := t.Context, t.Tab
	if tab != nil {
		tab.followRequests(t)
		cdpclient.On(t.Session, "Target.attachedToTarget", t.childAttached)
		cdpclient.On(t.Session, "Target.detachedFromTarget", t.childDetached)
	}
	if t.Type != WorkerTarget {
		tab.followFrames(t)
		tab.followDialogs(t)
		t.Setup("Page.enable", nil)
		if t.Type == FrameTarget || tab.opener != nil {
			tab.readFrameTree(t)
		}
	}
	t.Setup("Network.enable", cdpclient.Params{
		"maxTotalBufferSize": bodyBufferBytes, "maxResourceBufferSize": oneBodyBytes, "maxPostDataSize": inlinePostedBytes,
	})
	if tab != nil {
		// This comes before the process has any world: Chrome 124 then gives each later one window.orientation.
		t.setup = append(t.setup, t.emulate(nil, tab.Emulation())...)
	}
	// This makes the present document's worlds. A passing tab leaves its blank one at once, so that needs none of our scripts.
	scriptsFirst := t.Type != TabTarget || tab.kind != Passing || tab.opener != nil
	if !scriptsFirst {
		t.Setup("Runtime.enable", nil)
	}
	if t.Type != WorkerTarget {
		source := announcerSource + watcherSource
		if t.Type == TabTarget && tab.startsEmpty() {
			source += staySource
		}
		t.Setup("Page.addScriptToEvaluateOnNewDocument", cdpclient.Params{"source": source, "runImmediately": tab.opener != nil})
		t.Setup("Page.addScriptToEvaluateOnNewDocument", cdpclient.Params{"source": "", "worldName": worldName})
	}
	if scriptsFirst {
		t.Setup("Runtime.enable", nil)
	}
	if tab != nil {
		children := []string{"iframe", "worker", "service_worker"}
		if c.options.PauseNewTargets {
			children = children[:2]
		}
		t.Setup("Target.setAutoAttach", autoAttach(children...))
	}
	if tab == nil || tab.kind != Internal {
		for _, hook := range c.options.OnTarget {
			hook(t)
		}
	}
	t.Session.Go(context.Background(), "Runtime.runIfWaitingForDebugger", nil)
}

func (t *Target) childAttached(e *targetEvent) {
	tab := t.Tab
	child := &Target{
		Session: t.Context.conn.Session(e.SessionID), ID: e.TargetInfo.TargetID, URL: e.TargetInfo.URL, Type: WorkerTarget, Context: t.Context, Tab: tab,
	}
	t.Context.update(func() {
		if e.TargetInfo.Type == "iframe" {
			child.Type = FrameTarget
			if frame := tab.frames[child.ID]; frame != nil {
				frame.moveTo(child)
			}
		} else {
			// The end of a worker's own script is not always reported.
			tab.requests.forget(func(r *request) bool { return r.id == child.ID })
		}
		tab.children = append(tab.children, child)
	})
	child.start()
}

func (t *Target) childDetached(e *targetEvent) {
	tab := t.Tab
	gone := func(child *Target) bool { return child.Session.ID() == e.SessionID || child.Session.Err() != nil }
	t.Context.update(func() {
		tab.children = slices.DeleteFunc(tab.children, gone)
		tab.requests.forget(func(r *request) bool { return gone(r.target) })
		for _, frame := range tab.frames {
			if frame.parent != nil && gone(frame.target) {
				// The frame has moved back to its parent's process, or its removal is reported next.
				frame.removeChildren()
				frame.moveTo(frame.parent.target)
			}
		}
	})
}
