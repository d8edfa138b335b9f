package egress

import (
	"context"
	"net/netip"
	"slices"

	"github.com/vera-browser/vera-browser/internal/fault"
)

// Owns reports whether a host is the caller's: localhost, or an own= entry of --allow.
// Such a host is for the pages that the caller opened there.
func (g *Gate) Owns(host Host) bool { return g.currentRules().owns(host) }

// OwnsURL is Owns for a URL or an origin.
func (g *Gate) OwnsURL(address string) bool {
	host, ok := HostOf(address)
	return ok && g.Owns(host)
}

// OwnNames returns the names of the own= entries.
func (g *Gate) OwnNames() (names []string) {
	for _, p := range g.currentRules().allow {
		if p.own {
			names = append(names, p.name)
		}
	}
	return names
}

// Open judges a host that the caller itself is about to open, which opens it to own pages if it is the caller's.
// Only a refusal is an error: whether the host answers is for the navigation to find out.
func (g *Gate) Open(ctx context.Context, host Host) error {
	if _, err := g.permitted(ctx, host, g.upstream.carries(host)); fault.Is(err, fault.Blocked) {
		return err
	}
	if g.neverOpens && host.IsLocal() {
		return g.Admit(host, func() bool { return false })
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.ownOpened, g.localOpened = g.ownOpened || g.rules.owns(host), g.localOpened || host.IsLocal()
	return nil
}

// Admit judges who is asking for a host. Only the caller's own hosts care, unless --allow opens
// them to every page. isOwn is called only where its answer matters.
func (g *Gate) Admit(host Host, isOwn func() bool) error {
	g.mu.Lock()
	rules, opened := g.rules, g.localOpened || g.ownOpened && !host.IsLocal()
	g.mu.Unlock()
	if !rules.owns(host) || g.opensToAll(rules, host) || opened && isOwn() {
		return nil
	}
	if g.neverOpens && host.IsLocal() {
		return fault.New(fault.Blocked, "%s is the server's own machine, which is closed unless --allow names it", host).
			WithHint("start the server with --allow %s", host)
	}
	return fault.New(fault.Blocked, "%s is the caller's machine, which is closed to other sites' pages and redirects unless --allow names it", host).
		WithHint("open it directly; or, to let any site reach it (a sign-in that redirects back), add --allow %s", host)
}

func (g *Gate) opensToAll(rules Rules, host Host) bool {
	addrs := []netip.Addr{{}}
	if host.IsLocal() {
		addrs, _ = g.resolver.resolve(context.Background(), host, 0) // Local names need no look-up.
	}
	return !g.folders.has(host) && slices.ContainsFunc(addrs, func(addr netip.Addr) bool { return rules.allows(host, addr) })
}
