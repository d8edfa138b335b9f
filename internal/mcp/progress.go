package mcp

import (
	"sync"
	"time"
)

// progressGap is the least time between two notifications: encoding a video has news for each frame.
const progressGap = 100 * time.Millisecond

// heartbeat is the longest silence, which keeps a client that waits for progress from giving up on a long call.
var heartbeat = 10 * time.Second

// progress tells a client how one call is going.
type progress struct {
	notify func(count int, message string)

	mu      sync.Mutex // guards the rest, and keeps the counts in order on the wire
	count   int
	message string
	sent    time.Time
	next    *time.Timer // nil once the call has ended
}

func startProgress(notify func(count int, message string)) *progress {
	p := &progress{message: "still working", notify: notify}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.next = time.AfterFunc(heartbeat, func() { p.report("") })
	return p
}

// report sends a message, at once or when the gap is over. An empty one repeats the last.
func (p *progress) report(message string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.next == nil {
		return
	}
	if message != "" {
		p.message = message
	}
	if wait := progressGap - time.Since(p.sent); wait > 0 {
		p.next.Reset(wait)
		return
	}
	p.count, p.sent = p.count+1, time.Now()
	p.notify(p.count, p.message)
	p.next.Reset(heartbeat)
}

// stop returns once no notification can follow.
func (p *progress) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.next.Stop()
	p.next = nil
}
