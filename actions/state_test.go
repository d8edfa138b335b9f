package actions_test

import (
	"encoding/json"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/browsertest"
	"github.com/vera-browser/vera-browser/internal/fault"
)

// loginSite serves, at /, a page with logIn(user, withOwnValues) and login(), which both describe what its origin holds.
func loginSite(t *testing.T) *browsertest.Site {
	t.Helper()
	site := browsertest.NewSite(t)
	site.Page("/", "<title>App</title><script>"+string(must(os.ReadFile("testdata/login/app.js"))(t))+"</script>")
	return site
}

// loginAt opens url and returns what script gives there.
func loginAt(t *testing.T, s *actions.Session, url, script string) (text string) {
	t.Helper()
	must(s.Open(t.Context(), actions.OpenInput{URL: url}))(t)
	if err := json.Unmarshal([]byte(evalJSON(t, s, script)), &text); err != nil {
		t.Fatal(err)
	}
	return text
}

func hasLogin(t *testing.T, s *actions.Session, url, want string) {
	t.Helper()
	if got := loginAt(t, s, url, "login()"); got != want {
		t.Errorf("%s holds\n%s\nwant\n%s", url, got, want)
	}
}

func saveState(t *testing.T, s *actions.Session) actions.StateResult {
	t.Helper()
	return must(s.SaveState(t.Context(), actions.SaveStateInput{File: filepath.Join(t.TempDir(), "state.json")}))(t)
}

func stateFile(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "state.json")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func notesHave(t *testing.T, notes []string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(strings.Join(notes, "\n"), word) {
			t.Errorf("%q is missing from the notes %q", word, notes)
		}
	}
}

func TestStateCarriesEveryOriginAndKindOfValue(t *testing.T) {
	t.Parallel()
	s, site := newSession(t), loginSite(t)
	left, open := loginAt(t, s, site.Other, "logIn('bob', true)"), loginAt(t, s, site.URL, "logIn('ada', true)")
	saved := saveState(t, s)
	if saved.Cookies != 2 || saved.Origins != 2 || len(saved.Notes) > 0 {
		t.Errorf("saved %+v", saved)
	}
	if mode := must(os.Stat(saved.Path))(t).Mode().Perm(); mode != fs.FileMode(0o600) {
		t.Errorf("the file's mode is %v", mode)
	}

	// The second file is made without a visit to either origin.
	between := newSession(t)
	must(between.LoadState(t.Context(), actions.LoadStateInput{File: saved.Path}))(t)
	other := newSession(t, actions.Config{State: saveState(t, between).Path})
	hasLogin(t, other, site.URL, open)
	hasLogin(t, other, site.Other, left)
}

func TestStateCarriesMegabytesOfText(t *testing.T) {
	t.Parallel()
	const text = `'é😀"'.repeat(400_000)`
	s, site := newSession(t), loginSite(t)
	loginAt(t, s, site.URL, "localStorage.large = "+text+", ''")
	other := newSession(t, actions.Config{State: saveState(t, s).Path})
	hasLogin(t, other, site.URL, "")
	holds(t, other, "localStorage.large === "+text, true)
}

func TestSavingStateIsUnseenByTheOpenPage(t *testing.T) {
	t.Parallel()
	s, site := newSession(t), loginSite(t)
	loginAt(t, s, site.Other, "logIn('bob')")
	loginAt(t, s, site.URL, `window.seen = [];
		for (const type of ['blur', 'visibilitychange', 'storage']) addEventListener(type, () => seen.push(type), true);
		logIn('ada')`)
	saveState(t, s)
	holds(t, s, "new Promise(requestAnimationFrame).then(() => [seen, document.hasFocus()])", []any{[]any{}, true})
	if tabs := must(s.Tabs(t.Context(), actions.TabsInput{}))(t).Tabs; len(tabs) != 1 {
		t.Errorf("the tabs are %v", tabs)
	}
}

