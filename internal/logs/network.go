package logs

import (
	"cmp"
	"context"
	"encoding/base64"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/page"
)

const (
	longestHeaders = 64 << 10
	longestPosted  = 64 << 10
)

// exchange is a request as recorded. Headers stay JSON until someone asks for them.
type exchange struct {
	Request
	at              Position
	session         *cdpclient.Session // holds the bodies
	protocolID      string
	frame, loader   string
	began           time.Time
	clock           float64 // the browser's monotonic seconds at the start
	waited          int     // milliseconds until the response began
	sent, received  string
	posted          string
	posts, finished bool
	statusText      string
	protocol        string
	wire            *wire
	hop             int
}

// wire holds the headers that really crossed the network, cookies included. They are reported
// apart from the hops of their request, and may come before them.
type wire struct {
	sent     []string
	received []wireResponse
}

type wireResponse struct {
	status  int
	headers string
}

func (e *exchange) isProblem() bool { return e.Failed() }

func (e *exchange) size() int {
	whole := e.snapshot()
	return len(e.URL) + len(e.posted) + len(e.sent) + len(e.received) + len(whole.sent) + len(whole.received) + 400
}

func (e *exchange) snapshot() exchange {
	whole := *e
	if e.wire == nil {
		return whole
	}
	// A hop from the cache has no wire headers, so only equal statuses show that they are this hop's.
	if e.hop < len(e.wire.received) && e.wire.received[e.hop].status == e.Status {
		whole.received = e.wire.received[e.hop].headers
	}
	if e.hop < len(e.wire.sent) {
		whole.sent = e.wire.sent[e.hop]
	}
	whole.wire = nil
	return whole
}

func (l *log) begin(e *exchange) {
	l.now++
	l.lastRequest++
	e.at, e.ID, e.began, e.URL = l.now, "r"+strconv.Itoa(l.lastRequest), time.Now(), keep(e.URL, longestURL)
	if l.byID == nil {
		l.byID = map[string]*exchange{}
	}
	l.byID[e.protocolID] = e
	for _, gone := range l.requests.add(e) {
		if l.byID[gone.protocolID] == gone {
			delete(l.byID, gone.protocolID)
			delete(l.wires, gone.protocolID)
		}
	}
}

func (l *log) wireOf(id string) *wire {
	if l.wires == nil || len(l.wires) > 2*mostEntries { // Some belong to requests that are never announced.
		l.wires = map[string]*wire{}
	}
	if l.wires[id] == nil {
		l.wires[strings.Clone(id)] = &wire{}
	}
	return l.wires[id]
}

func (l *log) headersOf(parent gjson.Result) string {
	headers := parent.Get("headers").Raw
	if len(headers) > longestHeaders {
		return ""
	}
	l.requests.bytes += len(headers)
	return strings.Clone(headers)
}

func (l *log) followNetwork(target *page.Target, explain Explain) {
	follow := func(method string, apply func(e *exchange, event gjson.Result)) {
		l.on(target, method, func(event gjson.Result) {
			if e := l.byID[event.Get("requestId").Str]; e != nil {
				e.session = target.Session // A frame's or a worker's own request ends in its new target.
				apply(e, event)
			}
		})
	}
	failure := func(e *exchange, reason string) string {
		if cause := explain(e.URL, reason); cause != nil {
			return cause.Error()
		}
		return strings.Clone(reason)
	}
	l.on(target, "Network.requestWillBeSent", func(event gjson.Result) { l.requested(target, event) })
	l.on(target, "Network.requestWillBeSentExtraInfo", func(event gjson.Result) {
		w := l.wireOf(event.Get("requestId").Str)
		w.sent = append(w.sent, l.headersOf(event))
	})
	l.on(target, "Network.responseReceivedExtraInfo", func(event gjson.Result) {
		w := l.wireOf(event.Get("requestId").Str)
		if status := int(event.Get("statusCode").Int()); status != http.StatusProxyAuthRequired {
			w.received = append(w.received, wireResponse{status, l.headersOf(event)})
		} else if len(w.sent) > len(w.received) { // It is sent again, with the proxy's password.
			w.sent = slices.Delete(w.sent, len(w.received), len(w.received)+1)
		}
	})
	follow("Network.responseReceived", func(e *exchange, event gjson.Result) { l.answered(e, event.Get("response"), event) })
	follow("Network.loadingFinished", func(e *exchange, event gjson.Result) {
		e.finished, e.Bytes = true, event.Get("encodedDataLength").Int()
		e.tick(event)
	})
	follow("Network.loadingFailed", func(e *exchange, event gjson.Result) {
		e.tick(event)
		if reason := reasonOf(event); reason == "net::ERR_ABORTED" {
			e.Cancelled = e.Status == 0
		} else if reason != "net::ERR_HTTP_RESPONSE_CODE_FAILURE" || e.Status == 0 {
			e.Failure = failure(e, reason)
		}
	})
	l.on(target, "Network.webSocketCreated", func(event gjson.Result) {
		l.begin(&exchange{Request: socketRequest(event.Get("url").Str), session: target.Session, protocolID: strings.Clone(event.Get("requestId").Str)})
	})
	follow("Network.webSocketWillSendHandshakeRequest", func(e *exchange, event gjson.Result) {
		e.sent, e.clock = l.headersOf(event.Get("request")), event.Get("timestamp").Num
	})
	follow("Network.webSocketHandshakeResponseReceived", func(e *exchange, event gjson.Result) { l.answered(e, event.Get("response"), event) })
	follow("Network.webSocketFrameError", func(e *exchange, event gjson.Result) {
		e.Failure = cmp.Or(failure(e, event.Get("errorMessage").Str), "the connection failed")
	})
	follow("Network.webSocketClosed", func(e *exchange, _ gjson.Result) { e.Cancelled = e.Status == 0 && e.Failure == "" })
	l.on(target, "Page.frameNavigated", func(event gjson.Result) { l.abandon(event.Get("frame.id").Str, event.Get("frame.loaderId").Str) })
}

