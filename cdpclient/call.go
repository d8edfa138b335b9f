package cdpclient

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strconv"
)

// Params are a call's arguments where no type of mafredri/cdp fits.
type Params = map[string]any

// Call is a request on its way.
type Call struct {
	id          uint64
	method      string
	session     *Session
	message     []byte
	stillWanted func() error
	then        func(json.RawMessage, error)

	done   chan struct{}
	result json.RawMessage
	err    error
}

// Go sends a call without waiting for its reply. Calls leave in the order of Go, so several
// share one round trip. A call whose ctx ends before its turn is never sent.
func (s *Session) Go(ctx context.Context, method string, params any) *Call {
	return s.Then(ctx, method, params, nil)
}

// Then is Go with a function that gets the reply in wire order among the events.
// Like a handler, it must not wait for another reply. It may be called before Then returns.
func (s *Session) Then(ctx context.Context, method string, params any, then func(json.RawMessage, error)) *Call {
	call := &Call{method: method, session: s, stillWanted: ctx.Err, then: then, done: make(chan struct{})}
	var message bytes.Buffer
	encoder := json.NewEncoder(&message)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(struct {
		Method  string `json:"method"`
		Session string `json:"sessionId,omitempty"`
		Params  any    `json:"params,omitempty"`
	}{method, s.id, params})
	if err == nil {
		err = s.conn.enqueue(call, bytes.TrimSuffix(message.Bytes(), []byte("}\n")))
	}
	if err != nil {
		call.resolve(nil, err)
	}
	return call
}

// enqueue numbers the call and closes its still open JSON object.
func (c *Conn) enqueue(call *Call, open []byte) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if call.session.err != nil {
		return call.session.err
	}
	c.lastID++
	call.id = c.lastID
	call.message = append(strconv.AppendUint(append(open, `,"id":`...), call.id, 10), '}')
	c.pending[call.id] = call
	c.unsent = append(c.unsent, call)
	select {
	case c.wake <- struct{}{}:
	default:
	}
	return nil
}

func (c *Call) resolve(result json.RawMessage, err error) {
	c.result, c.err = result, err
	if c.then != nil {
		c.then(result, err)
	}
	close(c.done)
}

// Done is closed once the call has its reply or has failed.
func (c *Call) Done() <-chan struct{} { return c.done }

// Raw waits for the reply and returns its JSON as it came, without a copy.
func (c *Call) Raw(ctx context.Context) (json.RawMessage, error) {
	select {
	case <-c.done:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if refusal, ok := c.err.(*ProtocolError); ok { //nolint:errorlint // set unwrapped by route
		return nil, fmt.Errorf("%s: %w", c.method, refusal)
	}
	return c.result, c.err
}

// Wait waits for the reply and decodes it into reply, which may be nil.
func (c *Call) Wait(ctx context.Context, reply any) error {
	result, err := c.Raw(ctx)
	if err != nil || reply == nil {
		return err
	}
	if err := json.Unmarshal(result, reply); err != nil {
		return fmt.Errorf("decoding the reply to %s: %w", c.method, err)
	}
	return nil
}

// WaitAll waits for the calls and returns the first failure.
func WaitAll(ctx context.Context, calls ...*Call) error {
	for _, call := range calls {
		if err := call.Wait(ctx, nil); err != nil {
			return err
		}
	}
	return nil
}
