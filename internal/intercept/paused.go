package intercept

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/egress"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
)

// paused is Fetch.requestPaused.
type paused struct {
	RequestID, FrameID, ResourceType, NetworkID, RedirectedRequestID string
	Request                                                          struct {
		URL, Method     string
		Headers         map[string]string
		HasPostData     bool
		PostDataEntries []struct{ Bytes []byte }
	}
	ResponseErrorReason string
	ResponseStatusCode  int
	ResponseHeaders     []field

	target *page.Target
	// session has paused it. That is the target's own, but for a stray.
	session *cdpclient.Session
}

type field struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

func fieldsOf(header http.Header) []field {
	fields := []field{}
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			fields = append(fields, field{name, value})
		}
	}
	return fields
}

func (p *paused) header(name string) string {
	for key, value := range p.Request.Headers {
		if strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// headersWith returns the request's headers, with extra ones in place of their namesakes.
func (p *paused) headersWith(extra http.Header) http.Header {
	header := http.Header{}
	for name, value := range p.Request.Headers {
		header.Set(name, value)
	}
	cookies := header.Get("Cookie")
	maps.Copy(header, extra)
	if added := extra["Cookie"]; added != nil && cookies != "" {
		header.Set("Cookie", strings.Join(append([]string{cookies}, added...), "; "))
	}
	return header
}

func (p *paused) isDocument() bool { return p.ResourceType == "Document" }

// decide answers a paused request.
func (f *fence) decide(ctx context.Context, p *paused) {
	switch answered := p.ResponseStatusCode != 0; {
	case p.ResponseErrorReason != "", strings.HasPrefix(p.Request.URL, "chrome-extension:"): // The latter is the browser's PDF viewer.
		f.proceed(ctx, p)
	case answered && p.taker() != nil:
		f.handOver(ctx, p)
	case answered:
		f.showResponse(ctx, p)
	default:
		f.judge(ctx, p)
	}
}

// judge answers a request that has not left yet.
func (f *fence) judge(ctx context.Context, p *paused) {
	route := f.routeFor(p.routedMethod(), p.Request.URL)
	if p.target.RequestsAwaitSetup && p.target.Type == page.TabTarget && p.isDocument() && (route != nil || !f.holdResponseFor(ctx, p.target.Tab)) {
		if err := p.target.Tab.AwaitSetup(ctx); err != nil {
			f.fail(ctx, p, err)
			return
		}
	}
	host, _ := egress.HostOf(p.Request.URL)
	byCaller := p.isDocument() && f.noteNavigation(p.target.Tab, p.FrameID, p.NetworkID, host)
	if route != nil {
		f.answerByRoute(ctx, p, route)
		return
	}
	var err error
	if f.proxy == nil || strings.HasPrefix(p.Request.URL, "https:") { // The proxy judges all that it can read.
		err = f.gate.Admit(host, func() bool { return f.isOwn(ctx, p, byCaller) })
	}
	if err == nil && f.proxy == nil {
		err = f.gate.Check(ctx, host)
	}
	f.gate.Blame(p.Request.URL, nil)
	login := f.loginFor(p.target.Tab, p.Request.URL)
	if disguise := p.target.Context.Disguise(p.target.Tab, p.header); disguise != nil {
		maps.Copy(disguise, login.Header)
		login.Header = disguise
	}
	switch {
	case err != nil:
		f.fail(ctx, p, err)
	case f.proxy == nil && host.IsLocal():
		if err := f.serveLocal(ctx, p, login); err != nil {
			f.fail(ctx, p, err)
		}
	default:
		params := cdpclient.Params{}
		if len(login.Header) > 0 { // Chrome drops them again at a redirect, which is paused anew.
			params["headers"] = fieldsOf(p.headersWith(login.Header))
		}
		if p.taker() != nil || p.isDocument() && isWholeChrome(p.target.Context) {
			params["interceptResponse"] = true
		}
		primed := p.isDocument() && f.proxy != nil && f.proxy.Primed()
		if f.resume(ctx, p, "Fetch.continueRequest", params); primed {
			f.markPrimed(p.target, false)
		}
	}
}

// holdResponseFor lets the server work on a context's first request while the renderer starts, and has only the response
// wait for the tab's set-up. It reports false where the request itself must wait, as for settings that the browser may refuse.
func (f *fence) holdResponseFor(ctx context.Context, tab *page.Tab) bool {
	if e := tab.Emulation(); e.Locale != "" || e.Timezone != "" || e.UserAgent != "" {
		return false
	}
	release, holds := f.proxy.HoldFirstResponses()
	if holds {
		go func() {
			defer release()
			_ = tab.AwaitSetup(ctx) // The navigation reports a failure.
		}()
	}
	return holds
}

func (f *fence) proceed(ctx context.Context, p *paused) {
	f.resume(ctx, p, "Fetch.continueRequest", cdpclient.Params{})
}

// resume answers, and fails the request where the browser will not have the answer, lest it hang.
func (f *fence) resume(ctx context.Context, p *paused, method string, params cdpclient.Params) {
	params["requestId"] = p.RequestID
	err := p.session.Go(ctx, method, params).Wait(ctx, nil)
	// An unknown id is a request that the page has given up.
	if refusal, refused := errors.AsType[*cdpclient.ProtocolError](err); refused && !strings.Contains(refusal.Message, "InterceptionId") {
		f.fail(ctx, p, fault.New(fault.Navigation, "the browser refused our answer to the request: %s", refusal.Message))
	}
}

func (f *fence) fulfil(ctx context.Context, p *paused, status int, header http.Header, body []byte) {
	params := cdpclient.Params{"responseCode": status, "responseHeaders": fieldsOf(header), "body": ""}
	if len(body) > 0 {
		params["body"] = body
	}
	if http.StatusText(status) == "" {
		params["responsePhrase"] = "Unknown"
	}
	f.resume(ctx, p, "Fetch.fulfillRequest", params)
}

func (f *fence) fail(ctx context.Context, p *paused, cause error) {
	f.gate.Blame(p.Request.URL, cause)
	reason := "ConnectionFailed"
	if fault.Is(cause, fault.Blocked) {
		reason = "BlockedByClient"
	}
	p.abort(ctx, reason)
}

func (p *paused) abort(ctx context.Context, reason string) {
	p.session.Go(ctx, "Fetch.failRequest", cdpclient.Params{"requestId": p.RequestID, "errorReason": reason})
}
