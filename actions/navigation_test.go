package actions_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/browsertest"
)

func TestAPageThatWouldCloseItsTabCanBeRead(t *testing.T) {
	t.Parallel()
	url := browsertest.NewSite(t).Page("/", `<p>Signed in<script>close()</script>`)
	mentions(t, must(newSession(t).Text(t.Context(), actions.TextInput{Visit: actions.Visit{URL: url}}))(t).String(), "Signed in")
}

func TestHistoryAndStatus(t *testing.T) {
	t.Parallel()
	s, site := openPage(t, "<title>One</title><iframe srcdoc='<p>Framed'></iframe>")
	site.Handle("/empty", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) })
	arrives := func(page actions.PageResult, err error) func(string, int) {
		return func(path string, status int) {
			t.Helper()
			if err != nil || page.URL != site.URL+path || page.Status != status {
				t.Fatalf("got %+v, %v; want %s with status %d", page, err, path, status)
			}
		}
	}
	_, err := s.Back(t.Context(), actions.MoveInput{})
	failsWith(t, err, "navigation_failed", "history")
	arrives(s.Open(t.Context(), actions.OpenInput{URL: site.URL + "/#part"}))("/#part", 200)
	arrives(s.Open(t.Context(), actions.OpenInput{URL: site.URL + "/#part"}))("/#part", 200)
	arrives(s.Open(t.Context(), actions.OpenInput{URL: site.URL + "/absent"}))("/absent", 404)
	arrives(s.Back(t.Context(), actions.MoveInput{}))("/#part", 200)
	// Full Chromium restores this page from its back-forward cache.
	if got := must(s.DOM(t.Context(), actions.DOMInput{Target: "iframe >> p"}))(t).HTML; got != "<p>Framed</p>" {
		t.Errorf("the frame holds %s", got)
	}
	arrives(s.Forward(t.Context(), actions.MoveInput{}))("/absent", 404)
	arrives(s.Reload(t.Context(), actions.MoveInput{}))("/absent", 404)
	arrives(s.Open(t.Context(), actions.OpenInput{URL: site.URL + "/empty"}))("/empty", 500)
}

func TestFailedFirstOpenLeavesNoBlankPage(t *testing.T) {
	t.Parallel()
	s, site := newSession(t), browsertest.NewSite(t)
	_, err := s.Open(t.Context(), actions.OpenInput{URL: site.Handle("/drop", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })})
	failsWith(t, err, "navigation_failed", "/drop")
	if got, err := s.Eval(t.Context(), actions.EvalInput{Script: "1"}); err == nil {
		t.Errorf("eval gave %s with no page", got)
	}
}

func TestDismissedBeforeunloadIsAFailure(t *testing.T) {
	t.Parallel()
	s, site := openPage(t, "Draft")
	evalJSON(t, s, "void addEventListener('beforeunload', e => e.preventDefault())")
	away := actions.OpenInput{URL: site.Page("/away", "Away")}
	_, err := s.Open(t.Context(), away)
	failsWith(t, err, "navigation_failed", "--dialog accept")
	_, err = s.Reload(t.Context(), actions.MoveInput{})
	failsWith(t, err, "navigation_failed", "--dialog accept")
	away.Dialog = "Accept"
	must(s.Open(t.Context(), away))(t)
	holds(t, s, "location.pathname", "/away")
}

func TestTabsAndTheirLimit(t *testing.T) {
	t.Parallel()
	s, site := openPage(t, "<title>First</title>1")
	must(s.NewTab(t.Context(), actions.NewTabInput{URL: site.Page("/second", "<title>Second</title>2")}))(t)
	holds(t, s, "document.title", "Second")
	if left := must(s.CloseTab(t.Context(), actions.CloseTabInput{}))(t); len(left.Tabs) != 1 || !left.Tabs[0].Current || left.Tabs[0].Title != "First" {
		t.Errorf("left %+v", left)
	}
	_, err := s.SelectTab(t.Context(), actions.SelectTabInput{ID: "t2"})
	failsWith(t, err, "no_tab", "t1")
	count := func() int { return len(must(s.Tabs(t.Context(), actions.TabsInput{}))(t).Tabs) }
	for range 13 {
		evalJSON(t, s, "void window.open()")
	}
	browsertest.Eventually(t, "12 tabs", func() bool { return count() == 12 })
	_, err = s.NewTab(t.Context(), actions.NewTabInput{})
	failsWith(t, err, "too_large", "tab close")
}

func TestPassingTabSharesTheLoginUnlessFresh(t *testing.T) {
	t.Parallel()
	s, site := openPage(t, "<title>Home</title>Home")
	evalJSON(t, s, "document.cookie = 'sid=ada'")
	visit := actions.Visit{URL: site.Page("/account", "Account")}
	for _, want := range []string{`"sid=ada"`, `""`} {
		if got := must(s.Eval(t.Context(), actions.EvalInput{Visit: visit, Script: "window.open('/'), document.cookie"}))(t); got.String() != want {
			t.Errorf("with fresh %t the cookies are %s", visit.Fresh, got)
		}
		visit.Fresh = true
	}
	if tabs := must(s.Tabs(t.Context(), actions.TabsInput{}))(t).Tabs; len(tabs) != 1 || tabs[0].Title != "Home" {
		t.Errorf("the tabs are %+v", tabs)
	}
}