func TestStateLoadsUnderAPageThatHoldsItsDatabaseOpen(t *testing.T) {
	t.Parallel()
	first, second, site := newSession(t), newSession(t), loginSite(t)
	want := loginAt(t, first, site.URL, "logIn('ada')")
	loginAt(t, second, site.URL, "localStorage.theme = 'dark', logIn('bob', false)")
	must(second.LoadState(t.Context(), actions.LoadStateInput{File: saveState(t, first).Path}))(t)
	hasLogin(t, second, site.URL, want)
	holds(t, second, "localStorage.theme", "dark")
}

func TestStateAsksNoServerOrServiceWorker(t *testing.T) {
	t.Parallel()
	s, site := newSession(t), loginSite(t)
	site.Handle("/worker.js", browsertest.Reply(0, "text/javascript",
		`onfetch = e => e.respondWith(new Response('<script>localStorage.user = "the worker"</script>', {headers: {'Content-Type': 'text/html'}}))`))
	want := loginAt(t, s, site.URL, "navigator.serviceWorker.register('/worker.js').then(() => navigator.serviceWorker.ready).then(() => logIn('ada'))")
	must(s.Open(t.Context(), actions.OpenInput{URL: "about:blank"}))(t)
	var asked atomic.Int32
	site.Handle("/", func(http.ResponseWriter, *http.Request) { asked.Add(1) })
	other := newSession(t)
	must(other.LoadState(t.Context(), actions.LoadStateInput{File: saveState(t, s).Path}))(t)
	if asked.Load() > 0 {
		t.Error("the server was asked")
	}
	hasLogin(t, other, site.Page("/again", "<script>"+string(must(os.ReadFile("testdata/login/app.js"))(t))+"</script>"), want)
}

func TestStateKeepsOwnFramesAndPopups(t *testing.T) {
	t.Parallel()
	s, top, inner, popup := newSession(t), browsertest.NewSite(t), browsertest.NewSite(t), browsertest.NewSite(t)
	const store = "<script>localStorage.here = 1; if (opener) opener.postMessage('stored', '*')</script>"
	inner.Page("/", store)
	popup.Page("/", store)
	loginAt(t, s, top.Page("/", "<iframe src="+inner.URL+"></iframe>"),
		"new Promise(done => { onmessage = e => done(e.data); open('"+popup.Other+"') })")
	saved := saveState(t, s)
	if text := string(must(os.ReadFile(saved.Path))(t)); saved.Origins != 2 || !strings.Contains(text, inner.URL) || !strings.Contains(text, popup.Other) {
		t.Errorf("saved %s", text)
	}
}

func TestStateKeepsEachPartitionApart(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t)
	// Each document stores its depth, and tells the top what it had found.
	const stores = `<script>const depth = location.ancestorOrigins.length; top.postMessage([depth, localStorage.depth ?? null], '*'); localStorage.depth = depth</script>`
	site.Page("/2", stores)
	site.Page("/1", stores+"<iframe src="+site.URL+"/2></iframe>")
	nested := site.Page("/", "<script>found = []; onmessage = e => found[e.data[0]] = e.data[1]</script>"+stores+"<iframe src="+site.Other+"/1></iframe><iframe sandbox src="+site.Other+"/empty></iframe>")
	site.Page("/empty", "")
	for _, last := range []string{nested, site.URL + "/empty"} {
		s, again := newSession(t), newSession(t)
		must(s.Open(t.Context(), actions.OpenInput{URL: nested}))(t)
		must(s.Open(t.Context(), actions.OpenInput{URL: last}))(t)
		saved := saveState(t, s)
		var file struct{ Origins, PartitionedOrigins []any }
		if text := must(os.ReadFile(saved.Path))(t); json.Unmarshal(text, &file) != nil || len(file.Origins) != 1 || len(file.PartitionedOrigins) != 2 || saved.Notes != nil {
			t.Errorf("saved %s, with the notes %q", text, saved.Notes)
		}
		must(again.LoadState(t.Context(), actions.LoadStateInput{File: saved.Path}))(t)
		must(again.Open(t.Context(), actions.OpenInput{URL: nested}))(t)
		holds(t, again, "found", []string{"0", "1", "2"})
		loginAt(t, again, site.Other+"/empty", "''")
		holds(t, again, "localStorage.length", 0)
	}
}

