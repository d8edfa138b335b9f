package actions_test

import (
	"compress/gzip"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/browsertest"
)

func TestRulesHoldForEveryWayOut(t *testing.T) {
	inBothModes(t, func(t *testing.T, w *world) {
		w.open(w.site + "/sink?page")
		w.tryAll(w.friend)
		w.sank(append(allWays, "page")...)
		w.tryAll(w.private)
		w.failToOpen(w.private+"/sink?open", "blocked", "--allow private.test")
		holds(t, w.s, "document.title", "Sink")
		mentions(t, w.network(actions.NetworkInput{Failed: true}), "/sink?img - private.test has the private", "/sink?socket - private.test has")
		mentions(t, w.console(actions.ConsoleInput{}), "--allow does not name it", "!MULTIPLE")
		evalJSON(t, w.s, "const popup = open('"+w.private+`/sink?popup');
			const loaded = () => { try { return !popup.document } catch { return true } };
			while (!loaded()) await new Promise(done => setTimeout(done, 20));
			popup.close()`)
		w.failToOpen(w.site+"/go?"+w.private+"/sink?redirect", "blocked", "--allow private.test")
		w.open(w.site + "/missing") // Chrome would load its error page again, once the rules allow that.
		if err := w.s.SetRules([]string{"*.test"}, []string{"friend.test"}); err != nil {
			t.Fatal(err)
		}
		w.open(w.private + "/sink?later")
		w.tryAll(w.friend)
		w.sank("later")
	})
}

func TestLocalhostIsOpenOnlyToItsOwnPages(t *testing.T) {
	inBothModes(t, func(t *testing.T, w *world) {
		w.open(w.URL + "/sink?page")
		w.tryAll(w.Other)
		if w.mode == "agent" {
			w.sank(append(allWays, "page")...)
		} else {
			w.sank(append(plainWays, "page")...)
		}
		holds(t, w.s, fmt.Sprintf("fetch('%s/go?%s/sink?via', {mode: 'no-cors'}).then(() => 'came', () => 'refused')", w.site, w.Other), "refused")
		w.open(w.site + "/sink?site")
		w.tryAll(w.URL)
		must(w.s.Back(t.Context(), actions.MoveInput{}))(t)
		w.failToOpen(w.site+"/go?"+w.URL+"/sink?redirect", "blocked", "closed to other sites", "--allow localhost")
		evalJSON(t, w.s, "location.reload()") // As a whole Chrome does on its own.
		browsertest.Eventually(t, "the reload's refusal", func() bool {
			return strings.Count(w.network(actions.NetworkInput{Failed: true}), "/sink?redirect -") > 1
		})
		w.Page("/leave", "<meta name=referrer content=no-referrer><script>location = '"+w.URL+"/sink?script'</script>")
		w.failToOpen(w.site+"/leave", "blocked", "closed to other sites")
		w.open(w.URL + "/go?" + w.Other + "/sink?page")
		w.sank("site", "page")
		if err := w.s.SetRules([]string{"site.test", "localhost"}, nil); err != nil {
			t.Fatal(err)
		}
		w.open(w.site + "/go?" + w.URL + "/sink?callback")
		w.sank("callback")
	})
}

func TestAnOwnHostIsGuardedAsLocalhostIs(t *testing.T) {
	inBothModes(t, func(t *testing.T, w *world) {
		w = newWorld(t, actions.Config{Network: w.mode, Allow: []string{"site.test", "*", "own=private.test"}})
		for _, own := range []string{w.private, strings.Replace(w.secure(), "127.0.0.1", "private.test", 1)} {
			must(w.s.Open(t.Context(), actions.OpenInput{URL: own + "/sink?page", Emulation: actions.Emulation{IgnoreHTTPSErrors: new(true)}}))(t)
			embed := "await new Promise(onload => document.body.append(Object.assign(document.createElement('iframe'), {onload, src: '" +
				strings.Replace(own, "private", "site", 1) + "/missing'}))); 0"
			evalJSON(t, w.s, embed)
			must(w.s.Reload(t.Context(), actions.MoveInput{}))(t)
			evalJSON(t, w.s, embed)
			w.sank("page")
			evalJSON(t, w.s, "location.reload()") // As a dev server has it do.
			w.sank("page")
			w.open(own + "/sink?page")
			w.tryAll(own)
			holds(t, w.s, "fetch('"+w.URL+"/sink?local').then(() => 'came', () => 'refused')", "refused")
			w.sank(append(allWays, "page")...)
			w.open(w.site + "/sink?site")
			w.tryAll(own)
			w.failToOpen(w.site+"/go?"+own+"/sink?redirect", "blocked", "closed to other sites", "--allow private.test:")
			w.sank("site")
		}
	})
}

