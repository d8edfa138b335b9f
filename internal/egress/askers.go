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

// Askers holds the open requests for the caller's own hosts, and whether each is from one of its
// own pages. The browser reports that over CDP, which may be slower than the request.
type Askers struct {
	mu      sync.Mutex // guards the fields below
	asks    map[string]ask
	changed chan struct{}
}

// Asker is whose a request is.
type Asker int

// The askers, by rising trust.
const (
	// unreported is a request of which the browser has said nothing, as it does of a link's download.
	unreported Asker = iota
	// Stranger is another site's page, or a redirect from another site.
	Stranger
	// Unclear is a navigation that has passed no other site, and that anyone may have begun.
	Unclear
	// Own is the caller, or one of its pages on an own host.
	Own
)

type ask struct {
	url   string
	host  Host
	asker Asker
}

// Begin notes a request, or the next hop of one.
func (a *Askers) Begin(id, address string, asker Asker) {
	host, _ := HostOf(address)
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.asks == nil || len(a.asks) >= mostAsks {
		a.asks = map[string]ask{}
	}
	a.asks[id] = ask{urlKey(address), host, asker}
	if a.changed != nil {
		close(a.changed)
		a.changed = nil
	}
}

// Of returns whose a request has been so far, without waiting.
func (a *Askers) Of(id string) Asker {
	a.mu.Lock()
	defer a.mu.Unlock()
	return max(Stranger, a.asks[id].asker)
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
	return a.await(ctx, func(askID string, known ask) bool { return askID == id && known.url == address }) == Own
}

func (a *Askers) ofURL(ctx context.Context, address string) Asker {
	address = urlKey(address)
	return a.await(ctx, func(_ string, known ask) bool { return known.url == address })
}

// ownHost waits on while a navigation is unclear, as it is judged again once it is paused.
func (a *Askers) ownHost(ctx context.Context, host Host) bool {
	return a.await(ctx, func(_ string, known ask) bool { return known.host == host && known.asker != Unclear }) == Own
}

// await waits for a request that matches, and returns the most trusted asker of those that do.
func (a *Askers) await(ctx context.Context, matches func(id string, known ask) bool) Asker {
	ctx, cancel := context.WithTimeout(ctx, askerPatience)
	defer cancel()
	for {
		var found Asker
		a.mu.Lock()
		for id, known := range a.asks {
			if matches(id, known) {
				found = max(found, known.asker)
			}
		}
		if a.changed == nil {
			a.changed = make(chan struct{})
		}
		changed := a.changed
		a.mu.Unlock()
		if found != unreported {
			return found
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return unreported
		}
	}
}

// urlKey is a URL as both the proxy and CDP see it, at a bounded length.
func urlKey(address string) string {
	address, _, _ = strings.Cut(address, "#")
	return strings.Clone(address[:min(len(address), longestKey)])
}
