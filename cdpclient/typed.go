package cdpclient

import (
	"context"
	"encoding/json"
	"errors"
	"io"

	"github.com/mafredri/cdp"
	"github.com/mafredri/cdp/protocol/dom"
	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/runtime"
	"github.com/mafredri/cdp/protocol/target"
	"github.com/mafredri/cdp/rpcc"
)

// Client is mafredri/cdp's typed client for the domains that we call. Linking all of them would add
// megabytes to the binary; cdp.NewClient(client.RPC) gives the rest.
type Client struct {
	RPC     *rpcc.Conn
	DOM     cdp.DOM
	Page    cdp.Page
	Runtime cdp.Runtime
	Target  cdp.Target
}

// CDP returns the session's typed client. Use it for calls only: events come through On, in order.
// It sends a call even where ctx has ended, so input goes through Go.
func (s *Session) CDP() *Client { return s.typed() }

func (s *Session) newTypedClient() *Client {
	bridge := &typedBridge{session: s, replies: make(chan rpcc.Response)}
	// Neither the dialer nor the context can fail.
	conn, _ := rpcc.Dial("",
		rpcc.WithDialer(func(context.Context, string) (io.ReadWriteCloser, error) { return bridge, nil }),
		rpcc.WithCodec(func(io.ReadWriter) rpcc.Codec { return bridge }))
	return &Client{RPC: conn, DOM: dom.NewClient(conn), Page: page.NewClient(conn), Runtime: runtime.NewClient(conn), Target: target.NewClient(conn)}
}

// typedBridge is the codec of one session's rpcc.Conn, whose request ids it maps onto the shared socket's.
type typedBridge struct {
	io.ReadWriter // never used: the codec is the whole transport
	session       *Session
	replies       chan rpcc.Response
}

func (b *typedBridge) WriteRequest(request *rpcc.Request) error {
	id := request.ID
	b.session.Then(context.Background(), request.Method, request.Args, func(result json.RawMessage, err error) {
		refusal, refused := errors.AsType[*ProtocolError](err)
		if err != nil && !refused {
			if b.session.Err() != nil {
				return // ReadResponse fails every open call with the session's own error.
			}
			refusal = &ProtocolError{Message: err.Error()}
		}
		select {
		case b.replies <- rpcc.Response{ID: id, Result: result, Error: refusal}:
		case <-b.session.done:
		}
	})
	return nil
}

func (b *typedBridge) ReadResponse(response *rpcc.Response) error {
	select {
	case *response = <-b.replies:
		return nil
	case <-b.session.done:
		return b.session.Err()
	}
}

func (b *typedBridge) Close() error { return nil }