func TestLocalhostOverTLS(t *testing.T) {
	inBothModes(t, func(t *testing.T, w *world) {
		secure := w.secure()
		w.failToOpen(secure+"/sink?untrusted", "navigation_failed", "--ignore-https-errors")
		must(w.s.Open(t.Context(), actions.OpenInput{URL: secure + "/sink?page", Emulation: actions.Emulation{IgnoreHTTPSErrors: new(true)}}))(t)
		w.tryAll(secure)
		if w.mode == "agent" {
			w.sank(append(allWays, "page")...)
		} else {
			w.sank(append(plainWays, "page")...)
		}
		w.open(w.site + "/sink?site")
		w.tryAll(secure)
		w.sank("site")
	})
}

func TestLocalhostCarriesCookiesBodiesAndCompression(t *testing.T) {
	inBothModes(t, func(t *testing.T, w *world) {
		w.Handle("/echo", func(rw http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			http.SetCookie(rw, &http.Cookie{Name: "sid", Value: "1", HttpOnly: true})
			rw.Header().Set("Content-Encoding", "gzip")
			rw.Header().Set("Content-Type", "text/plain")
			packed := gzip.NewWriter(rw)
			_, _ = fmt.Fprintf(packed, "%s %s %x", r.RequestURI, r.Header.Get("Cookie"), body)
			_ = packed.Close()
		})
		w.open(w.URL + "/echo")
		holds(t, w.s, "isSecureContext", true)
		holds(t, w.s, `const bytes = new Uint8Array([0, 255]);
			Promise.all([bytes, new Blob([bytes]), '', null].map(body => fetch('/echo?a;b|%', {method: 'POST', body}).then(r => r.text())))`,
			[]string{"/echo?a;b|% sid=1 00ff", "/echo?a;b|% sid=1 00ff", "/echo?a;b|% sid=1 ", "/echo?a;b|% sid=1 "})
	})
}

func TestFailuresNameTheirCause(t *testing.T) {
	inBothModes(t, func(t *testing.T, w *world) {
		gone := httptest.NewServer(nil)
		gone.Close()
		w.failToOpen(gone.URL, "navigation_failed", "connection refused", "is the server running")
		w.failToOpen("http://nowhere.invalid/", "navigation_failed", "cannot resolve nowhere.invalid")
		endpoint := must(w.s.Status(t.Context()))(t).Browser
		w.failToOpen("http://localhost"+endpoint[strings.LastIndex(endpoint, ":"):]+"/json", "blocked", "debugging port")
		w.open(w.URL + "/sink")
		holds(t, w.s, "fetch('"+gone.URL+"', {mode: 'no-cors'}).then(() => 'answered', e => e.name)", "TypeError")
		mentions(t, w.network(actions.NetworkInput{Failed: true, Type: []string{"fetch"}}), "connection refused")
	})
}

func TestStreamsAndSockets(t *testing.T) {
	inBothModes(t, func(t *testing.T, w *world) {
		w.Handle("/events", func(rw http.ResponseWriter, r *http.Request) {
			rw.Header().Set("Content-Type", "text/event-stream")
			_, _ = io.WriteString(rw, "data: tick\n\n")
			_ = http.NewResponseController(rw).Flush()
			<-r.Context().Done()
		})
		const stream = `new Promise(done => Object.assign(new EventSource('/events'), {onmessage: e => done(e.data), onerror: () => done('none')}))`
		const socket = `new Promise(done => { const s = new WebSocket('ws://' + location.host + '/sink');
			s.addEventListener('open', () => s.send('ping' + s.readyState)); s.onmessage = e => done(e.data); s.onclose = () => done('none') })`
		w.open(w.site + "/sink")
		holds(t, w.s, "[await "+stream+", await "+socket+"]", []string{"tick", "ping1"})
		w.open(w.URL + "/sink")
		if w.mode == "agent" {
			holds(t, w.s, "[await "+stream+", await "+socket+"]", []string{"tick", "ping1"})
			return
		}
		holds(t, w.s, "[await "+stream+", await "+socket+"]", []string{"none", "none"})
		mentions(t, w.network(actions.NetworkInput{Failed: true}), "carries no streams", "carries no WebSockets")
	})
}

