package intercept

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vera-browser/vera-browser/internal/egress"
	"github.com/vera-browser/vera-browser/internal/page"
)

// frameLag is how far the news of a frame may trail that frame's own navigation.
const frameLag = 500 * time.Millisecond

// tabState is what is known of who drives a tab. An own page is one on a host that the gate owns:
// only the caller and other own pages can load one.
type tabState struct {
	logins logins // a passing tab's own
	// visitedElsewhere are the frames that have asked for another site's document.
	visitedElsewhere recent
	// lastWasOwn is the verdict on the top frame's last request for an own host. It holds for the error
	// page that may have followed, which bears that URL and which Chrome reloads on its own.
	lastWasOwn atomic.Bool

	mu       sync.Mutex // guards the rest
	expected egress.Host
	callers  string // the request that met the expectation
	taker    chan *Response
}

// noteNavigation reports whether a document request is the one that the caller was about to make.
// It hears of a request twice where that is paused.
func (f *fence) noteNavigation(tab *page.Tab, frameID, requestID string, host egress.Host) (byCaller bool) {
	if tab == nil {
		return false
	}
	state := page.State[tabState](tab)
	if !f.gate.Owns(host) {
		state.visitedElsewhere.add(frameID)
	}
	if frameID != tab.Main().ID() {
		return false
	}
	state.mu.Lock()
	defer state.mu.Unlock()
	if state.expected == host {
		state.callers = requestID
	}
	state.expected = egress.Host{}
	return requestID != "" && state.callers == requestID
}

// isOwn reports whether a paused request for an own host is from the caller or an own page, by way of no other site.
func (f *fence) isOwn(ctx context.Context, p *paused, byCaller bool) (own bool) {
	askers, named := &f.gate.Askers, p.asker()
	switch redirected := p.RedirectedRequestID != ""; {
	case p.isDocument() && p.NetworkID == "": // A link's download, which the browser keeps to its origin.
		return f.gate.OwnsURL(named) || named == "" && f.awaitOwnFrame(ctx, p)
	case redirected || !p.isDocument() && named == "":
		return askers.OwnRequest(ctx, p.NetworkID, p.Request.URL)
	}
	own = byCaller || f.gate.OwnsURL(named) || named == "" && f.awaitOwnFrame(ctx, p)
	if p.isDocument() {
		askers.Begin(p.NetworkID, p.Request.URL, ownIf(own))
	}
	return own
}

func ownIf(own bool) egress.Asker {
	if own {
		return egress.Own
	}
	return egress.Stranger
}

// asker is the page that a request's headers name, which a page can hide but not forge.
func (p *paused) asker() string {
	if origin := p.header("Origin"); origin != "" && origin != "null" {
		return origin
	}
	return p.header("Referer")
}

// awaitOwnFrame judges a navigation that hides its referrer by the frame in which it happens.
func (f *fence) awaitOwnFrame(ctx context.Context, p *paused) bool {
	ctx, cancel := context.WithTimeout(ctx, frameLag)
	defer cancel()
	for tab := p.target.Tab; tab != nil && ctx.Err() == nil; {
		changed := tab.Changed()
		if f.isOwnFrame(tab.Frame(p.FrameID)) {
			return true
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
	return false
}

func showsRefusal(frame *page.Frame) bool {
	return frame.Parent() == nil && frame.Tab().LoadErr() != nil && !page.State[tabState](frame.Tab()).lastWasOwn.Load()
}

// isOwnFrame gives a document with no address of its own to whoever made its frame.
func (f *fence) isOwnFrame(frame *page.Frame) bool {
	if frame == nil {
		return false
	}
	tab := frame.Tab()
	if host, ok := egress.HostOf(frame.URL()); ok {
		return f.gate.Owns(host) && !showsRefusal(frame)
	}
	switch {
	case page.State[tabState](tab).visitedElsewhere.has(frame.ID()):
		return false
	case frame.Parent() != nil:
		return f.isOwnFrame(frame.Parent())
	}
	return tab.Opener() != nil && f.isOwnFrame(tab.Opener().Main())
}
