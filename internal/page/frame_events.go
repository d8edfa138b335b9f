package page

import (
	"context"
	"encoding/json"

	"github.com/vera-browser/vera-browser/cdpclient"
)

const maxEarlyWorlds = 1000

type frameInfo struct{ ID, ParentID, LoaderID, URL, URLFragment, UnreachableURL string }

type frameEvent struct {
	FrameID, ParentFrameID, Reason, URL, Disposition, Type string
	Frame                                                  frameInfo
}

type frameTree struct {
	Frame       frameInfo
	ChildFrames []frameTree
}

type worldEvent struct {
	ExecutionContextUniqueID string
	Context                  struct {
		ID             int
		UniqueID, Name string
		AuxData        struct {
			FrameID   string
			IsDefault bool
		}
	}
}

// on applies each event of a target under the context's lock.
func on[Event any](target *Target, method string, apply func(*Event)) {
	cdpclient.On(target.Session, method, func(e *Event) { target.Context.update(func() { apply(e) }) })
}

func (t *Tab) changing(apply func()) func(json.RawMessage) {
	return func(json.RawMessage) { t.context.update(apply) }
}

func (t *Tab) followFrames(target *Target) {
	onFrame := func(method string, apply func(*Frame, *frameEvent)) {
		on(target, method, func(e *frameEvent) {
			if f := t.frames[e.FrameID]; f != nil {
				apply(f, e)
			}
		})
	}
	on(target, "Page.frameAttached", func(e *frameEvent) { t.addFrame(target, e.FrameID, e.ParentFrameID) })
	on(target, "Page.frameNavigated", func(e *frameEvent) { t.frameNavigated(target, e) })
	onFrame("Page.frameDetached", func(f *Frame, e *frameEvent) {
		if e.Reason != "swap" && f.parent != nil {
			f.remove()
		}
	})
	onFrame("Page.navigatedWithinDocument", func(f *Frame, e *frameEvent) {
		f.url, f.requested = e.URL, false
		f.moves++
	})
	onFrame("Page.frameRequestedNavigation", func(f *Frame, e *frameEvent) {
		switch e.Disposition {
		case "currentTab":
			f.requested = true
			t.requests.stir()
		case "newTab", "newWindow":
			t.windowsAsked++
		}
	})
	onFrame("Page.frameStoppedLoading", func(f *Frame, _ *frameEvent) { f.reach(loaded) })
	if target.Type == TabTarget {
		target.Session.OnRaw("Page.domContentEventFired", t.changing(func() { t.main.reach(parsed) }))
		target.Session.OnRaw("Page.loadEventFired", t.changing(func() { t.main.reach(loaded) }))
	}
	t.followWorlds(target)
}

func (f *Frame) reach(next stage) {
	if next > f.stage {
		f.stage = next
		if f.tab.requests.stir(); f.parent == nil {
			f.tab.requests.stages++
		}
	}
}

func (t *Tab) addFrame(target *Target, id, parentID string) *Frame {
	f, parent := t.frames[id], t.frames[parentID]
	if f == nil && parent != nil {
		f = &Frame{tab: t, parent: parent, id: id, target: target, url: "about:blank", stage: loaded}
		t.frames[id] = f
		parent.children = append(parent.children, f)
	}
	return f
}

func (t *Tab) frameNavigated(target *Target, e *frameEvent) {
	f := t.addFrame(target, e.Frame.ID, e.Frame.ParentID)
	if f == nil {
		return
	}
	f.removeChildren()
	f.moveTo(target)
	f.describe(e.Frame)
	f.stage, f.requested = committed, false
	f.documents++
	f.moves++
	f.response = t.requests.commit(f)
	if e.Type == "BackForwardCacheRestore" {
		// A restored document fires no load event and announces none of its frames.
		f.stage, f.response = loaded, t.requests.restore(f)
		go t.readFrameTree(target)
	}
}

func (f *Frame) describe(info frameInfo) {
	f.url, f.loaderID, f.failed = info.URL+info.URLFragment, info.LoaderID, info.UnreachableURL != ""
	if f.failed {
		f.url = info.UnreachableURL
	}
}

// readFrameTree learns the frames that a target had before we attached.
func (t *Tab) readFrameTree(target *Target) {
	var add func(frameTree)
	add = func(tree frameTree) {
		if f := t.addFrame(target, tree.Frame.ID, tree.Frame.ParentID); f != nil && len(tree.Frame.URL) > len(":") {
			if f.id == target.ID {
				f.moveTo(target)
			}
			f.describe(tree.Frame)
		}
		for _, child := range tree.ChildFrames {
			add(child)
		}
	}
	target.Session.Then(context.Background(), "Page.getFrameTree", nil, func(result json.RawMessage, err error) {
		var reply struct{ FrameTree frameTree }
		if err == nil && json.Unmarshal(result, &reply) == nil {
			t.context.update(func() {
				add(reply.FrameTree)
				for _, e := range t.earlyWorlds {
					if f := t.frames[e.Context.AuxData.FrameID]; f != nil && f.target == target {
						f.addWorld(target, e)
					}
				}
			})
		}
	})
}

func (f *Frame) addWorld(target *Target, e *worldEvent) {
	created := &world{session: target.Session, id: e.Context.ID, uniqueID: e.Context.UniqueID, installed: map[*Script]bool{}}
	if e.Context.AuxData.IsDefault {
		f.moveTo(target)
		f.page = created
	} else if e.Context.Name == worldName {
		f.moveTo(target)
		f.isolated = created
	}
}

func (t *Tab) followWorlds(target *Target) {
	on(target, "Runtime.executionContextCreated", func(e *worldEvent) {
		if f := t.frames[e.Context.AuxData.FrameID]; f != nil {
			f.addWorld(target, e)
		} else if len(t.earlyWorlds) < maxEarlyWorlds {
			t.earlyWorlds = append(t.earlyWorlds, e)
		}
	})
	drop := func(gone func(*world) bool) {
		for _, f := range t.frames {
			for _, w := range []**world{&f.page, &f.isolated} {
				if *w != nil && gone(*w) {
					*w = nil
				}
			}
		}
	}
	on(target, "Runtime.executionContextDestroyed", func(e *worldEvent) {
		drop(func(w *world) bool { return w.uniqueID == e.ExecutionContextUniqueID })
	})
	target.Session.OnRaw("Runtime.executionContextsCleared", t.changing(func() {
		if target.Type == TabTarget {
			t.earlyWorlds = nil
		}
		drop(func(w *world) bool { return w.session == target.Session })
	}))
}
