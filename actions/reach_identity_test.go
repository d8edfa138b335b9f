package actions_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/vera-browser/vera-browser/actions"
)

// identityAt waits for the request with that query, and returns who it said it was.
func (w *world) identityAt(query string) string {
	w.t.Helper()
	seen := w.request(query)
	var identity []string
	for _, name := range []string{"User-Agent", "Accept-Language", "Sec-Ch-Ua", "Sec-Ch-Ua-Mobile", "Sec-Ch-Ua-Platform"} {
		identity = append(identity, seen.Header.Get(name))
	}
	return fmt.Sprintf("%q", identity)
}

// popupsAreLikeTheirOpener opens one in each way, and compares it with a frame.
func (w *world) popupsAreLikeTheirOpener(origin string, emulation actions.Emulation) {
	w.t.Helper()
	must(w.s.Open(w.t.Context(), actions.OpenInput{Emulation: emulation, URL: w.Page("/", fmt.Sprintf(`<iframe src=%[1]s/sink?frame></iframe>
		<a id=link href=%[1]s/sink?link target=_blank>Link</a> <a id=script onclick="window.open('%[1]s/sink?script')">Script</a>
		<a id=apart onclick="window.open('%[1]s/sink?apart', '', 'noopener')">Apart</a> <a id=middle href=%[1]s/sink?middle>Middle</a>`, origin))}))(w.t)
	want := w.identityAt("frame")
	ways := map[string]string{"link": "left", "script": "left", "apart": "left"}
	if strings.HasPrefix(origin, "http:") {
		ways["middle"] = "middle" // Behind the proxy a whole Chrome never pauses that tab, and the proxy cannot mend TLS.
	}
	for way, button := range ways {
		must(w.s.Click(w.t.Context(), actions.ClickInput{Target: "#" + way, Clicking: actions.Clicking{Button: button}}))(w.t)
		if got := w.identityAt(way); got != want {
			w.t.Errorf("the popup %q was %s, want %s", way, got, want)
		}
	}
}

func TestAPopupsFirstRequestHasItsOpenersIdentity(t *testing.T) {
	t.Parallel()
	for name, emulation := range map[string]actions.Emulation{
		"default": {}, "phone": {Viewport: actions.List{"pixel-7"}}, "locale": {Locale: "de-DE"}, "named": {UserAgent: "Ada/1"},
	} {
		t.Run(name, func(t *testing.T) {
			inBothModes(t, func(_ *testing.T, w *world) { w.popupsAreLikeTheirOpener(w.URL, emulation) })
		})
	}
}

func TestAPopupOfOurOwnChromeHasItsOpenersIdentityUnderTLS(t *testing.T) {
	t.Parallel()
	w := newWorld(t, actions.Config{})
	w.s = actions.New(actions.Config{Home: t.TempDir(), Chrome: os.Getenv("CHROME"), Allow: []string{"site.test"}})
	defer closeNow(t, w.s)
	w.popupsAreLikeTheirOpener(strings.Replace(w.secure(), "127.0.0.1", "site.test", 1), actions.Emulation{IgnoreHTTPSErrors: new(true)})
}
