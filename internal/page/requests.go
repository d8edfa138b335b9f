package page

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/cdpclient"
)

// scriptGrace covers the gap between a late script's last byte and its run, which no event marks.
const scriptGrace = 40 * time.Millisecond

// keptResponses is more than the back-forward cache holds.
const keptResponses = 16

// response is how a document's request ended.
type response struct {
	status  int
	failure string // such as net::ERR_CONNECTION_REFUSED
}

type pastResponse struct {
	loaderID string
	response
}

// request is one that is open and may yet change the page.
type request struct {
	id, url, kind, frameID, loaderID string
	target                           *Target
	mark                             int
	status                           int
	beat                             beat
}

// requests follows what a tab is waiting for.
type requests struct {
	open      map[string]*request
	documents map[string]response // by loader id, until they commit
	pulses    pulses
	past      []pastResponse
	// lastFailed is for older Chromes, which give the error page a loader id of its own.
	lastFailed response
	// mark counts commands: one waits only for the requests of its own mark.
	mark int
	// stirs counts the events after which the page may change, and stirredAt is the last one's time.
	stirs     int
	stirredAt time.Time
	// stages is how many of the stirs were a step in the top frame's loading.
	stages int
	// beatAt is when a heartbeat last ended.
	beatAt time.Time
	// notBefore holds the page unsettled for a late script or, for a whole quiet window, for a stream.
	notBefore time.Time
	// abandoned counts the top frame's navigations that ended with no document: downloads, 204s and stops.
	abandoned int
}

func (rs *requests) stir() {
	rs.stirs++
	rs.stirredAt = time.Now()
}

func (rs *requests) holdFor(wait time.Duration) {
	if until := time.Now().Add(wait); until.After(rs.notBefore) {
		rs.notBefore = until
	}
}

func (rs *requests) forget(gone func(*request) bool) {
	maps.DeleteFunc(rs.open, func(_ string, r *request) bool { return gone(r) })
}

// commit drops the requests of a frame's old document and returns the new one's response.
func (rs *requests) commit(f *Frame) response {
	rs.forget(func(r *request) bool { return r.frameID == f.id && r.loaderID != f.loaderID })
	rs.stir()
	if f.parent != nil {
		return response{}
	}
	committed, known := rs.documents[f.loaderID]
	if !known && f.failed {
		committed = rs.lastFailed
	}
	rs.documents, rs.pulses, rs.notBefore, rs.lastFailed = nil, nil, time.Time{}, response{}
	if known {
		rs.past = append(rs.past[max(0, len(rs.past)-keptResponses+1):], pastResponse{f.loaderID, committed})
	}
	return committed
}

// restore returns the response of a document that comes back from the back-forward cache.
func (rs *requests) restore(f *Frame) response {
	for _, past := range slices.Backward(rs.past) {
		if past.loaderID == f.loaderID {
			return past.response
		}
	}
	return response{}
}

func (t *Tab) followRequests(target *Target) {
	rs := &t.requests
	// These events are many and large, so only the few fields that matter are read.
	follow := func(method string, apply func(r *request, event gjson.Result)) {
		target.Session.OnRaw(method, func(params json.RawMessage) {
			event := gjson.ParseBytes(params)
			t.context.update(func() {
				if r := rs.open[event.Get("requestId").Str]; r != nil {
					apply(r, event)
				}
			})
		})
	}
	target.Session.OnRaw("Network.requestWillBeSent", func(params json.RawMessage) {
		event := gjson.ParseBytes(params)
		t.context.update(func() { t.requestBegan(target, event) })
		if target.Type != WorkerTarget && event.Get("loaderId").Str == "" && event.Get("type").Str == "Script" {
			t.forgetIfSharedWorker(event.Get("requestId").Str)
		}
	})
	follow("Network.responseReceived", t.requestAnswered)
	follow("Network.loadingFinished", func(r *request, event gjson.Result) { t.requestEnded(r, event.Get("encodedDataLength").Int()) })
	follow("Network.loadingFailed", func(r *request, event gjson.Result) {
		if t.isMainDocument(r) {
			rs.noteDocument(r, event.Get("errorText").Str)
			if event.Get("canceled").Bool() && r.loaderID != t.main.loaderID {
				rs.abandoned++
			} else if r.loaderID == t.main.loaderID && t.main.failed {
				t.main.response.failure = event.Get("errorText").Str
			}
		}
		t.requestEnded(r, -1)
	})
}

