package cdpclient

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"net/url"

	"github.com/gorilla/websocket"
)

const (
	socketBufferBytes = 64 << 10
	maxDiscoveryBytes = 64 << 10
)

// dialer opens the socket to one browser. It makes its own TCP connections, so that discovery
// and the socket reach the same address and no proxy variable captures them.
type dialer struct {
	Address
	header http.Header
	tcp    net.Conn
}

// Dial makes one attempt to connect. It calls passed, which may be nil, at the end of each stage.
func (a Address) Dial(ctx context.Context, header http.Header, passed func(Stage)) (*Conn, error) {
	d := &dialer{Address: a, header: a.requestHeader(header)}
	path := a.Endpoint.path
	var socket socketTransport
	for _, step := range []struct {
		stage Stage
		run   func() error
	}{
		{StageConnect, func() error { return d.connect(ctx) }},
		{StageDiscovery, func() (err error) { path, err = d.socketPath(ctx); return err }},
		{StageSocket, func() (err error) { socket, err = d.upgrade(ctx, path); return err }},
	} {
		if err := step.run(); err != nil {
			d.hangUp()
			return nil, unreachable(ctx, a.String(), step.stage, err)
		}
		if passed != nil {
			passed(step.stage)
		}
	}
	link := Link{Name: a.String(), Endpoint: a.Endpoint, Local: addrPort(d.tcp.LocalAddr()), Remote: addrPort(d.tcp.RemoteAddr())}
	return newConn(socket, link), nil
}

func (a Address) requestHeader(extra http.Header) http.Header {
	e := a.Endpoint
	request := http.Request{Header: http.Header{}}
	switch {
	case !e.TLS:
		// Chrome refuses any other name than localhost.
		request.Header.Set("Host", Endpoint{Host: "localhost", Port: e.Port}.String())
	case e.Port == 443 && net.ParseIP(e.Host) == nil:
		request.Header.Set("Host", e.Host)
	default:
		request.Header.Set("Host", e.String())
	}
	if e.user != nil {
		password, _ := e.user.Password()
		request.SetBasicAuth(e.user.Username(), password)
	}
	maps.Copy(request.Header, extra)
	return request.Header
}

func (d *dialer) connect(ctx context.Context) error {
	var first error
	for _, ip := range d.ips {
		tcp, err := new(net.Dialer).DialContext(ctx, "tcp", netip.AddrPortFrom(ip, d.Endpoint.Port).String())
		if err != nil {
			if first == nil {
				first = err
			}
			continue
		}
		d.ips, d.tcp = []netip.Addr{ip}, tcp
		if !d.Endpoint.TLS {
			return nil
		}
		secure := tls.Client(tcp, &tls.Config{ServerName: d.Endpoint.Host, MinVersion: tls.VersionTLS12})
		d.tcp = secure
		return secure.HandshakeContext(ctx)
	}
	return first
}

func (d *dialer) hangUp() {
	if d.tcp != nil {
		_ = d.tcp.Close()
		d.tcp = nil
	}
}

// interruptible makes the end of ctx break off reads and writes, until the returned function is called.
func (d *dialer) interruptible(ctx context.Context) (stop func() bool) {
	tcp := d.tcp
	return context.AfterFunc(ctx, func() { _ = tcp.Close() })
}

func (d *dialer) socketPath(ctx context.Context) (string, error) {
	e := d.Endpoint
	if e.socket && e.path != "" {
		return e.path, nil
	}
	path, err := d.discover(ctx)
	if e.socket && (e.TLS || e.query != "") && err != nil && ctx.Err() == nil {
		// A hosted browser may have nothing but the socket, at its root.
		d.hangUp()
		return "/", nil
	}
	return path, err
}

// discover asks /json/version, and keeps the connection for the upgrade where the server allows.
func (d *dialer) discover(ctx context.Context) (string, error) {
	defer d.interruptible(ctx)()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, d.url("http", d.Endpoint.path+"/json/version"), nil)
	if err != nil {
		return "", errors.Unwrap(err) // without the URL, which may hold a token
	}
	request.Header, request.Host = d.header, d.header.Get("Host")
	if err := request.Write(d.tcp); err != nil {
		return "", err
	}
	response, err := http.ReadResponse(bufio.NewReader(io.LimitReader(d.tcp, maxDiscoveryBytes)), request)
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return "", statusError{response.StatusCode}
	}
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return "", err
	}
	var version struct{ WebSocketDebuggerURL string }
	_ = json.Unmarshal(body, &version)
	advertised, err := url.Parse(version.WebSocketDebuggerURL)
	if err != nil || advertised.Host == "" {
		return "", errors.New("/json/version names no debugging socket")
	}
	if response.Close {
		d.hangUp()
	}
	return advertised.EscapedPath(), nil
}

func (d *dialer) upgrade(ctx context.Context, path string) (socketTransport, error) {
	if d.tcp == nil {
		if err := d.connect(ctx); err != nil {
			return socketTransport{}, err
		}
	}
	defer d.interruptible(ctx)()
	line := &gatheringConn{Conn: d.tcp}
	upgrader := websocket.Dialer{
		NetDial:        func(string, string) (net.Conn, error) { return line, nil },
		ReadBufferSize: socketBufferBytes, WriteBufferSize: socketBufferBytes,
	}
	socket, response, err := upgrader.Dial(d.url("ws", path), d.header) //nolint:bodyclose // it is a buffer
	if errors.Is(err, websocket.ErrBadHandshake) {
		err = statusError{response.StatusCode}
	}
	return socketTransport{socket, line}, err
}

// url has a plain scheme also under TLS, which connect has set up already.
func (d *dialer) url(scheme, path string) string {
	address := (&url.URL{Scheme: scheme, Host: d.Endpoint.String()}).String() + path
	if d.Endpoint.query != "" {
		address += "?" + d.Endpoint.query
	}
	return address
}

func addrPort(address net.Addr) netip.AddrPort {
	both, _ := netip.ParseAddrPort(address.String())
	return netip.AddrPortFrom(both.Addr().Unmap(), both.Port())
}
