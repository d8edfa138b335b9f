package cdpclient

import (
	"errors"
	"net"
	"sync"

	"github.com/gorilla/websocket"
)

type socketTransport struct {
	socket *websocket.Conn
	line   *gatheringConn
}

func (t socketTransport) read() ([]byte, error) {
	_, message, err := t.socket.ReadMessage()
	if websocket.IsCloseError(err, websocket.CloseAbnormalClosure) {
		err = errors.New("it closed the connection")
	}
	return message, err
}

func (t socketTransport) write(messages [][]byte) (err error) {
	if len(messages) > 1 {
		t.line.gather()
		defer func() { err = errors.Join(err, t.line.flush()) }()
	}
	for i := 0; i < len(messages) && err == nil; i++ {
		err = t.socket.WriteMessage(websocket.TextMessage, messages[i])
	}
	return err
}

func (t socketTransport) close() error {
	if err := t.socket.Close(); !errors.Is(err, net.ErrClosed) {
		return err
	}
	return nil
}

// gatheringConn can join writes into one, which wakes the browser once.
type gatheringConn struct {
	net.Conn
	mu       sync.Mutex // guards gathered, and keeps writes in order: the reader answers pings
	gathered []byte     // nil unless gathering
}

func (c *gatheringConn) Write(data []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.gathered == nil {
		return c.Conn.Write(data)
	}
	c.gathered = append(c.gathered, data...)
	return len(data), nil
}

func (c *gatheringConn) gather() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.gathered = []byte{}
}

func (c *gatheringConn) flush() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, err := c.Conn.Write(c.gathered)
	c.gathered = nil
	return err
}