func TestStateNamesTheFrameThatIsOneTooMany(t *testing.T) {
	t.Parallel()
	s, frames := newSession(t), ""
	for range 21 {
		site := browsertest.NewSite(t)
		site.Page("/", "<script>localStorage.here = 1</script>")
		frames += "<iframe src=" + site.Other + "></iframe>"
	}
	loginAt(t, s, browsertest.NewSite(t).Page("/", frames), "''")
	saved := saveState(t, s)
	if notesHave(t, saved.Notes, "at most 20 frames"); saved.Origins != 20 {
		t.Errorf("saved %d origins, want 20", saved.Origins)
	}
}

func TestProfileKeepsALargeDatabaseAndItsLastCopy(t *testing.T) {
	t.Parallel()
	const files = `const db = await new Promise(done => Object.assign(indexedDB.open('files'), {
			onupgradeneeded: e => e.target.result.createObjectStore('s'), onsuccess: e => done(e.target.result)}));
		const store = db.transaction('s', 'readwrite').objectStore('s'), text = 'é😀\ud800"'.repeat(50_000);
		const result = request => new Promise(done => request.onsuccess = () => done(request.result));`
	const kept = files + "(await result(store.getAll())).filter(value => value === text).length"
	s, site := newSession(t, newProfile(t)), loginSite(t)
	loginAt(t, s, site.URL, files+"for (let i = 0; i < 14; i++) store.put(text, i); String(await result(store.count()))")
	notes := saveState(t, s).Notes
	closeNow(t, s)
	loginAt(t, s, site.URL, "''")
	holds(t, s, kept, 14)
	evalJSON(t, s, files+"await result(store.put(new Uint8Array(25 << 20), 'cache'))")
	if notesHave(t, saveState(t, s).Notes, `"files"`, "an earlier copy"); len(notes) > 0 {
		t.Errorf("the first notes are %q", notes)
	}
	closeNow(t, s)
	loginAt(t, s, site.URL, "''")
	holds(t, s, kept, 14)
}

func TestStateNamesWhatItLeavesOut(t *testing.T) {
	t.Parallel()
	s, site := newSession(t), loginSite(t)
	want := loginAt(t, s, site.URL, "logIn('ada')")
	evalJSON(t, s, `
		const key = await crypto.subtle.generateKey({name: 'AES-GCM', length: 128}, false, ['encrypt']);
		db.transaction('values', 'readwrite').objectStore('values').put(key, 'key');
		await new Promise(done => Object.assign(indexedDB.open('cache'), {
			onupgradeneeded: e => e.target.result.createObjectStore('s').put(new Uint8Array(25 << 20), 1), onsuccess: () => done(1)}))`)
	saved := saveState(t, s)
	notesHave(t, saved.Notes, "CryptoKey", `"cache"`, "24 MB")
	hasLogin(t, newSession(t, actions.Config{State: saved.Path}), site.URL, want)
}

