package actions_test

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/browsertest"
)

// world is one server under several names, and a session that may reach site.test and friend.test.
type world struct {
	*browsertest.Site
	t    *testing.T
	s    *actions.Session
	mode string
	// site and friend are allowed origins, and private is not.
	site, friend, private string

	mu   sync.Mutex
	seen map[string]*http.Request // by the query of a request for /sink
}

// inBothModes runs a test on the caller's network and on the browser's.
func inBothModes(t *testing.T, test func(*testing.T, *world)) {
	t.Helper()
	t.Parallel()
	for _, mode := range []string{"agent", "browser"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			test(t, newWorld(t, actions.Config{Network: mode}))
		})
	}
}

func newWorld(t *testing.T, cfg actions.Config) *world {
	t.Helper()
	w := &world{Site: browsertest.NewSite(t), t: t, mode: cfg.Network, seen: map[string]*http.Request{}}
	named := func(name string) string { return strings.Replace(w.URL, "localhost", name, 1) }
	w.site, w.friend, w.private = named("site.test"), named("friend.test"), named("private.test")
	w.s = newSession(t, actions.Config{Allow: []string{"site.test", "friend.test"}}, cfg)
	w.Handle("/sink", w.sink)
	w.Handle("/go", func(rw http.ResponseWriter, r *http.Request) {
		rw.Header().Set("Access-Control-Allow-Origin", "*")
		http.Redirect(rw, r, r.URL.RawQuery, http.StatusFound)
	})
	return w
}

// secure serves /sink over TLS, and returns its origin.
func (w *world) secure() string {
	onlySink := http.NewServeMux()
	onlySink.HandleFunc("/sink", w.sink)
	secure := httptest.NewUnstartedServer(onlySink)
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	w.t.Cleanup(secure.Close)
	return secure.URL
}

// sink notes each request, and echoes a WebSocket's messages.
func (w *world) sink(rw http.ResponseWriter, r *http.Request) {
	w.mu.Lock()
	w.seen[r.URL.RawQuery] = r
	w.mu.Unlock()
	if !websocket.IsWebSocketUpgrade(r) {
		rw.Header().Set("Access-Control-Allow-Origin", "*")
		rw.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(rw, "<title>Sink</title>sunk")
		return
	}
	socket, err := (&websocket.Upgrader{CheckOrigin: func(*http.Request) bool { return true }}).Upgrade(rw, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = socket.Close() }()
	for kind, message, err := socket.ReadMessage(); err == nil; kind, message, err = socket.ReadMessage() {
		_ = socket.WriteMessage(kind, message)
	}
}

func (w *world) request(name string) *http.Request {
	w.t.Helper()
	var found *http.Request
	browsertest.Eventually(w.t, "the request "+name, func() bool {
		w.mu.Lock()
		defer w.mu.Unlock()
		found = w.seen[name]
		return found != nil
	})
	return found
}

// sank checks which requests have come since it was last called.
func (w *world) sank(want ...string) {
	w.t.Helper()
	for _, name := range want {
		w.request(name)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for name := range w.seen {
		if !slices.Contains(want, name) {
			w.t.Errorf("the server got the request %q", name)
		}
	}
	clear(w.seen)
}

func (w *world) open(url string) actions.PageResult {
	w.t.Helper()
	return must(w.s.Open(w.t.Context(), actions.OpenInput{URL: url}))(w.t)
}

func (w *world) failToOpen(url string, code actions.Code, words ...string) {
	w.t.Helper()
	_, err := w.s.Open(w.t.Context(), actions.OpenInput{URL: url})
	failsWith(w.t, err, code, words...)
}

func (w *world) network(in actions.NetworkInput) string {
	w.t.Helper()
	return must(w.s.Network(w.t.Context(), in))(w.t).String()
}

func (w *world) console(in actions.ConsoleInput) string {
	w.t.Helper()
	return must(w.s.Console(w.t.Context(), in))(w.t).String()
}

// tryAll has the page ask origin's /sink in every way, and returns once all have ended.
func (w *world) tryAll(origin string) {
	w.t.Helper()
	evalJSON(w.t, w.s, `const sink = '`+origin+`/sink?', socket = sink.replace('http', 'ws');
		const load = (tag, name, more) => new Promise(done =>
			document.body.append(Object.assign(document.createElement(tag), {onload: done, onerror: done, ...more, src: sink + name})));
		const connect = url => new Promise(done => Object.assign(new WebSocket(url), {onopen: () => done(), onerror: () => done()}));
		const inWorker = code => new Promise(done =>
			new Worker(URL.createObjectURL(new Blob([code + '.catch(() => {}).then(() => postMessage(0))']))).onmessage = done);
		const blank = document.body.appendChild(document.createElement('iframe')).contentWindow;
		await Promise.allSettled([
			load('img', 'img'), load('img', 'hidden', {referrerPolicy: 'no-referrer'}),
			load('iframe', 'frame'), load('iframe', 'hiddenframe', {referrerPolicy: 'no-referrer'}),
			fetch(sink + 'fetch'), blank.fetch(sink + 'blank', {mode: 'no-cors', referrerPolicy: 'no-referrer'}), connect(socket + 'socket'),
			inWorker('fetch("' + sink + 'worker", {mode: "no-cors"})'), inWorker('(' + connect + ')("' + socket + 'workersocket")'),
		]); 0`)
}

var (
	plainWays = []string{"img", "hidden", "frame", "hiddenframe", "fetch", "blank", "worker"}
	allWays   = append([]string{"socket", "workersocket"}, plainWays...)
)

func mentions(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if absent, ok := strings.CutPrefix(part, "!"); ok == strings.Contains(text, absent) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}
