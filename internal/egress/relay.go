package egress

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"sync/atomic"
	"time"

	"github.com/vera-browser/vera-browser/internal/fault"
)

const (
	// tlsHandshake is the first byte that a TLS client sends.
	tlsHandshake = 0x16
	// redirectPatience is how long an own page's request waits for word that it came by way of another site.
	redirectPatience = time.Second
)

// client is one connection from the browser. It is paired with one connection to a server and
// ends when that does, so the browser's own rules for reuse and retries apply unchanged.
type client struct {
	gate   *Gate
	held   *atomic.Pointer[chan struct{}]
	conn   net.Conn
	in     *bufio.Reader
	server *server
}

type server struct {
	*link
	// awaited is the URL whose response has not begun. Browsers send one request at a time.
	awaited atomic.Pointer[string]
	dropped atomic.Bool
	done    chan struct{}
}

// forward relays one plain request, and reports whether the connection can take another.
func (c *client) forward(ctx context.Context, request *head) bool {
	host, ok := HostOf(request.target)
	if !ok || !strings.HasPrefix(request.target, "http://") {
		return false
	}
	err := c.gate.Admit(host, func() bool { return c.isOwn(ctx, request) })
	if err == nil && (c.server == nil || c.server.host != host) {
		err = c.connect(ctx, host, false)
	}
	if c.gate.Blame(request.target, err); err != nil {
		c.answer(request, failure)
		return false
	}
	target, extraFields := request.path(), []string(nil)
	if proxy := c.server.proxy; proxy != nil {
		if target = request.target; proxy.User != nil {
			extraFields = []string{"Proxy-Authorization: " + basicAuth(proxy.User)}
		}
	}
	c.server.awaited.Store(&request.target)
	body := &io.LimitedReader{R: c.in, N: request.bodyLength}
	if _, err = c.server.Write(request.forServer(target, extraFields...)); err == nil && body.N > 0 {
		_, err = io.Copy(c.server, body)
	}
	if err != nil { // The server may have answered early, as with 413, and that is still to be relayed.
		_, _ = io.Copy(io.Discard, body)
	}
	return true
}

// isOwn tells whether a request for an own host is the caller's or from an own page. Pages cannot
// forge these headers, but they can withhold some, and a navigation keeps "none" across redirects.
func (c *client) isOwn(ctx context.Context, request *head) bool {
	site, referrer := request.get("Sec-Fetch-Site"), request.get("Referer")
	switch site {
	case "same-origin", "same-site":
		return true
	case "none":
		return c.gate.Askers.ofURL(ctx, request.target) > Stranger
	}
	if origin := request.get("Origin"); origin != "" && origin != "null" {
		return c.gate.OwnsURL(origin)
	}
	if referrer != "" && !c.gate.OwnsURL(referrer) {
		return false
	}
	if referrer != "" && site == "" { // A plain own= host gets no such header. The browser reports any redirect.
		ctx, cancel := context.WithTimeout(ctx, redirectPatience)
		defer cancel()
		asker := c.gate.Askers.ofURL(ctx, request.target)
		return asker == Own || asker == unreported
	}
	return c.gate.Askers.ofURL(ctx, request.target) == Own
}

// tunnel serves CONNECT, which carries TLS and WebSockets.
func (c *client) tunnel(ctx context.Context, request *head) {
	host, err := ParseHost(request.target, 443)
	if err != nil {
		return
	}
	if c.gate.Owns(host) {
		err = c.tunnelToOwn(ctx, request, host)
	} else if err = c.connect(ctx, host, true); err == nil {
		c.answer(request, tunnelOpen)
	} else {
		defer c.answer(request, tunnelFailure)
	}
	if err != nil {
		c.gate.Blame(host.String(), err)
		return
	}
	_, _ = io.Copy(c.server, c.in)
}

// tunnelToOwn learns who is asking, from what comes through the tunnel, before it dials.
func (c *client) tunnelToOwn(ctx context.Context, request *head, host Host) error {
	c.answer(request, tunnelOpen)
	first, err := c.in.Peek(1)
	if err != nil {
		return err
	}
	var upgrade *head
	if first[0] != tlsHandshake {
		if upgrade, err = readHead(c.in); err != nil {
			return err
		}
	}
	err = c.gate.Admit(host, func() bool {
		if upgrade != nil && upgrade.get("Origin") != "null" {
			return c.gate.OwnsURL(upgrade.get("Origin"))
		}
		return c.gate.Askers.ownHost(ctx, host)
	})
	if err == nil {
		err = c.connect(ctx, host, true)
	}
	if err == nil && upgrade != nil {
		_, err = c.server.Write(upgrade.forServer(upgrade.target))
	}
	return err
}

func (c *client) connect(ctx context.Context, host Host, stream bool) error {
	c.dropServer()
	opened, err := c.gate.dial(ctx, host, stream)
	if err != nil {
		return err
	}
	c.server = &server{link: opened, done: make(chan struct{})}
	go c.relayResponses(ctx, c.server)
	return nil
}

func (c *client) dropServer() {
	if c.server != nil {
		c.server.dropped.Store(true)
		_ = c.server.Close()
		<-c.server.done
		c.server = nil
	}
}

func (c *client) relayResponses(ctx context.Context, from *server) {
	defer close(from.done)
	defer context.AfterFunc(ctx, func() { _ = from.Close() })()
	if held := c.held.Load(); held != nil {
		select {
		case <-*held:
		case <-ctx.Done():
		}
	}
	err := c.copyResponses(from)
	_ = from.Close()
	if from.dropped.Load() {
		return
	}
	if tcp, ok := c.conn.(*net.TCPConn); ok && !errors.Is(err, io.EOF) {
		_ = tcp.SetLinger(0) // A clean end would pass a body that was cut short as whole.
	}
	_ = c.conn.Close()
}

func (c *client) copyResponses(from *server) error {
	buffer := make([]byte, 32<<10)
	for {
		n, err := from.Read(buffer)
		if address := from.awaited.Swap(nil); address != nil && n > 12 && string(buffer[8:12]) == " 407" {
			// The browser would take it for ours, and throw the session's password away.
			c.gate.Blame(*address, from.wantsCredentials())
			n, err = copy(buffer, failure), io.EOF
		}
		if _, writeErr := c.conn.Write(buffer[:n]); writeErr != nil {
			return writeErr
		}
		if err != nil {
			return err
		}
	}
}

func (s *server) wantsCredentials() error {
	if s.proxy != nil {
		return proxyWantsCredentials(s.proxy)
	}
	return fault.New(fault.Navigation, "%s answered 407, which only a proxy may", s.host)
}
