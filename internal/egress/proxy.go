package egress

import (
	"bufio"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vera-browser/vera-browser/internal/fault"
)

const acceptPause = 50 * time.Millisecond

const (
	challenge = "HTTP/1.1 407 Proxy Authentication Required\r\nProxy-Authenticate: Basic realm=\"vera-browser\"\r\nContent-Length: 0\r\n\r\n"
	// failure must be a network error to the page, which a proxy's error page is not. A dropped
	// connection is, but Chrome would send the request again. Two lengths make it give up at once.
	failure       = "HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\nContent-Length: 1\r\n\r\n"
	tunnelFailure = "HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\n\r\n"
	noContent     = "HTTP/1.1 204 No Content\r\n\r\n"
	tunnelOpen    = "HTTP/1.1 200 OK\r\n\r\n"
)

// Proxy is the HTTP proxy through which one session's pages use the caller's network.
// It relays bytes, so servers and pages see each other as they would without it.
type Proxy struct {
	// Credentials are this session's alone.
	Credentials *url.Userinfo
	// ProbeURL, once a browser asks the proxy for it, closes Reached. It has no content, and needs no password.
	ProbeURL string
	Reached  <-chan struct{}

	gate          *Gate
	listener      net.Listener
	authorization []byte
	markReached   func()
	primed        atomic.Bool
	held          atomic.Pointer[chan struct{}] // closed once responses may pass
	onUnprimed    func()
	disguise      atomic.Pointer[Disguise]
	stop          context.CancelFunc
	serving       sync.WaitGroup
}

// Listen starts a proxy on a TCP address. Port 0 picks a free one.
// onUnprimed is called when a request comes without the password after one that had it.
func Listen(gate *Gate, address string, onUnprimed func()) (*Proxy, error) {
	ctx, stop := context.WithCancel(context.Background())
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		stop()
		return nil, fault.New(fault.Failed, "cannot listen on %s for the browser to dial back: %w", address, rootCause(err)).
			WithHint("give --dial-back a free port or none, or use --network browser")
	}
	reached, credentials := make(chan struct{}), url.UserPassword("vera", rand.Text())
	p := &Proxy{
		Credentials: credentials, authorization: []byte(basicAuth(credentials)),
		ProbeURL: "http://" + strings.ToLower(rand.Text()) + ".invalid/", Reached: reached,
		markReached: sync.OnceFunc(func() { close(reached) }), gate: gate, listener: listener, stop: stop, onUnprimed: onUnprimed,
	}
	p.serving.Go(func() { p.accept(ctx) })
	return p, nil
}

func (p *Proxy) accept(ctx context.Context) {
	for ctx.Err() == nil {
		if client, err := p.listener.Accept(); err == nil {
			p.serving.Go(func() { p.serve(ctx, client) })
			continue
		}
		select { // Most likely we are out of file descriptors, which passes.
		case <-time.After(acceptPause):
		case <-ctx.Done():
		}
	}
}

// Addr is where the proxy listens.
func (p *Proxy) Addr() net.Addr { return p.listener.Addr() }

// Primed reports whether the browser has the password, which it then sends unasked.
func (p *Proxy) Primed() bool { return p.primed.Load() }

// HoldFirstResponses keeps all that servers send from the browser until release is called.
// It does so once, and only where no request has passed yet, so that the browser has nothing in its cache.
func (p *Proxy) HoldFirstResponses() (release func(), holds bool) {
	held := make(chan struct{})
	return func() { close(held) }, !p.Primed() && p.held.CompareAndSwap(nil, &held)
}

// Disguise returns the headers that a plain request is to have in place of their namesakes.
type Disguise func(sent func(name string) string) http.Header

// SetDisguise applies to all later requests.
func (p *Proxy) SetDisguise(disguise Disguise) { p.disguise.Store(&disguise) }

// Close stops listening and ends all connections.
func (p *Proxy) Close() {
	p.stop()
	_ = p.listener.Close()
	p.serving.Wait()
}

func (p *Proxy) serve(ctx context.Context, conn net.Conn) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	c := &client{gate: p.gate, held: &p.held, conn: conn, in: bufio.NewReader(conn)}
	defer c.dropServer()
	for {
		request, err := readHead(c.in)
		if err != nil {
			return
		}
		if request.target == p.ProbeURL {
			p.markReached()
			c.answer(request, noContent)
			continue
		}
		authorized := subtle.ConstantTimeCompare([]byte(request.get("Proxy-Authorization")), p.authorization) == 1
		if p.primed.Swap(authorized) && !authorized {
			p.onUnprimed()
		}
		if disguise := p.disguise.Load(); disguise != nil {
			request.replace((*disguise)(request.get))
		}
		switch {
		case !authorized:
			c.answer(request, challenge)
		case request.method == "CONNECT":
			c.tunnel(ctx, request)
			return
		case !c.forward(ctx, request):
			return
		}
	}
}

// answer replies in the server's stead, once the body that nobody wants has been read.
func (c *client) answer(request *head, response string) {
	_, _ = io.CopyN(io.Discard, c.in, request.bodyLength)
	_, _ = io.WriteString(c.conn, response)
}