// abandon ends the open requests of a frame's old document, of which no more is heard.
func (l *log) abandon(frame, newLoader string) {
	for _, e := range l.requests.entries {
		if e.Status == 0 && e.Failure == "" && e.frame == frame && e.loader != newLoader {
			e.Cancelled = true
		}
	}
}

func (l *log) requested(target *page.Target, event gjson.Result) {
	request, id := event.Get("request"), strings.Clone(event.Get("requestId").Str)
	address, kind := request.Get("url").Str, strings.Clone(strings.ToLower(event.Get("type").Str))
	if strings.HasPrefix(address, "data:") || kind == "other" && strings.HasSuffix(address, "/favicon.ico") {
		return // The first crosses no network, and the second is the browser's own idea.
	}
	e := &exchange{
		Request: Request{Method: strings.Clone(request.Get("method").Str), URL: address, Type: kind},
		session: target.Session, protocolID: id, wire: l.wireOf(id), clock: event.Get("timestamp").Num,
		frame: strings.Clone(event.Get("frameId").Str), loader: strings.Clone(event.Get("loaderId").Str),
		sent: l.headersOf(request), posts: request.Get("hasPostData").Bool(),
	}
	if e.posts {
		e.posted = postedBody(request)
	}
	if previous, redirect := l.byID[id], event.Get("redirectResponse"); previous != nil && redirect.Exists() {
		l.answered(previous, redirect, event)
		e.hop = previous.hop + 1
	}
	l.begin(e)
	if e.loader == "" && kind == "script" && target.Type != page.WorkerTarget {
		go l.markIfSharedWorker(target.Session.Conn(), e)
	}
}

// markIfSharedWorker relies on a worker's script being asked for under the worker's own id.
// One whose script has failed or ended may be gone before we ask.
func (l *log) markIfSharedWorker(conn *cdpclient.Conn, e *exchange) {
	ctx := context.Background()
	reply, _ := conn.Browser().Go(ctx, "Target.getTargetInfo", cdpclient.Params{"targetId": e.protocolID}).Raw(ctx)
	l.mu.Lock()
	defer l.mu.Unlock()
	e.Unseen = gjson.GetBytes(reply, "targetInfo.type").Str != "worker"
}

// postedBody is empty where the body is large or holds files, and must be asked for.
func postedBody(request gjson.Result) string {
	var body []byte
	for _, part := range request.Get("postDataEntries").Array() {
		decoded, err := base64.StdEncoding.DecodeString(part.Get("bytes").Str)
		if err != nil || len(decoded) == 0 || len(body)+len(decoded) > longestPosted {
			return ""
		}
		body = append(body, decoded...)
	}
	return string(body)
}

func (l *log) answered(e *exchange, response, event gjson.Result) {
	e.Status, e.Cancelled, e.received = int(response.Get("status").Int()), false, l.headersOf(response)
	e.statusText = keep(response.Get("statusText").Str, 100)
	e.protocol, e.MIME = keep(response.Get("protocol").Str, 20), keep(response.Get("mimeType").Str, 100)
	e.tick(event)
	e.waited = e.Milliseconds
}

func (e *exchange) tick(event gjson.Result) {
	if e.clock > 0 {
		e.Milliseconds = max(0, int((event.Get("timestamp").Num-e.clock)*1000))
	}
}

func reasonOf(failed gjson.Result) string {
	if cors := failed.Get("corsErrorStatus.corsError").Str; cors != "" {
		return "blocked by CORS: " + cors
	}
	if blocked := failed.Get("blockedReason").Str; blocked != "" && blocked != "other" && blocked != "inspector" {
		return "blocked by the browser: " + blocked
	}
	return cmp.Or(failed.Get("errorText").Str, "blocked by the browser")
}
