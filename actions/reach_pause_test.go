package actions_test

import (
	"io"
	"net"
	"sync"
	"testing"
	"time"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/browsertest"
)

// heldWriter writes only while nobody holds its lock.
type heldWriter struct {
	io.Writer
	*sync.Mutex
}

func (w heldWriter) Write(data []byte) (int, error) {
	w.Lock()
	defer w.Unlock()
	return w.Writer.Write(data)
}

// stoppableLink leads to a browser, which sees a stopped client while the lock is held.
func stoppableLink(t *testing.T, browser *browsertest.Browser, stopped *sync.Mutex) (url string) {
	t.Helper()
	listener := must(net.Listen("tcp", "127.0.0.1:0"))(t)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			if far, err := net.Dial("tcp", "127.0.0.1:"+browser.Port()); err == nil {
				go func() { _, _ = io.Copy(heldWriter{far, stopped}, near); _ = far.Close() }()
				go func() { _, _ = io.Copy(near, far); _ = near.Close() }()
			}
		}
	}()
	return "ws://" + listener.Addr().String()
}

func TestAStoppedSessionWhoseRoutesAreGoneHoldsNobodyUp(t *testing.T) {
	t.Parallel()
	var stopped sync.Mutex
	browser := browsertest.Own(t, "0")
	w, other := newWorld(t, actions.Config{BrowserURL: stoppableLink(t, browser, &stopped)}), newWorld(t, actions.Config{BrowserURL: browser.URL})
	const popupTitle = "new Promise(done => { const popup = open('/sink?popup'); setInterval(() => popup.document.title && done(popup.document.title), 10) })"
	w.open(w.URL + "/sink")
	for range 2 {
		must(w.s.Route(t.Context(), actions.RouteInput{Pattern: "popup", Body: new("<html><title>Routed</title>")}))(t)
		holds(t, w.s, popupTitle, "Routed")
		must(w.s.Unroute(t.Context(), actions.UnrouteInput{}))(t)
		holds(t, w.s, popupTitle, "Sink")
	}
	stopped.Lock()
	defer stopped.Unlock()
	other.open(other.URL + "/sink")
	holds(t, other.s, popupTitle, "Sink")
}

func TestPassingTabThatAnotherClientHoldsUpShowsOnlyItsPage(t *testing.T) {
	t.Parallel()
	browser, site := browsertest.Own(t, "0"), browsertest.NewSite(t)
	other := must(cdpclient.Connect(t.Context(), cdpclient.Config{URL: browser.URL}))(t)
	t.Cleanup(func() { _ = other.Close() })
	cdpclient.On(other.Browser(), "Target.attachedToTarget", func(e *struct{ SessionID string }) {
		if held := other.Session(e.SessionID); held != nil {
			time.AfterFunc(200*time.Millisecond, func() { held.Go(t.Context(), "Runtime.runIfWaitingForDebugger", nil) })
		}
	})
	holding := cdpclient.Params{"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true}
	must(other.Browser().Go(t.Context(), "Target.setAutoAttach", holding).Raw(t.Context()))(t)
	for _, network := range []string{"agent", "browser"} {
		s, url := newSession(t, actions.Config{BrowserURL: browser.URL, Network: network}), site.Page("/", "<p>Held")
		got := must(s.Network(t.Context(), actions.NetworkInput{Visit: actions.Visit{URL: url}}))(t)
		if len(got.Requests) != 1 || got.Requests[0].URL != url || got.Requests[0].Status != 200 {
			t.Errorf("on the %s's network it lists:\n%s", network, got)
		}
	}
}
