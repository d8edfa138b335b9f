package logs

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"

	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/redact"
)

const (
	longestURL      = 8 << 10
	longestShownURL = 400
)

// Request is one request and how it went. Each hop of a redirect is one.
type Request struct {
	// ID is r1, r2 and so on, within the tab.
	ID     string `json:"id"`
	Method string `json:"method"`
	URL    string `json:"url"`
	// Type is document, stylesheet, image, script, xhr, fetch, websocket or another of Chrome's.
	Type string `json:"type"`
	// Status is 0 where no response came.
	Status int `json:"status,omitempty"`
	// MIME is the response's media type, without parameters.
	MIME string `json:"mime,omitempty"`
	// Failure says why it failed on the network or was refused.
	Failure string `json:"failure,omitempty"`
	// Pending means that no response has come yet.
	Pending bool `json:"pending,omitempty"`
	// Cancelled means that the page gave it up, as on leaving.
	Cancelled bool `json:"cancelled,omitempty"`
	// Unseen marks a shared worker's script, whose response only that worker hears of.
	Unseen       bool  `json:"unseen,omitempty"`
	Bytes        int64 `json:"bytes,omitempty"`
	Milliseconds int   `json:"ms,omitempty"`
}

// Failed reports a 4xx, a 5xx or a network error.
func (r Request) Failed() bool { return r.Status >= http.StatusBadRequest || r.Failure != "" }

// Writes reports whether the method is one that changes something.
func (r Request) Writes() bool {
	return r.Method != http.MethodGet && r.Method != http.MethodHead && r.Method != http.MethodOptions
}

// String is one line, such as "POST 500 http://app.test/save".
func (r Request) String() string {
	outcome := strconv.Itoa(r.Status)
	switch {
	case r.Status != 0:
	case r.Pending:
		outcome = "pending"
	case r.Unseen:
		outcome = "unseen"
	case r.Cancelled:
		outcome = "cancelled"
	default:
		outcome = "failed"
	}
	line := fmt.Sprintf("%s %s %s", r.Method, outcome, keep(r.URL, longestShownURL))
	if r.Failure != "" {
		line += " - " + r.Failure
	}
	return line
}

func socketRequest(address string) Request {
	return Request{Method: http.MethodGet, URL: address, Type: "websocket"}
}

// shown is the request as it stands now, masked.
func (e *exchange) shown(tab *page.Tab, mask redact.Masker) Request {
	r := e.Request
	r.URL, r.Failure, r.Type = mask.URL(r.URL), mask.Text(r.Failure), cmp.Or(r.Type, "other")
	open := r.Status == 0 && r.Failure == "" && !r.Cancelled
	if r.Unseen = r.Unseen && open; open && !r.Unseen {
		// No end is reported for the requests of a worker or a frame that is gone.
		r.Cancelled = e.session.Err() != nil || e.loader != "" && e.frame != "" && tab.Frame(e.frame) == nil
		r.Pending = !r.Cancelled
	}
	return r
}

// Requests returns the masked requests that began after a position.
func Requests(tab *page.Tab, since Position) []Request {
	exchanges, _ := ReadRequests(tab, Query{Since: since})
	requests := make([]Request, len(exchanges))
	for i, e := range exchanges {
		requests[i] = e.Request
	}
	return requests
}

// Exchange is a request whose headers and bodies can be asked for.
type Exchange struct {
	Request
	recorded exchange
	mask     redact.Masker
}

// ReadRequests also returns how many requests the full buffer has dropped.
func ReadRequests(tab *page.Tab, query Query) (exchanges []Exchange, dropped int) {
	l := page.State[log](tab)
	l.mu.Lock()
	for _, e := range l.requests.entries {
		if e.at > query.Since {
			exchanges = append(exchanges, Exchange{recorded: e.snapshot(), mask: redact.Masker{Reveal: query.Reveal}})
		}
	}
	if dropped = l.requests.dropped; query.Clear {
		l.requests, l.byID, l.wires = buffer[*exchange]{}, nil, nil
	}
	l.mu.Unlock()
	for i := range exchanges {
		e := &exchanges[i]
		e.Request = e.recorded.shown(tab, e.mask)
	}
	return exchanges, dropped
}

// NoteRefusedSocket records a WebSocket that was stopped in the page, of which the browser reports nothing.
func NoteRefusedSocket(target *page.Target, address string, cause error) {
	tab := tabOf(target)
	if tab == nil {
		return
	}
	l := page.State[log](tab)
	l.mu.Lock()
	defer l.mu.Unlock()
	refused := socketRequest(address)
	refused.Failure = cause.Error()
	l.begin(&exchange{Request: refused})
	l.say(Message{Level: "error", Network: true, Text: fmt.Sprintf("WebSocket connection to '%s' failed: %v", address, cause)})
}
