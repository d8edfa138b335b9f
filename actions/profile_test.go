package actions_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/browsertest"
	"github.com/vera-browser/vera-browser/internal/fault"
)

func newProfile(t *testing.T) actions.Config {
	return actions.Config{Home: t.TempDir(), Profile: "work"}
}

func profileFile(cfg actions.Config) string {
	return filepath.Join(cfg.Home, "profiles", cfg.Profile, "state.json")
}

func awaitSaved(t *testing.T, cfg actions.Config, text string) {
	t.Helper()
	browsertest.Eventually(t, "the profile holds "+text, func() bool {
		saved, _ := os.ReadFile(profileFile(cfg))
		return strings.Contains(string(saved), text)
	})
}

func closeNow(t *testing.T, s *actions.Session) {
	t.Helper()
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
}

func TestProfileKeepsOriginsThatAreNotOpenAndCanBeCopied(t *testing.T) {
	t.Parallel()
	for _, network := range []string{"agent", "browser"} {
		cfg, site := newProfile(t), loginSite(t)
		cfg.Network, cfg.BrowserURL = network, browsertest.Own(t, "0").URL
		s := newSession(t, cfg)
		first := loginAt(t, s, site.Other, "logIn('bob')")
		closeNow(t, s)
		second := loginAt(t, s, site.URL, "onpagehide = () => localStorage.left = 'yes', logIn('ada', true)")
		must(s.Open(t.Context(), actions.OpenInput{URL: "about:blank"}))(t)
		awaitSaved(t, cfg, `"left"`)
		closeNow(t, s)

		moved := cfg.With(actions.Config{Home: t.TempDir(), Profile: "moved"})
		if err := os.CopyFS(filepath.Dir(profileFile(moved)), os.DirFS(filepath.Dir(profileFile(cfg)))); err != nil {
			t.Fatal(err)
		}
		s = newSession(t, moved)
		hasLogin(t, s, site.Other, first)
		hasLogin(t, s, site.URL, second)
	}
}

func TestProfileIsSavedBetweenCommandsAndOutlivesItsBrowser(t *testing.T) {
	t.Parallel()
	browser, site, cfg := browsertest.Own(t, "0"), loginSite(t), newProfile(t)
	cfg.BrowserURL = browser.URL
	cfg.State = stateFile(t, `{"cookies": [{"name": "sid", "value": "first", "domain": "localhost"}]}`)
	s := newSession(t, cfg)
	hasLogin(t, s, site.URL, "sid=first")
	loginAt(t, s, site.URL, "logIn('ada')")
	awaitSaved(t, cfg, `"user":"ada"`)
	for token, write := range map[string]string{
		"new-cookie": "document.cookie = 'sid=new-cookie'",
		"new-item":   "localStorage.user = 'new-item'",
		"new-record": "db.transaction('log', 'readwrite').objectStore('log').put('new-record')",
	} {
		evalJSON(t, s, "setTimeout(() => "+write+", 200)")
		awaitSaved(t, cfg, token)
	}
	want := loginAt(t, s, site.URL, "login()")

	browser.Kill()
	browsertest.Own(t, browser.Port())
	hasLogin(t, s, site.URL, want)
	closeNow(t, s)
}

func TestProfileFollowsAForeignFramesStorage(t *testing.T) {
	t.Parallel()
	cfg, site := newProfile(t), browsertest.NewSite(t)
	site.Page("/frame", "<p>Frame</p>")
	embedding := actions.OpenInput{URL: site.Page("/", "<iframe src="+site.Other+"/frame></iframe>")}
	inFrame := func(s *actions.Session, script string) string {
		return must(s.Eval(t.Context(), actions.EvalInput{Target: "iframe >> p", Script: "() => " + script}))(t).String()
	}
	s := newSession(t, cfg)
	must(s.Open(t.Context(), embedding))(t)
	for _, name := range []string{"first", "second"} {
		inFrame(s, "localStorage.token = '"+name+"-item'")
		awaitSaved(t, cfg, name+"-item")
		inFrame(s, "void indexedDB.open('"+name+"-base')")
		awaitSaved(t, cfg, name+"-base")
	}
	closeNow(t, s)
	must(s.Open(t.Context(), embedding))(t)
	if got := inFrame(s, "[localStorage.token, localStorage.clear()]"); got != `["second-item",null]` {
		t.Errorf("the frame has %s", got)
	}
	closeNow(t, s)
	if saved := string(must(os.ReadFile(profileFile(cfg)))(t)); strings.Contains(saved, "-item") {
		t.Errorf("the profile still holds the frame's item: %s", saved)
	}
}

