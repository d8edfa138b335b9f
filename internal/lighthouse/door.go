package lighthouse

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"

	"github.com/vera-browser/vera-browser/cdpclient"
)

// door is a debugging port on loopback that admits one client, once. Lighthouse takes only a host and a port, so it
// cannot be given a secret: the first to ask is told the socket's, and nobody after.
type door struct {
	address *net.TCPAddr
	close   func()
}

func openDoor(ctx context.Context, conn *cdpclient.Conn, targetID string) (*door, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	host, secretPath := listener.Addr().String(), "/devtools/browser/"+rand.Text()
	var told, entered atomic.Bool
	var inside sync.Mutex // held while the client is served
	server := &http.Server{ReadHeaderTimeout: 10 * time.Second, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Browsers send one of these headers, and Node neither.
		fromPage := r.Header.Get("Origin") != "" || r.Header.Get("Sec-Fetch-Site") != ""
		switch {
		case fromPage || r.Host != host:
			http.NotFound(w, r)
		case r.URL.Path == "/json/version" && !told.Swap(true):
			_ = json.NewEncoder(w).Encode(map[string]string{"webSocketDebuggerUrl": "ws://" + host + secretPath})
		case r.URL.Path == secretPath && !entered.Swap(true):
			inside.Lock()
			defer inside.Unlock()
			if socket, err := new(websocket.Upgrader).Upgrade(w, r, nil); err == nil {
				serveBridge(ctx, socket, conn, targetID)
			}
		default:
			http.NotFound(w, r)
		}
	})}
	go func() { _ = server.Serve(listener) }()
	return &door{address: listener.Addr().(*net.TCPAddr), close: func() {
		cancel()
		_ = server.Close()
		inside.Lock()
		defer inside.Unlock()
	}}, nil
}
