package egress

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/netip"
	"sync"

	"github.com/vera-browser/vera-browser/internal/fault"
)

// Options configure a Gate.
type Options struct {
	Rules    Rules
	Upstream *Upstream
	// CloseLocalhost keeps localhost closed to the caller too, but for what the rules allow.
	CloseLocalhost bool
	// DebugPorts are the browser's own debugging endpoints, by name or by address.
	DebugPorts []Host
	// Lookup and Dial default to the system's.
	Lookup Lookup
	Dial   func(ctx context.Context, network, address string) (net.Conn, error)
}

// Gate is one session's way out. All that its pages reach is judged here.
type Gate struct {
	// Askers tells the caller's own pages from other sites' where a request's headers do not.
	Askers Askers

	upstream   *Upstream
	neverOpens bool
	debugPorts []Host
	resolver   resolver
	dialer     func(ctx context.Context, network, address string) (net.Conn, error)
	folders    folders

	mu          sync.Mutex // guards the fields below
	rules       Rules
	ownOpened   bool // the caller has opened a page on any of its own hosts
	localOpened bool // and on localhost
	links       map[*link]struct{}
	causes      map[string]error // by URL, or by host and port
}

// NewGate returns a gate whose localhost is closed.
func NewGate(options Options) *Gate {
	if options.Lookup == nil {
		options.Lookup = func(ctx context.Context, name string) ([]netip.Addr, error) {
			return net.DefaultResolver.LookupNetIP(ctx, "ip", name)
		}
	}
	if options.Dial == nil {
		options.Dial = new(net.Dialer).DialContext
	}
	return &Gate{
		rules: options.Rules, neverOpens: options.CloseLocalhost, upstream: options.Upstream, debugPorts: options.DebugPorts,
		resolver: resolver{lookup: options.Lookup}, dialer: options.Dial,
		links: map[*link]struct{}{}, causes: map[string]error{},
	}
}

// SetRules changes the rules, and cuts the open connections that the new ones forbid.
func (g *Gate) SetRules(rules Rules) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for open := range g.links {
		noLongerForAll := rules.owns(open.host) && g.rules.allows(open.host, open.addr) && !rules.allows(open.host, open.addr)
		if noLongerForAll || rules.check(open.host, open.addr) != nil {
			_ = open.Conn.Close()
		}
	}
	g.rules = rules
}

func (g *Gate) currentRules() Rules {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.rules
}

// SetDebugPorts replaces Options.DebugPorts, for a session that has moved to another browser.
func (g *Gate) SetDebugPorts(ports []Host) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.debugPorts = ports
}

// Close cuts all connections.
func (g *Gate) Close() {
	g.mu.Lock()
	defer g.mu.Unlock()
	for open := range g.links {
		_ = open.Conn.Close()
	}
	g.folders.close()
}

// Check judges a host that the browser will dial itself, by the caller's view of its name.
func (g *Gate) Check(ctx context.Context, host Host) error {
	rules := g.currentRules()
	_, refusal, err := g.sift(ctx, host, rules.names(host) || g.upstream.carries(host))
	if failure, ok := errors.AsType[*fault.Error](err); ok && failure.Code != fault.Blocked {
		return failure.WithHint("check the name; if only the browser's network knows it, add --allow %s", host.Name)
	}
	return cmp.Or(err, refusal) // The browser may pick any address, so one that is refused spoils them all.
}

// permitted returns the addresses of host that may be dialled, of which there is at least one.
func (g *Gate) permitted(ctx context.Context, host Host, resolvedElsewhere bool) ([]netip.Addr, error) {
	usable, refusal, err := g.sift(ctx, host, resolvedElsewhere)
	if len(usable) == 0 {
		return nil, cmp.Or(err, refusal, unreachable(host, errors.New("it has no address")))
	}
	return usable, nil
}

// sift returns a host's usable addresses and why any other is not, or an error that rules out all.
// Where another party resolves the name too, one that the caller does not know has the zero address.
func (g *Gate) sift(ctx context.Context, host Host, resolvedElsewhere bool) (usable []netip.Addr, refusal, err error) {
	rules, patience := g.currentRules(), dialTimeout
	if err := cmp.Or(g.checkDebugPort(host, netip.Addr{}), rules.denies(host, netip.Addr{})); err != nil {
		return nil, nil, err
	}
	if resolvedElsewhere {
		patience = briefLookup
	}
	addrs, err := g.resolver.resolve(ctx, host, patience)
	if err != nil && resolvedElsewhere && ctx.Err() == nil {
		addrs = []netip.Addr{{}}
	} else if err != nil {
		return nil, nil, unreachable(host, err)
	}
	for _, addr := range addrs {
		if err := cmp.Or(g.checkDebugPort(host, addr), rules.denies(host, addr)); err != nil {
			return nil, nil, err
		}
		if err := rules.check(host, addr); err != nil {
			refusal = err
		} else {
			usable = append(usable, addr)
		}
	}
	return usable, refusal, nil
}

func (g *Gate) checkDebugPort(host Host, addr netip.Addr) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, debug := range g.debugPorts {
		sameMachine := debug.Name == host.Name || debug.Name == destination(addr).String() || debug.IsLocal() && isLoopback(addr)
		if sameMachine && debug.Port == host.Port {
			return fault.New(fault.Blocked, "%s is the browser's own debugging port, which no page may reach", host).
				WithHint("to check the browser, run: vera-browser health")
		}
	}
	return nil
}
