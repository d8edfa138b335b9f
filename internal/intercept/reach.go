// Package intercept puts a browser context behind an egress gate, and is the one user of CDP's
// Fetch domain: proxy and HTTP authentication, extra headers, routes, and the rules and the
// caller's localhost where the browser cannot dial back.
package intercept

import (
	"context"
	"sync"

	"github.com/vera-browser/vera-browser/internal/egress"
	"github.com/vera-browser/vera-browser/internal/page"
)

// Mode says whose network pages use.
type Mode string

// The modes. Auto is Agent where the browser can dial back, and else Browser.
const (
	Auto    Mode = "auto"
	Agent   Mode = "agent"
	Browser Mode = "browser"
)

// Config is fixed for a Reach's life, but for its rules.
type Config struct {
	Mode Mode
	// DialBack is the caller's host, with a port or none, as the browser sees it.
	DialBack egress.Host
	Rules    egress.Rules
	Upstream *egress.Upstream
	// CloseLocalhost keeps localhost closed to the caller too, but for what the rules allow.
	CloseLocalhost bool
	// Lookup replaces the system's resolver.
	Lookup egress.Lookup
	// OnRefusedSocket hears of each WebSocket that is stopped in the page.
	OnRefusedSocket func(target *page.Target, url string, cause error)
	// OnLargeDownload takes over, and closes, a download from localhost that is too large to pass through the browser.
	OnLargeDownload func(*page.Tab, *Response)
}

// Reach is one session's network. It outlives the session's browser contexts, and so do its routes and logins.
type Reach struct {
	config Config
	gate   *egress.Gate
	logins logins

	mu       sync.Mutex // guards the rest
	fence    *fence
	routes   []*Route
	fallback string // why Auto chose Browser
}

// New returns a Reach with no context yet.
func New(config Config) *Reach {
	gate := egress.NewGate(egress.Options{Rules: config.Rules, Upstream: config.Upstream, CloseLocalhost: config.CloseLocalhost, Lookup: config.Lookup})
	return &Reach{config: config, gate: gate}
}

// Stop frees what Start made.
func (r *Reach) Stop() { r.setFence(nil) }

// Close is Stop for good.
func (r *Reach) Close() {
	r.Stop()
	r.gate.Close()
}

func (r *Reach) currentFence() *fence {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.fence
}

func (r *Reach) setFence(next *fence) {
	r.mu.Lock()
	previous := r.fence
	r.fence = next
	r.mu.Unlock()
	if previous != nil {
		previous.close()
	}
}

// Mode returns the mode in use, and the reason where Auto had to choose Browser. It is Auto until a context starts.
func (r *Reach) Mode() (mode Mode, fallback string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.fence == nil:
		return r.config.Mode, r.fallback
	case r.fence.proxy == nil:
		return Browser, r.fallback
	}
	return Agent, ""
}

// SetRules changes the rules of the running session.
func (r *Reach) SetRules(rules egress.Rules) {
	r.gate.SetRules(rules)
	r.refresh()
}

// ServeFile serves a local HTML file's folder, and returns the file's URL.
func (r *Reach) ServeFile(path string) (string, error) { return r.gate.ServeFile(path) }

// Vet judges a URL that the caller is about to open, so that a refusal leaves the tab as it is.
func (r *Reach) Vet(ctx context.Context, address string) error {
	host, ok := egress.HostOf(address)
	if !ok {
		return nil
	}
	if err := r.gate.Open(ctx, host); err != nil && r.routeFor("GET", address) == nil {
		return cannotLoad(address, err)
	}
	if f := r.currentFence(); f != nil && r.gate.Owns(host) {
		f.markOwnTLS(address)
	}
	return nil
}

// Expect says that the tab's next navigation, to a vetted URL, is the caller's own.
func Expect(tab *page.Tab, address string) {
	host, _ := egress.HostOf(address)
	state := page.State[tabState](tab)
	state.mu.Lock()
	defer state.mu.Unlock()
	state.expected = host
}
