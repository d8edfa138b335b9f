package actions

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
	"sync"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/address"
	"github.com/vera-browser/vera-browser/internal/egress"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/intercept"
	"github.com/vera-browser/vera-browser/internal/logs"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/transfer"
)

// lookupHost is nil, for the system's resolver, except in tests.
var lookupHost egress.Lookup

// reach is a session's network: what its pages may reach, and by which way.
type reach struct {
	mu       sync.Mutex // guards the rest
	network  *intercept.Reach
	browser  *page.Context
	recalled json.RawMessage // until there is a network to put it in
}

func parseRules(allow, deny []string) (egress.Rules, error) {
	return egress.ParseRules(strings.Join(allow, ","), strings.Join(deny, ","))
}

// network reads cfg's network settings.
func (cfg Config) network() (network intercept.Config, err error) {
	network = intercept.Config{
		Mode: intercept.Mode(cmp.Or(cfg.Network, "auto")), Lookup: lookupHost, Upstream: egress.UpstreamFromEnvironment(),
		CloseLocalhost:  cfg.CloseLocalhost,
		OnRefusedSocket: logs.NoteRefusedSocket,
		OnLargeDownload: transfer.Adopt,
	}
	if network.Rules, err = parseRules(cfg.Allow, cfg.Deny); err != nil {
		return network, err
	}
	if cfg.DialBack != "" {
		if network.DialBack, err = egress.ParseHost(strings.TrimPrefix(strings.TrimSpace(cfg.DialBack), "http://"), 0); err != nil {
			return network, fault.New(fault.Usage, "cannot read --dial-back: %w", err).WithHint("give a host, or HOST:PORT, such as host.docker.internal")
		}
	}
	if cfg.Proxy != "" {
		network.Upstream, err = egress.ParseUpstream(cfg.Proxy, strings.Join(cfg.ProxyBypass, ","))
	}
	return network, err
}

// get returns the session's network. It is nil until the session first starts.
func (r *reach) get() *intercept.Reach {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.network
}

func (r *reach) getOrMake(s *Session) (*intercept.Reach, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.network == nil {
		config, err := s.config().network()
		if err != nil {
			return nil, err
		}
		r.network = intercept.New(config)
		r.network.Recall(r.recalled)
	}
	return r.network, nil
}

// start makes the session's context and its first tab. It runs again, after stop, when the browser was lost.
func (r *reach) start(ctx context.Context, c *call, conn *cdpclient.Conn, options page.Options, kind page.Kind, emulation page.Emulation) (*page.Tab, error) {
	network, err := r.getOrMake(c.s)
	if err != nil {
		return nil, err
	}
	downloads := transfer.Options{Explain: network.GateCause}
	if c.s.owner == nil {
		downloads.Folder = c.caller.OutputDir()
	}
	options.OnTarget = append(options.OnTarget, logs.Follow(network.Cause), transfer.Follow(downloads))
	_, known := network.Mode()
	first, err := network.Start(ctx, conn, options, func(browser *page.Context) (*page.Tab, error) {
		r.mu.Lock()
		r.browser = browser
		r.mu.Unlock()
		return browser.NewTab(ctx, kind, emulation)
	})
	if _, fallback := network.Mode(); err == nil && fallback != known {
		c.note("%s; pages use the browser's network, on which localhost carries no streams or WebSockets (--dial-back may cure it; --network browser accepts it)", fallback)
	}
	return first, err
}

// prepare comes before each navigation of the caller's to a new address, and returns the URL to load.
// given holds this command's own flags, Header and Credentials among them.
func (r *reach) prepare(ctx context.Context, tab *page.Tab, to address.Address, given Emulation) (url string, err error) {
	network := r.get()
	if network == nil {
		return "", errSessionClosed()
	}
	if url = to.URL; to.File != "" {
		if url, err = network.ServeFile(to.File); err != nil {
			return "", err
		}
		url += to.Suffix
	}
	if err := network.Vet(ctx, url); err != nil {
		return "", err
	}
	r.expect(tab, url)
	return url, r.setLogin(tab, url, given)
}

// expect says that the tab's next navigation is the caller's own, as one through its history is.
func (r *reach) expect(tab *page.Tab, url string) { intercept.Expect(tab, url) }

// take requests a prepared URL in a tab, which is used up by it, and returns the response as a stream.
func (r *reach) take(ctx context.Context, tab *page.Tab, url string) (*intercept.Response, error) {
	if network := r.get(); network != nil {
		return network.Take(ctx, tab, url)
	}
	return nil, errSessionClosed()
}

func errSessionClosed() error {
	return fault.New(fault.NoSession, "the session was closed meanwhile").WithHint("start with `open URL`")
}

func (r *reach) setLogin(tab *page.Tab, url string, given Emulation) error {
	login, err := intercept.ParseLogin(given.Header, given.Credentials)
	if network := r.get(); err == nil && network != nil {
		return network.SetLogin(tab, url, login)
	}
	return err
}

// setHeaders applies the Header and Credentials of `emulate` to the origin of the tab.
func (r *reach) setHeaders(tab *page.Tab, given Emulation) error {
	return r.setLogin(tab, tab.URL(), given)
}

// explain comes after each navigation, whose error may be nil, and gives a failure its true cause.
func (r *reach) explain(tab *page.Tab, err error) error {
	if network := r.get(); network != nil {
		return network.Explain(tab, err)
	}
	return err
}

// mode says whose network pages use: agent or browser.
func (r *reach) mode() string {
	if network := r.get(); network != nil {
		mode, _ := network.Mode()
		return string(mode)
	}
	return ""
}

func (r *reach) setRules(allow, deny []string) error {
	rules, err := parseRules(allow, deny)
	if network := r.get(); err == nil && network != nil {
		network.SetRules(rules)
	}
	return err
}

func (r *reach) rememberRoutes() json.RawMessage {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.network == nil {
		return r.recalled
	}
	return r.network.Remember()
}

func (r *reach) recallRoutes(remembered json.RawMessage) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.recalled = remembered
}

// stop frees what start made. It may come without a start, and twice.
func (r *reach) stop() {
	r.mu.Lock()
	network, browser := r.network, r.browser
	r.browser = nil
	r.mu.Unlock()
	if browser != nil {
		network.Stop()
		transfer.Close(browser)
	}
}

// reset forgets the routes and headers of a session that has been closed.
func (r *reach) reset() {
	r.mu.Lock()
	network := r.network
	r.network, r.browser, r.recalled = nil, nil, nil
	r.mu.Unlock()
	if network != nil {
		network.Close()
	}
}
