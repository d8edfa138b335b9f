package actions_test

import (
	"testing"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/browsertest"
)

// A popup is not held for its set-up, which therefore races with its move to another process.
func TestCrossSitePopupsGetTheDeviceAndHarmNoOpener(t *testing.T) {
	t.Parallel()
	s, site := newSession(t), browsertest.NewSite(t)
	site.Page("/frame", "Frame")
	site.Page("/popup", "<script>opener.postMessage('here', '*')</script>")
	must(s.Open(t.Context(), actions.OpenInput{
		URL: site.Page("/", "<iframe src="+site.Other+"/frame></iframe>"), Emulation: actions.Emulation{Viewport: actions.List{"iphone-se"}, ColorScheme: "dark"},
	}))(t)
	for range 3 {
		holds(t, s, "new Promise(done => { onmessage = e => done(e.data); open('"+site.Other+"/popup') })", "here")
		var popup actions.Common
		browsertest.Eventually(t, "the popup has the device", func() bool {
			tabs := must(s.Tabs(t.Context(), actions.TabsInput{}))(t).Tabs
			popup.Tab = tabs[len(tabs)-1].ID
			seen := must(s.Eval(t.Context(), actions.EvalInput{Script: "[location.pathname, innerWidth, matchMedia('(prefers-color-scheme: dark)').matches]", Common: popup}))(t)
			return seen.String() == `["/popup",375,true]`
		})
		must(s.CloseTab(t.Context(), actions.CloseTabInput{ID: popup.Tab}))(t)
	}
}
