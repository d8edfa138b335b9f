package cdpclient

import (
	"encoding/json"
	"errors"
	"slices"
	"sync"

	"github.com/tidwall/gjson"
)

// Session is the channel to one target, or to the browser itself.
type Session struct {
	conn   *Conn
	id     string
	parent *Session
	done   chan struct{}
	typed  func() *Client

	// Guarded by conn.mu. A list is replaced, never changed, so the reader walks it unlocked.
	handlers map[string][]*handler
	err      error
}

type handler func(method string, params json.RawMessage)

const everyEvent = ""

func (c *Conn) addSession(id string, parent *Session) *Session {
	s := &Session{conn: c, id: id, parent: parent, done: make(chan struct{}), handlers: map[string][]*handler{}}
	s.typed = sync.OnceValue(s.newTypedClient)
	c.mu.Lock()
	defer c.mu.Unlock()
	if s.err = c.err; s.err != nil {
		close(s.done)
	}
	c.sessions[id] = s
	return s
}

// ID is the protocol's sessionId; it is empty for the browser.
func (s *Session) ID() string { return s.id }

// Conn returns the connection that carries the session.
func (s *Session) Conn() *Conn { return s.conn }

// Done is closed when the session has ended.
func (s *Session) Done() <-chan struct{} { return s.done }

// Err says why the session ended, and is nil while it lasts.
func (s *Session) Err() error {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	return s.err
}

// Abort ends the session and those attached through it: their open and later calls fail with cause.
func (s *Session) Abort(cause error) {
	c := s.conn
	var open []*Call
	c.mu.Lock()
	for id, other := range c.sessions {
		if other.descendsFrom(s) && other.err == nil {
			other.err = cause
			close(other.done)
			delete(c.sessions, id)
		}
	}
	for id, call := range c.pending {
		if call.session.err != nil {
			open = append(open, call)
			delete(c.pending, id)
		}
	}
	c.mu.Unlock()
	for _, call := range open {
		call.resolve(nil, cause)
	}
}

func (s *Session) descendsFrom(ancestor *Session) bool {
	return s == ancestor || s.parent != nil && s.parent.descendsFrom(ancestor)
}

// On calls handle with each event of that method, until off is called or the session ends.
// Handlers run in the connection's reader, in wire order: they may send, but never wait for a reply.
// A field whose type differs between Chrome versions is left zero.
func On[Event any](s *Session, method string, handle func(*Event)) (off func()) {
	return s.OnRaw(method, func(params json.RawMessage) {
		var event Event
		err := json.Unmarshal(params, &event)
		if _, mismatch := errors.AsType[*json.UnmarshalTypeError](err); err == nil || mismatch {
			handle(&event)
		}
	})
}

// OnRaw is On without the decoding.
func (s *Session) OnRaw(method string, handle func(params json.RawMessage)) (off func()) {
	return s.subscribe(method, func(_ string, params json.RawMessage) { handle(params) })
}

// OnEvery is OnRaw for events of every method.
func (s *Session) OnEvery(handle func(method string, params json.RawMessage)) (off func()) {
	return s.subscribe(everyEvent, handle)
}

func (s *Session) subscribe(method string, handle handler) (off func()) {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	s.handlers[method] = append(slices.Clip(s.handlers[method]), &handle)
	return func() {
		s.conn.mu.Lock()
		defer s.conn.mu.Unlock()
		s.handlers[method] = slices.DeleteFunc(slices.Clone(s.handlers[method]), func(h *handler) bool { return h == &handle })
	}
}

func (s *Session) deliver(method string, params json.RawMessage) {
	if method == "Target.attachedToTarget" {
		s.conn.addSession(gjson.GetBytes(params, "sessionId").Str, s)
	}
	s.conn.mu.Lock()
	lists := [...][]*handler{s.handlers[method], s.handlers[everyEvent]}
	s.conn.mu.Unlock()
	for _, list := range lists {
		for _, handle := range list {
			(*handle)(method, params)
		}
	}
	if method == "Target.detachedFromTarget" {
		if gone := s.conn.Session(gjson.GetBytes(params, "sessionId").Str); gone != nil && gone != s.conn.browser {
			gone.Abort(ErrDetached)
		}
	}
}
