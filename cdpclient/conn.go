// Package cdpclient connects to a Chrome, remote or local, and carries flat CDP sessions
// over one socket, under mafredri/cdp's typed client.
package cdpclient

import (
	"context"
	"encoding/json"
	"errors"
	"net/netip"
	"sync"
	"unsafe"

	"github.com/mafredri/cdp/rpcc"
	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/internal/fault"
)

// Error is a failure with a code and a hint.
type Error = fault.Error

// ProtocolError is the browser's refusal of a call.
type ProtocolError = rpcc.ResponseError

// ErrDetached fails the calls of a session whose target has gone.
var ErrDetached = errors.New("the page, frame or worker has gone")

// batchBytes is small, so that a call does not wait in a blocked write after its context has ended.
const batchBytes = 16 << 10

var trace = func(string, []byte) {}

// transport carries whole messages: a WebSocket, or a local Chrome's pipes.
type transport interface {
	read() ([]byte, error)
	write(messages [][]byte) error
	close() error
}

// Link says where a connection leads.
type Link struct {
	// Name is the browser's address without secrets, or "local".
	Name string
	// Local and Remote are the socket's two ends. Both are zero for a Chrome that we launched.
	Local, Remote netip.AddrPort
	// Endpoint is zero for a Chrome that we launched.
	Endpoint Endpoint
}

// Launched reports whether the browser is our own child process.
func (l Link) Launched() bool { return !l.Remote.IsValid() }

// Conn is one connection to a browser. It is safe for concurrent use.
type Conn struct {
	link    Link
	wire    transport
	browser *Session
	wake    chan struct{}
	done    chan struct{}
	running sync.WaitGroup
	// gathering keeps the writer from taking the first of some calls before the last is queued.
	gathering sync.Mutex

	mu       sync.Mutex // guards the rest, and each Session's handlers and err
	lastID   uint64
	unsent   []*Call
	pending  map[uint64]*Call
	sessions map[string]*Session
	err      error
}

func newConn(wire transport, link Link) *Conn {
	c := &Conn{
		link: link, wire: wire, wake: make(chan struct{}, 1), done: make(chan struct{}),
		pending: map[uint64]*Call{}, sessions: map[string]*Session{},
	}
	c.browser = c.addSession("", nil)
	c.running.Go(c.readLoop)
	c.running.Go(c.writeLoop)
	return c
}

// Link says where the connection leads.
func (c *Conn) Link() Link { return c.link }

// Browser returns the session of the browser itself.
func (c *Conn) Browser() *Session { return c.browser }

// Session returns an attached session, or nil. It exists before Target.attachedToTarget's handlers run.
func (c *Conn) Session(id string) *Session {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.sessions[id]
}

// Done is closed when the connection has ended.
func (c *Conn) Done() <-chan struct{} { return c.done }

// Err says why the connection ended, and is nil while it lasts.
func (c *Conn) Err() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.err
}

// Close ends the connection, and the browser too where we launched it. An event handler must not call it.
func (c *Conn) Close() error {
	c.end(fault.New(fault.SessionLost, "the connection to the browser was closed"))
	err := c.wire.close()
	c.running.Wait()
	return err
}

func (c *Conn) end(cause error) {
	c.mu.Lock()
	first := c.err == nil
	if first {
		c.err = cause
		close(c.done)
	}
	c.mu.Unlock()
	if first {
		c.browser.Abort(cause)
	}
}

func (c *Conn) broke(cause error) {
	c.end(fault.New(fault.BrowserUnreachable, "lost the browser at %s: %w", c.link.Name, cause).
		WithHint("check it with `vera-browser health`; `open URL` starts again once it is back"))
	_ = c.wire.close()
}

// Together lets the few small calls that queue makes leave in one write. queue must not wait for a reply.
func (c *Conn) Together(queue func()) {
	c.gathering.Lock()
	defer c.gathering.Unlock()
	queue()
}

// writeLoop sends calls in order, so that no caller blocks on a frozen browser's full socket.
func (c *Conn) writeLoop() {
	for {
		select {
		case <-c.done:
			return
		case <-c.wake:
		}
		var calls []*Call
		c.Together(func() {
			c.mu.Lock()
			defer c.mu.Unlock()
			calls, c.unsent = c.unsent, nil
		})
		for len(calls) > 0 {
			var messages [][]byte
			messages, calls = c.nextBatch(calls)
			if err := c.wire.write(messages); err != nil {
				c.broke(err)
				return
			}
		}
	}
}

// nextBatch takes the calls that are to share a write, less those that are no longer wanted.
func (c *Conn) nextBatch(calls []*Call) (messages [][]byte, rest []*Call) {
	for size := 0; len(calls) > 0 && (size == 0 || size+len(calls[0].message) <= batchBytes); calls = calls[1:] {
		call, message := calls[0], calls[0].message
		call.message = nil
		if err := call.stillWanted(); err != nil {
			c.finish(call.id, nil, err)
			continue
		}
		trace(">", message)
		messages, size = append(messages, message), size+len(message)
	}
	return messages, calls
}

func (c *Conn) readLoop() {
	for {
		message, err := c.wire.read()
		if err != nil {
			c.broke(err)
			return
		}
		trace("<", message)
		c.route(message)
	}
}

// route splits a message without copying or validating it: a screenshot is tens of megabytes.
func (c *Conn) route(message []byte) {
	var id uint64
	var method, session string
	var body json.RawMessage
	var refusal error
	text := unsafe.String(unsafe.SliceData(message), len(message)) //nolint:gosec // message is never written to
	gjson.Parse(text).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "id":
			id = value.Uint()
		case "method":
			method = value.Str
		case "sessionId":
			session = value.Str
		case "result", "params":
			body = message[value.Index : value.Index+len(value.Raw)]
		case "error":
			refusal = &ProtocolError{Code: value.Get("code").Int(), Message: value.Get("message").Str, Data: value.Get("data").Str}
		}
		return true
	})
	if method == "" {
		c.finish(id, body, refusal)
	} else if s := c.Session(session); s != nil {
		s.deliver(method, body)
	}
}

func (c *Conn) finish(id uint64, result json.RawMessage, err error) {
	c.mu.Lock()
	call := c.pending[id]
	delete(c.pending, id)
	c.mu.Unlock()
	if call != nil {
		call.resolve(result, err)
	}
}

// Ping makes one round trip to the browser.
func (c *Conn) Ping(ctx context.Context) error {
	return c.browser.Go(ctx, "Browser.getVersion", nil).Wait(ctx, nil)
}
