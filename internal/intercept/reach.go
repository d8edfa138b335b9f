// Package intercept puts a browser context behind an egress gate, and is the one user of CDP's
// Fetch domain: proxy and HTTP authentication, extra headers, routes, and the rules and the
// caller's localhost where the browser cannot dial back.
package intercept

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/vera-browser/vera-browser/internal/egress"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/redact"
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

// Cause returns why a request failed where the browser's word for it only reflects our refusal
// or our failure to connect, and otherwise nil.
func (r *Reach) Cause(address, browserError string) error {
	ours := []string{
		"MULTIPLE_CONTENT_LENGTH", "TUNNEL_CONNECTION_FAILED", "BLOCKED_BY_CLIENT", "CONNECTION_FAILED", "CONNECTION_CLOSED", "CONNECTION_RESET",
		"PROXY_AUTH", "Establishing a tunnel", "closed before receiving a handshake", // as WebSockets put it
	}
	if strings.Contains(browserError, "PROXY_CONNECTION_FAILED") {
		return fault.New(fault.Navigation, "the browser cannot connect to its proxy (%s)", browserError).
			WithHint("check --proxy, and `vera-browser health`; `close` and `open` find the way afresh")
	}
	if browserError == "net::ERR_INVALID_AUTH_CREDENTIALS" { // A whole Chrome's popup, whose first request was not paused.
		return fault.New(fault.Navigation, "the server asks for a login (HTTP 401)").WithHint("give it with --credentials USER:PASSWORD")
	}
	if slices.ContainsFunc(ours, func(word string) bool { return strings.Contains(browserError, word) }) {
		return r.gate.Cause(address)
	}
	return nil
}

// GateCause returns why we last refused a request for a URL or failed to connect it, or nil.
func (r *Reach) GateCause(address string) error { return r.gate.Cause(address) }

// Explain puts the true cause into a navigation's error, which may be nil. It returns any other error as it is.
func (r *Reach) Explain(tab *page.Tab, err error) error {
	if err == nil && tab.Main().Status() == http.StatusProxyAuthRequired { // The page is the proxy's own.
		if cause := r.gate.Cause(tab.URL()); cause != nil {
			return cannotLoad(tab.URL(), cause)
		}
	}
	if failed, ok := errors.AsType[*page.NavigationError](err); ok {
		if cause := r.Cause(failed.URL, failed.Reason); cause != nil {
			return cannotLoad(failed.URL, cause)
		}
		if failed.Reason == "net::ERR_ABORTED" && tab.Kind() == page.Listed {
			return fault.From(err).WithHint("it is a download or has no content; `download --list` gives a saved file's path, and `download --url URL` saves one directly")
		}
	}
	return err
}

func cannotLoad(address string, cause error) error {
	known := fault.From(cause)
	if known.Code == fault.Failed {
		known.Code = fault.Navigation
	}
	return fault.New(known.Code, "cannot load %.500s: %w", redact.URL(address), cause).WithHint("%s", known.Hint)
}
