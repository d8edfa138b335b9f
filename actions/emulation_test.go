package actions_test

import (
	"net/http"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/browsertest"
)

func emulateAs(t *testing.T, s *actions.Session, emulation actions.Emulation) {
	t.Helper()
	must(s.Emulate(t.Context(), actions.EmulateInput{Emulation: emulation}))(t)
}

func TestFramesFarOutOfViewTakeTheNewSizeAndHearNothing(t *testing.T) {
	t.Parallel()
	s, site := newSession(t), browsertest.NewSite(t)
	const listens = "<script>heard = 0; addEventListener('message', () => heard++, true)</script><p>Text</p>"
	farDown := func(url string) string {
		return "<body style=margin:0><div style=height:9000px></div><iframe style='width:100%;border:0' src=" + url + "></iframe>"
	}
	site.Page("/outer", farDown(site.Page("/inner", "<body style=margin:0>"+listens))+listens)
	must(s.Open(t.Context(), actions.OpenInput{URL: site.Page("/", farDown(site.Other+"/outer"))}))(t)
	for _, size := range [][2]string{{"iphone-se", "[375,0]"}, {"900x600", "[900,0]"}, {"desktop-1920", "[1920,0]"}} {
		emulateAs(t, s, actions.Emulation{Viewport: actions.List{size[0]}})
		for _, target := range []string{"iframe >> p", "iframe >> iframe >> p"} {
			if got := must(s.Eval(t.Context(), actions.EvalInput{Target: target, Script: "p => [p.offsetWidth, heard]"}))(t).String(); got != size[1] {
				t.Errorf("at %s, %s has the width and messages %s, want %s", size[0], target, got, size[1])
			}
		}
	}
	if said := must(s.Console(t.Context(), actions.ConsoleInput{}))(t); len(said.Messages) > 0 {
		t.Errorf("the console has %s", said)
	}
}

func TestANewColourSchemeIsAwaitedWhereThePageAnswersIt(t *testing.T) {
	t.Parallel()
	const dark = "(prefers-color-scheme: dark)"
	const picture = `<picture><source media="` + dark + `" srcset=/slow><img src=data:,></picture>`
	for name, html := range map[string]string{
		"listener":   "<script>matchMedia('" + dark + "').onchange = () => fetch('/slow').then(r => r.text())</script>",
		"picture":    picture,
		"shadow":     "<p id=host></p><script>host.attachShadow({mode: 'closed'}).innerHTML = '" + picture + "'</script>",
		"background": "<style>@media " + dark + " { p { background: url(/slow) } }</style><p>Text</p>",
		"observer": "<style>@media " + dark + " { p { width: 9px } }</style><p id=p>Text</p>" +
			"<script>new ResizeObserver(() => p.offsetWidth === 9 && fetch('/slow').then(r => r.text())).observe(p)</script>",
	} {
		s, site := openPage(t, html)
		var answered atomic.Bool
		site.Handle("/slow", func(http.ResponseWriter, *http.Request) {
			<-time.After(150 * time.Millisecond)
			answered.Store(true)
		})
		if emulateAs(t, s, actions.Emulation{ColorScheme: "dark"}); !answered.Load() {
			t.Errorf("the request of the %s was not awaited", name)
		}
		holds(t, s, "matchMedia('"+dark+"').matches", true)
	}
}

// A session with a route is attached to every page of its browser.
func TestAnotherSessionsComingAndGoingLeavesTheEmulation(t *testing.T) {
	t.Parallel()
	shared, site := actions.Config{BrowserURL: browsertest.Own(t, "0").URL}, browsertest.NewSite(t)
	phone := actions.OpenInput{
		URL:       site.Page("/", "<script>atFirst = navigator.maxTouchPoints</script>"),
		Emulation: actions.Emulation{Viewport: actions.List{"pixel-7"}, ColorScheme: "dark"},
	}
	isPhone := func(s *actions.Session) {
		t.Helper()
		holds(t, s, "[atFirst, navigator.maxTouchPoints, innerWidth, document.hasFocus(), matchMedia('(prefers-color-scheme: dark)').matches]", []any{5, 5, 412, true, true})
	}
	early, routing, late := newSession(t, shared), newSession(t, shared), newSession(t, shared)
	must(early.Open(t.Context(), phone))(t)
	must(routing.Open(t.Context(), phone))(t)
	must(routing.Route(t.Context(), actions.RouteInput{Pattern: "nothing", Abort: true}))(t)
	must(late.Open(t.Context(), phone))(t)
	isPhone(routing)
	isPhone(early)
	isPhone(late)
	closeNow(t, routing)
	must(late.Reload(t.Context(), actions.MoveInput{}))(t)
	isPhone(early)
}

func TestAPhoneInOurOwnChromeHasTouchFromTheStart(t *testing.T) {
	t.Parallel()
	s := actions.New(actions.Config{Home: t.TempDir(), Chrome: os.Getenv("CHROME")})
	defer closeNow(t, s)
	site := browsertest.NewSite(t)
	for _, url := range []string{site.Page("/", "<script>atFirst = navigator.maxTouchPoints</script>"), site.Other + "/"} {
		must(s.Open(t.Context(), actions.OpenInput{URL: url, Emulation: actions.Emulation{Viewport: actions.List{"pixel-7"}}}))(t)
		holds(t, s, "atFirst", 5)
	}
}

func TestTheLanguageIsNotTheBrowsersOwn(t *testing.T) {
	t.Parallel()
	browser := must(browsertest.Launch("0", "--accept-lang=en-US@posix"))(t)
	t.Cleanup(browser.Kill)
	s := newSession(t, actions.Config{BrowserURL: "127.0.0.1:" + browser.Port()})
	must(s.Open(t.Context(), actions.OpenInput{URL: browsertest.NewSite(t).Page("/", "<p>Text")}))(t)
	holds(t, s, "[navigator.language, new Intl.NumberFormat(navigator.language).format(1234.5)]", []string{"en-US", "1,234.5"})
}
