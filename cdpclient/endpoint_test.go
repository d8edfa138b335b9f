package cdpclient

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"strings"
	"testing"

	"github.com/vera-browser/vera-browser/internal/fault"
)

func TestEndpointSpellings(t *testing.T) {
	for spelling, want := range map[string]Endpoint{
		"chrome":                              {Host: "chrome", Port: 9222},
		"Chrome:9333":                         {Host: "chrome", Port: 9333},
		"http://chrome:9222/":                 {Host: "chrome", Port: 9222},
		"HTTP://chrome:9222/json/version":     {Host: "chrome", Port: 9222},
		"ws://[::1]:9222":                     {Host: "::1", Port: 9222, socket: true},
		"ws://chrome:9222/devtools/browser/x": {Host: "chrome", Port: 9222, socket: true, path: "/devtools/browser/x"},
		"wss://host.test?token=a,b":           {Host: "host.test", Port: 443, TLS: true, socket: true, query: "token=a,b"},
		"https://host.test/cdp/":              {Host: "host.test", Port: 443, TLS: true, path: "/cdp"},
	} {
		if got, err := ParseEndpoints(spelling); err != nil || len(got) != 1 || got[0] != want {
			t.Errorf("%q gave %#v, %v; want %#v", spelling, got, err, want)
		}
	}
}

func TestBadEndpointsDoNotRepeatTheirToken(t *testing.T) {
	for _, spelling := range []string{",", "ftp://h?token=hush", "ws://h:99999?token=hush", "ws://:9222?token=hush", "ws://h/devtools/page/hush", "ws://h:x/%zz?token=hush"} {
		if _, err := ParseEndpoints(spelling); !fault.Is(err, fault.Usage) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%q gave %v", spelling, err)
		}
	}
}

func TestEndpointListsKeepTheirMembers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 500 {
		var list strings.Builder
		var want []string
		for range 1 + random.IntN(4) {
			address := fmt.Sprintf("%s:%d", pick("chrome", "a.b.test", "192.0.2.7", "[2001:db8::1]"), 1+random.IntN(65535))
			list.WriteString(pick("ws://", "http://", "wss://") + address + pick("", "/", "/p?token=1,2") + pick(",", " ", ", ", "\n"))
			want = append(want, address)
		}
		if got, err := ParseEndpoints(list.String()); err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
			t.Fatalf("%q gave %v, %v; want %v", list.String(), got, err, want)
		}
	}
}

func FuzzParseEndpoints(f *testing.F) {
	f.Add("ws://u:p@chrome:9222/a?b=c,chrome")
	f.Fuzz(func(t *testing.T, list string) {
		endpoints, err := ParseEndpoints(list)
		if (err == nil) == (len(endpoints) == 0) {
			t.Fatalf("%v and %v", endpoints, err)
		}
		for _, e := range endpoints {
			if e.Host == "" || e.Port == 0 {
				t.Fatalf("%q gave %#v", list, e)
			}
		}
	})
}

func TestReplicasAreToldFromOneHostsAddresses(t *testing.T) {
	for ips, want := range map[string]int{
		"::1 127.0.0.1": 1, "192.0.2.1 192.0.2.2 192.0.2.3": 3, "192.0.2.1 192.0.2.2 2001:db8::1 2001:db8::2": 2,
		"2001:db8::1 2001:db8::2": 2, "192.0.2.1 ::ffff:192.0.2.1": 1,
	} {
		var addresses []netip.Addr
		for ip := range strings.FieldsSeq(ips) {
			addresses = append(addresses, netip.MustParseAddr(ip))
		}
		if got := (Endpoint{Host: "chrome"}).browsersAt(addresses); len(got) != want {
			t.Errorf("%s are %d browsers, want %d", ips, len(got), want)
		}
	}
}

func TestHeadersStayOneLine(t *testing.T) {
	if header, err := ParseHeaders([]string{" X-Key : a:b, c "}); err != nil || header.Get("X-Key") != "a:b, c" {
		t.Errorf("got %v, %v", header, err)
	}
	for _, line := range []string{"hush", "A b: hush", "A: hush\r\nB: c"} {
		if _, err := ParseHeaders([]string{line}); err == nil || strings.Contains(err.Error(), "hush") {
			t.Errorf("%q gave %v", line, err)
		}
	}
}
