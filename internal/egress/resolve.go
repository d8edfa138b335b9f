package egress

import (
	"cmp"
	"context"
	"net"
	"net/netip"
	"sync"
	"time"
)

const (
	// answerLife lets the check before a navigation and the page's many connections share one look-up.
	answerLife  = 10 * time.Second
	mostAnswers = 512
	// briefLookup is for a name that someone else resolves too: behind a proxy, DNS may never answer.
	briefLookup = 2 * time.Second
)

// Lookup returns the addresses of a name.
type Lookup func(ctx context.Context, name string) ([]netip.Addr, error)

type resolver struct {
	lookup Lookup

	mu      sync.Mutex // guards answers
	answers map[string]*answer
}

type answer struct {
	asked time.Time
	ready chan struct{}
	addrs []netip.Addr
	err   error
}

func (r *resolver) resolve(ctx context.Context, host Host, patience time.Duration) ([]netip.Addr, error) {
	addr, err := netip.ParseAddr(host.Name)
	switch {
	case host.IsLocal() && (err != nil || addr.Unmap().IsUnspecified()):
		// A dev server listens on either, as its runtime happens to resolve localhost.
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}, nil
	case err == nil:
		return []netip.Addr{addr.Unmap()}, nil
	}
	found := r.ask(context.WithoutCancel(ctx), host.Name)
	waiting, cancel := context.WithDeadline(ctx, found.asked.Add(patience))
	defer cancel()
	select {
	case <-found.ready:
	case <-waiting.Done():
	}
	select { // An answer that is there counts, however old the question.
	case <-found.ready:
		return found.addrs, found.err
	default:
		return nil, cmp.Or(ctx.Err(), error(&net.DNSError{Err: "no answer in time", Name: host.Name, IsTimeout: true}))
	}
}

func (r *resolver) ask(ctx context.Context, name string) *answer {
	r.mu.Lock()
	defer r.mu.Unlock()
	if known := r.answers[name]; known != nil && time.Since(known.asked) < answerLife {
		return known
	}
	if r.answers == nil || len(r.answers) >= mostAnswers {
		r.answers = map[string]*answer{}
	}
	fresh := &answer{asked: time.Now(), ready: make(chan struct{})}
	r.answers[name] = fresh
	go func() {
		defer close(fresh.ready)
		ctx, cancel := context.WithTimeout(ctx, dialTimeout)
		defer cancel()
		fresh.addrs, fresh.err = r.lookup(ctx, name)
		for i, addr := range fresh.addrs {
			fresh.addrs[i] = addr.Unmap()
		}
		if fresh.err != nil { // A container that is just starting may have its name a moment later.
			r.mu.Lock()
			delete(r.answers, name)
			r.mu.Unlock()
		}
	}()
	return fresh
}
