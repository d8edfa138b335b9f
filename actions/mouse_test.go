package actions_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/browsertest"
)

const pointerKind = `[matchMedia('(hover: hover)').matches, ['fine', 'coarse', 'none'].find(kind => matchMedia('(pointer: ' + kind + ')').matches)]`

func TestADesktopHasAMouseAndAPhoneHasNone(t *testing.T) {
	t.Parallel()
	s, site := newSession(t), browsertest.NewSite(t)
	const first = `<meta name=viewport content="width=device-width"><p>Text</p><script>atFirst = ` + pointerKind + `</script>`
	site.Page("/inner", first)
	url := site.Page("/", first+"<iframe src="+site.Other+"/inner></iframe><div style=height:3000px></div>")
	tells := func(when, script, want string) {
		t.Helper()
		for _, target := range []string{"p", "iframe >> p"} {
			if got := must(s.Eval(t.Context(), actions.EvalInput{Target: target, Script: "() => " + script}))(t).String(); got != want {
				t.Errorf("%s, the page of %s is told %s, want %s", when, target, got, want)
			}
		}
	}
	const mouse, finger = `[true,"fine"]`, `[false,"coarse"]`
	phone, desktop := actions.Emulation{Viewport: actions.List{"iphone-se"}}, actions.Emulation{Viewport: actions.List{"desktop"}}
	shoot := func(as actions.Emulation) {
		t.Helper()
		in := actions.ScreenshotInput{Out: filepath.Join(t.TempDir(), "a.png")}
		in.Emulation = as
		must(s.Screenshot(t.Context(), in))(t)
	}
	must(s.Open(t.Context(), actions.OpenInput{URL: url}))(t)
	tells("at first", "atFirst", mouse)
	evalJSON(t, s, "scrollTo(0, 500)")
	shoot(phone)
	tells("after a phone's screenshot", pointerKind, mouse)
	holds(t, s, "[innerWidth, innerHeight, scrollY]", []int{1280, 800, 500})

	must(s.Open(t.Context(), actions.OpenInput{URL: url + "?phone", Emulation: phone}))(t)
	tells("as a phone", "atFirst", finger)
	shoot(actions.Emulation{})
	tells("as a phone, after a screenshot", pointerKind, finger)
	shoot(desktop)
	tells("as a phone, after a desktop's screenshot", pointerKind, finger)

	must(s.NewTab(t.Context(), actions.NewTabInput{URL: url, Emulation: desktop}))(t)
	tells("in a new tab", "atFirst", mouse)
	must(s.SelectTab(t.Context(), actions.SelectTabInput{ID: "t1"}))(t)
	tells("in the tab that was a phone", pointerKind, mouse)
}

func TestHoverShowsWhatIsKeptForAMouse(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t)
	url := site.Page("/", `<style>b { display: none } @media (hover: hover) { p:hover b { display: inline } }</style><p>Row <b>Edit</b></p>`)
	mouseless := must(browsertest.Launch("0", "--blink-settings=primaryHoverType=1,primaryPointerType=1"))(t)
	defer mouseless.Kill()
	for browser, shown := range map[string]string{"": "Row Edit", "127.0.0.1:" + mouseless.Port(): "Row"} {
		s := actions.New(actions.Config{BrowserURL: browser, Chrome: os.Getenv("CHROME"), Home: t.TempDir()})
		for _, next := range []string{site.Other + "/", url} { // An old Chrome loses its mouse between sites.
			must(s.Open(t.Context(), actions.OpenInput{URL: next}))(t)
		}
		notes := must(s.Hover(t.Context(), actions.HoverInput{Target: "p"}))(t).Notes
		holds(t, s, "document.querySelector('p').innerText", shown)
		if strings.Contains(strings.Join(notes, ""), "--blink-settings") != (shown == "Row") {
			t.Errorf("where the page shows %q, the notes are %q", shown, notes)
		}
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	}
}