func TestStateLoadTakesTheGoodCookiesAndNamesABadOne(t *testing.T) {
	t.Parallel()
	s := newSession(t)
	loaded := must(s.LoadState(t.Context(), actions.LoadStateInput{File: stateFile(t, `{"cookies": [
		{"name": "bad;", "value": "1", "domain": "a.test"},
		{"name": "old", "value": "1", "domain": "a.test", "expires": 5},
		{"name": "firefox", "value": "1", "domain": "a.test", "sameSite": "None"},
		{"name": "chip", "value": "1", "url": "https://a.test", "sameSite": "None", "partitionKey": "https://b.test"}]}`)}))(t)
	if notesHave(t, loaded.Notes, `"bad;"`); loaded.Cookies != 2 {
		t.Errorf("loaded %d cookies, want 2", loaded.Cookies)
	}
	again := newSession(t)
	must(again.LoadState(t.Context(), actions.LoadStateInput{File: saveState(t, s).Path}))(t)
	cookiesAre(t, again, actions.CookiesInput{},
		"chip=1; Domain=a.test; Path=/; Secure; SameSite=None; Partitioned=https://b.test", "firefox=1; Domain=a.test; Path=/")
	_, err := s.LoadState(t.Context(), actions.LoadStateInput{File: stateFile(t, `{"cookies": [{"name": "old", "value": "1", "domain": "a.test", "expires": 5}]}`)})
	failsWith(t, err, fault.NoEffect, "none of the cookies")
}

func TestBadStateCostsNothing(t *testing.T) {
	t.Parallel()
	s, site := newSession(t), loginSite(t)
	want := loginAt(t, s, site.URL, "logIn('ada')")
	store := func(name, record string) string {
		return `{"name": "` + name + `", "indexes": [], "records": [` + record + `]}`
	}
	for _, record := range []string{`{"key": 1, "valueEncoded": {"what": 1}}`, `{"key": true, "value": 1}`} {
		_, err := s.LoadState(t.Context(), actions.LoadStateInput{File: stateFile(t, `{"origins": [{"origin": "`+site.URL+`",
			"localStorage": [{"name": "user", "value": "eve"}],
			"indexedDB": [{"name": "auth", "version": 3, "stores": [`+store("log", "")+","+store("tokens", "")+","+store("values", record)+`]}]}]}`)})
		failsWith(t, err, fault.Damaged, site.URL)
		hasLogin(t, s, site.URL, want)
	}
	_, err := newSession(t, actions.Config{State: stateFile(t, `{"cookies": [`)}).Open(t.Context(), actions.OpenInput{URL: site.URL})
	failsWith(t, err, fault.Damaged, "state.json")
}

func TestStateReadsPlaywrightsKeyedNotation(t *testing.T) {
	t.Parallel()
	site := loginSite(t)
	s := newSession(t, actions.Config{State: stateFile(t, `{"origins": [{"origin": "`+site.URL+`", "indexedDB": [{"name": "auth", "version": 1,
		"stores": [{"name": "s", "indexes": [], "records": [{"key": 1, "valueEncoded":
			{"id": 1, "o": [{"k": "list", "v": {"id": 2, "a": [{"d": "1970-01-01T00:00:00.005Z"}]}}, {"k": "same", "v": {"ref": 2}}]}}]}]}]}]}`)})
	if got := loginAt(t, s, site.URL, "login()"); !strings.Contains(got, `Object(Array("list",Array(Date(number 5))),Array("same",#7))`) {
		t.Errorf("the origin holds %s", got)
	}
}

func TestStateIsSharedWithPlaywright(t *testing.T) {
	t.Parallel()
	s, site, theirs := newSession(t), loginSite(t), filepath.Join(t.TempDir(), "theirs.json")
	want := loginAt(t, s, site.URL, "logIn('ada')")
	// Playwright attaches to every tab that it sees, so it gets a browser of its own.
	command := exec.CommandContext(t.Context(), "node", "testdata/login/playwright.mjs",
		"http://127.0.0.1:"+browsertest.Own(t, "0").Port(), site.URL, saveState(t, s).Path, theirs)
	command.Stderr = t.Output()
	var logins struct{ Read, Written string }
	if err := json.Unmarshal(must(command.Output())(t), &logins); err != nil {
		t.Fatal(err)
	}
	if logins.Read != want {
		t.Errorf("Playwright found\n%s\nwant\n%s", logins.Read, want)
	}
	hasLogin(t, newSession(t, actions.Config{State: theirs}), site.URL, logins.Written)
}
