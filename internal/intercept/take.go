package intercept

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
)

// Response is one that is taken from the browser instead of being shown.
type Response struct {
	URL    string
	Status int
	Header http.Header
	Body   io.ReadCloser
}

func bufferedResponse(status int, header http.Header, body []byte) *Response {
	return &Response{Status: status, Header: header, Body: io.NopCloser(bytes.NewReader(body))}
}

// Length is the body's announced length, or -1. That of a compressed body says nothing of what we read.
func (r *Response) Length() int64 {
	length, err := strconv.ParseInt(r.Header.Get("Content-Length"), 10, 64)
	if err != nil || r.Header.Get("Content-Encoding") != "" {
		return -1
	}
	return length
}

func (r *Response) redirects() bool { return r.Status/100 == 3 && r.Header.Get("Location") != "" }

func (r *Response) isLargeDownload() bool {
	attached := strings.HasPrefix(strings.ToLower(r.Header.Get("Content-Disposition")), "attachment")
	large := r.Length() > largestLocalDownload
	return r.Status == http.StatusOK && (attached && (large || r.Length() < 0) || large && r.Header.Get("Content-Type") == "application/octet-stream")
}

// Take requests a vetted URL as a visitor's address bar would, with the session's cookies, and returns
// the response as a stream that never touches the browser's disk. The tab is used up by it.
func (r *Reach) Take(ctx context.Context, tab *page.Tab, address string) (*Response, error) {
	taken, state := make(chan *Response, 1), page.State[tabState](tab)
	state.mu.Lock()
	state.taker = taken
	state.mu.Unlock()
	r.refresh()
	Expect(tab, address)
	tab.Session().Go(ctx, "Network.setBypassServiceWorker", cdpclient.Params{"bypass": true})
	navigated := make(chan error, 1)
	go func() {
		_, err := tab.Navigate(ctx, address, page.Wait{Until: page.Commit})
		navigated <- err
	}()
	select {
	case response := <-taken:
		return response, nil
	case err := <-navigated:
		if len(taken) > 0 {
			return <-taken, nil
		} else if err == nil {
			err = fault.New(fault.Navigation, "the URL gave no response to save")
		}
		return nil, r.Explain(tab, err)
	}
}

func (p *paused) taker() chan *Response {
	if !p.isDocument() {
		return nil
	}
	return takerOf(p.target.Tab)
}

func takerOf(tab *page.Tab) chan *Response {
	if tab == nil {
		return nil
	}
	state := page.State[tabState](tab)
	state.mu.Lock()
	defer state.mu.Unlock()
	return state.taker
}

// give hands a response to Take, and reports whether that was waiting.
func (p *paused) give(response *Response) bool {
	response.URL = p.Request.URL
	select {
	case p.taker() <- response:
		return true
	default:
		return false
	}
}

// handOver deals with a request that was paused again, for Take, once its response had begun.
func (f *fence) handOver(ctx context.Context, p *paused) {
	response := &Response{Status: p.ResponseStatusCode, Header: http.Header{}}
	for _, header := range p.ResponseHeaders {
		response.Header.Add(header.Name, header.Value)
	}
	if response.redirects() {
		f.proceed(ctx, p)
		return
	}
	var reply struct{ Stream string }
	if err := p.session.Go(ctx, "Fetch.takeResponseBodyAsStream", cdpclient.Params{"requestId": p.RequestID}).Wait(ctx, &reply); err != nil {
		f.fail(ctx, p, err)
		return
	}
	response.Body = p.session.Stream(ctx, reply.Stream)
	if !p.give(response) {
		p.abort(ctx, "Aborted")
	}
}
