package actions_test

import (
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/browsertest"
)

var briefly = actions.Common{Timeout: actions.Duration(2 * time.Second)}

func TestSessionSurvivesItsBrowser(t *testing.T) {
	t.Parallel()
	browser, site := browsertest.Own(t, "0"), browsertest.NewSite(t)
	s, url := newSession(t, actions.Config{BrowserURL: browser.URL}), site.Page("/", "Page")
	must(s.Open(t.Context(), actions.OpenInput{URL: url, Emulation: actions.Emulation{Viewport: actions.List{"iphone-se"}}}))(t)
	evalFails := func(in actions.EvalInput, code actions.Code) {
		t.Helper()
		_, err := s.Eval(t.Context(), in)
		failsWith(t, err, code)
	}

	browser.Freeze()
	evalFails(actions.EvalInput{Script: "1", Common: briefly}, "browser_unresponsive")
	browser.Thaw()
	holds(t, s, "innerWidth", 375)

	site.Handle("/kill", func(http.ResponseWriter, *http.Request) { browser.Kill() })
	evalFails(actions.EvalInput{Script: "fetch('/kill').then(() => new Promise(() => {}))"}, "browser_unreachable")
	evalFails(actions.EvalInput{Script: "1"}, "browser_unreachable")
	health, err := s.Health(t.Context(), actions.HealthInput{})
	if failsWith(t, err, "browser_unreachable"); health.Browsers[0].FailedStage != cdpclient.StageConnect {
		t.Errorf("health says %+v", health)
	}

	browsertest.Own(t, browser.Port())
	evalFails(actions.EvalInput{Script: "1"}, "session_lost")
	if opened := must(s.Open(t.Context(), actions.OpenInput{URL: url}))(t); len(opened.Notes) == 0 {
		t.Error("open did not say that the session starts again")
	}
	holds(t, s, "innerWidth", 375)
}

func TestOpenStartsAgainOnALinkThatDiedInSilence(t *testing.T) {
	t.Parallel()
	listener := must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))(t)
	defer listener.Close()
	browser := "127.0.0.1:" + must(browsertest.Shared())(t).Port()
	links := make(chan net.Conn, 8)
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			link, err := new(net.Dialer).DialContext(t.Context(), "tcp", browser)
			if err != nil {
				return
			}
			links <- link
			go io.Copy(client, link) //nolint:errcheck // The client is not told of its end.
			go func() { _, _ = io.Copy(link, client); client.Close(); link.Close() }()
		}
	}()
	s, url := newSession(t, actions.Config{BrowserURL: listener.Addr().String()}), browsertest.NewSite(t).Page("/", "Page")
	must(s.Open(t.Context(), actions.OpenInput{URL: url}))(t)
	for len(links) > 0 {
		(<-links).Close()
	}
	if notes := must(s.Open(t.Context(), actions.OpenInput{URL: url}))(t).Notes; !strings.Contains(strings.Join(notes, ""), "starts again") {
		t.Errorf("the notes are %q", notes)
	}
}

func TestHungPageCanBeLeft(t *testing.T) {
	t.Parallel()
	s, site := openPage(t, "<title>Calm</title>Calm")
	_, err := s.Eval(t.Context(), actions.EvalInput{Script: "for (;;);", Common: briefly})
	failsWith(t, err, "timeout", "was stopped")
	holds(t, s, "document.title", "Calm")

	evalJSON(t, s, "void setInterval(() => { for (;;); })")
	browsertest.Eventually(t, "the page hangs", func() bool {
		_, err := s.DOM(t.Context(), actions.DOMInput{Common: briefly})
		if err != nil {
			failsWith(t, err, "page_unresponsive", "reload")
		}
		return err != nil
	})
	if page := must(s.Reload(t.Context(), actions.MoveInput{}))(t); page.Tab != "t1" || page.URL != site.URL+"/" {
		t.Errorf("reload gave %+v", page)
	}
	holds(t, s, "document.title", "Calm")
}

func TestCrashedPageCanBeReloaded(t *testing.T) {
	t.Parallel()
	browser, site := browsertest.Own(t, "0", "--js-flags=--max-old-space-size=32"), browsertest.NewSite(t)
	s := newSession(t, actions.Config{BrowserURL: browser.URL})
	must(s.Open(t.Context(), actions.OpenInput{URL: site.Page("/", "<title>Hungry</title>Page")}))(t)
	for _, script := range []string{"const kept = []; for (;;) kept.push(Array(1e5).fill(1.5))", "1"} {
		_, err := s.Eval(t.Context(), actions.EvalInput{Script: script})
		failsWith(t, err, "page_crashed", "reload")
	}
	must(s.Reload(t.Context(), actions.MoveInput{}))(t)
	holds(t, s, "document.title", "Hungry")
}

func TestHealthReportsEachBrowserAndNothingIsLeft(t *testing.T) {
	t.Parallel()
	up, down := browsertest.Own(t, "0"), browsertest.Own(t, "0")
	down.Kill()
	s := newSession(t, actions.Config{BrowserURL: up.URL + "," + down.URL})
	patient := actions.HealthInput{Timeout: patience}
	health := must(s.Health(t.Context(), patient))(t).Browsers
	if len(health) != 2 || !health[0].Healthy || len(health[0].Stages) != 5 || health[0].Pages != 1 || health[0].Version == "" || health[1].Healthy {
		t.Errorf("got %+v", health)
	}
	patient.All = true
	_, err := s.Health(t.Context(), patient)
	failsWith(t, err, "browser_unreachable", "connect")

	url := browsertest.NewSite(t).Page("/", "Page")
	_, err = s.Eval(t.Context(), actions.EvalInput{Visit: actions.Visit{URL: url}, Script: "window.open('/'); throw 1"})
	failsWith(t, err, "script_error")
	must(s.Open(t.Context(), actions.OpenInput{URL: url}))(t)
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
	browsertest.Eventually(t, "only the browser's own page is left", func() bool { return slices.Equal(up.Pages(t), []string{"about:blank"}) })
}
