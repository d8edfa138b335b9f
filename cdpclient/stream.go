package cdpclient

import (
	"context"
	"encoding/base64"
	"io"

	"github.com/tidwall/gjson"
)

// streamChunk is small enough to keep memory flat, and large enough for a slow link.
const streamChunk = 1 << 20

// Stream reads one of the protocol's IO streams. The next piece is asked for while the last is used.
func (s *Session) Stream(ctx context.Context, handle string) io.ReadCloser {
	read := func() *Call { return s.Go(ctx, "IO.read", Params{"handle": handle, "size": streamChunk}) }
	return &stream{
		next: read(), read: read,
		wait:    func(call *Call) ([]byte, error) { return call.Raw(ctx) },
		release: func() { s.Go(context.WithoutCancel(ctx), "IO.close", Params{"handle": handle}) },
	}
}

type stream struct {
	next    *Call // nil at the end
	unread  []byte
	read    func() *Call
	wait    func(*Call) ([]byte, error)
	release func()
}

func (s *stream) Read(into []byte) (int, error) {
	for len(s.unread) == 0 {
		if s.next == nil {
			return 0, io.EOF
		}
		reply, err := s.wait(s.next)
		if err != nil {
			return 0, err
		}
		if s.next = nil; !gjson.GetBytes(reply, "eof").Bool() {
			s.next = s.read()
		}
		if data := gjson.GetBytes(reply, "data").Str; !gjson.GetBytes(reply, "base64Encoded").Bool() {
			s.unread = []byte(data)
		} else if s.unread, err = base64.StdEncoding.DecodeString(data); err != nil {
			return 0, err
		}
	}
	n := copy(into, s.unread)
	s.unread = s.unread[n:]
	return n, nil
}

func (s *stream) Close() error {
	s.release()
	return nil
}
