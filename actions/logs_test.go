package actions_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/browsertest"
)

func TestConsoleHearsPagesFramesAndWorkers(t *testing.T) {
	t.Parallel()
	w := newWorld(t, actions.Config{})
	w.Page("/frame", "<script>console.warn('from the frame')</script>")
	w.Handle("/worker.js", browsertest.Reply(0, "text/javascript", "console.info('from the worker'); postMessage(0)"))
	w.open(w.Page("/", `<script>
		console.log('%s is %d%c', 'one', 1, 'color:red', {a: [1, 2], b: 'c', password: 'hunter2'}, [1, {d: 2}], new Map([['k', 1]]), null, undefined, 2n, NaN);
		console.debug('quiet'); console.assert(false, 'untrue'); console.log('two\n[error] lines');
		const late = Promise.reject(new Error('handled late')); Promise.reject('never handled');
		heard = new Promise(done => new Worker('/worker.js').onmessage = done);
		throw new TypeError('early')</script><iframe src=`+w.Other+`/frame></iframe>`))
	evalJSON(t, w.s, "late.catch(() => {}); await heard; await new Promise(done => setTimeout(done, 50))")
	browsertest.Eventually(t, "the frame's message", func() bool { return w.console(actions.ConsoleInput{Filter: "FROM THE FRAME"}) != "" })
	mentions(t, w.console(actions.ConsoleInput{}),
		`[log] one is 1 {a: Array(2), b: "c", password: "***"} [1, {…}] Map(1) {"k" => 1} null undefined 2n NaN (`+w.URL+"/:2)",
		"[debug] quiet", "[error] Assertion failed: untrue", "\n  [error] lines", "[error] Uncaught TypeError: early",
		"Uncaught (in promise) never handled", "!handled late", "[warning] from the frame", "[info] from the worker")
	mentions(t, w.console(actions.ConsoleInput{Level: "warn"}), "from the frame", "early", "!from the worker")
	w.open(w.URL + "/sink")
	mentions(t, w.console(actions.ConsoleInput{Clear: true, Common: actions.Common{Reveal: true}}), "hunter2", "then loaded the present page")
	mentions(t, w.console(actions.ConsoleInput{}), "!early")
}

func TestAFloodIsCountedAndKeepsTheError(t *testing.T) {
	t.Parallel()
	w := newWorld(t, actions.Config{})
	w.open(w.Page("/", "<script>console.error('the cause'); for (let i = 0; i < 2500; i++) console.log('line', i)</script>"))
	all := must(w.s.Console(t.Context(), actions.ConsoleInput{Limit: new(0)}))(t)
	if all.Dropped == 0 || len(all.Messages)+all.Dropped != 2501 {
		t.Errorf("%d kept and %d dropped", len(all.Messages), all.Dropped)
	}
	mentions(t, all.String(), "the cause", "line 2499", "!line 0 ")
	mentions(t, fmt.Sprint(must(w.s.Console(t.Context(), actions.ConsoleInput{}))(t).Notes), "were dropped", "the last 500")
}

func TestNetworkShowsHeadersBodiesAndHAR(t *testing.T) {
	inBothModes(t, func(t *testing.T, w *world) {
		w.Handle("/login", func(rw http.ResponseWriter, _ *http.Request) {
			http.SetCookie(rw, &http.Cookie{Name: "sid", Value: "SECRET1"})
			rw.Header().Set("Content-Type", "application/json")
			_, _ = io.WriteString(rw, `{"name":"Zoë","token":"SECRET2"}`)
		})
		w.Handle("/bytes", browsertest.Reply(0, "image/x-test", "\x00\xff"))
		w.open(w.site + "/go?/sink")
		evalJSON(t, w.s, `await (await fetch('/login?page=7&access_token=SECRET3', {method: 'POST', body: '{"password":"SECRET4"}',
			headers: {Authorization: 'Bearer SECRET5'}})).text(); await (await fetch('/bytes')).arrayBuffer(); await (await fetch('/missing')).text()`)
		mentions(t, w.network(actions.NetworkInput{}), "r1 document GET 302 "+w.site+"/go", "r2 document GET 200", "r3 fetch POST 200", "page=7", "!SECRET")
		mentions(t, w.network(actions.NetworkInput{Failed: true}), "r5 fetch GET 404", "!r3")
		mentions(t, w.network(actions.NetworkInput{Filter: "**/b*s", Type: []string{"FETCH"}}), "/bytes", "!/login")
		browsertest.Eventually(t, "the cookie's header", func() bool {
			return gjson.Get(string(must(json.Marshal(must(w.s.Network(t.Context(), actions.NetworkInput{Show: "r3"}))(t)))(t)),
				`request.responseHeaders.#(name=="Set-Cookie")`).Exists()
		})
		mentions(t, w.network(actions.NetworkInput{Show: "3"}), "Bearer ***", "sid=***", `{"password":"***"}`, `{"name":"Zoë","token":"***"}`, "!SECRET")
		revealed := actions.Common{Reveal: true}
		mentions(t, w.network(actions.NetworkInput{Show: "r3", Common: revealed}), "SECRET1", "SECRET2", "SECRET3", "SECRET4", "SECRET5")
		mentions(t, w.network(actions.NetworkInput{Show: "r1", Common: revealed}), "Location: /sink", "!Proxy-")

		har := string(must(os.ReadFile(w.network(actions.NetworkInput{HAR: filepath.Join(t.TempDir(), "a.har"), Clear: true})))(t))
		mentions(t, har, "!SECRET", "!Proxy-")
		got := gjson.Get(har, `log.[version,entries.#.response.status,entries.2.request.queryString.0,entries.3.response.content.text,entries.3.request.cookies]`).Raw
		if want := `["1.2",[302,200,200,200,404],{"name":"page","value":"7"},"AP8=",[{"name":"sid","value":"***"}]]`; got != want || !json.Valid([]byte(har)) {
			t.Errorf("the HAR has %s, want %s", got, want)
		}
		_, err := w.s.Network(t.Context(), actions.NetworkInput{Show: "r3"})
		failsWith(t, err, "not_found")
	})
}

