package intercept

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/internal/egress"
	"github.com/vera-browser/vera-browser/internal/page"
)

// frameLag is how far the news of a frame may trail that frame's own navigation.
const frameLag = 500 * time.Millisecond

// tabState is what is known of who drives a tab. An own page is one on the caller's localhost:
// only the caller and other own pages can load one.
type tabState struct {
	logins logins // a passing tab's own
	// visitedElsewhere are the frames that have asked for another site's document.
	visitedElsewhere recent

	mu       sync.Mutex // guards the rest
	expected egress.Host
	taker    chan *Response
}

// noteNavigation reports whether a document request is the one that the caller was about to make.
func noteNavigation(p *paused, host egress.Host) (byCaller bool) {
	tab := p.target.Tab
	if tab == nil {
		return false
	}
	state := page.State[tabState](tab)
	if !host.IsLocal() {
		state.visitedElsewhere.add(p.FrameID)
	}
	if p.FrameID != tab.Main().ID() {
		return false
	}
	state.mu.Lock()
	defer state.mu.Unlock()
	byCaller, state.expected = state.expected == host, egress.Host{}
	return byCaller
}

// isOwn reports whether a paused request for localhost is from the caller or an own page, by way of no other site.
func (f *fence) isOwn(ctx context.Context, p *paused, byCaller bool) bool {
	if !p.isDocument() {
		if named := p.asker(); named != "" && p.RedirectedRequestID == "" {
			return egress.IsLocalURL(named)
		}
		return f.gate.Askers.OwnRequest(ctx, p.NetworkID, p.Request.URL)
	}
	own, sure := byCaller, true
	switch named := p.asker(); {
	case p.RedirectedRequestID != "":
		own = f.ownHops.has(p.RedirectedRequestID)
	case byCaller:
	case named != "":
		own = egress.IsLocalURL(named)
	default:
		own, sure = navigatesOwnFrame(ctx, p)
	}
	if own {
		f.ownHops.add(p.RequestID)
		// Where we are not sure, the proxy still admits what its headers show to be from the same site.
		f.gate.Askers.Begin(cmp.Or(p.NetworkID, "download"), p.Request.URL, sure || strings.HasPrefix(p.Request.URL, "https:"))
	}
	return own
}

// asker is the page that a request's headers name, which a page can hide but not forge.
func (p *paused) asker() string {
	if origin := p.header("Origin"); origin != "" && origin != "null" {
		return origin
	}
	return p.header("Referer")
}

// navigatesOwnFrame judges a navigation that hides its referrer by the frame in which it happens.
// Another site's frame in an own page could have set it off too, and then the answer is not sure.
func navigatesOwnFrame(ctx context.Context, p *paused) (own, sure bool) {
	tab := p.target.Tab
	if tab == nil {
		return false, true
	}
	ctx, cancel := context.WithTimeout(ctx, frameLag)
	defer cancel()
	for {
		changed := tab.Changed()
		if frame := tab.Frame(p.FrameID); isOwnFrame(frame) {
			frames := tab.Frames()
			if tab.Opener() != nil {
				frames = append(frames, tab.Opener().Frames()...)
			}
			return true, !slices.ContainsFunc(frames, func(other *page.Frame) bool { return !isOwnFrame(other) })
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return false, true
		}
	}
}

// isOwnFrame gives a document with no address of its own to whoever made its frame.
func isOwnFrame(frame *page.Frame) bool {
	if frame == nil {
		return false
	}
	if host, ok := egress.HostOf(frame.URL()); ok {
		return host.IsLocal()
	}
	tab := frame.Tab()
	switch {
	case page.State[tabState](tab).visitedElsewhere.has(frame.ID()):
		return false
	case frame.Parent() != nil:
		return isOwnFrame(frame.Parent())
	}
	return tab.Opener() != nil && isOwnFrame(tab.Opener().Main())
}

// followAskers tells the gate whose each subresource and socket on localhost is.
func (f *fence) followAskers(target *page.Target) {
	askers := &f.gate.Askers
	on := func(method string, handle func(id string, event gjson.Result)) {
		target.Session.OnRaw(method, func(params json.RawMessage) {
			event := gjson.ParseBytes(params)
			handle(strings.Clone(event.Get("requestId").Str), event)
		})
	}
	isOwnTarget := func() bool {
		if target.Type == page.WorkerTarget {
			return egress.IsLocalURL(target.URL)
		}
		return isOwnFrame(target.Tab.Frame(target.ID))
	}
	on("Network.requestWillBeSent", func(id string, event gjson.Result) {
		address := event.Get("request.url").Str
		if !egress.IsLocalURL(address) || event.Get("type").Str == "Document" {
			return
		}
		document, own := egress.HostOf(event.Get("documentURL").Str)
		if own {
			own = document.IsLocal()
		} else if target.Tab != nil {
			own = isOwnFrame(target.Tab.Frame(event.Get("frameId").Str))
		}
		via := event.Get("redirectResponse.url")
		askers.Begin(id, address, own && (!via.Exists() || egress.IsLocalURL(via.Str)))
	})
	on("Network.webSocketCreated", func(id string, event gjson.Result) {
		if address := event.Get("url").Str; egress.IsLocalURL(address) {
			askers.Begin(id, address, isOwnTarget())
		}
	})
	on("Page.windowOpen", func(_ string, event gjson.Result) { // Its request may leave before we hold the popup.
		if address := event.Get("url").Str; egress.IsLocalURL(address) {
			askers.Begin("popup", address, isOwnTarget())
		}
	})
	for _, ending := range []string{"responseReceived", "loadingFailed", "webSocketHandshakeResponseReceived", "webSocketClosed"} {
		on("Network."+ending, func(id string, _ gjson.Result) { askers.End(id) })
	}
	if target.Type == page.TabTarget {
		on("Page.frameNavigated", func(string, gjson.Result) {
			if target.Tab.Opener() != nil {
				askers.End("popup")
			}
		})
	}
}
