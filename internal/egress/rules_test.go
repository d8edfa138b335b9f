package egress

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/vera-browser/vera-browser/internal/fault"
)

// lookup knows a few made-up names, and asks no DNS server.
func lookup(_ context.Context, name string) (addrs []netip.Addr, err error) {
	known := map[string]string{
		"public.test": "93.184.216.34", "db.test": "10.0.0.5", "alias.test": "10.0.0.5", "a.corp.test": "10.1.0.1",
		"rebind.test": "127.0.0.1", "site.test": "127.0.0.1", "mixed.test": "10.0.0.5 93.184.216.34", "chrome": "10.0.0.9",
		"sidecar.test": "10.0.0.9", "xn--bcher-kva.test": "10.0.0.6",
	}
	for text := range strings.FieldsSeq(known[name]) {
		addrs = append(addrs, netip.MustParseAddr(text))
	}
	if addrs == nil {
		return nil, &net.DNSError{Err: "no such host", Name: name, IsNotFound: true}
	}
	return addrs, nil
}

func mustRules(t *testing.T, allow, deny string) Rules {
	t.Helper()
	rules, err := ParseRules(allow, deny)
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

func mustHost(t *testing.T, text string) Host {
	t.Helper()
	host, err := ParseHost(text, 80)
	if err != nil {
		t.Fatal(err)
	}
	return host
}

// dryGate notes the addresses that it would dial, and dials none.
func dryGate(rules Rules, dialled *[]string) *Gate {
	return NewGate(Options{
		Rules: rules, Lookup: lookup, DebugPorts: []Host{{"chrome", 9222}, {"10.0.0.9", 9222}, {"127.0.0.1", 9333}},
		Dial: func(_ context.Context, _, address string) (net.Conn, error) {
			*dialled = append(*dialled, address)
			return nil, errors.New("not dialled")
		},
	})
}

func TestRulesDecideWhatIsDialled(t *testing.T) {
	for _, c := range []struct{ allow, deny, host, want string }{
		{host: "public.test", want: "93.184.216.34:80"},
		{host: "[2606:4700::1]:443", want: "[2606:4700::1]:443"},
		{host: "mixed.test", want: "93.184.216.34:80"},
		{host: "App.Localhost.:3000", want: "127.0.0.1:3000 [::1]:3000"},
		{host: "0.0.0.0", want: "127.0.0.1:80 [::1]:80"},
		{host: "db.test", want: "--allow"},
		{host: "rebind.test", want: "--allow"},
		{allow: "localhost,*,0.0.0.0/0", host: "rebind.test", want: "--allow"},
		{allow: "rebind.test", host: "rebind.test", want: "127.0.0.1:80"},
		{allow: " DB.test , x", host: "db.test", want: "10.0.0.5:80"},
		{allow: "db.test", host: "alias.test", want: "--allow"},
		{allow: "db.test", host: "10.0.0.5", want: "--allow"},
		{allow: "http://db.test:81/", host: "db.test:81", want: "10.0.0.5:81"},
		{allow: "db.test:81", host: "db.test", want: "--allow"},
		{allow: "10.0.0.0/24", host: "alias.test", want: "10.0.0.5:80"},
		{allow: "*.corp.test", host: "a.corp.test", want: "10.1.0.1:80"},
		{allow: "*.b.test", host: "db.test", want: "--allow"},
		{allow: "bücher.test", host: "xn--bcher-kva.test", want: "10.0.0.6:80"},
		{allow: "*", host: "db.test", want: "10.0.0.5:80"},
		{allow: "own=db.test", host: "db.test", want: "10.0.0.5:80"},
		{allow: "own=db.test:81", host: "db.test", want: "--allow"},
		{allow: "own=10.0.0.5", host: "alias.test", want: "--allow"},
		{allow: "own=db.test", deny: "db.test", host: "db.test", want: "--deny"},
		{allow: "db.test", deny: "10.0.0.0/8", host: "db.test", want: "--deny"},
		{deny: "*.test", host: "unknown.test.", want: "--deny"},
		{deny: "93.184.216.34", host: "[::ffff:93.184.216.34]", want: "--deny"},
		{deny: "localhost", host: "127.0.0.2", want: "--deny"},
		{deny: "127.0.0.1", host: "localhost", want: "--deny"},
		{allow: "*", host: "chrome:9222", want: "debugging port"},
		{allow: "*", host: "sidecar.test:9222", want: "debugging port"},
		{allow: "localhost", host: "[::1]:9333", want: "debugging port"},
		{allow: "*", host: "chrome:80", want: "10.0.0.9:80"},
		{host: "unknown.test", want: "cannot resolve unknown.test"},
	} {
		var dialled []string
		_, err := dryGate(mustRules(t, c.allow, c.deny), &dialled).Dial(t.Context(), mustHost(t, c.host))
		if got := strings.Join(dialled, " "); got != c.want && (got != "" || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%+v: dialled %q: %v", c, got, err)
		}
	}
}

func TestInternalRangesAreRefused(t *testing.T) {
	for text := range strings.FieldsSeq(`10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.1.2.3 224.0.0.1 255.255.255.255
		198.18.0.1 fd00::1 fe80::1 fe80::1%eth0 ff02::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: ::10.0.0.1 64:ff9b::7f00:1`) {
		if err := (Rules{}).check(mustHost(t, text), netip.MustParseAddr(text)); !fault.Is(err, fault.Blocked) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestCheckForTheBrowsersOwnDialling(t *testing.T) {
	gate := dryGate(mustRules(t, "theirs.test", ""), nil)
	for name, permitted := range map[string]bool{"public.test": true, "theirs.test": true, "mixed.test": false, "unknown.test": false} {
		if err := gate.Check(t.Context(), Host{name, 80}); (err == nil) != permitted {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestBadPatternsAreUsageErrors(t *testing.T) {
	for _, text := range []string{"10.0.0.0/33", "a.test/path", "a*.test", "a.test:0", "a.test:99999", "a.test:x", "*.", "own=a.test"} {
		if _, err := ParseRules("", text); !fault.Is(err, fault.Usage) {
			t.Errorf("%s: %v", text, err)
		}
	}
	for _, text := range []string{"own=", "own=*", "own=*.a.test", "own=10.0.0.0/8"} {
		if _, err := ParseRules(text, ""); !fault.Is(err, fault.Usage) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestDenyBeatsAllowForAnyAddress(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		addr := netip.AddrFrom4([4]byte(rapid.SliceOfN(rapid.Byte(), 4, 4).Draw(t, "address")))
		network := netip.PrefixFrom(addr, rapid.IntRange(0, 32).Draw(t, "bits")).String()
		rules, err := ParseRules("*,a.test,"+network, network)
		for _, spelling := range []netip.Addr{addr, netip.AddrFrom16(addr.As16())} {
			if err != nil || rules.check(Host{"a.test", 80}, spelling) == nil {
				t.Fatalf("%s passed --deny %s (%v)", spelling, network, err)
			}
		}
	})
}

func FuzzParseHost(f *testing.F) {
	for _, seed := range []string{"a.test:80", "[::1]:1", "BÜCHER.test.", "*.x", "own=a.test"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = ParseRules(text, text)
		if host, err := ParseHost(text, 80); err == nil && !strings.Contains(text, "%") {
			if again, err := ParseHost(host.String(), 1); again != host {
				t.Errorf("%q is %v, and then %v (%v)", text, host, again, err)
			}
		}
	})
}