func TestSharedAndServiceWorkersAreUnderTheRules(t *testing.T) {
	inBothModes(t, func(t *testing.T, w *world) {
		attempts := func(name string) string {
			return fmt.Sprintf(`const tried = Promise.allSettled(['%s', '%s'].flatMap((origin, i) => [fetch(origin + '/sink?%[3]s' + i),
				new Promise(done => Object.assign(new WebSocket(origin.replace('http', 'ws') + '/sink?%[3]ssocket' + i), {onopen: done, onerror: done}))]));`,
				w.friend, w.private, name)
		}
		w.Handle("/shared.js", browsertest.Reply(0, "text/javascript", attempts("shared")+"onconnect = e => tried.then(() => e.ports[0].postMessage(0))"))
		w.Handle("/service.js", browsertest.Reply(0, "text/javascript", attempts("service")+"oninstall = e => e.waitUntil(tried)"))
		w.open(w.URL + "/sink?page")
		evalJSON(t, w.s, "await navigator.serviceWorker.register('/service.js'); await navigator.serviceWorker.ready; 0")
		w.sank("page", "service0", "servicesocket0")
		if holds(t, w.s, "'SharedWorker' in self", w.mode == "agent"); w.mode == "agent" {
			evalJSON(t, w.s, "await new Promise(done => new SharedWorker('/shared.js').port.onmessage = done); 0")
			w.sank("shared0", "sharedsocket0")
			mentions(t, w.network(actions.NetworkInput{Filter: "shared.js"}), "unseen")
		}
	})
}

func TestWebRTCSendsNothing(t *testing.T) {
	inBothModes(t, func(t *testing.T, w *world) {
		server := must(net.ListenPacket("udp", "127.0.0.1:0"))(t)
		t.Cleanup(func() { _ = server.Close() })
		w.open(w.site + "/sink")
		holds(t, w.s, `const peer = new RTCPeerConnection({iceServers: [{urls: 'stun:`+server.LocalAddr().String()+`'}]}), found = [];
			peer.createDataChannel('x'); peer.setLocalDescription();
			await new Promise(done => peer.onicecandidate = e => e.candidate ? found.push(e.candidate.candidate) : done());
			[found, peer.getConfiguration().iceServers]`, [][]string{{}, {}})
	})
}

func TestHeadersAndCredentialsStayWithTheirOrigin(t *testing.T) {
	inBothModes(t, func(t *testing.T, w *world) {
		w.Handle("/staff", func(rw http.ResponseWriter, r *http.Request) {
			if _, password, _ := r.BasicAuth(); password != "p:w" {
				rw.Header().Set("WWW-Authenticate", `Basic realm="staff"`)
				http.Error(rw, "who?", http.StatusUnauthorized)
			}
		})
		for _, origin := range []string{w.site, w.URL} {
			status := func(origin, credentials string) int {
				return must(w.s.Open(t.Context(), actions.OpenInput{URL: origin + "/staff", Emulation: actions.Emulation{Credentials: credentials}}))(t).Status
			}
			if got := fmt.Sprint(status(origin, ""), status(origin, "ada:no"), status(origin, "ada:p:w"), status(w.friend, "")); got != "401 401 200 401" {
				t.Errorf("%s: the statuses are %s", origin, got)
			}
			given := actions.Emulation{Header: []string{"X-Key: k", "Cookie: a=1"}}
			must(w.s.Open(t.Context(), actions.OpenInput{URL: origin + "/sink?page", Emulation: given}))(t)
			evalJSON(t, w.s, fmt.Sprintf("open('/sink?popup'); await fetch('/sink?own'); await fetch('/go?%s/sink?away'); 0", w.friend))
			for name, want := range map[string]string{"page": "k a=1", "popup": "k a=1", "own": "k a=1", "away": " "} {
				if header := w.request(name).Header; header.Get("X-Key")+" "+header.Get("Cookie") != want || header.Get("Proxy-Authorization") != "" {
					t.Errorf("%s: %s has %v", origin, name, header)
				}
			}
			w.sank("page", "popup", "own", "away")
		}
	})
}