func TestNetworkNarrowsByRegexpAndLeavesOutStatics(t *testing.T) {
	t.Parallel()
	w := newWorld(t, actions.Config{})
	w.Handle("/app.js", browsertest.Reply(0, "text/javascript", "fetch('/api/v1/user')"))
	w.open(w.Page("/", "<script src=/app.js></script><script src=/gone.js></script>"))
	mentions(t, w.network(actions.NetworkInput{Filter: "/api/.*user$"}), "/api/v1/user", "!.js")
	listed := must(w.s.Network(t.Context(), actions.NetworkInput{NoStatic: true}))(t)
	mentions(t, fmt.Sprint(listed, listed.Notes), "document", "/api/v1/user", "/gone.js", "!/app.js", "1 scripts")
}

func TestASandboxThatRefusesOurScriptsIsNoError(t *testing.T) {
	t.Parallel()
	w := newWorld(t, actions.Config{})
	w.open(w.Page("/", `<iframe sandbox srcdoc="<input>"></iframe>`))
	mentions(t, w.console(actions.ConsoleInput{Level: "warning"}), "!Blocked script")
	w.open(w.Page("/", `<iframe sandbox src=`+w.Page("/frame", "<script>1</script>")+`></iframe>`))
	mentions(t, w.console(actions.ConsoleInput{}), "Blocked script")
}

func TestHARHoldsToItsSpecification(t *testing.T) {
	t.Parallel()
	w := newWorld(t, actions.Config{})
	w.Handle("/slow", func(rw http.ResponseWriter, _ *http.Request) {
		rw.Header().Set("Content-Type", "text/plain")
		rw.Header().Set("Set-Cookie", `cart={"a":1}; Path=/; HttpOnly; Expires=Fri, 01 Jan 2100 00:00:00 GMT`)
		_, _ = io.WriteString(rw, "first")
		_ = http.NewResponseController(rw).Flush()
		w.request("begun")
	})
	w.open(w.URL + "/go?/sink")
	evalJSON(t, w.s, `const slow = await fetch('/slow?a=1;2&b=100%&c=x+%C3%A9&d#part', {method: 'POST', body: new Uint8Array([0, 255])});
		await new Promise(done => setTimeout(done, 50)); await (await fetch('/sink?begun')).text(); slow.text()`)
	var entries []gjson.Result
	browsertest.Eventually(t, "the cookie's headers", func() bool {
		in := actions.NetworkInput{HAR: filepath.Join(t.TempDir(), "a.har"), Common: actions.Common{Reveal: true}}
		entries = gjson.GetBytes(must(os.ReadFile(w.network(in)))(t), "log.entries").Array()
		return entries[2].Get("response.cookies.0").Exists() && entries[3].Get("request.cookies.0").Exists()
	})
	for _, c := range []struct {
		entry      int
		path, want string
	}{
		{0, "response.[redirectURL,content.size,content.text]", `["/sink",0]`},
		{2, "request.queryString.#.[name,value]", `[["a","1;2"],["b","100%"],["c","x é"],["d",""]]`},
		{2, "request.postData", `{"_encoding":"base64","mimeType":"","text":"AP8="}`},
		{2, "response.cookies.0", `{"expires":"2100-01-01T00:00:00.000Z","httpOnly":true,"name":"cart","path":"/","secure":false,"value":"{\"a\":1}"}`},
		{3, "request.cookies", `[{"name":"cart","value":"{\"a\":1}"}]`},
	} {
		if got := entries[c.entry].Get(c.path).Raw; got != c.want {
			t.Errorf("entry %d: %s is %s, want %s", c.entry, c.path, got, c.want)
		}
	}
	if times := entries[2].Get("[time,timings.wait,timings.receive]").Array(); times[2].Int() == 0 || times[0].Int() != times[1].Int()+times[2].Int() {
		t.Errorf("the total, the wait and the receiving are %v", times)
	}
}

