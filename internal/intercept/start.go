package intercept

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/netip"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/egress"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
)

const (
	// promptDialBack is the usual time for the browser's connection, within which it needs no watching.
	promptDialBack = 20 * time.Millisecond
	// dialBackPatience is how long that may take, once the browser is known to be dialling.
	dialBackPatience = 600 * time.Millisecond
)

// FirstTab opens a new context's first tab.
type FirstTab func(*page.Context) (*page.Tab, error)

// Start makes a context behind the gate, with its first tab, in place of any earlier one.
// Where the browser cannot dial back, Auto throws both away and makes them again.
func (r *Reach) Start(ctx context.Context, conn *cdpclient.Conn, options page.Options, first FirstTab) (*page.Tab, error) {
	link := conn.Link()
	r.gate.SetDebugPorts(debugPorts(link))
	_, obstacle := r.Mode()
	if r.config.Mode == Browser {
		return r.startWithoutProxy(ctx, conn, options, first)
	}
	if r.config.Mode != Agent && r.config.DialBack.Name == "" && link.Endpoint.TLS {
		// Pages' traffic and the proxy's password would cross in the clear what CDP crosses encrypted.
		obstacle = "the browser is behind TLS, so it is not asked to dial back"
	}
	if obstacle == "" {
		tab, failure, err := r.startWithProxy(ctx, conn, options, first)
		if err != nil || failure == "" {
			return tab, err
		}
		if r.config.Mode == Agent {
			return nil, fault.New(fault.BrowserUnreachable, "cannot use --network agent: %s", failure).
				WithHint("give the address at which the browser can reach this machine with --dial-back, or use --network auto")
		}
		obstacle = failure
	}
	r.mu.Lock()
	r.fallback = obstacle
	r.mu.Unlock()
	return r.startWithoutProxy(ctx, conn, options, first)
}

func debugPorts(link cdpclient.Link) []egress.Host {
	if link.Launched() {
		return nil
	}
	named, _ := egress.ParseHost(link.Endpoint.Host, link.Endpoint.Port)
	if addr := link.Remote.Addr().Unmap(); egress.IsInternal(addr) || !link.Endpoint.TLS {
		return []egress.Host{named, {Name: addr.WithZone("").String(), Port: link.Remote.Port()}}
	}
	return []egress.Host{named} // A hosted browser may share its address with any number of sites.
}

func (r *Reach) startWithoutProxy(ctx context.Context, conn *cdpclient.Conn, options page.Options, first FirstTab) (*page.Tab, error) {
	if upstream := r.config.Upstream; upstream != nil && upstream.Server != nil {
		options.ProxyServer = strings.TrimSuffix(upstream.Server.Scheme, "h") + "://" + upstream.Server.Host
		options.ProxyBypass = upstream.Bypass
	}
	options.PauseNewTargets = true // Nothing else stands between a popup and the network.
	return r.newFence(nil).open(ctx, conn, options, first)
}

// startWithProxy gives a failure, and no error, where the browser cannot dial back.
func (r *Reach) startWithProxy(ctx context.Context, conn *cdpclient.Conn, options page.Options, first FirstTab) (_ *page.Tab, failure string, _ error) {
	own := cmp.Or(conn.Link().Local.Addr().Unmap(), netip.AddrFrom4([4]byte{127, 0, 0, 1}))
	r.Stop() // It may hold the port that --dial-back names.
	proxy, err := egress.Listen(r.gate, r.listenAddress(own), r.refresh)
	if err != nil {
		return nil, "", err
	}
	_, port, _ := net.SplitHostPort(proxy.Addr().String())
	server := net.JoinHostPort(cmp.Or(r.config.DialBack.Name, own.WithZone("").String()), port)
	options.ProxyServer, options.EmptyURL = "http://"+server, proxy.ProbeURL
	tab, err := r.newFence(proxy).open(ctx, conn, options, first)
	if err != nil || conn.Link().Launched() && r.config.DialBack.Name == "" {
		return tab, "", err
	}
	if failure, err = probe(ctx, tab, proxy); err != nil || failure == "" {
		return tab, "", err
	}
	tab.Context().Discard()
	return nil, fmt.Sprintf("the browser cannot dial back to %s (%s)", server, failure), nil
}

// listenAddress is the one address that faces the browser, where that can be known.
func (r *Reach) listenAddress(own netip.Addr) string {
	back, host := r.config.DialBack, own.String()
	if named, err := netip.ParseAddr(back.Name); err == nil && isOwnAddress(named) {
		host = back.Name
	} else if back.Name != "" && !back.IsLocal() && own.IsLoopback() && runtime.GOOS == "linux" {
		host = "" // A container comes in over one of Docker's bridges. Docker Desktop forwards to loopback.
	}
	return net.JoinHostPort(host, strconv.Itoa(int(back.Port)))
}

func isOwnAddress(addr netip.Addr) bool {
	own, _ := net.InterfaceAddrs()
	return slices.ContainsFunc(own, func(other net.Addr) bool {
		prefix, err := netip.ParsePrefix(other.String())
		return err == nil && prefix.Addr() == addr
	})
}

// probe has the browser's network service ask the proxy for something. That needs no renderer,
// so it is over before the new tab's has started.
func probe(ctx context.Context, tab *page.Tab, proxy *egress.Proxy) (failure string, err error) {
	load := func(address string) *cdpclient.Call {
		return tab.Session().Go(ctx, "Network.loadNetworkResource", cdpclient.Params{
			"frameId": tab.Main().ID(), "url": address, "options": cdpclient.Params{"disableCache": true, "includeCredentials": false},
		})
	}
	attempt, late := load(proxy.ProbeURL), time.After(promptDialBack)
	var dialling <-chan struct{}
	var overdue <-chan time.Time
	for {
		select {
		case <-proxy.Reached:
			return "", nil
		case <-late:
			// Chrome refuses port 1 without dialling. Timing from that answer keeps a busy browser from passing for a walled one.
			dialling = load("http://vera-browser.invalid:1/").Done()
		case <-dialling:
			dialling, overdue = nil, time.After(dialBackPatience)
		case <-overdue:
			return unlessReached(proxy, "no connection came"), nil
		case <-attempt.Done():
			reply, err := attempt.Raw(ctx)
			if gone := cmp.Or(ctx.Err(), tab.Err()); gone != nil {
				return "", gone
			} else if err != nil {
				return unlessReached(proxy, err.Error()), nil
			}
			return unlessReached(proxy, cmp.Or(gjson.GetBytes(reply, "resource.netErrorName").Str, "something else answered")), nil
		case <-ctx.Done():
			return "", fmt.Errorf("waiting for the browser to dial back: %w", ctx.Err())
		}
	}
}

func unlessReached(proxy *egress.Proxy, failure string) string {
	select {
	case <-proxy.Reached:
		return ""
	default:
		return failure
	}
}
