package cdpclient

import (
	"context"
	"net"
	"net/netip"
	"slices"
)

// Address is one browser of an endpoint.
type Address struct {
	Endpoint Endpoint
	// ips all lead to that browser, and are tried in order.
	ips []netip.Addr
	// shared is set where the endpoint's name has other browsers too.
	shared bool
}

// String names the browser, without secrets.
func (a Address) String() string {
	if a.shared {
		return a.Endpoint.String() + " (" + a.ips[0].String() + ")"
	}
	return a.Endpoint.String()
}

// Resolve returns the browsers behind the endpoint's name.
func (e Endpoint) Resolve(ctx context.Context) ([]Address, error) {
	ips, err := net.DefaultResolver.LookupNetIP(ctx, "ip", e.Host)
	if err != nil {
		return nil, unreachable(ctx, e.String(), StageName, err)
	}
	return e.browsersAt(ips), nil
}

// browsersAt tells replicas from one host's IPv4 and IPv6 addresses, and from a gateway's many.
func (e Endpoint) browsersAt(ips []netip.Addr) []Address {
	for i, ip := range ips {
		ips[i] = ip.Unmap()
	}
	slices.SortFunc(ips, netip.Addr.Compare) // IPv4 first
	ips = slices.Compact(ips)
	family := slices.DeleteFunc(slices.Clone(ips), func(ip netip.Addr) bool { return ip.Is4() != ips[0].Is4() })
	if len(family) <= 1 || e.TLS {
		return []Address{{Endpoint: e, ips: ips}}
	}
	addresses := make([]Address, len(family))
	for i, ip := range family {
		addresses[i] = Address{Endpoint: e, ips: []netip.Addr{ip}, shared: true}
	}
	return addresses
}
