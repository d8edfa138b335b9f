// Package egress decides what pages may reach and carries their traffic: the rules, a dialer
// that holds to them, and the proxy through which a distant browser uses the caller's network.
package egress

import (
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/net/idna"
)

// Host is a server as a URL names it. Name is in lower case, with no brackets or final dot.
type Host struct {
	Name string
	Port uint16
}

func (h Host) String() string { return net.JoinHostPort(h.Name, strconv.Itoa(int(h.Port))) }

// HostOf returns the server of an http, https, ws or wss URL, or of the origin of a blob: URL.
// It reads no further than the host, as browsers send paths that net/url refuses.
func HostOf(address string) (Host, bool) {
	scheme, rest, _ := strings.Cut(strings.TrimPrefix(address, "blob:"), "://")
	if end := strings.IndexAny(rest, `/?#\`); end >= 0 {
		rest = rest[:end]
	}
	port := uint16(80)
	switch strings.ToLower(scheme) {
	case "http", "ws":
	case "https", "wss":
		port = 443
	default:
		return Host{}, false
	}
	host, err := ParseHost(rest[strings.LastIndexByte(rest, '@')+1:], port)
	return host, err == nil
}

// ParseHost reads "name", "name:port", "[::1]:port" or a bare IPv6 address.
func ParseHost(text string, defaultPort uint16) (Host, error) {
	if addr, err := netip.ParseAddr(text); err == nil {
		return Host{addr.String(), defaultPort}, nil
	}
	authority := url.URL{Host: text}
	host := Host{strings.TrimSuffix(strings.ToLower(authority.Hostname()), "."), defaultPort}
	if digits := authority.Port(); digits != "" {
		port, err := strconv.ParseUint(digits, 10, 16)
		if err != nil || port == 0 {
			return Host{}, fmt.Errorf("%s is not a port", digits)
		}
		host.Port = uint16(port)
	}
	if addr, err := netip.ParseAddr(host.Name); err == nil {
		host.Name = addr.String()
		return host, nil
	}
	if strings.ContainsFunc(host.Name, func(r rune) bool { return r > '~' }) {
		host.Name, _ = idna.Lookup.ToASCII(host.Name) // What it cannot convert fails below.
	}
	if host.Name == "" || strings.HasSuffix(host.Name, ".") || strings.Trim(host.Name, "abcdefghijklmnopqrstuvwxyz0123456789-_.") != "" {
		return Host{}, fmt.Errorf("%q is not a host", text)
	}
	return host, nil
}

// IsLocal reports whether the host is, by its name alone, the caller's own machine.
func (h Host) IsLocal() bool {
	if addr, err := netip.ParseAddr(h.Name); err == nil {
		return isLoopback(addr)
	}
	return h.Name == "localhost" || strings.HasSuffix(h.Name, ".localhost")
}

// soundsInternal is all that can be said of a name that only someone else resolves.
func (h Host) soundsInternal() bool {
	dot := strings.LastIndexByte(h.Name, '.')
	return dot < 0 || slices.Contains([]string{"local", "internal", "lan", "home", "corp", "arpa", "svc", "localdomain"}, h.Name[dot+1:])
}

// isLoopback counts 0.0.0.0 and ::, which reach the same machine.
func isLoopback(addr netip.Addr) bool {
	addr = addr.Unmap().WithZone("")
	return addr.IsLoopback() || addr.IsUnspecified()
}

// reservedRanges are those outside the public internet that netip has no method for.
var reservedRanges = sync.OnceValue(func() (ranges []netip.Prefix) {
	for _, text := range []string{
		"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "198.18.0.0/15", "240.0.0.0/4",
		"168.63.129.16/32", // Azure's host agent
		"::/96", "64:ff9b:1::/48", "2001::/32", "fec0::/10",
	} {
		ranges = append(ranges, netip.MustParsePrefix(text))
	}
	return ranges
})

// IsInternal reports whether an address is outside the public internet.
func IsInternal(addr netip.Addr) bool {
	addr = destination(addr)
	return !addr.IsGlobalUnicast() || addr.IsPrivate() ||
		slices.ContainsFunc(reservedRanges(), func(reserved netip.Prefix) bool { return reserved.Contains(addr) })
}

// destination returns the IPv4 address inside a mapped, NAT64 or 6to4 one, and any other as it is.
func destination(addr netip.Addr) netip.Addr {
	addr = addr.Unmap().WithZone("")
	switch b := addr.As16(); {
	case [12]byte(b[:12]) == [12]byte{1: 0x64, 2: 0xff, 3: 0x9b}:
		return netip.AddrFrom4([4]byte(b[12:]))
	case b[0] == 0x20 && b[1] == 0x02:
		return netip.AddrFrom4([4]byte(b[2:6]))
	}
	return addr
}
