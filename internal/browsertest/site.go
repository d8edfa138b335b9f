//go:build unix

package browsertest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/page"
)

// Head starts every page of a Site.
const Head = `<!doctype html><meta charset=utf-8><meta name=viewport content="width=device-width,initial-scale=1">`

// Site is a web server on loopback, under two names that Chrome takes for different sites.
type Site struct {
	// URL is http://localhost:PORT, and Other is http://127.0.0.1:PORT.
	URL, Other string
	routes     sync.Map
}

// NewSite starts a server that ends with the test.
func NewSite(t testing.TB) *Site {
	site := &Site{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		route, _ := site.routes.Load(r.URL.Path)
		if handle, ok := route.(http.HandlerFunc); ok {
			handle(w, r)
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(func() {
		_ = server.Config.Close() // Close alone would wait for requests that never end.
	})
	site.URL, site.Other = strings.Replace(server.URL, "127.0.0.1", "localhost", 1), server.URL
	return site
}

// Handle serves a path, in place of any earlier handler, and returns its URL.
func (s *Site) Handle(path string, handle http.HandlerFunc) string {
	s.routes.Store(path, handle)
	return s.URL + path
}

// Page serves Head and html at a path, and returns its URL.
func (s *Site) Page(path, html string) string {
	return s.Handle(path, Reply(0, "text/html", Head+html))
}

// Reply is a handler that answers after a delay.
func Reply(delay time.Duration, contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-time.After(delay):
			w.Header().Set("Content-Type", contentType)
			_, _ = io.WriteString(w, body)
		case <-r.Context().Done():
		}
	}
}

// Never is a handler that does not answer.
func Never(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// Tab returns a tab of the shared browser that has loaded url, for tests below package actions.
// It uses the browser's own network.
func Tab(t testing.TB, url string, emulation page.Emulation) *page.Tab {
	t.Helper()
	conn, err := cdpclient.Connect(t.Context(), cdpclient.Config{URL: URL(t)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	browser, err := page.NewContext(t.Context(), conn, page.Options{})
	if err != nil {
		t.Fatal(err)
	}
	tab, err := browser.NewTab(t.Context(), page.Listed, emulation)
	if err == nil {
		_, err = tab.Navigate(t.Context(), url, page.Wait{Limit: time.Minute})
	}
	if err != nil {
		t.Fatal(err)
	}
	return tab
}

// Eventually fails the test unless holds comes true within 20 seconds.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for end := time.Now().Add(20 * time.Second); !holds(); <-time.After(20 * time.Millisecond) {
		if time.Now().After(end) {
			t.Fatalf("never came true: %s", what)
		}
	}
}
