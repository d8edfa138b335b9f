package egress

import (
	"context"
	"strings"
	"sync"
	"time"
)

const (
	// askerPatience is how long a request waits for the browser to say whose it is.
	askerPatience = 3 * time.Second
	mostAsks      = 4096
	longestKey    = 2048
)

// Askers holds the requests for localhost that are under way, and whether each is from one of the
// caller's own pages. The browser reports that over CDP, which may be slower than the request.
type Askers struct {
	mu      sync.Mutex // guards the fields below
	asks    map[string]ask
	changed chan struct{}
}

type ask struct {
	url  string
	host Host
	own  bool
}

// Begin notes a request, or the next hop of one.
func (a *Askers) Begin(id, address string, own bool) {
	host, _ := HostOf(address)
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.asks == nil || len(a.asks) >= mostAsks {
		a.asks = map[string]ask{}
	}
	a.asks[id] = ask{urlKey(address), host, own}
	if a.changed != nil {
		close(a.changed)
		a.changed = nil
	}
}

// End forgets a request.
func (a *Askers) End(id string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.asks, id)
}

// OwnRequest reports whether the request with this id, now at this URL, is from an own page.
func (a *Askers) OwnRequest(ctx context.Context, id, address string) bool {
	address = urlKey(address)
	return a.await(ctx, func(askID string, known ask) bool { return askID == id && known.url == address })
}

func (a *Askers) ownURL(ctx context.Context, address string) bool {
	address = urlKey(address)
	return a.await(ctx, func(_ string, known ask) bool { return known.url == address })
}

func (a *Askers) ownHost(ctx context.Context, host Host) bool {
	return a.await(ctx, func(_ string, known ask) bool { return known.host == host })
}

// await waits for a request that matches, and reports whether any that does is from an own page.
func (a *Askers) await(ctx context.Context, matches func(id string, known ask) bool) bool {
	ctx, cancel := context.WithTimeout(ctx, askerPatience)
	defer cancel()
	for {
		found, own := false, false
		a.mu.Lock()
		for id, known := range a.asks {
			if matches(id, known) {
				found, own = true, own || known.own
			}
		}
		if a.changed == nil {
			a.changed = make(chan struct{})
		}
		changed := a.changed
		a.mu.Unlock()
		if found {
			return own
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return false
		}
	}
}

// urlKey is a URL as both the proxy and CDP see it, at a bounded length.
func urlKey(address string) string {
	address, _, _ = strings.Cut(address, "#")
	return strings.Clone(address[:min(len(address), longestKey)])
}
