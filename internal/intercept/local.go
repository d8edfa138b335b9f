package intercept

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/address"
	"github.com/vera-browser/vera-browser/internal/egress"
	"github.com/vera-browser/vera-browser/internal/fault"
)

const (
	// largestLocalBody bounds a response that is handed to the browser, which takes it only whole.
	largestLocalBody = 64 << 20
	// largestLocalDownload is where a download goes straight to the caller's disk instead.
	largestLocalDownload = 4 << 20
	dialBackHint         = "let the browser dial back (--dial-back), or run this in a container beside it"
)

func localTransport(gate *egress.Gate, verify bool) *http.Transport {
	return &http.Transport{
		DialContext: func(ctx context.Context, _, server string) (net.Conn, error) {
			host, err := egress.ParseHost(server, 0)
			if err != nil {
				return nil, err
			}
			return gate.Dial(ctx, host)
		},
		TLSClientConfig: &tls.Config{InsecureSkipVerify: !verify}, //nolint:gosec // --ignore-https-errors
		MaxConnsPerHost: 32, MaxIdleConnsPerHost: 32, IdleConnTimeout: 4 * time.Second, ResponseHeaderTimeout: 5 * time.Minute,
	}
}

// serveLocal fetches from the caller's localhost for a browser that cannot dial back.
func (f *fence) serveLocal(ctx context.Context, p *paused, login Login) error {
	response, err := f.fetchLocal(ctx, p, login, nil)
	if err == nil && response.Status == http.StatusUnauthorized && login.Credentials != nil &&
		strings.HasPrefix(strings.ToLower(response.Header.Get("WWW-Authenticate")), "basic") {
		_ = response.Body.Close()
		response, err = f.fetchLocal(ctx, p, login, login.Credentials)
	}
	if err != nil {
		return err
	}
	if !response.redirects() && p.give(response) {
		return nil
	}
	if p.isDocument() && response.isLargeDownload() && p.target.Tab != nil && f.config.OnLargeDownload != nil {
		f.config.OnLargeDownload(p.target.Tab, response)
		p.abort(ctx, "Aborted")
		return nil
	}
	defer func() { _ = response.Body.Close() }()
	if kind := response.Header.Get("Content-Type"); strings.HasPrefix(kind, "text/event-stream") || strings.HasPrefix(kind, "multipart/x-mixed-replace") {
		return fault.New(fault.Blocked, "localhost carries no streams on the browser's network").WithHint(dialBackHint)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, largestLocalBody+1))
	if err != nil {
		return fault.New(fault.Navigation, "the response broke off: %w", err)
	}
	if len(body) > largestLocalBody {
		return fault.New(fault.TooLarge, "a response from localhost is at most %d MB on the browser's network", largestLocalBody>>20).WithHint(dialBackHint)
	}
	if p.isDocument() {
		f.permitLocalNetwork(ctx, p)
	}
	f.fulfil(ctx, p, response.Status, response.Header, body)
	return nil
}

// permitLocalNetwork lets a localhost page ask for private addresses, which the rules then judge.
// Chrome takes a page that we hand it for a public one. Each version knows some of these names.
func (f *fence) permitLocalNetwork(ctx context.Context, p *paused) {
	origin, browser := address.Origin(p.Request.URL), p.target.Context
	if f.permitted.has(origin) {
		return
	}
	f.permitted.add(origin)
	for _, name := range []string{"local-network-access", "local-network", "loopback-network"} {
		browser.Conn().Browser().Go(ctx, "Browser.setPermission", cdpclient.Params{
			"permission": cdpclient.Params{"name": name}, "setting": "granted", "origin": origin, "browserContextId": browser.ID(),
		})
	}
}

func (f *fence) fetchLocal(ctx context.Context, p *paused, login Login, credentials *url.Userinfo) (*Response, error) {
	body, err := f.postedBody(ctx, p)
	if err != nil {
		return nil, err
	}
	scheme, rest, _ := strings.Cut(p.Request.URL, "://")
	authority, path, _ := strings.Cut(rest, "/")
	request, err := http.NewRequestWithContext(ctx, p.Request.Method, scheme+"://"+authority, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if request.URL.Opaque = "/" + path; strings.HasPrefix(path, "/") { // Opaque is sent as the browser spelt it.
		request.URL.Opaque = "//" + request.URL.Host + "/" + path
	}
	request.Header = p.headersWith(login.Header)
	request.Header.Del("Accept-Encoding") // The browser would not decode what we hand it. Go does, where it asked itself.
	if password, ok := credentials.Password(); ok {
		request.SetBasicAuth(credentials.Username(), password)
	}
	tab := p.target.Tab
	response, err := f.local[tab == nil || !tab.Emulation().IgnoreHTTPSErrors].RoundTrip(request) //nolint:bodyclose // The caller does.
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return nil, fault.New(fault.Navigation, "%w", err).WithHint("--ignore-https-errors accepts the certificate")
	} else if errors.Is(err, io.EOF) {
		return nil, fault.New(fault.Navigation, "%s closed the connection without an answer", request.URL.Host)
	} else if err != nil {
		return nil, err
	}
	return &Response{URL: p.Request.URL, Status: response.StatusCode, Header: response.Header, Body: response.Body}, nil
}
