//go:build unix

package testapps

import (
	"strconv"
	"strings"
	"testing"

	"github.com/vera-browser/vera-browser/internal/browsertest"
	"github.com/vera-browser/vera-browser/internal/page"
)

// Open returns a tab in a context of its own, once the page at url has settled.
func Open(t testing.TB, url string) *page.Tab {
	t.Helper()
	return browsertest.Tab(t, url, page.Emulation{})
}

// OpenHTML serves the documents at /0, /1 and so on, and opens the first. In each, {site} stands
// for its server's origin and {other} for the same server as another site.
func OpenHTML(t testing.TB, documents ...string) *page.Tab {
	t.Helper()
	site := browsertest.NewSite(t)
	origins := strings.NewReplacer("{site}", site.URL, "{other}", site.Other)
	for i, document := range documents {
		site.Page("/"+strconv.Itoa(i), origins.Replace(document))
	}
	return Open(t, site.URL+"/0")
}

// Run evaluates a script in the tab's top frame and returns its result as JSON.
func Run(t testing.TB, tab *page.Tab, script string) string {
	t.Helper()
	result, err := tab.Main().Evaluate(t.Context(), script, "")
	if err != nil {
		t.Fatalf("%s: %v", script, err)
	}
	return string(result)
}