func TestFramesAndWorkersAgreeWithTheDevice(t *testing.T) {
	t.Parallel()
	s, site := newSession(t), browsertest.NewSite(t)
	const report = "[/Android/.test(navigator.userAgent), navigator.userAgentData.mobile, navigator.language, Intl.DateTimeFormat().resolvedOptions().timeZone].join()"
	site.Page("/frame", "<script>parent.postMessage("+report+", '*')</script>")
	site.Handle("/worker.js", browsertest.Reply(0, "text/javascript", "postMessage("+report+")"))
	url := site.Page("/", fmt.Sprintf(`<script>heard = [new Promise(done => onmessage = done), new Promise(done => new Worker('/worker.js').onmessage = done)]</script>
		<iframe src=%s/frame></iframe>`, site.Other))
	must(s.Open(t.Context(), actions.OpenInput{URL: url, Emulation: actions.Emulation{
		Viewport: actions.List{"pixel-7"}, Locale: "de-DE", Timezone: "Asia/Tokyo", ColorScheme: "Dark", Geolocation: "52.5, 13.4",
	}}))(t)
	const want = "true,true,de-DE,Asia/Tokyo"
	holds(t, s, "["+report+", ...(await Promise.all(heard)).map(e => e.data)]", []string{want, want, want})
	holds(t, s, "[innerWidth, devicePixelRatio, navigator.maxTouchPoints, matchMedia('(prefers-color-scheme: dark)').matches]", []any{412, 2.625, 5, true})
	holds(t, s, "new Promise((ok, no) => navigator.geolocation.getCurrentPosition(p => ok(p.coords.latitude), no))", 52.5)

	_, err := s.Emulate(t.Context(), actions.EmulateInput{Emulation: actions.Emulation{Viewport: actions.List{"desktop"}, Timezone: "Mars/Olympus"}})
	failsWith(t, err, "failed", "Europe/Berlin")
	holds(t, s, "[innerWidth, Intl.DateTimeFormat().resolvedOptions().timeZone]", []any{412, "Asia/Tokyo"})
	if got := must(s.Eval(t.Context(), actions.EvalInput{Script: "innerWidth", Visit: actions.Visit{Emulation: actions.Emulation{Viewport: actions.List{"900x700"}}}}))(t); got.String() != "900" {
		t.Errorf("under its own viewport a command saw the width %s", got)
	}
	holds(t, s, "innerWidth", 412)
}

func TestEvalTakesEveryForm(t *testing.T) {
	t.Parallel()
	s, site := newSession(t), browsertest.NewSite(t)
	must(s.Open(t.Context(), actions.OpenInput{URL: site.Handle("/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "script-src 'nonce-1'")
		_, _ = w.Write([]byte(browsertest.Head + "<p id=x>Text</p><script nonce=1>const own = 7; let runs = 0</script>"))
	})}))(t)
	for script, want := range map[string]string{
		"own": "7", "own + 1;": "8", "const own = 2; own * 3": "6", "{a: 'é<'}": `{"a":"é<"}`, "() => 42 // why": "42", "return await 5": "5",
		"function f() { return 1 }; f()": "1", "const p = Promise.resolve([1]); p": "[1]", "undefined": "null", "[NaN, 10n ** 20n]": `["NaN","100000000000000000000"]`,
		"(a => a.self = a)({})": `{"self":"[Circular]"}`, "document.querySelectorAll('p')": `["<p id=\"x\"></p>"]`, "new Map([['k', new Set([1])]])": `{"k":[1]}`,
	} {
		if got := evalJSON(t, s, script); got != want {
			t.Errorf("%s gave %s, want %s", script, got, want)
		}
	}
	for script, words := range map[string]string{"runs++, JSON.parse('{')": "threw SyntaxError", "Promise.reject({why: 1})": `{"why":1}`, "1 +": "does not parse"} {
		_, err := s.Eval(t.Context(), actions.EvalInput{Script: script})
		failsWith(t, err, "script_error", words)
	}
	holds(t, s, "runs", 1)
	if got := must(s.Eval(t.Context(), actions.EvalInput{Script: "el => el.textContent + own", Target: "#x"}))(t); got.String() != `"Text7"` {
		t.Errorf("with a target: %s", got)
	}
}

func TestDOMWithShadowRoots(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, "<div id=host>Light</div><script>host.attachShadow({mode: 'open'}).innerHTML = '<p></p>'; host.shadowRoot.firstChild.attachShadow({mode: 'open'}).append('<Deep>')</script>")
	const want = `<div id="host"><template shadowrootmode="open"><p><template shadowrootmode="open">&lt;Deep&gt;</template></p></template>Light</div>`
	if got := must(s.DOM(t.Context(), actions.DOMInput{Target: "#host", Shadow: true}))(t).HTML; got != want {
		t.Errorf("got %s", got)
	}
	if got := must(s.DOM(t.Context(), actions.DOMInput{}))(t).HTML; !strings.HasPrefix(got, "<html>") || strings.Contains(got, "<template") {
		t.Errorf("got %s", got)
	}
}
