//go:debug x509usefallbackroots=1

package egress

import (
	"crypto/x509"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/vera-browser/vera-browser/internal/fault"
)

var trustTestServers sync.Once

// corporateProxy wants ada's password, names each URL that it is asked for, and echoes in a tunnel.
func corporateProxy(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.Header.Get("Proxy-Authorization") != "Basic YWRhOnBAc3M=":
		w.WriteHeader(http.StatusProxyAuthRequired)
	case r.Method != http.MethodConnect:
		_, _ = io.WriteString(w, "proxied "+r.RequestURI)
	case r.Host == "forbidden.test:443":
		w.WriteHeader(http.StatusForbidden)
	default:
		conn, _, _ := http.NewResponseController(w).Hijack()
		_, _ = io.WriteString(conn, tunnelOpen)
		_, _ = io.Copy(conn, conn)
		_ = conn.Close()
	}
}

func through(t *testing.T, server string) fakeBrowser {
	t.Helper()
	upstream, err := ParseUpstream(server, "site.test")
	if err != nil {
		t.Fatal(err)
	}
	return newBrowser(t, Options{Upstream: upstream, Rules: mustRules(t, "site.test", "")})
}

func serveTLS(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	t.Helper()
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	trustTestServers.Do(func() {
		roots := x509.NewCertPool()
		roots.AddCert(server.Certificate())
		x509.SetFallbackRoots(roots)
	})
	return server
}

func TestHTTPAndHTTPSProxies(t *testing.T) {
	direct := strings.Replace(serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "direct") }).URL, "127.0.0.1", "site.test", 1)
	for _, proxy := range []*httptest.Server{serve(t, corporateProxy), serveTLS(t, corporateProxy)} {
		b := through(t, strings.Replace(proxy.URL, "://", "://ada:p%40ss@", 1))
		want(t, b.get("http://unknown.test/a"), "200 proxied http://unknown.test/a")
		want(t, b.get(direct+"/"), "200 direct")
		want(t, b.get("http://db.test/"), "--allow")
		want(t, b.get("http://intranet/"), "--allow")
		b.echoes("unknown.test:443")
		_, err := b.gate.Dial(t.Context(), Host{"forbidden.test", 443})
		want(t, fmt.Sprint(err), "answered 403 Forbidden for forbidden.test:443")

		b = through(t, strings.Replace(proxy.URL, "://", "://ada:wrong@", 1))
		want(t, b.get("http://unknown.test/"), "wants other credentials")
		_, err = b.gate.Dial(t.Context(), Host{"unknown.test", 443})
		want(t, fmt.Sprint(err), "wants other credentials")
		proxy.Close()
		want(t, b.get("http://unknown.test/"), "cannot be reached: connection refused")
	}
}

func TestAnHTTPSProxyMustProveItsName(t *testing.T) {
	proxy := serveTLS(t, func(http.ResponseWriter, *http.Request) { t.Error("the proxy got a request") })
	want(t, through(t, strings.Replace(proxy.URL, "127.0.0.1", "ada:pw@localhost", 1)).get("http://unknown.test/"), "certificate is valid for")
}

func TestABadProxyURLIsNotEchoed(t *testing.T) {
	if _, err := ParseUpstream("ftp://ada:hunter2@x", ""); !fault.Is(err, fault.Usage) || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}
