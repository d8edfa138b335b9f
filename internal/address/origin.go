package address

import (
	"net/netip"
	"net/url"
	"strings"

	"golang.org/x/net/idna"
)

// Host spells a host as Chrome does: in lower case and ASCII, an IPv6 address in brackets.
func Host(name string) (host string, ok bool) {
	if ip, err := netip.ParseAddr(strings.Trim(name, "[]")); err == nil && ip.Is6() {
		return "[" + ip.String() + "]", true
	}
	host, err := idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false)).ToASCII(name)
	return host, err == nil && host != "" && !strings.ContainsAny(host, ` "#%/:<>?@[\]^|`)
}

// Origin spells the origin of an http or https URL as a page's location.origin, and is empty for any other.
// It reads no further than the host, as browsers send paths that net/url refuses.
func Origin(text string) string {
	scheme, rest, _ := strings.Cut(strings.TrimSpace(text), "://")
	parsed, err := url.Parse(scheme + "://" + rest[:strings.IndexAny(rest+"/", `/\?#`)])
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return ""
	}
	host, ok := Host(parsed.Hostname())
	if !ok {
		return ""
	}
	if port := parsed.Port(); port != "" && parsed.Scheme+port != "http80" && parsed.Scheme+port != "https443" {
		host += ":" + port
	}
	return parsed.Scheme + "://" + host
}
