package actions_test

import (
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/vera-browser/vera-browser/actions"
)

func TestUpstreamProxyWithCredentials(t *testing.T) {
	inBothModes(t, func(t *testing.T, w *world) {
		proxy := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Proxy-Authorization") != "Basic YWRhOnB3" {
				rw.Header().Set("Proxy-Authenticate", `Basic realm="corp"`)
				rw.WriteHeader(http.StatusProxyAuthRequired)
			}
			_, _ = io.WriteString(rw, "<title>Proxied</title>proxied")
		}))
		t.Cleanup(proxy.Close)
		through := func(credentials string) *world {
			return newWorld(t, actions.Config{Network: w.mode, Proxy: credentials + "@" + proxy.Listener.Addr().String(), ProxyBypass: []string{"friend.test"}})
		}
		w = through("ada:pw")
		if got := fmt.Sprint(w.open(w.site+"/sink").Title, w.open(w.friend+"/sink").Title, w.open(w.URL+"/sink").Title); got != "ProxiedSinkSink" {
			t.Errorf("the titles are %s", got)
		}
		w = through("ada:wrong")
		w.failToOpen(w.site+"/sink", "navigation_failed", "wants other credentials")
	})
}

// socksProxy serves SOCKS 5 (RFC 1928), with a login (RFC 1929) unless that is empty. It knows one
// name, which nobody else can resolve: behind.example is this machine.
func socksProxy(t *testing.T, login string) (address string) {
	t.Helper()
	listener := must(net.Listen("tcp", "127.0.0.1:0"))(t)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go serveSOCKS(conn, login)
		}
	}()
	return listener.Addr().String()
}

func serveSOCKS(conn net.Conn, login string) {
	defer func() { _ = conn.Close() }()
	read := func(n byte) []byte {
		data := make([]byte, n)
		_, _ = io.ReadFull(conn, data)
		return data
	}
	counted := func() string { return string(read(read(1)[0])) }
	say := func(data ...byte) { _, _ = conn.Write(data) }
	switch methods := read(read(2)[1]); {
	case login == "":
		say(5, 0)
	case !slices.Contains(methods, 2):
		say(5, 0xff)
		return
	default:
		say(5, 2)
		if read(1); counted()+":"+counted() != login {
			say(1, 1)
			return
		}
		say(1, 0)
	}
	read(4)
	name, port := counted(), binary.BigEndian.Uint16(read(2))
	if name != "behind.example" {
		say(5, 4, 0, 1, 0, 0, 0, 0, 0, 0)
		return
	}
	server, err := net.Dial("tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return
	}
	say(5, 0, 0, 1, 0, 0, 0, 0, 0, 0)
	go func() { _, _ = io.Copy(server, conn); _ = server.Close() }()
	_, _ = io.Copy(conn, server)
}

func TestSOCKSProxy(t *testing.T) {
	inBothModes(t, func(t *testing.T, w *world) {
		w = newWorld(t, actions.Config{Network: w.mode, Proxy: "socks5h://" + socksProxy(t, "")})
		for _, origin := range []string{w.Other, w.secure()} {
			behind := strings.Replace(origin, "127.0.0.1", "behind.example", 1)
			must(w.s.Open(t.Context(), actions.OpenInput{URL: behind + "/sink?page", Emulation: actions.Emulation{IgnoreHTTPSErrors: new(true)}}))(t)
			w.tryAll(behind)
			w.sank(append(allWays, "page")...)
		}
		w.failToOpen(w.private, "blocked", "--allow")
		w.failToOpen("http://other.example/", "navigation_failed", "the proxy", "other.example")
	})
}

func TestSOCKSProxyWithALogin(t *testing.T) {
	t.Parallel()
	proxy := socksProxy(t, "ada:p@ss")
	through := func(mode, credentials string) (w *world, url string) {
		w = newWorld(t, actions.Config{Network: mode, Proxy: "socks5://" + credentials + proxy})
		return w, strings.Replace(w.URL, "localhost", "behind.example", 1) + "/sink"
	}
	if w, url := through("agent", "ada:p%40ss@"); w.open(url).Title != "Sink" {
		t.Error("the page did not come through the proxy")
	}
	for _, credentials := range []string{"", "ada:wrong@"} {
		w, url := through("agent", credentials)
		w.failToOpen(url, "navigation_failed", "the proxy "+proxy, "authentication")
	}
	w, url := through("browser", "ada:p%40ss@")
	w.failToOpen(url, "navigation_failed", "no SOCKS credentials", "--dial-back")
}

func TestAnHTTPSProxyThatIsNotTrustedIsNamed(t *testing.T) {
	inBothModes(t, func(t *testing.T, w *world) {
		w = newWorld(t, actions.Config{Network: w.mode, Proxy: w.secure()})
		w.failToOpen(w.site+"/sink?page", "navigation_failed", "proxy", "certificate", "--proxy")
		w.sank()
	})
}
