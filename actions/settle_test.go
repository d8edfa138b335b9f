package actions_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/browsertest"
)

const patience = actions.Duration(20 * time.Second)

func lateContentSite(t *testing.T) *browsertest.Site {
	site := browsertest.NewSite(t)
	site.Handle("/data", browsertest.Reply(100*time.Millisecond, "text/plain", "ready"))
	site.Handle("/next", browsertest.Reply(50*time.Millisecond, "text/plain", "/data"))
	site.Handle("/module.js", browsertest.Reply(50*time.Millisecond, "text/javascript", "export default 'ready'"))
	site.Handle("/worker.js", browsertest.Reply(0, "text/javascript", "postMessage('ready')"))
	site.Handle("/trickle", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte("rea"))
		_ = http.NewResponseController(w).Flush()
		<-time.After(700 * time.Millisecond)
		_, _ = w.Write([]byte("dy"))
	})
	var tries atomic.Int32
	site.Handle("/flaky", func(w http.ResponseWriter, _ *http.Request) {
		if tries.Add(1) < 4 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	})
	var polls atomic.Int32
	site.Handle("/job", func(w http.ResponseWriter, _ *http.Request) {
		if polls.Add(1) > 9 {
			_, _ = w.Write([]byte("ready"))
		}
	})
	site.Page("/inner", "<script>fetch('/data').then(r => r.text()).then(text => parent.postMessage(text, '*'))</script>")
	site.Page("/arrived", "<p id=out></p><script>fetch('/data').then(r => r.text()).then(text => out.textContent = text)</script>")
	return site
}

func TestLateContentIsWaitedFor(t *testing.T) {
	t.Parallel()
	site := lateContentSite(t)
	for name, script := range map[string]string{
		"timer":       "onload = () => setTimeout(() => get('/data').then(show), 250)",
		"timer text":  `onload = () => setTimeout("show('ready')", 200)`,
		"canvas":      "onload = () => Object.assign(document.createElement('canvas'), {width: 2000, height: 2000}).toBlob(() => show('ready'))",
		"chain":       "get('/next').then(url => new Promise(go => setTimeout(go, 150, url))).then(get).then(show)",
		"slow body":   "get('/trickle').then(show)",
		"retries":     "(function again() { fetch('/flaky').then(r => r.ok ? show('ready') : setTimeout(again, 200)) })()",
		"polling":     "show('Loading'); (function poll() { get('/job').then(text => text ? show(text) : setTimeout(poll, 120)) })()",
		"import":      "onload = () => import('/module.js').then(m => show(m.default))",
		"worker":      "onload = () => new Worker('/worker.js').onmessage = e => show(e.data)",
		"frames":      "onload = () => { let n = 5; (function step() { n-- ? requestAnimationFrame(step) : show('ready') })() }",
		"channel":     "onload = () => { const c = new MessageChannel; c.port1.onmessage = e => e.data ? c.port2.postMessage(e.data - 1) : show('ready'); c.port2.postMessage(200) }",
		"observer":    "onload = () => new IntersectionObserver(() => get('/data').then(show)).observe(out)",
		"animation":   "onload = () => out.animate({opacity: [0, 1]}, 200).finished.then(() => show('ready'))",
		"other frame": "onmessage = e => show(e.data); document.write('<iframe src=" + site.Other + "/inner></iframe>')",
		"redirect":    "onload = () => setTimeout(() => location.replace('/arrived'), 100)",
	} {
		url := site.Page("/"+strings.ReplaceAll(name, " ", "-")+".page",
			"<p id=out>waiting</p><script>show = text => out.textContent = text; get = url => fetch(url).then(r => r.text());"+script+"</script>")
		got := must(newSession(t).Eval(t.Context(), actions.EvalInput{Visit: actions.Visit{URL: url}, Script: "out.textContent", Common: actions.Common{Settle: patience}}))(t)
		if got.String() != `"ready"` {
			t.Errorf("%s: the page was read while it showed %s", name, got)
		}
	}
}

func TestEndlessActivityIsNotWaitedFor(t *testing.T) {
	t.Parallel()
	s, site := newSession(t), browsertest.NewSite(t)
	site.Handle("/beat", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		_, _ = w.Write([]byte("ok"))
	})
	site.Handle("/worker.js", browsertest.Reply(0, "text/javascript", "fetch('/beat')"))
	site.Handle("/events", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	for _, html := range []string{
		"<script>new EventSource('/events')</script>",
		"<script>fetch('/events').then(r => r.text())</script>",
		"<script>setInterval(() => fetch('/beat'), 100)</script>",
		"<script>(function poll() { fetch('/beat?' + Date.now()).then(r => r.text()).then(() => setTimeout(poll, 100)) })()</script>",
		"<script>(function spin() { requestAnimationFrame(spin) })()</script>",
		"<script>new SharedWorker('/worker.js'); new Worker('/worker.js'); new Worker('/absent.js'); navigator.serviceWorker.register('/worker.js')</script>",
		"<iframe sandbox srcdoc='<p>No scripts'></iframe>",
	} {
		if opened := must(s.Open(t.Context(), actions.OpenInput{URL: site.Page("/", "<p>Content</p>"+html), Common: actions.Common{Settle: patience}}))(t); opened.Notes != nil {
			t.Errorf("%s: %q", html, opened.Notes)
		}
	}
}

func TestNotesSayWhatIsWrongWithAPage(t *testing.T) {
	t.Parallel()
	s, site := newSession(t), browsertest.NewSite(t)
	site.Handle("/stuck.png", browsertest.Never)
	for html, want := range map[string]string{
		"<p>Usable<img src=/stuck.png?token=hush1234>": "/stuck.png?token=***",
		"<div id=root></div>":                          "blank",
		"<script>throw new Error('no root')</script>":  "Error: no root",
		"<p>Loading…":                                  "spinner",
		"<vite-error-overlay id=o></vite-error-overlay><script>o.attachShadow({mode: 'open'}).innerHTML = '<pre class=message>Bad token</pre>'</script>": "overlay: Bad token",
	} {
		opened := must(s.Open(t.Context(), actions.OpenInput{URL: site.Page("/", html), Common: actions.Common{Settle: actions.Duration(time.Second)}}))(t)
		if !strings.Contains(strings.Join(opened.Notes, "\n"), want) {
			t.Errorf("%s: the notes %q lack %q", html, opened.Notes, want)
		}
	}
}

func TestWaitForReplacesSettling(t *testing.T) {
	t.Parallel()
	s, site := newSession(t), browsertest.NewSite(t)
	url := site.Page("/", "<b id=late hidden>Late</b><i hidden>Shy</i><script>setTimeout(() => late.hidden = false, 900)</script>")
	visit := actions.Visit{URL: url, Waiting: actions.Waiting{WaitFor: "#late"}}
	if got := must(s.Eval(t.Context(), actions.EvalInput{Visit: visit, Script: "late.hidden"}))(t); got.String() != "false" {
		t.Error("the element was still hidden")
	}
	visit.WaitFor = "i"
	if _, err := s.DOM(t.Context(), actions.DOMInput{Visit: visit, Common: actions.Common{Timeout: actions.Duration(time.Second)}}); err == nil {
		t.Error("a hidden element counted as visible")
	}
}
