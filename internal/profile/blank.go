package profile

import (
	"context"
	_ "embed" // the page script
	"errors"
	"strings"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/page"
)

//go:embed js/frames.js
var framesSource string

var framesScript = &page.Script{Source: framesSource}

var errDenied = errors.New("the browser lets no frame from another site store anything")

// inBlankTab runs work in an empty document that has the place's storage. Neither a server nor a service worker is asked.
func inBlankTab(ctx context.Context, browser *page.Context, at place, work func(*page.Frame) error) error {
	tab, err := browser.NewTab(ctx, page.Internal, page.Emulation{})
	if err != nil {
		return err
	}
	defer tab.Discard()
	origins, frame := at.nesting(), tab.Main()
	if err := answerBlank(ctx, tab.Session()); err != nil {
		return err
	}
	if _, err := tab.Navigate(ctx, origins[0]+"/", page.Wait{Until: page.DOMContentLoaded}); err != nil {
		return err
	}
	for _, origin := range origins[1:] {
		if frame, err = embed(ctx, frame, origin); err != nil {
			return err
		}
	}
	if at.partitioned() {
		if err := checkMayStore(ctx, frame); err != nil {
			return err
		}
	}
	return work(frame)
}

// nesting lists the origins of a page and of frames, each inside the last, of which the innermost has the place's storage.
func (p place) nesting() []string {
	scheme, host, _ := strings.Cut(p.topSite, "://")
	switch {
	case !p.partitioned():
		return []string{p.origin}
	case strings.HasPrefix(p.origin, scheme+":") && strings.Contains(p.origin, host):
		// It may be of the top site, and is then set apart only inside another site's frame.
		return []string{p.topSite, scheme + "://vera-browser.localhost", p.origin}
	}
	return []string{p.topSite, p.origin}
}

func embed(ctx context.Context, parent *page.Frame, origin string) (*page.Frame, error) {
	if parent.Session() != parent.Tab().Session() {
		if err := answerBlank(ctx, parent.Session()); err != nil {
			return nil, err
		}
	}
	if err := parent.Call(ctx, framesScript, "embedFrame", nil, origin+"/"); err != nil {
		return nil, err
	}
	if children := parent.Children(); len(children) == 1 {
		return children[0], nil
	}
	return nil, page.ErrDocumentGone
}

func answerBlank(ctx context.Context, session *cdpclient.Session) error {
	cdpclient.On(session, "Fetch.requestPaused", func(e *struct{ RequestID string }) {
		session.Go(ctx, "Fetch.fulfillRequest", cdpclient.Params{
			"requestId": e.RequestID, "responseCode": 200, "body": []byte(`<link rel=icon href="data:,">`),
			"responseHeaders": []cdpclient.Params{{"name": "Content-Type", "value": "text/html"}, {"name": "Cache-Control", "value": "no-store"}},
		})
	})
	return cdpclient.WaitAll(ctx,
		session.Go(ctx, "Network.setBypassServiceWorker", cdpclient.Params{"bypass": true}),
		session.Go(ctx, "Fetch.enable", nil))
}

func checkMayStore(ctx context.Context, frame *page.Frame) error {
	var may bool
	if err := frame.Call(ctx, framesScript, "mayStore", &may); err != nil || may {
		return err
	}
	return errDenied
}
