package intercept

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/egress"
	"github.com/vera-browser/vera-browser/internal/page"
)

// fence is a Reach's hold on one browser context.
type fence struct {
	*Reach
	proxy *egress.Proxy // nil on the browser's own network
	life  context.Context
	end   context.CancelFunc
	// local fetches from the caller's localhost for a browser that cannot, by whether certificates are checked.
	local map[bool]*http.Transport
	// ownTLS is set once an own host is used over TLS, inside which the proxy cannot see who asks.
	ownTLS atomic.Bool
	// challenged are the requests that were given credentials, which get no second try.
	challenged recent
	// judged are the documents' requests that their own targets have paused.
	judged recent
	// permitted are the localhost origins that may ask for private addresses.
	permitted recent
	// posting holds, by id, the session of each open request for localhost that has a body.
	posting sync.Map

	targetsMu sync.Mutex // guards targets
	targets   map[*page.Target]interception
}

// interception is what a target has been asked for.
type interception struct {
	patterns []pattern
	uncached bool
	// primed means that its requests no longer need us for the proxy's password.
	primed bool
}

type pattern struct {
	URLPattern   string `json:"urlPattern,omitempty"`
	ResourceType string `json:"resourceType,omitempty"`
}

func (r *Reach) newFence(proxy *egress.Proxy) *fence {
	f := &fence{Reach: r, proxy: proxy, targets: map[*page.Target]interception{}}
	f.life, f.end = context.WithCancel(context.Background())
	if proxy == nil {
		f.local = map[bool]*http.Transport{true: localTransport(r.gate, true), false: localTransport(r.gate, false)}
	}
	r.setFence(f)
	return f
}

func (f *fence) open(ctx context.Context, conn *cdpclient.Conn, options page.Options, first FirstTab) (*page.Tab, error) {
	options.OnTarget = append(slices.Clip(options.OnTarget), f.follow)
	browserContext, err := page.NewContext(ctx, conn, options)
	if err != nil {
		return nil, err
	}
	if f.proxy != nil {
		f.proxy.SetDisguise(func(sent func(string) string) http.Header { return browserContext.Disguise(nil, sent) })
	} else if isWholeChrome(browserContext) {
		if err := f.catchStrays(ctx, conn.Browser()); err != nil {
			return nil, err
		}
	}
	return first(browserContext)
}

func (f *fence) close() {
	f.end()
	if f.proxy != nil {
		f.proxy.Close()
	}
	for _, transport := range f.local {
		transport.CloseIdleConnections()
	}
}

// follow runs in the reader, before the target does.
func (f *fence) follow(target *page.Target) {
	cdpclient.On(target.Session, "Fetch.requestPaused", func(request *paused) {
		if request.target, request.session = target, target.Session; request.isDocument() && request.NetworkID != "" {
			f.judged.add(request.NetworkID)
		}
		go f.decide(f.life, request)
	})
	cdpclient.On(target.Session, "Fetch.authRequired", func(asked *challenge) { f.authenticate(target, asked) })
	f.followAskers(target)
	f.fenceInPage(target)
	f.targetsMu.Lock()
	defer f.targetsMu.Unlock()
	for other := range f.targets {
		if other.Session.Err() != nil {
			delete(f.targets, other)
		}
	}
	primed := f.proxy != nil && f.proxy.Primed()
	target.RequestsAwaitSetup = f.proxy != nil && !primed // Its first request is paused anyway, for the password.
	f.intercept(target, primed, false)
}

// refresh brings all targets up to date. Later calls to them queue behind it.
func (r *Reach) refresh() {
	f := r.currentFence()
	if f == nil {
		return
	}
	f.targetsMu.Lock()
	defer f.targetsMu.Unlock()
	for target, known := range f.targets {
		f.intercept(target, known.primed && f.proxy.Primed(), false)
	}
}

// markPrimed is for one target at a time: another may be in the middle of its own challenge.
func (f *fence) markPrimed(target *page.Target, quiet bool) {
	f.targetsMu.Lock()
	defer f.targetsMu.Unlock()
	f.intercept(target, true, quiet)
}

func (f *fence) markOwnTLS(address string) {
	if f.proxy != nil && strings.HasPrefix(address, "https:") && !f.ownTLS.Swap(true) {
		f.refresh()
	}
}

// intercept is refused by dedicated workers, whose requests pause in their page's session.
// quiet says that no request of the target's can be about to pause.
func (f *fence) intercept(target *page.Target, primed, quiet bool) {
	previous, routed := f.targets[target], len(f.Routes()) > 0
	next := interception{patterns: []pattern{{URLPattern: "*"}}, uncached: routed, primed: primed}
	if primed && !routed && !isWholeChrome(target.Context) {
		next.patterns = f.neededBehindProxy(target.Tab)
	}
	target.Context.PausePopups(routed || f.ownTLS.Load() || len(f.loginOrigins(nil)) > 0) // Else their first request is not paused.
	f.targets[target] = next
	switch {
	case slices.Equal(previous.patterns, next.patterns):
	case len(next.patterns) == 0 && quiet:
		target.Session.Go(f.life, "Fetch.disable", nil)
	case len(next.patterns) == 0:
		f.stopIntercepting(target)
	default:
		target.Session.Go(f.life, "Fetch.enable", cdpclient.Params{"patterns": next.patterns, "handleAuthRequests": true})
	}
	if previous.uncached != next.uncached { // What a page takes from its memory cache is never paused.
		target.Session.Go(f.life, "Network.setCacheDisabled", cdpclient.Params{"cacheDisabled": next.uncached})
	}
}

// stopIntercepting takes two steps. Chrome 124 looks up a request's cookies before it pauses it, and loses the request for good
// where Fetch is turned off meanwhile. So first nothing more is paused, and a look-up of our own outlasts those under way.
func (f *fence) stopIntercepting(target *page.Target) {
	const nowhere = "http://vera-browser.invalid/"
	target.Session.Go(f.life, "Fetch.enable", cdpclient.Params{"patterns": []pattern{{URLPattern: nowhere}}})
	lookup := target.Session.Go(f.life, "Network.getCookies", cdpclient.Params{"urls": []string{nowhere}})
	go func() {
		<-lookup.Done()
		f.targetsMu.Lock()
		defer f.targetsMu.Unlock()
		if len(f.targets[target].patterns) == 0 {
			target.Session.Go(f.life, "Fetch.disable", nil)
		}
	}()
}

// neededBehindProxy is usually nothing. With Fetch on, even a request that matches no pattern
// costs the browser half as much again.
func (f *fence) neededBehindProxy(tab *page.Tab) (patterns []pattern) {
	if takerOf(tab) != nil || isNewPopup(tab) {
		patterns = append(patterns, pattern{ResourceType: "Document"})
	}
	if f.ownTLS.Load() {
		for _, start := range append(f.gate.OwnNames(), "localhost", "*.localhost", "127.", "0.0.0.0", "[") {
			patterns = append(patterns, pattern{URLPattern: "https://" + start + "*"})
		}
	}
	for _, origin := range f.loginOrigins(tab) {
		patterns = append(patterns, pattern{URLPattern: origin + "/*"})
	}
	return patterns
}

// isNewPopup reports whether the tab's next request may need a disguise.
func isNewPopup(tab *page.Tab) bool {
	return tab != nil && tab.Opener() != nil && tab.Main().Document() == 0
}
