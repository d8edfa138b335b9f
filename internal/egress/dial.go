package egress

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"os"
	"time"

	"github.com/vera-browser/vera-browser/internal/fault"
)

const (
	dialTimeout = 25 * time.Second
	// headStart is what one address gets before the next is tried beside it (RFC 8305).
	headStart = 250 * time.Millisecond
)

// link is a connection that the rules permitted, and that is cut when they no longer do.
type link struct {
	net.Conn
	gate *Gate
	host Host
	addr netip.Addr
	// proxy is set where the far end is an HTTP proxy that takes whole URLs.
	proxy *url.URL
}

func (l *link) Close() error {
	l.gate.mu.Lock()
	delete(l.gate.links, l)
	l.gate.mu.Unlock()
	return l.Conn.Close()
}

// Dial connects to a host, on an address that the rules permit.
func (g *Gate) Dial(ctx context.Context, host Host) (net.Conn, error) {
	opened, err := g.dial(ctx, host, true)
	if err != nil {
		return nil, err
	}
	return opened, nil
}

// dial is Dial for a stream of any bytes, or else for plain HTTP requests.
func (g *Gate) dial(ctx context.Context, host Host, stream bool) (*link, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	proxy := g.upstream.proxyFor(host, stream)
	addrs, err := g.permitted(ctx, host, proxy != nil)
	if err != nil {
		return nil, err
	}
	opened := &link{gate: g, host: host, addr: addrs[0]}
	switch {
	case g.folders.has(host):
		opened.Conn = g.folders.connect(host)
	case proxy == nil:
		opened.Conn, opened.addr, err = g.dialFirst(ctx, host, addrs)
	case stream || isSOCKS(proxy):
		opened.Conn, err = g.tunnelThrough(ctx, proxy, host)
	default:
		opened.proxy = proxy
		opened.Conn, err = g.dialProxy(ctx, proxy)
	}
	if err != nil {
		return nil, err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if err := g.rules.check(host, opened.addr); err != nil { // They may have changed meanwhile.
		_ = opened.Conn.Close()
		return nil, err
	}
	g.links[opened] = struct{}{}
	delete(g.causes, host.String())
	return opened, nil
}

// dialFirst returns the first of the addresses to answer. The very addresses that were judged
// are dialled, so a name that changes its answer gains nothing.
func (g *Gate) dialFirst(ctx context.Context, host Host, addrs []netip.Addr) (net.Conn, netip.Addr, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	type attempt struct {
		conn net.Conn
		addr netip.Addr
		err  error
	}
	attempts, over := make(chan attempt), make(chan struct{})
	defer close(over)
	try := func(addr netip.Addr) {
		conn, err := g.dialer(ctx, "tcp", netip.AddrPortFrom(addr, host.Port).String())
		select {
		case attempts <- attempt{conn, addr, err}:
		case <-over:
			if err == nil {
				_ = conn.Close()
			}
		}
	}
	var firstErr error
	for started, failed := 0, 0; failed < len(addrs); {
		var next <-chan time.Time
		if started < len(addrs) {
			go try(addrs[started])
			started++
			next = time.After(headStart)
		}
		select {
		case <-next:
		case done := <-attempts:
			if done.err == nil {
				return done.conn, done.addr, nil
			}
			if failed++; firstErr == nil {
				firstErr = done.err
			}
		}
	}
	return nil, netip.Addr{}, unreachable(host, firstErr)
}

// unreachable words a failed look-up or dial without Go's account of the calls that failed.
func unreachable(host Host, err error) error {
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return fault.New(fault.Navigation, "cannot resolve %s: %s", host.Name, lookup.Err).WithHint("check the name, and this machine's DNS")
	}
	failure := fault.New(fault.Navigation, "cannot connect to %s: %w", host, rootCause(err))
	if host.IsLocal() {
		return failure.WithHint("is the server running on this machine, on port %d?", host.Port)
	}
	return failure.WithHint("check the address, and that this machine can reach it")
}

func rootCause(err error) error {
	if call, ok := errors.AsType[*os.SyscallError](err); ok {
		return call.Err
	}
	if operation, ok := errors.AsType[*net.OpError](err); ok {
		return operation.Err
	}
	return err
}