// forgetIfSharedWorker drops the request for a shared worker's script, whose end only that worker's session hears.
// Such a request has the worker's id. A worker whose script has failed may be gone before we ask.
func (t *Tab) forgetIfSharedWorker(id string) {
	t.context.conn.Browser().Then(context.Background(), "Target.getTargetInfo", cdpclient.Params{"targetId": id}, func(reply json.RawMessage, _ error) {
		if gjson.GetBytes(reply, "targetInfo.type").Str != "worker" {
			t.context.update(func() { delete(t.requests.open, id); t.requests.stir() })
		}
	})
}

func (t *Tab) isMainDocument(r *request) bool { return r.kind == "Document" && r.frameID == t.main.id }

func (rs *requests) noteDocument(r *request, failure string) {
	if rs.documents == nil {
		rs.documents = map[string]response{}
	}
	rs.documents[r.loaderID] = response{status: r.status, failure: failure}
	if failure != "" && failure != "net::ERR_ABORTED" {
		rs.lastFailed = rs.documents[r.loaderID]
	}
}

func (t *Tab) requestBegan(target *Target, event gjson.Result) {
	rs := &t.requests
	r := &request{
		id: event.Get("requestId").Str, url: event.Get("request.url").Str, kind: event.Get("type").Str,
		frameID: event.Get("frameId").Str, loaderID: event.Get("loaderId").Str, target: target, mark: rs.mark,
	}
	if redirected := rs.open[r.id]; redirected != nil {
		redirected.url = r.url
		return
	}
	switch r.kind {
	case "EventSource":
		rs.holdFor(quietWindow)
		return
	case "Ping", "Prefetch", "Preflight", "CSPViolationReport", "Manifest":
		return
	case "Other":
		if strings.Contains(r.url, "favicon") {
			return
		}
	case "Document":
		if f := t.frames[r.frameID]; f != nil {
			f.requested = false
		}
	case "XHR", "Fetch", "Image":
		r.beat = rs.pulses.began(event.Get("request.method").Str, r.url, postedText(event), r.kind == "Image", time.Now())
	}
	if rs.open == nil {
		rs.open = map[string]*request{}
	}
	rs.open[r.id] = r
	if !r.beat.steady {
		rs.stirs++ // What the watchers have said is void, however soon the answer comes.
	}
}

func postedText(event gjson.Result) string {
	var body []byte
	for _, part := range event.Get("request.postDataEntries.#.bytes").Array() {
		body, _ = base64.StdEncoding.AppendDecode(body, []byte(part.Str))
	}
	return string(body)
}

func (t *Tab) requestAnswered(r *request, event gjson.Result) {
	rs := &t.requests
	r.status = int(event.Get("response.status").Int())
	mime := event.Get("response.mimeType").Str
	switch {
	case t.isMainDocument(r):
		rs.noteDocument(r, "")
	case mime == "text/event-stream" || mime == "multipart/x-mixed-replace" || r.kind == "Media":
		delete(rs.open, r.id)
		if r.mark == rs.mark {
			rs.holdFor(quietWindow)
		}
	case r.kind == "Fetch" && r.mark == rs.mark && !r.beat.repeats:
		rs.stir() // Its end is never reported unless the page reads the body.
	}
}

func (t *Tab) requestEnded(r *request, bytes int64) {
	rs := &t.requests
	delete(rs.open, r.id)
	if r.mark != rs.mark {
		return
	}
	if r.beat.ended(r.status, bytes) {
		rs.beatAt = time.Now()
		return
	}
	rs.stir()
	if r.kind == "Script" && t.main.stage == loaded {
		rs.holdFor(scriptGrace)
	}
}

// awaits is true of an open request of the current mark. A fetch that has its headers counts only where the page is reading a body.
func (rs *requests) awaits(r *request, readingBodies bool) bool {
	unread := r.kind == "Fetch" && r.status != 0 && !readingBodies
	return r.mark == rs.mark && !r.beat.steady && !unread
}

// quiet reports whether no request is awaited. It is asked at every event, so it stops at the first.
func (rs *requests) quiet(readingBodies bool) bool {
	for _, r := range rs.open {
		if rs.awaits(r, readingBodies) {
			return false
		}
	}
	return true
}

// firstAwaited returns the request to name in a message, or nil.
func (rs *requests) firstAwaited() (first *request) {
	for _, r := range rs.open {
		if rs.awaits(r, true) && (first == nil || r.id < first.id) {
			first = r
		}
	}
	return first
}
