package actions

import (
	"context"
	"net"
	"net/netip"
	"strings"
)

// Tests need sites that are not localhost, and no DNS server: each name in .test is this machine.
func init() { //nolint:gochecknoinits // TestMain is in the external test package.
	lookupHost = func(_ context.Context, name string) ([]netip.Addr, error) {
		if strings.HasSuffix(name, ".test") {
			return []netip.Addr{netip.MustParseAddr("127.0.0.1")}, nil
		}
		return nil, &net.DNSError{Err: "no such host", Name: name, IsNotFound: true}
	}
}