// A whole Chrome would stop each of these at its login prompt.
func TestASessionsFirst401IsTheServersAnswer(t *testing.T) {
	inBothModes(t, func(t *testing.T, w *world) {
		fresh := func() *world {
			w := newWorld(t, actions.Config{Network: w.mode})
			w.Handle("/staff", func(rw http.ResponseWriter, _ *http.Request) {
				rw.Header().Set("WWW-Authenticate", `Basic realm="staff"`)
				rw.Header().Set("Content-Type", "text/html; charset=utf-8")
				rw.Header().Set("Content-Encoding", "gzip")
				rw.WriteHeader(http.StatusUnauthorized)
				packed := gzip.NewWriter(rw)
				_, _ = io.WriteString(packed, "<title>Who’s there?</title>Staff only")
				_ = packed.Close()
			})
			return w
		}
		w = fresh()
		if opened := w.open(w.site + "/go?/staff"); opened.Status != http.StatusUnauthorized || opened.Title != "Who’s there?" {
			t.Errorf("opened %+v", opened)
		}
		w = fresh()
		w.open(w.site + "/sink")
		holds(t, w.s, `Promise.all([fetch('/staff').then(r => r.status),
			new Promise(done => Object.assign(new Image, {onerror: e => done(e.type), src: '/staff?image'})),
			new Promise(done => document.body.append(Object.assign(document.createElement('iframe'),
				{onload: e => done(e.target.contentDocument.title), src: '/staff?frame'})))])`, []any{401, "error", "Who’s there?"})
	})
}

func TestTheFirstRequestWaitsForTheTabsSettings(t *testing.T) {
	inBothModes(t, func(t *testing.T, w *world) {
		_, err := w.s.Open(t.Context(), actions.OpenInput{URL: w.URL + "/sink?refused", Emulation: actions.Emulation{Timezone: "Mars/Olympus"}})
		failsWith(t, err, "failed", "timezone")
		closeNow(t, w.s)
		given := actions.Emulation{Viewport: actions.List{"pixel-7"}, Locale: "de-DE"}
		must(w.s.Open(t.Context(), actions.OpenInput{URL: w.URL + "/sink?page", Emulation: given}))(t)
		mentions(t, fmt.Sprint(w.request("page").Header), "Android", "de-DE")
		w.sank("page")
	})
}

func TestTheFirstRequestOfAPassingTabWaitsForItsSettings(t *testing.T) {
	inBothModes(t, func(t *testing.T, w *world) {
		visit := func(query string, given actions.Emulation) (actions.DOMResult, error) {
			return w.s.DOM(t.Context(), actions.DOMInput{Visit: actions.Visit{URL: w.URL + "/sink?" + query, Emulation: given}})
		}
		_, err := visit("refused", actions.Emulation{Timezone: "Mars/Olympus"})
		failsWith(t, err, "failed", "timezone")
		must(visit("page", actions.Emulation{Viewport: actions.List{"pixel-7"}, Locale: "de-DE"}))(t)
		mentions(t, fmt.Sprint(w.request("page").Header), "Android", "de-DE")
		w.sank("page")
	})
}

// Such a page gets another process, which would miss the settings that the first has yet to take.
func TestAnIsolatedFirstPageHasItsSettingsFromItsFirstScript(t *testing.T) {
	inBothModes(t, func(t *testing.T, w *world) {
		url := w.Handle("/isolated", func(rw http.ResponseWriter, r *http.Request) {
			rw.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
			rw.Header().Set("Cross-Origin-Embedder-Policy", "require-corp")
			browsertest.Reply(0, "text/html", `<script>const early = matchMedia('(prefers-color-scheme: dark)').matches; setTimeout(() => window.late = early, 100)</script>`)(rw, r)
		})
		visit := actions.Visit{URL: url, Emulation: actions.Emulation{ColorScheme: "dark"}}
		mentions(t, must(w.s.Eval(t.Context(), actions.EvalInput{Visit: visit, Script: "window.late"}))(t).String(), "true")
	})
}

func TestATabOpenedByAMiddleClickKeepsToTheRules(t *testing.T) {
	inBothModes(t, func(t *testing.T, w *world) {
		w.open(w.Page("/links", fmt.Sprintf(`<a id=real href=%[1]s/sink?real>Real</a> <a id=hop href=/go?%[1]s/sink?hop>Hop</a> <a id=own href=/sink?own>Own</a>
			<button onclick="Object.assign(document.createElement('a'), {href: '%[1]s/sink?imitated'}).dispatchEvent(new MouseEvent('click', {ctrlKey: true}))">Go</button>`, w.private)))
		clickOn(t, w.s, "button")
		for _, link := range []string{"#real", "#hop", "#own"} {
			must(w.s.Click(t.Context(), actions.ClickInput{Target: link, Clicking: actions.Clicking{Button: "middle"}}))(t)
		}
		w.request("own")
		w.sank("own")
	})
}

