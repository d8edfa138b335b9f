package page

import (
	"hash/maphash"
	"strings"
	"time"
)

const (
	// minBeatGap tells repeats on a timer from a batch that is sent at once.
	minBeatGap = 50 * time.Millisecond
	// A series is a heartbeat after this many unchanged answers: to the same request, or to ones that differ in query or body.
	sameRequestBeats    = 1
	varyingRequestBeats = 4
	// endlessBeats repeats of one request are a heartbeat even where the answers change.
	endlessBeats = 6
	maxPulses    = 1000
	// cacheBusterDigits is the length from which a number in a query is a time or a random value.
	cacheBusterDigits = 9
)

// pulses finds heartbeats: requests that repeat on a timer and bring nothing new.
// They are keyed by method and path.
type pulses map[string]*pulse

type pulse struct {
	seed      maphash.Seed
	request   uint64 // a hash of the last one's query and body
	startedAt time.Time
	repeats   int // of that very request
	status    int
	bytes     int64
	unchanged int // answers in a row that were like the one before
}

// beat is one request's part in a pulse.
type beat struct {
	pulse   *pulse
	needed  int
	repeats bool // it follows an earlier one after a pause
	steady  bool // it belongs to a known heartbeat, and is not waited for
}

func (ps *pulses) began(method, url, body string, sameOnly bool, now time.Time) beat {
	path, query, _ := strings.Cut(url, "?")
	key := method + " " + path
	p := (*ps)[key]
	if p == nil {
		if *ps == nil || len(*ps) >= maxPulses {
			*ps = pulses{}
		}
		p = &pulse{seed: maphash.MakeSeed(), startedAt: now, status: -1}
		(*ps)[key] = p
	}
	request := maphash.String(p.seed, withoutCacheBusters(query+" "+body))
	b := beat{pulse: p, needed: varyingRequestBeats, repeats: now.Sub(p.startedAt) >= minBeatGap}
	if request == p.request && b.repeats {
		b.needed = sameRequestBeats
		p.repeats++
	} else {
		p.repeats = 0
		b.repeats = b.repeats && !sameOnly
	}
	p.request, p.startedAt = request, now
	b.steady = b.repeats && (p.unchanged >= b.needed || p.repeats >= endlessBeats)
	return b
}

// ended records the answer and reports whether it was a mere heartbeat's.
func (b beat) ended(status int, bytes int64) bool {
	p := b.pulse
	if p == nil {
		return false
	}
	// A failure that repeats is a retry, which is worth waiting for.
	if b.repeats && status == p.status && bytes == p.bytes && status > 0 && status < 400 {
		p.unchanged++
	} else {
		p.unchanged = 0
	}
	p.status, p.bytes = status, bytes
	return p.unchanged >= b.needed || p.repeats >= endlessBeats
}

func withoutCacheBusters(text string) string {
	var kept []byte
	digits := 0
	for _, b := range []byte(text + " ") {
		if b >= '0' && b <= '9' {
			digits++
		} else {
			if digits >= cacheBusterDigits {
				kept = kept[:len(kept)-digits]
			}
			digits = 0
		}
		kept = append(kept, b)
	}
	return string(kept)
}
