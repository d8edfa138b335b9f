package egress

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// fakeBrowser speaks to a proxy as Chrome does.
type fakeBrowser struct {
	t     *testing.T
	gate  *Gate
	proxy *Proxy
}

func newBrowser(t *testing.T, options Options) fakeBrowser {
	t.Helper()
	options.Lookup = lookup
	gate := NewGate(options)
	proxy, err := Listen(gate, "127.0.0.1:0", func() {})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(gate.Close)
	t.Cleanup(proxy.Close)
	return fakeBrowser{t, gate, proxy}
}

func (b fakeBrowser) send(line string, fields ...string) (net.Conn, *bufio.Reader) {
	b.t.Helper()
	conn, err := net.Dial("tcp", b.proxy.Addr().String())
	if err != nil {
		b.t.Fatal(err)
	}
	b.t.Cleanup(func() { _ = conn.Close() })
	fields = append(fields, "Proxy-Authorization: "+basicAuth(b.proxy.Credentials), "Host: x")
	_, _ = fmt.Fprintf(conn, "%s HTTP/1.1\r\n%s\r\n\r\n", line, strings.Join(fields, "\r\n"))
	return conn, bufio.NewReader(conn)
}

// get returns the status and body, or "failed: " and the cause.
func (b fakeBrowser) get(address string, fields ...string) string {
	b.t.Helper()
	_, in := b.send("GET "+address, fields...)
	response, err := http.ReadResponse(in, nil)
	if err != nil {
		return fmt.Sprint("failed: ", b.gate.Cause(address))
	}
	defer func() { _ = response.Body.Close() }()
	body, _ := io.ReadAll(response.Body)
	return fmt.Sprint(response.StatusCode, " ", string(body))
}

// echoes checks that a tunnel to a host sends back what it gets, and returns the tunnel.
func (b fakeBrowser) echoes(host string) *bufio.Reader {
	b.t.Helper()
	conn, in := b.send("CONNECT " + host)
	_, _ = io.WriteString(conn, "ping")
	got := make([]byte, len(tunnelOpen+"ping"))
	_, _ = io.ReadFull(in, got)
	want(b.t, string(got), tunnelOpen+"ping")
	return in
}

// echoServer sends back all that it gets, and returns its port.
func echoServer(t *testing.T) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() { _, _ = io.Copy(conn, conn); _ = conn.Close() }()
		}
	}()
	return listener.Addr().(*net.TCPAddr).Port
}

func serve(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

func want(t *testing.T, got, part string) {
	t.Helper()
	if !strings.Contains(got, part) {
		t.Errorf("got %q, want %q in it", got, part)
	}
}

func TestRequestsArriveAsSentWithoutThePassword(t *testing.T) {
	b := newBrowser(t, Options{Rules: mustRules(t, "site.test", "")})
	_, in := b.send(fmt.Sprintf("GET http://site.test:%d/100%%|?a;b", echoServer(t)), "sec-ch-ua: x", "Proxy-Connection: keep-alive")
	const direct = "GET /100%|?a;b HTTP/1.1\r\nsec-ch-ua: x\r\nConnection: keep-alive\r\nHost: x\r\n\r\n"
	got := make([]byte, len(direct))
	_, _ = io.ReadFull(in, got)
	want(t, string(got), direct)
}

func TestAnotherSessionsPasswordIsRefused(t *testing.T) {
	b, other := newBrowser(t, Options{}), newBrowser(t, Options{})
	want(t, b.get("http://localhost/", "Proxy-Authorization: "+basicAuth(other.proxy.Credentials)), "407")
}

func TestLocalhostIsForTheCallersOwnPages(t *testing.T) {
	var hits atomic.Int32
	address := serve(t, func(http.ResponseWriter, *http.Request) { hits.Add(1) }).URL + "/"
	host, _ := HostOf(address)
	b := newBrowser(t, Options{})
	want(t, b.get(address, "Sec-Fetch-Site: none"), "closed to other sites")
	if err := b.gate.Open(t.Context(), host); err != nil {
		t.Fatal(err)
	}
	want(t, b.get(address, "Sec-Fetch-Site: same-origin"), "200")
	want(t, b.get(address, "Sec-Fetch-Site: cross-site", "Origin: http://localhost:1"), "200")
	want(t, b.get(address, "Sec-Fetch-Site: cross-site", "Origin: http://localhost.evil.test"), "closed to other sites")
	want(t, b.get(address, "Sec-Fetch-Site: cross-site", "Referer: http://public.test/"), "closed to other sites")
	b.gate.Askers.Begin("1", address, Stranger)
	want(t, b.get(address, "Sec-Fetch-Site: none"), "closed to other sites")
	b.gate.Askers.Begin("1", address, Unclear)
	want(t, b.get(address, "Sec-Fetch-Site: none"), "200")
	want(t, b.get(address, "Sec-Fetch-Site: cross-site"), "closed to other sites")
	b.gate.Askers.End("1")
	go b.gate.Askers.Begin("2", address+"#part", Own)
	want(t, b.get(address, "Sec-Fetch-Site: cross-site"), "200")
	b.gate.SetRules(mustRules(t, "localhost", ""))
	want(t, b.get(address, "Origin: http://public.test"), "200")
	if hits.Load() != 5 {
		t.Errorf("the server got %d requests", hits.Load())
	}
}

func TestNewRulesCutAnOpenTunnel(t *testing.T) {
	b := newBrowser(t, Options{Rules: mustRules(t, "site.test", "")})
	in := b.echoes(fmt.Sprint("site.test:", echoServer(t)))
	b.gate.SetRules(Rules{})
	if _, err := in.ReadByte(); err == nil {
		t.Error("the tunnel is still open")
	}
}

func TestFailuresHaveTheirCauseAndNoPage(t *testing.T) {
	gone := serve(t, nil)
	gone.Close()
	asksForProxyLogin := serve(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusProxyAuthRequired) })
	b := newBrowser(t, Options{Rules: mustRules(t, "localhost", "")})
	want(t, b.get(gone.URL+"/"), "failed: cannot connect to "+gone.Listener.Addr().String()+": connection refused")
	want(t, b.get("http://unknown.test/"), "failed: cannot resolve unknown.test: no such host")
	want(t, b.get(asksForProxyLogin.URL+"/"), "only a proxy may")
}

