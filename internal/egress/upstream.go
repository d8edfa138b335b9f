package egress

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/base64"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpproxy"
	"golang.org/x/net/proxy"

	"github.com/vera-browser/vera-browser/internal/fault"
)

// Upstream is the proxy that pages' traffic leaves through. A nil one dials directly.
type Upstream struct {
	// Server and Bypass are what the caller named. Server is nil where the environment chooses.
	Server *url.URL
	Bypass []string

	choose func(*url.URL) (*url.URL, error)
}

// ParseUpstream reads --proxy, and a bypass list in the syntax of NO_PROXY.
func ParseUpstream(server, bypass string) (*Upstream, error) {
	if server = strings.TrimSpace(server); !strings.Contains(server, "://") {
		server = "http://" + server
	}
	parsed, err := url.Parse(server)
	if err != nil || parsed.Hostname() == "" || !slices.Contains([]string{"http", "https", "socks5", "socks5h"}, parsed.Scheme) {
		// Neither the text nor the parser's error is shown: a password that broke it would be too.
		return nil, fault.New(fault.Usage, "cannot read --proxy: it is not the URL of an http, https or socks5 proxy").
			WithHint("write it as http://USER:PASSWORD@HOST:PORT, with the password percent-encoded")
	}
	hosts := strings.FieldsFunc(bypass, func(r rune) bool { return r == ',' || r == ';' || r == ' ' })
	config := httpproxy.Config{HTTPProxy: server, HTTPSProxy: server, NoProxy: strings.Join(hosts, ",")}
	return &Upstream{Server: parsed, Bypass: hosts, choose: config.ProxyFunc()}, nil
}

// UpstreamFromEnvironment follows HTTP_PROXY, HTTPS_PROXY and NO_PROXY, as a browser here would.
func UpstreamFromEnvironment() *Upstream {
	return &Upstream{choose: httpproxy.FromEnvironment().ProxyFunc()}
}

func (u *Upstream) carries(host Host) bool {
	return u.proxyFor(host, true) != nil || u.proxyFor(host, false) != nil
}

func (u *Upstream) proxyFor(host Host, stream bool) *url.URL {
	if u == nil || host.IsLocal() {
		return nil
	}
	target := &url.URL{Scheme: "http", Host: host.String()}
	if stream {
		target.Scheme = "https"
	}
	chosen, _ := u.choose(target) // It fails only inside a CGI script.
	return chosen
}

func isSOCKS(server *url.URL) bool { return strings.HasPrefix(server.Scheme, "socks") }

// dialProxy is outside the rules: the caller, not a page, chose this address.
func (g *Gate) dialProxy(ctx context.Context, server *url.URL) (net.Conn, error) {
	port := server.Port()
	if port == "" {
		port = server.Scheme // A service name.
	}
	conn, err := g.dialer(ctx, "tcp", net.JoinHostPort(server.Hostname(), port))
	if err == nil && server.Scheme == "https" {
		secured := tls.Client(conn, &tls.Config{ServerName: server.Hostname()})
		if conn, err = secured, secured.HandshakeContext(ctx); err != nil {
			_ = conn.Close()
		}
	}
	if err != nil {
		return nil, proxyFailed(server, "cannot be reached: %w", rootCause(err))
	}
	return conn, nil
}

func (g *Gate) tunnelThrough(ctx context.Context, server *url.URL, host Host) (net.Conn, error) {
	if isSOCKS(server) {
		return dialSOCKS(ctx, server, host)
	}
	conn, err := g.dialProxy(ctx, server)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: host.String()}, Host: host.String(), Header: http.Header{}}
	if server.User != nil {
		request.Header.Set("Proxy-Authorization", basicAuth(server.User))
	}
	_ = request.Write(conn) // A failure shows in the read.
	// Browsers speak first in a tunnel, so the reader holds nothing past the response.
	response, err := http.ReadResponse(bufio.NewReader(conn), request) //nolint:bodyclose // The body is the tunnel.
	switch {
	case err != nil:
		err = proxyFailed(server, "did not answer for %s: %w", host, rootCause(err))
	case response.StatusCode == http.StatusProxyAuthRequired:
		err = proxyWantsCredentials(server)
	case response.StatusCode/100 != 2:
		err = proxyFailed(server, "answered %d %s for %s", response.StatusCode, http.StatusText(response.StatusCode), host)
	default:
		return conn, nil
	}
	_ = conn.Close()
	return nil, err
}

func dialSOCKS(ctx context.Context, server *url.URL, host Host) (conn net.Conn, err error) {
	dialer, err := proxy.FromURL(server, proxy.Direct)
	if socks, ok := dialer.(proxy.ContextDialer); ok {
		conn, err = socks.DialContext(ctx, "tcp", host.String())
	}
	if err != nil {
		return nil, proxyFailed(server, "cannot connect to %s: %w", host, rootCause(err))
	}
	return conn, nil
}

func basicAuth(user *url.Userinfo) string {
	password, _ := user.Password()
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password))
}

func proxyFailed(server *url.URL, format string, args ...any) error {
	return fault.New(fault.Navigation, "the proxy %s "+format, append([]any{server.Host}, args...)...).
		WithHint("check --proxy (or HTTP_PROXY and HTTPS_PROXY), or name the host in VERA_BROWSER_PROXY_BYPASS (or NO_PROXY)")
}

func proxyWantsCredentials(server *url.URL) error {
	return fault.New(fault.Navigation, "the proxy %s wants other credentials (407)", server.Host).
		WithHint("give them as --proxy %s://USER:PASSWORD@%s", server.Scheme, server.Host)
}
