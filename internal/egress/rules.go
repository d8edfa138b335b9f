package egress

import (
	"errors"
	"net/netip"
	"slices"
	"strings"
	"unicode"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/redact"
)

// Rules are the caller's --allow and --deny. The zero value leaves pages the public internet.
type Rules struct{ allow, deny []pattern }

// ownPrefix marks an entry of --allow as another machine of the caller's, which is guarded as localhost is.
const ownPrefix = "own="

// pattern is one entry of a list: a range where that is valid, else a name.
type pattern struct {
	text    string
	name    string // "*", "*.suffix" or a whole name
	network netip.Prefix
	port    uint16 // 0 for any
	own     bool
}

// ParseRules reads two comma-separated lists of hosts, *.suffix patterns and CIDR ranges.
func ParseRules(allow, deny string) (rules Rules, err error) {
	if rules.allow, err = parseList("--allow", allow); err == nil {
		rules.deny, err = parseList("--deny", deny)
	}
	return rules, err
}

func parseList(flag, list string) (patterns []pattern, err error) {
	for text := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		parse := parsePattern
		if flag == "--allow" && strings.HasPrefix(text, ownPrefix) {
			parse = parseOwn
		}
		parsed, err := parse(text)
		if err != nil {
			return nil, fault.New(fault.Usage, "cannot read %s %s: %w", flag, redact.URL(text), err).
				WithHint("give hosts, *.suffix patterns or CIDR ranges, as in %s 'app.test:8080,*.corp.test,10.0.0.0/8'", flag)
		}
		patterns = append(patterns, parsed)
	}
	return patterns, nil
}

func parsePattern(text string) (pattern, error) {
	if network, err := netip.ParsePrefix(text); err == nil {
		if network.Addr().Is4In6() && network.Bits() >= 96 {
			network = netip.PrefixFrom(network.Addr().Unmap(), network.Bits()-96)
		}
		return pattern{text: text, network: network.Masked()}, nil
	}
	if text == "*" {
		return pattern{text: text, name: text}, nil
	}
	name := text
	if _, afterScheme, ok := strings.Cut(text, "://"); ok {
		name = strings.TrimSuffix(afterScheme, "/")
	}
	if strings.ContainsAny(name, "/@") {
		return pattern{}, errors.New("it is neither a host nor a range")
	}
	wildcard := ""
	if suffix, ok := strings.CutPrefix(strings.TrimPrefix(name, "*"), "."); ok {
		name, wildcard = suffix, "*."
	}
	host, err := ParseHost(name, 0)
	if addr, notAddr := netip.ParseAddr(host.Name); notAddr == nil && wildcard == "" {
		addr = destination(addr)
		return pattern{text: text, network: netip.PrefixFrom(addr, addr.BitLen()), port: host.Port}, nil
	}
	return pattern{text: text, name: wildcard + host.Name, port: host.Port}, err
}

// parseOwn takes one name alone, as another site could point a name of its own at an address.
func parseOwn(text string) (pattern, error) {
	host, err := ParseHost(strings.TrimPrefix(text, ownPrefix), 0)
	return pattern{text: text, name: host.Name, port: host.Port, own: true}, err
}

// matches takes the zero address for a name that has not been resolved.
func (p pattern) matches(host Host, addr netip.Addr) bool {
	switch {
	case p.port != 0 && p.port != host.Port:
		return false
	case p.network.IsValid():
		return p.network.Contains(destination(addr))
	case p.name == "localhost":
		return host.IsLocal()
	case strings.HasPrefix(p.name, "*"):
		return strings.HasSuffix(host.Name, p.name[1:])
	}
	return p.name == host.Name
}

func (p pattern) matchesEverything() bool {
	return p.name == "*" || p.network.IsValid() && p.network.Bits() == 0
}

// allows reports whether --allow opens the host to every page. The caller's own machines take more than a catch-all.
func (r Rules) allows(host Host, addr netip.Addr) bool {
	guarded := isLoopback(addr) || r.owns(host)
	return slices.ContainsFunc(r.allow, func(p pattern) bool {
		return !p.own && p.matches(host, addr) && (!guarded || !p.matchesEverything())
	})
}

// owns reports whether the host is the caller's: localhost, or one that --allow calls its own.
func (r Rules) owns(host Host) bool {
	return host.IsLocal() || slices.ContainsFunc(r.allow, func(p pattern) bool { return p.own && p.matches(host, netip.Addr{}) })
}

// names reports whether the host may be dialled whatever its address is.
func (r Rules) names(host Host) bool { return r.owns(host) || r.allows(host, netip.Addr{}) }

func (r Rules) denies(host Host, addr netip.Addr) error {
	for _, p := range r.deny {
		if p.matches(host, addr) || p.name == "localhost" && isLoopback(addr) && p.matches(Host{p.name, host.Port}, addr) {
			return fault.New(fault.Blocked, "%s is refused by --deny %s", host.Name, p.text).
				WithHint("take it out of --deny or VERA_BROWSER_DENY, which beat --allow")
		}
	}
	return nil
}

// check judges one address of a host, or the zero address where that is unknown.
// Who may ask for the caller's own hosts is the gate's concern.
func (r Rules) check(host Host, addr netip.Addr) error {
	if err := r.denies(host, addr); err != nil {
		return err
	}
	switch {
	case r.owns(host), r.allows(host, addr):
		return nil
	case !addr.IsValid() && host.soundsInternal():
		return notAllowed(host, "is an internal name")
	case !addr.IsValid(), !IsInternal(addr):
		return nil
	case addr.String() == host.Name:
		return notAllowed(host, "is a private or internal address")
	}
	return notAllowed(host, "has the private or internal address "+addr.String())
}

func notAllowed(host Host, why string) error {
	return fault.New(fault.Blocked, "%s %s, and --allow does not name it", host.Name, why).
		WithHint("if pages should reach it, add --allow %s", host.Name)
}