func TestFolderIsServedWithoutItsSecrets(t *testing.T) {
	top := t.TempDir()
	for _, name := range []string{"outside.html", "site/a b#.html", "site/.env", "site/.git/config", "site/sub/index.html", "site/bare/x.css"} {
		_ = os.MkdirAll(filepath.Dir(filepath.Join(top, name)), 0o700)
		_ = os.WriteFile(filepath.Join(top, name), []byte(name), 0o600)
	}
	for name, target := range map[string]string{"out.html": "../outside.html", "up": "..", "env": ".env", "in.css": "bare/x.css"} {
		_ = os.Symlink(target, filepath.Join(top, "site", name))
	}
	b := newBrowser(t, Options{})
	address, err := b.gate.ServeFile(filepath.Join(top, "site/a b#.html"))
	host, _ := HostOf(address)
	if err != nil || b.gate.Open(t.Context(), host) != nil {
		t.Fatal(err)
	}
	want(t, b.get(address, "Sec-Fetch-Site: same-origin"), "200 site/a b#.html")
	for path, answer := range map[string]string{
		"sub/": "200 site/sub/index.html", "sub": "302", "in.css": "200 site/bare/x.css", "": "404", "bare/": "404", ".env": "404",
		"%2eenv": "404", ".git/config": "404", "env": "404", "out.html": "404", "up/outside.html": "404", "..%2foutside.html": "404",
	} {
		want(t, path+" "+b.get("http://"+host.Name+"/"+path, "Sec-Fetch-Site: same-origin"), path+" "+answer)
	}
	for _, name := range []string{"site/.env", "site/out.html", "site/missing.html", "site/bare"} {
		if _, err := b.gate.ServeFile(filepath.Join(top, name)); err == nil {
			t.Errorf("%s was opened", name)
		}
	}
}

func FuzzReadHead(f *testing.F) {
	f.Add("POST http://a.test/x HTTP/1.1\r\nproxy-authorization: Basic x\r\nContent-Length: 3\r\n\r\nabc")
	f.Fuzz(func(t *testing.T, text string) {
		request, err := readHead(bufio.NewReader(strings.NewReader(text)))
		if err != nil {
			return
		}
		relayed, err := readHead(bufio.NewReader(strings.NewReader(string(request.forServer(request.path())))))
		if err != nil || relayed.get("Proxy-Authorization") != "" || relayed.bodyLength != request.bodyLength {
			t.Errorf("%q was relayed as %+v (%v)", text, relayed, err)
		}
	})
}