// Turning interception off just as a request is about to pause makes Chrome 124 lose that request.
func TestNoRequestIsLostWhenTheLastRouteGoes(t *testing.T) {
	t.Parallel()
	w := newWorld(t, actions.Config{})
	w.open(w.URL + "/sink")
	evalJSON(t, w.s, `void (window.asking = Promise.all(Array.from({length: 6}, async () => { while (!window.enough) await (await fetch('/go?/sink')).text() })))`)
	for range 15 {
		must(w.s.Route(t.Context(), actions.RouteInput{Pattern: "**/never", Abort: true}))(t)
		evalJSON(t, w.s, `(await fetch('/sink')).text()`)
		must(w.s.Unroute(t.Context(), actions.UnrouteInput{}))(t)
	}
	holds(t, w.s, `(window.enough = true, asking.then(all => all.length))`, 6)
}

func TestAPassingTabKeepsItsHeaderToItself(t *testing.T) {
	t.Parallel()
	w := newWorld(t, actions.Config{})
	w.open(w.URL + "/sink")
	must(w.s.DOM(t.Context(), actions.DOMInput{Visit: actions.Visit{URL: w.URL + "/sink?passing", Emulation: actions.Emulation{Header: []string{"X-Key: k"}}}}))(t)
	w.open(w.URL + "/sink?after")
	if passing, after := w.request("passing").Header.Get("X-Key"), w.request("after").Header.Get("X-Key"); passing != "k" || after != "" {
		t.Errorf("the header was %q, then %q", passing, after)
	}
}

func TestLocalFileByItsPath(t *testing.T) {
	inBothModes(t, func(t *testing.T, w *world) {
		folder := t.TempDir()
		for name, content := range map[string]string{"é 1.html": "<title>Café</title><script type=module src=a.js></script>hi", "a.js": "self.ran = true", ".env": "x"} {
			if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		opened := w.open(filepath.Join(folder, "é 1.html") + "#top")
		holds(t, w.s, "[document.title, ran, location.hash, (await fetch('/.env')).status]", []any{"Café", true, "#top", 404})
		w.open(w.site + "/sink")
		holds(t, w.s, "fetch('"+opened.URL+"', {mode: 'no-cors'}).then(() => 'came', () => 'refused')", "refused")
	})
}

func TestCloseLocalhostLeavesOnlyWhatIsAllowed(t *testing.T) {
	t.Parallel()
	closed, allowed := browsertest.NewSite(t), browsertest.NewSite(t)
	w := newWorld(t, actions.Config{CloseLocalhost: true, Allow: []string{allowed.URL}})
	w.open(allowed.Page("/", "allowed"))
	holds(t, w.s, "fetch('"+closed.URL+"', {mode: 'no-cors'}).then(() => 'came', () => 'refused')", "refused")
	w.failToOpen(closed.URL, "blocked", "server's own machine")
}

func TestAutoFallsBackAndSaysSoOnce(t *testing.T) {
	t.Parallel()
	// The proxy listens on 127.0.0.1, so the browser finds nobody at 127.0.0.2.
	w := newWorld(t, actions.Config{DialBack: "127.0.0.2"})
	mentions(t, fmt.Sprint(w.open(w.URL+"/sink").Notes), "cannot dial back")
	mentions(t, fmt.Sprint(w.open(w.URL+"/sink").Notes), "!dial back")
	mentions(t, must(w.s.Status(t.Context()))(t).String(), "network: browser")
	mentions(t, must(w.s.Health(t.Context(), actions.HealthInput{Timeout: actions.Duration(1e11)}))(t).String(), "network browser")
	w = newWorld(t, actions.Config{DialBack: "127.0.0.2", Network: "agent"})
	w.failToOpen(w.URL, "browser_unreachable", "--dial-back")
}

func TestAnOwnHostServesWhatTheBrowserDoesNotReport(t *testing.T) {
	inBothModes(t, func(t *testing.T, w *world) {
		w = newWorld(t, actions.Config{Network: w.mode, Allow: []string{"site.test", "own=private.test"}})
		w.Page("/", "<a download=a.html href=/sink?file>Save</a>")
		w.open(w.private)
		must(w.s.Download(t.Context(), actions.DownloadInput{Target: "a", Out: t.TempDir()}))(t)
		holds(t, w.s, fmt.Sprintf("fetch('%s/go?%s/sink?via', {mode: 'no-cors'}).then(() => 'came', () => 'refused')", w.site, w.private), "refused")
		w.sank("file")
	})
}
