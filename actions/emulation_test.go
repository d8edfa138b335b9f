package actions_test

import (
	"testing"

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