func TestProfileKeepsACookieThatTheBrowserRefuses(t *testing.T) {
	t.Parallel()
	cfg := newProfile(t)
	s, site := newSession(t, cfg), browsertest.NewSite(t)
	_ = os.MkdirAll(filepath.Dir(profileFile(cfg)), 0o700)
	if err := os.WriteFile(profileFile(cfg), []byte(`{"version": 1, "cookies": [{"name": "kept", "value": "a;kept", "domain": "localhost"},
		{"name": "renewed", "value": "a;renewed", "domain": "localhost"}, {"name": "cleared", "value": "a;cleared", "domain": "localhost"}]}`), 0o600); err != nil {
		t.Fatal(err)
	}
	notesHave(t, must(s.Open(t.Context(), actions.OpenInput{URL: site.Page("/", "<script>document.cookie = 'renewed=anew'</script>")}))(t).Notes, "refused 3")
	must(s.ClearCookies(t.Context(), actions.ClearCookiesInput{Name: "cleared"}))(t)
	closeNow(t, s)
	saved := string(must(os.ReadFile(profileFile(cfg)))(t))
	for value, want := range map[string]bool{"a;kept": true, "anew": true, "a;renewed": false, "a;cleared": false} {
		if strings.Contains(saved, value) != want {
			t.Errorf("that it holds %s should be %t: %s", value, want, saved)
		}
	}
}

func TestProfileForgetsALogout(t *testing.T) {
	t.Parallel()
	s, site := newSession(t, newProfile(t)), loginSite(t)
	loginAt(t, s, site.URL, "logIn('ada')")
	closeNow(t, s)
	loginAt(t, s, site.URL, `document.cookie = 'sid=; max-age=0', localStorage.clear(),
		new Promise(done => indexedDB.deleteDatabase('auth').onsuccess = () => done(''))`)
	closeNow(t, s)
	hasLogin(t, s, site.URL, "")
}

func TestCommandWithAURLLoadsAndSavesTheProfile(t *testing.T) {
	t.Parallel()
	s, site := newSession(t, newProfile(t)), loginSite(t)
	run := func(script string) string {
		return must(s.Eval(t.Context(), actions.EvalInput{Visit: actions.Visit{URL: site.URL}, Script: script}))(t).String()
	}
	if want, got := run("logIn('ada')"), run("login()"); got != want || s.Running() {
		t.Errorf("the second command found %s, want %s", got, want)
	}
}

func TestProfileInUseGivesACopyThatIsNotSaved(t *testing.T) {
	t.Parallel()
	cfg, site := newProfile(t), loginSite(t)
	owner, second := newSession(t, cfg), newSession(t, cfg)
	want := loginAt(t, owner, site.URL, "logIn('ada')")
	awaitSaved(t, cfg, `"user":"ada"`)
	notesHave(t, must(second.Open(t.Context(), actions.OpenInput{URL: site.URL}))(t).Notes, "in use elsewhere")
	if status := must(second.Status(t.Context()))(t); !status.Profile.Copy || must(owner.Status(t.Context()))(t).Profile.Copy {
		t.Errorf("the second session's status is %s", status)
	}
	hasLogin(t, second, site.URL, want)
	closeNow(t, owner)
	loginAt(t, second, site.URL, "logIn('eve')")
	closeNow(t, second)
	hasLogin(t, second, site.URL, want)
}

func TestProfileIsSavedBehindAPageThatHangs(t *testing.T) {
	t.Parallel()
	cfg, site := newProfile(t), loginSite(t)
	s := newSession(t, cfg)
	want := loginAt(t, s, site.URL, "logIn('ada')")
	evalJSON(t, s, "setTimeout(() => { for (;;); })")
	closeNow(t, s)
	hasLogin(t, s, site.URL, want)
}

func TestDamagedProfileIsReportedAndKept(t *testing.T) {
	t.Parallel()
	const damaged = `{"version": 1, "cookies": [{"na`
	cfg, site := newProfile(t), loginSite(t)
	s := newSession(t, cfg)
	loginAt(t, s, site.URL, "logIn('ada')")
	awaitSaved(t, cfg, `"user":"ada"`)
	if err := os.WriteFile(profileFile(cfg), []byte(damaged), 0o600); err != nil {
		t.Fatal(err)
	}
	evalJSON(t, s, "document.cookie = 'sid=bob'")
	failsWith(t, s.Close(), fault.Damaged, "not saved", profileFile(cfg))
	_, err := s.Open(t.Context(), actions.OpenInput{URL: site.URL})
	failsWith(t, err, fault.Damaged, profileFile(cfg))
	closeNow(t, s)
	if now := string(must(os.ReadFile(profileFile(cfg)))(t)); now != damaged {
		t.Errorf("the file now holds %s", now)
	}
}