func TestRequestsOfWhatIsGoneDoNotStayPending(t *testing.T) {
	t.Parallel()
	w := newWorld(t, actions.Config{})
	w.Handle("/never", browsertest.Never)
	w.Handle("/worker.js", browsertest.Reply(0, "text/javascript", "fetch('/never?worker')"))
	w.Page("/frame", "<script>fetch('/never?' + location.hostname)</script>")
	w.open(w.URL + "/sink")
	evalJSON(t, w.s, `self.worker = new Worker('/worker.js');
		document.body.innerHTML = '<iframe src=/frame></iframe><iframe src=`+w.Other+`/frame></iframe>'`)
	pending := func(want int) func() bool {
		return func() bool { return strings.Count(w.network(actions.NetworkInput{Filter: "never"}), "pending") == want }
	}
	browsertest.Eventually(t, "three open requests", pending(3))
	evalJSON(t, w.s, "worker.terminate(); document.body.innerHTML = ''")
	browsertest.Eventually(t, "no open request", pending(0))

	// Some of these are gone before the browser can be asked what they were.
	evalJSON(t, w.s, "self.shared = Array.from({length: 20}, (_, i) => new SharedWorker('/missing.js?' + i)); 0")
	browsertest.Eventually(t, "the shared workers' scripts", func() bool { return strings.Count(w.network(actions.NetworkInput{}), "unseen") == 20 })
	browsertest.Eventually(t, "their error", func() bool { return w.console(actions.ConsoleInput{Filter: "Failed to fetch a worker script"}) != "" })
}

func TestRoutes(t *testing.T) {
	inBothModes(t, func(t *testing.T, w *world) {
		for _, in := range []actions.RouteInput{
			{Pattern: "**/api/*", Body: new(`{"é":1}`)},
			{Pattern: "/api/save", Method: "put", Status: 503},
			{Pattern: "*/sink?{a,b}", Abort: true},
			{Pattern: "http://mock.invalid/", Body: new("<html><title>Mock</title>hi")},
		} {
			must(w.s.Route(t.Context(), in))(t)
		}
		if title := w.open("http://mock.invalid/").Title; title != "Mock" {
			t.Errorf("the title is %q", title)
		}
		w.open(w.site + "/sink?page")
		holds(t, w.s, `const status = (...args) => fetch(...args).then(r => r.status, () => 'failed');
			const worker = new Worker(URL.createObjectURL(new Blob(['fetch(location.origin + "/api/w").then(r => postMessage(r.status))'])));
			Promise.all([fetch('/api/x?y=1').then(r => r.json()), status('/api/save'), status('/api/save', {method: 'PUT'}),
				status('`+w.private+`/api/save', {method: 'PUT', headers: {'X-A': '1'}}), status('/sink?a'), status('/sink?c'),
				new Promise(done => worker.onmessage = e => done(e.data))])`,
			[]any{map[string]int{"é": 1}, 200, 503, 503, "failed", 200, 200})
		mentions(t, w.network(actions.NetworkInput{Failed: true}), "aborted by the route */sink?{a,b}")
		w.sank("page", "c")

		recalled := actions.Recall(w.s.Memory())
		t.Cleanup(func() { _ = recalled.Close() })
		mentions(t, must(recalled.Route(t.Context(), actions.RouteInput{}))(t).String(), "PUT /api/save -> 503")

		_, err := w.s.Unroute(t.Context(), actions.UnrouteInput{Pattern: "/other"})
		failsWith(t, err, "not_found", "/api/save")
		must(w.s.Unroute(t.Context(), actions.UnrouteInput{}))(t)
		holds(t, w.s, "fetch('/api/x?y=1').then(r => r.status)", 404)
		for _, bad := range []actions.RouteInput{{Pattern: "/a"}, {Pattern: "/a", Abort: true, Status: 200}, {Pattern: "{a", Abort: true}, {Pattern: "/a", Status: 99}} {
			_, err := w.s.Route(t.Context(), bad)
			failsWith(t, err, "usage")
		}
	})
}
